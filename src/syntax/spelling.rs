//! Marks and numbers as they are written elsewhere: in papers, spreadsheets and other languages.

use super::Keyword;
use super::grammar::Rule;
use super::mistake::{Stumble, is_letter, leading_word};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::Number;
use crate::text::shortened;

const QUOTES: [char; 10] = ['“', '”', '„', '‘', '’', '«', '»', '\'', '`', '"'];
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '¢'];

/// Typographic marks, what they are called, and what to type.
const LOOKALIKES: [(&str, &str, &str); 12] = [
    ("−–—‐‑", "a typographic minus or dash", "-"),
    ("×·⋅∗", "a multiplication sign", "*"),
    ("÷", "a division sign", "/"),
    ("≤", "a typographic comparison", "<="),
    ("≥", "a typographic comparison", ">="),
    ("≠", "a typographic comparison", "!="),
    ("≈", "a typographic comparison", "~="),
    ("…", "an ellipsis", ".."),
    ("²", "a superscript", "^2"),
    ("，、", "a full-width comma", ","),
    ("（", "a full-width bracket", "("),
    ("）", "a full-width bracket", ")"),
];

fn rewrite(code: Code, span: Span, message: impl Into<String>, fixed: &str) -> Diagnostic {
    let help =
        if fixed.is_empty() { "remove it".into() } else { format!("write `{}`", shortened(fixed, 80)) };
    Diagnostic::new(code, span, message, help).labelled("here").replaced_by(fixed)
}

/// A character or a comment that is wrong wherever it stands.
pub fn foreign_mark(stumble: &Stumble) -> Option<Diagnostic> {
    let (rest, first) = (stumble.rest, stumble.rest.chars().next()?);
    let here = stumble.span(0, first.len_utf8());
    if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}') {
        let kind = if matches!(first, '\u{a0}' | '\u{202f}') {
            "a no-break space"
        } else {
            "an invisible character"
        };
        let message = format!("this is {kind} (U+{:04X}), not a plain space", u32::from(first));
        let diagnostic = Diagnostic::new(
            Code::Character,
            here,
            message,
            "delete it, and type a space if one belongs here",
        );
        return Some(diagnostic.labelled("here").replaced_by(" "));
    }
    if let Some((_, kind, plain)) = LOOKALIKES.iter().find(|(marks, ..)| marks.contains(first)) {
        return Some(rewrite(Code::Character, here, format!("`{first}` is {kind}"), plain));
    }
    if let Some(inside) = rest.strip_prefix(QUOTES)
        && let Some((length, closer)) = inside
            .lines()
            .next()?
            .match_indices(QUOTES)
            .last()
            .filter(|_| first != '"' || !inside.contains('"'))
    {
        let (length, closer) =
            inside.match_indices(QUOTES).next().filter(|_| inside.contains('=')).unwrap_or((length, closer));
        let span = stumble.span(0, first.len_utf8() + length + closer.len());
        let kind = if first.is_ascii() && closer.is_ascii() { "single" } else { "curly" };
        let message = format!("text takes straight double quotes, not {kind} ones");
        return Some(rewrite(Code::Character, span, message, &format!("\"{}\"", &inside[..length])));
    }
    let slash = usize::from(stumble.before.ends_with('/') && rest.starts_with(['/', '*']));
    let opener = ["//", "/*", "--", "%", ";"]
        .into_iter()
        .find(|opener| stumble.before.is_empty() && rest.starts_with(opener));
    let length = opener.or(rest.starts_with("//").then_some("//")).map_or(slash, str::len);
    (length > 0).then(|| {
        rewrite(Code::CommentSpelling, stumble.span(slash, length), "a comment starts with `#`", "#")
    })
}

fn digits_before(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '_').len()..]
}

fn digits_after(text: &str, also: char) -> &str {
    let length =
        text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == also).len();
    text[..length].trim_end_matches(['.', also])
}

