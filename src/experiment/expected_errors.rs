//! Judges each `expect error` against the diagnostics that a scenario gives.

use foldhash::HashSet;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::Analysis;

/// A diagnostic for each `expect error` that none of `diagnostics` meets.
pub fn unmet_errors<'a>(
    expected: impl IntoIterator<Item = &'a (Code, Span)>,
    diagnostics: &[Diagnostic],
) -> Vec<Diagnostic> {
    let given: HashSet<Code> = diagnostics.iter().map(|given| given.code).collect();
    let mut unmet: Vec<&(Code, Span)> = expected
        .into_iter()
        .filter(|(code, _)| !given.contains(code))
        .collect();
    // A scenario may expect the very error that is raised here. Any other unmet line meets that
    // one.
    if unmet.iter().any(|(code, _)| *code != Code::ExpectUnmet) {
        unmet.retain(|(code, _)| *code != Code::ExpectUnmet);
    }
    unmet
        .into_iter()
        .map(|&(code, span)| not_given(code, span))
        .collect()
}

fn not_given(code: Code, span: Span) -> Diagnostic {
    let message = format!(
        "the scenario is expected to give `{}`, and it does not",
        code.name()
    );
    let help = "remove the line, or name the code that the scenario does give";
    Diagnostic::new(Code::ExpectUnmet, span, message, help).labelled("not given")
}

/// The diagnostics that no `expect error` declares.
pub fn undeclared<'a>(
    expected: &[(Code, Span)],
    diagnostics: &'a [Diagnostic],
) -> impl Iterator<Item = &'a Diagnostic> + use<'a> {
    let declared: HashSet<Code> = expected.iter().map(|&(code, _)| code).collect();
    diagnostics
        .iter()
        .filter(move |diagnostic| !declared.contains(&diagnostic.code))
}

/// What a check has to say, in source order, once the `expect error` lines are taken into account.
///
/// A check simulates nothing, so it does not judge a line that a simulation could still meet.
pub fn open_diagnostics(analysis: &Analysis) -> Vec<Diagnostic> {
    let can_be_simulated = analysis.scenario.is_some();
    // A draw in a late run can bring out nearly any error.
    let may_come_late =
        |code: &Code| code.may_come_late() || (analysis.has_draws && !code.is_warning());
    let due_now = analysis
        .expected_errors
        .iter()
        .filter(|(code, _)| !(can_be_simulated && may_come_late(code)));

    let mut all = analysis.diagnostics.clone();
    all.extend(unmet_errors(due_now, &analysis.diagnostics));
    let mut open: Vec<Diagnostic> = undeclared(&analysis.expected_errors, &all)
        .cloned()
        .collect();
    open.sort_by_key(|diagnostic| diagnostic.span.start);
    open
}
