//! Turns the library's errors into the exceptions of `banditsim.errors`.

use banditsim::{BanditError, ScenarioError, StoreFault};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

/// An exception of the class that has this name.
pub fn exception<'py>(py: Python<'py>, class: &str, arguments: impl PyCallArgs<'py>) -> PyErr {
    let module = py.import("banditsim.errors");
    match module.and_then(|module| module.call_method1(class, arguments)) {
        Ok(exception) => PyErr::from_value(exception),
        Err(error) => error,
    }
}

pub fn scenario_error(py: Python<'_>, error: ScenarioError) -> PyErr {
    match error {
        ScenarioError::Refused { codes, text } => exception(py, "ScenarioError", (text, codes)),
        ScenarioError::Unreadable(cause) => cause.into(),
        ScenarioError::Setting(message) => PyValueError::new_err(message),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

#[cold]
pub fn bandit_error(py: Python<'_>, error: &BanditError) -> PyErr {
    let position = match error {
        BanditError::InRecord { position, .. } => Some(*position),
        _ => None,
    };
    exception(py, class_of(error), (error.to_string(), position))
}

fn class_of(error: &BanditError) -> &'static str {
    match error {
        BanditError::Setup(_) => "SetupError",
        BanditError::Policy(_) => "PolicyError",
        BanditError::Reward { .. } => "RewardError",
        BanditError::Bill(_) => "BillError",
        BanditError::UnknownTicket(_) => "UnknownTicketError",
        BanditError::ForgottenTicket(_) => "ForgottenTicketError",
        BanditError::NotPulled(_) => "NotPulledError",
        BanditError::AlreadyPulled(_) => "AlreadyPulledError",
        BanditError::Conflict { .. } => "ConflictError",
        BanditError::Finished => "FinishedError",
        BanditError::InRecord { cause, .. } => class_of(cause),
        BanditError::Store { fault, .. } => match fault {
            StoreFault::Missing => "MissingStoreError",
            StoreFault::NotAStore => "NotAStoreError",
            StoreFault::Newer => "NewerStoreError",
            StoreFault::Damaged => "DamagedStoreError",
            StoreFault::Locked => "LockedStoreError",
            StoreFault::DiskFull => "DiskFullError",
            _ => "StoreError",
        },
        _ => "BanditError",
    }
}
