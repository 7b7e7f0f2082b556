//! A policy at work on real bills and rewards, with no simulator, and the builder that sets it up.

use std::fmt;
use std::ops::ControlFlow;
#[cfg(feature = "store")]
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
#[cfg(feature = "store")]
use std::time::Duration;

use super::Scenario;
use crate::live::{
    Amount, ArmSetup, BanditError, Funds, Launch, Pull, Receipt, Record, Service, Setup, Status,
    Ticket,
};
use crate::model::{Family, MAX_ARMS, MAX_HORIZON, MAX_SIZE, Summary, printed_decimal};
use crate::text::grouped;

/// Chooses among paid options for real, and never overspends. It runs the code that is simulated.
///
/// Take a [`Ticket`], pull its arm, and record the bill and the reward whenever they come. Any
/// number of tickets may be open, and threads may share one bandit.
///
/// ```
/// use banditsim::{Bandit, Family};
///
/// let bandit = Bandit::builder(None)
///     .budget(0.02)
///     .arm(0.005, Family::BERNOULLI)
///     .billed_arm(0.1, Family::BERNOULLI)
///     .start("thrifty")?;
///
/// for request in 0..1_000 {
///     let ticket = bandit.issue()?;
///     let is_large = ticket.arm == Some(1);
///     let bill = if is_large { 0.05 } else { 0.005 };
///     let succeeded = is_large || request % 2 == 0;
///     bandit.record(ticket.id, bill, f64::from(succeeded))?;
/// }
/// let status = bandit.status()?;
/// assert!(status.spent <= 20.0 && status.arms[1].pulls > 300);
/// # Ok::<(), banditsim::BanditError>(())
/// ```
pub struct Bandit {
    service: Mutex<Service>,
    /// The ticket that [`Self::choose`] gave, until its reward is reported.
    chosen: Option<Ticket>,
}

impl Bandit {
    /// Begins a bandit in memory. The horizon is the periods to plan for, or `None`. Only a total
    /// budget stops there.
    pub fn builder(horizon: impl Into<Option<u64>>) -> BanditBuilder {
        BanditBuilder::new(horizon.into())
    }

    /// Starts the one policy of a scenario, in memory. A log's rows are its first observations.
    pub fn load(scenario: &Scenario) -> Result<Self, BanditError> {
        Ok(Self::new(Service::in_memory(&scenario.launch()?)?))
    }

    /// Like [`Self::load`], with the state in a store that outlasts the process and that others may
    /// share. A store that exists takes on the scenario's arms, budget and policy. It keeps its
    /// money, its tickets and what it has seen of each arm, by name.
    #[cfg(feature = "store")]
    pub fn start(store: impl AsRef<Path>, scenario: &Scenario) -> Result<Self, BanditError> {
        Ok(Self::new(Service::start(
            store.as_ref(),
            &scenario.launch()?,
        )?))
    }

    /// Opens a store that has been started.
    #[cfg(feature = "store")]
    pub fn open(store: impl AsRef<Path>) -> Result<Self, BanditError> {
        Ok(Self::new(Service::open(store.as_ref())?))
    }

    /// Makes `calls` wait about this long for a store that another program has locked, and not the
    /// usual ten seconds. A call that finds it locked has changed nothing, and may be made again.
    #[cfg(feature = "store")]
    pub fn with_patience<T>(patience: Duration, calls: impl FnOnce() -> T) -> T {
        crate::live::with_patience(patience, calls)
    }

    fn new(service: Service) -> Self {
        Self {
            service: Mutex::new(service),
            chosen: None,
        }
    }

    fn service(&self) -> MutexGuard<'_, Service> {
        self.service.lock().expect("no earlier call has panicked")
    }

    /// Starts a period, and holds the cap of the arm that is to be pulled in it.
    pub fn issue(&self) -> Result<Ticket, BanditError> {
        self.service().issue()
    }

    /// Issues `count` tickets in one transaction. There are fewer only if a total runs out, or a
    /// formula fails, after the first.
    pub fn issue_many(&self, count: usize) -> Result<Vec<Ticket>, BanditError> {
        let (tickets, _) = self.service().issue_many(count)?;
        Ok(tickets)
    }

    /// Takes a ticket's bill, its reward or both. The bill replaces the hold, and a fixed cost
    /// needs none. The same value again changes nothing, and another value is an error.
    pub fn record(
        &self,
        id: u64,
        bill: impl Into<Option<f64>>,
        reward: impl Into<Option<f64>>,
    ) -> Result<Receipt, BanditError> {
        self.service().record(Record {
            id,
            bill: bill.into(),
            reward: reward.into(),
        })
    }

    /// Takes all of the records, or none of them.
    pub fn record_all(&self, records: &[Record]) -> Result<Vec<Receipt>, BanditError> {
        self.service().record_all(records)
    }

    /// Says that a ticket's pull never happened, which frees its hold. Its period still counts.
    pub fn cancel(&self, id: u64) -> Result<(), BanditError> {
        self.service().cancel(&[id])
    }

    /// The money, the open tickets, and each arm's pulls and means.
    pub fn status(&self) -> Result<Status, BanditError> {
        self.service().status()
    }

    /// Shows `take` each pull in order, until it breaks off. It must not call this bandit. In
    /// memory, a closed ticket is dropped once 2^20 more have been issued.
    pub fn log(&self, mut take: impl FnMut(Pull) -> ControlFlow<()>) -> Result<(), BanditError> {
        self.service().log(&mut take)
    }

    /// The arm to pull now, for one pull at a time. It stays the same until its reward is reported.
    /// The number after the last arm's means that none is to be pulled, and its reward is 0.
    pub fn choose(&mut self) -> Result<usize, BanditError> {
        let ticket = match self.chosen.take() {
            Some(ticket) => ticket,
            None => self.issue()?,
        };
        let arm = self.number_of(&ticket);
        self.chosen = Some(ticket);
        Ok(arm)
    }

    /// Learns from the reward of the arm just chosen, and pays its cost. An arm whose bills vary
    /// is charged its cap, so use [`Self::record`] for those.
    pub fn report(&mut self, arm: usize, reward: f64) -> Result<(), BanditError> {
        let chosen = self.chosen.as_ref();
        let ticket = chosen.filter(|ticket| self.number_of(ticket) == arm);
        let id = ticket.ok_or(BanditError::NotChosen(arm))?.id;
        let cap = self.service().desk().cap_of(arm);
        self.record(id, cap, reward)?;
        self.chosen = None;
        Ok(())
    }

    fn number_of(&self, ticket: &Ticket) -> usize {
        let arms = || self.service().desk().setup().arms.len();
        ticket.arm.unwrap_or_else(arms)
    }

    /// The money so far less the bills, as of this bandit's last call. A period that
    /// [`Self::choose`] began counts once its reward is reported.
    pub fn balance(&self) -> f64 {
        self.service().desk().balance(self.chosen.is_some().into())
    }

    /// How many rewards each arm has had recorded, as of this bandit's last call.
    pub fn pulls(&self) -> Vec<u64> {
        let service = self.service();
        let arms = service.desk().status(None).arms;
        let declared = arms.iter().filter(|arm| arm.cap.is_some());
        declared.map(|arm| arm.rewards).collect()
    }
}

