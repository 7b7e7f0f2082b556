//! What the word at the cursor refers to.

use super::cursor::Cursor;
use super::document::OpenDocument;
use super::slot::SyntaxSlot;
use super::token::{Token, tokens};
use crate::catalogue::{About, Group, ParameterKind};
use crate::diagnostic::{Code, Span};
use crate::syntax::{Call, Clause, Keyword, Statement, StatementKind, name_text};

pub enum Symbol {
    Keyword(Keyword),
    Clause(&'static Clause),
    ErrorCode(Code),
    BuiltIn(&'static About),
    Variable(DeclarationSite),
    /// One arm, or all that a `for` makes. With several logs, its site is not known.
    Arm {
        name: String,
        site: Option<DeclarationSite>,
    },
    Policy {
        site: DeclarationSite,
        kind: Option<&'static About>,
    },
}

/// Where a name is declared.
#[derive(Clone, Copy)]
pub struct DeclarationSite {
    pub name: Span,
    /// All the text that gives the name its meaning.
    pub whole: Span,
}

impl DeclarationSite {
    fn of(statement: &Statement) -> Option<Self> {
        Some(Self {
            name: statement.kind.name()?.span,
            whole: statement.span,
        })
    }
}

impl Symbol {
    pub fn at(cursor: &Cursor) -> Option<Self> {
        let word = cursor.word?;
        let name = name_text(word.text);
        let is_before_equals = cursor.is_followed_by("=");
        // The name of a parameter leads to the built-in that it belongs to.
        if is_before_equals && let Some(bracket) = cursor.innermost_bracket() {
            return bracket.built_in.map(Self::BuiltIn);
        }
        let declares_arm = cursor.keyword == Some(Keyword::Arm) && cursor.before.len() == 1;
        let built_in = cursor.built_in(word.text).map(Self::BuiltIn);
        match SyntaxSlot::at(cursor) {
            SyntaxSlot::Keyword => Keyword::named(word.text).map(Self::Keyword),
            SyntaxSlot::ErrorCode => Code::named(word.text).map(Self::ErrorCode),
            SyntaxSlot::NewName if declares_arm => Some(arm(cursor.document, name)),
            SyntaxSlot::NewName => variable(cursor, &name),
            SyntaxSlot::BuiltIn(Group::Policy) if is_before_equals => policy(cursor, word),
            SyntaxSlot::BuiltIn(group) => group.member(word.text).map(Self::BuiltIn),
            SyntaxSlot::Argument(ParameterKind::SweptName | ParameterKind::Run(_)) => {
                variable(cursor, &name)
            }
            SyntaxSlot::Argument(ParameterKind::Arm) => Some(arm(cursor.document, name)),
            SyntaxSlot::Argument(ParameterKind::Policy) => policy(cursor, word).or(built_in),
            SyntaxSlot::Argument(_) => built_in,
            SyntaxSlot::Value | SyntaxSlot::Cost if cursor.is_followed_by("(") => built_in,
            SyntaxSlot::Value | SyntaxSlot::Cost => variable(cursor, &name).or(built_in),
            SyntaxSlot::Words(_) if cursor.keyword.is_none() => built_in,
            SyntaxSlot::Words(_) => Clause::named(word.text)
                .filter(|clause| cursor.keyword == Some(clause.statement))
                .map(Self::Clause),
        }
    }

    pub fn declaration_site(&self) -> Option<DeclarationSite> {
        match *self {
            Self::Variable(site) | Self::Policy { site, .. } => Some(site),
            Self::Arm { site, .. } => site,
            Self::Keyword(_) | Self::Clause(_) | Self::ErrorCode(_) | Self::BuiltIn(_) => None,
        }
    }
}

/// The first statement with one of `keywords` that declares `name`.
fn statement_declaring<'a>(
    document: &'a OpenDocument,
    keywords: &'static [Keyword],
    name: &str,
) -> Option<&'a Statement> {
    let mut statements = document.statements_of(keywords);
    statements.find(|statement| {
        statement
            .kind
            .name()
            .is_some_and(|declared| declared.text == name)
    })
}

fn variable(cursor: &Cursor, name: &str) -> Option<Symbol> {
    if let Some(variable) = cursor.loop_variable()
        && name_text(variable.text) == name
    {
        let last_token = cursor.after.last().or(cursor.word.as_ref())?;
        return Some(Symbol::Variable(DeclarationSite {
            name: variable.span,
            whole: variable.span.to(last_token.span),
        }));
    }
    let statement = statement_declaring(cursor.document, &[Keyword::Let, Keyword::Sweep], name)?;
    DeclarationSite::of(statement).map(Symbol::Variable)
}

fn arm(document: &OpenDocument, name: String) -> Symbol {
    let site = match statement_declaring(document, &[Keyword::Arm], &name) {
        Some(statement) => DeclarationSite::of(statement),
        None => site_of_only_log(document),
    };
    Symbol::Arm { name, site }
}

/// If there is just one `arms from`, an arm that no `arm` declares must come from there.
fn site_of_only_log(document: &OpenDocument) -> Option<DeclarationSite> {
    let logs: Vec<&Statement> = document.statements_of(&[Keyword::Arms]).collect();
    let [statement] = logs[..] else {
        return None;
    };
    let StatementKind::Arms(log) = &statement.kind else {
        return None;
    };
    Some(DeclarationSite {
        name: log.path.span,
        whole: statement.span,
    })
}

/// The policy whose call is spelt as at the cursor, or else the one of this name, or else the first
/// of this kind.
fn policy(cursor: &Cursor, word: Token) -> Option<Symbol> {
    let document = cursor.document;
    let statement = policy_with_call(document, |call| is_spelt_at_cursor(call, cursor))
        .or_else(|| statement_declaring(document, &[Keyword::Policy], &name_text(word.text)))
        .or_else(|| policy_with_call(document, |call| word.is(&call.name.text)))?;
    Some(Symbol::Policy {
        site: DeclarationSite::of(statement)?,
        kind: policy_call(statement).and_then(|call| Group::Policy.member(&call.name.text)),
    })
}

fn policy_with_call(document: &OpenDocument, suits: impl Fn(&Call) -> bool) -> Option<&Statement> {
    let mut statements = document.statements_of(&[Keyword::Policy]);
    statements.find(|statement| policy_call(statement).is_some_and(&suits))
}

/// A broken statement has no call.
fn policy_call(statement: &Statement) -> Option<&Call> {
    match &statement.kind {
        StatementKind::Policy(policy) => Some(&policy.call),
        _ => None,
    }
}

/// Whether a call with brackets stands at the cursor, and starts with the tokens of `call`.
fn is_spelt_at_cursor(call: &Call, cursor: &Cursor) -> bool {
    if !cursor.is_followed_by("(") {
        return false;
    }
    let mut at_cursor = cursor.word.iter().chain(&cursor.after);
    let mut declared = tokens(&cursor.document.source.text, call.span);
    declared.all(|token| at_cursor.next().is_some_and(|typed| typed.is(token.text)))
}
