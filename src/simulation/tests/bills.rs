//! What must hold where bills vary, money comes at the start, or rewards come late.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::support::{Trial, policies_for};
use crate::model::distribution::{BilledRow, BilledRows, Binomial, Discrete, from_log};
use crate::model::{
    Arm, ArmId, Basis, Budget, Cost, Feedback, Fraction, Instance, Number, Regime, Stream, Summary,
    Units, samples, to_float,
};
use crate::policy::{KlUcb, OmegaUcb, Oracle, Pace, Problem, Ucb1};
use crate::simulation::late_rewards::LateRewards;
use crate::simulation::{AnyPolicySpec, Metric};

const HORIZON: u64 = 400;

fn trial<'a>(policy: &'a dyn AnyPolicySpec, instance: &'a Instance, pace: Pace) -> Trial<'a> {
    Trial {
        policy,
        instance,
        horizon: HORIZON,
        pace,
    }
}

/// Each period's arm and its bill, as the balances of a trace show them.
fn pulls_and_bills(trial: Trial) -> Vec<(ArmId, Fraction)> {
    let prices = &trial.instance.prices;
    let mut balance = prices.budget().opening().clone();
    let mut pulls = Vec::new();
    for row in trial.trace() {
        assert_eq!(row.first_period(), row.last_period);
        let arm = prices.arm_id(row.parts().next().unwrap().arm).unwrap();
        let next_balance = Fraction::from(row.balance) * prices.unit();
        pulls.push((arm, balance + prices.budget().income() - &next_balance));
        balance = next_balance;
    }
    pulls
}

#[test]
fn no_bill_puts_a_strict_policy_in_debt_and_the_regret_identity_holds() {
    let stream = &mut Stream::seed_from_u64(1);
    for round in 0..120 {
        let rewards = [samples::any_family, samples::bounded][round % 2];
        let instance = &samples::billed_instance(stream, HORIZON, rewards);
        let prices = &instance.prices;
        let solution = instance.solution();
        for (name, policy) in policies_for(instance, HORIZON) {
            if policy.requirements().credit {
                continue;
            }
            let context = format!("`{name}` on {instance:?}");
            let trial = Trial {
                horizon: if prices.regime() == Regime::UntilGone {
                    u64::MAX
                } else {
                    HORIZON
                },
                ..trial(&*policy, instance, Pace::Stepwise)
            };
            let pulls = pulls_and_bills(trial);
            let mut balance = prices.budget().opening().clone();
            let mut sum_of_means = 0.0;
            let mut luck_of_bills = 0.0;
            for (arm, bill) in &pulls {
                let cash = balance + prices.budget().income();
                assert!(cash >= *prices.cap(*arm), "{context}");
                assert!(
                    Fraction::ZERO <= *bill && bill <= prices.cap(*arm),
                    "{context}"
                );
                if let Cost::Fixed(cost) = &instance.arms[*arm].cost {
                    assert!((to_float(bill) - to_float(cost)).abs() < 1e-15, "{context}");
                }
                balance = cash - bill;
                sum_of_means += instance.arms[*arm].reward.mean().to_f64();
                luck_of_bills += to_float(bill) - instance.arms[*arm].cost.mean().to_f64();
            }

            // The optimum earns z* for each period, or else for each unit of the total.
            let mut span = HORIZON as f64;
            if prices.regime() == Regime::UntilGone {
                assert!(balance < *prices.cap(ArmId::CHEAPEST), "{context}");
                span = to_float(prices.budget().opening());
            } else {
                assert_eq!(pulls.len() as u64, HORIZON, "{context}");
            }
            let regret = span * to_float(&solution.optimum)
                - sum_of_means
                - to_float(&solution.price) * luck_of_bills;
            let measured = trial.tally(1).metric(Metric::Regret).unwrap().mean;
            assert!((measured - regret).abs() < 1e-7, "{context}");
        }
    }
}

/// Plays the agent with bills and rewards of the test's own choosing, and lists the arms pulled.
fn drive(trial: Trial, mut bill: impl FnMut(Units) -> Units) -> Vec<ArmId> {
    let mut agent = trial.agent();
    let rewards = &mut Stream::seed_from_u64(2);
    let mut pulled = Vec::new();
    while pulled.len() < HORIZON as usize && agent.view().affords(ArmId::CHEAPEST) {
        let Some(ticket) = agent.issue(1) else {
            let decision = agent.decide().unwrap();
            agent.adopt(decision.plan);
            continue;
        };
        let arm = ticket.arm;
        let is_billed = trial.instance.prices.is_billed(arm);
        let bill = if is_billed {
            bill(ticket.held())
        } else {
            ticket.held()
        };
        agent.settle(ticket, bill);
        assert!(agent.ledger().balance() >= 0, "{:?}", trial.instance);
        let reward = trial.instance.arms[arm].reward.draw(rewards);
        agent.observe(arm, Summary::of_one(reward));
        pulled.push(arm);
    }
    pulled
}

