//! `report each_run`: the metrics of every single run, for the user's own statistics.

use std::collections::BTreeSet;

use super::figure::{Cell, Column, Figure, Table};
use super::lazy::Lazy;
use super::notes;
use super::table::{CaseRow, column, metric_column, table_of_cases, words};
use crate::experiment::{CaseResults, PolicyResults, Results};
use crate::simulation::{Aggregation, Metric};
use crate::text::{grouped, listed};

/// People see this many rows of a report that is saved to a file as well.
const ROWS_OF_PREVIEW: usize = 10;

pub fn figure<'a>(results: &'a Results, metrics: &'a [Metric]) -> Figure<'a> {
    let rows = move || {
        results.policies().flat_map(move |(case, policy)| {
            (0..case.runs).map(move |run| row(case, policy, run, metrics))
        })
    };
    let table = table_of_cases(results, columns(metrics), rows);
    Figure::new("each_run", "Each run", table)
        .with_notes(side_runs(results))
        .with_notes(notes::no_audit(results, metrics))
}

/// Cuts short what people see, since thousands of rows would bury the other reports on the page.
pub fn preview<'a>(results: &Results, mut figure: Figure<'a>, file: &str) -> Figure<'a> {
    let count: u64 = results.policies().map(|(case, _)| case.runs).sum();
    if count <= ROWS_OF_PREVIEW as u64 {
        return figure;
    }
    let rows = figure.table.rows.clone();
    figure.wide = Some(Table {
        columns: figure.table.columns.clone(),
        rows: Lazy::new(move || rows.iter().take(ROWS_OF_PREVIEW)),
    });
    figure.facts.push(format!(
        "The first {ROWS_OF_PREVIEW} of the {} rows for {file}.",
        grouped(count)
    ));
    figure
}

/// The columns that say which run a row is about, and then what was measured in it. They go with
/// the cells of `row`.
fn columns(metrics: &[Metric]) -> Vec<Column> {
    let mut columns = vec![column("policy"), column("run")];
    columns.extend(metrics.iter().copied().map(metric_column));
    columns
}

/// `run` is counted from 0.
fn row<'a>(
    case: &'a CaseResults,
    policy: &PolicyResults,
    run: u64,
    metrics: &[Metric],
) -> CaseRow<'a> {
    let mut cells = vec![words(&policy.name), Cell::Count(run + 1)];
    for &metric in metrics {
        cells.push(match policy.run_values.get(run, metric) {
            None => Cell::Missing,
            Some(share) if metric.aggregation() == Aggregation::Share => Cell::Share(share),
            Some(value) => Cell::Number(value),
        });
    }
    (case, cells)
}

/// Warns that the mean of the rows is not the mean in the other reports, where that is so.
fn side_runs(results: &Results) -> Option<String> {
    let mut names = BTreeSet::new();
    for (_, policy) in results.policies() {
        if policy.stuck_runs.is_some() {
            names.insert(&policy.name);
        }
    }
    (!names.is_empty()).then(|| {
        format!(
            "For {} the other reports also count rare stuck runs, so their means differ from \
             those of these rows.",
            listed(names, "and")
        )
    })
}
