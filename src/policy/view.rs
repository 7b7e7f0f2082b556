//! All that a policy sees when it decides, and what follows from it about money.

use super::{History, Problem, Samples};
use crate::model::{ArmId, ArmRange, Family, PerArm, Regime, Units};

/// With no horizon, a run is taken to go on for as long again as it has lasted, and at least for
/// this many periods.
const FEWEST_PERIODS_AHEAD: u64 = 1_000;

/// What has been seen of the rewards or of the rebates, with what is known of them beforehand.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub problem: &'a Problem,
    pub periods: u64,
    pub families: &'a PerArm<Family>,
    pub samples: &'a Samples,
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub problem: &'a Problem,
    pub history: &'a History,
    /// The money that is neither spent nor held for a pull whose bill is still to come. This is
    /// `Ledger::spendable`, which equals `Ledger::balance` only while no ticket is open.
    pub balance: Units,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn rewards(&self) -> Evidence<'a> {
        Evidence {
            problem: self.problem,
            periods: self.history.periods,
            families: &self.problem.families,
            samples: &self.history.rewards,
        }
    }

    /// The steady regime has none.
    #[inline(always)]
    pub fn rebates(&self) -> Evidence<'a> {
        Evidence {
            families: &self.problem.rebate_families,
            samples: &self.history.rebates,
            ..self.rewards()
        }
    }

    /// Whether the arm is *safe*: pulling it in this period keeps the budget, whatever its bill.
    #[inline]
    pub fn affords(&self, arm: ArmId) -> bool {
        self.balance >= -Units::from(self.problem.prices.surplus(arm))
    }

    /// The periods up to the horizon, with this one. With no horizon it is a guess.
    #[inline]
    pub fn periods_left(&self) -> u64 {
        match self.problem.horizon {
            Some(horizon) => horizon - self.history.periods,
            None => self.history.periods.max(FEWEST_PERIODS_AHEAD),
        }
    }

    /// The arms that may still be pulled in this run, which always include the cheapest. An arm is
    /// left out once it could not be safe even if every later bill were as low as can be. The
    /// steady regime leaves none out.
    #[inline]
    pub fn usable_arms(&self) -> ArmRange {
        let arms = self.problem.prices.arms();
        match arms.clone().next_back() {
            Some(dearest) if !self.is_usable(dearest) => arms.leading(|arm| self.is_usable(arm)),
            _ => arms,
        }
    }

    #[inline(always)]
    pub fn is_usable(&self, arm: ArmId) -> bool {
        self.most_left_over(arm) >= 0
    }

    /// For so many periods from this one, a pair's arms stay usable while no other is pulled.
    #[inline]
    pub fn periods_usable(&self, cheap: ArmId, dear: ArmId) -> u64 {
        // Arms are in the order of their caps, and a pull uses up no more than its cap.
        let arm = cheap.max(dear);
        let cap = Units::from(self.problem.prices.cap_in_units(arm).max(1));
        let periods = self.most_left_over(arm).div_euclid(cap).saturating_add(1);
        periods.clamp(0, u64::MAX.into()) as u64
    }

    /// The most money that could be left after a pull of the arm at its cap. It is endless for an
    /// arm that is never left out.
    #[inline(always)]
    fn most_left_over(&self, arm: ArmId) -> Units {
        let prices = &self.problem.prices;
        let mut most_balance = self.balance;
        match self.problem.regime {
            Regime::Steady => return Units::MAX,
            _ if arm == ArmId::CHEAPEST => return Units::MAX,
            Regime::Paced => {
                let most_saved = if prices.has_billed_arm() {
                    prices.income()
                } else {
                    prices.surplus(ArmId::CHEAPEST)
                };
                let periods = self
                    .problem
                    .most_periods()
                    .saturating_sub(self.history.periods);
                most_balance += Units::from(periods.saturating_sub(1)) * Units::from(most_saved);
            }
            Regime::UntilGone => {}
        }
        most_balance + Units::from(prices.surplus(arm))
    }

    /// The usable arms, less `idle`.
    #[inline]
    pub fn usable_real_arms(&self) -> ArmRange {
        self.usable_arms()
            .shared_with(self.problem.prices.real_arms())
    }

    /// The arm's mean bill as a share of its cap. It is 1 for a fixed cost, and before any bill.
    #[inline(always)]
    pub fn share_of_cap(&self, arm: ArmId) -> f64 {
        if self.problem.is_steady() {
            return 1.0;
        }
        1.0 - self.history.rebates.means[arm]
    }

    /// The fixed cost or the sample mean of the bills, in money.
    #[inline]
    pub fn mean_bill(&self, arm: ArmId) -> f64 {
        self.problem.caps[arm] * self.share_of_cap(arm)
    }

    #[inline(always)]
    pub fn mean_bill_in_units(&self, arm: ArmId) -> f64 {
        self.problem.prices.cap_in_units(arm) as f64 * self.share_of_cap(arm)
    }

    // The rest is for the steady regime, in which each pull adds a known amount to the balance.

    /// How many pulls of `cheap` it takes, with the balance, to pay for `dear_pulls` of `dear`.
    #[inline]
    pub fn pulls_to_save(&self, cheap: ArmId, dear: ArmId, dear_pulls: u64) -> u64 {
        let needed = u128::from(dear_pulls) * self.size_of_surplus(dear);
        let shortfall = needed.saturating_sub(self.savings());
        let pulls = shortfall.div_ceil(self.size_of_surplus(cheap));
        pulls.try_into().unwrap_or(u64::MAX)
    }

    /// How many pulls of `dear` are paid for by the balance and `cheap_pulls` of `cheap`.
    #[inline]
    pub fn pulls_paid_by(&self, cheap: ArmId, dear: ArmId, cheap_pulls: u64) -> u64 {
        let saved = self.savings() + u128::from(cheap_pulls) * self.size_of_surplus(cheap);
        let pulls = saved / self.size_of_surplus(dear);
        pulls.min(self.problem.most_periods().into()) as u64
    }

    /// How many of the next `periods` go to `dear`, when spending on the pair from this balance.
    #[inline]
    pub fn dear_pulls_within(&self, cheap: ArmId, dear: ArmId, periods: u64) -> u64 {
        let prices = &self.problem.prices;
        prices.dear_pulls_within(cheap, dear, self.balance, periods)
    }

    /// What a pull of a saver adds to the balance, or what a pull of a dear arm takes from it.
    #[inline(always)]
    fn size_of_surplus(&self, arm: ArmId) -> u128 {
        self.problem.prices.surplus(arm).unsigned_abs().into()
    }

    #[inline(always)]
    fn savings(&self) -> u128 {
        self.balance.max(0).unsigned_abs()
    }
}
