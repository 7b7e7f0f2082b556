//! Totals of everything that is measured, over the runs of one policy.

use super::estimate::{Moments, Weight};
use super::{Aggregation, Estimate, Metric};
use crate::model::DeclaredId;

/// A share such as 99.99% rests on a few runs, but an error this small cannot mislead.
const NEGLIGIBLE_SHARE: f64 = 5e-4;

/// The kinds of block that `report blocks` counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Sampling,
    /// An LP block of a basis that is truly optimal.
    Optimal,
    NonOptimal,
}

impl BlockKind {
    pub(super) const COUNT: usize = 3;
}

/// Everything that was measured in one run.
pub struct RunRecord {
    pub at_horizon: [Option<f64>; Metric::ALL.len()],
    /// For each of the job's curves, its value at every checkpoint.
    pub curves: Vec<Vec<Option<f64>>>,
    pub blocks: [u64; BlockKind::COUNT],
    /// They are as declared, since the cost order may differ from one drawn instance to the next.
    pub pulls: Vec<f64>,
    /// It is near 1 for most runs, and less where side runs make such a history more common.
    pub weight: Weight,
    /// A measure of the time that the run took.
    pub steps: u64,
}

impl RunRecord {
    pub fn regret(&self) -> f64 {
        self.at_horizon[Metric::Regret as usize].expect("every run has a regret")
    }
}

#[derive(Debug)]
pub struct Tally {
    at_horizon: [Moments; Metric::ALL.len()],
    /// A curve gets its points with the first run, as there may be a million of them.
    curves: Vec<(Metric, Vec<Moments>)>,
    blocks: [Moments; BlockKind::COUNT],
    total_pulls: Vec<f64>,
}

impl Tally {
    pub(super) fn new(curves: &[Metric]) -> Self {
        Self {
            at_horizon: Default::default(),
            curves: curves.iter().map(|&metric| (metric, Vec::new())).collect(),
            blocks: Default::default(),
            total_pulls: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, run: &RunRecord, weight: Weight) {
        add_each(&mut self.at_horizon, &run.at_horizon, weight);
        for ((_, curve), values) in self.curves.iter_mut().zip(&run.curves) {
            curve.resize(values.len(), Moments::default());
            add_each(curve, values, weight);
        }
        add_each(
            &mut self.blocks,
            &run.blocks.map(|count| Some(count as f64)),
            weight,
        );
        add_by_arm(&mut self.total_pulls, &run.pulls, weight.value);
    }

    pub(super) fn merged(mut self, other: &Self) -> Self {
        merge_each(&mut self.at_horizon, &other.at_horizon);
        for ((_, curve), (_, other_curve)) in self.curves.iter_mut().zip(&other.curves) {
            curve.resize(curve.len().max(other_curve.len()), Moments::default());
            merge_each(curve, other_curve);
        }
        merge_each(&mut self.blocks, &other.blocks);
        add_by_arm(&mut self.total_pulls, &other.total_pulls, 1.0);
        self
    }

    /// Takes the metrics that audit the runs from the tally of the plain runs.
    pub(super) fn with_audit_of(mut self, plain: &Self) -> Self {
        for metric in Metric::ALL {
            if metric.is_audit() {
                self.at_horizon[metric as usize] = plain.at_horizon[metric as usize];
            }
        }
        for ((metric, curve), (_, plain_curve)) in self.curves.iter_mut().zip(&plain.curves) {
            if metric.is_audit() {
                curve.clone_from(plain_curve);
            }
        }
        self
    }

    /// The metric at the horizon. A summed metric has a value only if its curve was recorded.
    pub fn metric(&self, metric: Metric) -> Option<Estimate> {
        aggregate(&self.at_horizon[metric as usize], metric)
    }

    /// The metric at each checkpoint, or nothing if its curve was not recorded.
    pub fn curve(&self, metric: Metric) -> impl Iterator<Item = Option<Estimate>> {
        let curve = self.curves.iter().find(|(recorded, _)| *recorded == metric);
        let points = curve.into_iter().flat_map(|(_, points)| points);
        points.map(move |point| aggregate(point, metric))
    }

    /// The blocks of one kind that a run begins.
    pub fn blocks(&self, kind: BlockKind) -> Option<Estimate> {
        self.blocks[kind as usize].mean()
    }

    /// The arm's mean pulls in a run.
    pub fn pulls(&self, arm: DeclaredId) -> f64 {
        self.total_pulls[arm.0] / self.at_horizon[Metric::Regret as usize].total_weight()
    }
}

fn aggregate(moments: &Moments, metric: Metric) -> Option<Estimate> {
    match metric.aggregation() {
        Aggregation::Mean => moments.mean(),
        Aggregation::Share => {
            let mut share = moments.mean()?;
            // With too few runs, the error itself may be far too small.
            if moments.has_enough_runs() {
                share.shaky &= share.se.is_none_or(|se| se > NEGLIGIBLE_SHARE);
            }
            Some(share)
        }
        Aggregation::Least => Some(moments.lowest()),
    }
}

/// Takes values as declared. Where instances are drawn, only some lists end with `idle`.
pub(super) fn add_by_arm(totals: &mut Vec<f64>, values: &[f64], weight: f64) {
    totals.resize(totals.len().max(values.len()), 0.0);
    for (total, value) in totals.iter_mut().zip(values) {
        *total += weight * value;
    }
}

fn add_each(totals: &mut [Moments], values: &[Option<f64>], weight: Weight) {
    for (total, &value) in totals.iter_mut().zip(values) {
        total.add(value, weight);
    }
}

fn merge_each(totals: &mut [Moments], others: &[Moments]) {
    for (total, other) in totals.iter_mut().zip(others) {
        total.merge(other);
    }
}
