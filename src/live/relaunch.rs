//! Carries a bandit over to a new setup. Its money, its tickets and what it has seen of each arm
//! all stay.

use super::BanditError;
use super::book::Snapshot;
use super::setup::{Amount, Launch};
use super::ticket::Entry;
use crate::model::{Fraction, Prices, Units, printed_decimal};

/// `holding` has every ticket that still holds money. Their holds are put into the new unit.
pub fn relaunch(
    old: Snapshot,
    launch: &Launch,
    holding: &mut [(u64, Entry)],
) -> Result<Snapshot, BanditError> {
    let Snapshot {
        setup: old_setup,
        mut book,
        balance,
        held: old_held,
        ..
    } = old;
    let setup = launch.setup.clone();
    let prices = setup.prices(setup.horizon_after(book.periods))?;
    // The income must be able to go on alone, once the horizon has passed.
    if !setup.has_total()
        && let Err(error) = setup.prices(None)
    {
        let message = format!("once the horizon has passed, {error}");
        return Err(BanditError::Setup(message));
    }
    let change = UnitChange {
        old_unit: std::mem::replace(&mut book.unit, Amount(prices.unit().clone())).0,
        prices: &prices,
    };

    let mut held = 0;
    for (_, entry) in holding {
        entry.hold = match (&setup.funds, entry.hold) {
            (None, _) => 0,
            (Some(_), 0) => change.rounded_up(printed_decimal(entry.cap))?,
            (Some(_), hold) => change.rounded_up(change.money(hold))?,
        };
        held += entry.hold;
    }
    for arm in &mut book.arms {
        arm.spent = change.rounded_up(change.money(arm.spent))?;
    }

    let old_balance = balance + std::mem::take(&mut book.set_aside);
    let was_in_debt = old_balance < old_held;
    let old_balance = -change.rounded_up(-change.money(old_balance))?;
    book.opening = change.rounded_up(change.money(book.opening))?;
    let mut balance = 0;
    if let Some(funds) = &setup.funds {
        // A new opening or total adds or takes the difference, but nothing that is spent or held.
        balance = old_balance;
        let old_funds = old_setup.funds.as_ref();
        if old_funds.is_none_or(|old| old.opening != funds.opening) {
            balance += prices.opening() - book.opening;
        }
        balance = balance.max(if was_in_debt { old_balance } else { held });
        book.opening += balance - old_balance;
    } else {
        book.set_aside = old_balance;
    }

    if setup.policy != old_setup.policy {
        book.decisions = 0;
    }
    book.add_arms(launch);
    Ok(Snapshot {
        setup,
        book,
        balance,
        held,
        plan: None,
    })
}

struct UnitChange<'a> {
    old_unit: Fraction,
    prices: &'a Prices,
}

impl UnitChange<'_> {
    fn money(&self, old_units: Units) -> Fraction {
        Fraction::from(old_units) * &self.old_unit
    }

    /// The amount in the new unit.
    fn rounded_up(&self, amount: Fraction) -> Result<Units, BanditError> {
        let units = Units::try_from((amount / self.prices.unit()).ceil()).ok();
        let fits = |units: &Units| units.unsigned_abs() < 1 << 120;
        units.filter(fits).ok_or_else(|| {
            BanditError::Setup("the new amounts are too small beside the money so far".into())
        })
    }
}
