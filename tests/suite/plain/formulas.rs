//! `argmax`, and the formulas that `kl_ucb` and `epsilon_greedy` are given.

use libm::log;

use super::distribution::Random;
use super::lp::highest;
use super::state::{LOWEST_CAP, State};

pub const ARGMAX: &str =
    "argmax((mean + sqrt(2 * ln(t) / pulls)) / (1 + cost / 8), untried = 9 + cap)";

pub fn argmax(state: &State, random: &mut Random) -> usize {
    let mut scores = Vec::new();
    for arm in state.declared.clone().filter(|&arm| state.is_safe(arm)) {
        let sample = state.samples[arm];
        let score = if sample.count == 0.0 {
            9.0 + state.caps[arm]
        } else {
            let bonus = (2.0 * log(state.periods as f64) / sample.count).sqrt();
            (sample.mean() + bonus) / (1.0 + state.mean_bill(arm) / 8.0)
        };
        scores.push((arm, score));
    }
    if scores.is_empty() {
        return LOWEST_CAP;
    }
    highest(scores, random)
}

/// The level differs by arm, falls with the pulls, and goes below 0.
pub const KL_UCB: &str = "kl_ucb(level = 3 * ln(t / pulls) - 1)";

pub fn level(arm: usize, state: &State) -> f64 {
    (3.0 * log(state.periods as f64 / state.samples[arm].count) - 1.0).max(0.0)
}

pub const EPSILON_GREEDY: &str = "epsilon_greedy(min(1, 60 / t), untried = 0.5)";
pub const UNTRIED: f64 = 0.5;

pub fn epsilon(state: &State) -> f64 {
    (60.0 / state.periods as f64).min(1.0)
}
