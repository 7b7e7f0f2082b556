//! Checks that a row of CSV lines up with the columns of its header.

use super::error::{CLOSE_THE_QUOTE, LogError, quoted};
use super::header::Header;
use super::headings::LogColumn;
use super::number::{is_number, truth_value};
use super::row::{Row, RowNumber};
use crate::diagnostic::Code;
use crate::text::counted;

pub struct Layout {
    separator: u8,
    header_row: RowNumber,
    /// The number of cells in the header.
    header_width: usize,
    /// The number of cells in the header, not counting the empty ones at its end.
    filled_width: usize,
    name: Option<LogColumn>,
    number_columns: Vec<LogColumn>,
}

impl Layout {
    pub fn new(header: &Header, name: Option<LogColumn>, number_columns: Vec<LogColumn>) -> Self {
        Self {
            separator: header.separator,
            header_row: header.row,
            header_width: header.headings.len(),
            filled_width: header.filled_width(),
            name,
            number_columns,
        }
    }

    /// Refuses a row whose quotes leave a cell's value, or its end, in doubt.
    #[inline(always)]
    pub fn check_quotes(&self, row: &Row) -> Result<(), LogError> {
        if row.spans_lines && self.count_lines_like_pulls(row) > 1 {
            let message = format!(
                "{} opens a quote that swallows the rows below it",
                row.number
            );
            return Err(LogError::new(Code::UnreadableLog, message, CLOSE_THE_QUOTE));
        }
        match row.misquoted_cell {
            Some(index) => Err(self.misquoted_cell(row, index)),
            None => Ok(()),
        }
    }

    /// Counts the lines of a row that could each be a pull. If there are several, they are probably
    /// rows of their own, which two stray quotes have joined.
    fn count_lines_like_pulls(&self, row: &Row) -> usize {
        let mut count = 0;
        for line in self.joined(row).split(|byte| b"\r\n".contains(byte)) {
            let cells: Vec<&[u8]> = line
                .split(|&byte| byte == self.separator)
                .map(<[u8]>::trim_ascii)
                .collect();
            if self.is_like_pull(&cells) && self.have_same_kinds(&cells, row) {
                count += 1;
            }
        }
        count
    }

    /// Whether a line has numbers, words, and true or false in the places where `row` has them.
    fn have_same_kinds(&self, cells: &[&[u8]], row: &Row) -> bool {
        let label = self.name.as_ref().map_or(0, |name| name.index);
        let is_truth = |cell| truth_value(cell).is_some();
        let agrees = |column: &LogColumn| {
            is_truth(cell_at(cells, column.index)) == is_truth(row.cell(column.index))
        };
        is_number(cell_at(cells, label)) == is_number(row.cell(label))
            && self.number_columns.iter().all(agrees)
    }

    #[cold]
    fn misquoted_cell(&self, row: &Row, index: usize) -> LogError {
        let complaint = "where text follows the closing quote";
        let help = "put the whole cell inside the quotes, and write a quote in it twice (\"\")";
        let cell = row.cell(index);
        if let Some(column) = self.used_columns().find(|column| column.index == index) {
            return column.bad_cell(row.number, cell, complaint, help);
        }
        let cell = quoted(cell);
        let column = index + 1;
        let message = format!("{} has {cell} in column {column}, {complaint}", row.number);
        LogError::new(Code::BadCell, message, help)
    }

    /// Refuses a row whose values may have slid into other columns.
    #[inline(always)]
    pub fn check_width(&self, row: &Row, first_row_width: usize) -> Result<(), LogError> {
        if row.width() == self.header_width && row.width() == first_row_width {
            return Ok(());
        }
        self.check_unusual_width(row, first_row_width)
    }

    /// Allows a row to differ from the others only by empty cells at its end.
    fn check_unusual_width(&self, row: &Row, first_row_width: usize) -> Result<(), LogError> {
        let is_short = row.width() < self.filled_width;
        let overflows = row.width() != self.header_width && !row.is_blank_from(self.filled_width);
        if is_short || overflows {
            return Err(self.wrong_width(row, "the header", self.header_width));
        }
        // A separator inside a cell pushes the last cell past the header's end. That shows only if
        // the last cell has a value, which we can be sure of only in a column that we read.
        let last_column_is_used = self
            .used_columns()
            .any(|column| column.index + 1 == self.filled_width);
        if row.width() != first_row_width && !last_column_is_used {
            return Err(self.wrong_width(row, "the first row below the header", first_row_width));
        }
        Ok(())
    }

    #[cold]
    fn wrong_width(&self, row: &Row, other_row: &str, other_width: usize) -> LogError {
        let message = format!(
            "{} has {}, but {other_row} has {other_width}: {}",
            row.number,
            counted(row.width() as u64, "cell"),
            quoted(self.joined(row))
        );
        let help = if row.width() < other_width {
            "give the row a cell for every column, or delete it if it is a note or a footer".into()
        } else {
            let separator = quoted([self.separator]);
            format!("put quotes round any cell that holds {separator}")
        };
        LogError::new(Code::BadCell, message, help)
    }

    /// Refuses to skip a row above the header that looks like data, as after a file was sorted.
    pub fn check_is_title(&self, row: &Row) -> Result<(), LogError> {
        let cells: Vec<&[u8]> = row.cells().collect();
        if !self.is_like_pull(&cells) {
            return Ok(());
        }
        let message = format!(
            "{} looks like data, but stands above the header in {}",
            row.number, self.header_row
        );
        let help = "move the header to the top, or delete the row";
        Err(LogError::new(Code::UnreadableLog, message, help))
    }

    fn is_like_pull(&self, cells: &[&[u8]]) -> bool {
        if cells.len() < self.filled_width || cells.len() > self.header_width {
            return false;
        }
        let lacks_name = self
            .name
            .as_ref()
            .is_some_and(|name| cell_at(cells, name.index).is_empty());
        let has_number = |column: &LogColumn| {
            let cell = cell_at(cells, column.index);
            is_number(cell) || truth_value(cell).is_some()
        };
        let columns = &self.number_columns;
        !lacks_name && !columns.is_empty() && columns.iter().all(has_number)
    }

    fn used_columns(&self) -> impl Iterator<Item = &LogColumn> {
        self.name.iter().chain(&self.number_columns)
    }

    /// Puts a row's cells back together, without their quotes.
    fn joined(&self, row: &Row) -> Vec<u8> {
        let cells: Vec<&[u8]> = row.cells().collect();
        cells.join(&self.separator)
    }
}

/// A cell past the end of a line is empty.
fn cell_at<'a>(cells: &[&'a [u8]], index: usize) -> &'a [u8] {
    cells.get(index).copied().unwrap_or_default()
}
