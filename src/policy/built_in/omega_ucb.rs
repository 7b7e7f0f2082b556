//! `omega_ucb` is Heyden, Arzamasov, Fouché and Böhm's ω-UCB (KDD 2024). It scores rewards and
//! bills by the ends of Wilson's interval, whose z² is 2·ρ·ln(t + 1).

use crate::model::{ArmId, Family, log_of};
use crate::policy::parts::{Ceiling, Optimist, Score};
use crate::policy::{Evidence, PolicySpec, Problem, Requirements};

#[derive(Clone, Copy)]
pub struct OmegaUcb {
    pub rho: f64,
}

impl PolicySpec for OmegaUcb {
    type State = Optimist<Self>;

    fn requirements(&self) -> Requirements {
        Requirements {
            bounded_rewards: true,
            ..Requirements::SAMPLING_BLOCK
        }
    }

    fn start(&self, problem: &Problem) -> Self::State {
        Optimist::new(*self, problem)
    }
}

/// The upper end of Wilson's interval for a chance.
struct Wilson {
    bound: f64,
    /// How fast the bound rises with the allowance.
    slope: f64,
}

impl Wilson {
    /// The bound is the larger q with (q − chance)² = allowance·q·(1 − q), where the allowance is
    /// z² over the count.
    #[inline(always)]
    fn new(chance: f64, allowance: f64) -> Self {
        let root = (allowance * (chance * (1.0 - chance) + 0.25 * allowance)).sqrt();
        if root == 0.0 || chance == 1.0 {
            return Self {
                bound: chance,
                slope: 0.0,
            };
        }
        let bound = (chance + 0.5 * allowance + root) / (1.0 + allowance);
        Self {
            bound,
            slope: bound * (1.0 - bound) / (2.0 * root),
        }
    }
}

impl OmegaUcb {
    /// The allowance for each unit of the clock.
    #[inline(always)]
    fn allowance_per_clock(&self, family: Family, count: f64) -> f64 {
        2.0 * self.rho / (count * family.trials())
    }
}

impl Score for OmegaUcb {
    const IS_LINEAR: bool = false;

    #[inline(always)]
    fn clock(periods: u64) -> f64 {
        log_of(periods + 1)
    }

    #[inline]
    fn score(&self, evidence: Evidence, arm: ArmId, mean: f64, count: f64, clock: f64) -> f64 {
        let family = evidence.families[arm];
        if family == Family::Constant {
            return mean;
        }
        let allowance = clock * self.allowance_per_clock(family, count);
        family.mean_at(Wilson::new(family.chance_at(mean), allowance).bound)
    }

    /// The bound is concave in the clock, so its tangent is a ceiling.
    #[inline]
    fn score_and_ceiling(
        &self,
        evidence: Evidence,
        arm: ArmId,
        clock: f64,
    ) -> (f64, Option<Ceiling>) {
        let family = evidence.families[arm];
        let mean = evidence.samples.means[arm];
        if family == Family::Constant {
            return (mean, Some(Ceiling::tangent(mean, mean, 0.0, clock)));
        }
        let per_clock = self.allowance_per_clock(family, evidence.samples.seen[arm]);
        let wilson = Wilson::new(family.chance_at(mean), clock * per_clock);
        let score = family.mean_at(wilson.bound);
        let slope = family.support().width() * wilson.slope * per_clock;
        (score, Some(Ceiling::tangent(mean, score, slope, clock)))
    }
}
