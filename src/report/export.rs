//! What only the command writes: the JSON of the results, and reports that are saved as files.

use std::io::{self, Write};

use serde::Serialize;

use super::document::figure;
use super::figure::Document;
use super::lazy::Lazy;
use super::render::{self, FiguresJson, Format};
use crate::experiment::{ReportResults, Results};
use crate::interpret::FileFormat;

/// Writes one report as a file of its own.
pub fn write_saved(
    out: &mut dyn Write,
    results: &Results,
    report: &ReportResults,
    source: &str,
    format: FileFormat,
) -> io::Result<()> {
    let figure = figure(results, report);
    let format = match format {
        FileFormat::Json => return render::write_json(out, &render::FigureJson::new(figure)),
        FileFormat::Svg => return out.write_all(render::svg_file(&figure).as_bytes()),
        FileFormat::Tikz => return out.write_all(render::tikz_file(&figure).as_bytes()),
        FileFormat::Text => Format::Text,
        FileFormat::Csv => Format::Csv,
        FileFormat::Markdown => Format::Markdown,
        FileFormat::Latex => Format::Latex,
        FileFormat::Html => Format::Html,
    };
    // Only a web page repeats the title. The other formats are pasted into something larger.
    let document = Document {
        title: results.title.as_deref().filter(|_| format == Format::Html),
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
pub fn write_results_json(out: &mut dyn Write, results: &Results) -> io::Result<()> {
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
