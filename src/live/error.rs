//! What can go wrong in a call of a live bandit.

use crate::model::Family;

/// A call that failed. It leaves the [`Bandit`](crate::Bandit) and its store as they were.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BanditError {
    /// The arms, the budget or the horizon make no sense, or the scenario cannot be put to work.
    #[error("{0}")]
    Setup(String),
    /// The policy cannot be read, cannot be used for real, or has a formula that fails.
    #[error("{0}")]
    Policy(String),
    /// A reward was reported for an arm other than the one just chosen.
    #[error("arm {0} is not awaiting a reward: call `choose`, and report on the arm that it gives")]
    NotChosen(usize),
    /// The reward is not one that the arm's family has.
    #[error("{reward} is not a possible reward of arm {name}, whose rewards are {}", rewards_of(*family))]
    Reward {
        /// The arm's number, in the order in which the arms were first declared.
        arm: usize,
        /// Its name.
        name: String,
        /// What was reported.
        reward: f64,
        /// What was declared.
        family: Family,
    },
    /// The bill is negative, is not a number, or is too large to count.
    #[error("{0} is not a possible bill: it must be 0 or more, and not vastly above the caps")]
    Bill(f64),
    /// No ticket has this id.
    #[error("there is no ticket {0}")]
    UnknownTicket(u64),
    /// The ticket is closed, and so old that a bandit in memory no longer has it.
    #[error("ticket {0} is closed, and too old to be checked against what was recorded")]
    ForgottenTicket(u64),
    /// A bill or a reward was recorded for a ticket that was cancelled, or that pulled no arm.
    #[error("ticket {0} was cancelled or idle, so it has no bill and no reward")]
    NotPulled(u64),
    /// A ticket was cancelled after its bill or its reward was recorded.
    #[error("ticket {0} cannot be cancelled, since its bill or its reward has been recorded")]
    AlreadyPulled(u64),
    /// The ticket already has another bill or another reward.
    #[error("the {what} of ticket {id} was recorded as {recorded}, so it cannot now be {given}")]
    Conflict {
        /// The ticket.
        id: u64,
        /// `"bill"` or `"reward"`.
        what: &'static str,
        /// The value that it keeps.
        recorded: f64,
        /// The value that was refused.
        given: f64,
    },
    /// One of several records was refused, and so none of them was taken.
    #[error("record {}: {cause}", position + 1)]
    InRecord {
        /// Its position, counted from 0.
        position: usize,
        /// Why it was refused.
        cause: Box<BanditError>,
    },
    /// A total budget is spent, or has reached its horizon.
    #[error("the total budget is spent, or its horizon has been reached")]
    Finished,
    /// The store could not be read or written.
    #[error("{message}")]
    Store {
        /// The cause.
        fault: StoreFault,
        /// A sentence that names the file and the cause.
        message: String,
    },
}

/// Why a store could not be read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StoreFault {
    /// There is no such file.
    Missing,
    /// The file is something else.
    NotAStore,
    /// A later release wrote it, in a format that this one does not know.
    Newer,
    /// Its contents are corrupt.
    Damaged,
    /// Another program has held its lock for too long.
    Locked,
    /// There is no room for it to grow.
    DiskFull,
    /// The system would not read or write it.
    Io,
}

fn rewards_of(family: Family) -> String {
    match family {
        Family::BERNOULLI => "0 or 1".into(),
        Family::Binomial { trials } => format!("whole numbers from 0 to {trials}"),
        Family::Bounded { low, high } => format!("from {low} to {high}"),
        Family::Poisson => "whole numbers from 0".into(),
        Family::Exponential => "0 or more".into(),
        Family::Constant => "one finite number, the same every time".into(),
        Family::Normal { .. } | Family::Unbounded => "finite numbers".into(),
    }
}
