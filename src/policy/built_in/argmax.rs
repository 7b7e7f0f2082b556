//! `argmax` pulls the safe arm to which the user's formula gives the highest score. It solves no
//! LP, never saves, and has no opening round.

use rand::RngExt;

use crate::formula::{Formula, Variable};
use crate::model::lp::{TopTwo, are_within, for_each_reaching};
use crate::model::{ArmId, ArmRange, Basis, Family, PerArm, Side, Stream, Summary, Units};
use crate::policy::parts::{
    ArmFormula, Candidate, FenceSearch, FormulaBounds, LazyBounds, Untried, Watched,
};
use crate::policy::{
    Decision, Fence, Plan, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Reason,
    Repetition, Requirements, Role, View,
};

/// Of its lead, the last arm pulled may lose this share by its sample means. The rest is left for
/// the drift that comes with time.
const SHARE_FOR_MEANS: f64 = 0.6;

pub struct Argmax {
    pub score: Formula,
    /// The score of an arm of which no reward has been seen.
    pub untried: Formula,
}

impl PolicySpec for Argmax {
    type State = ArgmaxState;

    fn requirements(&self) -> Requirements {
        Requirements {
            horizon: self.score.uses(Variable::Horizon) || self.untried.uses(Variable::Horizon),
            ..Requirements::NONE
        }
    }

    fn start(&self, problem: &Problem) -> ArgmaxState {
        ArgmaxState {
            score: ArmFormula::new(&self.score, Role::Score, problem),
            untried: Untried::new(&self.untried, problem),
            scores: problem.per_arm(0.0),
            zeros: vec![0.0; problem.arms().len()],
            leaders: Vec::new(),
            last: ArmId::CHEAPEST,
            bounds: LazyBounds::new(&self.score),
            search: FenceSearch::new(),
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        ArmFormula::needs_variance(&self.score, family)
            || ArmFormula::needs_variance(&self.untried, family)
    }
}

pub struct ArgmaxState {
    score: ArmFormula,
    untried: Untried,
    scores: PerArm<f64>,
    /// The LP's loops find the leaders too, if every arm's surplus is taken as 0.
    zeros: Vec<f64>,
    /// The ranks of the safe arms that share the highest score, if several do.
    leaders: Vec<usize>,
    last: ArmId,
    bounds: LazyBounds,
    search: FenceSearch,
}

/// The two highest scores of these arms, unless one is NaN.
#[inline(always)]
fn top_two(scores: &PerArm<f64>, zeros: &[f64], arms: &ArmRange, guess: ArmId) -> Option<TopTwo> {
    let scores = &scores.values()[arms.ranks()];
    let has_nan = !are_within(scores, f64::INFINITY);
    let guess = guess.rank().wrapping_sub(arms.ranks().start);
    (!has_nan).then(|| TopTwo::of(scores, &zeros[..scores.len()], 0.0, guess))
}

impl ArgmaxState {
    #[inline(always)]
    fn choose(&mut self, view: &View, stream: &mut Stream) -> Result<ArmId, PolicyError> {
        let mut safe = view
            .problem
            .prices
            .real_arms()
            .leading(|arm| view.affords(arm));
        let Some(top) = top_two(&self.scores, &self.zeros, &safe, self.last) else {
            let arm = safe.find(|&arm| self.scores[arm].is_nan());
            return Err(self.score.refuse(arm.expect("a score is NaN"), f64::NAN));
        };
        let mut position = top.position;
        if top.best == top.second && safe.len() > 1 {
            self.leaders.clear();
            let scores = &self.scores.values()[safe.ranks()];
            let add_leader = |position| self.leaders.push(position);
            for_each_reaching(
                top.best,
                scores,
                &self.zeros[..scores.len()],
                0.0,
                add_leader,
            );
            position = self.leaders[stream.random_range(0..self.leaders.len())];
        }
        // Where it can happen that no arm is safe, the cheapest is `idle`.
        Ok(safe.nth(position).unwrap_or(ArmId::CHEAPEST))
    }
}

impl PolicyState for ArgmaxState {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        self.score.work_out(view, stream, &mut self.scores);
        if !view.history.has_seen_every_arm() {
            self.untried.score(view, stream, &mut self.scores)?;
        }
        self.last = self.choose(view, stream)?;
        Ok(Decision {
            plan: Plan::Pull(self.last),
            reason: Reason::Spend,
        })
    }

    #[inline]
    fn observed(&mut self, view: &View, arm: ArmId, _: Summary) {
        self.billed(view, arm);
    }

    #[inline]
    fn billed(&mut self, _: &View, arm: ArmId) {
        self.score.note_change(arm);
        self.untried.note_change(arm);
        self.bounds.note_change(arm);
    }

    /// The last arm must lead every usable one, safe or not.
    #[inline(never)]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let arm = self.last;
        let arms = view.usable_real_arms();
        if !arms.contains(arm) || !view.affords(arm) {
            return None;
        }
        let bounds = self.bounds.get(view)?;
        let repetition = Repetition::endless(PlayMode::Spend, Basis::Single(arm));
        let present = FormulaBounds::pinned(view, Fence::without_edges(repetition));
        let Self { scores, zeros, .. } = self;
        let mut best_rival = |bounds: &mut FormulaBounds, candidate: &Candidate| {
            bounds.bound_at_rest(view, candidate, scores);
            let own = std::mem::replace(&mut scores[arm], f64::NEG_INFINITY);
            Some((own, top_two(scores, zeros, &arms, arm)?.best))
        };

        let (score, rival) = best_rival(bounds, &Candidate::without_time(present))?;
        if score.is_nan() || score <= rival {
            return None;
        }
        let mut allowance = SHARE_FOR_MEANS * (score - rival);
        let mut edges = Fence::without_edges(repetition.at_most(affordable_pulls(view, arm)));
        if view.problem.prices.is_billed(arm) && bounds.reads_bills() {
            allowance /= 2.0;
            edges.rebates[0] =
                bounds.edges(view, present, (0, Watched::Rebate), score, allowance)?;
        }
        edges.means[0] = bounds.edges(view, present, (0, Watched::Reward), score, allowance)?;

        let radius = view.history.rewards.means[arm] - edges.means[0].low;
        self.search.longest(view, edges, radius, 0.0, |candidate| {
            let lowest = bounds.bound(view, candidate, 0, Side::Below);
            lowest > rival && best_rival(bounds, candidate).is_some_and(|(_, rival)| lowest > rival)
        })
    }
}

/// In the steady regime a fence must not outlast the savings. In the others it ends by itself when
/// its arm is not safe.
fn affordable_pulls(view: &View, arm: ArmId) -> u64 {
    let deficit = -Units::from(view.problem.prices.surplus(arm));
    if deficit <= 0 || !view.problem.is_steady() {
        return u64::MAX;
    }
    (view.balance / deficit).try_into().unwrap_or(u64::MAX)
}
