//! Words each way in which a budget and its arms can fail to make a problem.

use super::arm_list::CheckedArm;
use super::budget::CheckedBudget;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::{
    Budget, Cost, Fraction, InstanceFault, MAX_HORIZON, Number, PriceFault, to_float,
};
use crate::text::{counted, grouped, shortened, significant};

pub fn fault_error(
    fault: InstanceFault,
    budget: &CheckedBudget,
    arms: &[CheckedArm],
) -> Diagnostic {
    match fault {
        InstanceFault::Price(PriceFault::NothingAffordable { cheapest }) => {
            nothing_affordable(budget, &arms[cheapest.0], arms)
        }
        InstanceFault::Price(PriceFault::NeverSafe { cheapest }) => {
            no_safe_arm(budget, &arms[cheapest.0], budget.budget.opening())
        }
        InstanceFault::Price(PriceFault::TooFine { dearest }) => too_fine(&arms[dearest.0], arms),
        InstanceFault::Price(PriceFault::OpeningTooLarge) => {
            let message =
                "the money at the start is too many times the costs to be counted exactly";
            let help = "lower it, or write `budget unlimited`";
            Diagnostic::limit(budget.span, message, help)
        }
        InstanceFault::IdleWouldWin { arm } => idle_would_win(budget, &arms[arm.0], arms),
        InstanceFault::FreeArm { arm } => free_arm(budget, &arms[arm.0]),
        InstanceFault::TooManyPulls { arm } => too_many_pulls(budget, &arms[arm.0]),
        InstanceFault::NothingPays => {
            let message = "no arm has a mean reward above 0, so the money is better not spent";
            let help = "add the same amount to every reward, and give a `horizon`";
            Diagnostic::new(Code::IdlingWins, budget.span, message, help)
                .labelled("is spent until it is gone")
        }
    }
}

/// An amount as a message shows it.
pub fn shown(amount: &Fraction) -> Number {
    Number::Exact(amount.clone())
}

/// If all the arms cost the same, every budget is either too low or too high. A help line must then
/// not send the user from one of those errors to the other.
pub fn have_one_cost(arms: &[CheckedArm]) -> bool {
    let Cost::Fixed(first) = arms[0].cost() else {
        return false;
    };
    let costs_the_same = |arm: &CheckedArm| matches!(arm.cost(), Cost::Fixed(own) if own == first);
    arms.iter().all(costs_the_same)
}

/// Such as "costs 3" or "costs 0.25 on average".
fn mean_cost_in_words(cost: &Cost) -> String {
    match cost {
        Cost::Fixed(amount) => format!("costs {}", shown(amount)),
        Cost::Billed(bills) => format!("costs {} on average", significant(bills.mean.to_f64(), 6)),
    }
}

/// Such as "costs 3" or "costs up to 20".
pub fn highest_cost_in_words(cost: &Cost) -> String {
    match cost {
        Cost::Fixed(amount) => format!("costs {}", shown(amount)),
        Cost::Billed(bills) => format!("costs up to {}", shown(&bills.cap)),
    }
}

fn nothing_affordable(
    checked: &CheckedBudget,
    cheapest: &CheckedArm,
    arms: &[CheckedArm],
) -> Diagnostic {
    let budget = &checked.budget;
    let cost = cheapest.cost().mean();
    let rate = budget.rate().expect("only a rate can be too low");
    let error = match budget {
        Budget::Paced {
            opening, horizon, ..
        } if !opening.is_zero() => {
            let message = format!(
                "no arm can be afforded in all of {}",
                counted(*horizon, "period")
            );
            let help = help_on_lasting(budget, &cost.to_fraction());
            let label = format!("comes to {} a period", significant(to_float(&rate), 6));
            Diagnostic::new(Code::NothingAffordable, checked.span, message, help).labelled(label)
        }
        _ => {
            let message = match cheapest.cost() {
                Cost::Fixed(_) => "no arm is affordable in the first period",
                Cost::Billed(_) => "every arm costs more on average than a period brings",
            };
            let help = if have_one_cost(arms) {
                format!(
                    "every arm costs {cost}: add one that costs less than the budget, or write `budget unlimited`"
                )
            } else {
                format!("the budget is per period: raise it above {cost}, or add a cheaper arm")
            };
            Diagnostic::new(Code::NothingAffordable, checked.span, message, help)
                .labelled(format!("the budget is {}", shown(&rate)))
        }
    };
    let label = format!("the cheapest arm {}", mean_cost_in_words(cheapest.cost()));
    error.also(cheapest.cost_span, label)
}

/// How to make opening money last, when every period costs at least `cost`.
fn help_on_lasting(budget: &Budget, cost: &Fraction) -> String {
    let periods = budget.opening() / (cost - budget.income());
    let periods = u64::try_from(periods.floor()).expect("it is less than the horizon");
    if periods == 0 {
        return "raise the budget, or add a cheaper arm".into();
    }
    let lasts = format!(
        "the money lasts {} on the cheapest arm",
        counted(periods, "period")
    );
    if budget.income().is_zero() {
        format!("{lasts}: raise it, shorten the horizon, or give none to play until it is gone")
    } else {
        format!("{lasts}: raise the budget or the opening, or shorten the horizon")
    }
}

