//! Writes each change to the store, and reads back those that other processes made.

use std::path::{Path, PathBuf};
use std::process;

use rusqlite::{Connection, params};

use super::connection::{self, damaged, sqlite_error};
use super::format::{Known, read_ticket, write_ticket};
use crate::live::BanditError;
use crate::live::archive::{Archive, Visitor};
use crate::live::book::Snapshot;
use crate::live::desk::Desk;
use crate::live::ticket::Entry;

pub struct Store {
    path: PathBuf,
    /// There is none only after it could not be opened again.
    connection: Option<Connection>,
    /// The process that opened it. SQLite's locks do not pass to a child.
    owner: u32,
    /// How many arms the store has had.
    arms: usize,
    /// Whether the desk must be read again from the start.
    desk_is_stale: bool,
}

impl Store {
    pub fn create_if_missing(path: &Path, first: &Snapshot) -> Result<(), BanditError> {
        connection::create_if_missing(path, &as_json(first))
            .map_err(|cause| sqlite_error(path, &cause))
    }

    /// The desk is that of the last snapshot. It catches up when a transaction begins.
    pub fn open(path: &Path) -> Result<(Self, Desk), BanditError> {
        let mut store = Self {
            connection: Some(connection::connect(path)?),
            path: path.into(),
            owner: process::id(),
            arms: 0,
            desk_is_stale: false,
        };
        let mut desk = store.read_desk(None)?;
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

    fn read_desk(&mut self, last: Option<&Desk>) -> Result<Desk, BanditError> {
        let json: String = self.with_connection(|connection| {
            connection.query_row("SELECT snapshot FROM state", [], |row| row.get(0))
        })?;
        let snapshot: Snapshot = serde_json::from_str(&json).map_err(|_| damaged(&self.path))?;
        if snapshot.setup.arms.is_empty() || snapshot.book.unit.0.is_zero() {
            return Err(damaged(&self.path));
        }
        self.arms = snapshot.book.arms.len();
        Desk::new(snapshot, last).map_err(|_| damaged(&self.path))
    }

    fn catch_up(&mut self, desk: &mut Desk) -> Result<(), BanditError> {
        let last_start: u64 = self.with_connection(|connection| {
            let mut query = connection.prepare_cached("SELECT change FROM state")?;
            query.query_row([], |row| row.get(0))
        })?;
        if self.desk_is_stale || last_start != desk.started_at() {
            *desk = self.read_desk(Some(desk))?;
            self.desk_is_stale = false;
        }
        let is_whole = self.with_connection(|connection| replay(connection, desk))?;
        if is_whole {
            Ok(())
        } else {
            Err(damaged(&self.path))
        }
    }
}

/// Tells the desk of the changes that it has not seen, and says whether none was missing.
fn replay(connection: &Connection, desk: &mut Desk) -> rusqlite::Result<bool> {
    let mut query = connection.prepare_cached(
        "SELECT tickets.*, number, known_before, known_after
         FROM changes LEFT JOIN tickets ON id = ticket WHERE number > ? ORDER BY number",
    )?;
    let mut rows = query.query([desk.book().changes])?;
    while let Some(row) = rows.next()? {
        if row.get::<_, u64>(9)? != desk.book().changes + 1 {
            return Ok(false);
        }
        let entry = read_ticket(row, desk.book().arms.len())?;
        let known_before: Option<u8> = row.get(10)?;
        let before = known_before.map(|known| Known(known).earlier_form_of(entry));
        if before.is_none() {
            // The policy decides again, to reach the state that it had. The arm that was issued
            // stands, even if a later release would have chosen another.
            let _ = desk.choose(entry.issued_at);
        }
        desk.apply(before.as_ref(), &Known(row.get(11)?).earlier_form_of(entry));
    }
    Ok(true)
}

fn as_json(snapshot: &Snapshot) -> String {
    serde_json::to_string(snapshot).expect("a snapshot is plain data")
}

impl Archive for Store {
    fn begin(&mut self, desk: &mut Desk, to_write: bool) -> Result<(), BanditError> {
        if self.owner != process::id() || self.connection.is_none() {
            // The old connection must be closed first, or the new one would share its locks.
            self.connection = None;
            self.connection = Some(connection::connect(&self.path)?);
            self.owner = process::id();
        }
        self.execute(if to_write { "BEGIN IMMEDIATE" } else { "BEGIN" })?;
        self.catch_up(desk)
    }

    fn commit(&mut self) -> Result<(), BanditError> {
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
        self.arms = snapshot.book.arms.len();
        self.with_connection(|connection| {
            let mut update =
                connection.prepare_cached("UPDATE state SET change = ?, snapshot = ?")?;
            update.execute(params![snapshot.book.changes, as_json(snapshot)])
        })?;
        self.execute("DELETE FROM changes")
    }

    fn get(&mut self, id: u64) -> Result<Entry, BanditError> {
        self.with_connection(|connection| {
            let mut query = connection.prepare_cached("SELECT * FROM tickets WHERE id = ?")?;
            query.query_row([id], |row| read_ticket(row, self.arms))
        })
    }

    fn put(
        &mut self,
        change: u64,
        id: u64,
        before: Option<&Entry>,
        after: &Entry,
    ) -> Result<(), BanditError> {
        self.with_connection(|connection| {
            write_ticket(connection, id, after)?;
            let mut insert =
                connection.prepare_cached("INSERT INTO changes VALUES (?, ?, ?, ?)")?;
            let known_before = before.map(|before| Known::of(before).0);
            insert.execute(params![change, id, known_before, Known::of(after).0])?;
            Ok(())
        })
    }

    fn visit(&mut self, first: u64, visitor: &mut Visitor) -> Result<(), BanditError> {
        self.with_connection(|connection| {
            let sql = "SELECT * FROM tickets WHERE id >= ? ORDER BY id";
            let mut query = connection.prepare_cached(sql)?;
            let mut rows = query.query([first])?;
            while let Some(row) = rows.next()? {
                if visitor(row.get(0)?, read_ticket(row, self.arms)?).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}
