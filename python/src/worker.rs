//! Does long work on another thread, while the caller's thread waits for it and for Ctrl-C.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use banditsim::StopSignal;
use pyo3::prelude::*;

/// The time between two looks for a signal.
pub const TICK: Duration = Duration::from_millis(50);
/// How long the work has to end once it is told to stop. Work that cannot be stopped, such as the
/// reading of a log, is then left to end alone.
const TIME_TO_STOP: Duration = Duration::from_millis(250);
/// As much as the command's main thread has.
const STACK_BYTES: usize = 8 << 20;

/// Waits for `work` without the interpreter's lock. If a signal's handler raises an exception
/// meanwhile, this gives `stop` and passes the exception on.
pub fn wait_for<T: Send + 'static>(
    py: Python<'_>,
    stop: &StopSignal,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    // Nothing is ever sent. The channel closes when the work returns or panics.
    let (working, finished) = mpsc::channel::<()>();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let _working = working;
            work()
        })?;
    py.detach(move || {
        while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            if let Err(interruption) = Python::attach(|py| py.check_signals()) {
                stop.stop();
                let _ = finished.recv_timeout(TIME_TO_STOP);
                return Err(interruption);
            }
        }
        Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Like [`wait_for`], for work that has no way to stop.
pub fn wait_or_leave<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    wait_for(py, &StopSignal::default(), work)
}

/// The threads of one simulation. None outlasts it, since a forked process would inherit a pool
/// without its threads, and wait on it for ever.
#[derive(Clone, Copy)]
pub struct Pool {
    /// With none given, there is one for each core.
    pub threads: Option<usize>,
    pub calls_python: bool,
}

impl Pool {
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        let serve = |thread: rayon::ThreadBuilder| {
            if self.calls_python {
                // This keeps one Python thread alive, where each call would make a new one.
                Python::attach(|py| py.detach(|| thread.run()));
            } else {
                thread.run();
            }
        };
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0))
            .stack_size(STACK_BYTES)
            .build_scoped(serve, |pool| pool.install(work))
            .map_err(|error| std::io::Error::other(error).into())
    }
}
