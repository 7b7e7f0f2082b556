//! Solves and simulates a checked scenario, and owns its [`Results`].
//!
//! The JSON, the library and every report read those results and nothing else. They list arms as
//! the scenario declares them: only `solution` and `simulator` see the engine's cost order.

mod budgets;
mod case;
mod contest;
mod curve;
mod drawn;
mod expectations;
mod expected_errors;
mod json;
mod log_verdict;
mod policy;
mod results;
mod reward_check;
mod run;
mod simulator;
mod solution;
mod trace;

pub use crate::policy::Pace;
pub use budgets::{BudgetKind, BudgetPoint, Budgets};
pub use case::CaseResults;
pub use contest::{Contest, RunnerUp, Separation};
pub use curve::{Curve, PolicyCurve};
pub use drawn::DrawnValues;
pub use expectations::failed_expectations;
pub use expected_errors::{open_diagnostics, undeclared, unmet_errors};
pub use log_verdict::LogVerdict;
pub use policy::{BlockCounts, PolicyResults};
pub use results::{ReportResults, Results};
pub use run::{simulate, solve, total_work};
pub use solution::{ArmSolution, Block, ExactSolution};
pub use trace::{TraceEnding, TracedRun};
