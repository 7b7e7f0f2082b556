//! Keeps `thrifty`'s scores, and solves the LP on them. A score is kept until its arm is pulled or
//! observed again, or what is left of the run has changed by a quarter.

use super::bounds::{Rewards, awaited_rewards, rebate_score};
use super::late::{Answers, awaits_its_bound};
use super::outlook::{Outlook, what_is_left};
use crate::model::lp::{BilledLp, LpOptimum};
use crate::model::{ArmId, ArmSet, Basis, PerArm, Regime, Stream, Units};
use crate::policy::parts::BasisChooser;
use crate::policy::{Problem, View};

pub struct Scores {
    /// What the LP is solved on. It has −∞ for an arm that is untried or out of reach.
    pub of_arms: PerArm<f64>,
    /// Outside the steady regime, this holds the scores of the bills.
    billed_lp: Option<Box<BilledLp>>,
    chooser: BasisChooser,
    /// An arm is *untried* while it has no bill, or has too few rewards and no top to its range,
    /// so that it has no bound at all.
    is_untried: PerArm<bool>,
    untried_arms: usize,
    /// These two are worked out when they are first wanted.
    generous: PerArm<Option<f64>>,
    modest: PerArm<Option<f64>>,
    outdated: ArmSet,
    /// The level of each arm's score.
    levels: PerArm<f64>,
    answers: Answers,
    /// What was left of the run when every score was last renewed.
    left_at_renewal: Option<Units>,
    /// The last answer of [`Self::cautious_optimum`], which is the best guess at the next.
    guess: Basis,
}

impl Scores {
    pub fn new(problem: &Problem) -> Self {
        Self {
            of_arms: problem.per_arm(0.0),
            billed_lp: (!problem.is_steady()).then(|| Box::new(BilledLp::new(&problem.prices))),
            chooser: BasisChooser::new(problem),
            is_untried: problem.per_arm(false),
            untried_arms: 0,
            generous: problem.per_arm(None),
            modest: problem.per_arm(None),
            outdated: ArmSet::new(problem.arms().len()),
            levels: problem.per_arm(0.0),
            answers: Answers::ALL,
            left_at_renewal: None,
            guess: Basis::CHEAPEST,
        }
    }

    #[inline(always)]
    pub fn outdate(&mut self, arm: ArmId) {
        self.outdated.insert(arm);
    }

    /// Brings the scores up to date, as each batch needs.
    pub fn renew(&mut self, view: &View) {
        let was_without_rewards = self.answers.are_all_awaited();
        let is_awaited = |&arm: &ArmId| awaited_rewards(view, arm) > 0.0;
        if self.answers.share < 1.0
            || self.left_at_renewal.is_none()
            || self.outdated.members().iter().any(is_awaited)
        {
            self.answers = Answers::of(view);
        }

        let left = what_is_left(view);
        let is_far = |before: Units| 4 * left.min(before) <= 3 * left.max(before);
        if self.left_at_renewal.is_none_or(is_far)
            || self.answers.are_all_awaited() != was_without_rewards
        {
            self.left_at_renewal = Some(left);
            view.problem.arms().for_each(|arm| self.outdate(arm));
        }

        let outlook = Outlook::of(view);
        // A level and then its bound are one long chain of steps. With the levels worked out first,
        // the processor can take those of several arms side by side.
        for &arm in self.outdated.members() {
            self.levels[arm] = self.rewards(view, arm).level(view, outlook);
        }
        for position in 0..self.outdated.members().len() {
            self.renew_arm(view, outlook, self.outdated.members()[position]);
        }
        self.outdated.clear();

        // Until the money is gone, the LP itself leaves out the arms that are no longer safe.
        if view.problem.regime != Regime::UntilGone {
            let arms = view.problem.arms().rev();
            for arm in arms.take_while(|&arm| !outlook.can_pay_for(view, arm)) {
                self.set(arm, f64::NEG_INFINITY);
            }
        }
    }

    #[inline]
    fn renew_arm(&mut self, view: &View, outlook: Outlook, arm: ArmId) {
        let mut score = match self.answers.stand_in_score(view, arm) {
            Some(score) => score,
            None => self.rewards(view, arm).upper_bound(view, self.levels[arm]),
        };
        if let Some(lp) = &mut self.billed_lp
            && view.problem.prices.is_billed(arm)
        {
            lp.rebates[arm] = rebate_score(view, outlook, arm);
            if view.history.pulls[arm] == 0.0 && view.history.rebates.seen[arm] == 0.0 {
                score = f64::INFINITY;
            }
        }
        self.set(arm, score);
        self.generous[arm] = None;
        self.modest[arm] = None;
    }

