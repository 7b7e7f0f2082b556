//! The library's entry points: a [`Scenario`] to simulate, and a [`Bandit`] to use for real.

mod bandit;
mod scenario;

pub use bandit::{Bandit, BanditBuilder};
pub use scenario::{Scenario, ScenarioError};
