//! What a log says of one arm.

use crate::model::Fraction;
use crate::model::distribution::are_zero_or_one;

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedArm {
    pub name: String,
    pub rewards: LoggedRewards,
    pub cost: Option<LoggedCost>,
    pub counts: RowCounts,
}

impl LoggedArm {
    /// Whether some row has a reward other than 0 or 1.
    pub fn has_grades(&self) -> bool {
        match &self.rewards {
            LoggedRewards::Rows { rewards, .. } => !are_zero_or_one(rewards),
            LoggedRewards::Rate { .. } => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum LoggedRewards {
    /// Each row is one pull. There is at least one, and they are in the log's order.
    Rows {
        rewards: Vec<f64>,
        /// For each row, one over its propensity.
        weights: Option<Vec<f64>>,
    },
    /// The rows are totals. A pull succeeds at this rate, and then gives 1, or −1 if it is negated.
    Rate { rate: f64, is_negated: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum LoggedCost {
    /// The cost that all the rows agree on, or the pooled cost of rows of totals.
    Fixed(Fraction),
    /// The mean of the bills, rounded up to six significant digits.
    Mean(Fraction, CostSpread),
    /// A bill for each reward. They are not all the same.
    Bills(Vec<f64>),
}

/// How much the logged costs of one arm vary.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct CostSpread {
    pub lowest: f64,
    pub highest: f64,
    /// The sample standard deviation, or 0 for a single row.
    pub sd: f64,
}

/// How much a log has seen of one arm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowCounts {
    /// The rows that were read, or the sum of their trials if they are totals.
    pub pulls: u64,
    /// So many pulls of equal weight would say as much, by Kish's formula (Σw)² / Σw². Without
    /// propensities it is `pulls`.
    pub effective_pulls: f64,
    /// The rows that `blank = skip` left out. There is no count if that was not asked for.
    pub skipped_rows: Option<u64>,
}
