//! Finds the best basis for given scores.
//!
//! Picture each arm as a point, with its surplus δ on one axis and its score on the other. An
//! optimum is a line, value − price·δ, that passes through the arms of its basis and that no
//! other arm lies above. An arm's *worth* is score + price·δ, which is at most the line's value.

use super::Lines;
use super::kernels::{ROUNDING, TopTwo, larger, list_reaching};
use crate::model::{ArmId, ArmRange, Bases, Basis, PerArm, Prices};

/// Each round of the search quarters a bound on the error, so floats run out of digits long
/// before this many.
const MAX_ROUNDS: usize = 200;

/// The surpluses, in the form that the search needs: the savers first, and the dear arms last.
#[derive(Debug)]
pub struct Lp {
    pub(super) surpluses: PerArm<f64>,
    pub(super) savers: ArmRange,
    pub(super) at_budget: ArmRange,
    pub(super) dear: ArmRange,
    /// The largest |δ|.
    pub(super) largest_surplus: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct LpOptimum {
    pub basis: Basis,
    pub value: f64,
    /// The slope of the line, in reward per unit of money.
    pub price: f64,
    /// The highest worth outside the basis, or the score of its saver if that is higher.
    pub(super) runner_up: f64,
    tolerance: Tolerance,
    /// Whether the basis leads by more than rounding. If not, [`Lp::ties`] finds those that tie.
    pub is_unique: bool,
}

/// How far rounding may move an arm's distance from the line.
#[derive(Clone, Copy, Debug)]
struct Tolerance {
    at_budget: f64,
    per_unit: f64,
}

impl Tolerance {
    #[inline(always)]
    fn at(self, surplus: f64) -> f64 {
        self.at_budget + self.per_unit * surplus.abs()
    }
}

impl LpOptimum {
    /// The flat line through one arm, with no other arm compared yet.
    #[inline(always)]
    fn flat(arm: ArmId, score: f64) -> Self {
        Self {
            basis: Basis::Single(arm),
            value: score,
            price: 0.0,
            runner_up: f64::NEG_INFINITY,
            tolerance: Tolerance {
                at_budget: ROUNDING * score.abs(),
                per_unit: 0.0,
            },
            is_unique: false,
        }
    }
}

/// The arm of the highest worth in a range of arms.
#[derive(Clone, Copy)]
struct Leader {
    arm: ArmId,
    worth: f64,
    next_worth: f64,
}

impl Leader {
    /// The highest worth in the range, once the arms of `basis` are set aside.
    #[inline(always)]
    fn highest_outside(self, basis: Basis) -> f64 {
        if basis.contains(self.arm) {
            self.next_worth
        } else {
            self.worth
        }
    }
}

impl Lp {
    /// Takes each arm at its cap, which in the steady regime is its cost.
    pub fn new(prices: &Prices) -> Self {
        let surpluses: PerArm<f64> = prices
            .arms()
            .map(|arm| prices.surplus(arm) as f64)
            .collect();
        let sizes = surpluses.values().iter().map(|surplus| surplus.abs());
        Self {
            largest_surplus: sizes.fold(0.0, f64::max),
            surpluses,
            savers: prices.savers(),
            at_budget: prices.at_budget(),
            dear: prices.dear(),
        }
    }

    #[inline(always)]
    pub(super) fn surplus(&self, arm: ArmId) -> f64 {
        self.surpluses[arm]
    }

    /// Fills `ties` with the arms that tied as the highest of `lines`. No arm may be dear.
    #[inline(always)]
    pub fn ties_of_lines(&self, lines: &Lines, ties: &mut Bases) {
        ties.refill(self.at_budget.clone(), true, |arms| lines.list_tied(arms));
    }

    /// The share of a pair's pulls that go to its dear arm.
    #[inline]
    pub fn dear_share(&self, cheap: ArmId, dear: ArmId) -> f64 {
        self.surpluses[cheap] / (self.surpluses[cheap] - self.surpluses[dear])
    }

    /// The largest share of the pulls that `arm` has in any basis.
    #[inline]
    pub fn largest_share(&self, arm: ArmId) -> f64 {
        if self.dear.contains(arm) {
            self.dear_share(ArmId::CHEAPEST, arm)
        } else {
            1.0
        }
    }

    /// How far rounding may move any arm's distance from the optimum's line.
    #[inline(always)]
    pub(super) fn tolerance(&self, optimum: &LpOptimum) -> f64 {
        optimum.tolerance.at(self.largest_surplus)
    }

    /// Solves the LP. No score may be NaN or +∞. When `guess` is the last optimum, this nearly
    /// always takes one pass over the arms.
    #[inline(always)]
    pub fn solve(&self, scores: &PerArm<f64>, guess: Basis) -> LpOptimum {
        let mut optimum = if self.savers.is_empty() || self.dear.is_empty() {
            // There is no pair, so the best cheap arm stands alone.
            let cheap = ArmRange::of_ranks(0..self.at_budget.ranks().end);
            self.best_alone(scores, &cheap, guess)
        } else if self.at_budget.is_empty() {
            self.best_mix(scores, guess)
        } else {
            let mix = self.best_mix(scores, guess);
            let alone = self.best_alone(scores, &self.at_budget, guess);
            better_of(mix, alone)
        };
        optimum.is_unique = optimum.value - optimum.runner_up > self.tolerance(&optimum);
        optimum
    }

