//! The `run` command, and `solve`, which stops short of simulating.

use std::iter;
use std::path::Path;

use super::arguments::{RunArguments, ScenarioArguments};
use super::error::{CommandError, CommandResult, succeed_if};
use super::load::{CheckedFile, load};
use super::progress::simulate_with_progress;
use super::terminal::{print_diagnostics, print_status, print_with};
use crate::api::Changes;
use crate::diagnostic::Diagnostic;
use crate::experiment::{self, Results, failed_expectations, unmet_errors};
use crate::files::OutputFolder;
use crate::interpret::Scenario;
use crate::report::{self, Format};
use crate::simulation::StopSignal;
use crate::text::printable;

pub fn solve(arguments: &ScenarioArguments) -> CommandResult {
    let changes = Changes::of_assignments(&arguments.set);
    let (scenario, file) = load(&arguments.file, &changes)?;
    let source = changes.noted_above(&file.source.text);
    match experiment::solve(&scenario, &StopSignal::default()) {
        Ok(results) => print_results(&results, &source, arguments.format),
        Err(fault) => fail_if_any(&[*fault], &file),
    }
}

/// Every scenario is checked before any is simulated, and one that then fails stops no other.
pub fn run(arguments: &RunArguments) -> CommandResult {
    let changes = arguments.changes();
    let mut ready = Vec::new();
    for path in iter::once(&arguments.scenario.file).chain(&arguments.more_files) {
        let (scenario, file) = load(path, &changes)?;
        let folder = prepare_output_folder(path, arguments, &scenario, &file)?;
        ready.push((scenario, file, folder));
    }
    let pool = thread_pool(arguments.threads)?;
    let mut have_all_passed = true;
    for (position, (scenario, file, folder)) in ready.into_iter().enumerate() {
        if !arguments.more_files.is_empty() {
            let gap = if position > 0 { "\n" } else { "" };
            let name = printable(&file.source.name);
            print_with(|out| writeln!(out, "{gap}==> {name} <=="))?;
        }
        match run_one(arguments, &pool, scenario, file, folder) {
            Err(CommandError::Reported) => have_all_passed = false,
            outcome => outcome?,
        }
    }
    succeed_if(have_all_passed)
}

fn run_one(
    arguments: &RunArguments,
    pool: &rayon::ThreadPool,
    scenario: Scenario,
    file: CheckedFile,
    folder: OutputFolder,
) -> CommandResult {
    let changes = arguments.changes();
    let pace = changes.pace();
    let simulated = pool.install(|| simulate_with_progress(&file.source.name, &scenario, pace));
    let results = match simulated {
        Ok(results) => results,
        Err(fault) => return fail_if_any(&[*fault], &file),
    };

    let source = changes.noted_above(&file.source.text);
    // The reports are saved first, so that a failure to print cannot lose them.
    let mut saved = Vec::new();
    for output in &scenario.outputs {
        saved.push(folder.save(output, |out| {
            report::write_saved(out, &results, output, &source)
        }));
    }
    print_results(&results, &source, arguments.scenario.format)?;

    let mut failures = failed_expectations(&scenario, &results);
    let all_diagnostics = [file.analysis.diagnostics.as_slice(), &failures].concat();
    failures.extend(unmet_errors(
        &file.analysis.expected_errors,
        &all_diagnostics,
    ));
    for path_or_refusal in saved {
        match path_or_refusal {
            Ok(path) => print_status(&format!("wrote {}", path.display())),
            Err(refusal) => failures.push(*refusal),
        }
    }
    fail_if_any(&failures, &file)
}

/// Makes sure that every report can be saved, before any time is spent on simulating.
fn prepare_output_folder(
    path: &Path,
    arguments: &RunArguments,
    scenario: &Scenario,
    file: &CheckedFile,
) -> CommandResult<OutputFolder> {
    let chosen = arguments.out.as_deref();
    let folder = OutputFolder::new(path, chosen, &file.logs_read);
    let mut refusals = Vec::new();
    for output in &scenario.outputs {
        if let Err(refusal) = folder.prepare(output) {
            refusals.push(*refusal);
        }
    }
    fail_if_any(&refusals, file)?;
    Ok(folder)
}

fn thread_pool(threads: Option<u64>) -> CommandResult<rayon::ThreadPool> {
    // Asked for no threads, rayon starts one for each core.
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0) as usize);
    builder
        .build()
        .map_err(|error| CommandError::Failed(format!("cannot start the threads: {error}")))
}

fn fail_if_any(errors: &[Diagnostic], file: &CheckedFile) -> CommandResult {
    print_diagnostics(errors, &file.source);
    succeed_if(errors.is_empty())
}

fn print_results(results: &Results, source: &str, format: Format) -> CommandResult {
    print_with(|out| report::write_results(out, results, source, format))
}
