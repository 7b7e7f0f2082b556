//! What a live policy is told of its bandit, and whether it can work with that.

use std::sync::Arc;

use super::BanditError;
use super::book::{ArmBook, Book};
use super::setup::Setup;
use crate::model::{ArmId, Family};
use crate::policy::{Pace, Problem, Unmet, Usage};
use crate::simulation::AnyPolicySpec;

/// `arms` has the book's page for each arm of the setup.
pub fn problem(setup: &Setup, book: &Book, arms: &[&ArmBook]) -> Result<Problem, BanditError> {
    let horizon = setup.horizon_after(book.periods);
    let prices = setup.prices(horizon)?;
    let family = |arm: ArmId| {
        let position = prices.declared_id(arm).0;
        match setup.arms.get(position) {
            Some(declared) => widened(declared.family, arms[position]),
            None => Family::Constant,
        }
    };
    let families = prices.arms().map(family).collect();
    let horizon = horizon.map(|horizon| horizon + book.logged_rows());
    let mut problem = Problem::new(Arc::new(prices), families, horizon, Pace::Leaping);
    problem.outliers = setup.outliers;
    Ok(problem)
}

/// The family, or a wider one if the arm has given rewards outside it. That happens when a log's
/// range proves too narrow, and when a scenario is edited.
pub fn widened(family: Family, arm: &ArmBook) -> Family {
    let Some(mean) = arm.rewards.mean() else {
        return family;
    };
    let [mut low, mut high] = arm.reward_range.unwrap_or([mean, mean]);
    // The mean stands for the logged rows. Rounding alone may take it just outside the range.
    let rounding = 1e-9 * mean.abs();
    if mean + rounding < low || mean - rounding > high {
        low = low.min(mean);
        high = high.max(mean);
    }
    let support = family.support();
    match family {
        Family::Constant if low < high => Family::Bounded { low, high },
        _ if support.contains(low) && support.contains(high) => family,
        _ if support.width().is_infinite() => Family::Unbounded,
        _ => Family::Bounded {
            low: low.min(support.low),
            high: high.max(support.high),
        },
    }
}

pub fn check_requirements(
    spec: &dyn AnyPolicySpec,
    problem: &Problem,
    policy: &str,
) -> Result<(), BanditError> {
    let requirements = spec.requirements();
    let reason = match requirements.check(&problem.prices, &problem.families, Usage::Live) {
        Ok(()) => return Ok(()),
        Err(Unmet::TrueOptimum) => "needs the true means",
        Err(Unmet::Credit) => "does not keep the budget",
        Err(Unmet::FixedCosts) => "needs fixed costs and no opening money",
        Err(Unmet::BoundedRewards { .. }) => "needs rewards within a known range",
        Err(Unmet::SamplingBlock) => {
            "must save for the dear arms, but no arm costs less than the budget"
        }
    };
    Err(BanditError::Policy(format!(
        "`{policy}` {reason}; `thrifty` suits every live bandit"
    )))
}
