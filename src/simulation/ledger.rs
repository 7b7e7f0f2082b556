//! The one record of the balance. It trusts no policy.

/// In units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ledger {
    balance: i128,
    lowest: i128,
}

impl Ledger {
    /// Pulls of one arm move the balance one way, so their end is the only new extreme.
    #[inline(always)]
    pub fn book(&mut self, surplus: i64, pulls: u64) {
        self.balance += i128::from(surplus) * i128::from(pulls);
        if self.balance < 0 {
            self.lowest = self.lowest.min(self.balance);
        }
    }

    #[inline(always)]
    pub fn balance(&self) -> i128 {
        self.balance
    }

    /// The lowest balance after any period, or 0 if none was negative.
    pub fn lowest(&self) -> i128 {
        self.lowest
    }
}
