//! Reads the bills and the rewards of a live bandit's tickets, from CSV or JSON Lines.

use std::io::{BufRead, Read};

use super::error::{LogArgument, LogError, quoted};
use super::format::Format;
use super::header;
use super::headings::{Headings, LogColumn};
use super::json_lines::JsonLines;
use super::layout::Layout;
use super::names::folded;
use super::number::{self, DecimalMark};
use super::number_column::NumberColumn;
use super::row::{Row, RowNumber};
use super::row_reader::RowReader;
use super::template::PLACEHOLDER;
use super::text::{MAX_BYTES, Opening, with_text};
use crate::diagnostic::Code;
use crate::text::listed;

const ID: &str = "id";
const BILL: &str = "bill";
const REWARD: &str = "reward";

/// `live issue` and `live log` write these too, and they may well be handed back.
const HARMLESS_HEADINGS: [&str; 3] = ["", "arm", "issued_at"];

pub struct RecordRow {
    pub number: RowNumber,
    pub id: u64,
    pub bill: Option<f64>,
    pub reward: Option<f64>,
}

#[derive(Default)]
pub struct Records {
    pub rows: Vec<RecordRow>,
    /// Says that the bills or the rewards may stand under another heading.
    pub warning: Option<String>,
}

pub fn read_records(bytes: &mut dyn Read) -> Result<Records, LogError> {
    // The text alone decides the format, as standard input has no name.
    with_text("", bytes, MAX_BYTES, |opening, text| match opening.format {
        Format::Csv => read_csv(opening, text),
        Format::JsonLines => read_json_lines(text),
    })
}

fn read_csv(opening: &Opening, mut text: &mut dyn BufRead) -> Result<Records, LogError> {
    let Some(header) = header::find(&opening.text, &[ID])? else {
        return Ok(Records::default());
    };
    let mut reader = RecordReader::default();
    reader.find_columns(&header.headings);
    if reader.ids.is_empty() {
        return Err(no_id(header.row));
    }
    let numbers = reader.bills.iter().chain(&reader.rewards);
    let numbers = numbers.map(|numbers| numbers.column.clone());
    let layout = Layout::new(&header, None, numbers.chain(reader.ids.clone()).collect());

    let mut rows = RowReader::new(&mut text, header.separator);
    while let Some(row) = rows.next()? {
        if row.number < header.row {
            layout.check_is_title(&row)?;
        } else if row.number > header.row && !row.is_blank() {
            layout.check_quotes(&row)?;
            layout.check_width(&row, header.headings.len())?;
            reader.add(&row)?;
        }
    }
    reader.finish(header.usual_mark())
}

fn read_json_lines(text: &mut dyn BufRead) -> Result<Records, LogError> {
    let mut reader = RecordReader::default();
    let mut headings = Headings::default();
    // Every key is asked for, so that its letter case does not matter.
    let mut lines = JsonLines::new(text, &[PLACEHOLDER]);
    while let Some(row) = lines.next(&mut headings)? {
        reader.find_columns(headings.list());
        reader.add(&row)?;
    }
    reader.finish(DecimalMark::Point)
}

/// A value may have several columns, since each line of JSON spells its keys anew.
#[derive(Default)]
struct RecordReader {
    ids: Vec<LogColumn>,
    bills: Vec<NumberColumn>,
    rewards: Vec<NumberColumn>,
    /// The quoted headings of the columns that are not read.
    unread: Vec<String>,
    headings_seen: usize,
    rows: Vec<RecordRow>,
}

