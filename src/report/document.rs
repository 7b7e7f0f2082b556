//! Chooses the layout of each report, and writes the reports out.

use std::io::{self, Write};

use super::figure::{Document, Figure};
use super::footnotes::Footnotes;
use super::lazy::Lazy;
use super::render::{self, Format};
use super::{
    allocation, blocks, budgets, comparison, curve_plot, each_run, frontier, growth, solution,
    sweep_plot, trace,
};
use crate::experiment::{ReportResults, Results};

/// Writes every report. `source` is the scenario's text, which a web page carries along.
pub fn write_all(
    out: &mut dyn Write,
    results: &Results,
    source: &str,
    format: Format,
) -> io::Result<()> {
    let document = Document {
        title: results.title.as_deref(),
        source,
        figures: Lazy::new(move || {
            let mut footnotes = Footnotes::of(results);
            let reports = results.reports.iter();
            reports.map(move |report| footnotes.without_repeats(figure_on_page(results, report)))
        }),
    };
    render::write_document(out, &document, format)
}

/// What `run` prints by default.
pub fn text(results: &Results) -> String {
    render::to_string(|out| write_all(out, results, "", Format::Text))
}

/// One report as it stands among the others.
fn figure_on_page<'a>(results: &'a Results, report: &'a ReportResults) -> Figure<'a> {
    let whole = figure(results, report);
    match report {
        ReportResults::EachRun {
            file: Some(file), ..
        } => each_run::preview(results, whole, file),
        _ => whole,
    }
}

/// One report, with all the cases in it.
pub fn figure<'a>(results: &'a Results, report: &'a ReportResults) -> Figure<'a> {
    match *report {
        ReportResults::Solution => solution::figure(results),
        ReportResults::Comparison(ref metrics) => comparison::figure(results, metrics),
        ReportResults::EachRun { ref metrics, .. } => each_run::figure(results, metrics),
        ReportResults::Budgets(ref by_case) => budgets::figure(results, by_case),
        ReportResults::Allocation => allocation::figure(results),
        ReportResults::Blocks => blocks::figure(results),
        ReportResults::Growth { metric, ref curves } => growth::figure(results, metric, curves),
        ReportResults::Traces(ref traces) => trace::figure(results, traces),
        ReportResults::CurvePlot {
            metric,
            run,
            log_scale,
            ref curves,
        } => curve_plot::figure(results, metric, run, log_scale, curves),
        ReportResults::SweepPlot {
            subject,
            sweep,
            log_scale,
        } => sweep_plot::figure(results, subject, sweep, log_scale),
        ReportResults::FrontierPlot { log_scale } => frontier::figure(results, log_scale),
    }
}
