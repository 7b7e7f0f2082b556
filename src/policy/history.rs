//! The pulls that a run has issued, and the bills and the rewards that it has seen. The three are
//! counted apart, because a bill or a reward may come later than its pull.

use super::Problem;
use super::samples::{Samples, count_as_float};
use crate::model::{ArmId, Family, PerArm};

#[derive(Clone, Debug)]
pub struct History {
    /// The pulls issued so far, one in each period.
    pub periods: u64,
    /// The pulls of each arm that have been issued.
    pub pulls: PerArm<f64>,
    pub rewards: Samples,
    /// A bill is kept as its *rebate*, 1 − bill / cap. Like a reward, a rebate is better the higher
    /// it is, so the code that scores rewards scores bills too. The steady regime keeps none.
    pub rebates: Samples,
}

impl History {
    pub fn new(problem: &Problem, needs_variance: impl Fn(Family) -> bool) -> Self {
        let mut rewards = Samples::new(&problem.families, &needs_variance);
        if let Some(idle) = problem.prices.idle() {
            rewards.set_known(idle);
        }
        let mut rebates = Samples::new(&problem.rebate_families, &needs_variance);
        for arm in problem.rebate_families.arms() {
            if !problem.prices.is_billed(arm) {
                rebates.set_known(arm);
            }
        }
        Self {
            periods: 0,
            pulls: problem.per_arm(0.0),
            rewards,
            rebates,
        }
    }

    /// Whether a reward of every arm has been seen.
    #[inline(always)]
    pub fn has_seen_every_arm(&self) -> bool {
        self.rewards.has_every_arm()
    }

    #[inline(always)]
    pub fn add_pulls(&mut self, arm: ArmId, pulls: u64) {
        self.periods += pulls;
        self.pulls[arm] += count_as_float(pulls);
    }
}
