//! The rule of `thrifty`. The steps are numbered as in docs/policies.md.

mod scores;

use libm::{log, log1p};

use self::scores::{KeptScores, Scores, bound, count, mean, reach, share_answered, stand_in};
use super::distribution::Random;
use super::instance::Money;
use super::lp::{Basis, highest};
use super::state::State;

#[derive(Default)]
pub struct Thrifty {
    scores: KeptScores,
    batch: Option<Batch>,
}

/// Step 4.
struct Batch {
    cheap: usize,
    dear: Option<usize>,
    cheap_pulls: u64,
    dear_pulls: u64,
    /// The dear arm's mean bill and the cushion, unless being safe is enough.
    bill_and_cushion: Option<(Money, Money)>,
}

impl Batch {
    fn new(basis: Basis, state: &State) -> Self {
        let size = |arm: usize| match state.horizon {
            Some(_) => (state.pulls[arm].min(state.periods_left()) / 16).max(1),
            None => (state.pulls[arm] / 16).max(1),
        };
        let (cheap, dear) = match basis {
            Basis::Single(arm) => (arm, None),
            Basis::Pair { cheap, dear } => (cheap, Some(dear)),
        };
        let tried_dear = dear.filter(|&dear| state.pulls[dear] > 0);
        Self {
            cheap,
            dear,
            cheap_pulls: size(cheap),
            dear_pulls: dear.map_or(1, size),
            bill_and_cushion: tried_dear.map(|dear| (state.mean_bill(dear), cushion(cheap, state))),
        }
    }

    fn one_pull(arm: usize, state: &State) -> Self {
        Self {
            cheap_pulls: 1,
            ..Self::new(Basis::Single(arm), state)
        }
    }

    fn is_over(&self, state: &State) -> bool {
        let has_run_out = state.horizon.is_none() && !state.is_safe(self.cheap);
        self.cheap_pulls == 0 || self.dear_pulls == 0 || has_run_out
    }

    fn next_arm(&mut self, state: &State) -> usize {
        if let Some(dear) = self.dear
            && state.is_safe(dear)
            && self
                .bill_and_cushion
                .is_none_or(|(bill, cushion)| can_spare(dear, bill, cushion, state))
        {
            self.dear_pulls -= 1;
            return dear;
        }
        self.cheap_pulls -= 1;
        state.spend(Basis::Single(self.cheap))
    }
}

fn can_spare(dear: usize, bill: Money, cushion: Money, state: &State) -> bool {
    let left = state.periods_left() as f64;
    let reserve = state.opening * (left - 1.0) / (state.periods as f64 + left);
    let cash = state.balance + state.income;
    cash - state.caps[dear] >= cushion && cash - bill >= reserve
}

fn cushion(cheap: usize, state: &State) -> Money {
    if state.caps[cheap] <= state.income {
        return 0.0;
    }
    let left = state.periods_left() as f64;
    let drift = (state.rate - state.mean_bill(cheap)).max(0.0);
    let mut variance = drift * drift;
    if state.pulls[cheap] > 0 {
        variance += state.bills[cheap].variance();
    }
    let fall = (variance * log(left) / (2.0 * drift)).min((variance * left).sqrt());
    state.caps[cheap] - state.income + fall
}

impl Thrifty {
    pub fn decide(&mut self, state: &State, random: &mut Random) -> usize {
        if self.batch.as_ref().is_none_or(|batch| batch.is_over(state)) {
            self.batch = Some(self.choose_batch(state, random));
        }
        self.batch.as_mut().unwrap().next_arm(state)
    }

