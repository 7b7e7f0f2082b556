//! Finds the unit of money, of which the income, the opening and every cap are whole multiples.

use super::short_fraction::whole_ratio;
use super::{Fraction, to_float};

/// Money, as a whole number of the unit.
pub type Units = i128;

/// No income or cap is more units than this, so that a difference of two fits in 64 bits.
const MAX_UNITS: u64 = 1_000_000_000_000_000_000;

/// If the amounts must be rounded, the budget keeps at least this many units, and so nine digits.
const FEWEST_UNITS_IN_BUDGET: u64 = 1_000_000_000;

/// A drawn bill is rounded up to the unit, which is this many digits below its cap.
const DIGITS_OF_BILLS: isize = 9;

/// A real bill is rounded up to this many digits below the largest amount. With more, a float
/// could no longer say which whole number of units a decimal is.
const DIGITS_OF_REAL_BILLS: isize = 14;

/// What the unit must be fine enough for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// The declared amounts, and the bills that are drawn.
    Simulated,
    /// Any arm may also be billed an amount of its own, even one with a fixed cost.
    RealBills,
}

/// The amounts that share one unit.
pub struct Amounts<'a> {
    pub income: Fraction,
    pub opening: Fraction,
    pub caps: &'a mut [Fraction],
}

/// Gives the unit, after rounding the amounts if they have no common unit that is large enough.
/// There is none if that would change the budget or the bills too much.
pub fn fit_to_unit(
    amounts: &mut Amounts,
    lowest_billed_cap: Option<f64>,
    precision: Precision,
) -> Option<Fraction> {
    // A power of ten keeps the decimals of a log exact.
    let step_of_bills = lowest_billed_cap
        .map(|cap| power_of_ten(libm::log10(cap).floor() as isize - DIGITS_OF_BILLS));
    let largest = amounts.caps.iter().fold(&amounts.income, Ord::max).clone();
    let step_of_real_bills =
        (precision == Precision::RealBills).then(|| step_of_real_bills(&largest));
    let all = [&amounts.income, &amounts.opening]
        .into_iter()
        .chain(&*amounts.caps)
        .chain(&step_of_bills)
        .chain(&step_of_real_bills);
    if let Some(unit) = common_unit(all, &largest) {
        return Some(unit);
    }

    // This keeps 17 digits of the largest amount, give or take the rounding of its logarithm.
    let step = power_of_ten(digits_of(&largest) - 17);
    let rounded_down = |amount: &Fraction| Fraction::from((amount / &step).floor()) * &step;
    let income = rounded_down(&amounts.income);
    let opening = rounded_down(&amounts.opening);
    let keeps_budget = &income + &opening >= Fraction::from(FEWEST_UNITS_IN_BUDGET) * &step;
    let keeps_bills = step_of_bills.is_none_or(|finest| step <= finest);
    if !keeps_budget || !keeps_bills {
        return None;
    }
    for cap in &mut *amounts.caps {
        let rounded_up = Fraction::from((&*cap / &step).ceil()) * &step;
        // An arm that the income covers stays covered. Its pulls then add nothing to the balance,
        // which is still not in the user's favour.
        *cap = if *cap <= amounts.income {
            rounded_up.min(income.clone())
        } else {
            rounded_up
        };
    }
    amounts.income = income;
    amounts.opening = opening;
    Some(step)
}

pub fn step_of_real_bills(largest: &Fraction) -> Fraction {
    power_of_ten(digits_of(largest) - DIGITS_OF_REAL_BILLS)
}

/// The digits before the point, or less the zeros after it.
fn digits_of(amount: &Fraction) -> isize {
    if amount.is_zero() {
        return 0;
    }
    libm::log10(to_float(amount).max(f64::MIN_POSITIVE)).ceil() as isize
}

fn power_of_ten(exponent: isize) -> Fraction {
    Fraction::from(10).pow(exponent)
}

/// The largest amount that divides all of `amounts`, unless it is too small beside `largest`.
fn common_unit<'a>(
    amounts: impl Iterator<Item = &'a Fraction>,
    largest: &Fraction,
) -> Option<Fraction> {
    let smallest_unit = largest / Fraction::from(MAX_UNITS);
    let mut unit = Fraction::ZERO;
    for amount in amounts.filter(|amount| !amount.is_zero()) {
        unit = if unit.is_zero() {
            amount.clone()
        } else if whole_ratio(amount, &unit).is_some() {
            continue;
        } else {
            &unit / (amount / &unit).denominator()
        };
        if unit < smallest_unit {
            return None;
        }
    }
    Some(if unit.is_zero() { Fraction::ONE } else { unit })
}

/// An income or a cap in units.
pub fn in_units(amount: &Fraction, unit: &Fraction) -> i64 {
    whole_ratio(amount, unit).unwrap_or_else(|| {
        i64::try_from((amount / unit).trunc()).expect("amounts are within MAX_UNITS")
    })
}

/// The opening in units, unless it is so large that a balance could overflow.
pub fn opening_in_units(opening: &Fraction, unit: &Fraction) -> Option<Units> {
    let units = Units::try_from((opening / unit).trunc()).ok()?;
    (units <= Units::MAX / 2).then_some(units)
}

/// A bill, which is not negative, in whole units.
#[inline(always)]
pub fn units_rounded_up(bill: f64, units_per_money: f64) -> Units {
    // A decimal such as 0.3 may lie just above its whole number of units once it is a float.
    const SHAVED: f64 = 1.0 - 4.0 * f64::EPSILON;
    let units = bill * (units_per_money * SHAVED);
    // The processor converts to 64 bits in one instruction.
    let rounded_down = if units < i64::MAX as f64 {
        Units::from(units as i64)
    } else {
        units as Units
    };
    rounded_down + Units::from(bill > 0.0)
}

/// Most balances fit in 64 bits, which the processor turns into a float in one instruction.
#[inline(always)]
pub fn units_as_float(amount: Units) -> f64 {
    #[cold]
    fn of_large(amount: Units) -> f64 {
        amount as f64
    }
    match i64::try_from(amount) {
        Ok(small) => small as f64,
        Err(_) => of_large(amount),
    }
}
