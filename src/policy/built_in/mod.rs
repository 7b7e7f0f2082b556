//! The built-in policies, one to a file or folder. docs/policies.md gives their rules in words.
//!
//! `greedy` is the simplest that learns, and the one to read first.

mod argmax;
mod block_ucb;
mod epsilon_greedy;
mod greedy;
mod index;
mod kl_ucb;
mod omega_ucb;
mod oracle;
mod sbp;
mod spp;
mod thompson;
mod thrifty;
mod ucb1;

pub use argmax::Argmax;
pub use block_ucb::BlockUcb;
pub use epsilon_greedy::{Epsilon, EpsilonGreedy};
pub use greedy::Greedy;
pub use index::Index;
pub use kl_ucb::{KlUcb, KlUcbAtLevel};
pub use omega_ucb::OmegaUcb;
pub use oracle::Oracle;
pub use sbp::Sbp;
pub use spp::Spp;
pub use thompson::Thompson;
pub use thrifty::Thrifty;
pub use ucb1::Ucb1;