    #[inline(always)]
    fn leader(&self, scores: &PerArm<f64>, arms: &ArmRange, price: f64, guess: ArmId) -> Leader {
        let first = arms.ranks().start;
        let top = TopTwo::of(
            &scores.values()[arms.ranks()],
            &self.surpluses.values()[arms.ranks()],
            price,
            guess.rank().wrapping_sub(first),
        );
        Leader {
            arm: ArmId::at_rank(first + top.position),
            worth: top.best,
            next_worth: top.second,
        }
    }

    #[inline(always)]
    fn best_alone(&self, scores: &PerArm<f64>, arms: &ArmRange, guess: Basis) -> LpOptimum {
        let leader = self.leader(scores, arms, 0.0, guess.cheap());
        LpOptimum {
            runner_up: leader.next_worth,
            ..LpOptimum::flat(leader.arm, leader.worth)
        }
    }

    /// The line through both arms if it rises with cost, and else the flat one through the saver.
    #[inline(always)]
    fn line_through(&self, scores: &PerArm<f64>, cheap: ArmId, dear: ArmId) -> LpOptimum {
        let rise = scores[dear] - scores[cheap];
        let rounding = ROUNDING * (scores[cheap].abs() + scores[dear].abs());
        if rise <= 0.5 * rounding {
            return LpOptimum::flat(cheap, scores[cheap]);
        }
        let per_unit = 1.0 / (self.surpluses[cheap] - self.surpluses[dear]);
        let price = rise * per_unit;
        LpOptimum {
            basis: Basis::Pair { cheap, dear },
            value: scores[cheap] + price * self.surpluses[cheap],
            price,
            runner_up: scores[cheap],
            tolerance: Tolerance {
                at_budget: rounding,
                per_unit: rounding * per_unit,
            },
            is_unique: false,
        }
    }

    /// The optimum of the savers and the dear arms. While some arm lies above the line, the saver
    /// and the dear arm of the highest worth give a higher line.
    #[inline(always)]
    fn best_mix(&self, scores: &PerArm<f64>, guess: Basis) -> LpOptimum {
        let mut line = match guess {
            Basis::Pair { cheap, dear } => self.line_through(scores, cheap, dear),
            Basis::Single(arm) => {
                let last_saver = ArmId::at_rank(self.savers.ranks().end - 1);
                let saver = arm.min(last_saver);
                LpOptimum::flat(saver, scores[saver])
            }
        };
        for _ in 0..MAX_ROUNDS {
            let saver = self.leader(scores, &self.savers, line.price, line.basis.cheap());
            let dear = self.leader(scores, &self.dear, line.price, line.basis.dearest());
            let is_above = |leader: Leader| {
                leader.worth - line.value > line.tolerance.at(self.surpluses[leader.arm])
            };
            if !is_above(saver) && !is_above(dear) {
                let outside = larger(
                    saver.highest_outside(line.basis),
                    dear.highest_outside(line.basis),
                );
                line.runner_up = larger(outside, line.runner_up);
                return line;
            }
            line = self.line_through(scores, saver.arm, dear.arm);
        }
        LpOptimum {
            runner_up: line.value,
            ..line
        }
    }

    /// How far `arm` would lie below the optimum's line with this score.
    #[inline]
    pub fn reduced_cost(&self, optimum: &LpOptimum, arm: ArmId, score: f64) -> f64 {
        optimum.value - (score + optimum.price * self.surpluses[arm])
    }

    /// Adds to `list` each of `arms` whose worth at this price is at least `level`, in order.
    #[inline(always)]
    pub fn list_reaching(
        &self,
        scores: &PerArm<f64>,
        arms: ArmRange,
        level: f64,
        price: f64,
        list: &mut Vec<ArmId>,
    ) {
        let scores = &scores.values()[arms.ranks()];
        let surpluses = &self.surpluses.values()[arms.ranks()];
        list_reaching(level, scores, surpluses, price, arms.ranks().start, list);
    }

    /// Fills `ties` with every basis that is optimal but for rounding.
    #[inline(never)]
    pub fn ties(&self, scores: &PerArm<f64>, optimum: &LpOptimum, ties: &mut Bases) {
        let in_play = ArmRange::of_ranks(0..self.dear.ranks().end);
        let is_flat = optimum.price == 0.0;
        let tolerance = self.tolerance(optimum);
        let is_on_the_line = |&arm: &ArmId| {
            let distance = self.reduced_cost(optimum, arm, scores[arm]);
            distance <= optimum.tolerance.at(self.surpluses[arm]) || optimum.basis.contains(arm)
        };
        ties.refill(self.at_budget.clone(), is_flat, |arms| {
            if is_flat && tolerance.is_finite() {
                // A flat line has the same tolerance at every cost, so the vectors do it all.
                return self.list_reaching(scores, in_play, optimum.value - tolerance, 0.0, arms);
            }
            // A quick pass with vectors finds the arms that are near the line.
            let near = optimum.value - 2.0 * tolerance;
            self.list_reaching(scores, in_play, near, optimum.price, arms);
            arms.retain(is_on_the_line);
        });
    }
}

/// Chooses between the best mix and the best arm that costs exactly the budget.
#[inline(always)]
fn better_of(mix: LpOptimum, alone: LpOptimum) -> LpOptimum {
    if alone.value <= mix.value {
        return LpOptimum {
            runner_up: mix.runner_up.max(alone.value),
            ..mix
        };
    }
    // The line keeps the slope of the mix, which leaves every other arm below it.
    LpOptimum {
        runner_up: alone.runner_up.max(mix.value),
        price: mix.price,
        tolerance: Tolerance {
            at_budget: alone.tolerance.at_budget.max(mix.tolerance.at_budget),
            per_unit: mix.tolerance.per_unit,
        },
        ..alone
    }
}
