//! Rewards drawn with replacement from a log.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use rand::RngExt;

use super::interface::RARE_SHARE;
use super::{Discrete, Distribution, Histogram};
use crate::model::{Family, Interval, Number, Stream, SubGamma};

/// A log with no more different rewards than this is kept as counts, whose sums are quick to draw.
pub const MAX_COUNTED_VALUES: usize = 4_096;

/// Takes at least one reward. The order of the rewards changes no result.
pub fn from_log(mut rewards: Vec<f64>) -> Arc<dyn Distribution> {
    let rows = rewards.len() as f64;
    if let Some(counts) = count_values(&rewards) {
        let sum: f64 = counts.iter().map(|(value, count)| value * count).sum();
        return Arc::new(Discrete::new(counts, Number::Rounded(sum / rows)));
    }
    rewards.sort_unstable_by(f64::total_cmp);
    let mean = rewards.iter().sum::<f64>() / rows;
    let squares = rewards
        .iter()
        .map(|reward| (reward - mean) * (reward - mean));
    let variance = squares.sum::<f64>() / rows;
    Arc::new(Logged {
        rewards,
        mean,
        variance,
        histogram: OnceLock::new(),
    })
}

/// Each different reward with its count, from the lowest, unless there are too many.
fn count_values(rewards: &[f64]) -> Option<Vec<(f64, f64)>> {
    let mut counts: HashMap<u64, f64> = HashMap::new();
    for reward in rewards {
        // Adding zero turns −0 into 0, so that the two count as one value.
        *counts.entry((reward + 0.0).to_bits()).or_default() += 1.0;
        if counts.len() > MAX_COUNTED_VALUES {
            return None;
        }
    }
    let mut counts: Vec<_> = counts
        .into_iter()
        .map(|(bits, count)| (f64::from_bits(bits), count))
        .collect();
    counts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    Some(counts)
}

#[derive(Debug)]
struct Logged {
    /// They are sorted, from the lowest.
    rewards: Vec<f64>,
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
        Family::Bounded {
            low: self.rewards[0],
            high: self.rewards[self.rewards.len() - 1],
        }
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma::bounded(self.mean, self.variance, self.support()))
    }

    fn usual_top(&self) -> f64 {
        let rare_rows = (RARE_SHARE * self.rewards.len() as f64) as usize;
        self.rewards[self.rewards.len() - 1 - rare_rows]
    }

    fn mean_excess(&self, level: f64) -> f64 {
        let first_above = self.rewards.partition_point(|&reward| reward <= level);
        let above = self.rewards[first_above..].iter();
        above.map(|reward| reward - level).sum::<f64>() / self.rewards.len() as f64
    }

    fn histogram(&self) -> Option<Histogram> {
        let rows = self.rewards.iter().map(|&reward| (reward, 1.0));
        Some(self.histogram.get_or_init(|| Histogram::new(rows)).clone())
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let cut = self.rewards.iter().map(|reward| reward.min(cap));
        cut.sum::<f64>() / self.rewards.len() as f64
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.rewards[stream.random_range(0..self.rewards.len())]
    }
}

/// What one logged pull cost and paid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BilledRow {
    pub bill: f64,
    pub reward: f64,
}

/// The rows of an arm whose bills vary. A pull draws one row, so its bill and its reward go
/// together as they did in the log.
#[derive(Debug)]
pub struct BilledRows(Vec<BilledRow>);

impl BilledRows {
    /// Takes at least one row, and no bill that is negative.
    pub fn new(rows: Vec<BilledRow>) -> Self {
        Self(rows)
    }

    pub fn range_of_bills(&self) -> Interval {
        let bills = self.0.iter().map(|row| Interval::point(row.bill));
        bills.reduce(Interval::hull).expect("there is a row")
    }

    pub fn mean_bill_up_to(&self, cap: f64) -> f64 {
        let cut = self.0.iter().map(|row| row.bill.min(cap));
        cut.sum::<f64>() / self.0.len() as f64
    }

    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> BilledRow {
        self.0[stream.random_range(0..self.0.len())]
    }
}
