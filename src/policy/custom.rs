//! The public `Policy` trait, and the adapter that makes a user's policy one of ours.

use rand::RngExt;

use super::pacing::arm_to_spend_on;
use super::parts::BasisChooser;
use super::{
    Decision, Plan, PolicyError, PolicySpec, PolicyState, Problem, Reason, Requirements, View,
};
use crate::model::{ArmId, DeclaredId, Family, PerArm, Stream, Summary};

/// A policy of your own, to compare with the built-in ones through
/// [`Scenario::with_policy`](crate::Scenario::with_policy).
///
/// Nothing stops it from overspending. The simulator keeps the accounts, and reports it if it
/// does.
pub trait Policy: Send + 'static {
    /// The arm to pull in this period. Arms are numbered from 0, as the scenario declares them.
    fn choose(&mut self, turn: &mut Turn<'_>) -> usize;
}

/// All that a [`Policy`] may know in one period. A method that takes an arm panics if there is no
/// such arm.
pub struct Turn<'a> {
    view: &'a View<'a>,
    stream: &'a mut Stream,
    last_pull: Option<(DeclaredId, f64)>,
}

impl Turn<'_> {
    fn id(&self, arm: usize) -> ArmId {
        self.view.problem.prices.as_declared()[arm]
    }

    /// The number of arms, with [`Self::idle`] if there is such an arm.
    pub fn arms(&self) -> usize {
        self.view.problem.arms().len()
    }

    /// The arm that costs nothing and pays nothing. It joins as the last arm when no other arm's
    /// cap is within the income.
    pub fn idle(&self) -> Option<usize> {
        let prices = &self.view.problem.prices;
        Some(prices.declared_id(prices.idle()?).0)
    }

    /// The periods played so far.
    pub fn periods(&self) -> u64 {
        self.view.history.periods
    }

    /// The periods in a run. Until the money is gone, this is the most that any run may have.
    pub fn horizon(&self) -> u64 {
        self.view.problem.most_periods()
    }

    /// The budget per period, which is infinite if unlimited. It counts the opening money, spread
    /// over the horizon. Until the money is gone, it is the total.
    pub fn budget(&self) -> f64 {
        self.view.problem.budget
    }

    /// The opening money and the income of earlier periods, less all that has been spent.
    pub fn balance(&self) -> f64 {
        self.view.problem.money(self.view.balance)
    }

    /// The arm's fixed cost, or the mean of its bills so far. Before its first bill, it is the cap.
    pub fn cost(&self, arm: usize) -> f64 {
        self.view.mean_bill(self.id(arm))
    }

    /// The most that one pull of the arm can cost.
    pub fn cap(&self, arm: usize) -> f64 {
        self.view.problem.caps[self.id(arm)]
    }

    /// Whether pulling the arm now keeps the budget whatever its bill, in exact arithmetic.
    pub fn affords(&self, arm: usize) -> bool {
        self.view.affords(self.id(arm))
    }

    /// What is known of the arm's rewards.
    pub fn family(&self, arm: usize) -> Family {
        self.view.problem.families[self.id(arm)]
    }

    /// How often the arm has been pulled.
    pub fn pulls(&self, arm: usize) -> u64 {
        self.view.history.pulls[self.id(arm)] as u64
    }

    /// How many of the arm's rewards are known. With late rewards, that is fewer than its pulls.
    pub fn rewards_seen(&self, arm: usize) -> u64 {
        let history = self.view.history;
        let arm = self.id(arm);
        history.rewards.seen[arm].min(history.pulls[arm]) as u64
    }

    /// The arm's sample mean, once a reward of it is known.
    pub fn mean(&self, arm: usize) -> Option<f64> {
        self.once_seen(arm, &self.view.history.rewards.means)
    }

    /// The arm's sample variance, dividing by the count, once a reward of it is known.
    pub fn variance(&self, arm: usize) -> Option<f64> {
        self.once_seen(arm, &self.view.history.rewards.variances)
    }

    fn once_seen(&self, arm: usize, statistic: &PerArm<f64>) -> Option<f64> {
        let arm = self.id(arm);
        (self.view.history.rewards.seen[arm] > 0.0).then_some(statistic[arm])
    }

    /// The arm pulled in the last period, and its reward. With late rewards there is none.
    pub fn last_pull(&self) -> Option<(usize, f64)> {
        let (DeclaredId(arm), reward) = self.last_pull?;
        Some((arm, reward))
    }

    /// A number from 0 up to 1, from the policy's own seeded stream.
    pub fn random(&mut self) -> f64 {
        self.stream.random()
    }

    /// Solves the LP on each arm's `score` and its [`cost`](Self::cost), and spends on it as the
    /// built-in policies do. It gives a safe arm. The idle arm scores 0, and is not asked about.
    ///
    /// # Panics
    ///
    /// If a score is not finite.
    pub fn spend(&mut self, mut score: impl FnMut(&Self, usize) -> f64) -> usize {
        let prices = &self.view.problem.prices;
        let scores: PerArm<f64> = prices
            .arms()
            .map(|arm| {
                if Some(arm) == prices.idle() {
                    return 0.0;
                }
                score(self, prices.declared_id(arm).0)
            })
            .collect();
        assert!(
            scores.values().iter().all(|score| score.is_finite()),
            "scores must be finite, but they are {:?}",
            scores.values()
        );
        let basis = BasisChooser::new(self.view.problem).choose(self.view, &scores, self.stream);
        prices.declared_id(arm_to_spend_on(basis, self.view)).0
    }
}

/// A user's function that makes a fresh [`Policy`] for each run.
pub struct Custom<F>(pub F);

impl<P: Policy, F: Fn() -> P + Send + Sync + 'static> PolicySpec for Custom<F> {
    type State = CustomState<P>;

    /// Nothing is known of the user's code, so it may do all that a [`Turn`] allows.
    fn requirements(&self) -> Requirements {
        Requirements {
            credit: true,
            horizon: true,
            ..Requirements::NONE
        }
    }

    fn start(&self, _: &Problem) -> CustomState<P> {
        CustomState {
            policy: self.0(),
            last_pull: None,
        }
    }

    fn needs_variance(&self, _: Family) -> bool {
        true
    }
}

pub struct CustomState<P> {
    policy: P,
    last_pull: Option<(DeclaredId, f64)>,
}

impl<P: Policy> PolicyState for CustomState<P> {
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        let mut turn = Turn {
            view,
            stream,
            last_pull: self.last_pull,
        };
        let choice = DeclaredId(self.policy.choose(&mut turn));
        let Some(arm) = view.problem.prices.arm_id(choice) else {
            return Err(PolicyError::NoSuchArm(choice));
        };
        Ok(Decision {
            plan: Plan::Pull(arm),
            reason: Reason::Spend,
        })
    }

    /// Every plan is one pull, so unless it comes late the sum is that pull's reward.
    fn observed(&mut self, view: &View, arm: ArmId, rewards: Summary) {
        if view.problem.feedback.is_late() {
            return;
        }
        self.last_pull = Some((view.problem.prices.declared_id(arm), rewards.sum));
    }
}
