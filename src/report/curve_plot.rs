//! `report plot` of a metric against the periods, or the money spent.

use super::chart::{Level, align_panels, estimated_point, level, panel_of_case};
use super::figure::{Chart, Figure, Point, Series, Style};
use super::labels::Roster;
use super::lazy::Lazy;
use super::{growth, notes};
use crate::catalogue::RunChoice;
use crate::experiment::{CaseResults, PolicyCurve, Results};
use crate::simulation::{Metric, Reference};
use crate::text::significant;

pub fn figure<'a>(
    results: &'a Results,
    metric: Metric,
    run: Option<RunChoice>,
    curves: &'a [PolicyCurve],
) -> Figure<'a> {
    let which_runs = match run {
        None => "mean over the runs".into(),
        Some(RunChoice::Number(run)) => format!("run {run}"),
        Some(RunChoice::Median) => "median run".into(),
        Some(RunChoice::Worst) => "worst run".into(),
    };
    let y_label = match run {
        None => metric.heading(),
        Some(_) => format!("{}, {which_runs}", metric.heading()),
    };
    let roster = Roster::new(results);
    // A mean over the instances is no guide to the one that a single run met.
    let has_guide = run.is_none() || !results.is_drawn();
    let guide_label = guide_label(results, metric).filter(|_| has_guide);
    let mut panels = Vec::new();
    for curves in curves.chunk_by(|a, b| a.case == b.case) {
        let case = &results.cases[curves[0].case];
        let mut series = Vec::new();
        for curve in curves {
            series.push(line(roster.label(&case.policies[curve.policy]), curve));
        }
        if let Some(label) = &guide_label
            && let Some(points) = guide_points(case, metric, curves)
            && points.iter().nth(1).is_some()
        {
            series.push(Series {
                label: label.clone(),
                style: Style::Guide,
                points,
            });
        }
        panels.push(panel_of_case(results, case, series));
    }
    let x_label = if results.has_drawn_totals() {
        "share of the total spent"
    } else if results.is_until_gone() {
        "money spent"
    } else {
        "period"
    };
    let mut chart = Chart::new(x_label, y_label, panels);
    chart.policies = roster.labels();
    align_panels(&mut chart, results, 0..results.swept_names().count());

    let heading = format!("Plot of {}: {which_runs}", metric.heading());
    let figure = Figure {
        chart: Some(chart),
        ..Figure::new("plot", heading, growth::tidy_table(results, metric, curves))
    };
    figure.with_notes(notes::about_curves(results, metric))
}

fn line(label: String, curve: &PolicyCurve) -> Series<'_> {
    let points = Lazy::new(|| {
        let points = curve.curve.points();
        points.filter_map(|(at, value)| Some(estimated_point(curve.curve.x_of(at), value?)))
    });
    Series {
        label,
        style: Style::Line,
        points,
    }
}

/// The label of the line that the curves are read against, if the metric has one. One legend
/// serves all the panels, so it gives a value only if every case has the same.
fn guide_label(results: &Results, metric: Metric) -> Option<String> {
    let common = |value_of: &dyn Fn(&CaseResults) -> Option<f64>| {
        let first = value_of(&results.cases[0])?;
        let mut values = results.cases.iter().map(value_of);
        values.all(|value| value == Some(first)).then_some(first)
    };
    if metric.reference()? == Reference::LowerBound {
        return Some(match common(&|case| case.lower_bound) {
            Some(factor) => format!("asymptote {}·ln n", significant(factor, 3)),
            None => "asymptote M·ln n".into(),
        });
    }
    let Level { name, .. } = level(&results.cases[0], metric)?;
    Some(match common(&|case| Some(level(case, metric)?.value)) {
        Some(value) => format!("{name} = {}", significant(value, 4)),
        None => name.into(),
    })
}

/// The points of that line, for the `curves` of one case.
fn guide_points<'a>(
    case: &CaseResults,
    metric: Metric,
    curves: &'a [PolicyCurve],
) -> Option<Lazy<'a, Point>> {
    let checkpoints = &curves[0].curve.checkpoints;
    let periods = move || checkpoints.iter().map(|&period| period as f64);
    if let Some(Level { value, .. }) = level(case, metric) {
        return Some(Lazy::new(move || {
            periods().map(move |period| Point::at(period, value))
        }));
    }
    let factor = case.lower_bound.filter(|&factor| factor > 0.0)?;
    let values = curves.iter().flat_map(|curve| curve.curve.values.iter());
    let highest = values.flatten().map(|value| value.mean).fold(0.0, f64::max);
    // Far above the curves, the asymptote would press them flat.
    Some(Lazy::new(move || {
        periods()
            .map(move |period| Point::at(period, factor * libm::log(period)))
            .filter(move |point| point.y <= 2.0 * highest)
    }))
}
