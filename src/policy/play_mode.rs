//! Turns what a policy has chosen into a decision.
//!
//! A [`PlayMode`] plays a basis, by sharing the pulls between its cheap and its dear arm.
//! [`explore`] plays one arm that the policy wants to learn about, whatever it costs.

use rand::RngExt;

use super::pacing::{arm_to_spend_on, is_worth_saving};
use super::{Decision, Plan, Reason, View};
use crate::model::{ArmId, Basis, Stream};

/// In every mode, a basis of one arm is played by pulling that arm once. Blocks and draws are
/// for the steady regime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayMode {
    /// Plays the whole LP block.
    Block,
    /// Plays one period: the dear arm if the balance allows, and else the cheap one.
    Spend,
    /// Pulls the cheap arm until the dear one is affordable, and then that once.
    Save,
    /// Plays one period: an arm drawn by its share of the basis, whatever the balance.
    Draw,
}

impl PlayMode {
    #[inline(always)]
    pub fn play(self, basis: Basis, view: &View, stream: &mut Stream) -> Decision {
        let plan = match (self, basis) {
            (_, Basis::Single(_)) | (Self::Spend, _) => Plan::Pull(arm_to_spend_on(basis, view)),
            (Self::Block, _) => Plan::of_basis(basis, view.problem.prices.lp_block(basis)),
            (Self::Save, Basis::Pair { cheap, dear }) => save(cheap, dear, view),
            (Self::Draw, Basis::Pair { cheap, dear }) => {
                let is_dear = stream.random::<f64>() < view.problem.lp.dear_share(cheap, dear);
                Plan::Pull(if is_dear { dear } else { cheap })
            }
        };
        Decision {
            plan,
            reason: self.reason(),
        }
    }

    #[inline(always)]
    pub fn reason(self) -> Reason {
        match self {
            Self::Block => Reason::LpBlock,
            Self::Spend => Reason::Spend,
            Self::Save => Reason::Save,
            Self::Draw => Reason::LpDraw,
        }
    }
}

/// Pulls `arm` once to learn about it. If need be, it first saves on the cheapest arm, or where
/// bills vary on the fallback. The arm must be usable.
#[inline]
pub fn explore(arm: ArmId, view: &View) -> Decision {
    let plan = if view.problem.is_steady() {
        save(ArmId::CHEAPEST, arm, view)
    } else {
        Plan::WhenSafe(arm)
    };
    Decision {
        plan,
        reason: Reason::Explore,
    }
}

#[inline]
fn save(cheap: ArmId, dear: ArmId, view: &View) -> Plan {
    let basis = Basis::Pair { cheap, dear };
    if !view.problem.is_steady() {
        // A plan that ended before its first pull would only be chosen again.
        if is_worth_saving(cheap, dear, view) {
            return Plan::UntilDearPull { cheap, dear };
        }
        return Plan::Pull(arm_to_spend_on(basis, view));
    }
    if view.affords(dear) {
        return Plan::Pull(dear);
    }
    Plan::of_basis(basis, [view.pulls_to_save(cheap, dear, 1), 1])
}
