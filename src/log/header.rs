//! Finds the header of a CSV file, and the separator that goes with it.

use std::cmp::Reverse;

use super::error::LogError;
use super::names::folded;
use super::number::{DecimalMark, is_value};
use super::row::{Row, RowNumber};
use super::row_reader::RowReader;
use super::template::{self, PLACEHOLDER};

const SEARCHED_ROWS: usize = 200;
const SEPARATORS: [u8; 4] = *b",;\t|";

/// A row that is the header or may be, as one of the separators splits it.
#[derive(Clone)]
pub struct Header {
    pub separator: u8,
    pub row: RowNumber,
    pub headings: Vec<String>,
}

/// Finds the first row of a log's `opening` that has the `wanted` headings. If no row has them, or
/// if they would fit any row, it finds the one that looks most like a header. A blank log has none.
pub fn find(opening: &[u8], wanted: &[&str]) -> Result<Option<Header>, LogError> {
    let telling: Vec<String> = wanted
        .iter()
        .filter(|&&heading| heading != PLACEHOLDER)
        .map(|heading| folded(heading))
        .collect();
    // Nearly every header is the first row, and a log may have thousands of files.
    for separator in SEPARATORS {
        let (rows, _) = first_rows(opening, separator, 1);
        if let Some(first) = rows.into_iter().next()
            && first.is_settled_by(&telling)
        {
            return Ok(Some(first));
        }
    }

    let mut tables = Vec::new();
    let mut first_error = None;
    for separator in SEPARATORS {
        let (rows, error) = first_rows(opening, separator, SEARCHED_ROWS);
        tables.push(rows);
        first_error = first_error.or(error);
    }
    // Under the wrong separator a good log may seem to have an open quote, so an error counts only
    // if no separator gives a row.
    if tables.iter().flatten().all(Header::is_only_separators) {
        return first_error.map_or(Ok(None), Err);
    }

    let mut candidates = Vec::new();
    for rows in &tables {
        for (position, row) in rows.iter().enumerate() {
            candidates.push((row.rank(&telling, &rows[position + 1..]), row));
        }
    }
    let best = candidates.into_iter().min_by_key(|&(rank, _)| rank);
    Ok(best.map(|(_, header)| header.clone()))
}

/// Those of the first `count` rows that are not blank, and any error that cut them short.
fn first_rows(mut opening: &[u8], separator: u8, count: usize) -> (Vec<Header>, Option<LogError>) {
    let mut reader = RowReader::new(&mut opening, separator);
    let mut rows = Vec::new();
    for _ in 0..count {
        match reader.next() {
            Ok(Some(row)) if row.is_blank() => {}
            Ok(Some(row)) => rows.push(Header::new(&row, separator)),
            Ok(None) => break,
            Err(error) => return (rows, Some(error)),
        }
    }
    (rows, None)
}

/// How unlike the header a row is. An earlier field counts for more than all the later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    missing_headings: usize,
    is_unsettled: bool,
    heads_no_table: bool,
    differs_from_rows_below: bool,
    words: Reverse<usize>,
    row: RowNumber,
}

impl Header {
    fn new(row: &Row, separator: u8) -> Self {
        let headings = row
            .cells()
            .map(|cell| String::from_utf8_lossy(cell).into_owned())
            .collect();
        Self {
            separator,
            row: row.number,
            headings,
        }
    }

    /// A point is usually decimal, but semicolons come from countries where it groups thousands.
    pub fn usual_mark(&self) -> DecimalMark {
        if self.separator == b';' {
            DecimalMark::Comma
        } else {
            DecimalMark::Point
        }
    }

    /// The number of cells, not counting the empty ones at the end.
    pub fn filled_width(&self) -> usize {
        let last_filled = self.headings.iter().rposition(|text| !text.is_empty());
        last_filled.map_or(0, |position| position + 1)
    }

    /// Whether the row would be blank under another separator, as `;;` is.
    fn is_only_separators(&self) -> bool {
        let mut bytes = self.headings.iter().flat_map(|heading| heading.bytes());
        bytes.all(|byte| SEPARATORS.contains(&byte))
    }

    /// For each wanted heading, the number of columns that it finds.
    fn count_matches(&self, wanted: &[String]) -> Vec<usize> {
        let present: Vec<String> = self.headings.iter().map(|text| folded(text)).collect();
        let mut counts = Vec::new();
        for wanted in wanted {
            let is_match = |heading: &&String| {
                *heading == wanted || template::arm_in(wanted, heading).is_some()
            };
            counts.push(present.iter().filter(is_match).count());
        }
        counts
    }

    /// Whether the wanted headings leave no doubt that this is the header. One match of a heading
    /// with `{arm}` does not, since it may be a title, or a whole row under the wrong separator.
    fn is_settled_by(&self, wanted: &[String]) -> bool {
        let counts = self.count_matches(wanted);
        let mut matches = wanted.iter().zip(&counts);
        !counts.contains(&0)
            && matches.any(|(heading, &count)| count > 1 || !template::is_template(heading))
    }

    fn rank(&self, wanted: &[String], rows_below: &[Self]) -> Rank {
        let counts = self.count_matches(wanted);
        let mut rank = Rank {
            missing_headings: counts.iter().filter(|&&count| count == 0).count(),
            is_unsettled: !self.is_settled_by(wanted),
            heads_no_table: false,
            differs_from_rows_below: false,
            words: Reverse(0),
            row: self.row,
        };
        if rank.is_unsettled {
            let words = self.count_words();
            let like_this = rows_below.iter().filter(|row| self.lines_up_with(row));
            rank.differs_from_rows_below = 2 * like_this.count() <= rows_below.len();
            rank.heads_no_table =
                rank.differs_from_rows_below || words == 0 || self.headings.len() == 1;
            rank.words = Reverse(words);
        }
        rank
    }

    fn lines_up_with(&self, row: &Self) -> bool {
        row.headings.len() >= self.filled_width() && row.filled_width() <= self.headings.len()
    }

    /// Counts the cells that could only be headings or text.
    pub fn count_words(&self) -> usize {
        if self.numbers_its_columns() {
            return self.headings.len();
        }
        let headings = self.headings.iter();
        headings.filter(|text| !is_value(text.as_bytes())).count()
    }

    /// Whether the cells count up from 0, as pandas heads the columns of a bare matrix.
    fn numbers_its_columns(&self) -> bool {
        let filled = self.headings.iter().filter(|text| !text.is_empty());
        let mut numbered = filled.enumerate();
        self.filled_width() > 2 && numbered.all(|(number, text)| *text == number.to_string())
    }
}
