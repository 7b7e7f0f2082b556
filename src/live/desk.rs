//! Chooses each ticket's arm, and keeps the agent and the book up to date as tickets change.
//!
//! What a policy remembers is never stored. Now and then it is started afresh from a [`Snapshot`],
//! at moments that depend on the changes alone. So any process that takes the last snapshot and
//! goes through the changes since has the same policy, in the same state.

use std::sync::Arc;

use super::book::{Book, Snapshot};
use super::money::MoneyUnit;
use super::problem::{check_requirements, problem, widened};
use super::setup::Setup;
use super::ticket::{ArmKey, Entry, Record, Ticket};
use super::{ArmStatus, BanditError, Status};
use crate::interpret::lone_policy;
use crate::model::{Arm, ArmId, DeclaredId, Family, MAX_HORIZON, Regime, Summary, Units};
use crate::policy::{PolicyState, Stretch};
use crate::simulation::{Agent, AnyPolicySpec, Ledger, UnfinishedPlan, policy_stream};

/// The policy starts afresh after this many changes, and this many more for each arm.
const CHANGES_BETWEEN_STARTS: u64 = 1_000;
const CHANGES_PER_ARM: u64 = 16;

pub struct Desk {
    setup: Setup,
    book: Book,
    spec: Arc<dyn AnyPolicySpec>,
    agent: Box<Agent<dyn PolicyState>>,
    /// What goes with each arm of the book.
    arms: Vec<KnownArm>,
    /// The keys of the arms as they are now declared.
    keys: Vec<ArmKey>,
    idle_name: Arc<str>,
    unit: MoneyUnit,
    /// How many changes there had been when the policy started.
    started_at: u64,
    /// Whether a reward has come that the policy was told could not.
    has_outgrown_family: bool,
}

struct KnownArm {
    name: Arc<str>,
    /// An arm that has been removed has none.
    id: Option<ArmId>,
}

impl Desk {
    /// `last` is the desk that this one follows, whose policy need not be read again.
    pub fn new(snapshot: Snapshot, last: Option<&Self>) -> Result<Self, BanditError> {
        let Snapshot {
            setup,
            book,
            balance,
            held,
            plan,
        } = snapshot;
        let spec = match last {
            Some(last) if last.setup.policy == setup.policy => Arc::clone(&last.spec),
            _ => lone_policy(&setup.policy, MAX_HORIZON).map_err(|error| {
                BanditError::Policy(format!("{}: {}", error.message, error.help))
            })?,
        };
        let keys = book.keys_of(&setup);
        let pages: Vec<_> = keys.iter().map(|key| &book.arms[key.0]).collect();
        let problem = problem(&setup, &book, &pages)?;
        check_requirements(&*spec, &problem, &setup.policy)?;

        let mut arms = Vec::with_capacity(book.arms.len());
        for arm in &book.arms {
            arms.push(KnownArm {
                name: arm.name.as_str().into(),
                id: None,
            });
        }
        for (position, key) in keys.iter().enumerate() {
            arms[key.0].id = problem.prices.arm_id(DeclaredId(position));
        }

        // The first start draws as the first simulated run does.
        let stream = policy_stream(setup.seed, book.changes);
        let mut desk = Self {
            unit: MoneyUnit::new(&book.unit.0),
            started_at: book.changes,
            has_outgrown_family: false,
            agent: spec.agent(problem, stream),
            idle_name: Arm::IDLE_NAME.into(),
            setup,
            book,
            spec,
            arms,
            keys,
        };
        desk.recall(Ledger::holding(balance, held), plan);
        Ok(desk)
    }

    /// Tells a new agent all that the book knows. Logged rows count as periods, so that a policy's
    /// clock agrees with its counts.
    fn recall(&mut self, ledger: Ledger, plan: Option<UnfinishedPlan>) {
        let periods = self.book.periods + self.book.logged_rows();
        self.agent
            .resume(ledger, periods, self.book.decisions, plan);
        for (arm, known) in self.book.arms.iter().zip(&self.arms) {
            let Some(id) = known.id else { continue };
            self.agent.recall_pulls(id, arm.logged_rows + arm.pulls);
            if arm.rewards.count > 0 {
                self.agent.observe(id, arm.rewards);
            }
            if arm.bills.count > 0 {
                self.agent.learn_bills(id, arm.bills);
            }
        }
    }

    pub fn snapshot(&self) -> Snapshot {
        let ledger = self.agent.ledger();
        Snapshot {
            setup: self.setup.clone(),
            book: self.book.clone(),
            balance: ledger.balance(),
            held: ledger.held(),
            plan: Some(self.agent.unfinished_plan()),
        }
    }

    /// Whether the policy should now start afresh.
    #[inline]
    pub fn is_start_due(&self) -> bool {
        let has_outlasted_horizon = self.agent.view().problem.horizon.is_some()
            && self.setup.horizon_after(self.book.periods).is_none();
        let wait = CHANGES_BETWEEN_STARTS + CHANGES_PER_ARM * self.arms.len() as u64;
        has_outlasted_horizon
            || self.has_outgrown_family
            || self.book.changes >= self.started_at + wait
    }

