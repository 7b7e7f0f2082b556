//! One side run: how long its bad luck lasts, and whether it is worth playing to the end.

use rand::RngExt;

use super::SideRuns;
use super::bad_luck::BadLuck;
use crate::model::Stream;
use crate::simulation::gauge::Snapshot;
use crate::simulation::streams::{FIRST_SIDE_RUN, side_run_stream};

/// Bad luck can leave a policy torn between two other arms, where it cannot leap. So each time
/// that a side run has doubled its steps, only one in this many goes on, and stands for the rest.
/// This is Russian roulette, which bounds the time and adds no bias.
const ONE_GOES_ON_IN: u32 = 3;

/// A side run may always take this many steps more than twice the usual.
const FEW_STEPS: u64 = 300;

pub struct SideRun<'a> {
    side_runs: &'a SideRuns,
    pub luck: &'a BadLuck,
    /// The position of the stop at which the bad luck ends.
    pub last_unlucky_stop: u64,
    allowed_steps: u64,
    /// How many side runs this one stands for.
    pub stands_for: f64,
    stream: Stream,
}

impl<'a> SideRun<'a> {
    /// `usual_steps` is the mean number of steps in a plain run.
    pub fn new(side_runs: &'a SideRuns, seed: u64, run: u64, usual_steps: u64) -> Self {
        let (luck, last_unlucky_stop) = side_runs.luck_of(run - FIRST_SIDE_RUN);
        Self {
            side_runs,
            luck,
            last_unlucky_stop,
            allowed_steps: 2 * usual_steps + FEW_STEPS,
            stands_for: 1.0,
            stream: side_run_stream(seed, run),
        }
    }

    /// The run asks this at each stop.
    pub fn goes_on(&mut self, position: u64, snapshot: Snapshot, steps: u64) -> bool {
        let is_unlucky = position <= self.last_unlucky_stop;
        if is_unlucky && self.side_runs.is_negligible(self.luck, snapshot) {
            self.stands_for = 0.0;
        }
        while steps > self.allowed_steps {
            self.allowed_steps *= 2;
            let survives = self.stream.random_ratio(1, ONE_GOES_ON_IN);
            self.stands_for *= if survives { ONE_GOES_ON_IN.into() } else { 0.0 };
        }
        self.stands_for > 0.0
    }
}
