//! Draws from the standard distributions.
//!
//! rand_distr has these too. But it takes `ln` and `exp` from the platform as soon as any crate in
//! the program turns on the `std` feature of num-traits, and a seed then draws other numbers. These
//! use libm alone. They are the same published methods, so the tests can hold them to rand_distr's.

mod binomial;
mod gamma;
mod poisson;
mod ziggurat;

pub use binomial::binomial;
pub use gamma::{Gamma, student};
pub use poisson::Poisson;
pub use ziggurat::{standard_exponential, standard_normal};

#[cfg(test)]
mod tests;
