//! Which arm `thrifty` saves on, and whether an untried arm is worth saving for at all.
//!
//! The cheapest arm saves fastest, but may be far worse than one that saves a little more slowly.

use super::scores::{Scores, reach};
use crate::model::{ArmId, ArmRange, Basis, Stream, Units};
use crate::policy::View;
use crate::policy::parts::pick_uniformly;

/// The LP's own saver is questioned only if some arm saves at least this many times as slowly.
const MUCH_SLOWER: Units = 4;

/// A trial may cost this many times the spread of the means, for each pull within the arm's reach.
const TRIAL_ALLOWANCE: f64 = 5.0;

/// It may always cost that spread in this share of the periods left. A very dear arm may pay in
/// proportion to its price, so passing it over can lose far more than trying it.
const SHARE_FOR_TRIAL: f64 = 1.0 / 16.0;

/// The arm to save on for the dear arm of the LP's pair.
///
/// That arm's optimistic score is a reason to pull it, but no reason to save for it at a loss. So
/// the savers are compared as if it scored a little below its mean.
pub fn saver_for_pair(
    view: &View,
    scores: &mut Scores,
    cheap: ArmId,
    dear: ArmId,
    stream: &mut Stream,
) -> ArmId {
    let surplus = |arm| Units::from(view.problem.prices.surplus(arm));
    let slowest = timely_savers(view, dear).next_back();
    let has_much_slower = slowest.is_some_and(|arm| MUCH_SLOWER * surplus(arm) <= surplus(cheap));
    if !has_much_slower || view.history.rewards.seen[dear] == 0.0 {
        return cheap;
    }
    let mean = view.history.rewards.means[dear];
    let cautious = mean - (scores.modest(view, dear) - mean);
    let optimum = scores.optimum_with(view, dear, cautious);

    // No arm lies above the LP's line, so a saver on that line loses least. That spares a search.
    let savers = timely_savers(view, dear);
    if optimum.is_unique && savers.contains(optimum.basis.cheap()) {
        return optimum.basis.cheap();
    }
    least_loss(view, scores, savers, optimum.value, stream).unwrap_or(cheap)
}

/// The arm to save on for a trial of an untried dear arm, unless the trial costs more than can be
/// hoped from it.
pub fn saver_for_trial(
    view: &View,
    scores: &mut Scores,
    untried: ArmId,
    stream: &mut Stream,
) -> Option<ArmId> {
    let value = view
        .problem
        .lp
        .solve(&scores.of_arms, Basis::CHEAPEST)
        .value;
    let spread = spread_of_means(view, scores);
    let periods_left = view.periods_left() as f64;
    let hoped_gain = spread * reach(view, untried);
    // Each period of waiting also gives up its share of that gain.
    let hoped_value = value + hoped_gain / periods_left;
    let saver = least_loss(
        view,
        scores,
        timely_savers(view, untried),
        hoped_value,
        stream,
    )?;

    let wait = shortfall(view, untried) as f64 / view.problem.prices.surplus(saver) as f64;
    let loss = wait * (value - scores.of_arms[saver]);
    let allowance = (TRIAL_ALLOWANCE * hoped_gain).max(SHARE_FOR_TRIAL * periods_left * spread);
    (loss <= allowance).then_some(saver)
}

/// From the lowest mean to the highest modest bound, among the arms that have been seen. It is the
/// only hint at how much better an untried arm may be.
fn spread_of_means(view: &View, scores: &mut Scores) -> f64 {
    let mut lowest = f64::INFINITY;
    let mut highest = f64::NEG_INFINITY;
    for arm in view.problem.arms() {
        if view.history.rewards.seen[arm] > 0.0 && scores.of_arms[arm].is_finite() {
            lowest = lowest.min(view.history.rewards.means[arm]);
            highest = highest.max(scores.modest(view, arm));
        }
    }
    (highest - lowest).max(0.0)
}

/// The money that must still be saved before the arm can be pulled.
fn shortfall(view: &View, dear: ArmId) -> Units {
    (-Units::from(view.problem.prices.surplus(dear)) - view.balance).max(0)
}

/// The arms that can pay for a pull of `dear` before the horizon, from the fastest.
fn timely_savers(view: &View, dear: ArmId) -> ArmRange {
    let shortfall = shortfall(view, dear);
    let periods = Units::from(view.periods_left() - 1);
    let prices = &view.problem.prices;
    prices
        .savers()
        .leading(|arm| periods * Units::from(prices.surplus(arm)) >= shortfall)
}

/// The saver that loses least for each unit that it saves, where a period is worth `value`.
fn least_loss(
    view: &View,
    scores: &Scores,
    savers: ArmRange,
    value: f64,
    stream: &mut Stream,
) -> Option<ArmId> {
    let mut least = f64::INFINITY;
    let mut best_savers = Vec::new();
    for arm in savers {
        let loss_per_period = value - scores.of_arms[arm];
        let surplus = view.problem.prices.surplus(arm) as f64;
        // Most savers are far worse than the best so far, which shows without a division.
        if loss_per_period > least * surplus + 1e-9 * loss_per_period.abs() {
            continue;
        }
        let loss = loss_per_period / surplus;
        if loss < least {
            least = loss;
            best_savers.clear();
        }
        if loss == least {
            best_savers.push(arm);
        }
    }
    pick_uniformly(best_savers.iter().copied(), stream)
}
