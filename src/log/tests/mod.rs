//! Whole logs, read through the module's one entry point.

mod accepted;
mod costs;
mod quotes;
mod refused;

use std::io::Read;

use super::arm::{LoggedArm, LoggedCost, LoggedRewards};
use super::*;
use crate::diagnostic::Code;

fn columns(cost: Option<Column>) -> Columns {
    Columns {
        name: Some("arm".into()),
        cost,
        ..Columns::of_reward(Column::bare("score"))
    }
}

fn fixed() -> Columns {
    columns(Some(Column::bare("usd")))
}

fn read_at_most(max_bytes: u64, mut bytes: impl Read, columns: &Columns) -> Result<Log, LogError> {
    let request = Request {
        columns: columns.clone(),
        selection: Selection::All,
    };
    let mut reader = LogReader::new(&request, MAX_ROWS);
    reader.max_bytes = max_bytes;
    reader.read_file("log", &mut bytes)?;
    reader.finish()
}

fn read(bytes: impl Read, columns: &Columns) -> Result<Vec<LoggedArm>, LogError> {
    Ok(read_at_most(MAX_BYTES, bytes, columns)?.arms)
}

fn rewards(arm: &LoggedArm) -> &[f64] {
    match &arm.rewards {
        LoggedRewards::Rows { rewards, .. } => rewards,
        LoggedRewards::Rate { .. } => &[],
    }
}

fn fixed_cost(amount: &str) -> Option<LoggedCost> {
    amount.parse().ok().map(LoggedCost::Fixed)
}

fn arms(log: impl AsRef<[u8]>, columns: &Columns) -> Vec<LoggedArm> {
    let log = log.as_ref();
    read(log, columns).unwrap_or_else(|error| panic!("{error:?} for {}", log.escape_ascii()))
}

#[track_caller]
fn assert_refused(log: impl AsRef<[u8]>, code: Code, words: &str) -> LogError {
    let error = read(log.as_ref(), &fixed()).expect_err(words);
    assert!(
        error.message.contains(words),
        "expected {words:?} in {error:?}"
    );
    assert_eq!(error.code, code, "{error:?}");
    error
}

fn utf16(units: impl Iterator<Item = u16>, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xfeff].into_iter().chain(units).flat_map(bytes).collect()
}
