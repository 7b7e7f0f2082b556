//! The posterior of each logged arm's true mean reward and true mean bill.

use super::pooling::{PooledNoise, Sample, UncertainMean, shrink};
use super::row_summary::{RowSummary, ratio};
use super::stretched_beta::StretchedBeta;
use crate::model::sampling::standard_normal;
use crate::model::{Interval, Stream};

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z_95: f64 = 1.96;

/// How well a log knows an arm's mean reward.
#[derive(Clone, Copy, Debug)]
pub struct LoggedMean {
    pub rows: u64,
    /// The standard error. It is above 0 even if a few rows happen to agree.
    pub se: f64,
    /// The true mean lies here with a chance of 95%, and the log's own mean always does.
    pub interval: Interval,
}

/// The summary of an arm's rows, beside the mean reward that the instance gives it.
#[derive(Clone, Copy, PartialEq)]
pub struct LoggedArm {
    pub mean: f64,
    pub summary: RowSummary,
}

pub struct Belief {
    pub summary: LoggedMean,
    reward: RewardBelief,
    /// The logarithm of the true mean bill moves this much with each standard deviation of the
    /// mean reward.
    bill_with_reward: f64,
    /// The standard deviation of what else moves that logarithm.
    bill_alone: f64,
}

struct RewardBelief {
    posterior: StretchedBeta,
    se: f64,
    /// The part of the posterior's variance in which all the arms move together.
    shared: f64,
}

/// One arm's part of a drawn truth.
#[derive(Clone, Copy, Default)]
pub struct TrueMeans {
    pub reward: f64,
    /// The true mean bill, as a multiple of the log's.
    pub relative_bill: f64,
}

impl Belief {
    /// One for each arm. The arms are taken together, since each says something of the others.
    pub fn all(arms: &[LoggedArm]) -> Vec<Self> {
        let ranges = arms.iter().map(|arm| arm.summary.range);
        let range = ranges.reduce(Interval::hull).expect("an arm is logged");
        let rewards = match two_values(arms, range) {
            Some(ends) => two_valued_rewards(arms, ends),
            None => graded_rewards(arms, range),
        };
        let limits = natural_limits(range);
        let varying_bills = arms.iter().filter(|arm| arm.summary.bill_variation > 0.0);
        let bill_noise = PooledNoise::of(&varying_bills.map(bills).collect::<Vec<_>>());

        let mut beliefs = Vec::new();
        for (arm, reward) in arms.iter().zip(rewards) {
            let mut bill_se = 0.0;
            if arm.summary.bill_variation > 0.0 {
                bill_se = bill_noise.variance_of_mean(&bills(arm)).sqrt();
            }
            // Any two rows are perfectly correlated, which says little.
            let correlation =
                (arm.summary.correlation * (1.0 - 1.0 / arm.summary.pulls)).clamp(-1.0, 1.0);
            beliefs.push(Self {
                summary: LoggedMean {
                    rows: arm.summary.rows,
                    se: reward.se,
                    interval: Interval {
                        low: reward.posterior.at(-Z_95).max(limits.low).min(arm.mean),
                        high: reward.posterior.at(Z_95).min(limits.high).max(arm.mean),
                    },
                },
                reward,
                bill_with_reward: bill_se * correlation,
                bill_alone: bill_se * (1.0 - correlation * correlation).sqrt(),
            });
        }
        beliefs
    }

    /// `shared_z` is a standard normal draw that is the same for every arm of a truth. A `sign`
    /// of −1 turns each lucky draw into an equally unlucky one.
    #[inline]
    pub fn draw(&self, shared_z: f64, sign: f64, stream: &mut Stream) -> TrueMeans {
        let own_z: f64 = standard_normal(stream);
        let shared = self.reward.shared;
        let reward_z = sign * (shared.sqrt() * shared_z + (1.0 - shared).sqrt() * own_z);
        let mut relative_bill = 1.0;
        if self.bill_alone > 0.0 {
            let bill_z = sign * standard_normal(stream);
            relative_bill = libm::exp(self.bill_with_reward * reward_z + self.bill_alone * bill_z);
        }
        TrueMeans {
            reward: self.reward.posterior.at(reward_z),
            relative_bill,
        }
    }
}

/// The values that stand for failure and success, if the log has no others.
fn two_values(arms: &[LoggedArm], range: Interval) -> Option<Interval> {
    let lies_at_ends_of = |ends: Interval| {
        let is_end = |value| value == ends.low || value == ends.high;
        arms.iter().all(|arm| {
            arm.summary.is_two_valued
                && is_end(arm.summary.range.low)
                && is_end(arm.summary.range.high)
        })
    };
    if lies_at_ends_of(Interval::UNIT) {
        return Some(Interval::UNIT);
    }
    if range.low == range.high {
        return Some(range.hull(Interval::point(0.0)));
    }
    // Any two rows have two values, so one of them must have come up again.
    let rows: u64 = arms.iter().map(|arm| arm.summary.rows).sum();
    (rows > 2 && lies_at_ends_of(range)).then_some(range)
}

/// The posteriors of a uniform prior.
fn two_valued_rewards(arms: &[LoggedArm], ends: Interval) -> Vec<RewardBelief> {
    let belief = |arm: &LoggedArm| {
        let posterior = StretchedBeta::of_two_values(ends, arm.mean, arm.summary.pulls);
        RewardBelief {
            posterior,
            se: posterior.sd(),
            shared: 0.0,
        }
    };
    arms.iter().map(belief).collect()
}

/// The Bayesian bootstrap of each arm, corrected by what the other arms say.
fn graded_rewards(arms: &[LoggedArm], range: Interval) -> Vec<RewardBelief> {
    let width = range.width();
    let sample = |arm: &LoggedArm| Sample {
        pulls: arm.summary.pulls,
        mean: (arm.mean - range.low) / width,
        variance: (arm.summary.sd / width) * (arm.summary.sd / width),
        skewness: arm.summary.skewness,
    };
    let samples: Vec<Sample> = arms.iter().map(sample).collect();
    let noise = PooledNoise::of(&samples);
    let observe = |sample: &Sample| UncertainMean {
        mean: sample.mean,
        variance: noise.variance_of_mean(sample),
    };
    let observed: Vec<UncertainMean> = samples.iter().map(observe).collect();
    let shrunk = shrink(&observed, &noise);

    let mut rewards = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        let posterior = StretchedBeta::with_moments(
            range.low + width * shrunk[index].mean,
            width * shrunk[index].variance.sqrt(),
            noise.skewness(sample),
            sample.pulls,
        );
        rewards.push(RewardBelief {
            posterior,
            se: width * observed[index].variance.sqrt(),
            shared: ratio(shrunk[index].shared_variance, shrunk[index].variance).min(1.0),
        });
    }
    rewards
}

/// The arm's bills as multiples of their mean, which puts cheap and dear arms on one scale.
fn bills(arm: &LoggedArm) -> Sample {
    Sample {
        pulls: arm.summary.pulls,
        mean: 1.0,
        variance: arm.summary.bill_variation * arm.summary.bill_variation,
        skewness: 0.0,
    }
}

/// Rewards that all lie from 0 to 1, or on one side of 0, most likely have to.
fn natural_limits(range: Interval) -> Interval {
    let mut limits = Interval::EVERYTHING;
    if range.low >= 0.0 {
        limits.low = 0.0;
        if range.high <= 1.0 {
            limits.high = 1.0;
        }
    } else if range.high <= 0.0 {
        limits.high = 0.0;
    }
    limits
}
