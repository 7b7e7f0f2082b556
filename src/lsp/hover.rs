//! What the word under the cursor means.

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use super::document::Document;
use crate::catalogue::Group;
use crate::diagnostic::{Code, Span};
use crate::model::{Instance, Number};
use crate::report::solution_facts;
use crate::syntax::{Keyword, Name, Statement, StatementKind};
use crate::text::{printable, shortened};

const MOST_ARMS: usize = 12;

pub fn at(document: &Document, offset: usize) -> Option<Hover> {
    let (word, statement) = (document.word_at(offset)?, document.statement_at(offset)?);
    let value = meaning(document, statement, word)?;
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value }),
        range: Some(document.range(word)),
    })
}

/// Indented, which keeps a user's text from being read as Markdown.
fn verbatim(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("    {}\n", printable(&shortened(&line, 300)))).collect()
}

fn meaning(document: &Document, statement: &Statement, word: Span) -> Option<String> {
    let (text, analysis) = (&document.source.text, document.analysis.as_ref()?);
    let (spelling, instance) = (&text[word.range()], analysis.instance.as_deref());
    let is_swept =
        analysis.statements.iter().any(|statement| matches!(statement.kind, StatementKind::Sweep(..)));
    let of_first_case = |lines: Vec<String>| {
        verbatim(lines) + if is_swept { "\nIn the first case of the sweep." } else { "" }
    };

    if word.start == statement.span.start {
        let keyword = Keyword::named(spelling)?;
        let facts = match (keyword, instance) {
            (Keyword::Budget, Some(instance)) => of_first_case(solution_facts(instance)),
            (Keyword::Arm, Some(instance)) => of_first_case(arm_lines(instance, statement.kind.name())),
            (Keyword::Arms, Some(instance)) => of_first_case(arm_lines(instance, None)),
            _ => verbatim([keyword.example().into()]),
        };
        return Some(format!("{}\n\n{facts}", keyword.about()));
    }
    if let StatementKind::ExpectError(code) = &statement.kind {
        return Code::named(&code.text).map(|code| code.explanation().into());
    }
    let is_called = text[word.end..].trim_start_matches(' ').starts_with('(');
    let declared = document.declaration(word).filter(|(declarer, name)| {
        !is_called
            && !matches!(&declarer.kind, StatementKind::Policy(policy) if policy.call.name.span == name.span)
    });
    match (declared, instance) {
        (Some((declarer, name)), Some(instance)) if matches!(&declarer.kind, StatementKind::Arm(arm) if arm.name.span == name.span) => {
            Some(of_first_case(arm_lines(instance, Some(name))))
        }
        (Some((declarer, _)), _) => {
            Some(verbatim(text[declarer.span.range()].lines().take(MOST_ARMS).map(String::from)))
        }
        (None, _) => {
            let about =
                groups_in(statement.kind.keyword()).iter().find_map(|group| group.member(spelling))?;
            Some(format!("{}\n{}", verbatim([about.signature()]), about.summary.replace('*', "\\*")))
        }
    }
}

/// The built-ins that a statement may name.
pub fn groups_in(keyword: Option<Keyword>) -> &'static [Group] {
    match keyword {
        Some(Keyword::Arm) => &[Group::Distribution, Group::Function],
        Some(Keyword::Policy) => &[Group::Policy, Group::FormulaVariable, Group::Function],
        Some(Keyword::Report) => {
            &[Group::Report, Group::Metric, Group::Policy, Group::Measure, Group::Function]
        }
        Some(Keyword::Expect) => &[Group::Metric, Group::Measure, Group::Policy, Group::Function],
        Some(_) => &[Group::Function],
        None => &Group::ALL,
    }
}

/// A line for the arm of this name, for each member of its family, or for every arm.
fn arm_lines(instance: &Instance, name: Option<&Name>) -> Vec<String> {
    let (prices, solution) = (&instance.prices, instance.solution());
    let is_named = |&arm: &usize| {
        name.is_none_or(|name| {
            instance.arms[arm]
                .name
                .strip_prefix(&name.text)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('['))
        })
    };
    let line = |arm: usize| {
        let (name, mean) = (&instance.arms[arm].name, instance.arms[arm].reward.mean());
        let (surplus, share) =
            (Number::Exact(prices.exact_surplus(arm)), Number::Exact(solution.share(prices, arm)));
        format!("{name}: mean {mean}, δ = {surplus}, share of the optimum {share}")
    };
    prices.as_declared().into_iter().filter(is_named).take(MOST_ARMS).map(line).collect()
}
