//! The rule of `thrifty`. The steps are numbered as in docs/policies.md.

use libm::log1p;

use super::beliefs::{Family, Sample};
use super::distribution::Random;
use super::lp::{Basis, highest};
use super::state::State;

#[derive(Default)]
pub struct Thrifty {
    scores: Vec<f64>,
    /// Each arm's pulls when its score was last worked out.
    scored_at: Vec<u64>,
    /// The periods that were left when all the scores were last worked out.
    left_at_renewal: u64,
}

impl Thrifty {
    pub fn decide(&mut self, state: &State, random: &mut Random) -> Vec<usize> {
        self.renew_scores(state);
        let mut scores = self.scores.clone();
        let untried = scores.iter().position(|&score| score == f64::INFINITY);
        for score in &mut scores {
            if *score == f64::INFINITY {
                *score = f64::NEG_INFINITY;
            }
        }
        if let Some(untried) = untried
            && let Some(pulls) = trial(untried, &scores, state, random)
        {
            return pulls;
        }
        let basis = match state.lp.solve(&scores, random) {
            Basis::Single(cheap) => self.second_look(cheap, state, random),
            Basis::Pair { cheap, dear } => Basis::Pair {
                cheap: saver(cheap, dear, scores, state, random),
                dear,
            },
        };
        batch(basis, state)
    }

    /// Step 2.
    fn renew_scores(&mut self, state: &State) {
        let left = state.periods_left();
        let renew_all = state.periods == 0 || 4 * left <= 3 * self.left_at_renewal;
        if renew_all {
            self.left_at_renewal = left;
        }
        let arms = state.arms().len();
        self.scores.resize(arms, 0.0);
        for arm in state.arms() {
            if renew_all || self.scored_at[arm] != state.pulls[arm] {
                self.scores[arm] = score(arm, state);
            }
            if reach(arm, state) < 1.0 {
                self.scores[arm] = f64::NEG_INFINITY;
            }
        }
        self.scored_at = state.pulls.clone();
    }

    /// Step 6.
    fn second_look(&self, cheap: usize, state: &State, random: &mut Random) -> Basis {
        let others = state.arms().len() as f64 - 1.0;
        let mut candidates = Vec::new();
        for dear in state.arms() {
            if state.lp.deltas[dear] < 0.0 && state.is_safe(dear) {
                let worth = state.horizon.unwrap() as f64 / (others * others);
                let generous = bound(dear, log1p(worth / state.samples[dear].count), state);
                if generous > self.scores[cheap] {
                    candidates.push((Basis::Pair { cheap, dear }, generous));
                }
            }
        }
        if candidates.is_empty() {
            return Basis::Single(cheap);
        }
        highest(candidates, random)
    }
}

/// Step 1: the most pulls that an arm can still get, if all the others are of the cheapest arm.
fn reach(arm: usize, state: &State) -> f64 {
    let left = state.periods_left() as f64;
    let deltas = &state.lp.deltas;
    if deltas[arm] >= 0.0 {
        return left;
    }
    let most_savings = state.balance + left * deltas[0];
    left.min(most_savings / (deltas[0] - deltas[arm]))
}

/// Step 2.
fn score(arm: usize, state: &State) -> f64 {
    let deltas = &state.lp.deltas;
    let mut worth = reach(arm, state) / (3 * deltas.len()) as f64;
    if deltas[arm] > 0.0 {
        worth *= (deltas[0] / (12.0 * deltas[arm])).max(1.0);
    }
    let level = log1p(worth / state.samples[arm].count);
    match state.families[arm] {
        Family::Unknown => bound(arm, 2.0 * level, state),
        _ => bound(arm, level, state),
    }
}

/// The upper bound U of the docs.
fn bound(arm: usize, level: f64, state: &State) -> f64 {
    let sample = state.samples[arm];
    match state.families[arm] {
        Family::Bounded { high, .. } => {
            let whole_range = bound_below(high, sample, level);
            let Some((usual_top, lift)) = state.outliers else {
                return whole_range;
            };
            whole_range.min(bound_below(usual_top, sample, level) + lift)
        }
        family if sample.count == 0.0 => family.top(),
        family => family.kl_score(sample, level),
    }
}

