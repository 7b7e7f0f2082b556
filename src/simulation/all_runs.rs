//! Plays a job's plain runs and then its side runs, and settles which of them its results count.
//!
//! The results are weighted means of all the runs if stuck runs matter, and otherwise those of
//! the plain runs alone.

use super::parallel::tally_runs;
use super::side_runs::SideRun;
use super::streams::FIRST_SIDE_RUN;
use super::tally::RunRecord;
use super::{Job, JobResults, Metric, Progress, Regrets, RunError, RunValues, SideRuns, StuckRuns};

/// Plays the run that has this number, as a plain run or as a side run.
pub type PlayRun<'a> = dyn Fn(u64, Option<SideRun<'a>>) -> Result<RunRecord, RunError> + Sync + 'a;

pub fn play_job<'a>(job: &Job<'a>, play: &PlayRun<'a>) -> Result<JobResults, RunError> {
    let side_count = job.side_runs.map_or(0, SideRuns::count);
    let mut regrets = Regrets::new(job.plain_runs(), side_count);
    let (plain_regrets, side_regrets) = regrets.plain_and_side_mut();
    let run_values = RunValues::new(job.kept_metrics, job.plain_runs());
    let play_plain = |number| {
        let record = play(number, None)?;
        run_values.keep(number - job.runs.start, &record);
        Ok(Some(record))
    };
    let mut totals = tally_runs(job, job.runs.start, plain_regrets, &play_plain)?;

    let mut stuck_runs = None;
    if let Some(side_runs) = job.side_runs {
        let usual_steps = totals.steps / job.plain_runs();
        let play_side = |number| {
            let side_run = SideRun::new(side_runs, job.seed, number, usual_steps);
            // A formula that fails only under arranged bad luck is no error of the scenario.
            Ok(play(number, Some(side_run)).ok())
        };
        totals = totals.merged(&tally_runs(job, FIRST_SIDE_RUN, side_regrets, &play_side)?);
        let plain_regret = totals.plain.metric(Metric::Regret);
        stuck_runs = StuckRuns::among(&regrets, plain_regret.is_some_and(|regret| regret.shaky));
    }
    let counted = job.work_per_run() * (job.plain_runs() + side_count);
    job.progress
        .advance(Progress::PER_RUN * job.plain_runs() - counted);

    // Where no stuck runs matter, a mean is simply that of the runs that the user asked for.
    let tally = match totals.weighted {
        Some(weighted) if stuck_runs.is_some() => weighted.with_audit_of(&totals.plain),
        _ => {
            regrets.forget_side_runs();
            totals.plain
        }
    };
    Ok(JobResults {
        tally,
        regrets,
        run_values,
        stuck_runs,
    })
}
