//! Picks the wanted values out of one JSON object, as the cells of a row.
//!
//! A value's heading is its path: the keys, and the positions in lists, that lead to it, joined by
//! points. A cell keeps the text of its value, so numbers are read as those of CSV are.

use std::fmt::{self, Write};
use std::ops::Range;

use foldhash::HashMap;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::headings::Headings;
use super::row::{Row, RowNumber};
use super::template;

// Values beyond these are passed over, which keeps the work in proportion to a line's length.
const MAX_PATH_BYTES: usize = 512;
const MAX_DEPTH: usize = 16;

/// Keys may differ in every line, so the memory of them needs a bound.
const MOST_REMEMBERED_PATHS: usize = 1 << 16;

/// What is done with the value at some path.
#[derive(Clone, Copy)]
enum Treatment {
    PassOver,
    /// It may have wanted values inside it.
    LookInside,
    /// It is a cell of the column with this index.
    Keep(usize),
    /// It makes a new column, unless it turns out to be an object or a list.
    KeepIfPlain,
}

pub struct JsonCells<'a> {
    wanted: &'a [&'a str],
    treatments: HashMap<Box<str>, Treatment>,
    /// The path of the value that is being read.
    path: String,
    depth: usize,
    text: Vec<u8>,
    /// Where each column's cell is in `text`.
    cell_ranges: Vec<Range<usize>>,
    /// The columns that have a cell in this row. They may be few of many.
    filled_columns: Vec<usize>,
}

impl<'a> JsonCells<'a> {
    pub fn new(wanted: &'a [&'a str]) -> Self {
        Self {
            wanted,
            treatments: HashMap::default(),
            path: String::new(),
            depth: 0,
            text: Vec::new(),
            cell_ranges: Vec::new(),
            filled_columns: Vec::new(),
        }
    }

    /// Replaces the cells with those of `object`.
    pub fn read(&mut self, object: &str, headings: &mut Headings) -> serde_json::Result<()> {
        for column in self.filled_columns.drain(..) {
            self.cell_ranges[column] = 0..0;
        }
        self.text.clear();
        self.path.clear();
        self.depth = 0;
        let cells = self;
        Walker { cells, headings }.walk(object)
    }

    pub fn row(&self, number: RowNumber) -> Row<'_> {
        Row {
            number,
            spans_lines: false,
            misquoted_cell: None,
            text: &self.text,
            cell_ranges: &self.cell_ranges,
        }
    }

    fn keep(&mut self, column: usize, value: &str) {
        let start = self.text.len();
        if let Some(string) = value.strip_prefix('"') {
            if string.contains('\\')
                && let Ok(unescaped) = serde_json::from_str::<String>(value)
            {
                self.text.extend(unescaped.as_bytes());
            } else {
                self.text.extend(&string.as_bytes()[..string.len() - 1]);
            }
        } else if value != "null" {
            self.text.extend(value.as_bytes());
        }
        if column >= self.cell_ranges.len() {
            self.cell_ranges.resize(column + 1, 0..0);
        }
        self.cell_ranges[column] = start..self.text.len();
        self.filled_columns.push(column);
    }

    #[inline]
    fn treatment(&mut self, headings: &Headings) -> Treatment {
        if self.path.len() > MAX_PATH_BYTES || self.depth > MAX_DEPTH {
            return Treatment::PassOver;
        }
        match self.treatments.get(self.path.as_str()) {
            Some(&treatment) => treatment,
            None => self.treatment_of_new_path(headings),
        }
    }

    #[cold]
    fn treatment_of_new_path(&mut self, headings: &Headings) -> Treatment {
        let path = &self.path;
        let start = format!("{path}.");
        let is_match = |wanted: &&str| template::matches_exactly(wanted, path);
        let may_be_inside = |wanted: &&str| template::may_start_with(wanted, &start);
        let treatment = if let Some(column) = headings.index_of(path) {
            Treatment::Keep(column)
        } else if self.wanted.iter().any(is_match) {
            Treatment::KeepIfPlain
        } else if self.wanted.iter().any(may_be_inside) {
            Treatment::LookInside
        } else {
            Treatment::PassOver
        };
        if self.treatments.len() < MOST_REMEMBERED_PATHS {
            self.treatments.insert(path.as_str().into(), treatment);
        }
        treatment
    }
}

/// Goes through the values of one line, as the library parses them.
struct Walker<'w, 'a> {
    cells: &'w mut JsonCells<'a>,
    headings: &'w mut Headings,
}

impl Walker<'_, '_> {
    fn walk(&mut self, text: &str) -> serde_json::Result<()> {
        let mut parser = serde_json::Deserializer::from_str(text);
        parser.deserialize_any(self)?;
        parser.end()
    }

    /// Starts the paths of the values inside the present one, and returns the length of that start.
    fn enter(&mut self) -> usize {
        if self.cells.depth > 0 {
            self.cells.path.push('.');
        }
        self.cells.depth += 1;
        self.cells.path.len()
    }

    fn add_column(&mut self) -> usize {
        let path = self.cells.path.as_str();
        self.cells.treatments.remove(path);
        let known = self.headings.index_of(path);
        known.unwrap_or_else(|| self.headings.add(path))
    }
}

/// Reads the value at the present path.
impl<'de> DeserializeSeed<'de> for &mut Walker<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        let column = match self.cells.treatment(self.headings) {
            Treatment::PassOver => return parser.deserialize_ignored_any(IgnoredAny).map(drop),
            Treatment::LookInside => return parser.deserialize_any(self),
            Treatment::Keep(column) => Some(column),
            Treatment::KeepIfPlain => None,
        };
        let value: &RawValue = de::Deserialize::deserialize(parser)?;
        let value = value.get();
        if let Some(column) = column {
            self.cells.keep(column, value);
        }
        if value.starts_with(['{', '[']) {
            return self.walk(value).map_err(de::Error::custom);
        }
        if column.is_none() {
            let column = self.add_column();
            self.cells.keep(column, value);
        }
        Ok(())
    }
}

/// Looks inside an object or a list. Any other value has nothing inside.
impl<'de> Visitor<'de> for &mut Walker<'_, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let start = self.enter();
        while entries
            .next_key_seed(KeyAfter(&mut self.cells.path))?
            .is_some()
        {
            entries.next_value_seed(&mut *self)?;
            self.cells.path.truncate(start);
        }
        self.cells.depth -= 1;
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let start = self.enter();
        for position in 0usize.. {
            self.cells.path.truncate(start);
            write!(self.cells.path, "{position}").expect("a string takes any text");
            if items.next_element_seed(&mut *self)?.is_none() {
                break;
            }
        }
        self.cells.depth -= 1;
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_str<E>(self, _: &str) -> Result<(), E> {
        Ok(())
    }
}

/// Reads a key onto the end of a path, so that no key needs an allocation.
struct KeyAfter<'p>(&'p mut String);

impl<'de> DeserializeSeed<'de> for KeyAfter<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyAfter<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<(), E> {
        self.0.push_str(key);
        Ok(())
    }
}
