//! An arm's true distribution, with what follows from it about how far a sample mean can move.

use std::sync::Arc;

use crate::model::distribution::Distribution;
use crate::model::{Interval, Side, SubGamma};

pub struct ArmTruth {
    pub distribution: Arc<dyn Distribution>,
    pub drift: Drift,
    pub shortest_leap: u64,
}

impl ArmTruth {
    pub fn of(reward: &Arc<dyn Distribution>) -> Self {
        Self {
            distribution: Arc::clone(reward),
            drift: Drift {
                mean: reward.mean().to_f64(),
                support: reward.support(),
                tails: reward.tails(),
            },
            shortest_leap: reward.shortest_leap(),
        }
    }
}

/// Where the values of a reward or a rebate take its sample mean, and how fast at most.
#[derive(Clone, Copy)]
pub struct Drift {
    mean: f64,
    support: Interval,
    tails: Option<SubGamma>,
}

impl Drift {
    /// No values from 0 to 1 vary more than those that are either of the two.
    pub fn of_rebates(mean: f64) -> Self {
        let variance = (mean * (1.0 - mean)).max(f64::EPSILON);
        Self {
            mean,
            support: Interval::UNIT,
            tails: Some(SubGamma::bounded(mean, variance, Interval::UNIT)),
        }
    }

    /// How many more pulls keep a sample mean of `count` values within `range`.
    #[inline]
    pub fn pulls_within(&self, range: Interval, sample_mean: f64, count: f64) -> f64 {
        let before_low = self.pulls_before(range.low, Side::Below, sample_mean, count);
        let before_high = self.pulls_before(range.high, Side::Above, sample_mean, count);
        before_low.min(before_high)
    }

    /// How many more pulls keep it on the near side of `edge`.
    #[inline(always)]
    pub fn pulls_before(&self, edge: f64, side: Side, sample_mean: f64, count: f64) -> f64 {
        if edge.is_infinite() || self.tails.is_some_and(|tails| tails.variance == 0.0) {
            return f64::INFINITY;
        }
        // Each value uses up as much of this distance as it lies beyond the edge.
        let distance = side.sign() * (edge - sample_mean) * count;
        let worst_step = side.sign() * (self.support.end(side) - edge);
        let at_worst = distance / worst_step.max(0.0);
        let Some(tails) = self.tails else {
            return at_worst;
        };
        let mean_step = side.sign() * (self.mean - edge);
        at_worst.max(tails.terms_within(distance, mean_step))
    }
}
