//! The policy that plays any [`Score`]: the opening round, and then spending on the LP of the
//! scores. `ucb1`, `kl_ucb` and `omega_ucb` are this policy with three different scores.

use super::{
    BasisChooser, Candidate, ExactScores, FenceSearch, Score, ScoreBounds, ScoreTable,
    explore_infinite, fence_of_scores, fence_with_bills, opening,
};
use crate::model::{ArmId, Interval, PerArm, Stream, Summary};
use crate::policy::{
    Decision, Fence, Plan, PlayMode, PolicyError, PolicyState, Problem, Reason, Repetition, View,
};

pub struct Optimist<S> {
    table: ScoreTable<S>,
    /// The steady regime has no rebates to score.
    rebate_table: Option<Box<ScoreTable<S>>>,
    scores: PerArm<f64>,
    chooser: BasisChooser,
    search: FenceSearch,
    /// With a linear score and no dear arm, the LP only asks which of the table's lines is highest.
    plays_highest_line: bool,
}

impl<S: Score> Optimist<S> {
    pub fn new(score: S, problem: &Problem) -> Self {
        let is_money_no_object = problem.is_steady() && problem.prices.dear().is_empty();
        Self {
            table: ScoreTable::new(score, problem),
            rebate_table: (!problem.is_steady()).then(|| Box::new(ScoreTable::new(score, problem))),
            scores: problem.per_arm(0.0),
            chooser: BasisChooser::new(problem),
            search: FenceSearch::new(),
            plays_highest_line: S::IS_LINEAR && problem.allows_shortcuts() && is_money_no_object,
        }
    }
}

impl<S: Score> PolicyState for Optimist<S> {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if S::IS_LINEAR && self.plays_highest_line && view.history.has_seen_every_arm() {
            let clock = S::clock(view.history.periods);
            let lines = self.table.ceilings_mut();
            let arm = self.chooser.choose_highest(view, lines, clock, stream);
            return Ok(Decision {
                plan: Plan::Pull(arm),
                reason: Reason::Spend,
            });
        }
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
    fn observed(&mut self, view: &View, arm: ArmId, _: Summary) {
        self.table.observed(view.rewards(), arm);
    }

    #[inline(always)]
    fn billed(&mut self, view: &View, arm: ArmId) {
        if let Some(table) = &mut self.rebate_table {
            table.observed(view.rebates(), arm);
        }
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let repetition = Repetition::endless(PlayMode::Spend, self.chooser.last());
        let tie = self.chooser.kept_tie(view);
        let Self { scores, search, .. } = self;
        let mut bounds = TableBounds::new(view, &self.table);
        let Some(lp) = self.chooser.billed_lp() else {
            return fence_of_scores(view, repetition, tie.as_ref(), &mut bounds, scores, search);
        };
        bounds.rebates = self.rebate_table.as_deref();
        fence_with_bills(view, repetition, lp, scores, search, &mut bounds)
    }

    /// A linear score makes a decision very quick, so a fence must save many to be worth it. With
    /// bills, a walk takes longer to set up.
    fn cost_of_fence(&self) -> u64 {
        let has_bills = self.rebate_table.is_some();
        match (S::IS_LINEAR, has_bills) {
            (true, false) => 40,
            (true, true) => 16,
            (false, true) => 12,
            (false, false) => 4,
        }
    }
}

/// Bounds the scores of a table over a fence that starts now.
pub struct TableBounds<'a, S> {
    rewards: &'a ScoreTable<S>,
    rebates: Option<&'a ScoreTable<S>>,
    clock: f64,
}

impl<'a, S: Score> TableBounds<'a, S> {
    #[inline(always)]
    pub fn new(view: &View, rewards: &'a ScoreTable<S>) -> Self {
        Self {
            rewards,
            rebates: None,
            clock: S::clock(view.history.periods),
        }
    }
}

impl<S: Score> ScoreBounds for TableBounds<'_, S> {
    #[inline(always)]
    fn bound_rewards(
        &mut self,
        view: &View,
        candidate: &Candidate,
        scores: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]> {
        let means = candidate.fence.means;
        self.rewards
            .bound_over(view.rewards(), candidate, means, self.clock, scores)
    }

    #[inline]
    fn bound_rebates(
        &mut self,
        view: &View,
        candidate: &Candidate,
        rebates: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]> {
        let means = candidate.ranges_of(&view.history.rebates, candidate.fence.rebates);
        self.rebates?
            .bound_over(view.rebates(), candidate, means, self.clock, rebates)
    }
}
