//! The values of expressions.

use std::sync::Arc;

use super::scope::{Checked, Reported, Scope, Value, every};
use super::term::Term;
use crate::catalogue::{self, Domain, FORMULA_VARIABLES, FUNCTIONS, Group, MEASURES, METRICS, Need};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::formula::{Operation, Variable};
use crate::model::{Number, NumberFault};
use crate::syntax::{self, Callee, Expression, ExpressionKind, Keyword, MAX_DEPTH, MAX_LIST_ITEMS};
use crate::text::{grouped, shortened};

/// Which names an expression may use besides the user's own.
#[derive(Clone, Copy)]
pub enum Place {
    Plain,
    Formula(&'static [Variable]),
    Condition,
}

enum Partial {
    Term(Term),
    List(Arc<[Number]>),
}

/// The value of an expression that stands alone and names no variable.
pub fn constant(text: &str) -> Result<Value, Box<Diagnostic>> {
    let expression = syntax::parse_expression(text)?;
    let mut scope = Scope::new(text, Vec::new());
    scope.value(&expression).map_err(|Reported| scope.finish().remove(0).into())
}

impl Scope<'_> {
    pub fn value(&mut self, expression: &Expression) -> Checked<Value> {
        Ok(match self.partial(expression, Place::Plain)? {
            Partial::Term(Term::Number(number)) => Value::Number(number),
            Partial::List(list) => Value::List(list),
            Partial::Term(_) => unreachable!("a plain expression has nothing to wait for"),
        })
    }

    pub fn number(&mut self, expression: &Expression) -> Checked<Number> {
        match self.value(expression)? {
            Value::Number(number) => Ok(number),
            Value::List(_) => self.list_for_number(expression.span),
        }
    }

    /// `what` names the number in a message.
    pub fn number_in(&mut self, domain: Domain, what: &str, expression: &Expression) -> Checked<Number> {
        let number = self.number(expression)?;
        self.check_domain(domain, what, &number, expression.span).map(|()| number)
    }

    pub fn check_domain(&mut self, domain: Domain, what: &str, number: &Number, span: Span) -> Checked<()> {
        if let Some(limit) = domain.limit_passed_by(number) {
            let message = format!("{what} is above the limit of {}", grouped(limit));
            return self.fail(Diagnostic::limit(span, message, "use a smaller number"));
        }
        let Some(rule) = domain.unmet_by(number) else { return Ok(()) };
        let unmet = |help: String| {
            Diagnostic::new(
                Code::OutOfRange,
                span,
                format!("{what} must be {rule}, but it is {number}"),
                help,
            )
            .labelled("out of range")
        };
        self.fail(match (domain, number.over(&100.into())) {
            (Domain::Probability, Ok(share)) if *number > 1.into() && share <= 1.into() => {
                unmet(format!("for {number}%, write `{share}`")).replaced_by(share.to_string())
            }
            (Domain::Whole(least, _), _) if *number > least.into() => {
                unmet("use a whole number; `round(x)` gives one".into())
            }
            _ => unmet(format!("use a value that is {rule}")),
        })
    }

    pub fn list(&mut self, expression: &Expression) -> Checked<Arc<[Number]>> {
        self.list_at(expression, Place::Plain)
    }

    fn list_at(&mut self, expression: &Expression, place: Place) -> Checked<Arc<[Number]>> {
        match self.partial(expression, place)? {
            Partial::List(list) => Ok(list),
            Partial::Term(_) => {
                let (message, help) = (
                    "this is a number, but a list is needed",
                    "write a list such as `[1, 2, 5]`, or a range such as `1..10`",
                );
                self.fail(
                    Diagnostic::new(Code::WrongKind, expression.span, message, help).labelled("a number"),
                )
            }
        }
    }

    pub fn term(&mut self, expression: &Expression, place: Place) -> Checked<Term> {
        match self.partial(expression, place)? {
            Partial::Term(term) => Ok(term),
            Partial::List(_) => self.list_for_number(expression.span),
        }
    }

    fn list_for_number<T>(&mut self, span: Span) -> Checked<T> {
        let help = "pick one item, as in `list[1]`, or go through them with `for` or `sweep`";
        self.fail(
            Diagnostic::new(Code::WrongKind, span, "this is a list, but a number is needed", help)
                .labelled("a list"),
        )
    }

