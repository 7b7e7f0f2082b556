//! A policy's answer. It is given in counts, so a block of a million periods is as quick to
//! decide on as one pull.

use super::View;
use super::pacing::{arm_to_spend_on, is_worth_saving, safe_or_fallback};
use crate::model::{ArmId, Basis};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decision {
    pub plan: Plan,
    pub reason: Reason,
}

impl Decision {
    pub const SAMPLING_BLOCK: Self = Self {
        plan: Plan::SamplingBlock {
            from: ArmId::CHEAPEST,
        },
        reason: Reason::SamplingBlock,
    };
}

/// Why arms are pulled. A trace shows it, and `report blocks` counts the two kinds of block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    SamplingBlock,
    LpBlock,
    SamplingRound,
    LpDraw,
    Spend,
    Save,
    Explore,
}

/// Pulls of one arm in a row. There may be none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stretch {
    pub arm: ArmId,
    pub pulls: u64,
}

impl Stretch {
    pub const EMPTY: Self = Self {
        arm: ArmId::CHEAPEST,
        pulls: 0,
    };

    #[inline(always)]
    pub fn one(arm: ArmId) -> Self {
        Self { arm, pulls: 1 }
    }
}

/// The arms to pull, in order. The last two kinds serve where the bills decide how long it takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Plan {
    /// One pull of the arm.
    Pull(ArmId),
    Stretch(Stretch),
    /// Pulls of a cheap arm, and then of a dear one.
    TwoStretches(Stretch, Stretch),
    /// The sampling block, from this arm to the dearest. Outside the steady regime, it is one pull
    /// of each usable arm as soon as that is safe.
    SamplingBlock {
        from: ArmId,
    },
    /// The fallback until the arm is safe, and then one pull of it.
    WhenSafe(ArmId),
    /// Spending on the pair until its dear arm has been pulled, or saving for it has no point.
    UntilDearPull {
        cheap: ArmId,
        dear: ArmId,
    },
}

impl Plan {
    /// So many pulls of the basis's cheap arm, and then so many of its dear one.
    #[inline(always)]
    pub fn of_basis(basis: Basis, [cheap_pulls, dear_pulls]: [u64; 2]) -> Self {
        let first = Stretch {
            arm: basis.cheap(),
            pulls: cheap_pulls,
        };
        match basis.dear() {
            None => Self::Stretch(first),
            Some(arm) => Self::TwoStretches(
                first,
                Stretch {
                    arm,
                    pulls: dear_pulls,
                },
            ),
        }
    }

    /// The basis that the plan plays. It is `None` for the sampling block, which pulls every arm.
    #[inline(always)]
    pub fn basis(self) -> Option<Basis> {
        match self {
            Self::Pull(arm) | Self::WhenSafe(arm) => Some(Basis::Single(arm)),
            Self::UntilDearPull { cheap, dear } => Some(Basis::Pair { cheap, dear }),
            Self::Stretch(only) => Some(Basis::Single(only.arm)),
            Self::TwoStretches(cheap, dear) => Some(Basis::Pair {
                cheap: cheap.arm,
                dear: dear.arm,
            }),
            Self::SamplingBlock { .. } => None,
        }
    }

    /// Takes the first stretch, which may be empty, and leaves the plan for what comes after it.
    #[inline(always)]
    pub fn take_first(plan: &mut Option<Self>, view: &View) -> Option<Stretch> {
        // Each kind stores its own rest. One shared copy of that would stall the processor.
        let first;
        match *plan.as_ref()? {
            Self::Pull(arm) => (first, *plan) = (Stretch::one(arm), None),
            Self::Stretch(only) => (first, *plan) = (only, None),
            Self::TwoStretches(one, other) => (first, *plan) = (one, Some(Self::Stretch(other))),
            Self::SamplingBlock { from } => (first, *plan) = Self::split_sampling_block(from, view),
            Self::WhenSafe(arm) => (first, *plan) = Self::WhenSafe(arm).split_wait(arm, None, view),
            Self::UntilDearPull { cheap, dear } => {
                (first, *plan) = Self::split_saving(cheap, dear, view)
            }
        }
        Some(first)
    }

    #[inline]
    fn split_saving(cheap: ArmId, dear: ArmId, view: &View) -> (Stretch, Option<Self>) {
        if !is_worth_saving(cheap, dear, view) {
            return (Stretch::EMPTY, None);
        }
        let arm = arm_to_spend_on(Basis::Pair { cheap, dear }, view);
        let rest = (arm != dear).then_some(Self::UntilDearPull { cheap, dear });
        (Stretch::one(arm), rest)
    }

    #[inline]
    fn split_sampling_block(arm: ArmId, view: &View) -> (Stretch, Option<Self>) {
        let prices = &view.problem.prices;
        let next = prices.arms().nth(arm.rank() + 1);
        let rest = next.map(|from| Self::SamplingBlock { from });
        let Some(pulls) = prices.sampling_pulls(arm) else {
            return Self::SamplingBlock { from: arm }.split_wait(arm, rest, view);
        };
        // A count too large for 64 bits is far past the horizon in any case.
        let pulls = pulls.try_into().unwrap_or(u64::MAX);
        (Stretch { arm, pulls }, rest)
    }

    /// This plan waits for `arm` to be safe, and `rest` follows its pull.
    #[inline(never)]
    fn split_wait(self, arm: ArmId, rest: Option<Self>, view: &View) -> (Stretch, Option<Self>) {
        if !view.usable_arms().contains(arm) {
            return (Stretch::EMPTY, None);
        }
        let pulled = safe_or_fallback(arm, view);
        let rest = if pulled == arm { rest } else { Some(self) };
        (Stretch::one(pulled), rest)
    }
}
