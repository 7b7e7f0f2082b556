//! An order to simulate one policy on one instance, and what comes back from it.

use std::ops::Range;
use std::sync::Arc;

use super::arm_truth::ArmTruth;
use super::gauge::Gauge;
use super::{Metric, Progress, Regrets, RunValues, SideRuns, StuckRuns, Tally, Timeline};
use crate::model::{Instance, PerArm, Regime};
use crate::policy::{Pace, PolicyError, Problem, Requirements};

/// A run of this many periods is long enough to show its progress before it ends.
const LONG_RUN: u64 = 1_000_000;

pub struct Job<'a> {
    pub instance: &'a Instance,
    pub timeline: &'a Timeline,
    pub pace: Pace,
    pub seed: u64,
    /// Runs are counted from 0.
    pub runs: Range<u64>,
    pub side_runs: Option<&'a SideRuns>,
    /// The metrics to record at every checkpoint. Recording changes no draw.
    pub curves: &'a [Metric],
    /// The metrics whose value at the horizon is kept for each plain run.
    pub kept_metrics: &'a [Metric],
    pub progress: &'a Progress,
}

pub struct JobResults {
    pub tally: Tally,
    pub regrets: Regrets,
    pub run_values: RunValues,
    /// If there are such runs, the tally and the regrets take in the side runs. If not, they are
    /// those of the plain runs alone.
    pub stuck_runs: Option<StuckRuns>,
}

/// A policy's error, in the lowest run that has one.
#[derive(Clone, Copy, Debug)]
pub struct RunError {
    pub error: PolicyError,
    /// The run and the period are counted from 1, as users count them.
    pub run: u64,
    pub period: u64,
}

impl Job<'_> {
    pub(super) fn plain_runs(&self) -> u64 {
        self.runs.end - self.runs.start
    }

    /// A long run counts its own progress. Short ones are counted many at a time, which keeps the
    /// threads from contending for the counter.
    pub(super) fn has_long_runs(&self) -> bool {
        self.timeline.usual_periods() >= LONG_RUN
    }

    /// Adds runs that have ended to the progress, unless they have counted themselves.
    pub(super) fn count_short_runs(&self, runs: usize) {
        if !self.has_long_runs() {
            self.progress.advance(self.work_per_run() * runs as u64);
        }
    }

    /// The points of all the curves that are recorded.
    pub(super) fn points(&self) -> usize {
        self.curves.len() * self.timeline.checkpoints().count()
    }

    /// The progress that each run counts for. The side runs take a part of the plain runs' due.
    pub(super) fn work_per_run(&self) -> u64 {
        let side_runs = self.side_runs.map_or(0, SideRuns::count);
        Progress::PER_RUN * self.plain_runs() / (self.plain_runs() + side_runs)
    }
}

/// A job, with what is worked out once for all of its runs.
pub struct PreparedJob<'a> {
    pub job: &'a Job<'a>,
    pub problem: Arc<Problem>,
    pub gauge: Gauge<'a>,
    pub truths: PerArm<ArmTruth>,
    /// The money that one step of the timeline stands for, unless its steps are periods.
    pub tick_in_units: Option<f64>,
}

impl<'a> PreparedJob<'a> {
    pub fn new(job: &'a Job<'a>, requirements: Requirements) -> Self {
        let instance = job.instance;
        let prices = Arc::clone(&instance.prices);
        let horizon = (prices.regime() != Regime::UntilGone).then(|| job.timeline.end());
        let mut problem = Problem::new(prices, instance.families(), horizon, job.pace);
        problem.feedback = instance.feedback;
        problem.outliers = instance.outliers();
        if requirements.true_optimum {
            problem.reveal(instance.solution());
        }
        Self {
            job,
            problem: Arc::new(problem),
            gauge: Gauge::new(instance),
            tick_in_units: job.timeline.tick_in_units(&instance.prices),
            truths: instance.arms.map(|arm| ArmTruth::of(&arm.reward)),
        }
    }
}
