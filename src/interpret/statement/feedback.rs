//! `feedback`, which says when rewards become known.

use super::sorted::SortedStatements;
use crate::catalogue::Domain;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::evaluate_in_domain;
use crate::interpret::state::{Checked, Checker, Varies};
use crate::model::{Feedback, MAX_HORIZON};
use crate::syntax::Expression;
use crate::text::{counted, grouped};

#[derive(Clone, Copy)]
pub struct CheckedFeedback {
    pub feedback: Feedback,
    /// The statement. It is empty if there is none.
    span: Span,
}

pub fn check_feedback(
    checker: &mut Checker,
    statements: &SortedStatements,
) -> Checked<CheckedFeedback> {
    let Some((statement, span)) = statements.feedback()? else {
        return Ok(CheckedFeedback {
            feedback: Feedback::IMMEDIATE,
            span: Span::default(),
        });
    };
    let least = Feedback::IMMEDIATE;
    let after = check_periods(checker, statement.after.as_ref(), least.after, "`after`");
    let every = check_periods(checker, statement.every.as_ref(), least.every, "`every`");
    let feedback = Feedback {
        after: after?,
        every: every?,
    };
    if feedback.after / feedback.every > Feedback::MAX_WAITING_BATCHES {
        return Err(checker.report_varying(too_many_batches(feedback, span), Varies::WITH_CASE));
    }
    Ok(CheckedFeedback { feedback, span })
}

/// A clause that is left out has its `least` value.
fn check_periods(
    checker: &mut Checker,
    clause: Option<&Expression>,
    least: u64,
    what: &str,
) -> Checked<u64> {
    let Some(expression) = clause else {
        return Ok(least);
    };
    let number = evaluate_in_domain(checker, expression, Domain::Whole(least, MAX_HORIZON), what)?;
    Ok(number
        .value
        .whole()
        .expect("its domain has only whole numbers"))
}

fn too_many_batches(feedback: Feedback, span: Span) -> Diagnostic {
    let limit = Feedback::MAX_WAITING_BATCHES;
    let message = format!(
        "more than {} batches of rewards would be on their way at once",
        grouped(limit)
    );
    let every = feedback.after.div_ceil(limit);
    let statement = format!("feedback after {} every {every}", feedback.after);
    let help = format!("shorten the delay, or deliver the rewards in batches: `{statement}`");
    Diagnostic::limit(span, message, help).replaced_by(statement)
}

impl CheckedFeedback {
    /// Refuses feedback so late that a run of `periods` makes every choice without it.
    pub fn check_comes_within(self, checker: &mut Checker, periods: u64) -> Checked<()> {
        let first_arrival = self.feedback.arrival(1);
        if !self.feedback.is_late() || first_arrival < periods {
            return Ok(());
        }
        let message = format!(
            "the first reward is known after period {}, and a run has only {}",
            grouped(first_arrival),
            counted(periods, "period")
        );
        let help = "make the feedback come sooner, or the run longer";
        let error = Diagnostic::new(Code::OutOfRange, self.span, message, help);
        Err(checker.report_varying(error.labelled("too late to learn from"), Varies::WITH_RUN))
    }
}
