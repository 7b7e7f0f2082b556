//! `index` opens with one pull of each arm, and then spends on the LP of the user's own formula.
//!
//! It gives no fence, because a formula need not rise with the mean or fall with the pulls.

use crate::formula::{Formula, Variable};
use crate::model::{ArmId, Family, PerArm, Stream, Summary};
use crate::policy::parts::{
    ArmFormula, BasisChooser, LARGEST_SCORE, clamp_scores, explore_infinite, opening,
    score_unseen_arms,
};
use crate::policy::{
    Decision, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements, Role, View,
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
}

impl IndexState {
    #[inline(always)]
    fn work_out_scores(&mut self, view: &View, stream: &mut Stream) {
        self.formula.work_out(view, stream, &mut self.scores);
        // A formula has nothing to go on for these arms.
        score_unseen_arms(view, &mut self.scores);
        if let Some(idle) = view.problem.prices.idle() {
            self.scores[idle] = 0.0;
        }
    }

    /// Whether the LP can take every score as it is. There is no early exit, so that the compiler
    /// can use vectors.
    #[inline(always)]
    fn has_only_ordinary_scores(&self) -> bool {
        let mut are_ordinary = true;
        for score in self.scores.values() {
            are_ordinary &= score.abs() <= LARGEST_SCORE;
        }
        are_ordinary
    }
}

impl PolicyState for IndexState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            return Ok(opening);
        }
        self.work_out_scores(view, stream);
        if !self.has_only_ordinary_scores() {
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
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.formula.note_change(arm);
    }

    #[inline]
    fn billed(&mut self, _: &View, arm: ArmId) {
        self.formula.note_change(arm);
    }
}
