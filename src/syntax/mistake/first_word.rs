//! Lines that start with no keyword.

use super::failure::ParseFailure;
use super::table::is_one_of;
use super::wording::LONGEST_QUOTED_WORD;
use crate::catalogue::Group;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::syntax::clause::Clause;
use crate::syntax::keyword::Keyword;
use crate::syntax::words::{leading_word, word_or_character};
use crate::text::{listed, shortened};

/// What other tools call our statements.
const SYNONYMS: [(Keyword, &[&str]); 9] = [
    (Keyword::Budget, &["income", "allowance"]),
    (
        Keyword::Horizon,
        &["periods", "steps", "rounds", "time", "length"],
    ),
    (
        Keyword::Runs,
        &[
            "replications",
            "repetitions",
            "trials",
            "simulations",
            "iterations",
        ],
    ),
    (
        Keyword::Policy,
        &["algorithm", "strategy", "agent", "policies"],
    ),
    (Keyword::Arm, &["option", "population", "action"]),
    (Keyword::Expect, &["assert", "check", "test"]),
    (Keyword::Let, &["var", "const", "set", "define"]),
    (Keyword::Report, &["print", "show", "output", "save"]),
    (Keyword::Title, &["name", "scenario"]),
];

/// First words that stand for a keyword and the word of a clause.
const TWO_WORD_SYNONYMS: [(&str, &[&str]); 2] = [
    (
        "feedback after",
        &["after", "delay", "delays", "delayed", "lag", "latency"],
    ),
    (
        "feedback every",
        &["every", "batch", "batches", "batched", "batch_size"],
    ),
];

/// What other tools call a clause, where they give it a line of its own.
const CLAUSE_SYNONYMS: [(&str, &[&str]); 3] = [
    (
        "opening",
        &[
            "balance",
            "reserve",
            "initial",
            "initial_budget",
            "initial_balance",
        ],
    ),
    ("total", &["in", "total_budget"]),
    ("cap", &["max_cost"]),
];

/// What to tell the user, and what to put in place of the first word if that is known.
struct FirstWordAdvice {
    help: String,
    replacement: Option<String>,
}

impl FirstWordAdvice {
    fn new(help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            replacement: None,
        }
    }

    fn with_replacement(mut self, replacement: impl Into<String>) -> Self {
        self.replacement = Some(replacement.into());
        self
    }
}

pub fn unknown_statement(failure: &ParseFailure) -> Option<Diagnostic> {
    if !failure.is_statement || failure.keyword.is_some() {
        return None;
    }
    let statement = &failure.text[failure.statement.range()];
    let word = word_or_character(statement);
    let start = failure.statement.start;
    let span = Span::new(start, start + word.len());
    let message = format!(
        "no statement starts with `{}`",
        shortened(word, LONGEST_QUOTED_WORD)
    );
    let advice = advise(statement, word);
    let diagnostic = Diagnostic::new(Code::UnknownStatement, span, message, advice.help)
        .labelled("not a keyword");
    match advice.replacement {
        Some(replacement) => Some(diagnostic.replaced_by(replacement)),
        None => Some(diagnostic),
    }
}

/// `word` is the first word or character of `statement`.
fn advise(statement: &str, word: &str) -> FirstWordAdvice {
    if is_assignment(statement) {
        return advise_on_assignment(word);
    }
    if let Some(advice) = advise_on_fragment(word) {
        return advice;
    }
    if let Some(keyword) = omitted_keyword(statement) {
        let with_keyword = format!("{} {word}", keyword.word());
        return FirstWordAdvice::new("start the line with its keyword")
            .with_replacement(with_keyword);
    }
    if let Some(keyword) = misspelt_keyword(word) {
        let help = format!(
            "did you mean `{}`, as in `{}`?",
            keyword.word(),
            keyword.example()
        );
        return FirstWordAdvice::new(help).with_replacement(keyword.word());
    }
    let keywords = Keyword::all().map(|keyword| format!("`{}`", keyword.word()));
    let keywords = listed(keywords, "or");
    FirstWordAdvice::new(format!(
        "start the line with {keywords}, or with `#` for a comment"
    ))
}

fn advise_on_assignment(name: &str) -> FirstWordAdvice {
    let Some(keyword) = misspelt_keyword(name) else {
        let with_let = format!("let {name}");
        return FirstWordAdvice::new("to name a value, start with `let`")
            .with_replacement(with_let);
    };
    // Since `steps = 100` could be either a setting or a variable, there is no fix.
    let example = keyword.example();
    let name = shortened(name, LONGEST_QUOTED_WORD);
    FirstWordAdvice::new(format!(
        "did you mean `{example}`? To name a value, write `let {name} = …`"
    ))
}

/// For a line that looks like a part of some other statement.
fn advise_on_fragment(word: &str) -> Option<FirstWordAdvice> {
    if let Some(words) = meaning_of(word, &TWO_WORD_SYNONYMS) {
        return Some(
            FirstWordAdvice::new(format!("did you mean `{words}`?")).with_replacement(words),
        );
    }
    if let Some(clause) = Clause::named(meaning_of(word, &CLAUSE_SYNONYMS).unwrap_or(word)) {
        let help = format!(
            "it belongs on {}'s line: `{}`",
            clause.owner(),
            clause.example
        );
        return Some(FirstWordAdvice::new(help));
    }
    let advice = match word.to_lowercase().as_str() {
        "for" => FirstWordAdvice::new(
            "put it at the end of the line that it repeats: `policy sbp(b = i) for i in 2..5`",
        ),
        "end" | "}" | ")" | "]" => {
            FirstWordAdvice::new("remove it: nothing is open here").with_replacement("")
        }
        "+" | "-" | "*" | "/" | "^" => FirstWordAdvice::new(
            "to carry a calculation on from the line above, put it in brackets; \
             a comment starts with `#`",
        ),
        _ => return None,
    };
    Some(advice)
}

/// The keyword of which `word` is a synonym or a misspelling.
pub fn misspelt_keyword(word: &str) -> Option<Keyword> {
    meaning_of(word, &SYNONYMS)
        .or_else(|| Keyword::starting(meaning_of(word, &TWO_WORD_SYNONYMS)?))
        .or_else(|| Keyword::named(nearest(word, Keyword::all().map(Keyword::word))?))
}

/// What `word` stands for, by a table of synonyms.
fn meaning_of<T: Copy>(word: &str, table: &[(T, &[&str])]) -> Option<T> {
    let mut rows = table.iter();
    let (meaning, _) = rows.find(|(_, synonyms)| is_one_of(word, synonyms))?;
    Some(*meaning)
}

/// The keyword that has been left out, as before `plot(regret)` or `basic cost 3 reward …`.
pub fn omitted_keyword(statement: &str) -> Option<Keyword> {
    let (word, rest) = split_first_word(statement)?;
    if leading_word(rest) == "cost" {
        Some(Keyword::Arm)
    } else if Group::Report.member(word).is_some() {
        Some(Keyword::Report)
    } else if Group::Policy.member(word).is_some() {
        Some(Keyword::Policy)
    } else {
        None
    }
}

/// Whether `statement` gives a name a value as other languages do, with no `let`.
pub fn is_assignment(statement: &str) -> bool {
    let Some((_, rest)) = split_first_word(statement) else {
        return false;
    };
    ["=", ":=", "<-"].iter().any(|sign| rest.starts_with(sign))
}

/// The word that `statement` starts with, if any, and the rest from its next token on.
fn split_first_word(statement: &str) -> Option<(&str, &str)> {
    match leading_word(statement) {
        "" => None,
        word => Some((word, statement[word.len()..].trim_start())),
    }
}
