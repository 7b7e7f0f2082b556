//! Distributions of rewards and of bills, one to a file.

mod beta;
mod binomial;
mod counts;
mod cut_mean;
mod discrete;
mod exponential;
mod histogram;
mod interface;
mod logged;
mod logged_rows;
mod lognormal;
mod normal;
mod poisson;
mod tilt;
mod uniform;

pub use beta::{Beta, BetaShapes};
pub use binomial::Binomial;
pub use counts::{Odds, binomial as draw_binomial, poisson as draw_poisson};
pub use discrete::Discrete;
pub use exponential::Exponential;
pub use histogram::Histogram;
pub use interface::{DRAWS_PER_LEAP, Distribution, Walk};
#[cfg(test)]
pub use logged::from_log;
pub use logged::{MAX_COUNTED_VALUES, are_zero_or_one, bounded_from_rows, from_rows};
#[cfg(test)]
pub use logged_rows::BilledRow;
pub use logged_rows::{BilledRows, LoggedRows};
pub use lognormal::LogNormal;
pub use normal::Normal;
pub use poisson::Poisson;
pub use tilt::{Tilt, Tiltable};
pub use uniform::Uniform;

#[cfg(test)]
mod tests;
