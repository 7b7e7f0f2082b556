//! The policies.
//!
//! The files of this folder say what a policy is: what it may see, and what it answers. `parts`
//! has the machinery that several policies share, and `built_in` has a file or a folder for each
//! policy.

mod batch;
mod built_in;
mod custom;
mod decision;
mod error;
mod fence;
mod history;
mod pacing;
mod parts;
mod play_mode;
mod problem;
mod requirements;
mod samples;
mod spec;
mod view;

pub use batch::{Batch, PacedBatch};
pub use built_in::*;
pub use custom::{Custom, Policy, Turn};
pub use decision::{Decision, Plan, Reason, Stretch};
pub use error::{BadTerm, PolicyError, Role};
pub use fence::{Fence, Repetition};
pub use history::History;
pub use parts::Schedule;
pub use play_mode::PlayMode;
pub use problem::{Pace, Problem};
pub use requirements::{Requirements, Unmet, Usage};
pub use samples::Samples;
pub use spec::{PolicySpec, PolicyState};
pub use view::{Evidence, View};
