//! Names the cause of a statement that the grammar refuses, from what people really type.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::build::name_text;
use super::grammar::{Grammar, Rule};
use super::outline::Outline;
use super::{Keyword, Name, Parsed, StatementKind, spelling};
use crate::diagnostic::{Code, Diagnostic, Span, nearest, spelt};
use crate::text::{listed, shortened};

/// What other tools call our statements.
const OTHER_WORDS: [(Keyword, &[&str]); 8] = [
    (Keyword::Horizon, &["periods", "steps", "rounds", "time", "length"]),
    (Keyword::Runs, &["replications", "repetitions", "trials", "simulations", "iterations"]),
    (Keyword::Policy, &["algorithm", "strategy", "agent", "policies"]),
    (Keyword::Arm, &["option", "population", "action"]),
    (Keyword::Expect, &["assert", "check", "test"]),
    (Keyword::Let, &["var", "const", "set", "define"]),
    (Keyword::Report, &["print", "show", "output"]),
    (Keyword::Title, &["name", "scenario"]),
];

/// The place where a statement stops making sense.
pub struct Stumble<'a> {
    /// The statement up to the place, and from it on.
    pub before: &'a str,
    pub rest: &'a str,
    pub at: usize,
    pub keyword: Option<Keyword>,
    pub expected: &'a [Rule],
}

impl Stumble<'_> {
    /// From `back` bytes before the place to `ahead` bytes after it.
    pub fn span(&self, back: usize, ahead: usize) -> Span {
        Span::new(self.at - back, self.at + ahead)
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    /// The word or the one character at the place.
    pub fn found(&self) -> &str {
        let word = leading_word(self.rest);
        if word.is_empty() { &self.rest[..self.rest.ceil_char_boundary(1)] } else { word }
    }

    pub fn shape(&self) -> String {
        match self.keyword {
            Some(keyword) => format!("the statement looks like `{}`", keyword.example()),
            None => "write a number, a list or a calculation, such as `1e6`, `[1, 2]` or `2 * 5`".into(),
        }
    }
}

pub fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn leading_word(text: &str) -> &str {
    &text[..text.find(|c| !is_letter(c)).unwrap_or(text.len())]
}

pub fn explain(text: &str, span: Span, rule: Rule, error: &Error<Rule>, outline: &Outline) -> Diagnostic {
    let statement = &text[span.range()];
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => &positives[..],
        ErrorVariant::CustomError { .. } => &[],
    };
    let (before, rest) = statement.split_at(offset);
    let keyword = Keyword::named(leading_word(statement)).filter(|_| rule == Rule::statement);
    let stumble = Stumble { before, rest, at: span.start + offset, keyword, expected };
    if let Some(diagnostic) = spelling::foreign_mark(&stumble) {
        return diagnostic;
    }
    if keyword.is_none() && rule == Rule::statement {
        return unknown_statement(statement, span.start);
    }
    if let Some(string) = outline.unclosed_string {
        let closed = format!("{}\"", &text[string.range()]);
        return Diagnostic::new(
            Code::Unclosed,
            string,
            "this text has no closing quote",
            "end it with `\"` on the same line",
        )
        .labelled("starts here and never ends")
        .replaced_by(closed);
    }
    unquoted_name(&stumble)
        .or_else(|| spelling::number(&stumble))
        .or_else(|| spelling::punctuation(&stumble))
        .or_else(|| outline.unclosed_bracket.map(|at| unclosed_bracket(text, at)))
        .or_else(|| {
            outline.stray_line_break.filter(|_| keyword != Some(Keyword::Arm)).map(|at| split_arm(text, at))
        })
        .unwrap_or_else(|| unexpected(&stumble))
}

fn guess_keyword(statement: &str) -> Option<Keyword> {
    let word = leading_word(statement);
    let other =
        OTHER_WORDS.iter().find(|(_, words)| words.iter().any(|other| other.eq_ignore_ascii_case(word)));
    other.map(|other| other.0).or_else(|| Keyword::named(nearest(word, Keyword::all().map(Keyword::word))?))
}

