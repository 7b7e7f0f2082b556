//! The calls of a live bandit. Those that are made for each request reach Python with no wrapper.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use banditsim::{BanditError, Record};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{bandit_error, exception};
use crate::fork;
use crate::scenario::Scenario;
use crate::store::Store;
use crate::worker::wait_or_leave;

/// One period's pull. Its arm's cap is held until the bill is recorded.
#[pyclass(module = "banditsim", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct Ticket {
    /// Tickets are numbered from 1, and no number is given twice.
    #[pyo3(get)]
    id: u64,
    name: Arc<str>,
    /// Whether no arm is safe or worth its cost. Nothing is then to be pulled or recorded.
    #[pyo3(get)]
    is_idle: bool,
}

#[pymethods]
impl Ticket {
    /// The name of the arm to pull, or "idle".
    #[getter]
    fn arm(&self) -> &str {
        &self.name
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let arm = PyString::new(py, &self.name).repr()?;
        Ok(format!("Ticket(id={}, arm={arm})", self.id))
    }
}

impl From<banditsim::Ticket> for Ticket {
    fn from(ticket: banditsim::Ticket) -> Self {
        Self {
            id: ticket.id,
            name: ticket.name,
            is_idle: ticket.arm.is_none(),
        }
    }
}

/// The answer to a record that was taken.
#[pyclass(module = "banditsim", frozen)]
pub struct Receipt {
    /// Whether the ticket's bill is above its cap. It is booked in full, and may leave a debt.
    #[pyo3(get)]
    over_cap: bool,
}

#[pymethods]
impl Receipt {
    fn __repr__(&self) -> String {
        let over_cap = if self.over_cap { "True" } else { "False" };
        format!("Receipt(over_cap={over_cap})")
    }
}

impl From<banditsim::Receipt> for Receipt {
    fn from(receipt: banditsim::Receipt) -> Self {
        Self {
            over_cap: receipt.over_cap,
        }
    }
}

/// A pull's id, arm, bill and reward, and when it was issued, in seconds since 1970.
type PullRow = (u64, String, Option<f64>, Option<f64>, f64);

/// A ticket's id, with its bill and its reward.
type RecordRow<'py> = (Bound<'py, PyAny>, Option<f64>, Option<f64>);

enum Home {
    Memory {
        bandit: Box<banditsim::Bandit>,
        /// That of the process which made it.
        generation: usize,
    },
    Store(Arc<Store>),
}

#[pyclass(module = "banditsim._native", frozen, subclass)]
pub struct Bandit(Home);

#[pymethods]
impl Bandit {
    #[new]
    fn new(
        py: Python<'_>,
        store: Option<PathBuf>,
        scenario: Option<&Bound<'_, Scenario>>,
    ) -> PyResult<Self> {
        let scenario = scenario.map(|scenario| Arc::clone(&scenario.get().checked));
        let home = wait_or_leave(py, move || match (store, scenario) {
            (Some(path), scenario) => Store::open(path, scenario.as_deref()).map(Home::Store),
            (None, Some(scenario)) => Ok(Home::Memory {
                bandit: Box::new(banditsim::Bandit::load(&scenario)?),
                generation: fork::generation(),
            }),
            (None, None) => Err(BanditError::Setup("give a store or a scenario".into())),
        })?;
        home.map(Self).map_err(|error| bandit_error(py, &error))
    }

    /// The path of the store, or None in memory.
    #[getter]
    fn store(&self) -> Option<&PathBuf> {
        match &self.0 {
            Home::Memory { .. } => None,
            Home::Store(store) => Some(&store.path),
        }
    }

    /// Starts a period, and holds the cap of the arm that is to be pulled in it.
    fn issue(&self, py: Python<'_>) -> PyResult<Ticket> {
        self.call(py, banditsim::Bandit::issue).map(Ticket::from)
    }

