//! The call that names a policy, such as `sbp(b = 3)`.

use std::sync::Arc;

use super::draws::with_drawn_names;
use crate::catalogue::{self, ArgumentValue, Group, POLICIES, Parameter, ParameterKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::formula::Variable;
use crate::interpret::expression::{CheckedCall, check_call, find_built_in};
use crate::interpret::state::{Checked, Checker, Varies};
use crate::simulation::AnyPolicySpec;
use crate::syntax::{self, Callee};

#[derive(Clone)]
pub struct PolicyCall {
    /// The name of the built-in.
    pub kind: &'static str,
    /// The call with the values of its written arguments filled in.
    pub label: String,
    /// The call with its defaults filled in too. Two calls of one identity are the same policy.
    pub identity: String,
    pub varies: Varies,
    /// Whether a formula among its arguments uses `horizon`.
    pub names_horizon: bool,
    /// Where a fault in the middle of a run is reported.
    pub fault_span: Span,
    pub spec: Arc<dyn AnyPolicySpec>,
}

/// Makes a policy from its text alone, outside any scenario.
pub fn lone_policy(text: &str, horizon: u64) -> Result<Arc<dyn AnyPolicySpec>, Box<Diagnostic>> {
    let expression = syntax::parse_expression(text)?;
    // Text that is no call is looked up whole, so that its error lists the policies.
    let callee = expression.callee().unwrap_or(Callee {
        span: expression.span,
        name: text,
        name_span: expression.span,
        arguments: &[],
    });
    let call = Checker::check_alone(text, |checker| check_policy_call(checker, callee, horizon))?;
    Ok(call.spec)
}

pub fn check_policy_call(
    checker: &mut Checker,
    callee: Callee,
    horizon: u64,
) -> Checked<PolicyCall> {
    let entry = find_built_in(checker, POLICIES, Group::Policy, callee)?;
    let call = with_drawn_names(checker, |checker| check_call(checker, callee, &entry.about))?;
    let steps = catalogue::steps_to_make_policy(&entry.about, &call.arguments, horizon);
    checker.spend(steps, callee.span)?;
    let spec =
        (entry.meaning)(&call.arguments, horizon).map_err(|error| call.report(checker, error))?;

    let kind = entry.about.name;
    warn_of_dividing_by_cost(checker, callee, &call);
    let arguments = call.arguments.iter();
    let written = arguments.take(call.written.len());
    let arguments = call.arguments.iter();
    let telling = arguments.filter(|(parameter, value)| !value.is_default_formula(parameter));
    let fault_span = match call.written[..] {
        [(_, only)] => only,
        _ => callee.span,
    };
    let names_horizon = call.arguments.iter().any(|(_, value)| {
        matches!(value, ArgumentValue::Formula { formula, .. } if formula.uses(Variable::Horizon))
    });
    Ok(PolicyCall {
        names_horizon,
        kind,
        label: call_text(kind, written),
        identity: call_text(kind, telling),
        varies: call.varies,
        fault_span,
        spec,
    })
}

fn warn_of_dividing_by_cost(checker: &mut Checker, callee: Callee, call: &CheckedCall) {
    for &(parameter, span) in &call.written {
        if let ParameterKind::Formula(kind) = parameter.kind
            && kind.is_weighed_by_lp
            && let Some(formula) = call.arguments.formula(parameter.name)
            && formula.divides_by(Variable::Cost)
        {
            let message = "this score divides by `cost`, but the LP weighs each arm's cost already";
            let help = "to pull the arm with the highest ratio, as papers do, write `argmax` in place of `index`; or leave `cost` out";
            let warning = Diagnostic::new(Code::DividesByCost, span, message, help)
                .labelled("counts the cost twice");
            checker.report(warning.with_fix_at(callee.name_span, "argmax"));
        }
    }
}

fn argument_text(parameter: &Parameter, value: &ArgumentValue) -> String {
    let name = parameter.name;
    match value {
        ArgumentValue::Number(number) => format!("{name}={number}"),
        ArgumentValue::Formula { text, .. } if !parameter.is_required() => format!("{name}={text}"),
        ArgumentValue::Formula { text, .. } => text.clone(),
        _ => name.into(),
    }
}

fn call_text<'a>(
    kind: &str,
    arguments: impl Iterator<Item = &'a (&'static Parameter, ArgumentValue)>,
) -> String {
    let arguments: Vec<String> = arguments
        .map(|(parameter, value)| argument_text(parameter, value))
        .collect();
    if arguments.is_empty() {
        return kind.into();
    }
    format!("{kind}({})", arguments.join(", "))
}
