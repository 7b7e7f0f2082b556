//! The bad luck that a set of arms may be given. One *luck* is a tilt for each arm of the set.
//!
//! Nothing here knows the policy. `greedy` gives an arm up as soon as it seems worse, and `thrifty`
//! only when it seems far worse, so each set has a *ladder* of lucks, from mild to strong.

use super::victims::Victim;
use super::worths::{TiltedWorths, Worths};
use crate::model::distribution::{Tilt, Tiltable};
use crate::model::{ArmId, Cost, Instance};
use crate::simulation::arm_truth::ArmTruth;
use crate::simulation::gauge::Snapshot;

/// How far up the ladder one step goes.
///
/// Luck is measured in *deviations*. A tilt whose divergence is d²/2 is as surprising as lowering
/// a normal arm by d standard deviations. A step adds a share of the deviation, up to a limit.
struct Step {
    share: f64,
    limit: f64,
}

/// The mildest luck is just past where the arm seems worse than its rival.
const FIRST_STEP: Step = Step {
    share: 0.15,
    limit: 0.25,
};

/// A tilt also covers the luck that lies between it and its neighbours, if they are this near.
const STEP: Step = Step {
    share: 0.75,
    limit: 1.2,
};

/// Luck that befalls less than one run in this many is too rare to matter.
///
/// A stuck run loses at most the widest gap between the means in every period. At these odds, such
/// runs add at most a thousandth of that gap to the mean regret.
pub fn negligible_odds(horizon: u64) -> f64 {
    1_000.0 * horizon as f64
}

/// At its strongest, a tilt leaves only the lowest reward. The ladder stops at this share of that.
const SHARE_OF_STRONGEST: f64 = 0.9;

/// A tilt for each arm of a set.
pub struct BadLuck {
    arms: Vec<(ArmId, Unlucky)>,
}

/// What an arm gives while its bad luck lasts.
pub enum Unlucky {
    /// Its cost is fixed.
    Rewards(Tilt, ArmTruth),
    Worths(TiltedWorths),
}

/// One arm's way up the ladder.
struct Climber {
    arm: ArmId,
    /// Its rewards, or its worths if its bills vary.
    rewards: Tiltable,
    worths: Option<Worths>,
    deviation: f64,
    top: f64,
}

impl BadLuck {
    /// The lucks from the mildest. There are none if some victim can never seem bad enough.
    pub(super) fn ladder(instance: &Instance, victims: &[Victim], horizon: u64) -> Vec<Self> {
        let climbers = victims
            .iter()
            .map(|victim| Climber::new(instance, victim, horizon));
        let Some(mut climbers) = climbers.collect::<Option<Vec<_>>>() else {
            return Vec::new();
        };
        let mut lucks = Vec::new();
        loop {
            lucks.push(Self {
                arms: climbers.iter().map(Climber::unlucky_arm).collect(),
            });
            if climbers.iter().all(Climber::is_near_top) {
                return lucks;
            }
            for climber in &mut climbers {
                climber.climb(STEP);
            }
        }
    }

    pub fn arms(&self) -> &[(ArmId, Unlucky)] {
        &self.arms
    }

    /// The logarithm of how many times likelier a run's draws are with this luck than in truth.
    #[inline]
    pub fn log_likelihood_ratio(&self, snapshot: Snapshot) -> f64 {
        let of_arm = |(arm, unlucky): &(ArmId, Unlucky)| {
            let count = snapshot.drawn.seen[*arm];
            let rewards = snapshot.drawn.sums[*arm];
            match unlucky {
                Unlucky::Rewards(tilt, _) => tilt.log_likelihood_ratio(count, rewards),
                Unlucky::Worths(tilted) => {
                    let rebates = snapshot.view.history.rebates.sums[*arm];
                    tilted.log_likelihood_ratio(count, rewards, rebates)
                }
            }
        };
        self.arms.iter().map(of_arm).sum()
    }
}

impl Climber {
    fn new(instance: &Instance, victim: &Victim, horizon: u64) -> Option<Self> {
        let deviation_of = |divergence: f64| (2.0 * divergence).sqrt();
        let arm = &instance.arms[victim.arm];
        let worths = match &arm.cost {
            Cost::Fixed(_) => None,
            Cost::Billed(bills) => Some(Worths::new(arm, bills, victim.price)),
        };
        let rewards = match &worths {
            None => Tiltable::of(&*arm.reward)?,
            Some(worths) => Tiltable::of(&*worths.distribution())?,
        };
        let needed = rewards.divergence_to_fall_by(victim.fall)?;
        let negligible = libm::log(negligible_odds(horizon));
        if needed > negligible {
            return None;
        }
        let strongest = needed + SHARE_OF_STRONGEST * (rewards.largest_divergence() - needed);
        // Luck milder than this would be lost in the noise, even over the whole horizon.
        let mildest = 1.0 / horizon as f64;
        let mut climber = Self {
            arm: victim.arm,
            rewards,
            worths,
            deviation: deviation_of(needed.max(mildest)),
            top: deviation_of(strongest),
        };
        climber.climb(FIRST_STEP);
        // The strongest luck befalls about one run in as many as the horizon.
        let rarest = deviation_of(libm::log(horizon as f64));
        climber.top = climber.top.min(rarest).max(climber.deviation);
        Some(climber)
    }

    fn is_near_top(&self) -> bool {
        self.top - self.deviation <= 0.25 * self.deviation.min(STEP.limit)
    }

    fn climb(&mut self, step: Step) {
        let rise = (step.share * self.deviation).min(step.limit);
        self.deviation = (self.deviation + rise).min(self.top);
    }

    fn unlucky_arm(&self) -> (ArmId, Unlucky) {
        let tilt = self.rewards.tilt(0.5 * self.deviation * self.deviation);
        let unlucky = match &self.worths {
            Some(worths) => Unlucky::Worths(worths.tilted(tilt.theta())),
            None => {
                let truth = ArmTruth::of(&tilt.distribution);
                Unlucky::Rewards(tilt, truth)
            }
        };
        (self.arm, unlucky)
    }
}
