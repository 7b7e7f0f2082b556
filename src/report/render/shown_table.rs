//! Measures a table in one pass over its rows, so that the numbers of each column can line up.

use unicode_width::UnicodeWidthStr;

use super::cells::ShownCell;
use super::doubt::{Legend, Marks, Sign};
use crate::report::figure::{Cell, Table};
use crate::text::printable;

/// A column with a wider cell than this is treated as text, so that it can wrap.
const WIDEST_NUMBER: usize = 40;

/// The columns of a table that are meant for people, which are those with a heading.
pub struct ShownTable {
    pub columns: Vec<ShownColumn>,
    /// The signs that its cells use.
    pub legend: Legend,
}

pub struct ShownColumn {
    pub heading: String,
    /// A column of results cannot serve to say which row is which.
    pub holds_results: bool,
    pub widest_word: usize,
    /// Its position in the rows of the table.
    index: usize,
    marks: Marks,
    has_numbers: bool,
    /// The widest cell before any padding.
    widest_cell: usize,
    widest_whole: usize,
    fractions: ReservedSpace,
    margins: ReservedSpace,
}

/// A part of a cell, for a font in which only the digits are equally wide.
pub struct Piece {
    pub text: String,
    /// The space that these characters would take must stay blank after the text.
    pub blank: String,
    pub is_bold: bool,
}

/// The space that a column keeps for one part of its numbers, such as their fractions.
#[derive(Default)]
struct ReservedSpace {
    /// The space in a fixed-width font.
    width: usize,
    /// The space in any other font, as characters: as many of each width as any one cell has.
    characters: String,
}

impl ShownTable {
    pub fn measure(table: &Table, marks: Marks) -> Self {
        let mut columns = Vec::new();
        for (index, column) in table.columns.iter().enumerate() {
            if let Some(heading) = &column.heading {
                columns.push(ShownColumn::new(heading, index, marks));
            }
        }
        let mut legend = Legend::new(marks.doubt);
        for row in table.rows.iter() {
            for column in &mut columns {
                column.make_room_for(&row, &mut legend);
            }
        }
        Self { columns, legend }
    }
}

impl ShownColumn {
    fn new(heading: &str, index: usize, marks: Marks) -> Self {
        Self {
            heading: printable(heading).into(),
            holds_results: false,
            widest_word: 0,
            index,
            marks,
            has_numbers: false,
            widest_cell: 0,
            widest_whole: 0,
            fractions: ReservedSpace::default(),
            margins: ReservedSpace::default(),
        }
    }

    fn make_room_for(&mut self, row: &[Cell], legend: &mut Legend) {
        let cell = &row[self.index];
        self.has_numbers |= !matches!(cell, Cell::Text(_) | Cell::Missing);
        self.holds_results |= is_result(cell);

        let shown = self.cell(row);
        self.widest_cell = self.widest_cell.max(shown.width());
        match shown {
            ShownCell::Text(text) => {
                for word in text.split(' ') {
                    self.widest_word = self.widest_word.max(word.width());
                }
            }
            ShownCell::Number(number) => {
                let whole_width = number.whole.width();
                self.widest_whole = self.widest_whole.max(whole_width);
                self.widest_word = self.widest_word.max(whole_width + number.fraction.width());
                self.fractions.make_room_for(&number.fraction);
                self.margins.make_room_for(&number.margin);
                legend.record(number.sign);
                legend.record(number.best);
            }
        }
    }

    /// A numeric column is set flush right and never wraps.
    pub fn is_numeric(&self) -> bool {
        self.has_numbers && self.widest_cell <= WIDEST_NUMBER
    }

    /// The width of the widest cell that `padded` gives.
    pub fn width(&self) -> usize {
        if !self.is_numeric() {
            return self.widest_cell;
        }
        let lined_up = self.widest_whole + self.fractions.width + self.margins.width;
        lined_up.max(self.widest_cell)
    }

