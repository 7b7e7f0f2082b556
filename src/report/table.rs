//! The columns and cells that the reports' tables are made of.

use super::figure::{Cell, Column, Table};
use super::lazy::Lazy;
use super::render::exact_spelling;
use crate::experiment::{CaseResults, PolicyResults, Results};
use crate::model::Number;
use crate::simulation::{Aggregation, Estimate, Metric};

/// A row's cells, beside the case that they are about.
pub type CaseRow<'a> = (&'a CaseResults, Vec<Cell>);

/// A table that opens with a column for each swept name, which says what case a row is about.
pub fn table_of_cases<'a, Rows: Iterator<Item = CaseRow<'a>> + 'a>(
    results: &Results,
    columns: Vec<Column>,
    rows: impl Fn() -> Rows + 'a,
) -> Table<'a> {
    let swept_columns = results.swept_names().map(|name| headed(name, name));
    Table {
        columns: swept_columns.chain(columns).collect(),
        rows: Lazy::new(move || rows().map(with_swept_values)),
    }
}

fn with_swept_values((case, mut cells): CaseRow) -> Vec<Cell> {
    cells.splice(0..0, case.swept().map(|(_, value)| exact(value)));
    cells
}

/// A column whose heading is its key, with spaces for underscores.
pub fn column(key: &str) -> Column {
    headed(key, &key.replace('_', " "))
}

pub fn headed(key: &str, heading: &str) -> Column {
    Column {
        key: key.into(),
        heading: Some(heading.into()),
    }
}

/// A column that people do not see.
pub fn for_programs(key: &str) -> Column {
    Column {
        key: key.into(),
        heading: None,
    }
}

pub fn metric_column(metric: Metric) -> Column {
    headed(metric.name(), &metric.heading())
}

pub fn words(text: &str) -> Cell {
    Cell::Text(text.into())
}

pub fn yes_or_no(is_so: bool) -> Cell {
    words(if is_so { "yes" } else { "no" })
}

/// For the column `kept_budget`. Programs read that, where people see a mark on the label.
pub fn kept_budget(policy: &PolicyResults) -> Cell {
    if policy.overspent.is_nan() && !policy.overspends() {
        return Cell::Missing;
    }
    yes_or_no(!policy.overspends())
}

pub fn metric_cell(metric: Metric, value: Option<Estimate>) -> Cell {
    let Some(estimate) = value else {
        return Cell::Missing;
    };
    match metric.aggregation() {
        Aggregation::Mean => Cell::Estimate(estimate),
        Aggregation::Share => Cell::simulated_share(estimate.mean, estimate.shaky),
        Aggregation::Least => Cell::Number(estimate.mean),
    }
}

pub fn exact(number: &Number) -> Cell {
    Cell::Exact(number.clone())
}

/// An amount as people see it. Drawn bills have ten digits or more, and so have their sums.
pub fn short_amount(money: Number) -> Cell {
    const LONGEST: usize = 8;
    if money.floor() == money || exact_spelling(&money).len() <= LONGEST {
        return Cell::Exact(money);
    }
    Cell::Exact(Number::Rounded(money.to_f64()))
}
