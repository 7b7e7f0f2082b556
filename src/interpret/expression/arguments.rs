//! Gives each argument of a call the kind of value that its parameter asks for.

use super::binding::bind;
use super::column::check_column;
use super::domain::{evaluate_in_domain, evaluate_list_in_domain};
use super::formula::check_formula;
use super::unknown::takes_a_number;
use crate::catalogue::{
    self, About, ArgumentError, ArgumentValue, Arguments, Domain, METRICS, Parameter, ParameterKind,
};
use crate::diagnostic::{Code, Diagnostic, Span, choices, quoted};
use crate::interpret::state::{Checked, Checker, Evaluated, Reported, Varies, check_all};
use crate::simulation::MAX_RUNS;
use crate::syntax::{Argument, Callee, Expression, ExpressionKind, Keyword};
use crate::text::shortened;

/// Each case keeps its own copy of a text, so a long one counts as work.
const BYTES_PER_STEP: usize = 16;

/// Finds the arms and policies that arguments name. Each is given as its position among those that
/// the case declares.
pub trait References {
    fn find_arm(&self, checker: &mut Checker, name: &Expression) -> Checked<usize>;
    fn find_policy(&self, checker: &mut Checker, name: &Expression) -> Checked<usize>;
}

/// A call whose arguments each suit their parameter.
pub struct CheckedCall {
    /// The written arguments come first, and then the defaults.
    pub arguments: Arguments,
    /// The parameter and the place of each argument that is written in the call.
    pub written: Vec<(&'static Parameter, Span)>,
    pub varies: Varies,
    span: Span,
}

impl CheckedCall {
    /// Where the argument for `parameter` is written. For one that is left out, it is the call.
    pub fn span_of(&self, parameter: &str) -> Span {
        match self
            .written
            .iter()
            .find(|(other, _)| other.name == parameter)
        {
            Some(&(_, span)) => span,
            None => self.span,
        }
    }

    /// Reports what a built-in found wrong with these arguments.
    pub fn report(&self, checker: &mut Checker, error: ArgumentError) -> Reported {
        let span = self.span_of(error.parameter);
        let diagnostic = Diagnostic::new(error.code, span, error.message, error.help);
        checker.report_varying(diagnostic.labelled("here"), self.varies)
    }
}

/// Checks a call of a built-in that takes no arm and no policy.
pub fn check_call(
    checker: &mut Checker,
    callee: Callee,
    about: &'static About,
) -> Checked<CheckedCall> {
    check_call_with_references(checker, callee, about, &NoReferences)
}

struct NoReferences;

impl References for NoReferences {
    fn find_arm(&self, _: &mut Checker, _: &Expression) -> Checked<usize> {
        unreachable!("only reports and conditions name an arm")
    }

