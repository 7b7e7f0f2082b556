//! How `thrifty` scores an arm whose pulls have not yet given enough rewards for a bound.

use libm::log1p;

use super::bounds::awaited_rewards;
use crate::model::{ArmId, Family};
use crate::policy::View;

/// Arms that cost less than this share of the rate count alike. With no rate, that is all of them.
const NEXT_TO_FREE: f64 = 1e-3;

/// Before any reward, the scores of the real arms lie within this distance of each other.
pub const SPREAD_BEFORE_ANY_REWARD: f64 = 1.0;

/// A missing reward is more likely late than lost, until the run is well past this many periods.
const EARLY_PERIODS: f64 = 100.0;

/// What has come back from the pulls of all the real arms.
#[derive(Clone, Copy)]
pub struct Answers {
    /// The share of the pulls whose rewards have come.
    pub share: f64,
    mean_reward: f64,
}

impl Answers {
    /// This serves while no reward is awaited.
    pub const ALL: Self = Self {
        share: 1.0,
        mean_reward: 0.0,
    };

    pub fn of(view: &View) -> Self {
        let mut seen = 0.0;
        let mut sum = 0.0;
        let mut awaited = 0.0;
        for arm in view.problem.prices.real_arms() {
            seen += view.history.rewards.seen[arm];
            sum += view.history.rewards.sums[arm];
            awaited += awaited_rewards(view, arm);
        }
        if awaited == 0.0 {
            return Self::ALL;
        }
        Self {
            share: seen / (seen + awaited),
            mean_reward: sum / seen.max(1.0),
        }
    }

    /// Whether arms have been pulled, and not one reward has come.
    #[inline]
    pub fn are_all_awaited(self) -> bool {
        self.share == 0.0
    }

    /// The score that stands in for the arm's bound, if late rewards leave it without one. It is
    /// +∞ if the arm is to be tried again.
    #[inline]
    pub fn stand_in_score(self, view: &View, arm: ArmId) -> Option<f64> {
        if self.share == 1.0 || view.problem.prices.idle() == Some(arm) {
            return None;
        }
        let pulls = view.history.pulls[arm];
        let family = view.problem.families[arm];
        if self.are_all_awaited() && (pulls > 0.0 || family.support().high.is_finite()) {
            return Some(score_before_any_reward(view, arm));
        }
        if !awaits_its_bound(view, arm) {
            return None;
        }
        // A reward may never come, so the arm gets a few more pulls as the run goes on.
        let rewards_due = 0.5 * log1p(view.history.periods as f64 / EARLY_PERIODS);
        if self.share * pulls < rewards_due {
            return Some(f64::INFINITY);
        }
        Some(self.mean_reward)
    }
}

/// Whether the arm has too few rewards for a bound, though it has had enough pulls.
#[inline]
pub fn awaits_its_bound(view: &View, arm: ArmId) -> bool {
    let needed = match view.problem.families[arm] {
        Family::Unbounded => 3.0,
        _ => 1.0,
    };
    view.history.rewards.seen[arm] < needed && view.history.pulls[arm] >= needed
}

/// A score that falls with the arm's pulls, so that they are spread over the arms. It falls most
/// slowly where the bill is near the rate, since such an arm is the least likely to lose much. It
/// stays above the 0 of `idle`.
fn score_before_any_reward(view: &View, arm: ArmId) -> f64 {
    let price = (view.mean_bill_in_units(arm) / view.problem.rate_in_units).max(NEXT_TO_FREE);
    let weight = if price > 1.0 {
        price * price
    } else {
        1.0 / price
    };
    1.0 + SPREAD_BEFORE_ANY_REWARD / (1.0 + weight * view.history.pulls[arm]).sqrt()
}