    fn choose_batch(&mut self, state: &State, random: &mut Random) -> Batch {
        let mut last_batch = Vec::new();
        if let Some(batch) = &self.batch {
            last_batch.push(batch.cheap);
            last_batch.extend(batch.dear);
        }
        let mut scores = self.scores.renew(&last_batch, state);
        let mut untried = Vec::new();
        for arm in state.arms() {
            if scores.rewards[arm] == f64::INFINITY {
                scores.rewards[arm] = f64::NEG_INFINITY;
                untried.push((arm, -state.caps[arm]));
            }
        }
        let untried = (!untried.is_empty()).then(|| highest(untried, random));
        if state.horizon.is_none() {
            return until_the_money_is_gone(untried, &scores, state, random);
        }

        let mut basis = None;
        if let Some(dear) = untried {
            if state.is_safe(dear) {
                return Batch::one_pull(dear, state);
            }
            basis = trial(dear, &scores, state, random);
        }
        let basis = basis.unwrap_or_else(|| {
            let basis = scores.lp(state).solve(&scores.rewards, random);
            with_best_saver(basis, &scores, state, random)
        });
        let basis = with_true_saver(basis, &scores, state, random);
        if let Basis::Single(cheap) = basis
            && let Some(batch) = second_look(cheap, &scores, state, random)
        {
            return batch;
        }
        Batch::new(basis, state)
    }
}

/// The timely savers for `dear`, each with what it saves in a period and the periods that it takes.
fn timely_savers(dear: usize, scores: &Scores, state: &State) -> Vec<(usize, Money, f64)> {
    let lacking = (state.caps[dear] - state.income - state.balance).max(0.0);
    let mut savers = Vec::new();
    for arm in state.arms() {
        let saved = state.rate - scores.bills[arm];
        let wait = lacking / saved;
        let is_timely = saved > 0.0 && wait <= (state.periods_left() - 1) as f64;
        if is_timely && arm != dear && scores.rewards[arm].is_finite() {
            savers.push((arm, saved, wait));
        }
    }
    savers
}

/// The saver that loses least against `value` for each unit that it saves, with its wait.
fn least_loss(
    savers: Vec<(usize, Money, f64)>,
    value: f64,
    scores: &Scores,
    random: &mut Random,
) -> Option<(usize, f64)> {
    let gain = |(arm, saved, wait)| ((arm, wait), (scores.rewards[arm] - value) / saved);
    (!savers.is_empty()).then(|| highest(savers.into_iter().map(gain), random))
}

/// Step 3, for an arm that is not safe.
fn trial(dear: usize, scores: &Scores, state: &State, random: &mut Random) -> Option<Basis> {
    let mut high = f64::NEG_INFINITY;
    let mut low = f64::INFINITY;
    for arm in state.arms().filter(|&arm| scores.is_known(arm, state)) {
        high = high.max(bound(arm, 0.25, state));
        low = low.min(mean(arm, state));
    }
    let left = state.periods_left() as f64;
    let has_no_reward = share_answered(state) == 0.0;
    let spread = if has_no_reward {
        1.0
    } else {
        (high - low).max(0.0)
    };
    let gain = spread * reach(dear, state);
    let value = scores.lp(state).optimum(&scores.rewards);
    let savers = timely_savers(dear, scores, state);
    let (cheap, wait) = least_loss(savers, value + gain / left, scores, random)?;
    let loss = wait * (value - scores.rewards[cheap]);
    let is_cheap_enough = loss <= 5.0 * gain || loss <= spread * left / 16.0;
    is_cheap_enough.then_some(Basis::Pair { cheap, dear })
}

/// The LP's value with one arm scored cautiously.
fn cautious_value(arm: usize, scores: &Scores, state: &State) -> f64 {
    let mut cautious = scores.clone();
    if scores.is_known(arm, state) {
        cautious.rewards[arm] = 2.0 * mean(arm, state) - bound(arm, 0.25, state);
    }
    cautious.bills[arm] = state.mean_bill(arm);
    cautious.lp(state).optimum(&cautious.rewards)
}

