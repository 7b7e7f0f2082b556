//! Rewards that are waiting times.

use rand::RngExt;
use rand_distr::{Exp1, Gamma};

use super::Distribution;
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
        self.scale * stream.sample::<f64, _>(Exp1)
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        let gamma = Gamma::new(pulls as f64, 1.0).expect("a sum has at least one pull");
        self.scale * stream.sample(gamma)
    }
}
