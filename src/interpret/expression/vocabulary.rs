//! The names that an expression may use besides the user's variables and the functions.

use crate::catalogue::{self, FormulaKind, MEASURES, METRICS};
use crate::formula::Variable;
use crate::interpret::state::{Checked, Checker, Evaluated};
use crate::interpret::term::{Measure, Term};
use crate::syntax::Callee;

#[derive(Clone, Copy)]
pub enum Vocabulary<'v> {
    /// There are no further names, so the value is known at once.
    Plain,
    /// A policy's formula may use the variables of its kind.
    Formula {
        kind: &'static FormulaKind,
        check_draw: CheckDraw,
    },
    /// A condition may ask for results.
    Condition(&'v dyn Measures),
}

/// Checks a call of `draw` in a formula, whose arguments hold formulas in turn.
pub type CheckDraw = fn(&mut Checker, Callee, &'static FormulaKind) -> Checked<Evaluated<Term>>;

/// Checks a result that a condition asks for, such as `regret(sbp)`. That takes the arms and the
/// policies of the case, of which expressions otherwise know nothing.
pub trait Measures {
    /// `callee` names a metric or another result.
    fn check_measure(&self, checker: &mut Checker, callee: Callee) -> Checked<Measure>;
}

impl<'v> Vocabulary<'v> {
    /// All the names that it adds, for suggestions.
    pub fn names<'n>(self) -> Vec<&'n str> {
        match self {
            Self::Plain => Vec::new(),
            Self::Formula { kind, .. } => kind
                .variables
                .iter()
                .map(|&variable| catalogue::formula_variable(variable).name)
                .collect(),
            Self::Condition(_) => catalogue::names(MEASURES)
                .chain(catalogue::names(METRICS))
                .collect(),
        }
    }

    pub fn formula_variable(self, name: &str) -> Option<Variable> {
        let Self::Formula { kind, .. } = self else {
            return None;
        };
        let mut variables = kind.variables.iter().copied();
        variables.find(|&variable| catalogue::formula_variable(variable).name == name)
    }

    /// The way to check `name`, if it is a result and results may be asked for here.
    pub fn measures_with(self, name: &str) -> Option<&'v dyn Measures> {
        let Self::Condition(measures) = self else {
            return None;
        };
        let is_result =
            catalogue::find(MEASURES, name).is_some() || catalogue::find(METRICS, name).is_some();
        is_result.then_some(measures)
    }

    /// If `name` has a value here even without brackets after it, says what gives it that value.
    /// A variable that a user's name may hide does not count.
    pub fn provider_of(self, name: &str) -> Option<&'static str> {
        match self {
            Self::Plain => None,
            Self::Formula { kind, .. } => {
                let variable = self.formula_variable(name)?;
                (!kind.hidden_by_user.contains(&variable)).then_some("this formula")
            }
            Self::Condition(_) => MEASURES
                .iter()
                .find(|entry| entry.about.name == name && entry.about.parameters.is_empty())
                .map(|_| "a condition"),
        }
    }
}
