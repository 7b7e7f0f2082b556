//! `argmax` pulls the safe arm to which the user's formula gives the highest score. It solves no
//! LP, never saves, and has no opening round.

use rand::RngExt;

use crate::formula::{Formula, Variable};
use crate::model::{ArmId, Family, PerArm, Stream, Summary};
use crate::policy::parts::{ArmFormula, Untried};
use crate::policy::{
    Decision, Plan, PolicyError, PolicySpec, PolicyState, Problem, Reason, Requirements, Role, View,
};

pub struct Argmax {
    pub score: Formula,
    /// The score of an arm of which no reward has been seen.
    pub untried: Formula,
}

impl PolicySpec for Argmax {
    type State = ArgmaxState;

    fn requirements(&self) -> Requirements {
        Requirements {
            horizon: self.score.uses(Variable::Horizon) || self.untried.uses(Variable::Horizon),
            ..Requirements::NONE
        }
    }

    fn start(&self, problem: &Problem) -> ArgmaxState {
        ArgmaxState {
            score: ArmFormula::new(&self.score, Role::Score, problem),
            untried: Untried::new(&self.untried, problem),
            scores: problem.per_arm(0.0),
            leaders: Vec::new(),
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        ArmFormula::needs_variance(&self.score, family)
            || ArmFormula::needs_variance(&self.untried, family)
    }
}

pub struct ArgmaxState {
    score: ArmFormula,
    untried: Untried,
    scores: PerArm<f64>,
    /// The safe arms that share the highest score.
    leaders: Vec<ArmId>,
}

impl ArgmaxState {
    #[inline(always)]
    fn find_leaders(&mut self, view: &View) -> Result<(), PolicyError> {
        let real_arms = view.problem.prices.real_arms();
        let mut best = f64::NEG_INFINITY;
        self.leaders.clear();
        for arm in real_arms.leading(|arm| view.affords(arm)) {
            let score = self.scores[arm];
            if score < best {
                continue;
            }
            if score.is_nan() {
                return Err(self.score.refuse(arm, score));
            }
            if score > best {
                best = score;
                self.leaders.clear();
            }
            self.leaders.push(arm);
        }
        Ok(())
    }
}

impl PolicyState for ArgmaxState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        self.score.work_out(view, stream, &mut self.scores);
        if !view.history.has_seen_every_arm() {
            self.untried.score(view, stream, &mut self.scores)?;
        }
        self.find_leaders(view)?;
        let arm = match self.leaders[..] {
            // Where it can happen that no arm is safe, the cheapest is `idle`.
            [] => ArmId::CHEAPEST,
            [only] => only,
            ref tied => tied[stream.random_range(0..tied.len())],
        };
        Ok(Decision {
            plan: Plan::Pull(arm),
            reason: Reason::Spend,
        })
    }

    #[inline]
    fn observed(&mut self, view: &View, arm: ArmId, _: Summary) {
        self.billed(view, arm);
    }

    #[inline]
    fn billed(&mut self, _: &View, arm: ArmId) {
        self.score.note_change(arm);
        self.untried.note_change(arm);
    }
}
