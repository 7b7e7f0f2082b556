//! Binomial draws, by Kachitvichyanukul and Schmeiser's two methods (1988). A small count is found
//! by going through the chances from 0. A larger one is proposed under a cover of four pieces, a
//! triangle, two parallelograms and two exponential tails, and is then accepted or refused.

use libm::{log, pow};
use rand::RngExt;

use crate::model::Stream;

const LARGEST_MEAN_TO_SEARCH: f64 = 10.0;

/// A search that gets this far has only rounding errors left to go on, and starts again.
const LONGEST_SEARCH: u32 = 110;

/// Within this distance of the mode, a count's chance is quickest to find by multiplying up to it.
const NEAR_MODE: f64 = 20.0;

/// The successes in a whole number of trials. Neither outcome may be so rare that 1 less its chance
/// loses its digits.
pub fn binomial(trials: f64, chance: f64, stream: &mut Stream) -> f64 {
    if chance > 0.5 {
        return trials - binomial(trials, 1.0 - chance, stream);
    }
    let counts = Counts { trials, chance };
    if trials * chance < LARGEST_MEAN_TO_SEARCH {
        return counts.search(stream);
    }
    let cover = Cover::new(counts);
    loop {
        if let Some(count) = cover.try_once(stream) {
            return count;
        }
    }
}

/// The chance is at most a half.
#[derive(Clone, Copy)]
struct Counts {
    trials: f64,
    chance: f64,
}

impl Counts {
    /// The chance of `count` over that of the count before it.
    #[inline(always)]
    fn step_up_to(self, count: f64) -> f64 {
        let odds = self.chance / (1.0 - self.chance);
        odds * (self.trials + 1.0) / count - odds
    }

    fn search(self, stream: &mut Stream) -> f64 {
        let chance_of_none = pow(1.0 - self.chance, self.trials);
        loop {
            let mut left: f64 = stream.random();
            let mut chance_of_count = chance_of_none;
            for count in (0..=LONGEST_SEARCH).map(f64::from) {
                if left <= chance_of_count {
                    return count;
                }
                left -= chance_of_count;
                chance_of_count *= self.step_up_to(count + 1.0);
            }
        }
    }

    /// Whether the chance of `count`, as a share of that of the mode, is at least `height`.
    fn reaches(self, height: f64, count: f64, mode: f64) -> bool {
        let Self { trials, chance } = self;
        let variance = trials * chance * (1.0 - chance);
        let distance = (count - mode).abs();
        if distance <= NEAR_MODE || distance >= 0.5 * variance - 1.0 {
            let steps = (1..=distance as u64).map(|step| count.min(mode) + step as f64);
            let rise: f64 = steps.map(|step| self.step_up_to(step)).product();
            return height <= if count > mode { rise } else { 1.0 / rise };
        }

        // The normal curve is within this margin of the logarithm, which mostly settles it.
        let log_height = log(height);
        let normal = -0.5 * distance * distance / variance;
        let cubic = distance * (distance / 3.0 + 0.625) + 1.0 / 6.0;
        let margin = distance / variance * (cubic / variance + 0.5);
        if (log_height - normal).abs() > margin {
            return log_height < normal;
        }

        // These are the factorials by Stirling's series, with the large terms cancelled.
        let [at_mode, at_count] = [mode, count].map(|successes| successes + 1.0);
        let [rest_at_mode, rest_at_count] = [mode, count].map(|successes| trials - successes + 1.0);
        let log_share = (at_mode - 0.5) * log(at_mode / at_count)
            + (rest_at_mode - 0.5) * log(rest_at_mode / rest_at_count)
            + (count - mode) * log(rest_at_count * chance / (at_count * (1.0 - chance)))
            + stirling_remainder(at_mode)
            + stirling_remainder(rest_at_mode)
            - stirling_remainder(at_count)
            - stirling_remainder(rest_at_count);
        log_height <= log_share
    }
}

/// What Stirling's formula leaves out of ln Γ(x), for an x of about 10 or more.
pub(super) fn stirling_remainder(x: f64) -> f64 {
    let inverse_square = 1.0 / (x * x);
    (1.0 / 12.0 - inverse_square * (1.0 / 360.0 - inverse_square / 1_260.0)) / x
}

/// The cover is 1 high at the mode. Its constants are the paper's.
struct Cover {
    counts: Counts,
    mode: f64,
    /// Half of the triangle's base, which is also its area.
    radius: f64,
    /// The height of the parallelograms, and of each tail where it starts.
    shoulder: f64,
    left_decay: f64,
    right_decay: f64,
}

impl Cover {
    fn new(counts: Counts) -> Self {
        let Counts { trials, chance } = counts;
        let failure = 1.0 - chance;
        let peak = trials * chance + chance;
        let mode = peak.floor();
        let radius = (2.195 * (trials * chance * failure).sqrt() - 4.6 * failure).floor() + 0.5;
        let left = mode + 0.5 - radius;
        let right = mode + 0.5 + radius;
        let decay = |slope: f64| slope + 0.5 * slope * slope;
        Self {
            counts,
            mode,
            radius,
            shoulder: 0.134 + 20.5 / (15.3 + mode),
            left_decay: decay((peak - left) / (peak - left * chance)),
            right_decay: decay((right - peak) / (right * failure)),
        }
    }

    #[inline]
    fn try_once(&self, stream: &mut Stream) -> Option<f64> {
        let Self {
            radius, shoulder, ..
        } = *self;
        let centre = self.mode + 0.5;
        // These are the areas up to the end of each piece.
        let with_sides = radius * (1.0 + 2.0 * shoulder);
        let with_left_tail = with_sides + shoulder / self.left_decay;
        let whole = with_left_tail + shoulder / self.right_decay;

        let area = whole * stream.random::<f64>();
        let share: f64 = stream.random();
        let x;
        let height;
        if area <= radius {
            // The triangle lies wholly under the chances.
            return Some((centre - radius * share + area).floor());
        } else if area <= with_sides {
            x = centre - radius + (area - radius) / shoulder;
            height = share * shoulder + 1.0 - (x - centre).abs() / radius;
        } else if area <= with_left_tail {
            x = centre - radius + log(share) / self.left_decay;
            height = share * (area - with_sides) * self.left_decay;
        } else {
            x = centre + radius - log(share) / self.right_decay;
            height = share * (area - with_left_tail) * self.right_decay;
        }
        let count = x.floor();
        let is_possible = height <= 1.0 && (0.0..=self.counts.trials).contains(&count);
        (is_possible && self.counts.reaches(height, count, self.mode)).then_some(count)
    }
}
