//! `index` opens with one pull of each arm, and then spends on the LP of the user's own formula.

use crate::formula::{Formula, Variable};
use crate::model::lp::are_within;
use crate::model::{ArmId, Family, Interval, PerArm, Side, Stream, Summary};
use crate::policy::parts::{
    ArmFormula, BasisChooser, Candidate, FenceSearch, FormulaBounds, LARGEST_SCORE, LazyBounds,
    ScoreBounds, Watched, clamp_scores, explore_infinite, fence_of_scores, fence_with_bills,
    opening, score_unseen_arms,
};
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Repetition,
    Requirements, Role, View,
};

pub struct Index(pub Formula);

impl PolicySpec for Index {
    type State = IndexState;

    fn requirements(&self) -> Requirements {
        Requirements {
            horizon: self.0.uses(Variable::Horizon),
            ..Requirements::SAMPLING_BLOCK
        }
    }

    fn start(&self, problem: &Problem) -> IndexState {
        IndexState {
            formula: ArmFormula::new(&self.0, Role::Score, problem),
            scores: problem.per_arm(0.0),
            chooser: BasisChooser::new(problem),
            bounds: LazyBounds::new(&self.0),
            search: FenceSearch::new(),
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        ArmFormula::needs_variance(&self.0, family)
    }
}

pub struct IndexState {
    formula: ArmFormula,
    scores: PerArm<f64>,
    chooser: BasisChooser,
    bounds: LazyBounds,
    search: FenceSearch,
}

impl IndexState {
    #[inline(always)]
    fn work_out_scores(&mut self, view: &View, stream: &mut Stream) {
        self.formula.work_out(view, stream, &mut self.scores);
        // A formula has nothing to go on for these arms.
        score_unseen_arms(view, &mut self.scores);
        score_idle(view, &mut self.scores);
    }
}

#[inline(always)]
fn score_idle(view: &View, scores: &mut PerArm<f64>) {
    if let Some(idle) = view.problem.prices.idle() {
        scores[idle] = 0.0;
    }
}

/// Whether the LP can take every score as it is.
#[inline(always)]
fn are_ordinary(scores: &[f64]) -> bool {
    are_within(scores, LARGEST_SCORE)
}

impl PolicyState for IndexState {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            return Ok(opening);
        }
        self.work_out_scores(view, stream);
        if !are_ordinary(self.scores.values()) {
            for (arm, &value) in self.scores.iter() {
                if value.is_nan() || value == f64::NEG_INFINITY {
                    return Err(self.formula.refuse(arm, value));
                }
            }
            if let Some(decision) = explore_infinite(view, &self.scores, stream) {
                return Ok(decision);
            }
            clamp_scores(&mut self.scores);
        }
        let basis = self.chooser.choose(view, &self.scores, stream);
        Ok(PlayMode::Spend.play(basis, view, stream))
    }

    #[inline]
    fn observed(&mut self, view: &View, arm: ArmId, _: Summary) {
        self.billed(view, arm);
    }

    #[inline]
    fn billed(&mut self, _: &View, arm: ArmId) {
        self.formula.note_change(arm);
        self.bounds.note_change(arm);
    }

    #[inline(never)]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let repetition = Repetition::endless(PlayMode::Spend, self.chooser.last());
        let bounds = &mut IndexBounds {
            formula: self.bounds.get(view)?,
            present_scores: [0.0; 2],
        };
        let Self { scores, search, .. } = self;
        match self.chooser.billed_lp() {
            Some(lp) => fence_with_bills(view, repetition, lp, scores, search, bounds),
            None => fence_of_scores(view, repetition, None, bounds, scores, search),
        }
    }

    fn cost_of_fence(&self) -> u64 {
        16
    }
}

struct IndexBounds<'a> {
    formula: &'a mut FormulaBounds,
    /// The scores of the basis, once the present moment has been bounded.
    present_scores: [f64; 2],
}

impl ScoreBounds for IndexBounds<'_> {
    fn bound_rewards(
        &mut self,
        view: &View,
        candidate: &Candidate,
        scores: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]> {
        let basis = candidate.fence.repetition.basis;
        if candidate.periods == 0 {
            let present = Candidate::without_time(FormulaBounds::pinned(view, candidate.fence));
            self.formula.bound_at_rest(view, &present, scores);
            score_idle(view, scores);
            self.present_scores = [scores[basis.cheap()], scores[basis.dearest()]];
            let ranges = self.present_scores.map(Interval::point);
            return are_ordinary(scores.values()).then_some(ranges);
        }

        self.formula.bound_at_rest(view, candidate, scores);
        score_idle(view, scores);
        let mut ranges = [Interval::point(0.0); 2];
        for (position, arm) in basis.arms().enumerate() {
            if Some(arm) == view.problem.prices.idle() {
                continue;
            }
            let mut bound = |end| self.formula.bound(view, candidate, position, end);
            let low = bound(Side::Below);
            let high = if basis.is_pair() {
                bound(Side::Above)
            } else {
                low
            };
            if !are_ordinary(&[low, high]) {
                return None;
            }
            ranges[position] = Interval { low, high };
        }
        are_ordinary(scores.values()).then_some(ranges)
    }

    fn fit(&mut self, view: &View, mut fence: Fence) -> Option<Fence> {
        let present = FormulaBounds::pinned(view, fence);
        for (position, arm) in fence.repetition.basis.arms().enumerate() {
            if Some(arm) == view.problem.prices.idle() {
                continue;
            }
            let allowance = view.history.rewards.means[arm] - fence.means[position].low;
            let score = self.present_scores[position];
            let watched = (position, Watched::Reward);
            fence.means[position] = self
                .formula
                .edges(view, present, watched, score, allowance)?;
        }
        Some(fence)
    }
}
