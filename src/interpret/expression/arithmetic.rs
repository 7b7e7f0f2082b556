//! Operators and functions, which are worked out at once wherever their operands are known.

use crate::catalogue;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::formula::Operation;
use crate::interpret::state::{Checked, Checker, Evaluated, Reported};
use crate::interpret::term::Term;
use crate::model::{Number, NumberFault};
use crate::syntax::{self, MAX_DEPTH};

/// Exact arithmetic takes longer on longer numbers: about one step for this many bits.
pub const BITS_PER_STEP: usize = 16;

/// Applies an operation to one operand or two.
pub fn apply(
    checker: &mut Checker,
    operation: Operation,
    operands: Evaluated<Vec<Term>>,
    span: Span,
) -> Checked<Evaluated<Term>> {
    let (left, right) = match &operands.value[..] {
        [Term::Number(only)] => (only, only),
        [Term::Number(left), Term::Number(right)] => (left, right),
        _ => return Ok(operands.map(|operands| Term::Apply(operation, operands))),
    };
    let result = catalogue::apply(operation, left, right);
    let result_bits = result.as_ref().map_or(0, Number::bits);
    let most_bits = result_bits.max(left.bits()).max(right.bits());
    checker.spend(most_bits / BITS_PER_STEP, span)?;
    match result {
        Ok(number) => Ok(Evaluated::new(Term::Number(number), operands.varies)),
        Err(fault) => {
            Err(checker.report_varying(no_value(fault, operation, span), operands.varies))
        }
    }
}

/// Applies a function to as many operands as its call gave it.
pub fn apply_function(
    checker: &mut Checker,
    operation: Operation,
    mut operands: Evaluated<Vec<Term>>,
    span: Span,
) -> Checked<Evaluated<Term>> {
    match operation {
        Operation::Min | Operation::Max => {
            return apply_to_many(checker, operation, operands, span);
        }
        // The number of digits is 0 unless it is given.
        Operation::Round => operands.value.resize(2, Term::Number(0.into())),
        _ => {}
    }
    apply(checker, operation, operands, span)
}

/// Joins the operands in pairs, round after round, so that the term stays shallow however many
/// there are.
fn apply_to_many(
    checker: &mut Checker,
    operation: Operation,
    operands: Evaluated<Vec<Term>>,
    span: Span,
) -> Checked<Evaluated<Term>> {
    let Evaluated {
        value: mut terms,
        varies,
    } = operands;
    let are_all_known = terms.iter().all(|term| matches!(term, Term::Number(_)));
    if terms.len() > MAX_DEPTH && !are_all_known {
        let name = catalogue::function_name(operation);
        let help = format!(
            "give the fixed numbers a `{name}` of their own, as in `{name}(mean, {name}(1..300))`"
        );
        return Err(checker.report(syntax::too_deep(span).with_help(help)));
    }
    while terms.len() > 1 {
        let mut unpaired = std::mem::take(&mut terms).into_iter();
        while let Some(left) = unpaired.next() {
            let joined = match unpaired.next() {
                Some(right) => {
                    let pair = Evaluated::new(vec![left, right], varies);
                    apply(checker, operation, pair, span)?.value
                }
                None => left,
            };
            terms.push(joined);
        }
    }
    let result = terms.pop().ok_or(Reported)?;
    Ok(Evaluated::new(result, varies))
}

fn no_value(fault: NumberFault, operation: Operation, span: Span) -> Diagnostic {
    let (message, help) = match (fault, operation) {
        (NumberFault::TooLarge, _) => return syntax::too_large_number(span),
        (NumberFault::DivisionByZero, _) => ("this divides by zero", "change the divisor"),
        (_, Operation::Sqrt) => (
            "a negative number has no square root",
            "give `sqrt` a number that is 0 or more",
        ),
        (_, Operation::Ln) => (
            "only a number above 0 has a logarithm",
            "give `ln` a number above 0",
        ),
        (_, Operation::Kl) => (
            "this divergence has no finite value",
            "give `kl` two chances from 0 to 1, of which the second is neither 0 nor 1",
        ),
        (_, Operation::Round) => (
            "a number cannot be rounded to this many digits",
            "give a whole number of digits from -300 to 300",
        ),
        _ => (
            "a negative number has no fractional power",
            "use a whole exponent, or `abs` of the base",
        ),
    };
    Diagnostic::new(Code::Undefined, span, message, help).labelled("has no value")
}
