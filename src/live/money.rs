//! Turns real bills into whole units, and units back into money.

use crate::model::{Fraction, Units, printed_decimal, to_float, units_rounded_up};

/// A bill of more units than this could overflow the balance, if enough of them came.
const MOST_UNITS_IN_BILL: f64 = 1e26;

/// Beyond this a float cannot say which whole number of units a bill is.
const MOST_UNITS_IN_FLOAT: f64 = 4e14;

pub struct MoneyUnit {
    /// The money that one unit stands for.
    worth: Fraction,
    units_per_money: f64,
}

impl MoneyUnit {
    pub fn new(worth: &Fraction) -> Self {
        Self {
            worth: worth.clone(),
            units_per_money: 1.0 / to_float(worth),
        }
    }

    /// Whether this is a number, is not negative, and is small enough to count.
    #[inline]
    pub fn admits(&self, bill: f64) -> bool {
        bill >= 0.0 && bill * self.units_per_money <= MOST_UNITS_IN_BILL
    }

    #[inline]
    pub fn units_rounded_up(&self, bill: f64) -> Units {
        if bill * self.units_per_money <= MOST_UNITS_IN_FLOAT {
            return units_rounded_up(bill, self.units_per_money);
        }
        let units = (printed_decimal(bill) / &self.worth).ceil();
        units.try_into().unwrap_or(MOST_UNITS_IN_BILL as Units)
    }

    /// It is the nearest float to the exact amount, so that three bills of 0.1 give 0.3.
    pub fn money(&self, units: Units) -> f64 {
        to_float(&(&self.worth * Fraction::from(units)))
    }
}