fn is_assignment(statement: &str) -> bool {
    statement[leading_word(statement).len()..].trim_start().starts_with('=')
}

fn unknown_statement(statement: &str, start: usize) -> Diagnostic {
    let word = leading_word(statement);
    let word = if word.is_empty() { &statement[..statement.ceil_char_boundary(1)] } else { word };
    let (span, shown) = (Span::new(start, start + word.len()), shortened(word, 40));
    let unknown = |help: String| {
        Diagnostic::new(Code::UnknownStatement, span, format!("no statement starts with `{shown}`"), help)
            .labelled("not a keyword")
    };
    match guess_keyword(statement) {
        _ if ["cost", "reward"].contains(&word) => {
            unknown(format!("it belongs on an arm's line: `{}`", Keyword::Arm.example()))
        }
        _ if ["plot", "comparison", "solution", "trace"].contains(&word) => {
            unknown(format!("write `report {word}`")).replaced_by(format!("report {word}"))
        }
        Some(keyword) => {
            unknown(format!("did you mean `{}`? It looks like `{}`", keyword.word(), keyword.example()))
                .replaced_by(keyword.word())
        }
        None if is_assignment(statement) => {
            unknown(format!("to name a value, write `let {shown} = …`")).replaced_by(format!("let {word}"))
        }
        None => {
            let keywords = listed(Keyword::all().map(|keyword| format!("`{}`", keyword.word())), "or");
            unknown(format!("start the line with {keywords}, or with `#` for a comment"))
        }
    }
}

/// What a broken statement seems to be, and the name that it seems to declare.
pub fn salvage(text: &str, span: Span) -> StatementKind {
    let statement = &text[span.range()];
    let word = leading_word(statement);
    let (keyword, rest) = match Keyword::named(word).or_else(|| guess_keyword(statement)) {
        _ if is_assignment(statement)
            && Keyword::named(word).is_none()
            && guess_keyword(statement).is_none() =>
        {
            (Some(Keyword::Let), statement)
        }
        keyword => (keyword, statement[word.len()..].trim_start_matches(|c: char| !is_letter(c) && c != '"')),
    };
    let start = span.end - rest.len();
    let spelling = Grammar::parse(Rule::name, rest).ok().map(|pairs| pairs.as_str());
    let name = spelling
        .map(|spelling| Name { span: Span::new(start, start + spelling.len()), text: name_text(spelling) });
    StatementKind::Broken(keyword, name)
}

