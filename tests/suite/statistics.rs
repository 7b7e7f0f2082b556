//! Means, intervals and verdicts, against regrets whose true mean is known.

use serde_json::Value;

use crate::support::{THESIS, piped, results};

/// The chance that a standard normal variable is below −z.
fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / std::f64::consts::SQRT_2)
}

/// `greedy` between a constant 0 and a normal arm whose mean is `z` standard deviations above it.
/// It is stuck once the sum of that arm's rewards is negative.
fn greedy_on_a_random_walk(z: f64, horizon: f64) -> String {
    format!(
        "budget unlimited
         arm good reward normal(1, sd = 1 / {z})
         arm poor reward constant(0)
         policy greedy
         horizon {horizon}\n"
    )
}

/// By Spitzer's identity, the sum never turns negative with the chance exp(−Σ P(sum of n < 0) / n).
/// The few periods before a run gets stuck are left out.
fn true_regret_on_a_random_walk(z: f64, horizon: f64) -> f64 {
    let terms = (1..100).map(|n| normal_tail(z * f64::from(n).sqrt()) / f64::from(n));
    let chance = -libm::expm1(-terms.sum::<f64>());
    1.0 + chance * horizon
}

/// Each seed's results for the scenario.
fn over_seeds(scenario: &str, seeds: u64) -> Vec<Value> {
    let json = results(&format!("{scenario}\nsweep s in 1..{seeds}\nseed s"), &[]);
    json["cases"].as_array().unwrap().clone()
}

fn mean_and_se(estimate: &Value) -> (f64, f64) {
    (
        estimate["mean"].as_f64().unwrap(),
        estimate["se"].as_f64().unwrap(),
    )
}

#[track_caller]
fn assert_trusted_intervals_cover(scenario: &str, seeds: u64, truth: f64) {
    let mut trusted = 0;
    let mut covering = 0;
    for case in over_seeds(scenario, seeds) {
        let regret = &case["policies"][0]["regret"];
        let (mean, se) = mean_and_se(regret);
        if regret["shaky"] == false {
            trusted += 1;
            covering += u64::from((mean - truth).abs() <= 1.96 * se);
        }
    }
    assert!(2 * trusted > seeds, "only {trusted} are trusted");
    assert!(
        10 * covering >= 9 * trusted,
        "{covering} of {trusted} cover {truth}"
    );
}

#[test]
fn intervals_cover_the_true_regret_however_rare_the_stuck_runs() {
    // About 1 run in 40, in 2,000 and in 3 million is stuck.
    for (z, horizon) in [(2.0, 1e5), (3.3, 1e6), (5.0, 1e9)] {
        let scenario = greedy_on_a_random_walk(z, horizon) + "runs 3_000";
        assert_trusted_intervals_cover(&scenario, 40, true_regret_on_a_random_walk(z, horizon));
    }
}

#[test]
fn the_report_says_how_rare_the_stuck_runs_are_and_what_they_add() {
    let scenario = greedy_on_a_random_walk(3.54, 1e6) + "runs 20_000";
    let report = piped(&["run"], &scenario).success().replace('\n', " ");
    // The chance is 0.000200, so they add 200.
    assert!(
        report.contains("Under greedy about 1 run in 5,000 stays stuck"),
        "{report}"
    );
    let regret = &results(&scenario, &[])["cases"][0]["policies"][0]["regret"];
    let added = regret["stuck_runs"]["added_regret"].as_f64().unwrap();
    assert!((added / 200.0 - 1.0).abs() < 0.1, "{regret}");
}

/// Each case is an arm, a constant beside it, and the arm's chance of giving less than that.
/// That constant is so low that only the first reward can get `greedy` stuck.
#[test]
fn every_family_is_weighted_back_to_its_true_chance_of_bad_luck() {
    let cases = [
        ("bernoulli(0.9999)", 0.4, 1e-4),
        ("binomial(4, 0.9)", 0.4, 1e-4),
        ("poisson(9)", 0.4, libm::exp(-9.0)),
        ("exponential(mean = 1)", 1e-4, 1e-4),
        ("uniform(0, 1)", 1e-3, 1e-3),
        ("beta(2, 1)", 0.01, 1e-4),
        ("discrete([0, 3, 4], [0.0001, 0.5, 0.4999])", 0.4, 1e-4),
        (
            "lognormal(mu = 0, sigma = 1)",
            0.025,
            normal_tail(libm::log(40.0)),
        ),
    ];
    for (reward, constant, chance) in cases {
        let scenario = format!(
            "budget unlimited
             arm good reward {reward}
             arm poor reward constant({constant})
             policy greedy
             horizon 300
             runs 10_000"
        );
        let regret = &results(&scenario, &[])["cases"][0]["policies"][0]["regret"];
        let found = regret["stuck_runs"]["chance"].as_f64().unwrap_or(0.0);
        assert!((found / chance - 1.0).abs() < 0.2, "{reward}: {regret}");
    }
}

#[test]
fn a_policy_that_is_seldom_stuck_is_never_called_the_clear_winner() {
    // Nearly every run of `greedy` beats `thrifty`, yet on average it is dozens of times worse.
    let scenario = "budget 3
        arm b cost 1 reward normal(0, sd = 0.3)
        arm a cost 1 reward normal(1, sd = 0.3)
        arm c cost 9 reward normal(4, sd = 0.01)
        policy greedy
        policy thrifty
        horizon 1e6
        runs 200";
    for case in over_seeds(scenario, 30) {
        let best = &case["best"];
        assert!(
            best["name"] == "thrifty" || best["clear"] == false,
            "{best}"
        );
    }
}

#[test]
fn what_is_plain_to_see_is_not_doubted() {
    let scenario = format!("{THESIS}policy thrifty\npolicy sbp\npolicy kl_ucb");
    for case in over_seeds(&scenario, 2) {
        for policy in case["policies"].as_array().unwrap() {
            assert_eq!(policy["regret"]["shaky"], false, "{policy}");
        }
        assert_eq!(case["best"]["name"], "thrifty");
        assert_eq!(case["best"]["clear"], true);
    }
}

#[test]
fn a_weighted_regret_is_still_that_of_the_mean_pulls() {
    let scenario = greedy_on_a_random_walk(3.3, 1e6) + "report growth(regret)";
    let json = results(&scenario, &[]);
    let policy = &json["cases"][0]["policies"][0];
    let (regret, _) = mean_and_se(&policy["regret"]);
    assert!(policy["regret"]["stuck_runs"].is_object());
    assert!((policy["pulls"]["poor"].as_f64().unwrap() / regret - 1.0).abs() < 1e-12);
    let last_point = json["reports"][0]["rows"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    assert_eq!(
        mean_and_se(&last_point["regret"]),
        mean_and_se(&policy["regret"])
    );
}

#[test]
fn a_few_runs_cannot_vouch_for_a_share_near_to_all() {
    let scenario = format!("{THESIS}\npolicy thrifty\nruns 20\nsweep s in 1..20\nseed s");
    let json = results(&scenario, &[]);
    let mut near_to_all = 0;
    for case in json["cases"].as_array().unwrap() {
        let policy = &case["policies"][0];
        if (0.999_99..1.0 - 1e-12).contains(&policy["found_optimum"].as_f64().unwrap()) {
            near_to_all += 1;
            assert_eq!(policy["found_optimum_shaky"], true, "{policy}");
        }
    }
    assert!(near_to_all > 0);
    let report = piped(&["run"], &scenario).success();
    assert!(report.contains("~100%"), "{report}");
    assert!(!report.contains(">99.999%"), "{report}");
    assert!(report.contains("some runs stay stuck"), "{report}");
}
