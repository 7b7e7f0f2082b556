//! What the reports say of how sure a log is.

use super::figure::{Cell, Figure, Table};
use super::lazy::Lazy;
use super::notes::case_opening;
use super::table::{column, for_programs, headed};
use crate::experiment::{ArmSolution, CaseResults, LogVerdict, Results};
use crate::text::counted;

/// With more cases in doubt than this, only the worst gets a sentence.
const MOST_SENTENCES: usize = 8;

/// Columns of the solution that people do not see beside a log's, which need the room. Logged
/// prices make blocks too long to be of use.
const CROWDED_OUT: [&str; 3] = ["delta", "sampling_block", "lp_block"];

/// Adds to the solution, whose table has a row for each arm of each case.
pub fn add_to_solution<'a>(mut figure: Figure<'a>, results: &'a Results) -> Figure<'a> {
    let Some(first_verdict) = &results.cases[0].verdict else {
        return figure;
    };
    let Table { mut columns, rows } = figure.table;
    for column in &mut columns {
        if CROWDED_OUT.contains(&column.key.as_str()) {
            column.heading = None;
        }
    }
    columns.extend([
        column("rows"),
        for_programs("mean_se"),
        headed("mean_low", "95% low"),
        headed("mean_high", "95% high"),
        column("chance_optimal"),
    ]);
    if results.has_several_cases() {
        columns.push(column("expected_loss"));
        figure.facts.extend(sentences_for_sweep(results));
    } else {
        columns.push(for_programs("expected_loss"));
        figure.facts.push(first_verdict.sentence.clone());
    }
    let rows = Lazy::new(move || {
        let cases = results.cases.iter();
        let added = cases.flat_map(|case| case.arms.iter().map(move |arm| cells(case, arm)));
        rows.iter().zip(added).map(|(mut row, added)| {
            row.extend(added);
            row
        })
    });
    figure.table = Table { columns, rows };
    figure
}

fn cells(case: &CaseResults, arm: &ArmSolution) -> [Cell; 6] {
    let number = |value: Option<f64>| value.map_or(Cell::Missing, Cell::Number);
    [
        arm.rows.map_or(Cell::Missing, Cell::Count),
        number(arm.mean_se),
        number(arm.mean_low),
        number(arm.mean_high),
        arm.chance_optimal.map_or(Cell::Missing, Cell::Share),
        number(case.expected_loss),
    ]
}

fn verdicts(results: &Results) -> impl DoubleEndedIterator<Item = (&CaseResults, &LogVerdict)> {
    let cases = results.cases.iter();
    cases.filter_map(|case| Some((case, case.verdict.as_ref()?)))
}

/// The first of the cases in which acting on the log loses most.
fn worst(results: &Results) -> Option<(&CaseResults, &LogVerdict)> {
    let in_doubt = verdicts(results).filter(|(_, verdict)| !verdict.is_settled);
    in_doubt
        .rev()
        .max_by(|(_, a), (_, b)| a.relative_loss.total_cmp(&b.relative_loss))
}

fn sentences_for_sweep(results: &Results) -> Vec<String> {
    let placed =
        |(case, verdict): (_, &LogVerdict)| case_opening(results, case) + &verdict.sentence;
    let Some(worst) = worst(results) else {
        return vec!["This log is long enough in every case.".into()];
    };
    let in_doubt = || verdicts(results).filter(|(_, verdict)| !verdict.is_settled);
    let count = in_doubt().count();
    if count > MOST_SENTENCES {
        let cases = counted(count as u64, "case");
        return vec![
            placed(worst),
            format!("That is the worst of the {cases} that the log leaves in doubt."),
        ];
    }
    in_doubt().map(placed).collect()
}

/// For any other report, which would otherwise look surer than the log is.
pub fn caution(results: &Results) -> Option<String> {
    let (case, verdict) = worst(results).filter(|(case, _)| case.is_log_too_short)?;
    Some(format!(
        "These results take the log for the truth. {}{}",
        case_opening(results, case),
        verdict.sentence
    ))
}