    fn find_policy(&self, _: &mut Checker, _: &Expression) -> Checked<usize> {
        unreachable!("only reports and conditions name a policy")
    }
}

pub fn check_call_with_references(
    checker: &mut Checker,
    callee: Callee,
    about: &'static About,
    references: &dyn References,
) -> Checked<CheckedCall> {
    let bound = bind(checker, callee, about);
    if let Some(error) = swapped_arguments(checker, callee, about) {
        return Err(checker.report(error));
    }
    let mut call = CheckedCall {
        arguments: Arguments::default(),
        written: Vec::with_capacity(bound.arguments.len()),
        varies: Varies::NEVER,
        span: callee.span,
    };
    check_all(bound.arguments.iter().map(|&(parameter, expression)| {
        let argument = check_argument(checker, parameter, expression, references)?;
        call.arguments.push(parameter, argument.value);
        call.written.push((parameter, expression.span));
        call.varies |= argument.varies;
        Ok(())
    }))?;
    if !bound.is_complete {
        return Err(Reported);
    }
    call.arguments.add_defaults(about.parameters);
    Ok(call)
}

/// `binomial(0.5, 10)` is one mistake, though both of its numbers are out of range.
fn swapped_arguments(checker: &Checker, callee: Callee, about: &About) -> Option<Diagnostic> {
    let ([first, second], [left, right]) = (about.parameters, callee.arguments) else {
        return None;
    };
    let is_swapped = !literal_suits(left, first)?
        && literal_suits(right, first)?
        && literal_suits(left, second)?;
    if !is_swapped {
        return None;
    }
    let in_order = format!(
        "{}, {}",
        checker.spelling(right.value.span),
        checker.spelling(left.value.span)
    );
    let message = format!(
        "`{}` takes `{}` first, and then `{}`",
        about.name, first.name, second.name
    );
    let help = format!("write `{}({})`", about.name, shortened(&in_order, 60));
    let span = left.value.span.to(right.value.span);
    let error = Diagnostic::new(Code::OutOfRange, span, message, help);
    Some(error.labelled("in the wrong order").replaced_by(in_order))
}

/// Whether the argument suits the parameter, if it is a plain number without a name.
fn literal_suits(argument: &Argument, parameter: &Parameter) -> Option<bool> {
    match (&argument.parameter, &argument.value.kind, parameter.kind) {
        (None, ExpressionKind::Number(number), ParameterKind::Number(domain)) => {
            Some(domain.unmet_by(number).is_none())
        }
        _ => None,
    }
}

fn check_argument(
    checker: &mut Checker,
    parameter: &Parameter,
    expression: &Expression,
    references: &dyn References,
) -> Checked<Evaluated<ArgumentValue>> {
    let value = match parameter.kind {
        ParameterKind::Number(domain) => return number(checker, parameter, expression, domain),
        ParameterKind::List(domain) => {
            let list = evaluate_list_in_domain(checker, expression, domain, parameter.name)?;
            return Ok(list.map(ArgumentValue::List));
        }
        ParameterKind::Formula(kind) => return check_formula(checker, parameter, expression, kind),
        ParameterKind::Run(_) if !is_bare_word(checker, expression) => {
            return number(checker, parameter, expression, Domain::Whole(1, MAX_RUNS));
        }
        ParameterKind::Run(words) | ParameterKind::Word(words) => {
            one_of_words(checker, parameter, expression, words)?
        }
        ParameterKind::Distribution => unreachable!("`draw` checks its own arguments"),
        ParameterKind::Metric => metric_or_word(checker, expression, &[])?,
        ParameterKind::MetricOr(words) => metric_or_word(checker, expression, words)?,
        ParameterKind::Text => text(checker, parameter, expression)?,
        ParameterKind::SweptName => swept_name(checker, expression)?,
        ParameterKind::Policy => {
            ArgumentValue::Position(references.find_policy(checker, expression)?)
        }
        ParameterKind::Arm => ArgumentValue::Position(references.find_arm(checker, expression)?),
        ParameterKind::Column {
            functions,
            may_be_negated,
        } => ArgumentValue::Column(check_column(
            checker,
            expression,
            functions,
            may_be_negated,
        )?),
    };
    Ok(Evaluated::constant(value))
}

fn number(
    checker: &mut Checker,
    parameter: &Parameter,
    expression: &Expression,
    domain: Domain,
) -> Checked<Evaluated<ArgumentValue>> {
    let what = format_args!("`{}`", parameter.name);
    let number = evaluate_in_domain(checker, expression, domain, what)?;
    Ok(number.map(ArgumentValue::Number))
}

/// Whether the expression is a name, and not that of a variable.
fn is_bare_word(checker: &Checker, expression: &Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::Name(name) if checker.scope.binding(name).is_none())
}

/// The text of an argument that should be one word.
fn word_of<'w>(checker: &Checker<'w>, expression: &'w Expression) -> &'w str {
    match &expression.kind {
        ExpressionKind::Name(word) => word,
        _ => checker.spelling(expression.span),
    }
}

