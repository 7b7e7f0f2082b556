//! A user's formula at work in a run: what its variables read, and its value for each arm.

use crate::formula::{Evaluator, Formula, Variable};
use crate::model::{ArmId, Family, PerArm, Stream};
use crate::policy::{PolicyError, Problem, Role, View};

pub struct ArmFormula {
    evaluator: Evaluator,
    role: Role,
}

impl ArmFormula {
    pub fn new(formula: &Formula, role: Role, problem: &Problem) -> Self {
        Self {
            evaluator: Evaluator::new(formula, problem.arms().len()),
            role,
        }
    }

    /// Whether the formula reads the sample variance of an arm of this family.
    pub fn needs_variance(formula: &Formula, family: Family) -> bool {
        let may_be_of_bills = matches!(family, Family::Bounded { .. });
        formula.uses(Variable::Variance)
            || (may_be_of_bills && formula.uses(Variable::CostVariance))
    }

    /// The policy must pass on every arm that it is told has been observed or billed.
    #[inline(always)]
    pub fn note_change(&mut self, arm: ArmId) {
        self.evaluator.note_change(arm.rank());
    }

    /// The values of `idle` and of arms that have not been seen may well be NaN.
    pub fn work_out(&mut self, view: &View, stream: &mut Stream, values: &mut PerArm<f64>) {
        let read = |variable, rank| read_variable(view, variable, rank);
        self.evaluator.evaluate(read, stream, values.values_mut());
    }

    /// The error for an arm whose last value cannot be used.
    #[cold]
    pub fn refuse(&self, arm: ArmId, value: f64) -> PolicyError {
        PolicyError::Value {
            role: self.role,
            arm,
            value,
            fault: self.evaluator.fault(arm.rank()),
        }
    }
}

/// The scores that a formula gives the arms of which no reward has been seen.
pub struct Untried {
    formula: ArmFormula,
    values: PerArm<f64>,
}

impl Untried {
    pub fn new(formula: &Formula, problem: &Problem) -> Self {
        Self {
            formula: ArmFormula::new(formula, Role::Untried, problem),
            values: problem.per_arm(0.0),
        }
    }

    #[inline(always)]
    pub fn note_change(&mut self, arm: ArmId) {
        self.formula.note_change(arm);
    }

    /// Puts them among `scores`.
    pub fn score(
        &mut self,
        view: &View,
        stream: &mut Stream,
        scores: &mut PerArm<f64>,
    ) -> Result<(), PolicyError> {
        self.formula.work_out(view, stream, &mut self.values);
        for (arm, &value) in self.values.iter() {
            if view.history.rewards.seen[arm] > 0.0 {
                continue;
            }
            if value.is_nan() {
                return Err(self.formula.refuse(arm, value));
            }
            scores[arm] = value;
        }
        Ok(())
    }
}

/// The value of a variable for the arm of this rank.
#[inline(always)]
pub fn read_variable(view: &View, variable: Variable, rank: usize) -> f64 {
    let View {
        problem, history, ..
    } = view;
    let arm = problem
        .arms()
        .nth(rank)
        .expect("the rank is that of an arm");
    let cap = problem.caps[arm];
    match variable {
        Variable::Mean => history.rewards.means[arm],
        Variable::Total => history.rewards.sums[arm],
        Variable::Variance => history.rewards.variances[arm],
        Variable::Pulls => history.rewards.seen[arm],
        Variable::Cost => view.mean_bill(arm),
        Variable::Spent if problem.prices.is_billed(arm) => {
            cap * (history.rebates.seen[arm] - history.rebates.sums[arm])
        }
        Variable::Spent => cap * history.pulls[arm],
        Variable::CostVariance if problem.is_steady() => 0.0,
        Variable::CostVariance => cap * cap * history.rebates.variances[arm],
        Variable::Cap => cap,
        Variable::BestMean => best_mean(view),
        Variable::Periods => history.periods as i64 as f64,
        // A live bandit may have no horizon, and this is then a guess.
        Variable::Horizon => (history.periods + view.periods_left()) as f64,
        Variable::Arms => problem.prices.real_arms().len() as f64,
        Variable::Budget => problem.budget,
        Variable::Balance => problem.money(view.balance),
        Variable::Infinity => f64::INFINITY,
        Variable::Term => unreachable!("only a schedule has terms"),
    }
}

/// The highest sample mean. Like the mean of an arm, it is 0 before any reward.
#[inline(never)]
fn best_mean(view: &View) -> f64 {
    let rewards = &view.history.rewards;
    let real_arms = view.problem.prices.real_arms();
    let seen_arms = real_arms.filter(|&arm| rewards.seen[arm] > 0.0);
    let means = seen_arms.map(|arm| rewards.means[arm]);
    means.reduce(f64::max).unwrap_or(0.0)
}
