//! `draw`, and the parts of a scenario that may depend on it.
//!
//! Nothing may differ from run to run unless it is checked through one of the functions here.

use std::sync::Arc;

use super::rewards::check_distribution;
use crate::catalogue::{DRAW, ParameterKind};
use crate::diagnostic::{Code, Diagnostic};
use crate::interpret::expression::{bind, drawn_length, evaluate, evaluate_in_domain};
use crate::interpret::state::{
    Checked, Checker, Drawing, DrawnValue, Evaluated, Reported, Value, Varies,
};
use crate::model::distribution::Distribution;
use crate::model::{Number, with_six_digits};
use crate::simulation::instance_stream;
use crate::syntax::{Callee, Expression};

/// The work of drawing one number, and of making it exact.
const STEPS_PER_DRAW: usize = 4;

/// A part of a scenario that may call `draw`. Each has a stream of its own.
#[derive(Clone, Copy)]
pub enum Owner<'n> {
    Let(&'n str),
    Budget,
    /// The cost of the arm that has this name.
    Cost(&'n str),
    Reward(&'n str),
}

impl<'n> Owner<'n> {
    fn words(self) -> [&'n str; 2] {
        match self {
            Self::Let(name) => ["let", name],
            Self::Budget => ["budget", ""],
            Self::Cost(arm) => ["cost", arm],
            Self::Reward(arm) => ["reward", arm],
        }
    }

    /// What messages and columns call the numbers that it draws.
    fn name_of_draws(self) -> String {
        match self {
            Self::Let(name) => name.into(),
            Self::Budget => "budget.draw".into(),
            Self::Cost(arm) => format!("{arm}.cost.draw"),
            Self::Reward(arm) => format!("{arm}.reward.draw"),
        }
    }
}

/// Checks a part that may use drawn names. Afterwards `has_varied` says whether it did.
pub fn with_drawn_names<'a, T>(
    checker: &mut Checker<'a>,
    check: impl FnOnce(&mut Checker<'a>) -> T,
) -> T {
    checker.draws.may_vary = true;
    checker.draws.has_varied = false;
    let checked = check(checker);
    checker.draws.may_vary = false;
    checker.draws.is_anything_drawn |= checker.draws.has_varied;
    checked
}

/// The same for a part that may also call `draw` itself.
pub fn with_draws<'a, T>(
    checker: &mut Checker<'a>,
    owner: Owner,
    check: impl FnOnce(&mut Checker<'a>) -> T,
) -> T {
    checker.drawing = Some(Drawing {
        stream: instance_stream(checker.draws.seed, checker.draws.run, owner.words()),
        evaluate: evaluate_draw,
    });
    let checked = with_drawn_names(checker, check);
    checker.drawing = None;

    let value = match std::mem::take(&mut checker.draws.own_numbers) {
        numbers if numbers.is_empty() => return checked,
        numbers if numbers.len() == 1 => Value::Number(numbers[0].clone()),
        numbers => Value::List(numbers.into()),
    };
    let name = owner.name_of_draws();
    checker.draws.notes.push(DrawnValue { name, value });
    checked
}

/// Gives a name the value of its `let`.
pub fn assign(checker: &mut Checker, name: &str, expression: &Expression) {
    let earlier_notes = checker.draws.notes.len();
    let evaluate = |checker: &mut Checker| evaluate(checker, expression);
    let value = with_draws(checker, Owner::Let(name), evaluate).map(|result| result.value);
    // What goes by the name must be the name's value, which may be more than a bare draw.
    if let Some(note) = checker.draws.notes.get_mut(earlier_notes)
        && let Ok(value) = &value
    {
        note.value = value.clone();
    }
    checker.scope.binding_mut(name).value = value;
}

fn evaluate_draw(checker: &mut Checker, callee: Callee) -> Checked<Evaluated<Value>> {
    let bound = bind(checker, callee, &DRAW);
    if !bound.is_complete {
        return Err(Reported);
    }
    let (_, source) = bound.arguments[0];
    let distribution = check_source(checker, source);
    let count = bound.arguments.get(1).map(|&(parameter, count)| {
        let ParameterKind::Number(domain) = parameter.kind else {
            unreachable!("a count is a number");
        };
        let number = evaluate_in_domain(checker, count, domain, "`count`")?;
        if number.varies.with_run {
            return Err(checker.report(drawn_length(count.span)));
        }
        Ok(number.map(|number| number.whole().expect("its domain has only whole numbers")))
    });
    let distribution = distribution?;
    let count: Option<Evaluated<usize>> = count.transpose()?;
    let how_many = count.map_or(1, |count| count.value);
    checker.spend(STEPS_PER_DRAW * how_many, callee.span)?;

    let stream = &mut checker.drawing.as_mut().expect("this part may draw").stream;
    let mut draw = || Number::Exact(with_six_digits(distribution.value.draw(stream)));
    let mut drawn = match count {
        Some(count) => count.map(|count| Value::List((0..count).map(|_| draw()).collect())),
        None => Evaluated::constant(Value::Number(draw())),
    };
    drawn.varies |= distribution.varies | Varies::WITH_RUN;
    // Each turn of a `for` has a stream of its own.
    drawn.varies |= Varies::WITH_LOOP;
    checker.draws.has_varied = true;
    if !checker.draws.takes_no_notes {
        let numbers = drawn.value.numbers();
        checker.draws.own_numbers.extend_from_slice(numbers);
    }
    Ok(drawn)
}

/// The distribution that a `draw` is from.
fn check_source(
    checker: &mut Checker,
    source: &Expression,
) -> Checked<Evaluated<Arc<dyn Distribution>>> {
    if let Some(known) = checker.draws.steady_sources.get(&source.span) {
        return Ok(known.clone());
    }
    let is_variable =
        |call: &Callee| call.arguments.is_empty() && checker.scope.binding(call.name).is_some();
    let Some(call) = source.callee().filter(|call| !is_variable(call)) else {
        return Err(checker.report(not_a_distribution(source)));
    };
    let distribution = check_distribution(checker, call)?;
    if !distribution.varies.with_run && !distribution.varies.with_loop {
        let known = distribution.clone();
        checker.draws.steady_sources.insert(source.span, known);
    }
    Ok(distribution)
}

fn not_a_distribution(source: &Expression) -> Diagnostic {
    let message = "`draw` needs a distribution to draw from";
    let help = "write one such as `uniform(0, 1)`; to pick from a list, write `discrete([2, 5, 9], weights = [1, 1, 1])`";
    Diagnostic::new(Code::WrongKind, source.span, message, help).labelled("not a distribution")
}
