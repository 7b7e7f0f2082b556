//! `report` statements, apart from the files that they are saved to.

use super::policies::CheckedPolicies;
use super::references::Declarations;
use super::requirements::plays_lp_blocks;
use super::settings::Settings;
use crate::catalogue::{self, Group, METRICS, REPORTS, Report, USUAL_BLOCK_POLICY, USUAL_POLICY};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::{check_call_with_references, find_built_in};
use crate::interpret::state::{Checked, Checker, Reported, Varies, check_all};
use crate::model::{Instance, Regime};
use crate::simulation::Metric;
use crate::syntax::{Call, Statement, StatementKind};
use crate::text::counted;

/// About as many checkpoints as there are when the scenario chooses none.
pub const USUAL_CHECKPOINTS: usize = 60;

/// There is no `regime` if the instance has an error.
pub fn check_reports(
    checker: &mut Checker,
    statements: &[&Statement],
    declarations: &Declarations,
    settings: &Settings,
    regime: Option<Regime>,
) -> Checked<Vec<Report>> {
    if statements.is_empty() {
        return Ok(default_reports(declarations.policies));
    }
    check_all(statements.iter().map(|statement| match &statement.kind {
        StatementKind::Report { call, .. } => {
            check_report(checker, call, declarations, settings, regime)
        }
        _ => Err(Reported),
    }))
}

fn default_reports(policies: &CheckedPolicies) -> Vec<Report> {
    let mut reports = vec![Report::Solution];
    if !policies.list.is_empty() {
        reports.push(Report::Comparison(Vec::new()));
    }
    reports
}

fn check_report(
    checker: &mut Checker,
    call: &Call,
    declarations: &Declarations,
    settings: &Settings,
    regime: Option<Regime>,
) -> Checked<Report> {
    if let Some(metric) = catalogue::find(METRICS, &call.name.text) {
        return Err(checker.report(metric_as_report(metric.about.name, call.span)));
    }
    let entry = find_built_in(checker, REPORTS, Group::Report, call.callee())?;
    let checked = check_call_with_references(checker, call.callee(), &entry.about, declarations)?;
    let report =
        (entry.meaning)(&checked.arguments).map_err(|error| checked.report(checker, error))?;

    if let Some(run) = report.run()
        && let Some(last_run) = settings.last_run
        && run > last_run
    {
        let message = format!("there is no run {run} among {}", counted(last_run, "run"));
        let help = "choose an earlier run, or raise `runs`";
        let error = Diagnostic::new(Code::OutOfRange, checked.span_of("run"), message, help);
        return Err(checker.report_varying(error.labelled("too late"), checked.varies));
    }
    let metrics = checked.arguments.metrics("metric");
    if let Some(error) = unsuited_to(regime, &report, &metrics, call.span) {
        return Err(checker.report_varying(error, Varies::WITH_CASE));
    }
    if let Some(error) = nothing_to_show(&report, declarations.policies, call.span) {
        return Err(checker.report(error));
    }
    checker.spend(rough_row_count(&report, declarations, settings), call.span)?;
    Ok(report)
}

fn metric_as_report(metric: &str, span: Span) -> Diagnostic {
    let message = format!("`{metric}` is a metric, not a report");
    let help = format!("write `plot({metric})`, `growth({metric})` or `comparison({metric})`");
    Diagnostic::new(Code::UnknownName, span, message, help)
        .labelled("not a report")
        .replaced_by(format!("plot({metric})"))
}

/// The error for a report of something that this kind of instance does not have.
fn unsuited_to(
    regime: Option<Regime>,
    report: &Report,
    metrics: &[Metric],
    span: Span,
) -> Option<Diagnostic> {
    let summed = metrics.iter().find(|metric| metric.is_summed());
    let (message, help) = match (regime?, report, summed) {
        (Regime::Paced | Regime::UntilGone, Report::Blocks, _) => (
            "no policy plays blocks where bills vary or there is money at the start".into(),
            "write `allocation`, which shows where the pulls went",
        ),
        (Regime::UntilGone, _, Some(metric)) => (
            format!(
                "`{}` is a sum up to the horizon, and there is none",
                metric.name()
            ),
            "use `regret`, or give a `horizon`",
        ),
        _ => return None,
    };
    Some(Diagnostic::new(Code::NothingToShow, span, message, help).labelled("would be empty"))
}

/// The error for a report that has no policy to report on.
fn nothing_to_show(report: &Report, policies: &CheckedPolicies, span: Span) -> Option<Diagnostic> {
    if !policies.is_complete {
        return None;
    }
    let lacks_blocks =
        matches!(report, Report::Blocks) && !policies.list.iter().any(plays_lp_blocks);
    let (needed, example) = if lacks_blocks {
        ("a policy that plays blocks", USUAL_BLOCK_POLICY)
    } else if report.needs_policy() && policies.list.is_empty() {
        ("a policy", USUAL_POLICY)
    } else {
        return None;
    };
    let message = format!("this report needs {needed}, and there is none");
    let help = format!("add a line such as `policy {example}`");
    Some(Diagnostic::new(Code::NothingToShow, span, message, help).labelled("would be empty"))
}

/// Refuses `report budgets` where every budget would buy the same, or buy it at the same price.
pub fn check_budgets_can_vary(
    checker: &mut Checker,
    statements: &[&Statement],
    reports: &[Report],
    instance: &Instance,
) {
    let is_budgets = |report: &Report| matches!(report, Report::Budgets);
    let Some(position) = reports.iter().position(is_budgets) else {
        return;
    };
    let prices = &instance.prices;
    let (message, help) = if prices.regime() == Regime::UntilGone {
        (
            "a total with no horizon buys the same reward for each unit, so there is no bend to list",
            "add a line such as `horizon 10_000`, with the number of periods that the money must last",
        )
    } else if prices.arms().all(|arm| prices.cap(arm).is_zero()) {
        (
            "this report needs arms that cost something, and there is none",
            "give the arms their costs, or remove the report",
        )
    } else {
        return;
    };
    let span = statements[position].span;
    checker.report(
        Diagnostic::new(Code::NothingToShow, span, message, help).labelled("would be empty"),
    );
}

/// About how many rows the report has in this case. Each counts as one step of work.
fn rough_row_count(report: &Report, declarations: &Declarations, settings: &Settings) -> usize {
    let arms = declarations.arms.list.len();
    let policies = declarations.policies.list.len();
    let checkpoints = match &settings.checkpoints {
        Ok(Some(checkpoints)) => checkpoints.count(),
        _ => USUAL_CHECKPOINTS,
    };
    match *report {
        Report::Solution | Report::Budgets | Report::Frontier { .. } => arms,
        Report::Allocation => arms * policies,
        Report::Growth(_) | Report::Curve(..) => checkpoints * policies,
        Report::Trace { periods, .. } => periods.min(settings.horizon_or_longest()) as usize,
        // The runs' rows take no work to check, and the limit on memory counts them.
        Report::EachRun(_) => policies,
        Report::Comparison(_) | Report::Table(_) | Report::Blocks | Report::Against { .. } => {
            policies
        }
    }
}
