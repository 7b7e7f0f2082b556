//! A ticket as users see it, and as it is kept.

use std::sync::Arc;
use std::time::SystemTime;

use super::BanditError;
use crate::model::Units;

/// One period's pull. Its arm's cap is held until the bill is recorded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ticket {
    /// Tickets are numbered from 1, and no number is given twice.
    pub id: u64,
    /// The arm's number, from 0 as the arms are now declared. There is none if no arm is safe or
    /// worth its cost, and then nothing is to be pulled or recorded.
    pub arm: Option<usize>,
    /// The arm's name, or `idle`.
    pub name: Arc<str>,
}

/// What became known of one ticket.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// The ticket.
    pub id: u64,
    /// What the pull really cost. A fixed cost needs none.
    pub bill: Option<f64>,
    /// What the pull gave.
    pub reward: Option<f64>,
}

/// The answer to a record that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// Whether the ticket's bill is above its cap. It is booked in full, and may leave a debt.
    pub over_cap: bool,
}

/// One line of a bandit's log.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pull {
    /// The ticket.
    pub id: u64,
    /// The arm's name.
    pub name: Arc<str>,
    /// When the ticket was issued.
    pub issued: SystemTime,
    /// What was paid, unless that is still to come.
    pub bill: Option<f64>,
    /// The reward, unless that is still to come.
    pub reward: Option<f64>,
}

/// An arm's place in the book, which it keeps whatever becomes of the scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArmKey(pub usize);

/// All that is kept of one ticket.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// An idle ticket has none.
    pub arm: Option<ArmKey>,
    /// In milliseconds since 1970.
    pub issued_at: i64,
    /// The arm's cap when the ticket was issued.
    pub cap: f64,
    pub is_fixed: bool,
    /// What is held until the ticket is paid or cancelled. It is 0 under an unlimited budget.
    pub hold: Units,
    pub bill: Option<f64>,
    pub reward: Option<f64>,
    pub is_cancelled: bool,
}

/// One step in the life of a ticket.
#[derive(Clone, Copy)]
pub struct Change {
    /// Its number among all the changes.
    pub number: u64,
    pub id: u64,
    /// A ticket that is being issued has none.
    pub before: Option<Entry>,
    pub after: Entry,
}

impl Entry {
    /// What has been paid. A reward shows that the pull was made, and so pays a fixed cost.
    #[inline]
    pub fn paid(&self) -> Option<f64> {
        let is_paid_at_cost = self.is_fixed && self.reward.is_some();
        self.bill.or(is_paid_at_cost.then_some(self.cap))
    }

    #[inline]
    pub fn is_pull(&self) -> bool {
        self.arm.is_some() && !self.is_cancelled
    }

    #[inline]
    pub fn is_holding(&self) -> bool {
        self.is_pull() && self.paid().is_none()
    }

    /// Whether a bill or a reward is still to come.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.is_holding() || (self.is_pull() && self.reward.is_none())
    }

    #[inline]
    pub fn is_over_cap(&self) -> bool {
        // A bill that is worked out in floats, such as 3 × 0.1, may pass its cap by rounding alone.
        let most = self.cap * (1.0 + 2.0 * f64::EPSILON);
        self.bill.is_some_and(|bill| bill > most)
    }

    /// The entry once it has taken the record, whose values have been checked.
    #[inline]
    pub fn with(mut self, record: Record) -> Result<Self, BanditError> {
        let Record { id, bill, reward } = record;
        if !self.is_pull() {
            // A service may well record every ticket alike, and an idle one cost and gave nothing.
            let says_nothing = [bill, reward]
                .into_iter()
                .flatten()
                .all(|value| value == 0.0);
            if self.arm.is_none() && says_nothing {
                return Ok(self);
            }
            return Err(BanditError::NotPulled(id));
        }
        self.bill = agreed(id, "bill", self.bill, bill)?;
        self.reward = agreed(id, "reward", self.reward, reward)?;
        Ok(self)
    }

    pub fn cancelled(mut self, id: u64) -> Result<Self, BanditError> {
        if self.bill.is_some() || self.reward.is_some() {
            return Err(BanditError::AlreadyPulled(id));
        }
        self.is_cancelled = self.arm.is_some();
        Ok(self)
    }
}

#[inline]
fn agreed(
    id: u64,
    what: &'static str,
    recorded: Option<f64>,
    given: Option<f64>,
) -> Result<Option<f64>, BanditError> {
    match (recorded, given) {
        (Some(recorded), Some(given)) if recorded != given => Err(BanditError::Conflict {
            id,
            what,
            recorded,
            given,
        }),
        // Adding zero turns −0 into 0.
        _ => Ok(recorded.or(given).map(|value| value + 0.0)),
    }
}
