//! The results that a condition can ask for, besides the metrics.

use super::entry::{Entry, entry};
use super::parameter::{Parameter, ParameterKind};

#[derive(Clone, Copy)]
pub enum MeasureKind {
    Optimum,
    Price,
    LowerBound,
    Share,
    SamplingBlock,
    Pulls,
}

const ARM: Parameter = Parameter::new("arm", ParameterKind::Arm);

pub const MEASURES: &[Entry<MeasureKind>] = &[
    entry(
        "optimum",
        &[],
        "z*, the best mean reward per period within the budget. Until the money is gone, it is per unit of money.",
        MeasureKind::Optimum,
    ),
    entry(
        "price",
        &[],
        "λ, the reward that one more unit of budget buys.",
        MeasureKind::Price,
    ),
    entry(
        "lower_bound",
        &[],
        "M, the factor of ln n in the asymptotic lower bound on regret.",
        MeasureKind::LowerBound,
    ),
    entry(
        "share",
        &[ARM],
        "The arm's share x* of the optimum.",
        MeasureKind::Share,
    ),
    entry(
        "sampling_block",
        &[ARM],
        "The arm's pulls in the sampling block.",
        MeasureKind::SamplingBlock,
    ),
    entry(
        "pulls",
        &[Parameter::new("policy", ParameterKind::Policy), ARM],
        "The policy's mean pulls of the arm.",
        MeasureKind::Pulls,
    ),
];
