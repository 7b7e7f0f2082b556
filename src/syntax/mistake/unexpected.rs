//! The last resort: says what the grammar expected, and guesses the slip from the words round the place.

use super::stumble::{Stumble, starts_with_digit};
use crate::catalogue::Group;
use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::syntax::grammar::Rule;
use crate::syntax::{Keyword, is_letter, leading_word};
use crate::text::{listed, shortened};

/// What people write for the words inside a statement.
const OTHER_WORDS: [(Rule, &[&str]); 5] = [
    (Rule::COST, &["price", "fee"]),
    (Rule::REWARD, &["payoff", "distribution", "dist"]),
    (Rule::STEP, &["by"]),
    (Rule::TO, &[">", "as", "into", "in"]),
    (Rule::IN, &["over", "from"]),
];

/// The help, and perhaps an edit.
type Advice = (String, Option<(Span, String)>);

fn say(help: impl Into<String>) -> Option<Advice> {
    Some((help.into(), None))
}

fn edit(help: impl Into<String>, span: Span, text: impl Into<String>) -> Option<Advice> {
    Some((help.into(), Some((span, text.into()))))
}

/// The keywords' rules are named for them, in capitals.
pub fn inner_keyword(rule: Rule) -> Option<String> {
    let name = format!("{rule:?}");
    (rule != Rule::EOI && name.chars().all(|c| c.is_ascii_uppercase())).then(|| name.to_lowercase())
}

/// The grammar's expectations in a user's words. Operators could follow any value, so they are left out.
fn wanted(stumble: &Stumble) -> String {
    let words = |&rule: &Rule| {
        Some(match rule {
            Rule::word | Rule::call | Rule::parameter => "a name".into(),
            Rule::code => "an error's code".into(),
            Rule::comparison => "a comparison such as `==` or `<`".into(),
            Rule::equals if !stumble.expects(Rule::EOI) => "`=`".into(),
            Rule::comma => "`,`".into(),
            Rule::close_round => "`)`".into(),
            Rule::close_square => "`]`".into(),
            _ => format!("`{}`", inner_keyword(rule)?),
        })
    };
    let mut wanted: Vec<String> = stumble.expected.iter().filter_map(words).collect();
    wanted.dedup();
    wanted.extend(stumble.expects(Rule::EOI).then(|| "the end of the line".into()));
    match wanted[..] {
        _ if stumble.expects_value() => "a value".into(),
        [] if stumble.expects(Rule::string) => "text in double quotes".into(),
        [] => "`(`".into(),
        _ => listed(wanted, "or"),
    }
}

pub fn unexpected(stumble: &Stumble) -> Diagnostic {
    let wanted = wanted(stumble);
    let (span, message) = match stumble.found() {
        "" => (stumble.after_last(), format!("the statement ends where {wanted} should follow")),
        found => {
            (stumble.span(0, found.len()), format!("expected {wanted}, but found `{}`", shortened(found, 40)))
        }
    };
    let guesses = [other_keyword, in_arm, in_condition, in_text, bare_arguments, missing_mark, surplus];
    let (help, fix) =
        guesses.iter().find_map(|guess| guess(stumble)).unwrap_or_else(|| (stumble.shape(), None));
    Diagnostic { fix, ..Diagnostic::new(Code::Unexpected, span, message, help).labelled("here") }
}

fn other_keyword(stumble: &Stumble) -> Option<Advice> {
    let found = stumble.found();
    if found.eq_ignore_ascii_case("to") && stumble.expects(Rule::dots) {
        return edit("a range is written with two dots", stumble.with_blanks(found.len()), "..");
    }
    let keywords: Vec<String> = stumble.expected.iter().filter_map(|&rule| inner_keyword(rule)).collect();
    let other = OTHER_WORDS.iter().find(|(rule, words)| stumble.expects(*rule) && words.contains(&found));
    let keyword = match other {
        Some(&(rule, _)) => inner_keyword(rule)?,
        None => nearest(found, keywords.iter().map(String::as_str))?.into(),
    };
    edit(format!("did you mean `{keyword}`?"), stumble.span(0, found.len()), keyword)
}

fn in_arm(stumble: &Stumble) -> Option<Advice> {
    let (found, last) = (stumble.found().to_lowercase(), stumble.last_word().to_lowercase());
    let with_example = |help: &str| say(format!("{help}, as in `{}`", Keyword::Arm.example()));
    let insert = |word: &str| edit(format!("put `{word}` before it"), stumble.span(0, 0), format!("{word} "));
    let after_name = stumble.expects(Rule::COST);
    match (stumble.keyword?, found.as_str()) {
        (Keyword::Arms, "\"") if stumble.expects(Rule::FROM) => insert("from"),
        (Keyword::Arms, _) if stumble.expects(Rule::FROM) => {
            let start = stumble.at - stumble.before.len();
            let help = "`arms` reads a log; each arm of your own has a line that starts with `arm`";
            edit(help, Span::new(start, start + "arms".len()), "arm")
        }
        (Keyword::Arms, "") => say(format!("name the log's columns, as in `{}`", Keyword::Arms.example())),
        (Keyword::Arm | Keyword::Policy, "for") => {
            say("a line has one `for`: write a line for each value of the other name, or `sweep` it")
        }
        (Keyword::Arm, _) if after_name && ["cost", "reward"].contains(&last.as_str()) => {
            with_example("give the arm a name")
        }
        (Keyword::Arm, _) if stumble.expects(Rule::REWARD) && last == "reward" => {
            with_example("give an amount after `cost`")
        }
        (Keyword::Arm, "[") if after_name => {
            say("give just the name: a `for` adds `[1]`, `[2]` and so on by itself")
        }
        (Keyword::Arm, "cost") if stumble.expects(Rule::EOI) => {
            with_example("put the cost before the reward")
        }
        (Keyword::Arm, _) if after_name && starts_with_digit(&found) => insert("cost"),
        (Keyword::Arm, _)
            if stumble.expects(Rule::REWARD) && Group::Distribution.member(&found).is_some() =>
        {
            insert("reward")
        }
        (Keyword::Arm, "") if stumble.expects(Rule::REWARD) => with_example("say what the arm pays"),
        _ => None,
    }
}

