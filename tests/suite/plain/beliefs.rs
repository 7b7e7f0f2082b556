//! What a policy knows of an arm's rewards, and the KL scores and posterior draws that follow.

use libm::{exp, expm1, log};
use rand::RngExt;
use rand_distr::{Beta, Gamma, Normal, StudentT};

use super::distribution::{Distribution, Random};
use super::instance::Instance;

/// The rewards or the bills of one arm that a policy has seen.
#[derive(Clone, Copy, Default)]
pub struct Sample {
    pub count: f64,
    sum: f64,
    sum_of_squares: f64,
}

impl Sample {
    pub fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.sum_of_squares += value * value;
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count
    }

    /// The sample of 1 − x/`top`, whose upper bounds give lower bounds on x.
    pub fn mirrored(&self, top: f64) -> Self {
        let scaled_sum = self.sum / top;
        Self {
            count: self.count,
            sum: (self.count - scaled_sum).max(0.0),
            sum_of_squares: self.count - 2.0 * scaled_sum + self.sum_of_squares / (top * top),
        }
    }

    /// A sample of another size, with the same mean and variance.
    pub fn with_count(&self, count: f64) -> Self {
        if self.count == 0.0 {
            return *self;
        }
        let scale = count / self.count;
        Self {
            count,
            sum: scale * self.sum,
            sum_of_squares: scale * self.sum_of_squares,
        }
    }

    /// The variance, dividing by the count.
    pub fn variance(&self) -> f64 {
        let mean = self.mean();
        (self.sum_of_squares / self.count - mean * mean).max(0.0)
    }
}

/// What a policy is told about an arm's distribution.
#[derive(Clone, Copy)]
pub enum Family {
    Binomial { trials: f64 },
    Normal { variance: f64 },
    Poisson,
    Exponential,
    Bounded { low: f64, high: f64 },
    Unknown,
    Constant,
}

pub fn families(instance: &Instance) -> Vec<Family> {
    // The bounded arms share one range, which holds the ranges of them all.
    let mut ends = Vec::new();
    for arm in &instance.arms {
        match arm.reward {
            Distribution::Logged(values) if are_coin_flips(values) => {}
            Distribution::Uniform { low, high } => ends.extend([low, high]),
            Distribution::Beta(..) => ends.extend([0.0, 1.0]),
            Distribution::Discrete(values) | Distribution::Logged(values) => ends.extend(values),
            _ => {}
        }
    }
    let bounded = Family::Bounded {
        low: ends.iter().copied().fold(f64::INFINITY, f64::min),
        high: ends.iter().copied().fold(f64::NEG_INFINITY, f64::max),
    };

    let families = instance.arms.iter().map(|arm| match arm.reward {
        Distribution::Logged(values) if are_coin_flips(values) => Family::Binomial { trials: 1.0 },
        Distribution::Bernoulli(_) => Family::Binomial { trials: 1.0 },
        Distribution::Binomial { trials, .. } => Family::Binomial {
            trials: trials as f64,
        },
        Distribution::Normal { sd, .. } => Family::Normal { variance: sd * sd },
        Distribution::Poisson(_) => Family::Poisson,
        Distribution::Exponential { .. } => Family::Exponential,
        Distribution::Uniform { .. } | Distribution::Beta(..) => bounded,
        Distribution::Discrete(_) | Distribution::Logged(_) => bounded,
        Distribution::Lognormal { .. } => Family::Unknown,
        Distribution::Constant(_) => Family::Constant,
    });
    families.collect()
}

/// A log whose rewards are all 0 or 1 is Bernoulli.
fn are_coin_flips(values: &[f64]) -> bool {
    values.iter().all(|&value| value == 0.0 || value == 1.0)
}

/// The usual top of the bounded arms and the lift of their outliers, if they have any.
pub fn outliers(instance: &Instance) -> Option<(f64, f64)> {
    let mut lists = Vec::new();
    let mut lowest_mean = f64::INFINITY;
    for arm in &instance.arms {
        let mut values = match arm.reward {
            Distribution::Uniform { high, .. } => vec![high],
            Distribution::Beta(..) => vec![1.0],
            Distribution::Discrete(values) | Distribution::Logged(values) => values.to_vec(),
            _ => continue,
        };
        values.sort_by(|a, b| b.total_cmp(a));
        lists.push(values);
        lowest_mean = lowest_mean.min(arm.reward.mean());
    }
    let highest_of = |pick: &dyn Fn(&Vec<f64>) -> f64| lists.iter().map(pick).reduce(f64::max);
    let top = highest_of(&|values| values[0])?;
    let usual_top = highest_of(&|values| values[values.len() / 100])?;
    let lift = highest_of(&|values| {
        let excesses = values.iter().map(|value| (value - usual_top).max(0.0));
        excesses.sum::<f64>() / values.len() as f64
    })?;
    let usual_room = usual_top - lowest_mean;
    (usual_room > 0.0 && top - usual_top > usual_room).then_some((usual_top, lift))
}

impl Family {
    /// The highest mean that an arm of this family can have.
    pub fn top(self) -> f64 {
        match self {
            Self::Binomial { trials } => trials,
            Self::Bounded { high, .. } => high,
            _ => f64::INFINITY,
        }
    }

