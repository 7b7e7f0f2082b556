//! A bandit on a store, which is closed before a fork and opened again by its next call.
//!
//! SQLite shares its locks among all of a process's connections to a file, and a child does not
//! inherit them. So even one forgotten connection in a child would leave its new ones unprotected.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use banditsim::{Bandit, BanditError, Scenario, StoreFault};
use pyo3::prelude::*;

use crate::fork::{self, NoFork};
use crate::worker::TICK;

/// How long a call waits for a store that another program has locked.
const PATIENCE: Duration = Duration::from_secs(10);

static ALL_STORES: Mutex<Vec<Weak<Store>>> = Mutex::new(Vec::new());

pub struct Store {
    pub path: PathBuf,
    /// There is none while the store is closed.
    bandit: Mutex<Option<Bandit>>,
}

impl Store {
    /// With a scenario, it starts the store from that.
    pub fn open(path: PathBuf, scenario: Option<&Scenario>) -> Result<Arc<Self>, BanditError> {
        let _no_fork = NoFork::wait();
        let bandit = match scenario {
            Some(scenario) => Bandit::start(&path, scenario)?,
            None => Bandit::open(&path)?,
        };
        let store = Arc::new(Self {
            path,
            bandit: Mutex::new(Some(bandit)),
        });
        let mut all = locked(&ALL_STORES);
        all.retain(|store| store.strong_count() > 0);
        all.push(Arc::downgrade(&store));
        Ok(store)
    }

    /// Makes a call without the interpreter's lock. While the store is locked it tries again and
    /// again, and between two tries a signal's handler may raise an exception.
    pub fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl Fn(&Bandit) -> Result<T, BanditError> + Sync,
    ) -> PyResult<Result<T, BanditError>> {
        let start = Instant::now();
        loop {
            match py.detach(|| Bandit::with_patience(TICK, || self.try_call(&work))) {
                Err(BanditError::Store {
                    fault: StoreFault::Locked,
                    ..
                }) if start.elapsed() < PATIENCE => py.check_signals()?,
                outcome => return Ok(outcome),
            }
        }
    }

    fn try_call<T>(
        &self,
        work: impl FnOnce(&Bandit) -> Result<T, BanditError>,
    ) -> Result<T, BanditError> {
        let _no_fork = NoFork::wait();
        match &mut *locked(&self.bandit) {
            Some(bandit) => work(bandit),
            closed => work(closed.insert(Bandit::open(&self.path)?)),
        }
    }

    pub fn close(&self) {
        let _no_fork = NoFork::wait();
        *locked(&self.bandit) = None;
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// This keeps the interpreter's lock, so that two threads that fork cannot be here at once.
#[pyfunction]
pub fn before_fork() {
    fork::begin();
    for store in locked(&ALL_STORES).iter().filter_map(Weak::upgrade) {
        *locked(&store.bandit) = None;
    }
}

#[pyfunction]
pub fn after_fork_in_parent() {
    fork::end_in_parent();
}

#[pyfunction]
pub fn after_fork_in_child() {
    fork::end_in_child();
}
