//! Plays a basis period by period, until one of its arms has had its batch.
//!
//! In the steady regime the batch's length is known beforehand, so the simulator can leap over it.
//! Otherwise the bills decide it.

use crate::model::{ArmId, Basis, Regime, Units, units_as_float};
use crate::policy::log_of::log_of;
use crate::policy::pacing::{arm_to_spend_on, reserve, safe_or_fallback};
use crate::policy::{PlayMode, Repetition, View};

/// A batch adds at most one part in this many to an arm's pulls, which barely moves its score.
const BATCH_DIVISOR: u64 = 16;

#[inline]
pub fn batch_size(view: &View, arm: ArmId) -> u64 {
    let pulls = view.history.pulls[arm] as u64;
    (pulls.min(view.periods_left()) / BATCH_DIVISOR).max(1)
}

#[derive(Clone, Copy)]
pub enum Batch {
    Over,
    Steady(Repetition),
    Paced(PacedBatch),
}

#[derive(Clone, Copy)]
pub struct PacedBatch {
    basis: Basis,
    /// The pulls that are left for the cheap arm, or the fallback in its place, and for the dear.
    cheap_pulls: u64,
    dear_pulls: u64,
    /// A trial has none, and is made as soon as it is safe.
    threshold: Option<Threshold>,
}

/// Says when there is money to spare for the dear arm of a pair. Amounts are in units.
#[derive(Clone, Copy)]
struct Threshold {
    /// The dear arm's mean bill less the income.
    net_bill: f64,
    /// From this balance, even a bill at the cap leaves the cheap arm its cushion.
    least_balance: f64,
}

impl Batch {
    /// A batch of a pair, or outside the steady regime of any basis.
    #[inline]
    pub fn of(view: &View, basis: Basis) -> Self {
        let cheap_pulls = batch_size(view, basis.cheap());
        let dear_pulls = batch_size(view, basis.dearest());
        if view.problem.is_steady() {
            return Self::Steady(Repetition {
                mode: PlayMode::Spend,
                basis,
                repeats: steady_length(view, basis, cheap_pulls, dear_pulls),
            });
        }
        let is_tried = |&dear: &ArmId| view.history.pulls[dear] > 0.0;
        let dear = basis.dear().filter(is_tried);
        Self::Paced(PacedBatch {
            basis,
            cheap_pulls,
            dear_pulls,
            threshold: dear.map(|dear| Threshold::of(view, basis.cheap(), dear)),
        })
    }

    /// A batch of `dear` that lasts only while there is money to spare, if there is any now.
    pub fn while_money_is_spare(view: &View, cheap: ArmId, dear: ArmId) -> Option<Self> {
        let threshold = Threshold::of(view, cheap, dear);
        threshold.is_met(view).then(|| {
            Self::Paced(PacedBatch {
                basis: Basis::Pair { cheap, dear },
                cheap_pulls: 1,
                dear_pulls: batch_size(view, dear),
                threshold: Some(threshold),
            })
        })
    }

    /// The arm for this period, unless the batch is over. A new batch always has one.
    #[inline(always)]
    pub fn next_arm(&mut self, view: &View) -> Option<ArmId> {
        match self {
            Self::Steady(repetition) if repetition.repeats > 0 => {
                repetition.repeats -= 1;
                Some(arm_to_spend_on(repetition.basis, view))
            }
            Self::Paced(batch) => batch.next_arm(view),
            _ => None,
        }
    }
}

/// The periods of spending on a pair with fixed costs, until one of its arms has had its pulls.
#[inline]
fn steady_length(view: &View, pair: Basis, cheap_pulls: u64, dear_pulls: u64) -> u64 {
    let cheap = pair.cheap();
    let dear = pair.dearest();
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

impl PacedBatch {
    #[inline]
    fn next_arm(&mut self, view: &View) -> Option<ArmId> {
        if self.cheap_pulls == 0 || self.dear_pulls == 0 {
            return None;
        }
        if let Some(dear) = self.basis.dear()
            && view.affords(dear)
            && self
                .threshold
                .is_none_or(|threshold| threshold.is_met(view))
        {
            self.dear_pulls -= 1;
            return Some(dear);
        }
        let cheap = self.basis.cheap();
        let has_run_out = view.problem.regime == Regime::UntilGone && !view.affords(cheap);
        if has_run_out && cheap != ArmId::CHEAPEST {
            return None;
        }
        self.cheap_pulls -= 1;
        Some(safe_or_fallback(cheap, view))
    }
}

impl Threshold {
    fn of(view: &View, cheap: ArmId, dear: ArmId) -> Self {
        let prices = &view.problem.prices;
        Self {
            net_bill: view.mean_bill_in_units(dear) - prices.income() as f64,
            least_balance: cushion(view, cheap) - prices.surplus(dear) as f64,
        }
    }

    /// The pull must leave the cushion, and the opening money that later periods are due.
    #[inline]
    fn is_met(self, view: &View) -> bool {
        let balance = units_as_float(view.balance);
        balance >= self.least_balance && balance - self.net_bill >= reserve(view)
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
