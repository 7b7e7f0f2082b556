//! The values of a formula's slots for some neighbouring arms, and the steps that fill them.

use std::ops::Range;

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::fault::Fault;
use super::operation::{Operation, WithFunction};
use super::steps::{Action, Program, Slot, Source, Step};
use super::variable::Input;
use crate::model::Stream;

const LANES: usize = 8;

/// The values for a few arms, which vector instructions work on together.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block([f64; LANES]);

impl Block {
    #[inline(always)]
    fn of(function: impl Fn(f64, f64, f64) -> f64, a: &Self, b: &Self, c: &Self) -> Self {
        let mut result = [0.0; LANES];
        for (lane, result) in result.iter_mut().enumerate() {
            *result = function(a.0[lane], b.0[lane], c.0[lane]);
        }
        Self(result)
    }
}

/// Each slot has a column of blocks, with a value for each arm.
pub(super) struct Sheet {
    blocks: Vec<Block>,
    blocks_per_slot: usize,
}

impl Sheet {
    pub fn new(program: &Program, arms: usize) -> Self {
        let blocks_per_slot = arms.div_ceil(LANES);
        Self {
            // A lane past the last arm stays NaN, which every function is quick to pass on.
            blocks: vec![Block([f64::NAN; LANES]); program.all.len() * blocks_per_slot],
            blocks_per_slot,
        }
    }

    #[inline(always)]
    fn column(&self, slot: Slot) -> Range<usize> {
        let start = slot.0 * self.blocks_per_slot;
        start..start + self.blocks_per_slot
    }

    #[inline(always)]
    fn value(&self, slot: Slot, arm: usize) -> f64 {
        self.blocks[self.column(slot).start + arm / LANES].0[arm % LANES]
    }

    #[inline(always)]
    fn operands_of_arm(&self, step: &Step, arm: usize) -> [f64; 3] {
        let operand = |position: usize| self.value(step.operands[position], arm);
        [operand(0), operand(1), operand(2)]
    }

    #[inline(always)]
    fn set(&mut self, slot: Slot, arm: usize, value: f64) {
        let block = self.column(slot).start + arm / LANES;
        self.blocks[block].0[arm % LANES] = value;
    }

    /// Like [`Self::set`], but it writes the whole block. A vector can then read that at once,
    /// where it would have to wait for a single number to reach the memory.
    #[inline(always)]
    fn set_in_block<S: Simd>(&mut self, simd: S, slot: Slot, arm: usize, value: f64) {
        let position = self.column(slot).start + arm / LANES;
        let block = &mut self.blocks[position].0;
        let lanes = f64x8::from_fn(simd, |lane| lane as f64);
        let is_of_arm = lanes.simd_eq(f64::from((arm % LANES) as u8));
        let values = is_of_arm.select(f64x8::splat(simd, value), f64x8::from_slice(simd, block));
        values.store_slice(block);
    }

    /// The result of a step that draws nothing, for one arm.
    #[inline(always)]
    fn result_of(&self, step: &Step, arm: usize, read: impl Fn(Input, usize) -> f64) -> f64 {
        match step.action {
            Action::Constant(value) => value,
            Action::Load(input) => read(input, arm),
            Action::Apply(operation) => operation.of(self.operands_of_arm(step, arm)),
            Action::Draw(_) => unreachable!("a draw is made for every arm at every decision"),
        }
    }

    /// Does the steps that are not done at every decision.
    #[inline(never)]
    pub fn start(&mut self, program: &Program, arms: usize, read: &dyn Fn(Input, usize) -> f64) {
        self.do_once(&program.fixed, read);
        self.do_for_all(&program.own, arms, read, None);
    }

    /// Does steps whose results are the same for all arms.
    #[inline(always)]
    pub fn do_once(&mut self, steps: &[Step], read: impl Fn(Input, usize) -> f64) {
        for step in steps {
            let value = self.result_of(step, 0, &read);
            if step.is_read_by_arm {
                let column = self.column(step.slot);
                self.blocks[column].fill(Block([value; LANES]));
            } else {
                self.set(step.slot, 0, value);
            }
        }
    }

