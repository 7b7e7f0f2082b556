//! Checks, solves and runs scenarios, and renders their results.

use std::path::PathBuf;
use std::sync::Arc;

use banditsim::{Format, RenderedDiagnostic, Reports, ScenarioError, StopSignal};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::scenario_error;
use crate::policy::{Outcome, PythonPolicy};
use crate::worker::{Pool, wait_for, wait_or_leave};

/// A diagnostic as the JSON of `check` has it, and as it is drawn.
type JsonAndText = (String, String);

fn json_and_text(diagnostics: &[RenderedDiagnostic]) -> Vec<JsonAndText> {
    let both = |diagnostic: &RenderedDiagnostic| {
        let json = serde_json::to_string(diagnostic).expect("a diagnostic is plain data");
        (json, diagnostic.text.clone())
    };
    diagnostics.iter().map(both).collect()
}

#[pyclass(module = "banditsim._native", frozen)]
pub struct ScenarioBuilder(banditsim::ScenarioBuilder);

#[pymethods]
impl ScenarioBuilder {
    #[staticmethod]
    fn from_text(text: &str) -> Self {
        Self(banditsim::ScenarioBuilder::from_text(text))
    }

    #[staticmethod]
    fn from_file(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        let read = wait_or_leave(py, move || banditsim::ScenarioBuilder::from_file(path))?;
        read.map(Self).map_err(|error| scenario_error(py, error))
    }

    fn with_inputs(&self, values: Vec<(String, String)>, logs: Vec<(String, Vec<u8>)>) -> Self {
        let mut builder = self.0.clone();
        for (name, expression) in values {
            builder = builder.set(&name, &expression);
        }
        for (path, bytes) in logs {
            builder = builder.log(&path, bytes);
        }
        Self(builder)
    }

    fn with_settings(
        &self,
        horizon: Option<u64>,
        runs: Option<u64>,
        seed: Option<u64>,
        stepwise: bool,
    ) -> Self {
        let builder = self.0.clone();
        let builder = builder.horizon(horizon).runs(runs).seed(seed);
        Self(builder.stepwise(stepwise))
    }

    fn check(&self, py: Python<'_>) -> PyResult<Vec<JsonAndText>> {
        let builder = self.0.clone();
        let checked = wait_or_leave(py, move || builder.check())?;
        let diagnostics = checked.map_err(|error| scenario_error(py, error))?;
        Ok(json_and_text(&diagnostics))
    }

    /// Each of `policies` is a name, and a function that makes a policy for one run.
    fn build(&self, py: Python<'_>, policies: Vec<(String, Py<PyAny>)>) -> PyResult<Scenario> {
        let builder = self.0.clone();
        let built = wait_or_leave(py, move || builder.build())?;
        let mut scenario = built.map_err(|error| scenario_error(py, error))?;
        let outcome = Arc::new(Outcome::default());
        let calls_python = !policies.is_empty();
        for (name, start) in policies {
            if scenario.has_policy(&name) {
                let message = format!("the scenario has a policy named `{name}` already");
                return Err(PyValueError::new_err(message));
            }
            scenario = scenario.with_policy(&name, PythonPolicy::starter(&name, start, &outcome));
        }
        Ok(Scenario {
            checked: Arc::new(scenario),
            outcome,
            calls_python,
        })
    }
}

/// It is made for one call of `run` or `solve`. Once it has been stopped, it stays so.
#[pyclass(module = "banditsim._native", frozen)]
pub struct Scenario {
    pub checked: Arc<banditsim::Scenario>,
    outcome: Arc<Outcome>,
    calls_python: bool,
}

#[pymethods]
impl Scenario {
    fn warnings(&self) -> Vec<JsonAndText> {
        json_and_text(self.checked.diagnostics())
    }

    fn solve(&self, py: Python<'_>) -> PyResult<Results> {
        self.results_of(py, None, banditsim::Scenario::solve_until)
    }

    fn run(&self, py: Python<'_>, threads: Option<usize>) -> PyResult<Results> {
        self.results_of(py, threads, banditsim::Scenario::run_until)
    }
}

impl Scenario {
    fn results_of(
        &self,
        py: Python<'_>,
        threads: Option<usize>,
        work: fn(&banditsim::Scenario, &StopSignal) -> Result<banditsim::Results, ScenarioError>,
    ) -> PyResult<Results> {
        let pool = Pool {
            // More threads would only take turns at the interpreter's lock, and in no fixed order.
            threads: threads.or(self.calls_python.then_some(1)),
            calls_python: self.calls_python,
        };
        let scenario = Arc::clone(&self.checked);
        let stop = self.outcome.stop.clone();
        let in_pool = move || pool.run(|| work(&scenario, &stop));
        let results = wait_for(py, &self.outcome.stop, in_pool)??;
        if let Some(exception) = self.outcome.take_exception() {
            return Err(exception);
        }
        Ok(Results {
            scenario: Arc::clone(&self.checked),
            results: Arc::new(results.map_err(|error| scenario_error(py, error))?),
        })
    }
}

#[pyclass(module = "banditsim._native", frozen)]
pub struct Results {
    scenario: Arc<banditsim::Scenario>,
    results: Arc<banditsim::Results>,
}

#[pymethods]
impl Results {
    fn failed_expectations(&self) -> Vec<String> {
        self.results.failed_expectations.clone()
    }

    fn render(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let format = match format {
            "text" => Format::Text,
            "json" => Format::Json,
            "csv" => Format::Csv,
            "markdown" => Format::Markdown,
            "latex" => Format::Latex,
            "html" => Format::Html,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "there is no format {format:?}; use text, json, csv, markdown, latex or html"
                )));
            }
        };
        self.with_reports(py, move |reports| reports.render(format))
    }

    fn names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.with_reports(py, |reports| reports.names())
    }

    fn json(&self, py: Python<'_>, name: String) -> PyResult<Option<String>> {
        self.with_reports(py, move |reports| reports.json(&name))
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<Vec<PathBuf>> {
        let saved = self.with_reports(py, move |reports| reports.save(folder))?;
        saved.map_err(|error| scenario_error(py, error))
    }
}

impl Results {
    fn with_reports<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Reports<'_>) -> T + Send + 'static,
    ) -> PyResult<T> {
        let scenario = Arc::clone(&self.scenario);
        let results = Arc::clone(&self.results);
        wait_or_leave(py, move || work(Reports::new(&scenario, &results)))
    }
}
