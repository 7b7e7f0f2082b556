//! Simulations with bills that vary, late rewards, total budgets and drawn instances.

use banditsim::Scenario;

use crate::bench::Bench;

const FIVE_ARMS: &str = "let c = [0.2, 0.4, 0.8, 0.5, 0.9]\nlet p = [0.3, 0.5, 0.9, 0.2, 0.6]\narm a cost bernoulli(c[i]) reward bernoulli(p[i]) for i in 1..5\nbudget 0.5\n";
const SIX_ARMS: &str = "let c = [1, 3, 4, 9, 10, 20]\nlet p = [0.3, 0.45, 0.4, 0.7, 0.62, 0.75]\narm a cost c[i] reward bernoulli(p[i]) for i in 1..6\nbudget 5\n";
const LOGGED_ARMS: &str = "arms from \"requests.csv\"(name = \"model\", cost = \"usd\", reward = \"score\")\nbudget 0.0006\n";

const M_UCB: &str = "argmax(if(cost > sqrt(ln(t) / pulls) / 16, min(mean + sqrt(ln(t) / pulls) / 16, 1) / (cost - sqrt(ln(t) / pulls) / 16), infinity))";

/// Heyden et al.'s Bernoulli arms, with their total.
fn drawn_arms(arms: usize) -> String {
    format!(
        "let p = draw(uniform(0, 1), {arms})\nlet c = draw(uniform(0.01, 1), {arms})\n\
         arm a cost bernoulli(c[i]) reward bernoulli(p[i]) for i in 1..{arms}\n\
         budget 150_000 * min(mean_costs) in total\nruns 100\n"
    )
}

impl Bench<'_> {
    /// In nanoseconds.
    fn time_of_period(&self, scenario: &str, horizon: f64) -> f64 {
        self.write(
            "requests.csv",
            include_str!("../../scenarios/practice/requests.csv"),
        );
        1e3 * self.microseconds_a_run(scenario, horizon, &[]) / horizon
    }

    pub fn bills(&self) {
        let columns = [
            "five arms, 10^4",
            "five arms, 10^6",
            "log, 10^4",
            "log, 10^6",
        ];
        let rows = [
            "epsilon_greedy",
            "ucb1",
            "kl_ucb",
            "omega_ucb",
            "thompson",
            "thrifty",
        ];
        self.table("ns a period, with bills", &columns, &rows, |policy| {
            let mut cells = Vec::new();
            for arms in [FIVE_ARMS, LOGGED_ARMS] {
                let scenario = format!("{arms}policy {policy}");
                cells.extend([1e4, 1e6].map(|horizon| self.time_of_period(&scenario, horizon)));
            }
            cells
        });
    }

    pub fn late_rewards(&self) {
        let columns = [
            "thrifty, log",
            "thrifty, six arms",
            "kl_ucb, log",
            "thompson, log",
        ];
        let rows = ["after 0", "after 100", "after 10_000", "every 1_000"];
        self.table("ns a period, by feedback", &columns, &rows, |feedback| {
            let time = |(policy, arms)| {
                self.time_of_period(&format!("{arms}feedback {feedback}\npolicy {policy}"), 1e6)
            };
            let cases = [
                ("thrifty", LOGGED_ARMS),
                ("thrifty", SIX_ARMS),
                ("kl_ucb", LOGGED_ARMS),
                ("thompson", LOGGED_ARMS),
            ];
            cases.map(time).to_vec()
        });
    }

    pub fn totals(&self) {
        let rows = ["thrifty", "omega_ucb(rho = 0.25)", "thompson", "m-UCB"];
        let columns = ["10 arms", "100 arms"];
        self.table(
            "ns a pull, until the money is gone",
            &columns,
            &rows,
            |policy| {
                let policy = policy.replace("m-UCB", M_UCB);
                let time = |arms| {
                    let text = format!("{}policy {policy}", drawn_arms(arms));
                    self.write("run.bandit", &text);
                    let seconds = self.seconds(&["run", "run.bandit", "--threads", "1"]);
                    let results = Scenario::parse(&text)
                        .expect("it is sound")
                        .run()
                        .expect("it runs");
                    let periods = results.cases[0].policies[0].periods;
                    1e9 * seconds / (100.0 * periods)
                };
                vec![time(10), time(100)]
            },
        );
    }

    /// Policies share a run's instance, so what a further policy adds is the time of the run alone.
    pub fn draws(&self) {
        let rows = [
            "budget unlimited; arm a reward bernoulli(p[i])",
            "budget 0.5; arm a cost c[i] reward bernoulli(p[i])",
            "budget 0.5; arm a cost bernoulli(c[i]) reward bernoulli(p[i])",
        ];
        let columns = ["the run alone", "with its instance"];
        self.table("µs a run of ucb1, 10 drawn arms", &columns, &rows, |row| {
            let mut scenario = format!("{} for i in 1..10\n", row.replace("; ", "\n"));
            scenario += "let p = draw(uniform(0, 1), 10)\n";
            if row.contains("c[i]") {
                scenario += "let c = draw(uniform(0.01, 0.6), 10)\n";
            }
            let time = |policies| {
                let policies = format!("policy p = ucb1(c = 2 + x / 1e9) for x in 1..{policies}");
                self.microseconds_a_run(&format!("{scenario}{policies}"), 500.0, &[])
            };
            let alone = time(1);
            vec![(time(5) - alone) / 4.0, alone]
        });
    }
}
