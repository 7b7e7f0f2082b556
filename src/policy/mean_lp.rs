//! The LP on the sample means, solved again only when its answer may have changed.

use super::solver::Solver;
use super::{Ahead, View};
use crate::model::Stream;
use crate::model::lp::{Basis, Margin};

pub struct MeanLp {
    solver: Solver,
    margin: Margin,
    scratch: Vec<f64>,
}

impl MeanLp {
    pub fn new() -> Self {
        Self { solver: Solver::new(), margin: Margin::NONE, scratch: Vec::new() }
    }

    /// Between calls only the basis's arms may be pulled, unless `notice` or `forget` is told.
    #[inline(always)]
    pub fn choose(&mut self, view: &View, stream: &mut Stream) -> Basis {
        let (basis, means) = (self.margin.basis, &view.history.means);
        if self.margin.covers(means[basis.cheap()], means[basis.dearest()]) {
            basis
        } else {
            self.solve(view, stream)
        }
    }

    #[inline(never)]
    fn solve(&mut self, view: &View, stream: &mut Stream) -> Basis {
        let (lp, history) = (&view.setting.lp, view.history);
        let optimum = self.solver.choose(lp, &history.means, stream);
        if view.setting.shortcuts {
            self.margin = Margin::new(lp, &history.means, &optimum, |arm| 1.0 / history.pulls[arm].sqrt());
        }
        self.solver.basis
    }

    /// Takes in that `arm` was pulled.
    #[inline]
    pub fn notice(&mut self, view: &View, arm: usize) {
        self.margin.admit(&view.setting.lp, arm, view.history.means[arm]);
    }

    /// Takes in that any arm may be pulled before the next call.
    pub fn forget(&mut self) {
        self.margin = Margin::NONE;
    }

    /// The last basis chosen.
    pub fn basis(&self) -> Basis {
        self.solver.basis
    }

    pub fn holds(&mut self, view: &View, ahead: &Ahead) -> bool {
        let [cheap, dear] = ahead.means;
        if self.margin.covers(cheap.low, dear.low) && self.margin.covers(cheap.high, dear.high) {
            return true;
        }
        self.scratch.clone_from(&view.history.means);
        view.setting.lp.holds(&mut self.scratch, self.solver.basis, ahead.means)
    }
}
