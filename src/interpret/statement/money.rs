//! Amounts of money, in a budget, a cost or a cap.

use crate::catalogue::Domain;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::evaluate_in_domain;
use crate::interpret::state::{Checked, Checker};
use crate::model::{Fraction, Number};
use crate::syntax::Expression;
use crate::text::shortened;

/// An amount must be exact, and not negative. A message calls it `what`.
pub fn check_amount(
    checker: &mut Checker,
    expression: &Expression,
    what: &str,
) -> Checked<Fraction> {
    let number = evaluate_in_domain(checker, expression, Domain::NotNegative, what)?;
    if let Number::Exact(amount) = number.value {
        return Ok(amount);
    }
    let decimals = decimals_to_keep(number.value.to_f64());
    let rounded = format!("round({}, {decimals})", checker.spelling(expression.span));
    let message = format!("{what} is not an exact number");
    let help = format!(
        "money is counted exactly, so say how many decimals count: `{}`",
        shortened(&rounded, 80)
    );
    let error = Diagnostic::new(Code::Inexact, expression.span, message, help)
        .labelled("its decimals never end")
        .replaced_by(rounded);
    Err(checker.report_varying(error, number.varies))
}

/// Six decimals, or as many more as a small amount needs to keep six digits.
fn decimals_to_keep(amount: f64) -> u32 {
    const DIGITS: u32 = 6;
    const MOST_LEADING_ZEROS: f64 = 100.0;
    if amount == 0.0 {
        return DIGITS;
    }
    let leading_zeros = (-libm::log10(amount)).clamp(0.0, MOST_LEADING_ZEROS);
    DIGITS + leading_zeros as u32
}

/// The error for an arm without a cost. `how_to_add` says how this kind of statement gives one.
pub fn missing_cost(span: Span, how_to_add: &str) -> Diagnostic {
    let message = "under a budget every arm needs a cost";
    let help = format!("{how_to_add}, or write `budget unlimited`");
    Diagnostic::new(Code::MissingStatement, span, message, help).labelled("has no cost")
}
