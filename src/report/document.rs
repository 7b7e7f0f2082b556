//! Chooses the layout of each report, and writes the reports out.

use std::io::{self, Write};

use super::chart::with_axes;
use super::figure::{Document, Figure};
use super::footnotes::Footnotes;
use super::lazy::Lazy;
use super::render::{self, Format};
use super::{
    allocation, blocks, budgets, comparison, confidence, curve_plot, each_run, first_run, frontier,
    growth, metric_table, solution, sweep_plot, trace,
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
    let figure = layout(results, report);
    match report {
        ReportResults::Solution => confidence::add_to_solution(figure, results),
        _ => figure.with_notes(confidence::caution(results)),
    }
}

fn layout<'a>(results: &'a Results, report: &'a ReportResults) -> Figure<'a> {
    match *report {
        ReportResults::Solution => first_run::marked(results, solution::figure(results)),
        ReportResults::Comparison(ref metrics) => comparison::figure(results, metrics),
        ReportResults::EachRun {
            ref metrics,
            ref drawn,
            ..
        } => each_run::figure(results, metrics, drawn),
        ReportResults::Budgets(ref by_case) => {
            first_run::marked(results, budgets::figure(results, by_case))
        }
        ReportResults::Table(metric) => metric_table::figure(results, metric),
        ReportResults::Allocation => allocation::figure(results),
        ReportResults::Blocks => blocks::figure(results),
        ReportResults::Growth { metric, ref curves } => growth::figure(results, metric, curves),
        ReportResults::Traces(ref traces) => trace::figure(results, traces),
        ReportResults::CurvePlot {
            metric,
            run,
            ref axes,
            ref curves,
        } => with_axes(curve_plot::figure(results, metric, run, curves), axes),
        ReportResults::SweepPlot {
            subject,
            sweep,
            ref axes,
        } => with_axes(sweep_plot::figure(results, subject, sweep), axes),
        ReportResults::FrontierPlot(ref axes) => {
            let frontier = frontier::figure(results, axes.log_x || axes.log_y);
            with_axes(first_run::marked(results, frontier), axes)
        }
    }
}
