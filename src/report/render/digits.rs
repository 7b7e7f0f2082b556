//! Spells numbers with as many digits as they deserve.
//!
//! A *place* is the power of ten of a digit: the hundreds are place 2, and the tenths place -1.

use std::ops::Range;

use crate::model::Number;
use crate::simulation::Estimate;
use crate::text::{grouped, significant};

/// A number whose first digit is in one of these places is written without an exponent.
const PLAIN_PLACES: Range<i32> = -6..15;
/// A margin below this part of its mean comes from rounding, not from chance.
const ROUNDING_NOISE: f64 = 1e-10;

/// Spells a finite `value` to `digits` significant digits, or more if its whole part needs them.
pub fn rounded(value: f64, digits: usize) -> String {
    let first_place = leading_power(value, digits);
    if !PLAIN_PLACES.contains(&first_place) {
        let shortened = significant(value, digits).parse().unwrap_or(value);
        return format!("{shortened:e}");
    }
    let last_place = (first_place + 1 - digits as i32).min(0);
    let text = fixed(value, last_place);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// Spells a number exactly, unless that takes a long fraction. It is then rounded to six digits.
pub fn exact_spelling(number: &Number) -> String {
    /// A longer fraction says less than its decimal.
    const LONGEST_FRACTION: usize = 12;
    if number.exact().is_some() {
        let text = number.to_string();
        if text.len() <= LONGEST_FRACTION || !text.contains('/') {
            return text;
        }
    }
    significant(number.to_f64(), 6)
}

/// Spells a finite mean and the margin of its interval, both to the margin's second digit.
///
/// Returns `None` if there is no margin to speak of.
pub fn with_margin(mean: f64, se: f64) -> Option<(String, String)> {
    let margin = Estimate::INTERVAL * se;
    if !margin.is_normal() || margin <= mean.abs() * ROUNDING_NOISE {
        return None;
    }
    let first_place = leading_power(mean.abs().max(margin), 2);
    let last_place = leading_power(margin, 2) - 1;
    Some((
        between_places(mean, first_place, last_place),
        between_places(margin, first_place, last_place),
    ))
}

/// Spells `value` down to `last_place`, with `first_place` as its exponent if it needs one.
fn between_places(value: f64, first_place: i32, last_place: i32) -> String {
    if PLAIN_PLACES.contains(&first_place) {
        return fixed(value, last_place);
    }
    let factor = fixed(value / power_of_ten(first_place), last_place - first_place);
    format!("{factor}e{first_place}")
}

/// Spells a finite mean to four significant digits, or fewer if its interval puts them in doubt.
pub fn to_precision(mean: f64, se: Option<f64>) -> String {
    let first_place = leading_power(mean, 4);
    if !PLAIN_PLACES.contains(&first_place) {
        return rounded(mean, 4);
    }
    let mut last_place = first_place - 3;
    if let Some(se) = se
        && se.is_normal()
    {
        let first_doubtful_place = leading_power(Estimate::INTERVAL * se, 1);
        last_place = last_place.max(first_doubtful_place);
    }
    fixed(mean, last_place.min(0))
}

/// Spells a finite share as a percentage. It is rounded to 0% or to 100% only if it is `shaky`, and
/// so has a mark: a bound such as ">99.999%" would claim what its runs cannot show.
pub fn percentage(share: f64, shaky: bool) -> String {
    let percent = share * 100.0;
    if share <= 0.0 || share >= 1.0 {
        return format!("{}%", rounded(percent, 4));
    }
    let distance_from_end = percent.min(100.0 - percent);
    for last_place in [-1, -2, -3] {
        if distance_from_end >= 0.95 * power_of_ten(last_place) {
            return format!("{}%", fixed(percent, last_place));
        }
    }
    if shaky {
        format!("{}%", fixed(percent, 0))
    } else if share < 0.5 {
        "<0.001%".into()
    } else {
        ">99.999%".into()
    }
}

/// Spells `value` rounded to `last_place`, with commas between its thousands.
pub fn fixed(value: f64, last_place: i32) -> String {
    let mut size = value.abs();
    if last_place > 0 {
        let unit = power_of_ten(last_place);
        size = (size / unit).round() * unit;
    }
    let decimals = (-last_place).max(0) as usize;
    let text = format!("{size:.decimals$}");

    let shows_zero = text.chars().all(|c| matches!(c, '0' | '.'));
    let sign = if value < 0.0 && !shows_zero { "-" } else { "" };
    let point = text.find('.').unwrap_or(text.len());
    let (whole, fraction) = text.split_at(point);
    match whole.parse::<u128>() {
        Ok(whole) => format!("{sign}{}{fraction}", grouped(whole)),
        Err(_) => format!("{sign}{text}"),
    }
}

/// Finds the place of the first digit, once `value` is rounded to `digits` significant digits.
pub fn leading_power(value: f64, digits: usize) -> i32 {
    let text = format!("{value:.*e}", digits - 1);
    match text.split_once('e') {
        Some((_, exponent)) => exponent.parse().unwrap_or(0),
        None => 0,
    }
}

pub fn power_of_ten(power: i32) -> f64 {
    libm::pow(10.0, power.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_its_whole_digits() {
        let values = [
            0.0, -0.0, 1.5, -4.62941, 999.96, 1234567.8, 0.00023, 2.9e-8, 1.23456e20,
        ];
        let spelt = [
            "0",
            "0",
            "1.5",
            "-4.629",
            "1,000",
            "1,234,568",
            "0.00023",
            "2.9e-8",
            "1.235e20",
        ];
        assert_eq!(values.map(|value| rounded(value, 4)), spelt);
    }

    #[test]
    fn a_mean_ends_where_its_margin_does() {
        let spelt =
            |mean, se| with_margin(mean, se).map(|(mean, margin)| format!("{mean} {margin}"));
        assert_eq!(spelt(306.1, 16.2).unwrap(), "306 32");
        assert_eq!(spelt(2.969, 0.002).unwrap(), "2.9690 0.0039");
        assert_eq!(spelt(45678.0, 630.0).unwrap(), "45,700 1,200");
        assert_eq!(spelt(1.0, 0.0509).unwrap(), "1.00 0.10");
        assert_eq!(spelt(-0.001, 1.0).unwrap(), "0.0 2.0");
        assert_eq!(spelt(2.9123e-8, 1.6e-10).unwrap(), "2.912e-8 0.031e-8");
        assert_eq!(
            [spelt(5.0, 0.0), spelt(5.0, 1e-15), spelt(5.0, f64::NAN)],
            [None, None, None]
        );
    }

    #[test]
    fn only_none_and_all_are_0_and_100_percent() {
        let shares = [0.0, 1e-9, 0.0003, 0.001, 0.97, 0.9996, 1.0 - 1e-9, 1.0];
        let spelt = [
            "0%", "<0.001%", "0.03%", "0.1%", "97.0%", "99.96%", ">99.999%", "100%",
        ];
        assert_eq!(shares.map(|share| percentage(share, false)), spelt);
    }

    #[test]
    fn a_shaky_share_claims_no_bound() {
        let spelt = [1e-9, 0.97, 1.0 - 1e-9].map(|share| percentage(share, true));
        assert_eq!(spelt, ["0%", "97.0%", "100%"]);
    }
}
