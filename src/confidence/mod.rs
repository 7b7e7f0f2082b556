//! How sure a decision is, when the arms come from a log.
//!
//! - `row_summary` sums up an arm's rows in a few numbers, so that nothing later depends on how many
//!   rows there are.
//! - `belief` turns the summaries of all the arms into a posterior for each arm's true means.
//! - `truths` draws from those posteriors, and solves the LP of each draw. `tally` counts
//!   how x* fares.
//! - `verdict` is the outcome, and its wording.

mod belief;
mod pooling;
mod row_summary;
mod stretched_beta;
mod tally;
#[cfg(test)]
mod tests;
mod truths;
mod verdict;

pub use row_summary::{Row, RowSummary};
pub use truths::{LoggedInstance, judge};
pub use verdict::{Confidence, arm_in_words};
