//! Whether the instance and the horizon offer what the policies need.
//!
//! This is the only part of the checker that asks a policy how it behaves.

use std::sync::LazyLock;

use super::arm_list::CheckedArm;
use super::instance::CheckedInstance;
use super::policies::CheckedPolicy;
use super::policy_call::lone_policy;
use crate::catalogue::{self, POLICIES};
use crate::diagnostic::{Code, Diagnostic};
use crate::interpret::state::{Checker, Varies};
use crate::model::{Cost, Prices, Regime};
use crate::policy::{Requirements, Unmet, Usage};
use crate::text::{grouped, listed};

/// A warning points at no more policies than this.
const MOST_LABELLED: usize = 6;

#[derive(Clone, Copy)]
enum RequiredBlock {
    Sampling,
    Lp,
}

impl RequiredBlock {
    fn is_in(self, requirements: Requirements) -> bool {
        match self {
            Self::Sampling => requirements.sampling_block,
            Self::Lp => requirements.lp_blocks,
        }
    }

    fn is_played_by(self, policy: &CheckedPolicy) -> bool {
        self.is_in(policy.call.spec.requirements())
    }

    /// Lists the policies that do without this block.
    fn alternatives(self) -> &'static str {
        static TO_SAMPLING: LazyLock<String> =
            LazyLock::new(|| list_without(|needs| needs.sampling_block));
        static TO_LP: LazyLock<String> = LazyLock::new(|| list_without(|needs| needs.lp_blocks));
        match self {
            Self::Sampling => &TO_SAMPLING,
            Self::Lp => &TO_LP,
        }
    }
}

/// Lists the built-in policies that learn and keep the budget without some need, and that take no
/// argument.
fn list_without(has_need: fn(Requirements) -> bool) -> String {
    let mut names = Vec::new();
    for name in catalogue::names(POLICIES) {
        let Ok(spec) = lone_policy(name, 1) else {
            continue;
        };
        let requirements = spec.requirements();
        if !requirements.credit && !requirements.true_optimum && !has_need(requirements) {
            names.push(format!("`{name}`"));
        }
    }
    listed(names, "or")
}

pub fn plays_lp_blocks(policy: &CheckedPolicy) -> bool {
    RequiredBlock::Lp.is_played_by(policy)
}

pub fn check_requirements(
    checker: &mut Checker,
    policies: &[CheckedPolicy],
    checked: &CheckedInstance,
    horizon: u64,
) {
    check_needs_are_met(checker, policies, checked);
    warn_of_long_blocks(checker, policies, &checked.instance.prices, horizon);
}

pub fn check_needs_are_met(
    checker: &mut Checker,
    policies: &[CheckedPolicy],
    checked: &CheckedInstance,
) {
    let prices = &checked.instance.prices;
    let families = checked.instance.families();
    for policy in policies {
        let requirements = policy.call.spec.requirements();
        let Err(unmet) = requirements.check(prices, &families, Usage::Simulation) else {
            if policy.call.names_horizon && prices.regime() == Regime::UntilGone {
                checker.report(needs_horizon(checked, policy));
            }
            continue;
        };
        let error = match unmet {
            Unmet::SamplingBlock => no_savings(checked, policy),
            Unmet::FixedCosts => needs_fixed_costs(checked, policy),
            Unmet::BoundedRewards { arm } => needs_bounded_rewards(checked.declared(arm), policy),
            Unmet::TrueOptimum | Unmet::Credit => unreachable!("a simulation offers both"),
        };
        checker.report_varying(error, Varies::WITH_INSTANCE);
    }
}

fn warn_of_long_blocks(
    checker: &mut Checker,
    policies: &[CheckedPolicy],
    prices: &Prices,
    horizon: u64,
) {
    // Every policy that plays LP blocks starts with a sampling block.
    let Some(sampling_length) = prices.sampling_length() else {
        return;
    };
    let warning =
        long_block(RequiredBlock::Sampling, sampling_length, policies, horizon).or_else(|| {
            long_block(
                RequiredBlock::Lp,
                prices.longest_lp_block().into(),
                policies,
                horizon,
            )
        });
    if let Some(warning) = warning {
        checker.report_varying(warning, Varies::WITH_RUN);
    }
}

