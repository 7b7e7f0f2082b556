//! Describes a file by its first rows, with no scenario to say what its columns mean.

use std::io::Read;

use foldhash::HashSet;

use super::error::LogError;
use super::format::Format;
use super::header;
use super::heading_words::{Role, fit, names_identifier};
use super::headings::Headings;
use super::json_lines::JsonLines;
use super::names::folded;
use super::number::{self, DecimalMark, LikelyNumber};
use super::row::Row;
use super::row_reader::RowReader;
use super::template::{self, PLACEHOLDER};
use super::text::{MAX_BYTES, Opening, with_text};

const MOST_SAMPLED_ROWS: usize = 5_000;
const MOST_SAMPLED_CELLS: usize = 200_000;
const MOST_LISTED_VALUES: usize = 100;
/// A longer cell is prose, and is not listed among its column's values.
const LONGEST_NAME: usize = 120;
/// Fewer numbers than this may well rise by chance.
const FEWEST_IN_SERIAL: usize = 12;

#[derive(Debug)]
pub struct Survey {
    pub format: Format,
    /// The columns in their order. Those of JSON Lines are the paths that the sample has.
    pub columns: Vec<ColumnSample>,
    /// The number of rows in the sample.
    pub rows: usize,
    /// Whether the sample is the whole file.
    pub is_whole: bool,
    /// The decimal mark that the file is expected to have.
    usual_mark: DecimalMark,
}

/// What the first cells of one column look like.
#[derive(Debug)]
pub struct ColumnSample {
    pub heading: String,
    /// The different cells in order of appearance, up to a hundred. Blanks and prose are left out.
    pub values: Vec<String>,
    /// Whether `values` has every cell that is not blank.
    pub lists_all_values: bool,
    /// How many cells are not blank.
    pub filled: usize,
    /// The least and the greatest number, where true is 1 and false is 0. They are infinite if the
    /// column has no number.
    pub lowest: f64,
    pub highest: f64,
    pub has_fractions: bool,
    numbers: Vec<LikelyNumber>,
    truth_words: usize,
    /// Whether each number is above all those before it.
    always_rises: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    Blank,
    Text,
    /// Words such as `TRUE` and `no`.
    Truths,
    /// Numbers that only tell the rows apart, such as an id or a time.
    Serial,
    /// Other numbers. Some of the cells may be mistakes.
    Numbers,
}

impl Survey {
    /// Surveys the `file` with this name. Only the start of its `bytes` is read.
    pub fn of_file(file: &str, bytes: &mut dyn Read) -> Result<Self, LogError> {
        with_text(file, bytes, MAX_BYTES, |opening, _| {
            Self::of_opening(opening, &[])
        })
    }

    /// Any `wanted` headings help to find the header. A faulty row ends the sample, and is an error
    /// only if it leaves no column to describe.
    pub(super) fn of_opening(opening: &Opening, wanted: &[&str]) -> Result<Self, LogError> {
        let mut survey = Self {
            format: opening.format,
            columns: Vec::new(),
            rows: 0,
            is_whole: opening.is_whole,
            usual_mark: DecimalMark::Point,
        };
        let outcome = match opening.format {
            Format::Csv => survey.sample_csv(&opening.text, wanted),
            Format::JsonLines => survey.sample_json_lines(&opening.text),
        };
        match outcome {
            Err(error) if survey.columns.is_empty() => return Err(error),
            Err(_) => survey.is_whole = false,
            Ok(()) => survey.is_whole &= !survey.is_full(),
        }
        for column in &mut survey.columns {
            column.measure(survey.usual_mark);
        }
        Ok(survey)
    }

    fn sample_csv(&mut self, mut text: &[u8], wanted: &[&str]) -> Result<(), LogError> {
        let Some(header) = header::find(text, wanted)? else {
            return Ok(());
        };
        self.usual_mark = header.usual_mark();
        self.add_new_columns(&header.headings);
        let mut rows = RowReader::new(&mut text, header.separator);
        while !self.is_full()
            && let Some(row) = rows.next()?
        {
            if row.number > header.row && !row.is_blank() {
                self.add_row(&row);
            }
        }
        Ok(())
    }

