//! Tables of words and marks that are left out, left over or out of order.

use super::failure::{ParseFailure, VALUE};
use super::table::Clue::{
    After, AfterAnyWord, AtEnd, AtLastToken, Attached, Expects, ExpectsAny, ExpectsOnly, Found, In,
    Not, Passes,
};
use super::table::{Edit, KnownMistake};
use crate::catalogue::Group;
use crate::diagnostic::Span;
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword::{self, Arm, Arms, Expect, Policy};
use crate::syntax::words::{is_word_character, leading_word, starts_with_digit};

const SHOW_EXAMPLE: &str = "the statement looks like `{example}`";

pub const IN_RANGE: &[KnownMistake] = &[KnownMistake {
    clues: &[Expects(Rule::dots), Found(&["to"])],
    message: "a range is written with two dots",
    help: "replace `to`",
    fix: Some(Edit::ReplaceWithBlanks("..")),
}];

pub const IN_LOG: &[KnownMistake] = &[
    KnownMistake {
        clues: &[In(Arms), Expects(Rule::FROM), Found(&["\""])],
        message: "the word `from` is missing",
        help: "add it here",
        fix: Some(Edit::Insert("from ")),
    },
    KnownMistake {
        clues: &[In(Arms), Expects(Rule::FROM)],
        message: "`arms` only reads arms from a log",
        help: "give each arm of your own a line that starts with `arm`",
        fix: Some(Edit::ReplaceKeyword("arm")),
    },
    KnownMistake {
        clues: &[In(Arms), AtEnd],
        message: "the log's columns are not named",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[
            In(Arm),
            Expects(Rule::COST),
            After(&["from"]),
            Found(&["\""]),
        ],
        message: "`arm` takes one arm from a log, and needs its name",
        help: "write `arms` to take them all, or put the name before `from`",
        fix: Some(Edit::ReplaceKeyword("arms")),
    },
    KnownMistake {
        clues: &[In(Arm), After(&["from"]), Found(&["\""])],
        message: "`from` takes the place of `reward`",
        help: "remove `reward`, and name the column of rewards in the brackets after the path",
        fix: None,
    },
    KnownMistake {
        clues: &[In(Arm), Found(&["cost"]), Passes(follows_log)],
        message: "the cost must come before `from`",
        help: "move it there, as in `arm small cost 1 from \"log.csv\"(…)`",
        fix: None,
    },
    KnownMistake {
        clues: &[Found(&["for"]), Passes(follows_log)],
        message: "a log names its own arms, so it takes no `for`",
        help: "take them all with `arms from`, or write a line for each",
        fix: None,
    },
    KnownMistake {
        clues: &[In(Arm), Passes(ends_after_path)],
        message: "the log's columns are not named",
        help: "write them in brackets after the path, as in `(name = \"model\", reward = \"score\")`",
        fix: None,
    },
];

/// The parser expects `cost` only straight after the name. The first row is for policies too.
pub const IN_ARM: &[KnownMistake] = &[
    KnownMistake {
        clues: &[Found(&["for"]), Passes(has_earlier_for)],
        message: "a line can have only one `for`",
        help: "write a line for each value of one name, or `sweep` it",
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::COST), After(&["cost", "reward"])],
        message: "the arm has no name",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::REWARD), After(&["reward"])],
        message: "`cost` has no amount after it",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::COST), Found(&["["])],
        message: "an arm's name takes no brackets",
        help: "remove them: a `for` adds `[1]`, `[2]` and so on by itself",
        fix: None,
    },
    KnownMistake {
        clues: &[In(Arm), Expects(Rule::EOI), Found(&["cost"])],
        message: "the cost must come before the reward",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::COST), Passes(found_number)],
        message: "the word `cost` is missing",
        help: "add it here",
        fix: Some(Edit::Insert("cost ")),
    },
    KnownMistake {
        clues: &[Expects(Rule::REWARD), Passes(found_distribution)],
        message: "the word `reward` is missing",
        help: "add it here",
        fix: Some(Edit::Insert("reward ")),
    },
    KnownMistake {
        clues: &[Expects(Rule::REWARD), AtEnd],
        message: "the arm has no reward on its line",
        help: SHOW_EXAMPLE,
        fix: None,
    },
];

