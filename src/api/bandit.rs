//! A policy at work on real rewards, with no simulator.

use std::fmt;
use std::sync::Arc;

use crate::interpret::lone_policy;
use crate::model::{
    Budget, DeclaredId, Family, Fraction, MAX_ARMS, MAX_HORIZON, MAX_SIZE, Price, PriceFault,
    Prices, Summary, printed_decimal,
};
use crate::policy::{Pace, PolicyState, Problem, Unmet, Usage, View};
use crate::simulation::{Agent, Ticket, policy_stream};
use crate::text::grouped;

/// Chooses among paid options for real, and never overspends. It runs the code that is
/// simulated.
///
/// Ask which arm to pull, pull it, and report the reward. Arms are numbered from 0 as they
/// were added.
///
/// ```
/// use banditsim::{Bandit, Family};
///
/// let mut bandit = Bandit::builder(1_000)
///     .budget(0.02)
///     .arm(0.005, Family::BERNOULLI)
///     .arm(0.05, Family::BERNOULLI)
///     .start("thrifty")?;
///
/// for request in 0..1_000 {
///     let arm = bandit.choose()?;
///     let succeeded = arm == 1 || request % 2 == 0;
///     bandit.report(arm, f64::from(succeeded))?;
///     assert!(bandit.balance() >= 0.0);
/// }
/// assert!(bandit.pulls()[1] > 300);
/// # Ok::<(), banditsim::BanditError>(())
/// ```
pub struct Bandit {
    agent: Box<Agent<dyn PolicyState>>,
    /// The pull that has been chosen, and whose reward has not been reported yet.
    open_ticket: Option<Ticket>,
}

/// The costs, the budget and the reward families of a [`Bandit`].
///
/// Amounts count as the decimals that they print as, so three pulls at 0.1 cost exactly 0.3.
#[derive(Clone, Debug)]
#[must_use]
pub struct BanditBuilder {
    horizon: u64,
    budget: Option<f64>,
    arms: Vec<(f64, Family)>,
    seed: u64,
}

/// A wrong call. It leaves the [`Bandit`] as it was.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BanditError {
    /// The costs, the budget, a family or the horizon make no sense.
    #[error("{0}")]
    Setup(String),
    /// The policy cannot be read, cannot be used for real, or has a formula that fails.
    #[error("{0}")]
    Policy(String),
    /// A reward was reported for an arm other than the one just chosen.
    #[error("arm {0} is not awaiting a reward: call `choose`, and report on the arm that it gives")]
    NotChosen(usize),
    /// The reward is not one that the arm's family has.
    #[error("{reward} is not a possible reward of arm {arm}, whose family is {family:?}")]
    Reward {
        /// The arm.
        arm: usize,
        /// What was reported.
        reward: f64,
        /// What was declared.
        family: Family,
    },
    /// Every period of the horizon has been played.
    #[error("the horizon has been reached")]
    Finished,
}

impl BanditBuilder {
    /// The money that each period brings. What is not spent carries over. Without a budget,
    /// spending is free.
    pub fn budget(self, budget: f64) -> Self {
        Self {
            budget: Some(budget),
            ..self
        }
    }

    /// Adds an arm.
    pub fn arm(mut self, cost: f64, family: Family) -> Self {
        self.arms.push((cost, family));
        self
    }

    /// Fixes the policy's own random choices. It is 1 unless set.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Starts a policy, written as in a scenario: `"thrifty"` or `"sbp(b = 3)"`.
    pub fn start(self, policy: &str) -> Result<Bandit, BanditError> {
        let prices = self.checked_prices().map_err(BanditError::Setup)?;
        let spec = lone_policy(policy, self.horizon)
            .map_err(|error| BanditError::Policy(format!("{}: {}", error.message, error.help)))?;
        let family_of = |arm| {
            let (_, family) = self.arms[prices.declared_id(arm).0];
            family
        };
        let families = prices.arms().map(family_of).collect();
        if let Err(unmet) = spec.requirements().check(&prices, &families, Usage::Live) {
            let reason = match unmet {
                Unmet::TrueOptimum => "needs the true means",
                Unmet::Credit => "does not keep the budget",
                Unmet::FixedCosts => "needs fixed costs and no opening money",
                Unmet::BoundedRewards { .. } => "needs rewards within a known range",
                Unmet::SamplingBlock => {
                    "must save for the dear arms, but no arm costs less than the budget"
                }
            };
            return Err(BanditError::Policy(format!("`{policy}` {reason}")));
        }

        let problem = Problem::new(
            Arc::new(prices),
            families,
            Some(self.horizon),
            Pace::Leaping,
        );
        Ok(Bandit {
            agent: spec.agent(problem, policy_stream(self.seed, 0)),
            open_ticket: None,
        })
    }

