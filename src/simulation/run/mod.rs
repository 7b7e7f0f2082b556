//! One simulated run: the agent issues pulls, and this answers them with bills and rewards.

mod spans;

use super::biller::Biller;
use super::gauge::Snapshot;
use super::job::PreparedJob;
use super::late_rewards::LateRewards;
use super::progress::RunProgress;
use super::recorder::{Due, Recorder};
use super::reward_source::RewardSource;
use super::side_runs::{SideRun, Unlucky};
use super::stop::StopSignal;
use super::streams::{bill_stream, policy_stream, reward_stream};
use super::tally::RunRecord;
use super::trace::Trace;
use super::{Agent, RunError, Ticket, TraceRow};
use crate::model::{ArmId, Cost, PerArm, Summary, Units};
use crate::policy::{Decision, Plan, PolicySpec, PolicyState, Reason, Stretch};

pub struct Run<'a, State> {
    pub prepared: &'a PreparedJob<'a>,
    pub agent: Agent<State>,
    /// It is counted from 0.
    number: u64,
    sources: PerArm<RewardSource<'a>>,
    /// An arm has one if its bills vary. The table is empty in the steady regime.
    billers: PerArm<Option<Biller<'a>>>,
    late_rewards: Option<Box<LateRewards>>,
    /// Whether the regime is steady, the rewards are immediate and nothing is traced, which allows a
    /// quicker path.
    is_simple: bool,
    recorder: Recorder<'a>,
    /// The next period after which the run is measured, or late rewards need seeing to.
    next_event: u64,
    /// Only a long run counts its own progress.
    progress: Option<RunProgress<'a>>,
    stop_signal: &'a StopSignal,
    trace: Option<Trace>,
    side_run: Option<SideRun<'a>>,
    /// The tickets answered and the leaps made, as a measure of the time taken.
    steps: u64,
    /// The horizon, unless the money is gone, a trace is complete or a side run is given up.
    last_period: u64,
}

impl<'a, State: PolicyState> Run<'a, State> {
    pub fn new(
        spec: &impl PolicySpec<State = State>,
        prepared: &'a PreparedJob<'a>,
        number: u64,
    ) -> Self {
        let job = prepared.job;
        let agent = Agent::new(
            spec,
            prepared.problem.clone(),
            policy_stream(job.seed, number),
        );
        let source = |arm| {
            let stream = reward_stream(job.seed, number, job.instance.prices.declared_id(arm));
            let with_variance = agent.view().history.rewards.keeps_variance(arm);
            RewardSource::new(&prepared.truths[arm], stream, job.pace, with_variance)
        };
        let progress = job
            .has_long_runs()
            .then(|| RunProgress::new(job.progress, job.work_per_run()));
        let problem = &prepared.problem;
        let biller = |arm| {
            let Cost::Billed(bills) = &job.instance.arms[arm].cost else {
                return None;
            };
            let stream = bill_stream(job.seed, number, problem.prices.declared_id(arm));
            Some(Biller::new(bills, problem, arm, stream))
        };
        let is_late = problem.feedback.is_late();
        let mut run = Self {
            billers: problem.rebate_families.arms().map(biller).collect(),
            late_rewards: is_late.then(|| Box::new(LateRewards::new(problem))),
            is_simple: problem.is_steady() && !is_late,
            next_event: 0,
            prepared,
            number,
            sources: prepared.problem.arms().map(source).collect(),
            agent,
            recorder: Recorder::new(prepared),
            progress,
            stop_signal: &job.progress.stop,
            trace: None,
            side_run: None,
            steps: 0,
            last_period: problem.most_periods(),
        };
        run.find_next_event();
        run
    }

    /// Makes the run write down its first `periods`, and end once it has. That changes no draw.
    pub fn traced(self, periods: u64) -> Self {
        let last_period = self.last_period.min(periods);
        Self {
            trace: Some(Trace::new(last_period)),
            last_period,
            is_simple: false,
            ..self
        }
    }

    /// Makes this a side run, whose bad luck starts at once.
    pub fn unlucky(mut self, side_run: SideRun<'a>) -> Self {
        for (arm, unlucky) in side_run.luck.arms() {
            self.set_luck(*arm, Some(unlucky));
        }
        self.side_run = Some(side_run);
        self
    }

    fn set_luck(&mut self, arm: ArmId, unlucky: Option<&'a Unlucky>) {
        let mut truth = &self.prepared.truths[arm];
        let mut bills = None;
        match unlucky {
            None => {}
            Some(Unlucky::Rewards(_, tilted)) => truth = tilted,
            Some(Unlucky::Worths(tilted)) => bills = Some(&tilted.source),
        }
        self.sources[arm].switch_to(truth);
        if let Some(Some(biller)) = self.billers.values_mut().get_mut(arm.rank()) {
            biller.switch_to(bills);
        }
    }

