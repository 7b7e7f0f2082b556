//! Normal rewards, and constant ones, which are normal with no variance.

use super::{Distribution, cut_mean};
use crate::model::sampling::standard_normal;
use crate::model::{Family, Number, Stream, SubGamma};

#[derive(Debug)]
pub struct Normal {
    mean: Number,
    /// The mean as a float.
    centre: f64,
    variance: f64,
    sd: f64,
}

impl Normal {
    pub fn new(mean: Number, variance: f64) -> Self {
        Self {
            centre: mean.to_f64(),
            mean,
            variance,
            sd: variance.sqrt(),
        }
    }

    pub fn constant(value: Number) -> Self {
        Self::new(value, 0.0)
    }
}

impl Distribution for Normal {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        if self.variance > 0.0 {
            Family::Normal {
                variance: self.variance,
            }
        } else {
            Family::Constant
        }
    }

    fn tails(&self) -> Option<SubGamma> {
        Some(SubGamma {
            variance: self.variance,
            scale: 0.0,
        })
    }

    fn mean_up_to(&self, cap: f64) -> f64 {
        cut_mean::of_normal(self.centre, self.sd, cap)
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        self.centre + self.sd * standard_normal(stream)
    }

    fn has_quick_sum(&self) -> bool {
        true
    }

    fn sum(&self, pulls: u64, stream: &mut Stream) -> f64 {
        let pulls = pulls as f64;
        pulls * self.centre + self.sd * pulls.sqrt() * standard_normal(stream)
    }
}
