//! What kind of thing belongs at the cursor, judged by the tokens before it.

use super::bracket::EnclosingBracket;
use super::cursor::Cursor;
use super::token::{Token, TokenKind};
use crate::catalogue::{Group, ParameterKind};
use crate::syntax::Keyword;

pub enum SyntaxSlot {
    /// The start of a statement.
    Keyword,
    /// A name that is being declared.
    NewName,
    BuiltIn(Group),
    ErrorCode,
    /// An argument that is not a calculation.
    Argument(ParameterKind),
    /// An operand of a calculation.
    Value,
    /// The start of a cost, which is a calculation or a distribution.
    Cost,
    /// One of these words. The list is empty where nothing can be offered.
    Words(Vec<&'static str>),
}

const NOTHING: SyntaxSlot = SyntaxSlot::Words(Vec::new());

impl SyntaxSlot {
    pub fn at(cursor: &Cursor) -> Self {
        let Some((_, after_keyword)) = cursor.before.split_first() else {
            return Self::Keyword;
        };
        let Some(keyword) = cursor.keyword else {
            return NOTHING;
        };
        let clause = CurrentClause::after(keyword, after_keyword);
        match cursor.innermost_bracket() {
            None => Self::outside_brackets(keyword, after_keyword, &clause),
            Some(_) if clause.follows_operand && clause.is_range => Self::Words(vec!["step"]),
            Some(_) if clause.follows_operand => NOTHING,
            Some(bracket) => Self::inside(&bracket),
        }
    }

    fn outside_brackets(keyword: Keyword, after_keyword: &[Token], clause: &CurrentClause) -> Self {
        match (keyword, after_keyword) {
            (Keyword::Arm | Keyword::Let | Keyword::Sweep, []) => Self::NewName,
            (Keyword::Feedback, []) => Self::Words(vec!["after", "every"]),
            (Keyword::Arms, []) => Self::Words(vec!["from"]),
            (Keyword::Arms | Keyword::Title, _) => NOTHING,
            (Keyword::Budget, [word]) if word.is("unlimited") => NOTHING,
            (Keyword::Report, []) => Self::BuiltIn(Group::Report),
            (Keyword::Policy, [] | [_, Token { text: "=", .. }]) => Self::BuiltIn(Group::Policy),
            (Keyword::Expect, [word]) if word.is("error") => Self::ErrorCode,
            _ if clause.follows_operand => Self::Words(clause.next_words(keyword)),
            _ => match clause.word.as_str() {
                "reward" => Self::BuiltIn(Group::Distribution),
                "cost" if clause.is_empty => Self::Cost,
                "in" if keyword == Keyword::Budget => Self::Words(vec!["total"]),
                "for" => Self::NewName,
                "to" | "from" => NOTHING,
                _ => Self::Value,
            },
        }
    }

    fn inside(bracket: &EnclosingBracket) -> Self {
        if bracket.built_in.is_none() {
            return Self::Value;
        }
        let Some(parameter) = bracket.current_parameter() else {
            return NOTHING;
        };
        match parameter.kind {
            ParameterKind::Number(_) | ParameterKind::List(_) | ParameterKind::Formula(_) => {
                Self::Value
            }
            kind => Self::Argument(kind),
        }
    }
}

/// The part of a statement that the cursor is in, such as `cost 2 * x`.
#[derive(Default)]
struct CurrentClause {
    /// The word that began the clause, in lower case. It is empty in a statement's first clause.
    word: String,
    /// Whether nothing has followed that word yet.
    is_empty: bool,
    /// Whether the last token completes an operand.
    follows_operand: bool,
    /// Whether the clause has `..`.
    is_range: bool,
    /// Whether the clause has `~=`.
    is_approximate: bool,
}

impl CurrentClause {
    fn after(keyword: Keyword, tokens: &[Token]) -> Self {
        let mut clause = Self {
            // The keyword `feedback` has no value of its own, so a clause follows it at once.
            follows_operand: keyword == Keyword::Feedback,
            ..Self::default()
        };
        for token in tokens {
            // No word is reserved, so one that begins a clause is known by following an operand.
            if clause.follows_operand && token.kind == TokenKind::Word {
                clause = Self {
                    word: token.text.to_lowercase(),
                    is_empty: true,
                    ..Self::default()
                };
            } else {
                clause.is_empty = false;
                clause.follows_operand = token.is_operand() || token.closes_bracket();
                clause.is_range |= token.is("..");
                clause.is_approximate |= token.is("~=");
            }
        }
        clause
    }

    /// The words that may begin the next clause of a statement with this `keyword`.
    fn next_words(&self, keyword: Keyword) -> Vec<&'static str> {
        let mut words = match (keyword, self.word.as_str()) {
            (Keyword::Arm, "") => vec!["cost", "reward", "from"],
            (Keyword::Arm, "cost") => vec!["cap", "reward", "from"],
            (Keyword::Arm, "cap") => vec!["reward", "from"],
            (Keyword::Budget, "") => vec!["opening", "in total"],
            (Keyword::Feedback, "after") => vec!["every"],
            (Keyword::Arm, "reward") | (Keyword::Policy, "") => vec!["for"],
            (Keyword::Sweep, "") | (_, "for") => vec!["in"],
            (Keyword::Report, "") => vec!["to"],
            (Keyword::Expect, _) if self.is_approximate => vec!["within"],
            _ => Vec::new(),
        };
        if self.is_range {
            words.push("step");
        }
        words
    }
}
