//! What policies promise, and the edges where they could fail.

use serde_json::Value;

use crate::support::{THESIS, assert_has_every_policy, piped, results};

/// The policies that soon find the best arms. `OTHERS` has the rest.
const LEARNERS: &str = "policy thrifty\npolicy thompson\npolicy kl_ucb\npolicy block_ucb\npolicy ucb1\npolicy epsilon_greedy\n";
const OTHERS: &str = "policy greedy\npolicy sbp\npolicy spp\npolicy oracle\npolicy index(mean + 1 / pulls)\npolicy argmax(mean + 1 / pulls)\npolicy omega_ucb\n";

fn policies(scenario: &str) -> Vec<Value> {
    results(scenario, &[])["cases"][0]["policies"]
        .as_array()
        .unwrap()
        .clone()
}

fn regret(policy: &Value) -> f64 {
    policy["regret"]["mean"].as_f64().unwrap()
}

fn pulls(policy: &Value, arm: &str) -> f64 {
    policy["pulls"][arm].as_f64().unwrap()
}

#[test]
fn these_tests_have_every_policy() {
    let statements = LEARNERS.lines().chain(OTHERS.lines());
    let calls: Vec<String> = statements.map(|line| line.replace("policy ", "")).collect();
    assert_has_every_policy(&calls, "`LEARNERS` or `OTHERS` in tests/suite/policies.rs");
}

#[test]
fn sample_means_of_exactly_0_and_1_are_told_apart() {
    let arms = "budget 2\narm never cost 1 reward bernoulli(0)\narm always cost 1 reward bernoulli(1)\narm dear cost 5 reward bernoulli(0)\n";
    for policy in policies(&format!("{arms}{LEARNERS}horizon 2000\nruns 20")) {
        assert!(pulls(&policy, "always") > 1_700.0, "{policy}");
    }
}

#[test]
fn identical_arms_are_pulled_equally_often() {
    let arms = "budget 3\narm low cost 1 reward bernoulli(0.3) for i in 1..2\narm high cost 5 reward bernoulli(0.8) for i in 1..2\n";
    for policy in policies(&format!("{arms}{LEARNERS}{OTHERS}horizon 100\nruns 2000")) {
        if policy["name"] == "oracle" {
            // It plays the one optimum that the solution shows.
            continue;
        }
        for family in ["low", "high"] {
            if policy["name"] == "epsilon_greedy" && family == "low" {
                // To explore, it always saves on the first of the cheapest arms.
                continue;
            }
            let [first, second] =
                [1, 2].map(|member| pulls(&policy, &format!("{family}[{member}]")));
            // Each run gives at most 100 pulls to one twin, so the difference has an error of at
            // most 2.3.
            assert!((first - second).abs() < 5.0, "{policy}");
        }
    }
}

#[test]
fn a_horizon_may_cut_the_sampling_block_at_its_first_pull() {
    for horizon in [1, 3, 6] {
        for policy in policies(&format!(
            "{THESIS}{LEARNERS}{OTHERS}horizon {horizon}\nruns 3"
        )) {
            assert_eq!(
                ["a1", "a2", "a3", "a4"]
                    .map(|arm| pulls(&policy, arm))
                    .iter()
                    .sum::<f64>()
                    .round(),
                f64::from(horizon)
            );
            assert!(
                policy["name"] == "spp" || policy["overspent"] == 0.0,
                "{policy}"
            );
            assert!(horizon > 1 || policy["found_optimum"].is_null(), "{policy}");
        }
    }
}

#[test]
fn with_no_spread_one_pull_of_an_arm_is_enough() {
    let arms = "budget 2\narm low cost 1 reward constant(0.1)\narm poor cost 3 reward normal(-1, sd = 0)\narm good cost 3 reward constant(0.3)\n";
    for policy in policies(&format!(
        "{arms}policy thrifty\npolicy thompson\npolicy kl_ucb\npolicy block_ucb\nruns 2"
    )) {
        assert_eq!(pulls(&policy, "poor"), 1.0, "{policy}");
        assert!(regret(&policy) < 1.5, "{policy}");
    }
}

#[test]
fn an_unknown_variance_is_not_taken_for_zero() {
    let arms = "budget unlimited\narm steady reward lognormal(mu = 0, sigma = 0.1)\narm wild reward lognormal(mu = 0.2, sigma = 0.8)\n";
    for policy in policies(&format!(
        "{arms}policy thrifty\npolicy kl_ucb\npolicy thompson\nhorizon 1000\nruns 100"
    )) {
        assert!(pulls(&policy, "wild") > 900.0, "{policy}");
    }
}

