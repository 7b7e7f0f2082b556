//! Draws the true rewards of one arm in one run, singly or as sums.

use super::arm_truth::ArmTruth;
use super::stop::StopSignal;
use crate::model::distribution::{Distribution, Walk};
use crate::model::{Stream, Summary};
use crate::policy::Pace;

/// An arm's first rewards are always drawn singly. Every policy then sees the same ones, which
/// makes their runs comparable in pairs.
const PAIRED_REWARDS: u64 = 64;

/// So many single draws take about a tenth of a second.
const MOST_DRAWS_WITHOUT_PAUSE: u64 = 1 << 22;

#[derive(Clone)]
pub struct RewardSource<'a> {
    truth: &'a ArmTruth,
    /// This is the truth's own, kept here to save a step at every draw.
    distribution: &'a dyn Distribution,
    stream: Stream,
    drawn: u64,
    pace: Pace,
    /// Whether the policy needs the rewards' variance, which a sum does not give.
    with_variance: bool,
}

impl<'a> RewardSource<'a> {
    pub fn new(truth: &'a ArmTruth, stream: Stream, pace: Pace, with_variance: bool) -> Self {
        Self {
            truth,
            distribution: &*truth.distribution,
            stream,
            drawn: 0,
            pace,
            with_variance,
        }
    }

    #[inline(always)]
    pub fn truth(&self) -> &'a ArmTruth {
        self.truth
    }

    /// From now on the rewards come from this distribution, as a side run needs.
    pub fn switch_to(&mut self, truth: &'a ArmTruth) {
        self.truth = truth;
        self.distribution = &*truth.distribution;
    }

    #[inline(always)]
    pub fn draw_one(&mut self) -> f64 {
        self.drawn += 1;
        self.distribution.draw(&mut self.stream)
    }

    /// How many of the next `pulls` rewards are drawn singly. The rest are drawn as one sum.
    #[inline(always)]
    pub fn drawn_singly(&self, pulls: u64) -> u64 {
        if self.pace == Pace::Stepwise {
            return pulls;
        }
        pulls.min(PAIRED_REWARDS.saturating_sub(self.drawn))
    }

    /// Like [`Self::draw_many`], but where that would take long it obeys `stop` on the way.
    #[inline]
    pub fn draw_many_until(&mut self, pulls: u64, stop: &StopSignal) -> Summary {
        if pulls > MOST_DRAWS_WITHOUT_PAUSE
            && (self.pace == Pace::Stepwise || !self.distribution.has_quick_sum())
        {
            return self.draw_in_parts(pulls, stop);
        }
        self.draw_many(pulls)
    }

    #[cold]
    fn draw_in_parts(&mut self, pulls: u64, stop: &StopSignal) -> Summary {
        let mut rewards = Summary::default();
        while rewards.count < pulls {
            stop.obey();
            let part = MOST_DRAWS_WITHOUT_PAUSE.min(pulls - rewards.count);
            rewards = rewards.merged(self.draw_many(part));
        }
        rewards
    }

    #[inline]
    pub fn draw_many(&mut self, pulls: u64) -> Summary {
        let singly = self.drawn_singly(pulls);
        self.drawn += pulls;
        if self.with_variance {
            let first = self.distribution.summarise_singly(singly, &mut self.stream);
            if singly == pulls {
                return first;
            }
            return first.merged(
                self.distribution
                    .summarise(pulls - singly, &mut self.stream),
            );
        }
        let mut sum = 0.0;
        if singly > 0 {
            sum += self.distribution.sum_singly(singly, &mut self.stream);
        }
        if singly < pulls {
            sum += self.distribution.sum(pulls - singly, &mut self.stream);
        }
        Summary::without_spread(pulls, sum)
    }

    /// Draws the rewards of a walk, or of its first pulls.
    #[inline(always)]
    pub fn walk(&mut self, walk: Walk) -> Summary {
        if self.with_variance {
            return Summary::of_one(self.draw_one());
        }
        let rewards = if self.drawn < PAIRED_REWARDS {
            walk.singly(self.distribution, &mut self.stream)
        } else {
            self.distribution.walk(walk, &mut self.stream)
        };
        self.drawn += rewards.count;
        rewards
    }
}
