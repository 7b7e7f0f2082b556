//! The path and the arguments after `from`, which say how a log is to be read.

use super::money::check_amount;
use crate::catalogue::LOG_COLUMNS;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::{CheckedCall, check_call};
use crate::interpret::state::{Checked, Checker, Reported};
use crate::log::{Column, Columns, LogArgument, LogError, Reading, is_template};
use crate::model::Fraction;
use crate::syntax::LogClause;

pub struct LogCall<'a> {
    pub columns: Columns,
    pub cap: Option<Fraction>,
    pub clause: &'a LogClause,
    /// Where the statement that has the clause begins.
    statement_start: usize,
    call: CheckedCall,
}

impl<'a> LogCall<'a> {
    pub fn check(checker: &mut Checker, clause: &'a LogClause, statement: Span) -> Checked<Self> {
        let call = check_call(checker, clause.columns.callee(), &LOG_COLUMNS)?;
        let arguments = &call.arguments;
        let heading = |name| arguments.column(name).map(|column| column.heading.clone());
        let columns = Columns {
            name: heading("name"),
            cost: arguments.column("cost").cloned(),
            reward: arguments.column("reward").expect("it is required").clone(),
            trials: heading("trials"),
            propensity: heading("propensity"),
            skips_blanks: arguments.is_word("blank", "skip"),
        };
        let mut written = clause
            .columns
            .arguments
            .iter()
            .map(|argument| &argument.value);
        let cap = match written.find(|value| value.span == call.span_of("cap")) {
            Some(cap) => Some(check_amount(checker, cap, "the cap")?),
            None => None,
        };
        let checked = Self {
            columns,
            cap,
            clause,
            statement_start: statement.start,
            call,
        };
        match checked.conflict() {
            Some(error) => Err(checker.report(error)),
            None => Ok(checked),
        }
    }

    pub fn span_of(&self, argument: LogArgument) -> Span {
        self.call.span_of(argument.name())
    }

    /// The error for arguments that are each right alone, but do not go together.
    fn conflict(&self) -> Option<Diagnostic> {
        let columns = &self.columns;
        if columns.name.as_deref().is_some_and(is_template) {
            let message = "the column of names is the same for every arm, so it takes no `{arm}`";
            let help = "if each arm has its own column, remove `name` and put `{arm}` in `reward`";
            let span = self.span_of(LogArgument::Name);
            return Some(Diagnostic::new(Code::WrongKind, span, message, help).labelled("here"));
        }
        let is_total = |column: &Column| column.reading == Reading::Total;
        if columns.trials.is_none() && is_total(&columns.reward) {
            return Some(total_without_trials(self.span_of(LogArgument::Reward)));
        }
        if columns.trials.is_none() && columns.cost.as_ref().is_some_and(is_total) {
            return Some(total_without_trials(self.span_of(LogArgument::Cost)));
        }

        self.cap.as_ref()?;
        let help = match &columns.cost {
            None => "name the column of bills with `cost = \"…\"`, or remove the cap".into(),
            Some(_) if columns.trials.is_some() => {
                "remove the cap, since rows of totals give each arm one pooled cost".into()
            }
            Some(cost) if cost.reading == Reading::Mean => {
                format!(
                    "write `cost = {}`, or remove the cap",
                    Column::bare(&cost.heading)
                )
            }
            Some(_) => return None,
        };
        let message = "a cap cuts the log's bills, but no bills are read";
        let error = Diagnostic::new(Code::ExtraArgument, self.call.span_of("cap"), message, help);
        Some(error.labelled("has nothing to cut"))
    }

    /// Reports a log's error or warning at the argument that it is about, or else at the path.
    pub fn report(&self, checker: &mut Checker, error: &LogError) -> Reported {
        let path = self.clause.path.span;
        let span = error
            .argument
            .map_or(path, |argument| self.span_of(argument));
        let mut diagnostic = Diagnostic::new(error.code, span, &error.message, &error.help);
        if let Some(arguments) = &error.better_arguments {
            let mut from_path = format!("{}({arguments}", checker.spelling(path));
            if self.cap.is_some() {
                from_path.extend([", cap = ", checker.spelling(self.call.span_of("cap"))]);
            }
            from_path.push(')');
            let before_path = checker.spelling(Span::new(self.statement_start, path.start));
            diagnostic.help += &format!(": write `{before_path}{from_path}`");
            diagnostic.fix = Some((self.clause.columns.span, from_path));
        }
        checker.report(diagnostic.labelled("here"))
    }
}

fn total_without_trials(span: Span) -> Diagnostic {
    let message = "`total` is a sum over a row's trials, but no column of trials is named";
    let help = "name the column that counts each row's pulls, as in `trials = \"impressions\"`";
    Diagnostic::new(Code::MissingArgument, span, message, help).labelled("a sum over what?")
}
