//! The names that a policy's formula can read during a run.

use super::entry::{About, Entry, entry};
use crate::formula::Variable::{self, *};

/// The entries stand in the order of [`Variable`].
pub const FORMULA_VARIABLES: &[Entry<Variable>] = &[
    entry("mean", &[], "The arm's sample mean.", Mean),
    entry("total", &[], "The sum of the arm's rewards.", Total),
    entry(
        "variance",
        &[],
        "The arm's sample variance, dividing by its pulls.",
        Variance,
    ),
    entry(
        "pulls",
        &[],
        "How many rewards of the arm have been seen.",
        Pulls,
    ),
    entry(
        "cost",
        &[],
        "The arm's fixed cost, or the mean of its bills. Before any bill it is the cap.",
        Cost,
    ),
    entry("spent", &[], "The sum of the arm's bills.", Spent),
    entry(
        "cost_variance",
        &[],
        "The sample variance of the arm's bills, dividing by their number.",
        CostVariance,
    ),
    entry("cap", &[], "The most that the arm's bill can be.", Cap),
    entry(
        "best_mean",
        &[],
        "The highest sample mean of any arm, or 0 before any reward.",
        BestMean,
    ),
    entry("t", &[], "The periods played.", Periods),
    entry("horizon", &[], "The periods in a run.", Horizon),
    entry("arms", &[], "The number of arms.", Arms),
    entry(
        "budget",
        &[],
        "The rate, which is +∞ if unlimited. Until the money is gone it is the total.",
        Budget,
    ),
    entry("balance", &[], "The budget not yet spent.", Balance),
    entry("infinity", &[], "+∞.", Infinity),
    entry(
        "m",
        &[],
        "In a `schedule` only: the place in the sequence, from 1.",
        Term,
    ),
];

pub fn formula_variable(variable: Variable) -> &'static About {
    &FORMULA_VARIABLES[variable as usize].about
}
