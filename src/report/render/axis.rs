//! Chooses the range of a plot's axis, and round numbers for its ticks.

use super::digits::{fixed, leading_power, power_of_ten};
use crate::text::significant;

/// Data that passes the last tick by less than this part of a step does not get a further tick.
const OVERHANG: f64 = 0.3;
/// An axis grows by at most this part of its data's range to reach a tick at one end.
const LINEAR_REACH: f64 = 0.2;
const LOG_REACH: f64 = 0.06;
/// Data that passes a tick by less than this part of a step is taken to lie on it.
const ROUNDING_ERROR: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    Linear,
    Log,
}

/// The lowest and the highest of some values, as logarithms if the scale is logarithmic.
#[derive(Clone, Copy)]
pub struct Extent {
    low: f64,
    high: f64,
    scale: Scale,
}

impl Extent {
    pub fn empty(scale: Scale) -> Self {
        Self {
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            scale,
        }
    }

    /// `value` must be finite, and positive on a logarithmic scale.
    pub fn include(&mut self, value: f64) {
        let scaled = match self.scale {
            Scale::Linear => value,
            Scale::Log => libm::log10(value),
        };
        self.low = self.low.min(scaled);
        self.high = self.high.max(scaled);
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            scale: self.scale,
        }
    }

    /// None if there are no values.
    pub fn length(self) -> Option<f64> {
        (self.low <= self.high).then_some(self.high - self.low)
    }

    /// The two ends, moved apart if they are too close to have ticks between them.
    fn ends(self) -> (f64, f64) {
        let Self { low, high, scale } = self;
        let Some(length) = self.length() else {
            return (0.0, 1.0);
        };
        let room = match scale {
            Scale::Log if length <= 1e-9 => 0.31,
            Scale::Linear if length <= (high.abs() * 1e-9).max(1e-290) => {
                let all_are_zero = high.abs() < 1e-280;
                if all_are_zero { 1.0 } else { high.abs() / 10.0 }
            }
            _ => 0.0,
        };
        (low - room, high + room)
    }
}

/// Positions are counted in steps between ticks on a linear axis, and in decades on a logarithmic
/// one.
#[derive(Clone, Copy, PartialEq)]
pub struct Axis {
    pub start: f64,
    pub end: f64,
    spacing: Spacing,
}

/// Which values have ticks.
#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    /// The multiples of a step.
    Linear { step: f64 },
    /// The same on a logarithmic axis, which covers too little of a decade for `Powers`.
    EvenOnLog { step: f64 },
    /// These digits times the powers of ten whose exponent is a multiple of `every`.
    Powers { every: i32, digits: &'static [u32] },
}

pub struct Tick {
    pub position: f64,
    /// A minor tick has none.
    pub label: Option<String>,
}

impl Axis {
    /// Chooses an axis that holds `extent`, with about `most_steps` steps between labels at most.
    pub fn over(extent: Extent, most_steps: u32) -> Self {
        let (low, high) = extent.ends();
        match extent.scale {
            Scale::Linear => Self::linear(low, high, most_steps),
            Scale::Log => Self::logarithmic(low, high, most_steps),
        }
    }

    fn linear(low: f64, high: f64, most_steps: u32) -> Self {
        let step = linear_step(low, high, most_steps);
        let (start, end) = linear_ends(low / step, high / step);
        let spacing = Spacing::Linear { step };
        Self {
            start,
            end,
            spacing,
        }
    }

    /// It ends at the data, or at a label that is just beyond them.
    fn logarithmic(low: f64, high: f64, most_steps: u32) -> Self {
        let reach = LOG_REACH * (high - low);
        let with_spacing = |spacing| Self {
            start: low - reach,
            end: high + reach,
            spacing,
        };
        let powers = |every, digits| with_spacing(Spacing::Powers { every, digits });
        let candidates = [1, 2, 3, 5, 10, 20, 50, 100, 200].map(|every| powers(every, &[1]));
        let is_sparse = |axis: &Self| axis.labelled_positions().len() <= most_steps as usize + 2;
        let has_enough = |axis: &Self| axis.labelled_positions().len() >= 3;

        let mut axis = candidates
            .into_iter()
            .find(is_sparse)
            .unwrap_or(powers(200, &[1]));
        if !has_enough(&axis) {
            let step = linear_step(libm::exp10(low), libm::exp10(high), most_steps);
            axis = [powers(1, &[1, 2, 5]), powers(1, &[1, 3])]
                .into_iter()
                .find(|finer| is_sparse(finer) && has_enough(finer))
                .unwrap_or(with_spacing(Spacing::EvenOnLog { step }));
        }
        let labelled = axis.labelled_positions();
        axis.start = labelled.iter().copied().fold(low, f64::min);
        axis.end = labelled.iter().copied().fold(high, f64::max);
        axis
    }

