//! What a policy may know of an arm's rewards, and the confidence bounds that follow from it.

use super::kl_bound::{
    bernoulli_bound, bernoulli_gap, exponential_bound, exponential_gap, poisson_bound, poisson_gap,
};
use super::{Interval, MAX_SIZE};

/// What a policy is told about an arm's rewards. It never includes their mean.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Family {
    /// Whole numbers of successes. One trial gives the Bernoulli family.
    Binomial {
        /// The number of trials in one pull.
        trials: u64,
    },
    /// Normal rewards.
    Normal {
        /// Their known variance, above zero.
        variance: f64,
    },
    /// Poisson counts.
    Poisson,
    /// Exponential rewards.
    Exponential,
    /// Any rewards within a range.
    Bounded {
        /// The least reward possible.
        low: f64,
        /// The greatest reward possible.
        high: f64,
    },
    /// Rewards of which nothing is known.
    Unbounded,
    /// The same reward every time.
    Constant,
}

impl Family {
    /// Rewards of 0 or 1.
    pub const BERNOULLI: Self = Self::Binomial { trials: 1 };

    /// The rewards that can occur.
    pub(crate) fn support(self) -> Interval {
        match self {
            Self::Binomial { trials } => Interval {
                low: 0.0,
                high: trials as f64,
            },
            Self::Bounded { low, high } => Interval { low, high },
            Self::Poisson | Self::Exponential => Interval::above(0.0),
            Self::Normal { .. } | Self::Unbounded | Self::Constant => Interval::EVERYTHING,
        }
    }

    /// Whether an arm of this family can give the reward.
    pub(crate) fn admits(self, reward: f64) -> bool {
        let is_count = matches!(self, Self::Binomial { .. } | Self::Poisson);
        if is_count && reward.fract() != 0.0 {
            return false;
        }
        reward.abs() <= MAX_SIZE && self.support().contains(reward)
    }

    /// Whether the parameters leave room for different rewards, of a size that can be summed.
    pub(crate) fn is_sound(self) -> bool {
        match self {
            Self::Binomial { trials } => trials > 0,
            Self::Normal { variance } => variance > 0.0 && variance <= MAX_SIZE * MAX_SIZE,
            Self::Bounded { low, high } => low < high && self.admits(low) && self.admits(high),
            _ => true,
        }
    }

    /// Whether the variance must be learnt from the rewards, because the family implies none.
    pub(crate) fn has_unknown_variance(self) -> bool {
        self == Self::Unbounded
    }

    /// How many Bernoulli trials one pull stands for. A bounded reward is treated as one trial.
    pub(crate) fn trials(self) -> f64 {
        match self {
            Self::Binomial { trials } => trials as f64,
            _ => 1.0,
        }
    }

    /// The chance of success that gives this mean, in a binomial or a bounded family.
    pub(crate) fn chance_at(self, mean: f64) -> f64 {
        let support = self.support();
        ((mean - support.low) / support.width()).clamp(0.0, 1.0)
    }

    /// The inverse of [`Self::chance_at`].
    pub(crate) fn mean_at(self, chance: f64) -> f64 {
        self.support().at_share(chance)
    }

    /// The variance that the family's divergence implies at `mean`.
    pub(crate) fn variance_at(self, mean: f64) -> f64 {
        match self {
            Self::Binomial { .. } | Self::Bounded { .. } => {
                let Interval { low, high } = self.support();
                (mean - low) * (high - mean) / self.trials()
            }
            Self::Normal { variance } => variance,
            Self::Poisson => mean,
            Self::Exponential => mean * mean,
            Self::Unbounded => f64::INFINITY,
            Self::Constant => 0.0,
        }
    }

    /// The largest q with KL(mean, q) ≤ `allowance`.
    #[inline]
    pub(crate) fn upper_bound(self, mean: f64, allowance: f64) -> f64 {
        match self {
            Self::Normal { variance } => mean + (2.0 * variance * allowance).sqrt(),
            Self::Constant => mean,
            Self::Unbounded => f64::INFINITY,
            _ if allowance <= 0.0 => mean,
            Self::Binomial { .. } | Self::Bounded { .. } => {
                let chance = bernoulli_bound(self.chance_at(mean), allowance / self.trials());
                self.mean_at(chance)
            }
            Self::Poisson => poisson_bound(mean, allowance),
            Self::Exponential => exponential_bound(mean, allowance),
        }
    }

