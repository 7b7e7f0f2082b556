//! When a reward becomes known. A bill is always known at once.

/// At the end of each `every`-th period, the rewards of all periods up to `after` ago are known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Feedback {
    pub after: u64,
    /// It is at least 1.
    pub every: u64,
}

impl Feedback {
    pub const IMMEDIATE: Self = Self { after: 0, every: 1 };

    /// A run keeps each batch of rewards that is still on its way, so `after / every` may be no
    /// more than this.
    pub const MAX_WAITING_BATCHES: u64 = 1_000_000;

    pub fn is_late(self) -> bool {
        self != Self::IMMEDIATE
    }

    /// The last period whose reward is known at the end of `period`, or 0.
    #[inline]
    pub fn last_known(self, period: u64) -> u64 {
        (period / self.every * self.every).saturating_sub(self.after)
    }

    /// The period at whose end the reward of `period` is known. Periods are counted from 1.
    #[inline]
    pub fn arrival(self, period: u64) -> u64 {
        (period + self.after).next_multiple_of(self.every)
    }
}