    fn labelled_positions(&self) -> Vec<f64> {
        let mut ticks = self.ticks();
        ticks.retain(|tick| tick.label.is_some());
        ticks.iter().map(|tick| tick.position).collect()
    }

    pub fn length(&self) -> f64 {
        self.end - self.start
    }

    pub fn scale(&self) -> Scale {
        match self.spacing {
            Spacing::Linear { .. } => Scale::Linear,
            _ => Scale::Log,
        }
    }

    pub fn position(&self, value: f64) -> f64 {
        match self.spacing {
            Spacing::Linear { step } => value / step,
            _ => libm::log10(value),
        }
    }

    pub fn value(&self, position: f64) -> f64 {
        match self.spacing {
            Spacing::Linear { step } => position * step,
            _ => libm::exp10(position),
        }
    }

    /// The same axis with other ends, and so perhaps with further ticks.
    pub fn between(self, start: f64, end: f64) -> Self {
        Self { start, end, ..self }
    }

    /// The ticks in rising order. All the labels of an axis are written in the same manner.
    pub fn ticks(&self) -> Vec<Tick> {
        match self.spacing {
            Spacing::Linear { step } | Spacing::EvenOnLog { step } => self.multiples(step),
            Spacing::Powers { every, digits } => self.powers(every, digits),
        }
    }

    fn multiples(&self, step: f64) -> Vec<Tick> {
        let lowest = self.value(self.start);
        let highest = self.value(self.end);
        let first = (lowest / step - ROUNDING_ERROR).ceil() as i64;
        let last = (highest / step + ROUNDING_ERROR).floor() as i64;
        let largest = lowest.abs().max(highest.abs());
        let tick = |multiple| {
            let value = multiple as f64 * step;
            Tick {
                position: self.position(value),
                label: Some(label_of_multiple(value, step, largest)),
            }
        };
        (first..=last).map(tick).collect()
    }

    fn powers(&self, every: i32, labelled_digits: &[u32]) -> Vec<Tick> {
        let covered = self.start - ROUNDING_ERROR..=self.end + ROUNDING_ERROR;
        let all_are_short = self.start > -5.0 && self.end < 5.5;
        let mut ticks = Vec::new();
        for power in self.start.floor() as i32..=self.end.ceil() as i32 {
            for digit in 1..=9 {
                let position = f64::from(power) + libm::log10(digit.into());
                let has_label = power % every == 0 && labelled_digits.contains(&digit);
                let is_minor_tick = every == 1 || (digit == 1 && every <= 5);
                if !covered.contains(&position) || !(has_label || is_minor_tick) {
                    continue;
                }
                let label = has_label.then(|| {
                    if all_are_short || power == 0 {
                        fixed(f64::from(digit) * power_of_ten(power), power)
                    } else {
                        format!("{digit}e{power}")
                    }
                });
                ticks.push(Tick { position, label });
            }
        }
        ticks
    }
}

/// The least round step at which an axis from `low` to `high` has at most `most_steps` steps.
fn linear_step(low: f64, high: f64, most_steps: u32) -> f64 {
    let tenth_of_range = power_of_ten(leading_power(high - low, 3) - 1);
    for multiple in [1.0, 2.0, 2.5, 5.0, 10.0, 20.0, 25.0] {
        let step = multiple * tenth_of_range;
        let (start, end) = linear_ends(low / step, high / step);
        if end - start <= f64::from(most_steps) {
            return step;
        }
    }
    50.0 * tenth_of_range
}

