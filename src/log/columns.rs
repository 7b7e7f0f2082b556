//! What a scenario asks a log for.

use std::fmt;

use super::error::LogArgument;
use super::template;
use crate::text::printable;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    pub columns: Columns,
    pub selection: Selection,
}

/// Which of a log's arms are wanted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    All,
    /// The cells of any other arm are not even read.
    Named(Vec<String>),
}

/// The arguments of `from`, with each heading as the scenario spells it. Any heading but that of
/// the names may hold `{arm}`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Columns {
    pub name: Option<String>,
    pub cost: Option<Column>,
    pub reward: Column,
    /// The column that says how many pulls a row stands for.
    pub trials: Option<String>,
    /// The column of the chances with which a router chose the rows' arms.
    pub propensity: Option<String>,
    pub skips_blanks: bool,
}

/// A column of costs or rewards.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Column {
    pub heading: String,
    pub reading: Reading,
    /// Whether a minus stands before it, since lower is better.
    pub is_negated: bool,
}

/// What a scenario writes round a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// A cell is the value of one pull, or the average over its row's trials.
    Bare,
    /// The arm's cells are replaced by their mean.
    Mean,
    /// A cell is the sum over its row's trials.
    Total,
}

impl Column {
    pub fn bare(heading: impl Into<String>) -> Self {
        Self {
            heading: heading.into(),
            reading: Reading::Bare,
            is_negated: false,
        }
    }
}

impl Columns {
    /// Asks for a column of rewards, and nothing else.
    #[cfg(test)]
    pub fn of_reward(reward: Column) -> Self {
        Self {
            name: None,
            cost: None,
            reward,
            trials: None,
            propensity: None,
            skips_blanks: false,
        }
    }

    pub fn heading(&self, argument: LogArgument) -> Option<&str> {
        match argument {
            LogArgument::Name => self.name.as_deref(),
            LogArgument::Cost => self.cost.as_ref().map(|cost| cost.heading.as_str()),
            LogArgument::Reward => Some(&self.reward.heading),
            LogArgument::Trials => self.trials.as_deref(),
            LogArgument::Propensity => self.propensity.as_deref(),
        }
    }

    /// Each heading that is asked for, with the argument that asks.
    pub fn headings(&self) -> impl Iterator<Item = (LogArgument, &str)> {
        let arguments = LogArgument::ALL.into_iter();
        arguments.filter_map(|argument| Some((argument, self.heading(argument)?)))
    }

    /// Whether the arms are named by the headings, and not by a column.
    pub fn is_wide(&self) -> bool {
        self.name.is_none() && template::is_template(&self.reward.heading)
    }
}

/// Spells the arguments as a scenario does, without the brackets round them.
impl fmt::Display for Columns {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(out, "name = {}, ", as_string(name))?;
        }
        if let Some(cost) = &self.cost {
            write!(out, "cost = {cost}, ")?;
        }
        write!(out, "reward = {}", self.reward)?;
        if let Some(trials) = &self.trials {
            write!(out, ", trials = {}", as_string(trials))?;
        }
        if let Some(propensity) = &self.propensity {
            write!(out, ", propensity = {}", as_string(propensity))?;
        }
        if self.skips_blanks {
            write!(out, ", blank = skip")?;
        }
        Ok(())
    }
}

impl fmt::Display for Column {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.is_negated { "-" } else { "" };
        let heading = as_string(&self.heading);
        match self.reading {
            Reading::Bare => write!(out, "{sign}{heading}"),
            Reading::Mean => write!(out, "{sign}mean({heading})"),
            Reading::Total => write!(out, "{sign}total({heading})"),
        }
    }
}

/// Spells a heading as a string of the language. Such a string cannot hold a line break, but a
/// space in its place finds the same column.
pub fn as_string(heading: &str) -> String {
    let escaped = heading.replace('\\', r"\\").replace('"', "\\\"");
    let one_line = escaped.replace(['\r', '\n', '\t'], " ");
    format!("\"{}\"", printable(&one_line))
}
