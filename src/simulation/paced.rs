//! Plays batches and fences where the money is not steady, or the rewards are late.
//!
//! A lone arm *leaps* over as many pulls as could all be billed at their cap. Otherwise the run
//! *walks*: it draws each bill, and pulls only an arm that is safe. Either way no period can end in
//! debt, so the ledger is shown only the sums.

use super::leap_length::safe_pulls;
use super::run::Run;
use super::span::WalkEnd;
use crate::model::distribution::DRAWS_PER_LEAP;
use crate::model::{ArmId, Basis, Interval, Units};
use crate::policy::{Fence, PacedBatch, PlayMode, PolicyState, Repetition};

/// A walk of a lone arm goes on for as long as this many of the shortest leaps, before it looks
/// whether a leap has become safe.
const LEAPS_IN_WALK: u64 = 8;

/// A walk cannot be stopped on the way.
const LONGEST_WALK: u64 = 1 << 16;

/// Plays at most `most` periods of a batch, and counts them. It stops where the fallback is due.
pub fn play_paced_batch<State: PolicyState>(
    run: &mut Run<State>,
    batch: &mut PacedBatch,
    most: u64,
) -> u64 {
    let fence = Fence::without_edges(Repetition::endless(PlayMode::Spend, batch.basis));
    let mut played = 0;
    while played < most && !batch.is_over() && !run.is_over() {
        let periods = (most - played).min(run.periods_to_measure());
        match play_span(run, batch, &fence, periods) {
            0 => break,
            more => played += more,
        }
    }
    played
}

/// Plays until the fence is used up or left, or the fallback is due, and counts the periods.
#[inline(never)]
pub fn play_paced_fence<State: PolicyState>(run: &mut Run<State>, fence: &mut Fence) -> u64 {
    let Repetition { basis, repeats, .. } = fence.repetition;
    let mut batch = PacedBatch::of_spending_on(&run.agent.view(), basis);
    let mut most = repeats;
    if run.has_late_rewards() {
        // No mean reward moves before the next event. There any arm's may, which ends the fence.
        if !fence.holds(&run.agent.view()) {
            return 0;
        }
        fence.means = [Interval::EVERYTHING; 2];
        most = most.min(run.periods_to_stop());
    }
    let mut played = 0;
    while played < most && !run.is_over() && fence.holds(&run.agent.view()) {
        let mut periods = (most - played).min(run.periods_to_stop());
        if let Basis::Pair { cheap, dear } = basis {
            periods = periods.min(run.agent.view().periods_usable(cheap, dear));
        }
        match play_span(run, &mut batch, fence, periods) {
            0 => break,
            more => played += more,
        }
    }
    played
}

/// Makes one leap or one walk of at most `most` periods, and counts them.
#[inline(always)]
fn play_span<State: PolicyState>(
    run: &mut Run<State>,
    batch: &mut PacedBatch,
    fence: &Fence,
    most: u64,
) -> u64 {
    let mut periods = most.min(LONGEST_WALK);
    if let Basis::Single(arm) = batch.basis
        && let Some(shortest_leap) = shortest_leap(run, arm)
    {
        let most = most.min(batch.pulls_left[0]);
        if most >= shortest_leap {
            let pulls = longest_leap(run, arm, fence, most);
            if pulls >= shortest_leap {
                batch.pulls_left[0] -= pulls;
                run.leap_with_bills(arm, pulls);
                return pulls;
            }
        }
        periods = periods.min(LEAPS_IN_WALK * shortest_leap);
    }
    let balance = run.balance_at_stop();
    run.walk_with_bills(batch, fence, WalkEnd { periods, balance })
}

/// There is none for bills that must be drawn one by one in any case.
#[inline(always)]
fn shortest_leap<State: PolicyState>(run: &Run<State>, arm: ArmId) -> Option<u64> {
    match run.biller(arm) {
        Some(biller) => biller.fewest_pulls_to_count(),
        None => Some(DRAWS_PER_LEAP),
    }
}

#[inline]
fn longest_leap<State: PolicyState>(run: &Run<State>, arm: ArmId, fence: &Fence, most: u64) -> u64 {
    let view = run.agent.view();
    let mut pulls = most;

    // Even at its cap, each pull must be safe, and none but the last may reach a stop.
    let deficit = -Units::from(view.problem.prices.surplus(arm));
    if deficit > 0 {
        let spare = view.balance - run.balance_at_stop().max(0);
        if spare < deficit * Units::from(pulls) {
            pulls = (spare / deficit) as u64;
        }
    }
    pulls = run.periods_to_leap(pulls);

    let mut safe = safe_pulls(run.sources(), &view, arm, fence.means[0]);
    if let Some(biller) = run.biller(arm) {
        let rebates = &view.history.rebates;
        let drift = biller.drift();
        safe =
            safe.min(drift.pulls_within(fence.rebates[0], rebates.means[arm], rebates.seen[arm]));
    }
    pulls.min(safe as u64)
}
