//! What needs the feature `cli`: the results in any format, and single reports by name or as files.

use std::io::{self, Write};
use std::mem::discriminant;

use serde::Serialize;

use super::document::{figure, write_all};
use super::figure::{Document, Figure};
use super::lazy::Lazy;
use super::render::{self, FiguresJson, UniqueKeys};
use crate::experiment::{ReportResults, Results};
use crate::interpret::{FileFormat, Output};

/// The formats in which the command prints results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
#[allow(missing_docs, reason = "clap would put them in the help")]
pub enum Format {
    Text,
    Json,
    Csv,
    Markdown,
    Latex,
    Html,
}

/// Writes every report. `source` is the scenario's text, which a web page carries along.
pub fn write_results(
    out: &mut dyn Write,
    results: &Results,
    source: &str,
    format: Format,
) -> io::Result<()> {
    let format = match format {
        Format::Json => return write_results_json(out, results),
        Format::Text => render::Format::Text,
        Format::Csv => render::Format::Csv,
        Format::Markdown => render::Format::Markdown,
        Format::Latex => render::Format::Latex,
        Format::Html => render::Format::Html,
    };
    write_all(out, results, source, format)
}

/// The reports that the cases alone are enough for, whether or not a scenario asks for them.
static OF_ANY_RESULTS: [ReportResults; 3] = [
    ReportResults::Solution,
    ReportResults::Comparison(Vec::new()),
    ReportResults::Allocation,
];

/// The scenario's reports, named as in CSV, and then those that it has not asked for.
pub fn named_figures(results: &Results) -> impl Iterator<Item = (String, Figure<'_>)> {
    let has_policies = results.policies().next().is_some();
    let unasked = OF_ANY_RESULTS.iter().filter(move |&report| {
        let is_same_kind = |asked| discriminant(asked) == discriminant(report);
        let has_content = has_policies || matches!(report, ReportResults::Solution);
        has_content && !results.reports.iter().any(is_same_kind)
    });
    let mut names = UniqueKeys::default();
    results.reports.iter().chain(unasked).map(move |report| {
        let figure = figure(results, report);
        (names.claim(figure.kind), figure)
    })
}

/// Writes one report as a file of its own.
pub fn write_saved(
    out: &mut dyn Write,
    results: &Results,
    output: &Output,
    source: &str,
) -> io::Result<()> {
    let figure = figure(results, &results.reports[output.report]);
    let format = match output.format {
        FileFormat::Json => return render::write_json(out, &render::FigureJson::new(figure)),
        FileFormat::Svg => return out.write_all(render::svg_file(&figure).as_bytes()),
        FileFormat::Tikz => return out.write_all(render::tikz_file(&figure).as_bytes()),
        FileFormat::Text => render::Format::Text,
        FileFormat::Csv => render::Format::Csv,
        FileFormat::Markdown => render::Format::Markdown,
        FileFormat::Latex => render::Format::Latex,
        FileFormat::Html => render::Format::Html,
    };
    // Only a web page repeats the title. The other formats are pasted into something larger.
    let document = Document {
        title: results
            .title
            .as_deref()
            .filter(|_| format == render::Format::Html),
        source,
        figures: vec![figure].into(),
    };
    render::write_document(out, &document, format)
}

#[derive(Serialize)]
struct ResultsJson<'a> {
    #[serde(flatten)]
    results: &'a Results,
    /// None if nothing was simulated.
    #[serde(skip_serializing_if = "Option::is_none")]
    reports: Option<FiguresJson<'a>>,
}

/// Writes the JSON of `run` and `solve`: the results, and then the reports whose numbers they lack.
fn write_results_json(out: &mut dyn Write, results: &Results) -> io::Result<()> {
    let figures = Lazy::new(move || {
        let reports = results.reports.iter();
        reports
            .filter(|report| !repeats_the_cases(report))
            .map(move |report| figure(results, report))
    });
    let json = ResultsJson {
        results,
        reports: results.cases[0].is_simulated.then(|| FiguresJson(figures)),
    };
    render::write_json(out, &json)
}

fn repeats_the_cases(report: &ReportResults) -> bool {
    matches!(
        report,
        ReportResults::Solution | ReportResults::Comparison(_)
    )
}
