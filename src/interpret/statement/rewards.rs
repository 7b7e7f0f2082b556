//! Distributions, and the one that stands after `reward`.

use std::sync::Arc;

use crate::catalogue::{self, About, DISTRIBUTIONS, Domain, Group};
use crate::diagnostic::{Code, Diagnostic};
use crate::interpret::expression::{check_call, find_built_in};
use crate::interpret::state::{Checked, Checker, Evaluated, Reported, Value};
use crate::model::distribution::Distribution;
use crate::syntax::{Callee, Expression, ExpressionKind};
use crate::text::shortened;

const USE_DISCRETE: &str =
    "give the rewards with their chances, as in `discrete([0, 5], [0.7, 0.3])`";

pub fn check_reward(checker: &mut Checker, reward: &Expression) -> Checked<Arc<dyn Distribution>> {
    let Some(callee) = reward.callee() else {
        return Err(checker.report(not_a_distribution(checker, reward)));
    };
    if catalogue::is_draw(callee.name) && !callee.arguments.is_empty() {
        return Err(checker.report(draw_as_reward(reward)));
    }
    if callee.arguments.is_empty()
        && let Some(variable) = checker.scope.binding(callee.name)
    {
        // A `let` that tries to hold a distribution has an error of its own.
        if variable.value.is_err() {
            return Err(Reported);
        }
        return Err(checker.report(not_a_distribution(checker, reward)));
    }
    Ok(check_distribution(checker, callee)?.value)
}

pub fn check_distribution(
    checker: &mut Checker,
    callee: Callee,
) -> Checked<Evaluated<Arc<dyn Distribution>>> {
    let entry = find_built_in(checker, DISTRIBUTIONS, Group::Distribution, callee)?;
    let call = check_call(checker, callee, &entry.about)?;
    let made = (entry.meaning)(&call.arguments).map_err(|error| call.report(checker, error))?;
    Ok(Evaluated::new(made, call.varies))
}

fn draw_as_reward(reward: &Expression) -> Diagnostic {
    let message = "a reward must be a distribution, and `draw` gives one number for a whole run";
    let help = "leave out `draw` for a new reward at each pull, or draw an argument, as in `bernoulli(draw(uniform(0, 1)))`";
    Diagnostic::new(Code::WrongKind, reward.span, message, help).labelled("not a distribution")
}

fn not_a_distribution(checker: &Checker, reward: &Expression) -> Diagnostic {
    let help = match &reward.kind {
        ExpressionKind::Index { list, .. } if let Some(about) = distribution_in(list) => {
            format!("arguments go in round brackets: {}", about.forms())
        }
        ExpressionKind::Apply(_, operands)
            if operands.iter().any(|part| distribution_in(part).is_some()) =>
        {
            format!(
                "a distribution cannot be scaled or shifted: change its arguments, or {USE_DISCRETE}"
            )
        }
        ExpressionKind::List(_) | ExpressionKind::Range { .. } => USE_DISCRETE.into(),
        ExpressionKind::Name(name) if is_list(checker, name) => USE_DISCRETE.into(),
        ExpressionKind::Number(number) if Domain::Probability.unmet_by(number).is_some() => {
            format!(
                "write `constant({number})` for a sure reward, or `normal({number}, sd = 1)` for a noisy one"
            )
        }
        _ => {
            let value = shortened(checker.spelling(reward.span), 30);
            format!(
                "write `constant({value})` for a sure reward, or `bernoulli({value})` if it is a chance"
            )
        }
    };
    let message = "a reward must be a distribution";
    Diagnostic::new(Code::WrongKind, reward.span, message, help).labelled("not a distribution")
}

fn is_list(checker: &Checker, name: &str) -> bool {
    let binding = checker.scope.binding(name);
    binding.is_some_and(|binding| matches!(binding.value, Ok(Value::List(_))))
}

/// The distribution that the expression names or calls, if any.
pub fn distribution_in(expression: &Expression) -> Option<&'static About> {
    Group::Distribution.member(expression.callee()?.name)
}
