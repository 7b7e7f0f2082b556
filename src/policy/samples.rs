//! What has been seen of one quantity, such as the reward, arm by arm.

use crate::model::{ArmId, Family, PerArm, Summary};

/// The counts are whole numbers, held as floats because scores divide by them.
#[derive(Clone, Debug)]
pub struct Samples {
    /// How many values of each arm have been seen. The count is infinite where the value is known
    /// from the start, so that no score adds a bonus to it.
    pub seen: PerArm<f64>,
    pub sums: PerArm<f64>,
    /// The sample means. An arm that has not been seen has 0.
    pub means: PerArm<f64>,
    /// The sample variances, dividing by the count. They stay 0 unless the policy needs them.
    pub variances: PerArm<f64>,
    tracking: PerArm<Tracking>,
    unseen_arms: usize,
}

/// What is worked out from an arm's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tracking {
    Mean,
    MeanAndVariance,
    /// The arm always gives the same value, so the first one is its mean. A long sum would drift
    /// by rounding, and so break ties between equal arms.
    FirstValue,
}

impl Samples {
    pub fn new(families: &PerArm<Family>, needs_variance: impl Fn(Family) -> bool) -> Self {
        let tracking = |&family: &Family| match family {
            Family::Constant => Tracking::FirstValue,
            _ if needs_variance(family) => Tracking::MeanAndVariance,
            _ => Tracking::Mean,
        };
        let arms = families.arms().len();
        Self {
            seen: PerArm::filled(0.0, arms),
            sums: PerArm::filled(0.0, arms),
            means: PerArm::filled(0.0, arms),
            variances: PerArm::filled(0.0, arms),
            tracking: families.map(tracking),
            unseen_arms: arms,
        }
    }

    /// Says that the arm, whose family is constant, is known to give 0.
    pub fn set_known(&mut self, arm: ArmId) {
        self.seen[arm] = f64::INFINITY;
        self.unseen_arms -= 1;
    }

    #[inline(always)]
    pub fn has_every_arm(&self) -> bool {
        self.unseen_arms == 0
    }

    /// Whether the arm's values must come with their variance.
    #[inline(always)]
    pub fn keeps_variance(&self, arm: ArmId) -> bool {
        self.tracking[arm] == Tracking::MeanAndVariance
    }

    #[inline(always)]
    pub fn add(&mut self, arm: ArmId, values: Summary) {
        let added = count_as_float(values.count);
        let is_first = self.seen[arm] == 0.0;
        let seen = self.seen[arm] + added;
        let sum = self.sums[arm] + values.sum;
        let mean = sum / seen;
        self.seen[arm] = seen;
        self.sums[arm] = sum;
        if is_first {
            self.unseen_arms -= 1;
        }
        match self.tracking[arm] {
            Tracking::Mean => {}
            Tracking::FirstValue if is_first => {}
            Tracking::FirstValue => return,
            Tracking::MeanAndVariance => {
                // This is Welford's update, for several values at once.
                let own_mean = values.sum / added;
                let shift = (own_mean - self.means[arm]) * (own_mean - mean);
                let variance = self.variances[arm];
                let excess = values.squared_deviations + added * shift - added * variance;
                self.variances[arm] = (variance + excess / seen).max(0.0);
            }
        }
        self.means[arm] = mean;
    }
}

/// No count reaches 2^63, and a signed integer becomes a float in one instruction.
#[inline(always)]
pub(super) fn count_as_float(count: u64) -> f64 {
    count as i64 as f64
}
