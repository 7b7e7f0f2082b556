//! Makes `thompson`'s decisions, and sorts its arms into outsiders, favourites and the rest.
//!
//! Plot each arm's sample mean against its cost. The *line* runs through the arms of the optimum,
//! and the draw of any other arm must pass it to change the decision.

use super::favourites::Favourites;
use super::outsiders::Outsiders;
use crate::model::lp::StableRegion;
use crate::model::{ArmId, ArmSet, Basis, Family, PerArm, Posterior, Stream, Summary};
use crate::policy::parts::{BasisChooser, ExactScores, explore_infinite, opening};
use crate::policy::{
    Decision, Evidence, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem,
    Requirements, View,
};

/// An outsider's threshold stands this far along the way from its mean up to the line.
const THRESHOLD_HEIGHT: f64 = 0.7;

/// The decisions from one try at leaving out the favourites' draws to the next.
const DECISIONS_BETWEEN_TRIES: u64 = 16;

/// From this many decisions a run is *late*. The favourites' draws then hardly move the line, so
/// an outsider's threshold may stand just below it.
const MANY_DECISIONS: u64 = 10_000;

pub struct Thompson;

impl PolicySpec for Thompson {
    type State = ThompsonState;

    fn requirements(&self) -> Requirements {
        Requirements::SAMPLING_BLOCK
    }

