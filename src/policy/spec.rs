//! The two traits that make a policy.

use super::{Batch, Decision, Fence, PolicyError, Problem, Requirements, View};
use crate::model::{ArmId, Family, Stream, Summary};

/// A policy with its parameters, such as `ucb1(c = 2)`. All runs share it.
pub trait PolicySpec: Send + Sync + 'static {
    type State: PolicyState;

    fn requirements(&self) -> Requirements;

    /// Makes the state in which a run begins.
    fn start(&self, problem: &Problem) -> Self::State;

    /// Whether the policy reads the sample variance of an arm of this family, which for rebates is
    /// the bounded one. A variance takes longer to draw than a sum, so the history keeps it only
    /// for the arms that need it.
    fn needs_variance(&self, _family: Family) -> bool {
        false
    }
}

/// What a policy remembers during one run.
///
/// Only [`Self::decide`] is required. [`Self::observed`] and [`Self::billed`] serve a policy that
/// keeps something worked out from the history, [`Self::resume`] one that counts its
/// decisions, and the other four let the simulator leap.
pub trait PolicyState: Send + 'static {
    /// Says what to pull next. The whole plan is issued before the next call, but its rewards
    /// need not have been seen by then. Any random choice must be drawn from `stream`.
    fn decide(&mut self, view: &View, stream: &mut Stream) -> Result<Decision, PolicyError>;

    /// Tells the policy that rewards of `arm` have just been added to the history. The history's
    /// record of an arm's rewards changes at no other time.
    fn observed(&mut self, _view: &View, _arm: ArmId, _rewards: Summary) {}

    /// The same for a bill of an arm whose bills vary.
    fn billed(&mut self, _view: &View, _arm: ArmId) {}

    /// Tells a fresh state that it takes over after so many decisions, as happens in live use. It
    /// is then told of each arm's rewards and bills so far.
    fn resume(&mut self, _decisions: u64, _stream: &mut Stream) {}

    /// The batch from which [`Self::decide`] takes its arms for as long as that lasts.
    fn batch(&mut self) -> Option<&mut Batch> {
        None
    }

    /// Promises that [`Self::decide`] would give one decision again and again from here on, for
    /// as long as the sample means stay within some range.
    fn fence(&mut self, _view: &View) -> Option<Fence> {
        None
    }

    /// Tells the policy how many decisions were made for it within its last fence.
    fn count_repeats(&mut self, _repeats: u64) {}

    /// About how many decisions take as long as one call of [`Self::fence`]. While fences hold for
    /// fewer than this, the simulator asks for them less and less often.
    fn cost_of_fence(&self) -> u64 {
        8
    }
}
