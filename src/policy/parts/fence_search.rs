//! Looks for a fence for scores that drift with time, by guessing one and having it checked.
//!
//! The policy checks each guess, so a bad guess costs only time.

use crate::policy::{Fence, Repetition, View};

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
        Self {
            fence: Fence::around(view, repetition, [0.0; 2]),
            periods: 0,
            pulls: [0.0; 2],
        }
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
        mut is_valid: impl FnMut(&Candidate) -> bool,
    ) -> Option<Fence> {
        // This is how much reward the cheap arm may gain or lose in all, before its mean is out.
        let room =
            radii[0].min(LARGEST_RADIUS) * view.history.rewards.seen[repetition.basis.cheap()];
        // A bonus shrinks with the root of the count, which alone rules out a larger factor.
        let largest_factor = 1.0 / bonus.max(0.0);
        let guess = self.length_factor.min(largest_factor) * room;
        let mut periods = (guess as u64).min(view.periods_left());
        if self.length_factor < largest_factor {
            self.length_factor *= RECOVERY;
        }

        let radii = radii.map(|radius| SHARE_FOR_MEANS * radius.min(f64::MAX));
        for _ in 0..GUESSES {
            let repetition = repetition.within(periods, view);
            if periods < FEWEST_PERIODS || repetition.repeats == 0 {
                break;
            }
            let candidate = Candidate {
                fence: Fence::around(view, repetition, radii),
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
