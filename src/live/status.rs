//! How a live bandit stands.

use serde::Serialize;

/// The money, the tickets and the arms of a [`Bandit`](crate::Bandit) at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The policy, as a scenario would write it.
    pub policy: String,
    /// The tickets issued, each of which began a period.
    pub periods: u64,
    /// The opening and the income so far, less the bills. An unlimited budget has none.
    pub balance: Option<f64>,
    /// The part of the balance that is held for bills still to come.
    pub held: f64,
    /// The sum of the bills.
    pub spent: f64,
    /// The tickets that await a bill or a reward.
    pub open: u64,
    /// The age of the oldest of those, in seconds.
    pub oldest_open_seconds: Option<f64>,
    /// The tickets that pulled no arm.
    pub idle: u64,
    /// The tickets whose bill was above their cap.
    pub over_cap: u64,
    /// The arms as they are now declared, and then those that have been removed.
    pub arms: Vec<ArmStatus>,
}

/// What one arm has cost and given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ArmStatus {
    /// Its name.
    pub name: String,
    /// Its cap or its fixed cost. An arm that has been removed has none.
    pub cap: Option<f64>,
    /// Its tickets, less those that were cancelled.
    pub pulls: u64,
    /// How many of those have a reward.
    pub rewards: u64,
    /// The rows of a log that it started from. The two means take them in.
    pub logged_rows: u64,
    /// The mean of its rewards, if it has any.
    pub mean_reward: Option<f64>,
    /// The mean of its bills, if it has any.
    pub mean_bill: Option<f64>,
    /// The sum of its tickets' bills.
    pub spent: f64,
}
