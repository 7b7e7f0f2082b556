//! The operators and functions, and what each does to floats.
//!
//! Where there is no answer the result is NaN. It is passed on, so that it can be reported, except
//! from the branch that an `if` does not take.

use std::cmp::Ordering;

use crate::model::log_of_likely_count;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    /// Rounds to as many digits as the second operand says.
    Round,
    Negate,
    Sqrt,
    Ln,
    Exp,
    Abs,
    Floor,
    Ceil,
    /// The divergence between two Bernoulli distributions.
    Kl,
    /// Gives 1 or 0, and stands only as the condition of an `if`.
    Compare(Comparison),
    If,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    pub const ALL: [Self; 6] = [
        Self::Equal,
        Self::NotEqual,
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];

    pub fn sign(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }

    /// Whether the comparison is true when the left side stands in this order to the right.
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessOrEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::GreaterOrEqual => order.is_ge(),
        }
    }
}

/// Work that is done with an operation's function. It is compiled for each function, so a loop in
/// it has no branch on the operation.
pub(super) trait WithFunction {
    type Output;

    fn run(self, function: impl Fn(f64, f64, f64) -> f64) -> Self::Output;
}

impl WithFunction for [f64; 3] {
    type Output = f64;

    #[inline(always)]
    fn run(self, function: impl Fn(f64, f64, f64) -> f64) -> f64 {
        function(self[0], self[1], self[2])
    }
}

impl Operation {
    /// Applies the operation, which ignores the operands that it has no use for.
    #[inline(always)]
    pub fn of(self, operands: [f64; 3]) -> f64 {
        self.lend_to(operands)
    }

    /// The least result, going by the least that each operand can be.
    pub(super) fn least(self, operands: [f64; 3]) -> f64 {
        let [first, second, third] = operands;
        let are_positive = first >= 0.0 && second >= 0.0;
        let least = match self {
            Self::Add | Self::Min | Self::Max | Self::Floor | Self::Ceil | Self::Exp | Self::Ln => {
                self.of(operands)
            }
            Self::Multiply if are_positive => first * second,
            Self::Divide if are_positive => 0.0,
            Self::Power if first >= 0.0 => 0.0,
            Self::Sqrt | Self::Abs | Self::Kl | Self::Compare(_) => 0.0,
            Self::If => second.min(third),
            _ => f64::NEG_INFINITY,
        };
        // This also replaces a NaN.
        least.max(f64::NEG_INFINITY)
    }

    #[inline(always)]
    pub(super) fn lend_to<Work: WithFunction>(self, work: Work) -> Work::Output {
        match self {
            Self::Add => work.run(|a, b, _| a + b),
            Self::Subtract => work.run(|a, b, _| a - b),
            Self::Multiply => work.run(|a, b, _| a * b),
            Self::Divide => work.run(|a, b, _| a / b),
            Self::Power => work.run(|a, b, _| libm::pow(a, b)),
            // Unlike `f64::min`, these keep a NaN.
            Self::Min => work.run(|a, b, _| if (a < b) | a.is_nan() { a } else { b }),
            Self::Max => work.run(|a, b, _| if (a > b) | a.is_nan() { a } else { b }),
            Self::Round => work.run(|a, b, _| (a * libm::exp10(b)).round() / libm::exp10(b)),
            Self::Negate => work.run(|a, _, _| -a),
            Self::Sqrt => work.run(|a, _, _| a.sqrt()),
            Self::Ln => work.run(|a, _, _| log_of_likely_count(a)),
            Self::Exp => work.run(|a, _, _| libm::exp(a)),
            Self::Abs => work.run(|a, _, _| a.abs()),
            Self::Floor => work.run(|a, _, _| a.floor()),
            Self::Ceil => work.run(|a, _, _| a.ceil()),
            Self::Kl => work.run(|p, q, _| kl(p, q)),
            Self::Compare(comparison) => {
                let truth = |order| f64::from(comparison.holds(order));
                let if_less = truth(Ordering::Less);
                let if_equal = truth(Ordering::Equal);
                let if_greater = truth(Ordering::Greater);
                // Choices in a row, unlike nested ones, become vector instructions.
                work.run(|a, b, _| {
                    let result = if a == b { if_equal } else { f64::NAN };
                    let result = if a < b { if_less } else { result };
                    if a > b { if_greater } else { result }
                })
            }
            Self::If => work.run(|condition, x, y| {
                let result = if condition == 0.0 { y } else { f64::NAN };
                if condition == 1.0 { x } else { result }
            }),
        }
    }
}

fn kl(p: f64, q: f64) -> f64 {
    let chances = 0.0..=1.0;
    if !chances.contains(&p) || !chances.contains(&q) {
        return f64::NAN;
    }
    let part = |x: f64, y: f64| if x > 0.0 { x * libm::log(x / y) } else { 0.0 };
    // Rounding can take the sum just below 0 when p is close to q.
    (part(p, q) + part(1.0 - p, 1.0 - q)).max(0.0)
}
