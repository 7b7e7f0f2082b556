//! Makes `thrifty`'s decisions, one batch at a time.

use super::batch::{batch_of, batch_size, batch_while_money_is_spare};
use super::bounds::awaited_rewards;
use super::saving::{is_worth_an_unknown_bill, saver_for_pair, saver_for_trial, with_true_saver};
use super::scores::Scores;
use crate::model::{ArmId, Basis, Family, Regime, Stream, Summary};
use crate::policy::parts::pick_uniformly;
use crate::policy::{
    Batch, Decision, Plan, PolicyError, PolicySpec, PolicyState, Problem, Reason, Requirements,
    Stretch, View,
};

pub struct Thrifty;

impl PolicySpec for Thrifty {
    type State = ThriftyState;

    fn requirements(&self) -> Requirements {
        Requirements {
            horizon: true,
            ..Requirements::NONE
        }
    }

    fn start(&self, problem: &Problem) -> ThriftyState {
        ThriftyState {
            scores: Scores::new(problem),
            basis: Basis::CHEAPEST,
            batch: Batch::Over,
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        matches!(family, Family::Bounded { .. } | Family::Unbounded)
    }
}

pub struct ThriftyState {
    scores: Scores,
    /// The arms of the last batch.
    basis: Basis,
    /// A pair's arms take turns within a batch, so that no savings lie idle.
    batch: Batch,
}

impl ThriftyState {
    #[inline(never)]
    fn begin_batch(&mut self, view: &View, stream: &mut Stream) -> Decision {
        self.batch = Batch::Over;
        // Pulls change an arm's score even while their rewards are still to come.
        self.basis.for_each_arm(|arm| {
            if awaited_rewards(view, arm) > 0.0 {
                self.scores.outdate(arm);
            }
        });
        self.scores.renew(view);
        if let Some(trial) = self.trial(view, stream) {
            return trial;
        }
        let basis = match self.scores.choose(view, stream) {
            Basis::Pair { cheap, dear } => Basis::Pair {
                cheap: saver_for_pair(view, &mut self.scores, cheap, dear, stream),
                dear,
            },
            single => single,
        };
        self.spend_on(view, basis, stream)
    }

    /// Pulls the cheapest untried arm or saves for it, if there is one and that is worth it.
    #[inline]
    fn trial(&mut self, view: &View, stream: &mut Stream) -> Option<Decision> {
        let prices = &view.problem.prices;
        let first = self.scores.untried().next()?;
        let is_as_cheap = |&arm: &ArmId| prices.surplus(arm) == prices.surplus(first);
        let untried = pick_uniformly(self.scores.untried().take_while(is_as_cheap), stream)?;

        if view.problem.regime == Regime::UntilGone {
            let is_worth_it = view.affords(untried)
                && (!prices.is_billed(untried) || is_worth_an_unknown_bill(view, &mut self.scores));
            return is_worth_it.then(|| self.pull(untried, 1, Reason::Explore));
        }
        if view.affords(untried) {
            return Some(self.pull(untried, 1, Reason::Explore));
        }
        let basis = Basis::Pair {
            cheap: saver_for_trial(view, &mut self.scores, untried, stream)?,
            dear: untried,
        };
        Some(self.spend_on(view, basis, stream))
    }

    #[inline]
    fn spend_on(&mut self, view: &View, mut basis: Basis, stream: &mut Stream) -> Decision {
        if view.problem.regime == Regime::Paced {
            basis = with_true_saver(view, &mut self.scores, basis, stream);
        }
        if let Basis::Single(best) = basis {
            if let Some(decision) = self.second_look(view, best, stream) {
                return decision;
            }
            if view.problem.is_steady() && !view.problem.feedback.is_late() {
                return self.pull(best, batch_size(view, best), Reason::Spend);
            }
        }
        self.begin(view, basis, batch_of(view, basis), Reason::Spend)
    }

    /// While money piles up unspent, this pulls the safe dear arm that may still beat `best`.
    fn second_look(&mut self, view: &View, best: ArmId, stream: &mut Stream) -> Option<Decision> {
        if view.problem.regime == Regime::UntilGone {
            return None;
        }
        let safe = view.problem.prices.dear().leading(|arm| view.affords(arm));
        let rate = view.problem.rate_in_units;
        let dear = safe.filter(|&arm| view.mean_bill_in_units(arm) > rate && arm != best);
        let bounds = dear.clone().map(|arm| self.scores.generous(view, arm));
        let highest = bounds.reduce(f64::max)?;
        if highest <= self.scores.of_arms[best] {
            return None;
        }
        let highest_arms: Vec<ArmId> = dear
            .filter(|&arm| self.scores.generous(view, arm) == highest)
            .collect();
        let arm = pick_uniformly(highest_arms.iter().copied(), stream)?;

        if view.problem.is_steady() {
            let pulls = view.pulls_paid_by(best, arm, 0).min(batch_size(view, arm));
            return Some(self.pull(arm, pulls, Reason::Explore));
        }
        let batch = batch_while_money_is_spare(view, best, arm)?;
        Some(self.begin(view, Basis::Single(arm), batch, Reason::Explore))
    }

    /// Begins a batch that is played period by period.
    #[inline]
    fn begin(&mut self, view: &View, basis: Basis, batch: Batch, reason: Reason) -> Decision {
        self.basis = basis;
        self.batch = batch;
        let arm = self.batch.next_arm(view).expect("a new batch has a pull");
        Decision {
            plan: Plan::Pull(arm),
            reason,
        }
    }

    /// A whole batch of one arm.
    #[inline]
    fn pull(&mut self, arm: ArmId, pulls: u64, reason: Reason) -> Decision {
        self.basis = Basis::Single(arm);
        let plan = match pulls {
            1 => Plan::Pull(arm),
            _ => Plan::Stretch(Stretch { arm, pulls }),
        };
        Decision { plan, reason }
    }
}

impl PolicyState for ThriftyState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        Ok(match self.batch.next_arm(view) {
            Some(arm) => Decision {
                plan: Plan::Pull(arm),
                reason: Reason::Spend,
            },
            None => self.begin_batch(view, stream),
        })
    }

    #[inline]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.scores.outdate(arm);
    }

    #[inline]
    fn billed(&mut self, _: &View, arm: ArmId) {
        self.scores.outdate(arm);
    }

    #[inline(always)]
    fn batch(&mut self) -> Option<&mut Batch> {
        Some(&mut self.batch)
    }
}