    /// A number that cannot wait for a run: an item of a list, or a position in one.
    fn fixed(&mut self, expression: &Expression, place: Place) -> Checked<Number> {
        if let Term::Number(number) = self.term(expression, place)? {
            return Ok(number);
        }
        let message = "a list's items and positions must be known before the simulation";
        self.fail(
            Diagnostic::new(Code::WrongKind, expression.span, message, "use numbers and `let` names here")
                .labelled("known only later"),
        )
    }

    fn partial(&mut self, expression: &Expression, place: Place) -> Checked<Partial> {
        let span = expression.span;
        self.spend(1, span)?;
        Ok(match &expression.kind {
            ExpressionKind::Number(number) => Partial::Term(Term::Number(number.clone())),
            ExpressionKind::Name(name) => return self.name(name, expression, place),
            ExpressionKind::Call(call) => Partial::Term(self.call(call.callee(), place)?),
            ExpressionKind::List(items) if items.is_empty() => {
                return self.fail(
                    Diagnostic::new(Code::OutOfRange, span, "the list is empty", "give it at least one item")
                        .labelled("no items"),
                );
            }
            ExpressionKind::List(items) => {
                Partial::List(every(items.iter().map(|item| self.fixed(item, place)))?.into())
            }
            ExpressionKind::Range(ends) => {
                let ends = every(ends.iter().map(|end| self.fixed(end, place)))?;
                Partial::List(self.range(&ends[0], &ends[1], ends.get(2).unwrap_or(&1.into()), span)?)
            }
            ExpressionKind::Index(parts) => {
                let (list, position) = (self.list_at(&parts[0], place), self.fixed(&parts[1], place));
                Partial::Term(Term::Number(self.item(&list?, &position?, parts[1].span)?))
            }
            ExpressionKind::Apply(operation, operands) => {
                let operands = every(operands.iter().map(|operand| self.term(operand, place)))?;
                Partial::Term(self.apply(*operation, operands, span)?)
            }
        })
    }

    fn name(&mut self, name: &str, expression: &Expression, place: Place) -> Checked<Partial> {
        let span = expression.span;
        let variable = |variables: &[Variable]| {
            FORMULA_VARIABLES
                .iter()
                .find(|entry| entry.about.name == name && variables.contains(&entry.meaning))
                .map(|entry| entry.meaning)
        };
        let is_reserved = match place {
            Place::Plain => false,
            Place::Formula(variables) => variable(variables).is_some(),
            Place::Condition => {
                MEASURES.iter().any(|entry| entry.about.name == name && entry.about.parameters.is_empty())
            }
        };
        let (value, declared) = match (&mut self.member, self.bindings.get_mut(name)) {
            (Some((member, value, is_read)), _) if *member == name => {
                *is_read = true;
                (Ok(Value::Number(value.clone())), None)
            }
            (_, Some(binding)) => {
                binding.is_used = true;
                self.read_varying |= binding.varies;
                (binding.value.clone(), Some(binding.span))
            }
            _ => {
                return match place {
                    Place::Formula(variables) if let Some(variable) = variable(variables) => {
                        Ok(Partial::Term(Term::Variable(variable)))
                    }
                    Place::Condition if is_result(name) => {
                        self.measure(expression.callee().ok_or(Reported)?).map(Partial::Term)
                    }
                    _ => self.fail(self.unknown_name(name, span, place)),
                };
            }
        };
        if is_reserved {
            let owner = if matches!(place, Place::Condition) { "a condition" } else { "this formula" };
            let message = format!("`{name}` is both your own name and one that {owner} provides");
            let mut clash =
                Diagnostic::new(Code::AmbiguousName, span, message, "rename your own").labelled("which one?");
            clash.others.extend(declared.map(|declared| (declared, "yours is declared here".into())));
            return self.fail(clash);
        }
        Ok(match value? {
            Value::Number(number) => Partial::Term(Term::Number(number)),
            Value::List(list) => Partial::List(list),
        })
    }

