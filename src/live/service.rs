//! The calls of a live bandit. Each is one transaction, which happens whole or not at all.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
#[cfg(feature = "store")]
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use foldhash::HashMap;

use super::archive::{Archive, Tickets};
use super::book::Snapshot;
use super::desk::Desk;
use super::memory::Memory;
use super::relaunch::relaunch;
#[cfg(feature = "store")]
use super::store::Store;
use super::ticket::{Change, Entry};
use super::{BanditError, Launch, Pull, Receipt, Record, Status, Ticket};

pub struct Service {
    desk: Desk,
    archive: Box<dyn Archive>,
}

impl Service {
    pub fn in_memory(launch: &Launch) -> Result<Self, BanditError> {
        Ok(Self::new(first_desk(launch)?, Box::new(Memory::default())))
    }

    #[cfg(feature = "store")]
    pub fn open(path: &Path) -> Result<Self, BanditError> {
        let (store, desk) = Store::open(path)?;
        Ok(Self::new(desk, Box::new(store)))
    }

    /// Makes the store if there is none, and otherwise carries it over to the setup.
    #[cfg(feature = "store")]
    pub fn start(path: &Path, launch: &Launch) -> Result<Self, BanditError> {
        // A setup that makes no sense must leave no file behind.
        let first = first_desk(launch)?.snapshot();
        Store::create_if_missing(path, &first)?;
        let mut service = Self::open(path)?;
        service.transaction(true, |service| service.relaunch(launch))?;
        Ok(service)
    }

    fn new(desk: Desk, archive: Box<dyn Archive>) -> Self {
        Self { desk, archive }
    }

    /// How the bandit stood after the last call that this process made.
    pub fn desk(&self) -> &Desk {
        &self.desk
    }

    pub fn issue(&mut self) -> Result<Ticket, BanditError> {
        self.transaction(true, |service| {
            let (ticket, entry) = service.desk.choose(now())?;
            service.change(ticket.id, None, &entry)?;
            Ok(ticket)
        })
    }

    /// If a total runs out or the policy fails after the first ticket, the tickets so far come with
    /// that error.
    pub fn issue_many(
        &mut self,
        count: usize,
    ) -> Result<(Vec<Ticket>, Option<BanditError>), BanditError> {
        self.transaction(true, |service| {
            let issued_at = now();
            let mut tickets = Vec::new();
            while tickets.len() < count {
                match service.desk.choose(issued_at) {
                    Ok((ticket, entry)) => {
                        service.change(ticket.id, None, &entry)?;
                        tickets.push(ticket);
                    }
                    Err(error) if tickets.is_empty() => return Err(error),
                    Err(error) => return Ok((tickets, Some(error))),
                }
            }
            Ok((tickets, None))
        })
    }

    pub fn record(&mut self, record: Record) -> Result<Receipt, BanditError> {
        self.transaction(true, |service| {
            let before = service.entry(record.id)?;
            let after = service.checked(&before, record)?;
            service.change(record.id, Some(&before), &after)?;
            Ok(receipt(&after))
        })
    }

    /// Every record is checked before any is taken.
    pub fn record_all(&mut self, records: &[Record]) -> Result<Vec<Receipt>, BanditError> {
        self.transaction(true, |service| {
            let mut latest: HashMap<u64, Entry> = HashMap::default();
            for (position, &record) in records.iter().enumerate() {
                let after = match latest.get(&record.id) {
                    Some(before) => service.checked(before, record),
                    None => service
                        .entry(record.id)
                        .and_then(|before| service.checked(&before, record)),
                };
                latest.insert(
                    record.id,
                    after.map_err(|cause| in_record(position, cause))?,
                );
            }
            let mut receipts = Vec::with_capacity(records.len());
            for record in records {
                // A ticket that is named twice takes all of its values at the first.
                let after = latest[&record.id];
                match service.entry(record.id) {
                    Ok(before) => service.change(record.id, Some(&before), &after)?,
                    Err(BanditError::ForgottenTicket(_)) => {}
                    Err(error) => return Err(error),
                }
                receipts.push(receipt(&after));
            }
            Ok(receipts)
        })
    }

    /// Cancels all of the tickets, or none of them.
    pub fn cancel(&mut self, ids: &[u64]) -> Result<(), BanditError> {
        self.transaction(true, |service| {
            let mut changes = BTreeMap::new();
            for &id in ids {
                let before = service.entry(id)?;
                changes.insert(id, (before, before.cancelled(id)?));
            }
            for (id, (before, after)) in changes {
                service.change(id, Some(&before), &after)?;
            }
            Ok(())
        })
    }

    pub fn status(&mut self) -> Result<Status, BanditError> {
        self.transaction(false, |service| {
            let mut oldest_open_seconds = None;
            service.archive.visit(Tickets::Open, &mut |_, entry| {
                let milliseconds = now().saturating_sub(entry.issued_at).max(0);
                oldest_open_seconds = Some(milliseconds as f64 / 1e3);
                ControlFlow::Break(())
            })?;
            Ok(service.desk.status(oldest_open_seconds))
        })
    }

