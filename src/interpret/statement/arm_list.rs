//! The arms of one case, which `arm` and `arms from` both add to.

use super::loops::Capacity;
use crate::diagnostic::Span;
use crate::interpret::inputs::PricedArm;
use crate::model::{Cost, MAX_ARMS};

pub struct CheckedArms {
    /// The arms that passed their checks, as declared.
    pub list: Vec<CheckedArm>,
    /// If a statement failed, a name that is not in the list may still be one of the user's arms.
    pub is_complete: bool,
}

/// An arm, with the places that its diagnostics point at.
pub struct CheckedArm {
    pub priced: PricedArm,
    pub name_span: Span,
    /// Where its cost is given, or else where it is declared.
    pub cost_span: Span,
}

impl CheckedArms {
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
