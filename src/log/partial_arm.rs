//! An arm whose rows are still being read.

use super::arm::{LoggedArm, LoggedRewards, RowCounts};
use super::columns::{Columns, Reading, as_string};
use super::cost::CostTally;
use super::error::{LogArgument, LogError, quoted};
use super::exact_sum::ExactSum;
use super::outlier::Extreme;
use super::pull::Pull;
use super::row::RowPlace;
use super::row_limit::{ROWS_PER_WEIGHT, push_sparingly};
use crate::diagnostic::Code;
use crate::model::{Fraction, to_float};
use crate::text::significant;

pub struct PartialArm {
    pub name: String,
    pub first_place: RowPlace,
    /// A first row that looks like a total is refused with this error, unless more rows follow.
    pub error_if_only_row: Option<Box<LogError>>,
    pub skipped_rows: u64,
    /// The rewards as the log has them. Rows of totals leave this empty.
    pub rewards: Vec<f64>,
    pub cost: Option<CostTally>,
    rows: u64,
    weights: Vec<f64>,
    /// These are kept only if the log has trials or propensities.
    sums: WeightedSums,
}

/// Sums over all of an arm's trials.
#[derive(Default)]
struct WeightedSums {
    trials: u64,
    weights: ExactSum,
    squared_weights: ExactSum,
    successes: ExactSum,
}

impl PartialArm {
    pub fn new(name: String, first_place: RowPlace) -> Self {
        Self {
            name,
            first_place,
            error_if_only_row: None,
            skipped_rows: 0,
            rewards: Vec::new(),
            cost: None,
            rows: 0,
            weights: Vec::new(),
            sums: WeightedSums::default(),
        }
    }

    /// Adds a pull, and returns how many rows it counts for against the limit.
    #[inline(always)]
    pub fn add(&mut self, pull: Pull, columns: &Columns) -> u64 {
        self.rows += 1;
        if columns.trials.is_some() {
            self.sums.add_weights(pull);
            self.sums.add_successes(pull, columns.reward.reading);
            return 1;
        }
        push_sparingly(&mut self.rewards, pull.reward);
        if columns.propensity.is_none() {
            return 1;
        }
        self.sums.add_weights(pull);
        push_sparingly(&mut self.weights, pull.weight);
        1 + ROWS_PER_WEIGHT
    }

    /// Adds the `cost` of the latest pull, and returns how many more rows that counts for.
    #[inline(always)]
    pub fn add_cost(
        &mut self,
        cost: f64,
        text: &[u8],
        pull: Pull,
        columns: &Columns,
        place: RowPlace,
    ) -> u64 {
        let tally = self.cost.get_or_insert_with(|| {
            let reading = columns
                .cost
                .as_ref()
                .map_or(Reading::Bare, |column| column.reading);
            CostTally::new(
                reading,
                columns.trials.is_some(),
                Extreme::new(cost, place),
                text,
            )
        });
        tally.add(cost, pull, self.rows, place)
    }

    pub fn finish(mut self, columns: &Columns) -> Result<LoggedArm, LogError> {
        if let Some(error) = self.error_if_only_row.take()
            && self.rows + self.skipped_rows == 1
        {
            return Err(*error);
        }
        let is_weighted = columns.trials.is_some() || columns.propensity.is_some();
        let pulls = if is_weighted {
            self.sums.trials
        } else {
            self.rows
        };
        if pulls == 0 {
            return Err(self.no_pulls());
        }
        let mut total_weight = Fraction::from(pulls);
        let mut effective_pulls = pulls as f64;
        if is_weighted {
            total_weight = self.sums.weights.total();
            let squares = self.sums.squared_weights.total();
            effective_pulls = to_float(&(&total_weight * &total_weight / squares));
        }
        let rewards = match columns.trials {
            Some(_) => self.rate(&total_weight, columns)?,
            None => self.take_rows(columns),
        };
        Ok(LoggedArm {
            name: self.name,
            rewards,
            cost: self.cost.map(|tally| tally.finish(&total_weight)),
            counts: RowCounts {
                pulls,
                effective_pulls,
                skipped_rows: columns.skips_blanks.then_some(self.skipped_rows),
            },
        })
    }

    fn take_rows(&mut self, columns: &Columns) -> LoggedRewards {
        let mut rewards = std::mem::take(&mut self.rewards);
        let mut weights = std::mem::take(&mut self.weights);
        rewards.shrink_to_fit();
        weights.shrink_to_fit();
        if columns.reward.is_negated {
            for reward in &mut rewards {
                // Unlike a plain minus, this does not turn 0 into -0.
                *reward = 0.0 - *reward;
            }
        }
        LoggedRewards::Rows {
            rewards,
            weights: columns.propensity.is_some().then_some(weights),
        }
    }

    fn rate(&self, total_weight: &Fraction, columns: &Columns) -> Result<LoggedRewards, LogError> {
        let rate = to_float(&(self.sums.successes.total() / total_weight));
        if rate > 1.0 {
            let message = format!(
                "{} has {} in column {} for each of its trials, but a trial succeeds at most once",
                quoted(&self.name),
                significant(rate, 4),
                as_string(&columns.reward.heading)
            );
            let help = "name a column that counts successes; totals of amounts, such as revenue, \
                        do not say how single pulls vary, so those need a row for each pull";
            return Err(LogError::new(Code::BadCell, message, help).about(LogArgument::Reward));
        }
        Ok(LoggedRewards::Rate {
            rate,
            is_negated: columns.reward.is_negated,
        })
    }

    fn no_pulls(&self) -> LogError {
        let fault = if self.rows == 0 {
            "a blank cell"
        } else {
            "0 trials"
        };
        let name = quoted(&self.name);
        let message = format!("every row of {name} has {fault}, so nothing is known of it");
        let help = "take the other arms one by one, with `arm NAME from`, or delete its rows";
        LogError::new(Code::BadCell, message, help)
    }
}

impl WeightedSums {
    fn add_weights(&mut self, pull: Pull) {
        self.trials = self.trials.saturating_add(pull.trials as u64);
        self.weights.add(pull.trials * pull.weight);
        self.squared_weights
            .add(pull.trials * pull.weight * pull.weight);
    }

    fn add_successes(&mut self, pull: Pull, reading: Reading) {
        let times = if reading == Reading::Total {
            1.0
        } else {
            pull.trials
        };
        self.successes.add(pull.reward * times * pull.weight);
    }
}
