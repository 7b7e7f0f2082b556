//! A metric over the periods, or over the money spent.

use std::sync::Arc;

use crate::model::{Fraction, Number};
use crate::simulation::Estimate;

/// One metric of one policy at each checkpoint. Clones share their numbers, so several reports can
/// show a long curve for the memory of one.
#[derive(Clone, Debug)]
pub struct Curve {
    /// They count periods, or else steps of `tick`.
    pub checkpoints: Arc<[u64]>,
    /// The money, or the share of a drawn total, that one step stands for, if runs last until the
    /// money is gone.
    pub tick: Option<Fraction>,
    /// One for each checkpoint. It is None where no run had a value.
    pub values: Arc<[Option<Estimate>]>,
}

impl Curve {
    /// Each checkpoint with its value.
    pub fn points(&self) -> impl Iterator<Item = (u64, Option<Estimate>)> + Clone {
        let values = self.values.iter().copied();
        self.checkpoints.iter().copied().zip(values)
    }

    /// The money that has been spent at a checkpoint, unless the checkpoints count periods.
    pub fn spent_at(&self, checkpoint: u64) -> Option<Number> {
        let tick = self.tick.as_ref()?;
        Some(Number::Exact(tick * Fraction::from(checkpoint)))
    }

    /// Where a checkpoint stands on a plot's horizontal axis.
    pub fn x_of(&self, checkpoint: u64) -> f64 {
        let spent = self.spent_at(checkpoint);
        spent.map_or(checkpoint as f64, |amount| amount.to_f64())
    }
}

/// A curve that a report shows, and whose it is.
#[derive(Clone, Debug)]
pub struct PolicyCurve {
    /// The position of its case in the results.
    pub case: usize,
    /// The position of its policy in that case.
    pub policy: usize,
    /// The single run that it follows, counted from 1. None for the mean of all the runs.
    pub run: Option<u64>,
    pub curve: Curve,
}
