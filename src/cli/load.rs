//! Gets from the paths on the command line to checked scenarios.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::error::{CommandError, CommandResult};
use super::terminal::print_diagnostics;
use crate::api::Changes;
use crate::diagnostic::Source;
use crate::files::{self, EXTENSION, FileLogs, LogPaths};
use crate::interpret::{Analysis, Overrides, Scenario, analyse};

/// A scenario's text, and what checking it found.
pub struct CheckedFile {
    pub source: Source,
    pub analysis: Analysis,
    /// The logs that it names, with their links resolved.
    pub logs_read: LogPaths,
}

/// Replaces each folder among `paths` with the scenarios in it.
///
/// A folder with no scenario is an error, so that a mistyped path cannot pass for a clean one.
pub fn find_scenarios(paths: &[PathBuf]) -> CommandResult<Vec<PathBuf>> {
    let mut scenarios = Vec::new();
    for path in paths {
        let name = path.display();
        let found = files::scenarios_in(path)
            .map_err(|error| CommandError::Failed(format!("cannot search {name}: {error}")))?;
        if found.is_empty() {
            let message = format!("there is no .{EXTENSION} file in {name}");
            return Err(CommandError::Failed(message));
        }
        scenarios.extend(found);
    }
    Ok(scenarios)
}

/// Checks the scenario and prints its diagnostics. It fails if one of them is an error.
pub fn load(path: &Path, changes: &Changes) -> CommandResult<(Scenario, CheckedFile)> {
    let mut file = read_and_check(path, &changes.overrides())?;
    print_diagnostics(&file.analysis.diagnostics, &file.source);
    let Some(scenario) = file.analysis.scenario.take() else {
        return Err(CommandError::Reported);
    };
    let names = changes.check_names_are_declared(&file.analysis, "--set");
    names.map_err(CommandError::Usage)?;
    Ok((scenario, file))
}

pub fn read_and_check(path: &Path, overrides: &Overrides) -> CommandResult<CheckedFile> {
    let source = read_source(path)?;
    let mut logs = FileLogs::in_folder(files::folder_of(path));
    let analysis = analyse(&source.text, overrides, &mut logs);
    Ok(CheckedFile {
        source,
        analysis,
        logs_read: logs.paths_read,
    })
}

pub fn read_source(path: &Path) -> CommandResult<Source> {
    let name = if files::is_stdin(path) {
        "<stdin>".into()
    } else {
        path.display().to_string()
    };
    match files::read_scenario(path) {
        Ok(text) => Ok(Source::new(name, text)),
        Err(error) => Err(CommandError::Failed(why_unreadable(path, &error))),
    }
}

fn why_unreadable(path: &Path, error: &io::Error) -> String {
    let name = path.display();
    if files::is_folder(path) {
        return format!("{name} is a folder; name one scenario in it");
    }
    if error.kind() != ErrorKind::NotFound {
        return format!("cannot read {name}: {error}");
    }
    for meant in [
        path.with_added_extension(EXTENSION),
        path.with_extension(EXTENSION),
    ] {
        if files::is_file(&meant) {
            return format!("there is no file {name}; did you mean {}?", meant.display());
        }
    }
    format!("there is no file {name}")
}
