//! What a policy needs, and the one check of whether a problem offers it.

use crate::model::{ArmId, Family, PerArm, Prices, Regime};

/// What can be said of a policy without running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirements {
    /// It plans on what each pull adds to the balance, so it needs fixed costs and no opening money.
    pub fixed_costs: bool,
    /// Its scores are for rewards within a known range.
    pub bounded_rewards: bool,
    /// It opens with one pull of each arm. In the steady regime that is the sampling block, so it
    /// must be able to save for every arm.
    pub sampling_block: bool,
    /// It plays LP blocks, which are short only if the prices are round.
    pub lp_blocks: bool,
    /// It may spend money that it does not have.
    pub credit: bool,
    /// It must be told the true optimum, so it does not learn.
    pub true_optimum: bool,
    /// Its choices depend on the horizon, so the start of a long run is not a short run.
    pub horizon: bool,
}

/// What a policy is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Simulation,
    /// The rewards are real, so nobody knows their means, and so is the money.
    Live,
}

/// A requirement that a problem does not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unmet {
    TrueOptimum,
    Credit,
    /// There is a dear arm, and no arm costs less than the budget.
    SamplingBlock,
    /// Some bills vary, or there is opening money.
    FixedCosts,
    /// This arm's rewards have no known range.
    BoundedRewards {
        arm: ArmId,
    },
}

impl Requirements {
    pub const NONE: Self = Self {
        fixed_costs: false,
        bounded_rewards: false,
        sampling_block: false,
        lp_blocks: false,
        credit: false,
        true_optimum: false,
        horizon: false,
    };
    pub const SAMPLING_BLOCK: Self = Self {
        sampling_block: true,
        ..Self::NONE
    };
    pub const BOTH_BLOCKS: Self = Self {
        fixed_costs: true,
        lp_blocks: true,
        ..Self::SAMPLING_BLOCK
    };

    /// Every policy passes this check before it is started.
    pub fn check(
        self,
        prices: &Prices,
        families: &PerArm<Family>,
        usage: Usage,
    ) -> Result<(), Unmet> {
        if self.true_optimum && usage == Usage::Live {
            return Err(Unmet::TrueOptimum);
        }
        if self.credit && usage == Usage::Live && !prices.dear().is_empty() {
            return Err(Unmet::Credit);
        }
        let is_steady = prices.regime() == Regime::Steady;
        if self.fixed_costs && !is_steady {
            return Err(Unmet::FixedCosts);
        }
        let has_no_range = |&arm: &ArmId| {
            families[arm] != Family::Constant && families[arm].support().width().is_infinite()
        };
        if self.bounded_rewards
            && let Some(arm) = prices.arms().find(has_no_range)
        {
            return Err(Unmet::BoundedRewards { arm });
        }
        if self.sampling_block && is_steady && prices.sampling_length().is_none() {
            return Err(Unmet::SamplingBlock);
        }
        Ok(())
    }
}
