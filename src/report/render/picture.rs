//! What the SVG and the pgfplots source of a plot have in common: the grid of panels, the marks
//! along the curves, and the labels that there is room for.

use super::axis::{Axis, Tick};
use super::drawn_curve::{DrawnCurve, DrawnPoint, Resolution};
use super::plot::{DrawnPanel, Medium, Plot};
use super::prose::wrap;
use crate::report::figure::{Chart, Style};
use crate::text::{printable, shortened};

/// The width of a character in pixels. It is a generous guess, since the viewer picks the font.
pub const CHARACTER_WIDTH: f64 = 6.8;
pub const BAND_OPACITY: f64 = 0.14;

/// A longer label or title is cut short, since it would crowd out the plot.
const LONGEST_TEXT: usize = 200;
/// The part of an axis that is added at each end, so that no mark lies on the frame.
const PADDING: f64 = 0.025;
/// A policy's curve has about this many marks, which tell it from the others in grey.
const MARKS_ALONG_CURVE: f64 = 5.0;
/// Colours and dashes already tell the curves apart, so doubt shows in the marks.
const DOUBT_NOTE: &str = "A hollow mark rests on a few runs, so its interval may be too narrow.";

pub struct Picture {
    pub plot: Plot,
    pub columns: usize,
    /// Whether every panel has the same vertical axis, so that only the first column is labelled.
    pub shares_y: bool,
    /// The ranks below this are those of policies.
    policies: usize,
}

impl Picture {
    pub fn new(chart: &Chart, resolution: Resolution) -> Self {
        let columns = chart.panels_per_row;
        let medium = Medium {
            shows_intervals: true,
            most_steps: if columns > 1 { 4 } else { 6 },
            padding: PADDING,
            resolution,
        };
        let plot = Plot::new(chart, medium);
        let shares_y = plot.panels.iter().all(|panel| panel.y == plot.panels[0].y);
        Self {
            plot,
            columns,
            shares_y,
            policies: chart.policies.len(),
        }
    }

    pub fn rows(&self) -> usize {
        self.plot.panels.len().div_ceil(self.columns)
    }

    /// A panel's height as a part of its width.
    pub fn aspect(&self) -> f64 {
        match self.columns {
            1 => 0.62,
            2 => 0.7,
            _ => 0.9,
        }
    }

    /// Whether the panel at `index` has numbers beside its vertical axis.
    pub fn labels_y(&self, index: usize) -> bool {
        !self.shares_y || index.is_multiple_of(self.columns)
    }

    /// The characters of the longest number beside any vertical axis.
    pub fn widest_y_label(&self) -> usize {
        let widths = self.plot.panels.iter().map(|panel| widest_label(panel.y));
        widths.max().unwrap_or(0)
    }

    /// The characters of the longest number below any horizontal axis.
    pub fn widest_x_label(&self) -> usize {
        let widths = self.plot.panels.iter().map(|panel| widest_label(panel.x));
        widths.max().unwrap_or(0)
    }

    /// The characters that must lie between two panels, if the last number below the one is not to
    /// touch the first below the other.
    pub fn between_x_labels(&self) -> f64 {
        let width_of_first = |panel: &DrawnPanel| {
            let first = panel.x.ticks().into_iter().find_map(|tick| tick.label);
            first.map_or(0, |label| typeset_width(&label))
        };
        let widest_first = self.plot.panels.iter().map(width_of_first).max();
        (self.widest_x_label() + widest_first.unwrap_or(0)) as f64 / 2.0
    }

    /// The most lines that any panel's title takes, with room for so many `characters`.
    pub fn title_lines(&self, characters: usize) -> usize {
        let titles = self.plot.panels.iter().map(|panel| &panel.title);
        let lines = titles.map(|title| text_lines(title, characters).len());
        lines.max().unwrap_or(0)
    }

    /// The sentences without which the picture would mislead.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = self.plot.omissions.clone();
        if self.plot.has_doubt() {
            notes.push(DOUBT_NOTE.into());
        }
        notes
    }

    /// Whether the curve has marks, so that its sample in the legend must have one too.
    pub fn has_marks(&self, curve: &DrawnCurve) -> bool {
        curve.is_marked() || (curve.style == Style::Line && curve.rank < self.policies)
    }

    /// The points of a curve that get a mark.
    pub fn marks<'a>(&self, panel: &DrawnPanel, curve: &'a DrawnCurve) -> Vec<&'a DrawnPoint> {
        let mut marks = curve.points_that_need_marks();
        if self.has_marks(curve) && !curve.is_marked() {
            marks.extend(spaced_marks(curve, panel.x));
        }
        marks
    }
}

