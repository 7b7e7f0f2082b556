//! Checks and runs a scenario from Rust.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use super::origin::Origin;
use crate::catalogue::Report;
use crate::diagnostic::{Diagnostic, Palette, RenderedDiagnostic, Source, Span};
use crate::experiment::{Results, failed_expectations, simulate, solve};
use crate::interpret::{self, Analysis};
use crate::live::{self, BanditError, Launch};
use crate::policy::{Custom, Policy};
use crate::report;
use crate::simulation::{AnyPolicySpec, Progress, StopSignal};

/// A scenario that has passed every check.
///
/// ```
/// use banditsim::Scenario;
///
/// let scenario = Scenario::parse(
///     "budget 5
///      arm cheap cost 4 reward bernoulli(0.5)
///      arm dear  cost 8 reward bernoulli(0.9)
///      policy sbp
///      runs 100",
/// )?;
/// let results = scenario.run()?;
/// let case = &results.cases[0];
/// assert_eq!(case.optimum, 0.6);
/// assert_eq!(case.policies[0].overspent, 0.0);
/// println!("{results}");
/// # Ok::<(), banditsim::ScenarioError>(())
/// ```
pub struct Scenario {
    pub(super) checked: interpret::Scenario,
    pub(super) origin: Origin,
    diagnostics: Vec<RenderedDiagnostic>,
    warnings: Vec<String>,
}

/// Why a scenario could not be read or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ScenarioError {
    /// The file could not be read.
    #[error("cannot read the scenario: {0}")]
    Unreadable(#[from] io::Error),
    /// The scenario has errors, or a policy failed in the middle of a run.
    #[error("{text}")]
    Refused {
        /// The code of each error, such as `instance::no_savings`.
        codes: Vec<&'static str>,
        /// The errors as the command line shows them.
        text: String,
    },
    /// What a [`ScenarioBuilder`](crate::ScenarioBuilder) was given makes no sense, or does not fit
    /// the scenario.
    #[error("{0}")]
    Setting(String),
    /// A [`StopSignal`] ended the simulation.
    #[error("the simulation was stopped")]
    Stopped,
}

impl ScenarioError {
    /// The errors among `diagnostics`, without the warnings.
    fn refused(diagnostics: &[Diagnostic], source: &Source) -> Self {
        let errors: Vec<&Diagnostic> = diagnostics.iter().filter(|one| one.is_error()).collect();
        Self::Refused {
            codes: errors.iter().map(|error| error.code.name()).collect(),
            text: rendered(errors, source).join("\n"),
        }
    }
}

/// Each diagnostic as the command line shows it, without colour.
fn rendered<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
    source: &Source,
) -> Vec<String> {
    diagnostics
        .into_iter()
        .map(|diagnostic| diagnostic.render(source, Palette::Plain))
        .collect()
}

