//! Drives the engine for one case, and turns what it measures into results.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::curve::Curve;
use super::drawn::arm_names;
use super::policy::{BlockCounts, PolicyResults};
use super::reward_check::RewardCheck;
use super::trace::{TraceEnding, cut, join_stretches};
use crate::diagnostic::{Code, Diagnostic};
use crate::formula::Fault;
use crate::interpret::{Case, DeclaredPolicy, Scenario};
use crate::model::{DeclaredId, Instance};
use crate::policy::{BadTerm, Pace, PolicyError};
use crate::simulation::{
    BlockKind, DrawnError, DrawnJob, DrawnRun, Estimate, FEWEST_TRUSTED_RUNS, Job, JobResults,
    Metric, PooledSolution, Progress, Regrets, RunDrawer, RunError, SideRuns, StopSignal, Tally,
    Timeline, TraceRow,
};
use crate::text::grouped;

/// A value, or the error of a policy that failed in the middle of a run.
pub type Simulated<T> = Result<T, Box<Diagnostic>>;

/// What all the runs of one case share.
pub struct CaseSimulator<'a> {
    scenario: &'a Scenario,
    case: &'a Case,
    pace: Pace,
    stop: &'a StopSignal,
    timeline: Timeline,
    /// They are worked out when the first policy needs them.
    side_runs: OnceLock<Option<SideRuns>>,
    checkpoints: Arc<[u64]>,
    /// They wait for the first results, as `idle` may join in any drawn run.
    arm_names: OnceLock<Arc<[String]>>,
}

impl<'a> CaseSimulator<'a> {
    pub fn new(scenario: &'a Scenario, case: &'a Case, pace: Pace, stop: &'a StopSignal) -> Self {
        let timeline = case.timeline(case.checkpoints.as_ref());
        Self {
            scenario,
            case,
            pace,
            stop,
            checkpoints: timeline.checkpoints().collect(),
            timeline,
            side_runs: OnceLock::new(),
            arm_names: OnceLock::new(),
        }
    }

    /// Plays every run of a policy, and records the metrics in `curves` at the checkpoints.
    pub fn measure(
        &self,
        policy: &DeclaredPolicy,
        curves: &[Metric],
        progress: &Progress,
    ) -> Simulated<(PolicyResults, Regrets)> {
        // A policy that does not learn cannot get stuck.
        let learns = !policy.spec.requirements().true_optimum;
        let job = Job {
            side_runs: self.side_runs().filter(|_| learns),
            kept_metrics: &self.case.exported_metrics(),
            ..self.job(0..self.case.runs, curves, progress)
        };
        let played = self.play(policy, &job)?;
        Ok(self.summarise(policy, curves, played, None))
    }

    /// Plays every run of every policy on the instances that `drawer` gives, and hands each
    /// policy's position and results to `take`.
    pub fn measure_drawn(
        &self,
        drawer: &dyn RunDrawer,
        curves: &[Metric],
        progress: &Progress,
        mut take: impl FnMut(usize, PolicyResults, Regrets),
    ) -> Simulated<PooledSolution> {
        let job = Job {
            kept_metrics: &self.case.exported_metrics(),
            ..self.job(0..self.case.runs, curves, progress)
        };
        let policies = &self.case.policies;
        let mut first = 0;
        loop {
            let together = first..policies.len().min(first + DrawnJob::most_policies(&job));
            let (pooled, played) = self.play_drawn(drawer, together.clone(), &job)?;
            for (position, played) in together.clone().zip(played) {
                let (results, regrets) =
                    self.summarise(&policies[position], curves, played, Some(&pooled));
                take(position, results, regrets);
            }
            first = together.end;
            if first == policies.len() {
                return Ok(pooled);
            }
        }
    }

    /// Solves the instance of every run, and plays nothing.
    pub fn pool(&self, drawer: &dyn RunDrawer) -> Simulated<PooledSolution> {
        let progress = Progress::until(self.stop);
        let job = self.job(0..self.case.runs, &[], &progress);
        let (pooled, _) = self.play_drawn(drawer, 0..0, &job)?;
        Ok(pooled)
    }

    /// Plays one run of the policy at `position` again, to follow a metric through it. `run` is
    /// counted from 1.
    pub fn replay(&self, position: usize, run: u64, metric: Metric) -> Simulated<Curve> {
        let progress = Progress::until(self.stop);
        let curves = [metric];
        let job = self.job(run - 1..run, &curves, &progress);
        let played = match &self.case.draws {
            Some(draws) => {
                let (_, mut played) =
                    self.play_drawn(&*draws.drawer, position..position + 1, &job)?;
                played.remove(0)
            }
            None => self.play(&self.case.policies[position], &job)?,
        };
        Ok(self.curve(metric, played.tally.curve(metric)))
    }

