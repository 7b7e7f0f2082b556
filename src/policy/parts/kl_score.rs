//! Garivier and Cappé's score: the largest mean q with count·KL(mean, q) ≤ level.
//!
//! The level is this score's clock. `kl_ucb` and `block_ucb` use ln t, and `thrifty` has its own.

use super::{Ceiling, Score};
use crate::model::{ArmId, Family, Interval, log_of};
use crate::policy::Evidence;

#[derive(Clone, Copy)]
pub struct KlScore;

impl Score for KlScore {
    const IS_LINEAR: bool = false;

    #[inline]
    fn clock(periods: u64) -> f64 {
        log_of(periods)
    }

    fn needs_variance(family: Family) -> bool {
        family.has_unknown_variance()
    }

    #[inline]
    fn score(&self, evidence: Evidence, arm: ArmId, mean: f64, count: f64, level: f64) -> f64 {
        let family = evidence.families[arm];
        if family.has_unknown_variance() && count >= 3.0 {
            // This is the bound for normal rewards whose variance must be learnt too.
            let widening = libm::expm1(2.0 * level / (count - 2.0));
            return mean + (evidence.samples.variances[arm] * widening).sqrt();
        }
        family.upper_bound(mean, level / count)
    }

    /// For most families the score is concave in the level, so its tangent is a ceiling.
    #[inline]
    fn score_and_ceiling(
        &self,
        evidence: Evidence,
        arm: ArmId,
        level: f64,
    ) -> (f64, Option<Ceiling>) {
        let family = evidence.families[arm];
        let mean = evidence.samples.means[arm];
        let count = evidence.samples.seen[arm];
        let slope_at = |score: f64| {
            if score > mean {
                family.variance_at(score) / (count * (score - mean))
            } else {
                0.0
            }
        };

        let score = self.score(evidence, arm, mean, count, level);
        let slope = match family {
            Family::Unbounded => return (score, None),
            // Here the slope falls until the score is twice the mean, and then rises. So it is
            // steepest either now or at the horizon.
            Family::Exponential => {
                let last_level = Self::clock(evidence.problem.most_periods());
                let last_score = self.score(evidence, arm, mean, count, last_level);
                slope_at(score).max(slope_at(last_score))
            }
            _ => slope_at(score),
        };
        (score, Some(Ceiling::tangent(mean, score, slope, level)))
    }

    #[inline(always)]
    fn bracket(
        &self,
        evidence: Evidence,
        arm: ArmId,
        mean: f64,
        count: f64,
        level: f64,
    ) -> Interval {
        evidence.families[arm].bracket_upper_bound(mean, level / count)
    }
}
