//! Makes `thrifty`'s decisions, one batch at a time.

use super::saving::{saver_for_pair, saver_for_trial};
use super::scores::Scores;
use crate::model::{ArmId, Basis, Family, Stream, Summary};
use crate::policy::parts::{BasisChooser, KlScore, Optimist, pick_uniformly};
use crate::policy::{
    Decision, Fence, Plan, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Reason,
    Repetition, Requirements, Stretch, View,
};

/// A batch adds at most one part in this many to an arm's pulls, which barely moves its score.
const BATCH_DIVISOR: u64 = 16;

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
            chooser: BasisChooser::new(problem),
            rest_of_batch: None,
            with_bills: (!problem.is_steady()).then(|| Optimist::new(KlScore, problem)),
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        matches!(family, Family::Bounded { .. } | Family::Unbounded)
    }
}

pub struct ThriftyState {
    scores: Scores,
    chooser: BasisChooser,
    with_bills: Option<Optimist<KlScore>>,
    /// A pair's arms take turns within a batch, so that no savings lie idle.
    rest_of_batch: Option<Repetition>,
}

fn batch_size(view: &View, arm: ArmId) -> u64 {
    let pulls = view.history.pulls[arm] as u64;
    (pulls.min(view.periods_left()) / BATCH_DIVISOR).max(1)
}

impl ThriftyState {
    fn begin_batch(&mut self, view: &View, stream: &mut Stream) -> Decision {
        self.scores.renew(view);
        if let Some(untried) = self.cheapest_untried(view, stream) {
            if view.affords(untried) {
                return Decision {
                    plan: Plan::Pull(untried),
                    reason: Reason::Explore,
                };
            }
            if let Some(saver) = saver_for_trial(view, &mut self.scores, untried, stream) {
                return self.spend_on_pair(view, saver, untried, stream);
            }
        }
        match self.chooser.choose(view, &self.scores.of_arms, stream) {
            Basis::Single(best) => self.pull_alone(view, best, stream),
            Basis::Pair { cheap, dear } => {
                let saver = saver_for_pair(view, &mut self.scores, cheap, dear, stream);
                self.spend_on_pair(view, saver, dear, stream)
            }
        }
    }

    fn cheapest_untried(&self, view: &View, stream: &mut Stream) -> Option<ArmId> {
        let surplus = |arm| view.problem.prices.surplus(arm);
        let first = self.scores.untried().next()?;
        let as_cheap = self
            .scores
            .untried()
            .take_while(|&arm| surplus(arm) == surplus(first));
        pick_uniformly(as_cheap, stream)
    }

    /// Spends on the pair until one of its arms has had its batch.
    fn spend_on_pair(
        &mut self,
        view: &View,
        cheap: ArmId,
        dear: ArmId,
        stream: &mut Stream,
    ) -> Decision {
        let cheap_pulls = batch_size(view, cheap);
        let dear_pulls = batch_size(view, dear);
        let until_cheap_is_done = cheap_pulls + view.pulls_paid_by(cheap, dear, cheap_pulls - 1);
        let until_dear_is_done =
            dear_pulls.saturating_add(view.pulls_to_save(cheap, dear, dear_pulls));
        let periods = until_cheap_is_done.min(until_dear_is_done);

        let basis = Basis::Pair { cheap, dear };
        self.rest_of_batch = Some(Repetition {
            mode: PlayMode::Spend,
            basis,
            repeats: periods - 1,
        });
        PlayMode::Spend.play(basis, view, stream)
    }

    /// A batch of the best cheap arm, unless a dear one is worth a second look with the money at
    /// hand.
    fn pull_alone(&mut self, view: &View, best: ArmId, stream: &mut Stream) -> Decision {
        let Some(dear) = self.second_look(view, best, stream) else {
            let plan = Plan::Stretch(Stretch {
                arm: best,
                pulls: batch_size(view, best),
            });
            return Decision {
                plan,
                reason: Reason::Spend,
            };
        };
        let pulls = view
            .pulls_paid_by(best, dear, 0)
            .min(batch_size(view, dear));
        Decision {
            plan: Plan::Stretch(Stretch { arm: dear, pulls }),
            reason: Reason::Explore,
        }
    }

    /// While money piles up unspent, this finds the affordable dear arm that may still beat `best`.
    fn second_look(&mut self, view: &View, best: ArmId, stream: &mut Stream) -> Option<ArmId> {
        let affordable = view.problem.prices.dear().leading(|arm| view.affords(arm));
        let bounds = affordable
            .clone()
            .map(|arm| self.scores.generous(view, arm));
        let highest = bounds.reduce(f64::max)?;
        if highest <= self.scores.of_arms[best] {
            return None;
        }
        let highest_arms: Vec<ArmId> = affordable
            .filter(|&arm| self.scores.generous(view, arm) == highest)
            .collect();
        pick_uniformly(highest_arms.iter().copied(), stream)
    }
}

impl PolicyState for ThriftyState {
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(with_bills) = &mut self.with_bills {
            return with_bills.decide(view, stream);
        }
        if let Some(batch) = &mut self.rest_of_batch
            && batch.repeats > 0
        {
            batch.repeats -= 1;
            return Ok(PlayMode::Spend.play(batch.basis, view, stream));
        }
        Ok(self.begin_batch(view, stream))
    }

    #[inline]
    fn observed(&mut self, view: &View, arm: ArmId, rewards: Summary) {
        self.scores.observed(arm);
        if let Some(with_bills) = &mut self.with_bills {
            with_bills.observed(view, arm, rewards);
        }
    }

    fn billed(&mut self, view: &View, arm: ArmId) {
        if let Some(with_bills) = &mut self.with_bills {
            with_bills.billed(view, arm);
        }
    }

    #[inline]
    fn fence(&mut self, _: &View) -> Option<Fence> {
        let batch = self.rest_of_batch.filter(|batch| batch.repeats > 0)?;
        Some(Fence::without_edges(batch))
    }

    fn count_repeats(&mut self, repeats: u64) {
        if let Some(batch) = &mut self.rest_of_batch {
            batch.repeats -= repeats;
        }
    }

    fn cost_of_fence(&self) -> u64 {
        0
    }
}