    #[inline]
    fn set(&mut self, arm: ArmId, score: f64) {
        let is_untried = score == f64::INFINITY;
        self.untried_arms += usize::from(is_untried);
        self.untried_arms -= usize::from(self.is_untried[arm]);
        self.is_untried[arm] = is_untried;
        self.of_arms[arm] = if is_untried { f64::NEG_INFINITY } else { score };
    }

    #[inline]
    fn rewards(&self, view: &View, arm: ArmId) -> Rewards {
        Rewards::of(view, arm, self.answers.share)
    }

    /// The untried arms, cheapest first.
    pub fn untried(&self) -> impl Iterator<Item = ArmId> + Clone {
        let untried = self.is_untried.arms().filter(|&arm| self.is_untried[arm]);
        untried.take(self.untried_arms)
    }

    pub fn has_no_reward_yet(&self) -> bool {
        self.answers.are_all_awaited()
    }

    /// Whether the arm's score is a bound that rests on rewards of its own.
    #[inline]
    pub fn has_own_bound(&self, view: &View, arm: ArmId) -> bool {
        view.history.rewards.seen[arm] > 0.0
            && self.of_arms[arm].is_finite()
            && !awaits_its_bound(view, arm)
    }

    /// The rate less the arm's scored bill, in units. It is δ where the cost is fixed.
    #[inline(always)]
    pub fn surplus(&self, view: &View, arm: ArmId) -> f64 {
        match &self.billed_lp {
            None => view.problem.prices.surplus(arm) as f64,
            Some(lp) => view.problem.rate_in_units - lp.bill(arm),
        }
    }

    /// The LP's basis, with ties drawn.
    #[inline]
    pub fn choose(&mut self, view: &View, stream: &mut Stream) -> Basis {
        if let Some(lp) = &self.billed_lp
            && let Some(rebates) = self.chooser.rebates()
        {
            rebates.copy_from(&lp.rebates);
        }
        self.chooser
            .choose_with_optimum(view, &self.of_arms, stream);
        self.chooser.last()
    }

    /// The LP's value.
    pub fn value(&mut self, view: &View) -> f64 {
        self.solve(view, Basis::CHEAPEST).value
    }

    /// The LP's optimum if one arm scored a little below its mean reward, at its mean bill.
    pub fn cautious_optimum(&mut self, view: &View, arm: ArmId) -> LpOptimum {
        let own_score = self.of_arms[arm];
        if self.has_own_bound(view, arm) {
            let mean = view.history.rewards.means[arm];
            self.of_arms[arm] = mean - (self.modest(view, arm) - mean);
        }
        let mut own_rebate = 0.0;
        if let Some(lp) = &mut self.billed_lp {
            own_rebate = std::mem::replace(&mut lp.rebates[arm], view.history.rebates.means[arm]);
        }
        let optimum = self.solve(view, self.guess);
        self.guess = optimum.basis;

        self.of_arms[arm] = own_score;
        if let Some(lp) = &mut self.billed_lp {
            lp.rebates[arm] = own_rebate;
        }
        optimum
    }

    #[inline]
    fn solve(&mut self, view: &View, guess: Basis) -> LpOptimum {
        match &mut self.billed_lp {
            None => view.problem.lp.solve(&self.of_arms, guess),
            Some(lp) => lp.solve(&self.of_arms, view.usable_arms(), guess),
        }
    }

    /// See [`Rewards::generous`]. An arm whose score is only a stand-in gets no second look.
    #[inline]
    pub fn generous(&mut self, view: &View, arm: ArmId) -> f64 {
        if let Some(bound) = self.generous[arm] {
            return bound;
        }
        let bound = match self.answers.stand_in_score(view, arm) {
            Some(_) => f64::NEG_INFINITY,
            None => self.rewards(view, arm).generous(view),
        };
        *self.generous[arm].insert(bound)
    }

    /// See [`Rewards::modest`]. The arm must have its own bound.
    pub fn modest(&mut self, view: &View, arm: ArmId) -> f64 {
        let rewards = self.rewards(view, arm);
        *self.modest[arm].get_or_insert_with(|| rewards.modest(view))
    }
}
