//! The main loop of every run. It asks the policy for a decision and plays it, and now and then
//! asks for a fence, within which the run goes on without the policy. So it does within a batch.

use super::RunError;
use super::backoff::Backoff;
use super::leap::{play_batch, play_within};
use super::leap_length::SHORTEST_LEAP_OF_PAIR;
use super::run::Run;
use crate::policy::{Pace, PolicyState};

/// Fewer periods are quicker to play one by one than to set up a walk for.
const SHORTEST_WALK_WITH_BILLS: u64 = 4;

/// A fence is short if it saves less than one part in this many of the time that it took to find.
const PARTS_OF_FENCE_COST: u64 = 5;

pub fn play_to_the_end<State: PolicyState>(run: &mut Run<State>) -> Result<(), RunError> {
    let problem = &run.prepared.problem;
    // No fence outlasts a delivery of late rewards.
    let has_room = !problem.feedback.is_late() || problem.feedback.every >= SHORTEST_LEAP_OF_PAIR;
    let mut backoff = if problem.allows_shortcuts() && has_room {
        Backoff::START
    } else {
        Backoff::NEVER
    };
    let shortest_batch = match problem.pace {
        Pace::Stepwise => u64::MAX,
        Pace::Leaping if problem.is_steady() && !problem.feedback.is_late() => 1,
        Pace::Leaping => SHORTEST_WALK_WITH_BILLS,
    };
    while !run.is_over() {
        run.play_decision()?;
        if let Some(batch) = run.agent.batch() {
            if batch.most_periods() >= shortest_batch {
                play_rest_of_batch(run);
            }
            continue;
        }
        if backoff.is_due() {
            let repeats = play_fences(run);
            backoff.after_try(repeats >= run.agent.cost_of_fence());
        }
    }
    Ok(())
}

#[inline]
fn play_rest_of_batch<State: PolicyState>(run: &mut Run<State>) {
    let Some(&mut mut batch) = run.agent.batch() else {
        return;
    };
    play_batch(run, &mut batch);
    if let Some(kept) = run.agent.batch() {
        *kept = batch;
    }
}

/// Plays one fence after another for as long as the policy gives them, and counts the repeats.
#[inline]
fn play_fences<State: PolicyState>(run: &mut Run<State>) -> u64 {
    let mut total = 0;
    while !run.is_over()
        && let Some(fence) = &mut run.agent.fence()
    {
        let repeats = play_within(run, fence);
        run.agent.count_repeats(repeats);
        total += repeats;
        // After a short fence the decision is about to change, so another would not pay.
        let fewest_repeats = (run.agent.cost_of_fence() / PARTS_OF_FENCE_COST).max(1);
        if repeats < fewest_repeats {
            break;
        }
    }
    total
}
