//! `oracle` is told the optimum that the solution shows, and spends on it. It is the one policy
//! that does not learn.

use crate::model::{Basis, Stream};
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Repetition,
    Requirements, View,
};

pub struct Oracle;

impl PolicySpec for Oracle {
    type State = OracleState;

    fn requirements(&self) -> Requirements {
        Requirements {
            true_optimum: true,
            ..Requirements::NONE
        }
    }

    fn start(&self, problem: &Problem) -> OracleState {
        let optimum = problem
            .true_optimum
            .expect("the requirements have been checked");
        OracleState { optimum }
    }
}

pub struct OracleState {
    optimum: Basis,
}

impl PolicyState for OracleState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        // As a total runs out, the best arm stops being safe, and the next best takes its place.
        let mut by_ratio = view.problem.arms_by_true_ratio.iter().copied();
        let best_safe_arm = by_ratio.find(|&arm| view.affords(arm));
        let basis = best_safe_arm.map_or(self.optimum, Basis::Single);
        Ok(PlayMode::Spend.play(basis, view, stream))
    }

    fn fence(&mut self, _: &View) -> Option<Fence> {
        Some(Fence::without_edges(Repetition::endless(
            PlayMode::Spend,
            self.optimum,
        )))
    }
}
