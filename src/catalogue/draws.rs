//! The built-ins from which random instances are made.

use super::domain::Domain;
use super::entry::About;
use super::parameter::{Parameter, ParameterKind, Presence};

/// A drawn list is no longer than a written one may be.
const MOST_DRAWS: u64 = 1_000_000;

pub const DRAW: About = About {
    name: "draw",
    parameters: &[
        Parameter::new("distribution", ParameterKind::Distribution),
        Parameter::number("count", Domain::Whole(1, MOST_DRAWS)).with(Presence::Optional),
    ],
    summary: "A number, or a list of so many, that is drawn afresh for each run. In a formula, a number for each arm at each decision.",
};

pub const MEAN_COSTS: About = About {
    name: "mean_costs",
    parameters: &[],
    summary: "The list of the arms' costs or mean bills, for the budget and the policies to use.",
};

pub fn is_draw(name: &str) -> bool {
    name.eq_ignore_ascii_case(DRAW.name)
}
