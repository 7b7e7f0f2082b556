//! Instances that could lead `thrifty` astray, and the regret that it must keep below where bills
//! vary or rewards are late. The logs here are synthetic.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::{Folder, results};

fn regrets(json: &Value) -> Vec<f64> {
    let policies = json["cases"][0]["policies"].as_array().unwrap();
    policies
        .iter()
        .map(|policy| policy["regret"]["mean"].as_f64().unwrap())
        .collect()
}

/// 2,000 rows for each arm, spread evenly to `width` either side of its mean.
fn log_of(arms: &[(&str, u64, f64)], width: f64) -> String {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut log = String::from("model,usd,score\n");
    for (name, cost, mean) in arms {
        for _ in 0..2_000 {
            let score = mean + random.random_range(-width..width);
            writeln!(log, "{name},{cost},{score:.3}").unwrap();
        }
    }
    log
}

/// The regrets of `thrifty` and of `kl_ucb`.
fn regrets_on_log(log: &str, horizon: u64) -> Vec<f64> {
    let scenario = format!(
        "arms from \"log.csv\"(name = \"model\", cost = \"usd\", reward = \"score\")
         budget 3
         policy thrifty
         policy kl_ucb
         horizon {horizon}
         runs 19"
    );
    let folder = Folder::with(&[("log.csv", log), ("s.bandit", &scenario)]);
    let output = folder
        .run(&["run", "s.bandit", "--format", "json"])
        .success();
    regrets(&serde_json::from_str(&output).unwrap())
}

const MODELS: [(&str, u64, f64); 4] = [
    ("small", 1, 0.4),
    ("other", 1, 0.6),
    ("middle", 4, 0.6),
    ("large", 9, 0.85),
];

#[test]
fn it_does_not_save_on_a_useless_arm() {
    let scenario = "budget 1
        arm off cost 0 reward normal(0, sd = 1)
        arm good cost 0.5 reward normal(10, sd = 1)
        arm dear cost 2000 reward normal(1, sd = 1)
        policy thrifty
        runs 100";
    assert!(regrets(&results(scenario, &[]))[0] < 100.0);
}

#[test]
fn it_does_not_pay_for_a_trial_that_cannot_pay_back() {
    let scenario = "budget 1
        arm off cost 0 reward normal(0, sd = 1)
        arm good cost 1 reward normal(10, sd = 1)
        arm dear cost 2000 reward normal(1, sd = 1)
        policy thrifty
        runs 100";
    assert!(regrets(&results(scenario, &[]))[0] < 100.0);
}

#[test]
fn it_pays_a_small_share_of_the_run_to_try_a_very_dear_arm() {
    // The trial loses 10,000, and passing `dear` over loses 4,000,000.
    let scenario = "budget 1
        arm off cost 0 reward normal(0, sd = 1)
        arm good cost 1 reward normal(10, sd = 1)
        arm dear cost 1000 reward normal(50000, sd = 1)
        policy thrifty
        horizon 1e5
        runs 19";
    assert!(regrets(&results(scenario, &[]))[0] < 100_000.0);
}

#[test]
fn it_keeps_up_with_thompson_on_a_slow_saver() {
    for horizon in [1_000, 10_000, 100_000] {
        let scenario = format!(
            "budget 1
             arm a cost 0 reward exponential(mean = 2.9)
             arm b cost 0.99 reward exponential(mean = 4.5)
             arm c cost 2 reward exponential(mean = 4.7)
             policy thrifty
             policy thompson
             horizon {horizon}
             runs 300"
        );
        let regrets = regrets(&results(&scenario, &[]));
        assert!(regrets[0] < 1.5 * regrets[1], "{regrets:?} at {horizon}");
    }
}

#[test]
fn one_outlying_row_costs_it_little() {
    let log = log_of(&MODELS, 0.15);
    let clean = regrets_on_log(&log, 10_000)[0];
    for row in [
        "large,9,85",
        "small,1,40",
        "small,1,30\nsmall,1,30",
        "small,1,-300",
        "middle,4,-60",
    ] {
        let regret = regrets_on_log(&format!("{log}{row}\n"), 10_000)[0];
        assert!(
            regret < 3.0 * clean,
            "{regret} with {row}, and {clean} without"
        );
    }
}

#[test]
fn it_still_finds_rare_large_rewards() {
    let log = log_of(&MODELS, 0.15);
    // Ten such rows make `small` the best arm, and so does a single larger one.
    for (rows, horizon) in [
        ("small,1,100\n".repeat(10), 10_000),
        ("small,1,1000\n".into(), 100_000),
    ] {
        let regrets = regrets_on_log(&format!("{log}{rows}"), horizon);
        assert!(regrets[0] < regrets[1], "{regrets:?} at {horizon}");
    }
}

