//! Keeps the rewards that have been drawn, until they become known to the policy.
//!
//! The rewards that arrive in one period are a *batch*. Each arm's part of a batch is kept as one
//! summary, so a run that is graded every million periods needs no more memory than any other.
//! Only where batches are short does a walk cross them, and its rewards are then kept singly.

use std::collections::VecDeque;

use crate::model::{ArmId, Basis, Feedback, PerArm, Summary};
use crate::policy::{Problem, Samples};

/// From so many periods, a batch is worth a walk of its own.
const LONG_BATCH: u64 = 16;

pub struct LateRewards {
    feedback: Feedback,
    /// Every reward so far, whether it has arrived or not.
    pub drawn: Samples,
    /// They are in the order of their arrival.
    waiting: VecDeque<Parcel>,
    pub walked: WalkedRewards,
    delivered: u64,
    /// When the batch that is being filled arrives.
    arrival: u64,
    /// For each arm, the parcel that its next rewards may join, counted from the first of the run.
    open_parcels: PerArm<Option<u64>>,
}

struct Parcel {
    /// When its next reward arrives.
    arrival: u64,
    contents: Contents,
}

enum Contents {
    /// Rewards of one arm that arrive together.
    Summed(ArmId, Summary),
    /// The next of the [`WalkedRewards`]: those of the periods after `known`, up to `last`.
    Walked { basis: Basis, known: u64, last: u64 },
}

/// The rewards of walks, in their order.
#[derive(Default)]
pub struct WalkedRewards {
    is_dear: VecDeque<bool>,
    /// Those of each walk's cheap arm, and those of its dear one.
    rewards: [VecDeque<f64>; 2],
}

impl WalkedRewards {
    #[inline(always)]
    pub fn push(&mut self, is_dear: bool, reward: f64) {
        self.is_dear.push_back(is_dear);
        self.rewards[usize::from(is_dear)].push_back(reward);
    }

    /// Hands over the rewards of the first so many periods.
    #[inline(never)]
    fn deliver(&mut self, periods: usize, basis: Basis, mut deliver: impl FnMut(ArmId, Summary)) {
        let dear_pulls = self
            .is_dear
            .range(..periods)
            .filter(|&&is_dear| is_dear)
            .count();
        self.is_dear.drain(..periods);
        let pulls = [periods - dear_pulls, dear_pulls];
        for (position, arm) in basis.arms().enumerate() {
            if pulls[position] > 0 {
                let rewards = self.rewards[position].drain(..pulls[position]);
                deliver(arm, Summary::of_counts(rewards.map(|reward| (reward, 1.0))));
            }
        }
    }
}

impl LateRewards {
    pub fn new(problem: &Problem) -> Self {
        Self {
            feedback: problem.feedback,
            drawn: Samples::new(&problem.families, |_| false),
            waiting: VecDeque::new(),
            walked: WalkedRewards::default(),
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
        if let Some(earlier) = self.open_parcel(arm) {
            *earlier = earlier.merged(rewards);
            return;
        }
        // An arm's first reward must arrive alone, as a constant arm's mean is taken from it.
        if !is_first {
            self.open_parcels[arm] = Some(self.delivered + self.waiting.len() as u64);
        }
        self.waiting.push_back(Parcel {
            arrival: self.arrival,
            contents: Contents::Summed(arm, rewards),
        });
    }

    /// If a walk must end with the batch, this gives its last period. Its rewards then go to
    /// [`Self::add`], and otherwise to [`Self::walked`] and [`Self::add_walk`].
    #[inline(always)]
    pub fn end_of_walk(&self) -> Option<u64> {
        (self.feedback.every >= LONG_BATCH).then(|| self.end_of_batch())
    }

    /// Takes a walk that has just ended in `period`, with the rewards of its cheap and its dear arm.
    pub fn add_walk(&mut self, period: u64, basis: Basis, rewards: [Summary; 2]) {
        for (arm, rewards) in basis.arms().zip(rewards) {
            if rewards.count > 0 {
                self.drawn.add(arm, rewards);
            }
        }
        self.waiting.push_back(Parcel {
            arrival: self.arrival,
            contents: Contents::Walked {
                basis,
                known: period - rewards[0].count - rewards[1].count,
                last: period,
            },
        });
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
    fn open_parcel(&mut self, arm: ArmId) -> Option<&mut Summary> {
        let position = self.open_parcels[arm]?.checked_sub(self.delivered)?;
        let parcel = &mut self.waiting[position as usize];
        match &mut parcel.contents {
            Contents::Summed(_, rewards) if parcel.arrival == self.arrival => Some(rewards),
            _ => None,
        }
    }

    /// Ends a period, and hands over whatever has arrived by then.
    #[inline]
    pub fn end_period(&mut self, period: u64, mut deliver: impl FnMut(ArmId, Summary)) {
        self.close_batches(period);
        while let Some(parcel) = self.waiting.front_mut()
            && parcel.arrival <= period
        {
            match &mut parcel.contents {
                Contents::Summed(arm, rewards) => deliver(*arm, *rewards),
                Contents::Walked { basis, known, last } => {
                    let now_known = self.feedback.last_known(period).min(*last);
                    self.walked
                        .deliver((now_known - *known) as usize, *basis, &mut deliver);
                    *known = now_known;
                    if now_known < *last {
                        parcel.arrival = self.feedback.arrival(now_known + 1);
                        return;
                    }
                }
            }
            self.waiting.pop_front();
            self.delivered += 1;
        }
    }
}
