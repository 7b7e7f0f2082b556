//! Live bandits: their tickets, their stores and the `live` commands.

mod commands;
mod crashes;
mod editing;
mod faults;
mod learning;
mod restarts;
mod tickets;
mod traffic;
