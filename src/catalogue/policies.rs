//! The built-in policies.

use std::sync::Arc;

use super::arguments::{ArgumentError, Arguments};
use super::domain::Domain;
use super::entry::{About, Entry, entry};
use super::formula_kind::FormulaKind;
use super::parameter::{Parameter, ParameterKind, Presence};
use crate::diagnostic::Code;
use crate::formula::{Formula, Variable};
use crate::policy::{
    Argmax, BadTerm, BlockUcb, Epsilon, EpsilonGreedy, Greedy, Index, KlUcb, KlUcbAtLevel,
    OmegaUcb, Oracle, PolicySpec, Sbp, Schedule, Spp, Thompson, Thrifty, Ucb1,
};
use crate::simulation::AnyPolicySpec;

/// The policy that a help line offers when a scenario needs one.
pub const USUAL_POLICY: &str = "thrifty";

/// The policy that a help line offers when a scenario needs one that plays LP blocks.
pub const USUAL_BLOCK_POLICY: &str = "sbp";

type MadePolicy = Result<Arc<dyn AnyPolicySpec>, ArgumentError>;

/// Makes a policy from its arguments and the horizon.
type MakePolicy = fn(&Arguments, u64) -> MadePolicy;

const fn exponent(default: &'static str) -> Parameter {
    Parameter::number("b", Domain::AboveOne)
        .with(Presence::Default(default))
        .choice()
}

const fn formula(name: &'static str, kind: &'static FormulaKind) -> Parameter {
    Parameter::new(name, ParameterKind::Formula(kind))
}

const UNTRIED: Parameter = formula("untried", &FormulaKind::OF_ARM).named();

const SCHEDULE: Parameter = formula("schedule", &FormulaKind::SCHEDULE)
    .with(Presence::Optional)
    .named()
    .choice();

pub const POLICIES: &[Entry<MakePolicy>] = &[
    entry(
        "thrifty",
        &[],
        "The one to choose: optimism in proportion to what an arm could still earn.",
        |_, _| made(Thrifty),
    ),
    entry(
        "greedy",
        &[],
        "One sampling block, then LP blocks on the sample means.",
        |_, _| made(Greedy),
    ),
    entry(
        "sbp",
        &[exponent("3"), SCHEDULE],
        "The Sparse Block Policy: block number ⌊m^b⌋ is a sampling block, every other an LP block.",
        |arguments, horizon| made(Sbp(schedule(arguments, horizon)?)),
    ),
    entry(
        "spp",
        &[exponent("2"), SCHEDULE],
        "The Sparse Period Policy: every arm once from period ⌊m^b⌋, else a draw from the LP. It overspends.",
        |arguments, horizon| made(Spp(schedule(arguments, horizon)?)),
    ),
    entry(
        "block_ucb",
        &[],
        "Raises one arm at a time to its `kl_ucb` score, and plays the best LP block.",
        |_, _| made(BlockUcb),
    ),
    entry(
        "ucb1",
        &[Parameter::number("c", Domain::NotNegative).with(Presence::Default("2"))],
        "Spends on the LP of mean + √(c·ln t / pulls).",
        |arguments, _| {
            made(Ucb1 {
                c: arguments.float("c"),
            })
        },
    ),
    entry(
        "kl_ucb",
        &[formula("level", &FormulaKind::OF_ARM).with(Presence::Default("ln(t)"))],
        "Spends on the LP of the largest means q with pulls·KL(mean, q) ≤ level.",
        |arguments, _| match arguments.formula("level") {
            Some(level) => made(KlUcbAtLevel(level.clone())),
            None => made(KlUcb),
        },
    ),
    entry(
        "omega_ucb",
        &[Parameter::number("rho", Domain::NotNegative).with(Presence::Default("0.25"))],
        "Spends on the LP of Wilson's bounds with z² = 2·rho·ln(t + 1). Rewards must have a range.",
        |arguments, _| {
            made(OmegaUcb {
                rho: arguments.float("rho"),
            })
        },
    ),
    entry(
        "thompson",
        &[],
        "Saves for the LP's basis on draws from the posteriors.",
        |_, _| made(Thompson),
    ),
    entry(
        "epsilon_greedy",
        &[
            formula("epsilon", &FormulaKind::CHANCE).with(Presence::Default("0.1")),
            UNTRIED.with(Presence::Optional),
        ],
        "With chance epsilon saves for a random arm, else spends on the LP of the sample means.",
        |arguments, _| {
            made(EpsilonGreedy {
                epsilon: match arguments.formula("epsilon") {
                    Some(formula) => Epsilon::Formula(formula.clone()),
                    None => Epsilon::Fixed(arguments.float("epsilon")),
                },
                untried: arguments.formula(UNTRIED.name).cloned(),
            })
        },
    ),
    entry(
        "index",
        &[formula("score", &FormulaKind::INDEX)],
        "Spends on the LP of a score of your own.",
        |arguments, _| {
            let score = arguments.formula("score").expect("the score is required");
            made(Index(score.clone()))
        },
    ),
    entry(
        "argmax",
        &[
            formula("score", &FormulaKind::OF_ARM),
            UNTRIED.with(Presence::Default("infinity")),
        ],
        "Pulls the safe arm with the highest score of your own, and solves no LP.",
        |arguments, _| {
            let score = arguments.formula("score").expect("the score is required");
            let untried = arguments.formula(UNTRIED.name).cloned();
            made(Argmax {
                score: score.clone(),
                untried: untried.unwrap_or_else(|| Formula::of(Variable::Infinity)),
            })
        },
    ),
    entry(
        "oracle",
        &[],
        "Knows the means, and spends on the true optimum.",
        |_, _| made(Oracle),
    ),
];

fn made(spec: impl PolicySpec) -> MadePolicy {
    Ok(Arc::new(spec))
}

fn schedule(arguments: &Arguments, horizon: u64) -> Result<Arc<Schedule>, ArgumentError> {
    let formula = match arguments.formula(SCHEDULE.name) {
        Some(formula) => formula.clone(),
        None => Schedule::power(arguments.float("b")),
    };
    Schedule::new(formula, horizon).map_err(|fault| {
        ArgumentError::new(
            Code::BadSchedule,
            SCHEDULE.name,
            fault.to_string(),
            BadTerm::HELP,
        )
    })
}

/// About how many steps of the checker's work it takes to make a policy. Only a schedule takes
/// long, since its first terms are worked out and checked.
pub fn steps_to_make_policy(about: &About, arguments: &Arguments, horizon: u64) -> usize {
    const OPERATIONS_PER_STEP: usize = 32;
    let has_schedule = about
        .parameters
        .iter()
        .any(|parameter| parameter.name == SCHEDULE.name);
    if !has_schedule {
        return 0;
    }
    let terms = (horizon.isqrt() as usize).min(Schedule::CHECKED_TERMS);
    let operations_per_term = 4 + arguments.formula(SCHEDULE.name).map_or(0, Formula::size);
    terms * operations_per_term / OPERATIONS_PER_STEP
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::tests::support::named_policies;

    #[test]
    fn the_tests_of_the_simulator_have_every_policy() {
        let tested = named_policies(1);
        for entry in POLICIES {
            let name = entry.about.name;
            assert!(
                tested.iter().any(|(tested_name, _)| *tested_name == name),
                "add `{name}` to `named_policies` in src/simulation/tests/support.rs"
            );
        }
    }
}
