//! Until the money is gone the best ratio wins, and only an arm with a real draw can have changed
//! its ratio since the last decision. So the winner can mostly be found without the LP.

use super::beliefs::Beliefs;
use crate::model::{ArmId, Stream};
use crate::policy::View;

/// A winner's ratio must be this many times the next, or it is left to the LP to see if they tie.
const CLEAR_LEAD: f64 = 1.0 + 1e-9;

/// A ratio beyond this is left to the LP too, since that lets the largest ones tie.
const LARGEST_RATIO: f64 = 1e200;

/// It is valid until the next review, since only that gives an arm a new threshold.
#[derive(Clone, Copy)]
pub struct Race {
    /// The highest ratio of two thresholds, and at least 0.
    bar: f64,
}

impl Race {
    pub fn new(view: &View, rewards: &Beliefs, rebates: &Beliefs) -> Self {
        let ratio_of_thresholds = |arm| {
            let reward = rewards.outsiders.threshold(arm)?;
            Some(ratio(view, arm, reward, rebates.outsiders.threshold(arm)?))
        };
        let ratios = view.problem.arms().filter_map(ratio_of_thresholds);
        Self {
            bar: ratios.fold(0.0, f64::max),
        }
    }

    /// The arm that the LP would choose, if that is clear.
    #[inline(always)]
    pub fn winner(
        self,
        view: &View,
        [rewards, rebates]: [&mut Beliefs; 2],
        now: u64,
        stream: &mut Stream,
    ) -> Option<ArmId> {
        loop {
            let leader = self.leader(view, rewards, rebates)?;
            let reward = rewards.make_exact(leader, now, stream);
            let rebate = rebates.make_exact(leader, now, stream);
            if reward.is_none() && rebate.is_none() {
                return view.affords(leader).then_some(leader);
            }
        }
    }

    #[inline(always)]
    fn leader(self, view: &View, rewards: &Beliefs, rebates: &Beliefs) -> Option<ArmId> {
        let mut leader = None;
        let mut best = self.bar;
        let mut second = self.bar;
        let drawn_arms = [
            &rewards.contenders,
            &rebates.contenders,
            rewards.outsiders.drawn(),
            rebates.outsiders.drawn(),
        ];
        for arms in drawn_arms {
            for &arm in arms {
                if leader == Some(arm) {
                    continue;
                }
                let ratio = ratio(view, arm, rewards.scores[arm], rebates.scores[arm]);
                if ratio > best {
                    second = best;
                    best = ratio;
                    leader = Some(arm);
                } else {
                    second = second.max(ratio);
                }
            }
        }
        leader.filter(|_| best > CLEAR_LEAD * second && best < LARGEST_RATIO)
    }
}

/// Where this is above 0, it is the LP's ratio.
#[inline(always)]
fn ratio(view: &View, arm: ArmId, reward: f64, rebate: f64) -> f64 {
    reward / (view.problem.caps[arm] * (1.0 - rebate))
}
