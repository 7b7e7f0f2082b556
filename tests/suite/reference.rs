//! Values from outside: exact solutions, and regrets from independent simulators.

use serde_json::{Value, json};

use crate::support::{repository, results};

fn case_text(name: &str) -> String {
    std::fs::read_to_string(repository().join(format!("scenarios/cases/{name}.bandit"))).unwrap()
}

/// Within four combined standard errors plus `slack` of the reference.
#[track_caller]
pub fn assert_agrees(policy: &Value, (mean, se): (f64, f64), slack: f64) {
    let [found, found_se] = ["mean", "se"].map(|key| policy["regret"][key].as_f64().unwrap());
    let allowed = 4.0 * (se * se + found_se * found_se).sqrt() + slack * mean.abs();
    assert!(
        (found - mean).abs() <= allowed,
        "{}: {found} ± {found_se}, not {mean}",
        policy["name"]
    );
}

#[test]
fn solutions_are_exact() {
    let cases = [
        (
            "thesis",
            "3",
            [0.0, 0.75, 0.25, 0.0],
            0.5,
            [4, 1, 1, 1],
            4.6294,
        ),
        (
            "modified",
            "23/6",
            [0.0, 1.0 / 3.0, 2.0 / 3.0, 0.0],
            2.0 / 3.0,
            [1, 5, 1, 1],
            0.0,
        ),
        (
            "close",
            "13/4",
            [0.0, 1.0, 0.0, 0.0],
            0.0,
            [2, 1, 1, 1],
            47.580,
        ),
        (
            "variance1",
            "41/5",
            [0.6, 0.0, 0.4, 0.0],
            0.6,
            [4, 1, 1, 1],
            1.3942,
        ),
    ];
    for (name, optimum, shares, price, block, bound) in cases {
        let solution = &results(&case_text(name), &["--runs", "1"])["cases"][0]["solution"];
        let column =
            |key: &str| [0, 1, 2, 3].map(|arm| solution["arms"][arm][key].as_f64().unwrap());
        assert_eq!(
            (&solution["optimum_exact"], &solution["price"]),
            (&json!(optimum), &json!(price)),
            "{name}"
        );
        assert_eq!(
            (column("share"), column("sampling_block")),
            (shares, block.map(f64::from)),
            "{name}"
        );
        assert!(
            (solution["lower_bound"].as_f64().unwrap() - bound).abs() <= 5e-5 * bound,
            "{name}"
        );
    }
}

/// regret.csv holds mean regrets at 10^4 periods from a plain pull-by-pull simulator that shares no
/// code with ours. Its `rival` is `kl_ucb` with the exploration level of Lattimore's AdaUCB.
#[test]
fn regrets_agree_with_a_plain_simulator_and_thrifty_beats_them() {
    let rows: Vec<Vec<&str>> = include_str!("regret.csv")
        .lines()
        .skip(1)
        .map(|line| line.split(',').collect())
        .collect();
    let mut products = [
        ("sbp(b=3)", 4.0, 1.0),
        ("block_ucb", 2.0, 1.0),
        ("rival", 1.0 / 0.85, 1.0),
    ];
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let json = results(&case_text(rows[0][0]), &["--runs", "200", "--seed", "2"]);
        let named = |name: &str| {
            json["cases"][0]["policies"]
                .as_array()
                .unwrap()
                .iter()
                .find(|policy| policy["name"] == name)
        };
        for row in rows {
            let [mean, se, overspent] = [2, 3, 4].map(|column| row[column].parse::<f64>().unwrap());
            if row[1] != "rival" {
                assert_agrees(named(row[1]).unwrap(), (mean, se), 0.01);
                assert_eq!(named(row[1]).unwrap()["overspent"], overspent);
            }
            for (_, wanted, product) in products.iter_mut().filter(|(name, ..)| *name == row[1]) {
                *product *= mean
                    / *wanted
                    / named("thrifty").unwrap()["regret"]["mean"]
                        .as_f64()
                        .unwrap();
            }
        }
    }
    assert!(
        products.iter().all(|&(_, _, product)| product > 1.0),
        "{products:?}"
    );
}

