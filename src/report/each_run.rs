//! `report each_run`: the metrics of every single run, for the user's own statistics.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::figure::{Cell, Column, Figure, Table};
use super::lazy::Lazy;
use super::notes;
use super::table::{CaseRow, column, headed, metric_column, table_of_cases, words};
use crate::experiment::{CaseResults, DrawnValues, PolicyResults, Results};
use crate::model::Number;
use crate::simulation::{Aggregation, Metric};
use crate::text::{grouped, listed};

/// People see this many rows of a report that is saved to a file as well.
const ROWS_OF_PREVIEW: usize = 10;

/// `drawn` has the values of each case.
pub fn figure<'a>(
    results: &'a Results,
    metrics: &'a [Metric],
    drawn: &'a [DrawnValues],
) -> Figure<'a> {
    let drawn_columns = Rc::new(DrawnColumns::new(drawn));
    let mut columns = columns(metrics);
    columns.extend(drawn_columns.names.iter().map(|name| headed(name, name)));
    let rows = move || {
        let drawn_columns = Rc::clone(&drawn_columns);
        runs(results).map(move |(position, policy, run)| {
            let (case, mut cells) = row(&results.cases[position], policy, run, metrics);
            cells.extend(drawn_columns.cells(position, drawn[position].of_run(run)));
            (case, cells)
        })
    };
    let table = table_of_cases(results, columns, rows);
    Figure::new("each_run", "Each run", table)
        .with_notes(side_runs(results))
        .with_notes(notes::no_audit(results, metrics))
}

/// The position of each case, with each of its policies and runs.
fn runs(results: &Results) -> impl Iterator<Item = (usize, &PolicyResults, u64)> {
    let cases = results.cases.iter().enumerate();
    cases.flat_map(|(position, case)| {
        let policies = case.policies.iter();
        policies.flat_map(move |policy| (0..case.runs).map(move |run| (position, policy, run)))
    })
}

/// A column for each number that any case draws. Under a sweep, some cases may draw fewer.
struct DrawnColumns<'a> {
    names: Vec<&'a str>,
    /// For each case, the column of each of its numbers.
    by_case: Vec<Vec<usize>>,
}

impl<'a> DrawnColumns<'a> {
    fn new(drawn: &'a [DrawnValues]) -> Self {
        // The longest lists go first, so that the items of one list stay together.
        let mut widest_first: Vec<&DrawnValues> = drawn.iter().collect();
        widest_first.sort_by_key(|values| Reverse(values.names.len()));
        let mut names = Vec::new();
        let mut positions: HashMap<&str, usize> = HashMap::default();
        for name in widest_first.iter().flat_map(|values| &values.names) {
            positions.entry(name).or_insert_with(|| {
                names.push(name.as_str());
                names.len() - 1
            });
        }
        let columns_of = |values: &DrawnValues| {
            let names = values.names.iter();
            names.map(|name| positions[name.as_str()]).collect()
        };
        Self {
            by_case: drawn.iter().map(columns_of).collect(),
            names,
        }
    }

    fn cells(&self, case: usize, values: &[f64]) -> Vec<Cell> {
        let mut cells = vec![Cell::Missing; self.names.len()];
        for (&column, &value) in self.by_case[case].iter().zip(values) {
            cells[column] = Cell::Exact(Number::Rounded(value));
        }
        cells
    }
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
