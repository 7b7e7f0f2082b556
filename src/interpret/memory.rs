//! The limit on the memory that a scenario's results may take.
//!
//! Reports are written row by row, but the numbers behind them must all be held. A scenario that
//! would need too many is refused here, so that it cannot fail after hours of simulating.

use super::scenario::{Case, Checkpoints, most_periods};
use super::statement::{SortedStatements, USUAL_CHECKPOINTS};
use crate::catalogue::Report;
use crate::diagnostic::{Diagnostic, Span};
use crate::simulation::{Estimate, RunValues, TraceRow};
use crate::text::significant;

const GIBIBYTE: u64 = 1 << 30;

/// These are rough sizes in bytes, and each includes what the checked scenario holds.
const BYTES_PER_ARM: u64 = 1_000;
const BYTES_PER_POLICY: u64 = 1_200;
const BYTES_PER_PULL_COUNT: u64 = size_of::<f64>() as u64;
const BYTES_PER_TRACE_ROW: u64 = size_of::<TraceRow>() as u64;
const BYTES_PER_POINT: u64 = size_of::<Option<Estimate>>() as u64;
/// While a policy is being played, each point of its curves has running totals too. Policies with
/// many points are played one at a time.
const BYTES_PER_POINT_IN_PLAY: u64 = 380;

/// The bytes that the results take, by what the user can do about them.
#[derive(Default)]
struct Needs {
    curves: u64,
    traces: u64,
    exported_runs: u64,
    arms_and_policies: u64,
}

/// The error for a scenario whose results would take too much. It points at the largest cause.
pub fn too_much_memory(cases: &[Case], statements: &SortedStatements) -> Option<Diagnostic> {
    let needs = Needs::of(cases);
    let total = needs.curves + needs.traces + needs.exported_runs + needs.arms_and_policies;
    if total <= GIBIBYTE {
        return None;
    }

    let most_of_others = needs.arms_and_policies.max(needs.curves).max(needs.traces);
    let (span, help) = if needs.exported_runs > most_of_others {
        let is_export = |report: &Report| matches!(report, Report::EachRun(_));
        let span = span_of_last(is_export, &cases[0], statements)?;
        (
            span,
            "export fewer metrics, or use fewer runs, policies or cases",
        )
    } else if needs.arms_and_policies == most_of_others {
        let statement = statements.policies.iter().chain(&statements.arms).next()?;
        (statement.span, "use fewer cases, policies or arms")
    } else if needs.traces >= needs.curves {
        let is_trace = |report: &Report| matches!(report, Report::Trace { .. });
        let span = span_of_last(is_trace, &cases[0], statements)?;
        (span, "trace fewer periods, or use fewer traces or cases")
    } else {
        let is_curve = |report: &Report| matches!(report, Report::Growth(_) | Report::Curve(..));
        // With no such report, a summed metric is what needs the checkpoints.
        let span = span_of_last(is_curve, &cases[0], statements);
        let help = "use fewer checkpoints, or follow fewer metrics, policies or cases over them";
        (span.unwrap_or(statements.policies.first()?.span), help)
    };
    let message = format!(
        "the results would take about {} GiB of memory, which is more than the limit of 1 GiB",
        significant(total as f64 / GIBIBYTE as f64, 3)
    );
    Some(Diagnostic::limit(span, message, help))
}

fn span_of_last(
    is_wanted: fn(&Report) -> bool,
    case: &Case,
    statements: &SortedStatements,
) -> Option<Span> {
    let position = case.reports.iter().rposition(is_wanted)?;
    Some(statements.reports.get(position)?.span)
}

impl Needs {
    fn of(cases: &[Case]) -> Self {
        let mut needs = Self::default();
        let mut most_points_of_a_policy = 0;
        for case in cases {
            needs.add_what_is_kept(case);
            let points = case.recorded_metrics().len() as u64 * checkpoints(case);
            most_points_of_a_policy = most_points_of_a_policy.max(points);
        }
        needs.curves += most_points_of_a_policy * BYTES_PER_POINT_IN_PLAY;
        needs
    }

    fn add_what_is_kept(&mut self, case: &Case) {
        let arms = case.instance.prices.as_declared().len() as u64;
        let policies = case.policies.len() as u64;
        self.arms_and_policies += arms * BYTES_PER_ARM;
        self.arms_and_policies += policies * (BYTES_PER_POLICY + arms * BYTES_PER_PULL_COUNT);

        let values_of_a_policy = case.runs * case.exported_metrics().len() as u64;
        self.exported_runs += policies * values_of_a_policy * RunValues::BYTES_PER_VALUE;

        if let Some(draws) = &case.draws {
            let is_export = |report: &&Report| matches!(report, Report::EachRun(_));
            let exports = case.reports.iter().filter(is_export).count() as u64;
            let drawn_values = exports * case.runs * draws.count as u64;
            self.exported_runs += drawn_values * RunValues::BYTES_PER_VALUE;
        }

        // Reports share the curves of the means, but each plot of single runs has its own.
        let mut shown_metrics = case.recorded_metrics();
        shown_metrics.retain(|&metric| case.shows_mean_curve(metric));
        let mut curves = shown_metrics.len() as u64;
        for report in &case.reports {
            match *report {
                Report::Curve(plot, _) if plot.run.is_some() => curves += 1,
                Report::Trace { periods, .. } => {
                    let rows = periods.min(most_periods(&case.instance, case.horizon));
                    self.traces += rows * BYTES_PER_TRACE_ROW;
                }
                _ => {}
            }
        }
        if let Some(Checkpoints::Spent(amounts)) = &case.checkpoints {
            self.curves += size_of_val(&amounts[..]) as u64;
        }
        self.curves += curves * policies * checkpoints(case) * BYTES_PER_POINT;
    }
}

fn checkpoints(case: &Case) -> u64 {
    case.checkpoints
        .as_ref()
        .map_or(USUAL_CHECKPOINTS, Checkpoints::count) as u64
}
