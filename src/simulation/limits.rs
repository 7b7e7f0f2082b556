//! The sizes at which a simulation is refused, and those at which it must be sparing with memory.

pub const MAX_RUNS: u64 = 10_000_000;

/// A job with more points in its curves or more runs than these takes so much memory that it is
/// not played beside others.
pub const MANY_POINTS: usize = 20_000;
pub const MANY_RUNS: u64 = 500_000;
