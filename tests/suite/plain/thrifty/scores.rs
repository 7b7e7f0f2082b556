//! The scores of `thrifty`. The steps are numbered as in docs/policies.md.

use libm::log1p;

use crate::plain::beliefs::{Family, Sample};
use crate::plain::instance::Money;
use crate::plain::lp::Lp;
use crate::plain::state::{LOWEST_CAP, State};

/// What the LP is solved on.
#[derive(Clone, Default)]
pub struct Scores {
    /// An untried arm has +∞.
    pub rewards: Vec<f64>,
    pub bills: Vec<Money>,
}

impl Scores {
    pub fn lp(&self, state: &State) -> Lp {
        Lp::new(state.rate, self.bills.iter().copied())
    }

    /// Whether the arm's score is a bound on rewards of its own.
    pub fn is_known(&self, arm: usize, state: &State) -> bool {
        state.samples[arm].count >= rewards_needed(arm, state) && self.rewards[arm].is_finite()
            || is_idle(arm, state)
    }
}

#[derive(Default)]
pub struct KeptScores {
    scores: Scores,
    /// Each arm's pulls and rewards when its scores were last worked out.
    scored_at: Vec<(u64, f64)>,
    /// What was left when all the scores were last worked out.
    left_at_renewal: f64,
    had_no_reward: bool,
}

impl KeptScores {
    /// Steps 1 and 2.
    pub fn renew(&mut self, last_batch: &[usize], state: &State) -> Scores {
        let left = match state.horizon {
            Some(_) => state.periods_left() as f64,
            None => state.balance,
        };
        let has_no_reward = share_answered(state) == 0.0;
        let renew_all = state.periods == 0
            || 4.0 * left <= 3.0 * self.left_at_renewal
            || has_no_reward != self.had_no_reward;
        self.had_no_reward = has_no_reward;
        if renew_all {
            self.left_at_renewal = left;
        }
        let arms = state.arms().len();
        self.scores.rewards.resize(arms, 0.0);
        self.scores.bills.resize(arms, 0.0);
        self.scored_at.resize(arms, (0, 0.0));
        for arm in state.declared.clone() {
            let now = (state.pulls[arm], state.samples[arm].count);
            let is_awaited = last_batch.contains(&arm) && now.0 as f64 > now.1;
            if renew_all || is_awaited || self.scored_at[arm] != now {
                self.scores.rewards[arm] = reward_score(arm, state);
                self.scores.bills[arm] = bill_score(arm, state);
                self.scored_at[arm] = now;
            }
            if is_out_of_reach(arm, state) {
                self.scores.rewards[arm] = f64::NEG_INFINITY;
            }
        }
        self.scores.clone()
    }
}

fn is_idle(arm: usize, state: &State) -> bool {
    !state.declared.contains(&arm)
}

fn lowest_mean_bill(state: &State) -> Money {
    let bills = state.arms().map(|arm| state.mean_bill(arm));
    bills.fold(f64::INFINITY, f64::min)
}

fn spare_money(state: &State) -> Money {
    state.balance + state.periods_left() as f64 * (state.income - lowest_mean_bill(state))
}

fn is_out_of_reach(arm: usize, state: &State) -> bool {
    if state.is_safe(arm) || arm == LOWEST_CAP {
        return false;
    }
    state.horizon.is_none() || state.caps[arm] - lowest_mean_bill(state) > spare_money(state)
}

/// The most pulls that an arm can still get.
pub fn reach(arm: usize, state: &State) -> f64 {
    let bill = state.mean_bill(arm);
    if state.horizon.is_none() {
        return (state.balance / bill).min(1e12);
    }
    let left = state.periods_left() as f64;
    if bill <= state.rate {
        return left;
    }
    left.min(spare_money(state) / (bill - lowest_mean_bill(state)))
}

