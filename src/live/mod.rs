//! A policy at work on real bills and rewards.
//!
//! A `Desk` drives the same `Agent` that the simulator drives. It keeps no tickets itself, and is
//! only told how each one changes. The tickets are in an `Archive`, which is memory or a store.
//! [`Service`] joins the two, and makes each call a transaction.

mod archive;
mod book;
mod desk;
mod error;
mod launch;
mod memory;
mod money;
mod problem;
mod relaunch;
mod service;
mod setup;
mod status;
#[cfg(feature = "store")]
mod store;
mod ticket;

pub use error::{BanditError, StoreFault};
pub use launch::launch;
pub use service::Service;
pub use setup::{Amount, ArmSetup, Funds, Launch, Setup};
pub use status::{ArmStatus, Status};
#[cfg(feature = "store")]
pub use store::with_patience;
pub use ticket::{Pull, Receipt, Record, Ticket};
