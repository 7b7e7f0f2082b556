//! A *batch* plays a basis period by period, until one of its arms has had its pulls.
//!
//! No reward can change it, so the simulator may play the rest of one in the policy's place. Arrays
//! of two hold the value for the cheap arm of the basis, and then that for the dear arm.

use super::pacing::{Margins, Reserve, arm_to_spend_on, safe_or_fallback};
use super::{Repetition, View};
use crate::model::{ArmId, Basis, Regime, Units, units_as_float};

#[derive(Clone, Copy)]
pub enum Batch {
    Over,
    /// In the steady regime its length is known beforehand.
    Steady(Repetition),
    /// Otherwise the bills decide it.
    Paced(PacedBatch),
}

impl Batch {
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

    /// The batch has at most this many periods left.
    #[inline(always)]
    pub fn most_periods(&self) -> u64 {
        match self {
            Self::Over => 0,
            Self::Steady(repetition) => repetition.repeats,
            Self::Paced(batch) => batch.most_periods(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct PacedBatch {
    pub basis: Basis,
    /// A pull of the fallback counts as one of the cheap arm.
    pub pulls_left: [u64; 2],
    /// The balances from which the arms are safe.
    safe_from: [Units; 2],
    spending: Spending,
}

/// When the dear arm of a pair is pulled, once it is safe.
#[derive(Clone, Copy)]
pub enum Spending {
    AtOnce,
    /// This is `thrifty`'s rule.
    Above(Threshold),
    /// This is the rule of [`arm_to_spend_on`].
    Keeping(Margins),
}

/// Says when there is money to spare for the dear arm of a pair. Amounts are in units.
#[derive(Clone, Copy)]
pub struct Threshold {
    /// The dear arm's mean bill less the income.
    pub net_bill: f64,
    /// From this balance, even a bill at the cap leaves the cheap arm its cushion.
    pub least_balance: f64,
    pub reserve: Reserve,
}

impl PacedBatch {
    #[inline]
    pub fn new(view: &View, basis: Basis, pulls_left: [u64; 2], spending: Spending) -> Self {
        let safe_from = |arm| -Units::from(view.problem.prices.surplus(arm));
        Self {
            basis,
            pulls_left,
            safe_from: [
                safe_from(basis.cheap()),
                basis.dear().map_or(Units::MAX, safe_from),
            ],
            spending,
        }
    }

    /// The batch that pulls what [`arm_to_spend_on`] does, for ever.
    #[inline]
    pub fn of_spending_on(view: &View, basis: Basis) -> Self {
        let spending = match basis {
            Basis::Pair { cheap, dear } if !view.problem.is_steady() => {
                Spending::Keeping(Margins::of(view.problem, cheap, dear))
            }
            _ => Spending::AtOnce,
        };
        Self::new(view, basis, [u64::MAX; 2], spending)
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.pulls_left[0] == 0 || self.pulls_left[1] == 0
    }

    #[inline(always)]
    fn most_periods(&self) -> u64 {
        match self.basis {
            _ if self.is_over() => 0,
            Basis::Single(_) => self.pulls_left[0],
            Basis::Pair { .. } => self.pulls_left[0].saturating_add(self.pulls_left[1] - 1),
        }
    }

    /// `mean_bill` gives the dear arm's, in units.
    #[inline(always)]
    pub fn is_dear_due(
        &self,
        balance: Units,
        periods_left: u64,
        mean_bill: impl Fn() -> f64,
    ) -> bool {
        balance >= self.safe_from[1]
            && match self.spending {
                Spending::AtOnce => true,
                Spending::Above(threshold) => threshold.is_met(balance, periods_left),
                Spending::Keeping(margins) => margins.are_kept(balance, periods_left, mean_bill),
            }
    }

    #[inline(always)]
    pub fn is_cheap_safe(&self, balance: Units) -> bool {
        balance >= self.safe_from[0]
    }

    #[inline]
    fn next_arm(&mut self, view: &View) -> Option<ArmId> {
        if self.is_over() {
            return None;
        }
        let mean_bill = || view.mean_bill_in_units(self.basis.dearest());
        if self.is_dear_due(view.balance, view.periods_left(), mean_bill) {
            self.pulls_left[1] -= 1;
            return self.basis.dear();
        }
        let cheap = self.basis.cheap();
        let has_run_out = view.problem.regime == Regime::UntilGone && !view.affords(cheap);
        if has_run_out && cheap != ArmId::CHEAPEST {
            return None;
        }
        self.pulls_left[0] -= 1;
        Some(safe_or_fallback(cheap, view))
    }
}

impl Threshold {
    /// The pull must leave the cushion, and the opening money that later periods are due.
    #[inline(always)]
    pub fn is_met(self, balance: Units, periods_left: u64) -> bool {
        let balance = units_as_float(balance);
        balance >= self.least_balance && balance - self.net_bill >= self.reserve.at(periods_left)
    }
}
