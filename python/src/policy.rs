//! Makes a policy that is written in Python one of the library's.

use std::sync::{Arc, Mutex, MutexGuard};

use banditsim::StopSignal;
use pyo3::exceptions::{PyIndexError, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;

use crate::turn::Turn;

/// How a simulation is ended early, by Ctrl-C or by an exception in a policy.
#[derive(Default)]
pub struct Outcome {
    pub stop: StopSignal,
    first_exception: Mutex<Option<PyErr>>,
}

impl Outcome {
    pub fn take_exception(&self) -> Option<PyErr> {
        self.first_exception().take()
    }

    fn first_exception(&self) -> MutexGuard<'_, Option<PyErr>> {
        let lock = self.first_exception.lock();
        lock.expect("nothing panics while it is locked")
    }

    /// Calls into Python, unless the simulation is stopping. An exception stops it.
    fn call<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.stop.is_stopped() {
            return None;
        }
        match Python::attach(work) {
            Ok(value) => Some(value),
            Err(exception) => {
                self.first_exception().get_or_insert(exception);
                self.stop.stop();
                None
            }
        }
    }
}

pub struct PythonPolicy {
    name: Arc<str>,
    /// The policy's bound method. There is none if the simulation stopped before it was made.
    choose: Option<Py<PyAny>>,
    outcome: Arc<Outcome>,
}

impl PythonPolicy {
    /// A function that makes the policy of one run, by calling `start`.
    pub fn starter(
        name: &str,
        start: Py<PyAny>,
        outcome: &Arc<Outcome>,
    ) -> impl Fn() -> Self + use<> {
        let name: Arc<str> = name.into();
        let outcome = Arc::clone(outcome);
        move || Self {
            name: Arc::clone(&name),
            choose: outcome.call(|py| start.call0(py)?.getattr(py, intern!(py, "choose"))),
            outcome: Arc::clone(&outcome),
        }
    }

    fn ask(&self, choose: &Bound<'_, PyAny>, turn: &mut banditsim::Turn<'_>) -> PyResult<usize> {
        let arms = turn.arms();
        let answer = Turn::lend(choose.py(), turn, |turn| choose.call1((turn,)))?;
        let complaint = || {
            let last = arms - 1;
            format!(
                "`choose` of the policy `{}` must return an arm's number, from 0 to {last}, \
                 and it returned {answer:?}",
                self.name
            )
        };
        let Ok(number) = answer.extract::<i64>() else {
            return Err(PyTypeError::new_err(complaint()));
        };
        let arm = usize::try_from(number).ok().filter(|&arm| arm < arms);
        arm.ok_or_else(|| PyIndexError::new_err(complaint()))
    }
}

impl banditsim::Policy for PythonPolicy {
    fn choose(&mut self, turn: &mut banditsim::Turn<'_>) -> usize {
        // Once the simulation is stopping any arm will do, since it ends after this pull.
        let Some(choose) = &self.choose else { return 0 };
        let arm = self.outcome.call(|py| self.ask(choose.bind(py), turn));
        arm.unwrap_or(0)
    }
}
