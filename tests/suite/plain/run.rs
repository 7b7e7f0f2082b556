//! One run, played a pull at a time, and its metrics.

use std::collections::VecDeque;

use super::distribution::Random;
use super::instance::{Feedback, Instance, Money};
use super::player::Player;
use super::policy::Policy;
use super::solution::Solution;
use super::state::State;

pub struct Metrics {
    /// The same as the regret, unless the run ends in debt.
    pub priced_regret: f64,
    pub average_reward: f64,
    pub average_cost: Money,
    pub overspent: bool,
    pub idle: f64,
    pub periods: u64,
    pub pulls: Vec<u64>,
}

pub fn play(
    instance: &Instance,
    solution: &Solution,
    policy: Policy,
    random: &mut Random,
) -> Metrics {
    let Feedback { after, every } = instance.feedback;
    let mut state = State::new(instance);
    let mut player = Player::new(policy, solution);
    let mut planned = Vec::new().into_iter();
    let mut unseen = VecDeque::new();
    let mut total_reward = 0.0;
    let mut total_cost = 0.0;
    let mut overspent = false;

    while !state.is_over() {
        if planned.len() == 0 {
            planned = player.decide(&state, random).into_iter();
        }
        let arm = planned.next().expect("a decision has at least one pull");
        let (bill, reward) = instance.arms[arm].pull(random);
        state.pay(arm, bill);
        total_reward += reward;
        total_cost += bill;
        overspent |= state.balance < 0.0;

        unseen.push_back((arm, reward));
        if state.periods.is_multiple_of(every) {
            while unseen.len() as u64 > after {
                let (arm, reward) = unseen.pop_front().unwrap();
                state.observe(arm, reward);
            }
        }
    }

    let periods = state.periods as f64;
    let busy_periods: u64 = state.pulls[instance.declared()].iter().sum();
    Metrics {
        priced_regret: priced_regret(&state, solution, total_cost),
        average_reward: total_reward / periods,
        average_cost: total_cost / periods,
        overspent,
        idle: 1.0 - busy_periods as f64 / periods,
        periods: state.periods,
        pulls: state.pulls,
    }
}

fn priced_regret(state: &State, solution: &Solution, total_cost: Money) -> f64 {
    let total_of = |values: &[f64]| -> f64 {
        let terms = state
            .arms()
            .map(|arm| state.pulls[arm] as f64 * values[arm]);
        terms.sum()
    };
    let due = match state.horizon {
        Some(horizon) => horizon as f64 * solution.optimum,
        None => state.opening * solution.optimum,
    };
    let bad_luck = total_cost - total_of(&solution.mean_bills);
    let debt = (-state.balance).max(0.0);
    due - total_of(&solution.means) - solution.price * bad_luck + solution.price * debt
}
