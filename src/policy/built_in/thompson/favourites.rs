//! Leaves out the posterior draws of the *favourites*, the arms of the sample means' optimum.
//!
//! Each favourite has a range of draws within which the basis stays optimal. What is drawn is the
//! decision at which a draw may next stray from that range, the *alarm*. Before it, the decision
//! is sure to repeat, and so `thompson` can give a fence.

use rand::RngExt;

use super::outsiders::NEVER;
use crate::model::lp::StableRegion;
use crate::model::{ArmId, Basis, Interval, Posterior, Side, Stream};
use crate::policy::parts::RareEvent;
use crate::policy::{Fence, PlayMode, Repetition, View};

/// Of the room that the draws have, the sample means may use this share before the chances of
/// straying must be worked out again.
const SHARE_FOR_MEANS: f64 = 0.15;

/// The chance of straying is taken at the edge of the fence, where it is greatest, and is then
/// multiplied by this to be safe.
const SAFETY: f64 = 2.0;

/// Arms that stray more often than this are quicker to draw every time.
const MAX_CHANCE: f64 = 0.1;

/// It is valid while the sample means stay within its fence. Decisions are known by their
/// numbers, and `now` is the number of the one being made.
pub struct Favourites {
    pub fence: Fence,
    /// The cheap arm, and the dear one.
    arms: [Favourite; 2],
}

#[derive(Clone, Copy)]
struct Favourite {
    safe_draws: Interval,
    /// An upper bound on the chance that a draw strays from that range.
    chance: f64,
    alarm: u64,
}

impl Favourites {
    /// `posterior_at` gives the posterior that an arm would have with another sample mean.
    pub fn new(
        view: &View,
        basis: Basis,
        region: &StableRegion,
        posterior_at: impl Fn(ArmId, f64) -> Posterior,
        now: u64,
        stream: &mut Stream,
    ) -> Option<Self> {
        let repetition = Repetition::endless(PlayMode::Save, basis);
        let radii = region.radii().map(|radius| SHARE_FOR_MEANS * radius);
        let fence = Fence::around(view, repetition, radii);
        let mut arms = region.ranges().map(|safe_draws| Favourite {
            safe_draws,
            chance: 0.0,
            alarm: NEVER,
        });

        for (position, arm) in basis.arms().enumerate() {
            let favourite = &mut arms[position];
            for side in Side::BOTH {
                let edge = favourite.safe_draws.end(side);
                if edge.is_finite() {
                    let nearest = posterior_at(arm, fence.means[position].end(side));
                    favourite.chance +=
                        SAFETY * nearest.chance_beyond(edge, side, view.problem.most_periods())?;
                }
            }
            favourite.alarm = RareEvent::with_chance(favourite.chance).next_from(now, stream);
        }
        let seldom_stray = arms.iter().all(|favourite| favourite.chance < MAX_CHANCE);
        seldom_stray.then_some(Self { fence, arms })
    }

    pub fn next_alarm(&self) -> u64 {
        self.arms[0].alarm.min(self.arms[1].alarm)
    }

    /// A draw for one of the favourites. It can stray only if the arm's alarm is due.
    pub fn draw(
        &mut self,
        arm: ArmId,
        posterior: &Posterior,
        now: u64,
        stream: &mut Stream,
    ) -> f64 {
        let is_dear = arm != self.fence.repetition.basis.cheap();
        let favourite = &mut self.arms[usize::from(is_dear)];
        if favourite.alarm == now {
            favourite.alarm = RareEvent::with_chance(favourite.chance).next_from(now + 1, stream);
            if let Some(draw) = favourite.stray(posterior, stream) {
                return draw;
            }
        }
        posterior.draw_within(favourite.safe_draws, stream)
    }
}

impl Favourite {
    /// Alarms come more often than draws stray. This turns just enough of them into stray draws.
    fn stray(&self, posterior: &Posterior, stream: &mut Stream) -> Option<f64> {
        let point = self.chance * stream.random::<f64>();
        let mut chance_so_far = 0.0;
        for side in Side::BOTH {
            let Some(tail) = posterior.tail(self.safe_draws.end(side), side) else {
                continue;
            };
            chance_so_far += tail.chance;
            debug_assert!(chance_so_far <= self.chance);
            if point < chance_so_far {
                return tail.propose(posterior, stream);
            }
        }
        None
    }
}
