//! Fences and batches, against the stepwise run that they stand in for.
//!
//! Beta rewards and uniform bills have no quick sum. So a run that leaps draws the very values
//! that a stepwise one does, and the two must pull the same arms.

use serde_json::Value;

use crate::support::results;

const FIXED_COSTS: &str =
    "arm a cost [1, 2, 5, 7][i] reward beta([2, 5, 9, 4][i], 3) for i in 1..4";
const BILLS: &str =
    "arm a cost uniform(0, [2, 3, 9, 12][i]) reward beta([2, 5, 9, 4][i], 3) for i in 1..4";

/// Each has its arms, and its budget with any horizon and feedback.
const SETTINGS: [(&str, &str); 12] = [
    (FIXED_COSTS, "budget unlimited\nhorizon 3000"),
    (FIXED_COSTS, "budget 3\nhorizon 3000"),
    (FIXED_COSTS, "budget 3\nhorizon 3000\nfeedback after 20"),
    (FIXED_COSTS, "budget 3\nhorizon 3000\nfeedback every 70"),
    (FIXED_COSTS, "budget 9000 in total\nhorizon 3000"),
    (FIXED_COSTS, "budget 3000 in total"),
    (BILLS, "budget 1.2\nhorizon 3000"),
    (BILLS, "budget 2.5\nhorizon 3000"),
    (BILLS, "budget 2.5\nhorizon 3000\nfeedback after 9 every 4"),
    (
        BILLS,
        "budget 9000 in total\nhorizon 3000\nfeedback after 30 every 50",
    ),
    (BILLS, "budget 4000 in total"),
    (BILLS, "budget 4000 in total\nfeedback after 20"),
];

/// The policy's results, and its trace.
fn run(scenario: &str, options: &[&str]) -> (Value, Value) {
    let all = results(scenario, options);
    (
        all["cases"][0]["policies"][0].clone(),
        all["reports"].clone(),
    )
}

fn assert_leaps_change_no_pull(settings: &[(&str, &str)], policies: &[&str]) {
    for policy in policies {
        let mut settings_with_leaps = 0;
        for (arms, budget) in settings {
            let scenario = format!(
                "{arms}\n{budget}\npolicy p = {policy}\nruns 4\nreport trace(p, periods = 3000)"
            );
            let (leaping, leaping_trace) = run(&scenario, &[]);
            let (stepwise, stepwise_trace) = run(&scenario, &["--stepwise"]);
            assert_eq!(leaping["pulls"], stepwise["pulls"], "{scenario}");
            assert_eq!(leaping["overspent"], 0.0, "{scenario}");
            let rows = |trace: &Value| trace[0]["rows"].as_array().unwrap().len();
            settings_with_leaps += usize::from(rows(&leaping_trace) < rows(&stepwise_trace));
        }
        assert!(settings_with_leaps >= 3, "`{policy}` seldom leaps");
    }
}

#[test]
fn built_in_policies_pull_the_same_arms_when_they_leap() {
    assert_leaps_change_no_pull(
        &SETTINGS,
        &[
            "thrifty",
            "ucb1(c = 0.02)",
            "epsilon_greedy(0.02)",
            "oracle",
        ],
    );
}

/// Before the first rewards come all arms tie. A policy with ceilings draws such a tie again once it
/// has the exact scores, so with late rewards only the distribution of its runs is the same.
#[test]
fn policies_with_ceilings_pull_the_same_arms_when_they_leap() {
    let mut settings = SETTINGS.to_vec();
    settings.retain(|(_, budget)| !budget.contains("feedback"));
    assert_leaps_change_no_pull(&settings, &["kl_ucb", "omega_ucb"]);
}

#[test]
fn formulas_pull_the_same_arms_when_they_leap() {
    assert_leaps_change_no_pull(
        &SETTINGS,
        &[
            "index(mean + sqrt(ln(t) / pulls) / 8)",
            "index(total / pulls + sqrt(variance * ln(t / pulls) / pulls))",
            "index(mean * (1.3 - mean) + 1 / pulls - cost_variance / 100)",
            "argmax(if(cost > sqrt(ln(t) / pulls), min(mean + sqrt(ln(t) / pulls), 1) / (cost - sqrt(ln(t) / pulls)), 1000 / pulls))",
            "argmax(-pulls * kl(mean, best_mean) - ln(pulls))",
            "argmax(total / (1 + spent) + abs(floor(t / 400) - cap) / 50 + balance / 1e6 * cap)",
        ],
    );
}
