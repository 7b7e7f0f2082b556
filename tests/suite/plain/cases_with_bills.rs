//! The instances with bills, opening money or late rewards on which the engine is held to the plain
//! simulator. As in `cases`, each has only policies whose regret varies little on it. The baselines
//! share one rule, so to save time each instance has just a few of them.

use super::comparison::assert_engine_agrees;
use super::distribution::Distribution::{self, *};
use super::instance::Budget::*;
use super::instance::{Arm, Feedback, Instance};
use super::policy::Policy::{self, *};

const UCB1: Policy = Ucb1 { c: 0.5 };
const OMEGA_UCB: Policy = OmegaUcb { rho: 1.0 };
const EPSILON_GREEDY: Policy = EpsilonGreedy { epsilon: 0.3 };

fn uniform(low: f64, high: f64) -> Distribution {
    Uniform { low, high }
}

fn binomial(chance: f64) -> Distribution {
    Binomial { trials: 4, chance }
}

fn normal(mean: f64) -> Distribution {
    Normal { mean, sd: 0.5 }
}

/// Each bill is nothing or the cap, so sample means mislead, and scores often tie.
fn coins() -> Vec<Arm> {
    let arm = |bill, reward| Arm::billed(Bernoulli(bill), 1.0, Bernoulli(reward));
    vec![arm(0.5, 0.1), arm(0.2, 0.5), arm(0.7, 0.9), arm(0.9, 0.3)]
}

/// Caps of different sizes, most of which cut their bills.
fn cut_bills() -> Vec<Arm> {
    let lognormal = Lognormal {
        mu: 1.0,
        sigma: 0.5,
    };
    vec![
        Arm::billed(Exponential { mean: 1.0 }, 2.0, Beta(8.0, 8.0)),
        Arm::billed(uniform(0.0, 1.0), 2.5, Beta(2.0, 18.0)),
        Arm::billed(lognormal, 4.0, Beta(18.0, 2.0)),
        Arm::billed(Poisson(6.0), 7.0, Beta(8.0, 8.0)),
    ]
}

/// The first arm is always safe on an income of 2.
fn fixed_costs_and_bills() -> Vec<Arm> {
    vec![
        Arm::fixed(1, binomial(0.1)),
        Arm::billed(uniform(0.5, 2.5), 2.5, binomial(0.6)),
        Arm::fixed(4, binomial(0.4)),
        Arm::billed(uniform(2.0, 8.0), 8.0, binomial(0.95)),
    ]
}

fn fixed_costs(reward: fn(f64) -> Distribution) -> Vec<Arm> {
    vec![
        Arm::fixed(1, reward(0.1)),
        Arm::fixed(2, reward(0.55)),
        Arm::fixed(5, reward(0.95)),
        Arm::fixed(7, reward(0.4)),
    ]
}

/// A synthetic log, in which a high bill comes with a high reward in one arm and a low one in another.
fn logged_rows() -> Vec<Arm> {
    let arm = |bills, cap, rewards| Arm::billed(Logged(bills), cap, Logged(rewards));
    vec![
        arm(&[0.3, 0.4, 0.6, 2.7], 2.7, &[0.0, 0.25, 0.5, 1.0]),
        arm(&[0.2, 0.7, 1.1, 3.1], 3.1, &[0.5, 0.25, 0.0, 0.0]),
        arm(&[1.3, 2.2, 3.4, 5.9], 5.9, &[0.75, 0.75, 1.0, 1.0]),
    ]
}

#[test]
fn every_cap_is_above_the_income() {
    let instance = Instance::new(Income(0.4375), 150, coins());
    assert_engine_agrees(
        &instance,
        &[Thrifty, UCB1, OMEGA_UCB, Thompson, EPSILON_GREEDY, Oracle],
    );
}

#[test]
fn caps_cut_the_bills() {
    let instance = Instance::new(Income(1.5), 150, cut_bills());
    assert_engine_agrees(&instance, &[Thrifty, KlUcb, Thompson, IndexOfCost]);
}

#[test]
fn one_arm_is_always_safe() {
    let instance = Instance::new(Income(2.0), 150, fixed_costs_and_bills());
    assert_engine_agrees(&instance, &[Thrifty, Thompson, EPSILON_GREEDY, Oracle]);
}

#[test]
fn a_row_gives_the_bill_and_the_reward() {
    let instance = Instance::new(Income(1.75), 150, logged_rows());
    assert_engine_agrees(&instance, &[Thrifty, EPSILON_GREEDY, IndexOfCost]);
}

#[test]
fn opening_money_is_spread_over_the_horizon() {
    let budget = WithOpening {
        income: 0.5,
        opening: 160.0,
    };
    let instance = Instance::new(budget, 150, cut_bills());
    assert_engine_agrees(&instance, &[Thrifty, UCB1, KlUcb, Thompson]);
}

#[test]
fn fixed_costs_have_opening_money() {
    let budget = WithOpening {
        income: 1.5,
        opening: 200.0,
    };
    let instance = Instance::new(budget, 150, fixed_costs(binomial));
    assert_engine_agrees(&instance, &[Thrifty, OMEGA_UCB, Oracle]);
}

#[test]
fn a_total_is_so_small_that_idle_is_in_the_optimum() {
    let instance = Instance::new(InTotal(170.0), 150, fixed_costs_and_bills());
    assert_engine_agrees(&instance, &[Thrifty, UCB1, IndexOfCost]);
}