    /// Checks all that the builder has been given, and words what is wrong with it.
    fn checked_prices(&self) -> Result<Prices, String> {
        if !(1..=MAX_HORIZON).contains(&self.horizon) {
            return Err(format!(
                "the horizon must be from 1 to {}",
                grouped(MAX_HORIZON)
            ));
        }
        if !(1..=MAX_ARMS).contains(&self.arms.len()) {
            return Err(format!(
                "there must be from 1 to {} arms",
                grouped(MAX_ARMS as u64)
            ));
        }
        let mut costs = Vec::new();
        for &(cost, family) in &self.arms {
            if !family.is_sound() {
                return Err(format!(
                    "{family:?} has no rewards to tell apart, or too large ones"
                ));
            }
            costs.push(Price::Fixed(exact_amount(cost)?));
        }
        let budget = match self.budget {
            Some(income) => Budget::per_period(exact_amount(income)?),
            None => Budget::Unlimited,
        };
        Prices::new(&budget, &costs).map_err(|fault| match fault {
            PriceFault::NothingAffordable { .. } | PriceFault::NeverSafe { .. } => {
                "every arm costs more than the budget".into()
            }
            PriceFault::OpeningTooLarge => "the opening is too many times the costs".into(),
            PriceFault::TooFine {
                dearest: DeclaredId(arm),
            } => {
                format!("arm {arm} costs too many times the budget for amounts with so many digits")
            }
        })
    }
}

/// The decimal that a float prints as.
fn exact_amount(value: f64) -> Result<Fraction, String> {
    if !(0.0..=MAX_SIZE).contains(&value) {
        return Err(format!(
            "an amount must be from 0 to 1e100, but one is {value}"
        ));
    }
    Ok(printed_decimal(value))
}

impl Bandit {
    /// Begins a bandit that will play `horizon` periods, one pull in each.
    pub fn builder(horizon: u64) -> BanditBuilder {
        BanditBuilder {
            horizon,
            budget: None,
            arms: Vec::new(),
            seed: 1,
        }
    }

    /// The arm to pull now. It stays the same until its reward is reported.
    pub fn choose(&mut self) -> Result<usize, BanditError> {
        let ticket = match self.open_ticket.take() {
            Some(ticket) => ticket,
            None => self.issue()?,
        };
        let DeclaredId(arm) = self.agent.view().problem.prices.declared_id(ticket.arm);
        self.open_ticket = Some(ticket);
        Ok(arm)
    }

    fn issue(&mut self) -> Result<Ticket, BanditError> {
        if self.agent.view().periods_left() == 0 {
            return Err(BanditError::Finished);
        }
        loop {
            if let Some(ticket) = self.agent.issue(1) {
                return Ok(ticket);
            }
            let decision = self.agent.decide().map_err(|error| {
                let prices = &self.agent.view().problem.prices;
                let message = error.describe(|arm| format!("arm {}", prices.declared_id(arm).0));
                BanditError::Policy(message)
            })?;
            self.agent.adopt(decision.plan);
        }
    }

    /// Pays for the pull of the arm just chosen, and learns from its reward.
    pub fn report(&mut self, arm: usize, reward: f64) -> Result<(), BanditError> {
        let View {
            problem, history, ..
        } = self.agent.view();
        let is_for_arm =
            |ticket: &mut Ticket| problem.prices.declared_id(ticket.arm) == DeclaredId(arm);
        let ticket = self
            .open_ticket
            .take_if(is_for_arm)
            .ok_or(BanditError::NotChosen(arm))?;
        let id = ticket.arm;

        let family = problem.families[id];
        let constant_has_changed = family == Family::Constant
            && history.rewards.seen[id] > 0.0
            && history.rewards.means[id] != reward;
        if !family.admits(reward) || constant_has_changed {
            self.open_ticket = Some(ticket);
            return Err(BanditError::Reward {
                arm,
                reward,
                family,
            });
        }
        let bill = ticket.held();
        self.agent.settle(ticket, bill);
        self.agent.observe(id, Summary::of_one(reward));
        Ok(())
    }

    /// The budget of the periods so far, less what their pulls cost. It is never negative.
    pub fn balance(&self) -> f64 {
        let View {
            problem, balance, ..
        } = self.agent.view();
        // A period counts once its reward has been reported.
        let of_open_period = self
            .open_ticket
            .as_ref()
            .map_or(0, |ticket| problem.prices.surplus(ticket.arm));
        problem.money(balance - i128::from(of_open_period))
    }

    /// How many rewards each arm has had reported.
    pub fn pulls(&self) -> Vec<u64> {
        let View {
            problem, history, ..
        } = self.agent.view();
        let arms = problem.prices.as_declared().iter();
        arms.map(|&arm| history.rewards.seen[arm] as u64).collect()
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
