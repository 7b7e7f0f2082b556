//! What an arm really costs: a fixed amount, or a bill that is drawn at each pull.

use std::sync::Arc;

use super::distribution::{BilledRows, Distribution};
use super::{Family, Fraction, Interval, Number, Price, printed_decimal, to_float};

#[derive(Clone, Debug)]
pub enum Cost {
    Fixed(Fraction),
    Billed(Arc<Bills>),
}

/// Bills that vary. One that is drawn above the cap is cut to it.
#[derive(Debug)]
pub struct Bills {
    pub cap: Fraction,
    /// The mean of the bills once they are cut.
    pub mean: Number,
    pub source: BillSource,
}

#[derive(Clone, Debug)]
pub enum BillSource {
    /// The bill is independent of the reward.
    Drawn(Arc<dyn Distribution>),
    /// One row of a log gives both the bill and the reward.
    Logged(Arc<BilledRows>),
}

/// Why a distribution cannot be a cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BillFault {
    MayBeNegative,
    /// It has no top, and no cap was given.
    NeedsCap,
}

impl Cost {
    pub const FREE: Self = Self::Fixed(Fraction::ZERO);

    /// Without a cap, the top of the distribution is the cap. Bills that cannot vary make a fixed
    /// cost.
    pub fn drawn(bills: Arc<dyn Distribution>, cap: Option<Fraction>) -> Result<Self, BillFault> {
        let range = match bills.family() {
            Family::Constant => Interval::point(bills.mean().to_f64()),
            _ => bills.support(),
        };
        if range.low < 0.0 {
            return Err(BillFault::MayBeNegative);
        }
        if range.high.is_infinite() && cap.is_none() {
            return Err(BillFault::NeedsCap);
        }
        Ok(Self::cut(BillSource::Drawn(bills), range, cap))
    }

    /// Without a cap, the largest logged bill is the cap.
    pub fn logged(rows: Arc<BilledRows>, cap: Option<Fraction>) -> Self {
        let range = rows.range_of_bills();
        Self::cut(BillSource::Logged(rows), range, cap)
    }

    fn cut(source: BillSource, range: Interval, cap: Option<Fraction>) -> Self {
        if range.low == range.high {
            let only_bill = as_amount(source.mean_up_to(f64::INFINITY, range));
            return Self::Fixed(cap.into_iter().fold(only_bill, Ord::min));
        }
        let cap = cap.unwrap_or_else(|| printed_decimal(range.high));
        let float_cap = to_float(&cap);
        if float_cap <= range.low {
            return Self::Fixed(cap);
        }
        let mean = source.mean_up_to(float_cap, range);
        Self::Billed(Arc::new(Bills { cap, mean, source }))
    }

    /// The fixed cost, or the true mean bill.
    pub fn mean(&self) -> Number {
        match self {
            Self::Fixed(amount) => Number::Exact(amount.clone()),
            Self::Billed(bills) => bills.mean.clone(),
        }
    }

    /// The mean bill as a fixed cost.
    pub(super) fn at_its_mean(&self) -> Self {
        Self::Fixed(as_amount(self.mean()))
    }

    /// What a policy is told of it.
    pub fn price(&self) -> Price {
        match self {
            Self::Fixed(amount) => Price::Fixed(amount.clone()),
            Self::Billed(bills) => Price::UpTo(bills.cap.clone()),
        }
    }
}

fn as_amount(number: Number) -> Fraction {
    match number {
        Number::Exact(amount) => amount,
        Number::Rounded(amount) => printed_decimal(amount),
    }
}

impl BillSource {
    /// `range` holds every bill before it is cut.
    fn mean_up_to(&self, cap: f64, range: Interval) -> Number {
        let mean = match self {
            Self::Drawn(bills) if cap >= range.high => return bills.mean(),
            Self::Drawn(bills) => bills.mean_up_to(cap),
            Self::Logged(rows) => rows.mean_bill_up_to(cap),
        };
        // Rounding must not take the mean out of the range of the bills.
        Number::Rounded(mean.max(range.low).min(range.high).min(cap))
    }
}
