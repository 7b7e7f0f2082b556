//! From the syntax tree to a checked scenario, with every diagnostic.
//!
//! The parts build on each other in this order:
//!
//! - `state` is what a check carries along: the names in force, the diagnostics and the work done.
//! - `expression` works out values, and the arguments of calls.
//! - `statement` has a file for each kind of statement.
//! - `cases` checks the statements once for each case of the sweeps.
//! - `look_ahead` draws the first runs of the cases that have random instances.
//! - `follow_up` tries the fixes that the diagnostics offer.

mod case_label;
mod cases;
mod expectation;
mod expression;
mod follow_up;
mod inputs;
mod look_ahead;
mod memory;
mod scenario;
mod short_logs;
mod state;
mod statement;
mod term;

use std::sync::Arc;

pub use case_label::describe;
pub use expression::constant;
pub use inputs::{LoadedLog, Logs, NoLogs, Overrides};
pub use scenario::{
    Case, Checkpoints, DeclaredPolicy, Draws, FileFormat, HiddenBills, Output, Scenario,
};
pub use state::Value;
pub use statement::lone_policy;
pub use term::Measure;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::Instance;
use crate::syntax::{self, Statement};

use state::{Checker, WorkLimit};
use statement::SortedStatements;

/// All that a check finds out. The tree and the instance survive errors, for the editor's sake.
pub struct Analysis {
    pub statements: Vec<Statement>,
    /// The errors and warnings, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// The codes that `expect error` declares.
    pub expected_errors: Vec<(Code, Span)>,
    /// The instance of the first case that has one.
    pub instance: Option<Arc<Instance>>,
    /// Whether anything is drawn, so that `instance` is only that of the first run.
    pub has_draws: bool,
    /// There is a scenario only if no diagnostic is an error.
    pub scenario: Option<Scenario>,
}

/// Parses and checks the text of a scenario.
pub fn analyse(text: &str, overrides: &Overrides, logs: &mut dyn Logs) -> Analysis {
    logs.begin_check();
    let (statements, syntax_errors) = syntax::parse(text);
    let mut checker = Checker::new(text, syntax_errors, WorkLimit::FULL);
    let sorted = SortedStatements::new(&mut checker, &statements);
    let expansion = cases::expand(&mut checker, &sorted, overrides, logs);

    let scenario = expansion.scenario.ok().filter(|_| !checker.has_errors());
    let expected_errors = sorted.expected_errors;
    let has_draws = checker.draws.is_anything_drawn;
    let mut diagnostics = checker.into_diagnostics();
    let find_errors = |edited: &str| errors_in_trial(edited, overrides);
    follow_up::follow_up_fixes(text, &statements, &mut diagnostics, &find_errors);
    Analysis {
        statements,
        diagnostics,
        expected_errors,
        instance: expansion.first_instance,
        has_draws,
        scenario,
    }
}

/// The errors that a quick check finds. It reads no log, and finds none if it would take long.
fn errors_in_trial(text: &str, overrides: &Overrides) -> Vec<Diagnostic> {
    let (statements, syntax_errors) = syntax::parse(text);
    let mut checker = Checker::new(text, syntax_errors, WorkLimit::TRIAL);
    let sorted = SortedStatements::new(&mut checker, &statements);
    cases::expand(&mut checker, &sorted, overrides, &mut NoLogs);
    if !checker.is_worth_continuing() {
        return Vec::new();
    }
    let mut errors = checker.into_diagnostics();
    errors.retain(|found| found.is_error() && found.code != Code::UnreadableLog);
    errors
}
