//! Sums up the contests of a sweep: who won where, and how surely.

use std::cmp::Reverse;

use super::figure::Note;
use super::in_order::InOrder;
use super::labels::Roster;
use super::verdict::{cost_of_stuck_runs, notable_stuck_runs, opening, percentage, words};
use crate::experiment::{CaseResults, PolicyResults, Results, Separation};
use crate::text::{counted, listed, significant};

pub fn summary(results: &Results) -> Vec<Note> {
    let roster = Roster::new(results);
    let mut notes = Vec::new();
    if roster.len() > 1 {
        notes.extend(winners(results, &roster).map(Note::from));
        notes.extend(leads(results, &roster).map(Note::from));
    }
    notes.extend(loss(results, &roster));
    notes.extend(without_winner(results).map(Note::from));
    notes.extend(stuck_runs(results, &roster));
    notes
}

/// Every case that has a best policy, beside that policy.
fn contests(results: &Results) -> impl Iterator<Item = (&CaseResults, &PolicyResults)> {
    let cases = results.cases.iter();
    cases.filter_map(|case| Some((case, &case.policies[case.contest?.best])))
}

/// Such as "Best: thrifty with b = 3 and 4; thompson with b = 5."
fn winners(results: &Results, roster: &Roster) -> Option<String> {
    let mut wins = InOrder::default();
    for (case, best) in contests(results) {
        wins.entry(roster.name(best), Vec::new).push(case);
    }
    let mut wins = wins.into_entries();
    wins.sort_by_key(|(_, cases)| Reverse(cases.len()));
    let (_, cases_of_first) = wins.first()?;
    let opening = opening(cases_of_first[0]);
    let describe = |(name, cases): &(String, Vec<_>)| format!("{name} {}", place(results, cases));
    let winners: Vec<String> = wins.iter().map(describe).collect();
    Some(format!("{opening}: {}.", winners.join("; ")))
}

/// Says where the best is not clearly ahead, and of whom.
fn leads(results: &Results, roster: &Roster) -> Option<String> {
    let mut doubts = InOrder::default();
    let mut has_clear_lead = false;
    for case in &results.cases {
        let Some(contest) = case.contest else {
            continue;
        };
        let best = roster.name(&case.policies[contest.best]);
        let Some(runner_up) = contest.runner_up else {
            let doubt = "No other policy that learns kept the budget";
            doubts.entry(doubt, Vec::new).push(case);
            continue;
        };
        let next = roster.name(&case.policies[runner_up.policy]);
        // Two policies that take turns at winning share one sentence.
        let [one, other] = if best < next {
            [best, next]
        } else {
            [next, best]
        };
        let doubt = match runner_up.separation {
            Separation::Clear => {
                has_clear_lead = true;
                continue;
            }
            Separation::Tied => format!("The runs of {one} and {other} all tie"),
            Separation::Unclear => format!("The paired runs do not tell {one} from {other}"),
            Separation::TooFewRuns => {
                "There are too few runs to tell the best from the next".into()
            }
        };
        doubts.entry(&doubt, Vec::new).push(case);
    }

    let mut sentences = Vec::new();
    for (doubt, cases) in doubts.into_entries() {
        sentences.push(format!("{doubt} {}.", place(results, &cases)));
    }
    if has_clear_lead {
        sentences.push(if sentences.is_empty() {
            "Each lead is clear in paired runs.".into()
        } else {
            "Each other lead is clear.".into()
        });
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// Such as "The best gives up from 0.2% to 1.5% of the optimal reward."
fn loss(results: &Results, roster: &Roster) -> Option<Note> {
    let mut losses = Vec::new();
    for (case, best) in contests(results) {
        losses.push((case.percent_given_up(best)?, best));
    }
    losses.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let &(least, with_least) = losses.first()?;
    let &(most, with_most) = losses.last()?;

    let subject = match roster.len() {
        1 => roster.name(with_most),
        _ => "The best",
    };
    let mut phrases = vec![words(format!("{subject} gives up "))];
    if significant(least, 2) != significant(most, 2) {
        phrases.extend([words("from "), percentage(least, with_least), words(" to ")]);
    }
    phrases.extend([
        percentage(most, with_most),
        words(" of the optimal reward."),
    ]);
    Some(Note(phrases))
}

fn without_winner(results: &Results) -> Option<String> {
    let mut cases = Vec::new();
    for case in &results.cases {
        if case.contest.is_none() && case.policies.iter().any(PolicyResults::overspends) {
            cases.push(case);
        }
    }
    if cases.is_empty() {
        return None;
    }
    let place = place(results, &cases);
    Some(format!("No policy that learns kept the budget {place}."))
}

/// A sentence for each policy whose regret owes much to stuck runs, with its worst case.
fn stuck_runs(results: &Results, roster: &Roster) -> Vec<Note> {
    let mut by_policy = InOrder::default();
    for (case, policy) in results.policies() {
        if let Some(stuck) = notable_stuck_runs(policy) {
            let name = roster.name(policy);
            by_policy.entry(name, Vec::new).push((case, policy, stuck));
        }
    }
    let mut notes = Vec::new();
    for (name, mut found) in by_policy.into_entries() {
        let cases: Vec<&CaseResults> = found.iter().map(|&(case, ..)| case).collect();
        found.sort_by(|(.., a), (.., b)| b.added_regret.total_cmp(&a.added_regret));
        let (worst_case, policy, stuck) = found[0];
        let worst = worst_case.description();
        let mut phrases = vec![words(match cases.len() {
            1 => format!("Under {name} with {worst}, "),
            _ => format!(
                "Under {name} some runs stay stuck {}. At worst, with {worst}, ",
                place(results, &cases)
            ),
        })];
        phrases.extend(cost_of_stuck_runs(policy, stuck));
        phrases.push(words(", and is counted."));
        notes.push(Note(phrases));
    }
    notes
}

/// Such as "in all 9 cases", "with b = 3 and 4" or "with (b, k) = (3, 10) and (4, 50)".
fn place(results: &Results, cases: &[&CaseResults]) -> String {
    match results.cases.len() {
        2 if cases.len() == 2 => return "in both cases".into(),
        all if cases.len() == all => return format!("in all {}", counted(all as u64, "case")),
        _ => {}
    }
    let names = tuple(results.swept_names());
    let values_of = |case: &&CaseResults| tuple(case.swept().map(|(_, value)| value));
    format!(
        "with {names} = {}",
        listed(cases.iter().map(values_of), "and")
    )
}

/// One item as it is, and several in brackets.
fn tuple(items: impl Iterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.map(|item| item.to_string()).collect();
    match &items[..] {
        [only] => only.clone(),
        _ => format!("({})", items.join(", ")),
    }
}
