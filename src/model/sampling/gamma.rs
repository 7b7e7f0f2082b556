//! Gamma draws by Marsaglia and Tsang's method (2000), and Student's t, which is made from them.

use libm::{log, pow};
use rand::RngExt;
use rand::distr::Open01;

use super::{standard_exponential, standard_normal};
use crate::model::Stream;

/// A gamma distribution with the scale 1.
#[derive(Clone, Copy, Debug)]
pub struct Gamma {
    shape: f64,
    /// A proposal is centre·(1 + spread·z)³, for a standard normal z.
    centre: f64,
    spread: f64,
}

impl Gamma {
    /// The shape must be above 0.
    #[inline(always)]
    pub fn new(shape: f64) -> Self {
        // The method needs a shape of 1 or more. A smaller one is drawn from the shape above it.
        let raised = if shape < 1.0 { shape + 1.0 } else { shape };
        let centre = raised - 1.0 / 3.0;
        Self {
            shape,
            centre,
            spread: 1.0 / (9.0 * centre).sqrt(),
        }
    }

    #[inline(always)]
    pub fn shape(&self) -> f64 {
        self.shape
    }

    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        if self.shape > 1.0 {
            return self.accepted_proposal(stream);
        }
        self.draw_of_small_shape(stream)
    }

    /// Roughly the draw that is as rare as a standard normal one of `z`, for a shape of 1 or more.
    #[inline]
    pub fn rough_quantile(&self, z: f64) -> f64 {
        let root = (1.0 + self.spread * z).max(0.0);
        self.centre * root * root * root
    }

    #[inline(never)]
    fn draw_of_small_shape(&self, stream: &mut Stream) -> f64 {
        if self.shape == 1.0 {
            return standard_exponential(stream);
        }
        let shrinkage = pow(stream.sample(Open01), 1.0 / self.shape);
        shrinkage * self.accepted_proposal(stream)
    }

    #[inline(always)]
    fn accepted_proposal(&self, stream: &mut Stream) -> f64 {
        loop {
            let z = standard_normal(stream);
            let step = self.spread * z;
            let root = 1.0 + step;
            if root <= 0.0 {
                continue;
            }
            let cube = root * root * root;
            let chance: f64 = stream.sample(Open01);
            // The chance of a refusal is at most (z·step)² / 12, over the root if that is below 1.
            // Unlike the paper's bound this falls with the shape, so few draws need a logarithm.
            let product = z * step;
            let room = 12.0 * (1.0 - chance) * if root < 1.0 { root } else { 1.0 };
            if product * product < room || self.accepts(z, cube, chance) {
                return self.centre * cube;
            }
        }
    }

    #[cold]
    fn accepts(&self, z: f64, cube: f64, chance: f64) -> bool {
        log(chance) < 0.5 * z * z + self.centre * (1.0 - cube + log(cube))
    }
}

/// Student's t, with so many degrees of freedom.
pub fn student(freedom: f64, stream: &mut Stream) -> f64 {
    let z = standard_normal(stream);
    let chi_squared = 2.0 * Gamma::new(0.5 * freedom).draw(stream);
    z * (freedom / chi_squared).sqrt()
}
