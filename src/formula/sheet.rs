//! The values of a formula's slots for some neighbouring arms, and the steps that fill them.

use super::fault::Fault;
use super::operation::{Operation, WithFunction};
use super::steps::{Action, Program, Slot, Source, Step};
use super::variable::Variable;
use crate::model::Stream;

const LANES: usize = 4;

/// The values for a few arms, which vector instructions work on together.
type Block = [f64; LANES];

/// Each slot has a column of blocks. A value that is the same for all arms fills the first block
/// of its column, and no more.
pub(super) struct Sheet {
    blocks: Vec<Block>,
    blocks_per_slot: usize,
}

/// Where the values of one slot stand.
#[derive(Clone, Copy)]
struct Column {
    start: usize,
    /// It has every bit if the values differ by arm, and otherwise none.
    mask: usize,
}

impl Column {
    #[inline(always)]
    fn position_of(self, block: usize) -> usize {
        self.start + (block & self.mask)
    }
}

impl Sheet {
    pub fn new(program: &Program, arms: usize) -> Self {
        let blocks_per_slot = arms.div_ceil(LANES);
        Self {
            // The lanes past the last arm stay NaN, which every function is quick to pass on.
            blocks: vec![[f64::NAN; LANES]; program.all.len() * blocks_per_slot],
            blocks_per_slot,
        }
    }

    #[inline(always)]
    fn column(&self, slot: Slot, differs_by_arm: bool) -> Column {
        Column {
            start: slot.0 * self.blocks_per_slot,
            mask: if differs_by_arm { usize::MAX } else { 0 },
        }
    }

    #[inline(always)]
    fn operand_column(&self, step: &Step, position: usize) -> Column {
        self.column(step.operands[position], step.operands_differ[position])
    }

    #[inline(always)]
    fn value(&self, column: Column, arm: usize) -> f64 {
        self.blocks[column.position_of(arm / LANES)][arm % LANES]
    }

    #[inline(always)]
    fn operands_of_arm(&self, step: &Step, arm: usize) -> [f64; 3] {
        let operand = |position| self.value(self.operand_column(step, position), arm);
        [operand(0), operand(1), operand(2)]
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, arm: usize, value: f64) {
        self.blocks[slot.0 * self.blocks_per_slot + arm / LANES][arm % LANES] = value;
    }

    /// The result of a step that draws nothing, for one arm.
    #[inline(always)]
    fn result_of(&self, step: &Step, arm: usize, read: impl Fn(Variable, usize) -> f64) -> f64 {
        match step.action {
            Action::Constant(value) => value,
            Action::Load(variable) => read(variable, arm),
            Action::Apply(operation) => operation.of(self.operands_of_arm(step, arm)),
            Action::Draw(_) => unreachable!("a draw is made for every arm at every decision"),
        }
    }

    /// Does steps whose results are the same for all arms.
    #[inline]
    pub fn do_once(&mut self, steps: &[Step], read: impl Fn(Variable, usize) -> f64) {
        for step in steps {
            let value = self.result_of(step, 0, &read);
            self.blocks[step.slot.0 * self.blocks_per_slot] = [value; LANES];
        }
    }

    #[inline]
    pub fn do_for_arm(
        &mut self,
        steps: &[Step],
        arm: usize,
        read: impl Fn(Variable, usize) -> f64,
    ) {
        for step in steps {
            let value = self.result_of(step, arm, &read);
            self.set(step.slot, arm, value);
        }
    }

    #[inline]
    pub fn do_for_all(
        &mut self,
        steps: &[Step],
        arms: usize,
        read: impl Fn(Variable, usize) -> f64,
        stream: &mut Stream,
    ) {
        for step in steps {
            match &step.action {
                Action::Apply(operation) => operation.lend_to(EveryBlock { sheet: self, step }),
                Action::Draw(source) => self.draw(step, source, arms, stream),
                Action::Constant(_) | Action::Load(_) => {
                    for arm in 0..arms {
                        self.do_for_arm(std::slice::from_ref(step), arm, &read);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn draw(&mut self, step: &Step, source: &Source, arms: usize, stream: &mut Stream) {
        for arm in 0..arms {
            let [first, second, _] = self.operands_of_arm(step, arm);
            let value = match source {
                Source::Known(distribution) => distribution.draw(stream),
                Source::Varying(sampler) => sampler.draw(first, second, stream),
            };
            self.set(step.slot, arm, value);
        }
    }

    #[inline(always)]
    pub fn copy_result(&self, program: &Program, results: &mut [f64]) {
        let column = &self.blocks[program.result.0 * self.blocks_per_slot..];
        if program.result_differs {
            results.copy_from_slice(&column.as_flattened()[..results.len()]);
        } else {
            results.fill(column[0][0]);
        }
    }

    /// Follows a result that is NaN back to the step that made it from numbers.
    pub fn fault(&self, program: &Program, arm: usize) -> Option<Fault> {
        let result = self.column(program.result, program.result_differs);
        if !self.value(result, arm).is_nan() {
            return None;
        }
        let mut step = &program.all[program.result.0];
        loop {
            let operands = self.operands_of_arm(step, arm);
            let [first, second, _] = operands;
            let fault = match step.action {
                Action::Apply(operation) => Fault::Apply(operation, first, second),
                Action::Draw(Source::Varying(sampler)) => Fault::Draw(sampler, first, second),
                _ => return None,
            };
            let culprit = match fault {
                Fault::Apply(Operation::If, 1.0, _) => Some(1),
                Fault::Apply(Operation::If, 0.0, _) => Some(2),
                _ => operands.iter().position(|operand| operand.is_nan()),
            };
            match culprit {
                Some(position) => step = &program.all[step.operands[position].0],
                None => return Some(fault),
            }
        }
    }
}

/// One step, for all the arms of a sheet.
struct EveryBlock<'a> {
    sheet: &'a mut Sheet,
    step: &'a Step,
}

impl WithFunction for EveryBlock<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, function: impl Fn(f64, f64, f64) -> f64) {
        let Self { sheet, step } = self;
        let first = sheet.operand_column(step, 0);
        let second = sheet.operand_column(step, 1);
        let third = sheet.operand_column(step, 2);
        let start = step.slot.0 * sheet.blocks_per_slot;
        let (filled, unfilled) = sheet.blocks.split_at_mut(start);
        for (block, target) in unfilled[..sheet.blocks_per_slot].iter_mut().enumerate() {
            // An index that cannot fail costs nothing where the function ignores that operand.
            let operand = |column: Column| {
                let values = filled.get(column.position_of(block));
                *values.unwrap_or(&[f64::NAN; LANES])
            };
            let a = operand(first);
            let b = operand(second);
            let c = operand(third);
            for lane in 0..LANES {
                target[lane] = function(a[lane], b[lane], c[lane]);
            }
        }
    }
}
