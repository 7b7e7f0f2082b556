//! `report plot(frontier)`: the arms by cost and mean, with the best reward that each budget buys.

use std::slice;

use foldhash::HashSet;

use super::chart::{align_panels, panel_of_case};
use super::figure::{Chart, Figure, Panel, Point, Series, Style};
use super::table::{CaseRow, column, exact, table_of_cases, words, yes_or_no};
use crate::experiment::{CaseResults, Results};
use crate::text::{listed, significant};

/// A straight edge of the frontier bends on a log axis, so it is drawn in this many pieces there.
const PIECES: u32 = 24;

pub fn figure(results: &Results, log_scale: bool) -> Figure<'_> {
    let cases = &results.cases;
    let mut panels = Vec::new();
    // Cases that differ only in their budgets share one frontier.
    if cases.iter().all(|case| have_same_arms(case, &cases[0])) {
        panels.push(Panel::untitled(series(results, cases, log_scale)));
    } else {
        for case in cases {
            let series = series(results, slice::from_ref(case), log_scale);
            panels.push(panel_of_case(results, case, series));
        }
    }
    let x_label = if results.has_bills() {
        "mean bill"
    } else {
        "cost"
    };
    let mut chart = Chart::new(x_label, "mean reward", panels);
    align_panels(&mut chart, results, 0..results.swept_names().count());

    let columns = ["arm", "cost", "mean", "hull_corner"].map(column);
    let table = table_of_cases(results, columns.into(), || {
        results.cases.iter().flat_map(rows)
    });
    let heading = if results.is_until_gone() {
        "Frontier: what a unit of money buys"
    } else {
        "Frontier: what each budget buys"
    };
    Figure {
        chart: Some(chart),
        ..Figure::new("plot", heading, table)
    }
}

fn rows(case: &CaseResults) -> impl Iterator<Item = CaseRow<'_>> {
    case.arms_by_cost().into_iter().map(move |arm| {
        let cells = vec![
            words(&arm.name),
            exact(&arm.exact_cost),
            exact(&arm.exact_mean),
            yes_or_no(arm.is_frontier_corner),
        ];
        (case, cells)
    })
}

/// `idle` is left aside, since it comes and goes with the budget.
fn have_same_arms(a: &CaseResults, b: &CaseResults) -> bool {
    fn real_arms(case: &CaseResults) -> impl Iterator<Item = (&str, f64, f64)> {
        let arms = case.arms.iter().filter(|arm| !arm.is_idle);
        arms.map(|arm| (arm.name.as_str(), arm.cost, arm.mean))
    }
    real_arms(a).eq(real_arms(b))
}

/// What one panel shows of `cases`, which have the same arms.
fn series<'a>(results: &Results, cases: &[CaseResults], log_scale: bool) -> Vec<Series<'a>> {
    let idle_share = |case: &CaseResults| Some(case.arms.iter().find(|arm| arm.is_idle)?.share);
    let without_idle = cases.iter().find(|case| idle_share(case).is_none());
    let idling = cases.iter().find(|case| idle_share(case) > Some(0.0));
    let case = without_idle.unwrap_or(&cases[0]);
    let (label, points) = if results.is_until_gone() {
        (
            "best ratio of reward to cost",
            best_ratio_points(case, log_scale),
        )
    } else {
        ("best reward for a budget", frontier_points(case, log_scale))
    };
    let mut series = vec![Series {
        label: label.into(),
        style: Style::Line,
        points: points.into(),
    }];
    if let (Some(_), Some(idling)) = (without_idle, idling) {
        series.push(Series {
            label: "the same, where periods can be idle".into(),
            style: Style::Line,
            points: frontier_points(idling, log_scale).into(),
        });
    }
    let is_only_panel = cases.len() == results.cases.len();
    series.extend(arm_series(idling.unwrap_or(case), cases, is_only_panel));
    if !results.is_until_gone() {
        series.extend(optima(results, cases));
    }
    series
}

/// The arms that some case's x* pulls come first, and so have the first claim on room for their
/// names. The legend names them too, in case a crowd of arms leaves no room, unless it must serve
/// other panels as well.
fn arm_series<'a>(
    drawn: &CaseResults,
    cases: &[CaseResults],
    is_only_panel: bool,
) -> Vec<Series<'a>> {
    let mut optimal = HashSet::default();
    let mut names = Vec::new();
    for (name, _) in cases.iter().flat_map(|case| &case.solution.mix) {
        if optimal.insert(name) {
            names.push(name);
        }
    }
    let label = if is_only_panel {
        format!("optimal: {}", listed(names, "and"))
    } else {
        "optimal arms".into()
    };
    let dots = |label, are_optimal| Series {
        label,
        style: Style::Dots,
        points: arm_points(drawn, |name| optimal.contains(name) == are_optimal).into(),
    };
    let mut series = vec![dots(label, true), dots("other arms".into(), false)];
    series.retain(|series| series.points.iter().next().is_some());
    series
}

