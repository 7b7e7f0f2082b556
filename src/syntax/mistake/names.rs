//! Names of more than one word, and text without its quotes.

use super::failure::ParseFailure;
use super::wording::{LONGEST_QUOTED_FIX, LONGEST_QUOTED_WORD, misspelling};
use crate::catalogue::{self, POLICIES};
use crate::diagnostic::{Code, Diagnostic, Span, spelt};
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword;
use crate::syntax::words::{between_quotes, is_word_character, leading_word};
use crate::text::shortened;

/// What the user seems to have meant as one name, though the parser failed inside it.
struct IntendedName {
    span: Span,
    text: String,
}

impl IntendedName {
    /// The text from the statement's keyword to `length` bytes past the point of failure, if it
    /// could be a name.
    fn up_to(failure: &ParseFailure, length: usize) -> Option<Self> {
        let accepted = after_keyword(failure)?;
        let refused = failure.rest[..length].trim_end();
        let could_be_name = accepted.trim_end().chars().all(is_word_character)
            && refused.contains(is_word_character)
            && !refused.contains(['"', '=', '{', '(', '[', ',', '\n']);
        could_be_name.then(|| Self {
            span: failure.span_around(accepted.len(), refused.len()),
            text: format!("{accepted}{refused}"),
        })
    }

    fn error(&self, help: &str) -> Diagnostic {
        let fault = if self.text.chars().all(is_word_character) {
            "does not start with a letter"
        } else {
            "is not one word"
        };
        let name = shortened(&self.text, LONGEST_QUOTED_WORD);
        let message = format!("the name `{name}` {fault}");
        Diagnostic::new(Code::NameSpelling, self.span, message, help)
    }

    fn needs_quotes(&self) -> Diagnostic {
        let quoted = spelt(&self.text);
        let help = format!(
            "put it in quotes: `{}`",
            shortened(&quoted, LONGEST_QUOTED_FIX)
        );
        self.error(&help)
            .labelled("needs quotes")
            .replaced_by(quoted)
    }
}

/// Such as `title My test` or `arms from log.csv(…)`.
pub fn unquoted_text(failure: &ParseFailure) -> Option<Diagnostic> {
    if failure.expected != [Rule::string] || failure.rest.starts_with(['=', ':']) {
        return None;
    }
    let mut text = failure.rest.lines().next()?;
    if failure.is_in(Keyword::Arms) || failure.is_in(Keyword::Arm) {
        text = text.split('(').next()?.trim_end();
    }
    if text.is_empty() {
        return None;
    }
    let span = failure.span_ahead(text.len());
    let quoted = format!("\"{text}\"");
    Some(misspelling(
        Code::NameSpelling,
        span,
        "text needs double quotes",
        &quoted,
    ))
}

/// Such as `policy "greedy"`.
pub fn quoted_policy(failure: &ParseFailure) -> Option<Diagnostic> {
    if !failure.is_in(Keyword::Policy) || !failure.rest.is_empty() {
        return None;
    }
    let quoted = after_keyword(failure)?;
    let kind = between_quotes(quoted)?;
    let span = failure.span_around(quoted.len(), 0);
    let message = "a kind of policy takes no quotes";
    Some(misspelling(Code::NameSpelling, span, message, kind))
}

/// Such as `arm gpt-4o cost …`.
pub fn arm_name(failure: &ParseFailure) -> Option<Diagnostic> {
    if !failure.is_in(Keyword::Arm) {
        return None;
    }
    // The arguments of a log may have the words `cost` and `reward` too.
    let from = find_word(failure.rest, "from");
    let before_log = &failure.rest[..from.unwrap_or(failure.rest.len())];
    let end = match find_word(before_log, "cost") {
        Some(cost) => cost,
        None => {
            let reward = find_word(before_log, "reward").or(from);
            reward.filter(|&reward| !has_cost_before(failure, reward))?
        }
    };
    Some(IntendedName::up_to(failure, end)?.needs_quotes())
}

/// In `arm a price 3 reward …`, what stands before `reward` is a cost and no part of the name.
fn has_cost_before(failure: &ParseFailure, reward: usize) -> bool {
    let last_word = failure.rest[..reward].split_whitespace().next_back();
    let ends_with_number = last_word.is_some_and(is_number);
    let name_has_ended = failure.gap > 0 && !failure.last_word.eq_ignore_ascii_case("arm");
    ends_with_number && name_has_ended
}

/// Such as `let top-2 = …`. There is no fix, since the variable's uses must change too.
pub fn variable_name(failure: &ParseFailure) -> Option<Diagnostic> {
    let end = match failure.keyword? {
        Keyword::Let => failure.rest.find('=')?,
        Keyword::Sweep => find_word(failure.rest, "in")?,
        _ => return None,
    };
    let help = "start a name with a letter, and go on with letters, digits and `_`, as in `top_2`";
    Some(
        IntendedName::up_to(failure, end)?
            .error(help)
            .labelled("not a name"),
    )
}

/// Such as `policy my best = greedy`, or `policy epsilon-greedy`.
pub fn policy_name(failure: &ParseFailure) -> Option<Diagnostic> {
    if !failure.is_in(Keyword::Policy) {
        return None;
    }
    let rest = failure.rest;
    if let Some((name, value)) = rest.split_once('=')
        && !name.contains('(')
    {
        // In `policy sbp b = 3` the `=` belongs to an argument, and no policy follows it.
        if !value.trim_start().starts_with(char::is_alphabetic) {
            return None;
        }
        return Some(IntendedName::up_to(failure, name.len())?.needs_quotes());
    }
    if rest.starts_with([':', ';']) || is_number(failure.found) {
        return None;
    }
    let end = rest
        .find('(')
        .or(find_word(rest, "for"))
        .unwrap_or(rest.len());
    policy_kind_in_pieces(&IntendedName::up_to(failure, end)?)
}

/// Such as `epsilon-greedy`, `UCB-1` or `thompson sampling`.
fn policy_kind_in_pieces(name: &IntendedName) -> Option<Diagnostic> {
    let words = name.text.split_whitespace();
    let kinds_named = words
        .filter(|word| catalogue::find(POLICIES, word).is_some())
        .count();
    if kinds_named > 1 {
        let message = "a line declares one kind of policy";
        let help = "give each a `policy` line of its own";
        return Some(
            Diagnostic::new(Code::Unexpected, name.span, message, help).labelled("several"),
        );
    }
    let one_word = name
        .text
        .replace('ε', "epsilon")
        .replace('+', "plus")
        .replace(|c| !is_word_character(c), "_");
    let suggestion = catalogue::suggest_policy(&one_word)?;
    let mut error = name.error(&suggestion.help).labelled("not a policy");
    error.fix = suggestion.replacement.map(|kind| (name.span, kind));
    Some(error)
}

/// What the parser accepted after the statement's keyword.
fn after_keyword<'a>(failure: &ParseFailure<'a>) -> Option<&'a str> {
    let keyword = failure.keyword?.word();
    Some(failure.before.get(keyword.len()..)?.trim_start())
}

/// Where `word` first stands after a blank.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let mut starts = text.match_indices([' ', '\t']).map(|(blank, _)| blank + 1);
    starts.find(|&start| leading_word(&text[start..]).eq_ignore_ascii_case(word))
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}
