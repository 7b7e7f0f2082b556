//! `kl_ucb` spends on the LP of the KL scores, at the level ln t or at one that a formula gives.
//!
//! A formula may fall as well as rise, and may differ by arm. So it gets no fence, and its ceilings
//! are only those that hold at every level.

use crate::formula::{Formula, Variable};
use crate::model::{ArmId, Family, PerArm, Stream, Summary};
use crate::policy::parts::{
    ArmFormula, BasisChooser, Ceiling, ExactScores, KlScore, Optimist, Score, clamp_scores,
    explore_infinite, opening,
};
use crate::policy::{
    Decision, Evidence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements,
    Role, View,
};

/// A tangent is taken only at these levels. Near 0 the score is too steep for one, and far above
/// them its slope could overflow.
const LEVELS_WITH_TANGENT: std::ops::RangeInclusive<f64> = 1e-3..=1e6;

pub struct KlUcb;

impl PolicySpec for KlUcb {
    type State = Optimist<KlScore>;

    fn requirements(&self) -> Requirements {
        Requirements::SAMPLING_BLOCK
    }

    fn start(&self, problem: &Problem) -> Self::State {
        Optimist::new(KlScore, problem)
    }

    fn needs_variance(&self, family: Family) -> bool {
        KlScore::needs_variance(family)
    }
}

pub struct KlUcbAtLevel(pub Formula);

impl PolicySpec for KlUcbAtLevel {
    type State = KlUcbAtLevelState;

    fn requirements(&self) -> Requirements {
        Requirements {
            horizon: self.0.uses(Variable::Horizon),
            ..Requirements::SAMPLING_BLOCK
        }
    }

    fn start(&self, problem: &Problem) -> KlUcbAtLevelState {
        KlUcbAtLevelState {
            formula: ArmFormula::new(&self.0, Role::Level, problem),
            levels: problem.per_arm(0.0),
            scores: problem.per_arm(0.0),
            rewards: Tangents::new(problem),
            rebates: Tangents::new(problem),
            chooser: BasisChooser::new(problem),
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        KlScore::needs_variance(family) || ArmFormula::needs_variance(&self.0, family)
    }
}

pub struct KlUcbAtLevelState {
    formula: ArmFormula,
    levels: PerArm<f64>,
    scores: PerArm<f64>,
    rewards: Tangents,
    rebates: Tangents,
    chooser: BasisChooser,
}

impl KlUcbAtLevelState {
    /// A level below 0 counts as 0. An arm that has no level, since no reward of it has been seen,
    /// is taken at its best.
    fn work_out_levels(&mut self, view: &View, stream: &mut Stream) -> Result<(), PolicyError> {
        self.formula.work_out(view, stream, &mut self.levels);
        for (arm, level) in self.levels.iter_mut() {
            let seen = view.history.rewards.seen[arm];
            if seen == 0.0 || seen == f64::INFINITY {
                *level = f64::INFINITY;
            } else if level.is_nan() {
                return Err(self.formula.refuse(arm, *level));
            } else {
                *level = level.max(0.0);
            }
        }
        Ok(())
    }
}

impl PolicyState for KlUcbAtLevelState {
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            return Ok(opening);
        }
        self.work_out_levels(view, stream)?;
        let levels = &self.levels;
        self.rewards.fill(view.rewards(), levels, &mut self.scores);
        if let Some(decision) = explore_infinite(view, &self.scores, stream) {
            return Ok(decision);
        }
        clamp_scores(&mut self.scores);
        if let Some(rebates) = self.chooser.rebates() {
            self.rebates.fill(view.rebates(), levels, rebates);
        }
        let exact_scores = |arm, _: &mut Stream| ExactScores {
            reward: self.rewards.make_exact(view.rewards(), arm, levels[arm]),
            rebate: self.rebates.make_exact(view.rebates(), arm, levels[arm]),
        };
        let basis = self
            .chooser
            .choose_lazily(view, &mut self.scores, stream, exact_scores);
        Ok(PlayMode::Spend.play(basis, view, stream))
    }

    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.formula.note_change(arm);
        self.rewards.ceilings[arm] = None;
    }

    fn billed(&mut self, _: &View, arm: ArmId) {
        self.formula.note_change(arm);
        self.rebates.ceilings[arm] = None;
    }
}

/// Stands in for the scores of the rewards or of the rebates. Where a score is concave in the
/// level, its tangent lies above it at higher and at lower levels alike.
struct Tangents {
    ceilings: PerArm<Option<Ceiling>>,
    /// Whether the arm has only its ceiling in this decision.
    is_ceiling: PerArm<bool>,
}

impl Tangents {
    fn new(problem: &Problem) -> Self {
        Self {
            ceilings: problem.per_arm(None),
            is_ceiling: problem.per_arm(false),
        }
    }

    /// Gives each arm its ceiling, or else its exact score.
    fn fill(&mut self, evidence: Evidence, levels: &PerArm<f64>, scores: &mut PerArm<f64>) {
        for (arm, score) in scores.iter_mut() {
            let level = levels[arm];
            let ceiling = self.ceilings[arm].filter(|_| level <= *LEVELS_WITH_TANGENT.end());
            self.is_ceiling[arm] = ceiling.is_some();
            *score = match ceiling {
                Some(ceiling) => ceiling.at(level),
                None => self.exact(evidence, arm, level),
            };
        }
    }

    /// The arm's exact score, or `None` if it has that already.
    fn make_exact(&mut self, evidence: Evidence, arm: ArmId, level: f64) -> Option<f64> {
        let was_ceiling = std::mem::take(&mut self.is_ceiling[arm]);
        was_ceiling.then(|| self.exact(evidence, arm, level))
    }

    fn exact(&mut self, evidence: Evidence, arm: ArmId, level: f64) -> f64 {
        let family = evidence.families[arm];
        let mean = evidence.samples.means[arm];
        let count = evidence.samples.seen[arm];
        if family == Family::Constant && count > 0.0 {
            return mean;
        }
        if count == 0.0 || level == f64::INFINITY {
            return family.support().high;
        }
        let is_concave = !matches!(family, Family::Exponential | Family::Unbounded);
        if is_concave && LEVELS_WITH_TANGENT.contains(&level) && evidence.problem.allows_shortcuts()
        {
            let (score, ceiling) = KlScore.score_and_ceiling(evidence, arm, level);
            self.ceilings[arm] = ceiling;
            return score;
        }
        let score = KlScore.score(evidence, arm, mean, count, level);
        // Only a level so high that the bound overflows gives NaN.
        if score.is_nan() {
            return family.support().high;
        }
        score
    }
}
