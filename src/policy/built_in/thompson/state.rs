//! Makes `thompson`'s decisions, and sorts its arms into outsiders, favourites and the rest.
//!
//! Plot the centre of each arm's draws against its cost. The *line* runs through the arms of the
//! optimum, and the draw of any other arm must pass it to change the decision.

use super::alarms::NEVER;
use super::beliefs::Beliefs;
use super::favourites::Favourites;
use super::race::Race;
use super::thresholds::{BilledThresholds, MANY_DECISIONS, RewardThresholds, centres};
use crate::model::lp::{BilledLp, StableRegion};
use crate::model::{ArmId, Basis, Family, PerArm, Posterior, Regime, Stream, Summary};
use crate::policy::parts::{BasisChooser, ExactScores, explore_infinite, opening};
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Requirements, View,
};

/// The decisions from one try at leaving out the favourites' draws to the next.
const DECISIONS_BETWEEN_TRIES: u64 = 16;

/// Each threshold that the LP wants takes another solve. After so many it is quicker to make every
/// draw.
const MOST_THRESHOLDS_WANTED: u32 = 12;

pub struct Thompson;

impl PolicySpec for Thompson {
    type State = ThompsonState;

    fn requirements(&self) -> Requirements {
        Requirements::SAMPLING_BLOCK
    }

    fn start(&self, problem: &Problem) -> ThompsonState {
        let mut priors = problem.families.map(|&family| Posterior::prior(family));
        if let Some(idle) = problem.prices.idle() {
            priors[idle] = Posterior::Point(0.0);
        }
        let rebate_prior = |&family| match family {
            Family::Constant => Posterior::Point(0.0),
            _ => Posterior::prior(family),
        };
        let bills = || Bills {
            rebates: Beliefs::new(problem, problem.rebate_families.map(rebate_prior)),
            lp: BilledLp::new(&problem.prices),
            race: None,
        };
        ThompsonState {
            rewards: Beliefs::new(problem, priors),
            bills: (!problem.is_steady()).then(bills),
            may_score_infinity: true,
            chooser: BasisChooser::new(problem),
            favourite_basis: Basis::CHEAPEST,
            favourites: None,
            favourites_rest_on_tie: false,
            decisions: 0,
            next_review: 1,
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        family.has_unknown_variance()
    }
}

pub struct ThompsonState {
    rewards: Beliefs,
    /// The steady regime has none.
    bills: Option<Bills>,
    /// An arm with a flat prior scores +∞ until it has a reward, or three if its variance is unknown.
    may_score_infinity: bool,
    chooser: BasisChooser,
    /// The optimum of the centres at the last review.
    favourite_basis: Basis,
    favourites: Option<Favourites>,
    /// Whether their ranges were worked out with the rivals of a tie hidden.
    favourites_rest_on_tie: bool,
    /// The decisions since the sampling block, with the one being made.
    decisions: u64,
    /// Reviews keep to a fixed timetable. A review drops the alarms, which would bias the draws
    /// if its time depended on them.
    next_review: u64,
}

struct Bills {
    rebates: Beliefs,
    /// It serves to find thresholds and favourites, so that the chooser's is left alone.
    lp: BilledLp,
    /// There is one only until the money is gone.
    race: Option<Race>,
}

#[inline(always)]
fn may_leave_out_draws(view: &View) -> bool {
    view.problem.allows_shortcuts() && view.history.has_seen_every_arm()
}

impl ThompsonState {
    /// Sorts all the arms afresh.
    #[inline(never)]
    fn review(&mut self, view: &View, stream: &mut Stream) {
        let now = self.decisions;
        self.next_review = now + 32 + now / 4;
        if !may_leave_out_draws(view) {
            return;
        }
        self.favourites = None;
        self.rewards.contenders.clear();
        let Some(Bills { rebates, lp, race }) = &mut self.bills else {
            return self.review_rewards(view, stream);
        };
        let rewards = &mut self.rewards;
        let thresholds = BilledThresholds::new(view, [rewards, rebates], lp, now, stream);
        self.favourite_basis = thresholds.basis;
        rebates.contenders.clear();
        for arm in view.problem.arms() {
            let heights = thresholds.of(view, [rewards, rebates], arm);
            rewards.sort(arm, heights.map(|[reward, _]| reward), now, stream);
            rebates.sort(arm, heights.map(|[_, rebate]| rebate), now, stream);
        }
        if view.problem.regime == Regime::UntilGone {
            *race = Some(Race::new(view, rewards, rebates));
        }
    }

