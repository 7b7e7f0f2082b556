//! Writes the steps that take the ranges of an operation's operands to the range of its result.
//!
//! Rounding never reverses the order of two results. So the ends, worked out in floats, hold what
//! the formula itself gives in floats, and need no widening.

use super::operation::{Comparison, Operation};
use super::steps::{Program, Slot, Steps};
use super::variable::{Input, Variable};
use crate::model::Side;

/// The slots that hold the two ends. They are one slot for a value that does not move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Range {
    low: Slot,
    high: Slot,
}

impl Range {
    fn point(slot: Slot) -> Self {
        Self {
            low: slot,
            high: slot,
        }
    }

    fn is_point(self) -> bool {
        self.low == self.high
    }

    fn reversed(self) -> Self {
        Self {
            low: self.high,
            high: self.low,
        }
    }
}

#[derive(Default)]
pub(super) struct IntervalSteps {
    steps: Steps,
}

impl IntervalSteps {
    pub fn constant(&mut self, value: f64) -> Range {
        Range::point(self.steps.constant(value))
    }

    pub fn value_of(&mut self, variable: Variable) -> Range {
        Range::point(self.steps.load(variable))
    }

    pub fn range_of(&mut self, variable: Variable) -> Range {
        let [low, high] = Side::BOTH.map(|side| {
            self.steps.load_input(Input {
                variable,
                end: Some(side),
            })
        });
        Range { low, high }
    }

    pub fn finish(self, range: Range) -> [Program; 2] {
        [range.low, range.high].map(|end| self.steps.program_of(end))
    }

    /// The last operand is repeated to fill `operands`.
    pub fn apply(&mut self, operation: Operation, operands: [Range; 3]) -> Range {
        use Operation::*;
        let [a, b, c] = operands;
        if operands.iter().all(|operand| operand.is_point()) {
            return self.rising(operation, &operands);
        }
        match operation {
            Add | Min | Max | Exp | Floor | Ceil => self.rising(operation, &[a, b]),
            Subtract => self.rising(Subtract, &[a, b.reversed()]),
            Negate => self.rising(Negate, &[a.reversed()]),
            Sqrt | Ln => {
                let range = self.rising(operation, &[a]);
                self.unless_negative(a, range)
            }
            Round if b.is_point() => self.rising(Round, &[a, b]),
            Round => self.constant(f64::NAN),
            Abs => self.size(a),
            Multiply if a == b => {
                let size = self.size(a);
                self.rising(Multiply, &[size, size])
            }
            Multiply => self.product(a, b),
            Divide => self.quotient(a, b),
            Power => {
                let range = self.corners(Power, a, b);
                self.unless_negative(a, range)
            }
            Kl => self.divergence(a, b),
            Compare(comparison) => self.comparison(comparison, a, b),
            If => {
                let if_low = self.rising(If, &[Range::point(a.low), b, c]);
                let if_high = self.rising(If, &[Range::point(a.high), b, c]);
                self.hull(if_low, if_high)
            }
        }
    }

    /// For an operation whose result never falls when an operand rises.
    fn rising(&mut self, operation: Operation, operands: &[Range]) -> Range {
        let lows: Vec<Slot> = operands.iter().map(|operand| operand.low).collect();
        let highs: Vec<Slot> = operands.iter().map(|operand| operand.high).collect();
        Range {
            low: self.steps.apply(operation, &lows),
            high: self.steps.apply(operation, &highs),
        }
    }

    fn hull(&mut self, one: Range, other: Range) -> Range {
        let mut outer = |operation, one, other| {
            if one == other {
                return one;
            }
            self.steps.apply(operation, &[one, other])
        };
        Range {
            low: outer(Operation::Min, one.low, other.low),
            high: outer(Operation::Max, one.high, other.high),
        }
    }

    /// For an operation that goes one way in each operand, whatever the other is.
    fn corners(&mut self, operation: Operation, a: Range, b: Range) -> Range {
        let [with_low, with_high] = [a.low, a.high].map(|a| {
            let [one, other] = [b.low, b.high].map(|b| self.steps.apply(operation, &[a, b]));
            self.hull(Range::point(one), Range::point(other))
        });
        self.hull(with_low, with_high)
    }

