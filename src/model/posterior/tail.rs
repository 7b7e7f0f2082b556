//! Draws from the tail of a posterior alone, under an envelope.

use std::sync::LazyLock;

use libm::{asinh, cosh, exp, lgamma, log, sinh, tanh};

use super::belief::Posterior;
use crate::model::sampling::standard_exponential;
use crate::model::{Side, Stream};

/// Past this shape, rounding in `lgamma` would show in the chance of a tail.
const MAX_TAIL_SHAPE: f64 = 1e7;

/// ln Γ of each whole number from 0. Most betas have small whole shapes.
static LOG_GAMMAS: LazyLock<[f64; 128]> =
    LazyLock::new(|| std::array::from_fn(|shape| lgamma(shape as f64)));

impl Posterior {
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
