//! Leaves out the posterior draws of *outsiders*, the arms far below the optimum.
//!
//! An outsider gets a *threshold* that its draws seldom pass. The threshold stands in for the
//! arm's draw, and what is drawn is the decision at which a draw may next pass it, the *alarm*. If
//! the LP wants the arm in the meantime, a draw below the threshold is made for it then.

use super::alarms::{Alarms, NEVER};
use crate::model::{ArmId, Interval, PerArm, Posterior, Side, Stream, TailEnvelope};
use crate::policy::Problem;
use crate::policy::parts::RareEvent;

/// An arm that would pass its threshold more often than this is quicker to draw every time.
const MAX_CHANCE: f64 = 0.2;

#[derive(Clone, Copy)]
struct Threshold {
    height: f64,
    /// The draws above the threshold, and their alarms. It is `None` if no draw can get there.
    tail: Option<(TailEnvelope, RareEvent)>,
    /// The decision at which the arm's score was last a real draw.
    drawn_at: u64,
}

/// Decisions are known by their numbers, and `now` is the number of the one being made.
pub struct Outsiders {
    thresholds: PerArm<Option<Threshold>>,
    alarms: Alarms,
    /// The outsiders whose score holds a real draw in place of the threshold.
    drawn: Vec<ArmId>,
    /// No run has more decisions than this.
    horizon: u64,
}

impl Outsiders {
    pub fn new(problem: &Problem) -> Self {
        Self {
            thresholds: problem.per_arm(None),
            alarms: Alarms::new(problem.arms().len()),
            drawn: Vec::new(),
            horizon: problem.most_periods(),
        }
    }

    #[inline(always)]
    pub fn threshold(&self, arm: ArmId) -> Option<f64> {
        Some(self.thresholds[arm].as_ref()?.height)
    }

    #[inline(always)]
    pub fn next_alarm(&self) -> u64 {
        self.alarms.next()
    }

    #[inline(always)]
    pub fn drawn(&self) -> &[ArmId] {
        &self.drawn
    }

    /// Makes the arm an outsider from this decision on, if that saves work, and says if it did.
    #[inline(never)]
    pub fn try_to_add(
        &mut self,
        arm: ArmId,
        posterior: &Posterior,
        height: f64,
        now: u64,
        stream: &mut Stream,
    ) -> bool {
        let envelope = posterior.envelope(height, Side::Above, self.horizon);
        let Some(envelope) = envelope.filter(|envelope| envelope.chance < MAX_CHANCE) else {
            self.remove(arm);
            return false;
        };
        let chance = envelope.chance;
        let tail = (chance > 0.0).then(|| (envelope, RareEvent::with_chance(chance)));
        let due = tail.map_or(NEVER, |(_, alarm)| alarm.next_from(now, stream));
        self.alarms.set(arm, due);
        self.thresholds[arm] = Some(Threshold {
            height,
            tail,
            drawn_at: 0,
        });
        true
    }

    pub fn remove(&mut self, arm: ArmId) {
        self.thresholds[arm] = None;
        self.alarms.set(arm, NEVER);
    }

    /// Puts the thresholds back in place of the draws that the last decision made.
    #[inline(always)]
    pub fn forget_draws(&mut self, scores: &mut PerArm<f64>) {
        while let Some(arm) = self.drawn.pop() {
            if let Some(height) = self.threshold(arm) {
                scores[arm] = height;
            }
        }
    }

    /// Scores the outsiders whose draws pass their thresholds at this decision.
    #[inline(never)]
    pub fn answer_alarms(
        &mut self,
        posteriors: &PerArm<Posterior>,
        scores: &mut PerArm<f64>,
        now: u64,
        stream: &mut Stream,
    ) {
        self.alarms.ring(now, |arm| {
            let Some(threshold) = &mut self.thresholds[arm] else {
                return NEVER;
            };
            let Some((envelope, alarm)) = &threshold.tail else {
                return NEVER;
            };
            let due = alarm.next_from(now + 1, stream);
            if let Some(draw) = envelope.propose(&posteriors[arm], stream) {
                scores[arm] = draw;
                threshold.drawn_at = now;
                self.drawn.push(arm);
            }
            due
        });
    }

    /// A draw below the arm's threshold, or `None` if its score is a real draw already.
    #[inline(always)]
    pub fn draw_below_threshold(
        &mut self,
        arm: ArmId,
        posterior: &Posterior,
        now: u64,
        stream: &mut Stream,
    ) -> Option<f64> {
        let threshold = self.thresholds[arm].as_mut()?;
        if threshold.drawn_at == now {
            return None;
        }
        threshold.drawn_at = now;
        self.drawn.push(arm);
        let draw = posterior.draw_within(Interval::below(threshold.height), stream);
        // A mean that is known may be its own threshold.
        (draw < threshold.height).then_some(draw)
    }
}