    /// The instance of a run that is counted from 1, and the policies that are its own.
    pub fn set_up(&self, run: u64) -> Simulated<DrawnRun> {
        match &self.case.draws {
            Some(draws) => draws.drawer.start(false)(run - 1),
            None => Ok(DrawnRun {
                instance: Arc::clone(&self.case.instance),
                policies: Vec::new(),
                values: Vec::new(),
            }),
        }
    }

    /// The first periods of one run of the policy at `position`. `run` is counted from 1, and
    /// `set_up` is its own.
    pub fn trace(
        &self,
        position: usize,
        run: u64,
        set_up: &DrawnRun,
        periods: u64,
    ) -> Simulated<(Vec<TraceRow>, TraceEnding)> {
        let policy = &self.case.policies[position];
        let instance = &set_up.instance;
        let progress = Progress::until(self.stop);
        let job = Job {
            instance,
            ..self.job(run - 1..run, &[], &progress)
        };
        let mut rows = set_up
            .policy(position, &*policy.spec)
            .trace(&job, periods)
            .map_err(|error| self.blame(policy, instance, error))?;
        let ending = cut(&mut rows, periods, &instance.prices);
        join_stretches(&mut rows, &self.stops_not_asked_for());
        rows.shrink_to_fit();
        Ok((rows, ending))
    }

    /// The periods of the default grid, less the scenario's own checkpoints.
    fn stops_not_asked_for(&self) -> Vec<u64> {
        if self.case.horizon.is_none() {
            return Vec::new();
        }
        let mut stops: Vec<u64> = self.case.timeline(None).checkpoints().collect();
        if self.case.checkpoints.is_some() {
            stops.retain(|period| self.checkpoints.binary_search(period).is_err());
        }
        stops
    }

    fn side_runs(&self) -> Option<&SideRuns> {
        let Case {
            instance,
            runs,
            seed,
            ..
        } = self.case;
        self.side_runs
            .get_or_init(|| SideRuns::new(instance, &self.timeline, *runs, *seed))
            .as_ref()
    }

    fn play(&self, policy: &DeclaredPolicy, job: &Job) -> Simulated<JobResults> {
        policy
            .spec
            .simulate(job)
            .map_err(|error| self.blame(policy, &self.case.instance, error))
    }

    fn play_drawn(
        &self,
        drawer: &dyn RunDrawer,
        positions: Range<usize>,
        job: &Job,
    ) -> Simulated<(PooledSolution, Vec<JobResults>)> {
        let declared = &self.case.policies;
        let policies: Vec<_> = positions.map(|at| (at, &*declared[at].spec)).collect();
        let drawn_job = DrawnJob {
            job,
            drawer,
            policies: &policies,
        };
        match drawn_job.play() {
            Ok(played) => Ok(played),
            Err(DrawnError::Draw(error)) => Err(error),
            Err(DrawnError::Policy(position, error)) => {
                let instance = self.set_up(error.run)?.instance;
                Err(self.blame(&declared[position], &instance, error))
            }
        }
    }

