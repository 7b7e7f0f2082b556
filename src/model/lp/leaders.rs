//! The innermost loop of the LP: the two highest of score + price·δ.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

const LANES: usize = 8;

static WIDEST: LazyLock<Level> = LazyLock::new(Level::new);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaders {
    /// The first position that has the best value.
    pub position: usize,
    pub best: f64,
    pub second: f64,
}

impl Leaders {
    const NONE: Self = Self { position: 0, best: f64::NEG_INFINITY, second: f64::NEG_INFINITY };

    #[inline(always)]
    pub fn of(scores: &[f64], surplus: &[f64], price: f64) -> Self {
        if scores.len() < 2 * LANES {
            Self::NONE.scan(0, scores, surplus, price)
        } else {
            Self::with_vectors(*WIDEST, scores, surplus, price)
        }
    }

    #[inline(always)]
    fn scan(mut self, from: usize, scores: &[f64], surplus: &[f64], price: f64) -> Self {
        for position in from..scores.len().min(surplus.len()) {
            let value = scores[position] + price * surplus[position];
            let lesser = if value < self.best { value } else { self.best };
            self.second = if lesser > self.second { lesser } else { self.second };
            self.position = if value > self.best { position } else { self.position };
            self.best = if value > self.best { value } else { self.best };
        }
        self
    }

    #[inline(never)]
    fn with_vectors(level: Level, scores: &[f64], surplus: &[f64], price: f64) -> Self {
        dispatch!(level, simd => Self::scan_lanes(simd, scores, surplus, price))
    }

    /// Each lane does the same sums and comparisons as `scan`, so every processor gives the same bits.
    #[inline(always)]
    fn scan_lanes<S: Simd>(simd: S, scores: &[f64], surplus: &[f64], price: f64) -> Self {
        let nothing = f64x8::splat(simd, f64::NEG_INFINITY);
        let mut here = f64x8::from_fn(simd, |lane| lane as f64);
        let (mut best, mut second, mut positions) = (nothing, nothing, here);
        for (scores, surplus) in scores.chunks_exact(LANES).zip(surplus.chunks_exact(LANES)) {
            let values = f64x8::from_slice(simd, scores) + f64x8::from_slice(simd, surplus) * price;
            second = second.max(values.min(best));
            positions = values.simd_gt(best).select(here, positions);
            best = best.max(values);
            here += LANES as f64;
        }
        let top = best.reduce_max();
        let position = best.simd_eq(top).select(positions, here).reduce_min();
        let second = positions.simd_eq(position).select(second, best).reduce_max();
        Self { position: position as u32 as usize, best: top, second }.scan(
            scores.len() / LANES * LANES,
            scores,
            surplus,
            price,
        )
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::Stream;

    #[test]
    fn vector_instructions_change_no_bit() {
        let mut stream = Stream::seed_from_u64(1);
        for length in 16..200 {
            let mut coarse =
                || (0..length).map(|_| f64::from(stream.random_range(-9..9)) / 7.0).collect::<Vec<_>>();
            let (scores, surplus) = (coarse(), coarse());
            for (level, price) in [(Level::baseline(), 0.3), (*WIDEST, 0.3), (*WIDEST, 0.0)] {
                let plain = Leaders::NONE.scan(0, &scores, &surplus, price);
                assert_eq!(Leaders::with_vectors(level, &scores, &surplus, price), plain);
            }
        }
    }
}