/// A name with a hyphen, a space or a leading digit, or a title or path without quotes.
fn unquoted_name(stumble: &Stumble) -> Option<Diagnostic> {
    let words: Vec<&str> = stumble.before.split_whitespace().take(4).collect();
    let wants_text = stumble.expected == [Rule::string] && !stumble.rest.starts_with(['=', ':']);
    let in_name = words.len() <= 2
        && matches!(stumble.keyword?, Keyword::Arm | Keyword::Let | Keyword::Sweep | Keyword::Policy);
    if !(wants_text || in_name) {
        return None;
    }
    let begun = if wants_text { "" } else { stumble.before[words.first()?.len()..].trim_start() };
    let ends_name =
        |word: &str| ["cost", "reward", "in"].contains(&leading_word(word).to_lowercase().as_str());
    let length = match stumble.keyword? {
        Keyword::Title | Keyword::Report => stumble.rest.len(),
        Keyword::Arms => stumble.rest.find('(').unwrap_or(stumble.rest.len()),
        Keyword::Let | Keyword::Policy => {
            stumble.rest.find('=').filter(|&at| !stumble.rest[..at].contains('('))?
        }
        _ => std::iter::once(0)
            .chain(stumble.rest.match_indices(' ').map(|(at, _)| at + 1))
            .find(|&at| ends_name(&stumble.rest[at..]))?,
    };
    let tail = stumble.rest[..length].trim_end();
    let name = format!("{begun}{tail}");
    let is_slip = !wants_text
        && (name.contains(['"', '=', '{', '(', '[']) || tail.ends_with([':', ',']) || ends_name(&name));
    let is_cost = stumble.keyword == Some(Keyword::Arm)
        && begun.ends_with(' ')
        && (tail.ends_with(|c: char| c.is_ascii_digit()) && !stumble.rest.contains("cost"));
    if tail.is_empty() || is_slip || is_cost {
        return None;
    }
    let quoted = if wants_text { format!("\"{name}\"") } else { spelt(&name) };
    let (message, help) = match stumble.keyword? {
        _ if wants_text => ("text needs double quotes".into(), format!("write `{}`", shortened(&quoted, 80))),
        Keyword::Let | Keyword::Sweep => {
            let message = format!("`{}` is not one word", shortened(&name, 40));
            (message, "a name has letters, digits and `_`, and starts with a letter".to_string())
        }
        _ => (
            format!("`{}` is not one word", shortened(&name, 40)),
            format!("put the name in quotes: `{}`", shortened(&quoted, 80)),
        ),
    };
    Some(
        Diagnostic::new(Code::NameSpelling, stumble.span(begun.len(), tail.len()), message, help)
            .labelled("needs quotes")
            .replaced_by(quoted),
    )
}

fn unclosed_bracket(text: &str, at: usize) -> Diagnostic {
    let (opener, closer) = if text[at..].starts_with('(') { ('(', ')') } else { ('[', ']') };
    let (message, help) =
        (format!("this `{opener}` is never closed"), format!("add the `{closer}` that belongs to it"));
    Diagnostic::new(Code::Unclosed, Span::new(at, at + 1), message, help).labelled("opened here")
}

pub fn split_arm(text: &str, line_break: usize) -> Diagnostic {
    let rest = text[line_break..].trim_start();
    let (start, word) = (text.len() - rest.len(), leading_word(rest));
    let (span, help) = (
        Span::new(start, start + word.len()),
        format!("write the arm on one line: `{}`", Keyword::Arm.example()),
    );
    Diagnostic::new(Code::Unexpected, span, format!("`{word}` cannot start a line"), help)
        .labelled("belongs to an arm")
}

/// The grammar's expectations in a user's words. Operators could follow any value, so they are left out.
fn wanted(rule: Rule) -> Option<String> {
    Some(match rule {
        Rule::expression | Rule::number | Rule::list | Rule::group | Rule::negate => "a value".into(),
        Rule::word | Rule::call => "a name".into(),
        Rule::string => "text in double quotes".into(),
        Rule::comparison => "a comparison such as `==` or `<`".into(),
        Rule::equals => "`=`".into(),
        Rule::comma => "`,`".into(),
        Rule::close_round => "`)`".into(),
        Rule::close_square => "`]`".into(),
        Rule::EOI => "the end of the line".into(),
        _ => format!("`{}`", inner_keyword(rule)?),
    })
}

/// The keywords' rules are named for them, in capitals.
pub fn inner_keyword(rule: Rule) -> Option<String> {
    let name = format!("{rule:?}");
    (rule != Rule::EOI && name.chars().all(|c| c.is_ascii_uppercase())).then(|| name.to_lowercase())
}

