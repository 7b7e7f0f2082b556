//! `epsilon_greedy` explores an arm drawn uniformly with chance ε, and otherwise spends on the LP
//! of the sample means. It opens with one pull of each arm.

use crate::model::{ArmId, Stream, Summary};
use crate::policy::parts::{RareEvent, SampleMeanLp, opening};
use crate::policy::play_mode::explore;
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements, View,
};

pub struct EpsilonGreedy {
    pub epsilon: f64,
}

impl PolicySpec for EpsilonGreedy {
    type State = EpsilonGreedyState;

    fn requirements(&self) -> Requirements {
        Requirements::SAMPLING_BLOCK
    }

    fn start(&self, problem: &Problem) -> EpsilonGreedyState {
        EpsilonGreedyState {
            lp: SampleMeanLp::new(problem),
            exploration: RareEvent::with_chance(self.epsilon),
            greedy_decisions_left: 0,
        }
    }
}

pub struct EpsilonGreedyState {
    lp: SampleMeanLp,
    exploration: RareEvent,
    /// The decisions that come before the next exploration.
    greedy_decisions_left: u64,
}

impl PolicyState for EpsilonGreedyState {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            self.greedy_decisions_left = self.exploration.wait(stream);
            return Ok(opening);
        }
        if self.greedy_decisions_left > 0 {
            self.greedy_decisions_left -= 1;
            return Ok(self.lp.spend(view, stream));
        }
        self.greedy_decisions_left = self.exploration.wait(stream);
        let arms = view.usable_real_arms();
        if arms.is_empty() {
            return Ok(self.lp.spend(view, stream));
        }
        Ok(explore(arms.pick(stream), view))
    }

    #[inline(always)]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.lp.observed(arm);
    }

    #[inline(always)]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        self.lp
            .fence(view, PlayMode::Spend, self.greedy_decisions_left)
    }

    fn count_repeats(&mut self, repeats: u64) {
        self.greedy_decisions_left -= repeats;
    }

    /// Its fences are short, so they nearly always use the region that is there already.
    fn cost_of_fence(&self) -> u64 {
        0
    }
}
