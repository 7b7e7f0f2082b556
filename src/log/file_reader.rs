//! Finds the pulls in each row of one file, whatever the file's format and the log's shape.
//!
//! In a long log a row has one pull, of the arm that it names. In any other, each row has a pull of
//! every arm.

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;

use super::arm_pool::{ArmPool, Lookup};
use super::columns::{Columns, Selection};
use super::error::{LogArgument, LogError, SAVE_AS_UTF8, quoted};
use super::headings::{Headings, LogColumn};
use super::names::{folded, is_garbled, is_word_for_total, may_label_total, surely_labels_total};
use super::number::{self, DecimalMark};
use super::pull::{PullColumns, PullReader};
use super::row::{Row, RowNumber};
use super::spellings::Spellings;
use super::template::{self, PLACEHOLDER};
use crate::diagnostic::Code;
use crate::model::MAX_ARMS;

/// A name with many accents can be encoded in countless ways, so the spellings need a bound.
const MOST_REMEMBERED_SPELLINGS: usize = 2 * MAX_ARMS;
/// A longer first cell is text, such as a prompt, even if it starts with "Total".
const LONGEST_LABEL: usize = 24;

/// An arm of the pool, with its columns in this file.
#[derive(Clone, Copy)]
struct ArmInFile {
    arm: usize,
    columns: PullColumns,
}

impl ArmInFile {
    #[inline(always)]
    fn add_pull(
        &self,
        row: &Row,
        pulls: &mut PullReader,
        pool: &mut ArmPool,
    ) -> Result<(), LogError> {
        if pool.request.columns.skips_blanks && pulls.has_blank(&self.columns, row) {
            return pool.skip(self.arm, 1);
        }
        let pull = pulls.read(&self.columns, row)?;
        pool.add(self.arm, pull, row.number)?;
        let Some((cell, position)) = pulls.cost_cell(&self.columns, pull, row) else {
            return Ok(());
        };
        if let Some(costs) = &pool.arms[self.arm].cost
            && costs.is_always(cell)
        {
            return Ok(());
        }
        let cost = pulls.read_cost(cell, position, row)?;
        pool.add_cost(self.arm, cost, cell, pull, row.number)
    }
}

pub struct FileReader<'p, 'a> {
    pub headings: Headings,
    pub name_column: Option<LogColumn>,
    pub rows_read: u64,
    pool: &'p mut ArmPool<'a>,
    requested: &'a Columns,
    pulls: PullReader<'a>,
    /// Finds an arm by the very bytes of its name, which is all that most rows need. It has `None`
    /// for an arm that is not selected.
    arm_by_cell: Spellings<Option<ArmInFile>>,
    /// The arms that have a pull in every row.
    arms_in_every_row: Vec<ArmInFile>,
    /// So many of the headings have been searched for the names of arms.
    headings_searched: usize,
    /// The headings that a bare `{arm}` does not stand for.
    not_arms: HashSet<String>,
    first_row: Option<RowNumber>,
    /// The latest row, if it has no name and its first cell is short and new.
    latest_labelled_row: Option<RowNumber>,
    latest_label: Vec<u8>,
}

impl<'p, 'a> FileReader<'p, 'a> {
    pub fn new(
        pool: &'p mut ArmPool<'a>,
        mut headings: Headings,
        usual_mark: DecimalMark,
        not_arms: HashSet<String>,
    ) -> Result<Self, LogError> {
        let requested = &pool.request.columns;
        let name_column = match &requested.name {
            Some(heading) => Some(headings.find(heading, LogArgument::Name)?),
            None => None,
        };
        Ok(Self {
            pulls: PullReader::new(requested, usual_mark, &mut headings)?,
            headings,
            name_column,
            rows_read: 0,
            pool,
            requested,
            arm_by_cell: Spellings::new(),
            arms_in_every_row: Vec::new(),
            headings_searched: 0,
            not_arms,
            first_row: None,
            latest_labelled_row: None,
            latest_label: Vec::new(),
        })
    }

    pub fn number_columns(&self) -> Vec<LogColumn> {
        self.pulls.columns().cloned().collect()
    }

    /// Takes up the arms of any headings that are new since the last call. They were met in `row`.
    #[inline]
    pub fn find_new_arms(&mut self, row: RowNumber) -> Result<(), LogError> {
        if self.name_column.is_some() || self.headings_searched == self.headings.list().len() {
            return Ok(());
        }
        let names = self.new_names();
        self.headings_searched = self.headings.list().len();
        for name in names {
            self.add_arm_of_every_row(&name, row)?;
        }
        Ok(())
    }

