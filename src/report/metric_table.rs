//! `report table`: one metric for policies against cases, bare enough to paste into a paper.

use std::rc::Rc;

use super::figure::{Cell, Figure, Table};
use super::labels::Roster;
use super::notes;
use super::table::{
    CaseRow, column, headed, kept_budget, metric_cell, metric_column, table_of_cases, words,
    yes_or_no,
};
use crate::experiment::{CaseResults, Results};
use crate::simulation::Metric;

/// More cases than this do not fit side by side, so they go down the page if the policies are fewer.
const MOST_CASE_COLUMNS: usize = 12;
/// Where the cases have so few policies in common that the grid would have more gaps than this,
/// people get the tidy table.
const MOST_GAPS: usize = 1_000;

pub fn figure(results: &Results, metric: Metric) -> Figure<'_> {
    let roster = Roster::new(results);
    let cases = results.cases.len();
    let wide = if cases * roster.len() > results.policies().count() + MOST_GAPS {
        None
    } else if cases > MOST_CASE_COLUMNS.max(roster.len()) {
        Some(row_for_each_case(results, metric, roster))
    } else {
        Some(row_for_each_policy(results, metric, &roster))
    };
    let heading = format!("Table of {}", metric.heading());
    let figure = Figure {
        wide,
        is_bare: true,
        ..Figure::new("table", heading, tidy_table(results, metric))
    };
    figure
        .with_notes(notes::overspending(results))
        .with_notes(notes::no_audit(results, &[metric]))
}

fn tidy_table(results: &Results, metric: Metric) -> Table<'_> {
    let columns = vec![
        column("policy"),
        metric_column(metric),
        column("best"),
        column("kept_budget"),
    ];
    table_of_cases(results, columns, move || {
        let cases = results.cases.iter();
        cases.flat_map(move |case| tidy_rows(case, metric))
    })
}

fn tidy_rows(case: &CaseResults, metric: Metric) -> impl Iterator<Item = CaseRow<'_>> {
    let policies = case.policies.iter().zip(case.is_best_in(metric));
    policies.map(move |(policy, is_best)| {
        let cells = vec![
            words(&policy.name),
            metric_cell(metric, policy.metric(metric)),
            yes_or_no(is_best),
            kept_budget(policy),
        ];
        (case, cells)
    })
}

fn row_for_each_policy<'a>(results: &Results, metric: Metric, roster: &Roster) -> Table<'a> {
    let mut columns = vec![column("policy")];
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for label in roster.labels() {
        rows.push(vec![Cell::Text(label)]);
    }
    for case in &results.cases {
        columns.push(match case.description() {
            description if description.is_empty() => metric_column(metric),
            description => headed(&description, &description),
        });
        for (row, cell) in rows.iter_mut().zip(cells_of_case(case, metric, roster)) {
            row.push(cell);
        }
    }
    let rows = rows.into();
    Table { columns, rows }
}

fn row_for_each_case<'a>(results: &'a Results, metric: Metric, roster: Roster<'a>) -> Table<'a> {
    let labels = roster.labels();
    let columns = labels.iter().map(|label| headed(label, label)).collect();
    let roster = Rc::new(roster);
    table_of_cases(results, columns, move || {
        let roster = Rc::clone(&roster);
        let cases = results.cases.iter();
        cases.map(move |case| (case, cells_of_case(case, metric, &roster)))
    })
}

/// A cell for each policy of the roster. A case may lack some of them.
fn cells_of_case(case: &CaseResults, metric: Metric, roster: &Roster) -> Vec<Cell> {
    let mut cells = vec![Cell::Missing; roster.len()];
    for (policy, is_best) in case.policies.iter().zip(case.is_best_in(metric)) {
        let cell = metric_cell(metric, policy.metric(metric));
        cells[roster.position(policy)] = if is_best {
            Cell::Best(Box::new(cell))
        } else {
            cell
        };
    }
    cells
}
