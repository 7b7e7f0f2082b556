//! What may be typed at the cursor. It reads the text so far, which is seldom a whole statement.

use lsp_types::{CompletionItem, CompletionItemKind as Icon, Documentation};

use super::document::Document;
use super::hover::groups_in;
use crate::catalogue::{About, Group, Kind, LOG_COLUMNS, Need, Parameter};
use crate::diagnostic::{Code, spelt};
use crate::syntax::{Keyword, StatementKind, is_letter, leading_word};

const MOST_NAMES: usize = 2_000;

fn item(label: &str, icon: Icon) -> CompletionItem {
    CompletionItem { label: label.into(), kind: Some(icon), ..Default::default() }
}

fn described(label: &str, icon: Icon, detail: String, summary: &str) -> CompletionItem {
    CompletionItem {
        detail: Some(detail),
        documentation: Some(Documentation::String(summary.into())),
        ..item(label, icon)
    }
}

fn words(words: &[&str]) -> Vec<CompletionItem> {
    words.iter().map(|word| item(word, Icon::KEYWORD)).collect()
}

fn members(group: Group) -> Vec<CompletionItem> {
    let icon = if group == Group::FormulaVariable { Icon::VARIABLE } else { Icon::FUNCTION };
    group
        .members()
        .into_iter()
        .map(|about| described(about.name, icon, about.signature(), about.summary))
        .collect()
}

pub fn at(document: &Document, offset: usize) -> Vec<CompletionItem> {
    let line = document.source.line(document.source.line_at(offset));
    let this_line = &document.source.text[line.start..offset];
    if this_line.split('"').step_by(2).any(|code| code.contains('#'))
        || this_line.matches('"').count() % 2 == 1
    {
        return Vec::new();
    }
    let start = document.statement_at(offset).map_or(offset, |statement| statement.span.start);
    // Without the word being typed.
    let before =
        document.source.text[start..offset].trim_end_matches(|c| is_letter(c) || c == ':').trim_end();
    if before.is_empty() {
        return Keyword::all()
            .map(|keyword| {
                described(keyword.word(), Icon::KEYWORD, keyword.example().into(), keyword.about())
            })
            .collect();
    }
    let keyword = Keyword::named(leading_word(before));
    let last_word = before[before.trim_end_matches(is_letter).len()..].to_lowercase();
    let is_second = before == leading_word(before);
    let values =
        || [declared(document, &[Keyword::Let, Keyword::Sweep], offset), members(Group::Function)].concat();
    if let Some((callee, arguments)) = open_call(before) {
        let about = if callee.is_empty() && keyword == Some(Keyword::Arms) {
            Some(&LOG_COLUMNS)
        } else {
            groups_in(keyword).iter().find_map(|group| group.member(callee))
        };
        let surrounding = match keyword {
            Some(Keyword::Policy) if before.contains("index") || before.contains("schedule") => {
                members(Group::FormulaVariable)
            }
            Some(Keyword::Expect) => [members(Group::Metric), members(Group::Measure)].concat(),
            _ => Vec::new(),
        };
        let Some(about) = about else { return [surrounding, values()].concat() };
        let expected =
            expected_parameter(about, arguments).and_then(|parameter| choices(document, parameter, offset));
        return [
            parameter_names(about, arguments),
            expected.unwrap_or_else(|| [surrounding, values()].concat()),
        ]
        .concat();
    }
    match (keyword, last_word.as_str()) {
        (Some(Keyword::Arm | Keyword::Let | Keyword::Sweep | Keyword::Title), _) if is_second => Vec::new(),
        (Some(Keyword::Arm), "reward") => members(Group::Distribution),
        (Some(Keyword::Policy), _) if is_second || before.ends_with('=') => members(Group::Policy),
        (Some(Keyword::Report), _) => {
            if is_second {
                members(Group::Report)
            } else {
                words(&["to"])
            }
        }
        (Some(Keyword::Arms), _) => words(&["from"]),
        (Some(Keyword::Expect), "error") => Code::names().map(|code| item(code, Icon::ENUM_MEMBER)).collect(),
        (Some(Keyword::Expect), _) => [
            members(Group::Metric),
            members(Group::Measure),
            values(),
            words(if is_second { &["error"] } else { &["within"] }),
        ]
        .concat(),
        (Some(Keyword::Budget), _) if is_second => [words(&["unlimited"]), values()].concat(),
        (_, "cost" | "in" | "step") => values(),
        (Some(Keyword::Arm | Keyword::Policy | Keyword::Sweep), _)
            if !before.ends_with(['+', '-', '*', '/', '^', '.', '[', ',']) =>
        {
            let is_missing = |word: &&str| !before.split(|c| !is_letter(c)).any(|typed| typed == *word);
            let order: &[&str] = if keyword == Some(Keyword::Arm) && is_missing(&"reward") {
                &["cost", "reward"]
            } else {
                &["for", "in"]
            };
            words(&order.iter().copied().filter(is_missing).collect::<Vec<_>>())
        }
        _ => values(),
    }
}