    /// Shows every pull in order, until `take` breaks off. Idle and cancelled tickets are no pulls.
    pub fn log(
        &mut self,
        take: &mut dyn FnMut(Pull) -> ControlFlow<()>,
    ) -> Result<(), BanditError> {
        self.transaction(false, |Self { desk, archive }| {
            archive.visit(Tickets::All, &mut |id, entry| {
                let Some(key) = entry.arm.filter(|_| entry.is_pull()) else {
                    return ControlFlow::Continue(());
                };
                take(Pull {
                    id,
                    name: Arc::clone(desk.name_of(key)),
                    issued: UNIX_EPOCH + Duration::from_millis(entry.issued_at.max(0) as u64),
                    bill: entry.paid(),
                    reward: entry.reward,
                })
            })
        })
    }

    #[inline]
    fn transaction<T>(
        &mut self,
        to_write: bool,
        work: impl FnOnce(&mut Self) -> Result<T, BanditError>,
    ) -> Result<T, BanditError> {
        let outcome = self
            .archive
            .begin(&mut self.desk, to_write)
            .and_then(|()| work(self))
            .and_then(|value| self.archive.commit().map(|()| value));
        if let Err(error) = &outcome {
            // Any other error comes from a check, which is made before the desk is told anything.
            let desk_is_ahead = matches!(error, BanditError::Store { .. } | BanditError::Policy(_));
            self.archive.roll_back(desk_is_ahead);
        }
        outcome
    }

    #[inline]
    fn entry(&mut self, id: u64) -> Result<Entry, BanditError> {
        if !(1..=self.desk.book().periods).contains(&id) {
            return Err(BanditError::UnknownTicket(id));
        }
        self.archive.get(id)
    }

    #[inline]
    fn checked(&self, before: &Entry, record: Record) -> Result<Entry, BanditError> {
        self.desk.check(before, record)?;
        before.with(record)
    }

    #[inline]
    fn change(
        &mut self,
        id: u64,
        before: Option<&Entry>,
        after: &Entry,
    ) -> Result<(), BanditError> {
        if before == Some(after) {
            return Ok(());
        }
        self.desk.apply(before, after);
        self.archive.put(&Change {
            number: self.desk.book().changes,
            id,
            before: before.copied(),
            after: *after,
        })?;
        if self.desk.is_start_due() {
            self.start_afresh(self.desk.snapshot())?;
        }
        Ok(())
    }

    #[cold]
    fn start_afresh(&mut self, snapshot: Snapshot) -> Result<(), BanditError> {
        let desk = Desk::new(snapshot.clone(), Some(&self.desk))?;
        self.archive.save(&snapshot)?;
        self.desk = desk;
        Ok(())
    }

    /// The same setup again changes nothing, so every worker of a service may start its store.
    #[cfg(feature = "store")]
    fn relaunch(&mut self, launch: &Launch) -> Result<(), BanditError> {
        if *self.desk.setup() == launch.setup {
            return Ok(());
        }
        let mut holding = Vec::new();
        self.archive.visit(Tickets::Open, &mut |id, entry| {
            if entry.is_holding() {
                holding.push((id, entry));
            }
            ControlFlow::Continue(())
        })?;
        let mut snapshot = relaunch(self.desk.snapshot(), launch, &mut holding)?;
        for (id, entry) in holding {
            snapshot.book.changes += 1;
            self.archive.put(&Change {
                number: snapshot.book.changes,
                id,
                before: Some(entry),
                after: entry,
            })?;
        }
        snapshot.book.changes += 1;
        self.start_afresh(snapshot)
    }
}

fn first_desk(launch: &Launch) -> Result<Desk, BanditError> {
    let blank = Snapshot::blank(launch.setup.clone());
    Desk::new(relaunch(blank, launch, &mut [])?, None)
}

fn receipt(entry: &Entry) -> Receipt {
    Receipt {
        over_cap: entry.is_over_cap(),
    }
}

/// A fault of the store is no fault of the record that met it.
fn in_record(position: usize, cause: BanditError) -> BanditError {
    if matches!(cause, BanditError::Store { .. }) {
        return cause;
    }
    BanditError::InRecord {
        position,
        cause: Box::new(cause),
    }
}

/// Milliseconds since 1970.
#[inline]
fn now() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    elapsed.map_or(0, |elapsed| elapsed.as_millis() as i64)
}

#[cfg(feature = "cli")]
#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::FileLogs;
    use crate::interpret::{Overrides, analyse};
    use crate::live::StoreFault;
    use crate::live::launch::launch;

    #[test]
    fn a_full_disk_undoes_the_call_and_changes_no_later_choice() {
        let text = "budget 2
            arm small cost 1 reward bernoulli(0.5)
            arm large cost 4 reward bernoulli(0.5)
            policy thompson";
        let folder = tempfile::tempdir().unwrap();
        let mut logs = FileLogs::in_folder(folder.path());
        let scenario = analyse(text, &Overrides::default(), &mut logs).scenario;
        let launch = launch(&scenario.unwrap()).unwrap();
        let path = folder.path().join("store.db");
        Service::start(&path, &launch).unwrap();
        let (store, desk) = Store::open(&path).unwrap();
        store.limit_pages(40);
        let mut cramped = Service::new(desk, Box::new(store));
        let mut roomy = Service::in_memory(&launch).unwrap();

        for _ in 0..20 {
            let error = cramped.issue_many(2_000).unwrap_err();
            let BanditError::Store { fault, message } = error else {
                panic!("{error}");
            };
            assert_eq!(fault, StoreFault::DiskFull);
            assert!(message.ends_with("store.db: the disk is full"));
            assert_eq!(cramped.issue_many(5), roomy.issue_many(5));
        }
    }
}
