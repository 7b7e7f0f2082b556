//! The syntax tree. Each part carries its span, so that an error can point at it.

use super::keyword::Keyword;
use crate::diagnostic::{Diagnostic, Span};
use crate::formula::{Comparison, Operation};
use crate::model::Number;

/// A part of the tree, or the syntax error that stands in its way. The error is boxed because it
/// is large, and the parser is recursive.
pub type Parsed<T> = Result<T, Box<Diagnostic>>;

#[derive(Debug)]
pub struct Statement {
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Debug)]
pub enum StatementKind {
    Title(Name),
    Budget(Box<BudgetStatement>),
    Feedback(Box<FeedbackStatement>),
    Arm(Box<ArmStatement>),
    Arms(Box<LogClause>),
    Policy(Box<PolicyStatement>),
    /// `horizon`, `runs`, `seed` or `checkpoints`, and its value.
    Setting(Keyword, Expression),
    Let(Name, Expression),
    Sweep(Name, Expression),
    Report {
        call: Call,
        path: Option<Name>,
    },
    ExpectError(Name),
    Expect(Box<Condition>),
    /// A statement with a syntax error. It keeps the keyword that it seems to have and the name
    /// that it seems to declare, so that the checker does not also report them as missing.
    Broken(Option<Keyword>, Option<Name>),
}

impl StatementKind {
    /// Only a broken statement can be without a keyword.
    pub fn keyword(&self) -> Option<Keyword> {
        match self {
            Self::Title(_) => Some(Keyword::Title),
            Self::Budget(_) => Some(Keyword::Budget),
            Self::Feedback(_) => Some(Keyword::Feedback),
            Self::Arm(_) => Some(Keyword::Arm),
            Self::Arms(_) => Some(Keyword::Arms),
            Self::Policy(_) => Some(Keyword::Policy),
            Self::Setting(keyword, _) => Some(*keyword),
            Self::Let(..) => Some(Keyword::Let),
            Self::Sweep(..) => Some(Keyword::Sweep),
            Self::Report { .. } => Some(Keyword::Report),
            Self::ExpectError(_) | Self::Expect(_) => Some(Keyword::Expect),
            Self::Broken(keyword, _) => *keyword,
        }
    }

    /// The variable, arm or policy that the statement declares. A policy that is given no name
    /// goes by the name of its kind.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Let(name, _) | Self::Sweep(name, _) => Some(name),
            Self::Arm(arm) => Some(&arm.name),
            Self::Policy(policy) => Some(policy.name.as_ref().unwrap_or(&policy.call.name)),
            Self::Broken(_, name) => name.as_ref(),
            _ => None,
        }
    }

    pub fn for_clause(&self) -> Option<&ForClause> {
        match self {
            Self::Arm(arm) => arm.for_clause.as_ref(),
            Self::Policy(policy) => policy.for_clause.as_ref(),
            _ => None,
        }
    }

    pub fn is_broken(&self) -> bool {
        matches!(self, Self::Broken(..))
    }
}

#[derive(Clone, Debug)]
pub enum BudgetStatement {
    Unlimited,
    /// `budget INCOME opening OPENING`.
    PerPeriod {
        income: Expression,
        opening: Option<Expression>,
    },
    /// `budget AMOUNT in total`.
    Total(Expression),
}

/// `feedback after AFTER every EVERY`. At least one of the two is given.
#[derive(Debug)]
pub struct FeedbackStatement {
    pub after: Option<Expression>,
    pub every: Option<Expression>,
}

/// `cost VALUE cap CAP`, where the value is an amount or a distribution.
#[derive(Clone, Debug)]
pub struct CostClause {
    pub value: Expression,
    pub cap: Option<Expression>,
}

#[derive(Debug)]
pub struct ArmStatement {
    pub name: Name,
    pub cost: Option<CostClause>,
    pub reward: ArmReward,
    pub for_clause: Option<ForClause>,
}

