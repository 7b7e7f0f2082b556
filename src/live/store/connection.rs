//! Opens the file of a store, and words what SQLite says of it.

use std::cell::Cell;
use std::path::Path;
use std::thread;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior, ffi};

use super::format::{APPLICATION_ID, TABLES, VERSION, write_snapshot};
use crate::files;
use crate::live::book::Snapshot;
use crate::live::{BanditError, StoreFault};

/// A lock is tried this often, this far apart. SQLite's own pauses grow to a tenth of a second,
/// and busy workers would then starve one that waits.
const TRIES_FOR_LOCK: i32 = 20_000;
const PAUSE: Duration = Duration::from_micros(400);

thread_local! {
    /// SQLite's handler of a busy lock is a bare function, so its limit belongs to the thread.
    static MOST_TRIES: Cell<i32> = const { Cell::new(TRIES_FOR_LOCK) };
}

/// A call writes four pages, so small ones make it quicker.
const PAGE_SIZE: i32 = 1_024;

/// The disk is waited for only when the write-ahead log has this many pages.
const PAGES_BETWEEN_SYNCS: i32 = 4_000;

/// Opens a store. A file that is anything else is not written to.
pub fn connect(path: &Path) -> Result<Connection, BanditError> {
    if !files::is_file(path) {
        let message = "there is no such store; start one from a scenario";
        return Err(error(path, StoreFault::Missing, message));
    }
    let failed = |cause| sqlite_error(path, &cause);
    let connection = open(path, OpenFlags::empty()).map_err(failed)?;
    let pragma = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    if pragma("application_id").map_err(failed)? != APPLICATION_ID {
        return Err(not_a_store(path));
    }
    let version = pragma("user_version").map_err(failed)?;
    if version > VERSION {
        let message = format!(
            "the store has format {version}, and this release knows only up to {VERSION}; upgrade banditsim"
        );
        return Err(error(path, StoreFault::Newer, &message));
    }
    use_write_ahead_log(&connection).map_err(failed)?;
    Ok(connection)
}

/// Makes the tables, with this first snapshot, unless the file has something in it already.
pub fn create_if_missing(path: &Path, first: &Snapshot) -> rusqlite::Result<()> {
    let mut connection = open(path, OpenFlags::SQLITE_OPEN_CREATE)?;
    if !is_empty(&connection)? {
        return Ok(());
    }
    connection.pragma_update(None, "page_size", PAGE_SIZE)?;
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another worker may have been quicker.
    if !is_empty(&transaction)? {
        return Ok(());
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", VERSION)?;
    transaction.execute_batch(TABLES)?;
    write_snapshot(&transaction, first)?;
    transaction.commit()
}

/// Closes a connection that was opened before a fork. The child does not hold its locks, so it must
/// not tidy the write-ahead log away, which other processes may be using.
pub fn close_inherited(connection: Connection) {
    let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
}

fn is_empty(connection: &Connection) -> rusqlite::Result<bool> {
    connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| {
        row.get(0)
    })
}

fn open(path: &Path, more_flags: OpenFlags) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX | more_flags;
    // SQLite takes the bare names ":memory:" and "file:…" for something other than a file.
    let mut connection = Connection::open_with_flags(Path::new(".").join(path), flags)?;
    connection.busy_handler(Some(wait_for_lock))?;
    Ok(connection)
}

fn wait_for_lock(tries: i32) -> bool {
    thread::sleep(PAUSE);
    tries < MOST_TRIES.get()
}

/// Does `work` with this limit on each wait for a lock.
pub fn with_patience<T>(patience: Duration, work: impl FnOnce() -> T) -> T {
    let usual = MOST_TRIES.replace(patience.div_duration_f64(PAUSE) as i32);
    let outcome = work();
    MOST_TRIES.set(usual);
    outcome
}

/// With this log a call is safe from a crash of the process as soon as it returns, and does not
/// wait for the disk. A crash of the machine may lose the last calls, but leaves the store whole.
fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let mut tries = 0;
    // SQLite does not wait for the lock that this change takes.
    while let Err(error) = connection.pragma_update(None, "journal_mode", "wal") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || !wait_for_lock(tries) {
            return Err(error);
        }
        tries += TRIES_FOR_LOCK / 100;
    }
    connection.pragma_update(None, "wal_autocheckpoint", PAGES_BETWEEN_SYNCS)?;
    connection.pragma_update(None, "synchronous", "normal")
}

pub fn sqlite_error(path: &Path, cause: &rusqlite::Error) -> BanditError {
    let disk_full = || error(path, StoreFault::DiskFull, "the disk is full");
    // An error with no code of SQLite's is about a row that is missing or makes no sense.
    let Some(failure) = cause.sqlite_error() else {
        return damaged(path);
    };
    match failure.code {
        ErrorCode::NotADatabase => not_a_store(path),
        ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked => {
            let message = "the store is locked by another program, which has not let go";
            error(path, StoreFault::Locked, message)
        }
        ErrorCode::DiskFull => disk_full(),
        _ if failure.extended_code.get() == ffi::SQLITE_IOERR_SHMSIZE => disk_full(),
        ErrorCode::DatabaseCorrupt | ErrorCode::ConstraintViolation | ErrorCode::Unknown => {
            damaged(path)
        }
        _ => {
            let message = format!(
                "the store cannot be read or written ({cause}); \
                 its folder must exist, be writable and have room"
            );
            error(path, StoreFault::Io, &message)
        }
    }
}

pub fn damaged(path: &Path) -> BanditError {
    let message = "the store is damaged; put a backup in its place";
    error(path, StoreFault::Damaged, message)
}

fn not_a_store(path: &Path) -> BanditError {
    error(
        path,
        StoreFault::NotAStore,
        "this file is not a banditsim store",
    )
}

fn error(path: &Path, fault: StoreFault, cause: &str) -> BanditError {
    BanditError::Store {
        fault,
        message: format!("{}: {cause}", path.display()),
    }
}
