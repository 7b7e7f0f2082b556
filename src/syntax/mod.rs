//! From text to a spanned tree, and back to canonical text. It does not know what names mean.

mod build;
mod format;
mod keyword;
mod mistake;
mod outline;
mod spelling;
mod tree;

use pest::Parser;
use pest::iterators::Pairs;

pub use build::name_text;
pub use format::format;
pub use keyword::Keyword;
pub use mistake::{is_letter, leading_word};
pub use outline::too_deep;
pub use tree::*;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::text::grouped;
use grammar::{Grammar, Rule};

pub const MAX_BYTES: usize = 8 << 20;
pub const MAX_DEPTH: usize = 256;
pub const MAX_LIST_ITEMS: usize = 1_000_000;

/// With this many, the file is likely no scenario at all, and checking stops.
pub const MAX_DIAGNOSTICS: usize = 20_000;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/bandit.pest"]
    pub struct Grammar;
}

/// Every statement, with one diagnostic for each that is broken.
pub fn parse(text: &str) -> (Vec<Statement>, Vec<Diagnostic>) {
    if let Err(refusal) = check_whole(text) {
        return (
            vec![Statement { span: refusal.span, kind: StatementKind::Broken(None, None) }],
            vec![*refusal],
        );
    }
    let (mut statements, mut diagnostics) = (Vec::new(), Vec::new());
    for span in statement_spans(text) {
        let built =
            recognise(Rule::statement, text, span).and_then(|pairs| build::statement(pairs, span.start));
        let kind = built.unwrap_or_else(|diagnostic| {
            diagnostics.push(*diagnostic);
            mistake::salvage(text, span)
        });
        statements.push(Statement { span, kind });
        if diagnostics.len() >= MAX_DIAGNOSTICS {
            statements.push(Statement { span, kind: StatementKind::Broken(None, None) });
            diagnostics.push(too_many_errors(span));
            break;
        }
    }
    (statements, diagnostics)
}

pub fn too_many_errors(span: Span) -> Diagnostic {
    let message = format!("checking stops at the limit of {} errors", grouped(MAX_DIAGNOSTICS as u64));
    Diagnostic::limit(span, message, "mend the errors above, then check again")
}

/// An expression that stands alone, as on the command line.
pub fn parse_expression(text: &str) -> Parsed<Expression> {
    build::lone_expression(recognise(Rule::lone_expression, text, Span::new(0, text.len()))?)
}

type Parsed<T> = Result<T, Box<Diagnostic>>;

fn check_whole(text: &str) -> Parsed<()> {
    if text.len() > MAX_BYTES {
        let message = format!("the scenario is larger than the limit of {} MiB", MAX_BYTES >> 20);
        let help = "declare similar arms with `for`, or read them from a log with `arms from`";
        return Err(Diagnostic::limit(Span::default(), message, help).into());
    }
    let Some((at, garble)) = text.match_indices(['\0', char::REPLACEMENT_CHARACTER]).next() else {
        return Ok(());
    };
    let (span, help) =
        (Span::new(at, at + garble.len()), "save the file as UTF-8, and type this character again");
    Err(Diagnostic::new(Code::Encoding, span, "the file is not UTF-8 text", help)
        .labelled("unreadable")
        .into())
}

/// Without the blanks and comments between them.
fn statement_spans(text: &str) -> impl Iterator<Item = Span> {
    let mut at = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    std::iter::from_fn(move || {
        loop {
            let rest = text[at..].trim_start_matches([' ', '\t', '\r', '\n']);
            let start = text.len() - rest.len();
            if rest.starts_with('#') {
                at = start + rest.find(['\r', '\n'])?;
                continue;
            }
            let found = Grammar::parse(Rule::statement_text, rest).ok()?.as_str();
            at = start + found.len();
            return Some(Span::new(start, start + found.trim_end_matches([' ', '\t', '\r', '\n']).len()));
        }
    })
}

fn recognise(rule: Rule, text: &str, span: Span) -> Parsed<Pairs<'_, Rule>> {
    let outline = outline::scan(text, span)?;
    let pairs = Grammar::parse(rule, &text[span.range()])
        .map_err(|error| mistake::explain(text, span, rule, &error, &outline))?;
    outline.stray_line_break.map_or(Ok(pairs), |at| Err(mistake::split_arm(text, at).into()))
}
