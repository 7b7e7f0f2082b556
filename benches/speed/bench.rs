//! Runs and times the command, and prints the tables.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

/// A simulation gets more runs until it takes this many seconds, so that starting up does not
/// count for much.
const LONG_ENOUGH: f64 = 0.25;

pub const THESIS_ARMS: &str = "let c = [3, 4, 8, 10]\nlet p = [0.3, 0.5, 0.9, 0.8]\narm a cost c[i] reward binomial(5, p[i]) for i in 1..4\n";

pub struct Bench<'a> {
    pub folder: &'a Path,
    pub filter: String,
}

/// Writes a value with at least three significant digits.
fn digits(value: f64) -> String {
    let decimals = (2.0 - libm::log10(value).floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

impl Bench<'_> {
    pub fn seconds(&self, arguments: &[&str]) -> f64 {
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

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.join(name), text).expect("the scratch folder is writable");
    }

    /// On one thread.
    pub fn microseconds_a_run(&self, scenario: &str, horizon: f64, options: &[&str]) -> f64 {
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

    /// Prints the rows that the filter lets through. `measure` gives the cells of one row.
    pub fn table(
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
}
