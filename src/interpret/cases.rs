//! Checks every statement once for each case of the sweeps.

use std::sync::Arc;

use super::inputs::{Logs, Overrides, PricedArm};
use super::look_ahead::check_early_runs;
use super::memory::too_much_memory;
use super::scenario::{Case, Draws, HiddenBills, Scenario};
use super::short_logs::LoggedArms;
use super::state::{Checked, Checker, Reported, check_all};
use super::statement::{
    CheckedArms, CheckedInstance, Declarations, FirstRun, Redraws, Settings, SlackBudgets,
    SortedStatements, Templates, Variables, check_arms, check_budget, check_budgets_can_vary,
    check_conditions, check_feedback, check_horizon, check_instance, check_outputs, check_policies,
    check_reports, check_requirements, check_seed, warn_of_unused,
};
use crate::log::CostSpread;
use crate::model::{Budget, Instance, PerArm};

pub struct Expansion {
    /// The scenario, unless an error kept a case from being made.
    pub scenario: Checked<Scenario>,
    pub first_instance: Option<Arc<Instance>>,
}

pub fn expand<'a>(
    checker: &mut Checker<'a>,
    statements: &SortedStatements<'a>,
    overrides: &Overrides,
    logs: &mut dyn Logs,
) -> Expansion {
    let variables = Variables::new(checker, &statements.variables, &overrides.variables);
    let outputs = check_outputs(checker, &statements.reports);

    let mut expander = Expander {
        statements,
        overrides,
        logs,
        first_instance: None,
        slack_budgets: SlackBudgets::default(),
        logged_arms: LoggedArms::default(),
        templates: Templates::default(),
        shared_text: None,
    };
    let mut cases = expander.all_cases(checker, &variables);
    if let Ok(cases) = &cases
        && let Some(error) = too_much_memory(cases, statements)
    {
        checker.report(error);
    }
    expander.slack_budgets.report(checker);
    if let Ok(cases) = &cases {
        check_early_runs(checker, cases);
    }
    if let Ok(cases) = &mut cases
        && !checker.has_errors()
    {
        expander.logged_arms.judge(checker, cases);
    }
    warn_of_unused(checker);

    let swept = checker.scope.swept.iter().map(|name| name.to_string());
    let scenario = cases.map(|cases| Scenario {
        title: statements.title(),
        swept: swept.collect(),
        cases,
        outputs,
    });
    Expansion {
        scenario,
        first_instance: expander.first_instance,
    }
}

/// What the cases share, and what is remembered from one to the next.
struct Expander<'a, 'e> {
    statements: &'e SortedStatements<'a>,
    overrides: &'e Overrides,
    logs: &'e mut dyn Logs,
    first_instance: Option<Arc<Instance>>,
    slack_budgets: SlackBudgets,
    logged_arms: LoggedArms,
    templates: Templates,
    /// A copy of the text, for the cases that draw to keep.
    shared_text: Option<Arc<str>>,
}