impl Scenario {
    /// Checks a scenario's text. Logs are looked for relative to the current folder.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Self::check(Origin::of_text(text))
    }

    /// Reads and checks a `.bandit` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        Self::check(Origin::of_file(path.as_ref())?)
    }

    fn check(mut origin: Origin) -> Result<Self, ScenarioError> {
        let analysis = origin.analyse(&mut origin.logs());
        Self::new(origin, analysis)
    }

    pub(super) fn new(origin: Origin, analysis: Analysis) -> Result<Self, ScenarioError> {
        let source = &origin.source;
        let Some(checked) = analysis.scenario else {
            return Err(ScenarioError::refused(&analysis.diagnostics, source));
        };
        let render = |diagnostic| RenderedDiagnostic::new(diagnostic, source);
        let diagnostics: Vec<_> = analysis.diagnostics.iter().map(render).collect();
        Ok(Self {
            warnings: diagnostics.iter().map(|one| one.text.clone()).collect(),
            diagnostics,
            checked,
            origin,
        })
    }

    /// The check's warnings, as the command line shows them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The same warnings, with their codes and their places.
    pub fn diagnostics(&self) -> &[RenderedDiagnostic] {
        &self.diagnostics
    }

    /// Whether any case has a policy that the reports call by this name.
    pub fn has_policy(&self, name: &str) -> bool {
        let mut policies = self.checked.cases.iter().flat_map(|case| &case.policies);
        policies.any(|policy| policy.label == name)
    }

    /// Adds a policy of your own to every case, after those declared. `start` makes a fresh one for
    /// each run.
    ///
    /// ```
    /// use banditsim::{Policy, Scenario, Turn};
    ///
    /// /// Spends on the sample means, with a bonus that fades.
    /// struct Fading;
    ///
    /// impl Policy for Fading {
    ///     fn choose(&mut self, turn: &mut Turn) -> usize {
    ///         turn.spend(|turn, arm| {
    ///             let bonus = 1.0 / (1 + turn.pulls(arm)) as f64;
    ///             turn.mean(arm).unwrap_or(1.0) + bonus
    ///         })
    ///     }
    /// }
    ///
    /// let text = "budget 5
    ///             arm cheap cost 4 reward bernoulli(0.5)
    ///             arm dear  cost 8 reward bernoulli(0.9)
    ///             policy thompson
    ///             horizon 1_000
    ///             runs 50";
    /// let results = Scenario::parse(text)?.with_policy("fading", || Fading).run()?;
    /// let fading = &results.cases[0].policies[1];
    /// assert_eq!((fading.name.as_str(), fading.overspent), ("fading", 0.0));
    /// # Ok::<(), banditsim::ScenarioError>(())
    /// ```
    pub fn with_policy<P: Policy>(
        mut self,
        name: &str,
        start: impl Fn() -> P + Send + Sync + 'static,
    ) -> Self {
        let spec: Arc<dyn AnyPolicySpec> = Arc::new(Custom(start));
        for case in &mut self.checked.cases {
            case.policies.push(interpret::DeclaredPolicy {
                label: name.into(),
                template: name.into(),
                call: None,
                spec: Arc::clone(&spec),
                span: Span::default(),
            });
            // A scenario with no policy of its own would otherwise show nothing of this one.
            if !case.reports.iter().any(Report::needs_policy) {
                case.reports.push(Report::Comparison(Vec::new()));
            }
        }
        self
    }

    pub(super) fn launch(&self) -> Result<Launch, BanditError> {
        live::launch(&self.checked)
    }

    /// Finds the optimum of every case, and simulates nothing.
    pub fn solve(&self) -> Result<Results, ScenarioError> {
        self.solve_until(&StopSignal::default())
    }

    /// Like [`Self::solve`], which can take long if each run draws an instance of its own. It stops
    /// as [`Self::run_until`] does.
    pub fn solve_until(&self, stop: &StopSignal) -> Result<Results, ScenarioError> {
        self.results_of(|| solve(&self.checked, stop))
    }

    /// Simulates every policy in every case, on all cores. It writes no file.
    pub fn run(&self) -> Result<Results, ScenarioError> {
        self.run_until(&StopSignal::default())
    }

    /// Like [`Self::run`], but it fails with [`ScenarioError::Stopped`] soon after `stop` is given,
    /// even in the middle of a run. To stop it unwinds, so that needs `panic = "unwind"`.
    pub fn run_until(&self, stop: &StopSignal) -> Result<Results, ScenarioError> {
        let pace = self.origin.changes.pace();
        let progress = Progress::until(stop);
        let mut results = self.results_of(|| simulate(&self.checked, pace, &progress))?;
        let failures = failed_expectations(&self.checked, &results);
        results.failed_expectations = rendered(&failures, &self.origin.source);
        Ok(results)
    }

    fn results_of(
        &self,
        experiment: impl FnOnce() -> Result<Results, Box<Diagnostic>>,
    ) -> Result<Results, ScenarioError> {
        let outcome = StopSignal::unless_stopped(experiment).ok_or(ScenarioError::Stopped)?;
        let mut results = outcome.map_err(|error| self.failure(*error))?;
        results.text = report::text(&results);
        Ok(results)
    }

    /// The error for what goes wrong after the check.
    pub(super) fn failure(&self, error: Diagnostic) -> ScenarioError {
        ScenarioError::refused(&[error], &self.origin.source)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.origin.source.name)
            .finish_non_exhaustive()
    }
}
