//! Draws the instance of any run, by checking again just the parts that depend on a draw.
//!
//! The check of a case is that of its first run. What it found for every other part is kept.

use std::sync::Arc;

use super::arm_list::CheckedArms;
use super::budget::{CheckedBudget, check_budget};
use super::cost::check_cost;
use super::drawn_clauses::DrawnClauses;
use super::draws::{Owner, assign, with_draws};
use super::feedback::CheckedFeedback;
use super::instance::check_instance;
use super::policies::{CheckedPolicies, CheckedPolicy};
use super::policy_call::check_policy_call;
use super::requirements::check_needs_are_met;
use super::rewards::check_reward;
use super::settings::Settings;
use super::sorted::SortedStatements;
use super::variables::Variables;
use crate::diagnostic::{Diagnostic, Span};
use crate::interpret::state::{Binding, Checked, Checker, DrawnValue, Reported, WorkLimit};
use crate::model::Number;
use crate::simulation::{DrawRun, DrawnRun, RunDrawer};
use crate::syntax::{BudgetStatement, Call, Expression};

/// What the check of a case's first run has found.
pub struct FirstRun<'c> {
    pub budget: &'c CheckedBudget,
    pub arms: &'c CheckedArms,
    pub feedback: CheckedFeedback,
    pub settings: &'c Settings,
    pub policies: &'c CheckedPolicies,
}

pub struct Redraws {
    text: Arc<str>,
    seed: u64,
    bindings: Vec<(String, Binding)>,
    swept: Vec<String>,
    /// The `let`s that depend on a draw, each after those that it needs.
    lets: Vec<(String, Expression)>,
    arms: CheckedArms,
    uses_mean_costs: bool,
    budget: CheckedBudget,
    budget_statement: (BudgetStatement, Span),
    feedback: CheckedFeedback,
    settings: Settings,
    policies: Vec<CheckedPolicy>,
    drawn_calls: DrawnClauses<Call>,
}

impl Redraws {
    /// `text` is that of the `checker`, which must still have the names of the case.
    pub fn new(
        checker: &mut Checker,
        text: Arc<str>,
        statements: &SortedStatements,
        variables: &Variables,
        first: FirstRun,
    ) -> Checked<Self> {
        let (budget_statement, span) = statements.budget()?;
        checker.spend(checker.scope.bindings().count(), span)?;
        let scope = &checker.scope;
        let bindings = scope.bindings();
        let lets = variables.drawn.iter();
        Ok(Self {
            text,
            seed: checker.draws.seed,
            bindings: bindings
                .map(|(name, binding)| (name.into(), binding.clone()))
                .collect(),
            swept: scope.swept.iter().map(|&name| name.into()).collect(),
            lets: lets
                .map(|&(name, value)| (name.into(), value.clone()))
                .collect(),
            arms: first.arms.clone(),
            uses_mean_costs: scope.mean_costs.as_ref().is_some_and(|costs| costs.is_used),
            budget: first.budget.clone(),
            budget_statement: (budget_statement.clone(), span),
            feedback: first.feedback,
            settings: Settings {
                checkpoints: Ok(None),
                ..*first.settings
            },
            policies: first.policies.list.clone(),
            drawn_calls: first.policies.drawn_calls.clone(),
        })
    }
}

impl RunDrawer for Redraws {
    fn start(&self, with_values: bool) -> DrawRun<'_> {
        let mut redrawing = Redrawing::new(self, with_values);
        Box::new(move |run| {
            if let Ok(drawn) = redrawing.draw(run) {
                return Ok(drawn);
            }
            // The message needs notes, and later runs need a checker that has seen no error.
            redrawing = Redrawing::new(self, with_values);
            let mut with_notes = Redrawing::new(self, true);
            with_notes
                .draw(run)
                .map_err(|Reported| with_notes.into_error())
        })
    }

    fn names_of_values(&self) -> Vec<String> {
        let mut redrawing = Redrawing::new(self, true);
        assert!(redrawing.draw(0).is_ok(), "the first run has been checked");
        let notes = redrawing.checker.draws.notes.iter();
        notes.flat_map(DrawnValue::names_of_numbers).collect()
    }
}

/// One thread's copy of the case, in which each run overwrites the parts that are drawn.
struct Redrawing<'a> {
    case: &'a Redraws,
    checker: Checker<'a>,
    arms: CheckedArms,
    policies: Vec<CheckedPolicy>,
}

impl<'a> Redrawing<'a> {
    fn new(case: &'a Redraws, takes_notes: bool) -> Self {
        let mut checker = Checker::new(&case.text, Vec::new(), WorkLimit::FULL);
        checker.draws.takes_no_notes = !takes_notes;
        for (name, binding) in &case.bindings {
            checker.scope.adopt(name, binding.clone());
        }
        checker.scope.swept = case.swept.iter().map(String::as_str).collect();
        Self {
            case,
            checker,
            arms: case.arms.clone(),
            policies: case.policies.clone(),
        }
    }

    fn draw(&mut self, run: u64) -> Checked<DrawnRun> {
        let case = self.case;
        self.checker.begin_run(case.seed, run);
        for (name, expression) in &case.lets {
            assign(&mut self.checker, name, expression);
        }
        self.draw_arms()?;

        let checker = &mut self.checker;
        let settings = &case.settings;
        let budget = if case.budget.is_drawn {
            let (statement, span) = &case.budget_statement;
            check_budget(checker, (statement, *span), settings.horizon)
        } else {
            Ok(case.budget.clone())
        };
        let checked = check_instance(checker, budget, &self.arms, Ok(case.feedback), settings)?;

        let mut drawn_policies = Vec::new();
        case.drawn_calls
            .check_again(checker, |checker, call, position| {
                let call =
                    check_policy_call(checker, call.callee(), settings.horizon_or_longest())?;
                drawn_policies.push((position, Arc::clone(&call.spec)));
                self.policies[position].call = call;
                Ok(())
            })?;
        check_needs_are_met(checker, &self.policies, &checked);
        if checker.has_errors() {
            return Err(Reported);
        }
        let notes = checker.draws.notes.iter();
        let numbers = notes.flat_map(|note| note.value.numbers());
        Ok(DrawnRun {
            instance: checked.instance,
            policies: drawn_policies,
            values: numbers.map(Number::to_f64).collect(),
        })
    }

    fn into_error(self) -> Box<Diagnostic> {
        let mut diagnostics = self.checker.into_diagnostics().into_iter();
        let error = diagnostics.find(Diagnostic::is_error);
        Box::new(error.expect("a failure has been reported"))
    }

    fn draw_arms(&mut self) -> Checked<()> {
        let first = &self.case.arms;
        let checker = &mut self.checker;
        let arms = &mut self.arms.list;
        first
            .drawn_costs
            .check_again(checker, |checker, cost, position| {
                let arm = &mut arms[position].priced.arm;
                let owner = Owner::Cost(&arm.name);
                arm.cost = with_draws(checker, owner, |checker| check_cost(checker, cost))?;
                Ok(())
            })?;
        first
            .drawn_rewards
            .check_again(checker, |checker, reward, position| {
                let arm = &mut arms[position].priced.arm;
                let owner = Owner::Reward(&arm.name);
                arm.reward = with_draws(checker, owner, |checker| check_reward(checker, reward))?;
                Ok(())
            })?;
        if self.case.uses_mean_costs {
            checker.scope.mean_costs = Some(self.arms.mean_costs());
        }
        Ok(())
    }
}
