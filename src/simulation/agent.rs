//! A policy at work, with its ledger and its history.
//!
//! The simulator, the tests and the live `Bandit` all drive an agent through the same steps:
//!
//! 1. [`Agent::decide`] asks the policy for a plan, and [`Agent::adopt`] takes it up.
//! 2. [`Agent::issue`] gives a ticket for the plan's next pulls, and holds their caps.
//! 3. [`Agent::settle`] pays the ticket's bill.
//! 4. [`Agent::observe`] records the rewards, and tells the policy.
//!
//! The agent never sees the true distributions, and does not know whether its rewards are
//! simulated.

use std::sync::Arc;

use super::ledger::Ledger;
use crate::model::{ArmId, Basis, Stream, Summary, Units, units_as_float};
use crate::policy::{
    Batch, Decision, Fence, History, Plan, PlayMode, PolicyError, PolicySpec, PolicyState, Problem,
    Stretch, View,
};

/// The simulator's loops are compiled for each type of `State`. Live use, which has no need of
/// that speed, takes a boxed `Agent<dyn PolicyState>`.
pub struct Agent<State: ?Sized> {
    problem: Arc<Problem>,
    history: History,
    ledger: Ledger,
    /// The source of the policy's own random choices.
    stream: Stream,
    /// The pulls to issue next, and the rest of the plan after those.
    stretch: Stretch,
    rest_of_plan: Option<Plan>,
    state: State,
}

/// Pulls of one arm that have been issued, and whose bill is still to be paid.
#[derive(Debug)]
#[must_use = "the ticket's money stays held until it is settled"]
pub struct Ticket {
    pub arm: ArmId,
    pub pulls: u64,
    held: Units,
}

/// What is left of a plan. A live bandit's store keeps it as JSON, so the names in it are part of
/// that format.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct UnfinishedPlan {
    stretch: Stretch,
    rest: Option<Plan>,
}

impl Ticket {
    /// The most that the pulls can cost. For an arm with a fixed cost, this is their bill.
    #[cfg(test)]
    pub fn held(&self) -> Units {
        self.held
    }
}

impl<State: PolicyState> Agent<State> {
    /// The problem must meet the policy's requirements.
    pub fn new(
        spec: &impl PolicySpec<State = State>,
        problem: Arc<Problem>,
        stream: Stream,
    ) -> Self {
        Self {
            history: History::new(&problem, |family| spec.needs_variance(family)),
            ledger: Ledger::holding(problem.prices.opening(), 0),
            stream,
            stretch: Stretch::EMPTY,
            rest_of_plan: None,
            state: spec.start(&problem),
            problem,
        }
    }
}

