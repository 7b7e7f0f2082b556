//! The `run` command, and `solve`, which stops short of simulating.

use super::arguments::{PrintFormat, RunArguments, ScenarioArguments};
use super::error::{CommandError, CommandResult, succeed_if};
use super::load::{CheckedFile, read_and_check};
use super::overrides::{self, spell_assignments, spell_run_options, text_with_options};
use super::progress::simulate_with_progress;
use super::terminal::{print_diagnostics, print_status, print_with};
use crate::diagnostic::Diagnostic;
use crate::experiment::{self, Pace, Results, failed_expectations, unmet_errors};
use crate::files::OutputFolder;
use crate::interpret::{Overrides, Scenario};
use crate::report::{self, render};

pub fn solve(arguments: &ScenarioArguments) -> CommandResult {
    let (scenario, file) = load(arguments, &overrides::of_assignments(&arguments.set))?;
    let source = text_with_options(&file.source.text, &spell_assignments(&arguments.set));
    match experiment::solve(&scenario) {
        Ok(results) => print_results(&results, &source, arguments.format),
        Err(fault) => fail_if_any(&[*fault], &file),
    }
}

pub fn run(arguments: &RunArguments) -> CommandResult {
    let (scenario, file) = load(&arguments.scenario, &overrides::of_run(arguments))?;
    let folder = prepare_output_folder(arguments, &scenario, &file)?;
    let pool = thread_pool(arguments.threads)?;
    let pace = if arguments.stepwise {
        Pace::Stepwise
    } else {
        Pace::Leaping
    };
    let simulated = pool.install(|| simulate_with_progress(&file.source.name, &scenario, pace));
    let results = match simulated {
        Ok(results) => results,
        Err(fault) => return fail_if_any(&[*fault], &file),
    };

    let source = text_with_options(&file.source.text, &spell_run_options(arguments));
    // The reports are saved first, so that a failure to print cannot lose them.
    let mut saved = Vec::new();
    for output in &scenario.outputs {
        let report = &results.reports[output.report];
        saved.push(folder.save(output, |out| {
            report::write_saved(out, &results, report, &source, output.format)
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

/// Checks the scenario and prints its diagnostics. It fails if one of them is an error.
fn load(
    arguments: &ScenarioArguments,
    overrides: &Overrides,
) -> CommandResult<(Scenario, CheckedFile)> {
    let mut file = read_and_check(&arguments.file, overrides)?;
    print_diagnostics(&file.analysis.diagnostics, &file.source);
    let Some(scenario) = file.analysis.scenario.take() else {
        return Err(CommandError::Reported);
    };
    overrides::check_names_are_declared(&arguments.set, &file.analysis)?;
    Ok((scenario, file))
}

/// Makes sure that every report can be saved, before any time is spent on simulating.
fn prepare_output_folder(
    arguments: &RunArguments,
    scenario: &Scenario,
    file: &CheckedFile,
) -> CommandResult<OutputFolder> {
    let chosen = arguments.out.as_deref();
    let folder = OutputFolder::new(&arguments.scenario.file, chosen, &file.logs_read);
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

fn print_results(results: &Results, source: &str, format: PrintFormat) -> CommandResult {
    let format = match format {
        PrintFormat::Json => return print_with(|out| report::write_results_json(out, results)),
        PrintFormat::Text => render::Format::Text,
        PrintFormat::Csv => render::Format::Csv,
        PrintFormat::Markdown => render::Format::Markdown,
        PrintFormat::Latex => render::Format::Latex,
        PrintFormat::Html => render::Format::Html,
    };
    print_with(|out| report::write_all(out, results, source, format))
}
