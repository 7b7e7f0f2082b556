//! Whether a number lies in the range that its use allows.

use std::fmt::Display;
use std::sync::Arc;

use super::evaluate::{evaluate_list, evaluate_number};
use crate::catalogue::Domain;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::state::{Checked, Checker, Evaluated, Varies};
use crate::model::Number;
use crate::syntax::Expression;
use crate::text::grouped;

/// The work of checking one item of a list, and of keeping it.
const STEPS_PER_ITEM: usize = 4;

/// Evaluates a number that must lie in `domain`. A message calls the number `what`.
pub fn evaluate_in_domain(
    checker: &mut Checker,
    expression: &Expression,
    domain: Domain,
    what: impl Display,
) -> Checked<Evaluated<Number>> {
    let span = expression.span;
    let number = evaluate_number(checker, expression)?;
    if let Domain::Whole(..) = domain
        && let Some(error) = point_between_thousands(checker.spelling(span), span)
    {
        return Err(checker.report(error));
    }
    check_domain(checker, &number.value, number.varies, domain, what, span)?;
    Ok(number)
}

/// Evaluates the list for `parameter`, each of whose items must lie in `domain`.
pub fn evaluate_list_in_domain(
    checker: &mut Checker,
    expression: &Expression,
    domain: Domain,
    parameter: &str,
) -> Checked<Evaluated<Arc<[Number]>>> {
    let list = evaluate_list(checker, expression)?;
    checker.spend(STEPS_PER_ITEM * list.value.len(), expression.span)?;
    let what = format_args!("each of `{parameter}`");
    for item in list.value.iter() {
        check_domain(checker, item, list.varies, domain, what, expression.span)?;
    }
    Ok(list)
}

/// `horizon 10.000` is a valid way to write 10, but much of the world means ten thousand by it.
fn point_between_thousands(spelling: &str, span: Span) -> Option<Diagnostic> {
    let thousands = spelling.strip_suffix(".000")?;
    if !matches!(thousands.parse(), Ok(1..1_000u16)) {
        return None;
    }
    let message = "a point cannot group thousands";
    let help = format!("write `{thousands}_000` for {thousands} thousand, or else `{thousands}`");
    Some(
        Diagnostic::new(Code::NumberSpelling, span, message, help).labelled("can be read two ways"),
    )
}

/// Checks a number that is already known. A message calls the number `what`.
pub fn check_domain(
    checker: &mut Checker,
    number: &Number,
    varies: Varies,
    domain: Domain,
    what: impl Display,
    span: Span,
) -> Checked<()> {
    if let Some(limit) = domain.limit_passed_by(number) {
        let message = format!("{what} is above the limit of {}", grouped(limit));
        let error = Diagnostic::limit(span, message, "use a smaller number");
        return Err(checker.report_varying(error, varies));
    }
    let Some(rule) = domain.unmet_by(number) else {
        return Ok(());
    };

    let mut fix = None;
    let help = match domain {
        Domain::Probability if let Some(share) = read_as_percentage(number) => {
            let is_literal = checker.spelling(span).parse::<f64>().is_ok();
            if is_literal {
                fix = Some((span, share.to_string()));
            }
            format!("for {number}%, write `{share}`")
        }
        Domain::Probability => {
            "give the chance as a share of 1, such as `0.25` for one in four".into()
        }
        Domain::Whole(least, _) if *number > least.into() => {
            "use a whole number; `round(x)` gives one".into()
        }
        Domain::Whole(least, _) => format!("use {least} or more"),
        _ => format!("use a number that is {rule}"),
    };
    let message = format!("{what} must be {rule}, but it is {number}");
    let mut error = Diagnostic::new(Code::OutOfRange, span, message, help).labelled("out of range");
    error.fix = fix;
    Err(checker.report_varying(error, varies))
}

/// The share of 1 that was probably meant, if the number looks like a percentage.
fn read_as_percentage(number: &Number) -> Option<Number> {
    if *number < 2.into() || *number > 100.into() {
        return None;
    }
    number.over(&100.into()).ok()
}
