//! Where the tickets are kept.

use std::ops::ControlFlow;

use super::BanditError;
use super::book::Snapshot;
use super::desk::Desk;
use super::ticket::{Change, Entry};

/// Is shown one ticket after another, with its id, and says whether to go on.
pub type Visitor<'a> = dyn FnMut(u64, Entry) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tickets {
    All,
    Open,
}

/// Every use lies between a [`Self::begin`] and a [`Self::commit`] or a [`Self::roll_back`]. An
/// archive that no one else can change, and that cannot fail, has nothing to do at those.
pub trait Archive: Send {
    /// Takes the lock if `to_write`, and tells the desk of whatever others have changed.
    fn begin(&mut self, _desk: &mut Desk, _to_write: bool) -> Result<(), BanditError> {
        Ok(())
    }

    fn commit(&mut self) -> Result<(), BanditError> {
        Ok(())
    }

    /// `desk_is_ahead` says that the desk was told of something that is now undone.
    fn roll_back(&mut self, _desk_is_ahead: bool) {}

    /// Takes the state from which the policy has just started afresh.
    fn save(&mut self, _snapshot: &Snapshot) -> Result<(), BanditError> {
        Ok(())
    }

    /// The ticket must have been issued.
    fn get(&mut self, id: u64) -> Result<Entry, BanditError>;

    fn put(&mut self, change: &Change) -> Result<(), BanditError>;

    /// Visits tickets in order. Finding the first open one takes no longer as they grow in number.
    fn visit(&mut self, which: Tickets, visitor: &mut Visitor) -> Result<(), BanditError>;
}
