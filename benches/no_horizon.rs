//! How the regret of `thrifty` grows when it is told no horizon, on synthetic bills whose caps are
//! all above the income.

use banditsim::{Bandit, CaseResults, Family, Scenario};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Stream;

const INCOME: f64 = 1.0;

/// Each arm's cap and its chance of a reward. Its bills are uniform from 0 to the cap.
const ARMS: [(f64, f64); 4] = [(1.2, 0.5), (2.4, 0.55), (3.0, 0.75), (8.0, 0.85)];

/// The periods at which the regret is measured, and the runs for each.
const PLAN: [(u64, u64); 5] = [
    (1_000, 1_000),
    (10_000, 1_000),
    (100_000, 300),
    (1_000_000, 60),
    (10_000_000, 20),
];

/// The same instance in the simulator, where `thrifty` knows the horizon.
fn simulate(horizon: u64, runs: u64) -> CaseResults {
    let mut text = format!("budget {INCOME}\npolicy thrifty\nhorizon {horizon}\nruns {runs}\n");
    for (arm, (cap, chance)) in ARMS.iter().enumerate() {
        text += &format!("arm a{arm} cost uniform(0, {cap}) reward bernoulli({chance})\n");
    }
    let scenario = Scenario::parse(&text).expect("the scenario is sound");
    scenario.run().expect("no policy fails").cases.remove(0)
}

/// The regret of one run, less the luck of its bills, and its idle periods.
fn play(case: &CaseResults, periods: u64, seed: u64) -> [f64; 2] {
    let mut builder = Bandit::builder(None).budget(INCOME).seed(seed);
    for (cap, _) in ARMS {
        builder = builder.billed_arm(cap, Family::BERNOULLI);
    }
    let bandit = builder.start("thrifty").expect("the setup is sound");
    let stream = &mut Stream::seed_from_u64(seed);
    let mut regret = 0.0;
    let mut idle = 0.0;
    for _ in 0..periods {
        let ticket = bandit.issue().expect("an income never ends");
        regret += case.optimum;
        let Some(arm) = ticket.arm else {
            idle += 1.0;
            continue;
        };
        let (cap, chance) = ARMS[arm];
        let bill = cap * stream.random::<f64>();
        let reward = f64::from(stream.random_bool(chance));
        let receipt = bandit.record(ticket.id, bill, reward);
        receipt.expect("the values are sound");
        regret -= chance + case.price * (bill - cap / 2.0);
    }
    [regret, idle]
}

/// The mean with its 95% interval.
fn estimate(values: &[f64]) -> String {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    let margin = 1.96 * (squares / (count - 1.0) / count).sqrt();
    format!("{mean:.0} ± {margin:.0}")
}

fn main() {
    println!("| periods | runs | regret, no horizon | idle periods | regret, horizon known |");
    println!("|--:|--:|--:|--:|--:|");
    for (periods, runs) in PLAN {
        let case = simulate(periods, runs);
        let played = (0..runs).map(|seed| play(&case, periods, seed).into());
        let (regrets, idle): (Vec<f64>, Vec<f64>) = played.unzip();
        let known = case.policies[0].regret;
        println!(
            "| 10^{} | {runs} | {} | {} | {:.0} ± {:.0} |",
            periods.ilog10(),
            estimate(&regrets),
            estimate(&idle),
            known.mean,
            1.96 * known.se.unwrap_or(0.0),
        );
    }
}
