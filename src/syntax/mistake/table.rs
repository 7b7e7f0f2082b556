//! Describes a mistake as data: the clues that give it away, what to say, and how to mend it.

use super::failure::ParseFailure;
use super::wording::{LONGEST_QUOTED_WORD, error_here, likely_cause};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword;
use crate::syntax::words::leading_word;
use crate::text::shortened;

/// One way to explain a failure.
pub enum Detector {
    Function(fn(&ParseFailure) -> Option<Diagnostic>),
    /// A table of marks that are surely out of place.
    Marks(&'static [KnownMistake]),
    /// A table of guesses at why a word was not expected.
    Words(&'static [KnownMistake]),
}

impl Detector {
    pub fn explain(&self, failure: &ParseFailure) -> Option<Diagnostic> {
        match self {
            Self::Function(function) => function(failure),
            Self::Marks(table) => explain_from_table(table, failure, misplaced_mark),
            Self::Words(table) => explain_from_table(table, failure, likely_cause),
        }
    }
}

/// A row of a table.
///
/// Its texts may hold `{found}` and `{last_word}`, which stand for those fields of the
/// [`ParseFailure`], and the statement's `{keyword}` and an `{example}` of it.
pub struct KnownMistake {
    /// The row applies when all of these hold.
    pub clues: &'static [Clue],
    pub message: &'static str,
    pub help: &'static str,
    pub fix: Option<Edit>,
}

/// Something that is true or false of a failure. Words match in any letter case.
pub enum Clue {
    /// The statement starts with this keyword.
    In(Keyword),
    InAny(&'static [Keyword]),
    /// This rule could have gone on from the point of failure.
    Expects(Rule),
    ExpectsAny(&'static [Rule]),
    /// No other rule could have.
    ExpectsOnly(Rule),
    /// One of these stands at the point.
    Found(&'static [&'static str]),
    /// The token after that is one of these words.
    FollowedBy(&'static [&'static str]),
    /// The point is the end of the statement.
    AtEnd,
    /// What stands at the point is the last token of the statement.
    AtLastToken,
    /// One of these words stands before the point.
    After(&'static [&'static str]),
    AfterAnyWord,
    /// There is no blank before the point.
    Attached,
    Not(&'static Clue),
    Passes(fn(&ParseFailure) -> bool),
}

impl Clue {
    fn holds(&self, failure: &ParseFailure) -> bool {
        match *self {
            Self::In(keyword) => failure.is_in(keyword),
            Self::InAny(keywords) => keywords.iter().any(|&keyword| failure.is_in(keyword)),
            Self::Expects(rule) => failure.expects(rule),
            Self::ExpectsAny(rules) => failure.expects_any(rules),
            Self::ExpectsOnly(rule) => failure.expected == [rule],
            Self::Found(words) => is_one_of(failure.found, words),
            Self::FollowedBy(words) => is_one_of(leading_word(failure.after_found()), words),
            Self::AtEnd => failure.found.is_empty(),
            Self::AtLastToken => failure.after_found().is_empty(),
            Self::After(words) => is_one_of(failure.last_word, words),
            Self::AfterAnyWord => !failure.last_word.is_empty(),
            Self::Attached => failure.gap == 0,
            Self::Not(clue) => !clue.holds(failure),
            Self::Passes(test) => test(failure),
        }
    }
}

/// A change to the statement at the point of failure.
pub enum Edit {
    /// Puts this text before what was found.
    Insert(&'static str),
    /// Puts this text in place of what was found.
    Replace(&'static str),
    /// Puts this text in place of what was found and the blanks on both sides of it.
    ReplaceWithBlanks(&'static str),
    /// Puts this text in place of the blanks before the point.
    ReplaceGap(&'static str),
    /// Puts this text in place of the statement's keyword.
    ReplaceKeyword(&'static str),
    /// Removes what was found, and leaves one space between its neighbours.
    Remove,
    /// Removes what was found, and the blanks before it.
    RemoveWithGap,
    RemoveLastWord,
    Computed(fn(&ParseFailure) -> (Span, String)),
}

impl Edit {
    /// The span to change, and its new text.
    fn at(&self, failure: &ParseFailure) -> (Span, String) {
        let found = failure.found.len();
        let (span, text) = match *self {
            Self::Insert(text) => (failure.span_ahead(0), text),
            Self::Replace(text) => (failure.found_span(), text),
            Self::ReplaceWithBlanks(text) => (failure.span_with_blanks(found), text),
            Self::ReplaceGap(text) => (failure.span_around(failure.gap, 0), text),
            Self::ReplaceKeyword(text) => (keyword_span(failure), text),
            Self::Remove if failure.after_found().is_empty() => {
                (failure.span_with_blanks(found), "")
            }
            Self::Remove => (failure.span_with_blanks(found), " "),
            Self::RemoveWithGap => (failure.span_around(failure.gap, found), ""),
            Self::RemoveLastWord => {
                let back = failure.last_word.len() + failure.gap;
                (failure.span_around(back, 0), "")
            }
            Self::Computed(edit) => return edit(failure),
        };
        (span, fill_in(text, failure))
    }
}

pub fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// An error about the mark at the point of failure.
pub fn misplaced_mark(failure: &ParseFailure, message: &str, help: &str) -> Diagnostic {
    error_here(Code::Punctuation, failure.found_span(), message, help)
}

/// Words the first row that applies as a diagnostic of the given `form`.
fn explain_from_table(
    table: &[KnownMistake],
    failure: &ParseFailure,
    form: fn(&ParseFailure, &str, &str) -> Diagnostic,
) -> Option<Diagnostic> {
    let applies = |row: &&KnownMistake| row.clues.iter().all(|clue| clue.holds(failure));
    let row = table.iter().find(applies)?;
    let message = fill_in(row.message, failure);
    let help = fill_in(row.help, failure);
    let mut diagnostic = form(failure, &message, &help);
    diagnostic.fix = row.fix.as_ref().map(|edit| edit.at(failure));
    Some(diagnostic)
}

fn fill_in(template: &str, failure: &ParseFailure) -> String {
    let mut text = template.to_string();
    if let Some(keyword) = failure.keyword {
        text = text.replace("{keyword}", keyword.word());
        text = text.replace("{example}", keyword.example());
    }
    text = text.replace(
        "{last_word}",
        &shortened(failure.last_word, LONGEST_QUOTED_WORD),
    );
    text.replace("{found}", &shortened(failure.found, LONGEST_QUOTED_WORD))
}

fn keyword_span(failure: &ParseFailure) -> Span {
    let start = failure.statement.start;
    Span::new(start, start + leading_word(failure.before).len())
}
