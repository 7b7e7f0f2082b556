//! The `new` command, which writes a starter scenario, or one for a log.

use std::io::ErrorKind;
use std::path::Path;

use super::error::{CommandError, CommandResult};
use super::from_log::scenario_for_log;
use super::terminal::print_status;
use crate::file_name;
use crate::files::{self, EXTENSION};

const STARTER: &str = include_str!("../../scenarios/starter.bandit");

pub fn new(name: &Path, log: Option<&str>) -> CommandResult {
    let mut path = name.to_path_buf();
    if path.extension().unwrap_or_default() != EXTENSION {
        path.add_extension(EXTENSION);
    }
    check_is_portable(&path)?;

    let text = match log {
        Some(log) => &scenario_for_log(log, &path)?,
        None => STARTER,
    };
    let name = path.display();
    if let Err(error) = files::create(&path, text) {
        return Err(CommandError::Failed(match error.kind() {
            ErrorKind::AlreadyExists => format!("{name} exists already, and is left as it is"),
            _ => format!("cannot write {name}: {error}"),
        }));
    }
    print_status(&format!("wrote {name}; now try `banditsim run {name}`"));
    Ok(())
}

fn check_is_portable(path: &Path) -> CommandResult {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(fault) = file_name::fault(&name) else {
        return Ok(());
    };
    let portable = file_name::portable(&name);
    Err(CommandError::Failed(format!(
        "{fault}; choose a name such as {portable}"
    )))
}
