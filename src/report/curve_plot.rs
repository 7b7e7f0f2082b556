//! `report plot` of a metric against the periods, or the money spent.

use super::chart::{Level, estimated_point, level, line_label};
use super::figure::{Chart, Figure, Point, Series, Style};
use super::lazy::Lazy;
use super::{growth, labels, notes};
use crate::catalogue::RunChoice;
use crate::experiment::{CaseResults, PolicyCurve, Results};
use crate::simulation::{Metric, Reference};
use crate::text::significant;

/// The guides of more cases than this would hide the curves.
const MOST_GUIDES: usize = 6;

pub fn figure<'a>(
    results: &'a Results,
    metric: Metric,
    run: Option<RunChoice>,
    log_scale: bool,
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
    let mut series: Vec<Series> = curves.iter().map(|curve| line(results, curve)).collect();
    series.extend(guides(results, metric, curves));
    let chart = Chart {
        x_label: if results.is_until_gone() {
            "money spent"
        } else {
            "period"
        }
        .into(),
        y_label,
        log_x: log_scale,
        series,
    };

    let heading = format!("Plot of {}: {which_runs}", metric.heading());
    let figure = Figure {
        chart: Some(chart),
        ..Figure::new("plot", heading, growth::tidy_table(results, metric, curves))
    };
    figure.with_notes(notes::about_curves(results, metric))
}

fn line<'a>(results: &Results, curve: &'a PolicyCurve) -> Series<'a> {
    let (case, policy) = results.owner_of(curve);
    let mut label = labels::label(policy);
    if results.has_several_cases() {
        label = line_label(&label, &case.description());
    }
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

/// The lines that the curves are read against. Cases that have the same one share it.
fn guides<'a>(results: &Results, metric: Metric, curves: &'a [PolicyCurve]) -> Vec<Series<'a>> {
    let values = curves.iter().flat_map(|curve| curve.curve.values.iter());
    let highest = values.flatten().map(|value| value.mean).fold(0.0, f64::max);

    let mut guides: Vec<Series> = Vec::new();
    for curves in curves.chunk_by(|a, b| a.case == b.case) {
        let case = &results.cases[curves[0].case];
        let Some(guide) = guide(case, metric, &curves[0].curve.checkpoints, highest) else {
            continue;
        };
        let is_new = guides.iter().all(|earlier| earlier.label != guide.label);
        if is_new && guide.points.iter().nth(1).is_some() {
            guides.push(guide);
        }
        if guides.len() > MOST_GUIDES {
            return Vec::new();
        }
    }
    guides
}

/// `highest` is the highest value of any curve.
fn guide<'a>(
    case: &CaseResults,
    metric: Metric,
    checkpoints: &'a [u64],
    highest: f64,
) -> Option<Series<'a>> {
    let periods = move || checkpoints.iter().map(|&period| period as f64);
    if metric.reference()? == Reference::LowerBound {
        let factor = case.lower_bound.filter(|&factor| factor > 0.0)?;
        // Far above the curves, the asymptote would press them flat.
        let points = Lazy::new(move || {
            periods()
                .map(move |period| Point::at(period, factor * libm::log(period)))
                .filter(move |point| point.y <= 2.0 * highest)
        });
        return Some(Series {
            label: format!("asymptote {}·ln n", significant(factor, 3)),
            style: Style::Guide,
            points,
        });
    }
    let Level { name, value } = level(case, metric)?;
    Some(Series {
        label: format!("{name} = {}", significant(value, 4)),
        style: Style::Guide,
        points: Lazy::new(move || periods().map(move |period| Point::at(period, value))),
    })
}