    /// This column's cell of a row, if it is text.
    pub fn text<'a>(&self, row: &'a [Cell]) -> Option<&'a str> {
        match &row[self.index] {
            Cell::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_best(&self, row: &[Cell]) -> bool {
        matches!(row[self.index], Cell::Best(_))
    }

    /// Spells this column's cell of a row.
    pub fn cell(&self, row: &[Cell]) -> ShownCell {
        ShownCell::new(&row[self.index], self.marks)
    }

    /// Pads a cell so that, flush right in a fixed-width font, it lines up on the point and the
    /// `±`.
    pub fn padded(&self, row: &[Cell]) -> String {
        match self.cell(row) {
            ShownCell::Text(text) => text,
            ShownCell::Number(number) if self.is_numeric() => format!(
                "{}{:fraction_width$}{:margin_width$}",
                number.whole,
                number.fraction,
                number.margin,
                fraction_width = self.fractions.width,
                margin_width = self.margins.width,
            ),
            ShownCell::Number(number) => number.whole + &number.fraction + &number.margin,
        }
    }

    /// Does what `padded` does, for a font in which only the digits are equally wide.
    pub fn pieces(&self, row: &[Cell]) -> Vec<Piece> {
        match self.cell(row) {
            ShownCell::Text(text) => vec![Piece::unpadded(text)],
            ShownCell::Number(number) => {
                let mut digits = Piece::unpadded(number.whole + &number.fraction);
                digits.is_bold = number.best == Some(Sign::Bold);
                let mut margin = Piece::unpadded(number.margin);
                if self.is_numeric() {
                    digits.blank = self.fractions.blank_after(&number.fraction);
                    margin.blank = self.margins.blank_after(&margin.text);
                }
                vec![digits, margin]
            }
        }
    }

    /// Appends `text` to `line`, with blanks on the side that this column leaves ragged.
    pub fn push_aligned(&self, line: &mut String, text: &str, width: usize) {
        let blanks = " ".repeat(width.saturating_sub(text.width()));
        if self.is_numeric() {
            line.extend([&blanks, text]);
        } else {
            line.extend([text, &blanks]);
        }
    }
}

fn is_result(cell: &Cell) -> bool {
    matches!(
        cell,
        Cell::Number(_)
            | Cell::Share(_)
            | Cell::Estimate(_)
            | Cell::Mean(_)
            | Cell::Simulated(_)
            | Cell::Best(_)
    )
}

impl Piece {
    fn unpadded(text: String) -> Self {
        Self {
            text,
            blank: String::new(),
            is_bold: false,
        }
    }
}

impl ReservedSpace {
    fn make_room_for(&mut self, text: &str) {
        self.width = self.width.max(text.width());
        self.characters += &surplus(text, &self.characters);
    }

    fn blank_after(&self, text: &str) -> String {
        surplus(&self.characters, text)
    }
}

/// Finds what is left of `text` once each character of `other` has cancelled one of equal width.
fn surplus(text: &str, other: &str) -> String {
    let mut left: String = text.chars().map(width_class).collect();
    for character in other.chars() {
        if let Some(position) = left.find(width_class(character)) {
            left.remove(position);
        }
    }
    left
}

/// Picks one character to stand for all that are as wide as `character`.
fn width_class(character: char) -> char {
    match character {
        '0'..='9' => '0',
        '~' => '±',
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::{estimate, shaky, table};
    use super::*;

    #[test]
    fn numbers_line_up_on_the_point_and_the_margin() {
        let cells = [
            estimate(306.1, 16.2),
            Cell::Estimate(shaky(2.5, 0.1)),
            Cell::Mean(shaky(2.5, 0.1)),
            estimate(-1.5, 0.0),
            Cell::Number(f64::NAN),
        ];
        let rows = cells.map(|cell| vec![cell]);
        let figure = table(&["regret"], rows.to_vec());
        let column = &ShownTable::measure(&figure.table, Marks::PLAIN_TEXT).columns[0];
        let lines = rows.map(|row| format!("{:>1$}", column.padded(&row), column.width()));
        let expected = [
            "306    ± 32  ",
            "  2.50 ~ 0.20",
            " ~2.5        ",
            " -1.5        ",
            "  –          ",
        ];
        assert_eq!(lines, expected);
    }

    #[test]
    fn a_column_without_a_heading_is_left_out() {
        let row = vec![Cell::Count(1), Cell::Count(2000)];
        let mut figure = table(&["hidden", "shown"], vec![row.clone()]);
        figure.table.columns[0].heading = None;
        let columns = ShownTable::measure(&figure.table, Marks::PLAIN_TEXT).columns;
        assert_eq!(columns.len(), 1);
        assert_eq!(columns[0].padded(&row), "2,000");
    }
}
