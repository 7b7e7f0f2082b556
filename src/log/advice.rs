//! Improves the errors for a log of another shape than its scenario says, by offering the arguments
//! that would read it.

use super::columns::{Columns, Request, Selection};
use super::error::{LogArgument, LogError, quoted};
use super::format::Format;
use super::headings::{missing_column, nearest_heading};
use super::shape::Guess;
use super::survey::Survey;
use super::template;
use crate::diagnostic::Code;
use crate::text::{counted, listed};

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

/// The error for a log whose rows gave no arm. [`explain`] may know why.
pub fn no_rewards() -> LogError {
    let message = "no row of the log names an arm and gives its reward";
    LogError::new(Code::BadCell, message, "add one row for each pull")
}

/// Improves an error that comes of a column which the log lacks. It leaves any other as it is.
pub fn explain(mut error: LogError, survey: &Survey, request: &Request) -> LogError {
    let mut wanted = request.columns.headings();
    let Some((argument, heading)) = wanted.find(|(_, heading)| survey.find(heading).is_none())
    else {
        return error;
    };
    // JSON Lines has no header, so a path that no line has first shows as a blank cell.
    let is_about_it = error.argument.is_none_or(|own| own == argument);
    if survey.format == Format::JsonLines && error.code == Code::BadCell && is_about_it {
        error = missing_column(heading, argument, &survey.headings(), None);
        if !survey.is_whole {
            let lines = counted(survey.rows as u64, "line");
            error.message = format!("in its first {lines}, {}", error.message);
        }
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

/// Replaces the help with the line that would read the log, if its shape can be recognised.
fn with_better_shape(error: LogError, survey: &Survey, request: &Request) -> LogError {
    let written = &request.columns;
    let has_names = written
        .name
        .as_ref()
        .is_some_and(|name| survey.find(name).is_some());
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
            !template::is_template(heading) && survey.find(heading).is_some()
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
