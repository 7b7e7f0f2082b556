//! A diagnostic as programs get it: with its lines and columns worked out, and drawn.

use serde::Serialize;

use super::message::Diagnostic;
use super::render::Palette;
use super::source::Source;
use super::span::Span;

/// An error or a warning about a scenario. It serializes as in `banditsim check --format json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RenderedDiagnostic {
    /// The name of the scenario.
    pub file: String,
    /// Such as `instance::no_savings`.
    pub code: &'static str,
    /// `"error"` or `"warning"`.
    pub severity: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// An edit that does what the help says.
    pub fix: Option<Fix>,
    /// Where the mistake is.
    #[serde(flatten)]
    pub location: Location,
    /// All of it as the command line shows it, without colour.
    #[serde(skip)]
    pub text: String,
}

/// An edit that mends a mistake.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The new text.
    pub text: String,
    /// What it replaces.
    #[serde(flatten)]
    pub location: Location,
}

/// A part of a scenario's text. Lines and columns count characters from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Location {
    /// The line of its first character.
    pub line: usize,
    /// The column of its first character.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just past its last character.
    pub end_column: usize,
}

impl RenderedDiagnostic {
    pub(crate) fn new(diagnostic: &Diagnostic, source: &Source) -> Self {
        let fix = diagnostic.fix.as_ref().map(|(span, text)| Fix {
            text: text.clone(),
            location: Location::of(*span, source),
        });
        Self {
            file: source.name.clone(),
            code: diagnostic.code.name(),
            severity: diagnostic.severity(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            fix,
            location: Location::of(diagnostic.span, source),
            text: diagnostic.render(source, Palette::Plain),
        }
    }
}

impl Location {
    fn of(span: Span, source: &Source) -> Self {
        let (line, column) = source.position(span.start);
        let (end_line, end_column) = source.position(span.end);
        Self {
            line,
            column,
            end_line,
            end_column,
        }
    }
}
