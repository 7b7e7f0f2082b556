//! `report growth`: a metric at the checkpoints.

use super::figure::{Cell, Column, Figure, Table};
use super::labels::policy_columns;
use super::notes;
use super::table::{
    CaseRow, column, for_programs, kept_budget, metric_cell, metric_column, short_amount,
    table_of_cases, words,
};
use crate::experiment::{Curve, PolicyCurve, Results};
use crate::model::Number;
use crate::simulation::Metric;

pub fn figure<'a>(results: &'a Results, metric: Metric, curves: &'a [PolicyCurve]) -> Figure<'a> {
    let heading = format!("Growth of {}", metric.heading());
    let figure = Figure {
        wide: wide_table(results, metric, curves),
        ..Figure::new("growth", heading, tidy_table(results, metric, curves))
    };
    figure.with_notes(notes::about_curves(results, metric))
}

fn checkpoint_column(results: &Results) -> Column {
    column(if results.has_drawn_totals() {
        "share_spent"
    } else if results.is_until_gone() {
        "spent"
    } else {
        "period"
    })
}

/// `amount` makes the cell if the checkpoint is money spent.
fn checkpoint_cell(curve: &Curve, checkpoint: u64, amount: fn(Number) -> Cell) -> Cell {
    let spent = curve.spent_at(checkpoint);
    spent.map_or(Cell::Count(checkpoint), amount)
}

/// A row for each policy and checkpoint. A plot of the same curves has this table too.
pub fn tidy_table<'a>(
    results: &'a Results,
    metric: Metric,
    curves: &'a [PolicyCurve],
) -> Table<'a> {
    let mut columns = vec![column("policy")];
    if curves.iter().any(|curve| curve.run.is_some()) {
        columns.push(column("run"));
    }
    columns.extend([
        checkpoint_column(results),
        metric_column(metric),
        column("kept_budget"),
        for_programs("for_horizon"),
    ]);
    table_of_cases(results, columns, move || {
        curves
            .iter()
            .flat_map(move |curve| tidy_rows(results, metric, curve))
    })
}

fn tidy_rows<'a>(
    results: &'a Results,
    metric: Metric,
    curve: &'a PolicyCurve,
) -> impl Iterator<Item = CaseRow<'a>> {
    let (case, policy) = results.owner_of(curve);
    let for_horizon = match case.horizon {
        Some(horizon) if policy.uses_horizon => Cell::Count(horizon),
        _ => Cell::Missing,
    };
    curve.curve.points().map(move |(checkpoint, value)| {
        let mut cells = vec![words(&policy.name)];
        cells.extend(curve.run.map(Cell::Count));
        cells.extend([
            checkpoint_cell(&curve.curve, checkpoint, Cell::Exact),
            metric_cell(metric, value),
            kept_budget(policy),
            for_horizon.clone(),
        ]);
        (case, cells)
    })
}

/// A row for each checkpoint, with the policies side by side.
fn wide_table<'a>(
    results: &'a Results,
    metric: Metric,
    curves: &'a [PolicyCurve],
) -> Option<Table<'a>> {
    let mut columns = vec![checkpoint_column(results)];
    columns.extend(policy_columns(results)?);
    Some(table_of_cases(results, columns, move || {
        curves
            .chunk_by(|a, b| a.case == b.case)
            .flat_map(move |curves| wide_rows(results, metric, curves))
    }))
}

/// `curves` are those of one case, so they share their checkpoints.
fn wide_rows<'a>(
    results: &'a Results,
    metric: Metric,
    curves: &'a [PolicyCurve],
) -> impl Iterator<Item = CaseRow<'a>> {
    let case = &results.cases[curves[0].case];
    let checkpoints = &curves[0].curve.checkpoints;
    checkpoints
        .iter()
        .enumerate()
        .map(move |(row, &checkpoint)| {
            let mut cells = vec![checkpoint_cell(&curves[0].curve, checkpoint, short_amount)];
            for curve in curves {
                cells.push(metric_cell(metric, curve.curve.values[row]));
            }
            (case, cells)
        })
}
