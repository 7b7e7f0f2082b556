//! `spp` is Burnetas and Kanavetas's Sparse Period Policy. From each period in its schedule it
//! plays a *round*, one pull of every arm. In the other periods it draws an arm by the LP's shares,
//! so it keeps the budget only in the long run.

use std::sync::Arc;

use crate::model::{ArmId, ArmRange, Stream, Summary};
use crate::policy::parts::{SampleMeanLp, Schedule, ScheduleCursor};
use crate::policy::{
    Decision, Fence, Plan, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Reason,
    Requirements, View,
};

pub struct Spp(pub Arc<Schedule>);

impl PolicySpec for Spp {
    type State = SppState;

    fn requirements(&self) -> Requirements {
        Requirements {
            fixed_costs: true,
            credit: true,
            ..Requirements::NONE
        }
    }

    fn start(&self, problem: &Problem) -> SppState {
        SppState {
            lp: SampleMeanLp::new(problem),
            schedule: ScheduleCursor::new(&self.0),
            rest_of_round: problem.arms(),
        }
    }
}

pub struct SppState {
    lp: SampleMeanLp,
    /// Its term is the period from which the next round, or the one under way, is due.
    schedule: ScheduleCursor,
    /// The arms that this round has still to pull. It is never empty.
    rest_of_round: ArmRange,
}

impl SppState {
    fn periods_before_round(&self, view: &View) -> u64 {
        let is_under_way = self.rest_of_round.len() < view.problem.arms().len();
        // While rewards are late, one round follows another.
        if is_under_way || !view.history.has_seen_every_arm() {
            return 0;
        }
        self.periods_before_term(view)
    }

    fn periods_before_term(&self, view: &View) -> u64 {
        self.schedule
            .term()
            .saturating_sub(view.history.periods + 1)
    }
}

impl PolicyState for SppState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if self.periods_before_round(view) > 0 {
            let basis = self.lp.choose(view, stream);
            return Ok(PlayMode::Draw.play(basis, view, stream));
        }
        self.lp.start_afresh();
        let arm = self.rest_of_round.next().expect("a round has an arm left");
        if self.rest_of_round.is_empty() {
            self.rest_of_round = view.problem.arms();
            if self.periods_before_term(view) == 0 {
                self.schedule.advance()?;
            }
        }
        Ok(Decision {
            plan: Plan::Pull(arm),
            reason: Reason::SamplingRound,
        })
    }

    #[inline]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.lp.observed(arm);
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        self.lp
            .fence(view, PlayMode::Draw, self.periods_before_round(view))
    }
}
