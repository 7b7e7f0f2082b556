//! One row of a log, as cells with no quotes or padding round them.

use std::fmt;
use std::num::NonZeroU64;
use std::ops::Range;

pub const MAX_ROW_MEBIBYTES: usize = 16;
pub const MAX_ROW_BYTES: usize = MAX_ROW_MEBIBYTES << 20;

/// Where a row starts, counted from 1. A spreadsheet shows rows and an editor shows lines, and the
/// two differ after a cell of several lines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowNumber {
    /// JSON Lines has only lines.
    row: Option<NonZeroU64>,
    line: u64,
}

impl RowNumber {
    pub const FIRST: Self = Self {
        row: Some(NonZeroU64::MIN),
        line: 1,
    };

    pub fn of_line(line: u64) -> Self {
        Self { row: None, line }
    }

    pub fn is_line_of_json(self) -> bool {
        self.row.is_none()
    }

    /// Moves past a row that has this many line breaks inside its cells.
    pub fn advance(&mut self, inner_line_breaks: u64) {
        self.row = self.row.map(|row| row.saturating_add(1));
        self.line += 1 + inner_line_breaks;
    }
}

impl fmt::Display for RowNumber {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line;
        match self.row {
            None => write!(out, "line {line}"),
            Some(row) if row.get() == line => write!(out, "row {row}"),
            Some(row) => write!(out, "row {row} (line {line})"),
        }
    }
}

/// A row of one of a log's files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowPlace {
    /// The position of the file among those of the log.
    pub file: usize,
    pub row: RowNumber,
}

pub struct Row<'a> {
    pub number: RowNumber,
    /// Whether some cell holds a line break.
    pub spans_lines: bool,
    /// The first cell that has text after its closing quote. Such a cell keeps its quotes.
    pub misquoted_cell: Option<usize>,
    pub text: &'a [u8],
    /// Where each cell is in `text`.
    pub cell_ranges: &'a [Range<usize>],
}

impl<'a> Row<'a> {
    /// The number of cells.
    pub fn width(&self) -> usize {
        self.cell_ranges.len()
    }

    /// One cell without its padding. A cell past the end of the row is empty.
    #[inline(always)]
    pub fn cell(&self, index: usize) -> &'a [u8] {
        let Some(range) = self.cell_ranges.get(index) else {
            return &[];
        };
        let cell = &self.text[range.clone()];
        let is_surely_unpadded = cell.first().is_none_or(u8::is_ascii_graphic)
            && cell.last().is_none_or(u8::is_ascii_graphic);
        if is_surely_unpadded {
            cell
        } else {
            without_padding(cell)
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.width()).map(|index| self.cell(index))
    }

    #[inline(always)]
    pub fn is_blank(&self) -> bool {
        // Nearly every row gives itself away by its first byte.
        let starts_with_text = self.text.first().is_some_and(u8::is_ascii_alphanumeric);
        !starts_with_text && self.is_blank_from(0)
    }

    pub fn is_blank_from(&self, first_cell: usize) -> bool {
        (first_cell..self.width()).all(|index| self.cell(index).is_empty())
    }
}

/// Removes spaces of every kind, and invisible characters, from both ends.
pub fn without_padding(bytes: &[u8]) -> &[u8] {
    let trimmed = bytes.trim_ascii();
    if !trimmed.is_ascii()
        && let Ok(text) = str::from_utf8(trimmed)
    {
        let is_padding = |c: char| c.is_whitespace() || is_invisible(c);
        return text.trim_matches(is_padding).as_bytes();
    }
    trimmed
}

/// Whether this is one of the zero-width characters that pasting, or joining files, leaves behind.
pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
    )
}
