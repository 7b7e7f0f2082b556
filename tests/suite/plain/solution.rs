//! The true means of an instance, and the best that can be done with them.

use super::instance::{Instance, Money};
use super::lp::{Basis, Lp};

pub struct Solution {
    pub means: Vec<f64>,
    pub mean_bills: Vec<Money>,
    /// z*: the best reward for each period, or for each unit of money if there is no horizon.
    pub optimum: f64,
    /// λ: the reward that more money buys.
    pub price: f64,
    pub basis: Basis,
    /// x*: each arm's share of the pulls.
    pub shares: Vec<f64>,
}

impl Solution {
    pub fn of(instance: &Instance) -> Self {
        let arms = &instance.arms;
        let means: Vec<f64> = arms.iter().map(|arm| arm.reward.mean()).collect();
        let mean_bills: Vec<Money> = arms.iter().map(|arm| arm.bill.cut_mean(arm.cap)).collect();
        let mut shares = vec![0.0; arms.len()];

        let Some(rate) = instance.rate() else {
            let ratios = (0..arms.len()).map(|arm| (arm, means[arm] / mean_bills[arm]));
            let (best, ratio) = ratios.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
            shares[best] = 1.0;
            return Self {
                means,
                mean_bills,
                optimum: ratio,
                price: ratio,
                basis: Basis::Single(best),
                shares,
            };
        };

        let lp = Lp::new(rate, mean_bills.iter().copied());
        let bases = lp.valued_bases(&means).into_iter();
        let (basis, optimum) = bases.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        match basis {
            Basis::Single(arm) => shares[arm] = 1.0,
            Basis::Pair { cheap, dear } => {
                shares[dear] = lp.dear_share(cheap, dear);
                shares[cheap] = 1.0 - shares[dear];
            }
        }

        // The hull leaves the optimum towards the dear arm that is steepest from there.
        let mut price = 0.0;
        for (mean, delta) in means.iter().zip(&lp.deltas) {
            if *delta < 0.0 {
                price = f64::max(price, (mean - optimum) / -delta);
            }
        }
        Self {
            means,
            mean_bills,
            optimum,
            price,
            basis,
            shares,
        }
    }
}
