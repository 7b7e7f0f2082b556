//! What a check is given besides the scenario's text.

use std::io;
use std::sync::Arc;

use super::state::Value;
use crate::log::{Column, CostSpread, Evidence, Log, LogError, Request, simulated_arm};
use crate::model::Arm;

/// What the command line changes in a scenario.
#[derive(Clone, Default)]
pub struct Overrides {
    /// New values for names that `let` or `sweep` declares. The last value of a name counts.
    pub variables: Vec<(String, Value)>,
    pub horizon: Option<u64>,
    pub runs: Option<u64>,
    pub seed: Option<u64>,
}

/// Finds the logs that a scenario names, so that the checker itself opens no file.
pub trait Logs {
    /// Says that a new check begins, so the logs loaded so far no longer count against its limit.
    fn begin_check(&mut self) {}

    fn load(&mut self, path: &str, request: Request) -> Result<Arc<LoadedLog>, LogError>;
}

/// Finds no log at all.
pub struct NoLogs;

impl Logs for NoLogs {
    fn load(&mut self, _: &str, _: Request) -> Result<Arc<LoadedLog>, LogError> {
        Err(io::Error::from(io::ErrorKind::NotFound).into())
    }
}

/// An arm with its cost, from a statement or from a log.
#[derive(Clone)]
pub struct PricedArm {
    pub arm: Arm,
    /// How much the logged costs vary, if `cost` is their mean.
    pub cost_spread: Option<CostSpread>,
    /// There is none unless the arm is from a log.
    pub evidence: Option<Evidence>,
}

/// A [`Log`] whose arms are ready to be simulated.
pub struct LoadedLog {
    pub arms: Vec<PricedArm>,
    pub other_names: Vec<String>,
    pub warnings: Vec<LogError>,
    pub likely_cost: Option<Column>,
}

impl LoadedLog {
    pub fn new(log: Log) -> Self {
        let mut arms = Vec::with_capacity(log.arms.len());
        let has_grades = log.arms.iter().any(|arm| arm.has_grades());
        for logged in log.arms {
            let (arm, evidence, cost_spread) = simulated_arm(logged, has_grades);
            arms.push(PricedArm {
                arm,
                cost_spread,
                evidence: Some(evidence),
            });
        }
        Self {
            arms,
            other_names: log.other_names,
            warnings: log.warnings,
            likely_cost: log.likely_cost,
        }
    }
}
