//! All that a policy may know in the middle of a run. It holds no true mean.

use std::ops::Range;

use libm::log;

use super::beliefs::{Family, Sample, families, outliers};
use super::instance::{Arm, Instance, Money};
use super::lp::{Basis, Lp};

/// This is `idle` if that has joined. With a horizon, it is always safe.
pub const LOWEST_CAP: usize = 0;

pub struct State {
    /// The LP on the caps, which is the true one where costs are fixed.
    pub lp: Lp,
    pub families: Vec<Family>,
    /// The usual top and the lift, which only `thrifty` reads.
    pub outliers: Option<(f64, f64)>,
    pub caps: Vec<Money>,
    pub has_fixed_cost: Vec<bool>,
    /// Whether all costs are fixed and there is no opening money, as in the thesis.
    pub has_blocks: bool,
    /// All the arms but `idle`.
    pub declared: Range<usize>,
    pub income: Money,
    pub opening: Money,
    /// C, which is 0 where there is no horizon.
    pub rate: Money,
    pub horizon: Option<u64>,
    /// The periods played, which the docs call t.
    pub periods: u64,
    pub balance: Money,
    pub pulls: Vec<u64>,
    /// The rewards that have become known.
    pub samples: Vec<Sample>,
    pub bills: Vec<Sample>,
}

impl State {
    pub fn new(instance: &Instance) -> Self {
        let arms = &instance.arms;
        let opening = instance.budget.opening();
        let rate = instance.rate().unwrap_or(0.0);
        Self {
            lp: Lp::new(rate, arms.iter().map(|arm| arm.cap)),
            families: families(instance),
            outliers: outliers(instance),
            caps: arms.iter().map(|arm| arm.cap).collect(),
            has_fixed_cost: arms.iter().map(Arm::has_fixed_cost).collect(),
            has_blocks: opening == 0.0 && arms.iter().all(Arm::has_fixed_cost),
            declared: instance.declared(),
            income: instance.budget.income(),
            opening,
            rate,
            horizon: instance.horizon,
            periods: 0,
            balance: opening,
            pulls: vec![0; arms.len()],
            samples: vec![Sample::default(); arms.len()],
            bills: vec![Sample::default(); arms.len()],
        }
    }

    /// Books one period, in which `arm` was pulled and cost `bill`.
    pub fn pay(&mut self, arm: usize, bill: Money) {
        self.periods += 1;
        self.pulls[arm] += 1;
        self.balance += self.income - bill;
        self.bills[arm].add(bill);
    }

    pub fn observe(&mut self, arm: usize, reward: f64) {
        self.samples[arm].add(reward);
    }

    pub fn is_over(&self) -> bool {
        match self.horizon {
            Some(horizon) => self.periods == horizon,
            None => !self.is_safe(LOWEST_CAP),
        }
    }

    pub fn arms(&self) -> Range<usize> {
        0..self.pulls.len()
    }

    /// L, which counts the period about to be played.
    pub fn periods_left(&self) -> u64 {
        self.horizon.expect("there is a horizon") - self.periods
    }

    pub fn has_seen_every_arm(&self) -> bool {
        self.samples.iter().all(|sample| sample.count > 0.0)
    }

    pub fn sample_means(&self) -> Vec<f64> {
        self.samples.iter().map(Sample::mean).collect()
    }

    /// The fixed cost or the sample mean, which is the cap until there has been a bill.
    pub fn mean_bill(&self, arm: usize) -> Money {
        if self.pulls[arm] == 0 {
            return self.caps[arm];
        }
        self.bills[arm].mean()
    }

    pub fn is_safe(&self, arm: usize) -> bool {
        self.balance + self.income >= self.caps[arm]
    }

    /// Whether the arm can never again be safe. Where there are blocks, no arm is dropped.
    pub fn is_dropped(&self, arm: usize) -> bool {
        if self.horizon.is_none() {
            return !self.is_safe(arm);
        }
        let lowest_bill = if self.has_fixed_cost.contains(&false) {
            0.0
        } else {
            self.caps[LOWEST_CAP]
        };
        let most_saved = (self.periods_left() - 1) as f64 * (self.income - lowest_bill);
        let most_cash = self.balance + most_saved + self.income;
        !self.has_blocks && most_cash < self.caps[arm]
    }

    /// The safe arm with the lowest mean bill below C, or else one that is always safe.
    pub fn fallback(&self) -> usize {
        let mut fallback = LOWEST_CAP;
        let mut lowest = self.rate;
        for arm in self.declared.clone() {
            if self.is_safe(arm) && self.mean_bill(arm) < lowest {
                fallback = arm;
                lowest = self.mean_bill(arm);
            }
        }
        fallback
    }

    /// The arm that *spends* on a basis: the dear one if the money allows.
    pub fn spend(&self, basis: Basis) -> usize {
        match basis {
            Basis::Pair { cheap, dear } if self.has_saved_enough(cheap, dear) => dear,
            Basis::Single(cheap) | Basis::Pair { cheap, .. } if self.is_safe(cheap) => cheap,
            _ => self.fallback(),
        }
    }

    /// Whether a pull of `dear` keeps the opening money on pace, and leaves `cheap` its cushion.
    fn has_saved_enough(&self, cheap: usize, dear: usize) -> bool {
        let left = self.periods_left() as f64;
        let horizon = self.periods as f64 + left;
        let cash = self.balance + self.income;
        let reserve = self.opening * (left - 1.0) / horizon;
        let cushion = if self.caps[cheap] <= self.income {
            0.0
        } else {
            log(left) * self.caps[cheap]
        };
        cash - self.mean_bill(dear) >= reserve && cash >= self.caps[dear] + cushion
    }
}
