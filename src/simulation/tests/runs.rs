//! What must hold of whole runs.

use std::sync::Arc;

use rand::SeedableRng;

use super::support::{CHOOSE_AT_RANDOM, Trial, policies_for};
use crate::model::distribution::{Distribution, LogNormal, Normal};
use crate::model::{
    Arm, Budget, Cost, Feedback, Fraction, Instance, PerArm, Stream, samples, to_float,
};
use crate::policy::{BlockUcb, KlUcb, Pace, Thompson, Thrifty};
use crate::simulation::{AnyPolicySpec, BlockKind, Metric, Tally};

fn mean(tally: &Tally, metric: Metric) -> f64 {
    tally.metric(metric).unwrap().mean
}

fn pulls(tally: &Tally, instance: &Instance) -> PerArm<f64> {
    instance
        .arms
        .arms()
        .map(|arm| tally.pulls(instance.prices.declared_id(arm)))
        .collect()
}

#[test]
fn a_strict_policy_is_never_in_debt() {
    let stream = &mut Stream::seed_from_u64(1);
    for _ in 0..80 {
        let instance = &samples::instance(stream, 7, samples::any_family);
        let prices = &instance.prices;
        let Some(budget) = &prices.budget().rate() else {
            continue;
        };
        for (_, policy) in policies_for(instance, 5_000) {
            if policy.requirements().credit {
                continue;
            }
            let policy = &*policy;
            // This account is kept in money, apart from the ledger.
            let mut balance = Fraction::ZERO;
            let rows = Trial {
                policy,
                instance,
                horizon: 300,
                pace: Pace::Stepwise,
            }
            .trace();
            assert_eq!(rows.len(), 300);
            for row in rows {
                let arm = prices.arm_id(row.parts().next().unwrap().arm).unwrap();
                balance += budget - prices.cap(arm);
                assert!(balance >= Fraction::ZERO);
                assert_eq!(balance, Fraction::from(row.balance) * prices.unit());
            }
            let leaping = Trial {
                policy,
                instance,
                horizon: 5_000,
                pace: Pace::Leaping,
            };
            assert_eq!(mean(&leaping.tally(1), Metric::Overspent), 0.0);
        }
    }
}

#[test]
fn regret_is_the_optimum_less_the_means_pulled() {
    let stream = &mut Stream::seed_from_u64(2);
    let horizon = 1_234;
    for _ in 0..80 {
        let instance = &samples::instance(stream, 7, samples::any_family);
        for (_, policy) in policies_for(instance, horizon) {
            let tally = Trial {
                policy: &*policy,
                instance,
                horizon,
                pace: Pace::Leaping,
            }
            .tally(1);
            let mut regret = horizon as f64 * to_float(&instance.solution().optimum);
            for (id, arm) in instance.arms.iter() {
                regret -= tally.pulls(instance.prices.declared_id(id)) * arm.reward.mean().to_f64();
            }
            assert_eq!(
                pulls(&tally, instance).values().iter().sum::<f64>(),
                horizon as f64
            );
            assert!(
                (mean(&tally, Metric::Regret) - regret).abs() < 1e-9,
                "{instance:?}"
            );
        }
    }
}

#[test]
fn a_trace_is_the_run_that_the_tally_counts() {
    let stream = &mut Stream::seed_from_u64(5);
    let horizon = 3_000;
    for _ in 0..20 {
        let instance = &samples::instance(stream, 5, samples::any_family);
        for (_, policy) in policies_for(instance, horizon) {
            for pace in [Pace::Leaping, Pace::Stepwise] {
                let trial = Trial {
                    policy: &*policy,
                    instance,
                    horizon,
                    pace,
                };
                let mut traced_pulls = instance.arms.map(|_| 0.0);
                let mut reward = 0.0;
                let mut last_period = 0;
                for row in trial.trace() {
                    assert_eq!(row.first_period(), last_period + 1);
                    last_period = row.last_period;
                    for part in row.parts() {
                        traced_pulls[instance.prices.arm_id(part.arm).unwrap()] +=
                            part.pulls as f64;
                        reward += part.reward;
                    }
                }
                let tally = trial.tally(1);
                assert_eq!(traced_pulls, pulls(&tally, instance));
                let average = mean(&tally, Metric::AverageReward);
                assert!((reward / horizon as f64 - average).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn a_lognormal_arm_outside_the_optimum_does_not_stop_the_leaps() {
    let rewards: [Arc<dyn Distribution>; 3] = [
        Arc::new(Normal::new(2.into(), 1.0)),
        Arc::new(LogNormal {
            mu: -1.0,
            sigma: 0.5,
        }),
        Arc::new(Normal::new(4.into(), 1.0)),
    ];
    let arm = |(cost, reward): (u64, _)| Arm {
        name: String::new(),
        cost: Cost::Fixed(cost.into()),
        reward,
    };
    let arms = [1, 2, 5].into_iter().zip(rewards).map(arm).collect();
    let budget = Budget::per_period(3.into());
    let instance = &Instance::new(&budget, arms, Feedback::IMMEDIATE).unwrap();
    let policies: [&dyn AnyPolicySpec; 4] = [&KlUcb, &BlockUcb, &Thompson, &Thrifty];
    for policy in policies {
        let rows = Trial {
            policy,
            instance,
            horizon: 1_000_000,
            pace: Pace::Leaping,
        }
        .trace();
        assert!(rows.len() < 20_000, "{} rows", rows.len());
    }
}

#[test]
fn on_constant_rewards_leaps_change_no_value() {
    let stream = &mut Stream::seed_from_u64(3);
    let horizon = 5_003;
    for _ in 0..60 {
        let instance = &samples::instance(stream, 6, samples::fine_constant);
        for (name, policy) in policies_for(instance, horizon) {
            if CHOOSE_AT_RANDOM.contains(&name) {
                continue;
            }
            let results = |pace| {
                let tally = Trial {
                    policy: &*policy,
                    instance,
                    horizon,
                    pace,
                }
                .tally(1);
                let balances: Vec<_> = tally.curve(Metric::Balance).collect();
                (
                    pulls(&tally, instance),
                    balances,
                    tally.blocks(BlockKind::Optimal),
                )
            };
            assert_eq!(
                results(Pace::Leaping),
                results(Pace::Stepwise),
                "`{name}`, which is not in `CHOOSE_AT_RANDOM`, on {instance:?}"
            );
        }
    }
}

#[test]
fn leaping_and_stepwise_runs_agree_in_the_mean() {
    let stream = &mut Stream::seed_from_u64(4);
    let horizon = 2_000;
    let metrics = [
        Metric::Regret,
        Metric::AverageReward,
        Metric::Balance,
        Metric::Overspent,
    ];
    for _ in 0..5 {
        let instance = &samples::instance(stream, 5, samples::any_family);
        for (name, policy) in policies_for(instance, horizon) {
            let tally = |pace| {
                Trial {
                    policy: &*policy,
                    instance,
                    horizon,
                    pace,
                }
                .tally(100)
            };
            let tallies = [tally(Pace::Leaping), tally(Pace::Stepwise)];
            for metric in metrics {
                let [leaping, stepwise] = tallies
                    .each_ref()
                    .map(|tally| tally.metric(metric).unwrap());
                let allowed = 4.0 * libm::hypot(leaping.se.unwrap(), stepwise.se.unwrap()) + 1e-9;
                assert!(
                    (leaping.mean - stepwise.mean).abs() <= allowed,
                    "`{name}`, {metric:?}: {leaping:?} and {stepwise:?}"
                );
            }
        }
    }
}
