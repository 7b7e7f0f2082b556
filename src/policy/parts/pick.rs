//! Draws one arm from among several that a policy cannot tell apart, such as those that score +∞.

use rand::RngExt;

use crate::model::{ArmId, PerArm, Stream};
use crate::policy::play_mode::explore;
use crate::policy::{Decision, View};

/// A larger finite score counts as this large, so that the LP's differences stay finite.
pub const LARGEST_SCORE: f64 = 1e280;

/// Makes scores fit for the LP, once no arm that scores +∞ is left to explore.
pub fn clamp_scores(scores: &mut PerArm<f64>) {
    for score in scores.values_mut() {
        *score = score.clamp(-LARGEST_SCORE, LARGEST_SCORE);
    }
}

/// Explores one of the usable arms whose score is +∞, if there is any.
pub fn explore_infinite(
    view: &View,
    scores: &PerArm<f64>,
    stream: &mut Stream,
) -> Option<Decision> {
    let usable = view.usable_arms();
    let arm = pick_uniformly(usable.filter(|&arm| scores[arm] == f64::INFINITY), stream)?;
    Some(explore(arm, view))
}

/// Draws one of `arms`. If there is none, the stream is left as it was.
pub fn pick_uniformly(
    mut arms: impl Iterator<Item = ArmId> + Clone,
    stream: &mut Stream,
) -> Option<ArmId> {
    let count = arms.clone().count();
    if count == 0 {
        return None;
    }
    arms.nth(stream.random_range(0..count))
}
