//! Times the whole `banditsim` process, and the calls of a live bandit.
//!
//! `cargo bench -- WORD` runs only the rows that have WORD in their name.

// The benchmark writes its own input files.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod bench;
mod bills;
mod commands;
mod fixed_costs;
mod live;

use bench::Bench;

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let bench = Bench {
        folder: folder.path(),
        filter,
    };
    bench.unlimited();
    bench.budgeted();
    bench.arms();
    bench.distributions();
    bench.bills();
    bench.late_rewards();
    bench.totals();
    bench.draws();
    bench.commands();
    bench.live_calls();
    bench.live_commands();
}
