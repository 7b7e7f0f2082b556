//! Properties of the engine, on random instances.

mod agent;
mod bills;
mod progress;
mod runs;
mod shortcuts;
pub mod support;