/// The name before the innermost open round bracket, and what follows the bracket.
fn open_call(before: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    let (at, _) = before.rmatch_indices(['(', ')']).find(|&(_, bracket)| {
        depth += if bracket == ")" { 1 } else { -1 };
        depth < 0
    })?;
    Some((&before[before[..at].trim_end_matches(is_letter).len()..at], &before[at + 1..]))
}

fn expected_parameter(about: &'static About, arguments: &str) -> Option<&'static Parameter> {
    match arguments.rsplit(',').next()?.split_once('=') {
        Some((name, _)) => about.parameters.iter().find(|parameter| parameter.name == name.trim()),
        None => about
            .parameters
            .get(arguments.matches(',').count())
            .or(about.parameters.last().filter(|last| matches!(last.need, Need::Many { .. }))),
    }
}

fn parameter_names(about: &About, arguments: &str) -> Vec<CompletionItem> {
    let starts_argument = arguments.is_empty() || arguments.ends_with(',');
    let is_free = |parameter: &&Parameter| {
        starts_argument
            && !arguments.split(',').any(|argument| leading_word(argument.trim()) == parameter.name)
    };
    let named = |parameter: &Parameter| CompletionItem {
        insert_text: Some(format!("{} = ", parameter.name)),
        ..item(parameter.name, Icon::PROPERTY)
    };
    about.parameters.iter().filter(is_free).map(named).collect()
}

/// None where the parameter takes an ordinary value.
fn choices(document: &Document, parameter: &Parameter, offset: usize) -> Option<Vec<CompletionItem>> {
    Some(match parameter.kind {
        Kind::Metric => members(Group::Metric),
        Kind::MetricOr(others) => [members(Group::Metric), words(others)].concat(),
        Kind::Word(options) | Kind::Run(options) => words(options),
        Kind::Policy => declared(document, &[Keyword::Policy], offset),
        Kind::Arm => declared(document, &[Keyword::Arm], offset),
        Kind::SweptName => declared(document, &[Keyword::Sweep], offset),
        Kind::Column { .. } => Vec::new(),
        Kind::Number(_) | Kind::List(_) | Kind::Formula(_) => return None,
    })
}

/// The user's names of these kinds. Variables include that of the `for` at `offset`.
fn declared(document: &Document, keywords: &[Keyword], offset: usize) -> Vec<CompletionItem> {
    let kinds = document.statements().iter().map(|statement| &statement.kind);
    let names = kinds
        .filter(|kind| kind.keyword().is_some_and(|keyword| keywords.contains(&keyword)))
        .filter_map(StatementKind::name);
    let family = document
        .statement_at(offset)
        .and_then(|statement| statement.kind.family())
        .filter(|_| keywords.contains(&Keyword::Let));
    names
        .chain(family.map(|family| &family.variable))
        .take(MOST_NAMES)
        .map(|name| item(&spelt(&name.text), Icon::VARIABLE))
        .collect()
}
