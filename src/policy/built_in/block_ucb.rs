//! `block_ucb` is after Burnetas, Kanavetas and Katehakis. It solves the LP on the sample means
//! once for each arm, with that arm alone *raised* to its KL score. The arm that gives the highest
//! value is the *winner*, and the LP block of its optimum is played.

use rand::RngExt;

use crate::model::lp::{Lp, LpOptimum, ROUNDING, StableRegion};
use crate::model::{ArmId, Basis, Family, Interval, PerArm, Stream, Summary};
use crate::policy::parts::{
    BasisChooser, Candidate, FenceSearch, KeptTie, KlScore, Score, ScoreTable, TableBounds,
    explore_infinite, fence_of_scores,
};
use crate::policy::{
    Decision, Fence, PlayMode, PolicyError, PolicySpec, PolicyState, Problem, Repetition,
    Requirements, View,
};

pub struct BlockUcb;

impl PolicySpec for BlockUcb {
    type State = BlockUcbState;

    fn requirements(&self) -> Requirements {
        Requirements::BOTH_BLOCKS
    }

    fn start(&self, problem: &Problem) -> BlockUcbState {
        BlockUcbState {
            values: RaisedValues {
                table: ScoreTable::new(KlScore, problem),
                scores: problem.per_arm(0.0),
                means: problem.per_arm(0.0),
                tie: None,
            },
            chooser: BasisChooser::new(problem),
            search: FenceSearch::new(),
            tied_winners: Vec::new(),
            last_winner: ArmId::CHEAPEST,
        }
    }

    fn needs_variance(&self, family: Family) -> bool {
        KlScore::needs_variance(family)
    }
}

pub struct BlockUcbState {
    values: RaisedValues,
    chooser: BasisChooser,
    search: FenceSearch,
    tied_winners: Vec<ArmId>,
    last_winner: ArmId,
}

/// Works out the LP's value with one arm raised.
struct RaisedValues {
    table: ScoreTable<KlScore>,
    scores: PerArm<f64>,
    /// A copy of the sample means, in which one arm at a time is raised.
    means: PerArm<f64>,
    /// The tie that the fence being looked for must allow for.
    tie: Option<KeptTie>,
}

impl RaisedValues {
    /// The LP's value with `arm` raised. `unraised` is its optimum with no arm raised.
    fn value(&mut self, lp: &Lp, unraised: &LpOptimum, arm: ArmId) -> f64 {
        let mean = std::mem::replace(&mut self.means[arm], self.scores[arm]);
        let value = lp.solve(&self.means, unraised.basis).value;
        self.means[arm] = mean;
        value
    }

    /// An upper bound on [`Self::value`] that solves no LP. The arm can add no more than its
    /// height above the line through the unraised basis, times its largest share.
    #[inline]
    fn bound(&self, lp: &Lp, unraised: &LpOptimum, arm: ArmId) -> f64 {
        let height = -lp.reduced_cost(unraised, arm, self.scores[arm]);
        unraised.value + height.max(0.0) * lp.largest_share(arm)
    }

    /// Takes the sample means, and hides any arms that the basis ties with.
    fn reset_means(&mut self, view: &View) {
        self.means.copy_from(&view.history.rewards.means);
        if let Some(tie) = &self.tie {
            tie.hide_rivals(&mut self.means);
        }
    }

    /// By how much raising an arm of the basis surely beats raising any other arm, over the whole
    /// of a candidate fence. It also gives the ranges of the scores of the basis's arms.
    fn lead(
        &mut self,
        view: &View,
        candidate: &Candidate,
        level: f64,
    ) -> Option<(f64, [Interval; 2])> {
        let lp = &view.problem.lp;
        let basis = candidate.fence.repetition.basis;
        let [cheap_means, dear_means] = candidate.fence.means;
        let raised = self.table.bound_over(
            view.rewards(),
            candidate,
            candidate.fence.means,
            level,
            &mut self.scores,
        )?;

        self.reset_means(view);
        if let Some(tie) = &self.tie {
            tie.hide_rivals(&mut self.scores);
        }

        // The means of the basis are set to where they help the other arms most.
        let least_own_value = match basis {
            Basis::Single(arm) => {
                // What a higher mean of a lone arm adds to another's value, it adds to its own.
                self.means[arm] = cheap_means.low;
                raised[0].low
            }
            Basis::Pair { cheap, dear } => {
                self.means[cheap] = cheap_means.high;
                self.means[dear] = dear_means.high;
                let share = lp.dear_share(cheap, dear);
                let mix = |cheap: f64, dear: f64| cheap + share * (dear - cheap);
                mix(raised[0].low, dear_means.low).max(mix(cheap_means.low, raised[1].low))
            }
        };
        let unraised = lp.solve(&self.means, basis);
        let mut best_outside_value = unraised.value;
        for arm in view.problem.arms() {
            if !basis.contains(arm) && self.bound(lp, &unraised, arm) > best_outside_value {
                best_outside_value = best_outside_value.max(self.value(lp, &unraised, arm));
            }
        }
        let lead = least_own_value - best_outside_value - 4.0 * ROUNDING * least_own_value.abs();
        (lead > 0.0).then_some((lead, raised))
    }

