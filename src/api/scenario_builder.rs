//! Checks a scenario with other values, other settings or logs in memory.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::changes::Assignment;
use super::origin::Origin;
use super::scenario::{Scenario, ScenarioError};
use crate::diagnostic::RenderedDiagnostic;
use crate::experiment::open_diagnostics;
use crate::interpret::Analysis;
use crate::model::MAX_HORIZON;
use crate::simulation::MAX_RUNS;
use crate::text::grouped;

/// A scenario's text, with the changes that the command's options would make.
///
/// ```
/// use banditsim::ScenarioBuilder;
///
/// let text = r#"let money = 1
///               budget money
///               arms from "calls.csv"(name = "model", cost = "usd", reward = "score")"#;
/// let scenario = ScenarioBuilder::from_text(text)
///     .set("money", "2")
///     .log("calls.csv", "model,usd,score\nsmall,1,0.25\nlarge,3,0.75")
///     .build()?;
/// assert_eq!(scenario.solve()?.cases[0].optimum, 0.5);
/// # Ok::<(), banditsim::ScenarioError>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ScenarioBuilder {
    origin: Origin,
    /// Each name to set, with its expression.
    values: Vec<(String, String)>,
    logs: BTreeMap<String, Arc<Vec<u8>>>,
}

impl ScenarioBuilder {
    /// Starts from a scenario's text. Logs are looked for relative to the current folder.
    pub fn from_text(text: &str) -> Self {
        Self::new(Origin::of_text(text))
    }

    /// Starts from a `.bandit` file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Ok(Self::new(Origin::of_file(path.as_ref())?))
    }

    fn new(origin: Origin) -> Self {
        Self {
            origin,
            values: Vec::new(),
            logs: BTreeMap::new(),
        }
    }

    /// Gives a `let` or a `sweep` the value of an expression, such as `0.3` or `[1, 2, 4]`.
    pub fn set(mut self, name: &str, expression: &str) -> Self {
        self.values.push((name.into(), expression.into()));
        self
    }

    /// The periods in a run, in place of the scenario's.
    pub fn horizon(mut self, horizon: impl Into<Option<u64>>) -> Self {
        self.origin.changes.horizon = horizon.into();
        self
    }

    /// The runs of each policy, in place of the scenario's.
    pub fn runs(mut self, runs: impl Into<Option<u64>>) -> Self {
        self.origin.changes.runs = runs.into();
        self
    }

    /// The seed, in place of the scenario's.
    pub fn seed(mut self, seed: impl Into<Option<u64>>) -> Self {
        self.origin.changes.seed = seed.into();
        self
    }

    /// Whether to make every decision from scratch, with no leaps.
    pub fn stepwise(mut self, stepwise: bool) -> Self {
        self.origin.changes.stepwise = stepwise;
        self
    }

    /// Reads `bytes` in place of the log whose path the scenario spells just as `path` does.
    pub fn log(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.logs.insert(path.into(), Arc::new(bytes.into()));
        self
    }

    /// Every error and warning, as `banditsim check` reports them.
    pub fn check(self) -> Result<Vec<RenderedDiagnostic>, ScenarioError> {
        let (origin, analysis) = self.analyse()?;
        let diagnostics = open_diagnostics(&analysis);
        let render = |diagnostic| RenderedDiagnostic::new(diagnostic, &origin.source);
        Ok(diagnostics.iter().map(render).collect())
    }

    /// Checks the scenario, and refuses it if it has an error.
    pub fn build(self) -> Result<Scenario, ScenarioError> {
        let (origin, analysis) = self.analyse()?;
        Scenario::new(origin, analysis)
    }

    fn analyse(self) -> Result<(Origin, Analysis), ScenarioError> {
        let mut origin = self.origin;
        check_count("horizon", origin.changes.horizon, MAX_HORIZON)?;
        check_count("runs", origin.changes.runs, MAX_RUNS)?;
        for (name, expression) in &self.values {
            let assignment = Assignment::new(name, expression).map_err(|mistake| {
                ScenarioError::Setting(format!("the value of `{name}` is wrong: {mistake}"))
            })?;
            origin.changes.set.push(assignment);
        }

        let mut logs = origin.logs().with_files_in_memory(self.logs);
        let analysis = origin.analyse(&mut logs);
        // A scenario with errors may have stopped short of the names and the logs in question.
        if analysis.scenario.is_some() {
            let names = origin.changes.check_names_are_declared(&analysis, "`set`");
            names.map_err(ScenarioError::Setting)?;
            if let Some(path) = logs.unread_file_in_memory() {
                return Err(ScenarioError::Setting(format!(
                    "the scenario reads no log {path:?}; spell its path just as the scenario does"
                )));
            }
        }
        Ok((origin, analysis))
    }
}

fn check_count(name: &str, count: Option<u64>, most: u64) -> Result<(), ScenarioError> {
    if count.is_some_and(|count| !(1..=most).contains(&count)) {
        let message = format!("`{name}` must be from 1 to {}", grouped(most));
        return Err(ScenarioError::Setting(message));
    }
    Ok(())
}

impl fmt::Debug for ScenarioBuilder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("ScenarioBuilder")
            .field("name", &self.origin.source.name)
            .finish_non_exhaustive()
    }
}
