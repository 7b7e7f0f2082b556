//! The exact optimum, for someone who knows every mean reward and every mean bill.

use dashu_base::Sign;

use super::short_fraction::compare;
use super::{
    Arm, ArmId, ArmRange, Bases, Basis, Budget, Cost, Fraction, Number, PerArm, Prices, Regime,
    to_float,
};

#[derive(Debug)]
pub struct Solution {
    /// z*, the best mean reward per period within the budget. Until the money is gone, it is the
    /// best ratio of mean reward to mean bill.
    pub optimum: Fraction,
    /// λ, the reward that one more unit of money buys.
    pub price: Fraction,
    /// Each arm's fixed cost, or the mean of its bills.
    pub mean_bills: PerArm<Fraction>,
    /// δ, the rate less the mean bill. It is 0 where the budget has no rate.
    pub surpluses: PerArm<Fraction>,
    /// φ, by which each arm's mean falls short of entering the optimum.
    pub reduced_costs: PerArm<Fraction>,
    pub bases: Bases,
    /// Whether every mean was exact. If not, the fractions here rest on the nearest floats.
    is_exact: bool,
    means: PerArm<Fraction>,
}

impl Solution {
    pub(super) fn new(prices: &Prices, arms: &PerArm<Arm>) -> Self {
        let mut is_exact = true;
        let mut as_fraction = |number: Number| {
            is_exact &= number.exact().is_some();
            number.to_fraction()
        };
        let means = arms.map(|arm| as_fraction(arm.reward.mean()));
        let mean_bill = |arm| match &arms[arm].cost {
            // The prices have the fixed cost as it was rounded to the unit.
            Cost::Fixed(_) => prices.cap(arm).clone(),
            // A mean that is a float may lie just above the cap.
            Cost::Billed(bills) => as_fraction(bills.mean.clone()).min(prices.cap(arm).clone()),
        };
        let mean_bills: PerArm<Fraction> = prices.arms().map(mean_bill).collect();
        let surpluses = match prices.budget().rate() {
            Some(rate) => mean_bills.map(|bill| &rate - bill),
            None => mean_bills.map(|_| Fraction::ZERO),
        };

        let mut solution = Self {
            optimum: Fraction::ZERO,
            price: Fraction::ZERO,
            reduced_costs: PerArm::filled(Fraction::ZERO, 0),
            bases: Bases::default(),
            mean_bills,
            surpluses,
            is_exact,
            means,
        };
        match prices.budget() {
            Budget::UntilGone { .. } => solution.find_best_ratio(),
            Budget::Paced { .. } | Budget::Unlimited => solution.find_best_mix(),
        }
        let arms = solution.reduced_costs.arms();
        let on_the_line = arms.filter(|&arm| solution.reduced_costs[arm].is_zero());
        solution.bases = Bases::of(on_the_line, solution.price.is_zero(), |arm| {
            solution.surpluses[arm].cmp(&Fraction::ZERO)
        });
        solution
    }

    fn find_best_ratio(&mut self) {
        let arms = self.means.arms();
        let ratios = arms
            .clone()
            .map(|arm| &self.means[arm] / &self.mean_bills[arm]);
        self.optimum = ratios.max().expect("an instance has an arm");
        self.price = self.optimum.clone();
        let shortfall = |arm| &self.optimum * &self.mean_bills[arm] - &self.means[arm];
        self.reduced_costs = arms.map(shortfall).collect();
    }

