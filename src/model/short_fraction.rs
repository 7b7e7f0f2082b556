//! Quick ways for fractions whose parts fit in 64 bits, as nearly all do. Each gives just what the
//! general way would. They matter where every run draws and solves an instance of its own.

use std::cmp::Ordering;

use dashu_ratio::RBig;

/// The numerator and the denominator. No product of two such parts overflows.
fn parts(value: &RBig) -> Option<(i128, i128)> {
    let numerator = i64::try_from(value.numerator()).ok()?;
    let denominator = i64::try_from(value.denominator()).ok()?;
    Some((numerator.into(), denominator.into()))
}

/// The float nearest to a fraction.
pub fn to_float(value: &RBig) -> f64 {
    /// Whole numbers up to this are floats, so one division of two rounds their ratio rightly.
    const LARGEST_EXACT: i128 = 1 << f64::MANTISSA_DIGITS;
    match parts(value) {
        Some((numerator, denominator)) if numerator.abs().max(denominator) <= LARGEST_EXACT => {
            numerator as i64 as f64 / denominator as i64 as f64
        }
        _ => value.to_f64().value(),
    }
}

pub fn compare(left: &RBig, right: &RBig) -> Ordering {
    match (parts(left), parts(right)) {
        (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
        _ => left.cmp(right),
    }
}

/// `amount` over a positive `unit`, if both are short and that is a whole number.
pub fn whole_ratio(amount: &RBig, unit: &RBig) -> Option<i64> {
    let (a, b) = parts(amount)?;
    let (c, d) = parts(unit)?;
    let dividend = i64::try_from(a * d).ok()?;
    let divisor = i64::try_from(b * c).ok()?;
    (dividend % divisor == 0).then_some(dividend / divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_ways_agree_with_the_general_ones() {
        let sizes = [1, 3, 10, 999_983, (1 << 53) + 1, i64::MAX as u64, u64::MAX];
        let mut fractions = vec![RBig::ZERO];
        for numerator in sizes {
            for denominator in sizes {
                let size = RBig::from(numerator) / RBig::from(denominator);
                fractions.extend([-size.clone(), size]);
            }
        }
        for left in &fractions {
            assert_eq!(to_float(left), left.to_f64().value());
            for right in &fractions {
                assert_eq!(compare(left, right), left.cmp(right));
                if *right > RBig::ZERO
                    && let Some(ratio) = whole_ratio(left, right)
                {
                    assert_eq!(RBig::from(ratio), left / right);
                }
            }
        }
        assert_eq!(
            whole_ratio(&3.into(), &(RBig::ONE / RBig::from(10))),
            Some(30)
        );
    }
}
