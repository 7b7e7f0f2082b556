//! Reads one statement or one expression: the prescan, then the grammar, then the tree.

use pest::Parser;
use pest::iterators::Pairs;

use super::build;
use super::grammar::{Grammar, Rule};
use super::mistake::{self, ParseFailure};
use super::prescan::prescan;
use super::tree::{Expression, Parsed, StatementKind};
use crate::diagnostic::Span;

pub fn read_statement(text: &str, span: Span) -> Parsed<StatementKind> {
    let pairs = recognise(Rule::statement, text, span)?;
    build::statement(pairs, text, span.start)
}

/// Reads an expression that stands alone, as the value of `--set` does.
pub fn parse_expression(text: &str) -> Parsed<Expression> {
    let pairs = recognise(Rule::lone_expression, text, Span::new(0, text.len()))?;
    build::lone_expression(pairs, text)
}

/// Matches the text at `span` against `rule`, or explains why it does not match.
pub fn recognise(rule: Rule, text: &str, span: Span) -> Parsed<Pairs<'_, Rule>> {
    let prescan = prescan(text, span)?;
    let pairs = match Grammar::parse(rule, &text[span.range()]) {
        Ok(pairs) => pairs,
        Err(error) => {
            let failure = ParseFailure::new(text, span, rule, &error, prescan);
            return Err(mistake::explain(&failure).into());
        }
    };
    // The grammar takes a line break for a blank anywhere, but the language only inside brackets.
    if let Some(line_break) = prescan.stray_line_break {
        return Err(mistake::split_statement(text, span, line_break).into());
    }
    Ok(pairs)
}
