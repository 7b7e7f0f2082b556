//! The library's public face.

mod bandit;
mod results;
mod scenario;

pub use bandit::{Bandit, BanditBuilder, BanditError};
pub use results::{ArmSolution, CaseResults, PolicyResults, Results};
pub use scenario::{Scenario, ScenarioError};
