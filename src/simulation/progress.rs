//! A counter of the work done, which a progress bar reads while the threads add to it.

use std::sync::atomic::{AtomicU64, Ordering};

use super::stop::StopSignal;

/// All that passes between a simulation and other threads while it lasts.
#[derive(Default)]
pub struct Progress {
    /// It counts thousandths of a run.
    done: AtomicU64,
    pub stop: StopSignal,
}

impl Progress {
    pub const PER_RUN: u64 = 1_000;

    pub fn until(stop: &StopSignal) -> Self {
        Self {
            done: AtomicU64::new(0),
            stop: stop.clone(),
        }
    }

    pub fn done(&self) -> u64 {
        self.done.load(Ordering::Relaxed)
    }

    pub(super) fn advance(&self, work: u64) {
        self.done.fetch_add(work, Ordering::Relaxed);
    }
}

/// Adds one run's work to the counter as the run goes on. What is left is added when this is
/// dropped, so the run counts exactly once, even if it fails or is given up.
pub(super) struct RunProgress<'a> {
    progress: &'a Progress,
    work: u64,
    counted: u64,
}

impl<'a> RunProgress<'a> {
    pub fn new(progress: &'a Progress, work: u64) -> Self {
        Self {
            progress,
            work,
            counted: 0,
        }
    }

    pub fn reach(&mut self, period: u64, horizon: u64) {
        let done = self.work * period / horizon;
        self.progress.advance(done - self.counted);
        self.counted = done;
    }
}

impl Drop for RunProgress<'_> {
    fn drop(&mut self) {
        self.progress.advance(self.work - self.counted);
    }
}
