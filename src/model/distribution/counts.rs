//! Draws of counts, right and quick for any size and any chance.
//!
//! The usual methods are biased for counts well above 10^12, and for chances so small that 1 − p loses
//! their digits. There the limits of the binomial take over, with errors far too small to detect.

use crate::model::Stream;
use crate::model::sampling::{self, standard_normal};

const LARGEST_EXACT_COUNT: f64 = 1e12;

/// Below this chance, the successes are as good as a Poisson count.
const RARE: f64 = 1e-8;

/// From this variance, a count is as good as a rounded normal variable with the same skew.
const LARGE_VARIANCE: f64 = 1e6;

/// The chances of success and of failure. Both are kept, since either may be too small to be told
/// from 1 less the other.
#[derive(Clone, Copy, Debug)]
pub struct Odds {
    pub success: f64,
    pub failure: f64,
}

impl Odds {
    pub fn of_success(chance: f64) -> Self {
        Self {
            success: chance,
            failure: 1.0 - chance,
        }
    }
}

/// The successes in a whole number of trials, which may be more than 64 bits can count.
#[inline(never)]
pub fn binomial(trials: f64, Odds { success, failure }: Odds, stream: &mut Stream) -> f64 {
    if trials <= LARGEST_EXACT_COUNT && success.min(failure) >= RARE {
        return sampling::binomial(trials, success, stream);
    }
    let variance = trials * success * failure;
    if variance >= LARGE_VARIANCE {
        return nearly_normal(trials * success, variance, failure - success, stream);
    }
    // Here the smaller chance is below 10^-6, either as it is rare or as the trials are so many.
    if success <= failure {
        poisson(trials * success, stream).min(trials)
    } else {
        trials - poisson(trials * failure, stream).min(trials)
    }
}

pub fn poisson(mean: f64, stream: &mut Stream) -> f64 {
    if mean > LARGEST_EXACT_COUNT {
        return nearly_normal(mean, mean, 1.0, stream);
    }
    sampling::Poisson::new(mean).draw(stream)
}

/// The Cornish–Fisher expansion to its first term. `skew` is the third moment over the variance.
fn nearly_normal(mean: f64, variance: f64, skew: f64, stream: &mut Stream) -> f64 {
    let z = standard_normal(stream);
    (mean + variance.sqrt() * z + skew * (z * z - 1.0) / 6.0).round()
}
