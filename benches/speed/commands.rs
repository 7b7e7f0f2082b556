//! Whole commands, on large inputs.

use std::fmt::Write;
use std::fs;

use crate::bench::{Bench, THESIS_ARMS};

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

impl Bench<'_> {
    pub fn commands(&self) {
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

    /// 2,000 cases, 100,000 arms, 10,000 errors, a log of 10 million rows and 175 MB, its first
    /// half as 219 MB of JSON Lines, and 200 golden files.
    fn write_inputs(&self) {
        self.write(
            "readme.bandit",
            include_str!("../../scenarios/treatments.bandit"),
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
