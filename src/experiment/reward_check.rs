//! Checks the rewards that were drawn against those that the same pulls are worth.
//!
//! A reward may be so rare that no run draws it, and yet so large that it moves the mean. The runs
//! then agree closely on a wrong average. The regret is worked out from the true means, so it
//! gives the right one.

use crate::interpret::Case;
use crate::model::to_float;
use crate::simulation::{Estimate, PooledSolution, Tally};

/// Chance seldom puts the two averages further apart than this many standard errors.
const MOST_ERRORS: f64 = 3.0;

/// Rounding may move a long sum by this share of the size of its terms.
const ROUNDING: f64 = 1e-6;

pub struct RewardCheck {
    optimum: f64,
    rounding: f64,
    /// The regret leaves out the luck of the bills, which the rewards have in them. This bounds its
    /// standard error in one period.
    luck_of_bills: f64,
}

impl RewardCheck {
    /// There is no check without a horizon, where the regret is not per period. Where instances are
    /// drawn, the first one sets the size of the allowances.
    pub fn new(case: &Case, tally: &Tally, pooled: Option<&PooledSolution>) -> Option<Self> {
        let horizon = case.horizon?;
        let instance = &case.instance;
        let solution = instance.solution();
        let optimum = pooled.map_or_else(|| to_float(&solution.optimum), |pooled| pooled.optimum);
        let mut size = optimum.abs();
        let mut highest_variance: f64 = 0.0;
        for &arm in instance.prices.as_declared() {
            let mean = instance.arms[arm].reward.mean().to_f64();
            let pulls = tally.pulls(instance.prices.declared_id(arm));
            size += mean.abs() * pulls / horizon as f64;
            let bill = to_float(&solution.mean_bills[arm]);
            let headroom = to_float(instance.prices.cap(arm)) - bill;
            highest_variance = highest_variance.max(bill * headroom);
        }
        Some(Self {
            optimum,
            rounding: ROUNDING * size,
            luck_of_bills: to_float(&solution.price) * (highest_variance / case.runs as f64).sqrt(),
        })
    }

    /// Takes the average reward and the regret after `periods`. If the average is out by more
    /// than its error explains, it comes back shaky, with that gap as its error.
    pub fn checked(&self, average: Estimate, regret: Estimate, periods: u64) -> Estimate {
        let (Some(se), Some(regret_se)) = (average.se, regret.se) else {
            return average;
        };
        let periods = periods as f64;
        let expected = self.optimum - regret.mean / periods;
        let gap = (average.mean - expected).abs();
        let error = se + regret_se / periods + self.luck_of_bills / periods.sqrt();
        if gap <= MOST_ERRORS * error + self.rounding {
            return average;
        }
        Estimate {
            se: Some(gap),
            shaky: true,
            ..average
        }
    }
}