    fn unknown_name(&self, name: &str, span: Span, place: Place) -> Diagnostic {
        let provided: Vec<&str> = match place {
            Place::Plain => Vec::new(),
            Place::Formula(variables) => {
                variables.iter().map(|&variable| FORMULA_VARIABLES[variable as usize].about.name).collect()
            }
            Place::Condition => catalogue::names(MEASURES).chain(catalogue::names(METRICS)).collect(),
        };
        let own = self.member.iter().map(|member| member.0).chain(self.variable_names.iter().copied());
        let mut unknown = Diagnostic::unknown(
            Code::UnknownName,
            span,
            "variable",
            name,
            provided.iter().copied().chain(own),
        );
        if unknown.fix.is_none() && matches!(place, Place::Plain) {
            let name = shortened(name, 40);
            unknown.help = match Keyword::named(&name) {
                _ if self.spelling(span).starts_with('"') => {
                    "a number belongs here: write it without quotes".into()
                }
                _ if ["inf", "infinity", "infinite", "none", "unlimited"]
                    .contains(&name.to_lowercase().as_str()) =>
                {
                    "numbers are finite; for no budget, write `budget unlimited`".into()
                }
                Some(_) => format!(
                    "a statement is no variable: write `let x = …`, and use `x` both here and after `{name}`"
                ),
                None => format!("declare it with `let {name} = …`"),
            };
        }
        misplaced(name, unknown, &[Group::Distribution, Group::Function])
    }

    fn call(&mut self, callee: Callee, place: Place) -> Checked<Term> {
        let Some(function) = catalogue::find(FUNCTIONS, callee.name) else {
            if matches!(place, Place::Condition) && is_result(callee.name) {
                return self.measure(callee);
            }
            let results = catalogue::names(MEASURES)
                .chain(catalogue::names(METRICS))
                .filter(|_| matches!(place, Place::Condition));
            let known = results.chain(catalogue::names(FUNCTIONS));
            let mut unknown =
                Diagnostic::unknown(Code::UnknownName, callee.name_span, "function", callee.name, known);
            if callee.name.eq_ignore_ascii_case("log") {
                unknown =
                    Diagnostic { help: "the natural logarithm is `ln`".into(), ..unknown }.replaced_by("ln");
            } else if self.bindings.contains_key(callee.name) {
                unknown = Diagnostic {
                    help: format!("an item of a list takes square brackets: `{}[1]`", callee.name),
                    fix: None,
                    ..unknown
                };
            }
            return self.fail(misplaced(
                callee.name,
                unknown,
                &[Group::Distribution, Group::Metric, Group::Measure],
            ));
        };
        let bound = self.bind(callee, &function.about);
        let mut operands = Vec::new();
        let checked = every(bound.arguments.iter().map(|(parameter, argument)| {
            match (parameter.need, self.partial(argument, place)?) {
                (Need::Many { .. }, Partial::List(list)) => {
                    self.spend(list.len(), argument.span)?;
                    operands.extend(list.iter().cloned().map(Term::Number));
                }
                (_, Partial::List(_)) => return self.list_for_number(argument.span),
                (_, Partial::Term(term)) => operands.push(term),
            }
            Ok(())
        }));
        bound.fit.and(checked)?;
        match function.meaning {
            Operation::Min | Operation::Max => return self.extreme(function.meaning, operands, callee.span),
            Operation::Round => operands.resize(2, Term::Number(0.into())),
            _ => {}
        }
        self.apply(function.meaning, operands, callee.span)
    }

    /// Pairs the operands off, so that the term stays shallow however many there are.
    fn extreme(&mut self, operation: Operation, mut operands: Vec<Term>, span: Span) -> Checked<Term> {
        if operands.len() > MAX_DEPTH && operands.iter().any(|operand| !matches!(operand, Term::Number(_))) {
            return self.fail(syntax::too_deep(span));
        }
        while operands.len() > 1 {
            let mut rest = operands.into_iter();
            let pairs = std::iter::from_fn(|| Some((rest.next()?, rest.next())));
            let join = |(left, right)| match right {
                Some(right) => self.apply(operation, vec![left, right], span),
                None => Ok(left),
            };
            operands = pairs.map(join).collect::<Checked<_>>()?;
        }
        operands.pop().ok_or(Reported)
    }

