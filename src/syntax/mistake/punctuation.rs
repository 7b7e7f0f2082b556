//! Marks that other languages have where this one has none.

use super::failure::{ParseFailure, VALUE};
use super::lines::with_lines_joined;
use super::table::Clue::{
    AfterAnyWord, AtLastToken, Expects, ExpectsAny, FollowedBy, Found, In, InAny, Not, Passes,
};
use super::table::{Clue, Edit, KnownMistake, misplaced_mark};
use crate::diagnostic::Diagnostic;
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword::{
    Arm, Budget, Expect, Feedback, Horizon, Policy, Report, Runs, Seed,
};

const SEMICOLON: Clue = Found(&[";"]);
const COMMA: Clue = Found(&[","]);
const IN_BRACKETS: Clue = ExpectsAny(&[Rule::close_round, Rule::close_square]);

const COMMA_OUTSIDE_BRACKETS: &str = "a comma belongs only inside brackets";
const WRITE_A_LIST: &str = "put a list in square brackets, as in `[1, 2, 3]`";

pub const SEMICOLONS: &[KnownMistake] = &[
    KnownMistake {
        clues: &[SEMICOLON, IN_BRACKETS],
        message: "a comma separates items, not a semicolon",
        help: "write `,`",
        fix: Some(Edit::Replace(",")),
    },
    KnownMistake {
        clues: &[SEMICOLON, AtLastToken],
        message: "a statement ends with its line, not with a semicolon",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[SEMICOLON],
        message: "the language has no semicolons",
        help: "put each statement on a line of its own, and start a comment with `#`",
        fix: Some(Edit::ReplaceWithBlanks("\n")),
    },
];

pub const COMMAS: &[KnownMistake] = &[
    KnownMistake {
        clues: &[COMMA, ExpectsAny(VALUE)],
        message: "this comma has no item before it",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[COMMA, Expects(Rule::close_round)],
        message: "round brackets do not make a list",
        help: WRITE_A_LIST,
        fix: None,
    },
    KnownMistake {
        clues: &[COMMA, Expects(Rule::close_square)],
        message: "square brackets after a name pick one item of a list",
        help: "put arguments in round brackets, as in `uniform(0, 1)`",
        fix: None,
    },
    KnownMistake {
        clues: &[COMMA, In(Arm), ExpectsAny(&[Rule::REWARD, Rule::FOR])],
        message: "a comma does not belong between the parts of an arm",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[
            COMMA,
            InAny(&[Budget, Feedback]),
            FollowedBy(&["opening", "in", "after", "every"]),
        ],
        message: "a comma does not belong between the parts of `{keyword}`",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[COMMA, Expects(Rule::EOI), AtLastToken],
        message: "a statement ends with its line, not with a comma",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    // Where a range could follow, the comma is among the values of a `for`.
    KnownMistake {
        clues: &[
            COMMA,
            Expects(Rule::EOI),
            InAny(&[Policy, Report]),
            Not(&Expects(Rule::dots)),
        ],
        message: COMMA_OUTSIDE_BRACKETS,
        help: "give each a `{keyword}` line of its own",
        fix: Some(Edit::ReplaceWithBlanks("\n{keyword} ")),
    },
    KnownMistake {
        clues: &[
            COMMA,
            Expects(Rule::EOI),
            InAny(&[Budget, Feedback, Horizon, Runs, Seed]),
        ],
        message: COMMA_OUTSIDE_BRACKETS,
        help: "to try several values, write `sweep x in [1, 2, 3]`, and use `x` here",
        fix: None,
    },
    KnownMistake {
        clues: &[COMMA, Expects(Rule::EOI)],
        message: COMMA_OUTSIDE_BRACKETS,
        help: WRITE_A_LIST,
        fix: None,
    },
];

pub const OTHER_MARKS: &[KnownMistake] = &[
    KnownMistake {
        clues: &[
            Found(&["=", ":", "~"]),
            AfterAnyWord,
            Not(&In(Expect)),
            Not(&IN_BRACKETS),
        ],
        message: "`{found}` does not belong after `{last_word}`",
        help: "remove it",
        fix: Some(Edit::Remove),
    },
    KnownMistake {
        clues: &[Passes(backslash_ends_line)],
        message: "a backslash does not join lines",
        help: "keep the statement on one line, or break it inside brackets",
        fix: None,
    },
    KnownMistake {
        clues: &[Found(&["%"])],
        message: "the language has no `%`",
        help: "for a remainder, write `a - b * floor(a / b)`",
        fix: None,
    },
];

fn backslash_ends_line(failure: &ParseFailure) -> bool {
    let line = failure.rest.lines().next();
    line.is_some_and(|line| line.trim_end() == "\\")
}

pub fn braces(failure: &ParseFailure) -> Option<Diagnostic> {
    const MESSAGE: &str = "the language has no braces";
    if !matches!(failure.found, "{" | "}") {
        return None;
    }

    let follows_arm_name = failure.expects(Rule::COST);
    if follows_arm_name {
        let example = Arm.example();
        let help = format!("write the arm on one line without them, as in `{example}`");
        let diagnostic = misplaced_mark(failure, MESSAGE, &help);
        let lines = [failure.before, &failure.rest.replace(['{', '}', ';'], "\n")].concat();
        return Some(with_lines_joined(diagnostic, failure.statement, &lines));
    }

    let fixed = if failure.expects_any(VALUE) {
        failure.rest.replace('{', "[").replace('}', "]")
    } else {
        failure.rest.replace('{', "(").replace('}', ")")
    };
    let diagnostic = misplaced_mark(
        failure,
        MESSAGE,
        "use `[ ]` for a list and `( )` for arguments",
    );
    Some(diagnostic.with_fix_at(failure.span_ahead(failure.rest.len()), fixed))
}
