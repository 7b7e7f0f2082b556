//! Gives values to the names of `let` and `sweep`, which may stand in any order.

use std::sync::Arc;

use super::definitions::{Definition, collect_definitions, dependency_order};
use super::draws::assign;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::{calls_draw, evaluate_list, takes_a_number};
use crate::interpret::state::{Checked, Checker, Value, Varies};
use crate::model::Number;
use crate::syntax::{Expression, Keyword, Name, Statement};
use crate::text::grouped;

const MAX_CASES: usize = 10_000;

/// The variables that change from case to case, or from run to run. All others have their values in the scope.
pub struct Variables<'a> {
    /// The sweeps, in source order.
    sweeps: Vec<Sweep<'a>>,
    /// The `let`s that depend on a sweep and on no draw, each after those that it needs.
    dependants: Vec<(&'a str, &'a Expression)>,
    /// The `let`s that depend on a draw, in the same order.
    pub drawn: Vec<(&'a str, &'a Expression)>,
    pub cases: usize,
}

struct Sweep<'a> {
    name: &'a Name,
    values: Checked<Arc<[Number]>>,
}

impl<'a> Variables<'a> {
    /// Declares every name, and works out the values that are the same in every case.
    pub fn new(
        checker: &mut Checker<'a>,
        statements: &[&'a Statement],
        overrides: &[(String, Value)],
    ) -> Self {
        let definitions = collect_definitions(checker, statements);
        let mut variables = Self {
            sweeps: Vec::new(),
            dependants: Vec::new(),
            drawn: Vec::new(),
            cases: 1,
        };
        for position in dependency_order(checker, &definitions) {
            let definition = &definitions[position];
            let replacement = overrides
                .iter()
                .rfind(|(name, _)| *name == definition.name.text)
                .map(|(_, value)| value);
            let mut varying_need = None;
            let mut varies = Varies::NEVER;
            for &need in &definition.needs {
                let name = definitions[need].name;
                let binding = checker.scope.binding_mut(&name.text);
                // The need counts as used even if an override replaces the value that names it.
                binding.is_used = true;
                varies |= binding.varies;
                if binding.varies.with_case {
                    varying_need.get_or_insert(name);
                }
            }
            if definition.is_sweep {
                variables.add_sweep(checker, definition, replacement, varying_need);
            } else {
                variables.add_let(checker, definition, replacement, varies);
            }
        }
        variables.sweeps.sort_by_key(|sweep| sweep.name.span);
        checker.scope.swept = variables
            .sweeps
            .iter()
            .map(|sweep| sweep.name.text.as_str())
            .collect();
        variables.count_cases(checker);
        variables
    }

    fn add_let(
        &mut self,
        checker: &mut Checker,
        definition: &Definition<'a>,
        replacement: Option<&Value>,
        mut varies: Varies,
    ) {
        let name = &definition.name.text;
        let binding = checker.scope.binding_mut(name);
        if let Some(replacement) = replacement {
            binding.value = Ok(replacement.clone());
            return;
        }
        let Ok(expression) = definition.expression else {
            return;
        };
        varies.with_run |= calls_draw(expression);
        binding.varies = varies;
        if varies.with_run {
            // A use that comes before the first draw is an error. With no value it would be silent.
            binding.value = Ok(Value::Number(0.into()));
            self.drawn.push((name, expression));
        } else if varies.with_case {
            self.dependants.push((name, expression));
        } else {
            assign(checker, name, expression);
        }
    }

    fn add_sweep(
        &mut self,
        checker: &mut Checker,
        definition: &Definition<'a>,
        replacement: Option<&Value>,
        varying_need: Option<&Name>,
    ) {
        let name = definition.name;
        let values = match replacement {
            Some(Value::Number(only)) => Ok([only.clone()].into()),
            Some(Value::List(values)) => Ok(Arc::clone(values)),
            None => sweep_values(checker, definition, varying_need),
        };
        checker.scope.binding_mut(&name.text).varies = Varies::WITH_CASE;
        self.sweeps.push(Sweep { name, values });
    }

    fn count_cases(&mut self, checker: &mut Checker) {
        for sweep in &mut self.sweeps {
            let Ok(values) = &sweep.values else {
                continue;
            };
            let cases = self.cases * values.len();
            if cases <= MAX_CASES {
                self.cases = cases;
                continue;
            }
            let message = format!(
                "the sweeps make {} cases, and the limit is {}",
                grouped(cases as u64),
                grouped(MAX_CASES as u64)
            );
            let help = "sweep over fewer values: several sweeps multiply";
            sweep.values = Err(checker.report(Diagnostic::limit(sweep.name.span, message, help)));
        }
    }

    /// Where the first sweep is declared. There is one whenever there are several cases.
    pub fn first_sweep(&self) -> Span {
        self.sweeps[0].name.span
    }

    /// Gives the swept names, and all that depends on them, their values in one case.
    pub fn enter_case(&self, checker: &mut Checker, case: usize) -> Checked<()> {
        checker.scope.mean_costs = None;
        // The case's number is read like a numeral, whose last digit belongs to the last sweep.
        let mut digits = case;
        for sweep in self.sweeps.iter().rev() {
            let Ok(values) = &sweep.values else {
                continue;
            };
            checker.spend(1, sweep.name.span)?;
            let value = Value::Number(values[digits % values.len()].clone());
            checker.scope.binding_mut(&sweep.name.text).value = Ok(value);
            digits /= values.len();
        }
        for &(name, expression) in &self.dependants {
            assign(checker, name, expression);
        }
        Ok(())
    }

    /// Gives the names that depend on a draw their values in the first run of the case.
    pub fn enter_first_run(&self, checker: &mut Checker, seed: u64) {
        checker.draws.begin(seed, 0);
        checker.draws.steady_sources.clear();
        for &(name, expression) in &self.drawn {
            assign(checker, name, expression);
        }
    }
}

fn sweep_values(
    checker: &mut Checker,
    definition: &Definition,
    varying_need: Option<&Name>,
) -> Checked<Arc<[Number]>> {
    let expression = definition.expression?;
    if let Some(need) = varying_need {
        let message = format!(
            "a sweep cannot depend on `{}`, which changes from case to case",
            need.text
        );
        let help = "sweep over a fixed list, and combine the two names in a `let`";
        let error = Diagnostic::new(Code::Cycle, expression.span, message, help)
            .labelled("not the same in every case")
            .also(need.span, "declared here");
        return Err(checker.report(error));
    }
    Ok(evaluate_list(checker, expression)?.value)
}

pub fn warn_of_unused(checker: &mut Checker) {
    // After an error, a name's use may be in a statement that was never checked.
    if checker.has_errors() {
        return;
    }
    for (name, span) in checker.scope.unused() {
        let help = match Keyword::named(name) {
            Some(keyword) if takes_a_number(keyword) => {
                let word = keyword.word();
                format!("a name sets nothing by itself: use it in the line `{word} {name}`")
            }
            _ => "use it where its value belongs, or remove the line".into(),
        };
        let warning = Diagnostic::new(Code::Unused, span, format!("`{name}` is never used"), help);
        checker.report(warning.labelled("declared here"));
    }
}
