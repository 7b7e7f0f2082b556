//! The errors for a draw where none can be, and those whose way out is a draw.

use crate::catalogue::{self, DISTRIBUTIONS, MEAN_COSTS};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::state::Checker;
use crate::syntax::Callee;
use crate::text::shortened;

const WHAT_MAY_BE_DRAWN: &str = "draws may set the budget, the costs, and the arguments of distributions and policies: use a fixed number here";

/// The error for a call of `draw` in a part of the scenario that cannot draw.
pub fn draw_out_of_place(checker: &Checker, span: Span) -> Diagnostic {
    if checker.draws.may_vary {
        let message = "a policy cannot draw its own argument";
        let call = shortened(checker.spelling(span), 60);
        let help = format!("write `let x = {call}`, and use `x` here");
        return Diagnostic::new(Code::Drawn, span, message, help).labelled("needs a name");
    }
    let message = "this must be the same in every run, so it cannot be drawn";
    Diagnostic::new(Code::Drawn, span, message, WHAT_MAY_BE_DRAWN).labelled("differs by run")
}

/// The error for a name that depends on a draw, in a part that is the same in every run.
pub fn drawn_name_out_of_place(checker: &Checker, name: &str, span: Span) -> Diagnostic {
    let message = format!(
        "this must be the same in every run, but `{}` depends on a draw",
        shortened(name, 40)
    );
    let error =
        Diagnostic::new(Code::Drawn, span, message, WHAT_MAY_BE_DRAWN).labelled("differs by run");
    match checker.scope.binding(name) {
        Some(binding) => error.also(binding.span, "declared here"),
        None => error,
    }
}

pub fn drawn_length(span: Span) -> Diagnostic {
    let message = "a list must have the same length in every run";
    let help = "use a fixed number here; to try several, use `sweep`";
    Diagnostic::new(Code::Drawn, span, message, help).labelled("depends on a draw")
}

pub fn draw_in_some_runs(span: Span) -> Diagnostic {
    let message = "every run must draw the same things, but this `if` would draw only in some";
    let help = "give the `draw` a `let` of its own, and use that name here";
    Diagnostic::new(Code::Drawn, span, message, help).labelled("its condition is drawn")
}

pub fn drawn_list_for_number(span: Span) -> Diagnostic {
    let message = "this is a list of draws, but a number is needed";
    let help = "write `draw(DISTRIBUTION)` with no count, which draws anew for each arm of a `for`; or name the list with `let`, and give each arm its item `LIST[i]`";
    Diagnostic::new(Code::WrongKind, span, message, help).labelled("a list")
}

/// The error for a distribution in place of a number, if a draw from it could stand there.
pub fn distribution_for_number(checker: &Checker, callee: Callee) -> Option<Diagnostic> {
    checker.drawing.as_ref()?;
    let name = catalogue::find(DISTRIBUTIONS, callee.name)?.about.name;
    let drawn = format!("draw({})", checker.spelling(callee.span));
    let message = format!("`{name}` is a distribution, but a number is needed");
    let help = format!(
        "write `{}` for a number that is drawn afresh for each run; a distribution itself stands only after `reward` or `cost`",
        shortened(&drawn, 60)
    );
    let error = Diagnostic::new(Code::UnknownName, callee.span, message, help);
    Some(error.labelled("not a number").replaced_by(drawn))
}

/// The error for `mean_costs`, if that is the name, where it has no value or is called.
pub fn mean_costs_out_of_place(name: &str, span: Span) -> Option<Diagnostic> {
    if !name.eq_ignore_ascii_case(MEAN_COSTS.name) {
        return None;
    }
    let message = "`mean_costs` is a list that follows from the arms, and cannot be used like this";
    let help =
        "use it in the `budget` or in a `policy`, as in `budget 1_000 * min(mean_costs) in total`";
    Some(Diagnostic::new(Code::UnknownName, span, message, help).labelled("out of place"))
}