#[test]
fn bills_are_paid_until_the_money_is_gone() {
    let instance = Instance::until_the_money_is_gone(50.0, coins());
    assert_engine_agrees(&instance, &[Thrifty, UCB1, OMEGA_UCB, EPSILON_GREEDY]);
}

#[test]
fn a_total_lasts_long_enough_for_leaps() {
    let instance = Instance::until_the_money_is_gone(300.0, coins());
    assert_engine_agrees(&instance, &[OMEGA_UCB, Argmax, DecayingEpsilon, Oracle]);
}

#[test]
fn arms_drop_out_as_the_money_goes_and_some_scores_are_negative() {
    let arms = vec![
        Arm::billed(uniform(0.0, 1.0), 1.0, normal(-0.5)),
        Arm::fixed(2, normal(0.5)),
        Arm::billed(Exponential { mean: 3.0 }, 8.0, normal(2.0)),
        Arm::billed(uniform(1.0, 5.0), 20.0, normal(0.5)),
    ];
    let instance = Instance::until_the_money_is_gone(200.0, arms);
    assert_engine_agrees(&instance, &[Thrifty, KlUcb, Thompson, IndexOfCost, Oracle]);
}

#[test]
fn rewards_come_in_batches() {
    let instance = Instance::new(Income(3.0), 200, fixed_costs(binomial)).with_feedback(Feedback {
        after: 0,
        every: 30,
    });
    assert_engine_agrees(
        &instance,
        &[
            Thrifty,
            OMEGA_UCB,
            Thompson,
            Greedy,
            Spp { b: 2.0 },
            BlockUcb,
        ],
    );
}

#[test]
fn late_rewards_have_no_top() {
    let instance =
        Instance::new(Income(3.0), 200, fixed_costs(|p| normal(4.0 * p))).with_feedback(Feedback {
            after: 25,
            every: 1,
        });
    assert_engine_agrees(
        &instance,
        &[Thrifty, KlUcb, EPSILON_GREEDY, Index, Sbp { b: 2.0 }],
    );
}

#[test]
fn bills_are_known_long_before_their_rewards() {
    let instance = Instance::new(Income(1.5), 150, cut_bills()).with_feedback(Feedback {
        after: 15,
        every: 20,
    });
    assert_engine_agrees(&instance, &[Thrifty, Thompson, EPSILON_GREEDY]);
}

#[test]
fn late_rewards_last_until_the_money_is_gone() {
    let instance =
        Instance::until_the_money_is_gone(250.0, logged_rows()).with_feedback(Feedback {
            after: 20,
            every: 7,
        });
    assert_engine_agrees(&instance, &[Thrifty, OMEGA_UCB, EPSILON_GREEDY]);
}

#[test]
fn side_runs_keep_each_logged_reward_with_its_bill() {
    let arms = vec![
        Arm::billed(Logged(&[1.0, 1.1]), 1.1, Logged(&[0.3, 0.31])),
        Arm::billed(Logged(&[0.01, 2.0]), 2.0, Logged(&[0.0, 1.0])),
    ];
    let instance = Instance::until_the_money_is_gone(100.0, arms);
    assert_engine_agrees(&instance, &[Thompson]);
}

#[test]
fn formulas_set_the_level_and_the_chance() {
    let instance = Instance::new(Income(3.0), 150, fixed_costs(binomial));
    assert_engine_agrees(&instance, &[KlUcbAtLevel, DecayingEpsilon]);
}

#[test]
fn policies_with_formulas_idle() {
    let instance = Instance::new(Income(0.4375), 150, coins());
    assert_engine_agrees(&instance, &[Argmax, KlUcbAtLevel, DecayingEpsilon]);
}

#[test]
fn policies_with_formulas_spend_a_total_on_late_rewards() {
    let late = Feedback {
        after: 10,
        every: 5,
    };
    let instance = Instance::until_the_money_is_gone(200.0, cut_bills()).with_feedback(late);
    assert_engine_agrees(&instance, &[Argmax, KlUcbAtLevel, DecayingEpsilon]);
}

/// The first arm is best by any measure, so `thompson` comes to leave out its draws too.
fn coins_with_a_clear_best() -> Vec<Arm> {
    let arm = |bill, reward| Arm::billed(Bernoulli(bill), 1.0, Bernoulli(reward));
    vec![
        arm(0.25, 0.75),
        arm(0.5, 0.5),
        arm(0.375, 0.375),
        arm(0.75, 0.5),
        Arm::fixed(1, Bernoulli(0.5)),
    ]
}

#[test]
fn thompson_leaves_out_draws_until_the_money_is_gone() {
    let instance = Instance::until_the_money_is_gone(500.0, coins_with_a_clear_best());
    assert_engine_agrees(&instance, &[Thompson]);
}

#[test]
fn thompson_leaves_out_draws_on_an_income() {
    let instance = Instance::new(Income(0.625), 1_500, coins_with_a_clear_best());
    assert_engine_agrees(&instance, &[Thompson]);
}

#[test]
fn thompson_draws_for_a_crowd_with_bills() {
    let arm = |rank: u32| {
        let bill = Bernoulli(f64::from(rank % 5 + 3) / 8.0);
        Arm::billed(bill, 1.0, Bernoulli(f64::from(rank % 7 + 1) / 8.0))
    };
    let instance = Instance::until_the_money_is_gone(400.0, (0..35).map(arm).collect());
    assert_engine_agrees(&instance, &[Thompson]);
}
