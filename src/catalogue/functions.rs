//! The functions of expressions, and what each operation does to exact numbers.

use self::Function::Apply;
use super::domain::Domain;
use super::draws::DRAW;
use super::entry::{Entry, entry};
use super::parameter::{Parameter, Presence};
use crate::formula::Operation;
use crate::model::{Number, NumberFault};

const X: Parameter = Parameter::number("x", Domain::Any);
const SEVERAL: &[Parameter] = &[X.with(Presence::Many { at_least: 1 })];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Function {
    Apply(Operation),
    Draw,
}

pub const FUNCTIONS: &[Entry<Function>] = &[
    entry("sqrt", &[X], "The square root.", Apply(Operation::Sqrt)),
    entry("ln", &[X], "The natural logarithm.", Apply(Operation::Ln)),
    entry("exp", &[X], "e to the power x.", Apply(Operation::Exp)),
    entry(
        "abs",
        &[X],
        "The size without the sign.",
        Apply(Operation::Abs),
    ),
    entry(
        "floor",
        &[X],
        "The largest whole number that is at most x.",
        Apply(Operation::Floor),
    ),
    entry(
        "ceil",
        &[X],
        "The smallest whole number that is at least x.",
        Apply(Operation::Ceil),
    ),
    entry(
        "round",
        &[
            X,
            Parameter::number("digits", Domain::Any).with(Presence::Default("0")),
        ],
        "x to so many decimals, as an exact number. Halves go away from 0.",
        Apply(Operation::Round),
    ),
    entry(
        "min",
        SEVERAL,
        "The least of some numbers or lists.",
        Apply(Operation::Min),
    ),
    entry(
        "max",
        SEVERAL,
        "The greatest of some numbers or lists.",
        Apply(Operation::Max),
    ),
    entry(
        "kl",
        &[
            Parameter::number("p", Domain::Any),
            Parameter::number("q", Domain::Any),
        ],
        "The Kullback–Leibler divergence of `bernoulli(p)` from `bernoulli(q)`.",
        Apply(Operation::Kl),
    ),
    entry(
        "if",
        &[
            Parameter::number("condition", Domain::Any),
            X,
            Parameter::number("y", Domain::Any),
        ],
        "x if a comparison such as `a < b` holds, and otherwise y. Only that one needs a value.",
        Apply(Operation::If),
    ),
    Entry {
        about: DRAW,
        meaning: Function::Draw,
    },
];

/// The name of an operation that is written as a function.
pub fn function_name(operation: Operation) -> &'static str {
    let function = FUNCTIONS
        .iter()
        .find(|entry| entry.meaning == Apply(operation));
    function.expect("the operation is a function").about.name
}

/// Applies an operation. An operation of one operand ignores `right`.
pub fn apply(operation: Operation, left: &Number, right: &Number) -> Result<Number, NumberFault> {
    match operation {
        Operation::Add => left.plus(right),
        Operation::Subtract => left.minus(right),
        Operation::Multiply => left.times(right),
        Operation::Divide => left.over(right),
        Operation::Power => left.power(right),
        Operation::Min => Ok(if left <= right { left } else { right }.clone()),
        Operation::Max => Ok(if left >= right { left } else { right }.clone()),
        Operation::Round => left.round(right),
        Operation::Negate => Ok(left.negated()),
        Operation::Sqrt => left.sqrt(),
        Operation::Ln => left.ln(),
        Operation::Exp => left.exp(),
        Operation::Abs => Ok(left.abs()),
        Operation::Floor => Ok(left.floor()),
        Operation::Ceil => Ok(left.ceil()),
        Operation::Kl => {
            let divergence = operation.of([left.to_f64(), right.to_f64(), 0.0]);
            Number::rounded(divergence).map_err(|_| NumberFault::Undefined)
        }
        Operation::Compare(comparison) => {
            let order = left.partial_cmp(right).ok_or(NumberFault::Undefined)?;
            Ok(u64::from(comparison.holds(order)).into())
        }
        Operation::If => unreachable!("an `if` works out only the branch that it takes"),
    }
}
