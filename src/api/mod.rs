//! The library's entry points: a [`Scenario`] to simulate, and a [`Bandit`] to use for real.

mod bandit;
mod changes;
mod origin;
#[cfg(feature = "cli")]
mod reports;
mod scenario;
mod scenario_builder;

pub use bandit::{Bandit, BanditBuilder};
pub use changes::{Assignment, Changes, evaluate};
#[cfg(feature = "cli")]
pub use reports::Reports;
pub use scenario::{Scenario, ScenarioError};
pub use scenario_builder::ScenarioBuilder;
