//! Beliefs about an arm's mean, for Thompson sampling, and ways to draw from their tails alone.

use libm::{asinh, cosh, exp, lgamma, log, log1p, sinh, tanh};

use super::{Family, Interval, Side, Stream, SubGamma};
use crate::model::sampling::{Gamma, standard_exponential, standard_normal, student};

/// Past this shape, rounding in `lgamma` would show in the chance of a tail.
const MAX_TAIL_SHAPE: f64 = 1e7;

/// A chance that is drawn from a beta is below 1. One nearer to 1 than this is too rare to matter.
const HIGHEST_CHANCE: f64 = 1.0 - 1e-13;

#[derive(Clone, Copy, Debug)]
pub enum Posterior {
    /// A mean that is known, or +∞ for one that needs more rewards before anything can be said.
    Point(f64),
    Normal {
        mean: f64,
        sd: f64,
    },
    /// A belief about the chance of success, which `family` turns into a mean.
    Beta {
        successes: f64,
        failures: f64,
        family: Family,
    },
    /// `scale` times a gamma variable.
    Gamma {
        shape: f64,
        scale: f64,
    },
    /// `scale` over a gamma variable.
    InverseGamma {
        shape: f64,
        scale: f64,
    },
    Student {
        mean: f64,
        scale: f64,
        freedom: f64,
    },
}

impl Posterior {
    /// The belief before any reward. A flat prior has no draws, so it is taken as +∞.
    pub fn prior(family: Family) -> Self {
        match family {
            Family::Binomial { .. } | Family::Bounded { .. } => Self::new(family, 0.0, 0.0, 0.0),
            _ => Self::Point(f64::INFINITY),
        }
    }

