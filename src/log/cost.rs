//! Works out an arm's cost from its rows.

use super::arm::{CostSpread, LoggedCost};
use super::columns::Reading;
use super::exact_sum::ExactSum;
use super::number;
use super::outlier::Extreme;
use super::pull::Pull;
use super::row::RowPlace;
use super::row_limit::push_sparingly;
use crate::model::{Fraction, rounded_up, to_float};

/// A mean cost is rounded up to this many significant digits.
const MEAN_DIGITS: usize = 6;
/// Any further digits of a sum are rounding errors, ours or those of whatever wrote the log.
const TRUSTED_DIGITS: usize = 14;

/// What the rows so far say about the cost of one arm.
pub enum CostTally {
    /// They all agree.
    Same(SameCost),
    Bills {
        bills: Vec<f64>,
        highest: Extreme,
    },
    /// Only their mean is wanted, or they are totals.
    Pooled(PooledCost),
}

pub struct SameCost {
    text: Vec<u8>,
    first: Extreme,
}

pub struct PooledCost {
    reading: Reading,
    /// What all the trials cost, each times its weight.
    sum: ExactSum,
    rows: u64,
    lowest: f64,
    highest: f64,
    /// Deviations are measured from the first cost, which keeps them accurate when the costs
    /// hardly differ.
    first: f64,
    deviations: f64,
    squared_deviations: f64,
}

impl CostTally {
    /// Starts a tally whose first cost will be `first`, which the log spells as `text`.
    #[cold]
    pub fn new(reading: Reading, has_trials: bool, first: Extreme, text: &[u8]) -> Self {
        if reading == Reading::Bare && !has_trials {
            let text = text.to_vec();
            return Self::Same(SameCost { text, first });
        }
        Self::Pooled(PooledCost {
            reading,
            sum: ExactSum::default(),
            rows: 0,
            lowest: first.value,
            highest: first.value,
            first: first.value,
            deviations: 0.0,
            squared_deviations: 0.0,
        })
    }

    /// Whether all the rows so far agree on a cost that is spelt so. It then needs no parsing.
    #[inline(always)]
    pub fn is_always(&self, text: &[u8]) -> bool {
        matches!(self, Self::Same(same) if same.text == text)
    }

    /// Adds the `cost` of the last of the arm's `rows`, and returns how many more bills are kept.
    #[inline(always)]
    pub fn add(&mut self, cost: f64, pull: Pull, rows: u64, place: RowPlace) -> u64 {
        match self {
            Self::Same(same) if same.first.value == cost => 0,
            Self::Same(same) => {
                let mut bills = vec![same.first.value; rows as usize - 1];
                push_sparingly(&mut bills, cost);
                let mut highest = same.first;
                highest.raise_to(cost, place);
                *self = Self::Bills { bills, highest };
                rows
            }
            Self::Bills { bills, highest } => {
                push_sparingly(bills, cost);
                highest.raise_to(cost, place);
                1
            }
            Self::Pooled(pooled) => {
                pooled.add(cost, pull);
                0
            }
        }
    }

    /// The `total_weight` is that of all the arm's trials.
    pub fn finish(self, total_weight: &Fraction) -> LoggedCost {
        match self {
            Self::Same(same) => {
                let mut plain = Vec::new();
                number::make_plain(&same.text, &mut plain);
                let exact = number::exact(&plain);
                LoggedCost::Fixed(exact.unwrap_or_else(|| trusted(same.first.value)))
            }
            Self::Bills { mut bills, .. } => {
                bills.shrink_to_fit();
                LoggedCost::Bills(bills)
            }
            Self::Pooled(pooled) => pooled.finish(total_weight),
        }
    }
}

impl PooledCost {
    #[inline(always)]
    fn add(&mut self, cost: f64, pull: Pull) {
        let times = if self.reading == Reading::Total {
            1.0
        } else {
            pull.trials
        };
        self.sum.add(cost * times * pull.weight);
        self.rows += 1;
        self.lowest = self.lowest.min(cost);
        self.highest = self.highest.max(cost);
        let deviation = cost - self.first;
        self.deviations += deviation;
        self.squared_deviations += deviation * deviation;
    }

    fn finish(self, total_weight: &Fraction) -> LoggedCost {
        let sum = self.sum.total();
        match self.reading {
            Reading::Mean => {
                let mean_deviation = self.deviations / self.rows as f64;
                let squares = self.squared_deviations - self.deviations * mean_deviation;
                let variance = squares.max(0.0) / (self.rows - 1).max(1) as f64;
                let spread = CostSpread {
                    lowest: self.lowest,
                    highest: self.highest,
                    sd: variance.sqrt(),
                };
                let mean = to_float(&(sum / total_weight));
                LoggedCost::Mean(rounded_up(mean, MEAN_DIGITS), spread)
            }
            Reading::Bare if self.lowest == self.highest => LoggedCost::Fixed(trusted(self.lowest)),
            Reading::Bare | Reading::Total => {
                LoggedCost::Fixed(trusted(to_float(&sum)) / trusted(to_float(total_weight)))
            }
        }
    }
}

/// The decimal that a float stands for, once its rounding errors have been dropped.
fn trusted(value: f64) -> Fraction {
    rounded_up(value, TRUSTED_DIGITS)
}
