//! Exponential tilting, which makes an arm unlucky in a way that can be weighted back.
//!
//! A tilt by θ < 0 multiplies the chance of each reward x by exp(θ·(x − μ)), and then scales all
//! the chances back to a total of 1. Low rewards become likelier. How much likelier a whole series
//! of rewards becomes depends only on their count and their sum.

use std::sync::Arc;

use libm::{exp, exp2, expm1, log, log1p};

use super::{Binomial, Discrete, Distribution, Exponential, Histogram, Normal, Poisson};
use crate::model::{Family, Number};

/// A tilt is searched for among θ = −2^e / sd, with e in this range.
const WEAKEST: f64 = -30.0;
const STRONGEST: f64 = 20.0;

/// An arm's distribution, in a form whose tilts are known.
pub struct Tiltable {
    form: Form,
    mean: f64,
    sd: f64,
}

enum Form {
    Binomial { trials: u64, chance: f64 },
    Normal,
    Poisson,
    Exponential,
    Histogram(Histogram),
}

/// What one tilt does.
#[derive(Clone, Copy)]
struct Effect {
    theta: f64,
    /// By how much the mean falls.
    fall: f64,
    /// The logarithm of the total that the chances are divided by.
    log_total: f64,
}

impl Effect {
    /// KL(tilted, true), which is how surprising one tilted reward is on average.
    fn divergence(self) -> f64 {
        -self.theta * self.fall - self.log_total
    }
}

pub struct Tilt {
    /// The unlucky rewards.
    pub distribution: Arc<dyn Distribution>,
    true_mean: f64,
    effect: Effect,
}

impl Tilt {
    /// Each chance is multiplied by exp(θ·reward).
    pub fn theta(&self) -> f64 {
        self.effect.theta
    }

    /// The logarithm of how many times likelier these rewards are under the tilt than in truth.
    #[inline]
    pub fn log_likelihood_ratio(&self, count: f64, sum: f64) -> f64 {
        self.effect.theta * (sum - count * self.true_mean) - count * self.effect.log_total
    }
}

impl Tiltable {
    /// Rewards that have no spread cannot be tilted.
    pub fn of(distribution: &dyn Distribution) -> Option<Self> {
        let family = distribution.family();
        let mean = distribution.mean().to_f64();
        let form = match family {
            Family::Binomial { trials } => Form::Binomial {
                trials,
                chance: family.chance_at(mean),
            },
            Family::Normal { .. } => Form::Normal,
            Family::Poisson => Form::Poisson,
            Family::Exponential => Form::Exponential,
            _ => Form::Histogram(distribution.histogram()?),
        };
        let (mean, variance) = match &form {
            Form::Histogram(histogram) => (histogram.mean(), histogram.variance()),
            _ => (mean, family.variance_at(mean)),
        };
        let sd = variance.sqrt();
        // At extreme arguments, rounding can spoil a histogram.
        let is_faithful = (mean - distribution.mean().to_f64()).abs() < 1e-6 * sd;
        is_faithful.then_some(Self { form, mean, sd })
    }

    /// The divergence of the tilt that lowers the mean by `fall`, if the rewards go that low.
    pub fn divergence_to_fall_by(&self, fall: f64) -> Option<f64> {
        let effect = self.weakest_with(|effect| effect.fall > fall);
        (effect.fall > fall).then(|| effect.divergence())
    }

    /// No tilt has a larger divergence than this.
    pub fn largest_divergence(&self) -> f64 {
        self.effect(STRONGEST).divergence()
    }

    pub fn tilt(&self, divergence: f64) -> Tilt {
        let effect = self.weakest_with(|effect| effect.divergence() >= divergence);
        let Effect {
            theta,
            fall,
            log_total,
        } = effect;
        let mean = Number::Rounded(self.mean - fall);
        let distribution: Arc<dyn Distribution> = match &self.form {
            &Form::Binomial { trials, chance } => Arc::new(Binomial::new(
                trials,
                &Number::Rounded(tilted_chance(chance, theta)),
            )),
            Form::Normal => Arc::new(Normal::new(mean, self.sd * self.sd)),
            Form::Poisson => Arc::new(Poisson::new(mean)),
            Form::Exponential => Arc::new(Exponential::new(mean)),
            Form::Histogram(histogram) => {
                let tilted = |&(value, chance): &(f64, f64)| {
                    (value, chance * exp(theta * (value - self.mean) - log_total))
                };
                Arc::new(Discrete::new(
                    histogram.bars().iter().map(tilted).collect(),
                    mean,
                ))
            }
        };
        Tilt {
            distribution,
            true_mean: self.mean,
            effect,
        }
    }

    /// Bisects for the weakest tilt that is strong enough. It is the strongest if none is.
    fn weakest_with(&self, is_strong_enough: impl Fn(Effect) -> bool) -> Effect {
        let mut weak = WEAKEST;
        let mut strong = STRONGEST;
        for _ in 0..12 {
            let middle = weak.midpoint(strong);
            if is_strong_enough(self.effect(middle)) {
                strong = middle;
            } else {
                weak = middle;
            }
        }
        self.effect(strong)
    }

    fn effect(&self, exponent: f64) -> Effect {
        let theta = -exp2(exponent) / self.sd;
        let mean = self.mean;
        let (fall, log_total) = match &self.form {
            &Form::Binomial { trials, chance } => {
                let trials = trials as f64;
                let fall = trials * (chance - tilted_chance(chance, theta));
                (fall, trials * log1p(chance * expm1(theta)) - theta * mean)
            }
            Form::Normal => {
                let fall = -theta * self.sd * self.sd;
                (fall, -0.5 * theta * fall)
            }
            Form::Poisson => (-mean * expm1(theta), mean * (expm1(theta) - theta)),
            Form::Exponential => {
                let fall = mean - mean / (1.0 - theta * mean);
                (fall, -log1p(-theta * mean) - theta * mean)
            }
            Form::Histogram(histogram) => {
                // Measured from the lowest value, no exponent is positive, so none overflows.
                let (lowest, _) = histogram.bars()[0];
                let mut total = 0.0;
                let mut excess = 0.0;
                for &(value, chance) in histogram.bars() {
                    let weight = chance * exp(theta * (value - lowest));
                    total += weight;
                    excess += weight * (value - lowest);
                }
                (
                    mean - lowest - excess / total,
                    log(total) + theta * (lowest - mean),
                )
            }
        };
        Effect {
            theta,
            fall,
            log_total,
        }
    }
}

fn tilted_chance(chance: f64, theta: f64) -> f64 {
    chance * exp(theta) / (1.0 + chance * expm1(theta))
}
