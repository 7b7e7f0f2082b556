//! Gathers the arms of a case, and checks each `arm` statement.

use foldhash::HashMap;

use super::arm_list::{CheckedArm, CheckedArms};
use super::cost::check_cost;
use super::draws::{Owner, with_draws};
use super::logged_arms::CaseLogs;
use super::loops::{for_each_turn, spend_on_declaration};
use super::money::missing_cost;
use super::repeated::repeated;
use super::rewards::check_reward;
use crate::diagnostic::{Code, Diagnostic};
use crate::interpret::inputs::{Logs, PricedArm};
use crate::interpret::state::{Checked, Checker, Reported};
use crate::model::{Arm, Cost, MAX_ARMS};
use crate::syntax::{ArmReward, ArmStatement, Statement, StatementKind};

pub fn check_arms<'a>(
    checker: &mut Checker<'a>,
    statements: &[&'a Statement],
    needs_costs: bool,
    logs: &mut dyn Logs,
) -> CheckedArms {
    let mut arms = CheckedArms {
        is_complete: !statements.is_empty(),
        ..CheckedArms::default()
    };
    let mut logs = CaseLogs::new(checker, statements, logs);
    for statement in statements {
        let was_full = arms.list.len() == MAX_ARMS;
        let outcome = match &statement.kind {
            StatementKind::Arm(arm) => add_arms(checker, arm, needs_costs, &mut logs, &mut arms),
            StatementKind::Arms(log) => {
                logs.add_all_arms(checker, log, statement.span, needs_costs, &mut arms)
            }
            _ => Err(Reported),
        };
        arms.is_complete &= outcome.is_ok();
        // One statement past the limit is reported, and the rest would only say the same.
        if was_full {
            break;
        }
    }
    if needs_costs {
        logs.warn_of_free_arms(checker, &arms.list);
    }
    arms.is_complete &= check_names_differ(checker, &arms.list).is_ok();
    arms
}

/// Adds the arm of an `arm` statement, or all of its arms if it has a `for`.
fn add_arms<'a>(
    checker: &mut Checker<'a>,
    statement: &'a ArmStatement,
    needs_cost: bool,
    logs: &mut CaseLogs<'a, '_>,
    arms: &mut CheckedArms,
) -> Checked<()> {
    let name = &statement.name;
    if name.text.trim().is_empty() {
        let message = "an arm's name cannot be blank";
        let error = Diagnostic::new(Code::NameSpelling, name.span, message, "give it a name");
        return Err(checker.report(error.labelled("here")));
    }
    let cost_span = statement
        .cost
        .as_ref()
        .map_or(name.span, |cost| cost.value.span);
    let for_clause = statement.for_clause.as_ref();
    for_each_turn(
        checker,
        for_clause,
        arms.capacity(),
        name.span,
        |checker, turn| {
            spend_on_declaration(checker, &name.text, name.span)?;
            let full_name = name.text.clone() + &turn.suffix;
            let distribution = match &statement.reward {
                ArmReward::Drawn(distribution) => distribution,
                ArmReward::Logged(log) => {
                    let arm = with_draws(checker, Owner::Cost(&full_name), |checker| {
                        logs.one_arm(checker, statement, log, needs_cost)
                    })?;
                    keep_cost_if_drawn(checker, statement, arms);
                    arms.list.push(arm);
                    return Ok(());
                }
            };
            let cost = with_draws(checker, Owner::Cost(&full_name), |checker| {
                cost_of_arm(checker, statement, needs_cost)
            });
            keep_cost_if_drawn(checker, statement, arms);
            let reward = with_draws(checker, Owner::Reward(&full_name), |checker| {
                check_reward(checker, distribution)
            });
            let position = arms.list.len();
            arms.drawn_rewards
                .keep_if_drawn(checker, distribution, distribution.span, position);
            let arm = Arm {
                name: full_name,
                cost: cost?,
                reward: reward?,
            };
            let priced = PricedArm {
                arm,
                cost_spread: None,
                evidence: None,
            };
            arms.list.push(CheckedArm {
                priced,
                name_span: name.span,
                cost_span,
            });
            Ok(())
        },
    )
}

/// The cost is that of the arm which will be added next.
fn keep_cost_if_drawn(checker: &Checker, statement: &ArmStatement, arms: &mut CheckedArms) {
    if let Some(cost) = &statement.cost {
        let position = arms.list.len();
        arms.drawn_costs
            .keep_if_drawn(checker, cost, cost.value.span, position);
    }
}

fn cost_of_arm(checker: &mut Checker, statement: &ArmStatement, needs_cost: bool) -> Checked<Cost> {
    match &statement.cost {
        Some(cost) => check_cost(checker, cost),
        None if needs_cost => {
            let how_to_add = "add `cost` and an amount after the name";
            Err(checker.report(missing_cost(statement.name.span, how_to_add)))
        }
        None => Ok(Cost::FREE),
    }
}

fn check_names_differ(checker: &mut Checker, arms: &[CheckedArm]) -> Checked<()> {
    let mut outcome = Ok(());
    let mut first_arms: HashMap<&str, &CheckedArm> = HashMap::default();
    for arm in arms {
        let Some(first) = first_arms.get(arm.name()) else {
            first_arms.insert(arm.name(), arm);
            continue;
        };
        let first_span = first.name_span;
        let help = if first_span == arm.name_span {
            "list each value of the `for` once"
        } else if first.priced.evidence.is_some() && arm.priced.evidence.is_some() {
            "if the files are parts of one log, pool them with a pattern such as \"day-*.csv\""
        } else {
            "give each arm a name of its own"
        };
        let what = format!("the arm `{}`", arm.name());
        outcome = Err(checker.report(repeated(&what, arm.name_span, first_span, help)));
    }
    outcome
}
