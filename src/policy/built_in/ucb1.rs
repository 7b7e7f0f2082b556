//! `ucb1` spends on the LP of Auer, Cesa-Bianchi and Fischer's score, mean + √(c·ln t / count).

use crate::model::{ArmId, log_of};
use crate::policy::parts::{Ceiling, Optimist, Score};
use crate::policy::{Evidence, PolicySpec, Problem, Requirements};

#[derive(Clone, Copy)]
pub struct Ucb1 {
    pub c: f64,
}

impl PolicySpec for Ucb1 {
    type State = Optimist<Self>;

    fn requirements(&self) -> Requirements {
        Requirements::SAMPLING_BLOCK
    }

    fn start(&self, problem: &Problem) -> Self::State {
        Optimist::new(*self, problem)
    }
}

impl Ucb1 {
    /// With √(ln t) as the clock, the score is this straight line.
    #[inline(always)]
    fn line(&self, mean: f64, count: f64) -> Ceiling {
        Ceiling {
            intercept: mean,
            slope: (self.c / count).sqrt(),
        }
    }
}

impl Score for Ucb1 {
    const IS_LINEAR: bool = true;

    #[inline(always)]
    fn clock(periods: u64) -> f64 {
        log_of(periods).sqrt()
    }

    #[inline(always)]
    fn score(&self, _: Evidence, _: ArmId, mean: f64, count: f64, clock: f64) -> f64 {
        self.line(mean, count).at(clock)
    }

    #[inline(always)]
    fn score_and_ceiling(
        &self,
        evidence: Evidence,
        arm: ArmId,
        clock: f64,
    ) -> (f64, Option<Ceiling>) {
        let line = self.line(evidence.samples.means[arm], evidence.samples.seen[arm]);
        (line.at(clock), Some(line))
    }
}
