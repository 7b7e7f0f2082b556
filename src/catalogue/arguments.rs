//! The checked arguments of a call, from which an entry makes its built-in.

use std::sync::Arc;

use super::parameter::{Parameter, Presence};
use crate::diagnostic::Code;
use crate::formula::Formula;
use crate::log::Column;
use crate::model::Number;
use crate::simulation::Metric;

#[derive(Clone)]
pub enum ArgumentValue {
    Number(Number),
    List(Arc<[Number]>),
    Formula {
        formula: Formula,
        /// The formula as a label shows it.
        text: String,
    },
    Metric(Metric),
    Word(&'static str),
    Text(String),
    /// The position of a policy, an arm or a swept name among those that are declared.
    Position(usize),
    Column(Column),
}

impl ArgumentValue {
    pub fn is_default_formula(&self, parameter: &Parameter) -> bool {
        match (self, parameter.presence) {
            (Self::Formula { text, .. }, Presence::Default(spelling)) => text == spelling,
            _ => false,
        }
    }
}

/// The values of a call, each of the kind that its parameter declares.
///
/// The checker has made sure of that, so an accessor that returns no `Option` panics only if an
/// entry asks for something other than it declares.
#[derive(Default)]
pub struct Arguments(Vec<(&'static Parameter, ArgumentValue)>);

/// What is wrong with arguments that are each right alone, such as `uniform(5, 1)`.
pub struct ArgumentError {
    pub code: Code,
    /// The parameter whose argument the error points at.
    pub parameter: &'static str,
    pub message: String,
    pub help: String,
}

impl ArgumentError {
    pub fn new(
        code: Code,
        parameter: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self {
            code,
            parameter,
            message: message.into(),
            help: help.into(),
        }
    }
}

impl Arguments {
    pub fn push(&mut self, parameter: &'static Parameter, value: ArgumentValue) {
        self.0.push((parameter, value));
    }

    /// Adds the default of each parameter that has no argument, nor an alternative that has one.
    /// A default that is a formula is left to the built-in.
    pub fn add_defaults(&mut self, parameters: &'static [Parameter]) {
        for parameter in parameters {
            if let Presence::Default(spelling) = parameter.presence
                && !self.iter().any(|(other, _)| other.stands_for(parameter))
                && spelling.starts_with(|first: char| first.is_ascii_digit())
            {
                let default = Number::from_decimal(spelling).expect("the default is a number");
                self.push(parameter, ArgumentValue::Number(default));
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &(&'static Parameter, ArgumentValue)> {
        self.0.iter()
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &ArgumentValue> {
        self.iter()
            .filter(move |(parameter, _)| parameter.name == name)
            .map(|(_, value)| value)
    }

    pub fn get(&self, name: &str) -> Option<&ArgumentValue> {
        self.all(name).next()
    }

    pub fn maybe_number(&self, name: &str) -> Option<&Number> {
        match self.get(name)? {
            ArgumentValue::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn number(&self, name: &str) -> &Number {
        self.maybe_number(name)
            .expect("the parameter is a required number")
    }

    pub fn float(&self, name: &str) -> f64 {
        self.number(name).to_f64()
    }

    pub fn whole(&self, name: &str) -> u64 {
        self.number(name)
            .whole()
            .expect("the parameter is a whole number")
    }

    pub fn maybe_list(&self, name: &str) -> Option<&[Number]> {
        match self.get(name)? {
            ArgumentValue::List(list) => Some(list),
            _ => None,
        }
    }

    pub fn list(&self, name: &str) -> &[Number] {
        self.maybe_list(name)
            .expect("the parameter is a required list")
    }

    /// The formula for a parameter, unless that is left out or only spells out the default.
    pub fn formula(&self, name: &str) -> Option<&Formula> {
        let (parameter, value) = self.iter().find(|(parameter, _)| parameter.name == name)?;
        match value {
            ArgumentValue::Formula { formula, .. } if !value.is_default_formula(parameter) => {
                Some(formula)
            }
            _ => None,
        }
    }

    pub fn maybe_position(&self, name: &str) -> Option<usize> {
        match self.get(name)? {
            ArgumentValue::Position(position) => Some(*position),
            _ => None,
        }
    }

    pub fn position(&self, name: &str) -> usize {
        self.maybe_position(name)
            .expect("the parameter is a required policy, arm or sweep")
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        match self.get(name)? {
            ArgumentValue::Column(column) => Some(column),
            _ => None,
        }
    }

    pub fn metrics(&self, name: &str) -> Vec<Metric> {
        self.all(name)
            .filter_map(|value| match value {
                ArgumentValue::Metric(metric) => Some(*metric),
                _ => None,
            })
            .collect()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            ArgumentValue::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_word(&self, name: &str, word: &str) -> bool {
        matches!(self.get(name), Some(&ArgumentValue::Word(found)) if found == word)
    }
}
