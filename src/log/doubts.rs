//! Warns of a log that could be read as its scenario says, but seems to be of another shape. Each
//! of these doubts would make the answer wrong if it were true.

use foldhash::HashSet;

use super::arm::LoggedArm;
use super::columns::{Columns, Reading, Request, Selection};
use super::error::{LogArgument, LogError, quoted};
use super::heading_words::names_total_cost;
use super::names::folded;
use super::shape::{Candidates, Guess, could_be_totals, read_as_totals};
use super::survey::{ColumnKind, ColumnSample, Survey};
use super::template::{self, PLACEHOLDER};
use crate::diagnostic::Code;
use crate::text::significant;

/// Beside shares from 0 to 1, a column that goes higher than this measures something else.
const HIGHEST_LIKE_SHARES: f64 = 5.0;

/// A log that has been read, beside what it looks like.
pub struct Doubts<'a> {
    pub request: &'a Request,
    pub arms: &'a [LoggedArm],
    pub survey: &'a Survey,
    pub guess: &'a Guess,
}

impl Doubts<'_> {
    /// Only the gravest doubt is raised, since its remedy may settle the others.
    pub fn warning(&self) -> Option<LogError> {
        let doubts = [
            Self::of_mixed_arms,
            Self::of_odd_column,
            Self::of_totals,
            Self::of_total_cost,
            Self::of_propensities,
            Self::of_single_rows,
        ];
        doubts.iter().find_map(|doubt| doubt(self))
    }

    /// The likeliest of the `candidates`, unless the scenario uses that column already.
    fn unused(&self, candidates: &Candidates) -> Option<&ColumnSample> {
        let heading = candidates.likeliest()?;
        let mut used = self.request.columns.headings();
        if used.any(|(_, other)| folded(other) == folded(heading)) {
            return None;
        }
        self.survey.find(heading)
    }

    /// Without `name`, an arm takes the whole file, with the rows of any other arms in it.
    fn of_mixed_arms(&self) -> Option<LogError> {
        let written = &self.request.columns;
        if written.name.is_some() || template::is_template(&written.reward.heading) {
            return None;
        }
        let names = self.unused(&self.guess.name)?;
        let own_name = folded(&self.arms.first()?.name);
        let has_own_name = names.values.iter().any(|name| folded(name) == own_name);
        if names.kind() != ColumnKind::Text || !has_own_name || names.values.len() == 1 {
            return None;
        }
        let message = format!(
            "{} takes every row of the file, but column {} names other arms too",
            quoted(&self.arms[0].name),
            quoted(&names.heading)
        );
        let better = Columns {
            name: Some(names.heading.clone()),
            ..written.clone()
        };
        Some(offer(message, "take only its own rows", &better))
    }

    /// A bare `{arm}` takes every column of numbers, and one that counts tokens beats every arm.
    fn of_odd_column(&self) -> Option<LogError> {
        let Request { columns, selection } = self.request;
        let takes_all = columns.reward.heading == PLACEHOLDER && *selection == Selection::All;
        if !takes_all || columns.trials.is_some() {
            return None;
        }
        let names: HashSet<&String> = self.arms.iter().map(|arm| &arm.name).collect();
        let mut taken: Vec<&ColumnSample> = self.survey.columns.iter().collect();
        taken.retain(|column| names.contains(&column.heading));
        let shares = taken.iter().filter(|column| column.holds_shares()).count();
        let odd = taken
            .iter()
            .find(|column| column.highest > HIGHEST_LIKE_SHARES)?;
        if shares < 2 {
            return None;
        }
        let message = format!(
            "column {} is taken for an arm, but it goes up to {}, where {shares} others stay from 0 to 1",
            quoted(&odd.heading),
            significant(odd.highest, 6),
        );
        let help =
            "if it is no arm, delete the column, or take the arms one by one, with `arm NAME from`";
        Some(LogError::new(Code::LogShape, message, help).about(LogArgument::Reward))
    }

    fn of_totals(&self) -> Option<LogError> {
        let written = &self.request.columns;
        let trials = self.unused(&self.guess.trials)?;
        let rewards = self.survey.find(&written.reward.heading)?;
        if written.trials.is_some() || !could_be_totals(rewards, trials) {
            return None;
        }
        let message = format!(
            "each row is read as one pull, but column {} looks like a count of pulls",
            quoted(&trials.heading)
        );
        let mut better = written.clone();
        read_as_totals(&mut better, &trials.heading, rewards.highest > 1.0);
        Some(offer(message, "if the rows are totals, say so", &better))
    }

    /// A sum that is read as the cost of one pull makes an arm dearer the more it was tried.
    fn of_total_cost(&self) -> Option<LogError> {
        let mut better = self.request.columns.clone();
        let cost = better.cost.as_mut()?;
        let trials = better.trials.as_ref()?;
        if cost.reading == Reading::Total || !names_total_cost(&cost.heading, trials)? {
            return None;
        }
        let message = format!(
            "column {} is read as the cost of one pull, but looks like that of all the row's {}",
            quoted(&cost.heading),
            quoted(trials)
        );
        cost.reading = Reading::Total;
        Some(offer(message, "if it is a total, say so", &better).about(LogArgument::Cost))
    }

    fn of_propensities(&self) -> Option<LogError> {
        let written = &self.request.columns;
        let chances = self.unused(&self.guess.propensity)?;
        if written.propensity.is_some()
            || written.name.is_none()
            || chances.lowest == chances.highest
        {
            return None;
        }
        let message = format!(
            "column {} looks like the chances with which the arms were chosen, but it is not used",
            quoted(&chances.heading)
        );
        let better = Columns {
            propensity: Some(chances.heading.clone()),
            ..written.clone()
        };
        let advice = "without them, the means of a router's log are biased";
        Some(offer(message, advice, &better))
    }

    fn of_single_rows(&self) -> Option<LogError> {
        let has_trials = self.request.columns.trials.is_some();
        if has_trials || self.arms.is_empty() || self.arms.iter().any(|arm| arm.counts.pulls > 1) {
            return None;
        }
        let message = "each arm has a single row, so every pull of it gives the same reward";
        let help = "is each row a total over many pulls? Then name the column that counts them, \
                    as in `trials = \"requests\"`";
        Some(LogError::new(Code::LogShape, message, help))
    }
}

fn offer(message: String, advice: &str, better: &Columns) -> LogError {
    LogError::new(Code::LogShape, message, advice).suggesting(advice, better)
}
