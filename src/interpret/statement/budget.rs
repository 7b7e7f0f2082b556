//! `budget`, in each of its forms.

use super::draws::{Owner, with_draws};
use super::money::check_amount;
use crate::diagnostic::Span;
use crate::interpret::state::{Checked, Checker};
use crate::model::{Budget, Fraction};
use crate::syntax::BudgetStatement;

#[derive(Clone)]
pub struct CheckedBudget {
    pub budget: Budget,
    /// From the first amount to the end of the statement.
    pub span: Span,
    pub is_drawn: bool,
}

/// A total with no `horizon` is spent until it is gone.
pub fn check_budget(
    checker: &mut Checker,
    (statement, whole): (&BudgetStatement, Span),
    horizon: Checked<Option<u64>>,
) -> Checked<CheckedBudget> {
    with_draws(checker, Owner::Budget, |checker| {
        check_amounts(checker, statement, whole, horizon)
    })
}

fn check_amounts(
    checker: &mut Checker,
    statement: &BudgetStatement,
    whole: Span,
    horizon: Checked<Option<u64>>,
) -> Checked<CheckedBudget> {
    let (BudgetStatement::PerPeriod { income: first, .. } | BudgetStatement::Total(first)) =
        statement
    else {
        return Ok(CheckedBudget {
            budget: Budget::Unlimited,
            span: whole,
            is_drawn: false,
        });
    };
    let amount = check_amount(checker, first, "the budget");
    let budget = match statement {
        BudgetStatement::PerPeriod {
            opening: Some(opening),
            ..
        } => {
            let opening = check_amount(checker, opening, "the opening");
            Budget::Paced {
                income: amount?,
                opening: opening?,
                horizon: horizon?.expect("only a total can do without a horizon"),
            }
        }
        BudgetStatement::Total(_) => match horizon? {
            Some(horizon) => Budget::Paced {
                income: Fraction::ZERO,
                opening: amount?,
                horizon,
            },
            None => Budget::UntilGone { total: amount? },
        },
        _ => Budget::per_period(amount?),
    };
    Ok(CheckedBudget {
        budget,
        span: Span::new(first.span.start, whole.end),
        is_drawn: checker.draws.has_varied,
    })
}
