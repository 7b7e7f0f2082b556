//! Describes the word at the cursor.

use gen_lsp_types::Hover;

use super::cursor::Cursor;
use super::document::OpenDocument;
use super::markup::{Markup, Paragraph};
use super::symbol::{DeclarationSite, Symbol};
use super::usable_instance::{LeftOut, UsableInstance};
use crate::catalogue::About;
use crate::experiment::ExactSolution;
use crate::model::{ArmId, Cost, Fraction, Number};
use crate::report::render::exact_spelling;
use crate::report::solution_facts;
use crate::syntax::{Keyword, name_text};

pub fn at(cursor: &Cursor, markup: Markup) -> Option<Hover> {
    let document = cursor.document;
    let paragraphs = match Symbol::at(cursor)? {
        Symbol::Keyword(keyword) => describe_keyword(cursor, keyword),
        Symbol::Clause(clause) => vec![
            Paragraph::Prose(clause.about),
            Paragraph::Verbatim(vec![clause.example.into()]),
        ],
        Symbol::ErrorCode(code) => vec![Paragraph::Explanation(code)],
        Symbol::BuiltIn(built_in) => describe_built_in(built_in),
        Symbol::Variable(site) => vec![quote(document, site)],
        Symbol::Policy { site, kind } => {
            let mut paragraphs = vec![quote(document, site)];
            if let Some(kind) = kind {
                paragraphs.extend(describe_built_in(kind));
            }
            paragraphs
        }
        Symbol::Arm { name, site } => match describe_arms(document, Some(&name)) {
            Some(paragraphs) => paragraphs,
            None => vec![quote(document, site?)],
        },
    };
    Some(Hover {
        contents: markup.render(&paragraphs).into(),
        range: cursor.word.map(|word| document.range(word.span)),
    })
}

fn quote(document: &OpenDocument, site: DeclarationSite) -> Paragraph {
    Paragraph::verbatim(document.spelling(site.whole).lines(), String::from)
}

/// What the keyword means, and then what this statement comes to, or else an example.
fn describe_keyword(cursor: &Cursor, keyword: Keyword) -> Vec<Paragraph> {
    let document = cursor.document;
    let facts = match (keyword, cursor.after.first()) {
        (Keyword::Budget, _) => describe_solution(document),
        (Keyword::Arm, Some(name)) => describe_arms(document, Some(&name_text(name.text))),
        (Keyword::Arms, _) => describe_arms(document, None),
        _ => None,
    };
    let mut paragraphs = vec![Paragraph::Prose(keyword.about())];
    match facts {
        Some(facts) => paragraphs.extend(facts),
        None => paragraphs.push(Paragraph::Verbatim(vec![keyword.example().into()])),
    }
    paragraphs
}

fn describe_built_in(built_in: &About) -> Vec<Paragraph> {
    vec![
        Paragraph::Verbatim(vec![built_in.signature()]),
        Paragraph::Prose(built_in.summary),
    ]
}

fn describe_solution(document: &OpenDocument) -> Option<Vec<Paragraph>> {
    let usable = UsableInstance::of(document)?;
    if usable.left_out == LeftOut::Budget {
        return None;
    }
    let facts = solution_facts(&ExactSolution::new(&usable.instance));
    let facts = Paragraph::verbatim(facts, String::from);
    Some(with_caveats(facts, document, usable.left_out))
}

/// A line for each arm that goes by `name`, or for every arm if there is no name.
fn describe_arms(document: &OpenDocument, name: Option<&str>) -> Option<Vec<Paragraph>> {
    let usable = UsableInstance::of(document)?;
    let mut arms = usable.instance.prices.as_declared().to_vec();
    if let Some(name) = name {
        arms.retain(|&arm| goes_by(&usable.instance.arms[arm].name, name));
    }
    if arms.is_empty() {
        return None;
    }
    let lines = Paragraph::verbatim(arms, |arm| arm_line(&usable, arm));
    Some(with_caveats(lines, document, usable.left_out))
}

/// The arms `ad[1]` and `ad[2]`, which a `for` makes, both go by `ad`.
fn goes_by(full_name: &str, name: &str) -> bool {
    let suffix = full_name.strip_prefix(name);
    suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with('['))
}

fn arm_line(usable: &UsableInstance, arm: ArmId) -> String {
    let instance = &usable.instance;
    let prices = &instance.prices;
    let name = &instance.arms[arm].name;
    let mean = instance.arms[arm].reward.mean();
    let mut line = format!("{name}: mean {mean}");
    // A fraction that rests on a rounded mean bill has dozens of digits.
    let spelt = |value: Fraction| exact_spelling(&Number::Exact(value));
    if let Cost::Billed(bills) = &instance.arms[arm].cost {
        let mean_bill = exact_spelling(&bills.mean);
        line += &format!(", mean bill {mean_bill}, cap {}", spelt(bills.cap.clone()));
    }
    if prices.budget().rate().is_some() {
        let surplus = spelt(instance.solution().surpluses[arm].clone());
        line += &format!(", δ = {surplus}");
    }
    if usable.left_out != LeftOut::Budget {
        let share = spelt(instance.solution().share(arm));
        line += &format!(", share of the optimum {share}");
    }
    line
}

/// Follows `facts` with a note for each way in which they fall short of the whole scenario.
fn with_caveats(facts: Paragraph, document: &OpenDocument, left_out: LeftOut) -> Vec<Paragraph> {
    let mut paragraphs = vec![facts];
    if document.statements_of(&[Keyword::Sweep]).next().is_some() {
        paragraphs.push(Paragraph::Prose("In the first case of the sweep."));
    }
    if document.analysis().has_draws {
        paragraphs.push(Paragraph::Prose(
            "In run 1. Each run draws its own instance.",
        ));
    }
    let caveat = match left_out {
        LeftOut::Nothing => return paragraphs,
        LeftOut::FaultyArms => "The arms that have errors are left out.",
        LeftOut::Budget => "δ and the share need a budget that pays for an arm.",
    };
    paragraphs.push(Paragraph::Prose(caveat));
    paragraphs
}
