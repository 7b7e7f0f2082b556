//! Bounds a formula's scores over a candidate fence, and finds edges that suit the formula.

use super::Candidate;
use super::formula_ranges::{read_at_rest, read_when_pulled};
use crate::formula::{Evaluator, Formula, Variable};
use crate::model::{ArmId, Interval, PerArm, Side};
use crate::policy::{Fence, Problem, View};

/// A radius that gives no bound is cut to this share, and tried again.
const SHRINKAGE: f64 = 1.0 / 8.0;

const TRIES: usize = 4;

const USES_OF_STEADY_SLOPE: u32 = 16;

/// No radius is larger, so that a loss can be divided by it.
const LARGEST_RADIUS: f64 = 1e100;

/// The two sample means that a fence has edges for.
#[derive(Clone, Copy)]
pub enum Watched {
    Reward,
    Rebate,
}

pub struct FormulaBounds {
    lowest: Evaluator,
    highest: Evaluator,
    highest_at_rest: Evaluator,
    /// Whether a higher mean reward may lower the arm's lead, so that it needs a top edge too.
    fears_high_mean: bool,
    reads_bills: bool,
    /// Those of a reward and of a rebate.
    slopes: [Slope; 2],
}

/// The score that is lost for each unit of a mean's radius.
#[derive(Clone, Copy)]
struct Slope {
    value: f64,
    /// So many more edges may go by it, before it is measured again.
    uses_left: u32,
}

impl Slope {
    const FIRST_GUESS: Self = Self {
        value: 1.0,
        uses_left: 0,
    };

    /// One that has hardly changed is trusted for a while. Every fence is checked in any case.
    #[inline(always)]
    fn renew(&mut self, measured: f64) {
        let is_steady = (measured - self.value).abs() < 0.01 * self.value;
        self.uses_left = if is_steady { USES_OF_STEADY_SLOPE } else { 0 };
        self.value = measured.max(SHRINKAGE * self.value).max(f64::MIN_POSITIVE);
    }
}

impl FormulaBounds {
    /// There are none for a formula that draws.
    pub fn new(formula: &Formula, problem: &Problem) -> Option<Box<Self>> {
        let bounds = formula.bounds()?;
        let reads_top = |variable| bounds.lowest.reads_end(variable, Side::Above);
        let of_bills = [Variable::Cost, Variable::Spent, Variable::CostVariance];
        Some(Box::new(Self {
            lowest: Evaluator::new(&bounds.lowest, 1),
            highest: Evaluator::new(&bounds.highest, 1),
            highest_at_rest: Evaluator::new(&bounds.highest_at_rest, problem.arms().len()),
            fears_high_mean: reads_top(Variable::Mean)
                || reads_top(Variable::Total)
                || formula.uses(Variable::BestMean),
            reads_bills: of_bills.into_iter().any(|variable| formula.uses(variable)),
            slopes: [Slope::FIRST_GUESS; 2],
        }))
    }

    /// The policy must pass on every arm that it is told has been observed or billed.
    #[inline(always)]
    pub fn note_change(&mut self, arm: ArmId) {
        self.highest_at_rest.note_change(arm.rank());
    }

    pub fn reads_bills(&self) -> bool {
        self.reads_bills
    }

    /// Gives each arm the most that it can score if it is not pulled. That may be NaN.
    #[inline(never)]
    pub fn bound_at_rest(&mut self, view: &View, candidate: &Candidate, scores: &mut PerArm<f64>) {
        let read = |input, rank| read_at_rest(view, candidate, input, rank);
        self.highest_at_rest.bound(read, scores.values_mut());
    }

    /// A bound on the score of the basis's cheap arm, at position 0, or dear arm. It may be NaN.
    #[inline(never)]
    pub fn bound(&mut self, view: &View, candidate: &Candidate, position: usize, end: Side) -> f64 {
        let evaluator = match end {
            Side::Below => &mut self.lowest,
            Side::Above => &mut self.highest,
        };
        evaluator.bound_one(|input| read_when_pulled(view, candidate, input, position))
    }

    /// Edges for one mean of one arm, within which its score falls by about `allowance` at most.
    /// `score` is what it scores at `present`, a fence within which no mean moves.
    #[inline(always)]
    pub fn edges(
        &mut self,
        view: &View,
        present: Fence,
        (position, watched): (usize, Watched),
        score: f64,
        allowance: f64,
    ) -> Option<Interval> {
        let basis = present.repetition.basis;
        let arm = [basis.cheap(), basis.dearest()][position];
        let (mean, width) = match watched {
            Watched::Reward => {
                let width = view.problem.families[arm].support().width();
                (view.history.rewards.means[arm], width.min(LARGEST_RADIUS))
            }
            Watched::Rebate => (view.history.rebates.means[arm], 1.0),
        };
        let has_top = basis.is_pair() || self.fears_high_mean || matches!(watched, Watched::Rebate);
        let edges_at = |radius: f64| match has_top {
            true => Interval::around(mean, radius),
            false => Interval::above(mean - radius),
        };

        let slope = &mut self.slopes[watched as usize];
        let mut radius = (allowance / slope.value).min(width);
        if slope.uses_left > 0 {
            slope.uses_left -= 1;
            return Some(edges_at(radius));
        }
        for _ in 0..TRIES {
            let mut fence = present;
            match watched {
                Watched::Reward => fence.means[position] = edges_at(radius),
                Watched::Rebate => fence.rebates[position] = edges_at(radius),
            }
            let lowest = self.bound(view, &Candidate::without_time(fence), position, Side::Below);
            let loss = if lowest == score { 0.0 } else { score - lowest };
            if loss.is_finite() {
                self.slopes[watched as usize].renew(loss / radius);
                return Some(edges_at(radius * (allowance / loss.max(0.0)).min(1.0)));
            }
            radius *= SHRINKAGE;
        }
        self.slopes[watched as usize].value = allowance.min(LARGEST_RADIUS) / radius;
        None
    }

    /// The fence at which nothing has moved yet. Unlike a built-in score, a formula may fall as
    /// a mean rises, so a lone arm's means are pinned from above too.
    #[inline]
    pub fn pinned(view: &View, mut fence: Fence) -> Fence {
        for (position, arm) in fence.repetition.basis.arms().enumerate() {
            fence.means[position] = Interval::point(view.history.rewards.means[arm]);
            if !view.problem.is_steady() {
                fence.rebates[position] = Interval::point(view.history.rebates.means[arm]);
            }
        }
        fence
    }
}

/// A policy's [`FormulaBounds`], which a short run may never need.
pub struct LazyBounds {
    formula: Formula,
    bounds: Option<Box<FormulaBounds>>,
}

impl LazyBounds {
    pub fn new(formula: &Formula) -> Self {
        Self {
            formula: formula.clone(),
            bounds: None,
        }
    }

    #[inline(always)]
    pub fn note_change(&mut self, arm: ArmId) {
        if let Some(bounds) = &mut self.bounds {
            bounds.note_change(arm);
        }
    }

    /// There are none until every arm has been seen.
    #[inline]
    pub fn get(&mut self, view: &View) -> Option<&mut FormulaBounds> {
        if self.bounds.is_none() && view.history.has_seen_every_arm() {
            self.bounds = FormulaBounds::new(&self.formula, view.problem);
        }
        self.bounds.as_deref_mut()
    }
}
