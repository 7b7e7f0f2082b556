//! A store that cannot be used gives a clear error, and is left as it is.

use std::fs;

use banditsim::{Bandit, BanditError, StoreFault};
use rusqlite::Connection;

use super::traffic::{BILLED_ARMS, Traffic, scenario, timeless_status};
use crate::support::Folder;

fn text() -> String {
    format!("budget 5\n{BILLED_ARMS}policy thrifty")
}

/// A folder whose `store.db` has had some traffic, and is closed.
fn used_store() -> Folder {
    let folder = Folder::with(&[("it.bandit", &text())]);
    let bandit = Bandit::start(folder.path("store.db"), &scenario(&text())).unwrap();
    let mut traffic = Traffic::new(1, BILLED_ARMS);
    for _ in 0..1_500 {
        traffic.call(&bandit);
    }
    folder
}

fn other_program(folder: &Folder) -> Connection {
    Connection::open(folder.path("store.db")).unwrap()
}

#[track_caller]
fn fault_of<T>(outcome: Result<T, BanditError>) -> StoreFault {
    match outcome.err() {
        Some(BanditError::Store { fault, .. }) => fault,
        other => panic!("{other:?}"),
    }
}

#[track_caller]
fn assert_is_refused_untouched(folder: &Folder, fault: StoreFault, cause: &str) {
    let store = folder.path("store.db");
    let bytes = fs::read(&store).unwrap();
    assert_eq!(fault_of(Bandit::open(&store)), fault);
    assert_eq!(fault_of(Bandit::start(&store, &scenario(&text()))), fault);
    let error = folder.run(&["live", "issue", "store.db"]).failure(1);
    assert!(error.starts_with("error: store.db: "), "{error}");
    assert!(error.contains(cause), "{error}");
    assert!(fs::read(&store).unwrap() == bytes);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_file_that_is_no_store_is_refused() {
    let folder = Folder::with(&[("it.bandit", &text()), ("store.db", &text())]);
    assert_is_refused_untouched(&folder, StoreFault::NotAStore, "not a banditsim store");

    fs::remove_file(folder.path("store.db")).unwrap();
    let missing = Bandit::open(folder.path("store.db"));
    assert_eq!(fault_of(missing), StoreFault::Missing);
    assert!(!folder.path("store.db").exists());

    let sql = "CREATE TABLE tickets (id); INSERT INTO tickets VALUES (1)";
    other_program(&folder).execute_batch(sql).unwrap();
    assert_is_refused_untouched(&folder, StoreFault::NotAStore, "not a banditsim store");
}

#[test]
fn a_newer_store_is_refused() {
    let folder = used_store();
    let sql = "PRAGMA user_version = 2";
    other_program(&folder).execute_batch(sql).unwrap();
    assert_is_refused_untouched(&folder, StoreFault::Newer, "upgrade banditsim");
}

#[test]
fn a_damaged_store_is_refused() {
    let folder = used_store();
    let whole = fs::read(folder.path("store.db")).unwrap();
    let mut overwritten = whole.clone();
    overwritten[1_024..].fill(b'x');
    for bytes in [&whole[..whole.len() / 2], &whole[..1_024], &overwritten] {
        folder.write("store.db", bytes);
        assert_is_refused_untouched(&folder, StoreFault::Damaged, "damaged");
    }
    for sql in [
        r#"UPDATE state SET snapshot = replace(snapshot, '"income":"5"', '"income":"6"')"#,
        "UPDATE head SET snapshot_change = snapshot_change - 1",
        "DELETE FROM changes WHERE number = (SELECT max(number) FROM changes)",
        "DELETE FROM state",
        "UPDATE tickets SET bill = bill + 1",
        "DELETE FROM tickets",
        "UPDATE changes SET known_after = 0",
        "DELETE FROM changes WHERE number = (SELECT min(number) FROM changes)",
        "DROP TABLE changes",
    ] {
        folder.write("store.db", &whole);
        other_program(&folder).execute_batch(sql).unwrap();
        assert_is_refused_untouched(&folder, StoreFault::Damaged, "damaged");
    }
}

#[test]
fn no_changed_byte_gives_a_wrong_status() {
    let folder = used_store();
    let store = folder.path("store.db");
    let whole = fs::read(&store).unwrap();
    let right = timeless_status(&Bandit::open(&store).unwrap());
    let mut refusals = 0;
    for position in (0..whole.len()).step_by(173) {
        let mut bytes = whole.clone();
        bytes[position] ^= 1 << (position % 8);
        folder.write("store.db", bytes);
        match Bandit::open(&store).and_then(|bandit| bandit.status()) {
            Ok(mut status) => {
                status.oldest_open_seconds = None;
                assert_eq!(status, right, "byte {position}");
            }
            Err(BanditError::Store { .. }) => refusals += 1,
            Err(other) => panic!("byte {position}: {other}"),
        }
    }
    assert!(refusals > 20, "{refusals}");
}

#[test]
fn a_locked_store_can_be_read_and_is_written_once_the_lock_is_gone() {
    let folder = used_store();
    let bandit = Bandit::open(folder.path("store.db")).unwrap();
    let before = timeless_status(&bandit);
    let other = other_program(&folder);
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(fault_of(bandit.issue()), StoreFault::Locked);
    assert_eq!(timeless_status(&bandit), before);
    drop(other);
    assert_eq!(bandit.issue().unwrap().id, before.periods + 1);
}

/// A unit test has SQLite's own word for a full disk. Here the system refuses the writes.
#[cfg(unix)]
#[test]
fn a_store_that_cannot_grow_loses_nothing() {
    let folder = used_store();
    let status = || timeless_status(&Bandit::open(folder.path("store.db")).unwrap());
    let before = status();
    let script = r#"trap "" XFSZ; ulimit -f 400; exec "$0" live issue store.db --count 20000"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_banditsim")]);
    let output = shell.current_dir(folder.path("")).output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(error.contains("cannot be read or written"), "{error}");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert_eq!(status(), before);
}
