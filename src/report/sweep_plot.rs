//! `report plot(…, against = NAME)`: a value at the horizon against a swept name.

use foldhash::HashMap;

use super::chart::{estimated_point, level, line_label};
use super::figure::{Chart, Figure, Point, Series, Style, Table};
use super::table::{column, exact, kept_budget, metric_cell, metric_column, table_of_cases, words};
use super::{labels, notes};
use crate::catalogue::Subject;
use crate::experiment::{CaseResults, Results};
use crate::interpret::describe;
use crate::model::Number;
use crate::simulation::Metric;

/// `sweep` is the position of the horizontal axis's name among the swept ones.
pub fn figure(results: &Results, subject: Subject, sweep: usize, log_scale: bool) -> Figure<'_> {
    let lines = Lines {
        results,
        sweep,
        log_scale,
        lines: Vec::new(),
        position_by_label: HashMap::default(),
    };
    match subject {
        Subject::Metric(metric) => of_metric(lines, metric),
        Subject::Optimum => of_solution(lines, "optimum", "z*", |case| &case.solution.optimum),
        Subject::Price => of_solution(lines, "price", "λ", |case| &case.solution.price),
    }
}

fn of_metric(mut lines: Lines<'_>, metric: Metric) -> Figure<'_> {
    let results = lines.results;
    let shared_labels = labels::shared_labels(results);
    for case in &results.cases {
        for (position, policy) in case.policies.iter().enumerate() {
            let Some(estimate) = policy.metric(metric) else {
                continue;
            };
            let name = match &shared_labels {
                Some(labels) => labels[position].clone(),
                None => labels::label(policy),
            };
            let point = estimated_point(lines.x(case), estimate);
            lines.add(case, &name, Style::MarkedLine, point);
        }
    }
    for case in &results.cases {
        if let Some(level) = level(case, metric) {
            let point = Point::at(lines.x(case), level.value);
            lines.add(case, level.name, Style::Guide, point);
        }
    }

    let columns = vec![
        column("policy"),
        metric_column(metric),
        column("kept_budget"),
    ];
    let table = table_of_cases(results, columns, move || {
        results.policies().map(move |(case, policy)| {
            let value = metric_cell(metric, policy.metric(metric));
            (case, vec![words(&policy.name), value, kept_budget(policy)])
        })
    });
    let figure = lines.into_figure(metric.heading(), table);
    figure
        .with_notes(notes::overspending(results))
        .with_notes(notes::no_audit(results, &[metric]))
}

/// Plots a number of the solution. Programs know it by `key`, and people by `symbol` too.
fn of_solution<'a>(
    mut lines: Lines<'a>,
    key: &str,
    symbol: &str,
    value: fn(&CaseResults) -> &Number,
) -> Figure<'a> {
    let results = lines.results;
    for case in &results.cases {
        let point = Point::at(lines.x(case), value(case).to_f64());
        lines.add(case, symbol, Style::MarkedLine, point);
    }
    let table = table_of_cases(results, vec![column(key)], move || {
        let cases = results.cases.iter();
        cases.map(move |case| (case, vec![exact(value(case))]))
    });
    lines.into_figure(format!("{key} {symbol}"), table)
}

/// Gathers points into lines: one for each name and each combination of the other swept values.
struct Lines<'a> {
    results: &'a Results,
    sweep: usize,
    log_scale: bool,
    lines: Vec<SweepLine>,
    position_by_label: HashMap<String, usize>,
}

struct SweepLine {
    label: String,
    style: Style,
    points: Vec<Point>,
}

impl<'a> Lines<'a> {
    /// Where a case stands on the horizontal axis.
    fn x(&self, case: &CaseResults) -> f64 {
        let (_, value) = case.parameters[self.sweep];
        value
    }

    fn add(&mut self, case: &CaseResults, name: &str, style: Style, point: Point) {
        let mut other_values: Vec<(&str, &Number)> = case.swept().collect();
        other_values.remove(self.sweep);
        let label = line_label(name, &describe(other_values));

        let position = self.position_by_label.entry(label);
        let position = *position.or_insert_with_key(|label| {
            self.lines.push(SweepLine {
                label: label.clone(),
                style,
                points: Vec::new(),
            });
            self.lines.len() - 1
        });
        self.lines[position].points.push(point);
    }

    fn into_figure(self, y_label: String, table: Table<'a>) -> Figure<'a> {
        let mut series = Vec::new();
        for mut line in self.lines {
            // A sweep may list its values in any order.
            line.points.sort_by(|a, b| a.x.total_cmp(&b.x));
            series.push(Series {
                label: line.label,
                style: line.style,
                points: line.points.into(),
            });
        }
        let (x_label, _) = &self.results.cases[0].parameters[self.sweep];
        let heading = format!("Plot of {y_label} against {x_label}");
        let chart = Chart {
            x_label: x_label.clone(),
            y_label,
            log_x: self.log_scale,
            series,
        };
        Figure {
            chart: Some(chart),
            ..Figure::new("plot", heading, table)
        }
    }
}
