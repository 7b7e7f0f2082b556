//! A policy's formula, and the draws in it.

use super::binding::bind;
use super::domain::{check_domain, evaluate_list_in_domain};
use super::evaluate::evaluate_term;
use super::unknown::find_built_in;
use super::vocabulary::Vocabulary;
use crate::catalogue::{
    About, ArgumentValue, Arguments, DISTRIBUTIONS, FormulaKind, Group, Parameter, ParameterKind,
};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::formula::{Sampler, Source};
use crate::interpret::state::{Checked, Checker, Evaluated, Reported, Varies, check_all};
use crate::interpret::term::{Draw, Term};
use crate::model::Number;
use crate::syntax::{Callee, Expression};
use crate::text::grouped;

/// Each operation of a formula needs memory for a whole batch of arms.
const MAX_FORMULA_SIZE: usize = 2_000;

pub fn check_formula(
    checker: &mut Checker,
    parameter: &Parameter,
    expression: &Expression,
    kind: &'static FormulaKind,
) -> Checked<Evaluated<ArgumentValue>> {
    let Evaluated { value, varies } = evaluate_term(checker, expression, vocabulary(kind))?;
    if let (Term::Number(number), Some(domain)) = (&value, kind.domain) {
        let what = format!("`{}`", parameter.name);
        check_domain(checker, number, varies, domain, &what, expression.span)?;
        let number = ArgumentValue::Number(number.clone());
        return Ok(Evaluated::new(number, varies));
    }
    if value.size() > MAX_FORMULA_SIZE {
        let message = format!(
            "the formula has more than the limit of {} operations",
            grouped(MAX_FORMULA_SIZE as u64)
        );
        let error = Diagnostic::limit(expression.span, message, "use a shorter formula");
        return Err(checker.report(error));
    }
    let formula = ArgumentValue::Formula {
        formula: value.compile(),
        text: value.to_string(),
    };
    Ok(Evaluated::new(formula, varies))
}

fn vocabulary(kind: &'static FormulaKind) -> Vocabulary<'static> {
    Vocabulary::Formula { kind, check_draw }
}

/// An argument of the distribution in a `draw`.
struct DrawArgument {
    parameter: &'static Parameter,
    span: Span,
    /// A list has no term.
    term: Option<Term>,
    /// The value, if it is known before the run.
    known: Option<ArgumentValue>,
    text: String,
}

fn check_draw(
    checker: &mut Checker,
    draw: Callee,
    kind: &'static FormulaKind,
) -> Checked<Evaluated<Term>> {
    let callee = distribution_of(draw, kind).map_err(|error| checker.report(*error))?;
    let entry = find_built_in(checker, DISTRIBUTIONS, Group::Distribution, callee)?;
    let bound = bind(checker, callee, &entry.about);
    let written = bound.arguments.iter();
    let arguments = check_all(
        written.map(|&(parameter, value)| check_argument(checker, parameter, value, kind)),
    )?;
    if !bound.is_complete {
        return Err(Reported);
    }
    let Evaluated {
        value: arguments,
        varies,
    } = Evaluated::join(arguments);
    let text = call_text(&entry.about, &arguments);

    let Some(known) = all_known(&arguments) else {
        let source = Source::Varying(sampler_for(&entry.about, &arguments));
        let terms = arguments.into_iter().filter_map(|argument| argument.term);
        return Ok(draw_term(source, terms.collect(), text, varies));
    };
    let distribution = (entry.meaning)(&known).map_err(|error| {
        let is_blamed = |argument: &&DrawArgument| argument.parameter.name == error.parameter;
        let blamed = arguments.iter().find(is_blamed);
        let span = blamed.map_or(callee.span, |argument| argument.span);
        let diagnostic = Diagnostic::new(error.code, span, error.message, error.help);
        checker.report_varying(diagnostic.labelled("here"), varies)
    })?;
    let source = Source::Known(distribution);
    Ok(draw_term(source, Vec::new(), text, varies))
}

fn draw_term(
    source: Source,
    parameters: Vec<Term>,
    text: String,
    varies: Varies,
) -> Evaluated<Term> {
    let draw = Draw {
        source,
        parameters,
        text,
    };
    Evaluated::new(Term::Draw(Box::new(draw)), varies)
}

/// The call of a distribution that is the one argument of `draw`.
fn distribution_of<'a>(
    draw: Callee<'a>,
    kind: &FormulaKind,
) -> Result<Callee<'a>, Box<Diagnostic>> {
    if !kind.may_draw {
        let message = "a schedule is the same in every run, so it cannot draw";
        let help = "write it with `m` and numbers alone, as in `m^2`";
        let error = Diagnostic::new(Code::WrongKind, draw.span, message, help);
        return Err(error.labelled("random").into());
    }
    if let [only] = draw.arguments
        && let Some(callee) = only.value.callee()
    {
        return Ok(callee);
    }
    let message = "in a formula, `draw` takes one distribution and gives one number";
    let help = "write it as in `draw(normal(mean, variance = 1 / pulls))`";
    let error = Diagnostic::new(Code::WrongKind, draw.span, message, help);
    Err(error.labelled("here").into())
}

