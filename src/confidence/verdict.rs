//! How sure one case's optimum is, in numbers and in a sentence.

use super::belief::LoggedMean;
use crate::model::{ArmId, Instance, PerArm};
use crate::text::significant;

/// A log is too short if acting on it is expected to lose more than this share of z*.
const TOLERABLE_LOSS: f64 = 0.01;
/// x* is called settled if it is optimal with at least this chance.
const SETTLED: f64 = 0.95;
/// An arm is called favoured if it is in the optimum with at least this chance.
const FAVOURED: f64 = 0.8;

#[derive(Clone, Debug)]
pub struct Confidence {
    pub arms: PerArm<ArmConfidence>,
    /// The chance that x* is the true optimum.
    pub(super) chance_right: f64,
    /// What acting on x* loses on average, in the units of z*.
    pub expected_loss: f64,
    /// z*.
    pub(super) optimum: f64,
    /// There is none if x* was optimal in every truth.
    pub(super) doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug)]
pub struct ArmConfidence {
    /// The chance that the true optimum pulls it.
    pub chance_optimal: f64,
    /// There is none for an arm that is not from a log.
    pub logged: Option<LoggedMean>,
}

/// The main thing that the log leaves open.
#[derive(Clone, Copy, Debug)]
pub(super) enum Doubt {
    /// Whether an arm outside x* should take the place of one within it.
    Swap { weakest: ArmId, rival: ArmId },
    /// Whether this arm should be pulled at all.
    Belongs(ArmId),
    /// Whether the mean bill of this arm of x* is above the rate or below it.
    Affordable(ArmId),
}

impl Confidence {
    pub fn is_too_short(&self) -> bool {
        self.expected_loss > TOLERABLE_LOSS * self.optimum.abs()
    }

    pub fn is_settled(&self) -> bool {
        self.chance_right >= SETTLED && !self.is_too_short()
    }

    /// The expected loss as a share of the size of z*. It is +∞ for any loss from a z* of 0.
    pub fn relative_loss(&self) -> f64 {
        if self.expected_loss == 0.0 {
            return 0.0;
        }
        self.expected_loss / self.optimum.abs()
    }

    /// The logged arm of which more rows would help most, with what is known of it.
    pub fn least_known_arm(&self, instance: &Instance) -> (ArmId, LoggedMean) {
        let chosen = instance.solution().basis();
        let stake = |&(arm, logged): &(ArmId, LoggedMean)| {
            let is_chosen = f64::from(chosen.contains(arm));
            logged.se * self.arms[arm].chance_optimal.max(is_chosen)
        };
        let logged = self.arms.iter();
        logged
            .filter_map(|(arm, confidence)| Some((arm, confidence.logged?)))
            .max_by(|a, b| stake(a).total_cmp(&stake(b)))
            .expect("an arm is logged")
    }

    /// All of a sentence about the log but its subject and its full stop, such as "cannot tell a
    /// from b (52% against 48%), but acting on it is expected to lose only 0.2% of z*".
    pub fn predicate(&self, instance: &Instance) -> String {
        let loss = self.loss_in_words();
        match self.doubt {
            Some(doubt) if self.is_too_short() => {
                let doubt = self.doubt_in_words(doubt, instance);
                format!("is too short: it {doubt}, and acting on it is expected to lose {loss}")
            }
            Some(doubt) if !self.is_settled() => {
                let doubt = self.doubt_in_words(doubt, instance);
                format!("{doubt}, but acting on it is expected to lose only {loss}")
            }
            _ if instance.prices.real_arms().len() == 1 => {
                "has only one arm, so there is nothing to choose".into()
            }
            _ => {
                let chance = percent(self.chance_right);
                format!("is long enough: the chance that x* is the true optimum is {chance}")
            }
        }
    }

    fn loss_in_words(&self) -> String {
        if self.relative_loss() >= 1.0 {
            let loss = significant(self.expected_loss, 2);
            return format!("{loss}, where z* is {}", significant(self.optimum, 2));
        }
        if self.relative_loss() < 1e-5 {
            return "a negligible part of z*".into();
        }
        format!("{}% of z*", significant(100.0 * self.relative_loss(), 2))
    }

    fn doubt_in_words(&self, doubt: Doubt, instance: &Instance) -> String {
        let name = |arm: ArmId| arm_in_words(&instance.arms[arm].name);
        let chance = |arm: ArmId| self.arms[arm].chance_optimal;
        match doubt {
            Doubt::Affordable(arm) => format!(
                "cannot tell whether the mean bill of {} is within the budget",
                name(arm)
            ),
            Doubt::Belongs(arm) => format!(
                "cannot tell whether {} belongs in the optimum (the chance is {})",
                name(arm),
                percent(chance(arm))
            ),
            Doubt::Swap { weakest, rival } => {
                let odds = format!(
                    "{} against {}",
                    percent(chance(weakest)),
                    percent(chance(rival))
                );
                if chance(weakest) >= FAVOURED && !self.is_too_short() {
                    format!(
                        "only favours {} over {} ({odds})",
                        name(weakest),
                        name(rival)
                    )
                } else {
                    format!(
                        "cannot tell {} from {} ({odds})",
                        name(weakest),
                        name(rival)
                    )
                }
            }
        }
    }
}

/// A name that is a number, such as an item's id, would get lost among a sentence's other numbers.
pub fn arm_in_words(name: &str) -> String {
    if name.parse::<f64>().is_ok() {
        format!("arm {name}")
    } else {
        name.into()
    }
}

/// The truths are only a sample, so no chance is said to be 0 or 1.
fn percent(chance: f64) -> String {
    if chance > 0.99 {
        "over 99%".into()
    } else if chance < 0.01 {
        "under 1%".into()
    } else {
        format!("{:.0}%", 100.0 * chance)
    }
}
