//! Fits a table to a page of fixed width.
//!
//! A table that is too wide has its headings wrapped first, and then its text. If that is not
//! enough, it is split into *parts*, which each repeat the *key columns* that say which row is
//! which.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use unicode_width::UnicodeWidthStr;

use super::prose::wrap;
use super::shown_table::ShownColumn;
use crate::report::figure::{Cell, Table};

/// The number of blanks between two columns.
pub const COLUMN_GAP: usize = 2;
/// Text that is no wider than this never wraps.
const NARROWEST_TEXT: usize = 12;
/// A word that is wider than this may be broken.
const WIDEST_WORD: usize = 30;
const MOST_KEY_COLUMNS: usize = 8;

/// A column with the width that it was given.
#[derive(Clone, Copy)]
pub struct FittedColumn<'a> {
    pub column: &'a ShownColumn,
    width: usize,
    /// The width that it needs once its heading is wrapped.
    width_with_wrapped_heading: usize,
    /// The width that it needs once its text is wrapped too.
    least_width: usize,
}

/// Fits the columns to the page, as one part if possible and otherwise as several.
pub fn fit_to_page<'a>(
    table: &Table,
    columns: &'a [ShownColumn],
    page_width: usize,
) -> Vec<Vec<FittedColumn<'a>>> {
    let fitted: Vec<FittedColumn> = columns.iter().map(FittedColumn::new).collect();
    if fitted.is_empty() {
        return Vec::new();
    }
    if least_width(&fitted) <= page_width {
        return vec![narrow_to_fit(fitted, page_width)];
    }

    let most_for_keys = page_width * 3 / 5;
    let mut key_count = count_key_columns(table, columns);
    while least_width(&fitted[..key_count]) > most_for_keys {
        key_count -= 1;
    }
    let (keys, values) = fitted.split_at(key_count);
    let room_for_keys = capped_width(keys, WIDEST_WORD).min(most_for_keys);
    let room_for_values = page_width - room_for_keys - COLUMN_GAP;

    let mut parts = Vec::new();
    for group in even_groups(values, room_for_values) {
        parts.push(narrow_to_fit([keys, group].concat(), page_width));
    }
    parts
}

/// Wraps each column's heading into equally many lines, with the blank ones on top.
pub fn heading_lines(part: &[FittedColumn]) -> Vec<Vec<String>> {
    let lines_of = |fitted: &FittedColumn| wrap(&fitted.column.heading, fitted.width);
    level_at_bottom(part.iter().map(lines_of).collect())
}

/// Gives the headings equally many lines, by putting blank ones on top.
pub fn level_at_bottom(mut headings: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let height = headings.iter().map(Vec::len).max().unwrap_or(0);
    for lines in &mut headings {
        while lines.len() < height {
            lines.insert(0, String::new());
        }
    }
    headings
}

/// Turns the lines of each cell of a row into the cells of each line. The row is as tall as its
/// tallest cell.
pub fn side_by_side(cells: &[Vec<String>]) -> impl Iterator<Item = impl Iterator<Item = &str>> {
    let height = cells.iter().map(Vec::len).max().unwrap_or(0);
    (0..height).map(|index| {
        cells
            .iter()
            .map(move |lines| lines.get(index).map_or("", String::as_str))
    })
}

impl<'a> FittedColumn<'a> {
    /// Measures `column`, and gives it the width at which nothing wraps.
    fn new(column: &'a ShownColumn) -> Self {
        let widest_cell = column.width().max(1);
        let widest_word = column.widest_word.max(NARROWEST_TEXT);
        let wrapped_cells = if column.is_numeric() {
            widest_cell
        } else {
            widest_cell.min(widest_word).min(WIDEST_WORD)
        };
        let wrapped_heading = width_on_two_lines(&column.heading).min(WIDEST_WORD);
        Self {
            column,
            width: widest_cell.max(column.heading.width()),
            width_with_wrapped_heading: widest_cell.max(wrapped_heading),
            least_width: wrapped_cells.max(wrapped_heading),
        }
    }

    /// Wraps one cell to the column's width.
    pub fn lines(&self, row: &[Cell]) -> Vec<String> {
        let cell = self.column.padded(row);
        if cell.width() <= self.width {
            vec![cell]
        } else {
            wrap(&cell, self.width)
        }
    }

    /// Finds the widest line of any cell. Wrapped text may fall short of the width that it was
    /// given.
    pub fn widest_line(&self, table: &Table) -> usize {
        if self.column.width() <= self.width {
            return self.column.width();
        }
        let lines = table.rows.iter().flat_map(|row| self.lines(&row));
        lines.map(|line| line.width()).max().unwrap_or(0)
    }

    /// The width with the heading wrapped, and the text wrapped to `cap` as far as it can be.
    fn capped_width(&self, cap: usize) -> usize {
        let capped = self.width_with_wrapped_heading.min(cap);
        capped.max(self.least_width)
    }
}

