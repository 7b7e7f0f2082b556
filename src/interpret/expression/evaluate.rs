//! Walks an expression, and works out as much of it as is known before a run.

use std::sync::Arc;

use super::arithmetic::{apply, apply_function};
use super::binding::bind;
use super::draw_mistakes::{
    distribution_for_number, draw_in_some_runs, draw_out_of_place, drawn_length,
    drawn_list_for_number, drawn_name_out_of_place,
};
use super::lists::{check_list_shape, item_at, range};
use super::unknown::{unknown_function, unknown_variable};
use super::vocabulary::Vocabulary;
use crate::catalogue::{self, About, FUNCTIONS, Function};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::formula::Operation;
use crate::interpret::state::{Checked, Checker, Evaluated, Reported, Value, Varies, check_all};
use crate::interpret::term::Term;
use crate::model::Number;
use crate::syntax::{self, Callee, Expression, ExpressionKind};

/// What an expression comes to. A list is always known at once, but a term may wait for a run.
enum TermOrList {
    Term(Term),
    List(Arc<[Number]>),
}

impl From<Value> for TermOrList {
    fn from(value: Value) -> Self {
        match value {
            Value::Number(number) => Self::Term(Term::Number(number)),
            Value::List(list) => Self::List(list),
        }
    }
}

/// The value of an expression that stands alone, as on the command line.
pub fn constant(text: &str) -> Result<Value, Box<Diagnostic>> {
    let expression = syntax::parse_expression(text)?;
    let evaluated = Checker::check_alone(text, |checker| evaluate(checker, &expression))?;
    Ok(evaluated.value)
}

pub fn evaluate(checker: &mut Checker, expression: &Expression) -> Checked<Evaluated<Value>> {
    let evaluated = Evaluator::new(checker, Vocabulary::Plain).term_or_list(expression)?;
    Ok(evaluated.map(|value| match value {
        TermOrList::Term(Term::Number(number)) => Value::Number(number),
        TermOrList::List(list) => Value::List(list),
        TermOrList::Term(_) => unreachable!("a plain expression has nothing to wait for"),
    }))
}

pub fn evaluate_number(
    checker: &mut Checker,
    expression: &Expression,
) -> Checked<Evaluated<Number>> {
    Evaluator::new(checker, Vocabulary::Plain).known_number(expression)
}

pub fn evaluate_list(
    checker: &mut Checker,
    expression: &Expression,
) -> Checked<Evaluated<Arc<[Number]>>> {
    Evaluator::new(checker, Vocabulary::Plain).list(expression)
}

/// Evaluates a formula or a side of a condition, as far as it can be before a run.
pub fn evaluate_term(
    checker: &mut Checker,
    expression: &Expression,
    vocabulary: Vocabulary,
) -> Checked<Evaluated<Term>> {
    Evaluator::new(checker, vocabulary).term(expression)
}

pub fn calls_draw(expression: &Expression) -> bool {
    let mut is_found = false;
    expression.each_part(&mut |part| {
        if let ExpressionKind::Call(call) = &part.kind {
            is_found |= catalogue::is_draw(&call.name.text);
        }
    });
    is_found
}

struct Evaluator<'e, 'a> {
    checker: &'e mut Checker<'a>,
    vocabulary: Vocabulary<'e>,
}

impl<'e, 'a> Evaluator<'e, 'a> {
    fn new(checker: &'e mut Checker<'a>, vocabulary: Vocabulary<'e>) -> Self {
        Self {
            checker,
            vocabulary,
        }
    }

    fn term_or_list(&mut self, expression: &Expression) -> Checked<Evaluated<TermOrList>> {
        let span = expression.span;
        self.checker.spend(1, span)?;
        match &expression.kind {
            ExpressionKind::Number(number) => {
                let term = Term::Number(number.clone());
                Ok(Evaluated::constant(TermOrList::Term(term)))
            }
            ExpressionKind::Name(name) => self.name(name, expression),
            ExpressionKind::Call(call) => self.call(call.callee()),
            ExpressionKind::List(items) => {
                check_list_shape(self.checker, items, span)?;
                let items = self.known_numbers(items)?;
                Ok(items.map(|items| TermOrList::List(items.into())))
            }
            ExpressionKind::Range { from, to, step } => {
                let ends = [&**from, &**to];
                let parts = self.known_numbers(ends.into_iter().chain(step.as_deref()))?;
                if parts.varies.with_run {
                    return Err(self.checker.report(drawn_length(span)));
                }
                Ok(range(self.checker, parts, span)?.map(TermOrList::List))
            }
            ExpressionKind::Index { list, position } => {
                let position_span = position.span;
                let list = self.list(list);
                let position = self.known_number(position);
                let item = item_at(self.checker, list?, position?, position_span)?;
                Ok(item.map(|item| TermOrList::Term(Term::Number(item))))
            }
            ExpressionKind::Apply(operation, operands) => {
                let operands = check_all(operands.iter().map(|operand| self.term(operand)))?;
                let result = apply(self.checker, *operation, Evaluated::join(operands), span)?;
                Ok(result.map(TermOrList::Term))
            }
        }
    }

