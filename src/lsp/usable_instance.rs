//! The instance of a document, or as much of it as its errors leave. A scenario that is being
//! typed nearly always has errors, and hover should not go blank for that.

use std::sync::Arc;

use super::document::OpenDocument;
use crate::diagnostic::Diagnostic;
use crate::model::Instance;
use crate::syntax::{Keyword, Statement};

/// Leaving out a faulty `let` brings out errors in whatever uses it, so one round may not do.
const MOST_ROUNDS: usize = 6;

/// The statements, besides the budget, that an instance depends on.
const ARM_KEYWORDS: &[Keyword] = &[
    Keyword::Let,
    Keyword::Sweep,
    Keyword::Seed,
    Keyword::Arm,
    Keyword::Arms,
];

/// What had to be left out in order to get an instance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LeftOut {
    Nothing,
    FaultyArms,
    /// The instance has an unlimited budget instead, so only its means say anything.
    Budget,
}

pub struct UsableInstance {
    /// Under a `sweep`, this is the instance of the first case.
    pub instance: Arc<Instance>,
    pub left_out: LeftOut,
}

impl UsableInstance {
    pub fn of(document: &OpenDocument) -> Option<Self> {
        if let Some(instance) = &document.analysis().instance {
            return Some(Self {
                instance: Arc::clone(instance),
                left_out: LeftOut::Nothing,
            });
        }
        let budget = unbroken_lines(document, &[Keyword::Budget])
            + &unbroken_lines(document, &[Keyword::Horizon]);
        let arms = unbroken_lines(document, ARM_KEYWORDS);
        if let Some(instance) = instance_without_faults(document, budget + &arms) {
            return Some(Self {
                instance,
                left_out: LeftOut::FaultyArms,
            });
        }
        Some(Self {
            instance: instance_without_faults(document, format!("budget unlimited\n{arms}"))?,
            left_out: LeftOut::Budget,
        })
    }
}

/// The text of the statements that have one of `keywords` and no syntax error.
fn unbroken_lines(document: &OpenDocument, keywords: &'static [Keyword]) -> String {
    let statements = document.statements_of(keywords);
    let unbroken = statements.filter(|statement| !statement.kind.is_broken());
    lines_of(unbroken, &document.source.text)
}

fn lines_of<'a>(statements: impl Iterator<Item = &'a Statement>, text: &str) -> String {
    let mut lines = String::new();
    for statement in statements {
        lines += &text[statement.span.range()];
        lines.push('\n');
    }
    lines
}

/// Leaves out the statements of `text` that have errors, until the rest make an instance. The
/// budget comes first in `text`, and there is no going on once that is left out.
fn instance_without_faults(document: &OpenDocument, mut text: String) -> Option<Arc<Instance>> {
    for _ in 0..MOST_ROUNDS {
        let mut analysis = document.analyse_with_own_logs(&text);
        if analysis.instance.is_some() {
            return analysis.instance;
        }
        if analysis.statements.first()?.kind.keyword() != Some(Keyword::Budget) {
            return None;
        }
        analysis.diagnostics.retain(Diagnostic::is_error);
        let statements = analysis.statements.iter();
        let sound = statements.filter(|statement| !has_error(statement, &analysis.diagnostics));
        text = lines_of(sound, &text);
    }
    None
}

/// `errors` are in the order of the text.
fn has_error(statement: &Statement, errors: &[Diagnostic]) -> bool {
    let earlier = errors.partition_point(|error| error.span.start < statement.span.start);
    errors
        .get(earlier)
        .is_some_and(|next| next.span.start <= statement.span.end)
}
