//! Plays policies against an instance, and measures them.
//!
//! A [`Job`] is many runs of one policy. In each `Run` an [`Agent`] issues the pulls, the arms'
//! `RewardSource`s answer them, and a `Recorder` takes the readings that go into a [`Tally`].

mod agent;
mod all_runs;
mod any_policy;
mod arm_truth;
mod backoff;
mod biller;
mod drawn_runs;
mod estimate;
mod gauge;
mod job;
mod late_rewards;
mod leap;
mod leap_length;
mod ledger;
mod limits;
mod main_loop;
mod metric;
mod paced;
mod parallel;
mod pooled;
mod progress;
mod recorder;
mod regrets;
mod reward_source;
mod run;
mod run_values;
mod side_runs;
mod span;
mod stop;
mod streams;
mod stuck_runs;
mod tally;
mod timeline;
mod trace;

pub use agent::{Agent, Ticket, UnfinishedPlan};
pub use any_policy::AnyPolicySpec;
pub use drawn_runs::{DrawRun, DrawnError, DrawnJob, DrawnRun, RunDrawer};
pub use estimate::{Estimate, FEWEST_TRUSTED_RUNS};
pub use job::{Job, JobResults, RunError};
pub use ledger::Ledger;
pub use limits::{MANY_POINTS, MANY_RUNS, MAX_RUNS};
pub use metric::{Aggregation, Metric, Reference};
pub use pooled::PooledSolution;
pub use progress::Progress;
pub use regrets::Regrets;
pub use run_values::RunValues;
pub use side_runs::SideRuns;
pub use stop::StopSignal;
pub use streams::{instance_stream, policy_stream};
pub use stuck_runs::StuckRuns;
pub use tally::{BlockKind, Tally};
pub use timeline::Timeline;
pub use trace::{TraceRow, TracedArm};

#[cfg(test)]
pub(crate) mod tests;
