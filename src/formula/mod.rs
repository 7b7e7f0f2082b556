//! A formula that a policy works out during a run, such as the score of `argmax`.
//!
//! [`Steps`] compiles it to a [`Formula`], which all runs share. Each run has an [`Evaluator`].
//! Its `bounds` are formulas too, and say what it can come to over a span of periods.

mod bounds;
mod evaluator;
mod fault;
mod interval_steps;
mod operation;
mod sampler;
mod sheet;
mod steps;
mod variable;

pub use evaluator::Evaluator;
pub use fault::{Fault, value_in_words};
pub use operation::{Comparison, Operation};
pub use sampler::Sampler;
pub use steps::{Formula, Slot, Source, Steps};
pub use variable::{Input, Variable};

#[cfg(test)]
mod tests;
