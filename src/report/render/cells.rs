//! Spells one cell of a table as people see it.

use unicode_width::UnicodeWidthStr;

use super::digits;
use super::doubt::{MarkedNumber, Marks, Sign};
use crate::report::figure::{Cell, SimulatedNumber};
use crate::simulation::Estimate;
use crate::text::{grouped, printable};

#[derive(Hash)]
pub enum ShownCell {
    Text(String),
    Number(NumberParts),
}

/// A number cut where a column lines up: `12.30 ± 0.45` is `12`, `.30` and ` ± 0.45`.
#[derive(Hash)]
pub struct NumberParts {
    pub whole: String,
    pub fraction: String,
    pub margin: String,
    pub sign: Option<Sign>,
    /// How it is marked as the best, if it is. A star is part of its margin.
    pub best: Option<Sign>,
}

impl ShownCell {
    pub fn new(cell: &Cell, marks: Marks) -> Self {
        let mark = marks.doubt;
        match *cell {
            Cell::Best(ref cell) => Self::new(cell, marks).marked_as_best(marks),
            Cell::Text(ref text) => Self::Text(printable(text).into()),
            Cell::Exact(ref number) => Self::plain(digits::exact_spelling(number)),
            Cell::Count(count) => Self::plain(grouped(count)),
            Cell::Range(first, last) => {
                Self::Text(format!("{} to {}", grouped(first), grouped(last)))
            }
            Cell::LargeCount(count) => Self::plain(grouped(count)),
            Cell::Missing => Self::missing(),
            Cell::Number(value)
            | Cell::Share(value)
            | Cell::Simulated(SimulatedNumber { value, .. })
            | Cell::Estimate(Estimate { mean: value, .. })
            | Cell::Mean(Estimate { mean: value, .. })
                if !value.is_finite() =>
            {
                Self::not_finite(value)
            }
            Cell::Number(value) => Self::plain(digits::rounded(value, 4)),
            Cell::Share(share) => Self::plain(digits::percentage(share, false)),
            Cell::Simulated(number) => {
                let numeral = if number.is_share {
                    digits::percentage(number.value, number.shaky)
                } else {
                    digits::rounded(number.value, 4)
                };
                Self::marked(mark.alone(numeral, number.shaky))
            }
            Cell::Estimate(estimate) => Self::marked(match mark.with_interval(estimate) {
                Some(marked) => marked,
                None => mark.alone(digits::rounded(estimate.mean, 6), estimate.shaky),
            }),
            Cell::Mean(Estimate { mean, se, shaky }) => {
                Self::marked(mark.alone(digits::to_precision(mean, se), shaky))
            }
        }
    }

    fn plain(numeral: impl Into<String>) -> Self {
        Self::marked(MarkedNumber {
            number: numeral.into(),
            suffix: String::new(),
            sign: None,
        })
    }

    fn marked(marked: MarkedNumber) -> Self {
        let mut whole = marked.number;
        let end_of_whole = whole.find(['.', '/', 'e', '%']).unwrap_or(whole.len());
        let fraction = whole.split_off(end_of_whole);
        Self::Number(NumberParts {
            whole,
            fraction,
            margin: marked.suffix,
            sign: marked.sign,
            best: None,
        })
    }

    fn marked_as_best(mut self, marks: Marks) -> Self {
        if let Self::Number(number) = &mut self {
            if marks.has_bold {
                number.best = Some(Sign::Bold);
            } else {
                number.best = Some(Sign::Star);
                number.margin.push_str(" *");
            }
        }
        self
    }

    fn missing() -> Self {
        Self::plain("–")
    }

    fn not_finite(value: f64) -> Self {
        match value {
            f64::INFINITY => Self::plain("∞"),
            f64::NEG_INFINITY => Self::plain("-∞"),
            _ => Self::missing(),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Text(text) => text.width(),
            Self::Number(number) => {
                number.whole.width() + number.fraction.width() + number.margin.width()
            }
        }
    }
}
