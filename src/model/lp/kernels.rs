//! The LP's innermost loops, on the widest vectors that the processor has.
//!
//! They work on plain slices. The *worth* at a position is score + price·surplus.

use std::sync::LazyLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use crate::model::ArmId;

/// Scores that differ by less than this share of their size differ by rounding alone, and tie.
pub const ROUNDING: f64 = 8.0 * f64::EPSILON;

pub const LANES: usize = 8;

/// The marks of this many positions fill one word.
pub const WORD: usize = u64::BITS as usize;

/// With fewer arms than this, choosing the vector instructions costs more than they save.
const FEWEST_FOR_VECTORS: usize = 2 * LANES;

/// The widest vector instructions that the processor has.
pub static WIDEST: LazyLock<Level> = LazyLock::new(Level::new);

/// The two highest worths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TopTwo {
    /// The first position that has the best worth.
    pub position: usize,
    pub best: f64,
    pub second: f64,
}

impl TopTwo {
    const NONE: Self = Self {
        position: 0,
        best: f64::NEG_INFINITY,
        second: f64::NEG_INFINITY,
    };

    /// `guess` is the position that is likely to lead. It may be out of range.
    #[inline(always)]
    pub fn of(scores: &[f64], surpluses: &[f64], price: f64, guess: usize) -> Self {
        if scores.len() >= FEWEST_FOR_VECTORS {
            return Self::with_vectors(*WIDEST, scores, surpluses, price);
        }
        let mut guessed = Self {
            position: guess,
            ..Self::NONE
        };
        for (position, (score, surplus)) in scores.iter().zip(surpluses).enumerate() {
            let worth = score + price * surplus;
            if position == guess {
                guessed.best = worth;
            } else {
                guessed.second = larger(worth, guessed.second);
            }
        }
        // The processor predicts this branch, so it can start on the next period before the
        // comparisons of this one are done.
        if guessed.best > guessed.second {
            return guessed;
        }
        Self::NONE.scan_from(0, scores, surpluses, price)
    }

    /// Takes in the positions from `first` on, one by one.
    #[inline(always)]
    fn scan_from(mut self, first: usize, scores: &[f64], surpluses: &[f64], price: f64) -> Self {
        for position in first..scores.len().min(surpluses.len()) {
            let worth = scores[position] + price * surpluses[position];
            self.position = if worth > self.best {
                position
            } else {
                self.position
            };
            self.second = larger(smaller(worth, self.best), self.second);
            self.best = larger(worth, self.best);
        }
        self
    }

    #[inline(never)]
    fn with_vectors(level: Level, scores: &[f64], surpluses: &[f64], price: f64) -> Self {
        dispatch!(level, simd => Self::scan_lanes(simd, scores, surpluses, price))
    }

    /// Each lane makes the same sums and comparisons as `scan_from`, so every processor gives the
    /// same bits.
    #[inline(always)]
    fn scan_lanes<S: Simd>(simd: S, scores: &[f64], surpluses: &[f64], price: f64) -> Self {
        let mut positions = f64x8::from_fn(simd, |lane| lane as f64);
        let mut best_positions = positions;
        let mut best = f64x8::splat(simd, f64::NEG_INFINITY);
        let mut second = best;
        for (scores, surpluses) in scores
            .chunks_exact(LANES)
            .zip(surpluses.chunks_exact(LANES))
        {
            let worths = worths(simd, scores, surpluses, price);
            second = second.max(worths.min(best));
            best_positions = worths.simd_gt(best).select(positions, best_positions);
            best = best.max(worths);
            positions += LANES as f64;
        }

        // By now `positions` is past every position seen, so it loses the search for the least.
        let top = best.reduce_max();
        let position = best
            .simd_eq(top)
            .select(best_positions, positions)
            .reduce_min();
        let second = best_positions
            .simd_eq(position)
            .select(second, best)
            .reduce_max();
        let of_lanes = Self {
            position: position as u32 as usize,
            best: top,
            second,
        };
        of_lanes.scan_from(scores.len() / LANES * LANES, scores, surpluses, price)
    }
}

