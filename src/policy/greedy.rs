//! One sampling block, then LP blocks on the sample means.

use super::mean_lp::MeanLp;
use super::{Ahead, Course, Decision, Fault, Habits, Manner, Rule, Setting, Strategy, View};
use crate::model::Stream;

pub struct Greedy;

impl Strategy for Greedy {
    type Rule = GreedyRule;

    const HABITS: Habits = Habits::BLOCKS;

    fn start(&self, _: &Setting) -> GreedyRule {
        GreedyRule { lp: MeanLp::new() }
    }
}

pub struct GreedyRule {
    lp: MeanLp,
}

impl Rule for GreedyRule {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, Fault> {
        if view.history.periods == 0 {
            return Ok(Decision::SAMPLING_BLOCK);
        }
        Ok(Manner::Block.play(self.lp.choose(view, stream), view, stream))
    }

    fn course(&mut self, _: &View) -> Option<Course> {
        Some(Course::endless(Manner::Block, self.lp.basis()))
    }

    fn commits_to(&mut self, view: &View, ahead: &Ahead) -> bool {
        self.lp.holds(view, ahead)
    }
}
