//! Puts the outcome of a case's contest into words.

use super::figure::{Note, Phrase};
use crate::experiment::{CaseResults, Contest, PolicyResults, RunnerUp, Separation};
use crate::model::Budget;
use crate::text::{grouped, significant};

/// Which policy is best, what it gives up, and how sure its lead is. None if there is nothing to
/// say.
pub fn verdict(case: &CaseResults) -> Option<Note> {
    let Some(Contest { best, runner_up }) = case.contest else {
        let has_overspending = case.policies.iter().any(PolicyResults::overspends);
        let sentence = words("No policy that learns kept the budget.");
        return has_overspending.then(|| Note(vec![sentence]));
    };
    let best = &case.policies[best];
    if case.policies.len() == 1 {
        let mut phrases = vec![words(&best.name)];
        phrases.extend(loss(case, best)?);
        phrases.push(words("."));
        return Some(Note(phrases));
    }

    let mut phrases = vec![words("Best")];
    if case.hidden_bills.is_some() {
        phrases.push(words(" at mean costs"));
    } else if case.solution.budget != Budget::Unlimited {
        phrases.push(words(" within the budget"));
    }
    if case.policies.iter().any(|policy| policy.sees_means) {
        phrases.push(words(", oracle aside"));
    }
    phrases.push(words(format!(": {}", best.name)));
    if let Some(loss) = loss(case, best) {
        phrases.push(words(", which"));
        phrases.extend(loss);
    }
    phrases.push(words(". "));
    phrases.extend(lead(case, runner_up));
    Some(Note(phrases))
}

/// Such as " gives up 1.2% of the optimal reward".
fn loss(case: &CaseResults, policy: &PolicyResults) -> Option<[Phrase; 3]> {
    let percent = Phrase::Derived {
        spelling: format!("{}%", significant(case.percent_given_up(policy)?, 2)),
        shaky: policy.regret.shaky,
    };
    Some([
        words(" gives up "),
        percent,
        words(" of the optimal reward"),
    ])
}

/// Stuck runs that add less than this share of the regret are counted without a word.
const SHARE_WORTH_TELLING: f64 = 0.02;

/// A sentence for each policy whose regret owes much to rare stuck runs.
pub fn stuck_runs(case: &CaseResults) -> impl Iterator<Item = Note> {
    case.policies.iter().filter_map(|policy| {
        let stuck = policy.stuck_runs?;
        if stuck.added_regret < SHARE_WORTH_TELLING * policy.regret.mean.abs() {
            return None;
        }
        let runs = roughly(1.0 / stuck.chance);
        Some(Note(vec![
            words(format!(
                "Under {} about 1 run in {runs} stays stuck, which adds ",
                policy.name
            )),
            Phrase::Derived {
                spelling: significant(stuck.added_regret, 2),
                shaky: policy.regret.shaky,
            },
            words(" to the regret, and is counted."),
        ]))
    })
}

/// A count to one digit, or to two if the first is 1. Side runs give it no more exactly.
fn roughly(count: f64) -> String {
    let power = 10u64.pow((count as u64 / 2).max(1).ilog10());
    grouped(((count / power as f64).round() as u64).saturating_mul(power))
}

/// How the best policy compares with the next.
fn lead(case: &CaseResults, runner_up: Option<RunnerUp>) -> Vec<Phrase> {
    let Some(runner_up) = runner_up else {
        return vec![words("No other policy that learns kept the budget.")];
    };
    let next = &case.policies[runner_up.policy].name;
    let sentence = match runner_up.separation {
        Separation::Tied => format!("It ties with {next} in every run."),
        Separation::TooFewRuns => format!("There are too few runs to tell it from {next}."),
        Separation::Unclear => format!("The paired runs do not tell it from {next}."),
        Separation::Clear => {
            return vec![
                words(format!("In paired runs {next} has ")),
                Phrase::Estimate(runner_up.excess),
                words(" more regret."),
            ];
        }
    };
    vec![words(sentence)]
}

fn words(text: impl Into<String>) -> Phrase {
    Phrase::Words(text.into())
}
