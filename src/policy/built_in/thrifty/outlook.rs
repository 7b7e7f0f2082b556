//! What the rest of a run can pay for, going by the mean bills so far. Amounts are in units.

use crate::model::{ArmId, Regime, Units, units_as_float};
use crate::policy::View;

/// A saver is slow if some arm saves more than this many times as fast.
const SLOW: f64 = 12.0;

#[derive(Clone, Copy)]
pub struct Outlook {
    /// The mean bill of the arm that saves fastest.
    lowest_bill: f64,
    /// The money that would be left at the end if only that arm were pulled.
    spare_money: f64,
}

impl Outlook {
    #[inline(always)]
    pub fn of(view: &View) -> Self {
        let mut lowest_bill = view.mean_bill_in_units(ArmId::CHEAPEST);
        if view.problem.regime == Regime::Paced {
            for arm in view.problem.arms() {
                lowest_bill = lowest_bill.min(view.mean_bill_in_units(arm));
            }
        }
        let saved_in_a_period = (view.problem.prices.income() as f64 - lowest_bill).max(0.0);
        let saved = view.periods_left() as f64 * saved_in_a_period;
        Self {
            lowest_bill,
            spare_money: (units_as_float(view.balance) + saved).max(0.0),
        }
    }

    /// The most pulls that an arm with this mean bill can still get.
    #[inline(always)]
    pub fn reach(self, view: &View, bill: f64) -> f64 {
        if view.problem.regime == Regime::UntilGone {
            return (self.spare_money / bill).min(view.problem.most_periods() as f64);
        }
        let periods = view.periods_left() as f64;
        if bill <= view.problem.rate_in_units {
            return periods;
        }
        periods.min(self.spare_money / (bill - self.lowest_bill))
    }

    /// Whether the arm's cap can be saved up before the end.
    #[inline(always)]
    pub fn can_pay_for(self, view: &View, arm: ArmId) -> bool {
        let cap = view.problem.prices.cap_in_units(arm) as f64;
        cap - self.lowest_bill <= self.spare_money || arm == ArmId::CHEAPEST || view.affords(arm)
    }

    /// This is 1, but for the mean bill of a slow saver. One that is wrongly given up is replaced
    /// by a very different mix, at great loss, so more is at stake.
    #[inline(always)]
    pub fn weight_of_stake(self, view: &View, bill: f64) -> f64 {
        let surplus = view.problem.rate_in_units - bill;
        let largest_surplus = view.problem.rate_in_units - self.lowest_bill;
        let is_slow = surplus > 0.0 && largest_surplus > SLOW * surplus;
        if is_slow {
            largest_surplus / surplus / SLOW
        } else {
            1.0
        }
    }
}

/// How much of the run is to come: its periods, or until the money is gone, its money.
#[inline]
pub fn what_is_left(view: &View) -> Units {
    match view.problem.regime {
        Regime::UntilGone => view.balance,
        Regime::Steady | Regime::Paced => view.periods_left().into(),
    }
}
