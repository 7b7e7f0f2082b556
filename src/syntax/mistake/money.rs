//! Tables of mistakes in budgets, caps and feedback.

use super::clauses::found_number;
use super::failure::ParseFailure;
use super::table::Clue::{
    After, AtEnd, AtLastToken, Expects, ExpectsAny, FollowedBy, Found, In, Not, Passes,
};
use super::table::{Clue, Edit, KnownMistake};
use crate::diagnostic::Span;
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword::{Arm, Arms, Budget, Feedback};
use crate::syntax::words::leading_word;

/// What people call a period.
const PERIODS: &[&str] = &[
    "period", "periods", "pull", "pulls", "round", "rounds", "step", "steps", "request", "requests",
];

const TIMES: &[&str] = &[
    "second", "seconds", "minute", "minutes", "hour", "hours", "day", "days", "week", "weeks",
    "month", "months", "year", "years",
];

const PER: Clue = Found(&["per", "each", "every", "a", "an"]);

const CAP_FOLLOWS_COST: &str = "the cap must come straight after the cost";
const CAP_EXAMPLE: &str = "write them as in `cost exponential(mean = 3) cap 20`";
const TOTAL_COMES_LAST: &str = "`in total` comes after the amount";
const EITHER_TOTAL_OR_OPENING: &str = "a budget has either `opening` or `in total`";
const TOTAL_IS_OPENING: &str =
    "keep one: `in total` gives all the money at the start, and `opening` adds to an income";

pub const CAPS: &[KnownMistake] = &[
    KnownMistake {
        clues: &[
            Expects(Rule::COST),
            Found(&["cap"]),
            Not(&FollowedBy(&["cost", "reward"])),
        ],
        message: CAP_FOLLOWS_COST,
        help: CAP_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[In(Arm), Expects(Rule::EOI), Found(&["cap"])],
        message: CAP_FOLLOWS_COST,
        help: "move it before `reward`",
        fix: Some(Edit::Computed(cap_before_reward)),
    },
    KnownMistake {
        clues: &[Expects(Rule::CAP), After(&["cap"]), Passes(found_number)],
        message: "a cap needs a cost before it",
        help: CAP_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::CAP), Found(&["up", "at", "capped", "<"])],
        message: "the most that a bill can be is written with `cap`",
        help: CAP_EXAMPLE,
        fix: None,
    },
    KnownMistake {
        clues: &[
            Expects(Rule::REWARD),
            Not(&Expects(Rule::COST)),
            Not(&Expects(Rule::CAP)),
            After(&["reward"]),
        ],
        message: "`cap` has no amount after it",
        help: "give the most that a bill can be, or remove `cap`",
        fix: None,
    },
    KnownMistake {
        clues: &[In(Arms), Expects(Rule::EOI), Found(&["cap"])],
        message: "a log's cap is one of its arguments",
        help: "write it inside the brackets, as in `cost = \"usd\", cap = 0.05`",
        fix: None,
    },
];

pub const IN_BUDGET: &[KnownMistake] = &[
    KnownMistake {
        clues: &[
            In(Budget),
            After(&["unlimited"]),
            Found(&["in", "opening", "total"]),
        ],
        message: "an unlimited budget has no total and no opening money",
        help: "give an amount in place of `unlimited`, or end the line after it",
        fix: Some(Edit::Computed(without_the_rest)),
    },
    KnownMistake {
        clues: &[Expects(Rule::OPENING), After(&["in"]), Found(&["total"])],
        message: TOTAL_COMES_LAST,
        help: "write it as in `budget 500 in total`",
        fix: None,
    },
    KnownMistake {
        clues: &[
            Expects(Rule::OPENING),
            After(&["total"]),
            Passes(found_number),
        ],
        message: TOTAL_COMES_LAST,
        help: "put the amount first",
        fix: Some(Edit::Computed(total_after_amount)),
    },
    KnownMistake {
        clues: &[Expects(Rule::OPENING), After(&["opening"])],
        message: "the money for each period comes before `opening`",
        help: "write both, as in `budget 5 opening 100`, or else `budget 100 in total`",
        fix: None,
    },
    KnownMistake {
        clues: &[
            Expects(Rule::OPENING),
            Found(&["total", "overall", "altogether"]),
        ],
        message: "a total budget is written with `in total`",
        help: "write both words",
        fix: Some(Edit::Replace("in total")),
    },
    KnownMistake {
        clues: &[Expects(Rule::TOTAL), AtEnd],
        message: "the word `total` is missing",
        help: "add it here",
        fix: Some(Edit::Insert(" total")),
    },
    KnownMistake {
        clues: &[
            In(Budget),
            Expects(Rule::EOI),
            After(&["total"]),
            Found(&["opening"]),
        ],
        message: EITHER_TOTAL_OR_OPENING,
        help: TOTAL_IS_OPENING,
        fix: None,
    },
    KnownMistake {
        clues: &[In(Budget), Expects(Rule::EOI), Found(&["in"])],
        message: EITHER_TOTAL_OR_OPENING,
        help: TOTAL_IS_OPENING,
        fix: None,
    },
    KnownMistake {
        clues: &[Expects(Rule::OPENING), PER, FollowedBy(PERIODS)],
        message: "a budget is per period without saying so",
        help: "remove these two words",
        fix: Some(Edit::Computed(without_two_words)),
    },
    KnownMistake {
        clues: &[Expects(Rule::OPENING), PER, FollowedBy(TIMES)],
        message: "a budget is per period, and a period is one pull",
        help: "divide by the pulls in that time, as in `budget 500 / 10_000`, or write `in total` for all the money of a run",
        fix: None,
    },
    KnownMistake {
        clues: &[
            In(Budget),
            Expects(Rule::EOI),
            Found(&["over", "for", "across"]),
        ],
        message: "the periods that a budget must last are a statement of their own",
        help: "write two lines, as in `budget 500 in total` and `horizon 1_000`",
        fix: None,
    },
    KnownMistake {
        clues: &[
            Expects(Rule::OPENING),
            Found(&["with", "and", "plus"]),
            FollowedBy(&["opening"]),
        ],
        message: "`{found}` does not belong before `opening`",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[
            Expects(Rule::OPENING),
            Passes(found_word),
            FollowedBy(&["in", "opening", "total"]),
        ],
        message: "an amount takes no unit",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[In(Budget), AtEnd, After(&["opening"])],
        message: "`opening` has no amount after it",
        help: "give the money at the start, as in `budget 5 opening 100`",
        fix: None,
    },
];

