//! Where the money comes from, and when.

use super::Fraction;

static NOTHING: Fraction = Fraction::ZERO;

/// No amount is negative.
#[derive(Clone, Debug, PartialEq)]
pub enum Budget {
    Unlimited,
    /// Each period brings the income. A total that is spread over a horizon is an opening with no
    /// income.
    Paced {
        income: Fraction,
        opening: Fraction,
        /// The periods over which the opening is spread.
        horizon: u64,
    },
    /// A total with no horizon. A run ends when no arm is safe.
    UntilGone {
        total: Fraction,
    },
}

impl Budget {
    /// An income, and no money at the start.
    pub fn per_period(income: Fraction) -> Self {
        Self::Paced {
            income,
            opening: Fraction::ZERO,
            horizon: 1,
        }
    }

    /// What each period brings.
    pub fn income(&self) -> &Fraction {
        match self {
            Self::Paced { income, .. } => income,
            Self::Unlimited | Self::UntilGone { .. } => &NOTHING,
        }
    }

    /// The money at the start.
    pub fn opening(&self) -> &Fraction {
        match self {
            Self::Paced { opening, .. } | Self::UntilGone { total: opening } => opening,
            Self::Unlimited => &NOTHING,
        }
    }

    /// C, what a period may spend on average. Only a paced budget has one.
    pub fn rate(&self) -> Option<Fraction> {
        match self {
            Self::Paced {
                income,
                opening,
                horizon,
            } => Some(income + opening / Fraction::from(*horizon)),
            Self::Unlimited | Self::UntilGone { .. } => None,
        }
    }

    /// The same kind of budget, with these amounts.
    pub(super) fn with_amounts(&self, income: Fraction, opening: Fraction) -> Self {
        match *self {
            Self::Unlimited => Self::Unlimited,
            Self::Paced { horizon, .. } => Self::Paced {
                income,
                opening,
                horizon,
            },
            Self::UntilGone { .. } => Self::UntilGone { total: opening },
        }
    }
}
