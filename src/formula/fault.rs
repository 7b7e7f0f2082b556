//! The step at which a formula stopped being a number, in a user's words.

use std::fmt;

use super::operation::Operation;
use super::sampler::Sampler;
use crate::text::significant;

/// A step that gave NaN, with its operands, which were numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Apply(Operation, f64, f64),
    Draw(Sampler, f64, f64),
}

pub fn value_in_words(value: f64) -> String {
    match value {
        f64::INFINITY => "∞".into(),
        f64::NEG_INFINITY => "−∞".into(),
        _ if value.is_nan() => "not a number".into(),
        _ => significant(value, 9),
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Apply(operation, left, right) => write_operation(f, operation, left, right),
            Self::Draw(sampler, first, second) => write_draw(f, sampler, first, second),
        }
    }
}

fn write_operation(
    f: &mut fmt::Formatter,
    operation: Operation,
    left: f64,
    right: f64,
) -> fmt::Result {
    let left = value_in_words(left);
    let right = value_in_words(right);
    match operation {
        Operation::Add => write!(f, "it adds {left} and {right}"),
        Operation::Subtract => write!(f, "it takes {right} from {left}"),
        Operation::Multiply => write!(f, "it multiplies {left} by {right}"),
        Operation::Divide => write!(f, "it divides {left} by {right}"),
        Operation::Power => write!(f, "it raises {left} to the power {right}"),
        Operation::Round => write!(f, "it rounds {left} to {right} digits"),
        Operation::Sqrt => write!(f, "it takes the square root of {left}"),
        Operation::Ln => write!(f, "it takes the logarithm of {left}"),
        Operation::Kl => write!(
            f,
            "it takes `kl` of {left} and {right}, and both must be from 0 to 1"
        ),
        _ => unreachable!("{operation:?} of numbers is a number"),
    }
}

fn write_draw(f: &mut fmt::Formatter, sampler: Sampler, first: f64, second: f64) -> fmt::Result {
    let (name, parameters) = sampler.names();
    let arguments: Vec<String> = parameters
        .iter()
        .zip([first, second])
        .map(|(parameter, value)| format!("{parameter} = {}", value_in_words(value)))
        .collect();
    write!(f, "it draws from `{name}({})`", arguments.join(", "))?;
    match sampler.rule_broken_by(first, second) {
        Some(rule) => write!(f, ", but {rule}"),
        None => Ok(()),
    }
}
