//! The native module of the Python package. It only carries calls and errors between Python and
//! the library, and `python/banditsim` gives it its public form.

#![deny(unsafe_code)]

mod bandit;
mod errors;
mod fork;
mod policy;
mod scenario;
mod store;
mod turn;
mod worker;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::bandit::{Bandit, Receipt, Ticket};
    #[pymodule_export]
    use crate::scenario::{Results, Scenario, ScenarioBuilder};
    #[pymodule_export]
    use crate::store::{after_fork_in_child, after_fork_in_parent, before_fork};
    #[pymodule_export]
    use crate::turn::Turn;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `banditsim` command, and gives its exit status.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| banditsim::main(arguments))
    }
}
