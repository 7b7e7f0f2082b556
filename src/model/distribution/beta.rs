//! Rewards from 0 to 1, with a beta distribution.

use special::Beta as _;

use super::{Distribution, Histogram, cut_mean};
use crate::model::sampling::{Gamma, standard_exponential};
use crate::model::{Family, Number, Stream, SubGamma};

/// Past this shape the incomplete beta function loses more digits than a normal curve does.
const NEARLY_NORMAL_SHAPE: f64 = 1e6;

const CHECKED: &str = "the shapes are positive and bounded";

#[derive(Debug)]
pub struct Beta {
    mean: Number,
    shapes: BetaShapes,
}

/// What it takes to draw from a beta distribution.
#[derive(Debug)]
pub struct BetaShapes {
    a: f64,
    b: f64,
    /// They have the shapes a and b, or both of those plus 1 if either is below 1.
    gammas: [Gamma; 2],
}

impl Beta {
    pub fn new(a: &Number, b: &Number) -> Self {
        let mean = a.plus(b).and_then(|sum| a.over(&sum)).expect(CHECKED);
        let shapes = BetaShapes::new(a.to_f64(), b.to_f64());
        Self { mean, shapes }
    }
}

impl Distribution for Beta {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        Family::Bounded {
            low: 0.0,
            high: 1.0,
        }
    }

    fn tails(&self) -> Option<SubGamma> {
        let mean = self.mean.to_f64();
        let variance = mean * (1.0 - mean) / (self.shapes.a + self.shapes.b + 1.0);
        Some(SubGamma::bounded(mean, variance, self.support()))
    }

    fn histogram(&self) -> Option<Histogram> {
        Some(Histogram::of_beta(self.shapes.a, self.shapes.b, 0.0, 1.0))
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        let mean = self.mean.to_f64();
        if self.shapes.a.min(self.shapes.b) > NEARLY_NORMAL_SHAPE {
            let sd = (mean * (1.0 - mean) / (self.shapes.a + self.shapes.b)).sqrt();
            return cut_mean::of_normal(mean, sd, cap);
        }
        let chance_below = |a: f64| cap.inc_beta(a, self.shapes.b, a.ln_beta(self.shapes.b));
        mean * chance_below(self.shapes.a + 1.0) + cap * (1.0 - chance_below(self.shapes.a))
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.shapes.draw(stream)
    }
}

impl BetaShapes {
    #[inline]
    pub fn new(a: f64, b: f64) -> Self {
        let raise = if a.min(b) < 1.0 { 1.0 } else { 0.0 };
        let gammas = [a, b].map(|shape| Gamma::new(shape + raise));
        Self { a, b, gammas }
    }

    /// A beta variable is one gamma variable's share of the sum of two.
    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        let part = self.gammas[0].draw(stream);
        let mut rest = self.gammas[1].draw(stream);
        if self.a.min(self.b) < 1.0 {
            // With a small shape s, a gamma variable is one of the shape s + 1 times exp(−E/s),
            // for an exponential E. Both factors could round to 0, so only their ratio is taken.
            let [for_part, for_rest] = [standard_exponential(stream), standard_exponential(stream)];
            rest *= libm::exp(for_part / self.a - for_rest / self.b);
        }
        part / (part + rest)
    }
}