    fn sample_json_lines(&mut self, mut text: &[u8]) -> Result<(), LogError> {
        let mut headings = Headings::default();
        let mut lines = JsonLines::new(&mut text, &[PLACEHOLDER]);
        while !self.is_full()
            && let Some(row) = lines.next(&mut headings)?
        {
            self.add_new_columns(headings.list());
            self.add_row(&row);
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.rows >= MOST_SAMPLED_ROWS || self.rows * self.columns.len() >= MOST_SAMPLED_CELLS
    }

    fn add_new_columns(&mut self, headings: &[String]) {
        let new_headings = headings[self.columns.len()..].iter().cloned();
        self.columns.extend(new_headings.map(ColumnSample::new));
    }

    fn add_row(&mut self, row: &Row) {
        self.rows += 1;
        for (column, cell) in self.columns.iter_mut().zip(row.cells()) {
            column.add(cell);
        }
    }

    pub fn headings(&self) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| column.heading.clone())
            .collect()
    }

    /// The first column that a heading of the scenario finds.
    pub(super) fn find(&self, wanted: &str) -> Option<&ColumnSample> {
        let folded_wanted = folded(wanted);
        self.columns.iter().find(|column| match self.format {
            Format::JsonLines => template::matches_exactly(wanted, &column.heading),
            Format::Csv if template::is_template(wanted) => {
                column.holds_values() && template::arm_in(wanted, &column.heading).is_some()
            }
            Format::Csv => folded(&column.heading) == folded_wanted,
        })
    }

    /// The headings of text and of ids, which a wide log has beside its arms.
    pub(super) fn headings_of_no_arm(&self) -> HashSet<String> {
        let mut headings = HashSet::default();
        for column in &self.columns {
            if matches!(column.kind(), ColumnKind::Text | ColumnKind::Serial) {
                headings.insert(column.heading.clone());
            }
        }
        headings
    }
}

impl ColumnSample {
    fn new(heading: String) -> Self {
        Self {
            heading,
            values: Vec::new(),
            lists_all_values: true,
            filled: 0,
            lowest: f64::INFINITY,
            highest: f64::NEG_INFINITY,
            has_fractions: false,
            numbers: Vec::new(),
            truth_words: 0,
            always_rises: true,
        }
    }

    fn add(&mut self, cell: &[u8]) {
        if number::is_blank(cell) {
            return;
        }
        self.filled += 1;
        if cell.len() > LONGEST_NAME {
            self.lists_all_values = false;
            return;
        }
        self.list_value(cell);
        if let Some(value) = number::truth_value(cell) {
            self.truth_words += 1;
            self.numbers.push(LikelyNumber::without_mark(value));
        } else {
            self.numbers.extend(LikelyNumber::of(cell));
        }
    }

    fn list_value(&mut self, cell: &[u8]) {
        let is_full = self.values.len() == MOST_LISTED_VALUES;
        if is_full && !self.lists_all_values {
            return;
        }
        let text = String::from_utf8_lossy(cell);
        if self.values.iter().any(|value| *value == text) {
            return;
        }
        if is_full {
            self.lists_all_values = false;
        } else {
            self.values.push(text.into_owned());
        }
    }

    /// This waits for the whole sample, since a later cell may show what an earlier `1,250` meant.
    fn measure(&mut self, usual_mark: DecimalMark) {
        let thousands_mark = self.thousands_mark(usual_mark);
        for number in &self.numbers {
            let mut value = number.value;
            if number.is_ambiguous && number.mark == thousands_mark {
                value = number::as_thousands(value);
            }
            self.always_rises &= value > self.highest;
            self.has_fractions |= value.fract() != 0.0;
            self.lowest = self.lowest.min(value);
            self.highest = self.highest.max(value);
        }
    }

    /// The mark of cells such as `1,250`, if it seems to separate thousands.
    fn thousands_mark(&self, usual_mark: DecimalMark) -> Option<DecimalMark> {
        let mut numbers = self.numbers.iter();
        let mark = numbers.clone().find(|number| number.is_ambiguous)?.mark?;
        let is_proven_decimal =
            numbers.any(|number| number.mark == Some(mark) && !number.is_ambiguous);
        // Where a point is usual it is taken on trust, except among trials, which have no fractions.
        let is_usual_point = mark == DecimalMark::Point && mark == usual_mark;
        let is_trusted = is_usual_point && fit(&self.heading, Role::Trials).is_none();
        (!is_proven_decimal && !is_trusted).then_some(mark)
    }

    pub fn kind(&self) -> ColumnKind {
        let numbers = self.numbers.len();
        let counts_rows = self.always_rises && numbers >= FEWEST_IN_SERIAL;
        // Text may have the odd number in it, and more often a word such as "no" or "F".
        let plain_numbers = numbers - self.truth_words;
        let is_text = 10 * plain_numbers < self.filled && 2 * numbers < self.filled;
        if self.filled == 0 {
            ColumnKind::Blank
        } else if is_text {
            ColumnKind::Text
        } else if self.truth_words == self.filled {
            ColumnKind::Truths
        } else if names_identifier(&self.heading) || (counts_rows && !self.has_fractions) {
            ColumnKind::Serial
        } else {
            ColumnKind::Numbers
        }
    }

    /// Whether the cells could be rewards.
    pub fn holds_values(&self) -> bool {
        !self.heading.is_empty() && matches!(self.kind(), ColumnKind::Numbers | ColumnKind::Truths)
    }

    /// Whether the cells are numbers, and all of them are from 0 to 1.
    pub fn holds_shares(&self) -> bool {
        self.holds_values() && self.lowest >= 0.0 && self.highest <= 1.0
    }
}
