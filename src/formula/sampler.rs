//! Draws from distributions whose parameters are known only during a run.

use rand::RngExt;

use crate::model::distribution::{BetaShapes, Odds, draw_binomial, draw_poisson};
use crate::model::sampling::{standard_exponential, standard_normal};
use crate::model::{MAX_SIZE, Stream};

/// A distribution and the meaning of its one or two parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampler {
    Bernoulli,
    Binomial,
    NormalBySd,
    NormalByVariance,
    Poisson,
    ExponentialByMean,
    ExponentialByRate,
    Uniform,
    Beta,
    LogNormal,
    Constant,
}

impl Sampler {
    pub const ALL: [Self; 11] = [
        Self::Bernoulli,
        Self::Binomial,
        Self::NormalBySd,
        Self::NormalByVariance,
        Self::Poisson,
        Self::ExponentialByMean,
        Self::ExponentialByRate,
        Self::Uniform,
        Self::Beta,
        Self::LogNormal,
        Self::Constant,
    ];

    /// The names of the distribution and of its parameters, as a scenario writes them.
    pub fn names(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Bernoulli => ("bernoulli", &["p"]),
            Self::Binomial => ("binomial", &["n", "p"]),
            Self::NormalBySd => ("normal", &["mean", "sd"]),
            Self::NormalByVariance => ("normal", &["mean", "variance"]),
            Self::Poisson => ("poisson", &["mean"]),
            Self::ExponentialByMean => ("exponential", &["mean"]),
            Self::ExponentialByRate => ("exponential", &["rate"]),
            Self::Uniform => ("uniform", &["low", "high"]),
            Self::Beta => ("beta", &["a", "b"]),
            Self::LogNormal => ("lognormal", &["mu", "sigma"]),
            Self::Constant => ("constant", &["x"]),
        }
    }

    /// If the parameters are unfit, this gives the rule that they break. A sampler with one
    /// parameter is given it twice.
    #[inline]
    pub(super) fn rule_broken_by(self, first: f64, second: f64) -> Option<&'static str> {
        let is_of_fair_size = first.abs() <= MAX_SIZE && second.abs() <= MAX_SIZE;
        let rule = match self {
            _ if !is_of_fair_size => "no parameter may be larger than 1e100",
            Self::Bernoulli | Self::Binomial if !(0.0..=1.0).contains(&second) => {
                "`p` must be from 0 to 1"
            }
            Self::Binomial if first < 0.0 || first.fract() != 0.0 => {
                "`n` must be a whole number, 0 or more"
            }
            Self::NormalBySd | Self::NormalByVariance | Self::LogNormal if second < 0.0 => {
                "the spread must be 0 or more"
            }
            Self::Poisson if first < 0.0 => "`mean` must be 0 or more",
            Self::ExponentialByMean | Self::ExponentialByRate if first <= 0.0 => {
                "that must be above 0"
            }
            Self::Uniform if first > second => "`low` must be at most `high`",
            Self::Beta if first <= 0.0 || second <= 0.0 => "both must be above 0",
            Self::Beta if first.min(second) < 1.0 / MAX_SIZE => "neither may be below 1e-100",
            _ => return None,
        };
        Some(rule)
    }

    /// The draw is NaN if the parameters are unfit.
    pub(super) fn draw(self, first: f64, second: f64, stream: &mut Stream) -> f64 {
        if self.rule_broken_by(first, second).is_some() {
            return f64::NAN;
        }
        let mut normal = |mean: f64, sd: f64| mean + sd * standard_normal(stream);
        match self {
            Self::NormalBySd => normal(first, second),
            Self::NormalByVariance => normal(first, second.sqrt()),
            Self::LogNormal => libm::exp(normal(first, second)),
            Self::Bernoulli => f64::from(stream.random::<f64>() < first),
            Self::Binomial => draw_binomial(first, Odds::of_success(second), stream),
            Self::Poisson => draw_poisson(first, stream),
            Self::ExponentialByMean => standard_exponential(stream) * first,
            Self::ExponentialByRate => standard_exponential(stream) / first,
            Self::Uniform => first + (second - first) * stream.random::<f64>(),
            Self::Beta => BetaShapes::new(first, second).draw(stream),
            Self::Constant => first,
        }
    }
}
