//! Sentences that stand above or below more than one kind of report.

use std::collections::BTreeSet;

use super::figure::{Note, Phrase};
use super::labels::OVERSPENDS;
use crate::experiment::{ArmSolution, CaseResults, Results};
use crate::simulation::Metric;
use crate::text::{grouped, listed, significant};

/// The words that place a sentence in its case, such as "With b = 3: ". One case needs none.
pub fn case_opening(results: &Results, case: &CaseResults) -> String {
    if results.has_several_cases() {
        format!("With {}: ", case.description())
    } else {
        String::new()
    }
}

/// Takes a sentence or none for each case, in their order. One that all the cases share stands
/// once, and any other is placed in its case.
pub fn by_case(results: &Results, sentences: impl Iterator<Item = Option<String>>) -> Vec<String> {
    let sentences: Vec<Option<String>> = sentences.collect();
    if sentences.iter().all(|sentence| *sentence == sentences[0]) {
        return sentences[0].iter().cloned().collect();
    }
    let mut placed = Vec::new();
    for (case, sentence) in results.cases.iter().zip(sentences) {
        if let Some(sentence) = sentence {
            placed.push(case_opening(results, case) + &sentence);
        }
    }
    placed
}

/// Explains the mark on a label, if any policy has it.
pub fn overspending(results: &Results) -> Option<String> {
    results.has_overspending().then(|| {
        format!(
            "A policy marked {OVERSPENDS} buys reward with money that it does not have, \
             so it does not compare with the others."
        )
    })
}

/// What a reader of curves over the periods must know.
pub fn about_curves(results: &Results, metric: Metric) -> Vec<Note> {
    let mut notes = Vec::new();
    notes.extend(overspending(results).map(Note::from));
    notes.extend(known_horizon(results));
    notes.extend(no_audit(results, &[metric]).map(Note::from));
    notes
}

/// A policy that plans for the horizon would have played a shorter run differently, so its curve
/// does not show how it fares on other horizons.
fn known_horizon(results: &Results) -> Option<Note> {
    let mut names = BTreeSet::new();
    for (_, policy) in results.policies() {
        if policy.uses_horizon {
            names.insert(&policy.name);
        }
    }
    let end = if results.is_until_gone() {
        "total"
    } else {
        "horizon"
    };
    let (verb, curves) = match names.len() {
        0 => return None,
        1 => ("knows", "its curve holds"),
        _ => ("know", "their curves hold"),
    };
    let names = listed(names, "and");
    Some(Note(vec![
        Phrase::Words(format!(
            "{names} {verb} the {end}, so {curves} for that {end} only."
        )),
        Phrase::Advice(format!(
            " To compare {end}s, sweep the {end} and plot against it."
        )),
    ]))
}

/// Says why there is no value, if one of `metrics` audits bills that their mean hides.
pub fn no_audit(results: &Results, metrics: &[Metric]) -> Option<String> {
    let bills = results
        .cases
        .iter()
        .find_map(|case| case.hidden_bills.as_ref())?;
    metrics.iter().any(|metric| metric.is_audit()).then(|| {
        format!(
            "Mean costs do not show whether the real bills would overspend, so `overspent` and \
             `lowest_balance` have no value. To play each row's own bill, write `cost = {}`.",
            bills.column
        )
    })
}

/// Says where x* is only one optimum of several.
pub fn tied_optima(results: &Results) -> Vec<String> {
    let sentences = results.cases.iter().map(|case| {
        let count = case.solution.optimal_bases;
        (count > 1).then(|| {
            format!(
                "{} bases are optimal, and x* shows one of them.",
                grouped(count)
            )
        })
    });
    by_case(results, sentences)
}

/// Wherever costs are the means of a log's, every report on money says so.
pub fn varying_costs(results: &Results) -> Vec<String> {
    by_case(results, results.cases.iter().map(varying_costs_in))
}

fn varying_costs_in(case: &CaseResults) -> Option<String> {
    let varying_spread = |arm: &ArmSolution| {
        arm.cost_spread
            .filter(|spread| spread.lowest < spread.highest)
    };
    case.arms.iter().find_map(varying_spread)?;
    let spreads = case.arms_by_cost().into_iter().filter_map(|arm| {
        let spread = varying_spread(arm)?;
        Some(format!(
            "{} from {} to {} (sd {})",
            arm.name,
            significant(spread.lowest, 3),
            significant(spread.highest, 3),
            significant(spread.sd, 3)
        ))
    });
    Some(format!(
        "The budget is kept at mean costs, not bill by bill. Logged costs vary: {}.",
        listed(spreads, "and")
    ))
}
