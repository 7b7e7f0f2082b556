//! Which arm of a basis to pull in one period.
//!
//! In the steady regime the dear arm is pulled whenever it is affordable. Otherwise it must also
//! leave the opening money that later periods are due, and a cushion for the cheap arm's bills.

use super::{Problem, View};
use crate::model::{ArmId, Basis, Budget, Units, log_of, units_as_float};

/// The dear arm if the balance allows, else the cheap one if it is safe, and else the fallback.
#[inline(always)]
pub fn arm_to_spend_on(basis: Basis, view: &View) -> ArmId {
    if view.problem.is_steady() {
        return match basis.dear() {
            Some(dear) if view.affords(dear) => dear,
            _ => basis.cheap(),
        };
    }
    paced_arm(basis, view)
}

#[inline(never)]
fn paced_arm(basis: Basis, view: &View) -> ArmId {
    match basis {
        Basis::Pair { cheap, dear } if can_spare(cheap, dear, view) => dear,
        _ => safe_or_fallback(basis.cheap(), view),
    }
}

/// Whether there is money to spare for a pull of `dear`.
#[inline]
fn can_spare(cheap: ArmId, dear: ArmId, view: &View) -> bool {
    let mean_bill = || view.mean_bill_in_units(dear);
    view.affords(dear)
        && Margins::of(view.problem, cheap, dear).are_kept(
            view.balance,
            view.periods_left(),
            mean_bill,
        )
}

/// What a safe pull of a pair's dear arm must leave besides. Amounts are in units.
#[derive(Clone, Copy)]
pub struct Margins {
    income: i64,
    dear_cap: f64,
    /// There is none if the cheap arm is always safe.
    cheap_cap: Option<f64>,
    reserve: Reserve,
}

impl Margins {
    #[inline]
    pub fn of(problem: &Problem, cheap: ArmId, dear: ArmId) -> Self {
        let prices = &problem.prices;
        Self {
            income: prices.income(),
            dear_cap: prices.cap_in_units(dear) as f64,
            cheap_cap: (prices.surplus(cheap) < 0).then(|| prices.cap_in_units(cheap) as f64),
            reserve: Reserve::of(problem),
        }
    }

    #[inline(always)]
    pub fn are_kept(self, balance: Units, periods_left: u64, mean_bill: impl Fn() -> f64) -> bool {
        let cash = units_as_float(balance + Units::from(self.income));
        if self.reserve.opening > 0.0 && cash - mean_bill() < self.reserve.at(periods_left) {
            return false;
        }
        // Without a cushion the balance would stay at the edge, where the cheap arm is often unsafe.
        self.cheap_cap
            .is_none_or(|cheap_cap| cash >= self.dear_cap + log_of(periods_left) * cheap_cap)
    }
}

/// The opening money in units, which is spread evenly over the horizon if there is one.
#[derive(Clone, Copy)]
pub struct Reserve {
    opening: f64,
    horizon: f64,
}

impl Reserve {
    #[inline]
    pub fn of(problem: &Problem) -> Self {
        match (problem.horizon, problem.prices.budget()) {
            (Some(_), &Budget::Paced { horizon, .. }) => Self {
                opening: units_as_float(problem.prices.opening()),
                horizon: horizon as f64,
            },
            _ => Self {
                opening: 0.0,
                horizon: 1.0,
            },
        }
    }

    /// The part that the periods after this one are due.
    #[inline(always)]
    pub fn at(self, periods_left: u64) -> f64 {
        self.opening * (periods_left - 1) as i64 as f64 / self.horizon
    }
}

#[inline]
pub fn safe_or_fallback(arm: ArmId, view: &View) -> ArmId {
    if view.affords(arm) {
        return arm;
    }
    fallback(view)
}

/// What is pulled while the wanted arm is not safe: the safe arm with the lowest mean bill below
/// the rate. Failing that it is the cheapest, which is `idle` or always safe.
fn fallback(view: &View) -> ArmId {
    let mut lowest_bill = view.problem.rate_in_units;
    let mut fallback = ArmId::CHEAPEST;
    let real_arms = view.problem.prices.real_arms();
    for arm in real_arms.take_while(|&arm| view.affords(arm)) {
        let bill = view.mean_bill_in_units(arm);
        if bill < lowest_bill {
            lowest_bill = bill;
            fallback = arm;
        }
    }
    fallback
}

/// Whether pulls of the arm add to the money on hand, going by its bills so far.
#[inline]
pub fn seems_to_save(arm: ArmId, view: &View) -> bool {
    view.mean_bill_in_units(arm) < view.problem.rate_in_units
}

/// Whether pulling `cheap` can still lead to a pull of `dear`.
pub fn is_worth_saving(cheap: ArmId, dear: ArmId, view: &View) -> bool {
    seems_to_save(cheap, view) && view.usable_arms().contains(dear)
}
