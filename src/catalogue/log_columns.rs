//! The arguments of `arms from` and `arm … from`.

use super::domain::Domain;
use super::entry::About;
use super::parameter::{Parameter, ParameterKind, Presence};

const HEADING: ParameterKind = ParameterKind::Column {
    functions: &[],
    may_be_negated: false,
};
const COSTS: ParameterKind = ParameterKind::Column {
    functions: &["mean", "total"],
    may_be_negated: false,
};
const REWARDS: ParameterKind = ParameterKind::Column {
    functions: &["total"],
    may_be_negated: true,
};

const fn optional(name: &'static str, kind: ParameterKind) -> Parameter {
    Parameter::new(name, kind).named().with(Presence::Optional)
}

pub const LOG_COLUMNS: About = About {
    name: "from \"…\"",
    parameters: &[
        optional("name", HEADING),
        optional("cost", COSTS),
        Parameter::new("reward", REWARDS).named(),
        optional("cap", ParameterKind::Number(Domain::Positive)),
        optional("trials", HEADING),
        optional("propensity", HEADING),
        optional("blank", ParameterKind::Word(&["skip"])),
    ],
    summary: "The headings of a log's columns, and how to read them.",
};
