//! Lays out the results as tables and charts, and renders those in each format.
//!
//! Each kind of report has a file, whose `figure` turns the results into a `Figure`. Nothing here
//! does statistics: every number, and every doubt about one, comes from `experiment`.

mod allocation;
mod blocks;
mod budgets;
mod chart;
mod comparison;
mod confidence;
mod curve_plot;
mod document;
mod each_run;
#[cfg(feature = "cli")]
mod export;
mod figure;
mod first_run;
mod footnotes;
mod frontier;
mod growth;
mod in_order;
mod labels;
mod lazy;
#[cfg(feature = "cli")]
mod live;
mod metric_table;
mod notes;
pub mod render;
mod solution;
mod sweep_plot;
mod table;
mod trace;
mod verdict;
mod winners;

pub use document::text;
#[cfg(feature = "cli")]
pub use export::{Format, named_figures, write_results, write_saved};
#[cfg(feature = "cli")]
pub use live::{PullWriter, write_status};
pub use solution::facts as solution_facts;