    fn find_best_mix(&mut self) {
        // The optimum lies on the piece of the frontier that is above the rate.
        let frontier = self.frontier();
        let cheap_corners = frontier.partition_point(|&arm| self.surpluses[arm] >= Fraction::ZERO);
        let cheap = frontier[cheap_corners - 1];
        let dear = frontier.get(cheap_corners).copied();
        if let Some(dear) = dear {
            self.price = self.slope(cheap, dear);
        }

        // A pull is worth its mean, plus the reward that the money it saves will buy.
        let worth = |arm: ArmId| {
            // Exact arithmetic takes time even on zero, and every drawn instance is solved.
            if self.price.is_zero() {
                return self.means[arm].clone();
            }
            &self.means[arm] + &self.price * &self.surpluses[arm]
        };
        self.optimum = worth(cheap);
        let reduced_cost = |arm| {
            if arm == cheap || Some(arm) == dear {
                return Fraction::ZERO;
            }
            &self.optimum - worth(arm)
        };
        self.reduced_costs = self.means.arms().map(reduced_cost).collect();
    }

    fn slope(&self, from: ArmId, to: ArmId) -> Fraction {
        (&self.means[to] - &self.means[from]) / (&self.mean_bills[to] - &self.mean_bills[from])
    }

    /// The arms at the corners of the best reward that each rate buys, by rising mean bill. They
    /// are the rising part of the upper convex hull of the points (mean bill, mean).
    pub fn frontier(&self) -> Vec<ArmId> {
        self.frontier_of(self.means.arms())
    }

    /// The same, if there were no other arms than these.
    pub fn frontier_of(&self, arms: ArmRange) -> Vec<ArmId> {
        let mut arms: Vec<ArmId> = arms.collect();
        arms.sort_by(|&a, &b| compare(&self.mean_bills[a], &self.mean_bills[b]));
        let mut corners: Vec<ArmId> = Vec::new();
        for arm in arms {
            if let Some(&last) = corners.last() {
                if compare(&self.means[arm], &self.means[last]).is_le() {
                    continue;
                }
                if self.mean_bills[arm] == self.mean_bills[last] {
                    corners.pop();
                }
            }
            while let [.., before, last] = corners[..]
                && self.slope(before, last) <= self.slope(last, arm)
            {
                corners.pop();
            }
            corners.push(arm);
        }
        corners
    }

    /// The arms from the highest ratio of mean reward to mean bill. No arm may be free.
    pub fn arms_by_ratio(&self) -> Vec<ArmId> {
        let mut arms: Vec<ArmId> = self.means.arms().collect();
        arms.sort_by_cached_key(|&arm| -(&self.means[arm] / &self.mean_bills[arm]));
        arms
    }

    /// One of this solution's fractions, marked as rounded if it rests on a rounded mean.
    pub fn number(&self, value: &Fraction) -> Number {
        if self.is_exact {
            Number::Exact(value.clone())
        } else {
            Number::Rounded(to_float(value))
        }
    }

    pub fn has_negative_mean(&self) -> bool {
        let mut means = self.means.values().iter();
        means.any(|mean| mean.sign() == Sign::Negative)
    }

    /// The optimal basis that reports show.
    pub fn basis(&self) -> Basis {
        self.bases.get(0)
    }

    /// The pulls of `arm` in the optimal LP block, which only the steady regime has.
    pub fn lp_pulls(&self, prices: &Prices, arm: ArmId) -> Option<u64> {
        if prices.regime() != Regime::Steady {
            return None;
        }
        let basis = self.basis();
        let [cheap_pulls, dear_pulls] = prices.lp_block(basis);
        Some(if arm == basis.cheap() {
            cheap_pulls
        } else if basis.contains(arm) {
            dear_pulls
        } else {
            0
        })
    }

    /// x*, the share of the optimum's pulls that go to `arm`.
    pub fn share(&self, arm: ArmId) -> Fraction {
        let basis = self.basis();
        let Basis::Pair { cheap, dear } = basis else {
            return u8::from(basis.contains(arm)).into();
        };
        let saved = &self.surpluses[cheap];
        let dear_share = saved / (saved - &self.surpluses[dear]);
        if arm == dear {
            dear_share
        } else if arm == cheap {
            Fraction::ONE - dear_share
        } else {
            Fraction::ZERO
        }
    }
}
