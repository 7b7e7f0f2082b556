//! A formula as a list of steps. Each step puts its result in a *slot*, where later steps find it.

use std::sync::Arc;

use foldhash::HashMap;

use super::operation::Operation;
use super::sampler::Sampler;
use super::variable::{Stage, Variable};
use crate::model::distribution::Distribution;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub(super) usize);

/// Where a `draw` gets its numbers.
#[derive(Clone, Debug)]
pub enum Source {
    /// The parameters are known before the run.
    Known(Arc<dyn Distribution>),
    /// The parameters are the step's operands.
    Varying(Sampler),
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Constant(f64),
    Load(Variable),
    Apply(Operation),
    Draw(Source),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub action: Action,
    /// The last operand is repeated to fill these. A step with no operand has its own slot.
    pub operands: [Slot; 3],
    /// Whether it is the result, or an operand of a step that differs by arm. If not, a value that
    /// all arms share is kept for the first arm only.
    pub is_read_by_arm: bool,
    pub slot: Slot,
    pub stage: Stage,
}

/// What a step works out. Two steps that agree in this have the same result. A draw has none.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Constant { bits: u64 },
    Load(Variable),
    Apply(Operation, Vec<Slot>),
}

/// A formula that is being built. A part that stands in it several times gets one step.
#[derive(Default)]
pub struct Steps {
    list: Vec<Step>,
    known: HashMap<Identity, Slot>,
}

impl Steps {
    pub fn constant(&mut self, value: f64) -> Slot {
        let bits = value.to_bits();
        self.add_once(Identity::Constant { bits }, Action::Constant(value), &[])
    }

    pub fn load(&mut self, variable: Variable) -> Slot {
        self.add_once(Identity::Load(variable), Action::Load(variable), &[])
    }

    pub fn apply(&mut self, operation: Operation, operands: &[Slot]) -> Slot {
        // A product gives the same bits as a square, and is many times quicker.
        if let (Operation::Power, &[base, exponent]) = (operation, operands)
            && matches!(self.list[exponent.0].action, Action::Constant(2.0))
        {
            return self.apply(Operation::Multiply, &[base, base]);
        }
        let identity = Identity::Apply(operation, operands.to_vec());
        self.add_once(identity, Action::Apply(operation), operands)
    }

    pub fn draw(&mut self, source: Source, parameters: &[Slot]) -> Slot {
        self.add(Action::Draw(source), parameters)
    }

    fn add_once(&mut self, identity: Identity, action: Action, operands: &[Slot]) -> Slot {
        if let Some(&slot) = self.known.get(&identity) {
            return slot;
        }
        let slot = self.add(action, operands);
        self.known.insert(identity, slot);
        slot
    }

    fn add(&mut self, action: Action, given: &[Slot]) -> Slot {
        let slot = Slot(self.list.len());
        let mut stage = match action {
            Action::Constant(_) | Action::Apply(_) => Stage::Fixed,
            Action::Load(variable) => variable.stage(),
            Action::Draw(_) => Stage::Mixed,
        };
        let mut operands = [slot; 3];
        for (position, &operand) in given.iter().enumerate() {
            stage = stage | self.list[operand.0].stage;
            operands[position..].fill(operand);
        }
        for operand in given {
            self.list[operand.0].is_read_by_arm |= stage.differs_by_arm();
        }
        self.list.push(Step {
            action,
            operands,
            is_read_by_arm: false,
            slot,
            stage,
        });
        slot
    }

    pub fn finish(mut self, result: Slot) -> Formula {
        self.list[result.0].is_read_by_arm = true;
        let of_stage = |stage| {
            let steps = self.list.iter().filter(|step| step.stage == stage);
            steps.cloned().collect()
        };
        Formula(Arc::new(Program {
            fixed: of_stage(Stage::Fixed),
            shared: of_stage(Stage::Shared),
            own: of_stage(Stage::Own),
            mixed: of_stage(Stage::Mixed),
            result,
            all: self.list,
        }))
    }
}

#[derive(Debug)]
pub(super) struct Program {
    /// Every step, at the position of its slot.
    pub all: Vec<Step>,
    /// The same steps, stage by stage.
    pub fixed: Vec<Step>,
    pub shared: Vec<Step>,
    pub own: Vec<Step>,
    pub mixed: Vec<Step>,
    pub result: Slot,
}

/// A compiled formula. Its clones share the steps.
#[derive(Clone, Debug)]
pub struct Formula(pub(super) Arc<Program>);

impl Formula {
    /// The formula that is just this variable.
    pub fn of(variable: Variable) -> Self {
        let mut steps = Steps::default();
        let result = steps.load(variable);
        steps.finish(result)
    }

    pub fn uses(&self, variable: Variable) -> bool {
        self.0.all.iter().any(|step| step.loads(variable))
    }

    /// Whether the variable stands in a divisor, or under a negative exponent.
    pub fn divides_by(&self, variable: Variable) -> bool {
        let steps = &self.0.all;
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
        self.0.all.len()
    }
}

impl Step {
    fn loads(&self, variable: Variable) -> bool {
        matches!(self.action, Action::Load(loaded) if loaded == variable)
    }
}
