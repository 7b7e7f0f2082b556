//! After Burnetas, Kanavetas and Katehakis: raise one arm at a time to its `kl_ucb` score, and play the
//! LP block of the highest value.

use rand::RngExt;

use super::optimist::{Ceilings, Score};
use super::solver::{Solver, pick_infinite};
use super::{Ahead, Course, Decision, Fault, Habits, KlUcb, Manner, Rule, Setting, Strategy, View};
use crate::model::lp::{Basis, Lp, NOISE, Optimum};
use crate::model::{Interval, Stream};

pub struct BlockUcb;

impl Strategy for BlockUcb {
    type Rule = BlockUcbRule;

    const HABITS: Habits = Habits::BLOCKS;

    fn start(&self, setting: &Setting) -> BlockUcbRule {
        let row = || vec![0.0; setting.arms()];
        let (ceilings, solver) = (Ceilings::new(KlUcb, setting), Solver::new());
        BlockUcbRule { ceilings, solver, scores: row(), means: row(), winners: Vec::new(), winner: 0 }
    }

    fn needs_variance(&self, setting: &Setting) -> bool {
        setting.has_unknown_spread()
    }
}

pub struct BlockUcbRule {
    ceilings: Ceilings<KlUcb>,
    solver: Solver,
    scores: Vec<f64>,
    means: Vec<f64>,
    /// The arms whose raising gives the highest value.
    winners: Vec<usize>,
    winner: usize,
}

/// The LP's value with one arm's mean raised to `score`.
fn raised_value(lp: &Lp, means: &mut [f64], plain: &Optimum, arm: usize, score: f64) -> f64 {
    let mean = std::mem::replace(&mut means[arm], score);
    let value = lp.solve(means, plain.basis).value;
    means[arm] = mean;
    value
}

/// A bound on [`raised_value`] with no solve: the arm's height above the line, times its largest share.
#[inline]
fn raised_bound(lp: &Lp, plain: &Optimum, arm: usize, score: f64) -> f64 {
    plain.value + (-lp.reduced_cost(plain, arm, score)).max(0.0) * lp.largest_share(arm)
}

impl Rule for BlockUcbRule {
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, Fault> {
        if view.history.periods == 0 {
            return Ok(Decision::SAMPLING_BLOCK);
        }
        let (lp, level) = (&view.setting.lp, KlUcb::clock(view.history.periods));
        if self.ceilings.update(view, level, &mut self.scores)
            && let Some(arm) = pick_infinite(&self.scores, stream)
        {
            self.ceilings.will_play(Basis::Single(0));
            return Ok(Decision::explore(arm, view));
        }
        self.means.clone_from(&view.history.means);
        let plain = lp.solve(&self.means, self.solver.basis);
        let (mut highest, mut blur) = (f64::NEG_INFINITY, 0.0);
        // The last winner goes first, as its value rules out most others.
        let others = (0..self.scores.len()).filter(|&arm| arm != self.winner);
        for arm in std::iter::once(self.winner).chain(others) {
            if view.setting.shortcuts
                && raised_bound(lp, &plain, arm, self.scores[arm]) < highest - 4.0 * blur
            {
                continue;
            }
            if let Some(score) = self.ceilings.refine(view, arm, level) {
                self.scores[arm] = score;
            }
            let value = raised_value(lp, &mut self.means, &plain, arm, self.scores[arm]);
            if value > highest + blur {
                (highest, blur) = (value, NOISE * value.abs());
                self.winners.clear();
            }
            if value >= highest - blur {
                self.winners.push(arm);
            }
        }
        self.winner = self.winners[stream.random_range(0..self.winners.len())];
        self.means[self.winner] = self.scores[self.winner];
        self.solver.choose(lp, &self.means, stream);
        self.ceilings.will_play(self.solver.basis);
        Ok(Manner::Block.play(self.solver.basis, view, stream))
    }

    fn course(&mut self, _: &View) -> Option<Course> {
        Some(Course::endless(Manner::Block, self.solver.basis))
    }

    /// The course holds if raising one of its arms surely gives its basis, at a value that no other raising reaches.
    fn commits_to(&mut self, view: &View, ahead: &Ahead) -> bool {
        let (lp, basis, now) = (&view.setting.lp, ahead.course.basis, view.history.periods);
        let levels = Interval { low: KlUcb::clock(now), high: KlUcb::clock(now + ahead.periods) };
        if !self.ceilings.project(basis, levels.high, &mut self.scores) {
            return false;
        }
        let raised = ahead
            .scores(|arm, gain, means| KlUcb.range(view, arm, gain, means, levels, basis.dear().is_some()));
        let [cheap, dear] = ahead.means;
        self.means.clone_from(&view.history.means);
        let (least_won, holds) = match basis {
            Basis::Single(_) => (raised[0].low, lp.holds(&mut self.means, basis, raised)),
            Basis::Pair { cheap: cheap_arm, dear: dear_arm } => {
                let share = lp.dear_share(cheap_arm, dear_arm);
                let value = |cheap: f64, dear: f64| cheap + share * (dear - cheap);
                let mut holds = |ranges| lp.holds(&mut self.means, basis, ranges);
                let holds = holds([raised[0], dear]) && holds([cheap, raised[1]]);
                (value(raised[0].low, dear.low).max(value(cheap.low, raised[1].low)), holds)
            }
        };
        if !holds {
            return false;
        }
        (self.means[basis.cheap()], self.means[basis.dearest()]) = (cheap.high, dear.high);
        let (plain, to_beat) = (lp.solve(&self.means, basis), least_won - 4.0 * NOISE * least_won.abs());
        (0..self.scores.len()).filter(|&arm| !basis.contains(arm)).all(|arm| {
            raised_bound(lp, &plain, arm, self.scores[arm]) < to_beat
                || raised_value(lp, &mut self.means, &plain, arm, self.scores[arm]) < to_beat
        })
    }
}
