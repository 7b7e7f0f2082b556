//! The kinds of formula that policies take.

use super::domain::Domain;
use crate::formula::Variable::{self, *};

/// What a formula may say in one place.
pub struct FormulaKind {
    pub variables: &'static [Variable],
    /// A user's own name hides these variables. With any other, it is an error to use the name.
    pub hidden_by_user: &'static [Variable],
    pub may_draw: bool,
    /// If the formula is just a number, it is taken as one and must lie in this domain.
    pub domain: Option<Domain>,
    /// Whether the LP weighs the formula's value against the arm's cost.
    pub is_weighed_by_lp: bool,
}

const OF_THE_RUN: &[Variable] = &[BestMean, Periods, Horizon, Arms, Budget, Balance, Infinity];

impl FormulaKind {
    /// It has a value for each arm.
    pub const OF_ARM: Self = Self {
        variables: &[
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
        ],
        hidden_by_user: &[],
        may_draw: true,
        domain: None,
        is_weighed_by_lp: false,
    };

    pub const INDEX: Self = Self {
        hidden_by_user: &[Total, Spent, CostVariance, Cap, BestMean, Infinity],
        is_weighed_by_lp: true,
        ..Self::OF_ARM
    };

    /// It is usually a plain number, so the user's names mean what they do in any other number.
    pub const CHANCE: Self = Self {
        variables: OF_THE_RUN,
        hidden_by_user: OF_THE_RUN,
        domain: Some(Domain::Probability),
        ..Self::OF_ARM
    };

    /// All runs share a schedule, so nothing of a run may enter it.
    pub const SCHEDULE: Self = Self {
        variables: &[Term],
        may_draw: false,
        ..Self::OF_ARM
    };
}
