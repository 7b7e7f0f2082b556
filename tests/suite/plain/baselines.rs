//! The one rule of `ucb1`, `kl_ucb`, `omega_ucb`, `thompson`, `epsilon_greedy` and `index`, which
//! differ in how they score an arm.

use libm::log;
use rand::RngExt;

use super::beliefs::{Family, Sample};
use super::distribution::Random;
use super::formulas;
use super::instance::Money;
use super::lp::{Basis, Lp, highest};
use super::policy::Policy;
use super::state::State;

/// What a baseline has set out to do, which may take several periods.
#[derive(Clone, Copy)]
enum Goal {
    /// To play the fallback until this arm is safe, and then pull it once.
    Explore(usize),
    /// To spend on this pair until its dear arm is pulled.
    Save { cheap: usize, dear: usize },
    /// To spend on this basis for one period.
    Spend(Basis),
}

#[derive(Default)]
pub struct Baseline {
    unfinished: Option<Goal>,
}

impl Baseline {
    pub fn decide(&mut self, policy: Policy, state: &State, random: &mut Random) -> usize {
        let goal = match self.unfinished.take() {
            Some(goal) if still_holds(goal, state) => goal,
            _ => choose_goal(policy, state, random),
        };
        let (arm, wanted) = match goal {
            Goal::Spend(basis) => return state.spend(basis),
            Goal::Explore(wanted) if state.is_safe(wanted) => return wanted,
            Goal::Explore(wanted) => (state.fallback(), wanted),
            Goal::Save { cheap, dear } => (state.spend(Basis::Pair { cheap, dear }), dear),
        };
        if arm != wanted {
            self.unfinished = Some(goal);
        }
        arm
    }
}

fn still_holds(goal: Goal, state: &State) -> bool {
    match goal {
        Goal::Explore(arm) => !state.is_dropped(arm),
        Goal::Save { cheap, dear } => {
            !state.is_dropped(dear) && state.mean_bill(cheap) < state.rate
        }
        Goal::Spend(_) => false,
    }
}

fn choose_goal(policy: Policy, state: &State, random: &mut Random) -> Goal {
    let mut open_arms = state.declared.clone().filter(|&arm| !state.is_dropped(arm));
    if policy != Policy::DecayingEpsilon
        && let Some(unpulled) = open_arms.clone().find(|&arm| state.pulls[arm] == 0)
    {
        return Goal::Explore(unpulled);
    }
    let epsilon = match policy {
        Policy::EpsilonGreedy { epsilon } => Some(epsilon),
        Policy::DecayingEpsilon => Some(formulas::epsilon(state)),
        _ => None,
    };
    if let Some(epsilon) = epsilon
        && random.random_bool(epsilon)
        && let count @ 1.. = open_arms.clone().count()
    {
        return Goal::Explore(open_arms.nth(random.random_range(0..count)).unwrap());
    }

    // `idle` keeps its scores of 0.
    let mut scores = vec![0.0; state.arms().len()];
    let mut costs = state.caps.clone();
    for arm in state.declared.clone() {
        if state.is_dropped(arm) {
            scores[arm] = f64::NEG_INFINITY;
        } else {
            scores[arm] = reward_score(policy, arm, state, random);
            costs[arm] = bill_score(policy, arm, state, random);
        }
    }

    if state.horizon.is_none() {
        let ratios = open_arms.map(|arm| (arm, ratio(scores[arm], costs[arm], state.caps[arm])));
        return Goal::Spend(Basis::Single(highest(ratios, random)));
    }
    if scores.contains(&f64::INFINITY) {
        return Goal::Explore(highest(scores.into_iter().enumerate(), random));
    }
    let basis = Lp::new(state.rate, costs.into_iter()).solve(&scores, random);
    match with_a_true_saver(basis, &scores, state, random) {
        Basis::Pair { cheap, dear } if policy == Policy::Thompson => Goal::Save { cheap, dear },
        basis => Goal::Spend(basis),
    }
}

/// A lower bound on the bill would flatter no reward that is not positive, so the cap is used.
fn ratio(score: f64, cost: Money, cap: Money) -> f64 {
    if score > 0.0 {
        score / cost
    } else {
        score / cap
    }
}

/// An arm that is cheap only by its score is saved for, on the best arm that saves by its bills.
fn with_a_true_saver(basis: Basis, scores: &[f64], state: &State, random: &mut Random) -> Basis {
    let (Basis::Single(dear) | Basis::Pair { cheap: dear, .. }) = basis;
    if state.has_fixed_cost[dear] || state.mean_bill(dear) < state.rate {
        return basis;
    }
    let lp = Lp::new(state.rate, state.arms().map(|arm| state.mean_bill(arm)));
    let mut pairs = Vec::new();
    for cheap in state.arms() {
        if lp.deltas[cheap] > 0.0 && !state.is_dropped(cheap) {
            let pair = Basis::Pair { cheap, dear };
            pairs.push((pair, lp.value(pair, scores)));
        }
    }
    highest(pairs, random)
}

fn reward_score(policy: Policy, arm: usize, state: &State, random: &mut Random) -> f64 {
    let family = state.families[arm];
    let sample = state.samples[arm];
    let ln_t = || log(state.periods as f64);
    match policy {
        Policy::DecayingEpsilon if sample.count == 0.0 => formulas::UNTRIED,
        _ if sample.count == 0.0 && policy != Policy::Thompson => family.top(),
        Policy::EpsilonGreedy { .. } | Policy::DecayingEpsilon => sample.mean(),
        Policy::Index => {
            let spread = (sample.variance() * ln_t() / sample.count).sqrt();
            sample.mean() + spread + log(state.horizon.unwrap() as f64) / sample.count
        }
        Policy::IndexOfCost => {
            sample.mean() + (1.0 + state.mean_bill(arm)) * (ln_t() / sample.count).sqrt()
        }
        _ => optimistic_score(policy, arm, family, sample, state, random),
    }
}

fn bill_score(policy: Policy, arm: usize, state: &State, random: &mut Random) -> Money {
    let trusts_the_mean = matches!(
        policy,
        Policy::EpsilonGreedy { .. }
            | Policy::DecayingEpsilon
            | Policy::Index
            | Policy::IndexOfCost
    );
    if trusts_the_mean || state.has_fixed_cost[arm] {
        return state.mean_bill(arm);
    }
    let cap = state.caps[arm];
    let family = Family::Bounded {
        low: 0.0,
        high: 1.0,
    };
    let share_left = state.bills[arm].mirrored(cap);
    cap * (1.0 - optimistic_score(policy, arm, family, share_left, state, random)).max(0.0)
}

/// An upper bound on the mean of a sample, or for `thompson` a draw of it.
fn optimistic_score(
    policy: Policy,
    arm: usize,
    family: Family,
    sample: Sample,
    state: &State,
    random: &mut Random,
) -> f64 {
    let t = state.periods as f64;
    match policy {
        Policy::Ucb1 { c } => sample.mean() + (c * log(t) / sample.count).sqrt(),
        Policy::KlUcb => family.kl_score(sample, log(t)),
        Policy::KlUcbAtLevel if state.samples[arm].count == 0.0 => family.top(),
        Policy::KlUcbAtLevel => family.kl_score(sample, formulas::level(arm, state)),
        Policy::OmegaUcb { rho } => family.wilson_score(sample, 2.0 * rho * log(t + 1.0)),
        Policy::Thompson => family.posterior_draw(sample, random),
        _ => unreachable!("the other policies have scores of their own"),
    }
}
