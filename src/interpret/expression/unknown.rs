//! The errors for names that are not known, with a guess at what was meant.

use super::draw_mistakes::mean_costs_out_of_place;
use super::vocabulary::Vocabulary;
use crate::catalogue::{self, Entry, FORMULA_VARIABLES, FUNCTIONS, Group, Suggestion};
use crate::diagnostic::{Code, Diagnostic, Span, choices, nearest, spelt};
use crate::interpret::state::{Checked, Checker, Scope};
use crate::syntax::{Callee, Keyword};
use crate::text::shortened;

/// Finds the distribution, policy or report that `callee` names. `entries` are those of `group`.
pub fn find_built_in<T>(
    checker: &mut Checker,
    entries: &'static [Entry<T>],
    group: Group,
    callee: Callee,
) -> Checked<&'static Entry<T>> {
    if let Some(entry) = catalogue::find(entries, callee.name) {
        return Ok(entry);
    }
    let likely_groups = [Group::Distribution, Group::Policy, Group::Report];
    if let Some(error) = misplaced(callee.name, callee.name_span, &likely_groups) {
        return Err(checker.report(error));
    }
    let known: Vec<&str> = catalogue::names(entries).collect();
    let suggestion = match group {
        Group::Policy => catalogue::suggest_policy(callee.name),
        _ => catalogue::suggest_built_in(callee.name, &known),
    };
    Err(checker.report(unknown_built_in(callee, group.noun(), &known, suggestion)))
}

/// The error for a call of none of the `known` names. Without a suggestion, the help lists them.
fn unknown_built_in(
    callee: Callee,
    noun: &str,
    known: &[&str],
    suggestion: Option<Suggestion>,
) -> Diagnostic {
    let Some(Suggestion { help, replacement }) = suggestion else {
        let help = format!("use {}", choices(known));
        return Diagnostic::no_such_name(
            Code::UnknownName,
            callee.name_span,
            noun,
            callee.name,
            help,
        );
    };
    let error =
        Diagnostic::no_such_name(Code::UnknownName, callee.name_span, noun, callee.name, help);
    match replacement {
        Some(name) if !name.contains('(') => error.replaced_by(name),
        // A whole call can take the place of the user's, unless that would lose its arguments.
        Some(call) if callee.arguments.is_empty() => error.with_fix_at(callee.span, call),
        _ => error,
    }
}

pub fn unknown_variable(
    checker: &Checker,
    name: &str,
    span: Span,
    vocabulary: Vocabulary,
) -> Diagnostic {
    let is_quoted = checker.spelling(span).starts_with('"');
    // The parser cannot tell that `5 -- coins` has a comment, since it could be 5 less -coins.
    if !is_quoted && checker.text[..span.start].ends_with(" -- ") {
        return Diagnostic::foreign_comment(Span::new(span.start - 3, span.start - 1));
    }

    let provided = vocabulary.names();
    let known = provided
        .iter()
        .copied()
        .chain(checker.scope.names_usable_at(span));
    let unknown = Diagnostic::unknown(Code::UnknownName, span, "variable", name, known);
    let is_misspelt = unknown.fix.is_some();
    if is_quoted && (!is_misspelt || spelt(name) != name) {
        let message = "this is text, but a number is needed";
        let help = "write a number or a calculation, with no quotes round it";
        return Diagnostic::new(Code::WrongKind, span, message, help).labelled("text");
    }
    if let Some(error) = mean_costs_out_of_place(name, span) {
        return error;
    }
    if let Some(error) = misplaced(name, span, &[Group::Distribution, Group::Function]) {
        return error;
    }
    if is_misspelt {
        return unknown;
    }
    if let Some(advice) = catalogue::advice_on_variable(name) {
        return unknown.with_help(advice);
    }
    match vocabulary {
        Vocabulary::Plain => unknown.with_help(how_to_declare(name)),
        // The help already lists the names that a formula or a condition provides.
        _ => unknown,
    }
}

fn how_to_declare(name: &str) -> String {
    let shown = shortened(name, 40);
    if nearest(name, ["unlimited"]).is_some() {
        "did you mean `budget unlimited`?".into()
    } else if Keyword::named(name).is_some_and(takes_a_number) {
        format!(
            "a statement is no variable: write `let x = …`, and use `x` both here and after `{shown}`"
        )
    } else if catalogue::names(FORMULA_VARIABLES).any(|variable| variable == name) {
        let place = Group::FormulaVariable.where_it_stands();
        format!("declare it with `let {shown} = …`: it is built in only {place}")
    } else {
        format!("declare it with `let {shown} = …`")
    }
}

/// Whether the statement sets one number, which a user might expect to be a variable too.
pub fn takes_a_number(keyword: Keyword) -> bool {
    matches!(
        keyword,
        Keyword::Horizon | Keyword::Runs | Keyword::Seed | Keyword::Budget
    )
}

pub fn unknown_function(scope: &Scope, callee: Callee, vocabulary: Vocabulary) -> Diagnostic {
    let name = callee.name;
    let span = callee.name_span;
    let mut known = match vocabulary {
        Vocabulary::Condition(_) => vocabulary.names(),
        _ => Vec::new(),
    };
    known.extend(catalogue::names(FUNCTIONS));
    let suggestion = catalogue::suggest_built_in(name, &known);
    let unknown = unknown_built_in(callee, "function", &known, suggestion);

    if scope.binding(name).is_some() || vocabulary.formula_variable(name).is_some() {
        let shown = shortened(name, 40);
        let help =
            format!("write `{shown}[1]` for an item of a list, or `{shown} * (…)` to multiply");
        return unknown.with_help(help);
    }
    if let Some(error) = mean_costs_out_of_place(name, callee.span) {
        return error;
    }
    if let Some(advice) = catalogue::advice_on_function(name) {
        let advised = unknown.with_help(advice);
        if name == "log" && callee.arguments.len() == 1 {
            return advised.replaced_by("ln");
        }
        return advised;
    }
    if let Vocabulary::Formula { kind, .. } = vocabulary
        && kind.may_draw
        && let Some(error) = misplaced(name, span, &[Group::Distribution])
    {
        return error.with_help(format!("for a number from it, write `draw({name}(…))`"));
    }
    let likely_groups = [Group::Distribution, Group::Metric, Group::Measure];
    misplaced(name, span, &likely_groups).unwrap_or(unknown)
}

/// The error that says where `name` belongs, if it is a built-in of one of `groups`.
fn misplaced(name: &str, span: Span, groups: &[Group]) -> Option<Diagnostic> {
    let (group, about) = groups
        .iter()
        .find_map(|group| Some((group, group.member(name)?)))?;
    let message = format!(
        "`{}` is a {}, and cannot be used like this",
        about.name,
        group.noun()
    );
    let help = format!("write {} {}", about.forms(), group.where_it_stands());
    Some(Diagnostic::new(Code::UnknownName, span, message, help).labelled("out of place"))
}
