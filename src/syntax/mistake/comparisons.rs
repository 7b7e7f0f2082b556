//! Comparisons in a policy's formula, where only `if` takes one.

use super::table::Clue::*;
use super::table::KnownMistake;
use crate::syntax::grammar::Rule;
use crate::syntax::keyword::Keyword::{Expect, Policy};

pub const IN_FORMULA: &[KnownMistake] = &[
    KnownMistake {
        clues: &[
            Not(&In(Expect)),
            Expects(Rule::comparison),
            Found(&[",", ")"]),
        ],
        message: "the condition of `if` compares nothing",
        help: "compare two values, as in `if(pulls > 0, x, y)`",
        fix: None,
    },
    KnownMistake {
        clues: &[
            In(Policy),
            Expects(Rule::close_round),
            Found(&["<", ">", "and", "or", "&", "|"]),
        ],
        message: "only the start of an `if` can compare, and only once",
        help: "write `if(a < b, x, y)`, and for two conditions put one `if` inside another",
        fix: None,
    },
];
