//! The tokens of the statement that the cursor is in, on each side of the cursor.

use super::bracket::EnclosingBracket;
use super::document::OpenDocument;
use super::token::{Token, TokenKind, tokens};
use crate::catalogue::{About, Group, LOG_COLUMNS};
use crate::syntax::{Keyword, Statement};

pub struct Cursor<'a> {
    pub document: &'a OpenDocument,
    pub offset: usize,
    /// The keyword of the statement, or the one that it seems to be meant to have.
    pub keyword: Option<Keyword>,
    pub before: Vec<Token<'a>>,
    /// The word, number or string that the cursor is in or touches.
    pub word: Option<Token<'a>>,
    pub after: Vec<Token<'a>>,
}

/// Where an open bracket and the commas directly inside it stand in [`Cursor::before`].
struct BracketIndices {
    opener: usize,
    commas: Vec<usize>,
}

impl<'a> Cursor<'a> {
    /// Returns `None` inside a comment.
    pub fn at(document: &'a OpenDocument, offset: usize) -> Option<Self> {
        let source = &document.source;
        let statement = last_statement_begun(document, offset);
        // The cursor may be past the end of that statement, on its line or on a later one.
        let mut span = statement
            .map(|statement| statement.span)
            .unwrap_or_default();
        span.end = span.end.max(source.line(source.line_at(offset)).end);

        let mut cursor = Self {
            document,
            offset,
            keyword: statement.and_then(|statement| statement.kind.keyword()),
            before: Vec::new(),
            word: None,
            after: Vec::new(),
        };
        let mut depth = 0_usize;
        for token in tokens(&source.text, span) {
            let touches = token.span.start <= offset && offset <= token.span.end;
            let starts_before = token.span.start < offset;
            match token.kind {
                TokenKind::Comment if touches && starts_before => return None,
                // Outside brackets a line break ends the statement, so the cursor is in a new one.
                TokenKind::LineBreak if starts_before && depth == 0 => cursor.before.clear(),
                TokenKind::Comment | TokenKind::LineBreak => {}
                _ if touches && token.is_operand() && cursor.word.is_none() => {
                    cursor.word = Some(token);
                }
                _ if starts_before => {
                    if token.opens_bracket() {
                        depth += 1;
                    } else if token.closes_bracket() {
                        depth = depth.saturating_sub(1);
                    }
                    cursor.before.push(token);
                }
                _ => cursor.after.push(token),
            }
        }
        Some(cursor)
    }

    pub fn is_followed_by(&self, mark: &str) -> bool {
        self.after.first().is_some_and(|next| next.is(mark))
    }

    /// The name between this statement's `for` and `in`.
    pub fn loop_variable(&self) -> Option<Token<'a>> {
        let tokens = [&self.before, self.word.as_slice(), &self.after].concat();
        for &[first, variable, last] in tokens.array_windows().rev() {
            if first.is("for") && last.is("in") {
                return Some(variable);
            }
        }
        None
    }

    /// The built-in of this name that the statement may use. A name can be in several groups.
    pub fn built_in(&self, name: &str) -> Option<&'static About> {
        let groups: &[Group] = match self.keyword {
            Some(Keyword::Arm) => &[Group::Distribution],
            Some(Keyword::Policy) => &[Group::Policy, Group::FormulaVariable, Group::Distribution],
            Some(Keyword::Report) => &[
                Group::Report,
                Group::Metric,
                Group::Measure,
                Group::Policy,
                Group::FormulaVariable,
            ],
            Some(Keyword::Expect) => &[
                Group::Metric,
                Group::Measure,
                Group::Policy,
                Group::FormulaVariable,
            ],
            Some(_) => &[],
            None => &Group::ALL,
        };
        let in_groups = groups.iter().find_map(|group| group.member(name));
        in_groups.or_else(|| Group::Function.member(name))
    }

    /// The brackets that are open at the cursor, the outermost first.
    pub fn enclosing_brackets(&self) -> Vec<EnclosingBracket<'_>> {
        let mut open: Vec<BracketIndices> = Vec::new();
        for (index, token) in self.before.iter().enumerate() {
            if token.opens_bracket() {
                open.push(BracketIndices {
                    opener: index,
                    commas: Vec::new(),
                });
            } else if token.closes_bracket() {
                open.pop();
            } else if token.is(",")
                && let Some(innermost) = open.last_mut()
            {
                innermost.commas.push(index);
            }
        }
        open.iter().map(|indices| self.bracket(indices)).collect()
    }

    pub fn innermost_bracket(&self) -> Option<EnclosingBracket<'_>> {
        self.enclosing_brackets().pop()
    }

    fn bracket(&self, indices: &BracketIndices) -> EnclosingBracket<'_> {
        let mut earlier_arguments = Vec::new();
        let mut argument_start = indices.opener + 1;
        for &comma in &indices.commas {
            earlier_arguments.push(&self.before[argument_start..comma]);
            argument_start = comma + 1;
        }
        let called = self.built_in_called_at(indices.opener);
        EnclosingBracket {
            built_in: called.filter(|built_in| !built_in.parameters.is_empty()),
            earlier_arguments,
            current_argument: &self.before[argument_start..],
        }
    }

    /// The built-in whose arguments start at the token with the index `opener`.
    fn built_in_called_at(&self, opener: usize) -> Option<&'static About> {
        if !self.before[opener].is("(") {
            return None;
        }
        if let [.., from, path] = &self.before[..opener]
            && from.is("from")
            && path.text.starts_with('"')
        {
            return Some(&LOG_COLUMNS);
        }
        self.built_in(self.before[..opener].last()?.text)
    }
}

/// The last statement that starts at or before `offset`.
fn last_statement_begun(document: &OpenDocument, offset: usize) -> Option<&Statement> {
    let statements = &document.analysis().statements;
    let begun = statements.partition_point(|statement| statement.span.start <= offset);
    statements[..begun].last()
}
