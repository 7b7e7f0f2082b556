//! Takes a log's files through their stages, from bytes to arms.

use std::io::{BufRead, Read};

use foldhash::HashSet;

use super::advice::{self, empty_log};
use super::arm::LoggedArm;
use super::arm_pool::ArmPool;
use super::columns::{Column, Request, Selection};
use super::doubts::Doubts;
use super::error::{LogArgument, LogError};
use super::file_reader::FileReader;
use super::format::Format;
use super::header::{self, Header};
use super::headings::{Headings, missing_column};
use super::json_lines::JsonLines;
use super::layout::Layout;
use super::number::DecimalMark;
use super::row::{Row, RowNumber};
use super::row_reader::RowReader;
use super::shape::Guess;
use super::survey::Survey;
use super::template::PLACEHOLDER;
use super::text::{MAX_BYTES, Opening, with_text};
use crate::diagnostic::Code;

#[derive(Debug)]
pub struct Log {
    /// The arms in the order of their first rows. A selected arm that the log lacks is left out.
    pub arms: Vec<LoggedArm>,
    /// Some of the names in the log that were not selected.
    pub other_names: Vec<String>,
    pub warnings: Vec<LogError>,
    /// The column that seems to hold costs, whether or not it was asked for.
    pub likely_cost: Option<Column>,
}

/// Pools the files of one log. Each has its own format and its own order of columns.
pub struct LogReader<'a> {
    pool: ArmPool<'a>,
    /// The limit on the size of each file, once it is unpacked.
    pub(super) max_bytes: u64,
    /// The survey of the first file that has rows.
    survey: Option<Survey>,
    /// A file with no rows is refused with this error, unless another file has some.
    error_if_no_rows: LogError,
}

impl<'a> LogReader<'a> {
    /// `room` is what the scenario's other logs leave of the limit on rows.
    pub fn new(request: &'a Request, room: u64) -> Self {
        Self {
            pool: ArmPool::new(request, room),
            max_bytes: MAX_BYTES,
            survey: None,
            error_if_no_rows: empty_log(),
        }
    }

    /// Adds the rows of the `file` with this name.
    pub fn read_file(&mut self, file: &str, bytes: &mut dyn Read) -> Result<(), LogError> {
        self.pool.begin_file(file);
        let request = self.pool.request;
        let wanted: Vec<&str> = request.columns.headings().map(|(_, text)| text).collect();
        with_text(file, bytes, self.max_bytes, |opening, text| {
            let survey = || Survey::of_opening(opening, &wanted);
            if request.selection == Selection::All
                && request.columns.name.is_none()
                && !request.columns.is_wide()
            {
                return Err(advice::no_names(&survey()?, request));
            }
            let mut not_arms = HashSet::default();
            if request.selection == Selection::All && request.columns.reward.heading == PLACEHOLDER
            {
                not_arms = survey()?.headings_of_no_arm();
                // A column that was an arm in an earlier file is one here, whatever it holds.
                not_arms.retain(|heading| !self.pool.has_arm(heading));
            }
            let rows = match opening.format {
                Format::Csv => self.read_csv(opening, text, &wanted, not_arms),
                Format::JsonLines => self.read_json_lines(text, &wanted, not_arms),
            };
            let rows = rows.map_err(|error| match survey() {
                Ok(survey) => advice::explain(error, &survey, request),
                Err(_) => error,
            })?;
            if rows > 0 && self.survey.is_none() {
                self.survey = Some(survey()?);
            }
            Ok(())
        })
    }

