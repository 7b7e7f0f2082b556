//! Puts the outcome of a case's contest into words.

use super::figure::{Note, Phrase};
use crate::experiment::{CaseResults, Contest, PolicyResults, RunnerUp, Separation};
use crate::model::Budget;
use crate::simulation::StuckRuns;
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

    let mut phrases = vec![words(opening(case))];
    phrases.push(words(format!(": {}", best.name)));
    if let Some(loss) = loss(case, best) {
        phrases.push(words(", which"));
        phrases.extend(loss);
    }
    phrases.push(words(". "));
    phrases.extend(lead(case, runner_up));
    Some(Note(phrases))
}

/// Such as "Best within the budget, oracle aside".
pub fn opening(case: &CaseResults) -> String {
    let mut opening = String::from("Best");
    if case.hidden_bills.is_some() {
        opening += " at mean costs";
    } else if case.solution.budget != Budget::Unlimited {
        opening += " within the budget";
    }
    if case.policies.iter().any(|policy| policy.sees_means) {
        opening += ", oracle aside";
    }
    opening
}

/// Such as " gives up 1.2% of the optimal reward".
fn loss(case: &CaseResults, policy: &PolicyResults) -> Option<[Phrase; 3]> {
    let percent = percentage(case.percent_given_up(policy)?, policy);
    Some([
        words(" gives up "),
        percent,
        words(" of the optimal reward"),
    ])
}

/// A percentage that is worked out from the policy's regret.
pub fn percentage(percent: f64, policy: &PolicyResults) -> Phrase {
    Phrase::Derived {
        spelling: format!("{}%", significant(percent, 2)),
        shaky: policy.regret.shaky,
    }
}

/// Stuck runs that add less than this share of the regret are counted without a word.
const SHARE_WORTH_TELLING: f64 = 0.02;

/// The policy's stuck runs, if its regret owes much to them.
pub fn notable_stuck_runs(policy: &PolicyResults) -> Option<StuckRuns> {
    let least = SHARE_WORTH_TELLING * policy.regret.mean.abs();
    policy
        .stuck_runs
        .filter(|stuck| stuck.added_regret >= least)
}

/// A sentence for each policy that has such runs.
pub fn stuck_runs(case: &CaseResults) -> impl Iterator<Item = Note> {
    case.policies.iter().filter_map(|policy| {
        let mut phrases = vec![words(format!("Under {} ", policy.name))];
        phrases.extend(cost_of_stuck_runs(policy, notable_stuck_runs(policy)?));
        phrases.push(words(", and is counted."));
        Some(Note(phrases))
    })
}

/// Such as "about 1 run in 300 stays stuck, which adds 12 to the regret".
pub fn cost_of_stuck_runs(policy: &PolicyResults, stuck: StuckRuns) -> [Phrase; 3] {
    let runs = roughly(1.0 / stuck.chance);
    [
        words(format!("about 1 run in {runs} stays stuck, which adds ")),
        Phrase::Derived {
            spelling: significant(stuck.added_regret, 2),
            shaky: policy.regret.shaky,
        },
        words(" to the regret"),
    ]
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

pub fn words(text: impl Into<String>) -> Phrase {
    Phrase::Words(text.into())
}
