//! Plays runs that each draw an instance of their own.
//!
//! An instance is drawn and solved once, played by several policies in turn, and then dropped.
//! There are no side runs, since bad luck is arranged for the arms of one instance.

use std::sync::Arc;

use super::estimate::Weight;
use super::limits::{MANY_POINTS, MANY_RUNS};
use super::parallel::{FirstFailure, in_parts, runs_in_part};
use super::{
    AnyPolicySpec, Job, JobResults, Metric, PooledSolution, Regrets, RunError, RunValues, Tally,
};
use crate::diagnostic::Diagnostic;
use crate::model::Instance;

/// What a scenario comes to in one run.
pub struct DrawnRun {
    pub instance: Arc<Instance>,
    /// The policies whose arguments depend on a draw, by their rising positions in the case.
    pub policies: Vec<(usize, Arc<dyn AnyPolicySpec>)>,
    /// The numbers that were drawn, if they were asked for.
    pub values: Vec<f64>,
}

impl DrawnRun {
    /// The policy at this position. It is the `declared` one unless it depends on a draw.
    pub fn policy<'a>(
        &'a self,
        position: usize,
        declared: &'a dyn AnyPolicySpec,
    ) -> &'a dyn AnyPolicySpec {
        match self.policies.binary_search_by_key(&position, |&(at, _)| at) {
            Ok(found) => &*self.policies[found].1,
            Err(_) => declared,
        }
    }
}

/// Draws the run that has this number, counted from 0. The result depends on nothing else.
pub type DrawRun<'a> = Box<dyn FnMut(u64) -> Result<DrawnRun, Box<Diagnostic>> + 'a>;

pub trait RunDrawer: Send + Sync {
    /// Gets ready to draw any number of runs on one thread.
    fn start(&self, with_values: bool) -> DrawRun<'_>;

    /// A name for each of a run's `values`.
    fn names_of_values(&self) -> Vec<String>;
}

/// What went wrong in the lowest run that failed.
pub enum DrawnError {
    Draw(Box<Diagnostic>),
    /// The policy at this position in the case failed.
    Policy(usize, RunError),
}

pub struct DrawnJob<'a> {
    /// What holds for every policy. Each run's own instance takes the place of the job's.
    pub job: &'a Job<'a>,
    pub drawer: &'a dyn RunDrawer,
    /// Each policy, with its position in the case. With none, the instances are only solved.
    pub policies: &'a [(usize, &'a dyn AnyPolicySpec)],
}

/// What is kept of each run of one policy.
struct KeptRuns {
    regrets: RunValues,
    exported: RunValues,
}

struct Totals {
    solution: PooledSolution,
    /// One for each policy.
    tallies: Vec<Tally>,
}

impl Totals {
    fn merged(mut self, other: &Self) -> Self {
        self.solution.merge(&other.solution);
        let pairs = self.tallies.into_iter().zip(&other.tallies);
        self.tallies = pairs.map(|(mine, theirs)| mine.merged(theirs)).collect();
        self
    }
}

impl DrawnJob<'_> {
    /// How many policies can be played side by side in the memory that one large job takes.
    pub fn most_policies(job: &Job) -> usize {
        let by_runs = (MANY_RUNS / job.plain_runs()) as usize;
        let by_points = MANY_POINTS / job.points().max(1);
        by_runs.min(by_points).max(1)
    }

    /// Gives the mean solution, and the results of each policy.
    pub fn play(&self) -> Result<(PooledSolution, Vec<JobResults>), DrawnError> {
        let job = self.job;
        let runs = job.plain_runs();
        let nothing_kept = |_| KeptRuns {
            regrets: RunValues::new(&[Metric::Regret], runs),
            exported: RunValues::new(job.kept_metrics, runs),
        };
        let kept: Vec<KeptRuns> = self.policies.iter().map(nothing_kept).collect();
        let failure = FirstFailure::default();
        let totals = in_parts(
            job.runs.start,
            &mut vec![(); runs as usize],
            runs_in_part(job, runs as usize),
            &|first, part: &mut [()]| self.play_part(first, part.len(), &kept, &failure),
            Totals::merged,
        )?;

        let mut results = Vec::with_capacity(kept.len());
        for (tally, kept) in totals.tallies.into_iter().zip(kept) {
            let regrets = (0..runs).filter_map(|run| kept.regrets.get(run, Metric::Regret));
            results.push(JobResults {
                tally,
                regrets: Regrets::of_plain_runs(regrets),
                run_values: kept.exported,
                stuck_runs: None,
            });
        }
        Ok((totals.solution, results))
    }

    fn play_part(
        &self,
        first: u64,
        runs: usize,
        kept: &[KeptRuns],
        failure: &FirstFailure,
    ) -> Result<Totals, DrawnError> {
        let mut totals = Totals {
            solution: PooledSolution::default(),
            tallies: kept.iter().map(|_| Tally::new(self.job.curves)).collect(),
        };
        let mut draw = self.drawer.start(false);
        for number in (first..).take(runs) {
            if failure.is_before(number) {
                break;
            }
            self.play_run(&mut draw, number, kept, &mut totals)
                .inspect_err(|_| failure.note(number))?;
        }
        self.job.count_short_runs(runs * self.policies.len());
        Ok(totals)
    }

    fn play_run(
        &self,
        draw: &mut DrawRun,
        number: u64,
        kept: &[KeptRuns],
        totals: &mut Totals,
    ) -> Result<(), DrawnError> {
        self.job.progress.stop.obey();
        let drawn = draw(number).map_err(DrawnError::Draw)?;
        totals.solution.merge(&PooledSolution::of(&drawn.instance));
        let job = Job {
            instance: &drawn.instance,
            runs: self.job.runs.clone(),
            ..*self.job
        };
        for (index, &(position, declared)) in self.policies.iter().enumerate() {
            let record = drawn
                .policy(position, declared)
                .play_one(&job, number)
                .map_err(|error| DrawnError::Policy(position, error))?;
            totals.tallies[index].add(&record, Weight::PLAIN);
            kept[index].regrets.keep(number - job.runs.start, &record);
            kept[index].exported.keep(number - job.runs.start, &record);
        }
        Ok(())
    }
}
