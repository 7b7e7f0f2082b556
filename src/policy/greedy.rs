//! One sampling block, then LP blocks on the sample means.

use super::mean_lp::MeanLp;
use super::{Decision, Fault, Fence, Habits, Manner, Rule, Setting, Strategy, View};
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

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        self.lp.fence(view, Manner::Block, u64::MAX)
    }
}