pub fn number(stumble: &Stumble) -> Option<Diagnostic> {
    let (rest, trimmed) = (stumble.rest, stumble.before.trim_end());
    let (last, gap) = (digits_before(trimmed), stumble.before.len() - trimmed.len());
    let with_last = |ahead: usize| stumble.span(last.len() + gap, ahead);
    let spelling =
        |span, message: &str, fixed: &str| Some(rewrite(Code::NumberSpelling, span, message, fixed));
    let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());

    if let Some(after) = rest.strip_prefix(CURRENCIES) {
        let amount = digits_after(after, '_');
        let span = if amount.is_empty() {
            with_last(rest.len() - after.len())
        } else {
            stumble.span(0, rest.len() - after.len() + amount.len())
        };
        return spelling(
            span,
            "an amount is a plain number, with no currency sign",
            if amount.is_empty() { last } else { amount },
        );
    }
    if rest.starts_with("...") {
        return spelling(stumble.span(0, 3), "a range has two dots", "..");
    }
    if !last.is_empty() && rest.starts_with('%') && !starts_with_digit(rest[1..].trim_start()) {
        let share = Number::from_decimal(last).and_then(|percent| percent.over(&100.into())).ok()?;
        return spelling(with_last(1), "a percentage is written as a share of 1", &share.to_string());
    }
    if !last.is_empty() && gap == 0 && rest.starts_with(',') && starts_with_digit(&rest[1..]) {
        let tail = digits_after(rest, ',');
        let in_threes = tail.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
        return match in_threes && last != "0" {
            true => spelling(
                with_last(tail.len()),
                "a comma cannot group thousands",
                &format!("{last}{}", tail.replace(',', "_")),
            ),
            false => spelling(
                with_last(tail.len()),
                "decimals take a point, not a comma",
                &format!("{last}{}", tail.replace(',', ".")),
            ),
        };
    }
    let tail = digits_after(rest, ' ');
    if !last.is_empty()
        && gap == 1
        && !stumble.expects(Rule::comma)
        && !tail.is_empty()
        && tail.split(' ').all(|group| group.len() == 3)
    {
        return spelling(
            with_last(tail.len()),
            "a space cannot group thousands",
            &format!("{last}_{}", tail.replace(' ', "_")),
        );
    }
    if !last.is_empty() && gap == 0 && rest.starts_with('.') {
        let help = "write one point between digits, as in `2.5`, and group thousands as in `1_000_000`";
        let span = with_last(digits_after(rest, '_').len().max(1));
        return Some(
            Diagnostic::new(Code::NumberSpelling, span, "this number has a point too many", help)
                .labelled("here"),
        );
    }
    let digits = digits_after(rest, '_');
    let word = leading_word(&rest[digits.len()..]);
    if digits.is_empty()
        || word.is_empty()
        || !stumble.expected.iter().any(|rule| matches!(rule, Rule::number | Rule::expression))
    {
        return None;
    }
    let fixed = match word {
        "k" | "K" => format!("{digits}e3"),
        "M" => format!("{digits}e6"),
        "reward" | "for" | "step" | "within" => format!("{digits} {word}"),
        _ if word.starts_with(['_', 'e', 'E']) && word.len() == 1 => digits.into(),
        _ => format!("{digits} * {word}"),
    };
    spelling(
        stumble.span(0, digits.len() + word.len()),
        &format!("the number runs into `{}`", shortened(word, 40)),
        &fixed,
    )
}

pub fn punctuation(stumble: &Stumble) -> Option<Diagnostic> {
    let (rest, before) = (stumble.rest, stumble.before.trim_end());
    let last_word = before.rsplit(|c| !is_letter(c)).next().unwrap_or_default();
    let mark =
        |message: &str, fixed: &str| Some(rewrite(Code::Punctuation, stumble.span(0, 1), message, fixed));
    let with_shape = |diagnostic: Diagnostic| Diagnostic {
        help: format!("{}: {}", diagnostic.help, stumble.shape()),
        ..diagnostic
    };
    let in_brackets = stumble.expects(Rule::close_round) || stumble.expects(Rule::close_square);
    match rest.chars().next()? {
        '{' | '}' => {
            let help = match stumble.keyword {
                Some(Keyword::Arm) => {
                    format!("write the arm on one line, without them: `{}`", Keyword::Arm.example())
                }
                _ => "use `[ ]` for a list and `( )` for arguments".into(),
            };
            Some(
                Diagnostic::new(Code::Punctuation, stumble.span(0, 1), "the language has no braces", help)
                    .labelled("here"),
            )
        }
        ';' if in_brackets => mark("a comma separates items, not a semicolon", ","),
        ';' if rest[1..].trim().is_empty() => {
            mark("a statement ends with its line, not with a semicolon", "")
        }
        ';' => {
            let help = "put each statement on a line of its own, and start a comment with `#`";
            Some(
                Diagnostic::new(
                    Code::Punctuation,
                    stumble.span(0, 1),
                    "the language has no semicolons",
                    help,
                )
                .labelled("here")
                .replaced_by("\n"),
            )
        }
        '*' if before.ends_with('*') => {
            Some(rewrite(Code::Punctuation, stumble.span(1, 1), "a power is written with `^`", "^"))
        }
        '=' if stumble.expects(Rule::comparison) => mark("a condition compares with `==`", "=="),
        '=' | ':' if stumble.expects(Rule::IN) => mark("the values follow `in`", "in").map(with_shape),
        ':' if stumble.expects(Rule::equals) || stumble.expects(Rule::close_round) => {
            mark("a name takes its value with `=`", "=")
        }
        ':' if before.ends_with(|c: char| c.is_ascii_digit()) && !stumble.expects(Rule::COST) => {
            mark("a range is written with two dots", "..")
        }
        sign @ ('=' | ':') if !in_brackets && !last_word.is_empty() && !stumble.expects(Rule::equals) => {
            let spaced = stumble.before.ends_with(' ') || rest[1..].starts_with(' ');
            let help = format!("remove it: {}", stumble.shape());
            let diagnostic = Diagnostic::new(
                Code::Punctuation,
                stumble.span(0, 1),
                format!("`{last_word}` takes no `{sign}`"),
                help,
            );
            Some(diagnostic.labelled("here").replaced_by(if spaced { "" } else { " " }))
        }
        ',' if stumble.keyword == Some(Keyword::Arm) && !in_brackets => {
            mark("no comma stands between the parts of an arm", "").map(with_shape)
        }
        ',' if stumble.expects(Rule::EOI) => {
            let help = match stumble.keyword {
                Some(keyword @ (Keyword::Policy | Keyword::Report)) => {
                    format!("give each a `{}` line of its own", keyword.word())
                }
                _ => "put a list in square brackets, as in `[1, 2, 3]`".into(),
            };
            Some(
                Diagnostic::new(
                    Code::Punctuation,
                    stumble.span(0, 1),
                    "a comma stands only inside brackets",
                    help,
                )
                .labelled("here"),
            )
        }
        _ => None,
    }
}