#[test]
fn the_budget_holds_when_every_bill_is_at_its_cap_and_when_free_pulls_lead_up_to_that() {
    let stream = &mut Stream::seed_from_u64(3);
    for round in 0..120 {
        let rewards = [samples::any_family, samples::bounded][round % 2];
        let instance = &samples::billed_instance(stream, HORIZON, rewards);
        for (_, policy) in policies_for(instance, HORIZON) {
            if policy.requirements().credit {
                continue;
            }
            for free_pulls in [0, 100] {
                let mut bills = 0;
                let pulled = drive(trial(&*policy, instance, Pace::Leaping), |cap| {
                    bills += 1;
                    if bills > free_pulls { cap } else { 0 }
                });
                let may_end_early = instance.prices.regime() == Regime::UntilGone;
                assert!(may_end_early || pulled.len() as u64 == HORIZON);
            }
        }
    }
}

#[test]
fn ceilings_on_rewards_and_bills_give_the_decisions_of_exact_scores() {
    let stream = &mut Stream::seed_from_u64(4);
    let policies: [&dyn AnyPolicySpec; 3] = [&Ucb1 { c: 0.01 }, &KlUcb, &OmegaUcb { rho: 0.25 }];
    for _ in 0..60 {
        let instance = &samples::billed_instance(stream, HORIZON, samples::bounded);
        for policy in policies {
            let pulled = |pace| {
                let bills = &mut Stream::seed_from_u64(5);
                drive(trial(policy, instance, pace), |cap| {
                    bills.random_range(cap / 4..=cap)
                })
            };
            assert!(
                pulled(Pace::Leaping) == pulled(Pace::Stepwise),
                "{instance:?}"
            );
        }
    }
}

#[test]
fn bills_that_are_drawn_as_counts_have_the_mean_and_the_spread_of_single_ones() {
    const RUNS: u64 = 1_000;
    let chance = Number::Rounded(0.3);
    let values = vec![(0.1, 5.0), (0.4, 2.0), (3.0, 1.0)];
    let rows =
        [(0.1, 0.0), (0.2, 0.5), (0.9, 1.0)].map(|(bill, reward)| BilledRow { bill, reward });
    let costs = [
        Cost::drawn(Arc::new(Binomial::new(1, &chance)), None).unwrap(),
        Cost::drawn(
            Arc::new(Discrete::new(values, Number::Rounded(0.5375))),
            Some(1.into()),
        )
        .unwrap(),
        Cost::logged(Arc::new(BilledRows::new(rows.into())), None),
    ];
    for cost in costs {
        let arm = Arm {
            name: String::new(),
            cost,
            reward: from_log(vec![0.0, 0.5, 1.0]),
        };
        let budget = Budget::per_period(1.into());
        let instance = &Instance::new(&budget, vec![arm], Feedback::IMMEDIATE).unwrap();
        let trial = |pace| Trial {
            horizon: 2_000,
            ..trial(&Oracle, instance, pace)
        };
        assert!(trial(Pace::Leaping).trace().len() < 100);
        let tallies = [Pace::Leaping, Pace::Stepwise].map(|pace| trial(pace).tally(RUNS));
        for metric in [Metric::Balance, Metric::AverageReward] {
            let [leaping, stepwise] = tallies
                .each_ref()
                .map(|tally| tally.metric(metric).unwrap());
            let errors = [leaping.se.unwrap(), stepwise.se.unwrap()];
            assert!((leaping.mean - stepwise.mean).abs() < 4.0 * libm::hypot(errors[0], errors[1]));
            assert!((errors[0] / errors[1] - 1.0).abs() < 4.0 / (RUNS as f64).sqrt());
        }
    }
}

#[test]
fn each_late_reward_arrives_in_the_period_that_the_feedback_says() {
    let stream = &mut Stream::seed_from_u64(6);
    let instance = samples::instance(stream, 4, samples::bounded);
    let prices = instance.prices.clone();
    let mut problem = Problem::new(prices, instance.families(), None, Pace::Leaping);
    for (after, every) in [(0, 10), (3, 1), (5, 4), (4, 4), (23, 5)] {
        problem.feedback = Feedback { after, every };
        let mut late_rewards = LateRewards::new(&problem);
        let mut arms = Vec::new();
        let mut known = problem.per_arm(0.0);
        let mut period = 0;
        while period < 300 {
            let basis = Basis::Pair {
                cheap: problem.arms().pick(stream),
                dear: problem.arms().pick(stream),
            };
            // Each reward is the number of its period, so that a sum tells which have come.
            if stream.random() {
                period += 1;
                arms.push(basis.cheap());
                late_rewards.add(basis.cheap(), Summary::of_one(period as f64));
            } else {
                let mut sums = [Summary::default(); 2];
                for _ in 0..stream.random_range(1..12) {
                    period += 1;
                    let is_dear = stream.random();
                    arms.push(if is_dear {
                        basis.dearest()
                    } else {
                        basis.cheap()
                    });
                    late_rewards.walked.push(is_dear, period as f64);
                    let sum = &mut sums[usize::from(is_dear)];
                    *sum = sum.merged(Summary::of_one(period as f64));
                }
                late_rewards.add_walk(period, basis, sums);
            }
            if period >= late_rewards.next_event() {
                late_rewards.end_period(period, |arm, rewards| known[arm] += rewards.sum.round());
            }
            let last_known = (period / every * every).saturating_sub(after);
            let mut expected = problem.per_arm(0.0);
            for earlier in 1..=last_known {
                expected[arms[earlier as usize - 1]] += earlier as f64;
            }
            assert_eq!(known, expected, "after {after} every {every}, in {period}");
        }
    }
}