fn arm_points(case: &CaseResults, is_wanted: impl Fn(&String) -> bool) -> Vec<Point> {
    let mut arms = case.arms_by_cost();
    arms.retain(|arm| is_wanted(&arm.name));
    let points = arms.into_iter().map(|arm| Point {
        name: Some(arm.name.clone()),
        ..Point::at(arm.cost, arm.mean)
    });
    points.collect()
}

fn frontier_points(case: &CaseResults, log_scale: bool) -> Vec<Point> {
    let mut corners = Vec::new();
    for arm in case.arms_by_cost() {
        if arm.is_frontier_corner {
            corners.push(Point::at(arm.cost, arm.mean));
        }
    }
    // Past the arm with the best mean, more budget buys nothing.
    let bounds = Bounds::of(case);
    corners.push(Point::at(bounds.highest_cost, bounds.highest_mean));
    if !log_scale {
        return corners;
    }
    let edges = corners.windows(2);
    edges.flat_map(|edge| pieces(&edge[0], &edge[1])).collect()
}

/// Points along a straight edge, closer together at its cheap end.
fn pieces(from: &Point, to: &Point) -> impl Iterator<Item = Point> {
    (0..=PIECES).map(|piece| {
        let part = libm::pow(f64::from(piece) / f64::from(PIECES), 3.0);
        Point::at(
            from.x + part * (to.x - from.x),
            from.y + part * (to.y - from.y),
        )
    })
}

/// The line from the origin through the arm with the best ratio. No arm lies above it.
fn best_ratio_points(case: &CaseResults, log_scale: bool) -> Vec<Point> {
    let bounds = Bounds::of(case);
    let on_line = |cost: f64| Point::at(cost, case.solution.optimum.to_f64() * cost);
    let end = on_line(bounds.highest_mean / case.solution.optimum.to_f64());
    if log_scale {
        pieces(&on_line(bounds.lowest_cost), &end).collect()
    } else {
        vec![on_line(0.0), end]
    }
}

/// Shows where each case's budget meets the frontier.
fn optima<'a>(results: &Results, cases: &[CaseResults]) -> Vec<Series<'a>> {
    if !results.has_several_cases() {
        return guides(&cases[0]);
    }
    let points: Vec<Point> = cases.iter().filter_map(optimum_point).collect();
    vec![Series {
        label: "z* at each case's budget".into(),
        style: Style::Dots,
        points: points.into(),
    }]
}

fn optimum_point(case: &CaseResults) -> Option<Point> {
    let budget = case.solution.rate()?;
    Some(Point::at(budget.to_f64(), case.solution.optimum.to_f64()))
}

/// A level line at z* and an upright one at the budget, which cross on the frontier.
fn guides<'a>(case: &CaseResults) -> Vec<Series<'a>> {
    let bounds = Bounds::of(case);
    let mut guides = vec![Series {
        label: format!("z* = {}", significant(case.solution.optimum.to_f64(), 4)),
        style: Style::Guide,
        points: vec![
            Point::at(bounds.lowest_cost, case.solution.optimum.to_f64()),
            Point::at(bounds.highest_cost, case.solution.optimum.to_f64()),
        ]
        .into(),
    }];
    if let Some(budget) = case.solution.rate() {
        let budget = budget.to_f64();
        guides.push(Series {
            label: format!("budget = {}", significant(budget, 4)),
            style: Style::Guide,
            points: vec![
                Point::at(budget, bounds.lowest_mean),
                Point::at(budget, bounds.highest_mean),
            ]
            .into(),
        });
    }
    guides
}

/// The smallest rectangle that holds every arm.
struct Bounds {
    lowest_cost: f64,
    highest_cost: f64,
    lowest_mean: f64,
    highest_mean: f64,
}

impl Bounds {
    fn of(case: &CaseResults) -> Self {
        let costs = || case.arms.iter().map(|arm| arm.cost);
        let means = || case.arms.iter().map(|arm| arm.mean);
        Self {
            lowest_cost: costs().fold(f64::INFINITY, f64::min),
            highest_cost: costs().fold(f64::NEG_INFINITY, f64::max),
            lowest_mean: means().fold(f64::INFINITY, f64::min),
            highest_mean: means().fold(f64::NEG_INFINITY, f64::max),
        }
    }
}
