//! `index` opens with one pull of each arm, and then spends on the LP of the user's own formula.
//!
//! It gives no fence, because a formula need not rise with the mean or fall with the pulls.

use std::sync::Arc;

use crate::formula::{Formula, Variable, Workspace};
use crate::model::{ArmId, Family, PerArm, Stream};
use crate::policy::parts::{BasisChooser, explore_infinite, opening, score_unseen_arms};
use crate::policy::{
    Decision, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements, View,
};

/// A larger finite score counts as this large, so that the LP's differences stay finite.
const LARGEST_SCORE: f64 = 1e280;

pub struct Index(pub Arc<Formula>);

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
            formula: Arc::clone(&self.0),
            workspace: Workspace::default(),
            scores: problem.per_arm(0.0),
            mean_bills: problem.caps.clone(),
            chooser: BasisChooser::new(problem),
        }
    }

    fn needs_variance(&self, _: Family) -> bool {
        self.0.uses(Variable::Variance)
    }
}

pub struct IndexState {
    formula: Arc<Formula>,
    workspace: Workspace,
    scores: PerArm<f64>,
    mean_bills: PerArm<f64>,
    chooser: BasisChooser,
}

impl IndexState {
    #[inline(always)]
    fn work_out_scores(&mut self, view: &View) {
        let View {
            problem,
            history,
            balance,
        } = *view;
        let shared_value = |variable| match variable {
            Variable::Periods => history.periods as f64,
            Variable::Horizon => problem
                .horizon
                .map_or(f64::INFINITY, |horizon| horizon as f64),
            Variable::Arms => problem.prices.real_arms().len() as f64,
            Variable::Budget => problem.budget,
            Variable::Balance => problem.money(balance),
            _ => unreachable!("an index has no other variable that all arms share"),
        };
        let values_by_arm = |variable| match variable {
            Variable::Mean => history.rewards.means.values(),
            Variable::Variance => history.rewards.variances.values(),
            Variable::Pulls => history.rewards.seen.values(),
            Variable::Cost => self.mean_bills.values(),
            _ => unreachable!("no other variable differs between arms"),
        };
        let scores = self.scores.values_mut();
        self.formula
            .evaluate(&mut self.workspace, shared_value, values_by_arm, scores);
        // A formula has nothing to go on for these arms.
        score_unseen_arms(view, &mut self.scores);
        if let Some(idle) = problem.prices.idle() {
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
        self.work_out_scores(view);
        if !self.has_only_ordinary_scores() {
            for (arm, &value) in self.scores.iter() {
                if value.is_nan() || value == f64::NEG_INFINITY {
                    return Err(PolicyError::Score { arm, value });
                }
            }
            if let Some(decision) = explore_infinite(view, &self.scores, stream) {
                return Ok(decision);
            }
            for score in self.scores.values_mut() {
                *score = score.clamp(-LARGEST_SCORE, LARGEST_SCORE);
            }
        }
        let basis = self.chooser.choose(view, &self.scores, stream);
        Ok(PlayMode::Spend.play(basis, view, stream))
    }

    #[inline]
    fn billed(&mut self, view: &View, arm: ArmId) {
        self.mean_bills[arm] = view.mean_bill(arm);
    }
}
