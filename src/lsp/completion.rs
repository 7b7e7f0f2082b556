//! What may be typed at the cursor.

use std::collections::HashSet;

use gen_lsp_types::{CompletionItem, CompletionItemKind, Documentation, Range, TextEdit};

use super::cursor::Cursor;
use super::document::OpenDocument;
use super::markup::{Markup, Paragraph};
use super::slot::SyntaxSlot;
use super::token::TokenKind;
use super::usable_instance::UsableInstance;
use crate::catalogue::{About, Group, ParameterKind, formula_variable};
use crate::diagnostic::{Code, Span, spelt};
use crate::syntax::{Keyword, Statement, StatementKind};

/// A log or a `for` can declare more names than an editor's menu can use.
const MOST_NAMES: usize = 2_000;

/// One thing that may be typed.
struct Offer {
    label: String,
    /// What is typed after the label, such as the ` = ` after a parameter.
    suffix: &'static str,
    kind: CompletionItemKind,
    /// A signature or an example.
    detail: Option<String>,
    summary: Option<&'static str>,
}

impl Offer {
    fn new(label: impl Into<String>, kind: CompletionItemKind) -> Self {
        Self {
            label: label.into(),
            suffix: "",
            kind,
            detail: None,
            summary: None,
        }
    }

    fn keyword(keyword: Keyword) -> Self {
        Self {
            detail: Some(keyword.example().into()),
            summary: Some(keyword.about()),
            ..Self::new(keyword.word(), CompletionItemKind::Keyword)
        }
    }

    fn built_in(built_in: &About, kind: CompletionItemKind) -> Self {
        Self {
            detail: Some(built_in.signature()),
            summary: Some(built_in.summary),
            ..Self::new(built_in.name, kind)
        }
    }

    /// The item names the range that it `replaces`. Left to itself, an editor would take `::` or a
    /// quote for the start of the word.
    fn into_item(self, replaces: Range, markup: Markup) -> CompletionItem {
        let edit = TextEdit::new(replaces, format!("{}{}", self.label, self.suffix));
        CompletionItem {
            label: self.label,
            kind: Some(self.kind),
            detail: self.detail,
            documentation: self.summary.map(|summary| documentation(summary, markup)),
            text_edit: Some(edit.into()),
            ..Default::default()
        }
    }
}

/// Plain text goes as a bare string, which even an editor that knows no markup takes.
fn documentation(summary: &'static str, markup: Markup) -> Documentation {
    match markup {
        Markup::Markdown => markup.render(&[Paragraph::Prose(summary)]).into(),
        Markup::PlainText => Documentation::String(summary.into()),
    }
}

pub fn at(cursor: &Cursor, markup: Markup) -> Vec<CompletionItem> {
    let slot = SyntaxSlot::at(cursor);
    let Some(typed) = text_to_replace(cursor, &slot) else {
        return Vec::new();
    };
    let is_quoted = cursor.document.spelling(typed).starts_with('"');

    let mut offers = Vec::new();
    if !is_quoted {
        offers.extend(parameter_names(cursor));
    }
    offers.extend(offers_for(slot, cursor));
    // In column 1 a keyword starts a new statement, even while a bracket is open.
    let starts_line = cursor.document.source.text[..typed.start].ends_with(['\r', '\n']);
    if starts_line && !is_quoted {
        offers.extend(keywords());
    }
    let mut seen = HashSet::new();
    offers.retain(|offer| seen.insert((offer.label.clone(), offer.suffix)));

    let range = cursor.document.range(typed);
    let mut items = Vec::new();
    for offer in offers {
        let mut item = offer.into_item(range, markup);
        // An editor filters the items by what has been typed, which here starts with a quote.
        if is_quoted {
            item.filter_text = Some(format!("\"{}\"", item.label.trim_matches('"')));
        }
        items.push(item);
    }
    items
}

/// What has been typed of the word to complete. Numbers and text are not completed.
fn text_to_replace(cursor: &Cursor, slot: &SyntaxSlot) -> Option<Span> {
    let Some(word) = cursor.word else {
        return Some(Span::new(cursor.offset, cursor.offset));
    };
    let takes_name = matches!(
        slot,
        SyntaxSlot::Argument(ParameterKind::Arm | ParameterKind::Policy)
    );
    match word.kind {
        TokenKind::Word => Some(word.span),
        TokenKind::String if takes_name => Some(word.span),
        // The rest of the line only seems to be a part of the string.
        TokenKind::UnclosedString if takes_name => Some(Span::new(word.span.start, cursor.offset)),
        _ => None,
    }
}

fn offers_for(slot: SyntaxSlot, cursor: &Cursor) -> Vec<Offer> {
    match slot {
        SyntaxSlot::Keyword => keywords(),
        SyntaxSlot::NewName => Vec::new(),
        SyntaxSlot::BuiltIn(group) => members(group),
        SyntaxSlot::ErrorCode => Code::names()
            .map(|code| Offer::new(code, CompletionItemKind::EnumMember))
            .collect(),
        SyntaxSlot::Argument(kind) => arguments(cursor, kind),
        SyntaxSlot::Value => values(cursor),
        SyntaxSlot::Cost => {
            let mut offers = members(Group::Distribution);
            offers.extend(values(cursor));
            offers
        }
        SyntaxSlot::Words(choices) => words(&choices),
    }
}