pub const IN_CONDITION: &[KnownMistake] = &[
    KnownMistake {
        clues: &[In(Expect), Passes(is_expect_error)],
        message: "`expect error` takes one code",
        help: "write it as in `expect error syntax::number`; `banditsim explain` lists the codes",
        fix: None,
    },
    KnownMistake {
        clues: &[In(Expect), Expects(Rule::WITHIN)],
        message: "`~=` needs a tolerance",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[In(Expect), Passes(found_plus_or_minus)],
        message: "a tolerance is written with `~=` and `within`",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[In(Expect), Found(&["within"])],
        message: "a tolerance goes only with `~=`",
        help: SHOW_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[
            In(Expect),
            Expects(Rule::EOI),
            Found(&["and", "or", "&", "|", "<", ">", ","]),
        ],
        message: "a condition has only one comparison",
        help: "give each comparison an `expect` line of its own",
        fix: None,
    },
    KnownMistake {
        clues: &[In(Expect), AfterAnyWord, Attached, Found(&["."])],
        message: "a dot does not select a result",
        help: "put the policy or the arm in brackets",
        fix: Some(Edit::Computed(field_as_call)),
    },
    KnownMistake {
        clues: &[In(Expect), Found(&["is", "equals"])],
        message: "a condition compares with `==`",
        help: "write `==`",
        fix: Some(Edit::Replace("==")),
    },
    KnownMistake {
        clues: &[In(Expect), Expects(Rule::comparison), AtEnd],
        message: "the condition compares nothing",
        help: "compare two values with `==`, `!=`, `<`, `<=`, `>` or `>=`",
        fix: None,
    },
];

pub const IN_TEXT: &[KnownMistake] = &[KnownMistake {
    clues: &[Expects(Rule::EOI), Passes(is_between_quotes)],
    message: "the quote before this ends the text",
    help: "write a quote inside text as `\\\"`",
    fix: None,
}];

/// Something is missing at the point of failure.
pub const LEFT_OUT: &[KnownMistake] = &[
    KnownMistake {
        clues: &[AtEnd, Passes(follows_operator)],
        message: "the line ends in the middle of a calculation",
        help: "finish it, or put it in brackets to go on in the next line",
        fix: None,
    },
    KnownMistake {
        clues: &[ExpectsOnly(Rule::equals), Attached, Found(&["("])],
        message: "a scenario cannot define functions",
        help: "write the calculation out where it is needed",
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::comma), Passes(found_named_argument)],
        message: "there is no comma between the arguments",
        help: "add `,`",
        fix: Some(Edit::ReplaceGap(", ")),
    },
    KnownMistake {
        clues: &[ExpectsOnly(Rule::equals), Passes(found_value)],
        message: "there is no `=` between the name and its value",
        help: "add `=`",
        fix: Some(Edit::ReplaceGap(" = ")),
    },
    KnownMistake {
        clues: &[Expects(Rule::operator), Passes(found_factor)],
        message: "there is no operator between the values",
        help: "add `*`",
        fix: Some(Edit::ReplaceGap(" * ")),
    },
    KnownMistake {
        clues: &[
            Expects(Rule::comma),
            Expects(Rule::close_square),
            Passes(found_value),
        ],
        message: "there is no comma between the items",
        help: "add `,`",
        fix: Some(Edit::ReplaceGap(", ")),
    },
    KnownMistake {
        clues: &[Expects(Rule::comma), Passes(found_value)],
        message: "nothing joins this to what stands before it",
        help: "put `,` between arguments, `=` after an argument's name, or `*` between factors",
        fix: None,
    },
];

