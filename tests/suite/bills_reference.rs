//! Bills, total budgets and late rewards, held to values from outside the engine.

use serde_json::Value;

use crate::plain::comparison::engine_case;
use crate::plain::distribution::Distribution::{self, *};
use crate::plain::instance::Budget::*;
use crate::plain::instance::{Arm, Instance};
use crate::plain::solution::Solution;
use crate::reference::assert_agrees;
use crate::support::results;

const FIVE_BILLED_ARMS: &str = "
    let rewards = [0.3, 0.5, 0.9, 0.2, 0.6]
    let bills = [0.2, 0.4, 0.8, 0.5, 0.9]
    arm a cost bernoulli(bills[i]) reward bernoulli(rewards[i]) for i in 1..5";

const SIX_FIXED_ARMS: &str = "
    let rewards = [0.3, 0.45, 0.4, 0.7, 0.62, 0.75]
    let costs = [1, 3, 4, 9, 10, 20]
    arm a cost costs[i] reward bernoulli(rewards[i]) for i in 1..6";

const BASELINES: [&str; 3] = ["omega_ucb(rho = 0.25)", "kl_ucb", "thompson"];

/// The mean regret of a policy, and its standard error.
type Regret = (f64, f64);

#[track_caller]
fn assert_regrets(scenario: &str, optimum: f64, policies: [&str; 3], regrets: [Regret; 3]) {
    let policies = policies.map(|policy| format!("policy {policy}\n")).concat();
    let case = &results(&format!("{scenario}\n{policies}"), &[])["cases"][0];
    assert_close(&case["solution"]["optimum"], optimum, scenario);
    for (place, regret) in regrets.into_iter().enumerate() {
        assert_agrees(&case["policies"][place], regret, 0.01);
    }
}

/// The regrets are from another pull-by-pull simulator, which shares no code with this project.
#[test]
fn with_bills_the_baselines_agree_with_another_simulator() {
    let cases = [
        (
            "budget 1000 in total",
            1.5,
            [(55.57, 1.99), (106.81, 1.95), (105.70, 2.61)],
        ),
        (
            "budget 3000 in total\nhorizon 10_000",
            0.4,
            [(25.33, 0.95), (56.62, 1.03), (38.21, 1.25)],
        ),
        (
            "budget 0.5",
            0.6,
            [(19.03, 0.30), (55.27, 1.02), (26.99, 1.03)],
        ),
    ];
    for (budget, optimum, regrets) in cases {
        let scenario = format!("{budget}\n{FIVE_BILLED_ARMS}\nruns 80");
        assert_regrets(&scenario, optimum, BASELINES, regrets);
    }
}

/// The regrets are from the same simulator.
#[test]
fn with_late_rewards_the_baselines_agree_with_another_simulator() {
    let cases = [
        ("", [(78.08, 4.66), (84.26, 2.94), (64.81, 1.72)]),
        (
            "feedback every 1000",
            [(87.34, 1.41), (160.76, 3.66), (107.04, 0.87)],
        ),
        (
            "feedback after 500",
            [(71.00, 1.22), (127.01, 2.32), (93.12, 1.14)],
        ),
    ];
    for (feedback, regrets) in cases {
        let scenario = format!("budget 5\n{feedback}\n{SIX_FIXED_ARMS}\nruns 80");
        assert_regrets(&scenario, 8.0 / 15.0, BASELINES, regrets);
    }
}

/// The regrets are from runs of heymarco/OmegaUCB at commit cfb22de, the code of Heyden et al. (KDD
/// 2024): their ω-UCB, and their version of Xia et al.'s Budgeted Thompson Sampling.
#[test]
fn until_the_money_is_gone_the_baselines_are_the_published_ones() {
    assert_regrets(
        &format!("budget 1000 in total\n{FIVE_BILLED_ARMS}\nruns 200"),
        1.5,
        ["omega_ucb(rho = 0.25)", "omega_ucb(rho = 1)", "thompson"],
        [(53.1, 4.8), (107.5, 2.2), (106.7, 4.3)],
    );
}

/// Each distribution that a bill can have, with a cap that cuts it. The rewards bend so that most
/// of the arms are optimal at some budget.
fn cut_bills() -> Vec<Arm> {
    let arm = |bill: Distribution, cap, reward| Arm::billed(bill, cap, Bernoulli(reward));
    let logged_bills = Logged(&[9.5, 11.25, 14.0, 40.0]);
    vec![
        arm(Bernoulli(0.25), 0.5, 0.15),
        arm(Beta(3.0, 2.0), 0.75, 0.3),
        arm(Exponential { mean: 2.0 }, 2.5, 0.45),
        Arm::fixed(3, Bernoulli(0.4)),
        arm(
            Uniform {
                low: 1.0,
                high: 5.0,
            },
            4.0,
            0.6,
        ),
        arm(Poisson(4.5), 5.5, 0.68),
        arm(
            Binomial {
                trials: 10,
                chance: 0.6,
            },
            6.5,
            0.75,
        ),
        arm(Discrete(&[2.0, 8.0, 30.0]), 12.0, 0.81),
        arm(
            Lognormal {
                mu: 2.0,
                sigma: 1.0,
            },
            20.0,
            0.87,
        ),
        Arm::billed(logged_bills, 25.0, Logged(&[1.0, 0.8, 1.0, 0.9])),
    ]
}

#[test]
fn solutions_agree_with_a_search_of_every_basis() {
    let mut instances = vec![Instance::until_the_money_is_gone(100.0, cut_bills())];
    for income in [0.25, 1.0, 2.0, 3.5, 5.0, 6.5, 8.0, 12.0, 20.0] {
        instances.push(Instance::new(Income(income), 1_000, cut_bills()));
    }
    for total in [150.0, 700.0, 4_500.0] {
        instances.push(Instance::new(InTotal(total), 1_000, cut_bills()));
    }
    for (income, opening) in [(0.0625, 100.0), (0.5, 2_000.0)] {
        let budget = WithOpening { income, opening };
        instances.push(Instance::new(budget, 1_000, cut_bills()));
    }

    for instance in instances {
        let scenario = instance.scenario();
        let expected = Solution::of(&instance);
        let found = &engine_case(&instance, "", &[])["solution"];
        assert_close(&found["optimum"], expected.optimum, &scenario);
        assert_close(&found["price"], expected.price, &scenario);

        let arms = found["arms"].as_array().unwrap();
        assert_eq!(arms.len(), instance.arms.len(), "{scenario}");
        for arm in 0..arms.len() {
            let name = instance.arm_name(arm);
            let found = arms.iter().find(|found| found["name"] == name).unwrap();
            let context = format!("{name} in\n{scenario}");
            assert_close(&found["cost"], expected.mean_bills[arm], &context);
            assert_close(&found["cap"], instance.arms[arm].cap, &context);
            assert_close(&found["share"], expected.shares[arm], &context);
        }
    }
}

#[track_caller]
fn assert_close(found: &Value, expected: f64, context: &str) {
    let is_close = |found: f64| (found - expected).abs() <= 1e-7;
    assert!(
        found.as_f64().is_some_and(is_close),
        "{found}, not {expected}, for {context}"
    );
}
