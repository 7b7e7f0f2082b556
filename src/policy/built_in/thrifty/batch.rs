//! How long `thrifty`'s batches are, and when the dear arm of one gets its turn.

use crate::model::{ArmId, Basis, Units, log_of, units_as_float};
use crate::policy::batch::{Spending, Threshold};
use crate::policy::pacing::Reserve;
use crate::policy::{Batch, PacedBatch, PlayMode, Repetition, View};

/// A batch adds at most one part in this many to an arm's pulls, which barely moves its score.
const BATCH_DIVISOR: u64 = 16;

#[inline]
pub fn batch_size(view: &View, arm: ArmId) -> u64 {
    let pulls = view.history.pulls[arm] as u64;
    (pulls.min(view.periods_left()) / BATCH_DIVISOR).max(1)
}

#[inline]
pub fn batch_of(view: &View, basis: Basis) -> Batch {
    let cheap_pulls = batch_size(view, basis.cheap());
    let dear_pulls = batch_size(view, basis.dearest());
    if view.problem.is_steady() {
        return Batch::Steady(Repetition {
            mode: PlayMode::Spend,
            basis,
            repeats: steady_length(view, basis, cheap_pulls, dear_pulls),
        });
    }
    let spending = match basis {
        Basis::Pair { cheap, dear } if view.history.pulls[dear] > 0.0 => {
            Spending::Above(threshold_of(view, cheap, dear))
        }
        // A trial is made as soon as it is safe.
        _ => Spending::AtOnce,
    };
    let pulls = [cheap_pulls, dear_pulls];
    Batch::Paced(PacedBatch::new(view, basis, pulls, spending))
}

/// A batch of `dear` that lasts only while there is money to spare, if there is any now.
pub fn batch_while_money_is_spare(view: &View, cheap: ArmId, dear: ArmId) -> Option<Batch> {
    let threshold = threshold_of(view, cheap, dear);
    if !threshold.is_met(view.balance, view.periods_left()) {
        return None;
    }
    let pulls = [1, batch_size(view, dear)];
    let batch = PacedBatch::new(
        view,
        Basis::Pair { cheap, dear },
        pulls,
        Spending::Above(threshold),
    );
    Some(Batch::Paced(batch))
}

/// The periods of spending on a basis with fixed costs, until one of its arms has had its pulls.
#[inline]
fn steady_length(view: &View, basis: Basis, cheap_pulls: u64, dear_pulls: u64) -> u64 {
    let Basis::Pair { cheap, dear } = basis else {
        return cheap_pulls;
    };
    // Many batches end with their first pull, which shows without a division.
    let pulls_of_first_arm = if view.affords(dear) {
        dear_pulls
    } else {
        cheap_pulls
    };
    if pulls_of_first_arm == 1 {
        return 1;
    }
    let until_cheap_is_done = cheap_pulls + view.pulls_paid_by(cheap, dear, cheap_pulls - 1);
    let until_dear_is_done = dear_pulls.saturating_add(view.pulls_to_save(cheap, dear, dear_pulls));
    until_cheap_is_done.min(until_dear_is_done)
}

fn threshold_of(view: &View, cheap: ArmId, dear: ArmId) -> Threshold {
    let prices = &view.problem.prices;
    Threshold {
        net_bill: view.mean_bill_in_units(dear) - prices.income() as f64,
        least_balance: cushion(view, cheap) - prices.surplus(dear) as f64,
        reserve: Reserve::of(view.problem),
    }
}

/// The balance from which pulls of `saver` are unlikely to make it unsafe in the periods left.
///
/// They move the balance as a random walk with an upward drift. The chance that it ever falls by x
/// is about exp(−2·drift·x / variance), and with next to no drift it falls by about its spread.
fn cushion(view: &View, saver: ArmId) -> f64 {
    let prices = &view.problem.prices;
    if prices.surplus(saver) >= 0 {
        return 0.0;
    }
    let cap = prices.cap_in_units(saver) as f64;
    let drift = view.problem.rate_in_units - view.mean_bill_in_units(saver);
    // The variance is taken about the rate, so that a few bills that are alike do not make it 0.
    let variance = view.history.rebates.variances[saver] * cap * cap + drift * drift;
    let periods = view.periods_left();
    let fall_with_drift = variance / (2.0 * drift.max(0.0)) * log_of(periods);
    let fall_without_drift = (variance * periods as f64).sqrt();
    let just_safe = units_as_float(-Units::from(prices.surplus(saver)));
    just_safe + fall_with_drift.min(fall_without_drift)
}
