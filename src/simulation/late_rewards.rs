//! Keeps the rewards that have been drawn, until they become known to the policy.
//!
//! The rewards that arrive in one period are a *batch*. Each arm's part of a batch is kept as one
//! summary, so a run that is graded every million periods needs no more memory than any other.

use std::collections::VecDeque;

use crate::model::{ArmId, Basis, Feedback, PerArm, Summary};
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

/// The rewards of a span that were drawn singly, in their order.
#[derive(Default)]
pub struct SpanRewards {
    is_dear: Vec<bool>,
    /// Those of the cheap arm, and those of the dear one.
    rewards: [Vec<f64>; 2],
}

impl SpanRewards {
    #[inline(always)]
    pub fn push(&mut self, is_dear: bool, reward: f64) {
        self.is_dear.push(is_dear);
        self.rewards[usize::from(is_dear)].push(reward);
    }

    pub fn clear(&mut self) {
        self.is_dear.clear();
        self.rewards.iter_mut().for_each(Vec::clear);
    }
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

    #[inline(always)]
    fn end_of_batch(&self) -> u64 {
        self.arrival - self.feedback.after
    }

    /// The next period after which a batch is complete, or one arrives. Only pulls whose rewards
    /// all arrive before the policy next looks may cross it together.
    #[inline]
    pub fn next_event(&self) -> u64 {
        let end_of_batch = self.end_of_batch();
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

    /// Takes the rewards of a span that has just ended in `period`, and that may have crossed events.
    pub fn add_span(&mut self, period: u64, basis: Basis, span: &SpanRewards) {
        let last_known = self.feedback.last_known(period);
        let mut turns = &span.is_dear[..];
        let mut rewards = [&span.rewards[0][..], &span.rewards[1][..]];
        while !turns.is_empty() {
            let start = period - turns.len() as u64;
            let end = self.end_of_batch().max(last_known).min(period);
            let part = turns
                .split_off(..(end - start) as usize)
                .unwrap_or_default();
            let dear_pulls = part.iter().filter(|&&is_dear| is_dear).count();
            let pulls = [part.len() - dear_pulls, dear_pulls];
            for (position, arm) in basis.arms().enumerate() {
                match rewards[position].split_off(..pulls[position]) {
                    None | Some([]) => {}
                    Some(&[only]) => self.add(arm, Summary::of_one(only)),
                    Some(all) => self.add(arm, Summary::of_counts(all.iter().map(|&x| (x, 1.0)))),
                }
            }
            self.close_batches(end);
        }
    }

    #[inline(always)]
    fn close_batches(&mut self, period: u64) {
        if period == self.end_of_batch() {
            self.arrival += self.feedback.every;
        } else if period > self.end_of_batch() {
            self.arrival = self.feedback.arrival(period + 1);
        }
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
        self.close_batches(period);
        while let Some(parcel) = self.waiting.pop_front_if(|parcel| parcel.arrival <= period) {
            self.delivered += 1;
            deliver(parcel.arm, parcel.rewards);
        }
    }
}
