//! What a built-in takes.

use super::domain::Domain;
use super::formula_kind::FormulaKind;

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: ParameterKind,
    pub presence: Presence,
    /// Its argument must be written with its name, since readers would disagree on what a bare
    /// value means. The spread of a normal could be its variance or its standard deviation.
    pub must_be_named: bool,
    /// It is one of the built-in's alternatives, of which at most one may be given.
    pub is_choice: bool,
}

/// What an argument must be.
#[derive(Clone, Copy)]
pub enum ParameterKind {
    Number(Domain),
    /// A list of numbers, each of which is in the domain.
    List(Domain),
    Formula(&'static FormulaKind),
    /// The call of a distribution.
    Distribution,
    Metric,
    /// A metric, or one of these words.
    MetricOr(&'static [&'static str]),
    /// One of these words.
    Word(&'static [&'static str]),
    /// The number of a run, or one of these words.
    Run(&'static [&'static str]),
    /// Any text in quotes.
    Text,
    /// A policy that the scenario declares.
    Policy,
    /// An arm that the scenario declares.
    Arm,
    /// A name that `sweep` declares.
    SweptName,
    /// The heading of a log's column.
    Column {
        /// The functions that the heading may stand inside, as in `mean("heading")`.
        functions: &'static [&'static str],
        /// Whether a minus may stand before it.
        may_be_negated: bool,
    },
}

/// Whether an argument must be given, and how often it may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
    /// If it is left out, it is the number or the formula that is spelt here.
    Default(&'static str),
    /// It takes all the unnamed arguments that are left.
    Many {
        at_least: usize,
    },
}

impl Parameter {
    pub const fn new(name: &'static str, kind: ParameterKind) -> Self {
        Self {
            name,
            kind,
            presence: Presence::Required,
            must_be_named: false,
            is_choice: false,
        }
    }

    pub const fn number(name: &'static str, domain: Domain) -> Self {
        Self::new(name, ParameterKind::Number(domain))
    }

    pub const fn with(self, presence: Presence) -> Self {
        Self { presence, ..self }
    }

    pub const fn named(self) -> Self {
        Self {
            must_be_named: true,
            ..self
        }
    }

    pub const fn choice(self) -> Self {
        Self {
            is_choice: true,
            ..self
        }
    }

    pub fn is_required(&self) -> bool {
        matches!(
            self.presence,
            Presence::Required | Presence::Many { at_least: 1.. }
        )
    }

    pub fn takes_many(&self) -> bool {
        matches!(self.presence, Presence::Many { .. })
    }

    /// Whether an argument for this parameter also settles `other`. It does if the two are the
    /// same, or are alternatives.
    pub fn stands_for(&self, other: &Self) -> bool {
        self.name == other.name || (self.is_choice && other.is_choice)
    }

    pub(super) fn signature(&self) -> String {
        match self.presence {
            Presence::Default(value) => format!("{} = {value}", self.name),
            Presence::Many { .. } => format!("{}, …", self.name),
            Presence::Required if !self.must_be_named => self.name.into(),
            _ => format!("{} = …", self.name),
        }
    }
}
