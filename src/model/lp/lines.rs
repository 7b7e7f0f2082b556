//! A straight line for each arm, stored so that vectors can work them out and find the highest.
//!
//! Each decision waits for the reward of the one before, and that changes the line of one arm. So
//! that arm is *held* apart. The processor can then compare all the others while it is still drawing
//! the reward, and no vector has to wait for a single number to reach the memory.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::kernels::{LANES, ROUNDING, WIDEST, WORD, larger, list_marked};
use crate::model::{ArmId, PerArm};

/// A block fills two vectors, which the processor works on side by side.
const BLOCK: usize = 2 * LANES;

const FEW_ARMS: usize = 4;

/// Stands for a rank where several arms tie.
const SEVERAL: usize = usize::MAX;

#[derive(Clone, Copy)]
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
}

impl Line {
    const ZERO: Self = Self {
        intercept: 0.0,
        slope: 0.0,
    };

    #[inline(always)]
    pub fn at(self, x: f64) -> f64 {
        self.intercept + self.slope * x
    }
}

/// A place that has no arm, or whose arm is held, has the intercept −∞.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    intercepts: [f64; BLOCK],
    slopes: [f64; BLOCK],
}

impl Block {
    const EMPTY: Self = Self {
        intercepts: [f64::NEG_INFINITY; BLOCK],
        slopes: [0.0; BLOCK],
    };

    #[inline(always)]
    fn line(&self, place: usize) -> Line {
        Line {
            intercept: self.intercepts[place],
            slope: self.slopes[place],
        }
    }

    /// Each lane gives the same bits as [`Line::at`].
    #[inline(always)]
    fn at<S: Simd>(&self, simd: S, x: f64) -> [f64x8<S>; 2] {
        [self.half_at(simd, 0, x), self.half_at(simd, LANES, x)]
    }

    #[inline(always)]
    fn half_at<S: Simd>(&self, simd: S, first: usize, x: f64) -> f64x8<S> {
        let intercepts = f64x8::from_slice(simd, &self.intercepts[first..first + LANES]);
        let slopes = f64x8::from_slice(simd, &self.slopes[first..first + LANES]);
        intercepts + slopes * x
    }
}

pub struct Lines {
    blocks: Vec<Block>,
    has_few_arms: bool,
    held: ArmId,
    held_line: Line,
    /// A bit for each arm that tied in the last search.
    marks: Vec<u64>,
    /// The vector instructions to use.
    level: Level,
}

impl Lines {
    /// Every line starts as 0.
    pub fn new(arms: usize) -> Self {
        let mut blocks = vec![Block::EMPTY; arms.div_ceil(BLOCK)];
        for rank in 1..arms {
            blocks[rank / BLOCK].intercepts[rank % BLOCK] = 0.0;
        }
        Self {
            blocks,
            has_few_arms: arms <= FEW_ARMS,
            held: ArmId::CHEAPEST,
            held_line: Line::ZERO,
            marks: vec![0; arms.div_ceil(WORD)],
            level: *WIDEST,
        }
    }

    #[inline(always)]
    pub fn set(&mut self, arm: ArmId, line: Line) {
        if arm == self.held {
            self.held_line = line;
        } else {
            self.store(arm, line);
        }
    }

    #[inline(always)]
    fn store(&mut self, arm: ArmId, line: Line) {
        let block = &mut self.blocks[arm.rank() / BLOCK];
        block.intercepts[arm.rank() % BLOCK] = line.intercept;
        block.slopes[arm.rank() % BLOCK] = line.slope;
    }

    /// Puts the held line back, and takes out that of `arm`, which may be the same. That changes no
    /// line, but the next search is quicker if the arm to be set next is held early.
    #[inline(always)]
    pub fn hold(&mut self, arm: ArmId) {
        self.store(self.held, self.held_line);
        let block = &mut self.blocks[arm.rank() / BLOCK];
        self.held = arm;
        self.held_line = block.line(arm.rank() % BLOCK);
        block.intercepts[arm.rank() % BLOCK] = f64::NEG_INFINITY;
    }

    #[inline(always)]
    pub fn of(&self, arm: ArmId) -> Line {
        if arm == self.held {
            return self.held_line;
        }
        self.blocks[arm.rank() / BLOCK].line(arm.rank() % BLOCK)
    }

    /// Gives each arm its line's value at `x`.
    #[inline(always)]
    pub fn fill(&self, x: f64, values: &mut PerArm<f64>) {
        let (chunks, rest) = values.values_mut().as_chunks_mut::<BLOCK>();
        if !chunks.is_empty() {
            self.fill_chunks(x, chunks);
        }
        if let Some(block) = self.blocks.get(chunks.len()) {
            // The shape of this loop keeps the compiler from using vectors, whose loads would have
            // to wait for the entries that have just been stored.
            for place in 0..BLOCK {
                let Some(value) = rest.get_mut(place) else {
                    break;
                };
                *value = block.line(place).at(x);
            }
        }
        values[self.held] = self.held_line.at(x);
    }

    #[inline(never)]
    fn fill_chunks(&self, x: f64, chunks: &mut [[f64; BLOCK]]) {
        dispatch!(self.level, simd => {
            for (block, chunk) in self.blocks.iter().zip(chunks) {
                let [low, high] = block.at(simd, x);
                low.store_slice(&mut chunk[..LANES]);
                high.store_slice(&mut chunk[LANES..]);
            }
        });
    }

