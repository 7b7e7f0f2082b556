//! `thrifty` against the strongest baselines, on random synthetic instances, and the growth of its
//! regret under bills that vary.
//!
//! `cargo bench --bench regret -- SEED` draws another set. With `fixed`, `bills`, `growth` or `live`
//! as an argument, it prints only that table.

mod bills;
mod fixed_costs;
mod no_horizon;

use banditsim::{PolicyResults, Scenario};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Stream;

/// Each horizon with its instances, and their runs.
const PLAN: [(f64, usize, u64); 4] = [(1e3, 90, 300), (1e4, 90, 100), (1e5, 36, 30), (1e6, 18, 8)];

/// The instances of each kind with bills, and their runs.
const BILLED_INSTANCES: usize = 30;
const BILLED_RUNS: u64 = 40;

/// Each horizon of the table of growth, with its runs.
const GROWTH: [(f64, u64); 5] = [
    (1e3, 1_000),
    (1e4, 1_000),
    (1e5, 400),
    (1e6, 100),
    (1e7, 40),
];

/// Added to both regrets of a ratio, so that two that are next to nothing count as equal.
const FLOOR: f64 = 0.1;

/// More than 1.5 times the other's regret, by two standard errors.
fn is_far_behind(policy: &PolicyResults, other: &PolicyResults) -> bool {
    let noise = libm::hypot(
        policy.regret.se.unwrap_or(0.0),
        1.5 * other.regret.se.unwrap_or(0.0),
    );
    policy.regret.mean - 1.5 * other.regret.mean > 2.0 * noise + 1e-9
}

fn ratio(policy: &PolicyResults, other: &PolicyResults) -> f64 {
    (policy.regret.mean + FLOOR) / (other.regret.mean + FLOOR)
}

/// The totals over the instances of one row. The other baseline is `kl_ucb` or `omega_ucb`.
#[derive(Default)]
struct Row {
    instances: usize,
    /// Sums of the logarithms of `thrifty`'s ratio to `thompson`, to the other and to the better.
    log_ratios: [f64; 3],
    largest_ratio: f64,
    thrifty_behind: usize,
    thompson_behind: usize,
    other_behind: usize,
}

impl Row {
    fn add(&mut self, policies: &[PolicyResults]) {
        let [thrifty, thompson, other] = policies else {
            unreachable!("there are three policies")
        };
        let better = if thompson.regret.mean < other.regret.mean {
            thompson
        } else {
            other
        };
        self.instances += 1;
        for (sum, baseline) in self.log_ratios.iter_mut().zip([thompson, other, better]) {
            *sum += libm::log(ratio(thrifty, baseline));
        }
        self.largest_ratio = self.largest_ratio.max(ratio(thrifty, better));
        self.thrifty_behind += usize::from(is_far_behind(thrifty, better));
        self.thompson_behind += usize::from(is_far_behind(thompson, thrifty));
        self.other_behind += usize::from(is_far_behind(other, thrifty));
    }

    fn print(&self, label: &str) {
        print!("| {label} | {} ", self.instances);
        for sum in self.log_ratios {
            let geometric_mean = libm::exp(sum / self.instances as f64);
            print!("| {geometric_mean:.2} ");
        }
        println!(
            "| {:.1} | {} | {} | {} |",
            self.largest_ratio, self.thrifty_behind, self.thompson_behind, self.other_behind
        );
    }
}

fn print_heading(label: &str, other: &str) {
    println!(
        "\n| {label} | instances | over `thompson` | over `{other}` | over the better | largest \
         | far behind | `thompson` far behind it | `{other}` far behind it |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
}

fn run(text: &str) -> Vec<PolicyResults> {
    let scenario = Scenario::parse(text).expect("the scenario is sound");
    let mut results = scenario.run().expect("no policy fails");
    results.cases.swap_remove(0).policies
}

fn print_fixed_costs(stream: &mut Stream) {
    print_heading("periods", "kl_ucb");
    for (horizon, instances, runs) in PLAN {
        let mut row = Row::default();
        for number in 0..instances {
            let arms_and_policies = fixed_costs::draw_scenario(number, stream);
            row.add(&run(&format!(
                "{arms_and_policies}horizon {horizon}\nruns {runs}"
            )));
        }
        row.print(&format!("10^{}", libm::log10(horizon)));
    }
}

fn print_bills(stream: &mut Stream) {
    print_heading("budget", "omega_ucb");
    for (label, kind) in bills::KINDS {
        let mut row = Row::default();
        for number in 0..BILLED_INSTANCES {
            let instance = bills::draw_instance(kind, number, stream);
            row.add(&run(&format!(
                "{instance}policy thrifty\npolicy thompson\npolicy omega_ucb\nruns {BILLED_RUNS}"
            )));
        }
        row.print(label);
    }
}

fn print_growth() {
    print!("\n| budget ");
    for (horizon, _) in GROWTH {
        print!("| 10^{} ", libm::log10(horizon));
    }
    println!("|\n|--:{}|", "|--:".repeat(GROWTH.len()));
    for budget in [0.25, 0.5] {
        print!("| {budget} ");
        for (horizon, runs) in GROWTH {
            let arms = bills::FIVE_ARMS;
            let text =
                format!("{arms}budget {budget}\npolicy thrifty\nhorizon {horizon}\nruns {runs}");
            let regret = &run(&text)[0].regret;
            print!("| {:.0} ± {:.0} ", regret.mean, regret.se.unwrap_or(0.0));
        }
        println!("|");
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let seed = arguments.iter().find_map(|argument| argument.parse().ok());
    let stream = Stream::seed_from_u64(seed.unwrap_or(1));
    let is_named = |table: &str| arguments.iter().any(|argument| argument == table);
    let wants_all = !["fixed", "bills", "growth", "live"]
        .into_iter()
        .any(is_named);
    if wants_all || is_named("fixed") {
        print_fixed_costs(&mut stream.clone());
    }
    if wants_all || is_named("bills") {
        print_bills(&mut stream.clone());
    }
    if wants_all || is_named("growth") {
        print_growth();
    }
    if wants_all || is_named("live") {
        no_horizon::print_growth();
    }
}