fn bound_below(high: f64, sample: Sample, level: f64) -> f64 {
    if sample.count == 0.0 {
        return high;
    }
    let distance = high - sample.mean();
    if distance <= 0.0 {
        return sample.mean();
    }
    let low = high - (distance + sample.variance() / distance);
    Family::Bounded { low, high }.kl_score(sample, level)
}

/// The periods that `saver` takes to pay for a pull of `dear`.
fn wait(saver: usize, dear: usize, state: &State) -> f64 {
    let lacking = (-state.lp.deltas[dear] - state.balance).max(0.0);
    lacking / state.lp.deltas[saver]
}

fn timely_savers(dear: usize, state: &State) -> Vec<usize> {
    let savers = state.arms().filter(|&arm| state.lp.deltas[arm] > 0.0);
    savers
        .filter(|&arm| wait(arm, dear, state) <= (state.periods_left() - 1) as f64)
        .collect()
}

/// The timely saver that loses least against `value`, for each unit that it saves.
fn least_loss(
    dear: usize,
    value: f64,
    scores: &[f64],
    state: &State,
    random: &mut Random,
) -> usize {
    let gain = |arm: usize| {
        (
            Basis::Single(arm),
            (scores[arm] - value) / state.lp.deltas[arm],
        )
    };
    let gains: Vec<_> = timely_savers(dear, state).into_iter().map(gain).collect();
    state.spend(highest(gains, random))
}

/// Step 3.
fn trial(dear: usize, scores: &[f64], state: &State, random: &mut Random) -> Option<Vec<usize>> {
    if state.is_safe(dear) {
        return Some(vec![dear]);
    }
    let known = state
        .arms()
        .filter(|&arm| state.pulls[arm] > 0 && scores[arm].is_finite());
    let high = known
        .clone()
        .map(|arm| bound(arm, 0.25, state))
        .fold(f64::NEG_INFINITY, f64::max);
    let low = known
        .map(|arm| state.samples[arm].mean())
        .fold(f64::INFINITY, f64::min);
    let spread = (high - low).max(0.0);
    let gain = spread * reach(dear, state);
    let value = state.lp.optimum(scores);
    let hoped_value = value + gain / state.periods_left() as f64;
    let cheap = least_loss(dear, hoped_value, scores, state, random);
    let loss = wait(cheap, dear, state) * (value - scores[cheap]);
    let is_cheap_enough = loss <= 5.0 * gain || loss <= spread * state.periods_left() as f64 / 16.0;
    is_cheap_enough.then(|| batch(Basis::Pair { cheap, dear }, state))
}

/// Step 5.
fn saver(
    cheap: usize,
    dear: usize,
    mut scores: Vec<f64>,
    state: &State,
    random: &mut Random,
) -> usize {
    let is_much_slower = |arm: &usize| 4.0 * state.lp.deltas[*arm] <= state.lp.deltas[cheap];
    if state.pulls[dear] == 0 || !timely_savers(dear, state).iter().any(is_much_slower) {
        return cheap;
    }
    scores[dear] = 2.0 * state.samples[dear].mean() - bound(dear, 0.25, state);
    least_loss(dear, state.lp.optimum(&scores), &scores, state, random)
}

/// Step 4.
fn batch(basis: Basis, state: &State) -> Vec<usize> {
    let mut added = vec![0; state.arms().len()];
    let mut balance = state.balance;
    let mut pulls = Vec::new();
    loop {
        let arm = match basis {
            Basis::Single(arm) => arm,
            Basis::Pair { dear, .. } if balance + state.lp.deltas[dear] >= 0.0 => dear,
            Basis::Pair { cheap, .. } => cheap,
        };
        pulls.push(arm);
        balance += state.lp.deltas[arm];
        added[arm] += 1;
        if added[arm] >= state.pulls[arm].min(state.periods_left()) / 16 {
            return pulls;
        }
    }
}
