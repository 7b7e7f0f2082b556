//! A plain simulator, to which the engine is held.
//!
//! It follows docs/model.md and docs/policies.md, and shares no code with the engine. It draws one
//! bill and one reward for each pull, and works every decision out from scratch, so it is also the
//! shortest complete definition of each policy. Keep it so: clarity matters here, and speed hardly
//! does.

mod baselines;
mod beliefs;
mod cases;
mod cases_with_bills;
pub mod comparison;
pub mod distribution;
mod formulas;
pub mod instance;
mod lp;
mod player;
mod policy;
mod run;
pub mod solution;
mod state;
mod thrifty;
