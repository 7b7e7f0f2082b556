//! Beliefs about an arm's mean, for Thompson sampling, and ways to draw from their tails alone.

use std::sync::LazyLock;

use libm::{asinh, cosh, exp, lgamma, log, sinh, tanh};

use super::{Family, Interval, Side, Stream, SubGamma};
use crate::model::sampling::{Gamma, standard_exponential, standard_normal, student};

/// Past this shape, rounding in `lgamma` would show in the chance of a tail.
const MAX_TAIL_SHAPE: f64 = 1e7;

/// A chance that is drawn from a beta is below 1. One nearer to 1 than this is too rare to matter.
const HIGHEST_CHANCE: f64 = 1.0 - 1e-13;

/// ln Γ of each whole number from 0. Most betas have small whole shapes.
static LOG_GAMMAS: LazyLock<[f64; 128]> =
    LazyLock::new(|| std::array::from_fn(|shape| lgamma(shape as f64)));

#[derive(Clone, Copy, Debug)]
pub enum Posterior {
    /// A mean that is known, or +∞ for one that needs more rewards before anything can be said.
    Point(f64),
    Normal {
        mean: f64,
        sd: f64,
    },
    /// The share that the successes have of two gamma variables, scaled to `support`.
    Beta {
        successes: Gamma,
        failures: Gamma,
        support: Interval,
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
                let [successes, failures] = gammas_of_beta(family, mean * count, count);
                Self::Beta {
                    successes,
                    failures,
                    support: family.support(),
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

    /// Becomes the belief that `new` gives. A beta does so in place and from the rewards' `sum`, which
    /// spares its next draw the wait for the mean and for a copy.
    #[inline(always)]
    pub fn renew(&mut self, family: Family, sum: f64, count: f64, new: impl FnOnce() -> Self) {
        match self {
            Self::Beta {
                successes,
                failures,
                ..
            } => {
                [*successes, *failures] = gammas_of_beta(family, sum, count);
            }
            _ => *self = new(),
        }
    }

    #[inline(always)]
    pub fn draw(&self, stream: &mut Stream) -> f64 {
        match *self {
            Self::Point(value) => value,
            Self::Normal { mean, sd } => mean + sd * standard_normal(stream),
            Self::Beta {
                ref successes,
                ref failures,
                support,
            } => {
                let part = successes.draw(stream);
                support.at_share(part / (part + failures.draw(stream)))
            }
            Self::Gamma { shape, scale } => scale * Gamma::new(shape).draw(stream),
            Self::InverseGamma { shape, scale } => scale / Gamma::new(shape).draw(stream),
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

    /// Roughly where the draws lie, and their standard deviation.
    #[inline]
    pub fn centre_and_spread(&self) -> (f64, f64) {
        match *self {
            Self::Point(value) => (value, 0.0),
            Self::Normal { mean, sd } => (mean, sd),
            Self::Beta {
                successes,
                failures,
                support,
            } => {
                let trials = successes.shape() + failures.shape();
                let chance = successes.shape() / trials;
                let variance = chance * (1.0 - chance) / (trials + 1.0);
                (support.at_share(chance), support.width() * variance.sqrt())
            }
            Self::Gamma { shape, scale } => (scale * shape, scale * shape.sqrt()),
            Self::InverseGamma { shape, scale } => (scale / shape, scale / shape / shape.sqrt()),
            Self::Student { mean, scale, .. } => (mean, scale),
        }
    }

    /// Roughly the draw that is as rare as a standard normal one of `z`.
    #[inline]
    pub fn rough_quantile(&self, z: f64) -> f64 {
        let Self::Beta {
            successes,
            failures,
            support,
        } = self
        else {
            let (centre, spread) = self.centre_and_spread();
            return centre + z * spread;
        };
        // Each gamma variable goes the further, the more it counts in their ratio.
        let share_of_failures = failures.shape() / (successes.shape() + failures.shape());
        let part = successes.rough_quantile(z * share_of_failures.sqrt());
        let rest = failures.rough_quantile(-z * (1.0 - share_of_failures).sqrt());
        support.at_share(part / (part + rest))
    }

    /// An envelope over the draws beyond `threshold`, if one can be given. Its chance is 0 if none
    /// of `draws` draws can get there, and otherwise it is [`Self::tail`].
    pub fn envelope(&self, threshold: f64, side: Side, draws: u64) -> Option<TailEnvelope> {
        let furthest = self.range_of(draws).end(side);
        if side.sign() * (threshold - furthest) >= 0.0 {
            return Some(TailEnvelope::default());
        }
        let shape = match *self {
            Self::Beta {
                successes,
                failures,
                ..
            } => successes.shape() + failures.shape(),
            Self::Gamma { shape, .. } | Self::InverseGamma { shape, .. } => shape,
            Self::Student { freedom, .. } => freedom,
            Self::Point(_) | Self::Normal { .. } => 0.0,
        };
        if shape >= MAX_TAIL_SHAPE {
            return None;
        }
        self.tail(threshold, side)
    }

    /// No draw is above this, whatever the rewards.
    pub fn top(&self) -> f64 {
        match *self {
            Self::Beta { support, .. } => support.at_share(HIGHEST_CHANCE),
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
                support,
            } => {
                // This is Skorski's Bernstein bound for the beta distribution.
                let per_trial = 1.0 / (successes.shape() + failures.shape());
                let chance = successes.shape() * per_trial;
                let variance = chance * (1.0 - chance) * per_trial;
                let chances = around(chance, variance, per_trial * (4.0 / 3.0));
                chances.map(|chance| support.at_share(chance.clamp(0.0, HIGHEST_CHANCE)))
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
        // A beta's tail is found so often that it pays to spare it the way back from its scale.
        let mut known_height = None;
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
                support,
            } => {
                // On the scale of the log odds, even a density that rises to the top has a tail.
                let chance = (threshold - support.low) / support.width();
                let [a, b] = [successes.shape(), failures.shape()];
                let [log_chance, log_of_rest] = [log(chance), log(1.0 - chance)];
                start = log_chance - log_of_rest;
                decay = b * chance - a * (1.0 - chance);
                log_integral = log_beta(a, b);
                known_height = Some(a * log_chance + b * log_of_rest);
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
        let log_height = known_height.unwrap_or_else(|| self.on_concave_scale(start).1);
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
                support,
            } => {
                let odds = exp(point);
                let trials = successes.shape() + failures.shape();
                let log_density = successes.shape() * point - trials * log(1.0 + odds);
                (support.at_share(odds / (1.0 + odds)), log_density)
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
            Self::Point(_) => (point, f64::NEG_INFINITY),
        }
    }
}

/// The prior has one success and one failure, and a bounded reward is a share of one trial.
#[inline(always)]
fn gammas_of_beta(family: Family, sum: f64, count: f64) -> [Gamma; 2] {
    let trials = count * family.trials();
    let successes = match family {
        Family::Bounded { low, high } => (sum - count * low) / (high - low),
        _ => sum,
    };
    let successes = successes.clamp(0.0, trials);
    [
        Gamma::new(1.0 + successes),
        Gamma::new(1.0 + (trials - successes)),
    ]
}

fn log_beta(a: f64, b: f64) -> f64 {
    log_gamma(a) + log_gamma(b) - log_gamma(a + b)
}

#[inline]
fn log_gamma(shape: f64) -> f64 {
    let whole = shape as u32;
    match LOG_GAMMAS.get(whole as usize) {
        Some(&known) if f64::from(whole) == shape => known,
        _ => lgamma(shape),
    }
}

/// An exponential curve that stays above a posterior's tail.
///
/// If [`Self::propose`] is called with probability `chance`, it gives a value exactly as often as
/// a plain draw lands in the tail, and with the same distribution.
#[derive(Clone, Copy, Debug, Default)]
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
    fn examples() -> [(Posterior, [f64; 2]); 11] {
        let after = |family, mean, count| Posterior::new(family, mean, count, 2.0);
        [
            (
                after(Family::Normal { variance: 4.0 }, 1.0, 4.0),
                [-0.5, 2.5],
            ),
            (after(Family::BERNOULLI, 0.25, 8.0), [0.12, 0.5]),
            (after(Family::BERNOULLI, 1.0, 3.0), [0.4, 0.98]),
            (after(Family::BERNOULLI, 0.0, 1.0), [0.02, 0.8]),
            (after(Family::BERNOULLI, 0.37, 200.0), [0.32, 0.42]),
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
