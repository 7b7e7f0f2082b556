//! The results of a whole scenario.

use std::fmt;

use serde::Serialize;

use super::budgets::Budgets;
use super::case::CaseResults;
use super::curve::PolicyCurve;
use super::drawn::DrawnValues;
use super::policy::PolicyResults;
use super::trace::TracedRun;
use crate::catalogue::{PlotAxes, RunChoice, Subject};
use crate::model::Budget;
use crate::simulation::Metric;

/// Keys may be added to the JSON within a format, but none may change.
const JSON_FORMAT: u32 = 1;

/// What [`Scenario::run`](crate::Scenario::run) gives.
///
/// It displays as `banditsim run` prints it. It serializes as the JSON of that command, without
/// the `reports`.
#[derive(Clone, Debug, Serialize)]
pub struct Results {
    format: u32,
    pub(crate) title: Option<String>,
    /// One for each combination of swept values, or just one.
    pub cases: Vec<CaseResults>,
    /// Each `expect` that does not hold, as the command line shows it.
    #[serde(skip)]
    pub failed_expectations: Vec<String>,
    #[serde(skip)]
    pub(crate) reports: Vec<ReportResults>,
    /// The reports as text. This module knows nothing of layout, so the library fills it in.
    #[serde(skip)]
    pub(crate) text: String,
}

/// What one `report` statement shows over all the cases, with whatever the cases do not hold.
#[derive(Clone, Debug)]
pub enum ReportResults {
    Solution,
    /// With no metrics it shows the usual ones.
    Comparison(Vec<Metric>),
    EachRun {
        metrics: Vec<Metric>,
        /// One for each case.
        drawn: Vec<DrawnValues>,
        /// The file that the scenario saves it to, if any.
        file: Option<String>,
    },
    /// One for each case.
    Budgets(Vec<Budgets>),
    Table(Metric),
    Allocation,
    Blocks,
    Growth {
        metric: Metric,
        /// One for each policy of each case, in their order.
        curves: Vec<PolicyCurve>,
    },
    /// One for each case.
    Traces(Vec<TracedRun>),
    /// A metric against the periods.
    CurvePlot {
        metric: Metric,
        /// None for the mean of the runs.
        run: Option<RunChoice>,
        axes: PlotAxes,
        /// One for each policy of each case, in their order.
        curves: Vec<PolicyCurve>,
    },
    /// A value at the horizon against a swept name.
    SweepPlot {
        subject: Subject,
        /// The position of that name among the swept ones.
        sweep: usize,
        axes: PlotAxes,
    },
    FrontierPlot(PlotAxes),
}

impl Results {
    pub(super) fn new(
        title: Option<String>,
        cases: Vec<CaseResults>,
        reports: Vec<ReportResults>,
    ) -> Self {
        Self {
            format: JSON_FORMAT,
            title,
            cases,
            failed_expectations: Vec::new(),
            reports,
            text: String::new(),
        }
    }

    /// The names that `sweep` declares, in order.
    pub(crate) fn swept_names(&self) -> impl Iterator<Item = &str> {
        self.cases[0].swept().map(|(name, _)| name)
    }

    pub(crate) fn has_several_cases(&self) -> bool {
        self.cases.len() > 1
    }

    /// No sweep can turn a budget into an unlimited one, so the first case speaks for all.
    pub(crate) fn has_budget(&self) -> bool {
        self.cases[0].solution.budget != Budget::Unlimited
    }

    /// Whether runs last until the money is gone. No sweep changes that either.
    pub(crate) fn is_until_gone(&self) -> bool {
        self.cases[0].horizon.is_none()
    }

    /// Whether each run draws an instance of its own. No sweep changes that.
    pub(crate) fn is_drawn(&self) -> bool {
        self.cases[0].is_drawn()
    }

    /// Whether curves go by the share of the total that is spent, as each run draws its own.
    pub(crate) fn has_drawn_totals(&self) -> bool {
        let mean = self.cases[0].mean_solution.as_ref();
        self.is_until_gone() && mean.is_some_and(|mean| mean.is_budget_drawn)
    }

    /// Whether the bills of any arm vary, in any case.
    pub(crate) fn has_bills(&self) -> bool {
        let mut arms = self.cases.iter().flat_map(|case| &case.arms);
        arms.any(|arm| arm.is_billed)
    }

    /// Every policy of every case, beside its case.
    pub(crate) fn policies(&self) -> impl Iterator<Item = (&CaseResults, &PolicyResults)> {
        self.cases
            .iter()
            .flat_map(|case| case.policies.iter().map(move |policy| (case, policy)))
    }

    /// The case and the policy that a curve belongs to.
    pub(crate) fn owner_of(&self, curve: &PolicyCurve) -> (&CaseResults, &PolicyResults) {
        let case = &self.cases[curve.case];
        (case, &case.policies[curve.policy])
    }

    pub(crate) fn has_overspending(&self) -> bool {
        self.policies().any(|(_, policy)| policy.overspends())
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}