pub const IN_FEEDBACK: &[KnownMistake] = &[
    KnownMistake {
        clues: &[Expects(Rule::AFTER), Passes(found_number)],
        message: "the feedback does not say what this number is",
        help: "write `every` before it for batches, or `after` for a delay",
        fix: Some(Edit::Insert("after ")),
    },
    KnownMistake {
        clues: &[
            Expects(Rule::AFTER),
            Found(&["immediate", "immediately", "instant", "none", "now"]),
        ],
        message: "rewards are known at once unless `feedback` makes them late",
        help: "remove the line",
        fix: Some(Edit::Computed(without_the_statement)),
    },
    KnownMistake {
        clues: &[
            In(Feedback),
            Expects(Rule::EOI),
            Found(&["after"]),
            Not(&Expects(Rule::EVERY)),
            Not(&AtLastToken),
        ],
        message: "`after` must come before `every`",
        help: "swap them",
        fix: Some(Edit::Computed(after_before_every)),
    },
    KnownMistake {
        clues: &[In(Feedback), Expects(Rule::EOI), Found(PERIODS)],
        message: "feedback is counted in periods without saying so",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[In(Feedback), Expects(Rule::EOI), Found(TIMES)],
        message: "feedback is counted in periods, and a period is one pull",
        help: "give the number of pulls in that time, with no unit",
        fix: None,
    },
    KnownMistake {
        clues: &[
            In(Feedback),
            ExpectsAny(&[Rule::EOI, Rule::AFTER]),
            Found(&["and", "then", "is", "comes"]),
            FollowedBy(&["after", "every"]),
        ],
        message: "`{found}` does not belong between the parts of `feedback`",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
];

fn found_word(failure: &ParseFailure) -> bool {
    failure.found.chars().all(char::is_alphabetic)
}

fn without_the_statement(failure: &ParseFailure) -> (Span, String) {
    (failure.statement, String::new())
}

fn without_the_rest(failure: &ParseFailure) -> (Span, String) {
    (
        failure.span_around(failure.gap, failure.rest.len()),
        String::new(),
    )
}

/// Turns `budget 5 per period` into `budget 5`.
fn without_two_words(failure: &ParseFailure) -> (Span, String) {
    let from_second = failure.after_found();
    let length = failure.rest.len() - from_second.len() + leading_word(from_second).len();
    (failure.span_around(failure.gap, length), String::new())
}

/// Turns `budget total 500` into `budget 500 in total`.
fn total_after_amount(failure: &ParseFailure) -> (Span, String) {
    let back = failure.last_word.len() + failure.gap;
    let span = failure.span_around(back, failure.rest.len());
    (span, format!("{} in total", failure.rest))
}

fn cap_before_reward(failure: &ParseFailure) -> (Span, String) {
    let cap = failure.rest.split(" for ").next().unwrap_or_default();
    moved_before("reward", cap, failure)
}

fn after_before_every(failure: &ParseFailure) -> (Span, String) {
    moved_before("every", failure.rest, failure)
}

/// Moves `clause`, which starts at the point of failure, before the clause that `word` begins.
fn moved_before(word: &str, clause: &str, failure: &ParseFailure) -> (Span, String) {
    let before = failure.before;
    let start = before
        .to_ascii_lowercase()
        .rfind(word)
        .unwrap_or(before.len());
    let passed = &before[start..];
    let span = failure.span_around(passed.len(), clause.len());
    (span, format!("{clause} {}", passed.trim_end()))
}
