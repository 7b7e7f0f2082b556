//! A policy's promise that its decision will repeat, so that the simulator need not ask again.
//!
//! Arrays of two hold the value for the cheap arm of the basis, and then that for the dear arm.

use super::{PlayMode, View};
use crate::model::lp::ROUNDING;
use crate::model::{Basis, Interval};

/// The decision repeats for as long as its arms' sample means lie strictly within `means`, their
/// mean rebates lie strictly within `rebates`, they stay usable, and no other arm is pulled or
/// observed.
#[derive(Clone, Copy)]
pub struct Fence {
    pub repetition: Repetition,
    pub means: [Interval; 2],
    pub rebates: [Interval; 2],
}

impl Fence {
    /// A fence that holds whatever the bills.
    #[inline(always)]
    pub fn of_means(repetition: Repetition, means: [Interval; 2]) -> Self {
        Self {
            repetition,
            means,
            rebates: [Interval::EVERYTHING; 2],
        }
    }

    /// A fence that lets each sample mean move by its radius.
    #[inline]
    pub fn around(view: &View, repetition: Repetition, radii: [f64; 2]) -> Self {
        let basis = repetition.basis;
        let means = &view.history.rewards.means;
        let centres = [means[basis.cheap()], means[basis.dearest()]];
        Self::of_means(repetition, basis.ranges_around(centres, radii))
    }

    /// A fence for a decision that repeats whatever the rewards.
    #[inline]
    pub fn without_edges(repetition: Repetition) -> Self {
        Self::of_means(repetition, [Interval::EVERYTHING; 2])
    }

    /// Narrows the fence, so that a sample mean for which a value is given must keep that value.
    /// The mean of a lone arm may still rise.
    pub fn pinned(mut self, values: impl IntoIterator<Item = Option<f64>>) -> Self {
        for (means, value) in self.means.iter_mut().zip(values) {
            let Some(value) = value else { continue };
            // The ends of a fence are outside it, so it needs a width, though less than rounding.
            let radius = (0.25 * ROUNDING * value.abs()).max(1e-200);
            means.low = means.low.max(value - radius);
            // A lone arm only gains from a higher mean.
            if self.repetition.basis.is_pair() {
                means.high = means.high.min(value + radius);
            }
        }
        self
    }

    #[inline(always)]
    pub fn holds(&self, view: &View) -> bool {
        let basis = self.repetition.basis;
        let history = view.history;
        basis.lies_within(&history.rewards.means, self.means)
            && (view.problem.is_steady() || self.holds_for_money(view))
    }

    #[inline]
    fn holds_for_money(&self, view: &View) -> bool {
        let basis = self.repetition.basis;
        basis.lies_within(&view.history.rebates.means, self.rebates)
            && view.is_usable(basis.cheap())
            && view.is_usable(basis.dearest())
    }
}

/// The decision to play a basis in one mode, made a number of times.
#[derive(Clone, Copy, Debug)]
pub struct Repetition {
    pub mode: PlayMode,
    pub basis: Basis,
    /// In a fence, this is how often at most, after which the policy has something else to do.
    pub repeats: u64,
}

impl Repetition {
    pub fn endless(mode: PlayMode, basis: Basis) -> Self {
        Self {
            mode,
            basis,
            repeats: u64::MAX,
        }
    }

    #[inline(always)]
    pub fn at_most(self, repeats: u64) -> Self {
        Self {
            repeats: self.repeats.min(repeats),
            ..self
        }
    }

    /// Keeps the repeats that fit in the next `periods`.
    #[inline]
    pub fn within(self, periods: u64, view: &View) -> Self {
        let Basis::Pair { cheap, dear } = self.basis else {
            return self.at_most(periods);
        };
        self.at_most(match self.mode {
            PlayMode::Block => {
                let [cheap_pulls, dear_pulls] = view.problem.prices.lp_block(self.basis);
                periods / (cheap_pulls + dear_pulls)
            }
            // Each repeat ends with one of the dear pulls that spending would make.
            PlayMode::Save => view.dear_pulls_within(cheap, dear, periods),
            PlayMode::Spend | PlayMode::Draw => periods,
        })
    }

    /// The pulls that the repeats give each arm. For random draws, and outside the steady regime,
    /// these are the most that each arm can get. Otherwise they are exact.
    #[inline]
    pub fn pulls(self, view: &View) -> [u64; 2] {
        let repeats = self.repeats;
        let Basis::Pair { cheap, dear } = self.basis else {
            return [repeats, 0];
        };
        match self.mode {
            PlayMode::Block => view
                .problem
                .prices
                .lp_block(self.basis)
                .map(|pulls| pulls * repeats),
            PlayMode::Spend if !view.problem.is_steady() => [repeats; 2],
            PlayMode::Spend => {
                let dear_pulls = view.dear_pulls_within(cheap, dear, repeats);
                [repeats - dear_pulls, dear_pulls]
            }
            PlayMode::Save => [view.pulls_to_save(cheap, dear, repeats), repeats],
            PlayMode::Draw => [repeats; 2],
        }
    }
}
