//! The grid of characters on which a text plot is drawn, with its two ruled edges.

use std::collections::HashMap;
use std::mem;

use unicode_width::UnicodeWidthStr;

use super::axis::{Axis, Scale};
use super::drawn_curve::{DrawnCurve, DrawnPoint, doubted_stretches};
use crate::report::figure::Style;

pub const COLUMNS: usize = 73;
pub const ROWS: usize = 19;
pub const DOUBT_GLYPH: char = '~';

pub struct Grid {
    x: Ruler,
    y: Ruler,
    /// The first row is the lowest.
    rows: Vec<Vec<Square>>,
}

/// A position on the grid, counted in characters from its lower left corner.
#[derive(Clone, Copy)]
struct Position {
    column: f64,
    row: f64,
}

impl Grid {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            x: Ruler::new(x, COLUMNS),
            y: Ruler::new(y, ROWS),
            rows: vec![vec![Square::default(); COLUMNS]; ROWS],
        }
    }

    pub fn draw_curve(&mut self, curve: &DrawnCurve, glyph: char) {
        let layer = match curve.style {
            Style::Guide => Layer::Guide,
            _ => Layer::Line,
        };
        for line in curve.lines() {
            self.draw_line(line, glyph, layer);
            // Two glyphs in one square take turns, which gives `*~*~`.
            for stretch in doubted_stretches(line) {
                self.draw_line(stretch, DOUBT_GLYPH, layer);
            }
        }
        for point in curve.points_that_need_marks() {
            self.put(self.position(point), glyph, Layer::Mark);
        }
    }

    fn draw_line(&mut self, points: &[DrawnPoint], glyph: char, layer: Layer) {
        for ends in points.windows(2) {
            let from = self.position(&ends[0]);
            let to = self.position(&ends[1]);
            self.draw_segment(from, to, glyph, layer);
        }
    }

    fn draw_segment(&mut self, from: Position, to: Position, glyph: char, layer: Layer) {
        let across = to.column - from.column;
        let up = to.row - from.row;
        let steps = across.abs().max(up.abs()).ceil().max(1.0);
        for step in 0..=steps as usize {
            let part = step as f64 / steps;
            let position = Position {
                column: from.column + across * part,
                row: from.row + up * part,
            };
            self.put(position, glyph, layer);
        }
    }

    /// Writes a point's name beside it, where it covers least, and nothing above `highest_covered`.
    pub fn write_name(&mut self, point: &DrawnPoint, highest_covered: Layer) {
        let Some(name) = &point.name else { return };
        let width = name.width();
        if width == 0 || width > COLUMNS {
            return;
        }
        let starts = starts_for_name(self.position(point), width);
        for may_cover in [None, Some(Layer::Guide), Some(highest_covered)] {
            for &(column, row) in &starts {
                if self.highest_layer_near(column, row, width) <= may_cover {
                    self.put_name(name, column, row);
                    return;
                }
            }
        }
    }

    /// Finds the highest layer in `width` squares of a row, and in one more square at each end.
    fn highest_layer_near(&self, column: usize, row: usize, width: usize) -> Option<Layer> {
        let first = column.saturating_sub(1);
        let last = (column + width).min(COLUMNS - 1);
        let squares = &self.rows[row][first..=last];
        squares.iter().filter_map(|square| square.layer).max()
    }

    fn put_name(&mut self, name: &str, column: usize, row: usize) {
        // A character need not be one column wide, so the first square holds the whole name and
        // the others hold an empty string.
        let mut text = name.to_string();
        for square in &mut self.rows[row][column..column + name.width()] {
            square.put(mem::take(&mut text), Layer::Name);
        }
    }

    fn position(&self, point: &DrawnPoint) -> Position {
        Position {
            column: self.x.characters_to(point.x).round(),
            row: self.y.characters_to(point.y),
        }
    }

    fn put(&mut self, position: Position, glyph: char, layer: Layer) {
        let row = position.row.round() as usize;
        let column = position.column.round() as usize;
        self.rows[row][column].put(glyph.into(), layer);
    }

    /// The number of characters to the left of the grid: the labels, a blank and the edge.
    pub fn indent(&self) -> usize {
        self.widest_row_label() + 2
    }

    fn widest_row_label(&self) -> usize {
        let labels = (0..ROWS).filter_map(|row| self.y.label(row));
        labels.map(|label| label.len()).max().unwrap_or(0)
    }

    /// Writes the grid from the top down, with both its edges and their numbers.
    pub fn lines(&self) -> Vec<String> {
        let label_width = self.widest_row_label();
        let mut lines = Vec::new();
        for (row, squares) in self.rows.iter().enumerate().rev() {
            let mut line = match self.y.label(row) {
                Some(label) => format!("{label:>label_width$} ┤"),
                None => format!("{:label_width$} │", ""),
            };
            for (column, square) in squares.iter().enumerate() {
                line.push_str(square.glyph(column));
            }
            lines.push(line);
        }
        lines.extend(self.bottom_edge_and_numbers());
        lines
    }

    fn bottom_edge_and_numbers(&self) -> [String; 2] {
        let indent = self.indent();
        let mut edge = format!("{:>indent$}", '└');
        let mut numbers = String::new();
        for column in 0..COLUMNS {
            let Some(label) = self.x.label(column) else {
                edge.push('─');
                continue;
            };
            edge.push('┬');
            // A number is centred on its tick, and left out if it would touch the one before.
            let start = (indent + column).saturating_sub(label.len() / 2);
            if numbers.is_empty() || start > numbers.len() {
                numbers = format!("{numbers:start$}{label}");
            }
        }
        [edge, numbers]
    }
}

