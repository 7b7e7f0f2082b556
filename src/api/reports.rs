//! Gives a program the reports that the command prints and saves.

use std::path::{Path, PathBuf};

use super::scenario::{Scenario, ScenarioError};
use crate::experiment::Results;
use crate::files::OutputFolder;
use crate::report::{self, Format, render};

/// A scenario's results, laid out as its `report` statements ask.
///
/// ```
/// use banditsim::{Format, Reports, Scenario};
///
/// let scenario = Scenario::parse("budget unlimited\narm a reward bernoulli(0.5)")?;
/// let results = scenario.solve()?;
/// let page = Reports::new(&scenario, &results).render(Format::Html);
/// assert!(page.contains("<h2>Solution</h2>"));
/// # Ok::<(), banditsim::ScenarioError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Reports<'a> {
    scenario: &'a Scenario,
    results: &'a Results,
}

impl<'a> Reports<'a> {
    /// The `results` must be those of this `scenario`.
    pub fn new(scenario: &'a Scenario, results: &'a Results) -> Self {
        Self { scenario, results }
    }

    /// What the command prints in this format.
    pub fn render(self, format: Format) -> String {
        render::to_string(|out| report::write_results(out, self.results, &self.source(), format))
    }

    /// The name of each report, such as `comparison`, or `plot_2` for a second plot. The solution,
    /// the comparison and the allocation are among them even if the scenario does not ask for them.
    pub fn names(self) -> Vec<String> {
        let figures = report::named_figures(self.results);
        figures.map(|(name, _)| name).collect()
    }

    /// The report of this name as it would be saved in JSON, if there is such a report.
    pub fn json(self, name: &str) -> Option<String> {
        let mut figures = report::named_figures(self.results);
        let (_, figure) = figures.find(|(own, _)| own == name)?;
        let json = render::FigureJson::new(figure);
        Some(render::to_string(|out| render::write_json(out, &json)))
    }

    /// Writes into `folder` the files that `report … to` names, and gives their paths. Like the
    /// command, it never replaces the scenario or a log. A mere solution has no such files.
    pub fn save(self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, ScenarioError> {
        if !self.results.cases[0].is_simulated {
            return Ok(Vec::new());
        }
        let origin = &self.scenario.origin;
        let file = origin.file.clone().unwrap_or_default();
        let folder = OutputFolder::new(&file, Some(folder.as_ref()), &origin.logs_read);
        let source = self.source();
        let mut paths = Vec::new();
        for output in &self.scenario.checked.outputs {
            let saved = folder.save(output, |out| {
                report::write_saved(out, self.results, output, &source)
            });
            paths.push(saved.map_err(|refusal| self.scenario.failure(*refusal))?);
        }
        Ok(paths)
    }

    fn source(self) -> String {
        let origin = &self.scenario.origin;
        origin.changes.noted_above(&origin.source.text)
    }
}
