//! The policy that plays any [`Score`]: the opening round, and then spending on the LP of the
//! scores. `ucb1`, `kl_ucb` and `omega_ucb` are this policy with three different scores.

use super::{
    BasisChooser, Candidate, ExactScores, FenceSearch, KeptTie, Score, ScoreTable,
    explore_infinite, opening,
};
use crate::model::lp::StableRegion;
use crate::model::{ArmId, PerArm, Stream, Summary};
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicyState, Problem, Repetition, View,
};

pub struct Optimist<S> {
    table: ScoreTable<S>,
    /// The steady regime has no rebates to score.
    rebate_table: Option<Box<ScoreTable<S>>>,
    scores: PerArm<f64>,
    chooser: BasisChooser,
    search: FenceSearch,
}

impl<S: Score> Optimist<S> {
    pub fn new(score: S, problem: &Problem) -> Self {
        Self {
            table: ScoreTable::new(score, problem),
            rebate_table: (!problem.is_steady()).then(|| Box::new(ScoreTable::new(score, problem))),
            scores: problem.per_arm(0.0),
            chooser: BasisChooser::new(problem),
            search: FenceSearch::new(),
        }
    }
}

impl<S: Score> PolicyState for Optimist<S> {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            return Ok(opening);
        }
        let clock = S::clock(view.history.periods);
        let likely = self.chooser.last();
        let has_infinite = self
            .table
            .fill(view.rewards(), clock, likely, &mut self.scores);
        if has_infinite && let Some(decision) = explore_infinite(view, &self.scores, stream) {
            return Ok(decision);
        }
        if let Some(table) = &mut self.rebate_table
            && let Some(rebates) = self.chooser.rebates()
        {
            table.fill(view.rebates(), clock, likely, rebates);
        }
        let exact_scores = |arm, _: &mut Stream| ExactScores {
            reward: self.table.exact_score(view.rewards(), arm, clock),
            rebate: match &mut self.rebate_table {
                Some(table) => table.exact_score(view.rebates(), arm, clock),
                None => None,
            },
        };
        let basis = self
            .chooser
            .choose_lazily(view, &mut self.scores, stream, exact_scores);
        Ok(PlayMode::Spend.play(basis, view, stream))
    }

    #[inline(always)]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.table.observed(arm);
    }

    #[inline(always)]
    fn billed(&mut self, _: &View, arm: ArmId) {
        if let Some(table) = &mut self.rebate_table {
            table.observed(arm);
        }
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let repetition = Repetition::endless(PlayMode::Spend, self.chooser.last());
        let tie = self.chooser.kept_tie(view);
        fence_of_scores(
            view,
            repetition,
            tie.as_ref(),
            &self.table,
            &mut self.scores,
            &mut self.search,
        )
    }

    /// A linear score makes a decision very quick, so a fence must save many to be worth it.
    fn cost_of_fence(&self) -> u64 {
        if S::IS_LINEAR { 40 } else { 4 }
    }
}

/// A fence within which the LP of the table's scores gives the basis that is to be repeated.
/// `scores` is only room to work in.
#[inline]
pub fn fence_of_scores<S: Score>(
    view: &View,
    repetition: Repetition,
    tie: Option<&KeptTie>,
    table: &ScoreTable<S>,
    scores: &mut PerArm<f64>,
    search: &mut FenceSearch,
) -> Option<Fence> {
    let View {
        problem, history, ..
    } = view;
    let basis = tie.map_or(repetition.basis, |tie| tie.leader);
    let clock = S::clock(history.periods);
    let bound_over = |candidate: &Candidate, scores: &mut PerArm<f64>| {
        let ranges = table.bound_over(view.rewards(), candidate, clock, scores)?;
        if let Some(tie) = tie {
            tie.hide_rivals(scores);
        }
        Some(ranges)
    };

    // The room that the scores have now gives the size of the first guess.
    let [cheap, dear] = bound_over(&Candidate::present(view, repetition), scores)?;
    scores[basis.cheap()] = cheap.low;
    scores[basis.dearest()] = dear.low;
    let region = StableRegion::of(&problem.lp, scores, basis, &history.rewards.seen)?;
    let bonus = cheap.low - history.rewards.means[basis.cheap()];

    let fence = search.find(view, repetition, region.radii(), bonus, |candidate| {
        let ranges = bound_over(candidate, scores);
        ranges.is_some_and(|ranges| StableRegion::spans(&problem.lp, scores, basis, ranges))
    })?;
    Some(tie.map_or(fence, |tie| tie.pin(fence)))
}
