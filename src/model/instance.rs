//! The whole truth about a bandit: its prices, what each arm really costs and pays, and when.

use std::sync::{Arc, OnceLock};

use super::lower_bound::lower_bound;
use super::lp::BilledLp;
use super::short_fraction::compare;
use super::{
    Arm, Budget, DeclaredId, Family, Feedback, Fraction, Interval, MAX_HORIZON, NoBound, PerArm,
    Precision, Price, PriceFault, Prices, Solution, to_float,
};

#[derive(Debug)]
pub struct Instance {
    pub prices: Arc<Prices>,
    /// `idle` is among them if it has joined.
    pub arms: PerArm<Arm>,
    pub feedback: Feedback,
    /// Under an unlimited budget each arm costs its mean. These are the caps of those whose bills
    /// vary, in the order of their declaration.
    pub caps_of_averaged_bills: Vec<(DeclaredId, Fraction)>,
    /// It is found on first use, because checking a scenario does not need it.
    solution: OnceLock<Solution>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum InstanceFault {
    Price(PriceFault),
    /// `idle` would join, and its reward of 0 would beat this arm's negative mean.
    IdleWouldWin {
        arm: DeclaredId,
    },
    /// This arm's mean bill is 0, so the money would never be gone.
    FreeArm {
        arm: DeclaredId,
    },
    /// The total pays for more pulls of this arm than a run may have.
    TooManyPulls {
        arm: DeclaredId,
    },
    /// No arm has a mean above 0, so there is no reason to spend a total until it is gone.
    NothingPays,
}

/// What is known of a few rewards that lie far above all the others, such as mistaken rows of a
/// log. It does not say which arm has them.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Outliers {
    /// No bounded arm gives more than this, except rarely.
    pub usual_top: f64,
    /// The most that rewards above the usual top add to any arm's mean.
    pub lift: f64,
}

impl Instance {
    /// Takes the arms as they were declared. There must be at least one.
    pub fn new(
        budget: &Budget,
        mut declared: Vec<Arm>,
        feedback: Feedback,
    ) -> Result<Self, InstanceFault> {
        let mut caps_of_averaged_bills = Vec::new();
        match budget {
            // No bill can change what a policy does, so none needs to be drawn.
            Budget::Unlimited => {
                for (position, arm) in declared.iter_mut().enumerate() {
                    if let Price::UpTo(cap) = arm.cost.price() {
                        caps_of_averaged_bills.push((DeclaredId(position), cap));
                    }
                    arm.cost = arm.cost.at_its_mean();
                }
            }
            Budget::Paced { .. } => check_rate(budget, &declared)?,
            Budget::UntilGone { total } => check_total(total, &declared)?,
        }
        let declared_prices: Vec<Price> = declared.iter().map(|arm| arm.cost.price()).collect();
        let prices = Prices::new(budget, &declared_prices, Precision::Simulated)
            .map_err(InstanceFault::Price)?;
        if prices.idle().is_some() {
            let has_negative_mean = |arm: &Arm| arm.reward.mean() < 0.into();
            if let Some(position) = declared.iter().position(has_negative_mean) {
                let arm = DeclaredId(position);
                return Err(InstanceFault::IdleWouldWin { arm });
            }
            declared.push(Arm::idle());
        }
        let mut unplaced: Vec<Option<Arm>> = declared.into_iter().map(Some).collect();
        let place = |arm| unplaced[prices.declared_id(arm).0].take();
        Ok(Self {
            arms: prices.arms().filter_map(place).collect(),
            prices: Arc::new(prices),
            feedback,
            caps_of_averaged_bills,
            solution: OnceLock::new(),
        })
    }

    /// M, the factor of ln n in the asymptotic lower bound on regret.
    pub fn lower_bound(&self) -> Result<f64, NoBound> {
        let solution = self.solution();
        lower_bound(
            &self.prices,
            &self.arms,
            &solution.bases,
            &solution.reduced_costs,
        )
    }

