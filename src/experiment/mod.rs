//! What `run`, `test` and the library share: simulate every case, and judge what was expected.

mod expectations;
mod simulate;

pub use expectations::{failed_expectations, open_diagnostics, undeclared, unmet_errors};
pub use simulate::{Pace, simulate, total_work};
