//! Finds a file's columns by their headings.

use foldhash::HashMap;

use super::error::{LogArgument, LogError, SAVE_AS_UTF8, quoted};
use super::header::Header;
use super::names::{folded, is_garbled};
use super::row::RowNumber;
use super::template;
use crate::diagnostic::Code;
use crate::text::listed;

/// A column that the scenario asked for.
#[derive(Clone)]
pub struct LogColumn {
    pub index: usize,
    pub quoted_heading: String,
    /// The argument of `arms from` that asked for it.
    pub argument: LogArgument,
}

impl LogColumn {
    /// Refuses a cell. The `complaint` ends the message, as in "which is not a number".
    #[cold]
    pub fn bad_cell(&self, row: RowNumber, cell: &[u8], complaint: &str, help: &str) -> LogError {
        let cell = quoted(cell);
        let heading = &self.quoted_heading;
        let message = format!("{row} has {cell} in column {heading}, {complaint}");
        LogError::new(Code::BadCell, message, help).about(self.argument)
    }

    /// Refuses a cell that is empty, or says that its value is missing.
    #[cold]
    pub fn blank_cell(&self, row: RowNumber, cell: &[u8]) -> LogError {
        let help = if self.argument == LogArgument::Name {
            "fill it in, or delete the row if it is a footer"
        } else {
            "fill it in, or add `blank = skip` to leave out such rows and count them"
        };
        if !cell.is_empty() {
            return self.bad_cell(row, cell, "which is not a number", help);
        }
        let heading = &self.quoted_heading;
        let message = if row.is_line_of_json() {
            format!("{row} has no value at {heading}")
        } else {
            format!("{row} has an empty cell in column {heading}")
        };
        LogError::new(Code::BadCell, message, help).about(self.argument)
    }
}

/// The default is for JSON Lines, which has no header. Any path is a column there, and is added
/// when it is first asked for or met.
#[derive(Default)]
pub struct Headings {
    list: Vec<String>,
    header_row: Option<RowNumber>,
    indices_by_text: HashMap<String, Vec<usize>>,
    indices_by_folded_text: HashMap<String, Vec<usize>>,
}

impl Headings {
    pub fn of_header(header: &Header) -> Self {
        let mut headings = Self {
            header_row: Some(header.row),
            ..Self::default()
        };
        for heading in &header.headings {
            let index = headings.add(heading);
            let alike = headings.indices_by_folded_text.entry(folded(heading));
            alike.or_default().push(index);
        }
        headings
    }

    pub fn list(&self) -> &[String] {
        &self.list
    }

    pub fn index_of(&self, heading: &str) -> Option<usize> {
        self.indices_by_text.get(heading)?.first().copied()
    }

    pub fn add(&mut self, heading: &str) -> usize {
        let index = self.list.len();
        self.list.push(heading.into());
        let same = self.indices_by_text.entry(heading.into());
        same.or_default().push(index);
        index
    }

    /// Finds the column that is spelt exactly as `wanted` or, failing that, is alike.
    pub fn find(&mut self, wanted: &str, argument: LogArgument) -> Result<LogColumn, LogError> {
        let index = match self.header_row {
            Some(row) => self.find_in_header(row, wanted, argument)?,
            None => self.index_of(wanted).unwrap_or_else(|| self.add(wanted)),
        };
        Ok(LogColumn {
            index,
            quoted_heading: quoted(&self.list[index]),
            argument,
        })
    }

    fn find_in_header(
        &self,
        row: RowNumber,
        wanted: &str,
        argument: LogArgument,
    ) -> Result<usize, LogError> {
        let exact = self.indices_by_text.get(wanted);
        let found = exact.or_else(|| self.indices_by_folded_text.get(&folded(wanted)));
        match found.map(Vec::as_slice) {
            Some(&[index]) => Ok(index),
            Some(indices @ [_, _, ..]) => {
                Err(repeated_column(row, wanted, indices).about(argument))
            }
            _ => Err(missing_column(wanted, argument, &self.list, Some(row))),
        }
    }
}

fn repeated_column(row: RowNumber, wanted: &str, indices: &[usize]) -> LogError {
    let numbers = listed(indices.iter().map(|index| index + 1), "and");
    let name = quoted(wanted);
    LogError::new(
        Code::MissingColumn,
        format!("columns {numbers} of {row} share the name {name}"),
        "rename all but one of them",
    )
}

/// The error for a `wanted` heading that finds none of the `existing` ones.
pub fn missing_column(
    wanted: &str,
    argument: LogArgument,
    existing: &[String],
    header_row: Option<RowNumber>,
) -> LogError {
    let holder = header_row.map_or("it".into(), |row| row.to_string());
    if let Some(garbled) = existing.iter().find(|heading| is_garbled(heading)) {
        let message = format!("{holder} has {}, which is not UTF-8 text", quoted(garbled));
        return LogError::new(Code::UnreadableLog, message, SAVE_AS_UTF8);
    }
    let filled: Vec<&String> = existing.iter().filter(|text| !text.is_empty()).collect();
    let like = if template::is_template(wanted) {
        "of numbers like "
    } else {
        ""
    };
    let message = format!(
        "the log has no column {like}{}; {holder} has {}",
        quoted(wanted),
        listed(filled.iter().map(quoted), "and")
    );
    let help = if header_row.is_some() && filled.len() == 1 {
        "separate the cells with commas, semicolons, tabs or pipes".into()
    } else if let Some(nearest) = nearest_heading(wanted, existing) {
        format!("did you mean {}?", quoted(nearest))
    } else if header_row.is_some() {
        "name one of these columns, or add a header row if the log has none".into()
    } else {
        "name one of these paths".into()
    };
    LogError::new(Code::MissingColumn, message, help).about(argument)
}

/// The heading that `wanted` was most likely meant to be. It may be the end of a path.
pub fn nearest_heading<'h>(wanted: &str, existing: &'h [String]) -> Option<&'h String> {
    /// A heading is near if their Jaro-Winkler similarity is above this.
    const LEAST_SIMILARITY: f64 = 0.75;
    if template::is_template(wanted) {
        return None;
    }
    let ending = format!(".{wanted}");
    if let Some(path) = existing.iter().find(|path| path.ends_with(&ending)) {
        return Some(path);
    }
    let wanted = folded_start(wanted);
    let similarity = |heading: &str| strsim::jaro_winkler(&folded_start(heading), &wanted);
    let (similarity, nearest) = existing
        .iter()
        .map(|heading| (similarity(heading), heading))
        .max_by(|(one, _), (other, _)| one.total_cmp(other))?;
    (similarity > LEAST_SIMILARITY).then_some(nearest)
}

/// Comparing two headings takes time quadratic in their length, and their starts tell enough.
fn folded_start(heading: &str) -> String {
    folded(heading).chars().take(64).collect()
}