/// Cuts the axis into a few windows, and marks the end of each. A window that has any doubt is
/// marked at a point in doubt, so none goes unseen.
fn spaced_marks(curve: &DrawnCurve, x: Axis) -> Vec<&DrawnPoint> {
    // Multiples of the golden ratio spread evenly, so curves that coincide show their marks in turn.
    let shift = (0.5 + 0.618 * curve.rank as f64).fract();
    let window_of = |point: &DrawnPoint| (part_of(x, point.x) * MARKS_ALONG_CURVE + shift).floor();
    let mut marks = Vec::new();
    for line in curve.lines() {
        let mut windows = line
            .chunk_by(|a, b| window_of(a) == window_of(b))
            .peekable();
        while let Some(window) = windows.next() {
            // All the curves end together, where their marks would pile up.
            let is_last = windows.peek().is_none();
            let in_doubt = window.iter().rfind(|point| point.shaky);
            marks.extend(in_doubt.or(window.last().filter(|_| !is_last)));
        }
    }
    marks
}

/// How far along an axis a position lies, from 0 to 1.
pub fn part_of(axis: Axis, position: f64) -> f64 {
    (position - axis.start) / axis.length()
}

fn widest_label(axis: Axis) -> usize {
    let labels = axis.ticks().into_iter().filter_map(|tick| tick.label);
    labels.map(|label| typeset_width(&label)).max().unwrap_or(0)
}

/// About how many characters a number takes once `2e5` is set as 2×10⁵, and `1e5` as 10⁵.
fn typeset_width(number: &str) -> usize {
    let has_factor = number.contains('e') && !number.starts_with("1e");
    number.len() + if has_factor { 2 } else { 0 }
}

/// The ticks of a horizontal axis that is so many `characters` long. One whose label would touch
/// the label before becomes a minor tick.
pub fn ticks_with_room(axis: Axis, characters: f64) -> Vec<Tick> {
    let room_needed = widest_label(axis) as f64 + 0.5;
    let mut ticks = axis.ticks();
    let mut last_labelled = f64::NEG_INFINITY;
    for tick in ticks.iter_mut().filter(|tick| tick.label.is_some()) {
        let place = part_of(axis, tick.position) * characters;
        if place - last_labelled < room_needed {
            tick.label = None;
        } else {
            last_labelled = place;
        }
    }
    ticks
}

/// A label or a title as printable lines of at most so many `characters`. An empty one has none.
pub fn text_lines(text: &str, characters: usize) -> Vec<String> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    wrap(&shortened(&printable(text), LONGEST_TEXT), characters)
}

/// The width of each column of a legend whose entries have these `widths` and fill it row by row.
/// It has as few rows as fit in `room`, and they are as equally full as can be.
pub fn legend_columns(widths: &[f64], room: f64) -> Vec<f64> {
    let mut columns = vec![0.0];
    for rows in 1..=widths.len() {
        columns = vec![0.0_f64; widths.len().div_ceil(rows)];
        for row in widths.chunks(columns.len()) {
            for (column, &width) in columns.iter_mut().zip(row) {
                *column = column.max(width);
            }
        }
        if columns.iter().sum::<f64>() <= room {
            break;
        }
    }
    columns
}

/// The outline of the band that shows a line's intervals, if it has any.
pub fn band(line: &[DrawnPoint]) -> Option<Vec<(f64, f64)>> {
    line.iter().find_map(|point| point.interval)?;
    let edge = |point: &DrawnPoint, side: usize| {
        let ends = point.interval.unwrap_or([point.y; 2]);
        (point.x, ends[side])
    };
    let lower = line.iter().map(|point| edge(point, 0));
    let upper = line.iter().rev().map(|point| edge(point, 1));
    Some(lower.chain(upper).collect())
}

/// The two ends of the upright bar that shows each interval which no band does.
pub fn bars(curve: &DrawnCurve) -> impl Iterator<Item = [(f64, f64); 2]> {
    let points = curve.lone_points();
    points.filter_map(|point| Some(point.interval?.map(|end| (point.x, end))))
}
