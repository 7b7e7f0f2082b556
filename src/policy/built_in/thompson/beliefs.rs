//! What `thompson` believes of one quantity, the reward or the rebate, and its draws of that.

use super::outsiders::Outsiders;
use crate::model::{ArmId, ArmSet, Basis, PerArm, Posterior, Stream};
use crate::policy::{Evidence, Problem};

/// Decisions are known by their numbers, and `now` is the number of the one being made.
pub struct Beliefs {
    pub posteriors: PerArm<Posterior>,
    /// The arms whose posteriors must be renewed before the next decision.
    pub outdated: ArmSet,
    /// Each arm's draw, or the threshold of an outsider.
    pub scores: PerArm<f64>,
    pub outsiders: Outsiders,
    /// The arms that are not outsiders, and so get a draw at every call of `decide`. The decisions
    /// within a fence make no such call.
    pub contenders: Vec<ArmId>,
}

/// The posterior that the arm would have with this sample mean.
#[inline(always)]
pub fn posterior_at(evidence: Evidence, arm: ArmId, mean: f64) -> Posterior {
    let family = evidence.families[arm];
    let count = evidence.samples.seen[arm];
    if count == 0.0 {
        return Posterior::prior(family);
    }
    Posterior::new(family, mean, count, evidence.samples.variances[arm])
}

impl Beliefs {
    pub fn new(problem: &Problem, priors: PerArm<Posterior>) -> Self {
        Self {
            posteriors: priors,
            outdated: ArmSet::new(problem.arms().len()),
            scores: problem.per_arm(0.0),
            outsiders: Outsiders::new(problem),
            contenders: problem.arms().collect(),
        }
    }

    /// Forgets the last decision's draws, and takes in what has been seen since.
    #[inline(always)]
    pub fn renew(&mut self, evidence: Evidence, now: u64, stream: &mut Stream) {
        self.outsiders.forget_draws(&mut self.scores);
        for position in 0..self.outdated.members().len() {
            let arm = self.outdated.members()[position];
            let Evidence {
                families, samples, ..
            } = evidence;
            let new = || posterior_at(evidence, arm, samples.means[arm]);
            self.posteriors[arm].renew(families[arm], samples.sums[arm], samples.seen[arm], new);
            if let Some(height) = self.outsiders.threshold(arm) {
                self.sort(arm, Some(height), now, stream);
            }
        }
        self.outdated.clear();
    }

    /// Makes the arm an outsider with this threshold, or a contender if it has none or is too near
    /// to it. The arm must not be among the contenders yet.
    pub fn sort(&mut self, arm: ArmId, threshold: Option<f64>, now: u64, stream: &mut Stream) {
        let Some(height) = threshold else {
            self.outsiders.remove(arm);
            return self.contenders.push(arm);
        };
        let posterior = &self.posteriors[arm];
        if self
            .outsiders
            .try_to_add(arm, posterior, height, now, stream)
        {
            self.scores[arm] = height;
        } else {
            self.contenders.push(arm);
        }
    }

    /// Scores the outsiders whose alarms are due, and then each contender by `draw`.
    #[inline(always)]
    pub fn draw_scores(
        &mut self,
        now: u64,
        stream: &mut Stream,
        mut draw: impl FnMut(ArmId, &Posterior, &mut Stream) -> f64,
    ) {
        if now >= self.outsiders.next_alarm() {
            self.outsiders
                .answer_alarms(&self.posteriors, &mut self.scores, now, stream);
        }
        for &arm in &self.contenders {
            self.scores[arm] = draw(arm, &self.posteriors[arm], stream);
        }
    }

    /// It is not known while an arm outside the basis has been observed, and needs a new alarm.
    #[inline]
    pub fn next_alarm_outside(&self, basis: Basis) -> Option<u64> {
        let mut outdated = self.outdated.members().iter();
        let is_known = outdated.all(|&arm| basis.contains(arm));
        is_known.then(|| self.outsiders.next_alarm())
    }

    /// Replaces the arm's score by a real draw, and gives that. It is `None` if it had one.
    #[inline(always)]
    pub fn make_exact(&mut self, arm: ArmId, now: u64, stream: &mut Stream) -> Option<f64> {
        let posterior = &self.posteriors[arm];
        let draw = self
            .outsiders
            .draw_below_threshold(arm, posterior, now, stream)?;
        self.scores[arm] = draw;
        Some(draw)
    }

    #[cold]
    pub fn make_all_exact(&mut self, now: u64, stream: &mut Stream) {
        for arm in self.scores.arms() {
            self.make_exact(arm, now, stream);
        }
    }
}
