//! Whether the budget and the costs together make a problem worth solving.

use std::sync::Arc;

use super::arm_list::{CheckedArm, CheckedArms};
use super::money::Budget;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::case_label::when;
use crate::interpret::state::{Checked, Checker, Reported, Scope, Varies};
use crate::model::{
    self, Arm, ArmId, Feedback, Fraction, Instance, InstanceFault, Number, PriceFault,
};

/// An instance, with the places that its diagnostics point at.
pub struct CheckedInstance<'c> {
    pub instance: Arc<Instance>,
    /// There is none if the budget is `unlimited`.
    pub budget: Option<Budget>,
    arms: &'c [CheckedArm],
}

pub fn check_instance<'c>(
    checker: &mut Checker,
    budget: Option<Budget>,
    arms: &'c CheckedArms,
) -> Checked<CheckedInstance<'c>> {
    if !arms.is_complete {
        return Err(Reported);
    }
    let arms = &arms.list[..];
    let money = match &budget {
        Some(budget) => model::Budget::per_period(budget.amount.clone()),
        None => model::Budget::Unlimited,
    };
    let plain_arms: Vec<Arm> = arms.iter().map(|arm| arm.priced.arm.clone()).collect();
    let instance = Instance::new(&money, plain_arms, Feedback::IMMEDIATE).map_err(|fault| {
        let budget = budget.as_ref().expect("any costs suit an unlimited budget");
        checker.report_varying(price_error(fault, budget, arms), Varies::WITH_CASE)
    })?;
    Ok(CheckedInstance {
        instance: Arc::new(instance),
        budget,
        arms,
    })
}

fn cost_of(arm: &CheckedArm) -> Fraction {
    arm.priced.arm.cost.mean().to_fraction()
}

/// If all the arms cost the same, every budget is either too low or too high. A help line must then
/// not send the user from one of those errors to the other.
fn have_one_cost(arms: &[CheckedArm]) -> bool {
    arms.iter().all(|arm| cost_of(arm) == cost_of(&arms[0]))
}

/// An amount as a message shows it.
fn shown(amount: &Fraction) -> Number {
    Number::Exact(amount.clone())
}

fn price_error(fault: InstanceFault, budget: &Budget, arms: &[CheckedArm]) -> Diagnostic {
    match fault {
        InstanceFault::Price(PriceFault::NothingAffordable { cheapest }) => {
            let cheapest = &arms[cheapest.0];
            let cost = shown(&cost_of(cheapest));
            let message = "no arm is affordable in the first period";
            let help = if have_one_cost(arms) {
                format!(
                    "every arm costs {cost}: add one that costs less than the budget, or write `budget unlimited`"
                )
            } else {
                format!("the budget is per period: raise it above {cost}, or add a cheaper arm")
            };
            Diagnostic::new(Code::NothingAffordable, budget.span, message, help)
                .labelled(format!("the budget is {}", shown(&budget.amount)))
                .also(cheapest.cost_span, format!("the cheapest arm costs {cost}"))
        }
        InstanceFault::Price(PriceFault::TooFine { dearest }) => {
            let message = "this arm costs so many times the budget that no unit of money fits both";
            let help = "leave the arm out, or bring its cost within 10,000,000 times the budget";
            Diagnostic::limit(arms[dearest.0].cost_span, message, help)
        }
        _ => unreachable!("the costs are fixed, and there is no opening money"),
    }
}

impl CheckedInstance<'_> {
    /// The cost of the cheapest arm, and where it is given.
    pub fn lowest_cost(&self) -> (Number, Span) {
        self.cost_at(ArmId::CHEAPEST)
    }

    fn highest_cost(&self) -> (Number, Span) {
        let dearest = self.instance.prices.arms().next_back();
        self.cost_at(dearest.expect("an instance has an arm"))
    }

    fn cost_at(&self, arm: ArmId) -> (Number, Span) {
        let prices = &self.instance.prices;
        let span = self.arms[prices.declared_id(arm).0].cost_span;
        (shown(prices.cap(arm)), span)
    }
}

/// Watches for a budget that every arm fits in, which is most likely meant for the whole horizon.
///
/// A swept budget may rightly pass the dearest cost, as the free end of a curve. So the error waits
/// until all the cases are seen, and is dropped if the budget is swept and binds in one of them.
#[derive(Default)]
pub struct SlackBudgets {
    first_amount: Option<Fraction>,
    is_swept: bool,
    binds_somewhere: bool,
    /// The error for the first case in which the budget does not bind.
    first_error: Option<Diagnostic>,
}

impl SlackBudgets {
    pub fn add_case(&mut self, checked: &CheckedInstance, scope: &Scope) {
        let Some(budget) = &checked.budget else {
            return;
        };
        let first_amount = self
            .first_amount
            .get_or_insert_with(|| budget.amount.clone());
        self.is_swept |= *first_amount != budget.amount;

        let binds = !checked.instance.prices.dear().is_empty();
        self.binds_somewhere |= binds;
        if !binds && self.first_error.is_none() {
            let mut error = never_binds(checked, budget);
            error.message += &when(scope.case_values());
            self.first_error = Some(error);
        }
    }

    pub fn report(self, checker: &mut Checker) {
        let is_excused = self.is_swept && self.binds_somewhere;
        if !is_excused && let Some(error) = self.first_error {
            checker.report(error);
        }
    }
}

fn never_binds(checked: &CheckedInstance, budget: &Budget) -> Diagnostic {
    let (cost, cost_span) = checked.highest_cost();
    let message = "the budget never binds: every arm is affordable in every period";
    let help = if have_one_cost(checked.arms) {
        format!(
            "every arm costs {cost}: add one that costs more than the budget, or write `budget unlimited` for an ordinary bandit"
        )
    } else {
        format!(
            "the budget is per period: lower it below {cost}, or write `budget unlimited` for an ordinary bandit"
        )
    };
    Diagnostic::new(Code::BudgetNeverBinds, budget.span, message, help)
        .labelled(format!("the budget is {}", shown(&budget.amount)))
        .also(cost_span, format!("the dearest arm costs {cost}"))
        .replaced_by("unlimited")
}
