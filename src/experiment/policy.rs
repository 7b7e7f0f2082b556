//! What was measured of one policy in one case.

use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::curve::Curve;
use super::json::JsonObject;
use crate::catalogue::RunChoice;
use crate::simulation::{Aggregation, Estimate, Metric, RunValues, StuckRuns};

/// One policy's metrics at the horizon.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PolicyResults {
    /// Its label.
    pub name: String,
    /// n·z* less the true means of the arms pulled. Overspending lowers it.
    pub regret: Estimate,
    /// The median of the runs' regrets.
    pub median_regret: f64,
    /// Their 95th percentile.
    pub p95_regret: f64,
    /// Rare runs that lose far more than the others, if they matter. The means then take them in.
    pub stuck_runs: Option<StuckRuns>,
    /// The regret with any debt charged at the price of budget.
    pub priced_regret: Estimate,
    /// The rewards drawn, per period.
    pub average_reward: Estimate,
    /// The cost per period.
    pub average_cost: Estimate,
    /// The share of runs whose balance has been negative. It is NaN where a log's `mean("…")` hides
    /// bills that vary, since those might have overspent.
    pub overspent: f64,
    /// The lowest balance of any run, or 0 if none was negative. It is NaN where `overspent` is.
    pub lowest_balance: f64,
    /// How often the sample means point to a true optimum. None if every run left a possible one
    /// unpulled.
    pub found_optimum: Option<f64>,
    /// The mean pulls of each arm, in the order of [`CaseResults::shares`](crate::CaseResults::shares).
    pub pulls: Vec<f64>,
    /// The mean periods of a run, which is the horizon if there is one.
    pub periods: f64,
    /// The share of the periods in which no arm was pulled.
    pub idle: f64,

    /// The names of those arms, which all the policies of a case share.
    pub(crate) arm_names: Arc<[String]>,
    /// Its label with the swept names left in, which is the same in every case.
    pub(crate) template: String,
    /// Whether any run was ever in debt, at the costs that the simulation charged.
    pub(crate) was_in_debt: bool,
    /// Whether it is told the true means, so that it has nothing to learn.
    pub(crate) sees_means: bool,
    /// Whether its choices depend on the horizon, so that its curves hold for no other.
    pub(crate) uses_horizon: bool,
    /// Whether the median and the 95th percentile are in doubt. Rare runs do not move them, so
    /// they are only if there are too few runs.
    pub(crate) has_shaky_percentiles: bool,
    /// Every metric that has a value at the horizon. The public fields repeat the usual ones.
    pub(crate) metrics: Vec<(Metric, Estimate)>,
    /// The metrics that a report shows at every checkpoint.
    pub(crate) curves: Vec<(Metric, Curve)>,
    /// None unless it plays LP blocks.
    pub(crate) blocks: Option<BlockCounts>,
    /// The first run that has the median regret, counted from 1.
    pub(crate) median_run: u64,
    /// The first run that has the highest regret, counted from 1.
    pub(crate) worst_run: u64,
    /// Each run's own value of the metrics that `each_run` asks for.
    pub(crate) run_values: Arc<RunValues>,
}

/// How many blocks of each kind a run begins.
#[derive(Clone, Copy, Debug)]
pub struct BlockCounts {
    pub sampling: Estimate,
    pub optimal: Estimate,
    pub non_optimal: Estimate,
}

impl BlockCounts {
    pub fn optimal_share(&self) -> f64 {
        self.optimal.mean / (self.sampling.mean + self.optimal.mean + self.non_optimal.mean)
    }

    pub fn has_shaky_count(&self) -> bool {
        self.sampling.shaky || self.optimal.shaky || self.non_optimal.shaky
    }
}

impl PolicyResults {
    /// The value at the horizon. A summed metric has one only if the scenario asks for it.
    pub(crate) fn metric(&self, wanted: Metric) -> Option<Estimate> {
        let (_, estimate) = self.metrics.iter().find(|(metric, _)| *metric == wanted)?;
        Some(*estimate)
    }

    /// The mean over the runs at each checkpoint, if the scenario asks for it.
    pub(crate) fn curve(&self, wanted: Metric) -> Option<&Curve> {
        let (_, curve) = self.curves.iter().find(|(metric, _)| *metric == wanted)?;
        Some(curve)
    }

    /// The regret is a sum over the pulls, so they share its doubt. That leaves out an arm that no
    /// run pulled, as runs that all agree are never in doubt.
    pub(crate) fn has_shaky_pulls(&self, arm: usize) -> bool {
        self.regret.shaky && self.pulls.get(arm).is_some_and(|&pulls| pulls > 0.0)
    }

    /// The number of the run that a report asks for, counted from 1.
    pub(crate) fn chosen_run(&self, choice: RunChoice) -> u64 {
        match choice {
            RunChoice::Number(run) => run,
            RunChoice::Median => self.median_run,
            RunChoice::Worst => self.worst_run,
        }
    }

    /// Only a policy that learns and kept the budget can be the best.
    pub(crate) fn can_win(&self) -> bool {
        !self.overspends() && !self.sees_means
    }

    /// Whether any run was ever in debt.
    pub(crate) fn overspends(&self) -> bool {
        self.was_in_debt
    }
}

/// The regret in the JSON, which has the percentiles beside the mean.
#[derive(Serialize)]
struct RegretJson {
    #[serde(flatten)]
    estimate: Estimate,
    median: f64,
    p95: f64,
    percentiles_shaky: bool,
    stuck_runs: Option<StuckRuns>,
}

/// The JSON has a key for every metric, so it is written from the metrics and not from the fields.
impl Serialize for PolicyResults {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("name", &self.name)?;

        let regret = RegretJson {
            estimate: self.regret,
            median: self.median_regret,
            p95: self.p95_regret,
            percentiles_shaky: self.has_shaky_percentiles,
            stuck_runs: self.stuck_runs,
        };
        object.serialize_entry(Metric::Regret.name(), &regret)?;

        for metric in Metric::ALL {
            let value = self.metric(metric);
            let was_not_asked_for = metric.is_summed() && value.is_none();
            if metric == Metric::Regret || was_not_asked_for {
                continue;
            }
            match metric.aggregation() {
                Aggregation::Mean => object.serialize_entry(metric.name(), &value)?,
                Aggregation::Share | Aggregation::Least => {
                    object.serialize_entry(metric.name(), &value.map(|value| value.mean))?;
                }
            }
            if metric.aggregation() == Aggregation::Share {
                let shaky = value.is_some_and(|value| value.shaky);
                object.serialize_entry(&format!("{}_shaky", metric.name()), &shaky)?;
            }
        }

        let pulls = self.arm_names.iter().zip(&self.pulls);
        object.serialize_entry("pulls", &JsonObject(pulls))?;
        object.serialize_entry("pulls_shaky", &self.regret.shaky)?;
        object.end()
    }
}