/// Where a linear axis starts and ends that must hold these two positions.
fn linear_ends(low: f64, high: f64) -> (f64, f64) {
    let reach = LINEAR_REACH * (high - low);
    let end_that_holds = |position: f64| {
        let past_last_tick = position - position.floor();
        if past_last_tick < ROUNDING_ERROR {
            position.floor()
        } else if past_last_tick < OVERHANG || 1.0 - past_last_tick > reach {
            position
        } else {
            position.ceil()
        }
    };
    (-end_that_holds(-low), end_that_holds(high))
}

/// `largest` is the size of the largest value on the axis.
fn label_of_multiple(value: f64, step: f64, largest: f64) -> String {
    if (-4..8).contains(&leading_power(largest, 3)) {
        return fixed(value, last_place(step));
    }
    if value == 0.0 {
        return "0".into();
    }
    let without_noise = significant(value, 13).parse().unwrap_or(value);
    format!("{without_noise:e}")
}

/// The power of ten of a step's last digit. A step of 2.5 needs one more than a step of 2.
fn last_place(step: f64) -> i32 {
    let first_place = leading_power(step, 2);
    let digits = significant(step / power_of_ten(first_place), 2);
    if digits.len() > 1 {
        first_place - 1
    } else {
        first_place
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn axis(low: f64, high: f64, scale: Scale, most_steps: u32) -> Axis {
        let mut extent = Extent::empty(scale);
        extent.include(low);
        extent.include(high);
        Axis::over(extent, most_steps)
    }

    fn labels(low: f64, high: f64, scale: Scale) -> String {
        let ticks = axis(low, high, scale, 6).ticks();
        let labels: Vec<String> = ticks.into_iter().filter_map(|tick| tick.label).collect();
        labels.join(" ")
    }

    #[test]
    fn ticks_are_round_and_equally_precise() {
        let labels = |low, high| labels(low, high, Scale::Linear);
        assert_eq!(labels(1.0, 10_000.0), "0 2,000 4,000 6,000 8,000 10,000");
        assert_eq!(labels(-0.5, 0.75), "-0.50 -0.25 0.00 0.25 0.50 0.75");
        assert_eq!(labels(0.0, 1e12), "0 2e11 4e11 6e11 8e11 1e12");
        assert_eq!(labels(-3.0, 400.0), "0 100 200 300 400");
    }

    #[test]
    fn a_log_axis_has_finer_labels_the_shorter_it_is() {
        let labels = |low, high| labels(low, high, Scale::Log);
        assert_eq!(labels(1.0, 1e12), "1 1e2 1e4 1e6 1e8 1e10 1e12");
        assert_eq!(labels(1.0, 1e4), "1 10 100 1,000 10,000");
        assert_eq!(labels(18.0, 640.0), "20 50 100 200 500");
        assert_eq!(labels(97.0, 131.0), "100 110 120 130");
        assert_eq!(labels(10.0, 10.0), "5 10 20");
    }

    #[test]
    fn a_log_axis_ends_near_its_data_and_has_a_few_labels() {
        for most_steps in [4, 6] {
            for low in (0..40).map(|step| 3e-3 * libm::pow(1.37, step.into())) {
                for decades in (0..60).map(|step| 1e-4 * libm::pow(1.28, step.into())) {
                    let high = low * libm::exp10(decades);
                    let axis = axis(low, high, Scale::Log, most_steps);
                    assert!(axis.start <= axis.position(low) && axis.position(high) <= axis.end);
                    assert!(axis.length() <= 1.13 * decades, "{low} {high}");
                    let labels = axis.labelled_positions().len();
                    assert!((2..=8).contains(&labels), "{low} {high}: {labels}");
                }
            }
        }
    }

    #[test]
    fn equal_values_get_room_around_them() {
        let labels = |low, high| labels(low, high, Scale::Linear);
        assert_eq!(labels(3.0, 3.0 + 1e-15), "2.7 2.8 2.9 3.0 3.1 3.2 3.3");
        assert_eq!(labels(0.0, 0.0), "-1.0 -0.5 0.0 0.5 1.0");
    }
}