fn unexpected(stumble: &Stumble) -> Diagnostic {
    let mut wanted: Vec<String> = stumble
        .expected
        .iter()
        .filter(|&&rule| rule != Rule::ERROR)
        .filter_map(|&rule| wanted(rule))
        .collect();
    if wanted.iter().any(|what| what == "a value") {
        wanted.retain(|what| what.starts_with('`'));
        wanted.insert(0, "a value".into());
    } else if wanted.iter().any(|what| what == "a name") {
        wanted.retain(|what| !what.starts_with("text"));
    }
    wanted.dedup();
    let wanted = if wanted.is_empty() { "`(`".into() } else { listed(wanted, "or") };
    let found = stumble.found();
    let blanks = stumble.before.len() - stumble.before.trim_end().len();
    let (span, message) = match found {
        "" => (
            Span::new(stumble.at - blanks, stumble.at - blanks),
            format!("the statement ends where {wanted} should follow"),
        ),
        _ => {
            (stumble.span(0, found.len()), format!("expected {wanted}, but found `{}`", shortened(found, 40)))
        }
    };
    let diagnostic =
        |help: String| Diagnostic::new(Code::Unexpected, span, message.clone(), help).labelled("here");
    let keywords: Vec<String> = stumble.expected.iter().filter_map(|&rule| inner_keyword(rule)).collect();
    let last_word = stumble.before.trim_end().rsplit(|c| !is_letter(c)).next().unwrap_or_default();
    match nearest(found, keywords.iter().map(String::as_str)) {
        Some(keyword) => diagnostic(format!("did you mean `{keyword}`?")).replaced_by(keyword),
        None if stumble.expects(Rule::EOI) && Keyword::named(found).is_some() => {
            diagnostic("put each statement on a line of its own".into())
        }
        None if stumble.keyword == Some(Keyword::Arm)
            && last_word.eq_ignore_ascii_case("cost")
            && stumble.expects(Rule::COST) =>
        {
            diagnostic(format!("the arm needs a name: `{}`", Keyword::Arm.example()))
        }
        None if found.eq_ignore_ascii_case("cost") && stumble.expects(Rule::EOI) => {
            diagnostic(format!("the cost stands before the reward: `{}`", Keyword::Arm.example()))
        }
        None if stumble.keyword == Some(Keyword::Expect) && stumble.expects(Rule::WITHIN) => {
            diagnostic(format!("say how close is close enough: `{}`", Keyword::Expect.example()))
        }
        None if matches!(found, ")" | "]") && stumble.expects(Rule::EOI) => {
            diagnostic("it closes no bracket: remove it".into()).replaced_by("")
        }
        None if stumble.expects(Rule::comma) && !found.is_empty() => {
            diagnostic("put `,` between items, or an operator such as `*` between values".into())
        }
        None if matches!(found, "and" | "or" | "&" | "<" | ">")
            && stumble.keyword == Some(Keyword::Expect) =>
        {
            diagnostic("write one comparison in each `expect`".into())
        }
        None => diagnostic(stumble.shape()),
    }
}

/// Refuses the `000` of `[1,000]`, which would pass as a second item.
pub fn check_split_number(statement: &str, start: usize, span: Span) -> Parsed<()> {
    let (before, rest) = statement.split_at(start);
    let Some(before) =
        before.strip_suffix(',').filter(|_| matches!(rest.as_bytes(), [b'0', b'0'..=b'9', ..]))
    else {
        return Ok(());
    };
    let stumble =
        Stumble { before, rest: &statement[start - 1..], at: span.start - 1, keyword: None, expected: &[] };
    spelling::number(&stumble).map_or(Ok(()), |diagnostic| Err(diagnostic.into()))
}

/// Refuses `[0,5, 0,7]`, which is two numbers with decimal commas as much as it is four.
pub fn check_list_commas(list: &str, span: Span) -> Parsed<()> {
    let is_split = |item: &str| {
        let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
        item.trim().split_once(',').is_some_and(|(whole, decimals)| digits(whole) && digits(decimals))
    };
    let items = &list[1..list.len() - 1];
    if !(items.contains(", ") && items.split(", ").all(is_split)) {
        return Ok(());
    }
    let help = "write decimals with a point, as in `0.5`, and a space after each comma between items";
    Err(Diagnostic::new(Code::NumberSpelling, span, "these commas may split numbers or items", help)
        .labelled("can be read two ways")
        .into())
}