    fn term(&mut self, expression: &Expression) -> Checked<Evaluated<Term>> {
        let Evaluated { value, varies } = self.term_or_list(expression)?;
        match value {
            TermOrList::Term(term) => Ok(Evaluated::new(term, varies)),
            TermOrList::List(_) if varies.with_run => {
                Err(self.checker.report(drawn_list_for_number(expression.span)))
            }
            TermOrList::List(_) => Err(self.checker.report(list_for_number(expression.span))),
        }
    }

    fn list(&mut self, expression: &Expression) -> Checked<Evaluated<Arc<[Number]>>> {
        let Evaluated { value, varies } = self.term_or_list(expression)?;
        match value {
            TermOrList::List(list) => Ok(Evaluated::new(list, varies)),
            TermOrList::Term(_) => Err(self.checker.report(number_for_list(expression.span))),
        }
    }

    /// A number that cannot wait for a run, such as an item of a list or a position in one.
    fn known_number(&mut self, expression: &Expression) -> Checked<Evaluated<Number>> {
        let Evaluated { value, varies } = self.term(expression)?;
        match value {
            Term::Number(number) => Ok(Evaluated::new(number, varies)),
            _ => Err(self.checker.report(known_too_late(expression.span))),
        }
    }

    fn known_numbers<'t>(
        &mut self,
        expressions: impl IntoIterator<Item = &'t Expression>,
    ) -> Checked<Evaluated<Vec<Number>>> {
        let numbers = expressions.into_iter().map(|item| self.known_number(item));
        Ok(Evaluated::join(check_all(numbers)?))
    }

    fn name(&mut self, name: &str, expression: &Expression) -> Checked<Evaluated<TermOrList>> {
        let span = expression.span;
        if let Some(value) = self.checker.scope.read(name) {
            if let Some(provider) = self.vocabulary.provider_of(name) {
                let clash = name_clash(self.checker, name, provider, span);
                return Err(self.checker.report(clash));
            }
            let value = value?;
            if value.varies.with_run {
                if !self.checker.draws.may_vary {
                    let error = drawn_name_out_of_place(self.checker, name, span);
                    return Err(self.checker.report(error));
                }
                self.checker.draws.has_varied = true;
            }
            return Ok(value.map(TermOrList::from));
        }
        let term = if let Some(variable) = self.vocabulary.formula_variable(name) {
            Term::Variable(variable)
        } else if let Some(measures) = self.vocabulary.measures_with(name) {
            let callee = expression.callee().expect("a name counts as a call");
            Term::Measure(measures.check_measure(self.checker, callee)?)
        } else {
            let unknown = unknown_variable(self.checker, name, span, self.vocabulary);
            return Err(self.checker.report(unknown));
        };
        Ok(Evaluated::constant(TermOrList::Term(term)))
    }

    fn draw(&mut self, callee: Callee) -> Checked<Evaluated<TermOrList>> {
        if let Vocabulary::Formula { kind, check_draw } = self.vocabulary {
            return Ok(check_draw(self.checker, callee, kind)?.map(TermOrList::Term));
        }
        let Some(drawing) = &self.checker.drawing else {
            let error = draw_out_of_place(self.checker, callee.span);
            return Err(self.checker.report(error));
        };
        let drawn = (drawing.evaluate)(self.checker, callee)?;
        Ok(drawn.map(TermOrList::from))
    }

    fn call(&mut self, callee: Callee) -> Checked<Evaluated<TermOrList>> {
        if let Some(function) = catalogue::find(FUNCTIONS, callee.name) {
            let term = match function.meaning {
                Function::Draw => return self.draw(callee),
                Function::Apply(Operation::If) => self.choose(callee, &function.about),
                Function::Apply(operation) => self.function(callee, &function.about, operation),
            };
            return Ok(term?.map(TermOrList::Term));
        }
        if let Some(measures) = self.vocabulary.measures_with(callee.name) {
            let measure = measures.check_measure(self.checker, callee)?;
            return Ok(Evaluated::constant(TermOrList::Term(Term::Measure(
                measure,
            ))));
        }
        let unknown = distribution_for_number(self.checker, callee)
            .unwrap_or_else(|| unknown_function(&self.checker.scope, callee, self.vocabulary));
        Err(self.checker.report(unknown))
    }

    fn function(
        &mut self,
        callee: Callee,
        about: &'static About,
        operation: Operation,
    ) -> Checked<Evaluated<Term>> {
        let bound = bind(self.checker, callee, about);
        let mut operands = Evaluated::constant(Vec::new());
        check_all(bound.arguments.iter().map(|&(parameter, argument)| {
            self.add_operands(argument, parameter.takes_many(), &mut operands)
        }))?;
        if !bound.is_complete {
            return Err(Reported);
        }
        apply_function(self.checker, operation, operands, callee.span)
    }

    /// An `if`. Where its condition is known, the branch that it does not take needs no value.
    fn choose(&mut self, callee: Callee, about: &'static About) -> Checked<Evaluated<Term>> {
        let bound = bind(self.checker, callee, about);
        let (&[(_, condition), (_, x), (_, y)], true) = (&bound.arguments[..], bound.is_complete)
        else {
            return Err(Reported);
        };
        let condition = self.term(condition)?;
        let Term::Number(truth) = &condition.value else {
            let operands = check_all([Ok(condition), self.term(x), self.term(y)])?;
            let operands = Evaluated::join(operands);
            return Ok(operands.map(|operands| Term::Apply(Operation::If, operands)));
        };
        if condition.varies.with_run && (self.draws_for_run(x) || self.draws_for_run(y)) {
            return Err(self.checker.report(draw_in_some_runs(callee.span)));
        }
        let (taken, passed_over) = if *truth == 1.into() { (x, y) } else { (y, x) };
        let passed_over_varies = self.pass_over(passed_over);
        let mut result = self.term(taken)?;
        result.varies |= condition.varies | passed_over_varies;
        Ok(result)
    }

    /// Whether the expression calls `draw` for the instance. In a formula it draws for a decision.
    fn draws_for_run(&self, expression: &Expression) -> bool {
        !matches!(self.vocabulary, Vocabulary::Formula { .. }) && calls_draw(expression)
    }

    /// Reads the names of a branch that an `if` does not take, since another case may take it. If
    /// it is drawn there, it counts as drawn here, so that all the cases are reported alike.
    fn pass_over(&mut self, branch: &Expression) -> Varies {
        let mut is_drawn = self.draws_for_run(branch);
        branch.each_name(&mut |name| {
            let value = self.checker.scope.read(name);
            is_drawn |= matches!(value, Some(Ok(value)) if value.varies.with_run);
        });
        if !is_drawn || !self.checker.draws.may_vary {
            return Varies::NEVER;
        }
        self.checker.draws.has_varied = true;
        Varies::WITH_RUN
    }

    /// Adds an argument to a function's operands. Where a list is allowed, each item is an operand.
    fn add_operands(
        &mut self,
        argument: &Expression,
        allows_list: bool,
        operands: &mut Evaluated<Vec<Term>>,
    ) -> Checked<()> {
        let Evaluated { value, varies } = self.term_or_list(argument)?;
        operands.varies |= varies;
        match value {
            TermOrList::Term(term) => operands.value.push(term),
            TermOrList::List(list) if allows_list => {
                self.checker.spend(list.len(), argument.span)?;
                let items = list.iter().cloned().map(Term::Number);
                operands.value.extend(items);
            }
            TermOrList::List(_) => return Err(self.checker.report(list_for_number(argument.span))),
        }
        Ok(())
    }
}