    /// Issues `count` tickets in one transaction. There are fewer only if a total runs out, or a
    /// formula fails, after the first.
    fn issue_many(&self, py: Python<'_>, count: usize) -> PyResult<Vec<Ticket>> {
        let tickets = self.call(py, |bandit| bandit.issue_many(count))?;
        Ok(tickets.into_iter().map(Ticket::from).collect())
    }

    /// Takes a ticket's bill, its reward or both. The bill replaces the hold, and a fixed cost
    /// needs none. The same value again changes nothing, and another value is an error.
    #[pyo3(signature = (id, bill=None, reward=None))]
    fn record(
        &self,
        id: &Bound<'_, PyAny>,
        bill: Option<f64>,
        reward: Option<f64>,
    ) -> PyResult<Receipt> {
        let number = ticket_id(id)?;
        let receipt = self.call(id.py(), |bandit| bandit.record(number, bill, reward))?;
        Ok(receipt.into())
    }

    /// Takes tuples of id, bill and reward: all of them, or none.
    fn record_all(&self, py: Python<'_>, records: &Bound<'_, PyAny>) -> PyResult<Vec<Receipt>> {
        let mut all = Vec::new();
        for row in records.try_iter()? {
            let (id, bill, reward): RecordRow = row?.extract()?;
            let id = ticket_id(&id)?;
            all.push(Record { id, bill, reward });
        }
        let receipts = self.call(py, |bandit| bandit.record_all(&all))?;
        Ok(receipts.into_iter().map(Receipt::from).collect())
    }

    /// Says that a ticket's pull never happened, which frees its hold. Its period still counts.
    fn cancel(&self, id: &Bound<'_, PyAny>) -> PyResult<()> {
        let number = ticket_id(id)?;
        self.call(id.py(), |bandit| bandit.cancel(number))
    }

    /// Lets go of the store's file, until the next call opens it again.
    fn close(&self, py: Python<'_>) {
        if let Home::Store(store) = &self.0 {
            py.detach(|| store.close());
        }
    }

    fn _status_json(&self, py: Python<'_>) -> PyResult<String> {
        let status = self.call(py, banditsim::Bandit::status)?;
        Ok(serde_json::to_string(&status).expect("a status is plain data"))
    }

    fn _pulls(&self, py: Python<'_>) -> PyResult<Vec<PullRow>> {
        self.call(py, |bandit| {
            let mut rows = Vec::new();
            bandit.log(|pull| {
                let since_1970 = pull.issued.duration_since(UNIX_EPOCH).unwrap_or_default();
                let issued_at = since_1970.as_millis() as f64 / 1e3;
                let arm = pull.name.to_string();
                rows.push((pull.id, arm, pull.bill, pull.reward, issued_at));
                ControlFlow::Continue(())
            })?;
            Ok(rows)
        })
    }
}

impl Bandit {
    /// A call in memory keeps the interpreter's lock, as to release it would take longer than the
    /// call does.
    #[inline]
    fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl Fn(&banditsim::Bandit) -> Result<T, BanditError> + Sync,
    ) -> PyResult<T> {
        let outcome = match &self.0 {
            Home::Memory { bandit, generation } if *generation == fork::generation() => {
                work(bandit)
            }
            Home::Memory { .. } => return Err(forked_copy(py)),
            Home::Store(store) => store.call(py, work)?,
        };
        outcome.map_err(|error| bandit_error(py, &error))
    }
}

#[cold]
fn forked_copy(py: Python<'_>) -> PyErr {
    let message = "this bandit is in the memory of the process that forked this one, and a copy \
                   would spend the same money again; to share one budget, use `Bandit.open` with \
                   a store";
    exception(py, "ForkedError", (message,))
}

/// A whole number that no id could be, such as −1, is an unknown ticket like any other.
#[inline]
fn ticket_id(id: &Bound<'_, PyAny>) -> PyResult<u64> {
    id.extract().map_err(|error: PyErr| {
        if !error.is_instance_of::<PyOverflowError>(id.py()) {
            return error;
        }
        let message = format!("there is no ticket {id}");
        exception(id.py(), "UnknownTicketError", (message,))
    })
}
