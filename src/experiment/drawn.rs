//! The results that only a case with random instances has.

use rayon::prelude::*;
use serde::Serialize;

use super::json::JsonObject;
use crate::diagnostic::Diagnostic;
use crate::interpret::{Case, Draws};
use crate::model::Arm;
use crate::simulation::{PooledSolution, StopSignal};

/// The optimum on average over the runs.
#[derive(Clone, Debug)]
pub struct MeanSolution {
    pub pooled: PooledSolution,
    pub is_budget_drawn: bool,
}

/// The names of the arms as declared, and then `idle` if it has joined any run.
pub(super) fn arm_names(case: &Case, pooled: Option<&PooledSolution>) -> Vec<String> {
    let instance = &case.instance;
    let arms = instance.prices.as_declared().iter();
    let mut names: Vec<String> = arms.map(|&arm| instance.arms[arm].name.clone()).collect();
    if pooled.is_some_and(|pooled| pooled.shares().len() > names.len()) {
        names.push(Arm::IDLE_NAME.into());
    }
    names
}

impl MeanSolution {
    /// `shares` are those of [`CaseResults`](super::CaseResults).
    pub(super) fn json(&self, shares: &[(String, f64)]) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<Shares> {
            optimum: f64,
            price: f64,
            shares: Shares,
        }
        Json {
            optimum: self.pooled.optimum,
            price: self.pooled.price,
            shares: JsonObject(shares.iter().map(|(name, share)| (name, share))),
        }
    }
}

/// A table with a row for each run of a case, and a column for each number that it draws.
#[derive(Clone, Debug, Default)]
pub struct DrawnValues {
    pub names: Vec<String>,
    cells: Vec<f64>,
}

impl DrawnValues {
    /// The table has no column if the case draws nothing.
    pub(super) fn of(case: &Case, stop: &StopSignal) -> Result<Self, Box<Diagnostic>> {
        let Some(Draws {
            drawer,
            count: count @ 1..,
            ..
        }) = &case.draws
        else {
            return Ok(Self::default());
        };
        let mut cells = vec![0.0; count * case.runs as usize];
        cells.par_chunks_mut(*count).enumerate().try_for_each_init(
            || drawer.start(true),
            |draw, (run, row)| {
                stop.obey();
                draw(run as u64).map(|drawn| row.copy_from_slice(&drawn.values))
            },
        )?;
        Ok(Self {
            names: drawer.names_of_values(),
            cells,
        })
    }

    /// `run` is counted from 0.
    pub fn of_run(&self, run: u64) -> &[f64] {
        let width = self.names.len();
        &self.cells[run as usize * width..][..width]
    }
}
