//! Machinery that several policies share.

mod arm_formula;
mod basis_chooser;
mod fence_search;
mod formula_bounds;
mod formula_ranges;
mod kept_tie;
mod kl_score;
mod lp_fence;
mod opening;
mod optimist;
mod pick;
mod rare_event;
mod sample_mean_lp;
mod schedule;
mod score;
mod score_table;
mod varying_chance;

pub use arm_formula::{ArmFormula, Untried, read_variable};
pub use basis_chooser::{BasisChooser, ExactScores};
pub use fence_search::{Candidate, FenceSearch};
pub use formula_bounds::{FormulaBounds, LazyBounds, Watched};
pub use kept_tie::KeptTie;
pub use kl_score::KlScore;
pub use lp_fence::{ScoreBounds, fence_of_scores, fence_with_bills};
pub use opening::{opening, score_unseen_arms};
pub use optimist::{Optimist, TableBounds};
pub use pick::{LARGEST_SCORE, clamp_scores, explore_infinite, pick_uniformly};
pub use rare_event::RareEvent;
pub use sample_mean_lp::SampleMeanLp;
pub use schedule::{Schedule, ScheduleCursor};
pub use score::{Ceiling, Score};
pub use score_table::ScoreTable;
pub use varying_chance::VaryingChance;
