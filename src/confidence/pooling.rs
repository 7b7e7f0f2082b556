//! What the arms of a log say of each other, where each has too few rows to speak for itself.
//!
//! A plain bootstrap of a few rows is far too sure. It takes their spread for the true one, and it
//! forgets that the best of several noisy means is probably a lucky one. Both corrections here fade
//! as an arm's rows grow.

use super::row_summary::ratio;

/// The variance of all the arms counts for this many rows of each.
const POOLED_ROWS: f64 = 6.0;

/// Before a log is seen, one reward's variance is guessed to be this many times that between the
/// arms' true means. The guess is loose, and a few rows overturn it.
const USUAL_NOISE_RATIO: f64 = 3.0;

/// Where no arm's rows differ, the variance of all the rows counts for this many more of them.
const ROWS_AGAINST_TIES: f64 = 3.0;

/// The rewards or the bills of one arm, in a unit that keeps their squares finite.
#[derive(Clone, Copy)]
pub struct Sample {
    pub pulls: f64,
    pub mean: f64,
    /// It divides by the pulls.
    pub variance: f64,
    pub skewness: f64,
}

impl Sample {
    fn degrees_of_freedom(&self) -> f64 {
        self.pulls - 1.0
    }

    fn sum_of_squares(&self) -> f64 {
        self.pulls * self.variance
    }

    fn sum_of_cubes(&self) -> f64 {
        self.sum_of_squares() * self.variance.sqrt() * self.skewness
    }
}

/// How the rows vary about their own arm's mean, over all the arms.
pub struct PooledNoise {
    variance: f64,
    skewness: f64,
    degrees_of_freedom: f64,
}

impl PooledNoise {
    pub fn of(samples: &[Sample]) -> Self {
        let total = |term: &dyn Fn(&Sample) -> f64| samples.iter().map(term).sum::<f64>();
        let pulls = total(&|sample| sample.pulls);
        let degrees_of_freedom = total(&Sample::degrees_of_freedom);
        let within = total(&Sample::sum_of_squares);
        let mean = total(&|sample| sample.pulls * sample.mean) / pulls;
        let between = total(&|sample| sample.pulls * square(sample.mean - mean));

        // Where the arms have hardly a row to spare, the differences between them may be all noise.
        let overall_variance = (within + between) / (pulls - 1.0).max(1.0);
        let weight = if within == 0.0 {
            // Coarse grades often tie by chance, so a few ties do not show that there is no noise.
            ROWS_AGAINST_TIES
        } else {
            1.0 / (degrees_of_freedom + 1.0)
        };
        let sd = (within / pulls).sqrt();
        Self {
            variance: (within + weight * overall_variance) / (degrees_of_freedom + weight),
            skewness: ratio(total(&Sample::sum_of_cubes) / pulls, sd * sd * sd),
            degrees_of_freedom,
        }
    }

    /// The variance of the arm's mean: the square of its standard error.
    pub fn variance_of_mean(&self, sample: &Sample) -> f64 {
        let squares = sample.sum_of_squares() + POOLED_ROWS * self.variance_for(sample);
        let variance = squares / (sample.degrees_of_freedom() + POOLED_ROWS);
        // As in Student's t, a variance that rests on a few rows may be much too low.
        let widening = (self.degrees_of_freedom + 3.0) / (self.degrees_of_freedom + 1.0);
        widening * variance / sample.pulls
    }

    pub fn skewness(&self, sample: &Sample) -> f64 {
        let own_share = sample.pulls / (sample.pulls + POOLED_ROWS);
        own_share * sample.skewness + (1.0 - own_share) * self.skewness
    }

    /// The pooled variance, but no more than the arm's own rows allow. So a steady arm, such as a
    /// fast server, takes little from a wild one.
    fn variance_for(&self, sample: &Sample) -> f64 {
        let freedom = sample.degrees_of_freedom();
        if sample.variance == 0.0 || freedom == 0.0 {
            return self.variance;
        }
        let own_variance = sample.sum_of_squares() / freedom;
        let plausible_factor = 10.0 + 1_000.0 / square(freedom);
        self.variance.min(own_variance * plausible_factor)
    }
}

/// What one arm's rows say of its true mean.
pub struct UncertainMean {
    pub mean: f64,
    pub variance: f64,
}

/// What all the rows say of it.
pub struct ShrunkMean {
    pub mean: f64,
    pub variance: f64,
    /// The part of the variance in which all the arms move together, because the level that they
    /// were drawn towards is itself uncertain.
    pub shared_variance: f64,
}

/// Draws the arms' means together, as far as noise explains the differences between them.
///
/// This is the hierarchical normal model. The variance between the true means is unknown, so the
/// posteriors are averaged over a grid of values for it.
pub fn shrink(observed: &[UncertainMean], noise: &PooledNoise) -> Vec<ShrunkMean> {
    let usual_variance = noise.variance / USUAL_NOISE_RATIO;
    let grid: Vec<Population> = (-10..=30)
        .map(|power| Population::fitted(observed, usual_variance, power))
        .collect();
    let highest = grid
        .iter()
        .map(|population| population.log_weight)
        .fold(f64::NEG_INFINITY, f64::max);
    let mut weighted: Vec<(f64, &Population)> = grid
        .iter()
        .map(|population| (libm::exp(population.log_weight - highest), population))
        .collect();
    weighted.retain(|(weight, _)| *weight > 1e-6);
    let total_weight: f64 = weighted.iter().map(|(weight, _)| weight).sum();

    let posterior = |arm: &UncertainMean| {
        let mut shift = 0.0;
        let mut second_moment = 0.0;
        let mut shared_variance = 0.0;
        for (weight, population) in &weighted {
            let chance = weight / total_weight;
            let pull = arm.variance / (arm.variance + population.variance);
            let own_shift = pull * (population.mean - arm.mean);
            let variance = (1.0 - pull) * arm.variance;
            shift += chance * own_shift;
            second_moment += chance * (variance + square(own_shift));
            shared_variance += chance * square(pull) * population.variance_of_mean;
        }
        ShrunkMean {
            mean: arm.mean + shift,
            variance: second_moment - square(shift) + shared_variance,
            shared_variance,
        }
    };
    observed.iter().map(posterior).collect()
}

/// A normal distribution that the arms' true means may have come from.
struct Population {
    mean: f64,
    variance: f64,
    variance_of_mean: f64,
    /// The logarithm of its posterior weight, up to a constant.
    log_weight: f64,
}

impl Population {
    /// The one whose variance is 2^`power` times the usual.
    fn fitted(observed: &[UncertainMean], usual_variance: f64, power: i32) -> Self {
        let factor = libm::scalbn(1.0, power);
        let variance = usual_variance * factor;
        let precision = |arm: &UncertainMean| 1.0 / (arm.variance + variance);
        let total_precision: f64 = observed.iter().map(precision).sum();
        let weighted_means = observed.iter().map(|arm| precision(arm) * arm.mean);
        let mean = weighted_means.sum::<f64>() / total_precision;

        let mut log_likelihood = -0.5 * libm::log(total_precision);
        for arm in observed {
            let precision = precision(arm);
            log_likelihood += 0.5 * (libm::log(precision) - precision * square(arm.mean - mean));
        }
        let log_prior = -libm::log(factor + 1.0 / factor);
        Self {
            mean,
            variance,
            variance_of_mean: 1.0 / total_precision,
            log_weight: log_likelihood + log_prior,
        }
    }
}

fn square(value: f64) -> f64 {
    value * value
}
