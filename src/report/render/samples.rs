//! Small figures for the renderers' tests.

use std::io::{self, Write};

use super::drawn_curve::Resolution;
use super::plot::Medium;
use super::prose::to_string;
use crate::report::figure::{
    Cell, Chart, Column, Document, Figure, Panel, Point, Series, Style, Table,
};
use crate::simulation::Estimate;

pub const MEDIUM: Medium = Medium {
    shows_intervals: true,
    most_steps: 6,
    padding: 0.0,
    resolution: Resolution {
        of_lines: 1_000,
        of_dots: 100,
    },
};

pub fn document(
    figures: Vec<Figure<'static>>,
    title: Option<&'static str>,
    source: &'static str,
) -> Document<'static> {
    Document {
        title,
        source,
        figures: figures.into(),
    }
}

/// What a format's `write` makes of the figures.
pub fn written(
    write: fn(&mut dyn Write, &Document) -> io::Result<()>,
    figures: &[Figure<'static>],
    title: Option<&'static str>,
) -> String {
    to_string(|out| write(out, &document(figures.to_vec(), title, "")))
}

pub fn table(headings: &[&str], rows: Vec<Vec<Cell>>) -> Figure<'static> {
    let column = |heading: &&str| Column {
        key: heading.to_string(),
        heading: Some(heading.to_string()),
    };
    let table = Table {
        columns: headings.iter().map(column).collect(),
        rows: rows.into(),
    };
    Figure::new("growth", "Growth", table)
}

pub fn words(text: &str) -> Cell {
    Cell::Text(text.into())
}

pub fn shaky(mean: f64, se: f64) -> Estimate {
    Estimate {
        mean,
        se: Some(se),
        shaky: true,
    }
}

pub fn estimate(mean: f64, se: f64) -> Cell {
    Cell::Estimate(Estimate {
        shaky: false,
        ..shaky(mean, se)
    })
}

/// Two policies, with numbers of different lengths.
pub fn regrets() -> Figure<'static> {
    let rows = vec![
        vec![words("greedy"), estimate(1306.1, 16.2)],
        vec![words("sbp"), estimate(4.5, 0.1)],
    ];
    table(&["policy", "regret"], rows)
}

pub fn series(label: &str, style: Style, points: &[(f64, f64)]) -> Series<'static> {
    let points = points.iter().map(|&(x, y)| Point::at(x, y)).collect();
    Series {
        label: label.into(),
        ..of_points(style, points)
    }
}

pub fn of_points(style: Style, points: Vec<Point>) -> Series<'static> {
    Series {
        label: "a".into(),
        style,
        points: points.into(),
    }
}

pub fn named_point(name: &str, x: f64, y: f64) -> Point {
    Point {
        name: Some(name.into()),
        ..Point::at(x, y)
    }
}

pub fn chart(series: Vec<Series<'static>>) -> Chart<'static> {
    panels(vec![series])
}

/// A chart with a panel for each list of series.
pub fn panels(series: Vec<Vec<Series<'static>>>) -> Chart<'static> {
    let panels = series.into_iter().map(Panel::untitled).collect();
    Chart::new("period", "regret", panels)
}

/// A table and a chart with `name` in every place that takes text.
pub fn named_everywhere(name: &str) -> [Figure<'static>; 2] {
    let points = vec![named_point(name, 1.0, 1.0), Point::at(9.0, 9.0)];
    let dots = Series {
        label: name.into(),
        ..of_points(Style::Dots, points)
    };
    let panel = Panel {
        title: name.into(),
        series: vec![dots],
    };
    let chart = Chart::new(name, name, vec![panel]);
    [None, Some(chart)].map(|chart| Figure {
        heading: name.into(),
        facts: vec![name.into()],
        notes: vec![name.to_string().into()],
        chart,
        ..table(&[name], vec![vec![words(name)]])
    })
}
