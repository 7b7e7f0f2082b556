//! Keeps the rewards that have been drawn, until they become known to the policy.
//!
//! The rewards that arrive in one period are a *batch*. Each arm's part of a batch is kept as one
//! summary, so a run that is graded every million periods needs no more memory than any other.

use std::collections::VecDeque;

use crate::model::{ArmId, Feedback, PerArm, Summary};
use crate::policy::{Problem, Samples};

pub struct LateRewards {
    feedback: Feedback,
    /// Every reward so far, whether it has arrived or not.
    pub drawn: Samples,
    /// They are in the order of their arrival.
    waiting: VecDeque<Parcel>,
    delivered: u64,
    /// When the batch that is being filled arrives.
    arrival: u64,
    /// For each arm, the parcel that its next rewards may join, counted from the first of the run.
    open_parcels: PerArm<Option<u64>>,
}

/// Rewards of one arm that arrive together.
struct Parcel {
    arrival: u64,
    arm: ArmId,
    rewards: Summary,
}

impl LateRewards {
    pub fn new(problem: &Problem) -> Self {
        Self {
            feedback: problem.feedback,
            drawn: Samples::new(&problem.families, |_| false),
            waiting: VecDeque::new(),
            delivered: 0,
            arrival: problem.feedback.arrival(1),
            open_parcels: problem.per_arm(None),
        }
    }

    /// The next period after which a batch is complete, or one arrives. No ticket may cross it.
    #[inline]
    pub fn next_event(&self) -> u64 {
        let end_of_batch = self.arrival - self.feedback.after;
        match self.waiting.front() {
            Some(parcel) => parcel.arrival.min(end_of_batch),
            None => end_of_batch,
        }
    }

    /// Takes rewards of the batch that is being filled.
    #[inline]
    pub fn add(&mut self, arm: ArmId, rewards: Summary) {
        let is_first = self.drawn.seen[arm] == 0.0;
        self.drawn.add(arm, rewards);
        if let Some(parcel) = self.open_parcel(arm) {
            parcel.rewards = parcel.rewards.merged(rewards);
            return;
        }
        // An arm's first reward must arrive alone, as a constant arm's mean is taken from it.
        if !is_first {
            self.open_parcels[arm] = Some(self.delivered + self.waiting.len() as u64);
        }
        self.waiting.push_back(Parcel {
            arrival: self.arrival,
            arm,
            rewards,
        });
    }

    #[inline(always)]
    fn open_parcel(&mut self, arm: ArmId) -> Option<&mut Parcel> {
        let position = self.open_parcels[arm]?.checked_sub(self.delivered)?;
        let parcel = &mut self.waiting[position as usize];
        (parcel.arrival == self.arrival).then_some(parcel)
    }

    /// Ends a period, and hands over whatever arrives in it.
    #[inline]
    pub fn end_period(&mut self, period: u64, mut deliver: impl FnMut(ArmId, Summary)) {
        if period + self.feedback.after == self.arrival {
            self.arrival += self.feedback.every;
        }
        while let Some(parcel) = self.waiting.pop_front_if(|parcel| parcel.arrival <= period) {
            self.delivered += 1;
            deliver(parcel.arm, parcel.rewards);
        }
    }
}
