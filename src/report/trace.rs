//! `report trace`: one run, with a row for each pull, or for each stretch that it leapt over.
//!
//! A leap on a pair of arms is one row for people. Programs get a row for each of the two arms.

use super::figure::{Cell, Column, Figure};
use super::notes;
use super::table::{CaseRow, column, headed, short_amount, table_of_cases, words};
use crate::experiment::{CaseResults, Results, TraceEnding, TracedRun};
use crate::model::{Fraction, Number};
use crate::policy::Reason;
use crate::simulation::{TraceRow, TracedArm};
use crate::text::grouped;

const LATE_NOTE: &str = "The policy is told a reward only at the end of the period under \"known\". \
    One that would come after the horizon has none.";

const STRETCH_NOTE: &str = "A row of several periods was played at once, and gives their total \
    reward and cost. With --stepwise each pull has a row, though the run is then another.";

const CUT_NOTE: &str = "The last row is the start of a longer stretch, whose reward was drawn as \
    one sum, so it has no reward of its own.";

const OVERRUN_NOTE: &str = "The last row runs past the period asked for, as its pulls were drawn \
    at once and have no order.";

/// `traces` has one for each case.
pub fn figure<'a>(results: &'a Results, traces: &'a [TracedRun]) -> Figure<'a> {
    let is_late = results.cases.iter().any(|case| case.feedback.is_late());
    let mut tidy_columns = columns(results, is_late);
    tidy_columns.extend(["pulls", "last_period"].map(column));
    let tidy = table_of_cases(results, tidy_columns, move || {
        traces
            .iter()
            .flat_map(move |trace| tidy_rows(results, trace, is_late))
    });
    let wide = table_of_cases(results, columns(results, is_late), move || {
        traces
            .iter()
            .flat_map(move |trace| rows_for_people(results, trace, is_late))
    });
    let introductions = traces.iter().map(|trace| {
        let policy = &results.cases[trace.case].policies[trace.policy];
        Some(format!("Run {} of {}.", trace.run, policy.name))
    });
    let mut figure = Figure {
        wide: Some(wide),
        facts: notes::by_case(results, introductions),
        ..Figure::new("trace", "Trace", tidy)
    };
    if traces.iter().flat_map(|trace| &trace.rows).any(is_stretch) {
        figure.notes.push(STRETCH_NOTE.to_string().into());
    }
    if is_late {
        figure.notes.push(LATE_NOTE.to_string().into());
    }
    let endings = traces.iter().map(|trace| match trace.ending {
        TraceEnding::Whole => None,
        TraceEnding::Cut => Some(CUT_NOTE.into()),
        TraceEnding::Overrun => Some(OVERRUN_NOTE.into()),
    });
    figure.with_notes(notes::by_case(results, endings))
}

fn columns(results: &Results, is_late: bool) -> Vec<Column> {
    let mut columns = Vec::from(["period", "arm", "reason", "reward"].map(column));
    let cost = if results.has_bills() { "bill" } else { "cost" };
    columns.extend([headed("cost", cost), column("balance")]);
    columns.extend(is_late.then(|| column("known")));
    columns
}

fn reward_cell(reward: f64) -> Cell {
    if reward.is_nan() {
        return Cell::Missing;
    }
    Cell::Exact(Number::Rounded(reward))
}

fn is_stretch(row: &TraceRow) -> bool {
    row.first_period() < row.last_period
}

fn tidy_rows<'a>(
    results: &'a Results,
    trace: &'a TracedRun,
    is_late: bool,
) -> impl Iterator<Item = CaseRow<'a>> {
    let case = trace.case_among(&results.cases);
    trace
        .rows
        .iter()
        .enumerate()
        .flat_map(move |(position, row)| {
            row.parts().map(move |part| {
                let mut cells = vec![
                    Cell::Count(row.first_period()),
                    words(&case.arms[part.arm.0].name),
                    words(wording(case, row.reason)),
                    reward_cell(part.reward),
                    Cell::Exact(cost(case, [part]).unwrap_or_else(|| trace.bill(position))),
                    Cell::Exact(trace.balance(row)),
                ];
                cells.extend(is_late.then(|| known(case, row.last_period, row.last_period)));
                cells.extend([Cell::Count(part.pulls), Cell::Count(row.last_period)]);
                (case, cells)
            })
        })
}

fn rows_for_people<'a>(
    results: &'a Results,
    trace: &'a TracedRun,
    is_late: bool,
) -> impl Iterator<Item = CaseRow<'a>> {
    let case = trace.case_among(&results.cases);
    let has_bills = case.arms.iter().any(|arm| arm.is_billed);
    let amount = if has_bills { short_amount } else { Cell::Exact };
    trace.rows.iter().enumerate().map(move |(position, row)| {
        let reward = row.parts().map(|part| part.reward).sum();
        let mut cells = vec![
            periods(row.first_period(), row.last_period),
            arms(case, row),
            words(wording(case, row.reason)),
            reward_cell(reward),
            amount(cost(case, row.parts()).unwrap_or_else(|| trace.bill(position))),
            amount(trace.balance(row)),
        ];
        cells.extend(is_late.then(|| known(case, row.first_period(), row.last_period)));
        (case, cells)
    })
}

/// The periods at whose ends the rewards of the periods from `first` to `last` become known.
fn known(case: &CaseResults, first: u64, last: u64) -> Cell {
    let earliest = case.feedback.arrival(first);
    if case.horizon.is_some_and(|horizon| earliest > horizon) {
        return Cell::Missing;
    }
    periods(earliest, case.feedback.arrival(last))
}

fn periods(first: u64, last: u64) -> Cell {
    if first == last {
        return Cell::Count(last);
    }
    Cell::Range(first, last)
}

/// The arm's name, or for a stretch such as "30 × small + 10 × large".
fn arms(case: &CaseResults, row: &TraceRow) -> Cell {
    let describe = |part: &TracedArm| {
        let name = &case.arms[part.arm.0].name;
        if is_stretch(row) {
            format!("{} × {name}", grouped(part.pulls))
        } else {
            name.clone()
        }
    };
    let parts: Vec<String> = row.parts().map(describe).collect();
    words(&parts.join(" + "))
}

/// What the pulls cost, if their costs are fixed. An arm whose bills vary has its rows to itself.
fn cost<'a>(case: &CaseResults, parts: impl IntoIterator<Item = &'a TracedArm>) -> Option<Number> {
    let mut total = Fraction::ZERO;
    for part in parts {
        let arm = &case.arms[part.arm.0];
        if arm.is_billed {
            return None;
        }
        total += arm.exact_cost.to_fraction() * Fraction::from(part.pulls);
    }
    Some(Number::Exact(total))
}

fn wording(case: &CaseResults, reason: Reason) -> &'static str {
    match reason {
        // Where there is no such block, a policy opens by trying each arm as soon as that is safe.
        Reason::SamplingBlock if case.solution.lp_block.is_none() => "try each arm",
        Reason::SamplingBlock => "sampling block",
        Reason::LpBlock => "LP block",
        Reason::SamplingRound => "sampling round",
        Reason::LpDraw => "LP draw",
        Reason::Spend => "spend",
        Reason::Save => "save",
        Reason::Explore => "explore",
    }
}
