//! The LP on estimated scores, in floats, which policies solve at every decision.

mod billed;
mod kernels;
mod solver;
mod stable_region;

pub use billed::BilledLp;
pub use kernels::{WIDEST, fill_lines};
pub use solver::{Lp, LpOptimum, ROUNDING};
pub use stable_region::StableRegion;
