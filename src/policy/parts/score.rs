//! What an optimistic score must offer, so that `Optimist` can play it and leap with it.

use crate::model::lp::Line;
use crate::model::{ArmId, Family, Interval};
use crate::policy::Evidence;

/// A score of rewards or of rebates. It rises with the arm's sample mean and with time, and falls as
/// the arm's values grow in number. Time enters through the *clock*, a rising function of the
/// periods played.
pub trait Score: Copy + Send + 'static {
    /// Whether the score is a straight line in the clock, and so is its own [`Ceiling`].
    const IS_LINEAR: bool;

    fn clock(periods: u64) -> f64;

    /// Whether an arm of this family is scored on its sample variance too. No fence can be given
    /// while such an arm is being pulled, because a fence limits only the means.
    fn needs_variance(_family: Family) -> bool {
        false
    }

    /// The score that `arm` would have with `count` values of this mean.
    fn score(&self, evidence: Evidence, arm: ArmId, mean: f64, count: f64, clock: f64) -> f64;

    /// The arm's score now, and a ceiling for it if one can be given.
    fn score_and_ceiling(
        &self,
        evidence: Evidence,
        arm: ArmId,
        clock: f64,
    ) -> (f64, Option<Ceiling>);

    /// A narrow range that holds [`Self::score`], where that is quicker to find than the score.
    #[inline(always)]
    fn bracket(
        &self,
        evidence: Evidence,
        arm: ArmId,
        mean: f64,
        count: f64,
        clock: f64,
    ) -> Interval {
        Interval::point(self.score(evidence, arm, mean, count, clock))
    }
}

/// A straight line in the clock that stays above an arm's score until the arm is next observed.
pub type Ceiling = Line;

impl Ceiling {
    /// The line of this slope through an arm's present score.
    #[inline(always)]
    pub fn tangent(mean: f64, score: f64, slope: f64, clock: f64) -> Self {
        // It is lifted by this share of the bonus, to stay above the score in spite of rounding.
        const HEADROOM: f64 = 1e-9;
        Self {
            intercept: score + HEADROOM * (score - mean) - slope * clock,
            slope,
        }
    }
}