    /// Returns the number of rows below the header.
    fn read_csv(
        &mut self,
        opening: &Opening,
        mut text: &mut dyn BufRead,
        wanted: &[&str],
        not_arms: HashSet<String>,
    ) -> Result<u64, LogError> {
        let Some(header) = header::find(&opening.text, wanted)? else {
            return Ok(0);
        };
        let columns = &self.pool.request.columns;
        if columns.reward.heading == PLACEHOLDER && header.count_words() == 0 {
            return Err(no_header(&header));
        }
        let mark = header.usual_mark();
        let mut file =
            FileReader::new(&mut self.pool, Headings::of_header(&header), mark, not_arms)?;
        file.find_new_arms(header.row)?;
        if !file.has_rewards() {
            let wanted = &columns.reward.heading;
            return Err(missing_column(
                wanted,
                LogArgument::Reward,
                &header.headings,
                Some(header.row),
            ));
        }
        let layout = Layout::new(&header, file.name_column.clone(), file.number_columns());

        let mut rows = RowReader::new(&mut text, header.separator);
        // This loop ends by taking the header itself.
        while let Some(row) = rows.next()?
            && row.number < header.row
        {
            layout.check_is_title(&row)?;
        }
        let mut first_row_width = None;
        while let Some(row) = rows.next()? {
            if row.is_blank() {
                continue;
            }
            let first_row_width = *first_row_width.get_or_insert(row.width());
            if let Err(error) = add_csv_row(&mut file, &layout, &row, first_row_width) {
                return Err(file.error_for_whole_row(&row).unwrap_or(error));
            }
        }

        let rows_read = file.rows_read;
        file.finish()?;
        if rows_read == 0 {
            self.error_if_no_rows = no_rows_below(header.row);
        }
        Ok(rows_read)
    }

    /// Returns the number of lines that are not blank.
    fn read_json_lines(
        &mut self,
        text: &mut dyn BufRead,
        wanted: &[&str],
        not_arms: HashSet<String>,
    ) -> Result<u64, LogError> {
        let mut file = FileReader::new(
            &mut self.pool,
            Headings::default(),
            DecimalMark::Point,
            not_arms,
        )?;
        let mut lines = JsonLines::new(text, wanted);
        while let Some(row) = lines.next(&mut file.headings)? {
            file.find_new_arms(row.number)?;
            file.add(&row)?;
        }
        let rows_read = file.rows_read;
        if rows_read > 0 && !file.has_rewards() {
            return Err(advice::no_rewards());
        }
        file.finish()?;
        Ok(rows_read)
    }

    pub fn finish(mut self) -> Result<Log, LogError> {
        let Some(survey) = self.survey else {
            return Err(self.error_if_no_rows);
        };
        let request = self.pool.request;
        let other_names = std::mem::take(&mut self.pool.other_names);
        if self.pool.arms.is_empty() && other_names.is_empty() {
            return Err(advice::explain(advice::no_rewards(), &survey, request));
        }
        let mut warnings = self.pool.outlier_warnings();
        let arms = self.pool.finish();
        let arms = arms.map_err(|error| advice::explain(error, &survey, request))?;
        let guess = Guess::for_columns(&survey, &request.columns);
        let doubts = Doubts {
            request,
            arms: &arms,
            survey: &survey,
            guess: &guess,
        };
        warnings.extend(doubts.warning());
        Ok(Log {
            arms,
            other_names,
            warnings,
            likely_cost: guess.columns().and_then(|columns| columns.cost),
        })
    }
}

#[inline(always)]
fn add_csv_row(
    file: &mut FileReader,
    layout: &Layout,
    row: &Row,
    first_row_width: usize,
) -> Result<(), LogError> {
    layout.check_quotes(row)?;
    layout.check_width(row, first_row_width)?;
    file.add(row)
}

fn no_rows_below(header: RowNumber) -> LogError {
    let message = format!("the log has no rows below its header in {header}");
    LogError::new(Code::UnreadableLog, message, "add one row for each pull")
}

fn no_header(first: &Header) -> LogError {
    let message = format!("{} has only numbers, so the log has no header", first.row);
    let help = "add a first row with the name of each column's arm";
    LogError::new(Code::MissingColumn, message, help).about(LogArgument::Reward)
}
