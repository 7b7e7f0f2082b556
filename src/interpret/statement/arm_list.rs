//! The arms of one case, which `arm` and `arms from` both add to.

use super::drawn_clauses::DrawnClauses;
use super::loops::Capacity;
use crate::diagnostic::Span;
use crate::interpret::inputs::PricedArm;
use crate::interpret::state::{Evaluated, MeanCosts, Reported, Varies};
use crate::model::{Cost, MAX_ARMS};
use crate::syntax::{CostClause, Expression};

#[derive(Clone, Default)]
pub struct CheckedArms {
    /// The arms that passed their checks, as declared.
    pub list: Vec<CheckedArm>,
    /// If a statement failed, a name that is not in the list may still be one of the user's arms.
    pub is_complete: bool,
    pub drawn_costs: DrawnClauses<CostClause>,
    pub drawn_rewards: DrawnClauses<Expression>,
}

/// An arm, with the places that its diagnostics point at.
#[derive(Clone)]
pub struct CheckedArm {
    pub priced: PricedArm,
    pub name_span: Span,
    /// Where its cost is given, or else where it is declared.
    pub cost_span: Span,
}

impl CheckedArms {
    pub fn mean_costs(&self) -> MeanCosts {
        let varies = Varies {
            with_run: !self.drawn_costs.is_empty(),
            ..Varies::WITH_CASE
        };
        let list = self.list.iter().map(|arm| arm.cost().mean());
        let list = Evaluated::new(list.collect(), varies);
        MeanCosts {
            list: self.is_complete.then_some(list).ok_or(Reported),
            is_used: false,
        }
    }

    pub fn capacity(&self) -> Capacity {
        Capacity {
            used: self.list.len(),
            limit: MAX_ARMS,
            noun: "arms",
        }
    }
}

impl CheckedArm {
    pub fn name(&self) -> &str {
        &self.priced.arm.name
    }

    pub fn cost(&self) -> &Cost {
        &self.priced.arm.cost
    }
}