    /// Whether the decision is the same over the whole of a candidate fence.
    fn confirms(&mut self, view: &View, candidate: &Candidate, level: f64) -> bool {
        let Some((_, [cheap_raised, dear_raised])) = self.lead(view, candidate, level) else {
            return false;
        };
        // The winner is an arm of the basis. Raising either of them must give that same basis.
        let basis = candidate.fence.repetition.basis;
        let [cheap_means, dear_means] = candidate.fence.means;
        let mut keeps_basis =
            |ranges| StableRegion::spans(&view.problem.lp, &mut self.means, basis, ranges);
        keeps_basis([cheap_raised, dear_means])
            && (!basis.is_pair() || keeps_basis([cheap_means, dear_raised]))
    }
}

impl BlockUcbState {
    /// Draws one of the arms whose raising gives the highest value.
    #[inline]
    fn find_winner(&mut self, view: &View, level: f64, stream: &mut Stream) -> ArmId {
        let lp = &view.problem.lp;
        let values = &mut self.values;
        let unraised = lp.solve(&values.means, self.chooser.last());
        let mut highest = f64::NEG_INFINITY;
        let mut tolerance = 0.0;

        // The last winner goes first, because its value rules out most of the others.
        let others = view.problem.arms().filter(|&arm| arm != self.last_winner);
        for arm in std::iter::once(self.last_winner).chain(others) {
            if view.problem.allows_shortcuts()
                && values.bound(lp, &unraised, arm) < highest - 4.0 * tolerance
            {
                continue;
            }
            if let Some(score) = values.table.exact_score(view.rewards(), arm, level) {
                values.scores[arm] = score;
            }
            // An arm that stays below the line or on it leaves the value as it is.
            let adds_nothing = lp.reduced_cost(&unraised, arm, values.scores[arm]) >= 0.0;
            let value = if adds_nothing && view.problem.allows_shortcuts() {
                unraised.value
            } else {
                values.value(lp, &unraised, arm)
            };
            if value > highest + tolerance {
                highest = value;
                tolerance = ROUNDING * value.abs();
                self.tied_winners.clear();
            }
            if value >= highest - tolerance {
                self.tied_winners.push(arm);
            }
        }
        self.tied_winners[stream.random_range(0..self.tied_winners.len())]
    }
}

impl PolicyState for BlockUcbState {
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError> {
        if !view.history.has_seen_every_arm() {
            return Ok(Decision::SAMPLING_BLOCK);
        }
        let level = KlScore::clock(view.history.periods);
        let RaisedValues {
            table,
            scores,
            means,
            ..
        } = &mut self.values;
        let has_infinite = table.fill(view.rewards(), level, self.chooser.last(), scores);
        if has_infinite && let Some(decision) = explore_infinite(view, scores, stream) {
            return Ok(decision);
        }
        means.copy_from(&view.history.rewards.means);

        let winner = self.find_winner(view, level, stream);
        self.last_winner = winner;
        self.values.means[winner] = self.values.scores[winner];
        let basis = self.chooser.choose(view, &self.values.means, stream);
        Ok(PlayMode::Block.play(basis, view, stream))
    }

    #[inline]
    fn observed(&mut self, view: &View, arm: ArmId, _: Summary) {
        self.values.table.observed(view.rewards(), arm);
    }

    fn fence(&mut self, view: &View) -> Option<Fence> {
        let View {
            problem, history, ..
        } = view;
        let basis = self.chooser.last();
        let repetition = Repetition::endless(PlayMode::Block, basis);
        let level = KlScore::clock(history.periods);
        let tie = self.chooser.kept_tie(view);
        if basis.arms().all(|arm| has_no_bonus(view, arm)) {
            // Raising these arms wins nothing, so it is enough that no raised arm passes them.
            let RaisedValues { table, scores, .. } = &mut self.values;
            let fence = fence_of_scores(
                view,
                repetition,
                tie.as_ref(),
                &mut TableBounds::new(view, table),
                scores,
                &mut self.search,
            )?;
            return Some(fence.pinned(basis.arms().map(|arm| Some(history.rewards.means[arm]))));
        }

        self.values.tie = tie;
        self.values.reset_means(view);
        let radii = StableRegion::of(
            &problem.lp,
            &self.values.means,
            basis,
            &history.rewards.seen,
        )?
        .radii();
        let (lead, raised) =
            self.values
                .lead(view, &Candidate::present(view, repetition), level)?;

        // Moving a mean moves the values of the winner and of the other arms, so together the
        // means may move by no more than the lead.
        let room = if basis.is_pair() {
            radii[0] + radii[1]
        } else {
            radii[0]
        };
        let scale = (lead / room).min(1.0);
        let radii = radii.map(|radius| scale * radius);
        let bonus = raised[0].low - history.rewards.means[basis.cheap()];
        let fence = self
            .search
            .find(view, repetition, radii, bonus, |candidate| {
                self.values.confirms(view, candidate, level)
            })?;
        Some(self.values.tie.as_ref().map_or(fence, |tie| tie.pin(fence)))
    }
}

/// Whether the arm's score is its mean, as it is constant or has given only the top of its range.
fn has_no_bonus(view: &View, arm: ArmId) -> bool {
    let family = view.problem.families[arm];
    family == Family::Constant || view.history.rewards.means[arm] == family.support().high
}