    /// The largest q with count·KL(mean, q) ≤ level.
    pub fn kl_score(self, sample: Sample, level: f64) -> f64 {
        let mean = sample.mean();
        let divergence = level / sample.count;
        match self {
            // Newton's method needs a slope, and at the mean there is none.
            Self::Binomial { .. } | Self::Bounded { .. } | Self::Poisson | Self::Exponential
                if level == 0.0 =>
            {
                mean
            }
            Self::Binomial { trials } => trials * coin_bound(mean / trials, divergence / trials),
            Self::Normal { variance } => mean + (2.0 * variance * divergence).sqrt(),
            Self::Poisson => poisson_bound(mean, divergence),
            Self::Exponential => exponential_bound(mean, divergence),
            Self::Bounded { low, high } => {
                let width = high - low;
                low + width * coin_bound((mean - low) / width, divergence)
            }
            Self::Unknown if sample.count < 3.0 => f64::INFINITY,
            Self::Unknown => {
                let widening = expm1(2.0 * level / (sample.count - 2.0));
                mean + (sample.variance() * widening).sqrt()
            }
            Self::Constant => mean,
        }
    }

    /// Wilson's upper bound, z standard errors above the mean.
    pub fn wilson_score(self, sample: Sample, z_squared: f64) -> f64 {
        // Each trial of a binomial counts as a draw.
        let (low, high, n) = match self {
            Self::Binomial { trials } => (0.0, trials, sample.count * trials),
            Self::Bounded { low, high } => (low, high, sample.count),
            Self::Constant => return sample.mean(),
            _ => panic!("Wilson's bound needs a range"),
        };
        let m = (sample.mean() - low) / (high - low);
        let spread = (z_squared * (n * m * (1.0 - m) + z_squared / 4.0)).sqrt();
        low + (high - low) * (n * m + z_squared / 2.0 + spread) / (n + z_squared)
    }

    /// A draw of the arm's mean from its posterior. A prior with no top gives +∞.
    pub fn posterior_draw(self, sample: Sample, random: &mut Random) -> f64 {
        let Sample { count, sum, .. } = sample;
        match self {
            _ if count == 0.0 && self.top() == f64::INFINITY => f64::INFINITY,
            Self::Binomial { trials } => trials * coin_draw(sum, count * trials, random),
            Self::Normal { variance } => {
                random.sample(Normal::new(sample.mean(), (variance / count).sqrt()).unwrap())
            }
            Self::Poisson => random.sample(Gamma::new(sum + 0.5, 1.0 / count).unwrap()),
            Self::Exponential => sum / random.sample(Gamma::new(count, 1.0).unwrap()),
            Self::Bounded { low, high } => {
                let width = high - low;
                low + width * coin_draw((sum - count * low) / width, count, random)
            }
            Self::Unknown if count < 3.0 => f64::INFINITY,
            Self::Unknown => {
                let error = (sample.variance() / (count - 1.0)).sqrt();
                sample.mean() + error * random.sample(StudentT::new(count - 1.0).unwrap())
            }
            Self::Constant => sample.mean(),
        }
    }
}

/// A draw of a coin's chance of heads, under a uniform prior.
fn coin_draw(heads: f64, flips: f64, random: &mut Random) -> f64 {
    random.sample(Beta::new(1.0 + heads, 1.0 + flips - heads).unwrap())
}

/// The q above p at which a coin's KL(p, q) is `divergence`.
fn coin_bound(p: f64, divergence: f64) -> f64 {
    if p >= 1.0 {
        return 1.0;
    }
    // Both starts are above the root: one by Pinsker's inequality, and one since q is at most 1.
    let pinsker = p + (divergence / 2.0).sqrt();
    let below_one = 1.0 - (1.0 - p) * exp((x_ln_ratio(p, 1.0) - divergence) / (1.0 - p));
    let start = pinsker.min(below_one);
    if start >= 1.0 {
        return 1.0;
    }
    let kl = |q| x_ln_ratio(p, q) + x_ln_ratio(1.0 - p, 1.0 - q);
    newton(kl, |q| (q - p) / (q * (1.0 - q)), divergence, start)
}

fn poisson_bound(mean: f64, divergence: f64) -> f64 {
    let start = mean + 2.0 * divergence + (2.0 * mean * divergence).sqrt();
    let kl = |q| x_ln_ratio(mean, q) + q - mean;
    newton(kl, |q| 1.0 - mean / q, divergence, start)
}

fn exponential_bound(mean: f64, divergence: f64) -> f64 {
    // The divergence is convex in u = ln(q / mean), though not in q.
    let start = divergence + (2.0 * divergence).sqrt();
    mean * exp(newton(|u| u + expm1(-u), |u| -expm1(-u), divergence, start))
}

/// x·ln(x / y), which is 0 where x is.
fn x_ln_ratio(x: f64, y: f64) -> f64 {
    if x <= 0.0 { 0.0 } else { x * log(x / y) }
}

/// Where a rising convex function reaches `target`, by Newton's method from a `start` above that.
fn newton(
    function: impl Fn(f64) -> f64,
    slope: impl Fn(f64) -> f64,
    target: f64,
    start: f64,
) -> f64 {
    let mut x = start;
    loop {
        let excess = function(x) - target;
        let next = x - excess / slope(x);
        if next >= x || excess < 1e-3 * target {
            return next.min(x);
        }
        x = next;
    }
}
