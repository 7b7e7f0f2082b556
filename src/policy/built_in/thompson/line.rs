//! Guesses where the LP's line will lie on the draws of the coming decisions.
//!
//! Plot each arm's score against its *excess*, which is its bill less the rate. Until the money
//! is gone the rate is 0, and the line runs from the origin through the arm of the best ratio. The
//! guesses only decide which draws are left out, so a poor one costs time and changes no decision.

use crate::model::lp::{BilledLp, LpOptimum};
use crate::model::{ArmId, Basis, PerArm, Posterior, Stream};
use crate::policy::View;

/// A crowd has at least so many arms, and on average at most so many pulls of each.
const FEWEST_IN_CROWD: u64 = 32;
const MOST_PULLS_IN_CROWD: u64 = 200;

/// A crowd's floor is found from so many sets of draws.
const TRIALS: usize = 16;

/// It keeps those with the lowest optima, as a ratio can be huge by luck.
const KEPT: usize = 12;

#[derive(Clone, Copy)]
pub struct Line {
    at_rate: f64,
    pub price: f64,
}

impl Line {
    pub fn of(optimum: &LpOptimum) -> Self {
        Self {
            at_rate: optimum.value,
            price: optimum.price,
        }
    }

    pub fn of_billed(lp: &BilledLp, optimum: &LpOptimum) -> Self {
        Self {
            at_rate: if lp.rate.is_some() {
                optimum.value
            } else {
                0.0
            },
            price: lp.price(optimum),
        }
    }

    #[inline(always)]
    pub fn height(self, excess: f64) -> f64 {
        self.at_rate + self.price * excess
    }
}

/// How far the line moves from one decision to the next, as a standard deviation.
#[derive(Clone, Copy)]
pub struct Wobble {
    /// The two points that carry the line, each as its excess and how far it moves.
    anchors: [(f64, f64); 2],
}

impl Wobble {
    /// `anchor` gives the excess of an arm, and how far its draws move it towards the line.
    pub fn of(basis: Basis, anchor: impl Fn(ArmId) -> (f64, f64)) -> Self {
        // A lone arm lifts the whole line with it.
        let dear = basis.dear().map_or((f64::INFINITY, 0.0), &anchor);
        Self {
            anchors: [anchor(basis.cheap()), dear],
        }
    }

    pub fn through_origin(anchor: (f64, f64)) -> Self {
        Self {
            anchors: [(0.0, 0.0), anchor],
        }
    }

    #[inline(always)]
    pub fn at(self, excess: f64) -> f64 {
        let [(cheap, cheap_spread), (dear, dear_spread)] = self.anchors;
        let towards_dear = (excess - cheap) / (dear - cheap);
        (1.0 - towards_dear).abs() * cheap_spread + towards_dear.abs() * dear_spread
    }
}

/// A *crowd* is many arms of which little is known. Some are lucky in each set of draws, so the
/// line lies far above that of the means, and it takes trials to find out where.
pub struct Crowd {
    lines: [Line; KEPT],
}

impl Crowd {
    /// `trial` solves the LP on fresh draws, and gives the optimum's value and its line.
    pub fn of(mut trial: impl FnMut() -> (f64, Line)) -> Self {
        let mut trials: [(f64, Line); TRIALS] = std::array::from_fn(|_| trial());
        trials.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            lines: std::array::from_fn(|position| trials[position].1),
        }
    }

    /// Whether the arms are many, have had few pulls each, and all have finite draws.
    pub fn is_likely(view: &View, posteriors: &PerArm<Posterior>) -> bool {
        let arms = view.problem.arms().len() as u64;
        let is_finite = |posterior: &Posterior| posterior.centre_and_spread().0.is_finite();
        arms >= FEWEST_IN_CROWD
            && view.history.periods < MOST_PULLS_IN_CROWD * arms
            && posteriors.values().iter().all(is_finite)
    }

    /// A height that the line seldom falls below. It is twice as far below a typical trial as the
    /// lowest is.
    #[inline]
    pub fn floor(&self, excess: f64) -> f64 {
        let heights = self.lines.map(|line| line.height(excess));
        let typical = heights.iter().sum::<f64>() / KEPT as f64;
        let lowest = heights.into_iter().fold(typical, f64::min);
        lowest - (typical - lowest)
    }
}

pub fn draw_all(posteriors: &PerArm<Posterior>, stream: &mut Stream) -> PerArm<f64> {
    posteriors.map(|posterior| posterior.draw(stream))
}
