//! Judges how sure the logs are of each case's optimum, and warns if they are too short.

use std::sync::Arc;

use foldhash::HashMap;

use super::case_label::when;
use super::scenario::Case;
use super::state::Checker;
use super::statement::CheckedArms;
use crate::confidence::{Confidence, LoggedInstance, RowSummary, arm_in_words, judge};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::log::{Evidence, summarise};
use crate::model::distribution::LoggedRows;
use crate::model::{Cost, DeclaredId, to_float};
use crate::text::{counted, grouped};

#[derive(Default)]
pub struct LoggedArms {
    /// The arms from a log in each case so far.
    by_case: Vec<Vec<LoggedArm>>,
    /// Rows under a lower cap than their own, by their address and the cap's bits. The rows outlive
    /// the check, and each case of a sweep is likely to ask for the same.
    cut_summaries: HashMap<(*const LoggedRows, u64), RowSummary>,
}

struct LoggedArm {
    id: DeclaredId,
    summary: RowSummary,
    span: Span,
}

impl LoggedArms {
    pub fn add_case(&mut self, arms: &CheckedArms) {
        let mut logged = Vec::new();
        for (position, arm) in arms.list.iter().enumerate() {
            if let Some(evidence) = &arm.priced.evidence {
                logged.push(LoggedArm {
                    id: DeclaredId(position),
                    summary: self.summary(evidence, &arm.priced.arm.cost),
                    span: arm.name_span,
                });
            }
        }
        self.by_case.push(logged);
    }

    fn summary(&mut self, evidence: &Evidence, cost: &Cost) -> RowSummary {
        let cap = to_float(cost.price().cap());
        let Some(rows) = evidence.rows_cut_by(cap) else {
            return evidence.summary;
        };
        let known = self.cut_summaries.entry((Arc::as_ptr(rows), cap.to_bits()));
        *known.or_insert_with(|| summarise(rows, cap))
    }

    /// Gives each of the cases that were added its confidence. One warning speaks for them all.
    pub fn judge(&self, checker: &mut Checker, cases: &mut [Case]) {
        if self.by_case.iter().any(Vec::is_empty) {
            return;
        }
        let mut instances = Vec::new();
        for (case, arms) in cases.iter().zip(&self.by_case) {
            instances.push(LoggedInstance {
                instance: &case.instance,
                logged: arms.iter().map(|arm| (arm.id, &arm.summary)).collect(),
            });
        }
        let confidences = judge(&instances);
        if let Some(warning) = self.warning(&checker.scope.swept, cases, &confidences) {
            checker.report(warning);
        }
        for (case, confidence) in cases.iter_mut().zip(confidences) {
            case.confidence = Some(confidence);
        }
    }

    /// The warning is about the case that loses most.
    fn warning(
        &self,
        swept: &[&str],
        cases: &[Case],
        confidences: &[Confidence],
    ) -> Option<Diagnostic> {
        let too_short = (0..cases.len()).filter(|&case| confidences[case].is_too_short());
        let loss = |case: &usize| confidences[*case].relative_loss();
        let count = too_short.clone().count() as u64;
        let worst = too_short.rev().max_by(|a, b| loss(a).total_cmp(&loss(b)))?;
        let confidence = &confidences[worst];
        let instance = &cases[worst].instance;

        let mut message = format!("the log {}", confidence.predicate(instance));
        message += &when(swept.iter().zip(&cases[worst].parameters));
        if cases[worst].draws.is_some() {
            message += ", in run 1";
        }
        if count > 1 {
            message += &format!(", which is the worst of {} such cases", grouped(count));
        }
        let (arm, known) = confidence.least_known_arm(instance);
        let name = arm_in_words(&instance.arms[arm].name);
        let id = instance.prices.declared_id(arm);
        let span = self.by_case[worst].iter().find(|arm| arm.id == id)?.span;
        let help = format!(
            "log more pulls, above all of {name}; or play a policy that learns as it goes, and not x*"
        );
        let label = format!("{name} has {}", counted(known.rows, "row"));
        Some(Diagnostic::new(Code::TooShort, span, message, help).labelled(label))
    }
}
