//! Sorts the statements by kind, and finds those that are missing or repeated.

use foldhash::HashMap;

use super::repeated::repeated;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::state::{Checked, Checker, Reported};
use crate::syntax::{
    BudgetStatement, Condition, Expression, FeedbackStatement, Keyword, Name, Statement,
    StatementKind,
};

/// The lists keep their broken statements, so that what depends on one of those stays silent.
#[derive(Default)]
pub struct SortedStatements<'a> {
    /// The first of each kind of statement that may stand only once.
    singles: HashMap<Keyword, &'a Statement>,
    pub variables: Vec<&'a Statement>,
    pub arms: Vec<&'a Statement>,
    pub policies: Vec<&'a Statement>,
    pub reports: Vec<&'a Statement>,
    pub conditions: Vec<&'a Condition>,
    pub expected_errors: Vec<(Code, Span)>,
}

impl<'a> SortedStatements<'a> {
    pub fn new(checker: &mut Checker, statements: &'a [Statement]) -> Self {
        let mut sorted = Self::default();
        for statement in statements {
            sorted.add(checker, statement);
        }
        let may_hide_one = statements
            .iter()
            .any(|statement| may_hide_a_statement(checker, statement));
        let start = statements
            .first()
            .map_or(Span::default(), |first| first.span);
        if !may_hide_one && let Some(error) = sorted.missing(start) {
            checker.report(error);
        }
        sorted
    }

    fn add(&mut self, checker: &mut Checker, statement: &'a Statement) {
        match statement.kind.keyword() {
            // A broken line with no keyword, such as `x = 1`, may be meant to declare a variable.
            None | Some(Keyword::Let | Keyword::Sweep) => self.variables.push(statement),
            Some(Keyword::Arm | Keyword::Arms) => self.arms.push(statement),
            Some(Keyword::Policy) => self.policies.push(statement),
            Some(Keyword::Report) => self.reports.push(statement),
            Some(Keyword::Expect) => self.add_expectation(checker, statement),
            Some(
                keyword @ (Keyword::Title
                | Keyword::Budget
                | Keyword::Feedback
                | Keyword::Horizon
                | Keyword::Runs
                | Keyword::Seed
                | Keyword::Checkpoints),
            ) => self.add_single(checker, keyword, statement),
        }
    }

    fn add_expectation(&mut self, checker: &mut Checker, statement: &'a Statement) {
        match &statement.kind {
            StatementKind::Expect(condition) => self.conditions.push(condition),
            StatementKind::ExpectError(name) => match Code::named(&name.text) {
                Some(code) => self.expected_errors.push((code, name.span)),
                None => {
                    checker.report(unknown_code(name));
                }
            },
            _ => {}
        }
    }

    fn add_single(&mut self, checker: &mut Checker, keyword: Keyword, statement: &'a Statement) {
        let Some(&first) = self.singles.get(&keyword) else {
            self.singles.insert(keyword, statement);
            return;
        };
        if first.kind.is_broken() || statement.kind.is_broken() {
            return;
        }
        let help = match keyword {
            Keyword::Title | Keyword::Checkpoints => "keep one",
            Keyword::Feedback => {
                "keep one, which may have both parts: `feedback after 50 every 200`"
            }
            _ => "keep one; to try several values, use `sweep`",
        };
        let what = format!("`{}`", keyword.word());
        checker.report(repeated(&what, statement.span, first.span, help));
    }

    /// The error for a scenario with no budget or no arms. `start` is its first statement.
    fn missing(&self, start: Span) -> Option<Diagnostic> {
        let example_arm = Keyword::Arm.example();
        let error = match (self.singles.get(&Keyword::Budget), self.arms.first()) {
            (Some(_), Some(_)) => return None,
            (None, None) => {
                let message = "the scenario has no budget and no arms";
                let help = format!("add lines such as `budget unlimited` and `{example_arm}`");
                Diagnostic::new(Code::MissingStatement, start, message, help)
                    .labelled("nothing to pull")
            }
            (None, Some(arm)) => {
                let message = "the scenario has no budget";
                let help = "add `budget AMOUNT`, with an amount between the lowest and the highest cost, or `budget unlimited`";
                Diagnostic::new(Code::MissingStatement, arm.span, message, help)
                    .labelled("nothing pays for this arm")
            }
            (Some(budget), None) => {
                let message = "the scenario has no arms";
                let mut help = format!("add lines such as `{example_arm}`");
                if self.has_budget() {
                    help += ", with one cost below the budget and one above it";
                }
                Diagnostic::new(Code::MissingStatement, budget.span, message, help)
                    .labelled("nothing to pull")
            }
        };
        Some(error)
    }

    fn single(&self, keyword: Keyword) -> Option<&'a StatementKind> {
        self.singles.get(&keyword).map(|statement| &statement.kind)
    }

    pub fn title(&self) -> Option<String> {
        match self.single(Keyword::Title)? {
            StatementKind::Title(title) => Some(title.text.clone()),
            _ => None,
        }
    }

    /// The budget, and where its statement stands.
    pub fn budget(&self) -> Checked<(&'a BudgetStatement, Span)> {
        let statement = self.singles.get(&Keyword::Budget).ok_or(Reported)?;
        match &statement.kind {
            StatementKind::Budget(budget) => Ok((budget, statement.span)),
            _ => Err(Reported),
        }
    }

    /// Whether there surely is a budget that is not `unlimited`.
    pub fn has_budget(&self) -> bool {
        let budget = self.budget();
        budget.is_ok_and(|(budget, _)| !matches!(budget, BudgetStatement::Unlimited))
    }

    /// The feedback and where its statement stands, or `None` if it is left out.
    pub fn feedback(&self) -> Checked<Option<(&'a FeedbackStatement, Span)>> {
        let Some(statement) = self.singles.get(&Keyword::Feedback) else {
            return Ok(None);
        };
        match &statement.kind {
            StatementKind::Feedback(feedback) => Ok(Some((feedback, statement.span))),
            _ => Err(Reported),
        }
    }

    /// The value of a setting such as `horizon`, or `None` if it is left out.
    pub fn setting(&self, keyword: Keyword) -> Checked<Option<&'a Expression>> {
        match self.single(keyword) {
            Some(StatementKind::Setting(_, value)) => Ok(Some(value)),
            Some(_) => Err(Reported),
            None => Ok(None),
        }
    }
}

/// A statement that seems to be missing may be a line that could not be read at all, or one that a
/// broken statement took in after an open bracket or a semicolon.
fn may_hide_a_statement(checker: &Checker, statement: &Statement) -> bool {
    statement.kind.is_broken()
        && (statement.kind.keyword().is_none()
            || checker.spelling(statement.span).contains(['\n', ';']))
}

fn unknown_code(name: &Name) -> Diagnostic {
    let unknown = Diagnostic::unknown(
        Code::UnknownName,
        name.span,
        "error code",
        &name.text,
        Code::names(),
    );
    if let Some(code) = Code::ending_in(&name.text).next() {
        let help = format!("a code has two parts: did you mean `{}`?", code.name());
        return unknown.with_help(help).replaced_by(code.name());
    }
    if unknown.fix.is_some() {
        return unknown;
    }
    unknown.with_help(
        "copy the code from the first line of the error; `banditsim explain` lists them all",
    )
}