    fn new_names(&self) -> Vec<String> {
        if !self.requested.is_wide() {
            return match &self.pool.request.selection {
                Selection::Named(names) => names.clone(),
                Selection::All => Vec::new(),
            };
        }
        let template = &self.requested.reward.heading;
        let mut names = Vec::new();
        for heading in &self.headings.list()[self.headings_searched..] {
            if let Some(name) = template::arm_in(template, heading)
                && !self.not_arms.contains(heading)
                && !self.belongs_to_other_argument(heading)
            {
                names.push(name.to_string());
            }
        }
        names
    }

    /// Whether an argument that says more than that of the rewards asks for this column. So `{arm}`
    /// leaves `a_cost` to `{arm}_cost`, and `{arm}_score` keeps `a_score` from `{arm}`.
    fn belongs_to_other_argument(&self, heading: &str) -> bool {
        let reward = &self.requested.reward.heading;
        self.requested.headings().any(|(_, wanted)| {
            if template::is_template(wanted) {
                wanted.len() > reward.len() && template::arm_in(wanted, heading).is_some()
            } else {
                folded(wanted) == folded(heading)
            }
        })
    }

    fn add_arm_of_every_row(&mut self, spelling: &str, row: RowNumber) -> Result<(), LogError> {
        if self.arm_by_cell.get(spelling.as_bytes()).is_some() {
            return Ok(());
        }
        let found = self.find_arm(spelling, row)?;
        self.arm_by_cell.insert(spelling.as_bytes(), found);
        let Some(found) = found else { return Ok(()) };
        let column = self.pulls.reward_column(found.columns);
        if self.pool.request.selection == Selection::All && is_word_for_total(spelling) {
            let heading = &column.quoted_heading;
            let message = format!("column {heading} looks like a total over the arms, not an arm");
            let help = "delete the column, or take the arms one by one, with `arm NAME from`";
            return Err(LogError::new(Code::BadCell, message, help).about(LogArgument::Reward));
        }
        // In JSON Lines an arm may first appear in a late line, and was then blank in the others.
        if let Some(first_row) = self.first_row {
            if !self.requested.skips_blanks {
                return Err(column.blank_cell(first_row, b""));
            }
            self.pool.skip(found.arm, self.rows_read)?;
        }
        self.arms_in_every_row.push(found);
        Ok(())
    }

    #[inline(always)]
    pub fn add(&mut self, row: &Row) -> Result<(), LogError> {
        if let Some(column) = &self.name_column {
            let name = row.cell(column.index);
            match self.arm_by_cell.get(name) {
                Some(Some(found)) => found.add_pull(row, &mut self.pulls, self.pool)?,
                Some(None) => {}
                None => self.add_row_with_new_spelling(name, row)?,
            }
        } else {
            self.add_pull_of_every_arm(row)?;
        }
        self.rows_read += 1;
        Ok(())
    }

    fn add_pull_of_every_arm(&mut self, row: &Row) -> Result<(), LogError> {
        self.first_row.get_or_insert(row.number);
        for found in &self.arms_in_every_row {
            found.add_pull(row, &mut self.pulls, self.pool)?;
        }
        let label = row.cell(0);
        self.latest_labelled_row = None;
        if label.len() <= LONGEST_LABEL && label != self.latest_label {
            self.latest_labelled_row = Some(row.number);
            label.clone_into(&mut self.latest_label);
        }
        Ok(())
    }

    /// Adds a row whose name has bytes that we have not seen before, and may be that of a new arm.
    #[cold]
    fn add_row_with_new_spelling(&mut self, cell: &[u8], row: &Row) -> Result<(), LogError> {
        if cell.is_empty() {
            return self.check_may_lack_name(row);
        }
        let arms_before = self.pool.arms.len();
        let name = String::from_utf8_lossy(cell);
        let found = self.find_arm(&name, row.number)?;
        if self.pool.arms.len() > arms_before
            && self.pool.request.selection == Selection::All
            && let Some(error) = self.error_if_total(row)
        {
            if surely_labels_total(&name) {
                return Err(error);
            }
            self.pool.arms[arms_before].error_if_only_row = Some(Box::new(error));
        }
        if self.arm_by_cell.count() < MOST_REMEMBERED_SPELLINGS {
            self.arm_by_cell.insert(cell, found);
        }
        found.map_or(Ok(()), |found| {
            found.add_pull(row, &mut self.pulls, self.pool)
        })
    }

    /// A row with no name and no numbers is not a pull of any arm, so `blank = skip` passes it.
    fn check_may_lack_name(&self, row: &Row) -> Result<(), LogError> {
        let mut columns = self.pulls.columns();
        let has_no_numbers = columns.all(|column| number::is_blank(row.cell(column.index)));
        match &self.name_column {
            Some(_) if has_no_numbers && self.requested.skips_blanks => Ok(()),
            Some(column) => Err(column.blank_cell(row.number, b"")),
            None => Ok(()),
        }
    }

