//! Rewards that count independent events.

use super::{Distribution, counts, cut_mean};
use crate::model::{Family, Number, Stream, SubGamma, sampling};

#[derive(Debug)]
pub struct Poisson {
    mean: Number,
    rate: f64,
    sampler: sampling::Poisson,
}

impl Poisson {
    pub fn new(mean: Number) -> Self {
        let rate = mean.to_f64();
        let sampler = sampling::Poisson::new(rate);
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
        self.sampler.draw(stream)
    }

    fn has_quick_sum(&self) -> bool {
        true
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        counts::poisson(pulls as f64 * self.rate, stream)
    }
}
