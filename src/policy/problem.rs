//! What a policy may know before its first pull. No true mean is among it.

use std::sync::Arc;

use crate::model::lp::Lp;
use crate::model::{ArmRange, Basis, Family, Outliers, PerArm, Prices, Units, to_float};

/// Whether a run may take shortcuts. None of them changes the distribution of its results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Scores are kept between decisions, and the simulator leaps over decisions that repeat.
    Leaping,
    /// Every decision is made from scratch, and every reward is drawn on its own.
    Stepwise,
}

#[derive(Debug)]
pub struct Problem {
    /// The exact prices.
    pub prices: Arc<Prices>,
    /// The costs as floats, for formulas and metrics.
    pub costs: PerArm<f64>,
    /// The budget per period as a float. It is infinite when the budget is unlimited.
    pub budget: f64,
    pub lp: Lp,
    pub families: PerArm<Family>,
    /// The rare rewards that set the top of the bounded families, if any do.
    pub outliers: Option<Outliers>,
    pub horizon: u64,
    pub pace: Pace,
    /// It is revealed only to a policy whose requirements ask for it.
    pub true_optimum: Option<Basis>,
    /// The unit of money is kept as a fraction of two floats, so that 3 units of 0.1 give 0.3.
    unit_numerator: f64,
    unit_denominator: f64,
}

impl Problem {
    pub fn new(prices: Arc<Prices>, families: PerArm<Family>, horizon: u64, pace: Pace) -> Self {
        let mut unit_numerator = prices.unit().numerator().to_f64().value();
        let mut unit_denominator = prices.unit().denominator().to_f64().value();
        // With parts this large, `money` could overflow.
        if unit_numerator.max(unit_denominator) >= 1e200 {
            unit_numerator = to_float(prices.unit());
            unit_denominator = 1.0;
        }
        Self {
            costs: prices.arms().map(|arm| to_float(prices.cap(arm))).collect(),
            budget: prices
                .budget()
                .rate()
                .as_ref()
                .map_or(f64::INFINITY, to_float),
            lp: Lp::new(&prices),
            prices,
            families,
            horizon,
            pace,
            outliers: None,
            true_optimum: None,
            unit_numerator,
            unit_denominator,
        }
    }

    #[inline(always)]
    pub fn arms(&self) -> ArmRange {
        self.families.arms()
    }

    /// A fresh table with the same value for each arm.
    pub fn per_arm<T: Clone>(&self, value: T) -> PerArm<T> {
        PerArm::filled(value, self.arms().len())
    }

    #[inline(always)]
    pub fn allows_shortcuts(&self) -> bool {
        self.pace == Pace::Leaping
    }

    /// An amount in the money that the scenario uses.
    #[inline(never)]
    pub fn money(&self, amount: Units) -> f64 {
        amount as f64 * self.unit_numerator / self.unit_denominator
    }
}
