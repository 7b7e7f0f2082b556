//! Lets a policy give a fence while its basis ties with others.
//!
//! An ordinary fence needs the basis to lead. So the arms that it ties with, its *rivals*, are
//! hidden while the fence is worked out. The fence is then narrowed, so that it ends as soon as a
//! score that the tie rests on moves. With arms that have no spread, that is never.

use crate::model::{ArmId, Basis, PerArm};
use crate::policy::{Fence, View};

pub struct KeptTie {
    /// The basis that leads once the rivals are hidden. It is the one that is played, except for
    /// a pair whose arms score the same. There it is the cheap arm, and the dear arm is a rival.
    pub leader: Basis,
    rivals: Vec<ArmId>,
    /// For the cheap and the dear arm, the score that it must keep if the tie rests on it.
    pinned_scores: [Option<f64>; 2],
}

impl KeptTie {
    /// Takes the arms that tied, with their scores. A score that is not simply the arm's sample
    /// mean will drift with time, and such a tie cannot be fenced.
    #[cold]
    pub(super) fn new(view: &View, basis: Basis, tied_arms: &[(ArmId, f64)]) -> Option<Self> {
        let means = &view.history.rewards.means;
        let is_flat_pair = basis.is_pair() && means[basis.cheap()] == means[basis.dearest()];
        let leader = if is_flat_pair {
            Basis::Single(basis.cheap())
        } else {
            basis
        };

        let mut rivals = Vec::new();
        for &(arm, score) in tied_arms.iter().filter(|(arm, _)| !leader.contains(*arm)) {
            if score != means[arm] {
                return None;
            }
            rivals.push(arm);
        }

        // A rival that costs the same as one arm of a pair ties whatever the other arm scores.
        let surplus = |arm| view.problem.prices.surplus(arm);
        let mut pinned_scores = [None; 2];
        for &(arm, score) in tied_arms.iter().filter(|(arm, _)| basis.contains(*arm)) {
            let partner = basis.arms().find(|&other| other != arm);
            let rests_on_arm = |&rival: &ArmId| Some(surplus(rival)) != partner.map(surplus);
            if is_flat_pair || rivals.iter().any(rests_on_arm) {
                pinned_scores[usize::from(arm != basis.cheap())] = Some(score);
            }
        }
        Some(Self {
            leader,
            rivals,
            pinned_scores,
        })
    }

    /// Lowers each rival's score by enough to break the tie, whatever the scale of the rewards.
    pub fn hide_rivals(&self, scores: &mut PerArm<f64>) {
        for &rival in &self.rivals {
            let score = scores[rival];
            scores[rival] -= if score == 0.0 { 1.0 } else { score.abs() };
        }
    }

    pub fn without_rivals(&self, scores: &PerArm<f64>) -> PerArm<f64> {
        let mut scores = scores.clone();
        self.hide_rivals(&mut scores);
        scores
    }

    /// Narrows a fence that was worked out with the rivals hidden.
    pub fn pin(&self, fence: Fence) -> Fence {
        fence.pinned(self.pinned_scores)
    }
}
