//! How large an instance may be.

pub const MAX_ARMS: usize = 100_000;

/// No run has more periods than this.
pub const MAX_HORIZON: u64 = 1_000_000_000_000;

/// The largest reward or amount of money. Sums and squares of such numbers stay finite.
pub const MAX_SIZE: f64 = 1e100;