/// `ucb1` is from runs of tor/libbandit, `kl_ucb` and `thompson` of jkomiyama/banditlib, and M of
/// SMPyBandits.
/// `ucb1(c = 0.5)` is read from a figure of Garivier and Cappé (COLT 2011).
#[test]
fn with_no_budget_the_policies_are_the_textbook_ones() {
    let instances = [
        (
            "[0.3, 0.5, 0.9, 0.8]",
            3.61623,
            vec![
                ("ucb1", 151.67, 0.31),
                ("kl_ucb", 26.60, 0.29),
                ("thompson", 18.55, 0.26),
            ],
        ),
        (
            "[0.1, 0.05, 0.05, 0.05, 0.02, 0.02, 0.02, 0.01, 0.01, 0.01]",
            17.44517,
            vec![
                ("ucb1", 500.56, 0.25),
                ("ucb1(c = 0.5)", 297.0, 1.5),
                ("kl_ucb", 112.90, 0.51),
                ("thompson", 80.75, 0.33),
            ],
        ),
    ];
    for (chances, bound, references) in instances {
        let arms = chances.split(',').count();
        let policies = references
            .iter()
            .map(|(policy, ..)| format!("policy {policy}\n"));
        let text = format!(
            "budget unlimited\nlet p = {chances}\narm a reward bernoulli(p[i]) for i in 1..{arms}\nruns 200\n"
        );
        let case = &results(&(text + &policies.collect::<String>()), &[])["cases"][0];
        assert!((case["solution"]["lower_bound"].as_f64().unwrap() - bound).abs() < 1e-5);
        for (place, &(_, mean, se)) in references.iter().enumerate() {
            assert_agrees(&case["policies"][place], (mean, se), 0.01);
        }
    }
}

/// Each value is worked out by hand from the sum of φ / KL(μ, μ + φ).
#[test]
fn the_lower_bound_is_right_at_the_edges() {
    let bound = |scenario: &str| {
        let json = results(scenario, &[]);
        json["cases"][0]["solution"]["lower_bound"]
            .as_f64()
            .unwrap()
    };
    let unlimited = |first: &str, second: &str| {
        format!("budget unlimited\narm a reward {first}\narm b reward {second}")
    };
    let beside_a_null_arm = "budget 0.5
        arm none cost 0 reward constant(0)
        arm a cost 0.3 reward bernoulli(0.45)
        arm b cost 0.75 reward bernoulli(0.7)
        arm c cost 0.8 reward bernoulli(0.8)";
    let beside_a_sure_arm = "budget 2
        arm sure cost 1 reward bernoulli(1)
        arm a cost 1 reward normal(2, sd = 1)
        arm b cost 3 reward normal(4, sd = 1)
        arm c cost 3 reward normal(3, sd = 1)";
    let cases = [
        (beside_a_null_arm.into(), 6.7292),
        (beside_a_sure_arm.into(), 2.0),
        (
            unlimited("normal(1e11, sd = 1)", "normal(1e11 + 1e-6, sd = 1)"),
            2e6,
        ),
        (unlimited("bernoulli(0.5)", "bernoulli(0.5 + 1e-20)"), 5e19),
        (
            unlimited("bernoulli(1 - 2e-20)", "bernoulli(1 - 1e-20)"),
            2.588_699,
        ),
        (unlimited("bernoulli(0.5)", "bernoulli(1)"), 0.0),
        (unlimited("poisson(1e11)", "poisson(1e11 + 1e-6)"), 2e17),
        (unlimited("poisson(0)", "poisson(3)"), 1.0),
        (
            unlimited("exponential(mean = 1)", "exponential(mean = 2)"),
            5.177_399,
        ),
        (
            unlimited("exponential(mean = 1)", "exponential(mean = 1 + 1e-20)"),
            2e20,
        ),
        (unlimited("normal(1, sd = 2)", "constant(3)"), 4.0),
        (unlimited("constant(1)", "normal(3, sd = 2)"), 0.0),
    ];
    for (scenario, expected) in cases {
        let found = bound(&scenario);
        assert!(
            (found - expected).abs() <= 1e-5 * expected,
            "{found} for {scenario}"
        );
    }
}

#[test]
fn amounts_with_too_many_digits_are_rounded_against_the_user() {
    let scenario = "budget 1/7
        arm even cost 1/7 reward constant(0)
        arm a cost 151.37/487001 reward constant(1)
        arm b cost 88211.93/310007 reward constant(2)
        arm c cost 999331.11/1000003 reward constant(2)
        policy thrifty
        runs 1";
    let case = &results(scenario, &[])["cases"][0];
    let cheap = 151.37 / 487_001.0;
    let optimum = 1.0 + (1.0 / 7.0 - cheap) / (88_211.93 / 310_007.0 - cheap);
    assert!((case["solution"]["optimum"].as_f64().unwrap() - optimum).abs() < 1e-14);
    assert_eq!(case["solution"]["arms"][0]["delta"], 0);
    assert_eq!(case["policies"][0]["overspent"], 0.0);
}