/// Lists the columns and rows at which a name of this `width` could start, with the best first:
/// to the right of its point, to the left, above and below.
fn starts_for_name(point: Position, width: usize) -> Vec<(usize, usize)> {
    let column = point.column as usize;
    let row = point.row.round() as usize;
    let centred = column.saturating_sub(width / 2).min(COLUMNS - width);
    let mut starts = Vec::new();
    if column + 2 + width <= COLUMNS {
        starts.push((column + 2, row));
    }
    if column > width {
        starts.push((column - 1 - width, row));
    }
    if row + 1 < ROWS {
        starts.push((centred, row + 1));
    }
    if row > 0 {
        starts.push((centred, row - 1));
    }
    starts
}

/// The kinds of thing that are drawn. A later one hides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Guide,
    Line,
    Mark,
    Name,
}

/// One character of the grid.
#[derive(Clone, Default)]
struct Square {
    /// The highest layer that has been drawn here.
    layer: Option<Layer>,
    /// Every glyph that was drawn here in that layer.
    glyphs: Vec<String>,
}

impl Square {
    /// Picks the glyph to show. Curves that run together take turns, so that none is hidden.
    fn glyph(&self, column: usize) -> &str {
        if self.glyphs.is_empty() {
            return " ";
        }
        &self.glyphs[column % self.glyphs.len()]
    }

    fn put(&mut self, glyph: String, layer: Layer) {
        match (self.layer, layer) {
            // A curve often settles on its guide, which must not vanish there.
            (Some(Layer::Guide), Layer::Line) | (Some(Layer::Line), Layer::Guide) => {
                self.layer = Some(Layer::Line);
            }
            (Some(highest), _) if highest > layer => return,
            (Some(highest), _) if highest == layer => {}
            _ => {
                self.layer = Some(layer);
                self.glyphs.clear();
            }
        }
        if !self.glyphs.contains(&glyph) {
            self.glyphs.push(glyph);
        }
    }
}

/// An axis laid along the grid. A linear one has equally many characters between all its ticks.
struct Ruler {
    length: usize,
    characters_per_step: f64,
    /// The distance in characters from the axis's zero to the start of the ruler.
    start: f64,
    /// The number at each character that has a tick.
    labels: HashMap<usize, String>,
}

impl Ruler {
    fn new(axis: Axis, length: usize) -> Self {
        let last = (length - 1) as f64;
        let characters_per_step = match axis.scale() {
            Scale::Linear => (last / axis.length()).floor(),
            Scale::Log => last / axis.length(),
        };
        let mut start = axis.start * characters_per_step;
        if axis.scale() == Scale::Linear {
            start = start.round();
        }
        let mut ruler = Self {
            length,
            characters_per_step,
            start,
            labels: HashMap::new(),
        };
        let ruled = axis.between(
            start / characters_per_step,
            (start + last) / characters_per_step,
        );
        for tick in ruled.ticks() {
            if let Some(label) = tick.label {
                let character = ruler.characters_to(tick.position).round() as usize;
                ruler.labels.insert(character, label);
            }
        }
        ruler
    }

    /// Measures from the start of the ruler to a position on the axis.
    fn characters_to(&self, position: f64) -> f64 {
        let characters = position * self.characters_per_step - self.start;
        characters.clamp(0.0, (self.length - 1) as f64)
    }

    fn label(&self, character: usize) -> Option<&String> {
        self.labels.get(&character)
    }
}
