//! Sets up policies and jobs for the tests.

use std::sync::Arc;

use rand::SeedableRng;

use crate::formula::{Formula, Variable};
use crate::model::{Instance, Regime, Stream, Summary};
use crate::policy::*;
use crate::simulation::*;

pub fn schedule(exponent: f64, horizon: u64) -> Arc<Schedule> {
    Schedule::new(Schedule::power(exponent), horizon).unwrap()
}

/// Every built-in policy with its name. A test of the catalogue checks that none is missing.
pub fn named_policies(horizon: u64) -> Vec<(&'static str, Box<dyn AnyPolicySpec>)> {
    let argmax = Argmax {
        score: Formula::of(Variable::Mean),
        untried: Formula::of(Variable::Infinity),
    };
    vec![
        ("greedy", Box::new(Greedy)),
        ("sbp", Box::new(Sbp(schedule(2.5, horizon)))),
        ("ucb1", Box::new(Ucb1 { c: 2.0 })),
        ("kl_ucb", Box::new(KlUcb)),
        ("omega_ucb", Box::new(OmegaUcb { rho: 0.25 })),
        ("block_ucb", Box::new(BlockUcb)),
        ("thrifty", Box::new(Thrifty)),
        ("oracle", Box::new(Oracle)),
        ("thompson", Box::new(Thompson)),
        ("spp", Box::new(Spp(schedule(2.0, horizon)))),
        ("epsilon_greedy", Box::new(EpsilonGreedy::with_chance(0.05))),
        ("index", Box::new(Index(Formula::of(Variable::Mean)))),
        ("argmax", Box::new(argmax)),
    ]
}

/// Those of them whose requirements the instance meets.
pub fn policies_for(
    instance: &Instance,
    horizon: u64,
) -> Vec<(&'static str, Box<dyn AnyPolicySpec>)> {
    let mut policies = named_policies(horizon);
    policies.retain(|(_, policy)| can_play(&**policy, instance));
    policies
}

pub fn can_play(policy: &dyn AnyPolicySpec, instance: &Instance) -> bool {
    let requirements = policy.requirements();
    let checked = requirements.check(&instance.prices, &instance.families(), Usage::Simulation);
    checked.is_ok()
}

/// The policies above that make random choices even on constant rewards that all differ.
pub const CHOOSE_AT_RANDOM: &[&str] = &["spp", "epsilon_greedy", "argmax"];

/// The policies above that never give a fence.
pub const WITHOUT_FENCE: &[&str] = &["thrifty"];

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub policy: &'a dyn AnyPolicySpec,
    pub instance: &'a Instance,
    pub horizon: u64,
    pub pace: Pace,
}

impl Trial<'_> {
    fn with_job<T>(self, runs: u64, action: impl FnOnce(&Job) -> T) -> T {
        let timeline = match self.instance.prices.regime() {
            Regime::UntilGone => Timeline::until_gone(self.instance, None),
            _ => Timeline::new(self.horizon, None),
        };
        action(&Job {
            instance: self.instance,
            timeline: &timeline,
            pace: self.pace,
            seed: 7,
            runs: 0..runs,
            side_runs: None,
            curves: &[Metric::Balance],
            kept_metrics: &[],
            progress: &Progress::default(),
        })
    }

    pub fn tally(self, runs: u64) -> Tally {
        self.with_job(runs, |job| self.policy.simulate(job).unwrap().tally)
    }

    /// The whole of the first run.
    pub fn trace(self) -> Vec<TraceRow> {
        self.with_job(1, |job| self.policy.trace(job, self.horizon).unwrap())
    }

    pub fn agent(self) -> Box<Agent<dyn PolicyState>> {
        let has_horizon = self.instance.prices.regime() != Regime::UntilGone;
        let horizon = has_horizon.then_some(self.horizon);
        let prices = Arc::clone(&self.instance.prices);
        let mut problem = Problem::new(prices, self.instance.families(), horizon, self.pace);
        problem.reveal(self.instance.solution());
        self.policy.agent(problem, Stream::seed_from_u64(1))
    }
}

/// Plays the agent's next decision pull by pull, and gives its plan.
pub fn play_decision(
    agent: &mut Agent<dyn PolicyState>,
    instance: &Instance,
    rewards: &mut Stream,
) -> Plan {
    let plan = agent.decide().unwrap().plan;
    agent.adopt(plan);
    while let Some(ticket) = agent.issue(agent.view().periods_left().min(1)) {
        let arm = ticket.arm;
        let bill = ticket.held();
        agent.settle(ticket, bill);
        agent.observe(
            arm,
            Summary::of_one(instance.arms[arm].reward.draw(rewards)),
        );
    }
    plan
}
