//! A checked `expect` condition, which is judged once the results are known.

use super::term::{Measure, Term};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::formula::Comparison;
use crate::model::Number;
use crate::simulation::Metric;
use crate::syntax::Relation;

const CHANGE_THE_CONDITION: &str = "if the result is right, change the condition";
const USE_MORE_RUNS: &str = "use more runs before you trust this result or change the condition";
const SELDOM_EXACT: &str =
    "a simulated or rounded number is seldom exact: compare with `A ~= B within TOLERANCE`";
const NO_VALUE: &str =
    "ask for a value that exists: the solution report says why a bound or a block does not";

pub struct Expectation {
    pub(super) left: ConditionSide,
    pub(super) relation: Relation<Term>,
    pub(super) right: ConditionSide,
}

/// One side of a condition.
pub struct ConditionSide {
    pub term: Term,
    pub span: Span,
}

enum Judgement {
    Holds,
    Fails { help: String },
}

impl Expectation {
    /// Whether the condition needs this metric of any policy.
    pub fn asks_for(&self, wanted: Metric) -> bool {
        let in_tolerance =
            matches!(&self.relation, Relation::Within(tolerance) if tolerance.asks_for(wanted));
        in_tolerance || self.left.term.asks_for(wanted) || self.right.term.asks_for(wanted)
    }

    /// The diagnostic, if the condition does not hold or a value is missing. `measure` gives the
    /// results, and `is_shaky` says which of them rest on a few runs.
    pub fn failure(
        &self,
        measure: &mut dyn FnMut(Measure) -> Option<Number>,
        is_shaky: &dyn Fn(Measure) -> bool,
    ) -> Option<Diagnostic> {
        let left = self.left.term.resolve(measure);
        let right = self.right.term.resolve(measure);
        let left_is_shaky = self.left.term.has_measure(is_shaky);
        let right_is_shaky = self.right.term.has_measure(is_shaky);
        let advice = if left_is_shaky || right_is_shaky {
            USE_MORE_RUNS
        } else {
            CHANGE_THE_CONDITION
        };
        let judgement = match (&left, &right) {
            (Some(left), Some(right)) => self.judge(left, right, advice, measure),
            _ => None,
        };
        let help = match judgement {
            Some(Judgement::Holds) => return None,
            Some(Judgement::Fails { help }) => help,
            None => NO_VALUE.into(),
        };
        let message = "the expectation does not hold";
        let failure = Diagnostic::new(Code::ExpectFailed, self.left.span, message, help)
            .labelled(value_label(left, left_is_shaky))
            .also(self.right.span, value_label(right, right_is_shaky));
        Some(failure)
    }

    /// Gives no judgement if the tolerance or the gap has no value.
    fn judge(
        &self,
        left: &Number,
        right: &Number,
        advice: &str,
        measure: &mut dyn FnMut(Measure) -> Option<Number>,
    ) -> Option<Judgement> {
        let help = match &self.relation {
            Relation::Compare(comparison) => {
                if comparison.holds(left.partial_cmp(right)?) {
                    return Some(Judgement::Holds);
                }
                let asks_for_equality = *comparison == Comparison::Equal;
                let is_exact = left.exact().is_some() && right.exact().is_some();
                if asks_for_equality && !is_exact {
                    SELDOM_EXACT.into()
                } else {
                    advice.into()
                }
            }
            Relation::Within(tolerance) => {
                let tolerance = tolerance.resolve(measure)?;
                let gap = left.minus(right).ok()?.abs();
                if gap <= tolerance {
                    return Some(Judgement::Holds);
                }
                format!("they differ by {gap}, and the tolerance is {tolerance}; {advice}")
            }
        };
        Some(Judgement::Fails { help })
    }
}

fn value_label(value: Option<Number>, is_shaky: bool) -> String {
    match value {
        Some(value) if is_shaky => format!("is {value}, which rests on a few runs"),
        Some(value) => format!("is {value}"),
        None => "has no value".into(),
    }
}
