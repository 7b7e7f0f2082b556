//! Numbers that stay exact for as long as they can.

use std::cmp::Ordering;
use std::fmt;

use dashu_base::{Abs, BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::short_fraction::{compare, to_float};
use crate::text::significant;

pub type Fraction = dashu_ratio::RBig;

/// Rounds a finite float to six significant digits, or to a whole number if that has more.
pub fn with_six_digits(value: f64) -> Fraction {
    const LEAST_OF_SIX_DIGITS: f64 = 1e5;
    let mut scale: u64 = 1;
    while value.abs() * (scale as f64) < LEAST_OF_SIX_DIGITS {
        let Some(finer) = scale.checked_mul(10) else {
            let rounded = format!("{:.5e}", value.abs()).parse();
            let size = printed_decimal(rounded.expect("a float prints as a float"));
            return if value < 0.0 { -size } else { size };
        };
        scale = finer;
    }
    let digits = (value * scale as f64).round();
    if scale == 1 {
        return Fraction::try_from(digits).expect("the value is finite");
    }
    Fraction::from_parts((digits as i64).into(), scale.into())
}

/// The decimal that a finite float prints as, without its sign. So 0.1 gives a tenth.
pub fn printed_decimal(value: f64) -> Fraction {
    Number::from_decimal(&format!("{:e}", value.abs()))
        .expect("a finite float prints as a decimal")
        .to_fraction()
}

/// Rounds a finite amount that is not negative up to so many significant digits. Its own rounding
/// errors are dropped first, so 0.1 + 0.2 gives 0.3.
pub fn rounded_up(amount: f64, digits: usize) -> Fraction {
    const TRUSTED_DECIMALS: usize = 13;
    let trusted = format!("{:.TRUSTED_DECIMALS$e}", amount.abs());
    let (_, exponent) = trusted.split_once('e').expect("the format has an exponent");
    let first_place: isize = exponent.parse().expect("an exponent is a number");
    let step = power_of_ten(first_place + 1 - digits as isize);
    let steps = printed_decimal(trusted.parse().unwrap_or(amount)) / &step;
    Fraction::from(steps.ceil()) * step
}

/// A fraction with more bits than this goes on as a float. Any decimal in a float's range fits.
const MAX_BITS: usize = 1_100;

#[derive(Clone, Debug)]
pub enum Number {
    Exact(Fraction),
    /// It is never infinite or NaN.
    Rounded(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberFault {
    DivisionByZero,
    TooLarge,
    Undefined,
}

type NumberResult = Result<Number, NumberFault>;

impl Number {
    pub fn rounded(value: f64) -> NumberResult {
        if value.is_nan() {
            return Err(NumberFault::Undefined);
        }
        if value.is_infinite() {
            return Err(NumberFault::TooLarge);
        }
        Ok(Self::Rounded(value))
    }

    /// Keeps a fraction exact, unless it has grown too long.
    fn bounded(value: Fraction) -> NumberResult {
        let exact = Self::Exact(value);
        // Short fractions are far inside a float's range, and converting costs time.
        if exact.bits() < 1_000 {
            return Ok(exact);
        }
        let rounded = Self::rounded(exact.to_f64())?;
        Ok(if exact.bits() <= MAX_BITS {
            exact
        } else {
            rounded
        })
    }

    /// Reads unsigned digits with an optional point and exponent.
    pub fn from_decimal(text: &str) -> NumberResult {
        let nearest: f64 = text.parse().map_err(|_| NumberFault::Undefined)?;
        let rounded = Self::rounded(nearest)?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let Ok(exponent) = exponent.parse::<i16>() else {
            return Ok(rounded);
        };
        if digits.len() > MAX_BITS || usize::from(exponent.unsigned_abs()) > MAX_BITS {
            return Ok(rounded);
        }
        let digits: IBig = format!("{whole}{decimals}")
            .parse()
            .map_err(|_| NumberFault::Undefined)?;
        let scale = power_of_ten(isize::from(exponent) - decimals.len() as isize);
        Self::bounded(Fraction::from(digits) * scale)
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Exact(value) => to_float(value),
            Self::Rounded(value) => *value,
        }
    }

    pub fn exact(&self) -> Option<&Fraction> {
        match self {
            Self::Exact(value) => Some(value),
            Self::Rounded(_) => None,
        }
    }

    /// The exact value, or that of the float that stands in for it.
    pub fn to_fraction(&self) -> Fraction {
        match self {
            Self::Exact(value) => value.clone(),
            Self::Rounded(value) => Fraction::try_from(*value).expect("a rounded number is finite"),
        }
    }

    /// The value, if it is whole and fits in `T`.
    pub fn whole<T: TryFrom<IBig>>(&self) -> Option<T> {
        let value = self.to_fraction();
        if !value.is_int() {
            return None;
        }
        let (numerator, _) = value.into_parts();
        T::try_from(numerator).ok()
    }

    /// The size of the longer half of the fraction, which is what arithmetic on it costs.
    pub fn bits(&self) -> usize {
        match self {
            Self::Exact(value) => value
                .numerator()
                .bit_len()
                .max(value.denominator().bit_len()),
            Self::Rounded(_) => 64,
        }
    }

    fn combine(
        &self,
        other: &Self,
        exact: fn(&Fraction, &Fraction) -> Fraction,
        float: fn(f64, f64) -> f64,
    ) -> NumberResult {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Self::bounded(exact(a, b)),
            _ => Self::rounded(float(self.to_f64(), other.to_f64())),
        }
    }

    pub fn plus(&self, other: &Self) -> NumberResult {
        self.combine(other, |a, b| a + b, |a, b| a + b)
    }

    pub fn minus(&self, other: &Self) -> NumberResult {
        self.combine(other, |a, b| a - b, |a, b| a - b)
    }

    pub fn times(&self, other: &Self) -> NumberResult {
        self.combine(other, |a, b| a * b, |a, b| a * b)
    }

    pub fn over(&self, other: &Self) -> NumberResult {
        if *other == Self::from(0) {
            return Err(NumberFault::DivisionByZero);
        }
        self.combine(other, |a, b| a / b, |a, b| a / b)
    }

    pub fn power(&self, exponent: &Self) -> NumberResult {
        if *self == Self::from(0) && *exponent < Self::from(0) {
            return Err(NumberFault::DivisionByZero);
        }
        match self.exact_power(exponent) {
            Some(value) => Self::bounded(value),
            None => Self::rounded(libm::pow(self.to_f64(), exponent.to_f64())),
        }
    }

    /// The power as a fraction, if it is one and is not too long to work out.
    fn exact_power(&self, exponent: &Self) -> Option<Fraction> {
        let base = self.exact()?;
        let exponent = exponent.exact()?;
        let power = isize::try_from(exponent.numerator()).ok()?;
        let degree = usize::try_from(exponent.denominator()).ok()?;
        let bits = power.unsigned_abs().saturating_mul(self.bits());
        if degree > MAX_BITS || bits > 2 * MAX_BITS * degree {
            return None;
        }
        if degree == 1 {
            return Some(base.pow(power));
        }
        let numerator = UBig::try_from(base.numerator().clone()).ok()?;
        let numerator = exact_root(&numerator, degree)?;
        let denominator = exact_root(base.denominator(), degree)?;
        Some(Fraction::from_parts(numerator.into(), denominator).pow(power))
    }

    pub fn sqrt(&self) -> NumberResult {
        match self.exact_power(&Self::Exact(Fraction::ONE / Fraction::from(2))) {
            Some(root) => Ok(Self::Exact(root)),
            None => Self::rounded(self.to_f64().sqrt()),
        }
    }

    pub fn ln(&self) -> NumberResult {
        match self {
            _ if *self <= Self::from(0) => Err(NumberFault::Undefined),
            Self::Exact(value) if value.is_one() => Ok(Self::from(0)),
            _ => Self::rounded(libm::log(self.to_f64())),
        }
    }

    pub fn exp(&self) -> NumberResult {
        match self {
            Self::Exact(value) if value.is_zero() => Ok(Self::from(1)),
            _ => Self::rounded(libm::exp(self.to_f64())),
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Exact(value) => Self::Exact(-value),
            Self::Rounded(value) => Self::Rounded(-value),
        }
    }

    pub fn abs(&self) -> Self {
        if *self < Self::from(0) {
            self.negated()
        } else {
            self.clone()
        }
    }

    pub fn floor(&self) -> Self {
        Self::Exact(self.to_fraction().floor().into())
    }

    pub fn ceil(&self) -> Self {
        Self::Exact(self.to_fraction().ceil().into())
    }

    /// Halves go away from zero. The result is exact, whatever went in.
    pub fn round(&self, digits: &Self) -> NumberResult {
        let digits = digits
            .whole::<isize>()
            .filter(|digits| digits.unsigned_abs() <= 300);
        let scale = power_of_ten(digits.ok_or(NumberFault::Undefined)?);
        Self::bounded(Fraction::from((self.to_fraction() * &scale).round()) / scale)
    }
}

fn exact_root(value: &UBig, degree: usize) -> Option<UBig> {
    let (root, is_exact) = value.nth_root_with_exact(degree);
    is_exact.then_some(root)
}

fn power_of_ten(exponent: isize) -> Fraction {
    Fraction::from(10).pow(exponent)
}

impl From<u64> for Number {
    fn from(value: u64) -> Self {
        Self::Exact(value.into())
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Number {
    /// Against a float, a fraction counts as its nearest float, so that a measured 0.97 equals
    /// `0.97`.
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Exact(a), Self::Exact(b)) => Some(compare(a, b)),
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }
}

impl fmt::Display for Number {
    /// Writes a decimal where that is exact, and else a fraction. What is too long to read is
    /// rounded.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MAX_PLACES: usize = 24;
        let Some(value) = self.exact().filter(|_| self.bits() <= 80) else {
            return f.write_str(&significant(self.to_f64(), 9));
        };
        let mut scaled = value.clone().abs();
        for places in 0..=MAX_PLACES {
            if scaled.is_int() {
                let digits = scaled.numerator().unsigned_abs().to_string();
                let digits = format!("{digits:0>width$}", width = places + 1);
                let (whole, decimals) = digits.split_at(digits.len() - places);
                let sign = if *value < Fraction::ZERO { "-" } else { "" };
                let point = if places > 0 { "." } else { "" };
                return write!(f, "{sign}{whole}{point}{decimals}");
            }
            scaled *= Fraction::from(10);
        }
        write!(f, "{value}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn number(text: &str) -> Number {
        Number::from_decimal(text).unwrap()
    }

    #[test]
    fn decimals_add_exactly() {
        assert_eq!(
            number("0.1").plus(&number(".2")).unwrap().exact(),
            number("3e-1").exact()
        );
    }

    #[test]
    fn roots_are_exact_where_they_can_be() {
        assert_eq!(
            number("32").power(&number("1.2")).unwrap().exact(),
            Some(&Fraction::from(64))
        );
        assert_eq!(
            number("2.25").sqrt().unwrap().exact(),
            number("1.5").exact()
        );
        assert!(number("2").sqrt().unwrap().exact().is_none());
    }

    #[test]
    fn huge_results_are_refused_and_long_ones_rounded() {
        assert_eq!(
            number("10").power(&number("1e10")),
            Err(NumberFault::TooLarge)
        );
        assert_eq!(
            Number::from_decimal("1e999999999999"),
            Err(NumberFault::TooLarge)
        );
        assert!(
            number("0.99")
                .power(&number("1000"))
                .unwrap()
                .exact()
                .is_none()
        );
    }

    #[test]
    fn a_draw_keeps_six_digits_and_all_of_its_whole_part() {
        let kept = |value| Number::Exact(with_six_digits(value)).to_string();
        assert_eq!(kept(0.123_456_78), "0.123457");
        assert_eq!(kept(-0.000_123_456_78), "-0.000123457");
        assert_eq!(kept(12_345_678.4), "12345678");
        assert_eq!(kept(0.999_999_7), "1");
        assert_eq!(kept(0.0), "0");
        let tiny = Number::Exact(with_six_digits(-1.234_567_8e-200));
        assert_eq!(tiny.exact(), number("1.23457e-200").negated().exact());
    }

    #[test]
    fn numbers_print_as_decimals_or_fractions() {
        assert_eq!(number("2.9e-5").negated().to_string(), "-0.000029");
        assert_eq!(number("23").over(&number("6")).unwrap().to_string(), "23/6");
        assert_eq!(number("1e6").to_string(), "1000000");
    }
}
