//! Times the whole `banditsim` process, and the calls of a live bandit.
//!
//! `cargo bench -- WORD` runs only the rows that have WORD in their name.

// The benchmark writes its own input files.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use banditsim::{Bandit, Record, Scenario};

/// A simulation gets more runs until it takes this many seconds, so that starting up does not
/// count for much.
const LONG_ENOUGH: f64 = 0.25;

const THESIS_ARMS: &str = "let c = [3, 4, 8, 10]\nlet p = [0.3, 0.5, 0.9, 0.8]\narm a cost c[i] reward binomial(5, p[i]) for i in 1..4\n";
const UCB1_FORMULA: &str = "index(mean + sqrt(2 * ln(t) / pulls))";

struct Bench<'a> {
    folder: &'a Path,
    filter: String,
}

fn main() {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
        .unwrap_or_default();
    let bench = Bench {
        folder: folder.path(),
        filter,
    };
    bench.unlimited();
    bench.budgeted();
    bench.arms();
    bench.distributions();
    bench.draws();
    bench.commands();
    bench.live_calls();
    bench.live_commands();
}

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

/// A scenario that declares each of its arms on a line of its own.
fn listed_arms(arms: usize) -> String {
    let mut text = String::from("budget 5\n");
    for arm in 0..arms {
        let cost = 1 + arm % 9;
        let thousandths = arm * 7 % 1_000;
        text += &format!("arm a{arm:06} cost {cost} reward bernoulli(0.{thousandths:03})\n");
    }
    text
}

/// Ten arms for a live bandit, whose `cost` is written in terms of i.
fn live_scenario(cost: &str, policy: &str) -> Scenario {
    let arms = format!("arm a cost {cost} reward bernoulli(0.5) for i in 1..10");
    Scenario::parse(&format!("budget 4.5\n{arms}\npolicy {policy}")).expect("it is sound")
}

/// A bill of up to the arm's cap, and a reward that is more often 1 for a dearer arm.
fn outcome(id: u64, arm: Option<usize>) -> Record {
    let cap = arm.map_or(0.0, |arm| arm as f64 + 1.0);
    let draw = |factor: u64| (id.wrapping_mul(factor) >> 40) as f64 / f64::from(1 << 24);
    Record {
        id,
        bill: Some(cap * (0.5 + 0.5 * draw(0x9e37_79b9_7f4a_7c15))),
        reward: Some(f64::from(draw(0xc2b2_ae3d_27d4_eb4f) < (cap / 12.0).sqrt())),
    }
}

/// The time to issue a ticket and to record it.
fn microseconds_a_ticket(bandit: &Bandit, tickets: u32, with_bills: bool) -> f64 {
    let start = Instant::now();
    for _ in 0..tickets {
        let ticket = bandit.issue().expect("the bandit works");
        let Record { id, bill, reward } = outcome(ticket.id, ticket.arm);
        let receipt = bandit.record(id, bill.filter(|_| with_bills), reward);
        receipt.expect("the bandit works");
    }
    1e6 * start.elapsed().as_secs_f64() / f64::from(tickets)
}

