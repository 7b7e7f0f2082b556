//! A compiled formula, which all runs share, and what can be asked of it.

use std::sync::{Arc, OnceLock};

use super::bounds::bounds_of;
use super::operation::Operation;
use super::steps::{Action, Program, Slot, Step, Steps};
use super::variable::{Input, Variable};
use crate::model::Side;

/// Its clones share the steps.
#[derive(Clone, Debug)]
pub struct Formula(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    program: Program,
    /// They are compiled when they are first wanted.
    bounds: OnceLock<Option<Bounds>>,
}

/// What a formula can come to over a span of periods.
///
/// A bound is NaN where none can be given, as when a divisor may be 0.
#[derive(Debug)]
pub struct Bounds {
    /// These two are for an arm that is pulled during the span.
    pub lowest: Formula,
    pub highest: Formula,
    /// The highest for an arm that is not, so that its own variables stay as they are.
    pub highest_at_rest: Formula,
}

impl Formula {
    pub fn new(steps: &Steps, result: Slot) -> Self {
        Self::of_program(steps.program_of(result))
    }

    fn of_program(program: Program) -> Self {
        let bounds = OnceLock::new();
        Self(Arc::new(Compiled { program, bounds }))
    }

    #[inline(always)]
    pub(super) fn program(&self) -> &Program {
        &self.0.program
    }

    /// The formula that is just this variable.
    pub fn of(variable: Variable) -> Self {
        let mut steps = Steps::default();
        let result = steps.load(variable);
        Self::new(&steps, result)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.program().all.iter().any(|step| step.loads(variable))
    }

    /// Whether a bound reads this end of the variable's range.
    pub fn reads_end(&self, variable: Variable, end: Side) -> bool {
        let wanted = Input {
            variable,
            end: Some(end),
        };
        let reads = |step: &Step| matches!(step.action, Action::Load(input) if input == wanted);
        self.program().all.iter().any(reads)
    }

    /// A formula that draws has none, and neither has a very long one.
    pub fn bounds(&self) -> Option<&Bounds> {
        let compile = || {
            let [lowest, highest, highest_at_rest] =
                bounds_of(self.program())?.map(Self::of_program);
            Some(Bounds {
                lowest,
                highest,
                highest_at_rest,
            })
        };
        self.0.bounds.get_or_init(compile).as_ref()
    }

    /// Whether the variable stands in a divisor, or under a negative exponent.
    pub fn divides_by(&self, variable: Variable) -> bool {
        let steps = &self.program().all;
        let mut has_variable = vec![false; steps.len()];
        for step in steps {
            let [left, right, last] = step.operands.map(|slot| has_variable[slot.0]);
            let is_negative =
                matches!(steps[step.operands[1].0].action, Action::Constant(value) if value < 0.0);
            match step.action {
                Action::Apply(Operation::Divide) if right => return true,
                Action::Apply(Operation::Power) if left && is_negative => return true,
                _ => has_variable[step.slot.0] = step.loads(variable) || left || right || last,
            }
        }
        false
    }

    /// The number of steps.
    pub fn size(&self) -> usize {
        self.program().all.len()
    }
}