impl<'a> Expander<'a, '_> {
    fn all_cases(
        &mut self,
        checker: &mut Checker<'a>,
        variables: &Variables<'a>,
    ) -> Checked<Vec<Case>> {
        let steps_before = checker.steps_done();
        check_all((0..variables.cases).map(|case| {
            // The first case shows what each of the others will take. If that is too much, the
            // user should not have to wait to hear it.
            if case == 1 {
                let steps_per_case = checker.steps_done() - steps_before;
                let steps_to_come = steps_per_case * (variables.cases - 1);
                checker.require_room(steps_to_come, variables.first_sweep())?;
            }
            if !checker.is_worth_continuing() {
                return Err(Reported);
            }
            variables.enter_case(checker, case)?;
            self.one_case(checker, variables)
        }))
    }

    /// Every part is checked before any failure is passed on, so that the user sees all the errors.
    fn one_case(&mut self, checker: &mut Checker<'a>, variables: &Variables<'a>) -> Checked<Case> {
        let statements = self.statements;
        let horizon = check_horizon(checker, statements, self.overrides);
        let seed = check_seed(checker, statements, self.overrides);
        variables.enter_first_run(checker, seed.unwrap_or_default());
        let feedback = check_feedback(checker, statements);
        let arms = check_arms(
            checker,
            &statements.arms,
            statements.has_budget(),
            self.logs,
        );
        checker.scope.mean_costs = Some(arms.mean_costs());
        let budget = statements
            .budget()
            .and_then(|budget| check_budget(checker, budget, horizon));
        let settings = Settings::check(checker, statements, self.overrides, horizon, seed, &budget);
        let instance = check_instance(checker, budget, &arms, feedback, &settings);
        if let Ok(checked) = &instance {
            self.first_instance
                .get_or_insert_with(|| Arc::clone(&checked.instance));
            // Where money is drawn, a budget that binds in most runs may not in some.
            if !checked.budget.is_drawn && arms.drawn_costs.is_empty() {
                self.slack_budgets.add_case(checked, &checker.scope);
            }
        }

        let horizon = settings.horizon_or_longest();
        let policies = check_policies(checker, &statements.policies, horizon, &mut self.templates);
        if let Ok(checked) = &instance {
            check_requirements(checker, &policies.list, checked, horizon);
        }

        let declarations = Declarations::new(&arms, &policies);
        let regime = instance
            .as_ref()
            .ok()
            .map(|checked| checked.instance.prices.regime());
        let reports = check_reports(
            checker,
            &statements.reports,
            &declarations,
            &settings,
            regime,
        );
        if let (Ok(checked), Ok(reports)) = (&instance, &reports) {
            check_budgets_can_vary(checker, &statements.reports, reports, &checked.instance);
        }
        let expectations = check_conditions(checker, &statements.conditions, &declarations);

        let CheckedInstance {
            instance, budget, ..
        } = instance?;
        let first_run = FirstRun {
            budget: &budget,
            arms: &arms,
            feedback: feedback?,
            settings: &settings,
            policies: &policies,
        };
        let draws = self.draws(checker, variables, first_run)?;
        self.logged_arms.add_case(&arms);
        let parameters = checker.scope.case_values().map(|(_, value)| value.clone());
        Ok(Case {
            parameters: parameters.collect(),
            cost_spreads: of_logs(&instance, &arms, |priced| priced.cost_spread),
            evidence: of_logs(&instance, &arms, |priced| priced.evidence.clone()),
            hidden_bills: hidden_bills(checker, &instance, &arms),
            instance,
            confidence: None,
            draws,
            policies: policies.finish()?,
            horizon: settings.horizon?,
            runs: settings.runs?,
            seed: settings.seed?,
            checkpoints: settings.checkpoints?,
            reports: reports?,
            expectations: expectations?,
        })
    }

    /// There are none if the scenario draws nothing.
    fn draws(
        &mut self,
        checker: &mut Checker,
        variables: &Variables,
        first_run: FirstRun,
    ) -> Checked<Option<Draws>> {
        if !checker.draws.is_anything_drawn {
            return Ok(None);
        }
        let notes = checker.draws.notes.iter();
        let count = notes.map(|note| note.value.numbers().len()).sum();
        let is_budget_drawn = first_run.budget.is_drawn;
        let text = Arc::clone(self.shared_text.get_or_insert_with(|| checker.text.into()));
        let redraws = Redraws::new(checker, text, self.statements, variables, first_run)?;
        Ok(Some(Draws {
            drawer: Box::new(redraws),
            is_budget_drawn,
            count,
        }))
    }
}

/// For each arm, the `part` of what a log says of it.
fn of_logs<T>(
    instance: &Instance,
    arms: &CheckedArms,
    part: impl Fn(&PricedArm) -> Option<T>,
) -> PerArm<Option<T>> {
    let prices = &instance.prices;
    // No statement declares `idle`, which comes after all the others.
    let declared = |arm| arms.list.get(prices.declared_id(arm).0);
    prices
        .arms()
        .map(|arm| part(&declared(arm)?.priced))
        .collect()
}

/// The first cost that is the mean of bills that vary, if there is a budget that they could break.
fn hidden_bills(checker: &Checker, instance: &Instance, arms: &CheckedArms) -> Option<HiddenBills> {
    if *instance.prices.budget() == Budget::Unlimited {
        return None;
    }
    let varies = |spread: CostSpread| spread.lowest < spread.highest;
    let mut arms = arms.list.iter();
    let span = arms
        .find(|arm| arm.priced.cost_spread.is_some_and(varies))?
        .cost_span;
    let call = checker.spelling(span);
    let column = call.get(call.find('"')?..=call.rfind('"')?)?;
    Some(HiddenBills {
        span,
        column: column.into(),
    })
}
