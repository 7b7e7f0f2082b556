//! Compares the shape that a scenario gives a log with the shape that the log seems to have, and
//! offers the arguments that would read it.

use super::arm::LoggedArm;
use super::columns::{Column, Columns, Reading, Request, Selection};
use super::error::{LogArgument, LogError, quoted};
use super::format::Format;
use super::headings::{missing_column, nearest_heading};
use super::names::folded;
use super::shape::{Guess, could_be_totals};
use super::survey::{ColumnSample, Survey};
use super::template;
use crate::diagnostic::Code;
use crate::text::listed;

pub fn empty_log() -> LogError {
    LogError::new(
        Code::UnreadableLog,
        "the log is empty",
        "a log has a header that names its columns, then one row for each pull",
    )
}

/// The error for `arms from` with neither `name` nor `{arm}`.
pub fn no_names(survey: &Survey, request: &Request) -> LogError {
    let message = "`arms from` needs `name`, or `{arm}` in the heading of the rewards";
    let help = "name the column of the arms' names, as in `name = \"model\"`; \
                if the whole file is one arm, write `arm NAME from`";
    let error = LogError::new(Code::MissingArgument, message, help);
    with_better_shape(error, survey, request)
}

/// The error for a log whose rows gave no arm.
pub fn no_arms(survey: &Survey, request: &Request) -> LogError {
    let message = "no row of the log names an arm and gives its reward";
    let error = LogError::new(Code::BadCell, message, "add one row for each pull");
    explain(error, survey, request)
}

/// Improves an error that comes of a column which the log lacks. It leaves any other as it is.
pub fn explain(mut error: LogError, survey: &Survey, request: &Request) -> LogError {
    let mut wanted = request.columns.headings();
    let Some((argument, heading)) = wanted.find(|(_, heading)| find(survey, heading).is_none())
    else {
        return error;
    };
    // JSON Lines has no header, so a path that no line has first shows as a blank cell.
    let is_about_it = error.argument.is_none_or(|own| own == argument);
    if survey.format == Format::JsonLines && error.code == Code::BadCell && is_about_it {
        error = missing_column(heading, argument, &survey.headings(), None);
    }
    if error.code != Code::MissingColumn {
        return error;
    }
    let guess = Guess::of(survey);
    let is_misspelt = nearest_heading(heading, &survey.headings()).is_some();
    let is_wide_unawares = guess.is_wide() && !request.columns.is_wide();
    if is_misspelt && !is_wide_unawares {
        return error;
    }
    if argument == LogArgument::Cost && guess.cost.likeliest().is_none() {
        error.help = "name one of these columns; if the log has no costs, give each arm its own \
                      line, as in `arm NAME cost 1 from …`"
            .into();
        return error;
    }
    with_better_shape(error, survey, request)
}

/// The first column that a heading of the scenario finds.
fn find<'s>(survey: &'s Survey, wanted: &str) -> Option<&'s ColumnSample> {
    let folded_wanted = folded(wanted);
    survey.columns.iter().find(|column| match survey.format {
        Format::JsonLines => template::matches_exactly(wanted, &column.heading),
        Format::Csv if template::is_template(wanted) => {
            column.holds_values() && template::arm_in(wanted, &column.heading).is_some()
        }
        Format::Csv => folded(&column.heading) == folded_wanted,
    })
}

/// Replaces the help with the line that would read the log, if its shape can be recognised.
fn with_better_shape(error: LogError, survey: &Survey, request: &Request) -> LogError {
    let written = &request.columns;
    let has_names = written
        .name
        .as_ref()
        .is_some_and(|name| find(survey, name).is_some());
    let guess = if has_names {
        Guess::as_long(survey)
    } else {
        Guess::of(survey)
    };
    let Some(mut better) = guess.columns() else {
        return error;
    };
    if !guess.is_wide() {
        keep_what_is_found(written, survey, &mut better);
    }
    if request.selection != Selection::All && written.cost.is_none() {
        // An arm that has its own line may have its price there.
        better.cost = None;
    }
    better.skips_blanks |= written.skips_blanks;

    let shape = if guess.is_wide() {
        let arms = listed(guess.wide_arms.iter().map(quoted), "and");
        format!("the log looks wide, with a column for each of {arms}")
    } else if better.trials.is_some() {
        "the log looks like rows of totals".into()
    } else if let Some(name) = &better.name {
        format!(
            "the log seems to have a row for each pull, with its arm in {}",
            quoted(name)
        )
    } else {
        return error;
    };
    if better == *written {
        return error;
    }
    error.suggesting(shape, better)
}

