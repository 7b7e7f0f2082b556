//! Rewards drawn with replacement from a log.

use std::sync::{Arc, OnceLock};

use super::interface::RARE_SHARE;
use super::{Binomial, Discrete, Distribution, Histogram, LoggedRows};
use crate::model::{Family, Number, Stream, SubGamma};

/// A log with no more different rewards than this is kept as counts, whose sums are quick to draw.
pub const MAX_COUNTED_VALUES: usize = 4_096;

/// The distribution of the rows' rewards, whatever their bills. It is Bernoulli if they allow that.
pub fn from_rows(rows: &Arc<LoggedRows>) -> Arc<dyn Distribution> {
    let bounded = bounded_from_rows(rows);
    if are_zero_or_one(rows.rewards()) {
        return Arc::new(Binomial::new(1, &bounded.mean()));
    }
    bounded
}

pub fn are_zero_or_one(rewards: &[f64]) -> bool {
    rewards.iter().all(|&reward| reward == 0.0 || reward == 1.0)
}

/// Like [`from_rows`], but its family is bounded whatever the rewards are.
pub fn bounded_from_rows(rows: &Arc<LoggedRows>) -> Arc<dyn Distribution> {
    if let Some(weights) = weight_of_each_value(rows) {
        let sum: f64 = weights.iter().map(|(value, weight)| value * weight).sum();
        let total_weight: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let mean = Number::Rounded(sum / total_weight);
        return Arc::new(Discrete::new(weights, mean));
    }
    let rewards = rows.rewards().iter();
    let mean = rows.mean_of(rewards.clone().copied());
    Arc::new(Logged {
        rows: Arc::clone(rows),
        mean,
        variance: rows.mean_of(rewards.map(|reward| (reward - mean) * (reward - mean))),
        histogram: OnceLock::new(),
    })
}

#[cfg(test)]
pub fn from_log(rewards: Vec<f64>) -> Arc<dyn Distribution> {
    from_rows(&Arc::new(LoggedRows::new(rewards, None, None)))
}

/// Each different reward with its weight, from the lowest, unless there are too many.
fn weight_of_each_value(rows: &LoggedRows) -> Option<Vec<(f64, f64)>> {
    let mut weights = Vec::new();
    let mut start = 0;
    for same in rows.rewards().chunk_by(|one, next| one == next) {
        if weights.len() == MAX_COUNTED_VALUES {
            return None;
        }
        let weight = (start..start + same.len())
            .map(|row| rows.weight(row))
            .sum();
        // Adding zero turns −0 into 0.
        weights.push((same[0] + 0.0, weight));
        start += same.len();
    }
    Some(weights)
}

#[derive(Debug)]
struct Logged {
    rows: Arc<LoggedRows>,
    mean: f64,
    variance: f64,
    /// It is kept, because every case of a sweep wants it.
    histogram: OnceLock<Histogram>,
}

impl Distribution for Logged {
    fn mean(&self) -> Number {
        Number::Rounded(self.mean)
    }

    fn family(&self) -> Family {
        let rewards = self.rows.rewards();
        Family::Bounded {
            low: rewards[0],
            high: rewards[rewards.len() - 1],
        }
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma::bounded(self.mean, self.variance, self.support()))
    }

    fn usual_top(&self) -> f64 {
        let mut weight_from_top = 0.0;
        for (reward, weight) in self.rows.weighted_rewards().rev() {
            weight_from_top += weight;
            if weight_from_top > RARE_SHARE * self.rows.total_weight() {
                return reward;
            }
        }
        self.support().low
    }

    fn mean_excess(&self, level: f64) -> f64 {
        let from_top = self.rows.weighted_rewards().rev();
        let above = from_top.take_while(|&(reward, _)| reward > level);
        let excess = above.map(|(reward, weight)| weight * (reward - level));
        excess.sum::<f64>() / self.rows.total_weight()
    }

    fn histogram(&self) -> Option<Histogram> {
        let new_histogram = || Histogram::new(self.rows.weighted_rewards());
        Some(self.histogram.get_or_init(new_histogram).clone())
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let rewards = self.rows.rewards().iter();
        self.rows.mean_of(rewards.map(|reward| reward.min(cap)))
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.rows.rewards()[self.rows.draw_row(stream)]
    }
}