    fn start(&self, problem: &Problem) -> ThompsonState {
        let mut posteriors = problem.families.map(|&family| Posterior::prior(family));
        if let Some(idle) = problem.prices.idle() {
            posteriors[idle] = Posterior::Point(0.0);
        }
        let rebate_prior = |&family| match family {
            Family::Constant => Posterior::Point(0.0),
            _ => Posterior::prior(family),
        };
        ThompsonState {
            posteriors,
            rebate_posteriors: problem.rebate_families.map(rebate_prior),
            outdated: ArmSet::new(problem.arms().len()),
            scores: problem.per_arm(0.0),
            may_score_infinity: true,
            chooser: BasisChooser::new(problem),
            outsiders: Outsiders::new(problem),
            contenders: Vec::new(),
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
    posteriors: PerArm<Posterior>,
    /// It is empty in the steady regime.
    rebate_posteriors: PerArm<Posterior>,
    /// The arms whose posteriors must be renewed before the next decision.
    outdated: ArmSet,
    /// Each arm's draw, or the threshold of an outsider.
    scores: PerArm<f64>,
    /// An arm with a flat prior scores +∞ until it has a reward, or three if its variance is unknown.
    may_score_infinity: bool,
    chooser: BasisChooser,
    outsiders: Outsiders,
    /// The arms that are not outsiders, and so get a draw at every call of `decide`. The decisions
    /// within a fence make no such call.
    contenders: Vec<ArmId>,
    /// The optimum of the sample means at the last review.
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

#[inline(always)]
fn posterior_at(evidence: Evidence, arm: ArmId, mean: f64) -> Posterior {
    let family = evidence.families[arm];
    let count = evidence.samples.seen[arm];
    if count == 0.0 {
        return Posterior::prior(family);
    }
    Posterior::new(family, mean, count, evidence.samples.variances[arm])
}

/// Outsiders and favourites are found from the sample means and the fixed costs.
#[inline(always)]
fn may_leave_out_draws(view: &View) -> bool {
    view.problem.allows_shortcuts() && view.problem.is_steady() && view.history.has_seen_every_arm()
}

impl ThompsonState {
    #[inline(always)]
    fn renew_posteriors(&mut self, view: &View, stream: &mut Stream) {
        for position in 0..self.outdated.members().len() {
            let arm = self.outdated.members()[position];
            self.posteriors[arm] =
                posterior_at(view.rewards(), arm, view.history.rewards.means[arm]);
            if let Some(height) = self.outsiders.threshold(arm) {
                self.set_threshold(arm, height, stream);
            }
        }
        self.outdated.clear();
    }

    /// Makes the arm an outsider with this threshold, or a contender if it is too near to that.
    fn set_threshold(&mut self, arm: ArmId, height: f64, stream: &mut Stream) {
        let posterior = &self.posteriors[arm];
        if self
            .outsiders
            .try_to_add(arm, posterior, height, self.decisions, stream)
        {
            self.scores[arm] = height;
        } else {
            self.contenders.push(arm);
        }
    }

    /// Sorts all the arms afresh.
    #[inline(never)]
    fn review(&mut self, view: &View, stream: &mut Stream) {
        let problem = view.problem;
        self.next_review = self.decisions + 32 + self.decisions / 4;
        if !may_leave_out_draws(view) {
            self.contenders = problem.arms().collect();
            return;
        }
        let is_late = self.decisions >= MANY_DECISIONS;
        let centres = self.centres(view, is_late);
        let optimum = problem.lp.solve(&centres, self.favourite_basis);
        let foreseen = self.chooser.foresee(&problem.lp, &centres, &optimum);
        self.favourite_basis = foreseen.unwrap_or(optimum.basis);
        self.favourites = None;
        self.contenders.clear();
        for (arm, &centre) in centres.iter() {
            if self.favourite_basis.contains(arm) {
                self.outsiders.remove(arm);
                self.contenders.push(arm);
                continue;
            }
            let gap = problem.lp.reduced_cost(&optimum, arm, centre).max(0.0);
            let mut height = centre + THRESHOLD_HEIGHT * gap;
            // Take a Bernoulli arm whose line is at 1.2. It is never pulled again, so its draws
            // stay as wide as they are, and would pass a threshold of 0.9 at a steady rate for
            // ever. They never pass one at the top of their range.
            let top = self.posteriors[arm].top();
            if is_late
                && top < centre + gap
                && self.posteriors[arm].reaches_top(problem.most_periods())
            {
                height = top;
            }
            self.set_threshold(arm, height, stream);
        }
    }

    /// The sample means, which late in a run are capped at the highest draw that each arm can get.
    ///
    /// A Bernoulli arm that has given only ones has the mean 1, but all its draws are a little
    /// less. So `constant(1)` always beats it, and without the cap the two would seem to tie.
    fn centres(&self, view: &View, is_late: bool) -> PerArm<f64> {
        let mut centres = view.history.rewards.means.clone();
        if is_late {
            for (arm, centre) in centres.iter_mut() {
                *centre = centre.min(self.posteriors[arm].top());
            }
        }
        centres
    }

    /// The favourites' draws can be left out only while every other arm is an outsider.
    #[inline]
    fn update_favourites(&mut self, view: &View, stream: &mut Stream) {
        let basis = self.favourite_basis;
        let arms_in_basis = if basis.is_pair() { 2 } else { 1 };
        if self.contenders.len() != arms_in_basis || !may_leave_out_draws(view) {
            self.favourites = None;
            return;
        }
        self.favourites
            .take_if(|favourites| !favourites.fence.holds(view));
        if self.favourites.is_none() && self.decisions.is_multiple_of(DECISIONS_BETWEEN_TRIES) {
            self.favourites = self.find_favourites(view, stream);
        }
    }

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
        for arm in basis.arms() {
            self.scores[arm] = history.rewards.means[arm];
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
            Some(tie) => region_of(&tie.without_rivals(&self.scores), tie.leader)?,
            None => region_of(&self.scores, basis)?,
        };
        let posterior_at = |arm, mean| posterior_at(view.rewards(), arm, mean);
        Favourites::new(view, basis, &region, posterior_at, self.decisions, stream)
    }

    #[inline(always)]
    fn draw_scores(&mut self, stream: &mut Stream) {
        let now = self.decisions;
        if now >= self.outsiders.next_alarm() {
            self.outsiders
                .answer_alarms(&self.posteriors, &mut self.scores, now, stream);
        }
        for &arm in &self.contenders {
            let posterior = &self.posteriors[arm];
            self.scores[arm] = match &mut self.favourites {
                Some(favourites) => favourites.draw(arm, posterior, now, stream),
                None => posterior.draw(stream),
            };
        }
        if let Some(rebates) = self.chooser.rebates() {
            for (arm, rebate) in rebates.iter_mut() {
                *rebate = self.rebate_posteriors[arm].draw(stream);
            }
        }
    }
}

impl PolicyState for ThompsonState {
    #[inline]
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if let Some(opening) = opening(view) {
            return Ok(opening);
        }
        self.decisions += 1;
        self.outsiders.forget_draws(&mut self.scores);
        self.renew_posteriors(view, stream);
        if self.decisions == self.next_review {
            self.review(view, stream);
        }
        self.update_favourites(view, stream);
        self.draw_scores(stream);

        if self.may_score_infinity {
            if let Some(decision) = explore_infinite(view, &self.scores, stream) {
                return Ok(decision);
            }
            self.may_score_infinity = self.scores.values().contains(&f64::INFINITY);
        }
        let real_draw = |arm, stream: &mut Stream| ExactScores {
            reward: self.outsiders.draw_below_threshold(
                arm,
                &self.posteriors[arm],
                self.decisions,
                stream,
            ),
            rebate: None,
        };
        let basis = self
            .chooser
            .choose_lazily(view, &mut self.scores, stream, real_draw);
        // Renewing an outsider draws from the stream. Queueing the basis here fixes the order of
        // those draws, whichever of its rewards comes first.
        basis.for_each_arm(|arm| self.outdated.insert(arm));
        Ok(PlayMode::Save.play(basis, view, stream))
    }

    #[inline(always)]
    fn observed(&mut self, _: &View, arm: ArmId, _: Summary) {
        self.outdated.insert(arm);
    }

    #[inline]
    fn billed(&mut self, view: &View, arm: ArmId) {
        let mean = view.history.rebates.means[arm];
        self.rebate_posteriors[arm] = posterior_at(view.rebates(), arm, mean);
    }

    #[inline]
    fn fence(&mut self, view: &View) -> Option<Fence> {
        let favourites = self.favourites.as_ref()?;
        // An outsider that has been observed needs a new alarm first.
        let basis = self.favourite_basis;
        if self.chooser.last() != basis
            || !self
                .outdated
                .members()
                .iter()
                .all(|&arm| basis.contains(arm))
        {
            return None;
        }
        let next_alarm = favourites.next_alarm().min(self.outsiders.next_alarm());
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