    /// Finds or creates the arm of this name, unless it is not selected.
    fn find_arm(&mut self, spelling: &str, row: RowNumber) -> Result<Option<ArmInFile>, LogError> {
        // Any bad bytes are decoded to the same character, which could merge different names.
        if is_garbled(spelling) {
            return Err(LogError {
                code: Code::UnreadableLog,
                argument: None,
                ..self.bad_name(spelling, row, "which is not UTF-8 text", SAVE_AS_UTF8)
            });
        }
        let name: String = spelling.trim().nfc().collect();
        let arm = match self.pool.look_up(&name) {
            Lookup::Known(arm) if self.pool.arms[arm].name == name => arm,
            Lookup::Known(other) => return Err(self.lookalike(&name, row, other)),
            Lookup::New => self.pool.create(&name, row)?,
            Lookup::NotSelected => return Ok(None),
        };
        let columns = self.pulls.columns_of(spelling, &mut self.headings)?;
        Ok(Some(ArmInFile { arm, columns }))
    }

    fn bad_name(&self, name: &str, row: RowNumber, complaint: &str, help: &str) -> LogError {
        if let Some(column) = &self.name_column {
            return column.bad_cell(row, name.as_bytes(), complaint, help);
        }
        let message = format!(
            "{row} has {} for `{PLACEHOLDER}`, {complaint}",
            quoted(name)
        );
        LogError::new(Code::BadCell, message, help).about(LogArgument::Reward)
    }

    fn lookalike(&self, name: &str, row: RowNumber, other: usize) -> LogError {
        let other = &self.pool.arms[other];
        let difference = if folded(name) == folded(&other.name) {
            "letter case, spacing or a final point"
        } else {
            "a stray quote or a terminal's colour codes"
        };
        let other_row = if other.first_place.file == self.pool.place(row).file {
            other.first_place.row.to_string()
        } else {
            self.pool.describe(other.first_place)
        };
        let other_name = quoted(&other.name);
        let complaint =
            format!("which differs from {other_name} in {other_row} only by {difference}");
        let help = "spell them alike if they are one arm, or rename one if they are two";
        self.bad_name(name, row, &complaint, help)
    }

    /// Looks for the label of a total where spreadsheets put it: as the name, or in the first cell.
    fn error_if_total(&self, row: &Row) -> Option<LogError> {
        let name_index = self.name_column.as_ref().map_or(0, |column| column.index);
        let mut cells = [row.cell(name_index), row.cell(0)].into_iter();
        let label = cells.find(|cell| may_label_total(cell))?;
        Some(labelled_as_total(row.number, label))
    }

    /// Recognises a row that is not a pull at all. Such a row fails on one of its cells, but the
    /// user is better told what the whole row is.
    #[cold]
    pub fn error_for_whole_row(&self, row: &Row) -> Option<LogError> {
        let repeats = |column: &LogColumn| quoted(row.cell(column.index)) == column.quoted_heading;
        let mut used = self.name_column.iter().chain(self.pulls.columns());
        if used.all(repeats) {
            return Some(LogError::new(
                Code::BadCell,
                format!("{} repeats the header", row.number),
                "delete the row, or keep the files apart and pool them with a pattern such as \"logs/*.csv\"",
            ));
        }
        let Some(name_column) = &self.name_column else {
            return self
                .error_if_total(row)
                .filter(|_| row.cell(0).len() <= LONGEST_LABEL);
        };
        if let Some(Some(found)) = self.arm_by_cell.get(row.cell(name_column.index))
            && self.pool.arms[found.arm].first_place < self.pool.place(row.number)
        {
            // Earlier rows of this name were pulls, so this one is too.
            return None;
        }
        self.error_if_total(row)
    }

    /// Whether the file has any column that the heading of the rewards stands for.
    pub fn has_rewards(&self) -> bool {
        !self.requested.is_wide() || self.arm_by_cell.count() > 0
    }

    /// Makes the checks that need the whole file.
    pub fn finish(self) -> Result<(), LogError> {
        if let Some(row) = self.latest_labelled_row
            && may_label_total(&self.latest_label)
        {
            return Err(labelled_as_total(row, &self.latest_label));
        }
        self.pulls.check_decimal_marks()
    }
}

fn labelled_as_total(row: RowNumber, label: &[u8]) -> LogError {
    let label = quoted(label);
    LogError::new(
        Code::BadCell,
        format!("{row} is labelled {label}, so it looks like a total, not a pull"),
        "delete the row, or change the label if it is a pull",
    )
}
