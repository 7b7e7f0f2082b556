//! The LP on estimated scores, in floats, which policies solve at every decision.

mod billed;
mod kernels;
mod lines;
mod solver;
mod stable_region;

pub use billed::BilledLp;
pub use kernels::{ROUNDING, TopTwo, WIDEST, are_within, for_each_reaching};
pub use lines::{Line, Lines};
pub use solver::{Lp, LpOptimum};
pub use stable_region::StableRegion;