/// `part` is for an arm whose bills vary.
fn level(arm: usize, count: f64, part: f64, state: &State) -> f64 {
    let mut stake = reach(arm, state) / (state.declared.len() as f64 * count);
    let saved = state.rate - state.mean_bill(arm);
    if saved > 0.0 {
        stake *= ((state.rate - lowest_mean_bill(state)) / (12.0 * saved)).max(1.0);
    }
    if state.has_fixed_cost[arm] {
        return log1p(stake / 3.0);
    }
    (part * log1p(stake)).max(log1p(stake) - 4.0)
}

fn reward_score(arm: usize, state: &State) -> f64 {
    if !state.has_fixed_cost[arm] && state.pulls[arm] == 0 {
        return f64::INFINITY;
    }
    if let Some(score) = stand_in(arm, state) {
        return score;
    }
    let parts = if state.horizon.is_some() { 2.0 } else { 3.0 };
    let level = level(arm, count(arm, state), 1.0 / parts, state);
    match state.families[arm] {
        Family::Unknown => bound(arm, 2.0 * level, state),
        _ => bound(arm, level, state),
    }
}

fn bill_score(arm: usize, state: &State) -> Money {
    let cap = state.caps[arm];
    if state.has_fixed_cost[arm] || state.pulls[arm] == 0 {
        return cap;
    }
    let rebates = state.bills[arm].mirrored(cap);
    let largest_variance = rebates.mean() * (1.0 - rebates.mean());
    let is_all_or_nothing = rebates.variance() >= largest_variance - 1e-9;
    let parts = if state.horizon.is_some() { 4.0 } else { 3.0 };
    let taken = if is_all_or_nothing { 2.0 } else { 1.0 };
    let level = level(arm, rebates.count, taken / parts, state);
    cap * (1.0 - bound_below(1.0, rebates, level))
}

/// q, the share of the pulls whose rewards have come.
pub fn share_answered(state: &State) -> f64 {
    let pulls: u64 = state.pulls[state.declared.clone()].iter().sum();
    let samples = state.samples[state.declared.clone()].iter();
    let seen: f64 = samples.map(|sample| sample.count).sum();
    if pulls == 0 { 1.0 } else { seen / pulls as f64 }
}

/// The n of the docs.
pub fn count(arm: usize, state: &State) -> f64 {
    let seen = state.samples[arm].count;
    seen + share_answered(state) * (state.pulls[arm] as f64 - seen)
}

fn rewards_needed(arm: usize, state: &State) -> f64 {
    match state.families[arm] {
        Family::Unknown => 3.0,
        _ => 1.0,
    }
}

/// The score of an arm whose rewards are too late to give it a bound.
pub fn stand_in(arm: usize, state: &State) -> Option<f64> {
    let pulls = state.pulls[arm] as f64;
    let share = share_answered(state);
    if share == 0.0 && (pulls > 0.0 || state.families[arm].top().is_finite()) {
        let has_rate = state.rate > 0.0;
        let price = if has_rate {
            state.mean_bill(arm) / state.rate
        } else {
            0.0
        };
        let weight = (price * price).max(1.0 / price.max(1e-3));
        return Some(1.0 + 1.0 / (1.0 + weight * pulls).sqrt());
    }
    let needed = rewards_needed(arm, state);
    if state.samples[arm].count >= needed || pulls < needed {
        return None;
    }
    if share * pulls < log1p(state.periods as f64 / 100.0) / 2.0 {
        return Some(f64::INFINITY);
    }
    let mut total = 0.0;
    let mut seen = 0.0;
    for sample in &state.samples[state.declared.clone()] {
        if sample.count > 0.0 {
            total += sample.count * sample.mean();
            seen += sample.count;
        }
    }
    Some(total / seen)
}

/// The sample mean, which for `idle` is known from the start.
pub fn mean(arm: usize, state: &State) -> f64 {
    if is_idle(arm, state) {
        return 0.0;
    }
    state.samples[arm].mean()
}

/// The upper bound U of the docs.
pub fn bound(arm: usize, level: f64, state: &State) -> f64 {
    if is_idle(arm, state) {
        return 0.0;
    }
    let sample = state.samples[arm].with_count(count(arm, state));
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
