//! Writes each change to the store, and reads back those that other processes made.

use std::path::{self, Path, PathBuf};
use std::process;

use rusqlite::Connection;

use super::connection::{self, damaged, sqlite_error};
use super::format::{
    Head, read_changes, read_head, read_snapshot, read_ticket, write_change, write_head,
    write_snapshot,
};
use crate::live::BanditError;
use crate::live::archive::{Archive, Tickets, Visitor};
use crate::live::book::Snapshot;
use crate::live::desk::Desk;
use crate::live::ticket::{Change, Entry};

pub struct Store {
    /// The path as it was given, for messages.
    path: PathBuf,
    /// The process may have changed its folder by the time that it must connect again.
    full_path: PathBuf,
    /// There is none only after it could not be opened again.
    connection: Option<Connection>,
    /// The process that opened it. SQLite's locks do not pass to a child.
    owner: u32,
    /// Whether the desk must be read again from the start.
    desk_is_stale: bool,
    /// The head as this transaction found it, and as it will leave it.
    old_head: Head,
    new_head: Head,
}

impl Store {
    pub fn create_if_missing(path: &Path, first: &Snapshot) -> Result<(), BanditError> {
        connection::create_if_missing(path, first).map_err(|cause| sqlite_error(path, &cause))
    }

    pub fn open(path: &Path) -> Result<(Self, Desk), BanditError> {
        let mut store = Self {
            connection: Some(connection::connect(path)?),
            path: path.into(),
            full_path: path::absolute(path).unwrap_or_else(|_| path.into()),
            owner: process::id(),
            desk_is_stale: false,
            old_head: Head::default(),
            new_head: Head::default(),
        };
        let mut desk = Desk::new(store.with_connection(read_snapshot)?, None)?;
        store.begin(&mut desk, false)?;
        store.commit()?;
        Ok((store, desk))
    }

    fn with_connection<T>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
    ) -> Result<T, BanditError> {
        let connection = self.connection.as_ref().expect("`begin` has connected");
        work(connection).map_err(|cause| sqlite_error(&self.path, &cause))
    }

    fn execute(&self, sql: &str) -> Result<(), BanditError> {
        self.with_connection(|connection| connection.prepare_cached(sql)?.execute([]))?;
        Ok(())
    }

    fn let_go_if_inherited(&mut self) {
        if self.owner != process::id()
            && let Some(inherited) = self.connection.take()
        {
            connection::close_inherited(inherited);
        }
    }

    fn catch_up(&mut self, desk: &mut Desk) -> Result<(), BanditError> {
        let head = self.with_connection(read_head)?;
        self.old_head = head;
        self.new_head = head;
        if self.desk_is_stale || head.snapshot_change != desk.started_at() {
            *desk = Desk::new(self.with_connection(read_snapshot)?, Some(desk))?;
            self.desk_is_stale = false;
        }
        let seen = desk.book().changes;
        if seen != head.last_change {
            self.with_connection(|connection| {
                read_changes(connection, seen, |change| replay(&change, desk))
            })?;
        }
        if desk.started_at() != head.snapshot_change || desk.book().changes != head.last_change {
            return Err(damaged(&self.path));
        }
        Ok(())
    }
}

fn replay(change: &Change, desk: &mut Desk) {
    if change.before.is_none() {
        // The policy decides again, to reach the state that it had. The arm that was issued
        // stands, even if a later release would have chosen another.
        let _ = desk.choose(change.after.issued_at);
    }
    desk.apply(change.before.as_ref(), &change.after);
}

impl Drop for Store {
    fn drop(&mut self) {
        self.let_go_if_inherited();
    }
}

impl Archive for Store {
    fn begin(&mut self, desk: &mut Desk, to_write: bool) -> Result<(), BanditError> {
        // The old connection must be closed first, or the new one would share its locks.
        self.let_go_if_inherited();
        if self.connection.is_none() {
            self.connection = Some(connection::connect(&self.full_path)?);
            self.owner = process::id();
        }
        self.execute(if to_write { "BEGIN IMMEDIATE" } else { "BEGIN" })?;
        self.catch_up(desk)
    }

    fn commit(&mut self) -> Result<(), BanditError> {
        if self.new_head != self.old_head {
            self.with_connection(|connection| write_head(connection, self.new_head))?;
        }
        self.execute("COMMIT")
    }

    fn roll_back(&mut self, desk_is_ahead: bool) {
        self.desk_is_stale |= desk_is_ahead;
        let is_in_transaction = |connection: &Connection| !connection.is_autocommit();
        // Closing the connection rolls back too.
        if self.connection.as_ref().is_some_and(is_in_transaction)
            && self.execute("ROLLBACK").is_err()
        {
            self.connection = None;
        }
    }

    fn save(&mut self, snapshot: &Snapshot) -> Result<(), BanditError> {
        self.new_head = Head {
            snapshot_change: snapshot.book.changes,
            last_change: snapshot.book.changes,
        };
        self.with_connection(|connection| write_snapshot(connection, snapshot))?;
        self.execute("DELETE FROM changes")
    }

    fn get(&mut self, id: u64) -> Result<Entry, BanditError> {
        self.with_connection(|connection| {
            let mut query = connection.prepare_cached("SELECT * FROM tickets WHERE id = ?")?;
            let (_, entry) = query.query_row([id], read_ticket)?;
            Ok(entry)
        })
    }

    fn put(&mut self, change: &Change) -> Result<(), BanditError> {
        self.new_head.last_change = change.number;
        self.with_connection(|connection| write_change(connection, change))
    }

    fn visit(&mut self, which: Tickets, visitor: &mut Visitor) -> Result<(), BanditError> {
        let sql = match which {
            Tickets::All => "SELECT * FROM tickets ORDER BY id",
            Tickets::Open => {
                "SELECT * FROM tickets INDEXED BY open_tickets WHERE is_open ORDER BY id"
            }
        };
        self.with_connection(|connection| {
            let mut query = connection.prepare_cached(sql)?;
            for ticket in query.query_map([], read_ticket)? {
                let (id, entry) = ticket?;
                if visitor(id, entry).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}

#[cfg(test)]
impl Store {
    /// SQLite then says that the disk is full once the file has this many pages.
    pub fn limit_pages(&self, pages: u32) {
        let connection = self.connection.as_ref().unwrap();
        let limited = connection.pragma_update(None, "max_page_count", pages);
        limited.unwrap();
    }
}