/// The user knows best, wherever a heading that they wrote is in the log.
fn keep_what_is_found(written: &Columns, survey: &Survey, better: &mut Columns) {
    let is_found = |argument| {
        let heading = written.heading(argument);
        heading.is_some_and(|heading| {
            !template::is_template(heading) && find(survey, heading).is_some()
        })
    };
    if is_found(LogArgument::Name) {
        better.name.clone_from(&written.name);
    }
    if is_found(LogArgument::Cost) {
        better.cost.clone_from(&written.cost);
    }
    if is_found(LogArgument::Trials) {
        better.trials.clone_from(&written.trials);
    }
    if is_found(LogArgument::Reward) && (written.trials.is_some() || better.trials.is_none()) {
        better.reward.clone_from(&written.reward);
    }
    if is_found(LogArgument::Propensity) {
        better.propensity.clone_from(&written.propensity);
    }
}

/// A warning for a log that has been read, but seems to hold totals or propensities that the
/// scenario does not mention. Either would make the answer wrong.
pub fn doubt_of_shape(
    survey: &Survey,
    guess: &Guess,
    written: &Columns,
    arms: &[LoggedArm],
) -> Option<LogError> {
    let is_unused = |heading: &&String| {
        let mut used = written.headings();
        !used.any(|(_, other)| folded(other) == folded(heading))
    };
    if written.trials.is_none() {
        let trials = guess.trials.likeliest().filter(is_unused);
        if let Some(warning) = doubt_of_single_pulls(survey, written, trials, arms) {
            return Some(warning);
        }
    }
    let heading = guess.propensity.likeliest().filter(is_unused)?;
    let chances = find(survey, heading)?;
    if written.propensity.is_some() || written.name.is_none() || chances.lowest == chances.highest {
        return None;
    }
    let message = format!(
        "column {} looks like the chances with which the arms were chosen, but it is not used",
        quoted(heading)
    );
    let better = Columns {
        propensity: Some(heading.clone()),
        ..written.clone()
    };
    let warning = LogError::new(Code::LogShape, message, "");
    Some(warning.suggesting(
        "without them, the means of a router's log are biased",
        better,
    ))
}

fn doubt_of_single_pulls(
    survey: &Survey,
    written: &Columns,
    trials: Option<&String>,
    arms: &[LoggedArm],
) -> Option<LogError> {
    let rewards = find(survey, &written.reward.heading)?;
    if let Some(heading) = trials
        && could_be_totals(rewards, find(survey, heading)?)
    {
        let message = format!(
            "each row is read as one pull, but column {} looks like a count of pulls",
            quoted(heading)
        );
        let mut better = written.clone();
        better.trials = Some(heading.clone());
        if rewards.highest > 1.0 {
            better.reward.reading = Reading::Total;
            better.cost = written.cost.clone().map(|cost| Column {
                reading: Reading::Total,
                ..cost
            });
        }
        let warning = LogError::new(Code::LogShape, message, "");
        return Some(warning.suggesting("if the rows are totals, say so", better));
    }
    if arms.is_empty() || arms.iter().any(|arm| arm.counts.pulls > 1) {
        return None;
    }
    let message = "each arm has a single row, so every pull of it gives the same reward";
    let help = "is each row a total over many pulls? Then name the column that counts them, \
                as in `trials = \"requests\"`";
    Some(LogError::new(Code::LogShape, message, help))
}
