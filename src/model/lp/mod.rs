//! The LP on estimated scores, in floats, which policies solve at every decision.

mod billed;
mod kernels;
mod solver;
mod stable_region;

pub use billed::BilledLp;
pub use kernels::{TopTwo, WIDEST, fill_lines, for_each_reaching};
pub use solver::{Lp, LpOptimum, ROUNDING};
pub use stable_region::StableRegion;
