//! The rule that `ucb1` and `kl_ucb` share: one sampling block, then spend on the LP of optimistic scores.

use super::solver::{Solver, pick_infinite};
use super::{Ahead, Course, Decision, Fault, Manner, Rule, Setting, View};
use crate::model::lp::Basis;
use crate::model::{Interval, Stream};

/// A score that rises with the mean and the clock, and falls with the pulls.
pub trait Score {
    /// Whether an arm's [`Ceiling`] is its score at every clock.
    const IS_STRAIGHT: bool;

    /// The rising function of time that the score depends on.
    fn clock(periods: u64) -> f64;

    fn score(&self, view: &View, arm: usize, mean: f64, pulls: f64, clock: f64) -> f64;

    /// The arm's score now, and a line that stays above it until the arm is pulled, if there is one.
    fn ceiling(&self, view: &View, arm: usize, clock: f64) -> (f64, Option<Ceiling>);

    /// Where the score stays while the mean is in `means` and the arm gains at most `gain` pulls.
    #[inline]
    fn range(
        &self,
        view: &View,
        arm: usize,
        gain: f64,
        means: Interval,
        clocks: Interval,
        with_high: bool,
    ) -> Interval {
        let pulls = view.history.pulls[arm];
        Interval {
            low: self.score(view, arm, means.low, pulls + gain, clocks.low),
            high: if with_high {
                self.score(view, arm, means.high, pulls, clocks.high)
            } else {
                f64::INFINITY
            },
        }
    }
}

/// A straight line in the clock.
#[derive(Clone, Copy)]
pub struct Ceiling {
    pub base: f64,
    pub rate: f64,
}

impl Ceiling {
    #[inline(always)]
    pub fn at(self, clock: f64) -> f64 {
        self.base + self.rate * clock
    }
}

/// Each arm's ceiling, so that an arm far below the optimum needs no fresh score.
pub struct Ceilings<S> {
    pub score: S,
    bases: Vec<f64>,
    rates: Vec<f64>,
    /// The period in which each arm's score was last worked out.
    scored_at: Vec<u64>,
    /// The arms that have no ceiling, which at first is all of them.
    open: Vec<usize>,
    /// The arms that may have been pulled since.
    played: Option<Basis>,
}

impl<S: Score> Ceilings<S> {
    pub fn new(score: S, setting: &Setting) -> Self {
        let arms = setting.arms();
        let (bases, rates, scored_at) = (vec![0.0; arms], vec![0.0; arms], vec![0; arms]);
        Self { score, bases, rates, scored_at, open: (0..arms).collect(), played: None }
    }

    #[inline]
    pub fn will_play(&mut self, basis: Basis) {
        self.played = Some(basis);
    }

    /// Whether the arm now has a ceiling, with its score.
    #[inline(always)]
    fn renew(&mut self, view: &View, arm: usize, clock: f64) -> (f64, bool) {
        let (score, ceiling) = self.score.ceiling(view, arm, clock);
        self.scored_at[arm] = view.history.periods;
        if let Some(Ceiling { base, rate }) = ceiling {
            (self.bases[arm], self.rates[arm]) = (base, rate);
        }
        (score, ceiling.is_some())
    }

    /// The arm's exact score, unless `scores` has it already.
    #[inline(always)]
    pub fn refine(&mut self, view: &View, arm: usize, clock: f64) -> Option<f64> {
        (!S::IS_STRAIGHT && self.scored_at[arm] != view.history.periods)
            .then(|| self.renew(view, arm, clock).0)
    }

    #[inline(always)]
    fn fill(&self, clock: f64, scores: &mut [f64]) {
        for (score, (&base, &rate)) in scores.iter_mut().zip(self.bases.iter().zip(&self.rates)) {
            *score = Ceiling { base, rate }.at(clock);
        }
    }

    /// Fills `scores` with exact scores or ceilings, and says whether any may be +∞.
    #[inline(always)]
    pub fn update(&mut self, view: &View, clock: f64, scores: &mut [f64]) -> bool {
        let played = self.played.take().into_iter().flat_map(Basis::arms);
        if S::IS_STRAIGHT && self.open.is_empty() {
            played.for_each(|arm| _ = self.renew(view, arm, clock));
            self.fill(clock, scores);
            return false;
        }
        if self.open.len() < scores.len() {
            self.fill(clock, scores);
            played.for_each(|arm| scores[arm] = self.renew(view, arm, clock).0);
        }
        if self.open.is_empty() {
            return false;
        }
        let mut open = std::mem::take(&mut self.open);
        open.retain(|&arm| {
            let has_ceiling;
            (scores[arm], has_ceiling) = self.renew(view, arm, clock);
            !(has_ceiling && view.setting.shortcuts)
        });
        self.open = open;
        true
    }

    /// Fills `scores` with bounds that last until `clock`, for the arms outside `basis`, if all have them.
    #[inline]
    pub fn project(&self, basis: Basis, clock: f64, scores: &mut [f64]) -> bool {
        self.fill(clock, scores);
        self.open.is_empty() && self.played.is_none_or(|played| played.arms().all(|arm| basis.contains(arm)))
    }
}

pub struct Optimist<S> {
    ceilings: Ceilings<S>,
    scores: Vec<f64>,
    solver: Solver,
}

impl<S: Score> Optimist<S> {
    pub fn new(score: S, setting: &Setting) -> Self {
        Self {
            ceilings: Ceilings::new(score, setting),
            scores: vec![0.0; setting.arms()],
            solver: Solver::new(),
        }
    }
}

impl<S: Score> Rule for Optimist<S> {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, Fault> {
        if view.history.periods == 0 {
            return Ok(Decision::SAMPLING_BLOCK);
        }
        let clock = S::clock(view.history.periods);
        if self.ceilings.update(view, clock, &mut self.scores)
            && let Some(arm) = pick_infinite(&self.scores, stream)
        {
            self.ceilings.will_play(Basis::Single(0));
            return Ok(Decision::explore(arm, view));
        }
        let refine = |arm, _: &mut Stream| self.ceilings.refine(view, arm, clock);
        let basis = self.solver.choose_lazily(&view.setting.lp, &mut self.scores, stream, refine);
        self.ceilings.will_play(basis);
        Ok(Manner::Spend.play(basis, view, stream))
    }

    #[inline]
    fn course(&mut self, _: &View) -> Option<Course> {
        Some(Course::endless(Manner::Spend, self.solver.basis))
    }

    fn commits_to(&mut self, view: &View, ahead: &Ahead) -> bool {
        let (basis, now) = (ahead.course.basis, view.history.periods);
        let clocks = Interval { low: S::clock(now), high: S::clock(now + ahead.periods) };
        let score = &self.ceilings.score;
        self.ceilings.project(basis, clocks.high, &mut self.scores) && {
            let ranges = ahead.scores(|arm, gain, means| {
                score.range(view, arm, gain, means, clocks, basis.dear().is_some())
            });
            view.setting.lp.holds(&mut self.scores, basis, ranges)
        }
    }
}
