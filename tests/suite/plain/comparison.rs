//! Holds the binary's JSON to the plain simulator's means.

use rand::SeedableRng;
use serde_json::Value;

use super::beliefs::Sample;
use super::distribution::Random;
use super::instance::Instance;
use super::policy::Policy;
use super::run::play;
use super::solution::Solution;
use crate::support::Folder;

/// The share of the regret by which an engine must not be able to differ unnoticed.
const BIAS_TO_CATCH: f64 = 0.05;

/// By chance alone, about one difference in 16,000 is beyond so many standard errors.
const STANDARD_ERRORS: f64 = 4.0;

/// Runs are added so many at a time, until they are enough to catch the bias.
const BATCH: u64 = 400;

/// A policy that needs more runs than this needs an instance on which its regret varies less.
const MOST_RUNS: u64 = 30_000;

const ROUNDING: f64 = 1e-9;

/// Each metric over the runs of the plain simulator.
#[derive(Default)]
struct Reference {
    runs: u64,
    regret: Sample,
    average_reward: Sample,
    average_cost: Sample,
    overspent: Sample,
    idle: Sample,
    periods: Sample,
    pulls: Vec<Sample>,
}

/// Fails unless the engine agrees with the plain simulator, both when it leaps and stepwise.
pub fn assert_engine_agrees(instance: &Instance, policies: &[Policy]) {
    let mut faults = Vec::new();
    for &policy in policies {
        let reference = simulate(instance, policy);
        for options in [&[][..], &["--stepwise"]] {
            let found = run_engine(instance, policy, reference.runs, options);
            let mut differences = differences(instance, &reference, &found);
            if policy == Policy::Oracle {
                differences.extend(difference_in_spread(&reference, &found));
            }
            for fault in differences {
                faults.push(format!("{} {options:?}: {fault}", policy.call()));
            }
        }
    }
    assert!(
        faults.is_empty(),
        "{}\n{}",
        instance.scenario(),
        faults.join("\n")
    );
}

fn simulate(instance: &Instance, policy: Policy) -> Reference {
    let mut random = Random::seed_from_u64(1);
    let solution = Solution::of(instance);
    let mut reference = Reference {
        pulls: vec![Sample::default(); instance.arms.len()],
        ..Reference::default()
    };
    while reference.runs < MOST_RUNS {
        for _ in 0..BATCH {
            let metrics = play(instance, &solution, policy, &mut random);
            reference.runs += 1;
            reference.regret.add(metrics.priced_regret);
            reference.average_reward.add(metrics.average_reward);
            reference.average_cost.add(metrics.average_cost);
            reference.overspent.add(f64::from(metrics.overspent));
            reference.idle.add(metrics.idle);
            reference.periods.add(metrics.periods as f64);
            for (sample, pulls) in reference.pulls.iter_mut().zip(metrics.pulls) {
                sample.add(pulls as f64);
            }
        }
        if allowed_difference(reference.regret) <= BIAS_TO_CATCH * reference.regret.mean().abs() {
            return reference;
        }
    }
    panic!(
        "the regret of {} varies too much to catch a bias",
        policy.call()
    );
}

/// How far the mean of as many runs of the engine may be from that of `sample`.
///
/// A right engine has the plain simulator's variance, so that stands for both. A wrong engine then
/// cannot widen its own allowance.
fn allowed_difference(sample: Sample) -> f64 {
    STANDARD_ERRORS * (2.0 * sample.variance() / sample.count).sqrt()
}

/// The policy's object in the JSON.
fn run_engine(instance: &Instance, policy: Policy, runs: u64, options: &[&str]) -> Value {
    let statements = format!("policy {}\nruns {runs}\n", policy.call());
    engine_case(instance, &statements, options)["policies"][0].clone()
}

/// The case's object in the JSON, for an instance and some more statements.
pub fn engine_case(instance: &Instance, statements: &str, options: &[&str]) -> Value {
    let scenario = instance.scenario() + statements;
    let folder = Folder::with(&[("case.bandit", &scenario)]);
    for (name, rows) in instance.logs() {
        folder.write(&name, rows);
    }
    let command = ["run", "case.bandit", "--format", "json", "--threads", "1"];
    let printed = folder.run(&[&command, options].concat()).success();
    let json: Value = serde_json::from_str(&printed).unwrap();
    json["cases"][0].clone()
}

/// A sentence for each metric in which the engine is too far from the reference.
fn differences(instance: &Instance, reference: &Reference, found: &Value) -> Vec<String> {
    let mut faults = Vec::new();
    let mut compare = |pointer: &str, sample: Sample, slack: f64| {
        let value = found.pointer(pointer).and_then(Value::as_f64).unwrap();
        let expected = sample.mean();
        let allowed = allowed_difference(sample) + slack;
        if (value - expected).abs() > allowed {
            faults.push(format!(
                "{pointer} is {value:.4}, not {expected:.4} ± {allowed:.4}"
            ));
        }
    };
    compare("/priced_regret/mean", reference.regret, ROUNDING);
    compare("/average_reward/mean", reference.average_reward, ROUNDING);
    compare("/average_cost/mean", reference.average_cost, ROUNDING);
    compare("/overspent", reference.overspent, 0.0);
    if instance.has_idle {
        compare("/idle", reference.idle, ROUNDING);
    }
    if instance.horizon.is_none() {
        compare("/periods/mean", reference.periods, ROUNDING);
    }

    // The reference's variance says nothing of runs too rare to be among its own, so one run of
    // the engine may be stuck on any arm.
    let one_stuck_run = reference.periods.mean() / reference.runs as f64;
    for (arm, &pulls) in reference.pulls.iter().enumerate() {
        compare(
            &format!("/pulls/{}", instance.arm_name(arm)),
            pulls,
            one_stuck_run,
        );
    }
    faults
}

/// A leap that draws its sum with the wrong variance hardly moves any mean, so it is caught here.
///
/// This is for `oracle` alone. Its average reward is close to normal, so that the ratio of two
/// measures of its spread has a standard error of 1/√runs.
fn difference_in_spread(reference: &Reference, found: &Value) -> Option<String> {
    let runs = reference.runs as f64;
    let value = found["average_reward"]["se"].as_f64().unwrap();
    let expected = (reference.average_reward.variance() / runs).sqrt();
    if (value / expected - 1.0).abs() <= STANDARD_ERRORS / runs.sqrt() {
        return None;
    }
    Some(format!(
        "/average_reward/se is {value:.6}, not {expected:.6}"
    ))
}