/// The parameters that can be named, if the cursor is at the start of an argument.
fn parameter_names(cursor: &Cursor) -> Vec<Offer> {
    let Some(bracket) = cursor.innermost_bracket() else {
        return Vec::new();
    };
    if !bracket.current_argument.is_empty() {
        return Vec::new();
    }
    let suffix = if cursor.is_followed_by("=") {
        ""
    } else {
        " = "
    };
    let mut offers = Vec::new();
    for parameter in bracket.unused_parameters() {
        offers.push(Offer {
            suffix,
            ..Offer::new(parameter.name, CompletionItemKind::Property)
        });
    }
    offers
}

fn arguments(cursor: &Cursor, kind: ParameterKind) -> Vec<Offer> {
    let document = cursor.document;
    match kind {
        ParameterKind::Distribution => members(Group::Distribution),
        ParameterKind::Metric => members(Group::Metric),
        ParameterKind::MetricOr(others) => {
            let mut offers = members(Group::Metric);
            offers.extend(words(others));
            offers
        }
        ParameterKind::Word(choices) | ParameterKind::Run(choices) => words(choices),
        ParameterKind::Policy => policies(document),
        ParameterKind::Arm => arms(document),
        ParameterKind::Text => Vec::new(),
        ParameterKind::SweptName => names_declared_by(document, &[Keyword::Sweep]),
        ParameterKind::Column { functions, .. } => words(functions),
        ParameterKind::Number(_) | ParameterKind::List(_) | ParameterKind::Formula(_) => {
            values(cursor)
        }
    }
}

/// Everything that can be an operand here.
fn values(cursor: &Cursor) -> Vec<Offer> {
    let mut offers = names_declared_by(cursor.document, &[Keyword::Let, Keyword::Sweep]);
    if let Some(variable) = cursor.loop_variable() {
        offers.push(Offer::new(variable.text, CompletionItemKind::Variable));
    }
    offers.extend(formula_variables(cursor));
    if cursor.keyword == Some(Keyword::Expect) {
        offers.extend(members(Group::Metric));
        offers.extend(members(Group::Measure));
    }
    let follows_keyword = cursor.before.len() == 1;
    match cursor.keyword {
        Some(Keyword::Budget) if follows_keyword => offers.extend(words(&["unlimited"])),
        Some(Keyword::Expect) if follows_keyword => offers.extend(words(&["error"])),
        _ => {}
    }
    offers.extend(members(Group::Function));
    offers
}

/// The variables of the formula that the cursor is in, however deep inside it.
fn formula_variables(cursor: &Cursor) -> Vec<Offer> {
    for bracket in cursor.enclosing_brackets() {
        if let Some(parameter) = bracket.current_parameter()
            && let ParameterKind::Formula(kind) = parameter.kind
        {
            let built_ins = kind
                .variables
                .iter()
                .map(|&variable| formula_variable(variable));
            return built_ins
                .map(|built_in| Offer::built_in(built_in, CompletionItemKind::Variable))
                .collect();
        }
    }
    Vec::new()
}

/// The arms that a `for` or a log makes are known only from the instance. The statements add those
/// that the instance lacks because they have errors.
fn arms(document: &OpenDocument) -> Vec<Offer> {
    let statements = document.statements_of(&[Keyword::Arm]);
    let single_arms = statements.filter(|statement| statement.kind.for_clause().is_none());
    let mut spellings: Vec<String> = single_arms.filter_map(spelt_name).collect();
    if let Some(usable) = UsableInstance::of(document) {
        spellings.extend(
            usable
                .instance
                .arms
                .values()
                .iter()
                .map(|arm| spelt(&arm.name)),
        );
    }
    names(spellings)
}

fn policies(document: &OpenDocument) -> Vec<Offer> {
    let statements = document.statements_of(&[Keyword::Policy]);
    names(statements.filter_map(|statement| policy_reference(document, statement)))
}

/// How to refer to a policy. One without a name goes by its whole call, since there may be others
/// of its kind.
fn policy_reference(document: &OpenDocument, statement: &Statement) -> Option<String> {
    if let StatementKind::Policy(policy) = &statement.kind
        && policy.name.is_none()
        && policy.for_clause.is_none()
    {
        let call = document.spelling(policy.call.span).trim_end();
        if !call.contains('\n') {
            return Some(call.into());
        }
    }
    spelt_name(statement)
}

fn names_declared_by(document: &OpenDocument, keywords: &'static [Keyword]) -> Vec<Offer> {
    names(document.statements_of(keywords).filter_map(spelt_name))
}

fn spelt_name(statement: &Statement) -> Option<String> {
    statement.kind.name().map(|name| spelt(&name.text))
}

fn names(spellings: impl IntoIterator<Item = String>) -> Vec<Offer> {
    let spellings = spellings.into_iter().take(MOST_NAMES);
    spellings
        .map(|name| Offer::new(name, CompletionItemKind::Variable))
        .collect()
}

fn keywords() -> Vec<Offer> {
    Keyword::all().map(Offer::keyword).collect()
}

fn members(group: Group) -> Vec<Offer> {
    let built_ins = group.members().into_iter();
    built_ins
        .map(|built_in| Offer::built_in(built_in, CompletionItemKind::Function))
        .collect()
}

fn words(words: &[&str]) -> Vec<Offer> {
    words
        .iter()
        .map(|&word| Offer::new(word, CompletionItemKind::Keyword))
        .collect()
}