/// Finds the width of `heading` when it is broken at the best of its spaces.
fn width_on_two_lines(heading: &str) -> usize {
    let mut narrowest = heading.width();
    // A first line with more spaces than this is too wide to matter.
    for (space, _) in heading.match_indices(' ').take(WIDEST_WORD) {
        let first_line = &heading[..space];
        let second_line = &heading[space + 1..];
        narrowest = narrowest.min(first_line.width().max(second_line.width()));
    }
    narrowest
}

/// Adds up the widths of neighbouring columns and of the gaps between them.
fn total_width(widths: impl Iterator<Item = usize>) -> usize {
    let with_gap_after_each: usize = widths.map(|width| width + COLUMN_GAP).sum();
    with_gap_after_each.saturating_sub(COLUMN_GAP)
}

fn least_width(columns: &[FittedColumn]) -> usize {
    total_width(columns.iter().map(|fitted| fitted.least_width))
}

fn capped_width(columns: &[FittedColumn], cap: usize) -> usize {
    total_width(columns.iter().map(|fitted| fitted.capped_width(cap)))
}

/// Wraps the headings if the part is too wide, and then the widest text until the part fits.
fn narrow_to_fit(mut part: Vec<FittedColumn>, page_width: usize) -> Vec<FittedColumn> {
    if total_width(part.iter().map(|fitted| fitted.width)) <= page_width {
        return part;
    }
    let mut cap = page_width;
    while cap > 0 && capped_width(&part, cap) > page_width {
        cap -= 1;
    }
    for fitted in &mut part {
        fitted.width = fitted.capped_width(cap);
    }
    part
}

/// Counts the fewest leading columns that tell the rows apart, stopping short of the results.
fn count_key_columns(table: &Table, columns: &[ShownColumn]) -> usize {
    let before_results = columns.iter().take_while(|column| !column.holds_results);
    let most = before_results.count().clamp(1, MOST_KEY_COLUMNS);
    let enough = (1..most).find(|&count| rows_are_distinct(table, &columns[..count]));
    enough.unwrap_or(most)
}

/// Only a hash of each row is kept, as there may be millions. If two collide, the parts of the
/// table merely repeat more columns than they need.
fn rows_are_distinct(table: &Table, columns: &[ShownColumn]) -> bool {
    let mut seen = HashSet::new();
    for row in table.rows.iter() {
        let mut hasher = DefaultHasher::new();
        for column in columns {
            column.cell(&row).hash(&mut hasher);
        }
        if !seen.insert(hasher.finish()) {
            return false;
        }
    }
    true
}

/// Splits the columns into the fewest groups that each fit in `room`, all about equally wide.
fn even_groups<'a, 'b>(
    columns: &'a [FittedColumn<'b>],
    room: usize,
) -> Vec<&'a [FittedColumn<'b>]> {
    let fullest = fullest_groups(columns, room);
    // The least room that needs no further group evens the groups out.
    for less_room in 1..room {
        let groups = fullest_groups(columns, less_room);
        if groups.len() == fullest.len() {
            return groups;
        }
    }
    fullest
}

/// Splits the columns from the left, taking as many at a time as fit in `room` and at least one.
fn fullest_groups<'a, 'b>(
    mut columns: &'a [FittedColumn<'b>],
    room: usize,
) -> Vec<&'a [FittedColumn<'b>]> {
    let mut groups = Vec::new();
    while !columns.is_empty() {
        let mut count = 1;
        while count < columns.len() && least_width(&columns[..=count]) <= room {
            count += 1;
        }
        let (group, rest) = columns.split_at(count);
        groups.push(group);
        columns = rest;
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::super::doubt::Marks;
    use super::super::samples::{table, words};
    use super::super::shown_table::ShownTable;
    use super::*;

    #[test]
    fn headings_wrap_before_text_does() {
        let row = vec![words("a label of twenty-six long"), Cell::Count(1)];
        let table = table(&["policy", "found optimum"], vec![row.clone()]).table;
        let shown = ShownTable::measure(&table, Marks::PLAIN_TEXT).columns;
        let fitted = |page| fit_to_page(&table, &shown, page).remove(0);
        assert_eq!(heading_lines(&fitted(41)), [["policy"], ["found optimum"]]);
        assert_eq!(
            heading_lines(&fitted(40)),
            [["", "policy"], ["found", "optimum"]]
        );
        assert_eq!(fitted(35)[0].lines(&row).len(), 1);
        assert_eq!(fitted(34)[0].lines(&row), ["a label of twenty-six", "long"]);
    }

    #[test]
    fn a_split_table_has_even_parts_that_repeat_what_names_a_row() {
        let row = |policy| {
            [
                vec![Cell::Count(1), words(policy)],
                vec![Cell::Count(10_000_000); 4],
            ]
            .concat()
        };
        let table = table(&["v", "p", "a", "b", "c", "d"], vec![row("x"), row("y")]).table;
        let shown = ShownTable::measure(&table, Marks::PLAIN_TEXT).columns;
        let headings: Vec<_> = fit_to_page(&table, &shown, 45)
            .iter()
            .map(|part| heading_lines(part).concat())
            .collect();
        assert_eq!(headings, [["v", "p", "a", "b"], ["v", "p", "c", "d"]]);
    }
}
