//! Rewards spread evenly over a range.

use rand::RngExt;

use super::{Distribution, Histogram};
use crate::model::{Family, Interval, Number, Stream, SubGamma};

#[derive(Debug)]
pub struct Uniform {
    mean: Number,
    low: f64,
    high: f64,
}

impl Uniform {
    pub fn new(low: &Number, high: &Number) -> Self {
        let mean = low
            .plus(high)
            .and_then(|sum| sum.over(&2.into()))
            .expect("the ends are of bounded size");
        Self {
            mean,
            low: low.to_f64(),
            high: high.to_f64(),
        }
    }
}

impl Distribution for Uniform {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        if self.low < self.high {
            Family::Bounded {
                low: self.low,
                high: self.high,
            }
        } else {
            Family::Constant
        }
    }

    fn tails(&self) -> Option<SubGamma> {
        let range = Interval {
            low: self.low,
            high: self.high,
        };
        let variance = range.width() * range.width() / 12.0;
        Some(SubGamma::bounded(self.mean.to_f64(), variance, range))
    }

    fn histogram(&self) -> Option<Histogram> {
        Some(Histogram::of_beta(1.0, 1.0, self.low, self.high))
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let above = self.high - cap;
        self.mean.to_f64() - 0.5 * above * above / (self.high - self.low)
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.low + (self.high - self.low) * stream.random::<f64>()
    }

    /// Adding the random bits as whole numbers is quicker than making a float of each.
    fn sum_singly(&self, pulls: u64, stream: &mut Stream) -> f64 {
        let mut local_stream = stream.clone();
        let mut total = 0;
        for _ in 0..pulls {
            total += u128::from(local_stream.random::<u64>());
        }
        *stream = local_stream;
        let sum_of_shares = total as f64 / u64::MAX as f64;
        self.low * pulls as f64 + (self.high - self.low) * sum_of_shares
    }
}