/// Writes a value with at least three significant digits.
fn digits(value: f64) -> String {
    let decimals = (2.0 - libm::log10(value).floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

impl Bench<'_> {
    fn seconds(&self, arguments: &[&str]) -> f64 {
        let mut command = Command::new(env!("CARGO_BIN_EXE_banditsim"));
        command
            .args(arguments)
            .current_dir(self.folder)
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let start = Instant::now();
        let status = command.status().expect("the binary starts");
        assert!(
            status.success() || arguments.contains(&"errors.bandit"),
            "{arguments:?} failed"
        );
        start.elapsed().as_secs_f64()
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.join(name), text).expect("the scratch folder is writable");
    }

    /// On one thread.
    fn microseconds_a_run(&self, scenario: &str, horizon: f64, options: &[&str]) -> f64 {
        let text = format!("{scenario}\nhorizon {horizon}\nreport comparison(regret)");
        self.write("run.bandit", &text);
        let mut runs = 1.0f64;
        loop {
            let count = runs.to_string();
            let mut arguments = vec!["run", "run.bandit", "--threads", "1", "--runs", &count];
            arguments.extend(options);
            let seconds = self.seconds(&arguments);
            if seconds >= LONG_ENOUGH {
                return 1e6 * seconds / runs;
            }
            let growth = (1.5 * LONG_ENOUGH / seconds).clamp(2.0, 30.0);
            runs = (runs * growth).ceil();
        }
    }

    fn nanoseconds_a_period(&self, arms: usize, reward: &str, policy: &str) -> f64 {
        let horizon = 1e5;
        let scenario = format!("budget 4\n{}policy {policy}", spread_arms(arms, reward));
        1e3 * self.microseconds_a_run(&scenario, horizon, &[]) / horizon
    }

    /// Prints the rows that the filter lets through. `measure` gives the cells of one row.
    fn table(
        &self,
        title: &str,
        columns: &[&str],
        rows: &[&str],
        measure: impl Fn(&str) -> Vec<f64>,
    ) {
        let mut has_header = false;
        for row in rows {
            if !format!("{title} {row}").contains(&self.filter) {
                continue;
            }
            if !has_header {
                println!("\n| {title} | {} |", columns.join(" | "));
                println!("|---|{}", "--:|".repeat(columns.len()));
                has_header = true;
            }
            let cells: Vec<String> = measure(row).into_iter().map(digits).collect();
            println!("| `{row}` | {} |", cells.join(" | "));
        }
    }

    fn unlimited(&self) {
        let columns = [
            "4 arms, 10^4",
            "100 arms, 10^4",
            "4 arms, 10^6",
            "4 arms, 10^4, stepwise",
        ];
        let rows = [
            "greedy",
            "epsilon_greedy",
            "ucb1",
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
                rate(4, 1e4, &[]),
                rate(100, 1e4, &[]),
                rate(4, 1e6, &[]),
                rate(4, 1e4, &["--stepwise"]),
            ]
        });
    }

    fn budgeted(&self) {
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

    fn arms(&self) {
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

    fn distributions(&self) {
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

    /// Policies share a run's instance, so what a further policy adds is the time of the run alone.
    fn draws(&self) {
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

    fn commands(&self) {
        let rows = [
            "run readme.bandit",
            "check readme.bandit",
            "run study.bandit --threads 1",
            "run study.bandit --threads 2",
            "run sweep.bandit --threads 1",
            "run sweep.bandit --threads 2",
            "run sweep.bandit --format json",
            "run sweep.bandit --format csv",
            "run sweep.bandit --format markdown",
            "run sweep.bandit --format latex",
            "run sweep.bandit --format html",
            "check arms.bandit",
            "solve arms.bandit",
            "fmt --check arms.bandit",
            "check errors.bandit",
            "solve log.bandit",
            "solve bills.bandit",
            "solve lines.bandit",
            "test suite",
        ];
        let inputs = std::sync::Once::new();
        self.table("ms a command", &["best of 3"], &rows, |command| {
            inputs.call_once(|| self.write_inputs());
            let arguments: Vec<&str> = command.split(' ').collect();
            let mut best = f64::INFINITY;
            for _ in 0..3 {
                best = best.min(self.seconds(&arguments));
            }
            vec![1e3 * best]
        });
    }

    /// A store that has issued and recorded so many thousands of tickets, and has one more open.
    fn used_store(&self, name: &str, policy: &str, thousands: u32) -> Bandit {
        let scenario = live_scenario("uniform(0, i)", policy);
        let bandit = Bandit::start(self.folder.join(name), &scenario).expect("the store starts");
        for _ in 0..10 * thousands {
            let tickets = bandit.issue_many(100).expect("the store works");
            let outcomes = tickets.iter().map(|one| outcome(one.id, one.arm));
            let receipts = bandit.record_all(&outcomes.collect::<Vec<_>>());
            receipts.expect("the store works");
        }
        bandit.issue().expect("the store works");
        bandit
    }

    fn live_calls(&self) {
        let columns = [
            "fixed costs",
            "bills",
            "bills, after 10^6",
            "store, after 10^3",
            "store, after 10^6",
        ];
        let rows = ["thrifty", "epsilon_greedy", "ucb1", "kl_ucb", "thompson"];
        self.table("µs a live ticket, 10 arms", &columns, &rows, |policy| {
            let load = |cost| Bandit::load(&live_scenario(cost, policy)).expect("it starts");
            let billed = load("uniform(0, i)");
            let mut cells = vec![
                microseconds_a_ticket(&load("i"), 100_000, false),
                microseconds_a_ticket(&billed, 100_000, true),
            ];
            microseconds_a_ticket(&billed, 900_000, true);
            cells.push(microseconds_a_ticket(&billed, 100_000, true));
            for thousands in [1, 1_000] {
                let stored = self.used_store(&format!("{policy}{thousands}.db"), policy, thousands);
                cells.push(microseconds_a_ticket(&stored, 20_000, true));
            }
            cells
        });
    }

    fn live_commands(&self) {
        let columns = ["after 10^3", "after 10^6"];
        let rows = ["issue", "status", "log"];
        self.table("ms a live command", &columns, &rows, |command| {
            let time = |thousands| {
                let store = format!("{thousands}.db");
                if !self.folder.join(&store).exists() {
                    self.used_store(&store, "thrifty", thousands);
                }
                let times = [(); 5].map(|()| self.seconds(&["live", command, &store]));
                1e3 * times.into_iter().fold(f64::INFINITY, f64::min)
            };
            vec![time(1), time(1_000)]
        });
    }

    /// 2,000 cases, 100,000 arms, 10,000 errors, a log of 10 million rows and 175 MB, its first
    /// half as 219 MB of JSON Lines, and 200 golden files.
    fn write_inputs(&self) {
        self.write(
            "readme.bandit",
            include_str!("../scenarios/treatments.bandit"),
        );
        let study = format!("budget 5\n{THESIS_ARMS}policy kl_ucb\npolicy thompson\nruns 2000");
        self.write("study.bandit", &study);
        let sweep = format!(
            "sweep b in 4..7.998 step 0.002\nbudget b\n{THESIS_ARMS}\
             policy thrifty\npolicy thompson\nhorizon 500\nruns 10"
        );
        self.write("sweep.bandit", &sweep);
        self.write("arms.bandit", &listed_arms(100_000));
        self.write(
            "errors.bandit",
            &listed_arms(10_000).replace("cost", "cost:"),
        );

        let mut log = String::from("model,usd,score\n");
        let mut lines = String::new();
        for row in 0..10_000_000 {
            let model = row % 4;
            let dollars = model * 3;
            let cents = row % 7 * 9;
            let score = row * 7 % 97;
            writeln!(log, "model-{model},{dollars}.{cents},0.{score:02}")
                .expect("a string takes any text");
            if row < 5_000_000 {
                let numbers = format!(r#""usd":{dollars}.{cents},"score":0.{score:02}"#);
                writeln!(lines, r#"{{"model":"model-{model}",{numbers}}}"#)
                    .expect("a string takes any text");
            }
        }
        self.write("log.csv", &log);
        self.write("log.jsonl", &lines);
        for (name, file, cost) in [
            ("log", "log.csv", r#"mean("usd")"#),
            ("bills", "log.csv", r#""usd""#),
            ("lines", "log.jsonl", r#"mean("usd")"#),
        ] {
            let columns = format!(r#"name = "model", cost = {cost}, reward = "score""#);
            let scenario = format!("budget 5\narms from \"{file}\"({columns})");
            self.write(&format!("{name}.bandit"), &scenario);
        }

        fs::create_dir(self.folder.join("suite")).expect("the scratch folder is writable");
        for seed in 0..200 {
            let scenario = format!("budget 5\n{THESIS_ARMS}policy sbp\nruns 100\nseed {seed}");
            self.write(&format!("suite/{seed}.bandit"), &scenario);
        }
        self.seconds(&["test", "suite", "--bless"]);
    }
}