impl<State: PolicyState + ?Sized> Agent<State> {
    /// What the policy sees now.
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        view(&self.problem, &self.history, &self.ledger)
    }

    #[inline(always)]
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Asks the policy for its next plan. Call this once [`Self::issue`] has nothing left to give.
    #[inline(always)]
    pub fn decide(&mut self) -> Result<Decision, PolicyError> {
        let view = view(&self.problem, &self.history, &self.ledger);
        self.state.decide(&view, &mut self.stream)
    }

    /// Makes this the plan that [`Self::issue`] follows.
    #[inline(always)]
    pub fn adopt(&mut self, plan: Plan) {
        self.stretch = Stretch::EMPTY;
        self.rest_of_plan = Some(plan);
    }

    /// Issues the plan's next pulls, which are all of one arm and at most `most` in number.
    #[inline(always)]
    pub fn issue(&mut self, most: u64) -> Option<Ticket> {
        if most == 0 {
            return None;
        }
        let arm = self.planned_arm()?;
        let mut pulls = self.stretch.pulls.min(most);
        // An arm's first reward must come alone, as a constant arm's exact mean is taken from it.
        // And a bill that varies is learnt from, and audited, pull by pull.
        if pulls > 1 && (self.history.pulls[arm] == 0.0 || self.problem.prices.is_billed(arm)) {
            pulls = 1;
        }
        self.stretch.pulls -= pulls;
        Some(self.issue_stretch(Stretch { arm, pulls }))
    }

    /// Each stretch is worked out only when it is due, since it may depend on the last bill.
    #[inline(always)]
    fn planned_arm(&mut self) -> Option<ArmId> {
        while self.stretch.pulls == 0 {
            let view = view(&self.problem, &self.history, &self.ledger);
            self.stretch = Plan::take_first(&mut self.rest_of_plan, &view)?;
        }
        Some(self.stretch.arm)
    }

    /// Pays the bill for all of the ticket's pulls.
    #[inline(always)]
    pub fn settle(&mut self, ticket: Ticket, bill: Units) {
        let Ticket { arm, held, .. } = ticket;
        self.ledger.settle(held, bill);
        if self.problem.prices.is_billed(arm) {
            let rebate = units_as_float((held - bill).max(0)) / units_as_float(held);
            self.learn_rebates(arm, Summary::of_one(rebate));
        }
    }

    #[inline(always)]
    fn learn_rebates(&mut self, arm: ArmId, rebates: Summary) {
        self.history.rebates.add(arm, rebates);
        let view = view(&self.problem, &self.history, &self.ledger);
        self.state.billed(&view, arm);
    }

    /// Like [`Self::settle`], for an arm whose cost is fixed.
    #[inline(always)]
    pub(super) fn pay_fixed_cost(&mut self, ticket: Ticket) {
        self.ledger.settle(ticket.held, ticket.held);
    }

    /// Issues one pull of an arm whose cost is fixed, and pays for it at once.
    #[inline(always)]
    pub(super) fn pull_at_fixed_cost(&mut self, arm: ArmId) {
        self.history.add_pulls(arm, 1);
        let surplus = self.problem.prices.surplus(arm);
        self.ledger.settle(0, -Units::from(surplus));
    }

    /// Takes in one or more rewards of pulls that have been issued.
    #[inline(always)]
    pub fn observe(&mut self, arm: ArmId, rewards: Summary) {
        self.history.rewards.add(arm, rewards);
        let view = view(&self.problem, &self.history, &self.ledger);
        self.state.observed(&view, arm, rewards);
    }

    // These serve live use. There a ticket may outlast the agent that issued it, and even its arm,
    // so the money and the learning are told apart.

    /// Carries on from an earlier agent. The pulls, bills and rewards of each arm must follow.
    pub fn resume(
        &mut self,
        ledger: Ledger,
        periods: u64,
        decisions: u64,
        plan: Option<UnfinishedPlan>,
    ) {
        self.ledger = ledger;
        if let Some(plan) = plan {
            self.stretch = plan.stretch;
            self.rest_of_plan = plan.rest;
        }
        self.history.periods = periods;
        if periods > 0 {
            self.state.resume(decisions, &mut self.stream);
        }
    }

    pub fn recall_pulls(&mut self, arm: ArmId, pulls: u64) {
        self.history.pulls[arm] = pulls as f64;
    }

    /// Takes the plan's next pull out of it, without issuing that.
    #[inline]
    pub fn take_planned_arm(&mut self) -> Option<ArmId> {
        let arm = self.planned_arm()?;
        self.stretch.pulls -= 1;
        Some(arm)
    }

    pub fn unfinished_plan(&self) -> UnfinishedPlan {
        UnfinishedPlan {
            stretch: self.stretch,
            rest: self.rest_of_plan,
        }
    }

    /// Lets a period go by without a pull, where the problem has no `idle`.
    pub fn pass(&mut self) {
        self.history.periods += 1;
        self.ledger.hold(self.problem.prices.income().into(), 0);
    }

    #[inline]
    pub fn pay(&mut self, held: Units, bill: Units) {
        self.ledger.settle(held, bill);
    }

    /// Takes in bills that are given in money. A mean above the cap counts as the cap.
    #[inline]
    pub fn learn_bills(&mut self, arm: ArmId, bills: Summary) {
        if !self.problem.prices.is_billed(arm) {
            return;
        }
        let cap = self.problem.caps[arm];
        let count = bills.count as f64;
        let sum = (count - bills.sum / cap).max(0.0);
        // Rebates from 0 to 1 cannot be spread more widely than this.
        let widest = sum * (1.0 - sum / count);
        let rebates = Summary {
            count: bills.count,
            sum,
            squared_deviations: (bills.squared_deviations / (cap * cap)).min(widest),
        };
        self.learn_rebates(arm, rebates);
    }

    /// Frees the hold of a pull that never happened.
    pub fn cancel(&mut self, arm: Option<ArmId>, held: Units) {
        self.ledger.settle(held, 0);
        if let Some(arm) = arm {
            self.history.pulls[arm] -= 1.0;
        }
    }

    // The rest serves the simulator's leaps. Within a fence the policy's decisions are known, so
    // the simulator makes them in its place.

    #[inline(always)]
    pub(super) fn batch(&mut self) -> Option<&mut Batch> {
        self.state.batch()
    }

    #[inline(always)]
    pub(super) fn fence(&mut self) -> Option<Fence> {
        let view = view(&self.problem, &self.history, &self.ledger);
        self.state.fence(&view)
    }

    #[inline(always)]
    pub(super) fn cost_of_fence(&self) -> u64 {
        self.state.cost_of_fence()
    }

    #[inline(always)]
    pub(super) fn count_repeats(&mut self, repeats: u64) {
        self.state.count_repeats(repeats);
    }

    /// Like [`Self::decide`], but makes the decision that the fence promised.
    #[inline(always)]
    pub(super) fn decide_as_promised(&mut self, mode: PlayMode, basis: Basis) -> Decision {
        let view = view(&self.problem, &self.history, &self.ledger);
        mode.play(basis, &view, &mut self.stream)
    }

    /// Issues these pulls with no plan. That is also the quick way to issue a plan of one pull.
    #[inline(always)]
    pub fn issue_stretch(&mut self, Stretch { arm, pulls }: Stretch) -> Ticket {
        self.history.add_pulls(arm, pulls);
        let prices = &self.problem.prices;
        let income = Units::from(prices.income()) * Units::from(pulls);
        let held = income - Units::from(prices.surplus(arm)) * Units::from(pulls);
        self.ledger.hold(income, held);
        Ticket { arm, pulls, held }
    }

    /// Like [`Self::settle`], for the sum of many bills. `spread` is the sum of their rebates'
    /// squared deviations.
    #[inline]
    pub(super) fn settle_sum(&mut self, ticket: Ticket, bills: Units, spread: f64) {
        let Ticket { arm, pulls, held } = ticket;
        self.ledger.settle(held, bills);
        if self.problem.prices.is_billed(arm) {
            let cap = self.problem.prices.cap_in_units(arm) as f64;
            let rebates = Summary {
                count: pulls,
                sum: (pulls as f64 - units_as_float(bills) / cap).max(0.0),
                squared_deviations: spread,
            };
            self.learn_rebates(arm, rebates);
        }
    }

    pub(super) fn policy_stream(&mut self) -> &mut Stream {
        &mut self.stream
    }
}

