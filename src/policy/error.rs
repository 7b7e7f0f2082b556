//! What a user's formula or code can get wrong in the middle of a run.

use std::fmt;

use crate::formula::{Fault, value_in_words};
use crate::model::{ArmId, DeclaredId};
use crate::text::significant;

/// Its tag is a whole word. With a tag of one byte, each decision is written to its `Result` in small
/// pieces, and reading it back then stalls the processor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u64)]
pub enum PolicyError {
    /// A formula gave an arm NaN, or gave the LP the score −∞.
    Value {
        role: Role,
        arm: ArmId,
        value: f64,
        fault: Option<Fault>,
    },
    /// The formula for ε gave something other than a chance.
    Chance {
        value: f64,
        fault: Option<Fault>,
    },
    Schedule(BadTerm),
    /// A policy written in Rust chose a number that no arm has.
    NoSuchArm(DeclaredId),
}

/// What a formula's value for an arm is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Score,
    Untried,
    Level,
}

impl PolicyError {
    pub fn describe(self, arm_name: impl FnOnce(ArmId) -> String) -> String {
        match self {
            Self::Value {
                role,
                arm,
                value,
                fault,
            } => {
                let noun = match role {
                    Role::Score => "the score",
                    Role::Untried => "the `untried` score",
                    Role::Level => "the level",
                };
                format!("{noun} of {} is {}", arm_name(arm), explained(value, fault))
            }
            Self::Chance { value, fault } if value.is_nan() => {
                format!("`epsilon` is {}", explained(value, fault))
            }
            Self::Chance { value, .. } => {
                let value = value_in_words(value);
                format!("`epsilon` must be from 0 to 1, but it is {value}")
            }
            Self::Schedule(term) => term.to_string(),
            Self::NoSuchArm(DeclaredId(number)) => {
                format!("a policy chose arm {number}, which does not exist")
            }
        }
    }
}

fn explained(value: f64, fault: Option<Fault>) -> String {
    let value = value_in_words(value);
    match fault {
        Some(fault) => format!("{value}: {fault}"),
        None => value,
    }
}

/// A term of a schedule that does not rise above the one before it, or a first term other than 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BadTerm {
    pub(super) m: u64,
    pub(super) value: f64,
    pub(super) previous: u64,
}

impl BadTerm {
    pub const HELP: &str =
        "rounded down, a schedule must start at 1 and rise strictly, as `m^2` and `2^(m - 1)` do";
}

impl fmt::Display for BadTerm {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { m, previous, .. } = *self;
        let value = significant(self.value, 9);
        if m == 1 {
            return write!(f, "the schedule starts at {value}, not at 1");
        }
        write!(
            f,
            "the schedule does not rise: at m = {m} it is {value}, after {previous}"
        )
    }
}