    /// For an operation that rises with `a`, and goes one way in `b`.
    fn rising_with_first(&mut self, operation: Operation, a: Range, b: Range) -> Range {
        let with_low = self.rising(operation, &[a, Range::point(b.low)]);
        let with_high = self.rising(operation, &[a, Range::point(b.high)]);
        self.hull(with_low, with_high)
    }

    fn is_never_negative(&self, range: Range) -> bool {
        self.steps.is_never_negative(range.low)
    }

    fn compare(&mut self, left: Slot, comparison: Comparison, right: Slot) -> Slot {
        self.steps
            .apply(Operation::Compare(comparison), &[left, right])
    }

    /// The range where the condition holds, and NaN where it does not.
    fn only_if(&mut self, condition: Slot, range: Range) -> Range {
        let unknown = self.constant(f64::NAN);
        self.rising(Operation::If, &[Range::point(condition), range, unknown])
    }

    /// A fence must not hide the error of an operand that falls below 0 on the way.
    fn unless_negative(&mut self, operand: Range, range: Range) -> Range {
        if self.is_never_negative(operand) {
            return range;
        }
        let zero = self.steps.constant(0.0);
        let is_fit = self.compare(operand.low, Comparison::GreaterOrEqual, zero);
        self.only_if(is_fit, range)
    }

    fn size(&mut self, a: Range) -> Range {
        if self.is_never_negative(a) {
            return a;
        }
        let negated = self.rising(Operation::Negate, &[a.reversed()]);
        let larger = self.rising(Operation::Max, &[a, negated]);
        let zero = self.constant(0.0);
        self.rising(Operation::Max, &[larger, zero])
    }

    fn product(&mut self, a: Range, b: Range) -> Range {
        match (self.is_never_negative(a), self.is_never_negative(b)) {
            (true, true) => self.rising(Operation::Multiply, &[a, b]),
            (true, false) => self.rising_with_first(Operation::Multiply, b, a),
            (false, true) => self.rising_with_first(Operation::Multiply, a, b),
            (false, false) => self.corners(Operation::Multiply, a, b),
        }
    }

    fn quotient(&mut self, a: Range, b: Range) -> Range {
        match (self.is_never_negative(a), self.is_never_negative(b)) {
            (true, true) => self.rising(Operation::Divide, &[a, b.reversed()]),
            (false, true) => self.rising_with_first(Operation::Divide, a, b),
            _ if b.is_point() => self.corners(Operation::Divide, a, b),
            _ => {
                let zero = self.steps.constant(0.0);
                let ends = self.steps.apply(Operation::Multiply, &[b.low, b.high]);
                let has_one_sign = self.compare(ends, Comparison::Greater, zero);
                let range = self.corners(Operation::Divide, a, b);
                self.only_if(has_one_sign, range)
            }
        }
    }

    /// The divergence is 0 where its operands meet, and grows as they part.
    fn divergence(&mut self, p: Range, q: Range) -> Range {
        let mut apply = |operation, left, right| self.steps.apply(operation, &[left, right]);
        let p_below = apply(Operation::Kl, p.low, q.high);
        let p_above = apply(Operation::Kl, p.high, q.low);
        // These are the point of each range that is nearest to the other range.
        let raised = apply(Operation::Max, p.low, q.low);
        let nearest_p = apply(Operation::Min, raised, p.high);
        let nearest_q = apply(Operation::Min, raised, q.high);
        Range {
            low: apply(Operation::Kl, nearest_p, nearest_q),
            high: apply(Operation::Max, p_below, p_above),
        }
    }

    /// The low end is 1 if the comparison is sure to hold, and the high end if it may.
    fn comparison(&mut self, comparison: Comparison, a: Range, b: Range) -> Range {
        use Comparison::*;
        let operation = Operation::Compare(comparison);
        let mut both = |first, second, join| {
            let parts = [first, second].map(|part| self.comparison(part, a, b));
            self.rising(join, &parts)
        };
        match comparison {
            Equal => both(LessOrEqual, GreaterOrEqual, Operation::Min),
            NotEqual => both(Less, Greater, Operation::Max),
            Greater | GreaterOrEqual => self.rising(operation, &[a, b.reversed()]),
            Less | LessOrEqual => self.rising(operation, &[a.reversed(), b]),
        }
    }
}
