//! Plays many periods of a run at once, for a fence or a batch that has promised them.

use super::Run;
use crate::model::distribution::Walk;
use crate::model::{ArmId, Basis, Interval, Summary};
use crate::policy::{Fence, PacedBatch, PolicyState, Reason, Stretch};
use crate::simulation::span::{SpanArm, Takings, WalkEnd, walk};

impl<'a, State: PolicyState> Run<'a, State> {
    /// Plays many pulls of one arm at once. All of them must be safe, whatever their bills.
    #[inline(never)]
    pub fn leap_with_bills(&mut self, arm: ArmId, pulls: u64) {
        let mut span_arm = self.span_arm(arm, [Interval::EVERYTHING; 2]);
        let takings = span_arm.leap(pulls, self.stop_signal);
        self.put_back(arm, span_arm);
        let basis = Basis::Single(arm);
        let takings = [takings, Takings::default()];
        self.pay_for_span(basis, &takings);
        self.send(arm, takings[0].rewards);
        self.end_span(basis, &takings);
    }

    /// Plays a batch period by period within a fence, and counts the periods.
    #[inline(never)]
    pub fn walk_with_bills(
        &mut self,
        batch: &mut PacedBatch,
        fence: &Fence,
        mut end: WalkEnd,
    ) -> u64 {
        let basis = batch.basis;
        let mut arms = [
            self.span_arm(basis.cheap(), [fence.means[0], fence.rebates[0]]),
            self.span_arm(basis.dearest(), [fence.means[1], fence.rebates[1]]),
        ];
        let view = self.agent.view();
        let mut kept_singly = None;
        if let Some(late_rewards) = &mut self.late_rewards {
            match late_rewards.end_of_walk() {
                Some(last) => end.periods = end.periods.min(last - view.history.periods),
                None => kept_singly = Some(&mut late_rewards.walked),
            }
        }
        let is_kept_singly = kept_singly.is_some();
        walk(&view, batch, &mut arms, end, |is_dear, reward| {
            if let Some(walked) = &mut kept_singly {
                walked.push(is_dear, reward);
            }
        });
        let takings = [arms[0].takings(), arms[1].takings()];
        let periods = takings[0].rewards.count + takings[1].rewards.count;
        if periods == 0 {
            return 0;
        }
        for (arm, span_arm) in basis.arms().zip(arms) {
            self.put_back(arm, span_arm);
        }

        self.pay_for_span(basis, &takings);
        let rewards = takings.map(|takings| takings.rewards);
        if is_kept_singly && let Some(late_rewards) = &mut self.late_rewards {
            late_rewards.add_walk(self.agent.view().history.periods, basis, rewards);
        } else {
            for (arm, rewards) in basis.arms().zip(rewards) {
                if rewards.count > 0 {
                    self.send(arm, rewards);
                }
            }
        }
        self.end_span(basis, &takings);
        periods
    }

    /// The span works on copies of the arm's sources, which must then be put back.
    #[inline(always)]
    fn span_arm(&self, arm: ArmId, edges: [Interval; 2]) -> SpanArm<'a> {
        let source = self.sources[arm].clone();
        let biller = self.biller(arm).cloned();
        SpanArm::new(&self.agent.view(), arm, source, biller, edges)
    }

    #[inline(always)]
    fn put_back(&mut self, arm: ArmId, span_arm: SpanArm<'a>) {
        self.sources[arm] = span_arm.source;
        if span_arm.biller.is_some() {
            self.billers[arm] = span_arm.biller;
        }
    }

    /// Both arms' periods bring their income before any bill is paid, since the arms took turns.
    #[inline(always)]
    fn pay_for_span(&mut self, basis: Basis, takings: &[Takings; 2]) {
        let mut issue = |arm, takings: &Takings| {
            let pulls = takings.rewards.count;
            (pulls > 0).then(|| self.agent.issue_stretch(Stretch { arm, pulls }))
        };
        let tickets = [
            issue(basis.cheap(), &takings[0]),
            issue(basis.dearest(), &takings[1]),
        ];
        for (ticket, takings) in tickets.into_iter().zip(takings) {
            if let Some(ticket) = ticket {
                self.agent
                    .settle_sum(ticket, takings.bills, takings.spread_of_rebates);
            }
        }
    }

    #[inline(always)]
    fn end_span(&mut self, basis: Basis, takings: &[Takings; 2]) {
        self.notice_stop_of_money();
        let rewards = [takings[0].rewards, takings[1].rewards];
        let periods = rewards[0].count + rewards[1].count;
        self.end_repeats(Reason::Spend, basis, periods, rewards);
    }

    /// Draws the rewards of pulls that have been paid for.
    #[inline(never)]
    pub fn draw_rewards(&mut self, arm: ArmId, pulls: u64) -> Summary {
        let rewards = self.sources[arm].draw_many_until(pulls, self.stop_signal);
        self.send(arm, rewards);
        rewards
    }

    /// Issues and settles pulls that a fence has promised.
    #[inline(always)]
    pub fn pay_for(&mut self, arm: ArmId, pulls: u64) {
        let ticket = self.agent.issue_stretch(Stretch { arm, pulls });
        self.agent.pay_fixed_cost(ticket);
    }

    /// Plays a walk that a fence has promised. Its rewards decide how long it is, so they must not
    /// be late.
    #[inline(always)]
    pub fn walk(&mut self, arm: ArmId, walk: Walk) -> Summary {
        let rewards = self.sources[arm].walk(walk);
        self.pay_for(arm, rewards.count);
        self.agent.observe(arm, rewards);
        rewards
    }

    /// Records `repeats` decisions that were leapt or walked over, which gave these rewards to the
    /// cheap and to the dear arm of `basis`.
    #[inline(always)]
    pub fn end_repeats(
        &mut self,
        reason: Reason,
        basis: Basis,
        repeats: u64,
        rewards: [Summary; 2],
    ) {
        if reason == Reason::LpBlock {
            self.recorder.count_lp_blocks(basis, repeats);
        }
        if let Some(trace) = &mut self.trace {
            trace.add_span(self.agent.view(), reason, basis, rewards);
        }
        self.end_step();
    }
}
