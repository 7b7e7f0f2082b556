//! Declares the commands and their options. clap makes the help from the doc comments here.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::api::{Assignment, Changes, evaluate};
use crate::files::portable_folder;
use crate::interpret::Value;
use crate::model::MAX_HORIZON;
use crate::report::Format;
use crate::simulation::MAX_RUNS;
use crate::text::grouped;

/// Other users of the store wait while they are issued.
const MAX_TICKETS_AT_ONCE: u64 = 1_000_000;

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
    /// Put a scenario's policy to work on real bills and rewards
    #[command(
        subcommand,
        after_help = "Example:\n  banditsim live start router.db router.bandit\n  banditsim live issue router.db\n  echo '{\"id\": 1, \"bill\": 0.004, \"reward\": 1}' | banditsim live record router.db"
    )]
    Live(LiveCommand),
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

#[derive(Subcommand)]
pub enum LiveCommand {
    /// Make a store from a scenario, or carry one over to an edited scenario
    #[command(
        after_help = "Example:\n  banditsim live start router.db router.bandit --set usd=0.001"
    )]
    Start {
        /// The file that keeps the bandit's state
        store: PathBuf,
        /// A scenario with one case and one policy, or - for standard input
        scenario: PathBuf,
        /// Give a `let` or a `sweep` another value
        #[arg(long, value_name = "NAME=EXPR", value_parser = parse_assignment)]
        set: Vec<Assignment>,
    },
    /// Print a ticket as a line of JSON, and hold its arm's cap
    #[command(
        after_help = "Example:\n  banditsim live issue router.db --count 500 > tickets.jsonl"
    )]
    Issue {
        /// The file that keeps the bandit's state
        store: PathBuf,
        /// How many tickets to issue
        #[arg(long, value_name = "N", default_value = "1", value_parser = |text: &str| parse_whole(text, 1, MAX_TICKETS_AT_ONCE))]
        count: u64,
    },
    /// Take rows of id, bill and reward: all of them, or none
    #[command(after_help = "Example:\n  banditsim live record router.db < graded.jsonl")]
    Record {
        /// The file that keeps the bandit's state
        store: PathBuf,
        /// JSON Lines or CSV, or - for standard input
        #[arg(default_value = "-")]
        file: PathBuf,
    },
    /// Free the holds of pulls that never happened
    #[command(after_help = "Example:\n  banditsim live cancel router.db 17")]
    Cancel {
        /// The file that keeps the bandit's state
        store: PathBuf,
        /// The tickets
        #[arg(required = true, value_name = "ID")]
        ids: Vec<u64>,
    },
    /// Print the money, the open tickets, and each arm's pulls and means
    #[command(after_help = "Example:\n  banditsim live status router.db --format json")]
    Status {
        /// The file that keeps the bandit's state
        store: PathBuf,
        /// How to print the status
        #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
        format: TextOrJson,
    },
    /// Print the pulls as a CSV log that `arms from` reads
    #[command(after_help = "Example:\n  banditsim live log router.db > calls.csv")]
    Log {
        /// The file that keeps the bandit's state
        store: PathBuf,
        /// Also print the pulls whose bill or reward is still to come
        #[arg(long)]
        all: bool,
    },
}

#[derive(Args)]
pub struct ScenarioArguments {
    /// The scenario, or - for standard input
    pub file: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text, ignore_case = true)]
    pub format: Format,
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

impl RunArguments {
    pub fn changes(&self) -> Changes {
        Changes {
            set: self.scenario.set.clone(),
            horizon: self.horizon,
            runs: self.runs,
            seed: self.seed,
            stepwise: self.stepwise,
        }
    }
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
    #[arg(long, value_enum, default_value_t = TextOrJson::Text, ignore_case = true)]
    pub format: TextOrJson,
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
pub enum TextOrJson {
    Text,
    Json,
}

fn parse_assignment(text: &str) -> Result<Assignment, String> {
    let Some((name, expression)) = text.split_once('=') else {
        return Err("write a name, `=` and a value, as in `--set p=0.3`".into());
    };
    Assignment::new(name, expression)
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
