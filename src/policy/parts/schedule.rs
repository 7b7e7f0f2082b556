//! A sparse sequence τ_1 < τ_2 < …, which tells `sbp` and `spp` when to sample every arm.

use std::sync::Arc;

use rand::SeedableRng;

use crate::formula::{Evaluator, Formula, Operation, Steps, Variable};
use crate::model::Stream;
use crate::policy::{BadTerm, PolicyError};

/// A power that should be whole, such as 32^1.2, may come out just below. This factor lifts it
/// over the rounding error before it is rounded down.
const LIFT: f64 = 1.0 + 32.0 * f64::EPSILON;

#[derive(Debug)]
pub struct Schedule {
    formula: Formula,
    /// These are worked out once for all runs, which also checks them before any run starts.
    first_terms: Vec<u64>,
    horizon: u64,
}

impl Schedule {
    pub const CHECKED_TERMS: usize = 1_024;

    pub fn new(formula: Formula, horizon: u64) -> Result<Arc<Self>, BadTerm> {
        let mut schedule = Self {
            formula,
            first_terms: Vec::new(),
            horizon,
        };
        let mut evaluator = Evaluator::new(&schedule.formula, 1);
        let mut term = 0;
        while term <= horizon && schedule.first_terms.len() < Self::CHECKED_TERMS {
            let m = schedule.first_terms.len() as u64 + 1;
            term = schedule.work_out(m, term, &mut evaluator)?;
            schedule.first_terms.push(term);
        }
        Ok(Arc::new(schedule))
    }

    /// The formula m^`exponent`.
    pub fn power(exponent: f64) -> Formula {
        let mut steps = Steps::default();
        let m = steps.load(Variable::Term);
        let exponent = steps.constant(exponent);
        let power = steps.apply(Operation::Power, &[m, exponent]);
        Formula::new(&steps, power)
    }

    /// The term τ_m. Any term beyond the horizon is given as `u64::MAX`, which no run reaches.
    fn work_out(&self, m: u64, previous: u64, evaluator: &mut Evaluator) -> Result<u64, BadTerm> {
        // A schedule draws nothing, so any stream will do.
        let value = evaluator.evaluate_one(|_| m as f64, &mut Stream::seed_from_u64(0));
        let term = (value * LIFT) as u64;
        if term <= previous || (m == 1 && term != 1) {
            return Err(BadTerm { m, value, previous });
        }
        Ok(if term > self.horizon { u64::MAX } else { term })
    }
}

/// How far one run has come in a schedule.
pub struct ScheduleCursor {
    schedule: Arc<Schedule>,
    /// Most runs never get past the first terms, and so need none.
    evaluator: Option<Evaluator>,
    m: u64,
    term: u64,
}

impl ScheduleCursor {
    pub fn new(schedule: &Arc<Schedule>) -> Self {
        Self {
            schedule: Arc::clone(schedule),
            evaluator: None,
            m: 1,
            term: 1,
        }
    }

    /// The term that is due next.
    #[inline(always)]
    pub fn term(&self) -> u64 {
        self.term
    }

    pub fn advance(&mut self) -> Result<(), PolicyError> {
        self.m += 1;
        self.term = match self.schedule.first_terms.get(self.m as usize - 1) {
            Some(&known) => known,
            None => {
                let new_evaluator = || Evaluator::new(&self.schedule.formula, 1);
                let evaluator = self.evaluator.get_or_insert_with(new_evaluator);
                let term = self.schedule.work_out(self.m, self.term, evaluator);
                term.map_err(PolicyError::Schedule)?
            }
        };
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::UBig;

    use super::*;

    #[test]
    fn powers_round_down_exactly() {
        for (numerator, denominator) in [(6, 5), (3, 2), (2, 1), (7, 3), (3, 1)] {
            let formula = Schedule::power(numerator as f64 / denominator as f64);
            let schedule = Schedule::new(formula, u64::MAX - 1).unwrap();
            let mut cursor = ScheduleCursor::new(&schedule);
            for m in 1..5_000u32 {
                let (exact, _) = UBig::from(m)
                    .pow(numerator)
                    .nth_root_with_exact(denominator);
                assert_eq!(UBig::from(cursor.term()), exact, "m = {m}");
                cursor.advance().unwrap();
            }
        }
    }
}
