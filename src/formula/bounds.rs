//! Bounds on what a formula can come to over a span of periods, by interval arithmetic.
//!
//! Each bound is itself a formula, which reads the ends of its variables' ranges. So it is worked
//! out by the same evaluator, and one that rises with each variable is no longer than the original.

use super::interval_steps::{IntervalSteps, Range};
use super::steps::{Action, Program};
use super::variable::{Stage, Variable};

/// A bound can have several times the steps of its formula.
const MOST_STEPS: usize = 1_000;

/// The lower and the upper bound for an arm that is pulled during the span, and the upper bound for
/// one that is not.
pub(super) fn bounds_of(program: &Program) -> Option<[Program; 3]> {
    if program.all.len() > MOST_STEPS {
        return None;
    }
    let moves_by_pulls =
        |variable: Variable| variable.stage() != Stage::Fixed && variable != Variable::Cap;
    let [lowest, highest] = compile(program, moves_by_pulls)?;
    let [_, highest_at_rest] = compile(program, |variable| variable.stage() == Stage::Shared)?;
    Some([lowest, highest, highest_at_rest])
}

/// The lower and the upper bound, where the variables that move have ranges.
fn compile(program: &Program, moves: impl Fn(Variable) -> bool) -> Option<[Program; 2]> {
    let mut steps = IntervalSteps::default();
    let mut ranges: Vec<Range> = Vec::new();
    for step in &program.all {
        let range = match step.action {
            Action::Constant(value) => steps.constant(value),
            Action::Load(input) if moves(input.variable) => steps.range_of(input.variable),
            Action::Load(input) => steps.value_of(input.variable),
            Action::Apply(operation) => {
                steps.apply(operation, step.operands.map(|slot| ranges[slot.0]))
            }
            Action::Draw(_) => return None,
        };
        ranges.push(range);
    }
    Some(steps.finish(ranges[program.result.0]))
}
