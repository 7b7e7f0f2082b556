//! Rewards that count independent events.

use rand::RngExt;

use super::{Distribution, counts, cut_mean};
use crate::model::{Family, Number, Stream, SubGamma};

#[derive(Debug)]
pub struct Poisson {
    mean: Number,
    rate: f64,
    /// A mean of 0 has no sampler, as rand_distr refuses it.
    sampler: Option<rand_distr::Poisson<f64>>,
}

impl Poisson {
    pub fn new(mean: Number) -> Self {
        let rate = mean.to_f64();
        let sampler = rand_distr::Poisson::new(rate).ok();
        Self {
            mean,
            rate,
            sampler,
        }
    }
}

impl Distribution for Poisson {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        Family::Poisson
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma {
            variance: self.rate,
            scale: 1.0 / 3.0,
        })
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        cut_mean::of_count(self.rate, self.rate, cap, |count| self.rate / (count + 1.0))
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        match &self.sampler {
            Some(sampler) => stream.sample(sampler),
            None => 0.0,
        }
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        counts::poisson(pulls as f64 * self.rate, stream)
    }
}