/// Something at the point of failure, or just before it, does not belong.
pub const LEFT_OVER: &[KnownMistake] = &[
    KnownMistake {
        clues: &[ExpectsAny(VALUE), Found(&["+"])],
        message: "a value cannot start with `+`",
        help: "remove it",
        fix: Some(Edit::Replace("")),
    },
    KnownMistake {
        clues: &[Expects(Rule::IN), After(&["each"])],
        message: "`for` takes no `each`",
        help: "remove it",
        fix: Some(Edit::RemoveLastWord),
    },
    KnownMistake {
        clues: &[Found(&["thousand", "million", "billion"])],
        message: "numbers are written in digits",
        help: "write them as in `2_000` or `3e6`",
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::REWARD), Passes(found_unit_of_cost)],
        message: "an amount takes no unit",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[Expects(Rule::EOI), Found(&[")", "]"])],
        message: "this `{found}` closes no bracket",
        help: "remove it",
        fix: Some(Edit::RemoveWithGap),
    },
    KnownMistake {
        clues: &[Expects(Rule::EOI), Passes(found_keyword), Not(&AtLastToken)],
        message: "two statements share a line",
        help: "put each on a line of its own",
        fix: Some(Edit::ReplaceGap("\n")),
    },
    KnownMistake {
        clues: &[Expects(Rule::EOI), After(&["is", "of"])],
        message: "`{last_word}` does not belong before the value",
        help: "remove it",
        fix: Some(Edit::RemoveLastWord),
    },
    KnownMistake {
        clues: &[In(Policy), Expects(Rule::EOI), Found(&["as"])],
        message: "a policy's name comes first",
        help: "write it as in `policy mine = sbp(b = 3)`",
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::EOI), Passes(only_words_remain)],
        message: "words follow the end of the statement",
        help: "remove them, or put `#` before them to make a comment",
        fix: None,
    },
];

fn has_earlier_for(failure: &ParseFailure) -> bool {
    failure.before.to_lowercase().contains(" for ")
}

fn is_expect_error(failure: &ParseFailure) -> bool {
    let second_word = failure.before.split_whitespace().nth(1);
    second_word.is_some_and(|word| word.eq_ignore_ascii_case("error"))
}

/// As at `big` in `title "a "big" test"`.
fn is_between_quotes(failure: &ParseFailure) -> bool {
    failure.before.ends_with('"') && failure.rest.contains('"')
}

fn follows_operator(failure: &ParseFailure) -> bool {
    failure
        .before
        .trim_end()
        .ends_with(['+', '-', '*', '/', '^'])
}

fn only_words_remain(failure: &ParseFailure) -> bool {
    failure.rest.chars().all(|c| c.is_alphabetic() || c == ' ')
}

pub fn found_number(failure: &ParseFailure) -> bool {
    starts_with_digit(failure.found)
}

fn found_keyword(failure: &ParseFailure) -> bool {
    Keyword::named(failure.found).is_some()
}

fn found_distribution(failure: &ParseFailure) -> bool {
    Group::Distribution.member(failure.found).is_some()
}

/// Either `±` or `+/-`, whose `+` the parser takes for an operator.
fn found_plus_or_minus(failure: &ParseFailure) -> bool {
    failure.found == "±" || (failure.found == "/" && failure.before.ends_with('+'))
}

fn found_value(failure: &ParseFailure) -> bool {
    failure
        .found
        .starts_with(|c| is_word_character(c) || c == '(' || c == '.')
}

fn found_named_argument(failure: &ParseFailure) -> bool {
    found_value(failure) && failure.after_found().starts_with('=')
}

/// As in `2 (x + 1)` and `2 sqrt(x)`.
fn found_factor(failure: &ParseFailure) -> bool {
    failure.found == "(" || Group::Function.member(failure.found).is_some()
}

/// As at `USD` in `cost 3 USD reward …`.
fn found_unit_of_cost(failure: &ParseFailure) -> bool {
    starts_with_digit(failure.last_word)
        && failure.found.chars().all(char::is_alphabetic)
        && leading_word(failure.after_found()).eq_ignore_ascii_case("reward")
}

/// Turns `sbp.regret` into `regret(sbp)`.
fn field_as_call(failure: &ParseFailure) -> (Span, String) {
    let owner = failure.last_word;
    let field = leading_word(&failure.rest[1..]);
    let span = failure.span_around(owner.len(), 1 + field.len());
    (span, format!("{field}({owner})"))
}

fn ends_after_path(failure: &ParseFailure) -> bool {
    failure.rest.is_empty() && failure.expected == [Rule::open_round]
}

fn follows_log(failure: &ParseFailure) -> bool {
    failure.expected == [Rule::EOI] && failure.before.to_lowercase().contains(" from \"")
}
