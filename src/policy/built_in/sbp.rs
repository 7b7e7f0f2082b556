//! `sbp` is the thesis's Sparse Block Policy. The blocks whose numbers are in its schedule sample
//! every arm, and the others are LP blocks of the sample means.

use std::sync::Arc;

use crate::model::{ArmId, Stream, Summary};
use crate::policy::parts::{SampleMeanLp, Schedule, ScheduleCursor};
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements, View,
};

pub struct Sbp(pub Arc<Schedule>);

impl PolicySpec for Sbp {
    type State = SbpState;

    fn requirements(&self) -> Requirements {
        Requirements::BOTH_BLOCKS
    }

    fn start(&self, problem: &Problem) -> SbpState {
        SbpState {
            lp: SampleMeanLp::new(problem),
            schedule: ScheduleCursor::new(&self.0),
            blocks: 0,
        }
    }
}

pub struct SbpState {
    lp: SampleMeanLp,
    /// Its term is the number of the next sampling block.
    schedule: ScheduleCursor,
    /// The blocks begun so far.
    blocks: u64,
}

impl PolicyState for SbpState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        self.blocks += 1;
        if self.blocks == self.schedule.term() {
            self.schedule.advance()?;
            self.lp.start_afresh();
            return Ok(Decision::SAMPLING_BLOCK);
        }
        if !view.history.has_seen_every_arm() {
            return Ok(Decision::SAMPLING_BLOCK);
        }
        let basis = self.lp.choose(view, stream);
        Ok(PlayMode::Block.play(basis, view, stream))
    }

    #[inline]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.lp.observed(arm);
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let blocks_before_sampling = self.schedule.term() - 1 - self.blocks;
        self.lp.fence(view, PlayMode::Block, blocks_before_sampling)
    }

    fn resume(&mut self, decisions: u64, _: &mut Stream) {
        self.blocks = decisions;
        // These terms were all reached before, so none of them fails now.
        while self.schedule.term() <= decisions && self.schedule.advance().is_ok() {}
    }

    fn count_repeats(&mut self, repeats: u64) {
        self.blocks += repeats;
    }
}