/// This takes the fields one by one, so that the policy's state can be borrowed at the same time.
#[inline(always)]
fn view<'a>(problem: &'a Problem, history: &'a History, ledger: &Ledger) -> View<'a> {
    View {
        problem,
        history,
        balance: ledger.spendable(),
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::{
        Budget, Family, Fraction, PerArm, Precision, Price, Prices, printed_decimal,
    };
    use crate::policy::{Pace, Thrifty};

    /// The chances of a bill of 1 and of a reward of 1, with `idle` first. At 0.5 a period, the
    /// optimum mixes the first two real arms and earns 0.6.
    const ARMS: [(f64, f64); 5] = [(0.0, 0.0), (0.2, 0.3), (0.8, 0.9), (0.5, 0.2), (0.9, 0.6)];

    /// The mean regret of `thrifty` when it is told no horizon, and gets only some of its rewards.
    fn regret_with_no_horizon(periods: u64, share_graded: f64) -> f64 {
        const RUNS: u64 = 8;
        let budget = Budget::per_period(printed_decimal(0.5));
        let prices = Prices::new(
            &budget,
            &vec![Price::UpTo(Fraction::ONE); 4],
            Precision::Simulated,
        )
        .unwrap();
        let mut families = PerArm::filled(Family::BERNOULLI, ARMS.len());
        families[ArmId::CHEAPEST] = Family::Constant;
        let problem = Arc::new(Problem::new(
            Arc::new(prices),
            families,
            None,
            Pace::Leaping,
        ));

        let world = &mut Stream::seed_from_u64(RUNS);
        let mut regret = 0.0;
        for run in 0..RUNS {
            let mut agent = Agent::new(&Thrifty, problem.clone(), Stream::seed_from_u64(run));
            while agent.history.periods < periods {
                let Some(ticket) = agent.issue(1) else {
                    let plan = agent.decide().unwrap().plan;
                    agent.adopt(plan);
                    continue;
                };
                let arm = ticket.arm;
                let (mean_bill, mean) = ARMS[arm.rank()];
                let bill = ticket.held() * Units::from(world.random_bool(mean_bill));
                agent.settle(ticket, bill);
                if world.random_bool(share_graded) {
                    agent.observe(arm, Summary::of_one(world.random_bool(mean).into()));
                }
                // Money is worth 1 at the optimum, so this is the arm's distance below its line.
                regret += 0.1 + mean_bill - mean;
            }
            assert_eq!(agent.ledger.lowest_balance(), 0);
        }
        regret / RUNS as f64
    }

    #[test]
    fn with_no_horizon_the_regret_of_thrifty_grows_slowly() {
        let short = regret_with_no_horizon(3_000, 1.0);
        let long = regret_with_no_horizon(300_000, 1.0);
        assert!(long < 4.0 * short, "{short} and then {long}");
    }

    #[test]
    fn thrifty_learns_though_most_rewards_never_come() {
        // Spreading the pulls evenly would lose 20,000.
        let regret = regret_with_no_horizon(100_000, 0.02);
        assert!(regret < 2_000.0, "{regret}");
    }
}