fn find_word(words: &[&'static str], word: &str) -> Option<ArgumentValue> {
    let found = words
        .iter()
        .find(|known| known.eq_ignore_ascii_case(word))?;
    Some(ArgumentValue::Word(found))
}

fn one_of_words(
    checker: &mut Checker,
    parameter: &Parameter,
    expression: &Expression,
    words: &[&'static str],
) -> Checked<ArgumentValue> {
    let word = word_of(checker, expression);
    if let Some(found) = find_word(words, word) {
        return Ok(found);
    }
    let error = unknown_word(word, expression.span, parameter.name, words);
    Err(checker.report(error))
}

fn metric_or_word(
    checker: &mut Checker,
    expression: &Expression,
    words: &[&'static str],
) -> Checked<ArgumentValue> {
    let word = word_of(checker, expression);
    if let Some(metric) = catalogue::find(METRICS, word) {
        return Ok(ArgumentValue::Metric(metric.meaning));
    }
    if let Some(found) = find_word(words, word) {
        return Ok(found);
    }
    let mut known: Vec<&str> = catalogue::names(METRICS).collect();
    known.extend(words);
    let error = unknown_word(word, expression.span, "metric", &known);
    Err(checker.report(error))
}

/// A bare word is refused, since it could be taken for the value of a variable.
fn text(
    checker: &mut Checker,
    parameter: &Parameter,
    expression: &Expression,
) -> Checked<ArgumentValue> {
    let spelling = checker.spelling(expression.span);
    if let ExpressionKind::Name(text) = &expression.kind
        && spelling.contains('"')
    {
        checker.spend(text.len() / BYTES_PER_STEP, expression.span)?;
        return Ok(ArgumentValue::Text(text.clone()));
    }
    let in_quotes = quoted(spelling);
    let message = format!("`{}` takes text in quotes", parameter.name);
    let help = format!("write `{}`", shortened(&in_quotes, 60));
    let error = Diagnostic::new(Code::WrongKind, expression.span, message, help);
    Err(checker.report(error.labelled("not in quotes").replaced_by(in_quotes)))
}

fn swept_name(checker: &mut Checker, expression: &Expression) -> Checked<ArgumentValue> {
    checker.spend(checker.scope.swept.len(), expression.span)?;
    let word = word_of(checker, expression);
    let swept = &checker.scope.swept;
    if let Some(position) = swept.iter().position(|name| *name == word) {
        return Ok(ArgumentValue::Position(position));
    }
    let mut error = unknown_word(word, expression.span, "sweep", swept);
    if checker.scope.binding(word).is_some() {
        let shown = shortened(word, 40);
        let help = format!(
            "`{shown}` has just one value: in place of its `let`, write `sweep {shown} in [1, 2, 3]`"
        );
        error = error.with_help(help);
    } else if Keyword::named(word).is_some_and(takes_a_number) {
        let values = match Keyword::named(word) {
            Some(Keyword::Horizon | Keyword::Runs) => "[100, 1_000, 10_000]",
            _ => "3..9",
        };
        let help = format!(
            "`{word}` is a statement: write `sweep x in {values}` and `{word} x`, and plot `against = x`"
        );
        error = error.with_help(help);
    } else if swept.is_empty() {
        error.help = "declare one, as in `sweep b in 3..9`, and use it, as in `budget b`".into();
    }
    Err(checker.report(error))
}

/// Like [`Diagnostic::unknown`], but it also takes `reward` for a short form of `average_reward`.
fn unknown_word(word: &str, span: Span, noun: &str, known: &[&str]) -> Diagnostic {
    let unknown = Diagnostic::unknown(Code::UnknownName, span, noun, word, known.iter().copied());
    let ending = format!("_{word}");
    let longer_names: Vec<&&str> = known
        .iter()
        .filter(|name| name.ends_with(&ending))
        .collect();
    if unknown.fix.is_some() || longer_names.is_empty() {
        return unknown;
    }
    unknown.with_help(format!("did you mean {}?", choices(longer_names)))
}
