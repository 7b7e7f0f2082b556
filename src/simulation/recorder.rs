//! Makes the [`RunRecord`] of one run: its curves at each stop, its counts of blocks, every metric
//! at the end, and its weight beside the side runs.

use super::estimate::Weight;
use super::job::PreparedJob;
use super::ledger::Ledger;
use super::tally::RunRecord;
use super::{BlockKind, Metric};
use crate::model::Basis;
use crate::policy::View;

pub struct Recorder<'a> {
    prepared: &'a PreparedJob<'a>,
    stops_passed: usize,
    next_stop: u64,
    /// For each of the job's curves, its reading at every stop so far.
    readings: Vec<Vec<Option<f64>>>,
    blocks: [u64; BlockKind::COUNT],
    side_runs_alike: f64,
}

impl<'a> Recorder<'a> {
    pub fn new(prepared: &'a PreparedJob<'a>) -> Self {
        let stops = prepared.job.timeline.stops();
        let no_readings = |_| Vec::with_capacity(stops.len());
        Self {
            prepared,
            stops_passed: 0,
            next_stop: stops[0].position,
            readings: prepared.job.curves.iter().map(no_readings).collect(),
            blocks: [0; BlockKind::COUNT],
            side_runs_alike: 0.0,
        }
    }

    /// The period after which the run is next measured. The last stop is the horizon.
    #[inline(always)]
    pub fn next_stop(&self) -> u64 {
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
    pub fn measure(&mut self, view: View, ledger: &Ledger) {
        let PreparedJob { job, gauge, .. } = self.prepared;
        for (&metric, readings) in job.curves.iter().zip(&mut self.readings) {
            readings.push(gauge.read(metric, view, ledger));
        }
        if let Some(side_runs) = job.side_runs {
            self.side_runs_alike += side_runs.side_runs_alike(view.history);
        }
        self.stops_passed += 1;
        if let Some(stop) = job.timeline.stops().get(self.stops_passed) {
            self.next_stop = stop.position;
        }
    }

    pub fn finish(self, view: View, ledger: &Ledger, steps: u64) -> RunRecord {
        let PreparedJob { job, gauge, .. } = self.prepared;
        let mut at_horizon = Metric::ALL.map(|metric| {
            // A sum over the periods has a value only if its curve was recorded.
            if metric.is_summed() {
                None
            } else {
                gauge.read(metric, view, ledger)
            }
        });
        let mut curves = self.readings;
        for (&metric, readings) in job.curves.iter().zip(&mut curves) {
            // A side run that was given up has no weight, and its readings stop short.
            readings.resize(job.timeline.stops().len(), None);
            if metric.is_summed() {
                job.timeline.sum_averages(readings);
                at_horizon[metric as usize] = readings.last().copied().flatten();
            }
            job.timeline.keep_checkpoints(readings);
        }
        RunRecord {
            at_horizon,
            curves,
            blocks: self.blocks,
            pulls: view.history.pulls.clone(),
            weight: Weight {
                value: 1.0 / (1.0 + self.side_runs_alike),
                ..Weight::PLAIN
            },
            steps,
        }
    }
}