    /// `runs` are counted from 0.
    fn job<'j>(
        &'j self,
        runs: Range<u64>,
        curves: &'j [Metric],
        progress: &'j Progress,
    ) -> Job<'j> {
        Job {
            instance: &self.case.instance,
            timeline: &self.timeline,
            pace: self.pace,
            seed: self.case.seed,
            runs,
            side_runs: None,
            curves,
            kept_metrics: &[],
            progress,
        }
    }

    fn summarise(
        &self,
        policy: &DeclaredPolicy,
        recorded: &[Metric],
        played: JobResults,
        pooled: Option<&PooledSolution>,
    ) -> (PolicyResults, Regrets) {
        let JobResults {
            ref tally,
            regrets,
            run_values,
            stuck_runs,
        } = played;
        let required = |metric| tally.metric(metric).expect("every run has this metric");

        let audited = |metric| {
            let is_known = self.case.can_measure(metric);
            if is_known {
                required(metric).mean
            } else {
                f64::NAN
            }
        };

        let check = RewardCheck::new(self.case, tally, pooled);
        let mut average_reward = required(Metric::AverageReward);
        if let Some(check) = &check {
            let regret = required(Metric::Regret);
            average_reward = check.checked(average_reward, regret, self.timeline.end());
        }

        let mut metrics = Vec::with_capacity(Metric::ALL.len());
        for metric in Metric::ALL {
            if metric == Metric::AverageReward {
                metrics.push((metric, average_reward));
            } else if let Some(estimate) = tally.metric(metric)
                && self.case.can_measure(metric)
            {
                metrics.push((metric, estimate));
            }
        }
        let mut curves = Vec::with_capacity(recorded.len());
        for &metric in recorded {
            let curve = match (metric, &check) {
                (Metric::AverageReward, Some(check)) => self.curve_of_average_reward(tally, check),
                _ => self.curve(metric, tally.curve(metric)),
            };
            curves.push((metric, curve));
        }

        let requirements = policy.spec.requirements();
        let arm_names = self
            .arm_names
            .get_or_init(|| arm_names(self.case, pooled).into());
        let pulls = (0..arm_names.len()).map(|arm| tally.pulls(DeclaredId(arm)));
        let declared_arms = self.case.instance.prices.real_arms().len();
        let idle_periods = pulls.clone().nth(declared_arms).unwrap_or(0.0);
        let periods = match self.case.horizon {
            Some(horizon) => horizon as f64,
            None => pulls.clone().sum(),
        };
        let (median_regret, median_run) = regrets.percentile(50);
        let (p95_regret, _) = regrets.percentile(95);
        let (_, worst_run) = regrets.percentile(100);
        let results = PolicyResults {
            name: policy.label.clone(),
            regret: required(Metric::Regret),
            median_regret,
            p95_regret,
            stuck_runs,
            priced_regret: required(Metric::PricedRegret),
            average_reward,
            average_cost: required(Metric::AverageCost),
            overspent: audited(Metric::Overspent),
            lowest_balance: audited(Metric::LowestBalance),
            found_optimum: tally.metric(Metric::FoundOptimum).map(|share| share.mean),
            pulls: pulls.collect(),
            periods,
            idle: idle_periods / periods,
            was_in_debt: required(Metric::Overspent).mean > 0.0,
            arm_names: Arc::clone(arm_names),
            template: policy.template.clone(),
            sees_means: requirements.true_optimum,
            uses_horizon: requirements.horizon,
            has_shaky_percentiles: required(Metric::Regret).shaky
                && self.case.runs < FEWEST_TRUSTED_RUNS,
            metrics,
            curves,
            blocks: block_counts(tally).filter(|_| requirements.lp_blocks),
            median_run: median_run + 1,
            worst_run: worst_run + 1,
            run_values: Arc::new(run_values),
        };
        (results, regrets)
    }

    fn curve_of_average_reward(&self, tally: &Tally, check: &RewardCheck) -> Curve {
        let pairs = tally
            .curve(Metric::AverageReward)
            .zip(tally.curve(Metric::Regret));
        let points = pairs.zip(self.checkpoints.iter());
        self.curve(
            Metric::AverageReward,
            points
                .map(|((average, regret), &period)| Some(check.checked(average?, regret?, period))),
        )
    }

    fn curve(&self, metric: Metric, values: impl Iterator<Item = Option<Estimate>>) -> Curve {
        let is_known = self.case.can_measure(metric);
        Curve {
            checkpoints: Arc::clone(&self.checkpoints),
            tick: self.timeline.tick().cloned(),
            values: values.map(|value| value.filter(|_| is_known)).collect(),
        }
    }

    /// The error for a policy that failed in the middle of a run.
    fn blame(
        &self,
        policy: &DeclaredPolicy,
        instance: &Instance,
        failure: RunError,
    ) -> Box<Diagnostic> {
        let (code, help) = match failure.error {
            PolicyError::Chance { value, .. } if !value.is_nan() => {
                (Code::BadScore, "keep it in range, as in `min(1, 10 / t)`")
            }
            PolicyError::Value {
                fault: Some(Fault::Draw(..)),
                ..
            } => (
                Code::BadScore,
                "keep the parameters in range with `min`, `max` or `if`",
            ),
            PolicyError::Value { value, .. } if !value.is_nan() => (
                Code::BadScore,
                "look for `ln` of 0 or a division by 0, and guard it with `max` or `if`",
            ),
            PolicyError::Value { .. } | PolicyError::Chance { .. } => (
                Code::BadScore,
                "guard that step with `max` or `if`, as in `sqrt(max(0, x))` or `if(cost > 0, mean / cost, infinity)`",
            ),
            PolicyError::Schedule(_) => (Code::BadSchedule, BadTerm::HELP),
            PolicyError::NoSuchArm(_) => (Code::BadScore, "number the arms from 0"),
        };
        let arms = &instance.arms;
        let message = format!(
            "in period {} of run {}, {}{}",
            grouped(failure.period),
            grouped(failure.run),
            failure
                .error
                .describe(|arm| format!("`{}`", arms[arm].name)),
            self.scenario.when(self.case)
        );
        Box::new(Diagnostic::new(code, policy.span, message, help).labelled("here"))
    }
}

fn block_counts(tally: &Tally) -> Option<BlockCounts> {
    Some(BlockCounts {
        sampling: tally.blocks(BlockKind::Sampling)?,
        optimal: tally.blocks(BlockKind::Optimal)?,
        non_optimal: tally.blocks(BlockKind::NonOptimal)?,
    })
}