fn list_for_number(span: Span) -> Diagnostic {
    let message = "this is a list, but a number is needed";
    let help =
        "to try each item, write `sweep x in LIST` and use `x` here; to pick one, write `LIST[1]`";
    Diagnostic::new(Code::WrongKind, span, message, help).labelled("a list")
}

fn number_for_list(span: Span) -> Diagnostic {
    let message = "this is a number, but a list is needed";
    let help = "write a list such as `[1, 2, 5]`, or a range such as `1..10`";
    Diagnostic::new(Code::WrongKind, span, message, help).labelled("a number")
}

fn known_too_late(span: Span) -> Diagnostic {
    let message = "a list's items and positions must be known before the simulation";
    let help = "use numbers and `let` names here";
    Diagnostic::new(Code::WrongKind, span, message, help).labelled("known only later")
}

fn name_clash(checker: &Checker, name: &str, provider: &str, span: Span) -> Diagnostic {
    let message = format!("`{name}` is both your own name and one that {provider} provides");
    let help = format!("rename your own, say to `my_{name}`");
    let clash = Diagnostic::new(Code::AmbiguousName, span, message, help).labelled("which one?");
    match checker.scope.binding(name) {
        Some(binding) => clash.also(binding.span, "yours is declared here"),
        None => clash,
    }
}
