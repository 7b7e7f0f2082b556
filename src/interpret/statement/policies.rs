//! `policy` statements.

use foldhash::HashMap;

use super::drawn_clauses::DrawnClauses;
use super::loops::{Capacity, LoopTurn, for_each_turn, spend_on_declaration};
use super::policy_call::{PolicyCall, check_policy_call};
use super::repeated::repeated;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::scenario::DeclaredPolicy;
use crate::interpret::state::{Checked, Checker, Reported};
use crate::syntax::{self, Call, PolicyStatement, Statement, StatementKind};

const MAX_POLICIES: usize = 1_000;

/// The policies of one case.
pub struct CheckedPolicies {
    /// The policies that passed their checks, as declared.
    pub list: Vec<CheckedPolicy>,
    /// If a statement failed, a name that is not in the list may still be one of the user's
    /// policies.
    pub is_complete: bool,
    pub drawn_calls: DrawnClauses<Call>,
}

#[derive(Clone)]
pub struct CheckedPolicy {
    pub call: PolicyCall,
    /// Its name if it has one, or else the label of its call.
    pub label: String,
    pub label_span: Span,
    pub is_named: bool,
    template: String,
}

/// The formatted text of each policy's call, by its place. It is the same in every case, and slow
/// to make.
#[derive(Default)]
pub struct Templates(HashMap<Span, String>);

impl Templates {
    fn of_call(&mut self, text: &str, call: Span) -> &str {
        self.0
            .entry(call)
            .or_insert_with(|| syntax::one_line(text, call))
    }
}

impl CheckedPolicies {
    /// The policies as the case will run them.
    pub fn finish(self) -> Checked<Vec<DeclaredPolicy>> {
        if !self.is_complete {
            return Err(Reported);
        }
        let mut policies = Vec::with_capacity(self.list.len());
        for policy in self.list {
            policies.push(DeclaredPolicy {
                label: policy.label,
                template: policy.template,
                call: Some(policy.call.identity),
                spec: policy.call.spec,
                span: policy.call.fault_span,
            });
        }
        Ok(policies)
    }
}

pub fn check_policies<'a>(
    checker: &mut Checker<'a>,
    statements: &[&'a Statement],
    horizon: u64,
    templates: &mut Templates,
) -> CheckedPolicies {
    let mut policies = CheckedPolicies {
        list: Vec::new(),
        is_complete: true,
        drawn_calls: DrawnClauses::default(),
    };
    for statement in statements {
        let was_full = policies.list.len() == MAX_POLICIES;
        let outcome = match &statement.kind {
            StatementKind::Policy(policy) => {
                add_policies(checker, policy, horizon, templates, &mut policies)
            }
            _ => Err(Reported),
        };
        policies.is_complete &= outcome.is_ok();
        // One statement past the limit is reported, and the rest would only say the same.
        if was_full {
            break;
        }
    }
    report_duplicates(checker, &policies.list);
    policies
}

/// Adds the policy of a statement, or all of its policies if it has a `for`.
fn add_policies<'a>(
    checker: &mut Checker<'a>,
    statement: &'a PolicyStatement,
    horizon: u64,
    templates: &mut Templates,
    policies: &mut CheckedPolicies,
) -> Checked<()> {
    let capacity = Capacity {
        used: policies.list.len(),
        limit: MAX_POLICIES,
        noun: "policies",
    };
    let span = statement.call.span;
    let for_clause = statement.for_clause.as_ref();
    for_each_turn(checker, for_clause, capacity, span, |checker, turn| {
        let policy = check_policy(checker, statement, turn, horizon, templates)?;
        spend_on_declaration(checker, &policy.template, span)?;
        let position = policies.list.len();
        policies
            .drawn_calls
            .keep_if_drawn(checker, &statement.call, span, position);
        policies.list.push(policy);
        Ok(())
    })
}

fn check_policy(
    checker: &mut Checker,
    statement: &PolicyStatement,
    turn: LoopTurn,
    horizon: u64,
    templates: &mut Templates,
) -> Checked<CheckedPolicy> {
    let call = check_policy_call(checker, statement.call.callee(), horizon)?;
    let is_named = statement.name.is_some();
    let (mut label, label_span) = match &statement.name {
        Some(name) => (name.text.clone() + &turn.suffix, name.span),
        None => (call.label.clone(), statement.call.span),
    };
    let label_has_values = !is_named && !statement.call.arguments.is_empty();
    let varies = call.varies | turn.varies;
    let template = if label_has_values && (varies.with_case || varies.with_run) {
        let call_text = templates.of_call(checker.text, statement.call.span);
        format!("{call_text}{}", turn.suffix)
    } else {
        label.clone()
    };
    // Drawn values hold for one run only, so the label keeps their names.
    if varies.with_run {
        label.clone_from(&template);
    }
    Ok(CheckedPolicy {
        call,
        label,
        label_span,
        is_named,
        template,
    })
}

/// Two policies of one name are an error. One policy under two labels only wastes time.
fn report_duplicates(checker: &mut Checker, policies: &[CheckedPolicy]) {
    let mut first_by_label = HashMap::default();
    let mut first_by_identity = HashMap::default();
    for (position, policy) in policies.iter().enumerate() {
        let same_label = *first_by_label.entry(&policy.label).or_insert(position);
        let same_call = *first_by_identity
            .entry(&policy.call.identity)
            .or_insert(position);
        if same_label != position && (policy.is_named || policies[same_label].is_named) {
            let what = format!("the policy `{}`", policy.label);
            let first = policies[same_label].label_span;
            let help = "give each policy a name of its own";
            checker.report(repeated(&what, policy.label_span, first, help));
        } else if same_call != position {
            let message = format!(
                "`{}` is declared twice, and will give the same results twice",
                policy.call.identity
            );
            let help = "remove one, or give it other arguments";
            let warning = Diagnostic::new(Code::SamePolicy, policy.label_span, message, help)
                .labelled("again here")
                .also(policies[same_call].label_span, "first here");
            checker.report(warning);
        }
    }
}
