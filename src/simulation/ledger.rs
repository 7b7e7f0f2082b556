//! The one record of the money. It trusts no policy, so overspending is measured and not assumed.

use crate::model::Units;

#[derive(Clone, Copy, Debug)]
pub struct Ledger {
    /// The balance, less what is held.
    spendable: Units,
    /// Money set aside for pulls whose bills have not come yet.
    held: Units,
    lowest_balance: Units,
}

impl Ledger {
    /// A ledger with this balance, of which `held` is set aside.
    pub fn holding(balance: Units, held: Units) -> Self {
        Self {
            spendable: balance - held,
            held,
            lowest_balance: 0,
        }
    }

    /// Takes in the income of some periods, and sets aside the most that their pulls can cost.
    #[inline(always)]
    pub fn hold(&mut self, income: Units, amount: Units) {
        self.spendable += income - amount;
        self.held += amount;
    }

    /// Pays a bill in place of what was held for it.
    ///
    /// A bill may cover many pulls at one fixed cost. Those all move the balance the same way, so
    /// it can reach a new low only at the last of them.
    #[inline(always)]
    pub fn settle(&mut self, held: Units, bill: Units) {
        self.held -= held;
        self.spendable += held - bill;
        if self.spendable < 0 {
            self.lowest_balance = self.lowest_balance.min(self.balance());
        }
    }

    #[inline(always)]
    pub fn spendable(&self) -> Units {
        self.spendable
    }

    pub fn held(&self) -> Units {
        self.held
    }

    /// The opening and all the income so far, less the bills paid.
    #[inline(always)]
    pub fn balance(&self) -> Units {
        self.spendable + self.held
    }

    /// The lowest balance after any period, or 0 if none was negative.
    pub fn lowest_balance(&self) -> Units {
        self.lowest_balance
    }
}