fn no_savings(checked: &CheckedInstance, policy: &CheckedPolicy) -> Diagnostic {
    let cheapest = checked.cheapest();
    let cost = cheapest.cost().mean();
    let message = format!(
        "nothing can be saved, so `{}` can never sample the dearer arms",
        policy.label
    );
    let help = format!(
        "raise the budget above {cost}, add a cheaper arm, or use {}",
        RequiredBlock::Sampling.alternatives()
    );
    Diagnostic::new(Code::NoSavings, checked.budget.span, message, help)
        .labelled(format!("the budget is {cost}"))
        .also(cheapest.cost_span, "the cheapest arm costs all of it")
        .also(policy.label_span, "needs a sampling block")
}

fn needs_fixed_costs(checked: &CheckedInstance, policy: &CheckedPolicy) -> Diagnostic {
    static ALTERNATIVES: LazyLock<String> =
        LazyLock::new(|| list_without(|needs| needs.fixed_costs));
    let mut arms = checked.arms.iter();
    let (need, cause, label) = match arms.find(|arm| matches!(arm.cost(), Cost::Billed(_))) {
        Some(arm) => ("fixed costs", arm.cost_span, "these bills vary"),
        None => (
            "a budget per period, with no money at the start",
            checked.budget.span,
            "has money at the start",
        ),
    };
    let message = format!("`{}` needs {need}", policy.call.kind);
    let help = format!("use {}, or write an `index` of your own", *ALTERNATIVES);
    Diagnostic::new(Code::UnsuitedPolicy, policy.label_span, message, help)
        .labelled("plans on what each pull saves")
        .also(cause, label)
}

fn needs_horizon(checked: &CheckedInstance, policy: &CheckedPolicy) -> Diagnostic {
    let message = "this formula uses `horizon`, but runs last until the money is gone";
    let help = "use `t`, or `budget`, which is the total here, or else give a `horizon`";
    Diagnostic::new(Code::UnsuitedPolicy, policy.call.fault_span, message, help)
        .labelled("needs a horizon")
        .also(checked.budget.span, "has none")
}

fn needs_bounded_rewards(arm: &CheckedArm, policy: &CheckedPolicy) -> Diagnostic {
    static ALTERNATIVES: LazyLock<String> =
        LazyLock::new(|| list_without(|needs| needs.bounded_rewards || needs.fixed_costs));
    let message = format!("`{}` needs rewards within a known range", policy.call.kind);
    let help = format!("use {}", *ALTERNATIVES);
    Diagnostic::new(Code::UnsuitedPolicy, policy.label_span, message, help)
        .labelled("scores within that range")
        .also(arm.name_span, "has rewards with no such range")
}

/// The warning for a block that some policy plays, if it takes over a tenth of the horizon.
fn long_block(
    block: RequiredBlock,
    length: u128,
    policies: &[CheckedPolicy],
    horizon: u64,
) -> Option<Diagnostic> {
    if length <= 1 || 10 * length <= horizon.into() {
        return None;
    }
    let mut spans: Vec<_> = policies
        .iter()
        .filter(|policy| block.is_played_by(policy))
        .take(MOST_LABELLED)
        .map(|policy| policy.label_span)
        .collect();
    // The policies of one `for` all stand in the same place.
    spans.dedup();
    let (&first, others) = spans.split_first()?;

    let name = match block {
        RequiredBlock::Sampling => "the sampling block",
        RequiredBlock::Lp => "an LP block",
    };
    let message = format!(
        "{name} takes {} periods, and the horizon is {}",
        grouped(length),
        grouped(horizon)
    );
    let help = format!(
        "use a longer horizon, rounder prices, or a policy with no such block: {}",
        block.alternatives()
    );
    let mut warning =
        Diagnostic::new(Code::LongBlock, first, message, help).labelled("plays this block");
    for &other in others {
        warning = warning.also(other, "so does this");
    }
    Some(warning)
}
