//! Whether the budget, the arms and the feedback together make a problem worth solving.

use std::sync::Arc;

use super::arm_list::{CheckedArm, CheckedArms};
use super::budget::CheckedBudget;
use super::feedback::CheckedFeedback;
use super::instance_faults::{fault_error, idle_is_taken, never_safe_arm, no_safe_arm};
use super::settings::Settings;
use crate::interpret::scenario::most_periods;
use crate::interpret::state::{Checked, Checker, Reported, Varies};
use crate::model::{Arm, ArmId, Fraction, Instance, Regime};

/// An instance, with the places that its diagnostics point at.
pub struct CheckedInstance<'c> {
    pub instance: Arc<Instance>,
    pub budget: CheckedBudget,
    /// The arms as declared, and so without `idle`.
    pub arms: &'c [CheckedArm],
}

pub fn check_instance<'c>(
    checker: &mut Checker,
    budget: Checked<CheckedBudget>,
    arms: &'c CheckedArms,
    feedback: Checked<CheckedFeedback>,
    settings: &Settings,
) -> Checked<CheckedInstance<'c>> {
    let budget = budget?;
    let feedback = feedback?;
    if !arms.is_complete {
        return Err(Reported);
    }
    let arms = &arms.list[..];
    let plain_arms: Vec<Arm> = arms.iter().map(|arm| arm.priced.arm.clone()).collect();
    let instance =
        Instance::new(&budget.budget, plain_arms, feedback.feedback).map_err(|fault| {
            checker.report_varying(fault_error(fault, &budget, arms), Varies::WITH_INSTANCE)
        })?;
    let checked = CheckedInstance {
        instance: Arc::new(instance),
        budget,
        arms,
    };

    checked.check_idle_has_its_name(checker)?;
    checked.check_caps_can_be_covered(checker, settings)?;
    if let Ok(horizon) = settings.horizon
        && !settings.length_may_change
        && feedback.feedback.is_late()
    {
        feedback.check_comes_within(checker, most_periods(&checked.instance, horizon))?;
    }
    Ok(checked)
}

impl CheckedInstance<'_> {
    /// The declared arm with the lowest cap.
    pub fn cheapest(&self) -> &CheckedArm {
        let cheapest = self.instance.prices.real_arms().next();
        self.declared(cheapest.expect("an instance has an arm"))
    }

    /// The declared arm with the highest cap.
    pub fn dearest(&self) -> &CheckedArm {
        let dearest = self.instance.prices.arms().next_back();
        self.declared(dearest.expect("an instance has an arm"))
    }

    /// `arm` must not be `idle`, which has no declaration.
    pub fn declared(&self, arm: ArmId) -> &CheckedArm {
        &self.arms[self.instance.prices.declared_id(arm).0]
    }

    fn check_idle_has_its_name(&self, checker: &mut Checker) -> Checked<()> {
        let namesake = self.arms.iter().find(|arm| arm.name() == Arm::IDLE_NAME);
        let (Some(_), Some(arm)) = (self.instance.prices.idle(), namesake) else {
            return Ok(());
        };
        let is_spelt_out = checker.spelling(arm.name_span).trim_matches('"') == arm.name();
        let error = idle_is_taken(&self.budget, arm, is_spelt_out);
        Err(checker.report_varying(error, Varies::WITH_INSTANCE))
    }

    /// The optimum rests on mean bills, so it may count on an arm whose cap no run ever has the
    /// money to cover. One such arm gets a warning, and it is an error if there is no other.
    fn check_caps_can_be_covered(&self, checker: &mut Checker, settings: &Settings) -> Checked<()> {
        if self.instance.prices.regime() == Regime::Steady {
            return Ok(());
        }
        let most_money = self.most_money(settings.horizon_or_longest());
        let is_never_safe = |arm: &CheckedArm| *arm.cost().price().cap() > most_money;
        if is_never_safe(self.cheapest()) {
            let error = no_safe_arm(&self.budget, self.cheapest(), &most_money);
            return Err(checker.report_varying(error, Varies::WITH_INSTANCE));
        }
        if is_never_safe(self.dearest()) {
            let warning = never_safe_arm(&self.budget, self.dearest(), &most_money);
            checker.report_varying(warning, Varies::WITH_INSTANCE);
        }
        Ok(())
    }

    /// The most that a run can ever have on hand. A bill that varies may be nothing, but until such
    /// an arm is safe, every period costs at least the lowest fixed cost.
    fn most_money(&self, horizon: u64) -> Fraction {
        let prices = &self.instance.prices;
        let budget = &self.budget.budget;
        let all_money = budget.opening() + budget.income() * Fraction::from(horizon);
        let least_spent = prices.cap(ArmId::CHEAPEST) * Fraction::from(horizon - 1);
        let most_saved = &all_money - least_spent;
        let may_be_free = |arm| prices.is_billed(arm) && *prices.cap(arm) <= most_saved;
        if prices.regime() == Regime::UntilGone || prices.arms().any(may_be_free) {
            return all_money;
        }
        most_saved
    }
}
