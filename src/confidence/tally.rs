//! Counts how one case's x* fares in the truths that are drawn.

use super::verdict::{ArmConfidence, Confidence, Doubt};
use crate::model::lp::{BilledLp, LpOptimum, ROUNDING};
use crate::model::{ArmId, Basis, Instance, PerArm, Regime, to_float};
use crate::text::significant;

/// Its money is in the units of the LP that it is given.
pub struct Tally {
    /// There is none until the money is gone.
    pub rate: Option<f64>,
    /// The arms of x*.
    pub chosen: Basis,
    /// The share of the pulls that x* gives the dearer of them.
    dear_share: f64,
    /// What x* leaves unspent in a period, at the log's bills.
    unspent: f64,
    /// The money that a unit of the LP stands for.
    unit: f64,

    times_optimal: PerArm<u32>,
    /// The truths in which x* is not optimal.
    misses: u32,
    /// The misses in which an arm of x* gives way to another.
    swaps: u32,
    /// The misses in which the mean bill of its cheaper arm, or of its dearer one, turns out to lie
    /// on the other side of the rate.
    cheap_crossings: u32,
    dear_crossings: u32,
    total_loss: f64,
}

impl Tally {
    pub fn new(instance: &Instance, first_of_group: &Instance) -> Self {
        let unit = first_of_group.prices.unit();
        let solution = instance.solution();
        let chosen = solution.basis();
        let rate = instance.prices.budget().rate().unwrap_or_default() / unit;
        let unspent = match chosen {
            Basis::Single(arm) => to_float(&(&solution.surpluses[arm] / unit)),
            Basis::Pair { .. } => 0.0,
        };
        Self {
            rate: (instance.prices.regime() != Regime::UntilGone).then(|| to_float(&rate)),
            chosen,
            dear_share: to_float(&solution.share(chosen.dearest())),
            unspent,
            unit: to_float(unit),
            times_optimal: instance.arms.map(|_| 0),
            misses: 0,
            swaps: 0,
            cheap_crossings: 0,
            dear_crossings: 0,
            total_loss: 0.0,
        }
    }

    #[inline]
    pub fn add(&mut self, optimum: &LpOptimum, lp: &BilledLp, rewards: &PerArm<f64>) {
        let mut optimal = optimum.basis;
        if optimal != self.chosen {
            let loss = self.loss(optimum, lp, rewards);
            if loss > 0.0 {
                self.total_loss += loss;
                self.add_miss(optimal);
            } else {
                // Arms that are not from a log can tie, and x* is then as good as any.
                optimal = self.chosen;
            }
        }
        for arm in optimal.arms() {
            self.times_optimal[arm] += 1;
        }
    }

    fn add_miss(&mut self, optimal: Basis) {
        self.misses += 1;
        if optimal.dear() == Some(self.chosen.cheap()) {
            self.cheap_crossings += 1;
        } else if self.chosen.dear() == Some(optimal.cheap()) {
            self.dear_crossings += 1;
        } else {
            let drops_arm = self.chosen.arms().any(|arm| !optimal.contains(arm));
            let adds_arm = optimal.arms().any(|arm| !self.chosen.contains(arm));
            self.swaps += u32::from(drops_arm && adds_arm);
        }
    }

    /// What x* loses against the truth's optimum, in the units of z*. Where the true bills are not
    /// the log's, whoever follows x* shifts the mix to keep the budget, and is not charged for that.
    fn loss(&self, optimum: &LpOptimum, lp: &BilledLp, rewards: &PerArm<f64>) -> f64 {
        let shortfall = |arm: ArmId| {
            let shortfall = lp.reduced_cost(optimum, arm, rewards[arm]);
            let rounding = 4.0 * ROUNDING * (optimum.value.abs() + rewards[arm].abs());
            if shortfall > rounding { shortfall } else { 0.0 }
        };
        let cheap = self.chosen.cheap();
        if self.rate.is_none() {
            return shortfall(cheap) / (lp.bill(cheap) * self.unit);
        }
        (1.0 - self.dear_share) * shortfall(cheap)
            + self.dear_share * shortfall(self.chosen.dearest())
            + optimum.price * self.unspent
    }

    pub fn confidence(&self, instance: &Instance, truths: f64) -> Confidence {
        let arm_confidence = |&times: &u32| ArmConfidence {
            chance_optimal: f64::from(times) / truths,
            logged: None,
        };
        Confidence {
            arms: self.times_optimal.map(arm_confidence),
            chance_right: 1.0 - f64::from(self.misses) / truths,
            expected_loss: to_six_digits(self.total_loss / truths),
            optimum: to_float(&instance.solution().optimum),
            doubt: self.doubt(truths),
        }
    }

    /// The most common way in which x* is wrong.
    fn doubt(&self, truths: f64) -> Option<Doubt> {
        if self.misses == 0 {
            return None;
        }
        if 2 * self.cheap_crossings > self.misses {
            return Some(Doubt::Affordable(self.chosen.cheap()));
        }
        if 2 * self.dear_crossings > self.misses {
            return Some(Doubt::Affordable(self.chosen.dearest()));
        }
        let times = |arm: &ArmId| self.times_optimal[*arm];
        let weakest = self.chosen.arms().min_by_key(times)?;
        let others = self.times_optimal.arms().rev();
        let Some(rival) = others
            .filter(|&arm| !self.chosen.contains(arm))
            .max_by_key(times)
        else {
            return Some(Doubt::Belongs(weakest));
        };
        Some(if 2 * self.swaps >= self.misses {
            Doubt::Swap { weakest, rival }
        } else if f64::from(times(&weakest) + times(&rival)) > truths {
            Doubt::Belongs(rival)
        } else {
            Doubt::Belongs(weakest)
        })
    }
}

/// The last digits of a loss depend on the unit of money, and so on the other cases of a sweep.
fn to_six_digits(loss: f64) -> f64 {
    significant(loss, 6).parse().unwrap_or(loss)
}
