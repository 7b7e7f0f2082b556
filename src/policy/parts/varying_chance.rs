//! An event whose chance a formula gives at each decision.
//!
//! Where the formula has a low ceiling over the coming periods, what is drawn is the wait for an
//! *alarm* with that chance. The event then happens with its own chance over the ceiling's.

use rand::RngExt;

use super::{RareEvent, read_variable};
use crate::formula::{Evaluator, Formula, Input, Variable};
use crate::model::{Side, Stream};
use crate::policy::{PolicyError, Problem, View};

/// A higher chance is quicker to toss at every decision.
const HIGHEST_CEILING: f64 = 0.25;

/// A ceiling is for one part in this many of the periods so far.
const PARTS_OF_PAST: u64 = 4;

pub struct VaryingChance {
    formula: Evaluator,
    /// The lower and the upper bound, if only time moves the formula.
    bounds: Option<[Evaluator; 2]>,
    /// The chance with which the next toss was due. It is 1 unless that is an alarm.
    ceiling: f64,
}

impl VaryingChance {
    pub fn new(formula: &Formula, problem: &Problem) -> Self {
        let follows_time = !formula.uses(Variable::Balance) && !formula.uses(Variable::BestMean);
        let bounds = formula
            .bounds()
            .filter(|_| follows_time && problem.allows_shortcuts());
        Self {
            formula: Evaluator::new(formula, 1),
            bounds: bounds
                .map(|both| [&both.lowest, &both.highest].map(|one| Evaluator::new(one, 1))),
            ceiling: 1.0,
        }
    }

    /// Whether the event happens at this decision.
    #[inline(never)]
    pub fn toss(&mut self, view: &View, stream: &mut Stream) -> Result<bool, PolicyError> {
        let value = self
            .formula
            .evaluate_one(|variable| read_variable(view, variable, 0), stream);
        if !(0.0..=1.0).contains(&value) {
            let fault = self.formula.fault(0);
            return Err(PolicyError::Chance { value, fault });
        }
        let happens = stream.random::<f64>() * self.ceiling < value;
        self.ceiling = 1.0;
        Ok(happens)
    }

    /// Draws how many decisions after this one need no toss, if each takes one period.
    #[inline(never)]
    pub fn wait(&mut self, view: &View, stream: &mut Stream) -> u64 {
        let Some(bounds) = &mut self.bounds else {
            return 0;
        };
        let now = view.history.periods;
        let periods = (now / PARTS_OF_PAST).min(view.periods_left() - 1);
        let read = |input: Input| match input.end {
            Some(Side::Below) => now as f64,
            Some(Side::Above) => (now + periods) as f64,
            None => read_variable(view, input.variable, 0),
        };
        let ceiling = bounds[1].bound_one(read);
        let is_low = ceiling <= HIGHEST_CEILING && bounds[0].bound_one(read) >= 0.0;
        if !is_low {
            return 0;
        }
        let wait = RareEvent::with_chance(ceiling).wait(stream);
        if wait < periods {
            self.ceiling = ceiling;
        }
        wait.min(periods)
    }
}
