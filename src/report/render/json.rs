//! Writes figures as JSON, and any JSON as text that is safe to print on a terminal.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::doubt::{DoubtMark, Legend};
use super::unique_keys::UniqueKeys;
use crate::report::figure::{Cell, Extras, Figure, Table};
use crate::report::lazy::Lazy;
use crate::text::is_unprintable;

/// A list of figures.
pub struct FiguresJson<'a>(pub Lazy<'a, Figure<'a>>);

impl Serialize for FiguresJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(FigureJson::new))
    }
}

#[derive(Serialize)]
pub struct FigureJson<'a> {
    report: &'static str,
    heading: String,
    rows: RowsJson<'a>,
    facts: Vec<String>,
    notes: Vec<String>,
}

impl<'a> FigureJson<'a> {
    pub fn new(figure: Figure<'a>) -> Self {
        Self {
            report: figure.kind,
            heading: figure.heading,
            rows: RowsJson(figure.table),
            facts: figure.facts,
            notes: Legend::new(DoubtMark::Tilde).after(&figure.notes),
        }
    }
}

/// A list with an object for each row, which has a key for each column.
struct RowsJson<'a>(Table<'a>);

impl Serialize for RowsJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Table { columns, rows } = &self.0;
        let mut unique_keys = UniqueKeys::default();
        let mut keys = Vec::new();
        for (column, extras) in columns.iter().zip(self.0.extras()) {
            let value = unique_keys.claim(&column.key);
            let mut shaky = None;
            if extras == Extras::Doubt {
                shaky = Some(unique_keys.claim(&format!("{value}_shaky")));
            }
            keys.push(ColumnKeys { value, shaky });
        }
        serializer.collect_seq(rows.iter().map(|cells| RowJson { keys: &keys, cells }))
    }
}

struct ColumnKeys {
    value: String,
    /// An estimate holds its own doubt. A plain number needs a key beside it.
    shaky: Option<String>,
}

struct RowJson<'a> {
    keys: &'a [ColumnKeys],
    cells: Vec<Cell>,
}

impl Serialize for RowJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        for (keys, cell) in self.keys.iter().zip(&self.cells) {
            object.serialize_entry(&keys.value, &CellJson(cell))?;
            if let Some(key) = &keys.shaky {
                let shaky = matches!(cell, Cell::Simulated(number) if number.shaky);
                object.serialize_entry(key, &shaky)?;
            }
        }
        object.end()
    }
}

struct CellJson<'a>(&'a Cell);

impl Serialize for CellJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // serde_json turns a number that is not finite into null. Adding zero turns -0 into 0.
        match self.0 {
            Cell::Text(text) => text.serialize(serializer),
            Cell::Count(count) | Cell::Range(count, _) => count.serialize(serializer),
            Cell::LargeCount(count) => (*count as f64).serialize(serializer),
            Cell::Number(value) | Cell::Share(value) => (value + 0.0).serialize(serializer),
            Cell::Exact(number) => (number.to_f64() + 0.0).serialize(serializer),
            Cell::Estimate(estimate) | Cell::Mean(estimate) => estimate.serialize(serializer),
            Cell::Simulated(number) => (number.value + 0.0).serialize(serializer),
            Cell::Best(cell) => CellJson(cell).serialize(serializer),
            Cell::Missing => serializer.serialize_none(),
        }
    }
}

/// Writes `json` with indentation, and with every unprintable character as an escape.
pub fn write_json(out: &mut dyn Write, json: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(&mut *out), json)?;
    writeln!(out)
}

/// Escapes the unprintable characters that serde_json leaves alone.
struct Escaping<'a>(&'a mut dyn Write);

impl Write for Escaping<'_> {
    /// serde_json writes whole characters at a time.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // It has already escaped the control characters that come before this one.
        const DELETE: u8 = 0x7f;
        if bytes.iter().all(|&byte| byte < DELETE) {
            return self.0.write(bytes);
        }
        for character in str::from_utf8(bytes).map_err(io::Error::other)?.chars() {
            if is_unprintable(character) {
                write!(self.0, "\\u{:04x}", u32::from(character))?;
            } else {
                write!(self.0, "{character}")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::samples::{estimate, table, words};
    use super::*;

    #[test]
    fn colliding_keys_stay_apart_and_nan_is_null() {
        let row = vec![words("x"), Cell::Number(f64::NAN), estimate(1.5, 0.25)];
        let figure = FigureJson::new(table(&["a", "a", "a"], vec![row]));
        let estimate = json!({ "mean": 1.5, "se": 0.25, "shaky": false });
        let rows = json!([{ "a": "x", "a_2": null, "a_3": estimate }]);
        let expected = json!({ "report": "growth", "heading": "Growth", "rows": rows, "facts": [], "notes": [] });
        assert_eq!(serde_json::to_value(figure).unwrap(), expected);
    }
}
