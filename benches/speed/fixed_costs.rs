//! Simulations of arms with fixed costs and immediate rewards.

use crate::bench::{Bench, THESIS_ARMS};

const UCB1_FORMULA: &str = "index(mean + sqrt(2 * ln(t) / pulls))";

/// Arms whose `reward` is written in terms of p. That runs from 0.05 to 0.95, or for four arms
/// takes the values of the thesis.
fn spread_arms(arms: usize, reward: &str) -> String {
    let chances = if arms == 4 {
        "[0.3, 0.5, 0.9, 0.8]".into()
    } else {
        format!("0.05..0.95 step 0.9 / {}", arms - 1)
    };
    format!("arm a cost round(10 * p^2, 2) reward {reward} for p in {chances}\n")
}

impl Bench<'_> {
    fn nanoseconds_a_period(&self, arms: usize, reward: &str, policy: &str) -> f64 {
        let horizon = 1e5;
        let scenario = format!("budget 4\n{}policy {policy}", spread_arms(arms, reward));
        1e3 * self.microseconds_a_run(&scenario, horizon, &[]) / horizon
    }

    pub fn unlimited(&self) {
        let columns = [
            "10 arms, 500",
            "4 arms, 10^4",
            "100 arms, 10^4",
            "4 arms, 10^6",
            "4 arms, 10^4, stepwise",
        ];
        let rows = [
            "greedy",
            "epsilon_greedy",
            "ucb1",
            UCB1_FORMULA,
            "kl_ucb",
            "thompson",
            "thompson # normal",
            "thrifty",
        ];
        let title = "million pulls a second, no budget";
        self.table(title, &columns, &rows, |policy| {
            let reward = if policy.ends_with("normal") {
                "normal(5 * p, sd = 1)"
            } else {
                "bernoulli(p)"
            };
            let rate = |arms: usize, horizon: f64, options: &[&str]| {
                let arms = spread_arms(arms, reward);
                let scenario = format!("budget unlimited\n{arms}policy {policy}");
                horizon / self.microseconds_a_run(&scenario, horizon, options)
            };
            vec![
                rate(10, 500.0, &[]),
                rate(4, 1e4, &[]),
                rate(100, 1e4, &[]),
                rate(4, 1e6, &[]),
                rate(4, 1e4, &["--stepwise"]),
            ]
        });
    }

    pub fn budgeted(&self) {
        let columns = [
            "10^4",
            "10^4, no budget",
            "10^4, stepwise",
            "10^6",
            "10^6, no budget",
            "10^6, stepwise",
        ];
        let time = |policy: &str, budget: &str, horizon: f64, options: &[&str]| {
            let scenario = format!("budget {budget}\n{THESIS_ARMS}policy {policy}");
            self.microseconds_a_run(&scenario, horizon, options)
        };
        let rows = [
            "greedy",
            "sbp",
            "spp",
            "epsilon_greedy",
            "ucb1",
            UCB1_FORMULA,
            "kl_ucb",
            "block_ucb",
            "thompson",
            "thrifty",
        ];
        self.table("µs a run, thesis", &columns, &rows, |policy| {
            let mut cells = Vec::new();
            for horizon in [1e4, 1e6] {
                cells.push(time(policy, "5", horizon, &[]));
                cells.push(time(policy, "unlimited", horizon, &[]));
                cells.push(time(policy, "5", horizon, &["--stepwise"]));
            }
            cells
        });

        let columns = ["10^6", "10^8", "10^9"];
        let rows = ["sbp", "block_ucb", "kl_ucb", "thrifty"];
        self.table("µs a long run, thesis", &columns, &rows, |policy| {
            let cells = [1e6, 1e8, 1e9].map(|horizon| time(policy, "5", horizon, &[]));
            cells.to_vec()
        });
    }

    pub fn arms(&self) {
        let rows = [
            "greedy",
            "spp",
            "epsilon_greedy",
            "ucb1",
            "kl_ucb",
            "block_ucb",
            "thompson",
            "thrifty",
        ];
        let columns = ["10", "100", "1,000", "10,000"];
        self.table("ns a period, by arms", &columns, &rows, |policy| {
            let time = |arms| self.nanoseconds_a_period(arms, "bernoulli(p)", policy);
            [10, 100, 1_000, 10_000].map(time).to_vec()
        });
    }

    pub fn distributions(&self) {
        let rows = [
            "bernoulli(p)",
            "binomial(100, p)",
            "normal(p, sd = 1)",
            "poisson(10 * p)",
            "exponential(mean = p)",
            "discrete([0, 1, 5], [0.9 - p, p, 0.1])",
            "uniform(0, p)",
            "beta(10 * p, 3)",
            "lognormal(mu = p, sigma = 1)",
        ];
        let policies = ["sbp", "kl_ucb", "thompson", "thrifty"];
        self.table("ns a period, by reward", &policies, &rows, |reward| {
            let time = |policy| self.nanoseconds_a_period(4, reward, policy);
            policies.map(time).to_vec()
        });
    }
}
