//! Leaves out the posterior draws of the *favourites*, the arms of the sample means' optimum.
//!
//! Each favourite has a range of draws within which the basis stays optimal. What is drawn is the
//! decision at which a draw may next stray from that range, the *alarm*. Before it, the decision
//! is sure to repeat, and so `thompson` can give a fence.

use rand::RngExt;

use super::alarms::NEVER;
use super::beliefs::{Beliefs, posterior_at};
use crate::model::lp::{BilledLp, StableRegion};
use crate::model::{ArmId, Basis, Interval, Posterior, Side, Stream};
use crate::policy::parts::RareEvent;
use crate::policy::{Evidence, Fence, PlayMode, Repetition, View};

/// Of the room that the draws have, the sample means may use this share before the chances of
/// straying must be worked out again.
const SHARE_FOR_MEANS: f64 = 0.15;

/// The chance of straying is taken at the edge of the fence, where it is greatest, and is then
/// multiplied by this to be safe.
const SAFETY: f64 = 2.0;

/// Arms that stray more often than this are quicker to draw every time.
const MAX_CHANCE: f64 = 0.1;

/// The room that is tried for a reward and a rebate together, in standard deviations.
const ROOMS_TO_TRY: [f64; 5] = [2.5, 3.0, 3.6, 4.5, 6.0];

/// It is valid while the sample means stay within its fence. Decisions are known by their
/// numbers, and `now` is the number of the one being made.
pub struct Favourites {
    pub fence: Fence,
    /// The rewards of the cheap arm, and of the dear one.
    rewards: [Favourite; 2],
    /// The rebate of a lone arm, outside the steady regime.
    pub rebate: Favourite,
}

#[derive(Clone, Copy)]
pub struct Favourite {
    safe_draws: Interval,
    /// An upper bound on the chance that a draw strays from that range.
    chance: f64,
    alarm: u64,
}

impl Favourites {
    /// The favourites of the steady regime.
    pub fn within(
        view: &View,
        basis: Basis,
        region: &StableRegion,
        now: u64,
        stream: &mut Stream,
    ) -> Option<Self> {
        let repetition = Repetition::endless(PlayMode::Save, basis);
        let radii = region.radii().map(|radius| SHARE_FOR_MEANS * radius);
        let fence = Fence::around(view, repetition, radii);
        let mut rewards = [Favourite::UNUSED; 2];
        for (position, arm) in basis.arms().enumerate() {
            let ranges = [region.ranges()[position], fence.means[position]];
            rewards[position] = Favourite::new(view.rewards(), arm, ranges, now, stream)?;
        }
        Some(Self {
            fence,
            rewards,
            rebate: Favourite::UNUSED,
        })
    }

    /// A lone favourite outside the steady regime. Every other arm must score its thresholds. A pair
    /// gets none there, since the fallback may be pulled while it saves.
    pub fn with_bills(
        view: &View,
        arm: ArmId,
        [rewards, rebates]: [&mut Beliefs; 2],
        lp: &mut BilledLp,
        now: u64,
        stream: &mut Stream,
    ) -> Option<Self> {
        let basis = Basis::Single(arm);
        let of_reward = ranges_by_room(view.rewards(), arm, &rewards.posteriors[arm]);
        let of_rebate = ranges_by_room(view.rebates(), arm, &rebates.posteriors[arm]);
        lp.rebates.copy_from(&rebates.scores);
        let is_safe = |&room: &f64| {
            let safe_rewards = [of_reward(room); 2];
            let safe_rebates = [of_rebate(room); 2];
            lp.spans(
                &mut rewards.scores,
                view.problem.arms(),
                basis,
                safe_rewards,
                safe_rebates,
            )
        };
        let room = ROOMS_TO_TRY.into_iter().take_while(is_safe).last()?;

        let reward_ranges = [room, SHARE_FOR_MEANS * room].map(of_reward);
        let rebate_ranges = [room, SHARE_FOR_MEANS * room].map(of_rebate);
        let reward = Favourite::new(view.rewards(), arm, reward_ranges, now, stream)?;
        Some(Self {
            fence: Fence {
                repetition: Repetition::endless(PlayMode::Save, basis),
                means: [reward_ranges[1]; 2],
                rebates: [rebate_ranges[1]; 2],
            },
            rewards: [reward, Favourite::UNUSED],
            rebate: Favourite::new(view.rebates(), arm, rebate_ranges, now, stream)?,
        })
    }

    pub fn next_alarm(&self) -> u64 {
        let [cheap, dear] = &self.rewards;
        cheap.alarm.min(dear.alarm).min(self.rebate.alarm)
    }

    #[inline(always)]
    pub fn reward_of(&mut self, arm: ArmId) -> &mut Favourite {
        let is_dear = arm != self.fence.repetition.basis.cheap();
        &mut self.rewards[usize::from(is_dear)]
    }
}

/// Gives the values down to some standard deviations below the arm's sample mean.
fn ranges_by_room(
    evidence: Evidence,
    arm: ArmId,
    posterior: &Posterior,
) -> impl Fn(f64) -> Interval + use<> {
    let mean = evidence.samples.means[arm];
    let (_, spread) = posterior.centre_and_spread();
    // The ends of a fence are outside it, so even a mean that is known needs some room.
    let spread = spread.max(1e-12 * mean.abs()).max(1e-200);
    move |room| Interval::above(mean - room * spread)
}

impl Favourite {
    const UNUSED: Self = Self {
        safe_draws: Interval::EVERYTHING,
        chance: 0.0,
        alarm: NEVER,
    };

    /// There is none if its draws would often stray while its sample mean is within `means`.
    fn new(
        evidence: Evidence,
        arm: ArmId,
        [safe_draws, means]: [Interval; 2],
        now: u64,
        stream: &mut Stream,
    ) -> Option<Self> {
        let mut chance = 0.0;
        for side in Side::BOTH {
            let edge = safe_draws.end(side);
            if edge.is_finite() {
                let nearest = posterior_at(evidence, arm, means.end(side));
                let envelope = nearest.envelope(edge, side, evidence.problem.most_periods())?;
                chance += SAFETY * envelope.chance;
            }
        }
        (chance < MAX_CHANCE).then(|| Self {
            safe_draws,
            chance,
            alarm: RareEvent::with_chance(chance).next_from(now, stream),
        })
    }

    /// The draw can stray only if the alarm is due.
    pub fn draw(&mut self, posterior: &Posterior, now: u64, stream: &mut Stream) -> f64 {
        if self.alarm == now {
            self.alarm = RareEvent::with_chance(self.chance).next_from(now + 1, stream);
            if let Some(draw) = self.stray(posterior, stream) {
                return draw;
            }
        }
        posterior.draw_within(self.safe_draws, stream)
    }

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
