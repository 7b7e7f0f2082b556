//! Looks for a fence for scores that drift with time, by guessing one and having it checked.
//!
//! The policy checks each guess, so a bad guess costs only time.

use crate::model::Interval;
use crate::policy::{Fence, Repetition, Samples, View};

/// Of the room that the scores have now, the sample means get this share. The rest is left for
/// the drift that comes with time.
const SHARE_FOR_MEANS: f64 = 0.5;

/// A fence for fewer periods is not worth checking.
const FEWEST_PERIODS: u64 = 8;

const GUESSES: usize = 3;

/// After a guess has failed, the next ones start at this share of its length.
const SHRINKAGE: f64 = 0.7;

/// They then grow by this factor each time, so that one failure does not keep fences short for
/// good.
const RECOVERY: f64 = 1.05;

/// An endless radius is cut to this, which stays finite when multiplied by a count of rewards.
const LARGEST_RADIUS: f64 = 1e280;

/// A fence to be checked, with how far time and the pulls can advance within it.
pub struct Candidate {
    pub fence: Fence,
    pub periods: u64,
    /// The most pulls of the cheap and of the dear arm.
    pub pulls: [f64; 2],
}

impl Candidate {
    /// The present moment alone: no mean moves, and no time passes.
    #[inline]
    pub fn present(view: &View, repetition: Repetition) -> Self {
        let fence = Fence::around(view, repetition, [0.0; 2]);
        Self::without_time(FenceSearch::with_bills(view, fence, [0.0; 2]))
    }

    #[inline(always)]
    pub fn without_time(fence: Fence) -> Self {
        Self {
            fence,
            periods: 0,
            pulls: [0.0; 2],
        }
    }

    /// Where the basis's means can be within these edges. A value that is known stays as it is.
    #[inline]
    pub fn ranges_of(&self, samples: &Samples, edges: [Interval; 2]) -> [Interval; 2] {
        let basis = self.fence.repetition.basis;
        let range = |arm, edges| match samples.seen[arm] {
            f64::INFINITY => Interval::point(samples.means[arm]),
            _ => edges,
        };
        [
            range(basis.cheap(), edges[0]),
            range(basis.dearest(), edges[1]),
        ]
    }
}

pub struct FenceSearch {
    /// How many periods a fence can last, for each unit of the cheap arm's room times its count
    /// of rewards. It is learnt from the guesses that fail.
    length_factor: f64,
}

impl FenceSearch {
    pub fn new() -> Self {
        Self {
            length_factor: f64::INFINITY,
        }
    }

    /// `radii` is how far the scores of the basis may move now, and `bonus` is how far the cheap
    /// arm's score lies above its mean.
    #[inline]
    pub fn find(
        &mut self,
        view: &View,
        repetition: Repetition,
        radii: [f64; 2],
        bonus: f64,
        is_valid: impl FnMut(&Candidate) -> bool,
    ) -> Option<Fence> {
        let edges = Self::edges(view, repetition, radii);
        self.longest(view, edges, radii[0], bonus, is_valid)
    }

    /// Edges that give the sample means their share of these radii.
    #[inline(always)]
    pub fn edges(view: &View, repetition: Repetition, radii: [f64; 2]) -> Fence {
        let radii = radii.map(|radius| SHARE_FOR_MEANS * radius.min(f64::MAX));
        Fence::around(view, repetition, radii)
    }

    /// Adds such edges for the mean rebates, unless the regime is steady.
    #[inline(always)]
    pub fn with_bills(view: &View, fence: Fence, radii: [f64; 2]) -> Fence {
        if view.problem.is_steady() {
            return fence;
        }
        let basis = fence.repetition.basis;
        let means = &view.history.rebates.means;
        let centres = [means[basis.cheap()], means[basis.dearest()]];
        let radii = radii.map(|radius| SHARE_FOR_MEANS * radius.min(1.0));
        Fence {
            rebates: basis.ranges_around(centres, radii),
            ..fence
        }
    }

    /// Finds how long a fence with these edges can last. `radius` is the cheap arm's.
    #[inline]
    pub fn longest(
        &mut self,
        view: &View,
        edges: Fence,
        radius: f64,
        bonus: f64,
        mut is_valid: impl FnMut(&Candidate) -> bool,
    ) -> Option<Fence> {
        let repetition = edges.repetition;
        // This is how much reward the cheap arm may gain or lose in all, before its mean is out.
        let count = view.history.rewards.seen[repetition.basis.cheap()];
        let room = radius.min(LARGEST_RADIUS) * count.min(view.history.periods as i64 as f64);
        // A bonus shrinks with the root of the count, which alone rules out a larger factor.
        let largest_factor = 1.0 / bonus.max(0.0);
        let guess = self.length_factor.min(largest_factor) * room;
        let mut periods = (guess as u64).min(view.periods_left());
        if self.length_factor < largest_factor {
            self.length_factor *= RECOVERY;
        }

        for _ in 0..GUESSES {
            let repetition = repetition.within(periods, view);
            if periods < FEWEST_PERIODS || repetition.repeats == 0 {
                break;
            }
            let candidate = Candidate {
                fence: Fence {
                    repetition,
                    ..edges
                },
                periods,
                pulls: repetition.pulls(view).map(|pulls| pulls as i64 as f64),
            };
            if is_valid(&candidate) {
                return Some(candidate.fence);
            }
            self.length_factor = SHRINKAGE * periods as f64 / room;
            periods /= 2;
        }
        None
    }
}