    fn apply(&mut self, operation: Operation, operands: Vec<Term>, span: Span) -> Checked<Term> {
        let ([Term::Number(left), Term::Number(right)] | [Term::Number(left @ right)]) = &operands[..] else {
            return Ok(Term::Apply(operation, operands));
        };
        let result = catalogue::apply(operation, left, right);
        let bits = left.bits().max(right.bits()).max(result.as_ref().map_or(0, Number::bits));
        self.spend(bits / 16, span)?;
        result.map(Term::Number).map_err(|fault| self.report(arithmetic_fault(fault, operation, span)))
    }

    fn item(&mut self, list: &[Number], position: &Number, span: Span) -> Checked<Number> {
        if let Some(item) = position.whole::<usize>().and_then(|position| list.get(position.checked_sub(1)?))
        {
            return Ok(item.clone());
        }
        let (message, help) = (
            format!("the list has no item {position}"),
            format!("its positions run from 1 to {}", list.len()),
        );
        self.fail(Diagnostic::new(Code::OutOfRange, span, message, help).labelled("no such position"))
    }

    fn range(&mut self, from: &Number, to: &Number, step: &Number, span: Span) -> Checked<Arc<[Number]>> {
        let steps = to.minus(from).and_then(|width| width.over(step));
        let Some(steps) = steps.ok().filter(|steps| *steps >= 0.into()) else {
            let message = format!("steps of {step} never lead from {from} to {to}");
            let help = "put the smaller end first, or count down with a negative step: `5..1 step -1`";
            return self.fail(Diagnostic::new(Code::OutOfRange, span, message, help).labelled("empty"));
        };
        // Rounded ends must not lose the last item to an error in the last bit.
        let steps =
            if steps.exact().is_some() { steps } else { Number::Rounded(steps.to_f64().min(1e18) + 1e-9) };
        let Some(last) = steps.floor().whole::<usize>().filter(|&last| last < MAX_LIST_ITEMS) else {
            let message =
                format!("the range has more than the limit of {} items", grouped(MAX_LIST_ITEMS as u64));
            return self.fail(Diagnostic::limit(span, message, "use a larger `step`, or closer ends"));
        };
        self.spend((last + 1) * (2 + (from.bits() + step.bits()) / 16), span)?;
        Ok((0..=last as u64)
            .filter_map(|index| step.times(&index.into()).and_then(|offset| from.plus(&offset)).ok())
            .collect())
    }
}

fn is_result(name: &str) -> bool {
    catalogue::find(MEASURES, name).is_some() || catalogue::find(METRICS, name).is_some()
}

/// Says where `name` belongs, if it is a built-in of one of `groups`.
pub fn misplaced(name: &str, unknown: Diagnostic, groups: &[Group]) -> Diagnostic {
    let Some((group, about)) = groups.iter().find_map(|group| Some((group, group.member(name)?))) else {
        return unknown;
    };
    let (kind, place) = group.role();
    Diagnostic {
        help: format!("`{}` is a {kind}: write `{}` {place}", about.name, about.signature()),
        fix: None,
        ..unknown
    }
}

fn arithmetic_fault(fault: NumberFault, operation: Operation, span: Span) -> Diagnostic {
    let (message, help) = match (fault, operation) {
        (NumberFault::TooLarge, _) => {
            return Diagnostic::limit(
                span,
                "this number is larger than the limit of 1e308",
                "use smaller numbers",
            );
        }
        (NumberFault::DivisionByZero, _) => ("this divides by zero", "change the divisor"),
        (_, Operation::Sqrt) => {
            ("a negative number has no square root", "give `sqrt` a number that is 0 or more")
        }
        (_, Operation::Ln) => ("only a number above 0 has a logarithm", "give `ln` a number above 0"),
        (_, Operation::Round) => {
            ("these are no digits to round to", "give a whole number of digits from -300 to 300")
        }
        _ => ("a negative number has no fractional power", "use a whole exponent, or `abs` of the base"),
    };
    Diagnostic::new(Code::Undefined, span, message, help).labelled("has no value")
}
