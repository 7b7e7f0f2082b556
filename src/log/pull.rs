//! Reads one arm's numbers from a row, and holds each to its range.

use foldhash::HashMap;

use super::columns::{Column, Columns, Reading};
use super::error::{LogArgument, LogError};
use super::headings::{Headings, LogColumn};
use super::number::{self, DecimalMark};
use super::number_column::NumberColumn;
use super::row::Row;
use super::template;

const LOWEST_POSITIVE_COST: f64 = 1e-100;
/// With a lower propensity, sums of weighted squares could overflow.
const LOWEST_PROPENSITY: f64 = 1e-30;
/// A float counts exactly up to here.
const MOST_TRIALS: f64 = 1e15;

/// What a row says of one arm, besides its cost. That is one pull, or several trials.
#[derive(Clone, Copy)]
pub struct Pull {
    pub reward: f64,
    pub trials: f64,
    /// One over the propensity.
    pub weight: f64,
}

/// Which of a [`PullReader`]'s columns hold the numbers of one arm.
#[derive(Clone, Copy)]
pub struct PullColumns {
    reward: usize,
    cost: Option<usize>,
    trials: Option<usize>,
    propensity: Option<usize>,
}

/// Reads the numbers of one file.
pub struct PullReader<'a> {
    requested: &'a Columns,
    /// The decimal mark that the file is expected to have.
    usual_mark: DecimalMark,
    columns: Vec<NumberColumn>,
    /// Finds one of `columns` by its index in the file, since arms may share it.
    positions: HashMap<(usize, &'static str), usize>,
}

impl<'a> PullReader<'a> {
    /// Finds the columns that all the arms share.
    pub fn new(
        requested: &'a Columns,
        usual_mark: DecimalMark,
        headings: &mut Headings,
    ) -> Result<Self, LogError> {
        let mut reader = Self {
            requested,
            usual_mark,
            columns: Vec::new(),
            positions: HashMap::default(),
        };
        for (argument, heading) in requested.headings() {
            if argument != LogArgument::Name && !template::is_template(heading) {
                reader.position_of(headings.find(heading, argument)?);
            }
        }
        Ok(reader)
    }

    pub fn columns(&self) -> impl Iterator<Item = &LogColumn> {
        self.columns.iter().map(|numbers| &numbers.column)
    }

    pub fn columns_of(
        &mut self,
        arm: &str,
        headings: &mut Headings,
    ) -> Result<PullColumns, LogError> {
        let mut find = |argument| -> Result<Option<usize>, LogError> {
            let Some(heading) = self.requested.heading(argument) else {
                return Ok(None);
            };
            let column = headings.find(&template::fill(heading, arm), argument)?;
            Ok(Some(self.position_of(column)))
        };
        Ok(PullColumns {
            reward: find(LogArgument::Reward)?.expect("a reward is always asked for"),
            cost: find(LogArgument::Cost)?,
            trials: find(LogArgument::Trials)?,
            propensity: find(LogArgument::Propensity)?,
        })
    }

    fn position_of(&mut self, column: LogColumn) -> usize {
        let key = (column.index, column.argument.name());
        let holds_counts = match column.argument {
            LogArgument::Trials => true,
            LogArgument::Reward => self.requested.reward.reading == Reading::Total,
            _ => false,
        };
        let thousands_mark = holds_counts.then(|| self.usual_mark.other());
        *self.positions.entry(key).or_insert_with(|| {
            self.columns.push(NumberColumn::new(column, thousands_mark));
            self.columns.len() - 1
        })
    }

    pub fn reward_column(&self, columns: PullColumns) -> &LogColumn {
        &self.columns[columns.reward].column
    }

