//! The mean of min(X, cap), for the distributions that share a way to find it.

use std::f64::consts::{SQRT_2, TAU};

/// From this variance, a count is as good as a normal variable.
const LARGE_VARIANCE: f64 = 1e8;

/// The counts beyond one with this share of the mode's chance add nothing that a float can hold.
const NEGLIGIBLE: f64 = 1e-20;

/// The chance that a standard normal variable is below `z`.
pub fn normal_chance_below(z: f64) -> f64 {
    0.5 * libm::erfc(-z / SQRT_2)
}

pub fn of_normal(mean: f64, sd: f64, cap: f64) -> f64 {
    if sd == 0.0 {
        return mean.min(cap);
    }
    let z = (cap - mean) / sd;
    let density = libm::exp(-0.5 * z * z) / TAU.sqrt();
    mean * normal_chance_below(z) + cap * normal_chance_below(-z) - sd * density
}

/// For a count whose chance at k + 1 is `ratio(k)` times its chance at k.
pub fn of_count(mean: f64, variance: f64, cap: f64, ratio: impl Fn(f64) -> f64) -> f64 {
    if variance >= LARGE_VARIANCE || variance == 0.0 || mean + 1.0 == mean {
        return of_normal(mean, variance.sqrt(), cap);
    }
    // The chances are taken relative to that of a count beside the mode.
    let start = mean.floor();
    let mut total_weight = 1.0;
    let mut sum = start.min(cap);
    for step in [-1.0, 1.0] {
        let mut count = start;
        let mut weight = 1.0;
        while weight > NEGLIGIBLE && count + step >= 0.0 {
            weight *= if step > 0.0 {
                ratio(count)
            } else {
                1.0 / ratio(count - 1.0)
            };
            count += step;
            total_weight += weight;
            sum += weight * count.min(cap);
        }
    }
    sum / total_weight
}
