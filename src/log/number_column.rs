//! Reads a column of numbers, and holds all its cells to one decimal mark.

use super::error::{LogArgument, LogError, quoted};
use super::headings::LogColumn;
use super::number::{self, DecimalMark};
use super::row::RowNumber;
use crate::model::MAX_SIZE;

pub struct NumberColumn {
    pub column: LogColumn,
    /// In a column of counts, the mark that separates thousands wherever it could.
    thousands_mark: Option<DecimalMark>,
    /// The first cell that had a decimal mark, which the later ones must agree with.
    first_marked_cell: Option<MarkedCell>,
    /// That cell's mark, once some cell has shown that it does not separate thousands.
    proven_mark: Option<DecimalMark>,
    /// The latest cell as a plain number. It is kept so that no cell needs an allocation.
    plain: Vec<u8>,
}

struct MarkedCell {
    mark: DecimalMark,
    row: RowNumber,
    text: Vec<u8>,
}

impl NumberColumn {
    pub fn new(column: LogColumn, thousands_mark: Option<DecimalMark>) -> Self {
        Self {
            column,
            thousands_mark,
            first_marked_cell: None,
            proven_mark: None,
            plain: Vec::new(),
        }
    }

    pub fn proven_mark(&self) -> Option<DecimalMark> {
        self.proven_mark
    }

    #[inline(always)]
    pub fn read(&mut self, cell: &[u8], row: RowNumber) -> Result<f64, LogError> {
        match number::short_decimal(cell) {
            Some((value, has_point))
                if self.proven_mark == Some(DecimalMark::Point) || !has_point =>
            {
                Ok(value)
            }
            _ => self.read_longer(cell, row),
        }
    }

    #[inline(always)]
    fn read_longer(&mut self, cell: &[u8], row: RowNumber) -> Result<f64, LogError> {
        // Most cells are plain already, and can tell us nothing new about the decimal mark.
        let may_be_read_as_plain = self.proven_mark == Some(DecimalMark::Point)
            || cell
                .iter()
                .all(|&byte| DecimalMark::from_byte(byte).is_none());
        let value = if may_be_read_as_plain
            && let Ok(value) = fast_float2::parse(cell)
            && is_within_limits(value, cell)
        {
            value
        } else {
            self.read_any_spelling(cell, row)?
        };
        // Adding zero turns -0 into 0.
        Ok(value + 0.0)
    }

    fn read_any_spelling(&mut self, cell: &[u8], row: RowNumber) -> Result<f64, LogError> {
        if self.column.argument == LogArgument::Reward
            && let Some(value) = number::truth_value(cell)
        {
            return Ok(value);
        }
        let mark = number::make_plain(cell, &mut self.plain);
        let value = fast_float2::parse(&self.plain).unwrap_or(f64::NAN);
        if !is_within_limits(value, &self.plain) {
            return Err(self.bad_number(value, cell, row));
        }
        if let Some(mark) = mark
            && Some(mark) == self.thousands_mark
            && self.proven_mark != Some(mark)
            && number::is_ambiguous(&self.plain)
        {
            self.check_mark_agrees(mark.other(), cell, row)?;
            return Ok(number::as_thousands(value));
        }
        if let Some(mark) = mark
            && self.proven_mark != Some(mark)
        {
            self.check_mark_agrees(mark, cell, row)?;
            if !number::is_ambiguous(&self.plain) {
                self.proven_mark = Some(mark);
            }
        }
        Ok(value)
    }

    fn check_mark_agrees(
        &mut self,
        mark: DecimalMark,
        cell: &[u8],
        row: RowNumber,
    ) -> Result<(), LogError> {
        let first = self.first_marked_cell.get_or_insert_with(|| MarkedCell {
            mark,
            row,
            text: cell.to_vec(),
        });
        if first.mark == mark {
            return Ok(());
        }
        let complaint = format!(
            "but {} has {}: the column mixes points and commas",
            first.row,
            quoted(&first.text)
        );
        let help = "write the whole column with one decimal mark and no thousands separators";
        Err(self.column.bad_cell(row, cell, &complaint, help))
    }

    /// Refuses a column in which every mark could separate thousands, unless it was read as the
    /// mark that is `proven` by another column, or else the `usual` one, would have it.
    pub fn check_mark_is_certain(
        &self,
        proven: Option<DecimalMark>,
        usual: DecimalMark,
    ) -> Result<(), LogError> {
        let Some(first) = &self.first_marked_cell else {
            return Ok(());
        };
        // A comma is never taken for a decimal mark on trust, except where that makes a count whole.
        let is_trusted = usual == DecimalMark::Point || self.thousands_mark.is_some();
        let expected = proven.or(is_trusted.then_some(usual));
        if self.proven_mark.is_some() || expected == Some(first.mark) {
            return Ok(());
        }
        let mark = if first.text.contains(&b',') {
            "comma"
        } else {
            "point"
        };
        let complaint = format!("where the {mark} may mark either decimals or thousands");
        let with_four_decimals = quoted([first.text.as_slice(), b"0"].concat());
        let help = format!(
            "remove thousands separators; if these are decimals, \
             write this one as {with_four_decimals}"
        );
        Err(self
            .column
            .bad_cell(first.row, &first.text, &complaint, &help))
    }

    #[cold]
    fn bad_number(&self, value: f64, cell: &[u8], row: RowNumber) -> LogError {
        let column = &self.column;
        if number::is_blank(cell) {
            column.blank_cell(row, cell)
        } else if value.is_nan() {
            let help = "write a plain number such as 0.25, with no unit, or delete the row";
            column.bad_cell(row, cell, "which is not a number", help)
        } else if value.abs() > MAX_SIZE {
            let help = "correct the value, or delete the row";
            column.bad_cell(row, cell, "which is beyond the limit of ±1e100", help)
        } else {
            let complaint = "which has too many digits or too extreme an exponent";
            column.bad_cell(row, cell, complaint, "round the value")
        }
    }
}

#[inline(always)]
fn is_within_limits(value: f64, plain: &[u8]) -> bool {
    // A shorter number cannot have an extreme exponent. Its length is tested before its value,
    // since the processor could not predict a branch on the value in a column of zeros and ones.
    const SHORTEST_EXTREME_ZERO: usize = "0e999".len();
    value.abs() <= MAX_SIZE
        && plain.len() <= number::MAX_LENGTH
        && (plain.len() < SHORTEST_EXTREME_ZERO || value != 0.0 || number::is_true_zero(plain))
}
