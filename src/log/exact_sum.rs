//! Adds up floats without rounding, so that their order cannot matter.

use dashu_base::FloatEncoding;

use crate::model::Fraction;

/// The exponents of floats are grouped into bands of this many. A 53-bit mantissa that is shifted
/// within its band can be added to a `u128` 2^43 times.
const EXPONENTS_PER_BAND: i16 = 32;

#[derive(Default)]
pub struct ExactSum {
    /// Real costs are of much the same size, so they need only one or two bands.
    bands: Vec<Band>,
}

/// A part of the sum that is worth `multiple` × 2^`exponent`.
struct Band {
    exponent: i16,
    multiple: u128,
}

impl ExactSum {
    /// Adds a `value` that is finite and not negative.
    #[inline(always)]
    pub fn add(&mut self, value: f64) {
        let Ok((mantissa, own_exponent)) = value.decode() else {
            return;
        };
        let shift = own_exponent.rem_euclid(EXPONENTS_PER_BAND);
        let exponent = own_exponent - shift;
        let multiple = u128::from(mantissa.unsigned_abs()) << shift;
        match self.bands.iter_mut().find(|band| band.exponent == exponent) {
            Some(band) => band.multiple += multiple,
            None => self.bands.push(Band { exponent, multiple }),
        }
    }

    pub fn total(&self) -> Fraction {
        let two = Fraction::from(2);
        let mut total = Fraction::ZERO;
        for band in &self.bands {
            if band.multiple > 0 {
                total += two.pow(band.exponent.into()) * Fraction::from(band.multiple);
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_terms_survive_beside_large_ones() {
        let values = [1e100, 0.1, 0.0, 5e-324, 3.0, 0.1];
        let mut sum = ExactSum::default();
        for value in values {
            sum.add(value);
        }
        let expected: Fraction = values.iter().fold(Fraction::ZERO, |sum, &value| {
            sum + Fraction::try_from(value).unwrap()
        });
        assert_eq!(sum.total(), expected);
    }
}
