//! One series of a plot, placed on its axes and thinned to the points that would show.

use std::collections::HashSet;

use super::axis::Axis;
use super::drawable::Drawable;
use crate::report::figure::{Series, Style};
use crate::text::printable;

/// A crowd of more dots than this is thinned, and nobody could see which one a name belongs to.
pub const MANY_DOTS: usize = 200;

pub struct DrawnCurve {
    /// It is printable.
    pub label: String,
    pub style: Style,
    /// Its number among the guides, or among the other curves. This picks its look or its glyph,
    /// and is the same in every panel.
    pub rank: usize,
    pub points: Vec<DrawnPoint>,
}

/// A point whose coordinates are positions on the axes.
#[derive(Clone)]
pub struct DrawnPoint {
    pub x: f64,
    pub y: f64,
    /// The lower and the upper end of its interval.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub interval: Option<[f64; 2]>,
    pub shaky: bool,
    /// It is printable.
    pub name: Option<String>,
    /// The point before it could not be drawn, so no line leads to this one.
    follows_gap: bool,
}

/// How finely a picture tells points apart, as the number of cells across an axis.
#[derive(Clone, Copy)]
pub struct Resolution {
    pub of_lines: usize,
    pub of_dots: usize,
}

/// Puts the points of series on a pair of axes.
pub struct Placer<'a> {
    pub drawable: &'a Drawable,
    pub x: Axis,
    pub y: Axis,
    pub resolution: Resolution,
}

impl Placer<'_> {
    pub fn curve(&self, series: &Series, rank: usize) -> DrawnCurve {
        let points = self.placed(series);
        DrawnCurve {
            label: printable(&series.label).into(),
            style: series.style,
            rank,
            points: match series.style {
                Style::Dots => self.thinned_dots(points.collect()),
                _ => self.thinned_line(points),
            },
        }
    }

    fn placed(&self, series: &Series) -> impl Iterator<Item = DrawnPoint> {
        // The logarithm of a negative end is NaN, which `max` passes over.
        let within_axis = |value| self.y.position(value).max(self.y.start);
        let mut is_in_gap = false;
        self.drawable.points(series).filter_map(move |point| {
            let follows_gap = is_in_gap;
            is_in_gap = point.is_none();
            let point = point?;
            let interval = self.drawable.interval(&point);
            Some(DrawnPoint {
                x: self.x.position(point.x),
                y: self.y.position(point.y),
                interval: interval.map(|ends| ends.map(within_axis)),
                shaky: point.shaky,
                name: point.name.map(|name| printable(&name).into()),
                follows_gap,
            })
        })
    }

    /// Of a crowd, keeps the first dot in each cell.
    fn thinned_dots(&self, mut dots: Vec<DrawnPoint>) -> Vec<DrawnPoint> {
        if dots.len() <= MANY_DOTS {
            return dots;
        }
        let cells = self.resolution.of_dots;
        let mut covered = HashSet::new();
        dots.retain(|dot| covered.insert([cell(dot.x, self.x, cells), cell(dot.y, self.y, cells)]));
        dots
    }

    /// Cuts a curve into upright strips, and keeps only the points of each that would show.
    fn thinned_line(&self, points: impl Iterator<Item = DrawnPoint>) -> Vec<DrawnPoint> {
        let strip_of = |point: &DrawnPoint| cell(point.x, self.x, self.resolution.of_lines);
        let mut kept = Vec::new();
        let mut strip: Vec<DrawnPoint> = Vec::new();
        for point in points {
            if strip
                .last()
                .is_some_and(|last| strip_of(last) != strip_of(&point))
            {
                kept.extend(outline(&strip));
                strip.clear();
            }
            strip.push(point);
        }
        kept.extend(outline(&strip));
        kept
    }
}

/// The cell that a position lies in, when the axis has so many `cells`.
fn cell(position: f64, axis: Axis, cells: usize) -> i64 {
    ((position - axis.start) / axis.length() * cells as f64).floor() as i64
}

/// The first, lowest, highest and last point of a strip. If any point is in doubt, they all are.
fn outline(strip: &[DrawnPoint]) -> Vec<DrawnPoint> {
    let mut lowest = 0;
    let mut highest = 0;
    for (index, point) in strip.iter().enumerate() {
        if point.y.total_cmp(&strip[lowest].y).is_lt() {
            lowest = index;
        }
        if point.y.total_cmp(&strip[highest].y).is_ge() {
            highest = index;
        }
    }
    let shaky = strip.iter().any(|point| point.shaky);
    let mut follows_gap = false;
    let mut outline = Vec::new();
    for (index, point) in strip.iter().enumerate() {
        follows_gap |= point.follows_gap;
        if [0, lowest, highest, strip.len() - 1].contains(&index) {
            outline.push(DrawnPoint {
                shaky,
                follows_gap,
                ..point.clone()
            });
            follows_gap = false;
        }
    }
    outline
}

impl DrawnCurve {
    /// Whether each point gets a mark.
    pub fn is_marked(&self) -> bool {
        matches!(self.style, Style::Dots | Style::MarkedLine) || self.points.len() == 1
    }

    /// The runs of two or more points that a line joins.
    pub fn lines(&self) -> impl Iterator<Item = &[DrawnPoint]> {
        self.pieces().filter(|piece| piece.len() > 1)
    }

    /// The points that no line joins, which would not show without a mark.
    pub fn lone_points(&self) -> impl Iterator<Item = &DrawnPoint> {
        self.pieces().filter(|piece| piece.len() == 1).flatten()
    }

    /// Every point if the curve is marked, and otherwise the lone ones.
    pub fn points_that_need_marks(&self) -> Vec<&DrawnPoint> {
        if self.is_marked() {
            self.points.iter().collect()
        } else {
            self.lone_points().collect()
        }
    }

    fn pieces(&self) -> impl Iterator<Item = &[DrawnPoint]> {
        let is_joined = self.style != Style::Dots;
        self.points
            .chunk_by(move |_, next| is_joined && !next.follows_gap)
    }

    pub fn has_doubt(&self) -> bool {
        self.points.iter().any(|point| point.shaky)
    }
}

/// Lists the stretches of a line that are in doubt. Each reaches to the next trusted point on
/// either side, so that even one doubted point makes a stretch that can be seen.
pub fn doubted_stretches(line: &[DrawnPoint]) -> Vec<&[DrawnPoint]> {
    let mut stretches = Vec::new();
    let mut start: usize = 0;
    for alike in line.chunk_by(|a, b| a.shaky == b.shaky) {
        let end = start + alike.len();
        if alike[0].shaky {
            stretches.push(&line[start.saturating_sub(1)..line.len().min(end + 1)]);
        }
        start = end;
    }
    stretches
}
