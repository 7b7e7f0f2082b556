//! Multi-armed bandits that must keep a budget.
//!
//! - [`Scenario`] checks and simulates a `.bandit` scenario, and gives its [`Results`] as types.
//!   Through [`Policy`] it compares a policy of your own with the built-in ones.
//!   [`ScenarioBuilder`] changes its values and settings first, or gives it logs in memory.
//! - [`Bandit`] uses a policy for real: it says which arm to pull, takes the bill and the reward,
//!   and never overspends.
//!
//! The default feature `cli` builds the `banditsim` command and `Reports`, which renders results as
//! the command does. `store` lets a [`Bandit`] keep its state in a file. A program can turn them off
//! with `default-features = false`, and so compile fewer crates.

#![warn(missing_docs, unnameable_types)]
#![forbid(unsafe_code)]
// Parts of the shared modules serve only the command, such as the formatter. The default build has
// every caller, so it is the one that finds dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod catalogue;
#[cfg(feature = "cli")]
mod cli;
mod confidence;
mod diagnostic;
mod experiment;
mod file_name;
mod files;
mod formula;
#[cfg(all(test, feature = "cli"))]
#[allow(
    clippy::disallowed_methods,
    reason = "it reads the scenarios that it mutates"
)]
mod fuzz;
mod interpret;
mod live;
mod log;
#[cfg(feature = "cli")]
mod lsp;
mod model;
mod policy;
mod report;
mod simulation;
mod syntax;
mod text;

#[cfg(feature = "cli")]
pub use api::Reports;
pub use api::{Bandit, BanditBuilder, Scenario, ScenarioBuilder, ScenarioError};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use diagnostic::{Fix, Location, RenderedDiagnostic};
pub use experiment::{ArmSolution, CaseResults, PolicyResults, Results};
pub use live::{ArmStatus, BanditError, Pull, Receipt, Record, Status, StoreFault, Ticket};
pub use model::Family;
pub use policy::{Policy, Turn};
#[cfg(feature = "cli")]
pub use report::Format;
pub use simulation::{Estimate, StopSignal, StuckRuns};
