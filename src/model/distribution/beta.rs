use rand::RngExt;

use super::{Distribution, bounded_tails};
use crate::model::{Family, Number, Stream, SubGamma};

#[derive(Debug)]
pub struct Beta {
    mean: Number,
    weight: f64,
    sampler: rand_distr::Beta<f64>,
}

impl Beta {
    pub fn new(a: &Number, b: &Number) -> Self {
        let mean = a.plus(b).and_then(|weight| a.over(&weight)).expect("the shapes are positive and bounded");
        let (a, b) = (a.to_f64(), b.to_f64());
        Self { mean, weight: a + b, sampler: rand_distr::Beta::new(a, b).expect("the shapes are positive") }
    }
}

impl Distribution for Beta {
    fn mean(&self) -> Number {
        self.mean.clone()
    }

    fn family(&self) -> Family {
        Family::Bounded { low: 0.0, high: 1.0 }
    }

    fn tails(&self) -> Option<SubGamma> {
        let mean = self.mean.to_f64();
        bounded_tails(mean, mean * (1.0 - mean) / (self.weight + 1.0), self.support())
    }

    #[inline]
    fn draw(&self, stream: &mut Stream) -> f64 {
        stream.sample(self.sampler)
    }
}
