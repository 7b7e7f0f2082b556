//! The values at the horizon of each plain run, for the metrics that are exported run by run.

use std::iter;
use std::sync::atomic::{AtomicU64, Ordering};

use super::Metric;
use super::tally::RunRecord;

/// A table with a row for each run and a column for each metric.
#[derive(Debug)]
pub struct RunValues {
    metrics: Vec<Metric>,
    /// The bits of each value, or of NaN where there is none. They are atomic so that each thread
    /// can fill the rows of the runs that it plays.
    cells: Vec<AtomicU64>,
}

impl RunValues {
    pub const BYTES_PER_VALUE: u64 = size_of::<AtomicU64>() as u64;

    pub(super) fn new(metrics: &[Metric], runs: u64) -> Self {
        let cells = iter::repeat_with(|| AtomicU64::new(f64::NAN.to_bits()));
        Self {
            metrics: metrics.to_vec(),
            cells: cells.take(metrics.len() * runs as usize).collect(),
        }
    }

    /// `run` is counted from 0.
    pub(super) fn keep(&self, run: u64, record: &RunRecord) {
        for (&metric, cell) in self.metrics.iter().zip(self.row(run)) {
            if let Some(value) = record.at_horizon[metric as usize] {
                cell.store(value.to_bits(), Ordering::Relaxed);
            }
        }
    }

    /// The metric in a run that is counted from 0, if it was kept and has a value there.
    pub fn get(&self, run: u64, metric: Metric) -> Option<f64> {
        let column = self.metrics.iter().position(|&kept| kept == metric)?;
        let value = f64::from_bits(self.row(run)[column].load(Ordering::Relaxed));
        (!value.is_nan()).then_some(value)
    }

    fn row(&self, run: u64) -> &[AtomicU64] {
        let width = self.metrics.len();
        &self.cells[run as usize * width..][..width]
    }
}
