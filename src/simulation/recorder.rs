//! Makes the [`RunRecord`] of one run: its curves at each stop, its counts of blocks, every metric
//! at the end, and its weight beside the side runs.

use super::estimate::Weight;
use super::gauge::Snapshot;
use super::job::PreparedJob;
use super::tally::RunRecord;
use super::{BlockKind, Metric};
use crate::model::{ArmId, Basis, Units};
use crate::policy::View;

pub struct Recorder<'a> {
    prepared: &'a PreparedJob<'a>,
    stops_passed: usize,
    next_stop: Option<Due>,
    /// For each of the job's curves, its reading at every stop so far.
    readings: Vec<Vec<Option<f64>>>,
    blocks: [u64; BlockKind::COUNT],
    side_runs_alike: f64,
}

/// When a stop is reached: after this period, or once the balance has fallen this low.
#[derive(Clone, Copy)]
pub struct Due {
    pub position: u64,
    pub period: u64,
    pub balance: Units,
}

impl Due {
    fn of_stop(prepared: &PreparedJob, stop: usize) -> Option<Self> {
        let timeline = prepared.job.timeline;
        let position = timeline.stops().get(stop)?.position;
        let Some(tick) = prepared.tick_in_units else {
            return Some(Self {
                position,
                period: position,
                balance: Units::MIN,
            });
        };
        let prices = &prepared.problem.prices;
        let spent = (position as f64 * tick).round() as Units;
        // Once no arm is safe the run has ended, and so has reached every stop.
        let with_no_safe_arm = Units::from(prices.cap_in_units(ArmId::CHEAPEST)) - 1;
        Some(Self {
            position,
            period: prepared.problem.most_periods(),
            balance: (prices.opening() - spent.max(1)).max(with_no_safe_arm),
        })
    }

    #[inline(always)]
    pub fn is_reached(self, view: View) -> bool {
        view.history.periods >= self.period || view.balance <= self.balance
    }
}

impl<'a> Recorder<'a> {
    pub fn new(prepared: &'a PreparedJob<'a>) -> Self {
        let stops = prepared.job.timeline.stops();
        let no_readings = |_| Vec::with_capacity(stops.len());
        Self {
            prepared,
            stops_passed: 0,
            next_stop: Due::of_stop(prepared, 0),
            readings: prepared.job.curves.iter().map(no_readings).collect(),
            blocks: [0; BlockKind::COUNT],
            side_runs_alike: 0.0,
        }
    }

    /// When the run is next measured. There is no stop after its end.
    #[inline(always)]
    pub fn next_stop(&self) -> Option<Due> {
        self.next_stop
    }

    #[inline]
    pub fn count_sampling_block(&mut self) {
        self.blocks[BlockKind::Sampling as usize] += 1;
    }

    #[inline]
    pub fn count_lp_blocks(&mut self, basis: Basis, blocks: u64) {
        let kind = if self.prepared.gauge.is_optimal(basis) {
            BlockKind::Optimal
        } else {
            BlockKind::NonOptimal
        };
        self.blocks[kind as usize] += blocks;
    }

    /// Takes the readings of the stop that the run has reached.
    pub fn measure(&mut self, stop: Due, snapshot: Snapshot) {
        let PreparedJob { job, gauge, .. } = self.prepared;
        for (&metric, readings) in job.curves.iter().zip(&mut self.readings) {
            readings.push(gauge.read(metric, snapshot));
        }
        if let Some(side_runs) = job.side_runs {
            self.side_runs_alike += side_runs.side_runs_alike(stop.position, snapshot);
        }
        self.stops_passed += 1;
        self.next_stop = Due::of_stop(self.prepared, self.stops_passed);
    }

    pub fn finish(self, snapshot: Snapshot, steps: u64) -> RunRecord {
        let PreparedJob { job, gauge, .. } = self.prepared;
        let mut at_horizon = Metric::ALL.map(|metric| {
            // A sum over the periods has a value only if its curve was recorded.
            if metric.is_summed() {
                None
            } else {
                gauge.read(metric, snapshot)
            }
        });
        let mut curves = self.readings;
        for (&metric, readings) in job.curves.iter().zip(&mut curves) {
            // A side run that was given up has no weight, and its readings stop short.
            readings.resize(job.timeline.stops().len(), None);
            if metric.is_summed() && job.timeline.tick().is_none() {
                job.timeline.sum_averages(readings);
                at_horizon[metric as usize] = readings.last().copied().flatten();
            }
            job.timeline.keep_checkpoints(readings);
        }
        let pulls = &snapshot.view.history.pulls;
        let declared_arms = job.instance.prices.as_declared();
        RunRecord {
            at_horizon,
            curves,
            blocks: self.blocks,
            pulls: declared_arms.iter().map(|&arm| pulls[arm]).collect(),
            weight: Weight {
                value: 1.0 / (1.0 + self.side_runs_alike),
                ..Weight::PLAIN
            },
            steps,
        }
    }
}