    /// Holds the arm whose line is highest at `x`. There is none if several tie but for rounding,
    /// and [`Self::list_tied`] then gives those.
    #[inline(always)]
    pub fn hold_highest(&mut self, x: f64) -> Option<ArmId> {
        if self.has_few_arms && self.is_held_clearly_highest(x) {
            return Some(self.held);
        }
        // Where the compiler knows that there is one block, it needs no loop.
        let (rival, rival_value) = match (&self.blocks[..], &mut self.marks[..]) {
            ([block], [word]) => dispatch!(self.level, simd => {
                mark_highest(simd, std::slice::from_ref(block), x, std::slice::from_mut(word))
            }),
            (blocks, words) => dispatch!(self.level, simd => mark_highest(simd, blocks, x, words)),
        };
        let held = self.held.rank();
        let value = self.held_line.at(x);
        if (value - rival_value).abs() <= ROUNDING * value.abs() {
            self.marks[held / WORD] |= 1 << (held % WORD);
            return None;
        }
        // The last reward decides this, so a branch would often be guessed wrongly.
        let rank = select_unpredictable(value > rival_value, held, rival);
        let arm = (rank != SEVERAL).then_some(ArmId::at_rank(rank))?;
        self.hold(arm);
        Some(arm)
    }

    /// Among few arms this is mostly so. The processor then guesses it, and starts on the next
    /// period without waiting for the reward.
    #[inline(always)]
    fn is_held_clearly_highest(&self, x: f64) -> bool {
        let rivals = (0..FEW_ARMS).map(|place| self.blocks[0].line(place).at(x));
        let value = self.held_line.at(x);
        value - rivals.fold(f64::NEG_INFINITY, larger) > ROUNDING * value.abs()
    }

    /// Pushes the arms that tied in the last call of [`Self::hold_highest`], in cost order.
    #[inline(always)]
    pub fn list_tied(&self, arms: &mut Vec<ArmId>) {
        for (word, &marks) in self.marks.iter().enumerate() {
            list_marked(WORD * word, marks, arms);
        }
    }
}

/// Marks the places whose value at `x` is highest but for rounding. It gives their rank, which may
/// be [`SEVERAL`], and that value.
#[inline(always)]
fn mark_highest<S: Simd>(simd: S, blocks: &[Block], x: f64, words: &mut [u64]) -> (usize, f64) {
    let mut highest = blocks[0].at(simd, x);
    for block in &blocks[1..] {
        let [low, high] = block.at(simd, x);
        highest = [highest[0].max(low), highest[1].max(high)];
    }
    let top = highest[0].max(highest[1]).reduce_max();
    let floor = top - ROUNDING * top.abs();

    // The blocks are taken from the last, and each pushes the marks of those after it up the word.
    let mut count = 0;
    let mut rank = 0;
    let mut marks = 0;
    for (number, block) in blocks.iter().enumerate().rev() {
        let [low, high] = block.at(simd, x);
        let reaching = low.simd_ge(floor).to_bitmask() | high.simd_ge(floor).to_bitmask() << LANES;
        marks = marks << BLOCK | reaching;
        let first = number * BLOCK;
        if first.is_multiple_of(WORD) {
            words[first / WORD] = marks;
            count += marks.count_ones();
            rank = select_unpredictable(marks == 0, rank, first + marks.trailing_zeros() as usize);
        }
    }
    (select_unpredictable(count == 1, rank, SEVERAL), top)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::Stream;

    /// The values are few, so that ties are common.
    fn coarse_line(stream: &mut Stream) -> Line {
        Line {
            intercept: f64::from(stream.random_range(-9..9)) / 8.0,
            slope: f64::from(stream.random_range(0..4)) / 8.0,
        }
    }

    fn highest_arms(lines: &mut Lines, x: f64) -> Vec<ArmId> {
        if let Some(arm) = lines.hold_highest(x) {
            return vec![arm];
        }
        let mut tied = Vec::new();
        lines.list_tied(&mut tied);
        assert!(tied.len() > 1);
        tied
    }

    #[test]
    fn any_instructions_find_what_a_plain_search_does() {
        let stream = &mut Stream::seed_from_u64(1);
        for (arms, level) in (1..150).zip([Level::baseline(), *WIDEST].into_iter().cycle()) {
            let mut lines = Lines {
                level,
                ..Lines::new(arms)
            };
            let mut plain = PerArm::filled(Line::ZERO, arms);
            let mut filled = PerArm::filled(0.0, arms);
            for _ in 0..200 {
                let arm = plain.arms().pick(stream);
                plain[arm] = coarse_line(stream);
                lines.set(arm, plain[arm]);
                if stream.random() {
                    lines.hold(plain.arms().pick(stream));
                }

                let x = f64::from(stream.random_range(0..3));
                let values = plain.map(|line| line.at(x));
                lines.fill(x, &mut filled);
                assert_eq!(filled, values);

                let top = values.values().iter().copied().fold(f64::MIN, f64::max);
                let highest: Vec<ArmId> = values.arms().filter(|&arm| values[arm] == top).collect();
                assert_eq!(highest_arms(&mut lines, x), highest);
            }
        }
    }

    #[test]
    fn lines_that_differ_by_rounding_tie() {
        for held in 0..3 {
            let mut lines = Lines::new(3);
            for (rank, intercept) in [0.1 + 0.2, 0.3 - 1e-12, 0.3].into_iter().enumerate() {
                let slope = 0.0;
                lines.set(ArmId::at_rank(rank), Line { intercept, slope });
            }
            lines.hold(ArmId::at_rank(held));
            assert_eq!(highest_arms(&mut lines, 1.0), [0, 2].map(ArmId::at_rank));
        }
    }
}
