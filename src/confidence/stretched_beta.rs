//! A beta distribution on any range, which is the shape of every posterior of a mean reward.

use crate::model::Interval;

#[derive(Clone, Copy, Debug)]
pub struct StretchedBeta {
    /// Neither shape is below 1.
    a: f64,
    b: f64,
    low: f64,
    width: f64,
}

impl StretchedBeta {
    /// The posterior of a uniform prior, after `pulls` rewards that each lay at an end of `range`.
    pub fn of_two_values(range: Interval, mean: f64, pulls: f64) -> Self {
        let width = range.width();
        let rate = ((mean - range.low) / width).clamp(0.0, 1.0);
        Self {
            a: 1.0 + pulls * rate,
            b: 1.0 + pulls * (1.0 - rate),
            low: range.low,
            width,
        }
    }

    /// Has this mean and standard deviation, and is as skewed as the Bayesian bootstrap's mean of
    /// `pulls` rewards with this skewness.
    ///
    /// Some two values have the same first three moments as those rewards. The bootstrap of the two
    /// is a beta distribution, and has the same first three moments as that of the rewards.
    pub fn with_moments(mean: f64, sd: f64, skewness: f64, pulls: f64) -> Self {
        let total = pulls + 2.0;
        let share_of_high = 0.5 - 0.5 * skewness / (skewness * skewness + 4.0).sqrt();
        let a = (total * share_of_high).clamp(1.0, total - 1.0);
        let b = (total - a).max(1.0);
        let width = sd / sd_of_beta(a, b);
        Self {
            a,
            b,
            low: mean - width * a / total,
            width,
        }
    }

    pub fn sd(&self) -> f64 {
        self.width * sd_of_beta(self.a, self.b)
    }

    /// The value that is as far into this distribution as `z` is into the standard normal one.
    ///
    /// This is Paulson's formula: the odds are a ratio of two gamma variables, whose cube roots are
    /// nearly normal. Its chances are right to about a point for shapes of 1, and far better above.
    #[inline]
    pub fn at(&self, z: f64) -> f64 {
        let variance_a = 1.0 / (9.0 * self.a);
        let variance_b = 1.0 / (9.0 * self.b);
        let mean_a = 1.0 - variance_a;
        let mean_b = 1.0 - variance_b;
        let room_above = mean_b * mean_b - z * z * variance_b;
        let room_below = mean_a * mean_a - z * z * variance_a;
        if z > 0.0 && room_above <= 0.0 {
            return self.low + self.width;
        }
        if z < 0.0 && room_below <= 0.0 {
            return self.low;
        }
        let spread = (mean_a * mean_a * variance_b + room_above * variance_a).sqrt();
        let far_side = mean_a * mean_b + z.abs() * spread;
        // The two forms are equal, and each is the one that does not cancel on its own side.
        let (root_a, root_b) = if z > 0.0 {
            (far_side, room_above)
        } else {
            (room_below, far_side)
        };
        let gamma_a = self.a * root_a * root_a * root_a;
        let gamma_b = self.b * root_b * root_b * root_b;
        self.low + self.width * gamma_a / (gamma_a + gamma_b)
    }
}

fn sd_of_beta(a: f64, b: f64) -> f64 {
    let total = a + b;
    (a / total * (b / total) / (total + 1.0)).sqrt()
}

#[cfg(test)]
mod tests {
    use special::{Beta, Error};

    use super::*;

    #[test]
    fn quantiles_are_close_to_the_true_ones() {
        let shapes = [1.0, 1.5, 2.0, 3.0, 11.0, 91.0, 5_000.0];
        for (a, b) in shapes.iter().flat_map(|&a| shapes.map(|b| (a, b))) {
            let beta = StretchedBeta {
                a,
                b,
                low: 0.0,
                width: 1.0,
            };
            for z in (-50..=50).map(|tenths| f64::from(tenths) / 10.0) {
                let wanted = 0.5 + 0.5 * (z / 2f64.sqrt()).error();
                let chance = beta.at(z).inc_beta(a, b, a.ln_beta(b));
                assert!((chance - wanted).abs() < 0.015, "{a}, {b}, {z}: {chance}");
            }
        }
    }
}
