//! What the reports of one instance must say where each run draws its own.

use super::figure::{Cell, Figure};
use super::lazy::Lazy;
use super::notes;
use super::table::for_programs;
use crate::experiment::{CaseResults, Results};
use crate::text::{counted, significant};

/// Where instances are drawn, marks a figure as that of run 1, for people and for programs.
pub fn marked<'a>(results: &Results, mut figure: Figure<'a>) -> Figure<'a> {
    if !results.is_drawn() {
        return figure;
    }
    figure.heading += " (run 1)";
    let fact = "Each run draws its own instance. This is that of run 1.";
    figure.facts.insert(0, fact.into());
    // A saved picture has neither the heading nor the facts.
    if let Some(chart) = &mut figure.chart {
        chart.y_label += ", run 1";
    }
    let rows = figure.table.rows.clone();
    figure.table.columns.push(for_programs("run"));
    figure.table.rows = Lazy::new(move || {
        rows.iter().map(|mut cells| {
            cells.push(Cell::Count(1));
            cells
        })
    });
    figure
}

/// Sets the mean over all the instances beside the solution of the first.
pub fn mean_optimum(results: &Results) -> Vec<String> {
    let sentence = |case: &CaseResults| {
        case.is_drawn().then(|| {
            format!(
                "Over {} the mean optimum is z* = {}.",
                counted(case.runs, "run"),
                significant(case.optimum, 4)
            )
        })
    };
    notes::by_case(results, results.cases.iter().map(sentence))
}

/// Says what x* is beside shares of pulls that pool the instances.
pub fn mean_shares(results: &Results) -> Option<String> {
    let mut means = results.cases.iter().flat_map(|case| &case.mean_solution);
    let mut sentence = "x* is the mean over the drawn instances.".to_string();
    if means.any(|mean| mean.pooled.has_ties) {
        sentence += " Where several bases are optimal, it counts one of them.";
    }
    results.is_drawn().then_some(sentence)
}
