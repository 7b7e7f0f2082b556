//! A formula that a policy works out during a run, such as the score of `argmax`.
//!
//! Its [`Steps`] become a [`Formula`], which all runs share. Each run has an [`Evaluator`].
//! Its `bounds` are formulas too, and say what it can come to over a span of periods.

mod bounds;
mod compiled;
mod evaluator;
mod fault;
mod interval_steps;
mod operation;
mod sampler;
mod sheet;
mod steps;
mod variable;

pub use compiled::Formula;
pub use evaluator::Evaluator;
pub use fault::{Fault, value_in_words};
pub use operation::{Comparison, Operation};
pub use sampler::Sampler;
pub use steps::{Slot, Source, Steps};
pub use variable::{Input, Variable};

#[cfg(test)]
mod tests;
