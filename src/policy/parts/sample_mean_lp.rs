//! The LP on the sample means, for `greedy`, `sbp`, `spp` and `epsilon_greedy`.
//!
//! It keeps the region of means in which its last answer stays right, and solves again only when
//! a mean has left that region. The same region is its fence.

use super::{
    BasisChooser, Candidate, FenceSearch, KeptTie, ScoreBounds, explore_infinite, fence_with_bills,
    score_unseen_arms,
};
use crate::model::lp::StableRegion;
use crate::model::{ArmId, ArmSet, Basis, Interval, PerArm, Stream};
use crate::policy::{Decision, Fence, PlayMode, Problem, Repetition, View};

/// A fence for this many repeats is worth a fresh region, centred on the present means.
const LONG_FENCE: u64 = 32;

/// Outside the steady regime, a fence takes about as long to find as this many decisions.
const FEWEST_REPEATS_WITH_BILLS: u64 = 4;

pub struct SampleMeanLp {
    chooser: BasisChooser,
    region: StableRegion,
    /// Arms outside the basis whose new means the region does not allow for yet.
    moved: ArmSet,
    /// Outside the steady regime there is no region. A fence is searched for, with room for scores.
    with_bills: Option<Box<(FenceSearch, PerArm<f64>)>>,
}

impl SampleMeanLp {
    pub fn new(problem: &Problem) -> Self {
        Self {
            chooser: BasisChooser::new(problem),
            region: StableRegion::EMPTY,
            moved: ArmSet::new(problem.arms().len()),
            with_bills: (!problem.is_steady())
                .then(|| Box::new((FenceSearch::new(), problem.per_arm(0.0)))),
        }
    }

    /// The policy must pass on every arm that it is told has been observed.
    #[inline(always)]
    pub fn observed(&mut self, arm: ArmId) {
        if !self.region.basis.contains(arm) && !self.region.is_empty() {
            self.moved.insert(arm);
        }
    }

    /// Drops the region. When every mean is about to move, solving afresh is quicker than
    /// allowing for each of them.
    pub fn start_afresh(&mut self) {
        self.region = StableRegion::EMPTY;
    }

    /// Spends on the LP, in any regime and even before every arm has been seen.
    #[inline(always)]
    pub fn spend(&mut self, view: &View, stream: &mut Stream) -> Decision {
        if !view.history.has_seen_every_arm() {
            return self.spend_in_hope(view, stream);
        }
        let basis = if view.problem.is_steady() {
            self.choose(view, stream)
        } else {
            self.chooser
                .choose(view, &view.history.rewards.means, stream)
        };
        PlayMode::Spend.play(basis, view, stream)
    }

    #[inline(never)]
    fn spend_in_hope(&mut self, view: &View, stream: &mut Stream) -> Decision {
        let mut scores = view.history.rewards.means.clone();
        score_unseen_arms(view, &mut scores);
        if let Some(decision) = explore_infinite(view, &scores, stream) {
            return decision;
        }
        self.spend_on(view, &scores, stream)
    }

    /// Spends on the LP of other scores, while some arm has not been seen.
    pub fn spend_on(&mut self, view: &View, scores: &PerArm<f64>, stream: &mut Stream) -> Decision {
        let basis = self.chooser.choose(view, scores, stream);
        PlayMode::Spend.play(basis, view, stream)
    }

    /// The regime must be steady, and every arm must have been seen.
    #[inline(always)]
    pub fn choose(&mut self, view: &View, stream: &mut Stream) -> Basis {
        self.allow_for_moves(view);
        if self.region.covers(&view.history.rewards.means) {
            return self.region.basis;
        }
        self.solve(view, stream)
    }

    /// Promises the last basis chosen, for up to `repeats` decisions.
    #[inline(always)]
    pub fn fence(&mut self, view: &View, mode: PlayMode, repeats: u64) -> Option<Fence> {
        if !view.history.has_seen_every_arm() {
            return None;
        }
        let basis = self.chooser.last();
        let repetition = Repetition {
            mode,
            basis,
            repeats,
        };
        if !view.problem.is_steady() {
            return self.fence_with_bills(view, repetition);
        }
        self.allow_for_moves(view);
        if let Some(tie) = self.chooser.kept_tie(view) {
            return fence_of_tie(view, &tie, repetition);
        }
        // A lone arm's region has one edge, which stays put. A pair's is best when centred.
        if repeats >= LONG_FENCE
            && (basis.is_pair() || !self.region.covers(&view.history.rewards.means))
        {
            self.centre_region(view);
        }
        if repeats == 0 || self.region.basis != basis {
            return None;
        }
        Some(Fence::of_means(repetition, self.region.ranges()))
    }

    #[inline(never)]
    fn fence_with_bills(&mut self, view: &View, repetition: Repetition) -> Option<Fence> {
        if repetition.repeats < FEWEST_REPEATS_WITH_BILLS {
            return None;
        }
        let (search, scores) = &mut **self.with_bills.as_mut()?;
        let lp = self.chooser.billed_lp()?;
        fence_with_bills(view, repetition, lp, scores, search, &mut SampleMeans)
    }

    #[inline(always)]
    fn allow_for_moves(&mut self, view: &View) {
        if self.moved.is_empty() {
            return;
        }
        for &arm in self.moved.members() {
            self.region
                .allow_for(&view.problem.lp, arm, view.history.rewards.means[arm]);
        }
        self.moved.clear();
    }

    #[inline(never)]
    fn solve(&mut self, view: &View, stream: &mut Stream) -> Basis {
        let View {
            problem, history, ..
        } = view;
        let optimum = self
            .chooser
            .choose_with_optimum(view, &history.rewards.means, stream);
        if problem.allows_shortcuts() {
            self.region = StableRegion::around(
                &problem.lp,
                &history.rewards.means,
                &optimum,
                &history.rewards.seen,
            );
        }
        self.chooser.last()
    }

    #[inline(never)]
    fn centre_region(&mut self, view: &View) {
        let View {
            problem, history, ..
        } = view;
        let region = StableRegion::of(
            &problem.lp,
            &history.rewards.means,
            self.chooser.last(),
            &history.rewards.seen,
        );
        self.region = region.unwrap_or(StableRegion::EMPTY);
    }
}

/// Scores that are just the sample means.
struct SampleMeans;

impl ScoreBounds for SampleMeans {
    fn bound_rewards(
        &mut self,
        view: &View,
        candidate: &Candidate,
        scores: &mut PerArm<f64>,
    ) -> Option<[Interval; 2]> {
        scores.copy_from(&view.history.rewards.means);
        Some(candidate.ranges_of(&view.history.rewards, candidate.fence.means))
    }
}

#[cold]
fn fence_of_tie(view: &View, tie: &KeptTie, repetition: Repetition) -> Option<Fence> {
    let means = tie.without_rivals(&view.history.rewards.means);
    let region = StableRegion::of(
        &view.problem.lp,
        &means,
        tie.leader,
        &view.history.rewards.seen,
    )?;
    Some(tie.pin(Fence::of_means(repetition, region.ranges())))
}
