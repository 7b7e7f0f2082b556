//! What the baselines do while some arm has given no reward yet.

use crate::model::{ArmId, PerArm};
use crate::policy::{Decision, Plan, Reason, View};

/// The opening round, if some usable arm has never been tried. Once it is issued, a policy goes on
/// without waiting for its rewards.
#[inline(always)]
pub fn opening(view: &View) -> Option<Decision> {
    if view.history.has_seen_every_arm() {
        return None;
    }
    rest_of_opening(view)
}

#[inline(never)]
fn rest_of_opening(view: &View) -> Option<Decision> {
    let history = view.history;
    // There is nothing to score, and in the first period ln t is not even finite.
    if view.usable_real_arms().is_empty() {
        return Some(Decision {
            plan: Plan::Pull(ArmId::CHEAPEST),
            reason: Reason::Spend,
        });
    }
    let is_untried = |&arm: &_| history.pulls[arm] == 0.0 && history.rewards.seen[arm] == 0.0;
    let first_untried = view.usable_real_arms().find(is_untried)?;
    if view.problem.is_steady() {
        return Some(Decision::SAMPLING_BLOCK);
    }
    Some(Decision {
        plan: Plan::SamplingBlock {
            from: first_untried,
        },
        reason: Reason::SamplingBlock,
    })
}

/// Gives each arm with no reward yet the top of its range, which may be +∞.
#[inline]
pub fn score_unseen_arms(view: &View, scores: &mut PerArm<f64>) {
    if view.history.has_seen_every_arm() {
        return;
    }
    for (arm, score) in scores.iter_mut() {
        if view.history.rewards.seen[arm] == 0.0 {
            *score = view.problem.families[arm].support().high;
        }
    }
}
