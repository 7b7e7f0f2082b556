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
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        if self.shape > 1.0 {
            return self.accepted_proposal(stream);
        }
        self.draw_of_small_shape(stream)
    }

    #[inline(never)]
    fn draw_of_small_shape(&self, stream: &mut Stream) -> f64 {
        if self.shape == 1.0 {
            return standard_exponential(stream);
        }
        let shrinkage = pow(stream.sample(Open01), 1.0 / self.shape);
        shrinkage * self.accepted_proposal(stream)
    }

    #[inline]
    fn accepted_proposal(&self, stream: &mut Stream) -> f64 {
        loop {
            let z = standard_normal(stream);
            let root = 1.0 + self.spread * z;
            if root <= 0.0 {
                continue;
            }
            let cube = root * root * root;
            let square = z * z;
            let chance: f64 = stream.sample(Open01);
            // The paper's first test spares the logarithms nearly every time.
            if chance < 1.0 - 0.0331 * square * square
                || log(chance) < 0.5 * square + self.centre * (1.0 - cube + log(cube))
            {
                return self.centre * cube;
            }
        }
    }
}

/// Student's t, with so many degrees of freedom.
pub fn student(freedom: f64, stream: &mut Stream) -> f64 {
    let z = standard_normal(stream);
    let chi_squared = 2.0 * Gamma::new(0.5 * freedom).draw(stream);
    z * (freedom / chi_squared).sqrt()
}
