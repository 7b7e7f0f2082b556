//! Errors that are worded from the grammar and the catalogue, and so keep up with both.

use super::failure::ParseFailure;
use super::wording::{LONGEST_QUOTED_WORD, expectation, likely_cause, unexpected_span};
use crate::catalogue::Group;
use crate::diagnostic::{Code, Diagnostic, nearest};
use crate::syntax::grammar::Rule;
use crate::syntax::words::is_word_character;
use crate::text::shortened;

/// What people write in place of the keywords inside a statement.
const SYNONYMS: [(Rule, &[&str]); 11] = [
    (
        Rule::OPENING,
        &["initial", "start", "starting", "reserve", "balance"],
    ),
    (Rule::TOTAL, &["all", "sum"]),
    (Rule::AFTER, &["delay", "delayed", "lag", "in"]),
    (Rule::EVERY, &["each", "per", "batch", "batches", "batched"]),
    (Rule::CAP, &["max", "maximum", "limit", "upto"]),
    (Rule::FOR, &["where", "with", "foreach"]),
    (Rule::COST, &["price", "fee"]),
    (Rule::REWARD, &["payoff", "distribution", "dist"]),
    (Rule::STEP, &["by"]),
    (Rule::TO, &[">", "as", "into", "in"]),
    (Rule::IN, &["over", "from"]),
];

const GROUPS_WITH_ARGUMENTS: [Group; 4] = [
    Group::Distribution,
    Group::Policy,
    Group::Report,
    Group::Function,
];

/// The last resort, which only says what was expected and what was found.
pub fn from_grammar(failure: &ParseFailure) -> Diagnostic {
    let expected = expectation(failure);
    let span = unexpected_span(failure);
    let help = match failure.keyword {
        Some(keyword) => &format!("the statement looks like `{}`", keyword.example()),
        None => "write a number, a list or a calculation, such as `1e6`, `[1, 2]` or `2 * 5`",
    };
    if failure.found.is_empty() {
        let message = format!("the statement ends where {expected} should follow");
        Diagnostic::new(Code::Unexpected, span, message, help).labelled("something is missing")
    } else {
        let found = shortened(failure.found, LONGEST_QUOTED_WORD);
        let message = format!("expected {expected}, but found `{found}`");
        Diagnostic::new(Code::Unexpected, span, message, help).labelled("not expected here")
    }
}

/// A synonym or a misspelling of a keyword that could have stood here.
pub fn misspelt_clause(failure: &ParseFailure) -> Option<Diagnostic> {
    let keyword = intended_keyword(failure)?;
    let message = format!("`{}` is not a keyword here", failure.found);
    let help = format!("did you mean `{keyword}`?");
    Some(likely_cause(failure, &message, &help).with_fix_at(failure.found_span(), keyword))
}

fn intended_keyword(failure: &ParseFailure) -> Option<String> {
    for (rule, synonyms) in SYNONYMS {
        if failure.expects(rule) && synonyms.contains(&failure.found) {
            return rule.keyword();
        }
    }
    let keywords: Vec<String> = failure
        .expected
        .iter()
        .filter_map(|rule| rule.keyword())
        .collect();
    nearest(failure.found, keywords.iter().map(String::as_str)).map(String::from)
}

/// Such as `bernoulli 0.5`, `sbp b = 3` or `plot regret`.
pub fn bare_arguments(failure: &ParseFailure) -> Option<Diagnostic> {
    let mut groups = GROUPS_WITH_ARGUMENTS.into_iter();
    let built_in = groups.find_map(|group| group.member(failure.last_word))?;
    if built_in.parameters.is_empty() || !failure.rest.starts_with(is_word_character) {
        return None;
    }
    let message = format!("the arguments of `{}` have no brackets", built_in.name);
    // Unless the statement could end here, there is no telling where the arguments stop.
    if !failure.expects(Rule::EOI) {
        let help = format!("write {}", built_in.forms());
        return Some(likely_cause(failure, &message, &help));
    }
    let rest = failure.rest;
    let next_clause = rest.find(" for ").or_else(|| rest.find(" to "));
    let arguments = &rest[..next_clause.unwrap_or(rest.len())];
    let span = failure.span_around(failure.gap, arguments.len());
    let diagnostic = likely_cause(failure, &message, "put them in round ones");
    Some(diagnostic.with_fix_at(span, format!("({arguments})")))
}
