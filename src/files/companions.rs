//! Names the files that belong to a scenario: `NAME.golden` and `NAME.out` beside `NAME.bandit`.

use std::fs;
use std::path::{Path, PathBuf};

use super::log_paths::LogPaths;
use super::paths::{EXTENSION, has_scenario_extension, is_stdin};

/// Names the scenario's companion that has this `extension`, or says why it has none.
///
/// Only a `.bandit` file has companions. Otherwise `exp.v1` and `exp.v2` would share theirs, and a
/// scenario named `exp.golden` would be its own golden file.
pub fn companion(scenario: &Path, extension: &str) -> Result<PathBuf, String> {
    if is_stdin(scenario) {
        return Err("it is on standard input".into());
    }
    if !has_scenario_extension(scenario) {
        return Err(format!("its name does not end in .{EXTENSION}"));
    }
    // Most systems let `a.BANDIT` stand beside a different `a.bandit`.
    let lower_case = scenario.with_extension(EXTENSION);
    if let Ok(owner) = fs::canonicalize(&lower_case)
        && fs::canonicalize(scenario).is_ok_and(|scenario| scenario != owner)
    {
        return Err(format!("it would share one with {}", lower_case.display()));
    }
    Ok(scenario.with_extension(extension))
}

/// Names a scenario's golden file, or says why it can have none. The `logs` are those that the
/// scenario reads.
pub fn golden_file(scenario: &Path, logs: &LogPaths) -> Result<PathBuf, String> {
    let golden = companion(scenario, "golden")
        .map_err(|reason| format!("it has no golden file, as {reason}; rename it"))?;
    // Blessing writes through a link, so the link must not lead to anything that is read.
    if let Ok(target) = fs::canonicalize(&golden) {
        let is_this_scenario = fs::canonicalize(scenario).is_ok_and(|scenario| scenario == target);
        if is_this_scenario || has_scenario_extension(&target) || logs.contains(&target) {
            let golden = golden.display();
            return Err(format!(
                "{golden} is a scenario or a log, so it cannot be the golden file"
            ));
        }
    }
    Ok(golden)
}