    /// A narrow range that holds [`Self::upper_bound`], found with no logarithm. `mean` may lie
    /// outside the support.
    ///
    /// With V for the variance at a mean, KL(m, m + d) is d²/2 times a weighted mean of 1/V over
    /// the gap, whose centre is two thirds of the way along. As 1/V is convex, its value at that
    /// centre bounds the weighted mean from below, and its chord bounds it from above.
    #[inline]
    pub(crate) fn bracket_upper_bound(self, mean: f64, allowance: f64) -> Interval {
        let support = self.support();
        let mean = mean.max(support.low).min(support.high);
        let widest_gap = match self {
            Self::Binomial { .. } | Self::Bounded { .. } => {
                support.width() * bernoulli_gap(self.chance_at(mean), allowance / self.trials())
            }
            Self::Poisson => poisson_gap(mean, allowance),
            Self::Exponential if allowance < 0.5 => exponential_gap(mean, allowance),
            _ => return Interval::point(self.upper_bound(mean, allowance)),
        };
        let near = self.variance_at(mean);
        let far = self.variance_at(mean + widest_gap);
        if near <= 0.0 || far <= 0.0 {
            return Interval::point(self.upper_bound(mean, allowance));
        }
        // Where V rises, the true gap covers only a part of the chord.
        let part_covered = if far > near {
            (2.0 * allowance * near).sqrt() / widest_gap
        } else {
            1.0
        };
        let weight_on_far = (2.0 / 3.0) * part_covered;
        let variance_ratio = far / (far + weight_on_far * (near - far));
        let narrowest_gap = (2.0 * allowance * near * variance_ratio).sqrt();
        Interval {
            low: mean + narrowest_gap,
            high: mean + widest_gap,
        }
    }
}

#[cfg(test)]
mod tests {
    use libm::log;

    use super::*;

    /// The largest q between `low` and `high` whose divergence is within the allowance.
    fn bisect(divergence: impl Fn(f64) -> f64, mut low: f64, mut high: f64, allowance: f64) -> f64 {
        for _ in 0..300 {
            let middle = (low + high) / 2.0;
            if divergence(middle) <= allowance {
                low = middle;
            } else {
                high = middle;
            }
        }
        low
    }

    #[track_caller]
    fn assert_bound(family: Family, mean: f64, allowance: f64, expected: f64) {
        let context = format!("{family:?} at {mean} with {allowance}");
        let found = family.upper_bound(mean, allowance);
        assert!(
            (found - expected).abs() <= 1e-9 * expected,
            "{context}: {found}"
        );
        let bracket = family.bracket_upper_bound(mean, allowance);
        assert!(bracket.low <= expected * (1.0 + 1e-9), "{context}");
        assert!(expected <= bracket.high * (1.0 + 1e-9), "{context}");
    }

    #[test]
    fn upper_bounds_agree_with_bisection_of_the_textbook_formulas() {
        let entropy = |x: f64, y: f64| if x > 0.0 { x * log(x / y) } else { 0.0 };
        for p in [0.0, 1e-4, 0.02, 0.3, 0.5, 0.9, 0.999, 1.0] {
            for allowance in [1e-6, 1e-3, 0.05, 0.7, 3.0, 25.0] {
                let bernoulli = |q| entropy(p, q) + entropy(1.0 - p, 1.0 - q);
                let chance = bisect(bernoulli, p, 1.0, allowance);
                assert_bound(Family::BERNOULLI, p, allowance, chance);

                let bounded = Family::Bounded {
                    low: 2.0,
                    high: 4.0,
                };
                assert_bound(bounded, 2.0 + 2.0 * p, allowance, 2.0 + 2.0 * chance);

                let expected = 5.0 * bisect(bernoulli, p, 1.0, allowance / 5.0);
                assert_bound(Family::Binomial { trials: 5 }, 5.0 * p, allowance, expected);

                let expected = bisect(|q| entropy(p, q) + q - p, p, 1e3, allowance);
                assert_bound(Family::Poisson, p, allowance, expected);

                let mean = 4.0 * p + 0.01;
                let expected = bisect(|q| mean / q - 1.0 - log(mean / q), mean, 1e14, allowance);
                assert_bound(Family::Exponential, mean, allowance, expected);
            }
        }
    }
}
