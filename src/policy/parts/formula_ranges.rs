//! What a formula's variables can come to within a candidate fence.

use super::{Candidate, read_variable};
use crate::formula::{Input, Variable};
use crate::model::{ArmId, Interval, Side, Units};
use crate::policy::View;

/// Reads an input for an arm that is not pulled, and is known by its rank.
#[inline]
pub fn read_at_rest(view: &View, candidate: &Candidate, input: Input, rank: usize) -> f64 {
    match input.end {
        Some(end) => shared_end(view, candidate, input.variable, end),
        None => read_variable(view, input.variable, rank),
    }
}

/// Reads an input for the cheap arm of the basis, at position 0, or for the dear one.
#[inline(always)]
pub fn read_when_pulled(view: &View, candidate: &Candidate, input: Input, position: usize) -> f64 {
    let basis = candidate.fence.repetition.basis;
    let arm = [basis.cheap(), basis.dearest()][position];
    let now = || read_variable(view, input.variable, arm.rank());
    let Some(end) = input.end else {
        return now();
    };
    let View {
        problem, history, ..
    } = view;
    let more_pulls = candidate.pulls[position];
    let added = match end {
        Side::Below => 0.0,
        Side::Above => more_pulls,
    };
    let is_billed = problem.prices.is_billed(arm);
    let cap = problem.caps[arm];
    match input.variable {
        Variable::Mean => mean_end(view, candidate, arm, position, end),
        Variable::Pulls => history.rewards.seen[arm] + added,
        Variable::Total => {
            let mean = mean_end(view, candidate, arm, position, end);
            let count = history.rewards.seen[arm];
            let is_away_from_zero = end.sign() * mean > 0.0;
            mean * if is_away_from_zero {
                count + more_pulls
            } else {
                count
            }
        }
        Variable::Variance => {
            let width = problem.families[arm].support().width();
            variance_end(now(), width, history.rewards.seen[arm], more_pulls, end)
        }
        Variable::Cost if is_billed => bill_end(view, candidate, arm, position, end),
        Variable::Spent if is_billed && added > 0.0 => {
            bill_end(view, candidate, arm, position, end) * (history.rebates.seen[arm] + added)
        }
        Variable::Spent => now() + cap * added,
        Variable::CostVariance if is_billed => {
            variance_end(now(), cap, history.rebates.seen[arm], more_pulls, end)
        }
        Variable::Cost | Variable::CostVariance => now(),
        shared => shared_end(view, candidate, shared, end),
    }
}

#[inline(always)]
fn mean_end(view: &View, candidate: &Candidate, arm: ArmId, position: usize, end: Side) -> f64 {
    let edge = candidate.fence.means[position].end(end);
    let support = view.problem.families[arm].support();
    // Rounding can take a sample mean just out of the support.
    let mean = view.history.rewards.means[arm];
    match end {
        Side::Below => edge.max(support.low.min(mean)),
        Side::Above => edge.min(support.high.max(mean)),
    }
}

#[inline(always)]
fn bill_end(view: &View, candidate: &Candidate, arm: ArmId, position: usize, end: Side) -> f64 {
    let rebates = candidate.fence.rebates[position];
    let rebate = match end {
        Side::Below => rebates.high.min(1.0),
        Side::Above => rebates.low.max(0.0),
    };
    view.problem.caps[arm] * (1.0 - rebate)
}

/// A new value never lowers the sum of squared deviations, and adds at most the width's square.
#[inline]
fn variance_end(variance: f64, width: f64, count: f64, more_pulls: f64, end: Side) -> f64 {
    match end {
        _ if more_pulls == 0.0 => variance,
        Side::Below => variance * count / (count + more_pulls),
        Side::Above => variance + width * width * more_pulls / (count + more_pulls),
    }
}

#[inline(always)]
fn shared_end(view: &View, candidate: &Candidate, variable: Variable, end: Side) -> f64 {
    match (variable, end) {
        (Variable::Periods, Side::Below) => view.history.periods as i64 as f64,
        (Variable::Periods, Side::Above) => {
            (view.history.periods + candidate.periods) as i64 as f64
        }
        (Variable::Balance, _) => range_of_balance(view, candidate).end(end),
        (Variable::BestMean, _) => best_mean_end(view, candidate, end),
        _ => unreachable!("{variable:?} does not move with the periods"),
    }
}

#[inline(never)]
fn range_of_balance(view: &View, candidate: &Candidate) -> Interval {
    let prices = &view.problem.prices;
    let after = |change: i64| view.balance + Units::from(change) * Units::from(candidate.periods);
    let surpluses = candidate
        .fence
        .repetition
        .basis
        .arms()
        .map(|arm| prices.surplus(arm));
    Interval {
        low: view
            .problem
            .money(after(surpluses.fold(0, i64::min)).max(0)),
        high: view.problem.money(after(prices.income())),
    }
}

#[inline(never)]
fn best_mean_end(view: &View, candidate: &Candidate, end: Side) -> f64 {
    let basis = candidate.fence.repetition.basis;
    let mean_of = |arm| match basis.arms().position(|pulled| pulled == arm) {
        Some(position) => mean_end(view, candidate, arm, position, end),
        None => view.history.rewards.means[arm],
    };
    let means = view.problem.prices.real_arms().map(mean_of);
    means.fold(f64::NEG_INFINITY, f64::max)
}
