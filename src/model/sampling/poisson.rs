//! Poisson draws. A small count is the number of uniform factors that a product can take before it
//! falls to exp(−mean). A larger one is by Ahrens and Dieter's method (1982), which rounds a normal
//! draw, and makes up for the counts that this gives too seldom. The constants are theirs.

use std::f64::consts::TAU;

use libm::{exp, lgamma, log, log1p};
use rand::RngExt;

use super::binomial::stirling_remainder;
use super::{standard_exponential, standard_normal};
use crate::model::Stream;

const LARGEST_MEAN_TO_MULTIPLY: f64 = 12.0;

#[derive(Clone, Copy, Debug)]
pub struct Poisson {
    mean: f64,
    sd: f64,
    chance_of_none: f64,
}

impl Poisson {
    pub fn new(mean: f64) -> Self {
        Self {
            mean,
            sd: mean.sqrt(),
            chance_of_none: exp(-mean),
        }
    }

    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        if self.mean == 0.0 {
            return 0.0;
        }
        if self.mean >= LARGEST_MEAN_TO_MULTIPLY {
            return self
                .rounded_normal(stream)
                .unwrap_or_else(|| self.make_up(stream));
        }
        let mut count = 0.0;
        let mut product: f64 = stream.random();
        while product > self.chance_of_none {
            product *= stream.random::<f64>();
            count += 1.0;
        }
        count
    }

    /// There is none if the count that was drawn is one that the normal curve gives too often.
    fn rounded_normal(&self, stream: &mut Stream) -> Option<f64> {
        let count = (self.mean + self.sd * standard_normal(stream)).floor();
        if count < 0.0 {
            return None;
        }
        if count >= (self.mean - 1.1484).floor() {
            return Some(count);
        }
        let share: f64 = stream.random();
        let gap = self.mean - count;
        let is_surely_kept = 6.0 * self.mean * self.mean * share >= gap * gap * gap;
        let is_kept =
            is_surely_kept || (1.0 - share) * self.normal_chance_of(count) <= self.chance_of(count);
        is_kept.then_some(count)
    }

    /// Draws from the excess of the true chances over the normal ones, under a Laplace cover.
    #[cold]
    fn make_up(&self, stream: &mut Stream) -> f64 {
        loop {
            let step = standard_exponential(stream);
            let side = 2.0 * stream.random::<f64>() - 1.0;
            let z = 1.8 + step.copysign(side);
            if z <= -0.6744 {
                continue;
            }
            let count = (self.mean + self.sd * z).floor();
            let excess = self.chance_of(count) - self.normal_chance_of(count);
            if 0.1069 / self.mean * side.abs() <= excess * exp(step) {
                return count;
            }
        }
    }

    fn chance_of(&self, count: f64) -> f64 {
        if count < 10.0 {
            return exp(count * log(self.mean) - self.mean - lgamma(count + 1.0));
        }
        // With Stirling's series the large terms cancel before they are rounded.
        let ratio = (self.mean - count) / count;
        exp(count * (log1p(ratio) - ratio) - stirling_remainder(count)) / (TAU * count).sqrt()
    }

    /// The chance that the normal draw rounds down to `count`. It is the density at the middle of
    /// that step, corrected for the curve's bend by Hermite polynomials.
    fn normal_chance_of(&self, count: f64) -> f64 {
        let z = (count + 0.5 - self.mean) / self.sd;
        let square = z * z;
        let second = square - 1.0;
        let fourth = (square - 6.0) * square + 3.0;
        let sixth = ((square - 15.0) * square + 45.0) * square - 15.0;
        let bend = 1.0 / (24.0 * self.mean);
        let correction = 1.0 + bend * (second + 0.3 * bend * (fourth + bend / 7.0 * sixth));
        exp(-0.5 * square) * correction / (TAU * self.mean).sqrt()
    }
}
