//! Reads JSON Lines one numbered row at a time.

use std::borrow::Cow;
use std::io::{BufRead, Read};

use super::error::{LogError, quoted};
use super::headings::Headings;
use super::json_cells::JsonCells;
use super::row::{MAX_ROW_BYTES, MAX_ROW_MEBIBYTES, Row, RowNumber, without_padding};
use crate::diagnostic::Code;
use crate::model::MAX_ARMS;
use crate::text::counted;

/// Each arm may have a reward, a cost, trials and a propensity, beside the columns that all share.
const MAX_COLUMNS: usize = 5 * MAX_ARMS;

/// Python writes these for floats that JSON has no spelling for.
const PYTHON_FLOATS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

pub struct JsonLines<'a> {
    input: &'a mut dyn BufRead,
    line: Vec<u8>,
    lines_read: u64,
    cells: JsonCells<'a>,
}

impl<'a> JsonLines<'a> {
    /// The rows will have a cell for each path that one of the `wanted` headings stands for.
    pub fn new(input: &'a mut dyn BufRead, wanted: &'a [&'a str]) -> Self {
        Self {
            input,
            line: Vec::new(),
            lines_read: 0,
            cells: JsonCells::new(wanted),
        }
    }

    /// Reads the next line that is not blank, and adds any new paths in it to `headings`.
    pub fn next(&mut self, headings: &mut Headings) -> Result<Option<Row<'_>>, LogError> {
        let text = loop {
            self.line.clear();
            let mut limited = Read::take(&mut self.input, MAX_ROW_BYTES as u64 + 1);
            if limited.read_until(b'\n', &mut self.line)? == 0 {
                return Ok(None);
            }
            self.lines_read += 1;
            let text = without_padding(&self.line);
            if !text.is_empty() || self.line.len() > MAX_ROW_BYTES {
                break text;
            }
        };
        let number = RowNumber::of_line(self.lines_read);
        if self.line.len() > MAX_ROW_BYTES {
            return Err(too_long(number));
        }
        // Bytes that are not text do no harm unless they are in a cell, which is then refused.
        let text = match str::from_utf8(text) {
            Ok(text) => Cow::Borrowed(text),
            Err(_) => String::from_utf8_lossy(text),
        };
        if !text.starts_with('{') {
            return Err(not_an_object(number, &text));
        }
        if self.cells.read(&text, headings).is_err() {
            let text = with_python_floats_quoted(&text);
            let outcome = self.cells.read(&text, headings);
            outcome.map_err(|error| invalid(number, &text, &error))?;
        }
        if headings.list().len() > MAX_COLUMNS {
            return Err(too_many_columns(number));
        }
        Ok(Some(self.cells.row(number)))
    }
}

/// Turns `NaN` and `Infinity` into strings, so that they are judged as they would be in CSV.
fn with_python_floats_quoted(line: &str) -> String {
    let mut quoted_line = String::new();
    let mut rest = line;
    let mut is_in_string = false;
    let mut is_escaped = false;
    while let Some(character) = rest.chars().next() {
        if !is_in_string && let Some(float) = PYTHON_FLOATS.iter().find(|&f| rest.starts_with(f)) {
            quoted_line.extend(["\"", float, "\""]);
            rest = &rest[float.len()..];
            continue;
        }
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        quoted_line.push(character);
        rest = &rest[character.len_utf8()..];
    }
    quoted_line
}

#[cold]
fn invalid(number: RowNumber, line: &str, error: &serde_json::Error) -> LogError {
    let ends_in_number = error.column() == line.len() && line.ends_with(['.', '-', 'e', 'E']);
    if error.is_eof() || ends_in_number {
        let message = format!("{number} ends in the middle of its object");
        let help = "put each object on one line, or delete the line if it was cut short";
        return LogError::new(Code::UnreadableLog, message, help);
    }
    // The library ends its message with a position, in which every line is line 1.
    let message = error.to_string();
    let (fault, _) = message.split_once(" at line ").unwrap_or((&message, ""));
    let from_fault = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
    LogError::new(
        Code::UnreadableLog,
        format!("{number} is not JSON: {fault} at {}", quoted(from_fault)),
        "write one object on each line, with double quotes round its keys and no comma after it",
    )
}

#[cold]
fn not_an_object(number: RowNumber, line: &str) -> LogError {
    LogError::new(
        Code::UnreadableLog,
        format!("{number} is not a JSON object: {}", quoted(line)),
        "delete the line, or give the file the ending `.csv` if it is CSV",
    )
}

#[cold]
fn too_long(number: RowNumber) -> LogError {
    let message = format!("{number} is longer than the limit of {MAX_ROW_MEBIBYTES} MiB");
    LogError::new(Code::Limit, message, "put each row on a line of its own")
}

#[cold]
fn too_many_columns(number: RowNumber) -> LogError {
    let limit = counted(MAX_COLUMNS as u64, "column");
    let help = "check that `{arm}` stands for the names of arms, not of single pulls";
    LogError::new(
        Code::Limit,
        format!("{number} passes the limit of {limit}"),
        help,
    )
}
