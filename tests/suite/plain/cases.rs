//! The instances with fixed costs and immediate rewards on which the engine is held to the plain simulator.
//!
//! The runs that it takes to catch a bias grow with the square of the regret's spread. So each
//! instance has only the policies whose regret varies little on it. A policy that is stuck in a
//! rare few runs is the worst case, since its variance is then both large and hard to measure.

use super::comparison::assert_engine_agrees;
use super::distribution::Distribution::*;
use super::instance::Budget::*;
use super::instance::{Arm, Instance};
use super::policy::Policy::{self, *};
use crate::support::assert_has_every_policy;

/// It needs rewards within a known range.
const OMEGA_UCB: Policy = OmegaUcb { rho: 1.0 };

const ALL: &[Policy] = &[
    Greedy,
    Sbp { b: 2.0 },
    Spp { b: 2.0 },
    BlockUcb,
    Oracle,
    Ucb1 { c: 2.0 },
    KlUcb,
    OMEGA_UCB,
    Index,
    Argmax,
    EpsilonGreedy { epsilon: 0.1 },
    Thompson,
    Thrifty,
];

fn all_but(left_out: &[Policy]) -> Vec<Policy> {
    ALL.iter()
        .copied()
        .filter(|policy| !left_out.contains(policy))
        .collect()
}

#[test]
fn the_plain_simulator_has_every_policy() {
    let calls: Vec<String> = ALL.iter().map(|policy| policy.call()).collect();
    assert_has_every_policy(&calls, "`ALL` in tests/suite/plain/cases.rs");
}

#[test]
fn a_pair_is_optimal() {
    let binomial = |chance| Binomial { trials: 5, chance };
    let arms = vec![
        Arm::fixed(3, binomial(0.2)),
        Arm::fixed(4, binomial(0.6)),
        Arm::fixed(8, binomial(0.9)),
        Arm::fixed(10, binomial(0.6)),
    ];
    let instance = Instance::new(Income(5.0), 502, arms);
    assert_engine_agrees(&instance, &all_but(&[Greedy, Thrifty]));
}

#[test]
fn one_cheap_arm_is_optimal() {
    let arms = vec![
        Arm::fixed(1, Exponential { mean: 1.0 }),
        Arm::fixed(3, Normal { mean: 4.0, sd: 1.0 }),
        Arm::fixed(6, Poisson(2.0)),
        Arm::fixed(9, Normal { mean: 2.0, sd: 2.0 }),
    ];
    let instance = Instance::new(Income(4.0), 500, arms);
    assert_engine_agrees(&instance, &all_but(&[Greedy, OMEGA_UCB]));
}

#[test]
fn there_is_no_budget() {
    let arms = vec![
        Arm::fixed(
            0,
            Uniform {
                low: 0.0,
                high: 0.8,
            },
        ),
        Arm::fixed(0, Beta(2.0, 3.0)),
        Arm::fixed(0, Discrete(&[0.5, 1.0, 1.0, 1.25])),
        Arm::fixed(0, Logged(&[-0.25, 0.25, 0.5, 1.0])),
    ];
    let instance = Instance::new(Unlimited, 500, arms);
    assert_engine_agrees(&instance, &all_but(&[Greedy]));
}

#[test]
fn optima_and_sample_means_tie() {
    let arms = vec![
        Arm::fixed(1, Bernoulli(0.5)),
        Arm::fixed(1, Bernoulli(0.125)),
        Arm::fixed(3, Bernoulli(0.625)),
        Arm::fixed(5, Bernoulli(0.75)),
        Arm::fixed(5, Bernoulli(0.25)),
    ];
    let instance = Instance::new(Income(3.0), 301, arms);
    assert_engine_agrees(&instance, &all_but(&[Greedy, Oracle, OMEGA_UCB, Thrifty]));
}

#[test]
fn a_lognormal_arm_is_in_the_optimum() {
    let arms = vec![
        Arm::fixed(1, Constant(0.25)),
        Arm::fixed(2, Normal { mean: 2.0, sd: 0.5 }),
        Arm::fixed(
            7,
            Lognormal {
                mu: 1.5,
                sigma: 0.25,
            },
        ),
        Arm::fixed(8, Poisson(2.0)),
    ];
    let instance = Instance::new(Income(4.0), 500, arms);
    assert_engine_agrees(&instance, &all_but(&[Greedy, OMEGA_UCB]));
}