    pub fn started_at(&self) -> u64 {
        self.started_at
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    pub fn name_of(&self, key: ArmKey) -> &Arc<str> {
        &self.arms[key.0].name
    }

    /// Decides on the next ticket. It is not issued until it is passed to [`Self::apply`].
    #[inline]
    pub fn choose(&mut self, issued_at: i64) -> Result<(Ticket, Entry), BanditError> {
        let arm = self.next_arm()?;
        let problem = self.agent.view().problem;
        let mut ticket = Ticket {
            id: self.book.periods + 1,
            arm: None,
            name: Arc::clone(&self.idle_name),
        };
        let mut entry = Entry {
            arm: None,
            issued_at,
            cap: 0.0,
            is_fixed: true,
            hold: 0,
            bill: None,
            reward: None,
            is_cancelled: false,
        };
        if let Some(arm) = arm.filter(|&arm| Some(arm) != problem.prices.idle()) {
            let DeclaredId(position) = problem.prices.declared_id(arm);
            let key = self.keys[position];
            ticket.arm = Some(position);
            ticket.name = Arc::clone(self.name_of(key));
            entry.arm = Some(key);
            entry.cap = problem.caps[arm];
            entry.is_fixed = !self.setup.arms[position].is_billed;
            entry.hold = problem.prices.cap_in_units(arm).into();
        }
        Ok((ticket, entry))
    }

    /// There is no arm while the rest of a total is held and may yet come back, or if only a period
    /// without a pull can pay off a debt.
    #[inline]
    fn next_arm(&mut self) -> Result<Option<ArmId>, BanditError> {
        let view = self.agent.view();
        let horizon = self.setup.horizon_after(self.book.periods);
        if self.book.periods >= horizon.unwrap_or(MAX_HORIZON) {
            return Err(BanditError::Finished);
        }
        if view.problem.regime == Regime::UntilGone && !view.affords(ArmId::CHEAPEST) {
            let lowest_cap = view.problem.prices.cap_in_units(ArmId::CHEAPEST);
            if self.agent.ledger().balance() < lowest_cap.into() {
                return Err(BanditError::Finished);
            }
            return Ok(None);
        }
        // Only a bill above its cap leaves a debt. The cheapest arm pays it off soonest.
        if view.balance < 0 {
            let prices = &view.problem.prices;
            let spends_all_income = prices.income() > 0
                && prices.surplus(ArmId::CHEAPEST) == 0
                && !prices.is_billed(ArmId::CHEAPEST);
            return Ok((!spends_all_income).then_some(ArmId::CHEAPEST));
        }
        // Such a bill may also have taken money that the plan counted on.
        let planned = self.agent.take_planned_arm();
        if planned.is_some_and(|arm| self.agent.view().affords(arm)) {
            return Ok(planned);
        }
        let arm = self.first_arm_of_new_plan()?;
        // The budget is kept here, whatever the policy says.
        let is_safe = self.agent.view().affords(arm);
        Ok(Some(if is_safe { arm } else { ArmId::CHEAPEST }))
    }

    #[inline]
    fn first_arm_of_new_plan(&mut self) -> Result<ArmId, BanditError> {
        loop {
            let decision = self.agent.decide().map_err(|error| {
                let prices = &self.agent.view().problem.prices;
                let name = |arm| match self.setup.arms.get(prices.declared_id(arm).0) {
                    Some(arm) => &arm.name,
                    None => Arm::IDLE_NAME,
                };
                BanditError::Policy(error.describe(|arm| format!("arm {}", name(arm))))
            })?;
            self.book.decisions += 1;
            self.agent.adopt(decision.plan);
            if let Some(arm) = self.agent.take_planned_arm() {
                return Ok(arm);
            }
        }
    }

    /// Checks the values of a record for this entry.
    #[inline]
    pub fn check(&self, entry: &Entry, record: Record) -> Result<(), BanditError> {
        if let Some(bill) = record.bill
            && !self.unit.admits(bill)
        {
            return Err(BanditError::Bill(bill));
        }
        let (Some(reward), Some(key)) = (record.reward, entry.arm) else {
            return Ok(());
        };
        let prices = &self.agent.view().problem.prices;
        let family = match self.arms[key.0].id {
            Some(id) => self.setup.arms[prices.declared_id(id).0].admitted_family(),
            None => Family::Unbounded,
        };
        let arm = &self.book.arms[key.0];
        let is_new = |[low, high]: [f64; 2]| reward < low || reward > high;
        let constant_has_changed =
            family == Family::Constant && arm.reward_range.is_some_and(is_new);
        if family.admits(reward) && !constant_has_changed {
            return Ok(());
        }
        Err(BanditError::Reward {
            arm: key.0,
            name: arm.name.clone(),
            reward,
            family,
        })
    }

    /// Books one change of a ticket. A ticket that is being issued has nothing `before`.
    #[inline]
    pub fn apply(&mut self, before: Option<&Entry>, after: &Entry) {
        self.book.changes += 1;
        let Some(before) = before else {
            return self.issue(after);
        };
        let Some(key) = after.arm else { return };
        self.book.open -= u64::from(before.is_open() && !after.is_open());
        self.book.over_cap += u64::from(after.is_over_cap() && !before.is_over_cap());
        if after.is_cancelled {
            self.book.arms[key.0].pulls -= 1;
            return self.agent.cancel(self.arms[key.0].id, before.hold);
        }
        if after.paid() != before.paid() {
            self.pay(key, before, after);
        }
        if let (None, Some(reward)) = (before.reward, after.reward) {
            self.observe(key, reward);
        }
    }

    #[inline]
    fn observe(&mut self, key: ArmKey, reward: f64) {
        let arm = &mut self.book.arms[key.0];
        let has_new_range = arm.add_reward(reward);
        let Some(id) = self.arms[key.0].id else {
            return;
        };
        let family = self.agent.view().problem.families[id];
        if has_new_range && widened(family, arm) != family {
            self.has_outgrown_family = true;
        } else {
            self.agent.observe(id, Summary::of_one(reward));
        }
    }

    #[inline]
    fn issue(&mut self, entry: &Entry) {
        self.book.periods += 1;
        let arm = match entry.arm {
            Some(key) => {
                self.book.open += 1;
                self.book.arms[key.0].pulls += 1;
                self.arms[key.0].id
            }
            None => {
                self.book.idle += 1;
                self.agent.view().problem.prices.idle()
            }
        };
        let Some(arm) = arm else {
            return self.agent.pass();
        };
        // The entry stands in for the agent's ticket, as it may outlive this agent.
        let _ticket = self.agent.issue_stretch(Stretch::one(arm));
    }

    /// A fixed cost that a reward has paid may still be corrected by a bill.
    #[inline]
    fn pay(&mut self, key: ArmKey, before: &Entry, after: &Entry) {
        let bill = after.paid().unwrap_or(0.0);
        let in_units = |money| self.unit.units_rounded_up(money);
        let released = if before.is_holding() { before.hold } else { 0 };
        let amount = match before.paid() {
            Some(assumed) => in_units(bill) - in_units(assumed),
            None if released == 0 || after.is_over_cap() => in_units(bill),
            // The hold is the exact cap, which a float may not be.
            None if bill == after.cap => released,
            None => in_units(bill).min(released),
        };
        if self.setup.funds.is_some() {
            self.agent.pay(released, amount);
        }
        let arm = &mut self.book.arms[key.0];
        arm.spent += amount;
        if let Some(assumed) = before.paid() {
            arm.bills.sum += bill - assumed;
            return;
        }
        arm.bills = arm.bills.merged(Summary::of_one(bill));
        if let Some(id) = self.arms[key.0].id {
            self.agent.learn_bills(id, Summary::of_one(bill));
        }
    }

    pub fn status(&self, oldest_open_seconds: Option<f64>) -> Status {
        let problem = self.agent.view().problem;
        let ledger = self.agent.ledger();
        let removed = (0..self.arms.len()).filter(|&key| self.arms[key].id.is_none());
        let keys = self.keys.iter().map(|key| key.0).chain(removed);
        let arm_status = |key: usize| {
            let arm = &self.book.arms[key];
            ArmStatus {
                name: arm.name.clone(),
                cap: self.arms[key].id.map(|id| problem.caps[id]),
                pulls: arm.pulls,
                rewards: arm.rewards.count - arm.logged_rows,
                logged_rows: arm.logged_rows,
                mean_reward: arm.rewards.mean(),
                mean_bill: arm.bills.mean(),
                spent: self.unit.money(arm.spent),
            }
        };
        let is_limited = self.setup.funds.is_some();
        Status {
            policy: self.setup.policy.clone(),
            periods: self.book.periods,
            balance: is_limited.then(|| self.unit.money(ledger.balance())),
            held: self.unit.money(ledger.held()),
            spent: self
                .unit
                .money(self.book.arms.iter().map(|arm| arm.spent).sum()),
            open: self.book.open,
            oldest_open_seconds,
            idle: self.book.idle,
            over_cap: self.book.over_cap,
            arms: keys.map(arm_status).collect(),
        }
    }

    /// The cap of the arm that is now declared at this position, if there is one.
    pub fn cap_of(&self, position: usize) -> Option<f64> {
        let id = self.arms[self.keys.get(position)?.0].id?;
        Some(self.agent.view().problem.caps[id])
    }

    /// The balance, without the income of the last `unfinished_periods`.
    pub fn balance(&self, unfinished_periods: u64) -> f64 {
        let income = Units::from(self.agent.view().problem.prices.income());
        self.unit
            .money(self.agent.ledger().balance() - income * Units::from(unfinished_periods))
    }
}
