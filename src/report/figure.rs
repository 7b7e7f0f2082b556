//! What a report shows, as data that every format can draw.

use super::lazy::Lazy;
use crate::model::Number;
use crate::simulation::Estimate;

/// Everything that is written to one place.
pub struct Document<'a> {
    pub title: Option<&'a str>,
    /// The scenario's text, which a web page carries along.
    pub source: &'a str,
    pub figures: Lazy<'a, Figure<'a>>,
}

/// One report: a table, or a chart of that table's numbers.
#[derive(Clone)]
pub struct Figure<'a> {
    /// The kind of report, such as `comparison`.
    pub kind: &'static str,
    pub heading: String,
    /// The table for programs. It is tidy, with a row for each observation.
    pub table: Table<'a>,
    /// The same numbers laid out for people, where that differs.
    pub wide: Option<Table<'a>>,
    /// Formats that can draw show this in place of the table.
    pub chart: Option<Chart<'a>>,
    /// Whether it is meant to be pasted into a paper, so that LaTeX gives its `tabular` alone.
    pub is_bare: bool,
    /// Sentences that stand above the table or chart.
    pub facts: Vec<String>,
    /// Sentences that stand below it. Each format adds a legend for its own marks of doubt.
    pub notes: Vec<Note>,
}

impl<'a> Figure<'a> {
    pub fn new(kind: &'static str, heading: impl Into<String>, table: Table<'a>) -> Self {
        Self {
            kind,
            heading: heading.into(),
            table,
            wide: None,
            chart: None,
            is_bare: false,
            facts: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<Note>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn table_for_people(&self) -> &Table<'a> {
        self.wide.as_ref().unwrap_or(&self.table)
    }
}

/// Text below a figure. Its results are kept apart from its words, because each format has its own
/// way to mark a result that is in doubt.
#[derive(Clone)]
pub struct Note(pub Vec<Phrase>);

#[derive(Clone)]
pub enum Phrase {
    Words(String),
    /// Words for whoever wrote the scenario, and not for the readers of their paper.
    Advice(String),
    /// A mean with its interval.
    Estimate(Estimate),
    /// A number that is worked out from a mean, and so shares its doubt.
    Derived {
        spelling: String,
        shaky: bool,
    },
}

impl From<String> for Note {
    fn from(words: String) -> Self {
        Self(vec![Phrase::Words(words)])
    }
}

#[derive(Clone)]
pub struct Table<'a> {
    pub columns: Vec<Column>,
    /// Each row has a cell for each column.
    pub rows: Lazy<'a, Vec<Cell>>,
}

/// What a column gives programs beside its values.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extras {
    None,
    Doubt,
    ErrorAndDoubt,
}

impl Table<'_> {
    /// For each column, the most that any of its cells has.
    pub fn extras(&self) -> Vec<Extras> {
        let mut extras = vec![Extras::None; self.columns.len()];
        for row in self.rows.iter() {
            for (most, cell) in extras.iter_mut().zip(&row) {
                let own = match cell {
                    Cell::Estimate(_) | Cell::Mean(_) => Extras::ErrorAndDoubt,
                    Cell::Simulated(_) => Extras::Doubt,
                    _ => Extras::None,
                };
                *most = own.max(*most);
            }
        }
        extras
    }
}

#[derive(Clone)]
pub struct Column {
    /// The name that programs see, in CSV and JSON.
    pub key: String,
    /// The name that people see. A column without one is for programs only.
    pub heading: Option<String>,
}

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Count(u64),
    /// The first and the last of several counts. It is for people, and programs get the first.
    Range(u64, u64),
    /// A count that may pass 64 bits, which programs get as a float.
    LargeCount(u128),
    /// A measured number, which people see rounded.
    Number(f64),
    /// A number that people see exactly where that is short, as in `1/3`.
    Exact(Number),
    /// A part of a whole, which people see as a percentage.
    Share(f64),
    /// A mean over runs. People see it with its 95% interval, and programs with its standard error.
    Estimate(Estimate),
    /// The same, but people see the mean alone.
    Mean(Estimate),
    /// A simulated number that has no interval. Programs get its doubt in a column of its own.
    Simulated(SimulatedNumber),
    /// A result that is the best of its case, which people see in bold or with a star.
    Best(Box<Cell>),
    Missing,
}

#[derive(Clone, Copy)]
pub struct SimulatedNumber {
    pub value: f64,
    /// Whether people see it as a percentage.
    pub is_share: bool,
    pub shaky: bool,
}

impl Cell {
    pub fn simulated_number(value: f64, shaky: bool) -> Self {
        Self::Simulated(SimulatedNumber {
            value,
            is_share: false,
            shaky,
        })
    }

    pub fn simulated_share(value: f64, shaky: bool) -> Self {
        Self::Simulated(SimulatedNumber {
            value,
            is_share: true,
            shaky,
        })
    }
}

#[derive(Clone)]
pub struct Chart<'a> {
    pub x_label: String,
    pub y_label: String,
    pub log_x: bool,
    pub log_y: bool,
    /// There is at least one. Series that have the same label look alike in all of them.
    pub panels: Vec<Panel<'a>>,
    /// For the formats that can set panels side by side.
    pub panels_per_row: usize,
    /// The label of every policy of the scenario, if the series are those of policies. Its place
    /// here decides how a policy looks.
    pub policies: Vec<String>,
}

impl<'a> Chart<'a> {
    /// A chart with linear axes, whose series are not those of policies.
    pub fn new(
        x_label: impl Into<String>,
        y_label: impl Into<String>,
        mut panels: Vec<Panel<'a>>,
    ) -> Self {
        if panels.is_empty() {
            panels.push(Panel::untitled(Vec::new()));
        }
        Self {
            x_label: x_label.into(),
            y_label: y_label.into(),
            log_x: false,
            log_y: false,
            panels_per_row: match panels.len() {
                count @ ..=3 => count,
                4 => 2,
                5..=12 => 3,
                _ => 4,
            },
            panels,
            policies: Vec::new(),
        }
    }

    /// Whether it follows policies through their runs.
    pub fn has_curves_of_runs(&self) -> bool {
        let mut series = self.panels.iter().flat_map(|panel| &panel.series);
        !self.policies.is_empty() && series.any(|series| series.style == Style::Line)
    }
}

/// One pair of axes, with what is drawn on them.
#[derive(Clone)]
pub struct Panel<'a> {
    /// The swept values that it holds for. A lone panel needs none.
    pub title: String,
    pub series: Vec<Series<'a>>,
}

impl<'a> Panel<'a> {
    pub fn untitled(series: Vec<Series<'a>>) -> Self {
        let title = String::new();
        Self { title, series }
    }
}

#[derive(Clone)]
pub struct Series<'a> {
    pub label: String,
    pub style: Style,
    pub points: Lazy<'a, Point>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// A measured curve.
    Line,
    /// A measured curve with few points, each of them marked.
    MarkedLine,
    /// Separate points.
    Dots,
    /// A line to read the others against, such as z*.
    Guide,
}

#[derive(Clone)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// Half the width of the 95% interval round `y`.
    pub margin: Option<f64>,
    /// Whether that interval is in doubt.
    pub shaky: bool,
    /// Written beside the point, where there is room.
    pub name: Option<String>,
}

impl Point {
    pub fn at(x: f64, y: f64) -> Self {
        Self {
            x,
            y,
            margin: None,
            shaky: false,
            name: None,
        }
    }
}
