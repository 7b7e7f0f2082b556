//! Draws the first runs of each case, so that a check finds a draw that is often invalid.
//!
//! A check must be quick however many runs there are. So a rarer fault is left to the simulation.

use super::scenario::Case;
use super::state::Checker;

const MOST_RUNS: u64 = 200;

/// All the runs together take no more than one part in this many of the limit on work.
const PARTS_OF_LIMIT: usize = 8;

pub fn check_early_runs(checker: &mut Checker, cases: &[Case]) {
    if checker.has_errors() {
        return;
    }
    // One more run of every case takes no longer than the check so far.
    let affordable_runs = checker.max_steps() / PARTS_OF_LIMIT / checker.steps_done().max(1);
    for case in cases {
        let Some(draws) = &case.draws else {
            continue;
        };
        let mut draw = draws.drawer.start(false);
        let runs = case.runs.min(MOST_RUNS).min(affordable_runs as u64);
        if let Some(error) = (1..runs).find_map(|run| draw(run).err()) {
            checker.report(*error);
            return;
        }
    }
}
