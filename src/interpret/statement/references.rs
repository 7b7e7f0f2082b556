//! Finds the arm or the policy that a report or a condition names.

use std::cell::OnceCell;

use foldhash::HashMap;

use super::arm_list::{CheckedArm, CheckedArms};
use super::policies::{CheckedPolicies, CheckedPolicy};
use super::policy_call::check_policy_call;
use crate::catalogue::{self, Group, POLICIES, Parameter};
use crate::diagnostic::{Code, Diagnostic, Span, choices, nearest, spelt};
use crate::interpret::expression::{References, evaluate_number};
use crate::interpret::state::{Checked, Checker, Reported};
use crate::model::Arm;
use crate::syntax::{Callee, Expression, ExpressionKind};
use crate::text::shortened;

/// A search through the policies takes about one step for this many.
const POLICIES_PER_STEP: usize = 16;

/// The arms and the policies of one case.
pub struct Declarations<'c> {
    pub arms: &'c CheckedArms,
    pub policies: &'c CheckedPolicies,
    /// Most scenarios name no arm, so this index is made only when one does.
    arm_positions: OnceCell<HashMap<&'c str, usize>>,
}

impl References for Declarations<'_> {
    fn find_arm(&self, checker: &mut Checker, expression: &Expression) -> Checked<usize> {
        let name = label_of(checker, expression)?;
        let names = self.arms.list.iter().map(CheckedArm::name);
        let positions = self
            .arm_positions
            .get_or_init(|| names.clone().zip(0..).collect());
        if let Some(&position) = positions.get(name.as_str()) {
            return Ok(position);
        }
        // Where `idle` joins, it follows the declared arms. Elsewhere it is never pulled.
        if name == Arm::IDLE_NAME {
            return Ok(self.arms.list.len());
        }
        if !self.arms.is_complete {
            return Err(Reported);
        }
        let unknown = Diagnostic::unknown(Code::UnknownName, expression.span, "arm", &name, names);
        Err(checker.report(unknown))
    }

    /// A policy goes by its label, by its call, or by its kind if it is the only one of that kind.
    fn find_policy(&self, checker: &mut Checker, expression: &Expression) -> Checked<usize> {
        checker.spend(
            self.policies.list.len() / POLICIES_PER_STEP,
            expression.span,
        )?;
        match &expression.kind {
            ExpressionKind::Call(call) => {
                self.policy_by_call(checker, call.callee(), expression.span)
            }
            _ => self.policy_by_name(checker, expression),
        }
    }
}

impl<'c> Declarations<'c> {
    pub fn new(arms: &'c CheckedArms, policies: &'c CheckedPolicies) -> Self {
        Self {
            arms,
            policies,
            arm_positions: OnceCell::new(),
        }
    }

    fn policy_with_label(&self, label: &str) -> Option<usize> {
        let mut policies = self.policies.list.iter();
        policies.position(|policy| policy.label == label)
    }

    fn policy_by_call(&self, checker: &mut Checker, callee: Callee, span: Span) -> Checked<usize> {
        // Only the call's text is wanted, so it is checked against the shortest horizon.
        let call = check_policy_call(checker, callee, 1)?;
        if let Some(position) = self.policy_with_label(&call.label) {
            return Ok(position);
        }
        let policies = &self.policies.list;
        let is_the_same = |policy: &CheckedPolicy| policy.call.identity == call.identity;
        if let Some(position) = policies.iter().position(is_the_same) {
            return Ok(position);
        }
        if !self.policies.is_complete {
            return Err(Reported);
        }
        Err(checker.report(not_declared(&call.label, span, policies)))
    }

    fn policy_by_name(&self, checker: &mut Checker, expression: &Expression) -> Checked<usize> {
        let span = expression.span;
        let name = label_of(checker, expression)?;
        if let Some(position) = self.policy_with_label(&name) {
            return Ok(position);
        }
        let policies = &self.policies.list;
        let of_kind: Vec<usize> = (0..policies.len())
            .filter(|&position| policies[position].call.kind.eq_ignore_ascii_case(&name))
            .collect();
        if let [only] = of_kind[..] {
            return Ok(only);
        }
        if !self.policies.is_complete {
            return Err(Reported);
        }
        let error = if !of_kind.is_empty() {
            let message = format!("{} policies are `{name}`", of_kind.len());
            let candidates = of_kind
                .iter()
                .map(|&position| reference_to(&policies[position]));
            let help = format!("say which: {}", choices(candidates));
            Diagnostic::new(Code::AmbiguousName, span, message, help).labelled("which one?")
        } else if catalogue::find(POLICIES, &name).is_some() {
            not_declared(&name, span, policies)
        } else {
            unknown_policy(&name, span, policies)
        };
        Err(checker.report(error))
    }
}

/// The label that an expression such as `basic`, `"gpt-4o"` or `ad[1 + 2]` stands for.
fn label_of(checker: &mut Checker, expression: &Expression) -> Checked<String> {
    match &expression.kind {
        ExpressionKind::Name(name) => Ok(name.clone()),
        ExpressionKind::Index { list, position } if let ExpressionKind::Name(name) = &list.kind => {
            let index = evaluate_number(checker, position)?.value;
            Ok(format!("{name}[{index}]"))
        }
        _ => Ok(checker.spelling(expression.span).into()),
    }
}

/// What a scenario writes to refer to the policy.
fn reference_to(policy: &CheckedPolicy) -> String {
    let label = shortened(&policy.label, 100);
    if policy.is_named {
        spelt(&label)
    } else {
        label
    }
}

/// The error for a built-in policy that the scenario names but does not run.
fn not_declared(name: &str, span: Span, policies: &[CheckedPolicy]) -> Diagnostic {
    let message = format!("this scenario does not run `{name}`");
    let needs_arguments = Group::Policy
        .member(name)
        .is_some_and(|about| about.parameters.iter().any(Parameter::is_required));
    let brackets = if needs_arguments { "(…)" } else { "" };
    let mut help = format!("add the line `policy {name}{brackets}`");
    if !policies.is_empty() {
        help += &format!(", or use {}", choices(policies.iter().map(reference_to)));
    }
    Diagnostic::new(Code::UnknownName, span, message, help).labelled("not declared")
}

fn unknown_policy(name: &str, span: Span, policies: &[CheckedPolicy]) -> Diagnostic {
    let labels = policies.iter().map(|policy| policy.label.as_str());
    let unknown = Diagnostic::unknown(Code::UnknownName, span, "policy", name, labels.clone());
    if policies.is_empty() {
        return unknown;
    }
    // The name of another algorithm is no misspelling, however like a label it is.
    let near = nearest(name, labels).filter(|_| catalogue::not_built_in(name).is_none());
    match policies
        .iter()
        .find(|policy| Some(policy.label.as_str()) == near)
    {
        Some(policy) => {
            let reference = reference_to(policy);
            unknown
                .with_help(format!("did you mean `{reference}`?"))
                .replaced_by(reference)
        }
        None => unknown.with_help(format!(
            "use {}",
            choices(policies.iter().map(reference_to))
        )),
    }
}
