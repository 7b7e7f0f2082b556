//! Checks and runs a scenario from Rust.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use crate::catalogue::Report;
use crate::diagnostic::{Diagnostic, Palette, Source, Span};
use crate::experiment::{Pace, Results, failed_expectations, simulate};
use crate::files::{self, FileLogs};
use crate::interpret::{self, Overrides, analyse};
use crate::live::{self, BanditError, Launch};
use crate::policy::{Custom, Policy};
use crate::report;
use crate::simulation::{AnyPolicySpec, Progress};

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
    checked: interpret::Scenario,
    source: Source,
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
        Self::check(Source::new("scenario", text), Path::new("."))
    }

    /// Reads and checks a `.bandit` file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ScenarioError> {
        let path = path.as_ref();
        let text = files::read_scenario(path)?;
        let source = Source::new(path.display().to_string(), text);
        Self::check(source, files::folder_of(path))
    }

    /// Logs are looked for relative to `folder`.
    fn check(source: Source, folder: &Path) -> Result<Self, ScenarioError> {
        let mut logs = FileLogs::in_folder(folder);
        let analysis = analyse(&source.text, &Overrides::default(), &mut logs);
        let Some(checked) = analysis.scenario else {
            return Err(ScenarioError::refused(&analysis.diagnostics, &source));
        };
        Ok(Self {
            checked,
            warnings: rendered(&analysis.diagnostics, &source),
            source,
        })
    }

    /// The check's warnings, as the command line shows them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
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

    /// Simulates every policy in every case, on all cores. It writes no file.
    pub fn run(&self) -> Result<Results, ScenarioError> {
        let mut results = simulate(&self.checked, Pace::Leaping, &Progress::default())
            .map_err(|error| ScenarioError::refused(&[*error], &self.source))?;
        let failures = failed_expectations(&self.checked, &results);
        results.failed_expectations = rendered(&failures, &self.source);
        results.text = report::text(&results);
        Ok(results)
    }
}

impl fmt::Debug for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Scenario")
            .field("name", &self.source.name)
            .finish_non_exhaustive()
    }
}
