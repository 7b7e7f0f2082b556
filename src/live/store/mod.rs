//! Tickets in an SQLite file, which outlasts a process and which several can share.

mod connection;
mod format;
mod journal;

pub use connection::with_patience;
pub use journal::Store;
