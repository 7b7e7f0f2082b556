//! Spells one axis of a panel for pgfplots: its range, its ticks and the coordinates along it.

use std::ops::Range;

use super::axis::{Axis, Scale, Tick};
use super::latex_escape::escape_number;
use crate::text::significant;

/// TeX's arithmetic has few digits, and cannot resolve a range below this part of its values.
const NARROWEST_RANGE: f64 = 1e-2;
/// Values whose size is outside this range are too large or too small for pgfplots.
const USUAL_SIZES: Range<f64> = 1e-30..1e30;

pub struct TikzAxis {
    /// `x` or `y`.
    letter: char,
    axis: Axis,
    /// Coordinates are the values themselves, so that an author can add to the plot. Where TeX
    /// could not compute with those, they run from 0 to 100 along the axis.
    has_true_values: bool,
}

impl TikzAxis {
    pub fn new(letter: char, axis: Axis) -> Self {
        let lowest = axis.value(axis.start);
        let highest = axis.value(axis.end);
        let size = lowest.abs().max(highest.abs());
        let has_usual_start = axis.scale() == Scale::Linear || USUAL_SIZES.contains(&lowest);
        let has_usual_size = USUAL_SIZES.contains(&size) && has_usual_start;
        Self {
            letter,
            axis,
            has_true_values: has_usual_size && highest - lowest >= NARROWEST_RANGE * size,
        }
    }

    pub fn coordinate(&self, position: f64) -> String {
        let number = if self.has_true_values {
            self.axis.value(position)
        } else {
            100.0 * (position - self.axis.start) / self.axis.length()
        };
        significant(number, 6)
    }

    /// The options of the `axis` environment, on lines of their own.
    pub fn options(&self, ticks: &[Tick], is_labelled: bool) -> String {
        let letter = self.letter;
        let mut major = Vec::new();
        let mut minor = Vec::new();
        let mut labels = Vec::new();
        for tick in ticks {
            let coordinate = self.coordinate(tick.position);
            match &tick.label {
                Some(label) => {
                    major.push(coordinate);
                    labels.push(format!("{{{}}}", typeset(label)));
                }
                None => minor.push(coordinate),
            }
        }
        if !is_labelled {
            labels.clear();
        }

        let mut options = String::from("  ");
        if !self.has_true_values {
            options += &format!("% The {letter} coordinates are percentages of the axis.\n  ");
        } else if self.axis.scale() == Scale::Log {
            options += &format!("{letter}mode=log, ");
        }
        let min = self.coordinate(self.axis.start);
        let max = self.coordinate(self.axis.end);
        options += &format!("{letter}min={min}, {letter}max={max},\n");
        options += &format!("  {letter}tick={{{}}},\n", major.join(","));
        options += &format!("  {letter}ticklabels={{{}}},\n", labels.join(","));
        if !minor.is_empty() {
            options += &format!("  minor {letter}tick={{{}}},\n", minor.join(","));
        }
        options
    }
}

/// Writes a tick's number as a typesetter would: `$-2{\times}10^{5}$` for `-2e5`.
fn typeset(number: &str) -> String {
    match number.split_once('e') {
        None => escape_number(number),
        Some(("1", exponent)) => format!("$10^{{{exponent}}}$"),
        Some((factor, exponent)) => format!(r"${factor}{{\times}}10^{{{exponent}}}$"),
    }
}
