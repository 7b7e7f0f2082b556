//! What stands after `cost`: an amount, or a distribution of bills with its cap.

use std::sync::Arc;

use super::money::check_amount;
use super::rewards::{check_distribution, distribution_in};
use crate::catalogue::{self, DISTRIBUTIONS, FUNCTIONS};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::state::{Checked, Checker, Evaluated};
use crate::model::distribution::Distribution;
use crate::model::{BillFault, Cost, Fraction, printed_decimal};
use crate::syntax::{Callee, CostClause, Expression, ExpressionKind};
use crate::text::{shortened, significant};

/// A cap that a help line offers leaves the bills at least this share of their mean.
const SHARE_KEPT_BY_CAP: f64 = 0.99;

pub fn check_cost(checker: &mut Checker, clause: &CostClause) -> Checked<Cost> {
    match called_distribution(checker, &clause.value) {
        Some(callee) => check_bills(checker, callee, clause.cap.as_ref()),
        None => check_fixed_cost(checker, clause),
    }
}

/// The call, if the expression is meant as a distribution. Its name may be misspelt.
fn called_distribution<'e>(checker: &Checker, cost: &'e Expression) -> Option<Callee<'e>> {
    let callee = cost.callee()?;
    let name = callee.name;
    let is_known = catalogue::find(DISTRIBUTIONS, name).is_some();
    if let ExpressionKind::Name(_) = cost.kind {
        let mut variables = checker.scope.names_usable_at(cost.span);
        return (is_known && !variables.any(|variable| variable == name)).then_some(callee);
    }
    if is_known {
        return Some(callee);
    }
    if catalogue::find(FUNCTIONS, name).is_some() || catalogue::advice_on_function(name).is_some() {
        return None;
    }
    let known: Vec<&str> = catalogue::names(DISTRIBUTIONS).collect();
    catalogue::suggest_built_in(name, &known).map(|_| callee)
}

fn check_fixed_cost(checker: &mut Checker, clause: &CostClause) -> Checked<Cost> {
    let span = clause.value.span;
    if let ExpressionKind::Apply(_, operands) = &clause.value.kind
        && operands.iter().any(|part| {
            matches!(part.kind, ExpressionKind::Call(_)) && distribution_in(part).is_some()
        })
    {
        let message = "a distribution cannot be scaled or shifted";
        let help = "change its arguments, or give the bills with their chances, as in `discrete([0, 5], [0.7, 0.3])`";
        let error = Diagnostic::new(Code::WrongKind, span, message, help);
        return Err(checker.report(error.labelled("not a distribution")));
    }
    let amount = check_amount(checker, &clause.value, "the cost")?;
    if let Some(cap) = &clause.cap {
        return Err(checker.report(cap_on_fixed_cost(span, cap.span)));
    }
    Ok(Cost::Fixed(amount))
}

fn check_bills(checker: &mut Checker, callee: Callee, cap: Option<&Expression>) -> Checked<Cost> {
    if let Some(error) = cap_as_argument(checker, callee) {
        return Err(checker.report(error));
    }
    let bills = check_distribution(checker, callee);
    let cap = cap.map(|cap| check_amount(checker, cap, "the cap"));
    let Evaluated {
        value: bills,
        varies,
    } = bills?;
    Cost::drawn(Arc::clone(&bills), cap.transpose()?).map_err(|fault| {
        let error = match fault {
            BillFault::MayBeNegative => negative_bills(&*bills, callee.span),
            BillFault::NeedsCap => missing_cap(&bills, callee.span),
        };
        checker.report_varying(error, varies)
    })
}

fn cap_on_fixed_cost(cost: Span, cap: Span) -> Diagnostic {
    let message = "a fixed cost takes no cap";
    let help = "remove the cap, or draw the bills from a distribution, as in `cost exponential(mean = 3) cap 20`";
    Diagnostic::new(Code::CapOnFixedCost, cap, message, help)
        .labelled("caps nothing")
        .also(cost, "is the same at every pull")
        .with_fix_at(Span::new(cost.end, cap.end), "")
}

/// The error for `uniform(0, 9, cap = 5)`.
fn cap_as_argument(checker: &Checker, callee: Callee) -> Option<Diagnostic> {
    let [.., previous, last] = callee.arguments else {
        return None;
    };
    let name = last.parameter.as_ref()?;
    if !name.text.eq_ignore_ascii_case("cap") {
        return None;
    }
    let ending = format!(") cap {}", checker.spelling(last.value.span));
    let message = format!("the cap is no argument of `{}`", shortened(callee.name, 40));
    let help = format!("put it after the bracket: `…{}`", shortened(&ending, 60));
    let error = Diagnostic::new(Code::UnknownArgument, name.span, message, help)
        .labelled("belongs to the arm")
        .with_fix_at(Span::new(previous.value.span.end, callee.span.end), ending);
    Some(error)
}

fn negative_bills(bills: &dyn Distribution, span: Span) -> Diagnostic {
    let lowest = bills.support().low;
    let (label, help) = if lowest.is_finite() {
        let label = format!("goes down to {}", significant(lowest, 6));
        (label, "use bills of 0 or more")
    } else {
        let help = "use a distribution that stays at 0 or above, such as `uniform`, or `lognormal` with a `cap`";
        ("has no lowest value".into(), help)
    };
    let message = "a bill could be negative";
    Diagnostic::new(Code::NegativeCost, span, message, help).labelled(label)
}

fn missing_cap(bills: &Arc<dyn Distribution>, span: Span) -> Diagnostic {
    let message = "these bills have no top, so no balance could be sure to cover one";
    let Some(cap) = ample_cap(bills) else {
        let help = "add `cap` and the most that a bill can be";
        return Diagnostic::new(Code::MissingCap, span, message, help).labelled("needs a cap");
    };
    let clause = format!("cap {}", significant(cap, 1));
    let help = format!(
        "add the most that a bill can be, such as `{clause}`, which lowers the mean bill by under 1%"
    );
    Diagnostic::new(Code::MissingCap, span, message, help)
        .labelled("needs a cap")
        .with_fix_at(Span::new(span.end, span.end), format!(" {clause}"))
}

/// The lowest round cap that hardly changes the mean bill, unless that is out of all proportion.
fn ample_cap(bills: &Arc<dyn Distribution>) -> Option<f64> {
    const POWERS_TRIED: i32 = 7;
    let mean = bills.mean().to_f64();
    let first_power = libm::log10(mean.max(f64::MIN_POSITIVE)).floor() as i32;
    let powers = first_power..first_power + POWERS_TRIED;
    let mut caps = powers.flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}")));
    caps.find_map(|spelling| {
        let cap: f64 = spelling.parse().ok()?;
        let exact_cap: Fraction = printed_decimal(cap);
        let cost = Cost::drawn(Arc::clone(bills), Some(exact_cap)).ok()?;
        (cost.mean().to_f64() > SHARE_KEPT_BY_CAP * mean).then_some(cap)
    })
}
