//! `report budgets`: what more or less money would buy.

use super::figure::{Cell, Figure, Table};
use super::lazy::Lazy;
use super::notes;
use super::render::exact_spelling;
use super::solution::mix_in_words;
use super::table::{column, exact, for_programs, headed, table_of_cases, words};
use crate::experiment::{BudgetKind, BudgetPoint, Budgets, Results};
use crate::model::{Number, rounded_up};
use crate::text::{counted, significant};

/// People see a budget rounded up to this many digits, so that the one they copy is enough.
const BUDGET_DIGITS: usize = 6;

/// Takes the budgets of each case.
pub fn figure<'a>(results: &'a Results, budgets: &'a [Budgets]) -> Figure<'a> {
    let tidy = table(results, budgets, Number::clone);
    let mut figure = Figure::new("budgets", "Budgets: what more money buys", tidy);
    figure.wide = Some(table(results, budgets, enough));
    figure.facts = notes::by_case(results, budgets.iter().map(|own| Some(fact(own))));
    figure
        .with_notes(notes::by_case(results, budgets.iter().map(baseline_note)))
        .with_notes(notes::by_case(results, budgets.iter().map(idle_note)))
}

fn enough(budget: &Number) -> Number {
    Number::Exact(rounded_up(budget.to_f64(), BUDGET_DIGITS))
}

fn table<'a>(
    results: &'a Results,
    budgets: &'a [Budgets],
    shown: fn(&Number) -> Number,
) -> Table<'a> {
    let columns = vec![
        column("point"),
        for_programs("target"),
        column("budget"),
        headed("optimum", "z*"),
        headed("share_of_most", "of the most"),
        headed("price", "λ"),
        headed("mix", "x*"),
    ];
    let rows_of = move |own: &'a Budgets| own.points.iter().map(move |point| cells(point, shown));
    // A sweep of the budget alone changes nothing here.
    if budgets.iter().all(|own| *own == budgets[0]) {
        let rows = Lazy::new(move || rows_of(&budgets[0]));
        return Table { columns, rows };
    }
    table_of_cases(results, columns, move || {
        let cases = results.cases.iter().zip(budgets);
        cases.flat_map(move |(case, own)| rows_of(own).map(move |cells| (case, cells)))
    })
}

fn cells(point: &BudgetPoint, shown: fn(&Number) -> Number) -> Vec<Cell> {
    let name = match point.target {
        Some(share) => format!("least for {}%", significant(100.0 * share, 3)),
        None => "bend".into(),
    };
    vec![
        words(&name),
        point.target.map_or(Cell::Missing, Cell::Share),
        exact(&shown(&point.budget)),
        Cell::Number(point.optimum.to_f64()),
        Cell::Share(point.share_of_most),
        Cell::Number(point.price.to_f64()),
        words(&mix_in_words(&point.mix)),
    ]
}

fn fact(budgets: &Budgets) -> String {
    let meaning = match &budgets.kind {
        BudgetKind::Income { extra } if extra.is_zero() => "per period".into(),
        BudgetKind::Income { .. } => "per period, beside the opening".into(),
        BudgetKind::Total { horizon } => format!("in total, for {}", counted(*horizon, "period")),
    };
    let most = exact_spelling(&budgets.most);
    format!("The most that money can buy is z* = {most}. Each budget is {meaning}.")
}

fn baseline_note(budgets: &Budgets) -> Option<String> {
    let baseline = exact_spelling(budgets.baseline.as_ref()?);
    Some(format!(
        "No mean is above 0, so the shares are of the gain over the lowest budget's z* = {baseline}."
    ))
}

fn idle_note(budgets: &Budgets) -> Option<String> {
    let budget = exact_spelling(&enough(budgets.idle_leaves_at.as_ref()?));
    Some(format!(
        "z* falls at a budget of {budget}: from there an arm is always safe, so idle is no longer one."
    ))
}
