//! Gives each side run its bad luck, and gives every run its weight.

use rand::RngExt;

use super::bad_luck::{BadLuck, negligible_odds};
use super::victims::sets_of_victims;
use crate::model::Instance;
use crate::simulation::Timeline;
use crate::simulation::gauge::Snapshot;
use crate::simulation::streams::side_run_stream;

/// Up to this many plain runs there is one side run for every three, and beyond it for every six.
const USUAL_RUNS: u64 = 1_000;

/// This many are ample for any tail.
const MOST_SIDE_RUNS: u64 = 100_000;

/// Fewer runs than this are wanted for their own sake, and not to estimate anything.
const FEWEST_PLAIN_RUNS: u64 = 20;

/// The side runs of one case, which all of its policies share. They are spread evenly over every
/// combination of a bad luck and a stop at which it ends.
pub struct SideRuns {
    count: u64,
    lucks: Vec<BadLuck>,
    /// Some policies stay stuck for good, and others only while the bad luck goes on. These are
    /// the stops at the positions 10, 30, 100, 300 and so on, and the last stop.
    last_stops: Vec<u64>,
    /// The side runs that each combination gets on average, for each plain run.
    share: f64,
    /// A draw from 0 to 1. With fewer runs than combinations, it gives each the same chance.
    offset: f64,
    horizon: u64,
}

impl SideRuns {
    /// There are none where no bad luck could matter, or where very few runs are asked for.
    pub fn new(
        instance: &Instance,
        timeline: &Timeline,
        plain_runs: u64,
        seed: u64,
    ) -> Option<Self> {
        if plain_runs < FEWEST_PLAIN_RUNS {
            return None;
        }
        let horizon = timeline.usual_periods();
        let mut lucks = Vec::new();
        for victims in sets_of_victims(instance) {
            lucks.extend(BadLuck::ladder(instance, &victims, horizon));
        }
        if lucks.is_empty() {
            return None;
        }
        let mut last_stops = Vec::new();
        for power in 1..=timeline.end().ilog10() {
            last_stops.extend([1, 3].map(|multiple| multiple * 10u64.pow(power)));
        }
        last_stops.retain(|&position| position < timeline.end() && timeline.has_on_grid(position));
        last_stops.push(timeline.end());

        let count = ((plain_runs + plain_runs.min(USUAL_RUNS)) / 6).min(MOST_SIDE_RUNS);
        let combinations = lucks.len() * last_stops.len();
        Some(Self {
            count,
            lucks,
            last_stops,
            share: count as f64 / (combinations as f64 * plain_runs as f64),
            offset: side_run_stream(seed, 0).random(),
            horizon,
        })
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The bad luck of the side run with this number, and the position at which it ends.
    pub(super) fn luck_of(&self, number: u64) -> (&BadLuck, u64) {
        let combinations = self.lucks.len() * self.last_stops.len();
        let position = (number as f64 + self.offset) / self.count as f64;
        let combination = ((position * combinations as f64) as usize).min(combinations - 1);
        let luck = &self.lucks[combination / self.last_stops.len()];
        (luck, self.last_stops[combination % self.last_stops.len()])
    }

    /// How many side runs are expected to draw these rewards, for each plain run that does. Only
    /// the side runs whose bad luck ends at this position are counted.
    ///
    /// A run adds this up over all of its stops, and its weight is 1 / (1 + that sum). So if nine
    /// side runs are like it for each plain one, the ten together count as one run.
    pub fn side_runs_alike(&self, position: u64, snapshot: Snapshot) -> f64 {
        if !self.last_stops.contains(&position) {
            return 0.0;
        }
        let mut likelihood_ratios = 0.0;
        for luck in &self.lucks {
            let log_ratio = luck.log_likelihood_ratio(snapshot);
            // Most of these are far too small to count, and `exp` takes time.
            if log_ratio > -12.0 {
                likelihood_ratios += libm::exp(log_ratio);
            }
        }
        self.share * likelihood_ratios
    }

    /// Whether a side run has been so unlucky that its weight will be next to nothing.
    pub(super) fn is_negligible(&self, luck: &BadLuck, snapshot: Snapshot) -> bool {
        let alike = self.share * libm::exp(luck.log_likelihood_ratio(snapshot));
        alike > negligible_odds(self.horizon)
    }
}
