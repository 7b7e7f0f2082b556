//! Declares the commands and their options. clap makes the help from the doc comments here.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::files::portable_folder;
use crate::interpret::{Value, constant};
use crate::model::MAX_HORIZON;
use crate::simulation::MAX_RUNS;
use crate::syntax::name_text;
use crate::text::{grouped, printable};

/// Check, solve and simulate multi-armed bandits that must keep a budget.
#[derive(Parser)]
#[command(
    name = "banditsim",
    version,
    after_help = "Example:\n  banditsim new demo\n  banditsim run demo.bandit"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate a scenario, print its reports and check its expectations
    #[command(
        after_help = "Examples:\n  banditsim run demo.bandit --horizon 1e6 --runs 200\n  banditsim run demo.bandit --format html > demo.html"
    )]
    Run(RunArguments),
    /// Print a scenario's optimum, without simulating
    #[command(after_help = "Example:\n  banditsim solve demo.bandit --format json")]
    Solve(ScenarioArguments),
    /// Report every error and warning, without simulating
    #[command(after_help = "Example:\n  banditsim check scenarios/ --deny-warnings")]
    Check(CheckArguments),
    /// Compare scenarios with their golden files
    #[command(
        after_help = "Examples:\n  banditsim test demo.bandit --bless\n  banditsim test scenarios/"
    )]
    Test(TestArguments),
    /// Rewrite scenarios in the canonical layout
    #[command(after_help = "Example:\n  banditsim fmt scenarios/ --check")]
    Fmt(FmtArguments),
    /// Explain an error code, or list them all
    #[command(after_help = "Example:\n  banditsim explain instance::no_savings")]
    Explain {
        /// The code on the first line of a diagnostic
        code: Option<String>,
    },
    /// Write a starter scenario, or one for a log of yours
    #[command(
        after_help = "Examples:\n  banditsim new demo\n  banditsim new routing --from calls.csv"
    )]
    New {
        /// The file's name, to which .bandit is added
        name: PathBuf,
        /// A log to take the arms from: CSV or JSON Lines, or a pattern in quotes
        #[arg(long, value_name = "FILE")]
        from: Option<String>,
    },
    /// Serve an editor over standard input and output
    #[command(
        after_help = "Example, in Neovim 0.8 or later:\n  vim.lsp.start({ name = 'banditsim', cmd = { 'banditsim', 'lsp' } })"
    )]
    Lsp {
        /// Accepted because editors pass it; standard input and output are always used
        #[arg(long)]
        stdio: bool,
        /// Accepted because editors pass it; the server stops when the editor closes its input
        #[arg(long = "clientProcessId", value_name = "PID")]
        client_process_id: Option<u32>,
    },
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(banditsim completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct ScenarioArguments {
    /// The scenario, or - for standard input
    pub file: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = PrintFormat::Text, ignore_case = true)]
    pub format: PrintFormat,
    /// Give a `let` or a `sweep` another value
    #[arg(long, value_name = "NAME=EXPR", value_parser = parse_assignment)]
    pub set: Vec<Assignment>,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub scenario: ScenarioArguments,
    /// More scenarios, to run in turn with the same options
    #[arg(value_name = "MORE", conflicts_with_all = ["out", "format"])]
    pub more_files: Vec<PathBuf>,
    /// Periods in a run, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_whole(text, 1, MAX_HORIZON))]
    pub horizon: Option<u64>,
    /// Runs of each policy, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_whole(text, 1, MAX_RUNS))]
    pub runs: Option<u64>,
    /// The seed, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_whole(text, 0, u64::MAX))]
    pub seed: Option<u64>,
    /// Threads to use, which changes no result [default: all cores]
    #[arg(long, value_name = "N", value_parser = |text: &str| parse_whole(text, 1, 1_024))]
    pub threads: Option<u64>,
    /// The folder for saved reports [default: NAME.out beside NAME.bandit]
    #[arg(long, value_name = "DIR", value_parser = PathBufValueParser::new().try_map(portable_folder))]
    pub out: Option<PathBuf>,
    /// Make every decision from scratch, with no leaps
    #[arg(long)]
    pub stepwise: bool,
}

#[derive(Args)]
pub struct ScenarioPaths {
    /// Scenarios, folders to search, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Args)]
pub struct CheckArguments {
    #[command(flatten)]
    pub scenarios: ScenarioPaths,
    /// How to print the diagnostics
    #[arg(long, value_enum, default_value_t = CheckFormat::Text, ignore_case = true)]
    pub format: CheckFormat,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
}

#[derive(Args)]
pub struct TestArguments {
    #[command(flatten)]
    pub scenarios: ScenarioPaths,
    /// Write the golden files from today's output
    #[arg(long)]
    pub bless: bool,
}

#[derive(Args)]
pub struct FmtArguments {
    #[command(flatten)]
    pub scenarios: ScenarioPaths,
    /// Change nothing, and fail if a file would change
    #[arg(long)]
    pub check: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum PrintFormat {
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
    Html,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum CheckFormat {
    Text,
    Json,
}

/// The `NAME=EXPR` of one `--set`.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub value: Value,
    /// The whole assignment, as it was typed.
    pub text: String,
}

fn parse_assignment(text: &str) -> Result<Assignment, String> {
    let Some((name, expression)) = text.split_once('=') else {
        return Err("write a name, `=` and a value, as in `--set p=0.3`".into());
    };
    Ok(Assignment {
        name: name_text(name.trim()),
        value: evaluate(expression)?,
        text: text.into(),
    })
}

/// Reads a whole number in any way that a scenario may write it, such as `1e6`.
fn parse_whole(text: &str, least: u64, most: u64) -> Result<u64, String> {
    if let Value::Number(number) = evaluate(text)? {
        if number > most.into() {
            return Err(format!("the limit is {}", grouped(most)));
        }
        if let Some(whole) = number.whole()
            && whole >= least
        {
            return Ok(whole);
        }
    }
    Err(format!("it must be a whole number of at least {least}"))
}

fn evaluate(expression: &str) -> Result<Value, String> {
    constant(expression).map_err(|mistake| {
        let complaint = format!("{}: {}", mistake.message, mistake.help);
        printable(&complaint).into()
    })
}