#[test]
fn a_lognormal_arm_is_out_of_the_optimum() {
    let arms = vec![
        Arm::fixed(2, Poisson(6.0)),
        Arm::fixed(
            3,
            Lognormal {
                mu: 0.5,
                sigma: 0.5,
            },
        ),
        Arm::fixed(6, Normal { mean: 9.0, sd: 1.0 }),
        Arm::fixed(7, Exponential { mean: 2.0 }),
    ];
    let instance = Instance::new(Income(4.0), 500, arms);
    assert_engine_agrees(&instance, &all_but(&[Greedy, OMEGA_UCB]));
}

/// Here the wrong arms get hundreds of pulls, so the regret depends on rewards drawn in leaps.
#[test]
fn close_means_take_long_to_tell_apart() {
    let arms = vec![
        Arm::fixed(2, Normal { mean: 1.0, sd: 1.0 }),
        Arm::fixed(
            2,
            Normal {
                mean: 0.85,
                sd: 1.0,
            },
        ),
        Arm::fixed(3, Normal { mean: 1.1, sd: 1.0 }),
        Arm::fixed(6, Normal { mean: 2.0, sd: 1.0 }),
        Arm::fixed(
            6,
            Normal {
                mean: 1.85,
                sd: 1.0,
            },
        ),
    ];
    let instance = Instance::new(Income(4.0), 2_000, arms);
    assert_engine_agrees(&instance, &[BlockUcb, Ucb1 { c: 1.5 }, KlUcb, Thompson]);
}

/// Policies that trust their sample means are wrong in most runs here, and not in a rare few.
#[test]
fn noise_hides_the_optimum() {
    let arms = vec![
        Arm::fixed(1, Normal { mean: 0.5, sd: 3.0 }),
        Arm::fixed(2, Normal { mean: 1.5, sd: 3.0 }),
        Arm::fixed(2, Bernoulli(0.5)),
        Arm::fixed(5, Normal { mean: 2.5, sd: 3.0 }),
        Arm::fixed(6, Exponential { mean: 1.5 }),
    ];
    let instance = Instance::new(Income(3.0), 250, arms);
    let policies = [
        Greedy,
        Sbp { b: 3.0 },
        Spp { b: 3.0 },
        EpsilonGreedy { epsilon: 0.05 },
        Thrifty,
    ];
    assert_engine_agrees(&instance, &policies);
}

#[test]
fn the_best_saver_is_slow_and_a_dear_arm_is_hardly_worth_a_trial() {
    let normal = |mean| Normal { mean, sd: 1.0 };
    let arms = vec![
        Arm::fixed(0, normal(1.0)),
        Arm::fixed(39, normal(4.0)),
        Arm::fixed(60, normal(4.5)),
        Arm::fixed(9_000, normal(2.0)),
    ];
    let instance = Instance::new(Income(40.0), 500, arms);
    assert_engine_agrees(&instance, &[Thrifty]);
}

#[test]
fn one_row_of_a_log_is_far_above_the_rest() {
    let rows = |values: [f64; 4], last: f64| {
        let mut rows = values.repeat(100);
        rows.push(last);
        Logged(rows.leak())
    };
    let arms = vec![
        Arm::fixed(0, rows([0.1, 0.2, 0.3, 0.4], 0.3)),
        Arm::fixed(0, rows([0.7, 0.8, 0.9, 1.0], 30.0)),
    ];
    let instance = Instance::new(Unlimited, 300, arms);
    assert_engine_agrees(&instance, &[Thrifty]);
}

/// With so many arms the thresholds come from trial draws, and at times the LP wants them all.
#[test]
fn thompson_draws_for_a_crowd() {
    let arm = |rank: u32| {
        Arm::fixed(
            1 + rank / 7,
            Bernoulli(f64::from(rank / 7 + rank % 7 + 1) / 16.0),
        )
    };
    let instance = Instance::new(Income(4.0), 600, (0..40).map(arm).collect());
    assert_engine_agrees(&instance, &[Thompson]);
}

/// Here `thompson` has alarms for betas, and in time fences.
#[test]
fn thompson_leaves_out_the_draws_of_coins() {
    let arms = [0.125, 0.25, 0.375, 0.5, 0.75].map(|chance| Arm::fixed(0, Bernoulli(chance)));
    let instance = Instance::new(Unlimited, 2_000, arms.into());
    assert_engine_agrees(&instance, &[Thompson]);
}