impl fmt::Debug for Bandit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Bandit")
            .field("pulls", &self.pulls())
            .field("balance", &self.balance())
            .finish_non_exhaustive()
    }
}

/// The costs, the budget and the reward families of a [`Bandit`].
///
/// Amounts count as the decimals that they print as, so three pulls at 0.1 cost exactly 0.3. Arms
/// are numbered from 0 as they are added, and their names are those numbers.
#[derive(Clone, Debug)]
#[must_use]
pub struct BanditBuilder {
    horizon: Option<u64>,
    income: Option<f64>,
    opening: Option<f64>,
    arms: Vec<AddedArm>,
    seed: u64,
}

#[derive(Clone, Copy, Debug)]
struct AddedArm {
    cap: f64,
    is_billed: bool,
    family: Family,
}

impl BanditBuilder {
    fn new(horizon: Option<u64>) -> Self {
        Self {
            horizon,
            income: None,
            opening: None,
            arms: Vec::new(),
            seed: 1,
        }
    }

    /// The money that each period brings. What is not spent carries over. With neither a budget
    /// nor an opening, spending is free.
    pub fn budget(mut self, budget: f64) -> Self {
        self.income = Some(budget);
        self
    }

    /// The money at the start. Without a [`budget`](Self::budget) it is a total, which is spread
    /// over the horizon if there is one, and otherwise spent until it is gone.
    pub fn opening(mut self, opening: f64) -> Self {
        self.opening = Some(opening);
        self
    }

    /// Adds an arm with a fixed cost.
    pub fn arm(self, cost: f64, family: Family) -> Self {
        self.with_arm(cost, false, family)
    }

    /// Adds an arm whose bills vary, up to `cap`.
    pub fn billed_arm(self, cap: f64, family: Family) -> Self {
        self.with_arm(cap, true, family)
    }

    fn with_arm(mut self, cap: f64, is_billed: bool, family: Family) -> Self {
        self.arms.push(AddedArm {
            cap,
            is_billed,
            family,
        });
        self
    }

    /// Fixes the policy's own random choices. It is 1 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Starts a policy, written as in a scenario: `"thrifty"` or `"sbp(b = 3)"`.
    pub fn start(self, policy: &str) -> Result<Bandit, BanditError> {
        let setup = self.setup(policy).map_err(BanditError::Setup)?;
        let logged = vec![[Summary::default(); 2]; setup.arms.len()];
        Ok(Bandit::new(Service::in_memory(&Launch { setup, logged })?))
    }

    /// Checks all that the builder has been given, and words what is wrong with it.
    fn setup(&self, policy: &str) -> Result<Setup, String> {
        if self
            .horizon
            .is_some_and(|horizon| !(1..=MAX_HORIZON).contains(&horizon))
        {
            let most = grouped(MAX_HORIZON);
            return Err(format!("the horizon must be from 1 to {most}"));
        }
        if !(1..=MAX_ARMS).contains(&self.arms.len()) {
            let most = grouped(MAX_ARMS as u64);
            return Err(format!("there must be from 1 to {most} arms"));
        }
        let mut arms = Vec::new();
        for (number, arm) in self.arms.iter().enumerate() {
            let family = arm.family;
            if !family.is_sound() {
                return Err(format!(
                    "{family:?} has no rewards to tell apart, or too large ones"
                ));
            }
            arms.push(ArmSetup {
                name: number.to_string(),
                cap: exact_amount(arm.cap)?,
                is_billed: arm.is_billed,
                family,
                may_widen: false,
            });
        }
        let funds = Funds {
            income: exact_amount(self.income.unwrap_or(0.0))?,
            opening: exact_amount(self.opening.unwrap_or(0.0))?,
        };
        Ok(Setup {
            funds: self.income.or(self.opening).map(|_| funds),
            horizon: self.horizon,
            arms,
            outliers: None,
            policy: policy.into(),
            seed: self.seed,
        })
    }
}

fn exact_amount(value: f64) -> Result<Amount, String> {
    if !(0.0..=MAX_SIZE).contains(&value) {
        return Err(format!(
            "an amount must be from 0 to 1e100, but one is {value}"
        ));
    }
    Ok(Amount(printed_decimal(value)))
}
