//! What the kinds of plot share.

use super::figure::{Chart, Figure, Panel, Point, Series};
use crate::catalogue::PlotAxes;
use crate::experiment::{CaseResults, Results};
use crate::simulation::{Estimate, Metric, Reference};

/// More panels than this side by side would be too small to read.
const MOST_PANELS_PER_ROW: usize = 4;

/// Gives a plot the scales and the labels that the scenario asks for.
pub fn with_axes<'a>(mut figure: Figure<'a>, axes: &PlotAxes) -> Figure<'a> {
    if let Some(chart) = &mut figure.chart {
        chart.log_x = axes.log_x;
        chart.log_y = axes.log_y;
        if let Some(label) = &axes.x_label {
            chart.x_label.clone_from(label);
        }
        if let Some(label) = &axes.y_label {
            chart.y_label.clone_from(label);
        }
    }
    figure
}

pub fn panel_of_case<'a>(
    results: &Results,
    case: &CaseResults,
    series: Vec<Series<'a>>,
) -> Panel<'a> {
    let mut panel = Panel::untitled(series);
    if results.has_several_cases() {
        panel.title = case.description();
    }
    panel
}

/// Where two or more of the `sweeps` make the panels, gives each value of the last a column, if
/// they are few enough. `sweeps` are positions among the swept names.
pub fn align_panels(chart: &mut Chart, results: &Results, sweeps: impl Iterator<Item = usize>) {
    let count_values = |sweep: usize| {
        let mut values = Vec::new();
        for case in &results.cases {
            let value = &case.exact_parameters[sweep];
            if values.len() <= MOST_PANELS_PER_ROW && !values.contains(&value) {
                values.push(value);
            }
        }
        values.len()
    };
    let counts: Vec<usize> = sweeps
        .map(count_values)
        .filter(|&count| count > 1)
        .collect();
    if let [.., _, last] = counts[..]
        && last <= MOST_PANELS_PER_ROW.min(chart.panels.len())
    {
        chart.panels_per_row = last;
    }
}

pub fn estimated_point(x: f64, estimate: Estimate) -> Point {
    Point {
        margin: estimate.margin(),
        shaky: estimate.shaky,
        ..Point::at(x, estimate.mean)
    }
}

/// A constant value that a metric is read against, such as z* for the average reward.
pub struct Level {
    pub name: &'static str,
    pub value: f64,
}

pub fn level(case: &CaseResults, metric: Metric) -> Option<Level> {
    match metric.reference()? {
        // Until the money is gone, z* is no reward per period.
        Reference::Optimum => case.horizon.map(|_| Level {
            name: if case.is_drawn() { "mean z*" } else { "z*" },
            value: case.optimum,
        }),
        Reference::Budget if let Some(value) = case.mean_of_drawn_rate() => Some(Level {
            name: "mean budget",
            value,
        }),
        Reference::Budget => Some(Level {
            name: "budget",
            value: case.solution.rate()?.to_f64(),
        }),
        Reference::LowerBound => None,
    }
}