fn in_condition(stumble: &Stumble) -> Option<Advice> {
    let (found, last) = (stumble.found().to_lowercase(), stumble.last_word());
    match found.as_str() {
        _ if !stumble.is_in(Keyword::Expect) => None,
        _ if stumble
            .before
            .split_whitespace()
            .nth(1)
            .is_some_and(|word| word.eq_ignore_ascii_case("error")) =>
        {
            say("name one code, as in `expect error syntax::number`; `banditsim explain` lists them")
        }
        _ if stumble.expects(Rule::WITHIN) => {
            say(format!("say how close is close enough, as in `{}`", Keyword::Expect.example()))
        }
        "within" => say(format!("a tolerance goes with `~=`, as in `{}`", Keyword::Expect.example())),
        "and" | "or" | "&" | "|" | "<" | ">" | "," if stumble.expects(Rule::EOI) => {
            say("write one comparison in each `expect`")
        }
        "." if !last.is_empty() && stumble.gap() == 0 => {
            let field = leading_word(&stumble.rest[1..]);
            edit(
                "the policy or the arm goes in brackets",
                stumble.span(last.len(), 1 + field.len()),
                format!("{field}({last})"),
            )
        }
        "is" | "equals" => edit("write `==`", stumble.span(0, found.len()), "=="),
        _ => None,
    }
}

fn in_text(stumble: &Stumble) -> Option<Advice> {
    let is_cut_short =
        stumble.before.ends_with('"') && stumble.expects(Rule::EOI) && stumble.rest.contains('"');
    say("write a quote inside text as `\\\"`").filter(|_| is_cut_short)
}

/// Such as `bernoulli 0.5`, `sbp b = 3` or `plot regret`.
fn bare_arguments(stumble: &Stumble) -> Option<Advice> {
    let groups = [Group::Distribution, Group::Policy, Group::Report, Group::Function, Group::Metric];
    let about = groups.into_iter().find_map(|group| group.member(stumble.last_word()))?;
    if about.parameters.is_empty() || !stumble.rest.starts_with(is_letter) {
        return None;
    }
    let help = "put the arguments in round brackets";
    if !stumble.expects(Rule::EOI) {
        return say(format!("{help}, as in {}", about.forms()));
    }
    let end = [" for ", " to "].iter().find_map(|word| stumble.rest.find(word)).unwrap_or(stumble.rest.len());
    edit(help, stumble.span(stumble.gap(), end), format!("({})", &stumble.rest[..end]))
}

fn missing_mark(stumble: &Stumble) -> Option<Advice> {
    let (found, before) = (stumble.found(), stumble.before.trim_end());
    let between = |help: &str, mark: &str| edit(help, stumble.span(stumble.gap(), 0), mark);
    let is_factor = found == "(" || Group::Function.member(found).is_some();
    match found {
        "" if before.ends_with(['+', '-', '*', '/', '^']) => {
            say("finish the calculation; to go on in the next line, put it in brackets")
        }
        _ if !found.starts_with(|c| is_letter(c) || "(.".contains(c)) => None,
        _ if stumble.expects(Rule::comma) && stumble.after_found().starts_with('=') => {
            between("put `,` between arguments", ", ")
        }
        _ if stumble.expected == [Rule::equals] => between("put `=` before the value", " = "),
        _ if is_factor && stumble.expects(Rule::operator) => between("to multiply, write `*`", " * "),
        _ if stumble.expects(Rule::comma) && stumble.expects(Rule::close_square) => {
            between("put `,` between items", ", ")
        }
        _ if stumble.expects(Rule::comma) && stumble.expects(Rule::equals) => {
            say("put `=` after an argument's name, `,` between arguments, or `*` between factors")
        }
        _ if stumble.expects(Rule::comma) => {
            say("put `,` between arguments, or an operator such as `*` between values")
        }
        _ => None,
    }
}

fn surplus(stumble: &Stumble) -> Option<Advice> {
    let (found, last, rest) = (stumble.found(), stumble.last_word(), stumble.rest);
    match found {
        "+" if stumble.expects_value() => edit("remove it", stumble.span(0, 1), ""),
        _ if !stumble.expects(Rule::EOI) => None,
        ")" | "]" => edit("remove it, as it closes no bracket", stumble.span(stumble.gap(), 1), ""),
        _ if Keyword::named(found).is_some() && !stumble.after_found().is_empty() => {
            edit("put each statement on a line of its own", stumble.span(stumble.gap(), 0), "\n")
        }
        _ if ["is", "of"].contains(&last) => {
            edit(format!("remove `{last}`"), stumble.span(last.len() + stumble.gap(), 0), "")
        }
        _ if rest.chars().all(|c| c.is_alphabetic() || c == ' ') => {
            edit("remove the words, or make them a comment", stumble.span(0, 0), "# ")
        }
        _ => None,
    }
}
