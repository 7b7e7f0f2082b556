//! Lets another thread end a simulation early.
//!
//! A stopped simulation has no results, so it unwinds from wherever it is. That spares every loop
//! and every sum of runs a second way to end.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops [`Scenario::run_until`](crate::Scenario::run_until) from another thread. A clone is the
/// same signal.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(Arc<AtomicBool>);

/// What a simulation unwinds with.
struct Stopped;

impl StopSignal {
    /// Gives the signal. It cannot be taken back.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the signal has been given.
    #[inline(always)]
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Leaves for [`Self::unless_stopped`] if the signal has been given.
    #[inline(always)]
    pub(crate) fn obey(&self) {
        if self.is_stopped() {
            unwind();
        }
    }

    /// What `work` gives, unless it obeys a signal first.
    pub(crate) fn unless_stopped<T>(work: impl FnOnce() -> T) -> Option<T> {
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(value) => Some(value),
            Err(cause) if cause.is::<Stopped>() => None,
            Err(panic) => resume_unwind(panic),
        }
    }
}

/// Unlike a panic, this prints nothing.
#[cold]
#[inline(never)]
fn unwind() -> ! {
    resume_unwind(Box::new(Stopped))
}
