//! Thompson sampling: one sampling block, then save for the LP's basis on posterior draws.
//!
//! Most draws cannot matter. An arm far below the optimum gets a *cap*, and only the decisions at which
//! its draw passes the cap are drawn. Until then the cap stands in for the draw, and if the LP ever wants
//! the arm, a draw below the cap is made up. The decisions have the distribution of the plain policy.

use super::coin::Coin;
use super::solver::{Solver, pick_infinite};
use super::{Course, Decision, Fault, Fence, Habits, Manner, Rule, Setting, Strategy, View};
use crate::model::lp::{Basis, Margin};
use crate::model::{Interval, Posterior, Stream, UpperTail};

/// A cap stands this far from an arm's mean towards the optimum's line.
const CAP_HEIGHT: f64 = 0.75;

/// It stands lower where it can, by this many times the reach of the optimum's draws, which allows fences.
const CLEARANCE: f64 = 1.1;

/// An arm that would pass its cap more often than this is quicker to draw every time.
const MAX_CHANCE: f64 = 0.2;

const NEVER: u64 = u64::MAX;

pub struct Thompson;

impl Strategy for Thompson {
    type Rule = ThompsonRule;

    const HABITS: Habits = Habits::OPENING_BLOCK;

    fn start(&self, setting: &Setting) -> ThompsonRule {
        let arms = setting.arms();
        ThompsonRule {
            arms: vec![Belief { posterior: Posterior::Point(0.0), cap: None, drawn_at: 0 }; arms],
            alarms: vec![NEVER; arms],
            scores: vec![0.0; arms],
            uncapped: Vec::new(),
            uncovered: Vec::new(),
            played: None,
            solver: Solver::new(),
            favourite: Basis::Single(0),
            may_be_infinite: setting.has_unknown_spread(),
            decisions: 0,
            next_alarm: NEVER,
            next_survey: 1,
        }
    }

    fn needs_variance(&self, setting: &Setting) -> bool {
        setting.has_unknown_spread()
    }
}

#[derive(Clone, Copy)]
struct Belief {
    posterior: Posterior,
    cap: Option<Cap>,
    /// The decision at which a capped arm's score was last a real draw.
    drawn_at: u64,
}

#[derive(Clone, Copy)]
struct Cap {
    height: f64,
    /// None if the cap is out of reach.
    tail: Option<(UpperTail, Coin)>,
}

pub struct ThompsonRule {
    arms: Vec<Belief>,
    /// The decision at which each capped arm may next pass its cap.
    alarms: Vec<u64>,
    /// Draws, and the caps of the capped arms.
    scores: Vec<f64>,
    uncapped: Vec<usize>,
    /// Capped arms whose score holds a draw from the last decision.
    uncovered: Vec<usize>,
    played: Option<Basis>,
    solver: Solver,
    /// The optimum of the sample means at the last survey.
    favourite: Basis,
    may_be_infinite: bool,
    decisions: u64,
    next_alarm: u64,
    /// Surveys keep to a fixed timetable. If it depended on the alarms, dropping them would bias the draws.
    next_survey: u64,
}

#[inline(always)]
fn posterior(view: &View, arm: usize, mean: f64) -> Posterior {
    Posterior::new(view.setting.families[arm], mean, view.history.pulls[arm], view.history.variance(arm))
}

impl ThompsonRule {
    /// Sets every cap afresh.
    #[inline(never)]
    fn survey(&mut self, view: &View, stream: &mut Stream) {
        let (lp, means) = (&view.setting.lp, &view.history.means);
        let optimum = lp.solve(means, self.favourite);
        self.favourite = optimum.basis;
        self.uncapped.clear();
        let reach =
            |arm: usize| means[arm] - posterior(view, arm, means[arm]).range(view.setting.horizon).low;
        let clearance = CLEARANCE * optimum.basis.arms().map(reach).fold(0.0, f64::max);
        for (arm, &mean) in means.iter().enumerate() {
            self.arms[arm].posterior = posterior(view, arm, mean);
            if view.setting.shortcuts && !optimum.basis.contains(arm) {
                let gap = lp.reduced_cost(&optimum, arm, mean);
                let (usual, clear) = (mean + CAP_HEIGHT * gap, mean + gap - clearance);
                let is_rare = |height| {
                    self.arms[arm]
                        .posterior
                        .tail_above(height)
                        .is_some_and(|tail| tail.chance < MAX_CHANCE / 2.0)
                };
                self.cap(
                    view,
                    arm,
                    if mean < clear && clear < usual && is_rare(clear) { clear } else { usual },
                    stream,
                );
            } else {
                self.uncap(arm);
            }
        }
        self.next_survey =
            if view.setting.shortcuts { self.decisions + 32 + self.decisions / 4 } else { NEVER };
    }

    fn uncap(&mut self, arm: usize) {
        (self.arms[arm].cap, self.alarms[arm]) = (None, NEVER);
        self.uncapped.push(arm);
    }

