//! Works out a formula for every arm, decision after decision, and redoes only what has changed.

use fearless_simd::dispatch;

use super::compiled::Formula;
use super::fault::Fault;
use super::sheet::Sheet;
use super::variable::{Input, Variable};
use crate::model::Stream;
use crate::model::lp::WIDEST;

/// So many arms share a sheet, which then stays in the processor's cache while it is filled.
const ARMS_PER_SHEET: usize = 128;

/// Past this many values, one sheet serves all the arms in turn, and nothing is kept for an arm.
pub(super) const MOST_KEPT_VALUES: usize = 1 << 23;

/// Arms are given by their positions among the results.
pub struct Evaluator {
    formula: Formula,
    arms: usize,
    sheets: Vec<Sheet>,
    /// The arms whose own values are out of date.
    changed_arms: Vec<usize>,
    /// Whether every step has to be done, as at the first evaluation.
    starts_afresh: bool,
}

impl Evaluator {
    pub fn new(formula: &Formula, arms: usize) -> Self {
        let keeps_values = arms * formula.size() <= MOST_KEPT_VALUES;
        let kept_arms = if keeps_values { arms } else { ARMS_PER_SHEET };
        let sheet_from =
            |first| Sheet::new(formula.program(), ARMS_PER_SHEET.min(kept_arms - first));
        let first_arms = (0..kept_arms).step_by(ARMS_PER_SHEET);
        Self {
            formula: formula.clone(),
            arms,
            sheets: first_arms.map(sheet_from).collect(),
            changed_arms: Vec::new(),
            starts_afresh: true,
        }
    }

    /// This must be called whenever a reward or a bill of the arm has been seen.
    #[inline(always)]
    pub fn note_change(&mut self, arm: usize) {
        if self.starts_afresh || self.changed_arms.last() == Some(&arm) {
            return;
        }
        self.changed_arms.push(arm);
        // This keeps the list short while the formula goes unused.
        self.starts_afresh = self.changed_arms.len() > self.arms;
    }

    /// Fills `results`, which has an entry for each arm. `read` gives a variable of an arm.
    #[inline]
    pub fn evaluate(
        &mut self,
        read: impl Fn(Variable, usize) -> f64,
        stream: &mut Stream,
        results: &mut [f64],
    ) {
        self.for_every_arm(
            |input, arm| read(input.variable, arm),
            Some(stream),
            results,
        );
    }

    /// The same for one of a formula's bounds.
    #[inline]
    pub fn bound(&mut self, read: impl Fn(Input, usize) -> f64, results: &mut [f64]) {
        self.for_every_arm(read, None, results);
    }

    #[inline(always)]
    fn for_every_arm(
        &mut self,
        read: impl Fn(Input, usize) -> f64,
        mut stream: Option<&mut Stream>,
        results: &mut [f64],
    ) {
        let program = self.formula.program();
        let read_from = |first_arm: usize| {
            let read = &read;
            move |input, arm| read(input, first_arm + arm)
        };
        let last_sheet = self.sheets.len() - 1;
        // Each lane does the same sums on any vectors, so every processor gives the same bits.
        dispatch!(*WIDEST, simd => {
            if !self.starts_afresh {
                for &arm in &self.changed_arms {
                    let position = arm % ARMS_PER_SHEET;
                    let sheet = &mut self.sheets[arm / ARMS_PER_SHEET];
                    sheet.do_for_arm(simd, &program.own, position, read_from(arm - position));
                }
            }
            for (number, results) in results.chunks_mut(ARMS_PER_SHEET).enumerate() {
                let sheet = &mut self.sheets[number.min(last_sheet)];
                let read = read_from(number * ARMS_PER_SHEET);
                if self.starts_afresh {
                    sheet.start(program, results.len(), &read);
                }
                sheet.do_once(&program.shared, read);
                sheet.do_for_all(&program.mixed, results.len(), read, stream.as_deref_mut());
                sheet.copy_result(program, results);
            }
        });
        self.changed_arms.clear();
        self.starts_afresh = !self.keeps_values();
    }

    /// Like [`Self::evaluate`], for an evaluator that was made for one arm.
    #[inline]
    pub fn evaluate_one(&mut self, read: impl Fn(Variable) -> f64, stream: &mut Stream) -> f64 {
        self.for_one_arm(|input| read(input.variable), Some(stream))
    }

    /// Like [`Self::bound`], for an evaluator that was made for one arm.
    #[inline]
    pub fn bound_one(&mut self, read: impl Fn(Input) -> f64) -> f64 {
        self.for_one_arm(read, None)
    }

    #[inline(always)]
    fn for_one_arm(&mut self, read: impl Fn(Input) -> f64, stream: Option<&mut Stream>) -> f64 {
        let program = self.formula.program();
        let steps = if self.starts_afresh {
            &program.all
        } else {
            &program.varying
        };
        self.starts_afresh = false;
        self.sheets[0].do_alone(program, steps, |input, _| read(input), stream)
    }

    #[inline(always)]
    fn keeps_values(&self) -> bool {
        self.sheets.len() * ARMS_PER_SHEET >= self.arms
    }

    /// Why the arm's last result was NaN, if it was and the values that led to it have been kept.
    pub fn fault(&self, arm: usize) -> Option<Fault> {
        if !self.keeps_values() {
            return None;
        }
        self.sheets[arm / ARMS_PER_SHEET].fault(self.formula.program(), arm % ARMS_PER_SHEET)
    }
}
