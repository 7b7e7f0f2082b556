//! `report allocation`: each policy's share of pulls for each arm, beside the optimum's.

use super::figure::{Cell, Figure, Table};
use super::labels::policy_columns;
use super::table::{CaseRow, column, headed, kept_budget, table_of_cases, words};
use super::{first_run, notes};
use crate::experiment::{CaseResults, PolicyResults, Results};

pub fn figure(results: &Results) -> Figure<'_> {
    let figure = Figure {
        wide: wide_table(results),
        ..Figure::new("allocation", "Share of pulls", tidy_table(results))
    };
    if results.is_drawn() {
        return figure.with_notes(first_run::mean_shares(results));
    }
    figure.with_notes(notes::tied_optima(results))
}

/// A row for each policy and arm.
fn tidy_table(results: &Results) -> Table<'_> {
    let columns = vec![
        column("policy"),
        column("arm"),
        column("share"),
        headed("optimal_share", "x*"),
        column("pulls"),
        column("kept_budget"),
    ];
    table_of_cases(results, columns, || {
        results
            .policies()
            .flat_map(|(case, policy)| tidy_rows(case, policy))
    })
}

fn tidy_rows<'a>(
    case: &'a CaseResults,
    policy: &'a PolicyResults,
) -> impl Iterator<Item = CaseRow<'a>> {
    case.shares
        .iter()
        .enumerate()
        .map(move |(position, (arm, share))| {
            let cells = vec![
                words(&policy.name),
                words(arm),
                share_of_pulls(policy, position),
                Cell::Share(*share),
                Cell::simulated_number(policy.pulls[position], policy.has_shaky_pulls(position)),
                kept_budget(policy),
            ];
            (case, cells)
        })
}

/// A row for each arm, with the policies side by side.
fn wide_table(results: &Results) -> Option<Table<'_>> {
    let mut columns = vec![column("arm"), headed("optimal_share", "x*")];
    columns.extend(policy_columns(results)?);
    Some(table_of_cases(results, columns, || {
        results.cases.iter().flat_map(wide_rows)
    }))
}

fn wide_rows(case: &CaseResults) -> impl Iterator<Item = CaseRow<'_>> {
    case.shares
        .iter()
        .enumerate()
        .map(move |(position, (arm, share))| {
            let mut cells = vec![words(arm), Cell::Share(*share)];
            for policy in &case.policies {
                cells.push(share_of_pulls(policy, position));
            }
            (case, cells)
        })
}

fn share_of_pulls(policy: &PolicyResults, arm: usize) -> Cell {
    let share = policy.pulls[arm] / policy.periods;
    Cell::simulated_share(share, policy.has_shaky_pulls(arm))
}
