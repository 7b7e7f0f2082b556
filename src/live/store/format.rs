//! The tables of a store. docs/live.md describes them.

use rusqlite::{Connection, Row, params};

use crate::live::ticket::{ArmKey, Entry};

/// "bndt", which marks an SQLite file as a store.
pub const APPLICATION_ID: i32 = 0x626e_6474;
pub const VERSION: i32 = 1;

/// `state` has one row, the last snapshot. `changes` has what happened to the tickets since then.
pub const TABLES: &str = "
    CREATE TABLE state (change INTEGER NOT NULL, snapshot TEXT NOT NULL) STRICT;
    CREATE TABLE tickets (
        id INTEGER PRIMARY KEY,
        arm INTEGER,
        issued_at INTEGER NOT NULL,
        cap REAL NOT NULL,
        is_fixed INTEGER NOT NULL,
        hold TEXT NOT NULL,
        bill REAL,
        reward REAL,
        is_cancelled INTEGER NOT NULL
    ) STRICT;
    CREATE TABLE changes (
        number INTEGER PRIMARY KEY,
        ticket INTEGER NOT NULL,
        known_before INTEGER,
        known_after INTEGER NOT NULL
    ) STRICT;";

pub fn write_ticket(connection: &Connection, id: u64, entry: &Entry) -> rusqlite::Result<usize> {
    let sql = "REPLACE INTO tickets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)";
    connection.prepare_cached(sql)?.execute(params![
        id,
        entry.arm.map(|ArmKey(key)| key),
        entry.issued_at,
        entry.cap,
        entry.is_fixed,
        entry.hold.to_string(),
        entry.bill,
        entry.reward,
        entry.is_cancelled,
    ])
}

/// Reads a row that starts with the columns of `tickets`, of a store that has had so many arms.
pub fn read_ticket(row: &Row, arms: usize) -> rusqlite::Result<Entry> {
    let arm: Option<usize> = row.get(1)?;
    let hold = row.get_ref(5)?.as_str()?.parse().ok();
    let Some(hold) = hold.filter(|_| arm.is_none_or(|key| key < arms)) else {
        return Err(rusqlite::Error::InvalidQuery);
    };
    Ok(Entry {
        arm: arm.map(ArmKey),
        issued_at: row.get(2)?,
        cap: row.get(3)?,
        is_fixed: row.get(4)?,
        hold,
        bill: row.get(6)?,
        reward: row.get(7)?,
        is_cancelled: row.get(8)?,
    })
}

/// Which of a ticket's facts were known at some moment, as a set of bits. A fact never changes, so
/// this is enough to tell from the ticket's row how it stood then.
#[derive(Clone, Copy)]
pub struct Known(pub u8);

impl Known {
    const BILL: u8 = 1;
    const REWARD: u8 = 2;
    const CANCELLED: u8 = 4;

    pub fn of(entry: &Entry) -> Self {
        let bill = Self::BILL * u8::from(entry.bill.is_some());
        let reward = Self::REWARD * u8::from(entry.reward.is_some());
        let cancelled = Self::CANCELLED * u8::from(entry.is_cancelled);
        Self(bill | reward | cancelled)
    }

    pub fn earlier_form_of(self, entry: Entry) -> Entry {
        let has = |fact: u8| self.0 & fact != 0;
        Entry {
            bill: entry.bill.filter(|_| has(Self::BILL)),
            reward: entry.reward.filter(|_| has(Self::REWARD)),
            is_cancelled: has(Self::CANCELLED),
            ..entry
        }
    }
}
