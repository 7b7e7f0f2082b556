//! Asks each policy's rule for its next pulls. The rules that play blocks and rounds are here too.

use libm::{log, pow};
use rand::RngExt;

use super::baselines::Baseline;
use super::distribution::Random;
use super::formulas;
use super::lp::{Basis, highest};
use super::policy::Policy;
use super::solution::Solution;
use super::state::{LOWEST_CAP, State};
use super::thrifty::Thrifty;

/// A policy in the middle of a run, with what it remembers.
pub struct Player<'a> {
    policy: Policy,
    /// How many decisions it has made. For `sbp` each is a block.
    decisions: u64,
    /// How many of its scheduled samplings `sbp` or `spp` has begun.
    samplings: u64,
    /// Only `oracle` may look at this.
    solution: &'a Solution,
    baseline: Baseline,
    thrifty: Thrifty,
}

impl<'a> Player<'a> {
    pub fn new(policy: Policy, solution: &'a Solution) -> Self {
        Self {
            policy,
            decisions: 0,
            samplings: 0,
            solution,
            baseline: Baseline::default(),
            thrifty: Thrifty::default(),
        }
    }

    /// The next arms to pull, in order. The policy is asked again when all have been pulled.
    pub fn decide(&mut self, state: &State, random: &mut Random) -> Vec<usize> {
        self.decisions += 1;
        let lp = &state.lp;
        let policy = self.policy;
        match policy {
            Policy::Argmax => vec![formulas::argmax(state, random)],
            Policy::DecayingEpsilon => vec![self.baseline.decide(policy, state, random)],
            Policy::Thrifty => vec![self.thrifty.decide(state, random)],
            Policy::Oracle => vec![oracle(self.solution, state, random)],

            Policy::Spp { b }
                if self.begins_sampling(state.periods + 1, b) || !state.has_seen_every_arm() =>
            {
                state.arms().collect()
            }
            Policy::Spp { .. } => vec![draw_by_shares(state, random)],

            Policy::Sbp { b } if self.begins_sampling(self.decisions, b) => lp.sampling_block(),
            Policy::Greedy | Policy::Sbp { .. } | Policy::BlockUcb
                if !state.has_seen_every_arm() =>
            {
                lp.sampling_block()
            }
            Policy::Greedy | Policy::Sbp { .. } => {
                lp.block(lp.solve(&state.sample_means(), random))
            }
            Policy::BlockUcb => block_ucb(state, random),

            _ if state.has_blocks && state.periods == 0 => lp.sampling_block(),
            _ => vec![self.baseline.decide(policy, state, random)],
        }
    }

    /// Whether the block or period `now` has reached the next ⌊m^b⌋, which is then used up.
    fn begins_sampling(&mut self, now: u64, b: f64) -> bool {
        let due = pow((self.samplings + 1) as f64, b) as u64;
        if now >= due {
            self.samplings += 1;
        }
        now >= due
    }
}

fn oracle(solution: &Solution, state: &State, random: &mut Random) -> usize {
    if state.horizon.is_some() {
        return state.spend(solution.basis);
    }
    let safe = state.arms().filter(|&arm| state.is_safe(arm));
    let ratios = safe.map(|arm| (arm, solution.means[arm] / solution.mean_bills[arm]));
    highest(ratios, random)
}

fn draw_by_shares(state: &State, random: &mut Random) -> usize {
    match state.lp.solve(&state.sample_means(), random) {
        Basis::Single(arm) => arm,
        Basis::Pair { cheap, dear } if random.random_bool(state.lp.dear_share(cheap, dear)) => dear,
        Basis::Pair { cheap, .. } => cheap,
    }
}

fn block_ucb(state: &State, random: &mut Random) -> Vec<usize> {
    let level = log(state.periods as f64);
    let raised_scores: Vec<f64> = state
        .arms()
        .map(|arm| state.families[arm].kl_score(state.samples[arm], level))
        .collect();
    if raised_scores.contains(&f64::INFINITY) {
        let wanted = highest(raised_scores.into_iter().enumerate(), random);
        return save_for(wanted, state);
    }
    let mut candidates = Vec::new();
    for (arm, raised) in raised_scores.into_iter().enumerate() {
        let mut scores = state.sample_means();
        scores[arm] = raised;
        let basis = state.lp.solve(&scores, random);
        candidates.push((basis, state.lp.value(basis, &scores)));
    }
    state.lp.block(highest(candidates, random))
}

/// The pulls of the cheapest arm that make another affordable, and then one pull of that.
fn save_for(wanted: usize, state: &State) -> Vec<usize> {
    let mut pulls = Vec::new();
    let mut balance = state.balance;
    while balance + state.lp.deltas[wanted] < 0.0 {
        pulls.push(LOWEST_CAP);
        balance += state.lp.deltas[LOWEST_CAP];
    }
    pulls.push(wanted);
    pulls
}
