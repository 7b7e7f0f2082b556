//! Finds a fence for a policy that spends on the LP of its scores, given bounds on those scores.
//!
//! Arrays of two hold the value for the cheap arm of the basis, and then that for the dear arm.

use super::{Candidate, FenceSearch, KeptTie};
use crate::model::lp::{BilledLp, StableRegion};
use crate::model::{ArmId, Interval, PerArm, Regime};
use crate::policy::{Fence, Repetition, View};

/// Bounds every arm's score over the whole of a candidate fence.
///
/// The two methods that bound fill their table with the most that each arm outside the basis can
/// score, and give the ranges of the scores of the basis. A lone arm's range needs no top.
pub trait ScoreBounds {
    fn bound_rewards(
        &mut self,
        view: &View,
        candidate: &Candidate,
        scores: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]>;

    /// Unless a policy scores the bills too, it goes by their means.
    fn bound_rebates(
        &mut self,
        view: &View,
        candidate: &Candidate,
        rebates: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]> {
        rebates.copy_from(&view.history.rebates.means);
        Some(candidate.ranges_of(&view.history.rebates, candidate.fence.rebates))
    }

    /// Fits edges that were set for scores that follow their means one to one.
    #[inline(always)]
    fn fit(&mut self, _view: &View, fence: Fence) -> Option<Fence> {
        Some(fence)
    }
}

/// A fence within which the steady regime's LP gives the basis that is to be repeated. `scores` is
/// only room to work in.
#[inline]
pub fn fence_of_scores(
    view: &View,
    repetition: Repetition,
    tie: Option<&KeptTie>,
    bounds: &mut impl ScoreBounds,
    scores: &mut PerArm<f64>,
    search: &mut FenceSearch,
) -> Option<Fence> {
    let View {
        problem, history, ..
    } = view;
    let basis = tie.map_or(repetition.basis, |tie| tie.leader);
    let hide_rivals = |scores: &mut PerArm<f64>| {
        if let Some(tie) = tie {
            tie.hide_rivals(scores);
        }
    };

    // The room that the scores have now gives the size of the first guess.
    let present = Candidate::present(view, repetition);
    let [cheap, dear] = bounds.bound_rewards(view, &present, scores)?;
    hide_rivals(scores);
    scores[basis.cheap()] = cheap.low;
    scores[basis.dearest()] = dear.low;
    let radii = StableRegion::of(&problem.lp, scores, basis, &history.rewards.seen)?.radii();
    let bonus = cheap.low - history.rewards.means[basis.cheap()];

    let edges = bounds.fit(view, FenceSearch::edges(view, repetition, radii))?;
    let fence = search.longest(view, edges, radii[0], bonus, |candidate| {
        let ranges = bounds.bound_rewards(view, candidate, scores);
        hide_rivals(scores);
        ranges.is_some_and(|ranges| StableRegion::spans(&problem.lp, scores, basis, ranges))
    })?;
    Some(tie.map_or(fence, |tie| tie.pin(fence)))
}

/// The same in the other regimes, where the mean bills get edges too.
#[inline]
pub fn fence_with_bills(
    view: &View,
    repetition: Repetition,
    lp: &mut BilledLp,
    scores: &mut PerArm<f64>,
    search: &mut FenceSearch,
    bounds: &mut impl ScoreBounds,
) -> Option<Fence> {
    let basis = repetition.basis;
    let arms = [basis.cheap(), basis.dearest()];
    let usable = view.usable_arms();
    if !basis.arms().all(|arm| usable.contains(arm)) {
        return None;
    }

    let present = Candidate::present(view, repetition);
    let rewards = bounds.bound_rewards(view, &present, scores)?;
    let rebates = bounds.bound_rebates(view, &present, &mut lp.rebates)?;
    for (position, arm) in basis.arms().enumerate() {
        scores[arm] = rewards[position].low;
        lp.rebates[arm] = rebates[position].low;
    }
    // `idle` has an endless count, and needs next to no room.
    let counts =
        arms.map(|arm| view.history.rewards.seen[arm].min(1e4 * view.history.periods as f64));
    let (radii, price) = lp.room(scores, usable.clone(), basis, counts)?;
    let bonus = rewards[0].low - view.history.rewards.means[basis.cheap()];

    let mut reward_radii = radii;
    let mut rebate_radii = [1.0; 2];
    for (position, &arm) in arms.iter().enumerate() {
        if view.problem.prices.is_billed(arm) {
            reward_radii[position] /= 2.0;
            let units = reward_radii[position] / price.max(0.0);
            let units = units.min(distance_from_rate(view, lp, arm, arm == basis.cheap())?);
            rebate_radii[position] = units / view.problem.prices.cap_in_units(arm) as f64;
        }
    }
    let edges = FenceSearch::edges(view, repetition, reward_radii);
    let edges = bounds.fit(view, FenceSearch::with_bills(view, edges, rebate_radii))?;
    search.longest(view, edges, reward_radii[0], bonus, |candidate| {
        let Some(rewards) = bounds.bound_rewards(view, candidate, scores) else {
            return false;
        };
        let rebates = bounds.bound_rebates(view, candidate, &mut lp.rebates);
        rebates.is_some_and(|rebates| lp.spans(scores, usable.clone(), basis, rewards, rebates))
    })
}

/// How far the bill of an arm of the basis may move before its part changes, in units. A cheap arm
/// that saves only at its scored bill is played with a partner, and so has no room at all.
fn distance_from_rate(view: &View, lp: &BilledLp, arm: ArmId, is_cheap: bool) -> Option<f64> {
    let problem = view.problem;
    if problem.regime != Regime::Paced || problem.prices.surplus(arm) >= 0 {
        return Some(f64::INFINITY);
    }
    let distance = if is_cheap {
        problem.rate_in_units - view.mean_bill_in_units(arm)
    } else {
        lp.bill(arm) - problem.rate_in_units
    };
    (distance > 0.0).then_some(distance)
}
