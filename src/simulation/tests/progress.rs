//! The progress counter ends at exactly the work that was asked for.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::model::distribution::Normal;
use crate::model::{Arm, ArmId, Budget, Cost, DeclaredId, Feedback, Instance, Stream};
use crate::policy::*;
use crate::simulation::{AnyPolicySpec, Job, Progress, SideRuns, Timeline};

const PLAIN_RUNS: u64 = 30;

/// Fails halfway through every side run. Those start once all the plain runs have ended.
#[derive(Default)]
struct FailsInSideRuns {
    runs_started: AtomicU64,
}

struct State {
    is_side_run: bool,
}

impl PolicySpec for FailsInSideRuns {
    type State = State;

    fn requirements(&self) -> Requirements {
        Requirements::NONE
    }

    fn start(&self, _: &Problem) -> State {
        let earlier_runs = self.runs_started.fetch_add(1, Ordering::Relaxed);
        State {
            is_side_run: earlier_runs >= PLAIN_RUNS,
        }
    }
}

impl PolicyState for State {
    fn decide(&mut self, view: &View, _: &mut Stream) -> Result<Decision, PolicyError> {
        if self.is_side_run && view.history.periods > 0 {
            return Err(PolicyError::NoSuchArm(DeclaredId(9)));
        }
        let half_of_run = Stretch {
            arm: ArmId::CHEAPEST,
            pulls: view.problem.most_periods() / 2,
        };
        Ok(Decision {
            plan: Plan::Stretch(half_of_run),
            reason: Reason::Spend,
        })
    }
}

#[test]
fn a_side_run_that_fails_is_counted_once() {
    let arms = [1, 2].map(|mean| Arm {
        name: String::new(),
        cost: Cost::Fixed(mean.into()),
        reward: Arc::new(Normal::new(mean.into(), 1.0)),
    });
    let budget = Budget::per_period(3.into());
    let instance = &Instance::new(&budget, arms.into(), Feedback::IMMEDIATE).unwrap();
    for horizon in [1_000, 1_000_000] {
        let side_runs =
            SideRuns::new(instance, &Timeline::new(horizon, None), PLAIN_RUNS, 1).unwrap();
        let progress = Progress::default();
        let job = Job {
            instance,
            timeline: &Timeline::new(horizon, None),
            pace: Pace::Leaping,
            seed: 1,
            runs: 0..PLAIN_RUNS,
            side_runs: Some(&side_runs),
            curves: &[],
            kept_metrics: &[],
            progress: &progress,
        };
        FailsInSideRuns::default().simulate(&job).unwrap();
        assert_eq!(progress.done(), PLAIN_RUNS * Progress::PER_RUN);
    }
}
