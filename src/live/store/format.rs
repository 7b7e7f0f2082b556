//! The tables of a store. docs/live.md describes them.
//!
//! SQLite notices a broken page but not a changed value, so the rows carry checksums.

use rusqlite::{Connection, Row, params};

use crate::live::book::Snapshot;
use crate::live::ticket::{ArmKey, Change, Entry};

/// "bndt", which marks an SQLite file as a store.
pub const APPLICATION_ID: i32 = 0x626e_6474;
pub const VERSION: i32 = 1;

/// `state` has one row, the last snapshot. `changes` has what happened to the tickets since then,
/// and `head` says from which number to which, so that the loss of the last ones shows.
pub const TABLES: &str = "
    CREATE TABLE state (
        id INTEGER PRIMARY KEY,
        checksum INTEGER NOT NULL,
        snapshot TEXT NOT NULL
    ) STRICT;
    CREATE TABLE head (
        id INTEGER PRIMARY KEY,
        snapshot_change INTEGER NOT NULL,
        last_change INTEGER NOT NULL
    ) STRICT;
    INSERT INTO head VALUES (1, 0, 0);
    CREATE TABLE tickets (
        id INTEGER PRIMARY KEY,
        arm INTEGER,
        issued_at INTEGER NOT NULL,
        cap REAL NOT NULL,
        is_fixed INTEGER NOT NULL,
        hold TEXT NOT NULL,
        bill REAL,
        reward REAL,
        is_cancelled INTEGER NOT NULL,
        is_open INTEGER NOT NULL,
        checksum INTEGER NOT NULL
    ) STRICT;
    CREATE INDEX open_tickets ON tickets (id) WHERE is_open;
    CREATE TABLE changes (
        number INTEGER PRIMARY KEY,
        ticket INTEGER NOT NULL,
        known_before INTEGER,
        known_after INTEGER NOT NULL,
        checksum INTEGER NOT NULL
    ) STRICT;";

/// It has no code of SQLite's, and so is reported as damage.
const BAD_ROW: rusqlite::Error = rusqlite::Error::InvalidQuery;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Head {
    /// How many changes there had been at the last snapshot.
    pub snapshot_change: u64,
    pub last_change: u64,
}

pub fn write_head(connection: &Connection, head: Head) -> rusqlite::Result<()> {
    let sql = "UPDATE head SET snapshot_change = ?, last_change = ? WHERE id = 1";
    let mut update = connection.prepare_cached(sql)?;
    update.execute([head.snapshot_change, head.last_change])?;
    Ok(())
}

pub fn read_head(connection: &Connection) -> rusqlite::Result<Head> {
    let mut query = connection.prepare_cached("SELECT snapshot_change, last_change FROM head")?;
    query.query_row([], |row| {
        Ok(Head {
            snapshot_change: row.get(0)?,
            last_change: row.get(1)?,
        })
    })
}

pub fn write_snapshot(connection: &Connection, snapshot: &Snapshot) -> rusqlite::Result<()> {
    let json = serde_json::to_string(snapshot).expect("a snapshot is plain data");
    let mut replace = connection.prepare_cached("REPLACE INTO state VALUES (1, ?, ?)")?;
    replace.execute(params![crc(json.as_bytes()), json])?;
    Ok(())
}

pub fn read_snapshot(connection: &Connection) -> rusqlite::Result<Snapshot> {
    let mut query = connection.prepare_cached("SELECT checksum, snapshot FROM state")?;
    query.query_row([], |row| {
        let json = row.get_ref(1)?.as_bytes()?;
        if row.get::<_, u32>(0)? != crc(json) {
            return Err(BAD_ROW);
        }
        serde_json::from_slice(json).map_err(|_| BAD_ROW)
    })
}

pub fn write_change(connection: &Connection, change: &Change) -> rusqlite::Result<()> {
    let Change {
        number,
        id,
        before,
        after,
    } = *change;
    let sql = match before {
        None => "INSERT INTO tickets VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11)",
        Some(_) => {
            "UPDATE tickets SET hold = ?6, bill = ?7, reward = ?8, is_cancelled = ?9,
             is_open = ?10, checksum = ?11 WHERE id = ?1"
        }
    };
    connection.prepare_cached(sql)?.execute(params![
        id,
        after.arm.map(|ArmKey(key)| key),
        after.issued_at,
        after.cap,
        after.is_fixed,
        after.hold.to_string(),
        after.bill,
        after.reward,
        after.is_cancelled,
        after.is_open(),
        ticket_checksum(id, &after),
    ])?;

    let before = before.map(|before| Known::of(&before).0);
    let after = Known::of(&after).0;
    let checksum = change_checksum(number, id, before, after);
    let mut insert = connection.prepare_cached("INSERT INTO changes VALUES (?, ?, ?, ?, ?)")?;
    insert.execute(params![number, id, before, after, checksum])?;
    Ok(())
}