/// Whether no score is NaN or larger in size than `largest`.
#[inline(always)]
pub fn are_within(scores: &[f64], largest: f64) -> bool {
    let is_within = |score: &f64| score.abs() <= largest;
    if scores.len() < FEWEST_FOR_VECTORS {
        return scores.iter().all(is_within);
    }
    // There is no early exit, so that the compiler can use vectors.
    dispatch!(*WIDEST, _simd => {
        scores.iter().fold(true, |so_far, score| so_far & is_within(score))
    })
}

/// The larger of two numbers that are not NaN, in one instruction. `f64::max` takes several.
#[inline(always)]
pub fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn worths<S: Simd>(simd: S, scores: &[f64], surpluses: &[f64], price: f64) -> f64x8<S> {
    f64x8::from_slice(simd, scores) + f64x8::from_slice(simd, surpluses) * price
}

/// The numbers of the bits that are set, from the lowest.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    // A list takes these in faster for knowing how many there are.
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        // This clears the lowest bit that is set.
        bits &= bits - 1;
        lowest
    })
}

/// Adds to `list` an arm for each bit that is set. The lowest bit stands for the rank `first`.
#[inline(always)]
pub fn list_marked(first: usize, marks: u64, list: &mut Vec<ArmId>) {
    if marks != 0 {
        list.extend(set_bits(marks).map(|bit| ArmId::at_rank(first + bit)));
    }
}

/// Calls `visit` with each position whose worth is at least `level`, in order.
#[inline]
pub fn for_each_reaching(
    level: f64,
    scores: &[f64],
    surpluses: &[f64],
    price: f64,
    mut visit: impl FnMut(usize),
) {
    for (word, (scores, surpluses)) in scores.chunks(WORD).zip(surpluses.chunks(WORD)).enumerate() {
        let marks =
            dispatch!(*WIDEST, simd => mark_reaching(simd, level, scores, surpluses, price));
        for bit in set_bits(marks) {
            visit(WORD * word + bit);
        }
    }
}

/// Adds the same positions to `list` as arms, of which the first position has the rank `first`.
#[inline(never)]
pub fn list_reaching(
    level: f64,
    scores: &[f64],
    surpluses: &[f64],
    price: f64,
    first: usize,
    list: &mut Vec<ArmId>,
) {
    let words = scores.chunks(WORD).zip(surpluses.chunks(WORD));
    // The listing too is quicker with the newer instructions.
    dispatch!(*WIDEST, simd => {
        for (word, (scores, surpluses)) in words.enumerate() {
            let marks = mark_reaching(simd, level, scores, surpluses, price);
            list_marked(first + WORD * word, marks, list);
        }
    });
}

/// Sets a bit for each of up to 64 positions whose worth is at least `level`.
#[inline(always)]
fn mark_reaching<S: Simd>(
    simd: S,
    level: f64,
    scores: &[f64],
    surpluses: &[f64],
    price: f64,
) -> u64 {
    let mut marks = 0;
    let chunks = scores
        .chunks_exact(LANES)
        .zip(surpluses.chunks_exact(LANES));
    for (chunk, (scores, surpluses)) in chunks.enumerate() {
        let reaching = worths(simd, scores, surpluses, price).simd_ge(level);
        marks |= reaching.to_bitmask() << (chunk * LANES);
    }
    for position in scores.len() / LANES * LANES..scores.len() {
        let reaches = scores[position] + price * surpluses[position] >= level;
        marks |= u64::from(reaches) << position;
    }
    marks
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::Stream;

    /// The values are few, so that ties are common.
    fn coarse_values(length: usize, stream: &mut Stream) -> Vec<f64> {
        let value = |_| f64::from(stream.random_range(-9..9)) / 7.0;
        (0..length).map(value).collect()
    }

    #[test]
    fn vector_instructions_change_no_bit() {
        let stream = &mut Stream::seed_from_u64(1);
        for length in 16..200 {
            let scores = coarse_values(length, stream);
            let surpluses = coarse_values(length, stream);
            for (level, price) in [(Level::baseline(), 0.3), (*WIDEST, 0.3), (*WIDEST, 0.0)] {
                let plain = TopTwo::NONE.scan_from(0, &scores, &surpluses, price);
                assert_eq!(
                    TopTwo::with_vectors(level, &scores, &surpluses, price),
                    plain
                );
            }
        }
    }
}
