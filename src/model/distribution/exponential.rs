//! Rewards that are waiting times.

use super::Distribution;
use crate::model::sampling::{Gamma, standard_exponential};
use crate::model::{Family, Number, Stream, SubGamma};

#[derive(Debug)]
pub struct Exponential {
    mean: Number,
    scale: f64,
}

impl Exponential {
    pub fn new(mean: Number) -> Self {
        Self {
            scale: mean.to_f64(),
            mean,
        }
    }
}

impl Distribution for Exponential {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        Family::Exponential
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma {
            variance: self.scale * self.scale,
            scale: self.scale,
        })
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        -self.scale * libm::expm1(-cap / self.scale)
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.scale * standard_exponential(stream)
    }

    fn has_quick_sum(&self) -> bool {
        true
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        self.scale * Gamma::new(pulls as f64).draw(stream)
    }
}