    fn review_rewards(&mut self, view: &View, stream: &mut Stream) {
        let lp = &view.problem.lp;
        let is_late = self.decisions >= MANY_DECISIONS;
        let centres = self.centres(view, is_late);
        let optimum = lp.solve(&centres, self.favourite_basis);
        let foreseen = self.chooser.foresee(lp, &centres, &optimum);
        self.favourite_basis = foreseen.unwrap_or(optimum.basis);
        let thresholds =
            RewardThresholds::new(view, &self.rewards, &optimum, self.decisions, stream);
        for (arm, &centre) in centres.iter() {
            let is_outside = !self.favourite_basis.contains(arm);
            let height = is_outside.then(|| thresholds.of(view, &self.rewards, arm, centre));
            self.rewards.sort(arm, height, self.decisions, stream);
        }
    }

    /// Late in a run these are the sample means, capped at the highest draw that each arm can get.
    ///
    /// A Bernoulli arm that has given only ones has the mean 1, but all its draws are a little
    /// less. So `constant(1)` always beats it, and without the cap the two would seem to tie.
    fn centres(&self, view: &View, is_late: bool) -> PerArm<f64> {
        let means = &view.history.rewards.means;
        if !is_late {
            return centres(&self.rewards, means);
        }
        let capped = |arm| means[arm].min(self.rewards.posteriors[arm].top());
        means.arms().map(capped).collect()
    }

    /// The favourites' draws can be left out only while every other arm is an outsider.
    #[inline]
    fn update_favourites(&mut self, view: &View, stream: &mut Stream) {
        let basis = self.favourite_basis;
        let arms_in_basis = if basis.is_pair() { 2 } else { 1 };
        let has_rivals = |beliefs: &Beliefs| beliefs.contenders.len() != arms_in_basis;
        let has_rival_bills = self
            .bills
            .as_ref()
            .is_some_and(|bills| has_rivals(&bills.rebates));
        if has_rivals(&self.rewards) || has_rival_bills || !may_leave_out_draws(view) {
            self.favourites = None;
            return;
        }
        self.favourites
            .take_if(|favourites| !favourites.fence.holds(view));
        if self.favourites.is_none() && self.decisions.is_multiple_of(DECISIONS_BETWEEN_TRIES) {
            self.favourites = self.find_favourites(view, stream);
        }
    }

    #[inline(never)]
    fn find_favourites(&mut self, view: &View, stream: &mut Stream) -> Option<Favourites> {
        let View {
            problem, history, ..
        } = view;
        let basis = self.favourite_basis;
        // A fence limits only the means, so it says nothing of a posterior that needs a variance.
        if basis
            .arms()
            .any(|arm| problem.families[arm].has_unknown_variance())
        {
            return None;
        }
        if let Some(Bills { rebates, lp, .. }) = &mut self.bills {
            let Basis::Single(arm) = basis else {
                return None;
            };
            let beliefs = [&mut self.rewards, rebates];
            return Favourites::with_bills(view, arm, beliefs, lp, self.decisions, stream);
        }
        for arm in basis.arms() {
            self.rewards.scores[arm] = history.rewards.means[arm];
        }
        // Draws keep the two arms of a pair level only if those arms have no spread.
        let is_constant = |arm| problem.families[arm] == Family::Constant;
        let stays_level = basis == self.chooser.last() && basis.arms().all(is_constant);
        let tie = self.chooser.kept_tie(view);
        let tie = tie.filter(|tie| tie.leader == basis || stays_level);
        self.favourites_rest_on_tie = tie.is_some();
        let region_of = |scores: &PerArm<f64>, leader| {
            StableRegion::of(&problem.lp, scores, leader, &history.rewards.seen)
        };
        let region = match tie {
            Some(tie) => region_of(&tie.without_rivals(&self.rewards.scores), tie.leader)?,
            None => region_of(&self.rewards.scores, basis)?,
        };
        Favourites::within(view, basis, &region, self.decisions, stream)
    }

    #[inline(always)]
    fn draw_scores(&mut self, stream: &mut Stream) {
        let now = self.decisions;
        let draw = |arm, posterior: &Posterior, stream: &mut Stream| match &mut self.favourites {
            Some(favourites) => favourites.reward_of(arm).draw(posterior, now, stream),
            None => posterior.draw(stream),
        };
        self.rewards.draw_scores(now, stream, draw);
        if let Some(bills) = &mut self.bills {
            let draw = |_, posterior: &Posterior, stream: &mut Stream| match &mut self.favourites {
                Some(favourites) => favourites.rebate.draw(posterior, now, stream),
                None => posterior.draw(stream),
            };
            bills.rebates.draw_scores(now, stream, draw);
        }
    }