/// The error for caps that are all above `all_money`, which is what a whole run has.
pub fn no_safe_arm(
    checked: &CheckedBudget,
    cheapest: &CheckedArm,
    all_money: &Fraction,
) -> Diagnostic {
    let cost = cheapest.cost();
    let cap = shown(cost.price().cap());
    let (message, help) = match cost {
        Cost::Fixed(_) => (
            "the money of a run pays for no pull",
            format!("give a run more than {cap} in all, or add a cheaper arm"),
        ),
        Cost::Billed(_) => (
            "the money of a run covers no arm's cap, so no pull is ever safe",
            format!("lower the cap, or give a run more than {cap} in all"),
        ),
    };
    let label = format!("the cheapest arm {}", highest_cost_in_words(cost));
    Diagnostic::new(Code::NothingAffordable, checked.span, message, help)
        .labelled(format!("all the money of a run is {}", shown(all_money)))
        .also(cheapest.cost_span, label)
}

fn too_fine(dearest: &CheckedArm, arms: &[CheckedArm]) -> Diagnostic {
    if arms.iter().any(|arm| matches!(arm.cost(), Cost::Billed(_))) {
        let message = "the budget, the costs and the caps are so far apart that no unit of money fits them all";
        let help = "bring them all within 1,000,000 times each other";
        return Diagnostic::limit(dearest.cost_span, message, help);
    }
    let message = "this arm costs so many times the budget that no unit of money fits both";
    let help = "leave the arm out, or bring its cost within 10,000,000 times the budget";
    Diagnostic::limit(dearest.cost_span, message, help)
}

fn idle_would_win(checked: &CheckedBudget, arm: &CheckedArm, arms: &[CheckedArm]) -> Diagnostic {
    let mean = arm.priced.arm.reward.mean();
    let message = format!(
        "some periods may be idle, and their reward of 0 would beat the mean of `{}`",
        shortened(arm.name(), 40)
    );
    // The example must be worse than every arm, or else it would win in its turn.
    let means = arms.iter().map(|arm| arm.priced.arm.reward.mean().to_f64());
    let worse = significant(2.0 * means.fold(0.0, f64::min), 2);
    let line = format!("arm wait cost 0 reward constant({worse})");
    let help = format!("say what a period without a pull is worth, in an arm such as `{line}`");
    Diagnostic::new(Code::IdlingWins, checked.span, message, help)
        .labelled("no arm is safe on a period's income alone")
        .also(arm.name_span, format!("has a mean of {mean}"))
        .with_fix_at(end_of(checked.span), format!("\n{line}"))
}

fn free_arm(checked: &CheckedBudget, arm: &CheckedArm) -> Diagnostic {
    let message = format!(
        "`{}` is free, so a run that lasts until the money is gone need never end",
        shortened(arm.name(), 40)
    );
    let help = "end the runs with a line such as `horizon 10_000`, or give the arm a cost";
    Diagnostic::new(Code::Endless, checked.span, message, help)
        .labelled("has no horizon")
        .also(arm.cost_span, "costs nothing")
        .with_fix_at(end_of(checked.span), "\nhorizon 10_000")
}

fn too_many_pulls(checked: &CheckedBudget, arm: &CheckedArm) -> Diagnostic {
    let message = format!(
        "the total could last longer than the limit of {} periods",
        grouped(MAX_HORIZON)
    );
    let help = "lower it, or end the runs with a `horizon`";
    let label = format!("the cheapest arm {}", mean_cost_in_words(arm.cost()));
    Diagnostic::limit(checked.span, message, help).also(arm.cost_span, label)
}

/// The error for an arm that is named `idle` where the built-in one joins. Its name `is_spelt_out`
/// in the scenario, unless it comes from a log.
pub fn idle_is_taken(checked: &CheckedBudget, arm: &CheckedArm, is_spelt_out: bool) -> Diagnostic {
    let message = "`idle` is both your own arm and the name of a period without a pull";
    let help = if is_spelt_out {
        "rename your own, say to `my_idle`, or give it `cost 0` so that no period is idle"
    } else {
        "rename it in the log, or add an arm with `cost 0` so that no period is idle"
    };
    let mut error = Diagnostic::new(Code::AmbiguousName, arm.name_span, message, help)
        .labelled("yours is declared here")
        .also(checked.span, "no arm is safe on a period's income alone");
    if is_spelt_out {
        error = error.replaced_by("my_idle");
    }
    error
}

pub fn never_safe_arm(
    checked: &CheckedBudget,
    arm: &CheckedArm,
    most_money: &Fraction,
) -> Diagnostic {
    let message = format!(
        "`{}` is never safe, so no policy can pull it",
        shortened(arm.name(), 40)
    );
    let help = match arm.cost() {
        Cost::Fixed(_) => "raise the budget, or leave the arm out",
        Cost::Billed(_) => "lower its cap, raise the budget, or leave the arm out",
    };
    Diagnostic::new(Code::NeverSafe, arm.cost_span, message, help)
        .labelled(highest_cost_in_words(arm.cost()))
        .also(
            checked.span,
            format!("a run never has more than {}", shown(most_money)),
        )
}

fn end_of(span: Span) -> Span {
    Span::new(span.end, span.end)
}