impl RecordReader {
    /// Takes up the headings that are new since the last call.
    fn find_columns(&mut self, headings: &[String]) {
        for (index, heading) in headings.iter().enumerate().skip(self.headings_seen) {
            let column = |argument| LogColumn {
                index,
                quoted_heading: quoted(heading),
                argument,
            };
            let numbers = |argument| NumberColumn::new(column(argument), None);
            match folded(heading).as_str() {
                ID => self.ids.push(column(LogArgument::Name)),
                BILL => self.bills.push(numbers(LogArgument::Cost)),
                REWARD => self.rewards.push(numbers(LogArgument::Reward)),
                other if HARMLESS_HEADINGS.contains(&other) => {}
                _ => self.unread.push(quoted(heading)),
            }
        }
        self.headings_seen = headings.len();
    }

    fn add(&mut self, row: &Row) -> Result<(), LogError> {
        let Some(id) = filled_column(self.ids.iter(), row)? else {
            return Err(no_id(row.number));
        };
        self.rows.push(RecordRow {
            number: row.number,
            id: read_id(&self.ids[id], row)?,
            bill: read_number(&mut self.bills, row)?,
            reward: read_number(&mut self.rewards, row)?,
        });
        Ok(())
    }

    fn finish(self, usual_mark: DecimalMark) -> Result<Records, LogError> {
        let columns = || self.bills.iter().chain(&self.rewards);
        let proven_mark = columns().find_map(NumberColumn::proven_mark);
        for column in columns() {
            column.check_mark_is_certain(proven_mark, usual_mark)?;
        }
        let missing = match (self.bills.is_empty(), self.rewards.is_empty()) {
            (true, true) if !self.rows.is_empty() => {
                let message = format!("no row has a \"{BILL}\" or a \"{REWARD}\"");
                let help = "give the columns of the bills and the rewards those headings";
                return Err(LogError::new(Code::MissingColumn, message, help));
            }
            (true, false) => Some(BILL),
            (false, true) => Some(REWARD),
            _ => None,
        };
        let warning = missing.filter(|_| !self.unread.is_empty()).map(|missing| {
            let unread = listed(&self.unread, "or");
            format!("no row has a \"{missing}\", and nothing is read from {unread}")
        });
        Ok(Records {
            rows: self.rows,
            warning,
        })
    }
}

/// The position, among `columns`, of the one that has a value in this row.
fn filled_column<'a>(
    columns: impl Iterator<Item = &'a LogColumn>,
    row: &Row,
) -> Result<Option<usize>, LogError> {
    let mut found = None;
    for (position, column) in columns.enumerate() {
        let cell = row.cell(column.index);
        // A NaN is more often a sum that went wrong than a value that is still to come.
        if cell.eq_ignore_ascii_case(b"nan") {
            let help = "correct it, or leave it blank if the value is still to come";
            return Err(column.bad_cell(row.number, cell, "which is not a number", help));
        }
        if !number::is_blank(cell) && found.replace(position).is_some() {
            let complaint = "but an earlier column has the same heading";
            return Err(column.bad_cell(row.number, cell, complaint, "keep one of the two"));
        }
    }
    Ok(found)
}

fn read_number(columns: &mut [NumberColumn], row: &Row) -> Result<Option<f64>, LogError> {
    let Some(position) = filled_column(columns.iter().map(|numbers| &numbers.column), row)? else {
        return Ok(None);
    };
    let numbers = &mut columns[position];
    let value = numbers.read(row.cell(numbers.column.index), row.number)?;
    Ok(Some(value))
}

fn read_id(column: &LogColumn, row: &Row) -> Result<u64, LogError> {
    let cell = row.cell(column.index);
    // pandas writes whole numbers like this once their column has had a blank.
    let digits = cell.strip_suffix(b".0").unwrap_or(cell);
    String::from_utf8_lossy(digits).parse().map_err(|_| {
        let help = "write the ticket's number in plain digits";
        column.bad_cell(row.number, cell, "which is not a ticket's id", help)
    })
}

fn no_id(row: RowNumber) -> LogError {
    LogError::new(
        Code::MissingColumn,
        format!("{row} has no \"{ID}\""),
        "each row needs its ticket's id, and CSV needs a header such as `id,bill,reward`",
    )
}
