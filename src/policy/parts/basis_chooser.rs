//! From a score for each arm to a basis: solves the LP, and breaks ties.
//!
//! A tie is broken by a uniform draw. But arms that always give the same reward can tie for ever,
//! and a draw at every decision would keep the run from leaping. So once the same arms have tied
//! many times running, the chooser makes one last draw, and breaks every later tie with that.

use rand::RngExt;

use super::KeptTie;
use crate::model::lp::{BilledLp, Lines, Lp, LpOptimum};
use crate::model::{ArmId, Bases, Basis, PerArm, Regime, Stream};
use crate::policy::pacing::seems_to_save;
use crate::policy::{Problem, View};

const LONGEST_DRAWN_TIE: u32 = 256;

/// An arm's exact scores. Each is `None` if the chooser has that one already.
#[derive(Clone, Copy, Default)]
pub struct ExactScores {
    pub reward: Option<f64>,
    pub rebate: Option<f64>,
}

pub struct BasisChooser {
    /// Outside the steady regime, this takes the place of the problem's own LP.
    billed_lp: Option<Box<BilledLp>>,
    /// The last basis that the LP gave, which is the best guess at the next.
    last: Basis,
    /// The bases that tied in the last solve that had a tie.
    ties: Bases,
    /// The same for the last decision that had a tie.
    decided_ties: Bases,
    /// Once ties are no longer drawn, the arms that tied in the last decision, with their scores.
    tied_arms: Vec<(ArmId, f64)>,
    tie_break: TieBreak,
}

#[derive(Clone, Copy)]
enum TieBreak {
    /// Each tie gets a draw. The same arms have now tied for this many decisions in a row.
    Drawn { tie_length: u32 },
    /// Every tie goes to the basis that lies this far through its list, from 0 to 1.
    Fixed { position: f64 },
}

impl BasisChooser {
    pub fn new(problem: &Problem) -> Self {
        Self {
            billed_lp: (!problem.is_steady()).then(|| Box::new(BilledLp::new(&problem.prices))),
            last: Basis::CHEAPEST,
            ties: Bases::default(),
            decided_ties: Bases::default(),
            tied_arms: Vec::new(),
            tie_break: TieBreak::Drawn { tie_length: 0 },
        }
    }

    #[inline(always)]
    pub fn last(&self) -> Basis {
        self.last
    }

    /// The score of each arm's rebate, which [`Self::choose_lazily`] goes by. The steady regime
    /// has none.
    #[inline(always)]
    pub fn rebates(&mut self) -> Option<&mut PerArm<f64>> {
        Some(&mut self.billed_lp.as_mut()?.rebates)
    }

    /// The LP of the last decision, unless the regime is steady.
    #[inline(always)]
    pub fn billed_lp(&mut self) -> Option<&mut BilledLp> {
        self.billed_lp.as_deref_mut()
    }

    /// Chooses on these scores and the mean bills. No usable arm's score may be NaN or +∞.
    #[inline(always)]
    pub fn choose(&mut self, view: &View, scores: &PerArm<f64>, stream: &mut Stream) -> Basis {
        if let Some(rebates) = self.rebates() {
            rebates.copy_from(&view.history.rebates.means);
        }
        let optimum = self.choose_with_optimum(view, scores, stream);
        if optimum.is_unique && view.problem.is_steady() {
            return optimum.basis;
        }
        self.with_partner(view, scores)
    }

    /// Chooses a basis, which [`Self::last`] then gives, and returns the LP's optimum.
    #[inline(always)]
    pub fn choose_with_optimum(
        &mut self,
        view: &View,
        scores: &PerArm<f64>,
        stream: &mut Stream,
    ) -> LpOptimum {
        let optimum = self.solve(view, scores, stream);
        self.remember(view, &optimum, scores, stream);
        optimum
    }

    /// Chooses where no arm is dear, and each arm's score is its line at `clock`.
    #[inline(always)]
    pub fn choose_highest(
        &mut self,
        view: &View,
        lines: &mut Lines,
        clock: f64,
        stream: &mut Stream,
    ) -> ArmId {
        if let Some(arm) = lines.hold_highest(clock) {
            self.last = Basis::Single(arm);
            self.forget_tie();
            return arm;
        }
        view.problem.lp.ties_of_lines(lines, &mut self.ties);
        self.break_tie(stream);
        self.remember_tie(view, |arm| lines.of(arm).at(clock), stream);
        let arm = self.last.cheap();
        lines.hold(arm);
        arm
    }

    /// Chooses as if every score were exact, where some are only upper bounds.
    ///
    /// `exact_scores` is asked about each arm that is in the optimum or ties with it, and then the
    /// LP is solved again. An arm that the LP does not want even at its bounds is never asked
    /// about, and that is the saving.
    #[inline(always)]
    pub fn choose_lazily(
        &mut self,
        view: &View,
        scores: &mut PerArm<f64>,
        stream: &mut Stream,
        mut exact_scores: impl FnMut(ArmId, &mut Stream) -> ExactScores,
    ) -> Basis {
        loop {
            let optimum = self.solve(view, scores, stream);
            let mut were_all_exact = true;
            let mut make_exact = |arm| {
                let ExactScores { reward, rebate } = exact_scores(arm, stream);
                if let Some(score) = reward {
                    scores[arm] = score;
                    were_all_exact = false;
                }
                if let Some(score) = rebate
                    && let Some(lp) = &mut self.billed_lp
                {
                    lp.rebates[arm] = score;
                    were_all_exact = false;
                }
            };
            if optimum.is_unique {
                self.last.for_each_arm(make_exact);
            } else {
                for &arm in self.ties.arms() {
                    make_exact(arm);
                }
            }
            if were_all_exact {
                self.remember(view, &optimum, scores, stream);
                break;
            }
        }
        loop {
            let basis = self.with_partner(view, scores);
            if basis == self.last {
                return basis;
            }
            match exact_scores(basis.cheap(), stream).reward {
                Some(score) => scores[basis.cheap()] = score,
                None => return basis,
            }
        }
    }

