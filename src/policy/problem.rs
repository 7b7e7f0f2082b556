//! What a policy may know before its first pull. No true mean is among it.

use std::sync::Arc;

use crate::model::lp::Lp;
use crate::model::{
    ArmId, ArmRange, Basis, Budget, Family, Feedback, MAX_HORIZON, Outliers, PerArm, Prices,
    Regime, Solution, Units, to_float, units_as_float,
};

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
    pub regime: Regime,
    /// The caps and the fixed costs as floats, for formulas and metrics.
    pub caps: PerArm<f64>,
    /// The rate as a float. It is infinite when the budget is unlimited, and until the money is
    /// gone it is the total.
    pub budget: f64,
    /// The rate in units. It is infinite where the budget has none.
    pub rate_in_units: f64,
    /// The LP of the steady regime.
    pub lp: Lp,
    /// What is known of the rewards.
    pub families: PerArm<Family>,
    /// The same for the rebates. It is empty in the steady regime.
    pub rebate_families: PerArm<Family>,
    pub feedback: Feedback,
    /// The rare rewards that set the top of the bounded families, if any do.
    pub outliers: Option<Outliers>,
    /// There is none until the money is gone, and a live bandit need not have one.
    pub horizon: Option<u64>,
    pub pace: Pace,
    /// It is revealed only to a policy whose requirements ask for it.
    pub true_optimum: Option<Basis>,
    /// Until the money is gone, the arms from the best true ratio are revealed along with it.
    pub arms_by_true_ratio: Vec<ArmId>,
    /// The unit of money is kept as a fraction of two floats, so that 3 units of 0.1 give 0.3.
    unit_numerator: f64,
    unit_denominator: f64,
}

impl Problem {
    pub fn new(
        prices: Arc<Prices>,
        families: PerArm<Family>,
        horizon: Option<u64>,
        pace: Pace,
    ) -> Self {
        let mut unit_numerator = prices.unit().numerator().to_f64().value();
        let mut unit_denominator = prices.unit().denominator().to_f64().value();
        // With parts this large, `money` could overflow.
        if unit_numerator.max(unit_denominator) >= 1e200 {
            unit_numerator = to_float(prices.unit());
            unit_denominator = 1.0;
        }
        let rate = prices.budget().rate();
        let budget = match prices.budget() {
            Budget::UntilGone { total } => to_float(total),
            _ => rate.as_ref().map_or(f64::INFINITY, to_float),
        };
        let rebate_family = |arm| {
            if prices.is_billed(arm) {
                Family::Bounded {
                    low: 0.0,
                    high: 1.0,
                }
            } else {
                Family::Constant
            }
        };
        let regime = prices.regime();
        let arms_with_rebates = prices.arms().filter(|_| regime != Regime::Steady);
        Self {
            regime,
            rebate_families: arms_with_rebates.map(rebate_family).collect(),
            feedback: Feedback::IMMEDIATE,
            rate_in_units: rate.map_or(f64::INFINITY, |rate| to_float(&(rate / prices.unit()))),
            caps: prices.arms().map(|arm| to_float(prices.cap(arm))).collect(),
            budget,
            lp: Lp::new(&prices),
            prices,
            families,
            horizon,
            pace,
            outliers: None,
            true_optimum: None,
            arms_by_true_ratio: Vec::new(),
            unit_numerator,
            unit_denominator,
        }
    }

    pub fn reveal(&mut self, solution: &Solution) {
        self.true_optimum = Some(solution.basis());
        if self.regime == Regime::UntilGone {
            self.arms_by_true_ratio = solution.arms_by_ratio();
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

    #[inline(always)]
    pub fn is_steady(&self) -> bool {
        self.regime == Regime::Steady
    }

    /// No run is longer than this.
    #[inline(always)]
    pub fn most_periods(&self) -> u64 {
        self.horizon.unwrap_or(MAX_HORIZON)
    }

    /// An amount in the money that the scenario uses.
    #[inline(never)]
    pub fn money(&self, amount: Units) -> f64 {
        units_as_float(amount) * self.unit_numerator / self.unit_denominator
    }
}
