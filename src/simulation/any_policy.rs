//! Lets policies of different types stand in one list.
//!
//! The type is hidden once for each job and not for each decision, so the loop over the periods is
//! still compiled for each policy.

use std::sync::Arc;

use super::all_runs::play_job;
use super::job::PreparedJob;
use super::main_loop::play_to_the_end;
use super::run::Run;
use super::side_runs::SideRun;
use super::tally::RunRecord;
use super::{Agent, Job, JobResults, RunError, TraceRow};
use crate::model::Stream;
use crate::policy::{PolicySpec, PolicyState, Problem, Requirements};

/// Every [`PolicySpec`] has this trait. The problem must meet the policy's requirements.
pub trait AnyPolicySpec: Send + Sync {
    fn requirements(&self) -> Requirements;

    fn simulate(&self, job: &Job) -> Result<JobResults, RunError>;

    /// Plays one run alone, as is needed where each run has an instance of its own.
    fn play_one(&self, job: &Job, number: u64) -> Result<RunRecord, RunError>;

    /// Plays the job's first run again, just as `simulate` plays it, and gives the rows that cover
    /// its first `periods`.
    fn trace(&self, job: &Job, periods: u64) -> Result<Vec<TraceRow>, RunError>;

    /// Starts the policy for a caller that supplies the rewards itself.
    fn agent(&self, problem: Problem, stream: Stream) -> Box<Agent<dyn PolicyState>>;
}

impl<Spec: PolicySpec> AnyPolicySpec for Spec {
    fn requirements(&self) -> Requirements {
        PolicySpec::requirements(self)
    }

    fn simulate(&self, job: &Job) -> Result<JobResults, RunError> {
        let prepared = PreparedJob::new(job, PolicySpec::requirements(self));
        play_job(job, &|number, side_run| {
            play(self, &prepared, number, side_run)
        })
    }

    fn play_one(&self, job: &Job, number: u64) -> Result<RunRecord, RunError> {
        let prepared = PreparedJob::new(job, PolicySpec::requirements(self));
        play(self, &prepared, number, None)
    }

    fn trace(&self, job: &Job, periods: u64) -> Result<Vec<TraceRow>, RunError> {
        let prepared = PreparedJob::new(job, PolicySpec::requirements(self));
        let mut run = Run::new(self, &prepared, job.runs.start).traced(periods);
        play_to_the_end(&mut run)?;
        Ok(run.into_trace())
    }

    fn agent(&self, problem: Problem, stream: Stream) -> Box<Agent<dyn PolicyState>> {
        Box::new(Agent::new(self, Arc::new(problem), stream))
    }
}

fn play<'a>(
    spec: &impl PolicySpec,
    prepared: &'a PreparedJob<'a>,
    number: u64,
    side_run: Option<SideRun<'a>>,
) -> Result<RunRecord, RunError> {
    let mut run = Run::new(spec, prepared, number);
    if let Some(side_run) = side_run {
        run = run.unlucky(side_run);
    }
    play_to_the_end(&mut run)?;
    Ok(run.into_record())
}
