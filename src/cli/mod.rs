//! The command line. Each command has a file of its own, and only this folder uses the terminal.

mod arguments;
mod check;
mod diff;
mod error;
mod explain;
mod fmt;
mod forecast;
mod from_log;
mod live;
mod load;
mod new;
mod progress;
mod run;
mod terminal;
mod test;
mod trials;

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use arguments::{Cli, Command};
use error::{CommandError, CommandResult};

/// Runs the `banditsim` program, and gives its exit status. The first argument is its name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    match execute(Cli::parse_from(arguments).command) {
        Ok(()) => 0,
        Err(error) => {
            terminal::print_error(&error);
            error.exit_code()
        }
    }
}

fn execute(command: Command) -> CommandResult {
    match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Solve(arguments) => run::solve(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Test(arguments) => test::test(&arguments),
        Command::Fmt(arguments) => fmt::fmt(&arguments),
        Command::Explain { code } => explain::explain(code.as_deref()),
        Command::New { name, from } => new::new(&name, from.as_deref()),
        Command::Live(command) => live::live(&command),
        Command::Lsp { .. } => serve_editor(),
        Command::Completions { shell } => print_completions(shell),
    }
}

fn serve_editor() -> CommandResult {
    crate::lsp::serve()
        .map_err(|error| CommandError::Failed(format!("the language server stopped: {error}")))
}

fn print_completions(shell: clap_complete::Shell) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "banditsim", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}