#[derive(Debug)]
pub enum ArmReward {
    /// `reward DISTRIBUTION`.
    Drawn(Expression),
    Logged(Box<LogClause>),
}

/// `from "PATH"(COLUMNS)`.
#[derive(Debug)]
pub struct LogClause {
    pub path: Name,
    pub columns: Call,
}

#[derive(Debug)]
pub struct PolicyStatement {
    pub name: Option<Name>,
    pub call: Call,
    pub for_clause: Option<ForClause>,
}

/// `for VARIABLE in VALUES`, which repeats an arm or a policy once for each value.
#[derive(Debug)]
pub struct ForClause {
    pub variable: Name,
    pub values: Expression,
}

/// What an `expect` statement claims.
#[derive(Debug)]
pub struct Condition {
    pub left: Expression,
    pub relation: Relation<Expression>,
    pub right: Expression,
}

/// How the two sides of a condition must relate.
#[derive(Debug)]
pub enum Relation<Tolerance> {
    Compare(Comparison),
    /// `LEFT ~= RIGHT within TOLERANCE`.
    Within(Tolerance),
}

/// A word, or the text of a string.
#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    pub text: String,
}

/// A word and its arguments. Where there are none, the brackets may be left out.
#[derive(Clone, Debug)]
pub struct Call {
    pub span: Span,
    pub name: Name,
    pub arguments: Vec<Argument>,
}

impl Call {
    pub fn callee(&self) -> Callee<'_> {
        Callee {
            span: self.span,
            name: &self.name.text,
            name_span: self.name.span,
            arguments: &self.arguments,
        }
    }
}

/// A borrowed [`Call`], or a bare name that is used as one.
#[derive(Clone, Copy)]
pub struct Callee<'a> {
    pub span: Span,
    pub name: &'a str,
    pub name_span: Span,
    pub arguments: &'a [Argument],
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// The name before the `=`, unless the argument is given by position.
    pub parameter: Option<Name>,
    pub value: Expression,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub span: Span,
    pub kind: ExpressionKind,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Number(Number),
    Name(String),
    Call(Box<Call>),
    List(Vec<Expression>),
    /// `FROM..TO step STEP`.
    Range {
        from: Box<Expression>,
        to: Box<Expression>,
        step: Option<Box<Expression>>,
    },
    /// `LIST[POSITION]`.
    Index {
        list: Box<Expression>,
        position: Box<Expression>,
    },
    /// An operator and its one or two operands.
    Apply(Operation, Vec<Expression>),
}

impl Expression {
    /// Calls `visit` with every name that could be a variable.
    pub fn each_name(&self, visit: &mut impl FnMut(&str)) {
        self.each_part(&mut |part| {
            if let ExpressionKind::Name(name) = &part.kind {
                visit(name);
            }
        });
    }

    /// Calls `visit` with the expression, and with every one inside it.
    pub fn each_part(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match &self.kind {
            ExpressionKind::Number(_) | ExpressionKind::Name(_) => {}
            ExpressionKind::Call(call) => {
                for argument in &call.arguments {
                    argument.value.each_part(visit);
                }
            }
            ExpressionKind::List(parts) | ExpressionKind::Apply(_, parts) => {
                for part in parts {
                    part.each_part(visit);
                }
            }
            ExpressionKind::Range { from, to, step } => {
                from.each_part(visit);
                to.each_part(visit);
                if let Some(step) = step {
                    step.each_part(visit);
                }
            }
            ExpressionKind::Index { list, position } => {
                list.each_part(visit);
                position.each_part(visit);
            }
        }
    }

    /// The expression as a call. A bare name counts as a call with no arguments.
    pub fn callee(&self) -> Option<Callee<'_>> {
        match &self.kind {
            ExpressionKind::Call(call) => Some(call.callee()),
            ExpressionKind::Name(name) => Some(Callee {
                span: self.span,
                name,
                name_span: self.span,
                arguments: &[],
            }),
            _ => None,
        }
    }
}
