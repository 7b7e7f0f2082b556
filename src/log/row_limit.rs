//! The limit on rows, which keeps the rewards of a scenario's logs within memory.

use super::arm::{LoggedArm, LoggedCost, LoggedRewards};
use super::error::LogError;
use crate::diagnostic::Code;
use crate::model::distribution::MAX_COUNTED_VALUES;
use crate::text::grouped;

/// The rewards of so many rows take 610 MiB. With the 1 GiB that results may take, that leaves a
/// fifth of 2 GiB to spare.
pub const MAX_ROWS: u64 = 80_000_000;

/// An arm with few different rewards is kept as a table of them. An entry of that table takes as
/// much memory as this many rows.
const ROWS_PER_ENTRY: usize = 6;

/// A weight, with its part of the table that draws rows by weight, takes as much as this many rows.
pub const ROWS_PER_WEIGHT: u64 = 3;

/// How many rows one arm counts for. A bill takes as much memory as a reward.
pub fn counted_rows(arm: &LoggedArm) -> u64 {
    let LoggedRewards::Rows { rewards, weights } = &arm.rewards else {
        return 1;
    };
    let mut rows = rows_for_rewards(rewards);
    if let Some(weights) = weights {
        rows += ROWS_PER_WEIGHT * weights.len() as u64;
    }
    if let Some(LoggedCost::Bills(bills)) = &arm.cost {
        rows += bills.len() as u64;
    }
    rows
}

fn rows_for_rewards(rewards: &[f64]) -> u64 {
    let rows = rewards.len();
    if rows >= ROWS_PER_ENTRY * MAX_COUNTED_VALUES {
        return rows as u64;
    }
    let mut different = rewards.to_vec();
    different.sort_unstable_by(f64::total_cmp);
    different.dedup();
    if different.len() > MAX_COUNTED_VALUES {
        return rows as u64;
    }
    rows.max(ROWS_PER_ENTRY * different.len()) as u64
}

/// Left to itself a vector would double, and could take twice the memory that it needs.
#[inline(always)]
pub fn push_sparingly(numbers: &mut Vec<f64>, number: f64) {
    if numbers.len() == numbers.capacity() {
        numbers.reserve_exact(numbers.len() / 4 + 4);
    }
    numbers.push(number);
}

#[cold]
pub fn too_many_rows() -> LogError {
    let message = format!(
        "the scenario's logs pass the limit of {} rows in all",
        grouped(MAX_ROWS)
    );
    let help = format!(
        "keep a random sample of the rows; a varying bill counts as one more row, a propensity \
         as {ROWS_PER_WEIGHT} more, and a short arm as at least {ROWS_PER_ENTRY} rows for each different reward"
    );
    LogError::new(Code::Limit, message, help)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_of_rewards_counts_for_its_memory() {
        let different = |count: u32| (0..count).map(f64::from).collect::<Vec<_>>();
        assert_eq!(rows_for_rewards(&[0.5; 100]), 100);
        assert_eq!(rows_for_rewards(&different(100)), 600);
        assert_eq!(rows_for_rewards(&different(5_000)), 5_000);
    }
}