    /// The belief after `count` rewards, of which there must be at least one. Only the unbounded
    /// family uses their `variance`.
    #[inline(always)]
    pub fn new(family: Family, mean: f64, count: f64, variance: f64) -> Self {
        match family {
            Family::Constant => Self::Point(mean),
            Family::Normal { variance } => Self::Normal {
                mean,
                sd: (variance / count).sqrt(),
            },
            Family::Binomial { .. } | Family::Bounded { .. } => {
                let trials = count * family.trials();
                let chance = family.chance_at(mean);
                Self::Beta {
                    successes: 1.0 + trials * chance,
                    failures: 1.0 + trials * (1.0 - chance),
                    family,
                }
            }
            Family::Poisson => Self::Gamma {
                shape: 0.5 + mean * count,
                scale: 1.0 / count,
            },
            Family::Exponential => Self::InverseGamma {
                shape: count,
                scale: mean * count,
            },
            Family::Unbounded if count < 3.0 => Self::Point(f64::INFINITY),
            Family::Unbounded => Self::Student {
                mean,
                scale: (variance / (count - 1.0)).sqrt(),
                freedom: count - 1.0,
            },
        }
    }

    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        let mut gamma = |shape| Gamma::new(shape).draw(stream);
        match *self {
            Self::Point(value) => value,
            Self::Normal { mean, sd } => mean + sd * standard_normal(stream),
            Self::Beta {
                successes,
                failures,
                family,
            } => {
                let part = gamma(successes);
                family.mean_at(part / (part + gamma(failures)))
            }
            Self::Gamma { shape, scale } => scale * gamma(shape),
            Self::InverseGamma { shape, scale } => scale / gamma(shape),
            Self::Student {
                mean,
                scale,
                freedom,
            } => mean + scale * student(freedom, stream),
        }
    }

    /// A draw, given that it lies in `range`. The range must hold most of the posterior.
    pub fn draw_within(&self, range: Interval, stream: &mut Stream) -> f64 {
        loop {
            let draw = self.draw(stream);
            if range.contains(draw) {
                return draw;
            }
        }
    }

    /// An upper bound on the chance of a draw beyond `threshold`, if one can be given. It is 0 if
    /// none of `draws` draws can get there, and otherwise the chance of [`Self::tail`].
    pub fn chance_beyond(&self, threshold: f64, side: Side, draws: u64) -> Option<f64> {
        let furthest = self.range_of(draws).end(side);
        if side.sign() * (threshold - furthest) >= 0.0 {
            return Some(0.0);
        }
        let shape = match *self {
            Self::Beta {
                successes,
                failures,
                ..
            } => successes + failures,
            Self::Gamma { shape, .. } | Self::InverseGamma { shape, .. } => shape,
            Self::Student { freedom, .. } => freedom,
            Self::Point(_) | Self::Normal { .. } => 0.0,
        };
        if shape >= MAX_TAIL_SHAPE {
            return None;
        }
        Some(self.tail(threshold, side)?.chance)
    }

    /// No draw is above this, whatever the rewards.
    pub fn top(&self) -> f64 {
        match *self {
            Self::Beta { family, .. } => family.mean_at(HIGHEST_CHANCE),
            _ => f64::INFINITY,
        }
    }

    /// Whether some of `draws` draws may come near [`Self::top`].
    pub fn reaches_top(&self, draws: u64) -> bool {
        self.range_of(draws).high == self.top()
    }

    /// Where all of `draws` draws fall, but for a negligible chance.
    fn range_of(&self, draws: u64) -> Interval {
        let around = |centre, variance, scale| {
            Interval::around(
                centre,
                SubGamma { variance, scale }.largest_deviation(draws),
            )
        };
        let of_gamma = |shape| around(shape, shape, 1.0).map(|end| end.max(0.0));
        match *self {
            Self::Point(value) => Interval::point(value),
            Self::Normal { mean, sd } => around(mean, sd * sd, 0.0),
            Self::Beta {
                successes,
                failures,
                family,
            } => {
                // This is Skorski's Bernstein bound for the beta distribution.
                let per_trial = 1.0 / (successes + failures);
                let chance = successes / (successes + failures);
                let variance = chance * (1.0 - chance) * per_trial;
                let chances = around(chance, variance, per_trial * (4.0 / 3.0));
                chances.map(|chance| family.mean_at(chance.clamp(0.0, HIGHEST_CHANCE)))
            }
            Self::Gamma { shape, scale } => of_gamma(shape).map(|end| scale * end),
            Self::InverseGamma { shape, scale } => {
                let divisor = of_gamma(shape);
                Interval {
                    low: scale / divisor.high,
                    high: scale / divisor.low,
                }
            }
            Self::Student { .. } => Interval::EVERYTHING,
        }
    }

    /// An envelope over the part of the posterior beyond `threshold`, if the density falls there.
    ///
    /// Each posterior has a scale on which the logarithm of its density is concave. On that scale
    /// the tangent at the threshold stays above it, and so gives an exponential envelope.
    pub fn tail(&self, threshold: f64, side: Side) -> Option<TailEnvelope> {
        let start;
        let decay;
        // The logarithm of the integral of the density that `on_concave_scale` gives.
        let log_integral;
        match *self {
            Self::Point(_) => return None,
            Self::Normal { mean, sd } => {
                start = (threshold - mean) / sd;
                decay = start;
                log_integral = 0.5 * log(std::f64::consts::TAU);
            }
            Self::Beta {
                successes,
                failures,
                family,
            } => {
                start = family.chance_at(threshold);
                decay = (failures - 1.0) / (1.0 - start) - (successes - 1.0) / start;
                log_integral = log_beta(successes, failures);
            }
            Self::Gamma { shape, scale } => {
                start = log(threshold / scale);
                decay = threshold / scale - shape;
                log_integral = lgamma(shape);
            }
            Self::InverseGamma { shape, scale } => {
                start = log(threshold / scale);
                decay = shape - 1.0 / (threshold / scale);
                log_integral = lgamma(shape);
            }
            Self::Student {
                mean,
                scale,
                freedom,
            } => {
                start = asinh((threshold - mean) / (scale * freedom.sqrt()));
                decay = freedom * tanh(start);
                log_integral = log_beta(0.5 * freedom, 0.5);
            }
        }
        let (_, log_height) = self.on_concave_scale(start);
        let outward_decay = side.sign() * decay;
        let chance = exp(log_height - log_integral) / outward_decay;
        let envelope = TailEnvelope {
            chance,
            start,
            decay,
            log_height,
        };
        (outward_decay > 0.0 && chance < 1.0).then_some(envelope)
    }

    /// For a point on the scale that [`Self::tail`] uses, this gives the mean that it stands for,
    /// and the logarithm of its density up to a constant.
    fn on_concave_scale(&self, point: f64) -> (f64, f64) {
        match *self {
            Self::Normal { mean, sd } => (mean + sd * point, -0.5 * point * point),
            Self::Beta {
                successes,
                failures,
                family,
            } if 0.0 < point && point < 1.0 => {
                let log_density = (successes - 1.0) * log(point) + (failures - 1.0) * log1p(-point);
                (family.mean_at(point), log_density)
            }
            Self::Gamma { shape, scale } => (scale * exp(point), shape * point - exp(point)),
            Self::InverseGamma { shape, scale } => {
                (scale * exp(point), shape * -point - exp(-point))
            }
            Self::Student {
                mean,
                scale,
                freedom,
            } => {
                let value = mean + scale * freedom.sqrt() * sinh(point);
                (value, -freedom * log(cosh(point)))
            }
            Self::Point(_) | Self::Beta { .. } => (point, f64::NEG_INFINITY),
        }
    }
}

