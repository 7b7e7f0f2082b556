//! Rewards whose logarithm is normal. Their upper tail is heavy.

use super::cut_mean::normal_chance_below;
use super::{Distribution, Histogram};
use crate::model::sampling::standard_normal;
use crate::model::{Family, Interval, Number, Stream, SubGamma};

#[derive(Debug)]
pub struct LogNormal {
    pub mu: f64,
    pub sigma: f64,
}

impl Distribution for LogNormal {
    fn mean(&self) -> Number {
        Number::Rounded(libm::exp(self.mu + 0.5 * self.sigma * self.sigma))
    }

    fn family(&self) -> Family {
        if self.sigma > 0.0 {
            Family::Unbounded
        } else {
            Family::Constant
        }
    }

    fn support(&self) -> Interval {
        Interval::above(0.0)
    }

    fn tails(&self) -> Option<SubGamma> {
        None
    }

    fn histogram(&self) -> Option<Histogram> {
        // The points reach well past where the upper tail adds most to the variance.
        let last_step = (10.0 * (8.0 + 2.0 * self.sigma)) as i32;
        let point = |step| {
            let z = 0.1 * f64::from(step);
            (libm::exp(self.mu + self.sigma * z), libm::exp(-0.5 * z * z))
        };
        Some(Histogram::new((-80..=last_step).map(point)))
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let z = (libm::log(cap) - self.mu) / self.sigma;
        self.mean().to_f64() * normal_chance_below(z - self.sigma) + cap * normal_chance_below(-z)
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        libm::exp(self.mu + self.sigma * standard_normal(stream))
    }
}