    #[inline(always)]
    fn cell<'r>(&self, position: usize, row: &Row<'r>) -> &'r [u8] {
        row.cell(self.columns[position].column.index)
    }

    #[inline(always)]
    fn number(&mut self, position: usize, row: &Row) -> Result<f64, LogError> {
        let cell = self.cell(position, row);
        self.columns[position].read(cell, row.number)
    }

    #[cold]
    fn bad_cell(&self, position: usize, row: &Row, complaint: &str, help: &str) -> LogError {
        let column = &self.columns[position].column;
        column.bad_cell(row.number, self.cell(position, row), complaint, help)
    }

    /// Whether any of the arm's cells is blank.
    pub fn has_blank(&self, columns: &PullColumns, row: &Row) -> bool {
        let positions = [
            Some(columns.reward),
            columns.cost,
            columns.trials,
            columns.propensity,
        ];
        let mut positions = positions.into_iter().flatten();
        positions.any(|position| number::is_blank(self.cell(position, row)))
    }

    #[inline(always)]
    pub fn read(&mut self, columns: &PullColumns, row: &Row) -> Result<Pull, LogError> {
        let mut pull = Pull {
            reward: 0.0,
            trials: 1.0,
            weight: 1.0,
        };
        if let Some(position) = columns.trials {
            pull.trials = self.read_trials(position, row)?;
            if is_defined(&self.requested.reward, pull) {
                pull.reward = self.read_successes(columns.reward, row)?;
            }
        } else {
            pull.reward = self.number(columns.reward, row)?;
        }
        if let Some(position) = columns.propensity {
            pull.weight = self.read_weight(position, row)?;
        }
        Ok(pull)
    }

    /// The cell of the pull's cost, if it has one, and the position that [`Self::read_cost`] takes.
    #[inline(always)]
    pub fn cost_cell<'r>(
        &self,
        columns: &PullColumns,
        pull: Pull,
        row: &Row<'r>,
    ) -> Option<(&'r [u8], usize)> {
        let position = columns.cost?;
        let has_cost = pull.trials > 0.0 || is_defined(self.requested.cost.as_ref()?, pull);
        has_cost.then(|| (self.cell(position, row), position))
    }

    #[inline(always)]
    pub fn read_cost(&mut self, cell: &[u8], position: usize, row: &Row) -> Result<f64, LogError> {
        let value = self.columns[position].read(cell, row.number)?;
        if value < LOWEST_POSITIVE_COST && value != 0.0 {
            return Err(self.cost_too_low(value, position, row));
        }
        Ok(value)
    }

    #[cold]
    fn cost_too_low(&self, value: f64, position: usize, row: &Row) -> LogError {
        if value < 0.0 {
            let help = "correct the value, or delete the row if it is a refund";
            self.bad_cell(position, row, "but a cost cannot be negative", help)
        } else {
            let help = "write 0 for a pull that is free";
            self.bad_cell(position, row, "which is below the limit of 1e-100", help)
        }
    }

    fn read_trials(&mut self, position: usize, row: &Row) -> Result<f64, LogError> {
        let trials = self.number(position, row)?;
        if trials < 0.0 || trials.fract() != 0.0 || trials > MOST_TRIALS {
            let complaint = "which is not a count from 0 to 1e15";
            let help = "name the column that counts each row's pulls";
            return Err(self.bad_cell(position, row, complaint, help));
        }
        Ok(trials)
    }

    /// Reads a rate, or a count of successes. A count may pass its row's trials, as when a sale is
    /// booked the day after its click.
    fn read_successes(&mut self, position: usize, row: &Row) -> Result<f64, LogError> {
        let value = self.number(position, row)?;
        if value < 0.0 {
            let help = "with `trials`, name a column of successes or of their rate";
            return Err(self.bad_cell(position, row, "which is negative", help));
        }
        if value > 1.0 && self.requested.reward.reading != Reading::Total {
            let total = Column {
                reading: Reading::Total,
                ..self.requested.reward.clone()
            };
            let help = format!(
                "write `reward = {total}` if the column counts successes, \
                 or divide it by 100 if it holds percentages"
            );
            return Err(self.bad_cell(position, row, "which is not a rate from 0 to 1", &help));
        }
        Ok(value)
    }

    fn read_weight(&mut self, position: usize, row: &Row) -> Result<f64, LogError> {
        let propensity = self.number(position, row)?;
        if !(LOWEST_PROPENSITY..=1.0).contains(&propensity) {
            let complaint = "which is not a chance from 1e-30 to 1";
            let help = "name the column of the chance with which each row's arm was chosen";
            return Err(self.bad_cell(position, row, complaint, help));
        }
        Ok(1.0 / propensity)
    }

    /// Refuses a column whose points or commas could be read in two ways.
    pub fn check_decimal_marks(&self) -> Result<(), LogError> {
        let proven = self.columns.iter().find_map(NumberColumn::proven_mark);
        for column in &self.columns {
            column.check_mark_is_certain(proven, self.usual_mark)?;
        }
        Ok(())
    }
}

/// An average over no trials is 0/0, which programs write in many ways. It counts for nothing.
#[inline(always)]
fn is_defined(column: &Column, pull: Pull) -> bool {
    pull.trials > 0.0 || column.reading == Reading::Total
}
