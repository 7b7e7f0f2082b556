//! The agent's steps, taken apart.

use std::collections::VecDeque;

use rand::SeedableRng;

use super::support::{Trial, schedule};
use crate::model::{Stream, Summary, Units, samples};
use crate::policy::{Decision, EpsilonGreedy, Greedy, KlUcb, Pace, Sbp, Ucb1};
use crate::simulation::AnyPolicySpec;

#[test]
fn money_is_held_from_the_issue_of_a_pull_until_its_bill_replaces_it() {
    let stream = &mut Stream::seed_from_u64(1);
    for _ in 0..50 {
        let instance = &samples::instance(stream, 5, samples::continuous);
        let mut agent = Trial {
            policy: &Greedy,
            instance,
            horizon: 100,
            pace: Pace::Leaping,
        }
        .agent();
        let decision = agent.decide().unwrap();
        agent.adopt(decision.plan);
        let tickets: Vec<_> = std::iter::from_fn(|| agent.issue(u64::MAX)).collect();

        let income =
            Units::from(instance.prices.income()) * Units::from(agent.view().history.periods);
        let held: Units = tickets.iter().map(|ticket| ticket.held()).sum();
        assert_eq!(agent.ledger().balance(), income);
        assert_eq!(agent.view().balance, income - held);

        let mut paid = 0;
        for ticket in tickets.into_iter().rev() {
            let bill = ticket.held() / 2;
            paid += bill;
            agent.settle(ticket, bill);
        }
        assert_eq!(agent.ledger().balance(), income - paid);
        assert_eq!(agent.view().balance, income - paid);
        assert!(!agent.view().history.has_seen_every_arm());
    }
}

/// An arm with no reward yet has the sample mean 0, which the LP must not take for a real one.
#[test]
fn the_block_policies_go_on_sampling_until_rewards_come() {
    let horizon = 1_000_000;
    let instance = &samples::instance(&mut Stream::seed_from_u64(3), 5, samples::continuous);
    let policies: [&dyn AnyPolicySpec; 2] = [&Greedy, &Sbp(schedule(3.0, horizon))];
    for policy in policies {
        let mut agent = Trial {
            policy,
            instance,
            horizon,
            pace: Pace::Leaping,
        }
        .agent();
        for _ in 0..3 {
            let decision = agent.decide().unwrap();
            assert_eq!(decision, Decision::SAMPLING_BLOCK);
            agent.adopt(decision.plan);
            while let Some(ticket) = agent.issue(u64::MAX) {
                let bill = ticket.held();
                agent.settle(ticket, bill);
            }
        }
    }
}

/// What a policy keeps between decisions must follow what it is told, and not what it planned.
#[test]
fn rewards_that_come_late_leave_no_policy_with_stale_scores() {
    const DELAY: usize = 7;
    let policies: [&dyn AnyPolicySpec; 4] = [
        &Greedy,
        &EpsilonGreedy::with_chance(0.3),
        &Ucb1 { c: 2.0 },
        &KlUcb,
    ];
    let stream = &mut Stream::seed_from_u64(2);
    for _ in 0..20 {
        let instance = &samples::instance(stream, 6, samples::continuous);
        for policy in policies {
            let arms_pulled = |pace| {
                let mut agent = Trial {
                    policy,
                    instance,
                    horizon: 1_000,
                    pace,
                }
                .agent();
                let rewards = &mut Stream::seed_from_u64(3);
                let mut awaited = VecDeque::new();
                let mut pulled = Vec::new();
                while pulled.len() < 1_000 {
                    let Some(ticket) = agent.issue(1) else {
                        let decision = agent.decide().unwrap();
                        agent.adopt(decision.plan);
                        continue;
                    };
                    pulled.push(ticket.arm);
                    awaited.push_back(ticket.arm);
                    let bill = ticket.held();
                    agent.settle(ticket, bill);
                    if awaited.len() > DELAY
                        && let Some(arm) = awaited.pop_front()
                    {
                        agent.observe(
                            arm,
                            Summary::of_one(instance.arms[arm].reward.draw(rewards)),
                        );
                    }
                }
                pulled
            };
            assert!(
                arms_pulled(Pace::Leaping) == arms_pulled(Pace::Stepwise),
                "{instance:?}"
            );
        }
    }
}
