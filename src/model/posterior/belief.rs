//! What is believed of an arm's mean, and where draws from that belief fall.

use crate::model::sampling::{Gamma, standard_normal, student};
use crate::model::{Family, Interval, Stream, SubGamma};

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
    pub(super) fn range_of(&self, draws: u64) -> Interval {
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
