//! How the regret of `thrifty` grows in a live bandit, which is told no horizon.

use banditsim::{Bandit, CaseResults, Family, Scenario};
use rand::{RngExt, SeedableRng};

use crate::Stream;
use crate::bills::FIVE_ARMS;

/// The periods at which the regret is measured, and the runs that last so long.
const CHECKPOINTS: [(u64, u64); 5] = [
    (1_000, 1_000),
    (10_000, 1_000),
    (100_000, 200),
    (1_000_000, 40),
    (10_000_000, 10),
];

/// The same instance in the simulator, where `thrifty` knows the horizon.
fn simulate(budget: f64, horizon: u64, runs: u64) -> CaseResults {
    let text =
        format!("{FIVE_ARMS}budget {budget}\npolicy thrifty\nhorizon {horizon}\nruns {runs}");
    let scenario = Scenario::parse(&text).expect("the scenario is sound");
    scenario.run().expect("no policy fails").cases.remove(0)
}

/// The regret of one run at each checkpoint that it reaches, less the luck of its bills.
fn play(budget: f64, case: &CaseResults, run: u64) -> Vec<f64> {
    let mut builder = Bandit::builder(None).budget(budget).seed(run);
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
    print!("\n| budget | horizon ");
    for (periods, _) in CHECKPOINTS {
        print!("| 10^{} ", periods.ilog10());
    }
    println!("|\n|--:|---{}|", "|--:".repeat(CHECKPOINTS.len()));
    for budget in [0.25, 0.5] {
        let cases = CHECKPOINTS.map(|(periods, runs)| simulate(budget, periods, runs));
        print!("| {budget} | known ");
        for case in &cases {
            let regret = case.policies[0].regret;
            print!("| {:.0} ± {:.0} ", regret.mean, regret.se.unwrap_or(0.0));
        }
        print!("|\n| {budget} | none ");
        let (_, most_runs) = CHECKPOINTS[0];
        let runs = (0..most_runs).map(|run| play(budget, &cases[0], run));
        let runs: Vec<Vec<f64>> = runs.collect();
        for checkpoint in 0..CHECKPOINTS.len() {
            let regrets = runs.iter().filter_map(|run| run.get(checkpoint).copied());
            print_mean_and_error(&regrets.collect::<Vec<_>>());
        }
        println!("|");
    }
}