fn log_beta(a: f64, b: f64) -> f64 {
    lgamma(a) + lgamma(b) - lgamma(a + b)
}

/// An exponential curve that stays above a posterior's tail.
///
/// If [`Self::propose`] is called with probability `chance`, it gives a value exactly as often as
/// a plain draw lands in the tail, and with the same distribution.
#[derive(Clone, Copy, Debug)]
pub struct TailEnvelope {
    pub chance: f64,
    start: f64,
    /// It is negative for a lower tail.
    decay: f64,
    log_height: f64,
}

impl TailEnvelope {
    /// Draws a point under the envelope, and gives its value if it is under the density too.
    pub fn propose(&self, posterior: &Posterior, stream: &mut Stream) -> Option<f64> {
        let fall: f64 = standard_exponential(stream);
        let (value, log_density) = posterior.on_concave_scale(self.start + fall / self.decay);
        let log_excess = self.log_height - fall - log_density;
        (log_excess < standard_exponential(stream)).then_some(value)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    const DRAWS: u64 = 200_000;

    /// Posteriors, each with a threshold in its lower and in its upper tail.
    fn examples() -> [(Posterior, [f64; 2]); 8] {
        let after = |family, mean, count| Posterior::new(family, mean, count, 2.0);
        [
            (
                after(Family::Normal { variance: 4.0 }, 1.0, 4.0),
                [-0.5, 2.5],
            ),
            (after(Family::BERNOULLI, 0.25, 8.0), [0.12, 0.5]),
            (
                after(Family::Binomial { trials: 5 }, 4.0, 400.0),
                [3.93, 4.07],
            ),
            (after(Family::Poisson, 0.0, 2.0), [0.002, 0.8]),
            (after(Family::Poisson, 3.0, 50.0), [2.65, 3.4]),
            (after(Family::Exponential, 2.0, 200.0), [1.8, 2.25]),
            (after(Family::Unbounded, 1.0, 3.0), [-1.0, 2.5]),
            (after(Family::Unbounded, 1.0, 51.0), [0.7, 1.3]),
        ]
    }

    fn count_beyond(draws: &[f64], threshold: f64, side: Side) -> f64 {
        let is_beyond = |draw: &&f64| side.sign() * (**draw - threshold) > 0.0;
        draws.iter().filter(is_beyond).count() as f64
    }

    #[test]
    fn proposals_land_in_a_tail_as_plain_draws_do() {
        let stream = &mut Stream::seed_from_u64(1);
        for (posterior, thresholds) in examples() {
            let plain: Vec<f64> = (0..DRAWS).map(|_| posterior.draw(stream)).collect();
            for (side, threshold) in Side::BOTH.into_iter().zip(thresholds) {
                let tail = posterior.tail(threshold, side).unwrap();
                let proposals = (DRAWS as f64 * tail.chance) as u64;
                let accepted: Vec<f64> = (0..proposals)
                    .filter_map(|_| tail.propose(&posterior, stream))
                    .collect();
                let further_out = accepted.iter().sum::<f64>() / accepted.len() as f64;
                for level in [threshold, further_out] {
                    let expected = count_beyond(&plain, level, side);
                    let found = count_beyond(&accepted, level, side);
                    assert!(expected > 1_000.0);
                    assert!(
                        (expected - found).abs() < 4.0 * (expected + found).sqrt(),
                        "{posterior:?}: {expected} and {found}"
                    );
                }
            }
        }
    }

    /// The envelope over a tail has at least the tail's mass, so it bounds what is left out.
    #[test]
    fn the_range_of_a_beta_leaves_out_a_negligible_tail() {
        for count in [60.0, 500.0, 1e4, 1e6] {
            for mean in [0.0, 0.001, 0.05, 0.3, 0.5, 0.9] {
                let posterior = Posterior::new(Family::BERNOULLI, mean, count, 0.0);
                let high = posterior.range_of(1).high;
                if high < posterior.top() {
                    let left_out = posterior.tail(high, Side::Above).unwrap().chance;
                    assert!(left_out < 1e-15, "{posterior:?}");
                }
            }
        }
    }

    #[test]
    fn draws_stay_in_their_range() {
        let stream = &mut Stream::seed_from_u64(2);
        for (posterior, _) in examples() {
            let range = posterior.range_of(DRAWS);
            for _ in 0..DRAWS {
                assert!(range.contains(posterior.draw(stream)), "{posterior:?}");
            }
        }
    }
}
