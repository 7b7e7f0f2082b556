//! Judges each `expect` against the results.

use super::case::CaseResults;
use super::results::Results;
use crate::diagnostic::Diagnostic;
use crate::interpret::{Case, Measure, Scenario};
use crate::model::Number;
use crate::simulation::Metric;
use crate::text::counted;

/// One diagnostic for each condition that fails, on the first case where it does.
pub fn failed_expectations(scenario: &Scenario, results: &Results) -> Vec<Diagnostic> {
    (0..scenario.cases[0].expectations.len())
        .filter_map(|statement| first_failure(scenario, results, statement))
        .collect()
}

fn first_failure(scenario: &Scenario, results: &Results, statement: usize) -> Option<Diagnostic> {
    let cases = scenario.cases.iter().zip(&results.cases);
    let mut failures = cases.filter_map(|(case, case_results)| {
        let expectation = &case.expectations[statement];
        let mut failure = expectation
            .failure(&mut |wanted| look_up(case_results, wanted), &|wanted| {
                is_shaky(case_results, wanted)
            })?;
        if let Some(bills) = &case.hidden_bills
            && asks_for_hidden_metric(case, statement)
        {
            let help = format!(
                "mean costs hide whether the real bills kept the budget: write `cost = {}` to play them",
                bills.column
            );
            failure = failure
                .with_help(help)
                .also(bills.span, "hides bills that vary")
                .with_fix_at(bills.span, &bills.column);
        }
        Some((case, failure))
    });

    let (case, mut failure) = failures.next()?;
    failure.message += &scenario.when(case);
    let later_failures = failures.count() as u64;
    if later_failures > 0 {
        failure.message += &format!(", nor in {}", counted(later_failures, "later case"));
    }
    Some(failure)
}

fn asks_for_hidden_metric(case: &Case, statement: usize) -> bool {
    let expectation = &case.expectations[statement];
    let mut metrics = Metric::ALL.into_iter();
    metrics.any(|metric| !case.can_measure(metric) && expectation.asks_for(metric))
}

/// None if the value does not exist in this case.
fn look_up(case: &CaseResults, wanted: Measure) -> Option<Number> {
    match wanted {
        Measure::SamplingBlock { .. } if case.is_drawn() => None,
        // This is `idle`, in a case that has no idle periods.
        Measure::Share { arm } | Measure::SamplingBlock { arm } | Measure::Pulls { arm, .. }
            if arm == case.shares.len() =>
        {
            Some(0.into())
        }
        Measure::Optimum => Some(case.exact_optimum()),
        Measure::Price => Some(case.exact_price()),
        Measure::LowerBound => Number::rounded(case.lower_bound?).ok(),
        Measure::Share { arm } => Some(case.exact_share(arm)),
        Measure::SamplingBlock { arm } => {
            Some(Number::Exact(case.arms[arm].sampling_pulls?.into()))
        }
        Measure::Pulls { policy, arm } => Number::rounded(case.policies[policy].pulls[arm]).ok(),
        Measure::Metric { policy, metric } => {
            Number::rounded(case.policies[policy].metric(metric)?.mean).ok()
        }
    }
}

fn is_shaky(case: &CaseResults, wanted: Measure) -> bool {
    match wanted {
        Measure::Pulls { policy, arm } => case.policies[policy].has_shaky_pulls(arm),
        Measure::Metric { policy, metric } => {
            let estimate = case.policies[policy].metric(metric);
            estimate.is_some_and(|estimate| estimate.shaky)
        }
        _ => false,
    }
}
