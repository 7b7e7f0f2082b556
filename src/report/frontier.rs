//! `report plot(frontier)`: the arms by cost and mean, with the best reward that each budget buys.

use foldhash::HashSet;

use super::chart::line_label;
use super::figure::{Chart, Figure, Point, Series, Style};
use super::lazy::Lazy;
use super::table::{CaseRow, column, exact, table_of_cases, words, yes_or_no};
use crate::experiment::{CaseResults, Results};
use crate::text::{listed, significant};

/// A straight edge of the frontier bends on a log axis, so it is drawn in this many pieces there.
const PIECES: u32 = 24;

pub fn figure(results: &Results, log_scale: bool) -> Figure<'_> {
    let mut series = if results.is_until_gone() {
        for_each_case(
            results,
            "best ratio of reward to cost",
            Style::Line,
            |case| best_ratio_points(case, log_scale),
        )
    } else {
        for_each_case(results, "best reward for a budget", Style::Line, |case| {
            frontier_points(case, log_scale)
        })
    };
    series.extend(arm_series(results));
    if !results.is_until_gone() {
        series.extend(optima(results));
    }
    let chart = Chart {
        x_label: if results.has_bills() {
            "mean bill"
        } else {
            "cost"
        }
        .into(),
        y_label: "mean reward".into(),
        log_x: log_scale,
        series,
    };

    let columns = ["arm", "cost", "mean", "hull_corner"].map(column);
    let table = table_of_cases(results, columns.into(), || {
        results.cases.iter().flat_map(rows)
    });
    Figure {
        chart: Some(chart),
        ..Figure::new("plot", "Frontier: what each budget buys", table)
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

/// A series for each case, or a single one if they all have the same points, as they do when only
/// the budget is swept.
fn for_each_case<'a>(
    results: &Results,
    name: &str,
    style: Style,
    points_of: impl Fn(&CaseResults) -> Vec<Point>,
) -> Vec<Series<'a>> {
    let mut series = Vec::new();
    for case in &results.cases {
        series.push(Series {
            label: line_label(name, &case.description()),
            style,
            points: points_of(case).into(),
        });
    }
    if series.iter().all(|own| coincide(own, &series[0])) {
        series.truncate(1);
        series[0].label = name.into();
    }
    series
}

fn coincide(a: &Series, b: &Series) -> bool {
    let coordinates = |point: Point| (point.x, point.y);
    let those_of_b = b.points.iter().map(coordinates);
    a.points.iter().map(coordinates).eq(those_of_b)
}

/// The arms that some case's x* pulls come first, and so have the first claim on room for their
/// names. The legend names them too, in case a crowd of arms leaves no room.
fn arm_series<'a>(results: &Results) -> Vec<Series<'a>> {
    let mut optimal = HashSet::default();
    let mut names = Vec::new();
    for (name, _) in results.cases.iter().flat_map(|case| &case.solution.mix) {
        if optimal.insert(name) {
            names.push(name);
        }
    }
    let label = format!("optimal: {}", listed(names, "and"));
    let mut series = for_each_case(results, &label, Style::Dots, |case| {
        arm_points(case, |name| optimal.contains(name))
    });
    series.extend(for_each_case(results, "other arms", Style::Dots, |case| {
        arm_points(case, |name| !optimal.contains(name))
    }));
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
    let on_line = |cost: f64| Point::at(cost, case.optimum * cost);
    let end = on_line(bounds.highest_mean / case.optimum);
    if log_scale {
        pieces(&on_line(bounds.lowest_cost), &end).collect()
    } else {
        vec![on_line(0.0), end]
    }
}

/// Shows where each case's budget meets the frontier.
fn optima(results: &Results) -> Vec<Series<'_>> {
    if !results.has_several_cases() {
        return guides(&results.cases[0]);
    }
    vec![Series {
        label: "z* at each case's budget".into(),
        style: Style::Dots,
        points: Lazy::new(|| results.cases.iter().filter_map(optimum_point)),
    }]
}

fn optimum_point(case: &CaseResults) -> Option<Point> {
    let budget = case.solution.rate()?;
    Some(Point::at(budget.to_f64(), case.optimum))
}

/// A level line at z* and an upright one at the budget, which cross on the frontier.
fn guides<'a>(case: &CaseResults) -> Vec<Series<'a>> {
    let bounds = Bounds::of(case);
    let mut guides = vec![Series {
        label: format!("z* = {}", significant(case.optimum, 4)),
        style: Style::Guide,
        points: vec![
            Point::at(bounds.lowest_cost, case.optimum),
            Point::at(bounds.highest_cost, case.optimum),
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