    /// The last basis, unless its cheap arm saves only at its optimistic bill. That arm must still
    /// be explored, or it would never be known to save. So it becomes the dear arm of a pair.
    #[inline(always)]
    fn with_partner(&self, view: &View, scores: &PerArm<f64>) -> Basis {
        let arm = self.last.cheap();
        let prices = &view.problem.prices;
        let may_fail_to_save = view.problem.regime == Regime::Paced
            && prices.is_billed(arm)
            && prices.surplus(arm) < 0;
        if !may_fail_to_save || seems_to_save(arm, view) {
            return self.last;
        }
        Basis::Pair {
            cheap: best_partner(view, scores, arm),
            dear: arm,
        }
    }

    /// The tie of the last decision, if the chooser will keep its basis for as long as that lasts.
    #[inline(always)]
    pub fn kept_tie(&self, view: &View) -> Option<KeptTie> {
        if self.tied_arms.is_empty() {
            return None;
        }
        KeptTie::new(view, self.last, &self.tied_arms)
    }

    /// The basis that these scores would give, if that takes no draw. `optimum` is their LP's.
    pub fn foresee(&self, lp: &Lp, scores: &PerArm<f64>, optimum: &LpOptimum) -> Option<Basis> {
        if optimum.is_unique {
            return Some(optimum.basis);
        }
        let TieBreak::Fixed { position } = self.tie_break else {
            return None;
        };
        let mut ties = Bases::default();
        lp.ties(scores, optimum, &mut ties);
        Some(ties.at(position))
    }

    #[inline(always)]
    fn solve(&mut self, view: &View, scores: &PerArm<f64>, stream: &mut Stream) -> LpOptimum {
        let optimum = match &mut self.billed_lp {
            None => view.problem.lp.solve(scores, self.last),
            Some(lp) => lp.solve(scores, view.usable_arms(), self.last),
        };
        self.last = optimum.basis;
        if !optimum.is_unique {
            match &self.billed_lp {
                None => view.problem.lp.ties(scores, &optimum, &mut self.ties),
                Some(lp) => lp.ties(&optimum, &mut self.ties),
            }
            self.break_tie(stream);
        }
        optimum
    }

    #[inline(always)]
    fn break_tie(&mut self, stream: &mut Stream) {
        self.last = match self.tie_break {
            TieBreak::Drawn { .. } => self.ties.pick(stream),
            TieBreak::Fixed { position } => self.ties.at(position),
        };
    }

    /// Notes whether the decision that has just been made had a tie.
    #[inline(always)]
    fn remember(
        &mut self,
        view: &View,
        optimum: &LpOptimum,
        scores: &PerArm<f64>,
        stream: &mut Stream,
    ) {
        if optimum.is_unique {
            self.forget_tie();
        } else {
            self.remember_tie(view, |arm| scores[arm], stream);
        }
    }

    #[inline(always)]
    fn forget_tie(&mut self) {
        self.tied_arms.clear();
        if let TieBreak::Drawn { tie_length } = &mut self.tie_break {
            *tie_length = 0;
        }
    }

    #[inline(always)]
    fn remember_tie(&mut self, view: &View, score: impl Fn(ArmId) -> f64, stream: &mut Stream) {
        let arms = self.ties.arms();
        let TieBreak::Drawn { tie_length } = &mut self.tie_break else {
            self.tied_arms.clear();
            let with_scores = arms.iter().map(|&arm| (arm, score(arm)));
            self.tied_arms.extend(with_scores);
            return;
        };
        // A tie that late rewards may yet break must keep spreading the pulls over its arms.
        let history = view.history;
        let is_awaited = |&arm: &ArmId| history.pulls[arm] > history.rewards.seen[arm];
        let goes_on = *tie_length > 0
            && arms == self.decided_ties.arms()
            && view.problem.is_steady()
            && !arms.iter().any(is_awaited);
        *tie_length = if goes_on { *tie_length + 1 } else { 1 };
        if *tie_length == LONGEST_DRAWN_TIE {
            // This decision was still drawn, so it says nothing of the next, and no tie is kept.
            self.tie_break = TieBreak::Fixed {
                position: stream.random(),
            };
        }
        // The next tie overwrites the older list, so none is ever copied.
        std::mem::swap(&mut self.ties, &mut self.decided_ties);
    }
}

/// The saver whose mix with `dear` is worth most, on the scores and the mean bills. That is the one
/// that gives up the least score for each unit that it costs less.
#[inline(never)]
fn best_partner(view: &View, scores: &PerArm<f64>, dear: ArmId) -> ArmId {
    let dear_bill = view.mean_bill_in_units(dear);
    let mut least_loss = f64::INFINITY;
    let mut partner = ArmId::CHEAPEST;
    for arm in view.usable_arms().filter(|&arm| seems_to_save(arm, view)) {
        let loss = (scores[dear] - scores[arm]) / (dear_bill - view.mean_bill_in_units(arm));
        if loss < least_loss {
            least_loss = loss;
            partner = arm;
        }
    }
    partner
}