    #[inline(always)]
    pub fn do_for_arm<S: Simd>(
        &mut self,
        simd: S,
        steps: &[Step],
        arm: usize,
        read: impl Fn(Input, usize) -> f64,
    ) {
        for step in steps {
            let value = self.result_of(step, arm, &read);
            self.set_in_block(simd, step.slot, arm, value);
        }
    }

    #[inline(always)]
    pub fn do_for_all(
        &mut self,
        steps: &[Step],
        arms: usize,
        read: impl Fn(Input, usize) -> f64,
        mut stream: Option<&mut Stream>,
    ) {
        for step in steps {
            match &step.action {
                Action::Apply(operation) => operation.lend_to(EveryBlock { sheet: self, step }),
                Action::Draw(source) => self.draw(step, source, arms, given(&mut stream)),
                Action::Load(input) => {
                    for arm in 0..arms {
                        self.set(step.slot, arm, read(*input, arm));
                    }
                }
                Action::Constant(_) => unreachable!("a constant is the same for all arms"),
            }
        }
    }

    /// Does steps in a sheet that was made for one arm, and gives the formula's result.
    #[inline(always)]
    pub fn do_alone(
        &mut self,
        program: &Program,
        steps: &[Step],
        read: impl Fn(Input, usize) -> f64,
        mut stream: Option<&mut Stream>,
    ) -> f64 {
        let blocks = &mut self.blocks[..];
        for step in steps {
            let operand = |position: usize| blocks[step.operands[position].0].0[0];
            blocks[step.slot.0].0[0] = match &step.action {
                Action::Apply(operation) => operation.of([operand(0), operand(1), operand(2)]),
                Action::Draw(source) => source.draw(operand(0), operand(1), given(&mut stream)),
                Action::Constant(value) => *value,
                Action::Load(input) => read(*input, 0),
            };
        }
        blocks[program.result.0].0[0]
    }

    #[inline(never)]
    fn draw(&mut self, step: &Step, source: &Source, arms: usize, stream: &mut Stream) {
        for arm in 0..arms {
            let [first, second, _] = self.operands_of_arm(step, arm);
            self.set(step.slot, arm, source.draw(first, second, stream));
        }
    }

    #[inline(always)]
    pub fn copy_result(&self, program: &Program, results: &mut [f64]) {
        let column = &self.blocks[self.column(program.result)];
        let (whole_blocks, rest) = results.as_chunks_mut::<LANES>();
        let last_block = column.get(whole_blocks.len());
        for (results, block) in whole_blocks.iter_mut().zip(column) {
            *results = block.0;
        }
        if let Some(block) = last_block {
            // The shape of this loop spares a call to copy a few values.
            for lane in 0..LANES {
                if let Some(result) = rest.get_mut(lane) {
                    *result = block.0[lane];
                }
            }
        }
    }

    /// Follows a result that is NaN back to the step that made it from numbers.
    pub fn fault(&self, program: &Program, arm: usize) -> Option<Fault> {
        if !self.value(program.result, arm).is_nan() {
            return None;
        }
        let mut step = &program.all[program.result.0];
        loop {
            let arm = if step.stage.differs_by_arm() { arm } else { 0 };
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

#[inline(always)]
fn given<'a>(stream: &'a mut Option<&mut Stream>) -> &'a mut Stream {
    stream
        .as_mut()
        .expect("a formula that draws is given a stream")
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
        if sheet.blocks_per_slot == 1 {
            let [a, b, c] = step.operands.map(|slot| sheet.blocks[slot.0]);
            sheet.blocks[step.slot.0] = Block::of(&function, &a, &b, &c);
            return;
        }
        let [first, second, third] = step.operands.map(|slot| sheet.column(slot));
        let target = sheet.column(step.slot);
        let (filled, unfilled) = sheet.blocks.split_at_mut(target.start);
        let operands = filled[first]
            .iter()
            .zip(&filled[second])
            .zip(&filled[third]);
        for (target, ((a, b), c)) in unfilled.iter_mut().zip(operands) {
            *target = Block::of(&function, a, b, c);
        }
    }
}
