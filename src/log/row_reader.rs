//! Reads CSV one numbered row at a time, with only a little of it in memory.

use std::io::Read;

use memchr::memchr2_iter;

use super::error::{CLOSE_THE_QUOTE, LogError};
use super::row::{MAX_ROW_BYTES, MAX_ROW_MEBIBYTES, Row, RowNumber};
use super::splitter::Splitter;
use crate::diagnostic::Code;

/// The reader asks for at least this many bytes at a time.
const BYTES_PER_READ: usize = 64 << 10;

pub struct RowReader<'a> {
    input: &'a mut dyn Read,
    input_has_ended: bool,
    buffer: Vec<u8>,
    /// The bytes of the buffer before this position belong to rows that have been read.
    position: usize,
    splitter: Splitter,
    next_number: RowNumber,
    /// The byte that ended the latest line. After a `\r`, a `\n` is part of the same line break.
    latest_line_break: u8,
}

impl<'a> RowReader<'a> {
    pub fn new(input: &'a mut dyn Read, separator: u8) -> Self {
        Self {
            input,
            input_has_ended: false,
            buffer: Vec::new(),
            position: 0,
            splitter: Splitter::new(separator),
            next_number: RowNumber::FIRST,
            latest_line_break: b'\n',
        }
    }

    /// Reads the next row that is not an empty line.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<Row<'_>>, LogError> {
        let length = loop {
            self.skip_empty_lines();
            let unread = &self.buffer[self.position..];
            match self.splitter.split_row(unread) {
                Some(length) if length > MAX_ROW_BYTES => return Err(self.too_long()),
                Some(length) => break length,
                None if unread.len() > MAX_ROW_BYTES => return Err(self.too_long()),
                None if !self.input_has_ended => self.read_more()?,
                None if unread.is_empty() => return Ok(None),
                None => return Err(self.unclosed_quote()),
            }
        };
        let start = self.position;
        let end = start + length;
        self.latest_line_break = self.buffer[end];
        self.position = end + 1;

        let text = &mut self.buffer[start..end];
        let mut inner_line_breaks = 0;
        if self.splitter.has_quoted_cell {
            inner_line_breaks = count_line_breaks(text);
            self.splitter.undouble_quotes(text);
        }
        let number = self.next_number;
        self.next_number.advance(inner_line_breaks);
        Ok(Some(Row {
            number,
            spans_lines: inner_line_breaks > 0,
            misquoted_cell: self.splitter.misquoted_cell,
            text,
            cell_ranges: &self.splitter.cell_ranges,
        }))
    }

    #[inline(always)]
    fn skip_empty_lines(&mut self) {
        while let Some(&byte @ (b'\r' | b'\n')) = self.buffer.get(self.position) {
            let completes_line_break = self.latest_line_break == b'\r' && byte == b'\n';
            if !completes_line_break {
                self.next_number.advance(0);
            }
            self.latest_line_break = byte;
            self.position += 1;
        }
    }

    #[cold]
    fn read_more(&mut self) -> Result<(), LogError> {
        self.buffer.drain(..self.position);
        self.position = 0;
        // An unfinished row is split again from its start. Doubling the buffer keeps the work for a
        // long row in proportion to its length.
        let wanted = self.buffer.len().max(BYTES_PER_READ);
        let mut next_bytes = Read::take(&mut self.input, wanted as u64);
        if next_bytes.read_to_end(&mut self.buffer)? < wanted {
            self.input_has_ended = true;
            // With a final line break, only an open quote can leave a row unfinished.
            self.buffer.push(b'\n');
        }
        Ok(())
    }

    #[cold]
    fn too_long(&self) -> LogError {
        let row = self.next_number;
        LogError::new(
            Code::Limit,
            format!("{row} is longer than the limit of {MAX_ROW_MEBIBYTES} MiB"),
            "look in that row for a quote that is never closed",
        )
    }

    #[cold]
    fn unclosed_quote(&self) -> LogError {
        let message = format!("{} opens a quote that is never closed", self.next_number);
        LogError::new(Code::UnreadableLog, message, CLOSE_THE_QUOTE)
    }
}

/// Counts `\n`, `\r` and `\r\n` as one line break each.
fn count_line_breaks(text: &[u8]) -> u64 {
    let positions = memchr2_iter(b'\r', b'\n', text);
    let last_bytes = positions.filter(|&position| !text[position..].starts_with(b"\r\n"));
    last_bytes.count() as u64
}
