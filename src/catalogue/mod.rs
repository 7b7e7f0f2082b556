//! Every built-in, declared once. Checking, suggestions, the editor and the reference all read it.
//!
//! Each group of built-ins is a table of [`Entry`] in a file of its own. To add a built-in, add an
//! entry to its table.

mod arguments;
mod distributions;
mod domain;
mod draws;
mod entry;
mod formula_kind;
mod formula_variables;
mod functions;
mod group;
mod log_columns;
mod measures;
mod metrics;
mod other_names;
mod other_policies;
mod parameter;
mod policies;
mod recipes;
mod report;
mod reports;

pub use arguments::{ArgumentError, ArgumentValue, Arguments};
pub use distributions::DISTRIBUTIONS;
pub use domain::Domain;
pub use draws::{DRAW, MEAN_COSTS, is_draw};
pub use entry::{About, Entry, find, names};
pub use formula_kind::FormulaKind;
pub use formula_variables::{FORMULA_VARIABLES, formula_variable};
pub use functions::{FUNCTIONS, Function, apply, function_name};
pub use group::Group;
pub use log_columns::LOG_COLUMNS;
pub use measures::{MEASURES, MeasureKind};
pub use metrics::METRICS;
pub use other_names::{Suggestion, advice_on_function, advice_on_variable, suggest_built_in};
pub use other_policies::{not_built_in, suggest_policy};
pub use parameter::{Parameter, ParameterKind};
pub use policies::{POLICIES, USUAL_BLOCK_POLICY, USUAL_POLICY, steps_to_make_policy};
pub use report::{CurvePlot, PlotAxes, Report, RunChoice, Subject};
pub use reports::{REPORTS, is_table};
