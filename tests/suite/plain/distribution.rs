//! The distributions of rewards and bills: their means, their draws and how a scenario names them.

use libm::{exp, lgamma, log, pow};
use rand::RngExt;
use rand_distr::{Beta, Binomial, Exp, LogNormal, Normal, Poisson};

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// A density is summed over so many strips, which leaves an error of about 10^−9.
const STRIPS: u32 = 20_000;

#[derive(Clone, Copy)]
pub enum Distribution {
    Bernoulli(f64),
    Binomial {
        trials: u64,
        chance: f64,
    },
    Normal {
        mean: f64,
        sd: f64,
    },
    Poisson(f64),
    Exponential {
        mean: f64,
    },
    Uniform {
        low: f64,
        high: f64,
    },
    Beta(f64, f64),
    Lognormal {
        mu: f64,
        sigma: f64,
    },
    /// One of the values, all equally likely, declared with `discrete`.
    Discrete(&'static [f64]),
    /// One of the values, all equally likely, read from a log.
    Logged(&'static [f64]),
    Constant(f64),
}

impl Distribution {
    pub fn mean(self) -> f64 {
        match self {
            Self::Bernoulli(mean)
            | Self::Normal { mean, .. }
            | Self::Poisson(mean)
            | Self::Exponential { mean }
            | Self::Constant(mean) => mean,
            Self::Binomial { trials, chance } => trials as f64 * chance,
            Self::Uniform { low, high } => (low + high) / 2.0,
            Self::Beta(a, b) => a / (a + b),
            Self::Lognormal { mu, sigma } => exp(mu + sigma * sigma / 2.0),
            Self::Discrete(values) | Self::Logged(values) => {
                values.iter().sum::<f64>() / values.len() as f64
            }
        }
    }

    /// The mean of a bill that is cut at `cap`: the cap, less what the lower bills fall short of it.
    pub fn cut_mean(self, cap: f64) -> f64 {
        let outcomes = self.outcomes_up_to(cap).into_iter();
        let shortfalls = outcomes.map(|(bill, chance)| chance * (cap - bill).max(0.0));
        cap - shortfalls.sum::<f64>()
    }

    /// Values and their chances, which take in at least those from 0 to `cap`.
    fn outcomes_up_to(self, cap: f64) -> Vec<(f64, f64)> {
        let ln_factorial = |n: f64| lgamma(n + 1.0);
        match self {
            Self::Constant(value) => vec![(value, 1.0)],
            Self::Bernoulli(chance) => vec![(0.0, 1.0 - chance), (1.0, chance)],
            Self::Discrete(values) | Self::Logged(values) => {
                let chance = 1.0 / values.len() as f64;
                values.iter().map(|&value| (value, chance)).collect()
            }
            Self::Binomial { trials, chance } => counts(trials, |k| {
                let n = trials as f64;
                let ways = exp(ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k));
                ways * pow(chance, k) * pow(1.0 - chance, n - k)
            }),
            Self::Poisson(mean) => {
                counts(cap as u64, |k| exp(k * log(mean) - mean - ln_factorial(k)))
            }
            Self::Exponential { mean } => strips(0.0, cap, |x| exp(-x / mean) / mean),
            Self::Uniform { low, high } => strips(low, high.min(cap), |_| 1.0 / (high - low)),
            Self::Beta(a, b) => strips(0.0, cap.min(1.0), |x| {
                pow(x, a - 1.0) * pow(1.0 - x, b - 1.0) * exp(lgamma(a + b) - lgamma(a) - lgamma(b))
            }),
            Self::Lognormal { mu, sigma } => strips(0.0, cap, |x| {
                let z = (log(x) - mu) / sigma;
                exp(-z * z / 2.0) / (x * sigma * std::f64::consts::TAU.sqrt())
            }),
            Self::Normal { .. } => panic!("a bill cannot be negative"),
        }
    }

    pub fn draw(self, random: &mut Random) -> f64 {
        match self {
            Self::Bernoulli(chance) => f64::from(random.random_bool(chance)),
            Self::Binomial { trials, chance } => {
                random.sample(Binomial::new(trials, chance).unwrap()) as f64
            }
            Self::Normal { mean, sd } => random.sample(Normal::new(mean, sd).unwrap()),
            Self::Poisson(mean) => random.sample(Poisson::new(mean).unwrap()),
            Self::Exponential { mean } => random.sample(Exp::new(1.0 / mean).unwrap()),
            Self::Uniform { low, high } => random.random_range(low..high),
            Self::Beta(a, b) => random.sample(Beta::new(a, b).unwrap()),
            Self::Lognormal { mu, sigma } => random.sample(LogNormal::new(mu, sigma).unwrap()),
            Self::Discrete(values) | Self::Logged(values) => {
                values[random.random_range(0..values.len())]
            }
            Self::Constant(value) => value,
        }
    }

    /// The distribution as a scenario declares it.
    pub fn call(self) -> String {
        match self {
            Self::Bernoulli(chance) => format!("bernoulli({chance})"),
            Self::Binomial { trials, chance } => format!("binomial({trials}, {chance})"),
            Self::Normal { mean, sd } => format!("normal({mean}, sd = {sd})"),
            Self::Poisson(mean) => format!("poisson({mean})"),
            Self::Exponential { mean } => format!("exponential(mean = {mean})"),
            Self::Uniform { low, high } => format!("uniform({low}, {high})"),
            Self::Beta(a, b) => format!("beta({a}, {b})"),
            Self::Lognormal { mu, sigma } => format!("lognormal(mu = {mu}, sigma = {sigma})"),
            Self::Discrete(values) => {
                let chances = vec![format!("1/{}", values.len()); values.len()];
                format!("discrete({values:?}, [{}])", chances.join(", "))
            }
            Self::Constant(value) => format!("constant({value})"),
            Self::Logged(_) => panic!("a log is declared with `arms from`"),
        }
    }
}

/// The whole numbers from 0 to `most`, each with its chance.
fn counts(most: u64, chance: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    (0..=most).map(|k| (k as f64, chance(k as f64))).collect()
}

/// The middle of each strip from `low` to `high`, with the chance of that strip.
fn strips(low: f64, high: f64, density: impl Fn(f64) -> f64) -> Vec<(f64, f64)> {
    let width = (high - low) / f64::from(STRIPS);
    let middles = (0..STRIPS).map(|strip| low + (f64::from(strip) + 0.5) * width);
    middles.map(|x| (x, density(x) * width)).collect()
}