const FIVE_ARMS: &str = "let bills = [0.2, 0.4, 0.8, 0.5, 0.9]
    let rewards = [0.3, 0.5, 0.9, 0.2, 0.6]
    arm a cost bernoulli(bills[i]) reward bernoulli(rewards[i]) for i in 1..5";

const SIX_ARMS: &str = "let costs = [1, 3, 4, 9, 10, 20]
    let rewards = [0.3, 0.45, 0.4, 0.7, 0.62, 0.75]
    arm a cost costs[i] reward bernoulli(rewards[i]) for i in 1..6";

/// The mean regret of `thrifty` alone.
fn regret_of(scenario: &str) -> f64 {
    regrets(&results(&format!("{scenario}\npolicy thrifty"), &[]))[0]
}

#[test]
fn it_is_well_ahead_of_thompson_on_bills_totals_and_late_rewards() {
    // The last number is the regret of `thompson` in an independent simulator.
    let cases = [
        (FIVE_ARMS, "budget 1000 in total", 105.7),
        (FIVE_ARMS, "budget 3000 in total\nhorizon 1e4", 38.2),
        (FIVE_ARMS, "budget 0.5\nhorizon 1e4", 27.0),
        (
            SIX_ARMS,
            "budget 5\nhorizon 1e4\nfeedback every 1000",
            107.0,
        ),
        (SIX_ARMS, "budget 5\nhorizon 1e4\nfeedback after 500", 93.1),
    ];
    for (arms, setting, of_thompson) in cases {
        let regret = regret_of(&format!("{arms}\n{setting}\nruns 100"));
        assert!(regret < 0.8 * of_thompson, "{regret} with {setting}");
    }
}

#[test]
fn it_saves_for_a_large_cap_on_the_arm_that_loses_least() {
    // Saving up the cap of `large` on `small` would lose about 30.
    let scenario = "budget 6
        arm small cost lognormal(mu = -1.5, sigma = 0.7) cap 4 reward beta(3.2, 0.8)
        arm middle cost lognormal(mu = 1.35, sigma = 0.8) cap 60 reward beta(4.6, 0.4)
        arm large cost lognormal(mu = 4.85, sigma = 0.6) cap 1400 reward beta(4.65, 0.35)
        horizon 1e4
        runs 100";
    let regret = regret_of(scenario);
    assert!(regret < 15.0, "{regret}");
}

#[test]
fn it_stops_trying_arms_once_one_is_nearly_free() {
    // Each trial of an ordinary arm loses about 500, so trying them all would lose about 20,000.
    let scenario = "budget 50 in total
        arm nearly_free cost uniform(0, 0.002) cap 0.5 reward bernoulli(0.9)
        arm ordinary cost uniform(0.4, 0.6) cap 1 reward bernoulli(0.5) for i in 1..40
        runs 19";
    let regret = regret_of(scenario);
    assert!(regret < 5_000.0, "{regret}");
}

#[test]
fn its_regret_grows_slowly_where_no_arm_is_always_safe() {
    let regret_at = |horizon: u64| {
        regret_of(&format!(
            "{FIVE_ARMS}\nbudget 0.5\nhorizon {horizon}\nruns 10"
        ))
    };
    let short = regret_at(3_000);
    let long = regret_at(300_000);
    // A regret that grew as the square root would be ten times as large.
    assert!(long < 3.0 * short, "{short} and then {long}");
}

#[test]
fn it_keeps_the_budget_on_every_family_of_late_rewards() {
    for budget in [
        "2\nhorizon 500",
        "900 in total\nhorizon 500",
        "900 in total",
    ] {
        let scenario = format!(
            "budget {budget}
             feedback after 60 every 7
             arm a cost uniform(0, 2) reward lognormal(mu = -1, sigma = 0.5)
             arm b cost 1.5 reward poisson(1)
             arm c cost exponential(mean = 3) cap 12 reward normal(3, sd = 1)
             arm d cost 4 reward constant(0.5)
             arm e cost 9 reward exponential(mean = 1)
             policy thrifty
             policy kl_ucb
             runs 19"
        );
        let json = results(&scenario, &[]);
        let regrets = regrets(&json);
        assert!(regrets[0] < regrets[1], "{regrets:?} with {budget}");
        assert_eq!(json["cases"][0]["policies"][0]["overspent"], 0.0);
    }
}