/// Shows `take` each change after the first `seen`, in order.
pub fn read_changes(
    connection: &Connection,
    seen: u64,
    mut take: impl FnMut(Change),
) -> rusqlite::Result<()> {
    let mut query = connection.prepare_cached(
        "SELECT tickets.*, known_before, known_after, changes.checksum
         FROM changes LEFT JOIN tickets ON id = ticket WHERE number > ? ORDER BY number",
    )?;
    let mut rows = query.query([seen])?;
    // The checksum is of the number that is due, so that a missing change fails it too.
    let mut number = seen;
    while let Some(row) = rows.next()? {
        number += 1;
        let (id, entry) = read_ticket(row)?;
        let before = row.get(11)?;
        let after = row.get(12)?;
        if row.get::<_, u32>(13)? != change_checksum(number, id, before, after) {
            return Err(BAD_ROW);
        }
        take(Change {
            number,
            id,
            before: before.map(|known| Known(known).earlier_form_of(entry)),
            after: Known(after).earlier_form_of(entry),
        });
    }
    Ok(())
}

/// Reads a row that starts with the columns of `tickets`, and gives its id too.
pub fn read_ticket(row: &Row) -> rusqlite::Result<(u64, Entry)> {
    let id = row.get(0)?;
    let entry = Entry {
        arm: row.get::<_, Option<usize>>(1)?.map(ArmKey),
        issued_at: row.get(2)?,
        cap: row.get(3)?,
        is_fixed: row.get(4)?,
        hold: row.get_ref(5)?.as_str()?.parse().map_err(|_| BAD_ROW)?,
        bill: row.get(6)?,
        reward: row.get(7)?,
        is_cancelled: row.get(8)?,
    };
    if row.get::<_, u32>(10)? != ticket_checksum(id, &entry) {
        return Err(BAD_ROW);
    }
    Ok((id, entry))
}

/// Stands in a checksum for a value that is missing.
const NULL: u64 = u64::MAX;

fn ticket_checksum(id: u64, entry: &Entry) -> u32 {
    crc_of_words([
        id,
        entry.arm.map_or(NULL, |ArmKey(key)| key as u64),
        entry.issued_at as u64,
        entry.cap.to_bits(),
        entry.is_fixed.into(),
        entry.hold as u64,
        entry.bill.map_or(NULL, f64::to_bits),
        entry.reward.map_or(NULL, f64::to_bits),
        entry.is_cancelled.into(),
    ])
}

fn change_checksum(number: u64, id: u64, before: Option<u8>, after: u8) -> u32 {
    crc_of_words([number, id, before.map_or(NULL, u64::from), after.into()])
}

fn crc_of_words<const N: usize>(words: [u64; N]) -> u32 {
    crc(words.map(u64::to_le_bytes).as_flattened())
}

fn crc(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

/// Which of a ticket's facts were known at some moment, as a set of bits. A fact never changes, so
/// this is enough to tell from the ticket's row how it stood then.
#[derive(Clone, Copy)]
struct Known(u8);

impl Known {
    const BILL: u8 = 1;
    const REWARD: u8 = 2;
    const CANCELLED: u8 = 4;

    fn of(entry: &Entry) -> Self {
        let bill = Self::BILL * u8::from(entry.bill.is_some());
        let reward = Self::REWARD * u8::from(entry.reward.is_some());
        let cancelled = Self::CANCELLED * u8::from(entry.is_cancelled);
        Self(bill | reward | cancelled)
    }

    fn earlier_form_of(self, entry: Entry) -> Entry {
        let has = |fact: u8| self.0 & fact != 0;
        Entry {
            bill: entry.bill.filter(|_| has(Self::BILL)),
            reward: entry.reward.filter(|_| has(Self::REWARD)),
            is_cancelled: has(Self::CANCELLED),
            ..entry
        }
    }
}
