//! What a formula can read during a run, and how often each such value changes.

use std::ops::BitOr;

use crate::model::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Mean,
    Total,
    Variance,
    Pulls,
    Cost,
    Spent,
    CostVariance,
    Cap,
    BestMean,
    Periods,
    Horizon,
    Arms,
    Budget,
    Balance,
    Infinity,
    /// `m`, the number of a schedule's term.
    Term,
}

/// What a step reads: a variable as it is now, or for a bound one end of its range over a span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    pub variable: Variable,
    pub end: Option<Side>,
}

/// When a value has to be worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// Once in a run.
    Fixed,
    /// Once in a decision, for all arms together.
    Shared,
    /// For one arm, whenever a reward or a bill of that arm has been seen.
    Own,
    /// For every arm at every decision.
    Mixed,
}

impl Variable {
    pub(super) fn stage(self) -> Stage {
        match self {
            Self::Horizon | Self::Arms | Self::Budget | Self::Infinity => Stage::Fixed,
            Self::BestMean | Self::Periods | Self::Balance | Self::Term => Stage::Shared,
            Self::Mean | Self::Total | Self::Variance | Self::Pulls => Stage::Own,
            Self::Cost | Self::CostVariance | Self::Cap => Stage::Own,
            // A fixed cost is spent when the arm is pulled, which can be long before it is seen.
            Self::Spent => Stage::Mixed,
        }
    }

    /// The least that it can be, once every arm has been seen.
    pub(super) fn least(self) -> f64 {
        match self {
            Self::Mean | Self::Total | Self::BestMean => f64::NEG_INFINITY,
            Self::Pulls | Self::Periods | Self::Horizon | Self::Arms => 1.0,
            _ => 0.0,
        }
    }
}

impl Stage {
    #[inline(always)]
    pub fn differs_by_arm(self) -> bool {
        matches!(self, Self::Own | Self::Mixed)
    }
}

/// A result changes whenever one of its operands does.
impl BitOr for Stage {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fixed, stage) | (stage, Self::Fixed) => stage,
            _ if self == other => self,
            _ => Self::Mixed,
        }
    }
}
