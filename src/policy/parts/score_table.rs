//! Every arm's optimistic score, with as few of them worked out as can be.
//!
//! Plot each arm's score against its cost. The optimum's *line* runs through the arms of the basis,
//! and an arm below it cannot change the LP's answer, so it needs no exact score. Its ceiling
//! stands in for it, until that reaches the line or the arm is observed again.

use super::{Candidate, Score};
use crate::model::lp::Lines;
use crate::model::{ArmId, ArmSet, Basis, Interval, PerArm};
use crate::policy::{Evidence, Problem};

pub struct ScoreTable<S> {
    score: S,
    ceilings: Lines,
    /// The period in which each arm's exact score was last worked out.
    scored_in: PerArm<u64>,
    /// The arms that have no valid ceiling, and so need an exact score at the next decision.
    without_ceiling: ArmSet,
}

impl<S: Score> ScoreTable<S> {
    pub fn new(score: S, problem: &Problem) -> Self {
        Self {
            score,
            ceilings: Lines::new(problem.arms().len()),
            scored_in: problem.per_arm(0),
            without_ceiling: ArmSet::new(problem.arms().len()),
        }
    }

    /// The policy must pass on every arm that it is told has been observed.
    #[inline(always)]
    pub fn observed(&mut self, evidence: Evidence, arm: ArmId) {
        if S::IS_LINEAR {
            // Its ceiling is quick to find, and does not depend on the clock.
            self.work_out(evidence, arm, 0.0);
        } else {
            self.without_ceiling.insert(arm);
        }
    }

    /// Gives the arm's exact score, and renews its ceiling.
    #[inline(always)]
    fn work_out(&mut self, evidence: Evidence, arm: ArmId, clock: f64) -> f64 {
        let (score, ceiling) = self.score.score_and_ceiling(evidence, arm, clock);
        if let Some(ceiling) = ceiling {
            self.ceilings.set(arm, ceiling);
        }
        score
    }

    /// Once every arm has been seen, a linear score's ceilings are the scores themselves.
    #[inline(always)]
    pub fn ceilings_mut(&mut self) -> &mut Lines {
        &mut self.ceilings
    }

    /// Gives each arm in `scores` its exact score or its ceiling, and says whether any is +∞.
    /// The arms of `likely` are scored exactly, since the LP will probably want them.
    #[inline(always)]
    pub fn fill(
        &mut self,
        evidence: Evidence,
        clock: f64,
        likely: Basis,
        scores: &mut PerArm<f64>,
    ) -> bool {
        if !uses_ceilings(evidence) {
            return self.fill_exactly(evidence, clock, scores);
        }
        self.ceilings.fill(clock, scores);
        // A linear score is its own ceiling.
        if S::IS_LINEAR {
            return false;
        }
        likely.for_each_arm(|arm| self.without_ceiling.insert(arm));
        let mut has_infinite = false;
        self.without_ceiling.retain(|arm| {
            let (score, ceiling) = self.score.score_and_ceiling(evidence, arm, clock);
            scores[arm] = score;
            has_infinite |= score == f64::INFINITY;
            self.scored_in[arm] = evidence.periods;
            let Some(ceiling) = ceiling else {
                return true;
            };
            self.ceilings.set(arm, ceiling);
            false
        });
        has_infinite
    }

    #[inline(always)]
    fn fill_exactly(&self, evidence: Evidence, clock: f64, scores: &mut PerArm<f64>) -> bool {
        let samples = evidence.samples;
        let mut has_infinite = false;
        for (arm, score) in scores.iter_mut() {
            *score = if samples.seen[arm] == 0.0 {
                evidence.families[arm].support().high
            } else {
                self.score
                    .score(evidence, arm, samples.means[arm], samples.seen[arm], clock)
            };
            has_infinite |= *score == f64::INFINITY;
        }
        has_infinite
    }

    /// The arm's exact score, or `None` if [`Self::fill`] gave that already.
    #[inline(always)]
    pub fn exact_score(&mut self, evidence: Evidence, arm: ArmId, clock: f64) -> Option<f64> {
        let are_all_exact = S::IS_LINEAR || !uses_ceilings(evidence);
        if are_all_exact || self.scored_in[arm] == evidence.periods {
            return None;
        }
        self.scored_in[arm] = evidence.periods;
        // A score never falls with time, so a ceiling that is level at the mean is the score. That
        // is so for each arm that has given only the top of its range, and thousands of those may tie.
        let ceiling = self.ceilings.of(arm);
        if ceiling.slope == 0.0 && ceiling.intercept == evidence.samples.means[arm] {
            return Some(ceiling.intercept);
        }
        Some(self.work_out(evidence, arm, clock))
    }

    /// Bounds every score over the whole of a candidate fence, which starts at `clock`.
    ///
    /// It fills `scores` with the most that each arm outside the basis can score, and returns the
    /// ranges of the scores of the basis's cheap and dear arm, whose sample means lie in `means`.
    #[inline(always)]
    pub fn bound_over(
        &self,
        evidence: Evidence,
        candidate: &Candidate,
        means: [Interval; 2],
        clock: f64,
        scores: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]> {
        let Evidence {
            families, samples, ..
        } = evidence;
        let basis = candidate.fence.repetition.basis;
        let needs_variance = |arm| S::needs_variance(families[arm]);
        if !samples.has_every_arm()
            || needs_variance(basis.cheap())
            || needs_variance(basis.dearest())
        {
            return None;
        }

        let last_clock = match candidate.periods {
            0 => clock,
            periods => S::clock(evidence.periods + periods),
        };
        self.ceilings.fill(last_clock, scores);
        for &arm in self.without_ceiling.members() {
            if !basis.contains(arm) {
                let (score, _) = self.score.score_and_ceiling(evidence, arm, last_clock);
                if score == f64::INFINITY {
                    return None;
                }
                scores[arm] = score;
            }
        }

        // Other scores creep up to an arm at the top of its range, and their ceilings pass it.
        let best = basis.dearest();
        if samples.means[best] == families[best].support().high {
            self.fill_exactly(evidence, last_clock, scores);
        }

        // A score is lowest with the lowest mean, the most rewards and the first clock. It is
        // highest the other way round.
        let range = |arm: ArmId, means: Interval, more_pulls: f64| {
            let count = samples.seen[arm];
            let low = self
                .score
                .bracket(evidence, arm, means.low, count + more_pulls, clock)
                .low;
            // The top matters only to a pair, and only when a fence is checked.
            if means.high.is_finite() && candidate.periods > 0 {
                let high = self
                    .score
                    .bracket(evidence, arm, means.high, count, last_clock)
                    .high;
                return Interval { low, high };
            }
            Interval::above(low)
        };
        let cheap_range = range(basis.cheap(), means[0], candidate.pulls[0]);
        let dear_range = match basis.dear() {
            Some(dear) => range(dear, means[1], candidate.pulls[1]),
            None => cheap_range,
        };
        Some([cheap_range, dear_range])
    }
}

/// An arm gets its first ceiling when it is first observed.
#[inline(always)]
fn uses_ceilings(evidence: Evidence) -> bool {
    evidence.problem.allows_shortcuts() && evidence.samples.has_every_arm()
}