#[test]
fn decimal_money_returns_to_exactly_zero() {
    let arms = "budget 0.2\narm a cost 0.1 reward constant(1)\narm b cost 0.3 reward constant(2)\n";
    let oracle = &policies(&format!("{arms}policy oracle\nhorizon 1e12\nruns 1"))[0];
    assert_eq!(
        (
            regret(oracle),
            oracle["balance"]["mean"].as_f64(),
            pulls(oracle, "b")
        ),
        (0.0, Some(0.0), 5e11)
    );
}

#[test]
fn the_ucb1_formula_is_ucb1() {
    let text = format!(
        "{THESIS}policy ucb1\npolicy index(mean + sqrt(2 * ln(t) / pulls))\nhorizon 2000\nruns 20"
    );
    let json = results(&text, &["--stepwise"]);
    assert_eq!(
        json["cases"][0]["policies"][0]["pulls"],
        json["cases"][0]["policies"][1]["pulls"]
    );
}

#[test]
fn a_formula_that_turns_nan_is_blamed_in_the_lowest_run() {
    let text = format!("{THESIS}policy index(mean + sqrt(20 - t))");
    let error = piped(&["run"], text).failure(1);
    assert!(
        error.contains("policy::bad_score")
            && error.contains("in period 22 of run 1, the score of `a1`"),
        "{error}"
    );
    assert!(error.contains("<stdin>:6:14"), "{error}");
}

#[test]
fn thrifty_ignores_the_units_of_rewards_and_prices() {
    let pulls_with = |shift: &str, scale: &str, money: &str| {
        let arms = format!(
            "arm a cost c[i] * {money} reward normal({shift} + {scale} * m[i], sd = 2 * {scale}) for i in 1..4"
        );
        let text = format!(
            "let c = [3, 4, 8, 10]\nlet m = [7, 5, 10, 8]\nbudget 5 * {money}\n{arms}\npolicy thrifty\nruns 19"
        );
        policies(&text)[0]["pulls"].clone()
    };
    assert_eq!(
        pulls_with("0", "1", "1"),
        pulls_with("-1000", "0.001", "0.0000007")
    );
}

#[test]
fn thrifty_needs_no_savings_and_no_round_prices() {
    let fine = THESIS
        .replace("cost 4 ", "cost 4.000000001 ")
        .replace("cost 8 ", "cost 7.999999997 ");
    let [round, fine] = [THESIS, &fine].map(|arms| {
        policies(&format!("{arms}policy thrifty"))[0]["regret"]["median"]
            .as_f64()
            .unwrap()
    });
    assert!((fine / round - 1.0).abs() < 0.15, "{round} and {fine}");
    let no_savings = &policies(&format!(
        "{}policy thrifty",
        THESIS.replace("budget 5", "budget 3")
    ))[0];
    assert_eq!(
        (
            pulls(no_savings, "a1"),
            no_savings["found_optimum"].as_f64()
        ),
        (10_000.0, Some(1.0))
    );
}

#[test]
fn thrifty_s_regret_grows_as_a_logarithm() {
    let very_dear = "budget 5\narm a cost 4 reward normal(1, sd = 1)\narm b cost 6 reward normal(1.2, sd = 1)\narm c cost 204 reward normal(70, sd = 1)\n";
    let at_budget = "budget 5\narm a cost 1 reward normal(1, sd = 1)\narm b cost 5 reward normal(2, sd = 1)\narm c cost 9 reward normal(2.3, sd = 1)\n";
    let tied = "budget 5\narm a cost c reward normal(c / 4, sd = 1) for c in [1, 3, 7, 9]\narm b cost 6 reward normal(1, sd = 1)\n";
    for arms in [THESIS, very_dear, at_budget, tied] {
        let [early, late] = ["1e5", "1e7"].map(|horizon| {
            regret(
                &policies(&format!(
                    "{arms}policy thrifty\nhorizon {horizon}\nruns 200"
                ))[0],
            )
        });
        // A cube root would multiply it by 4.6.
        assert!(late < 2.5 * early, "{early} then {late} on {arms}");
    }
}

#[test]
fn thrifty_hoards_nothing_in_the_middle_of_a_run() {
    let json = results(
        &format!("{THESIS}policy thrifty\nhorizon 1e6\nruns 50\nreport growth(balance)"),
        &[],
    );
    for row in json["reports"][0]["rows"].as_array().unwrap() {
        assert!(row["balance"]["mean"].as_f64().unwrap() < 20.0, "{row}");
    }
}

