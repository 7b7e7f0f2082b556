//! Works out how far a run may leap: how many pulls keep the sample means within a fence.
//!
//! Such pulls are *safe*: the means stay within the fence, except with a chance below 10^−15.
//!
//! This uses the arms' true distributions, which only the simulator knows. Each arm is judged on
//! its own, so an arm with heavy tails holds a run back only while it is being pulled.

use super::reward_source::RewardSource;
use crate::model::{ArmId, Basis, Interval, PerArm};
use crate::policy::{Fence, PlayMode, Repetition, View};

/// For a pair, fewer periods than this are quicker to play one by one.
pub const SHORTEST_LEAP_OF_PAIR: u64 = 12;

/// A span may give an arm this many pulls more than its share, because pulls are whole.
const PULLS_OVER_SHARE: f64 = 1.0;

/// An arm that is unsafe to pull even once still allows the periods before its turn. On average
/// its turn is this share of a pull away.
const SHARE_OF_PULL_BEFORE_TURN: f64 = 0.5;

/// A span of repeats whose pulls are all safe.
pub struct Leap {
    pub repetition: Repetition,
    /// The pulls of the cheap and of the dear arm, as [`Repetition::pulls`] gives them.
    pub pulls: [u64; 2],
}

/// Fewer periods than this are not worth a leap.
#[inline(always)]
pub fn shortest_leap(sources: &PerArm<RewardSource>, basis: Basis) -> u64 {
    match basis {
        Basis::Single(arm) => sources[arm].truth().shortest_leap,
        Basis::Pair { .. } => SHORTEST_LEAP_OF_PAIR,
    }
}

/// The longest safe leap of at most `most_periods`, if it is long enough to be worth making.
#[inline(never)]
pub fn longest_leap(
    sources: &PerArm<RewardSource>,
    view: &View,
    fence: &Fence,
    most_periods: u64,
) -> Option<Leap> {
    let basis = fence.repetition.basis;
    let safe_cheap = safe_pulls(sources, view, basis.cheap(), fence.means[0]);
    let mut safe_dear = 0.0;
    let mut safe_periods = safe_cheap;
    if let Basis::Pair { cheap, dear } = basis {
        safe_dear = safe_pulls(sources, view, dear, fence.means[1]);
        safe_periods = if fence.repetition.mode == PlayMode::Draw {
            // The draws could all fall on either arm.
            safe_cheap.min(safe_dear)
        } else {
            let dear_share = view.problem.lp.dear_share(cheap, dear);
            periods_for(safe_cheap, 1.0 - dear_share).min(periods_for(safe_dear, dear_share))
        };
    }

    let mut periods = (safe_periods as u64).min(most_periods);
    while periods >= shortest_leap(sources, basis).min(most_periods) {
        let repetition = fence.repetition.within(periods, view);
        let pulls = repetition.pulls(view);
        if pulls[0] as f64 <= safe_cheap && pulls[1] as f64 <= safe_dear {
            return (repetition.repeats > 0).then_some(Leap { repetition, pulls });
        }
        // One arm has more than its share of this span, as when savings are being spent.
        periods /= 2;
    }
    None
}

/// About how many periods pass before an arm with this share of them has used up its safe pulls.
#[inline]
fn periods_for(safe_pulls: f64, share: f64) -> f64 {
    (safe_pulls - PULLS_OVER_SHARE).max(SHARE_OF_PULL_BEFORE_TURN) / share
}

/// How many more pulls of the arm are safe, if its sample mean must stay within `range`.
#[inline]
pub fn safe_pulls(sources: &PerArm<RewardSource>, view: &View, arm: ArmId, range: Interval) -> f64 {
    let rewards = &view.history.rewards;
    let drift = &sources[arm].truth().drift;
    drift.pulls_within(range, rewards.means[arm], rewards.seen[arm])
}
