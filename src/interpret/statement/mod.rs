//! The checks of the statements, with a file for each kind.

mod arm_list;
mod arms;
mod conditions;
mod definitions;
mod instance;
mod logged_arms;
mod loops;
mod money;
mod outputs;
mod policies;
mod policy_call;
mod references;
mod repeated;
mod reports;
mod requirements;
mod rewards;
mod settings;
mod sorted;
mod variables;

pub use arm_list::CheckedArms;
pub use arms::check_arms;
pub use conditions::check_conditions;
pub use instance::{CheckedInstance, SlackBudgets, check_instance};
pub use money::check_budget;
pub use outputs::check_outputs;
pub use policies::{Templates, check_policies};
pub use policy_call::lone_policy;
pub use references::Declarations;
pub use reports::{USUAL_CHECKPOINTS, check_budgets_can_vary, check_reports};
pub use requirements::check_requirements;
pub use settings::Settings;
pub use sorted::SortedStatements;
pub use variables::{Variables, warn_of_unused};
