//! Writes figures as one tidy CSV table, at full precision.

use std::collections::HashMap;
use std::io::{self, Write};

use super::unique_keys::UniqueKeys;
use crate::report::figure::{Cell, Document, Extras, Table};
use crate::text::printable;

/// The columns of all the figures' tables, in the order of their first appearance.
struct Header {
    /// Whether the first column says which report a row is from.
    has_report_column: bool,
    names: Vec<String>,
    positions: HashMap<String, usize>,
}

/// The positions in a record that one column of a table fills.
struct FieldPositions {
    value: usize,
    se: Option<usize>,
    shaky: Option<usize>,
}

pub fn write_table(out: &mut dyn Write, document: &Document) -> io::Result<()> {
    let mut header = Header {
        has_report_column: document.figures.iter().nth(1).is_some(),
        names: Vec::new(),
        positions: HashMap::new(),
    };
    let mut positions_by_figure = Vec::new();
    for figure in document.figures.iter() {
        positions_by_figure.push(header.add_columns(&figure.table));
    }

    let mut writer = csv::Writer::from_writer(out);
    write_record(&mut writer, &header.names)?;
    let mut report_names = UniqueKeys::default();
    for (figure, positions) in document.figures.iter().zip(positions_by_figure) {
        let mut blank_record = vec![String::new(); header.names.len()];
        if header.has_report_column {
            blank_record[0] = report_names.claim(figure.kind);
        }
        for row in figure.table.rows.iter() {
            let mut record = blank_record.clone();
            fill_record(&mut record, &row, &positions);
            write_record(&mut writer, &record)?;
        }
    }
    writer.flush()
}

/// Writes rows as they come, for a table that cannot be read twice.
pub struct CsvRows<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> CsvRows<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    pub fn write(&mut self, row: &[Cell]) -> io::Result<()> {
        let record: Vec<String> = row.iter().map(field).collect();
        write_record(&mut self.0, &record)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The error keeps its kind, by which the caller tells a closed pipe from a full disk.
fn write_record(writer: &mut csv::Writer<&mut dyn Write>, record: &[String]) -> io::Result<()> {
    match writer.write_record(record).map_err(csv::Error::into_kind) {
        Ok(()) => Ok(()),
        Err(csv::ErrorKind::Io(error)) => Err(error),
        Err(_) => unreachable!("every record is as long as the header"),
    }
}

fn fill_record(record: &mut [String], row: &[Cell], positions: &[FieldPositions]) {
    for (cell, positions) in row.iter().zip(positions) {
        record[positions.value] = field(cell);
        let (se, shaky) = match cell {
            Cell::Estimate(estimate) | Cell::Mean(estimate) => (estimate.se, estimate.shaky),
            Cell::Simulated(simulated) => (None, simulated.shaky),
            _ => continue,
        };
        if let Some(position) = positions.se {
            record[position] = se.map(number).unwrap_or_default();
        }
        if let Some(position) = positions.shaky {
            record[position] = if shaky { "yes" } else { "no" }.into();
        }
    }
}

impl Header {
    /// Adds the columns of `table` that the header lacks, and says where each of its columns goes.
    fn add_columns(&mut self, table: &Table) -> Vec<FieldPositions> {
        let mut keys = UniqueKeys::default();
        if self.has_report_column {
            self.find_or_add(keys.claim("report"));
        }
        let mut positions = Vec::new();
        for (column, extras) in table.columns.iter().zip(table.extras()) {
            let key = keys.claim(&escape_formula(&column.key));
            let value = self.find_or_add(key.clone());
            let mut fields = FieldPositions {
                value,
                se: None,
                shaky: None,
            };
            if extras == Extras::ErrorAndDoubt {
                fields.se = Some(self.find_or_add(keys.claim(&format!("{key}_se"))));
            }
            if extras != Extras::None {
                fields.shaky = Some(self.find_or_add(keys.claim(&format!("{key}_shaky"))));
            }
            positions.push(fields);
        }
        positions
    }

    fn find_or_add(&mut self, name: String) -> usize {
        if let Some(&position) = self.positions.get(&name) {
            return position;
        }
        let position = self.names.len();
        self.names.push(name.clone());
        self.positions.insert(name, position);
        position
    }
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => escape_formula(text),
        Cell::Count(count) | Cell::Range(count, _) => count.to_string(),
        Cell::Number(value) | Cell::Share(value) => number(*value),
        Cell::LargeCount(count) => number(*count as f64),
        Cell::Exact(exact) => number(exact.to_f64()),
        Cell::Estimate(estimate) | Cell::Mean(estimate) => number(estimate.mean),
        Cell::Simulated(simulated) => number(simulated.value),
        Cell::Best(cell) => field(cell),
        Cell::Missing => String::new(),
    }
}

fn number(value: f64) -> String {
    if value.is_nan() {
        return String::new();
    }
    // Adding zero turns -0 into 0. Unlike `Display`, `Debug` gives a very large or small number an
    // exponent.
    let text = format!("{:?}", value + 0.0);
    text.trim_end_matches(".0").into()
}

/// Puts an apostrophe before `text` if a spreadsheet would take it for a formula.
fn escape_formula(text: &str) -> String {
    const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let text = printable(text);
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::{self, estimate, regrets, words};
    use super::*;
    use crate::model::{Fraction, Number};
    use crate::report::figure::Figure;

    fn table(figures: &[Figure<'static>]) -> String {
        samples::written(write_table, figures, None)
    }

    #[test]
    fn numbers_keep_every_digit_and_formulas_become_text() {
        let third = Cell::Exact(Number::Exact(Fraction::ONE / Fraction::from(3)));
        let rows = vec![
            vec![words("=1+1"), third],
            vec![words("a,b"), Cell::Number(-2.9e-50)],
            vec![words(" -x"), Cell::Missing],
            vec![words("ten"), Cell::Number(10.0)],
        ];
        let expected = "'@arm,cost\n'=1+1,0.3333333333333333\n\"a,b\",-2.9e-50\n' -x,\nten,10\n";
        assert_eq!(table(&[samples::table(&["@arm", "cost"], rows)]), expected);
    }

    #[test]
    fn several_figures_share_one_header_without_collisions() {
        let row = vec![Cell::Count(1), estimate(2.0, 0.5), Cell::Count(3)];
        let other = samples::table(&["report", "regret", "regret_se"], vec![row]);
        let expected = "\
report,policy,regret,regret_se,regret_shaky,report_2,regret_se_2
growth,greedy,1306.1,16.2,no,,
growth,sbp,4.5,0.1,no,,
growth_2,,2,0.5,no,1,3
";
        assert_eq!(table(&[regrets(), other]), expected);
    }
}
