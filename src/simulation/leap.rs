//! Leaps: playing many repeats of one decision at once, where it provably stays the same.

use rand::RngExt;
use rand_distr::Binomial;

use super::run::Run;
use crate::model::distribution::Distribution;
use crate::model::lp::Basis;
use crate::model::{Interval, SubGamma};
use crate::policy::{Ahead, Course, Manner, Plan, Rule};

/// A leap of fewer periods than this costs more than its steps.
const SHORTEST: u64 = 16;

/// The most steps between two tries after many failures.
const LONGEST_PAUSE: u32 = 256;

/// What the simulator knows about how far an arm's sample mean can move.
pub(super) struct Wander {
    mean: f64,
    support: Interval,
    tails: Option<SubGamma>,
}

impl Wander {
    pub fn of(reward: &dyn Distribution) -> Self {
        Self { mean: reward.mean().to_f64(), support: reward.support(), tails: reward.tails() }
    }

    /// Where the sample mean stays over the next `gain` pulls.
    #[inline]
    fn range(&self, mean: f64, pulls: f64, gain: f64) -> Interval {
        if gain == 0.0 {
            return Interval::point(mean);
        }
        let per_pull = 1.0 / (pulls + gain);
        let after = |reward: f64| (reward - mean) * gain * per_pull;
        let mut change = self.support.map(after);
        if let Some(tails) = self.tails {
            // With the deviation at its bound the mean moves one way, so the first or the last pull is the worst.
            let reach = tails.reach_of_sums(gain);
            let (early, late) =
                (Interval::around(0.0, reach / pulls), Interval::around(after(self.mean), reach * per_pull));
            change =
                change.within(Interval { low: early.low.min(late.low), high: early.high.max(late.high) });
        }
        change.map(|change| mean + change)
    }
}

/// How far to leap next, and when. It grows on success and backs off on failure.
pub(super) struct Stride {
    periods: u64,
    pause: u32,
    steps_until_try: u64,
}

impl Stride {
    pub fn new(enabled: bool) -> Self {
        Self { periods: SHORTEST, pause: 1, steps_until_try: if enabled { 2 } else { u64::MAX } }
    }

    #[inline(always)]
    pub fn is_due(&mut self) -> bool {
        let due = self.steps_until_try == 0;
        self.steps_until_try -= u64::from(!due);
        due
    }

    fn back_off(&mut self) {
        self.steps_until_try = self.pause.into();
        self.pause = (2 * self.pause).min(LONGEST_PAUSE);
    }
}

impl Run<'_> {
    /// Leaps if the rule can commit to its course, and says whether it did.
    #[inline(never)]
    pub fn leap(&mut self, rule: &mut impl Rule, stride: &mut Stride) -> bool {
        let view = self.view();
        let Some(course) = rule.course(&view) else {
            stride.back_off();
            return false;
        };
        let until_stop = self.next_stop - self.history.periods;
        let mut limit = stride.periods.min(until_stop);
        loop {
            let course = course.fitted(limit, &view);
            let pulls = course.most_pulls(&view);
            let periods = if course.manner == Manner::Draw { course.repeats } else { pulls[0] + pulls[1] };
            if course.repeats < 2 || periods < SHORTEST.min(until_stop) {
                if limit == stride.periods
                    && course.repeats < rule.course(&view).map_or(0, |whole| whole.repeats)
                {
                    // The stride is too short to hold the decision twice.
                    stride.periods = stride.periods.saturating_mul(2);
                }
                if limit < until_stop {
                    stride.back_off();
                }
                return false;
            }
            if self.ahead(course, pulls, periods).is_some_and(|ahead| rule.commits_to(&view, &ahead)) {
                stride.periods = if limit == until_stop {
                    stride.periods.max(2 * periods)
                } else {
                    limit.max(2 * periods)
                };
                stride.pause = 1;
                self.repeat(course, pulls);
                return true;
            }
            limit = periods / 2;
            stride.periods = limit.max(SHORTEST);
        }
    }

    #[inline]
    fn ahead(&self, course: Course, pulls: [u64; 2], periods: u64) -> Option<Ahead> {
        let pulls = pulls.map(|pulls| pulls as i64 as f64);
        let range = |arm: usize, gain| {
            let earlier = self.history.pulls[arm];
            (earlier > 0.0).then(|| self.stage.wanders[arm].range(self.history.means[arm], earlier, gain))
        };
        let cheap = range(course.basis.cheap(), pulls[0])?;
        let dear = course.basis.dear().map_or(Some(cheap), |dear| range(dear, pulls[1]))?;
        Some(Ahead { course, periods, pulls, means: [cheap, dear] })
    }

    fn repeat(&mut self, course: Course, pulls: [u64; 2]) {
        match (course.manner, course.basis) {
            (Manner::Draw, Basis::Pair { cheap, dear }) => {
                return self.repeat_draws(cheap, dear, course.repeats);
            }
            (Manner::Block, basis) => self.count_lp_blocks(basis, course.repeats),
            _ => {}
        }
        self.follow(Plan::Counts(course.basis, pulls[0], pulls[1]));
    }

    /// Books the draws in stretches that cannot set a new lowest balance, and singly near it.
    fn repeat_draws(&mut self, cheap: usize, dear: usize, periods: u64) {
        let (prices, share) = (&self.setting.prices, self.setting.lp.dear_share(cheap, dear));
        let (saved, spent) = (prices.surplus(cheap), prices.surplus(dear));
        let (mut left, mut dear_pulls) = (periods, 0);
        while left > 0 {
            let safe =
                ((self.ledger.balance() - self.ledger.lowest()) / i128::from(-spent)).min(left.into()) as u64;
            if safe >= 4 * SHORTEST {
                let hits = self.stream.sample(Binomial::new(safe, share).expect("a share is from 0 to 1"));
                self.ledger.book(saved, safe - hits);
                self.ledger.book(spent, hits);
                (left, dear_pulls) = (left - safe, dear_pulls + hits);
                continue;
            }
            for _ in 0..left.min(4 * SHORTEST) {
                let hit = self.stream.random::<f64>() < share;
                self.ledger.book(if hit { spent } else { saved }, 1);
                (left, dear_pulls) = (left - 1, dear_pulls + u64::from(hit));
            }
        }
        for (arm, pulls) in [(cheap, periods - dear_pulls), (dear, dear_pulls)] {
            if pulls > 0 {
                self.collect(arm, pulls);
            }
        }
    }
}
