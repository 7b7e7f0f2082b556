//! An arm or a budget that is spread over several lines.

use super::failure::ParseFailure;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::clause::Clause;
use crate::syntax::words::leading_word;

/// A statement of more bytes than this gets no fix, since each fix is tried by parsing it again.
pub const LONGEST_FIXED: usize = 500;

/// The parser got past a line break that is outside all brackets. A brace after it has an error
/// of its own.
pub fn stray_line_break(failure: &ParseFailure) -> Option<Diagnostic> {
    let line_break = failure.prescan.stray_line_break?;
    if line_break >= failure.at || failure.found == "{" {
        return None;
    }
    Some(split_statement(failure.text, failure.statement, line_break))
}

/// The error for a clause, such as `cost …`, that starts the line after `line_break`.
pub fn split_statement(text: &str, statement: Span, line_break: usize) -> Diagnostic {
    let next_line = text[line_break..statement.end].trim_start();
    let word = leading_word(next_line);
    let start = statement.end - next_line.len();
    let span = Span::new(start, start + word.len());
    let message = format!("`{word}` cannot start a line");
    // In an expression that stands alone, any word may follow a line break.
    let clause = Clause::named(word).or(Clause::named("cost"));
    let clause = clause.expect("`cost` begins a clause");
    let help = format!(
        "write the {} on one line, as in `{}`",
        clause.statement.word(),
        clause.example
    );
    let diagnostic = Diagnostic::new(Code::Unexpected, span, message, help)
        .labelled(format!("belongs to {}", clause.owner()));
    with_lines_joined(diagnostic, statement, &text[statement.range()])
}

/// Adds a fix that puts `lines`, joined into one, in place of `statement`. There is none if they
/// hold a comment, which would swallow whatever came after it.
pub fn with_lines_joined(diagnostic: Diagnostic, statement: Span, lines: &str) -> Diagnostic {
    if lines.len() > LONGEST_FIXED || lines.contains('#') {
        return diagnostic;
    }
    let mut lines: Vec<&str> = lines.split(['\n', '\r']).map(str::trim).collect();
    lines.retain(|line| !line.is_empty());
    diagnostic.with_fix_at(statement, lines.join(" "))
}
