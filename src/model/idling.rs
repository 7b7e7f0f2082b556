//! How much opening money keeps a run from idling.
//!
//! A run idles while it saves up to a cap, after a streak of high bills, and wherever the optimum
//! itself has `idle` in it. One opening can cover all three.

use super::{Instance, to_float};

/// A streak of high bills that is rarer than one in this many runs is not provided for.
const ODDS: f64 = 100.0;

/// About the opening with which the optimum of `instance` would not idle in `horizon` periods,
/// given its income. There is none if `idle` has not joined.
pub fn opening_to_avoid_idling(instance: &Instance, horizon: u64) -> Option<f64> {
    let prices = &instance.prices;
    let idle = prices.idle()?;
    let solution = instance.solution();

    // The arm that is played whenever the money is short.
    let mut saver = solution.basis().cheap();
    if saver == idle {
        saver = solution.frontier().into_iter().find(|&arm| arm != idle)?;
    }
    let cap = to_float(prices.cap(saver));
    let mean = to_float(&solution.mean_bills[saver]);
    let drift = to_float(prices.budget().income()) - mean;

    // No bills with this mean and this cap vary more than those that are either 0 or the cap. Their
    // sum over n periods seldom passes its mean by more than √(spread·n).
    let spread = 2.0 * libm::log(ODDS) * mean * (cap - mean);
    let mut worst_periods = horizon as f64;
    if drift > 0.0 {
        worst_periods = worst_periods.min(spread / (4.0 * drift * drift));
    }
    let shortfall = (spread * worst_periods).sqrt() - drift * worst_periods;

    // Every arm is tried, and a dear one only with a cushion to spare.
    let highest_cap = to_float(prices.cap(prices.arms().next_back()?));
    let cushion = libm::log(horizon as f64) * cap;
    Some(shortfall + highest_cap + cushion)
}
