//! Finds the sets of arms whose bad luck would cost a policy most.
//!
//! Giving up an arm of the optimum costs the step down to the next best basis. Giving up an arm of
//! that basis too is rarer, and so matters only if it costs much more.

use crate::model::{ArmId, Basis, Instance, PerArm, to_float};

/// More arms than this are too seldom all unlucky in one run.
const MOST_VICTIMS: usize = 4;

/// A larger set is kept only if it loses this many times what the last one kept does.
const RISE_IN_LOSS: f64 = 3.0;

pub struct Victim {
    pub arm: ArmId,
    /// By how much its mean must seem lower, for the arm to be given up.
    pub fall: f64,
    /// The reward that one of the user's money buys without the arm.
    pub price: f64,
}

/// The cheap arm of each best basis in turn is given up, and then likewise the dear arm.
pub fn sets_of_victims(instance: &Instance) -> Vec<Vec<Victim>> {
    let mut lp = instance.true_lp();
    let arms = instance.prices.arms();
    let true_means = instance.arms.map(|arm| arm.reward.mean().to_f64());
    let optimum = lp.solve(&true_means, arms.clone(), instance.solution().basis());
    let hopeless = hopeless_score(&true_means);

    let mut sets: Vec<Vec<Victim>> = Vec::new();
    for choose_victim in [Basis::cheap, Basis::dearest] {
        let mut means = true_means.clone();
        let mut given_up = Vec::new();
        let mut basis = optimum.basis;
        let mut last_loss = 0.0;
        while given_up.len() < MOST_VICTIMS {
            let victim = choose_victim(basis);
            given_up.push(victim);
            means[victim] = hopeless;
            let next_best = lp.solve(&means, arms.clone(), basis);
            basis = next_best.basis;
            if basis.arms().any(|arm| given_up.contains(&arm)) {
                // The budget leaves no way round this arm, so its luck will even out.
                break;
            }
            let loss = optimum.value - next_best.value;
            if loss <= RISE_IN_LOSS * last_loss {
                continue;
            }
            last_loss = loss;
            let as_victim = |&arm| Victim {
                arm,
                fall: -lp.reduced_cost(&next_best, arm, true_means[arm]),
                price: lp.price(&next_best) / to_float(instance.prices.unit()),
            };
            let mut set: Vec<Victim> = given_up.iter().map(as_victim).collect();
            set.retain(|victim| victim.fall > 0.0);
            set.sort_by_key(|victim| victim.arm);
            if !set.is_empty() && !sets.iter().any(|known| has_same_arms(known, &set)) {
                sets.push(set);
            }
        }
    }
    sets
}

/// A score so far below all the means that the LP takes it only when it has no other choice.
fn hopeless_score(means: &PerArm<f64>) -> f64 {
    let lowest = means.values().iter().copied().fold(f64::INFINITY, f64::min);
    let highest = means
        .values()
        .iter()
        .copied()
        .fold(f64::NEG_INFINITY, f64::max);
    lowest - 1e4 * (highest - lowest)
}

fn has_same_arms(first: &[Victim], second: &[Victim]) -> bool {
    first
        .iter()
        .map(|victim| victim.arm)
        .eq(second.iter().map(|victim| victim.arm))
}