    pub fn into_record(self) -> RunRecord {
        let snapshot = snapshot(&self.agent, &self.late_rewards);
        let mut record = self.recorder.finish(snapshot, self.steps);
        if let Some(side_run) = self.side_run {
            record.weight.value *= side_run.stands_for;
            record.weight.is_of_plain_run = false;
        }
        record
    }

    #[inline(always)]
    pub fn sources(&self) -> &PerArm<RewardSource<'a>> {
        &self.sources
    }

    pub fn into_trace(self) -> Vec<TraceRow> {
        self.trace.map(Trace::into_rows).unwrap_or_default()
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.agent.view().history.periods >= self.last_period
    }

    /// No pull is issued beyond the next event until the run has stopped there.
    #[inline(always)]
    pub fn periods_to_stop(&self) -> u64 {
        self.next_event - self.agent.view().history.periods
    }

    /// The periods up to the next stop, whatever rewards arrive on the way.
    #[inline(always)]
    pub fn periods_to_measure(&self) -> u64 {
        let stop = self.recorder.next_stop();
        stop.map_or(0, |stop| stop.period - self.agent.view().history.periods)
    }

    /// The next stop is also reached once the balance has fallen this low.
    #[inline(always)]
    pub fn balance_at_stop(&self) -> Units {
        let stop = self.recorder.next_stop();
        stop.map_or(Units::MIN, |stop| stop.balance)
    }

    /// Of some periods in which nothing looks at the rewards, how many may have theirs drawn as one
    /// sum. Late ones must either arrive together, or all have arrived by the end of those periods.
    #[inline]
    pub fn periods_to_leap(&self, blind_periods: u64) -> u64 {
        let view = self.agent.view();
        let now = view.history.periods;
        let feedback = view.problem.feedback;
        if !feedback.is_late() {
            return blind_periods;
        }
        let last_known = feedback.last_known(now + blind_periods);
        (last_known.max(self.next_event) - now).min(blind_periods)
    }

    #[inline(always)]
    pub fn biller(&self, arm: ArmId) -> Option<&Biller<'a>> {
        self.billers.values().get(arm.rank())?.as_ref()
    }

    #[inline(always)]
    pub fn has_late_rewards(&self) -> bool {
        self.late_rewards.is_some()
    }

    /// Asks the policy for a decision, and plays it.
    #[inline(always)]
    pub fn play_decision(&mut self) -> Result<(), RunError> {
        match self.agent.decide() {
            Ok(decision) => {
                self.carry_out(decision);
                Ok(())
            }
            Err(error) => Err(RunError {
                error,
                run: self.number + 1,
                period: self.agent.view().history.periods + 1,
            }),
        }
    }

    /// Plays a decision to its end or to the horizon.
    #[inline(always)]
    pub fn carry_out(&mut self, Decision { plan, reason }: Decision) {
        match (reason, plan.basis()) {
            (Reason::SamplingBlock, _) => self.recorder.count_sampling_block(),
            (Reason::LpBlock, Some(basis)) => self.recorder.count_lp_blocks(basis, 1),
            _ => {}
        }
        // Most plans are one pull, and for those the general way would take twice as long.
        match plan {
            Plan::Pull(arm) if self.is_simple => self.pull_simply(arm),
            Plan::Pull(arm) if self.trace.is_none() => {
                let ticket = self.agent.issue_stretch(Stretch::one(arm));
                self.answer_any(ticket);
            }
            _ => return self.follow(plan, reason),
        }
        self.end_step();
    }

    /// The reward is drawn first, because the next decision waits for it.
    #[inline(always)]
    fn pull_simply(&mut self, arm: ArmId) {
        let reward = self.sources[arm].draw_one();
        self.agent.pull_at_fixed_cost(arm);
        self.agent.observe(arm, Summary::of_one(reward));
    }

    #[inline(never)]
    fn follow(&mut self, plan: Plan, reason: Reason) {
        self.agent.adopt(plan);
        // Where the stops count money, any pull may reach one.
        let counts_money = !self.is_simple && self.prepared.job.timeline.tick().is_some();
        let longest = if counts_money { 1 } else { u64::MAX };
        while let Some(ticket) = self.agent.issue(self.periods_to_stop().min(longest)) {
            if self.trace.is_some() {
                self.answer_and_trace(ticket, reason);
            } else {
                self.answer(ticket);
            }
            self.end_step();
        }
    }

    /// Settles a ticket, and draws its rewards.
    #[inline(always)]
    pub fn answer(&mut self, ticket: Ticket) -> Summary {
        if !self.is_simple {
            return self.answer_any(ticket);
        }
        let Ticket { arm, pulls, .. } = ticket;
        self.agent.pay_fixed_cost(ticket);
        if pulls > 1 {
            return self.draw_rewards(arm, pulls);
        }
        let reward = Summary::of_one(self.sources[arm].draw_one());
        self.agent.observe(arm, reward);
        reward
    }

    #[inline(never)]
    fn answer_any(&mut self, ticket: Ticket) -> Summary {
        let Ticket { arm, pulls, .. } = ticket;
        let rewards;
        if let Some(Some(biller)) = self.billers.values_mut().get_mut(arm.rank()) {
            let (bill, reward) = biller.draw(&mut self.sources[arm]);
            self.agent.settle(ticket, bill.into());
            rewards = Summary::of_one(reward);
        } else {
            self.agent.pay_fixed_cost(ticket);
            rewards = match pulls {
                1 => Summary::of_one(self.sources[arm].draw_one()),
                _ => self.sources[arm].draw_many_until(pulls, self.stop_signal),
            };
        }
        self.send(arm, rewards);
        self.notice_stop_of_money();
        rewards
    }

    /// Where the stops count money, it takes the bill to tell that one has been reached.
    #[inline(always)]
    fn notice_stop_of_money(&mut self) {
        let view = self.agent.view();
        if view.balance <= self.balance_at_stop() {
            self.next_event = view.history.periods;
        }
    }

    /// Shows the agent rewards that have just been drawn, or keeps them until they are due.
    #[inline(always)]
    fn send(&mut self, arm: ArmId, rewards: Summary) {
        match &mut self.late_rewards {
            Some(late_rewards) => late_rewards.add(arm, rewards),
            None => self.agent.observe(arm, rewards),
        }
    }

    #[cold]
    fn answer_and_trace(&mut self, ticket: Ticket, reason: Reason) {
        let arm = ticket.arm;
        let source_before = self.sources[arm].clone();
        let rewards = self.answer(ticket);
        if let Some(trace) = &mut self.trace {
            trace.add_ticket(self.agent.view(), reason, arm, rewards, source_before);
        }
    }

    #[inline(always)]
    fn end_step(&mut self) {
        self.stop_signal.obey();
        self.steps += 1;
        if self.agent.view().history.periods >= self.next_event {
            self.stop();
        }
    }

    #[inline(never)]
    fn stop(&mut self) {
        if let Some(late_rewards) = &mut self.late_rewards {
            let period = self.agent.view().history.periods;
            late_rewards.end_period(period, |arm, rewards| self.agent.observe(arm, rewards));
        }
        while let Some(stop) = self.recorder.next_stop()
            && stop.is_reached(self.agent.view())
        {
            self.measure(stop);
        }
        self.find_next_event();
    }

    #[inline(always)]
    fn find_next_event(&mut self) {
        let Some(stop) = self.recorder.next_stop() else {
            self.next_event = self.agent.view().history.periods;
            self.last_period = self.next_event;
            return;
        };
        self.next_event = stop.period;
        if let Some(late_rewards) = &self.late_rewards {
            self.next_event = self.next_event.min(late_rewards.next_event());
        }
    }

    #[cold]
    fn measure(&mut self, stop: Due) {
        let snapshot = snapshot(&self.agent, &self.late_rewards);
        self.recorder.measure(stop, snapshot);
        if let Some(progress) = &mut self.progress {
            progress.reach(stop.position, self.prepared.job.timeline.end());
        }
        let Some(side_run) = &mut self.side_run else {
            return;
        };
        if !side_run.goes_on(stop.position, snapshot, self.steps) {
            self.last_period = snapshot.view.history.periods;
        }
        if stop.position == side_run.last_unlucky_stop {
            for (arm, _) in side_run.luck.arms() {
                self.set_luck(*arm, None);
            }
        }
    }
}

/// This takes the fields one by one, so that the recorder can be borrowed at the same time.
fn snapshot<'a, State: PolicyState>(
    agent: &'a Agent<State>,
    late_rewards: &'a Option<Box<LateRewards>>,
) -> Snapshot<'a> {
    let view = agent.view();
    Snapshot {
        view,
        ledger: agent.ledger(),
        drawn: match late_rewards {
            Some(late_rewards) => &late_rewards.drawn,
            None => &view.history.rewards,
        },
    }
}
