//! Writes the text of a scenario for a log, for `new --from`.
//!
//! `log::Guess` says which column is likely to be which. The log is then really read that way, so
//! that the budgets can follow its frontier, and so that the scenario is known to check.

mod budgets;
mod draft;
mod guesses;

use std::path::Path;

use super::error::{CommandError, CommandResult};
use super::terminal::{print_diagnostics, print_status};
use crate::diagnostic::Source;
use crate::files::{self, FileLogs};
use crate::interpret::{Logs, Overrides, analyse};
use crate::log::{Columns, Guess, LogError, Request, Selection};
use draft::Draft;

/// `log` is the log's path as it was given, and `scenario` is where the text will be saved.
/// Any doubts about the columns are printed as well as written into the text.
pub fn scenario_for_log(log: &str, scenario: &Path) -> CommandResult<String> {
    // Unlike a scenario's paths, this one starts from the current folder.
    let unreadable = |error: LogError| {
        let help = error
            .help
            .replace("the scenario's folder", "the current folder");
        CommandError::Failed(format!("{log}: {}; {help}", error.message))
    };
    let survey = files::survey_log(Path::new(""), log).map_err(unreadable)?;
    let guess = Guess::of(&survey);
    let Some(columns) = guess.columns() else {
        let found = guesses::no_rewards(&survey);
        return Err(CommandError::Failed(format!("{log}: {found}")));
    };

    let folder = files::folder_of(scenario);
    let path = files::path_from(folder, log).map_err(|error| {
        CommandError::Failed(format!("cannot write {}: {error}", scenario.display()))
    })?;
    let mut draft = Draft {
        path,
        survey: &survey,
        doubts: guesses::doubts(&guess, &survey),
        columns,
        arms: Vec::new(),
    };
    let mut logs = FileLogs::in_folder(folder);
    read_arms(&mut draft, &mut logs);

    let source = Source::new(scenario.display().to_string(), draft.text());
    let analysis = analyse(&source.text, &Overrides::default(), &mut logs);
    if analysis.scenario.is_none() {
        let errors = analysis.diagnostics.iter().filter(|found| found.is_error());
        print_diagnostics(errors, &source);
    }
    for doubt in &draft.doubts {
        print_status(doubt);
    }
    if analysis.scenario.is_none() {
        let message = format!("{log} cannot be read as guessed, so no scenario was written");
        return Err(CommandError::Failed(message));
    }
    Ok(source.text)
}

/// Leaves the draft without arms if the log cannot be read. Checking the draft then says why.
fn read_arms(draft: &mut Draft, logs: &mut FileLogs) {
    // The survey saw only the first rows, and a blank may come later.
    for skips_blanks in [draft.columns.skips_blanks, true] {
        let columns = Columns {
            skips_blanks,
            ..draft.columns.clone()
        };
        let selection = match draft.lone_arm() {
            Some(name) => Selection::Named(vec![name]),
            None => Selection::All,
        };
        let request = Request {
            columns: columns.clone(),
            selection,
        };
        if let Ok(log) = logs.load(&draft.path, request) {
            draft.arms = log.arms.iter().map(|priced| priced.arm.clone()).collect();
            draft.columns = columns;
            return;
        }
    }
}
