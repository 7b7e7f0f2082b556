//! Each of the policies' shortcuts, against the decisions that it stands in for.

use rand::SeedableRng;

use super::support::{Trial, WITHOUT_FENCE, can_play, named_policies, play_decision, schedule};
use crate::model::{Stream, samples};
use crate::policy::*;
use crate::simulation::AnyPolicySpec;

const HORIZON: u64 = 12_000;

fn is_in_force(fence: &Fence, view: &View) -> bool {
    fence.repetition.repeats > 0 && fence.holds(view)
}

/// Makes every decision by asking the policy, and checks and counts those that a fence had
/// promised.
fn check_fenced_decisions(name: &str, policy: &dyn AnyPolicySpec) -> u64 {
    let stream = &mut Stream::seed_from_u64(1);
    let mut promises_kept = 0;
    for round in 0..80 {
        let rewards = if round % 2 == 0 {
            samples::any_family
        } else {
            samples::mostly_steady
        };
        let instance = &samples::instance(stream, 5, rewards);
        if !can_play(policy, instance) {
            continue;
        }
        let mut agent = Trial {
            policy,
            instance,
            horizon: HORIZON,
            pace: Pace::Leaping,
        }
        .agent();
        let rewards = &mut Stream::seed_from_u64(2);
        play_decision(&mut agent, instance, rewards);

        let mut fence: Option<Fence> = None;
        while agent.view().periods_left() > 0 {
            if !fence.is_some_and(|fence| is_in_force(&fence, &agent.view())) {
                fence = agent
                    .fence()
                    .filter(|fence| is_in_force(fence, &agent.view()));
            }
            let Some(Fence { repetition, .. }) = &mut fence else {
                play_decision(&mut agent, instance, rewards);
                continue;
            };
            let mut same_stream = agent.policy_stream().clone();
            let promised = repetition
                .mode
                .play(repetition.basis, &agent.view(), &mut same_stream);
            let period = agent.view().history.periods;
            let plan = play_decision(&mut agent, instance, rewards);
            assert_eq!(
                plan, promised.plan,
                "`{name}` after period {period} of {instance:?}"
            );
            repetition.repeats -= 1;
            promises_kept += 1;
        }
    }
    promises_kept
}

#[test]
fn within_a_fence_a_policy_decides_as_it_promised() {
    let mut policies = named_policies(HORIZON);
    // With a small bonus, the fences of `ucb1` rest more on the means and less on the counts.
    policies.push(("ucb1", Box::new(Ucb1 { c: 0.5 })));
    for (name, policy) in policies {
        let fenced = check_fenced_decisions(name, &*policy);
        if WITHOUT_FENCE.contains(&name) {
            assert_eq!(fenced, 0, "`{name}` is in `WITHOUT_FENCE`, but gives one");
        } else {
            assert!(
                fenced > 20_000,
                "only {fenced} decisions of `{name}` were fenced: \
                 if it has no fence, add it to `WITHOUT_FENCE` in src/simulation/tests/support.rs"
            );
        }
    }
}

fn assert_kept_scores_change_nothing(policy: &dyn AnyPolicySpec) {
    let stream = &mut Stream::seed_from_u64(2);
    for round in 0..24 {
        let most_arms = if round % 6 == 0 { 24 } else { 6 };
        let instance = &samples::instance(stream, most_arms, samples::continuous);
        let plans = |pace| {
            let mut agent = Trial {
                policy,
                instance,
                horizon: HORIZON,
                pace,
            }
            .agent();
            let rewards = &mut Stream::seed_from_u64(2);
            let mut plans = Vec::new();
            while agent.view().history.periods < 2_000 {
                plans.push(play_decision(&mut agent, instance, rewards));
            }
            plans
        };
        assert!(
            plans(Pace::Leaping) == plans(Pace::Stepwise),
            "{instance:?}"
        );
    }
}

#[test]
fn kept_scores_give_the_decisions_of_fresh_ones() {
    assert_kept_scores_change_nothing(&Sbp(schedule(2.0, HORIZON)));
    assert_kept_scores_change_nothing(&EpsilonGreedy::with_chance(0.2));
    assert_kept_scores_change_nothing(&Ucb1 { c: 2.0 });
    assert_kept_scores_change_nothing(&KlUcb);
    assert_kept_scores_change_nothing(&BlockUcb);
}