    #[inline(always)]
    fn choose(&mut self, view: &View, stream: &mut Stream) -> Basis {
        let now = self.decisions;
        if let Some(Bills { rebates, race, .. }) = &mut self.bills
            && let Some(race) = race
            && let Some(arm) = race.winner(view, [&mut self.rewards, rebates], now, stream)
        {
            return Basis::Single(arm);
        }
        loop {
            if let Some(basis) = self.choose_lazily(view, stream) {
                return basis;
            }
            self.rewards.make_all_exact(now, stream);
            if let Some(bills) = &mut self.bills {
                bills.rebates.make_all_exact(now, stream);
            }
        }
    }

    /// Makes only the draws that the LP asks for, and gives up if those are too many.
    #[inline(always)]
    fn choose_lazily(&mut self, view: &View, stream: &mut Stream) -> Option<Basis> {
        let now = self.decisions;
        let Beliefs {
            posteriors,
            scores,
            outsiders,
            ..
        } = &mut self.rewards;
        let mut rebates = self.bills.as_mut().map(|bills| &mut bills.rebates);
        if let (Some(own), Some(for_lp)) = (&rebates, self.chooser.rebates()) {
            for_lp.copy_from(&own.scores);
        }
        let mut wanted = 0;
        let real_draws = |arm, stream: &mut Stream| {
            if wanted == MOST_THRESHOLDS_WANTED {
                return ExactScores::default();
            }
            let reward = outsiders.draw_below_threshold(arm, &posteriors[arm], now, stream);
            let rebate = rebates
                .as_mut()
                .and_then(|own| own.make_exact(arm, now, stream));
            wanted += u32::from(reward.is_some() || rebate.is_some());
            ExactScores { reward, rebate }
        };
        let basis = self.chooser.choose_lazily(view, scores, stream, real_draws);
        (wanted < MOST_THRESHOLDS_WANTED).then_some(basis)
    }
}

impl PolicyState for ThompsonState {
    #[inline(always)]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            return Ok(opening);
        }
        self.decisions += 1;
        self.rewards.renew(view.rewards(), self.decisions, stream);
        if let Some(bills) = &mut self.bills {
            bills.rebates.renew(view.rebates(), self.decisions, stream);
        }
        if self.decisions == self.next_review {
            self.review(view, stream);
        }
        self.update_favourites(view, stream);
        self.draw_scores(stream);

        if self.may_score_infinity {
            let scores = &self.rewards.scores;
            if let Some(decision) = explore_infinite(view, scores, stream) {
                return Ok(decision);
            }
            self.may_score_infinity = scores.values().contains(&f64::INFINITY);
        }
        let basis = self.choose(view, stream);
        // Renewing an outsider draws from the stream. Queueing the basis here fixes the order of
        // those draws, whichever of its rewards comes first.
        basis.for_each_arm(|arm| self.rewards.outdated.insert(arm));
        Ok(PlayMode::Save.play(basis, view, stream))
    }

    #[inline(always)]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.rewards.outdated.insert(arm);
    }

    #[inline(always)]
    fn billed(&mut self, _: &View, arm: ArmId) {
        if let Some(bills) = &mut self.bills {
            bills.rebates.outdated.insert(arm);
        }
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let favourites = self.favourites.as_ref()?;
        let basis = self.favourite_basis;
        let next_of_bills = match &self.bills {
            Some(bills) => bills.rebates.next_alarm_outside(basis)?,
            None if self.chooser.last() == basis => NEVER,
            None => return None,
        };
        let next_of_outsiders = self.rewards.next_alarm_outside(basis)?.min(next_of_bills);
        let next_alarm = favourites.next_alarm().min(next_of_outsiders);
        let repeats = next_alarm
            .min(self.next_review)
            .saturating_sub(self.decisions + 1);
        let fence = Fence {
            repetition: favourites.fence.repetition.at_most(repeats),
            ..favourites.fence
        };
        if self.favourites_rest_on_tie {
            return Some(self.chooser.kept_tie(view)?.pin(fence));
        }
        Some(fence)
    }

    fn count_repeats(&mut self, repeats: u64) {
        self.decisions += repeats;
    }

    /// The fence is worked out along with the decisions, so asking for it is free.
    fn cost_of_fence(&self) -> u64 {
        0
    }
}
