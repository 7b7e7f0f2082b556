//! `epsilon_greedy` explores an arm drawn uniformly with chance ε, and otherwise spends on the LP
//! of the sample means. It opens with one pull of each arm, unless untried arms are given a score.

use crate::formula::{Formula, Variable};
use crate::model::{ArmId, ArmRange, Family, PerArm, Stream, Summary};
use crate::policy::parts::{
    ArmFormula, RareEvent, SampleMeanLp, Untried, VaryingChance, clamp_scores, opening,
    pick_uniformly,
};
use crate::policy::play_mode::explore;
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements, View,
};

pub enum Epsilon {
    Fixed(f64),
    /// It is worked out at every decision.
    Formula(Formula),
}

pub struct EpsilonGreedy {
    pub epsilon: Epsilon,
    /// The score of an arm of which no reward has been seen.
    pub untried: Option<Formula>,
}

impl EpsilonGreedy {
    #[cfg(test)]
    pub fn with_chance(epsilon: f64) -> Self {
        Self {
            epsilon: Epsilon::Fixed(epsilon),
            untried: None,
        }
    }

    fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let epsilon = match &self.epsilon {
            Epsilon::Fixed(_) => None,
            Epsilon::Formula(formula) => Some(formula),
        };
        epsilon.into_iter().chain(&self.untried)
    }
}

impl PolicySpec for EpsilonGreedy {
    type State = EpsilonGreedyState;

    fn requirements(&self) -> Requirements {
        Requirements {
            sampling_block: self.untried.is_none(),
            horizon: self.formulas().any(|one| one.uses(Variable::Horizon)),
            ..Requirements::NONE
        }
    }

    fn start(&self, problem: &Problem) -> EpsilonGreedyState {
        let without_opening = |untried| {
            Box::new(WithoutOpening {
                untried: Untried::new(untried, problem),
                scores: problem.per_arm(0.0),
            })
        };
        EpsilonGreedyState {
            lp: SampleMeanLp::new(problem),
            exploration: match &self.epsilon {
                Epsilon::Fixed(chance) => Exploration::Fixed(RareEvent::with_chance(*chance)),
                Epsilon::Formula(formula) => {
                    Exploration::Formula(Box::new(VaryingChance::new(formula, problem)))
                }
            },
            greedy_decisions_left: 0,
            without_opening: self.untried.as_ref().map(without_opening),
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        self.formulas()
            .any(|formula| ArmFormula::needs_variance(formula, family))
    }
}

pub struct EpsilonGreedyState {
    lp: SampleMeanLp,
    exploration: Exploration,
    /// The decisions that are known to come before the next exploration.
    greedy_decisions_left: u64,
    without_opening: Option<Box<WithoutOpening>>,
}

enum Exploration {
    Fixed(RareEvent),
    Formula(Box<VaryingChance>),
}

struct WithoutOpening {
    untried: Untried,
    scores: PerArm<f64>,
}

impl EpsilonGreedyState {
    #[inline(always)]
    fn draw_wait(&mut self, stream: &mut Stream) {
        if let Exploration::Fixed(event) = self.exploration {
            self.greedy_decisions_left = event.wait(stream);
        }
    }

    /// Whether this decision explores.
    #[inline(always)]
    fn explores(&mut self, view: &View, stream: &mut Stream) -> Result<bool, PolicyError> {
        if self.greedy_decisions_left > 0 {
            self.greedy_decisions_left -= 1;
            return Ok(false);
        }
        if let Exploration::Formula(chance) = &mut self.exploration {
            let explores = chance.toss(view, stream)?;
            // Exploring may take any number of periods, so the next decision has a toss of its own.
            if !explores {
                self.greedy_decisions_left = chance.wait(view, stream);
            }
            return Ok(explores);
        }
        self.draw_wait(stream);
        Ok(true)
    }
}

impl PolicyState for EpsilonGreedyState {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if self.without_opening.is_some() {
            if view.history.periods == 0 {
                self.draw_wait(stream);
            }
        } else if let Some(opening) = opening(view) {
            self.draw_wait(stream);
            return Ok(opening);
        }
        if self.explores(view, stream)? {
            let arms = explorable_arms(view);
            if !arms.is_empty() {
                return Ok(explore(arms.pick(stream), view));
            }
        }
        if let Some(without_opening) = &mut self.without_opening
            && !view.history.has_seen_every_arm()
        {
            return without_opening.spend(&mut self.lp, view, stream);
        }
        Ok(self.lp.spend(view, stream))
    }

    #[inline(always)]
    fn observed(&mut self, view: &View, arm: ArmId, _: Summary) {
        self.lp.observed(arm);
        self.billed(view, arm);
    }

    #[inline(always)]
    fn billed(&mut self, _: &View, arm: ArmId) {
        if let Some(without_opening) = &mut self.without_opening {
            without_opening.untried.note_change(arm);
        }
    }

    #[inline(always)]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        self.lp
            .fence(view, PlayMode::Spend, self.greedy_decisions_left)
    }

    fn resume(&mut self, _: u64, stream: &mut Stream) {
        self.draw_wait(stream);
    }

    fn count_repeats(&mut self, repeats: u64) {
        self.greedy_decisions_left -= repeats;
    }

    /// Its fences are short, so they nearly always use the region that is there already. A formula
    /// may allow none at all.
    fn cost_of_fence(&self) -> u64 {
        match self.exploration {
            Exploration::Fixed(_) => 0,
            Exploration::Formula(_) => 1,
        }
    }
}

impl WithoutOpening {
    /// The greedy decision, while some arm has not been seen.
    #[inline(never)]
    fn spend(
        &mut self,
        lp: &mut SampleMeanLp,
        view: &View,
        stream: &mut Stream,
    ) -> Result<Decision, PolicyError> {
        let scores = &mut self.scores;
        scores.copy_from(&view.history.rewards.means);
        self.untried.score(view, stream, scores)?;
        let infinite_arms = explorable_arms(view).filter(|&arm| scores[arm] == f64::INFINITY);
        if let Some(arm) = pick_uniformly(infinite_arms, stream) {
            return Ok(explore(arm, view));
        }
        clamp_scores(scores);
        Ok(lp.spend_on(view, scores, stream))
    }
}

/// The usable arms. Without a sampling block there may be nothing to save on, and a dear arm is
/// then out of reach.
#[inline(always)]
fn explorable_arms(view: &View) -> ArmRange {
    let arms = view.usable_real_arms();
    if view.problem.is_steady() && view.problem.prices.surplus(ArmId::CHEAPEST) == 0 {
        return arms.leading(|arm| view.affords(arm));
    }
    arms
}
