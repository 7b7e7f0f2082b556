//! The groups of built-ins, for code that goes through the whole catalogue.

use super::distributions::DISTRIBUTIONS;
use super::draws::MEAN_COSTS;
use super::entry::{About, Entry};
use super::formula_variables::FORMULA_VARIABLES;
use super::functions::FUNCTIONS;
use super::measures::MEASURES;
use super::metrics::METRICS;
use super::policies::POLICIES;
use super::reports::REPORTS;

/// The kinds of built-in, each with a section in the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Distribution,
    Policy,
    Report,
    Metric,
    Function,
    Measure,
    FormulaVariable,
}

impl Group {
    pub const ALL: [Self; 7] = [
        Self::Distribution,
        Self::Policy,
        Self::Report,
        Self::Metric,
        Self::Function,
        Self::Measure,
        Self::FormulaVariable,
    ];

    pub fn members(self) -> Vec<&'static About> {
        match self {
            Self::Distribution => about_each(DISTRIBUTIONS),
            Self::Policy => about_each(POLICIES),
            Self::Report => about_each(REPORTS),
            Self::Metric => about_each(METRICS),
            Self::Function => [about_each(FUNCTIONS), vec![&MEAN_COSTS]].concat(),
            Self::Measure => about_each(MEASURES),
            Self::FormulaVariable => about_each(FORMULA_VARIABLES),
        }
    }

    pub fn member(self, name: &str) -> Option<&'static About> {
        self.members()
            .into_iter()
            .find(|about| about.name.eq_ignore_ascii_case(name))
    }

    /// What a message calls one member.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Distribution => "distribution",
            Self::Policy => "policy",
            Self::Report => "report",
            Self::Metric => "metric",
            Self::Function => "function",
            Self::Measure => "result",
            Self::FormulaVariable => "formula variable",
        }
    }

    /// Where in a scenario a member may be written.
    pub fn where_it_stands(self) -> &'static str {
        match self {
            Self::Distribution => "after `reward` or `cost`",
            Self::Policy => "after `policy`",
            Self::Report => "after `report`",
            Self::Metric => "in an `expect`",
            Self::Function => "in a calculation",
            Self::Measure => "in an `expect`",
            Self::FormulaVariable => "in a policy's formula",
        }
    }
}

fn about_each<T>(entries: &'static [Entry<T>]) -> Vec<&'static About> {
    entries.iter().map(|entry| &entry.about).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_has_every_built_in() {
        let reference = include_str!("../../docs/language.md");
        for about in Group::ALL.into_iter().flat_map(Group::members) {
            let row = format!(
                "| `{}` | {} |",
                about.signature().replace('|', "\\|"),
                about.summary
            );
            assert!(
                reference.contains(&row),
                "docs/language.md lacks the row\n{row}"
            );
        }
    }

    #[test]
    fn entries_that_are_found_by_number_stand_in_order() {
        for (position, entry) in METRICS.iter().enumerate() {
            assert_eq!(entry.meaning as usize, position);
        }
        for (position, entry) in FORMULA_VARIABLES.iter().enumerate() {
            assert_eq!(entry.meaning as usize, position);
        }
    }
}
