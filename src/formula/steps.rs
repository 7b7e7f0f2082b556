//! A formula as a list of steps. Each step puts its result in a *slot*, where later steps find it.

use std::sync::Arc;

use foldhash::HashMap;

use super::operation::Operation;
use super::sampler::Sampler;
use super::variable::{Input, Stage, Variable};
use crate::model::Stream;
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

impl Source {
    #[inline]
    pub(super) fn draw(&self, first: f64, second: f64, stream: &mut Stream) -> f64 {
        match self {
            Self::Known(distribution) => distribution.draw(stream),
            Self::Varying(sampler) => sampler.draw(first, second, stream),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Constant(f64),
    Load(Input),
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
    /// The least that its result can be once every arm has been seen, which may be −∞.
    least: f64,
}

/// What a step works out. Two steps that agree in this have the same result. A draw has none.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Constant { bits: u64 },
    Load(Input),
    Apply(Operation, [Slot; 3]),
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
        self.load_input(Input {
            variable,
            end: None,
        })
    }

    pub(super) fn load_input(&mut self, input: Input) -> Slot {
        self.add_once(Identity::Load(input), Action::Load(input), &[])
    }

    pub(super) fn is_never_negative(&self, slot: Slot) -> bool {
        self.list[slot.0].least >= 0.0
    }

    /// For ln(t / pulls) and its like, this gives the two parts of the quotient. Their logarithms
    /// change seldom, where that of the quotient must be taken for every arm at every decision.
    fn parts_of_mixed_quotient(&self, slot: Slot) -> Option<[Slot; 2]> {
        let step = &self.list[slot.0];
        let parts = [step.operands[0], step.operands[1]];
        let is_fit =
            |part: Slot| self.list[part.0].least > 0.0 && self.list[part.0].stage != Stage::Mixed;
        let is_quotient = matches!(step.action, Action::Apply(Operation::Divide));
        (is_quotient && step.stage == Stage::Mixed && parts.into_iter().all(is_fit))
            .then_some(parts)
    }

    pub fn apply(&mut self, operation: Operation, operands: &[Slot]) -> Slot {
        // A product gives the same bits as a square, and is many times quicker.
        if let (Operation::Power, &[base, exponent]) = (operation, operands)
            && matches!(self.list[exponent.0].action, Action::Constant(2.0))
        {
            return self.apply(Operation::Multiply, &[base, base]);
        }
        if operation == Operation::Ln
            && let Some(parts) = self.parts_of_mixed_quotient(operands[0])
        {
            let logarithms = parts.map(|part| self.apply(Operation::Ln, &[part]));
            return self.apply(Operation::Subtract, &logarithms);
        }
        let filled = [0, 1, 2].map(|position| operands[position.min(operands.len() - 1)]);
        let identity = Identity::Apply(operation, filled);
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
            Action::Load(input) => input.variable.stage(),
            Action::Draw(_) => Stage::Mixed,
        };
        let mut operands = [slot; 3];
        for (position, &operand) in given.iter().enumerate() {
            stage = stage | self.list[operand.0].stage;
            operands[position..].fill(operand);
        }
        let least = match action {
            Action::Constant(value) => value,
            Action::Load(input) => input.variable.least(),
            Action::Apply(Operation::Multiply) if operands[0] == operands[1] => 0.0,
            Action::Apply(operation) => operation.least(operands.map(|one| self.list[one.0].least)),
            Action::Draw(_) => f64::NEG_INFINITY,
        };
        self.list.push(Step {
            action,
            operands,
            is_read_by_arm: false,
            slot,
            stage,
            least,
        });
        slot
    }

    /// The program has only the steps that lead to the result.
    pub(super) fn program_of(&self, result: Slot) -> Program {
        let mut is_needed = vec![false; result.0 + 1];
        is_needed[result.0] = true;
        for step in self.list[..=result.0].iter().rev() {
            if is_needed[step.slot.0] {
                step.operands
                    .iter()
                    .for_each(|operand| is_needed[operand.0] = true);
            }
        }

        let mut all: Vec<Step> = Vec::new();
        let mut new_slots = Vec::new();
        for step in &self.list[..=result.0] {
            let slot = Slot(all.len());
            new_slots.push(slot);
            if !is_needed[step.slot.0] {
                continue;
            }
            let operands = step.operands.map(|operand| new_slots[operand.0]);
            all.push(Step {
                operands,
                slot,
                is_read_by_arm: step.slot == result,
                ..step.clone()
            });
            for operand in operands {
                all[operand.0].is_read_by_arm |= step.stage.differs_by_arm();
            }
        }

        let of_stages = |is_wanted: fn(Stage) -> bool| {
            let steps = all.iter().filter(|step| is_wanted(step.stage));
            steps.cloned().collect()
        };
        Program {
            fixed: of_stages(|stage| stage == Stage::Fixed),
            shared: of_stages(|stage| stage == Stage::Shared),
            own: of_stages(|stage| stage == Stage::Own),
            mixed: of_stages(|stage| stage == Stage::Mixed),
            varying: of_stages(|stage| stage != Stage::Fixed),
            result: new_slots[result.0],
            all,
        }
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
    /// All but the fixed steps, in their order.
    pub varying: Vec<Step>,
    pub result: Slot,
}

impl Step {
    pub fn loads(&self, variable: Variable) -> bool {
        matches!(self.action, Action::Load(input) if input.variable == variable)
    }
}
