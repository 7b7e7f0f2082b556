//! An expression whose variables are filled in, but which may still wait for a run or its results.

use std::fmt;

use crate::catalogue;
use crate::formula::{Formula, Operation, Slot, Source, Steps, Variable};
use crate::model::Number;
use crate::simulation::Metric;

#[derive(Clone)]
pub enum Term {
    Number(Number),
    /// A variable of a formula, which has its values during a run.
    Variable(Variable),
    /// A result in a condition, which has its value after the runs.
    Measure(Measure),
    /// An operation and its operands.
    Apply(Operation, Vec<Term>),
    Draw(Box<Draw>),
}

/// A `draw` in a formula, which is made during a run.
#[derive(Clone)]
pub struct Draw {
    pub source: Source,
    /// There are none if the source knows them already.
    pub parameters: Vec<Term>,
    /// The distribution as a label shows it.
    pub text: String,
}

/// A result that a condition asks for. Arms and policies are numbered as declared.
#[derive(Clone, Copy)]
pub enum Measure {
    Optimum,
    Price,
    LowerBound,
    Share { arm: usize },
    SamplingBlock { arm: usize },
    Pulls { policy: usize, arm: usize },
    Metric { policy: usize, metric: Metric },
}

/// How tightly an operator binds, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
    /// A name, a plain number or a call, which never needs brackets.
    Atom,
}

impl Term {
    /// Compiles the term of a formula, so that a policy can evaluate it quickly.
    pub fn compile(&self) -> Formula {
        let mut steps = Steps::default();
        let result = self.add_to(&mut steps);
        Formula::new(&steps, result)
    }

    fn add_to(&self, steps: &mut Steps) -> Slot {
        match self {
            Self::Number(number) => steps.constant(number.to_f64()),
            Self::Variable(variable) => steps.load(*variable),
            Self::Measure(_) => unreachable!("only a condition can name a result"),
            Self::Apply(operation, operands) => {
                let operands = add_all(operands, steps);
                steps.apply(*operation, &operands)
            }
            Self::Draw(draw) => {
                let parameters = add_all(&draw.parameters, steps);
                steps.draw(draw.source.clone(), &parameters)
            }
        }
    }

    /// How many operations the term has. Each number counts as one too.
    pub fn size(&self) -> usize {
        let parts = match self {
            Self::Apply(_, operands) => &operands[..],
            Self::Draw(draw) => &draw.parameters,
            Self::Variable(_) => return 0,
            _ => &[],
        };
        1 + parts.iter().map(Self::size).sum::<usize>()
    }

    /// Works out the term of a condition. It has no value if a result that it needs has none, or
    /// if the arithmetic has none.
    pub fn resolve(&self, measure: &mut dyn FnMut(Measure) -> Option<Number>) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Variable(_) | Self::Draw(_) => unreachable!("only a formula has these"),
            Self::Measure(wanted) => measure(*wanted),
            Self::Apply(Operation::If, operands) => {
                let holds = operands[0].resolve(measure)? == 1.into();
                operands[if holds { 1 } else { 2 }].resolve(measure)
            }
            Self::Apply(operation, operands) => {
                let left = operands[0].resolve(measure)?;
                let right = match operands.get(1) {
                    Some(operand) => operand.resolve(measure)?,
                    None => left.clone(),
                };
                catalogue::apply(*operation, &left, &right).ok()
            }
        }
    }

    pub fn asks_for(&self, wanted: Metric) -> bool {
        self.has_measure(
            &|measure| matches!(measure, Measure::Metric { metric, .. } if metric == wanted),
        )
    }

    /// Whether the term needs any result that passes the test.
    pub fn has_measure(&self, test: &dyn Fn(Measure) -> bool) -> bool {
        match self {
            Self::Measure(measure) => test(*measure),
            Self::Apply(_, operands) => operands.iter().any(|operand| operand.has_measure(test)),
            _ => false,
        }
    }

    fn precedence(&self) -> Precedence {
        if let Self::Apply(operation, _) = self {
            return match operator(*operation) {
                Some((_, precedence)) => precedence,
                None => Precedence::Atom,
            };
        }
        if let Self::Draw(_) = self {
            return Precedence::Atom;
        }
        // A number may be written as a fraction, or with a sign.
        let text = self.to_string();
        if text.contains('/') {
            Precedence::Product
        } else if text.starts_with('-') {
            Precedence::Negation
        } else {
            Precedence::Atom
        }
    }

    fn write(&self, f: &mut fmt::Formatter, in_brackets: bool) -> fmt::Result {
        if in_brackets {
            write!(f, "({self})")
        } else {
            write!(f, "{self}")
        }
    }
}

fn add_all(terms: &[Term], steps: &mut Steps) -> Vec<Slot> {
    terms.iter().map(|term| term.add_to(steps)).collect()
}

/// The sign and the precedence of an operation, unless it is written as a function.
fn operator(operation: Operation) -> Option<(&'static str, Precedence)> {
    match operation {
        Operation::Compare(comparison) => Some((comparison.sign(), Precedence::Comparison)),
        Operation::Add => Some(("+", Precedence::Sum)),
        Operation::Subtract => Some(("-", Precedence::Sum)),
        Operation::Multiply => Some(("*", Precedence::Product)),
        Operation::Divide => Some(("/", Precedence::Product)),
        Operation::Negate => Some(("-", Precedence::Negation)),
        Operation::Power => Some(("^", Precedence::Power)),
        _ => None,
    }
}

/// Writes a formula as a policy's label shows it, with no more brackets than it needs.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable(variable) => f.write_str(catalogue::formula_variable(*variable).name),
            Self::Measure(_) => unreachable!("only formulas are written out"),
            Self::Apply(operation, operands) => write_operation(f, *operation, operands),
            Self::Draw(draw) => write!(f, "draw({})", draw.text),
        }
    }
}

fn write_operation(f: &mut fmt::Formatter, operation: Operation, operands: &[Term]) -> fmt::Result {
    match (operator(operation), operands) {
        (Some((sign, precedence)), [only]) => {
            f.write_str(sign)?;
            only.write(f, only.precedence() < precedence)
        }
        (Some((sign, precedence)), [left, right]) => {
            // Powers group to the right, and all other operators to the left.
            let (brackets_left, brackets_right) = if operation == Operation::Power {
                (
                    left.precedence() <= precedence,
                    right.precedence() < precedence,
                )
            } else {
                (
                    left.precedence() < precedence,
                    right.precedence() <= precedence,
                )
            };
            left.write(f, brackets_left)?;
            if operation == Operation::Power {
                f.write_str(sign)?;
            } else {
                write!(f, " {sign} ")?;
            }
            right.write(f, brackets_right)
        }
        _ => {
            let arguments: Vec<String> = operands.iter().map(Term::to_string).collect();
            let name = catalogue::function_name(operation);
            write!(f, "{name}({})", arguments.join(", "))
        }
    }
}
