//! Watches for an income that every arm fits in, which is most likely meant for the whole horizon.
//!
//! A swept budget may rightly pass the dearest cost, as the free end of a curve. So the error waits
//! until all the cases are seen, and is dropped if the budget is swept and binds in one of them.

use super::instance::CheckedInstance;
use super::instance_faults::{have_one_cost, highest_cost_in_words, shown};
use crate::diagnostic::{Code, Diagnostic};
use crate::interpret::case_label::when;
use crate::interpret::state::{Checker, Scope};
use crate::model::{Budget, Fraction};

#[derive(Default)]
pub struct SlackBudgets {
    first_income: Option<Fraction>,
    is_swept: bool,
    binds_somewhere: bool,
    /// The error for the first case in which the budget does not bind.
    first_error: Option<Diagnostic>,
}

impl SlackBudgets {
    pub fn add_case(&mut self, checked: &CheckedInstance, scope: &Scope) {
        let Budget::Paced { income, .. } = &checked.budget.budget else {
            return;
        };
        let first_income = self.first_income.get_or_insert_with(|| income.clone());
        self.is_swept |= first_income != income;

        let binds = !checked.instance.prices.dear().is_empty();
        self.binds_somewhere |= binds;
        if !binds && self.first_error.is_none() {
            let mut error = never_binds(checked);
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

fn never_binds(checked: &CheckedInstance) -> Diagnostic {
    let dearest = checked.dearest();
    let cap = shown(dearest.cost().price().cap());
    let income = shown(checked.budget.budget.income());
    let message = "the budget never binds: every arm is affordable in every period";
    let help = if have_one_cost(checked.arms) {
        format!(
            "every arm costs {cap}: add one that costs more than the budget, or write `budget unlimited` for an ordinary bandit"
        )
    } else {
        format!(
            "the budget is per period: lower it below {cap}, write `budget {income} in total` for the money of a whole run, or write `budget unlimited` for an ordinary bandit"
        )
    };
    let label = format!("the dearest arm {}", highest_cost_in_words(dearest.cost()));
    Diagnostic::new(Code::BudgetNeverBinds, checked.budget.span, message, help)
        .labelled(format!("the budget is {income}"))
        .also(dearest.cost_span, label)
        .replaced_by("unlimited")
}
