//! A scenario that has passed every check.

use std::path::PathBuf;
use std::sync::Arc;

use super::case_label::when;
use super::expectation::Expectation;
use crate::catalogue::{Report, Subject};
use crate::confidence::Confidence;
use crate::diagnostic::Span;
use crate::log::{CostSpread, Evidence};
use crate::model::{Fraction, Instance, MAX_HORIZON, Number, PerArm};
use crate::simulation::{AnyPolicySpec, Metric, RunDrawer, Timeline};

pub struct Scenario {
    pub title: Option<String>,
    /// The names that `sweep` declares, in order. The first changes slowest.
    pub swept: Vec<String>,
    /// There is always at least one case.
    pub cases: Vec<Case>,
    /// The files that reports are saved to. A file holds its report for all the cases.
    pub outputs: Vec<Output>,
}

/// The scenario with one value for each swept name.
pub struct Case {
    /// The values of the swept names, in their order.
    pub parameters: Vec<Number>,
    /// Where there are `draws`, it is that of the first run, and so are the policies.
    pub instance: Arc<Instance>,
    pub draws: Option<Draws>,
    /// For each arm in cost order, how much its logged costs vary, if its cost is their mean.
    pub cost_spreads: PerArm<Option<CostSpread>>,
    pub hidden_bills: Option<HiddenBills>,
    /// For each arm in cost order, what it rests on, if it is from a log.
    pub evidence: PerArm<Option<Evidence>>,
    /// How sure the logs are of the optimum, if any arm is from one.
    pub confidence: Option<Confidence>,
    pub policies: Vec<DeclaredPolicy>,
    /// There is none if runs last until the money is gone.
    pub horizon: Option<u64>,
    pub runs: u64,
    pub seed: u64,
    /// Where curves are measured, if the scenario chooses that.
    pub checkpoints: Option<Checkpoints>,
    /// Every case has the same kinds of report, in the same order.
    pub reports: Vec<Report>,
    pub expectations: Vec<Expectation>,
}

/// How each run of a case gets an instance of its own.
pub struct Draws {
    pub drawer: Box<dyn RunDrawer>,
    pub is_budget_drawn: bool,
    /// How many numbers a run draws.
    pub count: usize,
}

#[derive(Debug)]
pub enum Checkpoints {
    Periods(Vec<u64>),
    /// Runs that last until the money is gone differ in length, so they are measured at these
    /// amounts of money spent, or at these shares of a total that is drawn.
    Spent(Vec<Fraction>),
}

/// A log's `mean("…")` that stands for bills that vary. Whether they would have kept the budget is
/// then not known.
#[derive(Clone, Debug)]
pub struct HiddenBills {
    pub span: Span,
    /// The column's heading in its quotes, as the scenario spells it.
    pub column: String,
}

/// A policy as one case runs it.
#[derive(Clone)]
pub struct DeclaredPolicy {
    /// What reports call it: its name, or else its call with the values filled in.
    pub label: String,
    /// The label with swept names left in, which is the same in every case.
    pub template: String,
    /// The call with every value filled in, from which it can be made again. A policy that is
    /// written in Rust has none.
    pub call: Option<String>,
    pub spec: Arc<dyn AnyPolicySpec>,
    /// Where a fault in the middle of a run is reported. That is its formula, if it has one.
    pub span: Span,
}

/// A file that a report is saved to.
pub struct Output {
    /// The position of the saved report in [`Case::reports`].
    pub report: usize,
    /// The path is relative, and made of plain names only.
    pub path: PathBuf,
    pub format: FileFormat,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    Csv,
    Json,
    Markdown,
    Latex,
    Text,
    Svg,
    Tikz,
    Html,
}

impl Checkpoints {
    pub fn count(&self) -> usize {
        match self {
            Self::Periods(periods) => periods.len(),
            Self::Spent(amounts) => amounts.len(),
        }
    }
}

/// The horizon, or else how many periods the total lasts on the arm with the lowest mean bill.
pub fn most_periods(instance: &Instance, horizon: Option<u64>) -> u64 {
    horizon.unwrap_or_else(|| {
        let bills = instance
            .arms
            .values()
            .iter()
            .map(|arm| arm.cost.mean().to_fraction());
        let lowest = bills.min().expect("an instance has an arm");
        let periods = instance.prices.budget().opening() / lowest;
        u64::try_from(periods.floor()).unwrap_or(MAX_HORIZON)
    })
}

