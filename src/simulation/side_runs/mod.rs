//! Side runs, which measure the stuck runs that are too rare for the plain runs to show.
//!
//! A policy gets stuck when a good arm is unlucky at first, and is then left alone. If that befalls
//! one run in 4,000, a thousand runs usually miss it, and give a low mean with a narrow interval.
//! In a side run the bad luck is arranged. Every run, plain or not, then gets a weight that undoes
//! the arrangement. This is importance sampling, with Veach and Guibas's balance heuristic.

mod bad_luck;
mod mixture;
mod side_run;
mod victims;
mod worths;

pub use bad_luck::Unlucky;
pub use mixture::SideRuns;
pub use side_run::SideRun;
