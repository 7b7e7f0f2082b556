//! The mathematics of an instance. It knows nothing of text or policies.

pub mod distribution;
mod family;
mod instance;
pub mod lp;
mod number;
mod posterior;
mod prices;
mod solution;
mod tail;

pub use family::Family;
pub use instance::{Arm, Instance};
pub use number::{Fraction, Number, NumberFault};
pub use posterior::{Posterior, Tail};
pub use prices::{PriceFault, Prices};
pub use solution::{NoBound, Solution};
pub use tail::{Interval, Side, SubGamma};

/// The generator behind every draw. It is named, because `StdRng` promises no stable values.
pub type Stream = rand_xoshiro::Xoshiro256PlusPlus;
pub const MAX_ARMS: usize = 100_000;

/// The largest reward or amount, which keeps their sums and squares finite.
pub const MAX_SIZE: f64 = 1e100;

#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;