impl FileFormat {
    /// Whether only a plot can be saved in it.
    pub fn is_picture(self) -> bool {
        matches!(self, Self::Svg | Self::Tikz)
    }
}

impl Case {
    /// Where the runs are measured: on the default grid, and at `checkpoints`.
    pub fn timeline(&self, checkpoints: Option<&Checkpoints>) -> Timeline {
        match (self.horizon, checkpoints) {
            (Some(horizon), Some(Checkpoints::Periods(periods))) => {
                Timeline::new(horizon, Some(periods))
            }
            (Some(horizon), _) => Timeline::new(horizon, None),
            (None, Some(Checkpoints::Spent(amounts))) => self.timeline_of_money(Some(amounts)),
            (None, _) => self.timeline_of_money(None),
        }
    }

    fn timeline_of_money(&self, checkpoints: Option<&[Fraction]>) -> Timeline {
        if self.is_budget_drawn() {
            Timeline::in_shares(&self.instance, checkpoints)
        } else {
            Timeline::until_gone(&self.instance, checkpoints)
        }
    }

    pub fn is_budget_drawn(&self) -> bool {
        let draws = self.draws.as_ref();
        draws.is_some_and(|draws| draws.is_budget_drawn)
    }

    /// A case with the same settings and another instance. It has nothing to play or to report.
    pub fn with_instance(&self, instance: Arc<Instance>) -> Self {
        Self {
            parameters: self.parameters.clone(),
            cost_spreads: instance.arms.map(|_| None),
            evidence: instance.arms.map(|_| None),
            instance,
            draws: None,
            confidence: None,
            hidden_bills: None,
            policies: Vec::new(),
            horizon: self.horizon,
            runs: self.runs,
            seed: self.seed,
            checkpoints: None,
            reports: Vec::new(),
            expectations: Vec::new(),
        }
    }

    /// Whether the metric can be told. Mean costs do not show whether real bills kept the budget.
    pub fn can_measure(&self, metric: Metric) -> bool {
        !(metric.is_audit() && self.hidden_bills.is_some())
    }

    /// The metrics that every run must record at the checkpoints.
    pub fn recorded_metrics(&self) -> Vec<Metric> {
        let mut metrics = Vec::new();
        for metric in Metric::ALL {
            let needs_its_sum = metric.is_summed() && self.asks_for_last_value(metric);
            // The average reward is checked against the regret at each checkpoint.
            let checks_reward =
                metric == Metric::Regret && self.shows_mean_curve(Metric::AverageReward);
            if needs_its_sum || checks_reward || self.shows_mean_curve(metric) {
                metrics.push(metric);
            }
        }
        metrics
    }

    /// The metrics whose value at the horizon is kept for each run.
    pub fn exported_metrics(&self) -> Vec<Metric> {
        let is_exported = |metric: &Metric| {
            let mut reports = self.reports.iter();
            reports.any(|report| matches!(report, Report::EachRun(all) if all.contains(metric)))
        };
        let exported = Metric::ALL.into_iter().filter(is_exported);
        exported
            .filter(|&metric| self.can_measure(metric))
            .collect()
    }

    /// Whether a report shows the mean of the metric at every checkpoint.
    pub fn shows_mean_curve(&self, wanted: Metric) -> bool {
        self.reports.iter().any(|report| match *report {
            Report::Growth(metric) => metric == wanted,
            Report::Curve(plot, _) => plot.metric == wanted && plot.run.is_none(),
            _ => false,
        })
    }

    /// Whether a report or a condition names the metric's value at the horizon.
    fn asks_for_last_value(&self, wanted: Metric) -> bool {
        let is_in_report = self.reports.iter().any(|report| match report {
            Report::Comparison(metrics) | Report::EachRun(metrics) => metrics.contains(&wanted),
            Report::Table(metric)
            | Report::Against {
                subject: Subject::Metric(metric),
                ..
            } => *metric == wanted,
            _ => false,
        });
        let mut expectations = self.expectations.iter();
        is_in_report || expectations.any(|expectation| expectation.asks_for(wanted))
    }
}

impl Scenario {
    /// The file that a report is saved to, spelt the same on every system.
    pub fn file_of_report(&self, report: usize) -> Option<String> {
        let output = self.outputs.iter().find(|output| output.report == report)?;
        Some(output.path.to_string_lossy().replace('\\', "/"))
    }

    /// The ending that places a message in its case, as in " (when b = 3)".
    pub fn when(&self, case: &Case) -> String {
        when(self.swept.iter().zip(&case.parameters))
    }
}