/// Step 5.
fn with_best_saver(basis: Basis, scores: &Scores, state: &State, random: &mut Random) -> Basis {
    let Basis::Pair { cheap, dear } = basis else {
        return basis;
    };
    let savers = timely_savers(dear, scores, state);
    let quarter = (state.rate - scores.bills[cheap]) / 4.0;
    let has_much_slower = savers.iter().any(|&(_, saved, _)| saved <= quarter);
    if !has_much_slower || !scores.is_known(dear, state) {
        return basis;
    }
    let value = cautious_value(dear, scores, state);
    let (cheap, _) = least_loss(savers, value, scores, random).unwrap();
    Basis::Pair { cheap, dear }
}

/// An arm that saves only at its scored bill is saved for in its turn.
fn with_true_saver(basis: Basis, scores: &Scores, state: &State, random: &mut Random) -> Basis {
    let (Basis::Single(dear) | Basis::Pair { cheap: dear, .. }) = basis;
    let saves = |arm| state.mean_bill(arm) < state.rate;
    if state.has_fixed_cost[dear] || state.caps[dear] <= state.income || saves(dear) {
        return basis;
    }
    let mut savers = timely_savers(dear, scores, state);
    savers.retain(|&(arm, ..)| saves(arm) || state.caps[arm] < state.caps[dear]);
    match least_loss(savers, cautious_value(dear, scores, state), scores, random) {
        Some((cheap, _)) => with_true_saver(Basis::Pair { cheap, dear }, scores, state, random),
        None => Basis::Single(dear),
    }
}

/// Step 6.
fn second_look(cheap: usize, scores: &Scores, state: &State, random: &mut Random) -> Option<Batch> {
    let others = (state.declared.len() as f64 - 1.0).max(1.0);
    let worth = (state.periods + state.periods_left()) as f64 / (others * others);
    let mut candidates = Vec::new();
    for dear in state.declared.clone() {
        let is_dear = state.mean_bill(dear) > state.rate && dear != cheap;
        if is_dear && state.is_safe(dear) && stand_in(dear, state).is_none() {
            let generous = bound(dear, log1p(worth / count(dear, state)), state);
            if generous > scores.rewards[cheap] {
                candidates.push((dear, generous));
            }
        }
    }
    if candidates.is_empty() {
        return None;
    }
    let dear = highest(candidates, random);
    let bill = state.mean_bill(dear);
    let cushion = cushion(cheap, state);
    can_spare(dear, bill, cushion, state).then(|| Batch {
        cheap_pulls: 1,
        bill_and_cushion: Some((bill, cushion)),
        ..Batch::new(Basis::Pair { cheap, dear }, state)
    })
}

fn until_the_money_is_gone(
    untried: Option<usize>,
    scores: &Scores,
    state: &State,
    random: &mut Random,
) -> Batch {
    let ratio = |arm: usize| match scores.rewards[arm] {
        score if score > 0.0 => (score / scores.bills[arm]).min(1e290),
        score => score / state.caps[arm],
    };
    if let Some(arm) = untried {
        let best_ratio = state.arms().map(ratio).fold(f64::NEG_INFINITY, f64::max);
        if state.has_fixed_cost[arm] || is_worth_a_bill(best_ratio, scores, state) {
            return Batch::one_pull(arm, state);
        }
    }
    let safe = state.arms().filter(|&arm| scores.rewards[arm].is_finite());
    let best = highest(safe.map(|arm| (arm, ratio(arm))), random);
    Batch::new(Basis::Single(best), state)
}

fn is_worth_a_bill(best_ratio: f64, scores: &Scores, state: &State) -> bool {
    let known = state.arms().filter(|&arm| scores.is_known(arm, state));
    let sum_of_bills: Money = known.clone().map(|arm| state.mean_bill(arm)).sum();
    let rewards = known.clone().map(|arm| scores.rewards[arm]);
    let highest_score = rewards.fold(0.0, f64::max);
    if highest_score == 0.0 || sum_of_bills == 0.0 {
        return true;
    }
    let bill = sum_of_bills / known.count() as f64;
    best_ratio * bill <= highest_score * state.balance / (2.0 * bill)
}
