//! What a check carries along: the names in force, the diagnostics so far, and the work done.

mod checker;
mod diagnostics;
mod run_draws;
mod scope;
mod value;
mod work;

pub use checker::{Checker, Drawing};
pub use diagnostics::{Checked, Reported, check_all};
pub use run_draws::DrawnValue;
pub use scope::{Binding, LoopVariable, MeanCosts, Scope};
pub use value::{Evaluated, Value, Varies};
pub use work::WorkLimit;
