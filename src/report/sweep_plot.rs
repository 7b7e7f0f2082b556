//! `report plot(…, against = NAME)`: a value at the horizon against a swept name.

use super::chart::{align_panels, estimated_point, level};
use super::figure::{Chart, Figure, Panel, Point, Series, Style, Table};
use super::in_order::InOrder;
use super::labels::Roster;
use super::notes;
use super::table::{column, exact, kept_budget, metric_cell, metric_column, table_of_cases, words};
use crate::catalogue::Subject;
use crate::experiment::{CaseResults, Results};
use crate::interpret::describe;
use crate::model::Number;
use crate::simulation::Metric;

/// `sweep` is the position of the horizontal axis's name among the swept ones.
pub fn figure(results: &Results, subject: Subject, sweep: usize) -> Figure<'_> {
    let lines = Lines {
        results,
        sweep,
        panels: InOrder::default(),
        policies: Vec::new(),
    };
    match subject {
        Subject::Metric(metric) => of_metric(lines, metric),
        Subject::Optimum => of_solution(lines, "optimum", "z*", CaseResults::exact_optimum),
        Subject::Price => of_solution(lines, "price", "λ", CaseResults::exact_price),
    }
}

fn of_metric(mut lines: Lines<'_>, metric: Metric) -> Figure<'_> {
    let results = lines.results;
    let roster = Roster::new(results);
    lines.policies = roster.labels();
    for case in &results.cases {
        let title = lines.other_values(case);
        let x = lines.x(case);
        for policy in &case.policies {
            if let Some(estimate) = policy.metric(metric) {
                let point = estimated_point(x, estimate);
                lines.add(&title, &roster.label(policy), Style::MarkedLine, point);
            }
        }
        if let Some(level) = level(case, metric) {
            lines.add(&title, level.name, Style::Guide, Point::at(x, level.value));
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
    value: fn(&CaseResults) -> Number,
) -> Figure<'a> {
    let results = lines.results;
    for case in &results.cases {
        let point = Point::at(lines.x(case), value(case).to_f64());
        // With no policies to tell apart, one panel holds a line for each of the other values.
        let label = match lines.other_values(case) {
            others if others.is_empty() => symbol.into(),
            others => format!("{symbol}, {others}"),
        };
        lines.add("", &label, Style::MarkedLine, point);
    }
    let table = table_of_cases(results, vec![column(key)], move || {
        let cases = results.cases.iter();
        cases.map(move |case| (case, vec![exact(&value(case))]))
    });
    lines.into_figure(format!("{key} {symbol}"), table)
}

/// Gathers points into lines, and lines into panels.
struct Lines<'a> {
    results: &'a Results,
    sweep: usize,
    /// Each panel's lines, by its title and by their labels.
    panels: InOrder<InOrder<SweepLine>>,
    /// The labels of the policies, if the lines are theirs.
    policies: Vec<String>,
}

struct SweepLine {
    style: Style,
    points: Vec<Point>,
}

impl<'a> Lines<'a> {
    /// Where a case stands on the horizontal axis.
    fn x(&self, case: &CaseResults) -> f64 {
        let (_, value) = case.parameters[self.sweep];
        value
    }

    /// Describes a case by its other swept values.
    fn other_values(&self, case: &CaseResults) -> String {
        let mut values: Vec<(&str, &Number)> = case.swept().collect();
        values.remove(self.sweep);
        describe(values)
    }

    fn add(&mut self, title: &str, label: &str, style: Style, point: Point) {
        let new_line = || SweepLine {
            style,
            points: Vec::new(),
        };
        let lines = self.panels.entry(title, InOrder::default);
        lines.entry(label, new_line).points.push(point);
    }

    fn into_figure(self, y_label: String, table: Table<'a>) -> Figure<'a> {
        let mut panels = Vec::new();
        for (title, lines) in self.panels.into_entries() {
            let mut series = Vec::new();
            for (label, mut line) in lines.into_entries() {
                // A sweep may list its values in any order.
                line.points.sort_by(|a, b| a.x.total_cmp(&b.x));
                series.push(Series {
                    label,
                    style: line.style,
                    points: line.points.into(),
                });
            }
            panels.push(Panel { title, series });
        }
        let (x_label, _) = &self.results.cases[0].parameters[self.sweep];
        let heading = format!("Plot of {y_label} against {x_label}");
        let mut chart = Chart::new(x_label, y_label, panels);
        chart.policies = self.policies;
        let sweeps = 0..self.results.swept_names().count();
        align_panels(
            &mut chart,
            self.results,
            sweeps.filter(|&other| other != self.sweep),
        );
        Figure {
            chart: Some(chart),
            ..Figure::new("plot", heading, table)
        }
    }
}