    pub fn solution(&self) -> &Solution {
        self.solution
            .get_or_init(|| Solution::new(&self.prices, &self.arms))
    }

    /// The LP in floats, with each arm at its true mean bill.
    pub fn true_lp(&self) -> BilledLp {
        let mut lp = BilledLp::new(&self.prices);
        for arm in self.prices.arms().filter(|&arm| self.prices.is_billed(arm)) {
            let share_of_cap = &self.solution().mean_bills[arm] / self.prices.cap(arm);
            lp.rebates[arm] = 1.0 - to_float(&share_of_cap);
        }
        lp
    }

    /// What policies are told of the rewards. All bounded arms are given one range, since an
    /// arm's own range would hint at its mean.
    pub fn families(&self) -> PerArm<Family> {
        let own = self.arms.map(|arm| arm.reward.family());
        let is_bounded = |family: &&Family| matches!(family, Family::Bounded { .. });
        let ranges = own.values().iter().filter(is_bounded);
        let shared = match ranges.map(|family| family.support()).reduce(Interval::hull) {
            Some(Interval { low, high }) if low < high => Family::Bounded { low, high },
            _ => Family::Constant,
        };
        own.map(|family| if is_bounded(&family) { shared } else { *family })
    }

    /// The bounded arms' outliers, if these stretch the top of their range far beyond the rest.
    pub fn outliers(&self) -> Option<Outliers> {
        let rewards = self.arms.values().iter().map(|arm| &arm.reward);
        let bounded = rewards.filter(|reward| matches!(reward.family(), Family::Bounded { .. }));
        let mut top = f64::NEG_INFINITY;
        let mut usual_top = f64::NEG_INFINITY;
        let mut lowest_mean = f64::INFINITY;
        for reward in bounded.clone() {
            top = top.max(reward.support().high);
            usual_top = usual_top.max(reward.usual_top());
            lowest_mean = lowest_mean.min(reward.mean().to_f64());
        }
        // Where the rare rewards are all that there is, as in a log of sales, none is an outlier.
        let usual_room = usual_top - lowest_mean;
        if usual_room <= 0.0 || top - usual_top <= usual_room {
            return None;
        }
        let lifts = bounded.map(|reward| reward.mean_excess(usual_top));
        Some(Outliers {
            usual_top,
            lift: lifts.fold(0.0, f64::max),
        })
    }
}

/// The first arm that has the lowest mean bill, and that bill.
fn lowest_mean_bill(declared: &[Arm]) -> (DeclaredId, Fraction) {
    let mean_bills = declared.iter().map(|arm| arm.cost.mean().to_fraction());
    let (position, bill) = mean_bills
        .enumerate()
        .min_by(|(_, first), (_, second)| compare(first, second))
        .expect("an instance has an arm");
    (DeclaredId(position), bill)
}

fn check_rate(budget: &Budget, declared: &[Arm]) -> Result<(), InstanceFault> {
    let (cheapest, bill) = lowest_mean_bill(declared);
    if budget.rate().is_some_and(|rate| bill > rate) {
        let fault = PriceFault::NothingAffordable { cheapest };
        return Err(InstanceFault::Price(fault));
    }
    Ok(())
}

/// Makes sure that a run which lasts until the money is gone will end, and has a point.
fn check_total(total: &Fraction, declared: &[Arm]) -> Result<(), InstanceFault> {
    let (arm, bill) = lowest_mean_bill(declared);
    if bill.is_zero() {
        return Err(InstanceFault::FreeArm { arm });
    }
    if *total > bill * Fraction::from(MAX_HORIZON) {
        return Err(InstanceFault::TooManyPulls { arm });
    }
    if declared.iter().all(|arm| arm.reward.mean() <= 0.into()) {
        return Err(InstanceFault::NothingPays);
    }
    Ok(())
}