fn check_argument(
    checker: &mut Checker,
    parameter: &'static Parameter,
    expression: &Expression,
    kind: &'static FormulaKind,
) -> Checked<Evaluated<DrawArgument>> {
    let span = expression.span;
    match parameter.kind {
        ParameterKind::Number(domain) => {
            let term = evaluate_term(checker, expression, vocabulary(kind))?;
            let mut known = None;
            if let Term::Number(number) = &term.value {
                let what = format!("`{}`", parameter.name);
                check_domain(checker, number, term.varies, domain, &what, span)?;
                known = Some(ArgumentValue::Number(number.clone()));
            }
            Ok(term.map(|term| DrawArgument {
                parameter,
                span,
                text: term.to_string(),
                term: Some(term),
                known,
            }))
        }
        ParameterKind::List(domain) => {
            let list = evaluate_list_in_domain(checker, expression, domain, parameter.name)?;
            let items: Vec<String> = list.value.iter().map(Number::to_string).collect();
            Ok(list.map(|list| DrawArgument {
                parameter,
                span,
                term: None,
                known: Some(ArgumentValue::List(list)),
                text: format!("[{}]", items.join(", ")),
            }))
        }
        _ => unreachable!("a distribution takes only numbers and lists"),
    }
}

fn all_known(arguments: &[DrawArgument]) -> Option<Arguments> {
    let mut known = Arguments::default();
    for argument in arguments {
        known.push(argument.parameter, argument.known.clone()?);
    }
    Some(known)
}

fn sampler_for(distribution: &About, arguments: &[DrawArgument]) -> Sampler {
    let given: Vec<&str> = arguments.iter().map(|one| one.parameter.name).collect();
    let is_meant = |sampler: &Sampler| sampler.names() == (distribution.name, &given[..]);
    let sampler = Sampler::ALL.into_iter().find(is_meant);
    sampler.expect("each distribution that takes numbers has a sampler")
}

fn call_text(distribution: &About, arguments: &[DrawArgument]) -> String {
    let mut texts = Vec::new();
    for DrawArgument {
        parameter, text, ..
    } in arguments
    {
        if parameter.must_be_named {
            texts.push(format!("{}={text}", parameter.name));
        } else {
            texts.push(text.clone());
        }
    }
    format!("{}({})", distribution.name, texts.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_number_that_a_distribution_takes_has_a_sampler() {
        for About {
            name, parameters, ..
        } in Group::Distribution.members()
        {
            for parameter in *parameters {
                let has_sampler = Sampler::ALL.iter().any(|sampler| {
                    let (distribution, parameters) = sampler.names();
                    distribution == *name && parameters.contains(&parameter.name)
                });
                let is_number = matches!(parameter.kind, ParameterKind::Number(_));
                assert_eq!(has_sampler, is_number, "`{}` of `{name}`", parameter.name);
            }
        }
    }
}
