//! How the regret of `thrifty` grows in a live bandit, which is told no horizon.

use banditsim::{Bandit, CaseResults, Family, Scenario};
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::Stream;
use crate::bills::FIVE_ARMS;

const BUDGET: f64 = 0.25;

/// The periods at which the regret is measured, and the runs that last so long.
const CHECKPOINTS: [(u64, u64); 5] = [
    (1_000, 1_000),
    (10_000, 1_000),
    (100_000, 200),
    (1_000_000, 40),
    (10_000_000, 10),
];

/// The same instance in the simulator, where `thrifty` knows the horizon.
fn simulate(horizon: u64, runs: u64) -> CaseResults {
    let text =
        format!("{FIVE_ARMS}budget {BUDGET}\npolicy thrifty\nhorizon {horizon}\nruns {runs}");
    let scenario = Scenario::parse(&text).expect("the scenario is sound");
    scenario.run().expect("no policy fails").cases.remove(0)
}

/// The regret of one run at each checkpoint that it reaches, less the luck of its bills.
fn play(case: &CaseResults, chance_graded: f64, run: u64) -> Vec<f64> {
    let mut builder = Bandit::builder(None).budget(BUDGET).seed(run);
    for _ in case.arms.iter().filter(|arm| arm.name != "idle") {
        builder = builder.billed_arm(1.0, Family::BERNOULLI);
    }
    let bandit = builder.start("thrifty").expect("the setup is sound");
    let stream = &mut Stream::seed_from_u64(run);
    let mut regrets = Vec::new();
    let mut regret = 0.0;
    let mut played = 0;
    for (periods, _) in CHECKPOINTS.into_iter().filter(|&(_, runs)| run < runs) {
        for _ in played..periods {
            let ticket = bandit.issue().expect("an income never ends");
            regret += case.optimum;
            let Some(arm) = ticket.arm else { continue };
            let truth = &case.arms[arm];
            let bill = f64::from(stream.random_bool(truth.cost));
            let reward = f64::from(stream.random_bool(truth.mean));
            let reward = stream.random_bool(chance_graded).then_some(reward);
            let receipt = bandit.record(ticket.id, bill, reward);
            receipt.expect("the values are sound");
            regret -= truth.mean + case.price * (bill - truth.cost);
        }
        played = periods;
        regrets.push(regret);
    }
    regrets
}

fn print_mean_and_error(values: &[f64]) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    let error = (squares / (count - 1.0) / count).sqrt();
    print!("| {mean:.0} ± {error:.0} ");
}

pub fn print_growth() {
    print!("\n| `thrifty` ");
    for (periods, _) in CHECKPOINTS {
        print!("| 10^{} ", periods.ilog10());
    }
    println!("|\n|---{}|", "|--:".repeat(CHECKPOINTS.len()));

    let cases = CHECKPOINTS.map(|(periods, runs)| simulate(periods, runs));
    print!("| knows the horizon ");
    for case in &cases {
        let regret = case.policies[0].regret;
        print!("| {:.0} ± {:.0} ", regret.mean, regret.se.unwrap_or(0.0));
    }
    println!("|");

    for (label, chance_graded) in [
        ("has none", 1.0),
        ("has none, and gets a tenth of the rewards", 0.1),
    ] {
        print!("| {label} ");
        let (_, most_runs) = CHECKPOINTS[0];
        // The first runs are by far the longest, so they are handed out one at a time.
        let runs = (0..most_runs as usize).into_par_iter().with_max_len(1);
        let runs = runs.map(|run| play(&cases[0], chance_graded, run as u64));
        let runs: Vec<Vec<f64>> = runs.collect();
        for checkpoint in 0..CHECKPOINTS.len() {
            let regrets = runs.iter().filter_map(|run| run.get(checkpoint).copied());
            print_mean_and_error(&regrets.collect::<Vec<_>>());
        }
        println!("|");
    }
}
