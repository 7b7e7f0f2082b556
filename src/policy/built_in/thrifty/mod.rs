//! `thrifty` is our own policy. It is optimistic about an arm in proportion to what that arm could
//! still earn, it weighs what saving for an arm costs, and it decides in batches.
//! docs/policies.md gives the rule in words, and the reason for each part.
//!
//! `outlook` says what the rest of the run can pay for, and `bounds` how optimistic that makes it.
//! `late` stands in for a bound while rewards are awaited, and `scores` keeps both. `saving` says
//! which arm it saves on, `state` which arms a batch has, and `batch` how long it is.

mod batch;
mod bounds;
mod late;
mod outlook;
mod saving;
mod scores;
mod state;

pub use state::Thrifty;
