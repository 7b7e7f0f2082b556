//! Keeps a fork apart from every call of a store, and tells a child process from its parent.
//!
//! A child has only the thread that forked. A lock that another thread held would stay locked in it
//! for ever, so a fork waits for the calls under way and holds new ones back. That is done with
//! counters, which unlike a lock can be reset in the child.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::Duration;

const PAUSE: Duration = Duration::from_micros(200);

static CALLS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static FORKS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static GENERATION: AtomicUsize = AtomicUsize::new(0);

/// No fork happens while one of these is alive.
pub struct NoFork(());

impl NoFork {
    pub fn wait() -> Self {
        loop {
            CALLS_UNDER_WAY.fetch_add(1, SeqCst);
            let attempt = Self(());
            if FORKS_UNDER_WAY.load(SeqCst) == 0 {
                return attempt;
            }
            drop(attempt);
            thread::sleep(PAUSE);
        }
    }
}

impl Drop for NoFork {
    fn drop(&mut self) {
        CALLS_UNDER_WAY.fetch_sub(1, SeqCst);
    }
}

/// Returns once no call is under way. None begins until the fork has ended.
pub fn begin() {
    FORKS_UNDER_WAY.fetch_add(1, SeqCst);
    while CALLS_UNDER_WAY.load(SeqCst) > 0 {
        thread::sleep(PAUSE);
    }
}

pub fn end_in_parent() {
    FORKS_UNDER_WAY.fetch_sub(1, SeqCst);
}

pub fn end_in_child() {
    CALLS_UNDER_WAY.store(0, SeqCst);
    FORKS_UNDER_WAY.store(0, SeqCst);
    GENERATION.fetch_add(1, SeqCst);
}

/// How many forks lie between this process and the one that imported the package. It is much
/// quicker to read than the process's id.
#[inline]
pub fn generation() -> usize {
    GENERATION.load(SeqCst)
}