    /// Caps the arm from this decision on, if that saves work.
    #[inline(never)]
    fn cap(&mut self, view: &View, arm: usize, height: f64, stream: &mut Stream) {
        let posterior = &self.arms[arm].posterior;
        let tail = if posterior.range(view.setting.horizon).high <= height {
            None
        } else if let Some(tail) = posterior.tail_above(height).filter(|tail| tail.chance < MAX_CHANCE) {
            Some((tail, Coin::new(tail.chance)))
        } else {
            return self.uncap(arm);
        };
        self.alarms[arm] = tail.map_or(NEVER, |(_, coin)| self.decisions.saturating_add(coin.wait(stream)));
        self.next_alarm = self.next_alarm.min(self.alarms[arm]);
        (self.arms[arm].cap, self.scores[arm]) = (Some(Cap { height, tail }), height);
    }

    #[inline(never)]
    fn sound_alarms(&mut self, stream: &mut Stream) {
        self.next_alarm = NEVER;
        for (arm, alarm) in self.alarms.iter_mut().enumerate() {
            if *alarm == self.decisions
                && let Belief { posterior, cap: Some(Cap { tail: Some((tail, coin)), .. }), drawn_at } =
                    &mut self.arms[arm]
            {
                *alarm = (self.decisions + 1).saturating_add(coin.wait(stream));
                if let Some(draw) = tail.propose(posterior, stream) {
                    (self.scores[arm], *drawn_at) = (draw, self.decisions);
                    self.uncovered.push(arm);
                }
            }
            self.next_alarm = self.next_alarm.min(*alarm);
        }
    }

    #[inline]
    fn cover(&mut self) {
        while let Some(arm) = self.uncovered.pop() {
            self.scores[arm] = self.arms[arm].cap.map_or(0.0, |cap| cap.height);
        }
    }
}

impl Rule for ThompsonRule {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, Fault> {
        if view.history.periods == 0 {
            return Ok(Decision::SAMPLING_BLOCK);
        }
        self.decisions += 1;
        self.cover();
        Basis::each_arm(self.played.take(), |arm| {
            self.arms[arm].posterior = posterior(view, arm, view.history.means[arm]);
            if let Some(cap) = self.arms[arm].cap {
                self.cap(view, arm, cap.height, stream);
            }
        });
        if self.decisions == self.next_survey {
            self.survey(view, stream);
        }
        if self.decisions >= self.next_alarm {
            self.sound_alarms(stream);
        }
        for &arm in &self.uncapped {
            self.scores[arm] = self.arms[arm].posterior.draw(stream);
        }
        if self.may_be_infinite {
            if let Some(arm) = pick_infinite(&self.scores, stream) {
                self.played =
                    Some(if arm == 0 { Basis::Single(0) } else { Basis::Pair { cheap: 0, dear: arm } });
                return Ok(Decision::explore(arm, view));
            }
            self.may_be_infinite = false;
        }
        let draw_below_cap = |arm: usize, stream: &mut Stream| {
            let belief = &mut self.arms[arm];
            let cap = belief.cap.filter(|_| belief.drawn_at != self.decisions)?;
            belief.drawn_at = self.decisions;
            self.uncovered.push(arm);
            std::iter::repeat_with(|| belief.posterior.draw(stream)).find(|&draw| draw <= cap.height)
        };
        let basis = self.solver.choose_lazily(&view.setting.lp, &mut self.scores, stream, draw_below_cap);
        self.played = Some(basis);
        Ok(Manner::Save.play(basis, view, stream))
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let (lp, basis) = (&view.setting.lp, self.favourite);
        let repeats = self.next_alarm.min(self.next_survey).saturating_sub(self.decisions + 1);
        if self.played != Some(basis) || self.uncapped.len() > basis.arms().count() || repeats < 2 {
            return None;
        }
        self.cover();
        let (course, means) = (Course { manner: Manner::Save, basis, repeats }, &view.history.means);
        let draws = |arm, mean: f64| {
            if mean.is_finite() { posterior(view, arm, mean).range(repeats) } else { Interval::point(mean) }
        };
        basis.arms().for_each(|arm| self.scores[arm] = means[arm]);
        let mut radii = Margin::of(lp, &self.scores, basis, &view.history.pulls)?.radii();
        for (arm, radius) in basis.arms().zip(&mut radii) {
            let Interval { low, high } = draws(arm, means[arm]);
            // The draws spread a little differently at the fence than here.
            *radius = 0.8
                * (radius.min(f64::MAX)
                    - (means[arm] - low).max(basis.dear().map_or(0.0, |_| high - means[arm])));
            (*radius > 0.0).then_some(())?;
        }
        let fence = Fence::around(view, course, radii);
        let ranges = fence.scores(|arm, _, means| Interval {
            low: draws(arm, means.low).low,
            high: draws(arm, means.high).high,
        });
        lp.holds(&mut self.scores, basis, ranges).then_some(fence)
    }

    fn skip(&mut self, repeats: u64) {
        self.decisions += repeats;
    }

    fn worthwhile_repeats(&self) -> u64 {
        4
    }
}
