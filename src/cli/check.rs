//! The `check` command, which reports every error and warning without simulating.

use serde_json::json;

use super::arguments::{CheckArguments, TextOrJson};
use super::error::{CommandResult, succeed_if};
use super::load::{find_scenarios, read_and_check};
use super::terminal::{print_diagnostics, print_error, print_status, print_with};
use crate::diagnostic::RenderedDiagnostic;
use crate::experiment::open_diagnostics;
use crate::interpret::Overrides;
use crate::report::render::write_json;
use crate::text::counted;

pub fn check(arguments: &CheckArguments) -> CommandResult {
    let paths = find_scenarios(&arguments.scenarios.paths)?;
    let mut errors: u64 = 0;
    let mut warnings: u64 = 0;
    let mut json_diagnostics = Vec::new();
    for path in &paths {
        let file = match read_and_check(path, &Overrides::default()) {
            Ok(file) => file,
            Err(error) => {
                print_error(&error);
                errors += 1;
                continue;
            }
        };
        for diagnostic in open_diagnostics(&file.analysis) {
            if diagnostic.is_error() {
                errors += 1;
            } else {
                warnings += 1;
            }
            match arguments.format {
                TextOrJson::Text => print_diagnostics([&diagnostic], &file.source),
                TextOrJson::Json => {
                    json_diagnostics.push(RenderedDiagnostic::new(&diagnostic, &file.source));
                }
            }
        }
    }

    match arguments.format {
        TextOrJson::Text => print_status(&format!(
            "checked {}: {}, {}",
            counted(paths.len() as u64, "file"),
            counted(errors, "error"),
            counted(warnings, "warning")
        )),
        TextOrJson::Json => {
            let json = json!({ "diagnostics": json_diagnostics });
            print_with(|out| write_json(out, &json))?;
        }
    }
    let warnings_fail = arguments.deny_warnings && warnings > 0;
    succeed_if(errors == 0 && !warnings_fail)
}