#[test]
fn results_depend_on_neither_threads_nor_company() {
    let text = format!("{THESIS}{LEARNERS}{OTHERS}horizon 500\nruns 70\n");
    let on = |threads| piped(&["run", "--format", "json", "--threads", threads], &text).success();
    assert!(on("1") == on("2") && on("1") == on("7"));
    let alone =
        format!("{THESIS}policy thompson\nhorizon 500\nruns 70\nreport plot(found_optimum)");
    assert_eq!(policies(&alone)[0], policies(&text)[1]);
}

#[test]
fn an_arm_s_first_rewards_are_the_same_under_every_policy() {
    let json = results(
        &format!(
            "{THESIS}policy spp\npolicy thrifty\nreport trace(spp, periods = 400)\nreport trace(thrifty, periods = 400)"
        ),
        &["--stepwise"],
    );
    let rewards = |report: usize| {
        let rows = json["reports"][report]["rows"].as_array().unwrap().iter();
        rows.filter(|row| row["arm"] == "a3")
            .take(64)
            .map(|row| row["reward"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!((rewards(0).len(), rewards(0)), (64, rewards(1)));
}

#[test]
fn the_pulls_of_a_trace_add_up_to_the_regret_that_the_plot_shows() {
    let reports = "report plot(regret, run = 7)\nreport trace(thrifty, periods = 10_000, run = 7)";
    for options in [&[][..], &["--stepwise"]] {
        let json = results(
            &format!("{THESIS}policy thrifty\nruns 10\n{reports}"),
            options,
        );
        let plotted = json["reports"][0]["rows"]
            .as_array()
            .unwrap()
            .last()
            .unwrap();
        let traced = json["reports"][1]["rows"].as_array().unwrap();
        let mut regret = 3.0 * 10_000.0;
        for row in traced {
            let arm = ["a1", "a2", "a3", "a4"]
                .iter()
                .position(|&name| row["arm"] == name);
            regret -= [1.5, 2.5, 4.5, 4.0][arm.unwrap()] * row["pulls"].as_f64().unwrap();
        }
        assert_eq!(plotted["regret"]["mean"], regret);
        assert_eq!(traced.len() == 10_000, options == ["--stepwise"]);
    }
}

#[test]
fn the_oracle_plays_the_optimum_that_the_solution_shows() {
    let arms = "budget 10
        arm cheap cost 1 reward bernoulli(0.8)
        arm dear cost 10 reward bernoulli(0.8)
        arm poor cost 20 reward bernoulli(0.5)\n";
    let oracle = &policies(&format!("{arms}policy oracle\nruns 30"))[0];
    assert_eq!(pulls(oracle, "cheap"), 10_000.0);
}

/// A run that could not leap would take hours. The rows of its trace are its steps.
#[test]
fn lasting_ties_and_huge_counts_are_leapt_over() {
    let instances = [
        "budget 3\narm a cost 1 reward bernoulli(0.2)\narm b cost 5 reward constant(1) for i in 1..2",
        "budget 3\narm a cost 1 reward constant(0) for i in 1..3\narm b cost 5 reward bernoulli(0.9)",
        "budget 4\narm a cost c reward constant(c / 10) for c in [1, 3, 4, 7, 9]",
        "budget unlimited\narm a reward constant(1) for i in 1..3\narm b reward bernoulli(0.5)",
        "budget 3\narm a cost 1 reward binomial(1e9, 0.5)\narm b cost 9 reward binomial(1e9, 0.6)",
        "budget 3\narm a cost 1 reward constant(1)\narm b cost 5 reward constant(1)",
    ];
    for arms in instances {
        for policy in [
            "greedy",
            "sbp",
            "kl_ucb",
            "block_ucb",
            "thompson",
            "thrifty",
        ] {
            let trace = "report trace(p, periods = 1e6)";
            let json = results(
                &format!("{arms}\npolicy p = {policy}\nhorizon 1e6\nruns 1\n{trace}"),
                &[],
            );
            let steps = json["reports"][0]["rows"].as_array().unwrap().len();
            assert!(steps < 30_000, "{policy} takes {steps} steps on {arms}");
        }
    }
    let huge = instances[4];
    let thrifty = &policies(&format!("{huge}\npolicy thrifty\nhorizon 1e12\nruns 20"))[0];
    assert_eq!(pulls(thrifty, "b"), 2.5e11);
}
