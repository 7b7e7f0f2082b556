//! Plays many runs on all the threads, and adds their records up into [`Totals`].
//!
//! The runs are halved again and again, and their totals are merged back up the same tree. Its
//! shape does not depend on the threads, so floats are always added in one order, and the result
//! is the same on any number of threads.

use std::sync::atomic::{AtomicU64, Ordering};

use super::estimate::Weight;
use super::limits::MANY_POINTS;
use super::regrets::WeightedRegret;
use super::tally::RunRecord;
use super::{Job, RunError, Tally};

/// The halving stops at this many runs, or sooner if that leaves too few parts to share out.
const MOST_RUNS_IN_PART: usize = 256;
const FEWEST_PARTS: usize = 64;

/// Plays the run that has this number. A side run may come to nothing.
type PlayNumber<'a> = dyn Fn(u64) -> Result<Option<RunRecord>, RunError> + Sync + 'a;

pub struct Totals {
    /// The plain runs, each with the weight 1.
    pub plain: Tally,
    /// All the runs, each with its own weight, if the job has side runs.
    pub weighted: Option<Tally>,
    pub steps: u64,
}

impl Totals {
    pub fn merged(self, other: &Self) -> Self {
        let weighted = self.weighted.zip(other.weighted.as_ref());
        Self {
            plain: self.plain.merged(&other.plain),
            weighted: weighted.map(|(mine, theirs)| mine.merged(theirs)),
            steps: self.steps + other.steps,
        }
    }
}

/// Plays one run for each of `regrets`, starting with the run numbered `first`.
pub fn tally_runs(
    job: &Job,
    first: u64,
    regrets: &mut [WeightedRegret],
    play: &PlayNumber,
) -> Result<Totals, RunError> {
    let failure = FirstFailure::default();
    let play_part = |first, regrets: &mut _| play_part(job, play, &failure, first, regrets);
    let runs_in_part = runs_in_part(job, regrets.len());
    in_parts(first, regrets, runs_in_part, &play_part, Totals::merged)
}

pub fn runs_in_part(job: &Job, runs: usize) -> usize {
    // Each part has totals of its own, which for very long curves would take too much memory.
    if job.points() > MANY_POINTS {
        runs
    } else {
        (runs / FEWEST_PARTS).clamp(1, MOST_RUNS_IN_PART)
    }
}

/// Shares out one run for each of `slots`, starting with the run numbered `first`. The error is
/// that of the earliest part to have one.
pub fn in_parts<Slot: Send, Sum: Send, Error: Send>(
    first: u64,
    slots: &mut [Slot],
    runs_in_part: usize,
    play_part: &(impl Fn(u64, &mut [Slot]) -> Result<Sum, Error> + Sync),
    merge: fn(Sum, &Sum) -> Sum,
) -> Result<Sum, Error> {
    if slots.len() <= runs_in_part {
        return play_part(first, slots);
    }
    let (early, late) = slots.split_at_mut(slots.len() / 2);
    let middle = first + early.len() as u64;
    let (early, late) = rayon::join(
        || in_parts(first, early, runs_in_part, play_part, merge),
        || in_parts(middle, late, runs_in_part, play_part, merge),
    );
    Ok(merge(early?, &late?))
}

/// The lowest run that has failed so far. Runs after it are skipped. Those before it go on, as one
/// of them may fail too.
pub struct FirstFailure(AtomicU64);

impl Default for FirstFailure {
    fn default() -> Self {
        Self(AtomicU64::new(u64::MAX))
    }
}

impl FirstFailure {
    pub fn is_before(&self, run: u64) -> bool {
        self.0.load(Ordering::Relaxed) < run
    }

    pub fn note(&self, run: u64) {
        self.0.fetch_min(run, Ordering::Relaxed);
    }
}

fn play_part(
    job: &Job,
    play: &PlayNumber,
    failure: &FirstFailure,
    first: u64,
    regrets: &mut [WeightedRegret],
) -> Result<Totals, RunError> {
    let mut totals = Totals {
        plain: Tally::new(job.curves),
        weighted: job.side_runs.map(|_| Tally::new(job.curves)),
        steps: 0,
    };
    let runs = regrets.len();
    for (number, regret) in (first..).zip(regrets) {
        if failure.is_before(number) {
            break;
        }
        let record = play(number).inspect_err(|_| failure.note(number))?;
        let Some(record) = record else { continue };
        totals.steps += record.steps;
        if record.weight.is_of_plain_run {
            totals.plain.add(&record, Weight::PLAIN);
        }
        if let Some(weighted) = &mut totals.weighted
            && record.weight.value > 0.0
        {
            weighted.add(&record, record.weight);
        }
        *regret = WeightedRegret {
            regret: record.regret(),
            weight: record.weight.value,
        };
    }
    job.count_short_runs(runs);
    Ok(totals)
}
