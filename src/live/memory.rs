//! Tickets in memory. Old ones are dropped once they are closed, so that a service can run for good.

use std::collections::{BTreeMap, VecDeque};

use super::BanditError;
use super::archive::{Archive, Tickets, Visitor};
use super::ticket::{Change, Entry};

const RECENT_TICKETS: usize = 1 << 20;

#[derive(Default)]
pub struct Memory {
    recent: VecDeque<Entry>,
    /// The tickets before the recent ones.
    older: u64,
    older_open: BTreeMap<u64, Entry>,
    /// So many of the recent tickets, from the first on, are known to be closed.
    closed: usize,
}

impl Memory {
    #[inline]
    fn recent_mut(&mut self, id: u64) -> Option<&mut Entry> {
        let position = id.checked_sub(self.older + 1)?;
        self.recent.get_mut(position as usize)
    }

    #[inline]
    fn push(&mut self, entry: Entry) {
        if self.recent.len() == RECENT_TICKETS
            && let Some(oldest) = self.recent.pop_front()
        {
            self.older += 1;
            self.closed = self.closed.saturating_sub(1);
            if oldest.is_open() {
                self.older_open.insert(self.older, oldest);
            }
        }
        self.recent.push_back(entry);
    }
}

impl Archive for Memory {
    fn get(&mut self, id: u64) -> Result<Entry, BanditError> {
        let recent = self.recent_mut(id).copied();
        let entry = recent.or_else(|| self.older_open.get(&id).copied());
        entry.ok_or(BanditError::ForgottenTicket(id))
    }

    fn put(&mut self, change: &Change) -> Result<(), BanditError> {
        let Change { id, after, .. } = *change;
        if change.before.is_none() {
            self.push(after);
        } else if let Some(entry) = self.recent_mut(id) {
            *entry = after;
        } else if after.is_open() {
            self.older_open.insert(id, after);
        } else {
            self.older_open.remove(&id);
        }
        Ok(())
    }

    fn visit(&mut self, which: Tickets, visitor: &mut Visitor) -> Result<(), BanditError> {
        let mut skipped = 0;
        if which == Tickets::Open {
            let not_yet_known = self.recent.range(self.closed..);
            self.closed += not_yet_known.take_while(|entry| !entry.is_open()).count();
            skipped = self.closed;
        }
        let older = self.older_open.iter().map(|(&id, entry)| (id, entry));
        let recent = (self.older + 1 + skipped as u64..).zip(self.recent.range(skipped..));
        for (id, entry) in older.chain(recent) {
            let is_wanted = which == Tickets::All || entry.is_open();
            if is_wanted && visitor(id, *entry).is_break() {
                break;
            }
        }
        Ok(())
    }
}
