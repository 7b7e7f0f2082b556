//! From a checked scenario to its results: every policy in every case, and then the single runs
//! that the reports follow.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::budgets::Budgets;
use super::case::CaseResults;
use super::contest::Leaders;
use super::curve::PolicyCurve;
use super::drawn::DrawnValues;
use super::policy::PolicyResults;
use super::results::{ReportResults, Results};
use super::simulator::{CaseSimulator, Simulated};
use super::trace::TracedRun;
use crate::catalogue::{CurvePlot, Report};
use crate::interpret::{Case, Checkpoints, Scenario};
use crate::policy::Pace;
use crate::simulation::{MANY_POINTS, MANY_RUNS, Metric, Progress, StopSignal};

/// The solution of every case, with nothing simulated. It fails only on an invalid draw.
pub fn solve(scenario: &Scenario, stop: &StopSignal) -> Simulated<Results> {
    let mut cases = Vec::with_capacity(scenario.cases.len());
    for case in &scenario.cases {
        let mut solved = CaseResults::solved(&scenario.swept, case);
        if let Some(draws) = &case.draws {
            let simulator = CaseSimulator::new(scenario, case, Pace::Leaping, stop);
            solved.pool(case, simulator.pool(&*draws.drawer)?);
        }
        cases.push(solved);
    }
    let reports = vec![ReportResults::Solution];
    Ok(Results::new(scenario.title.clone(), cases, reports))
}

/// What [`Progress`] will reach.
pub fn total_work(scenario: &Scenario) -> u64 {
    scenario
        .cases
        .iter()
        .map(|case| case.policies.len() as u64 * case.runs * Progress::PER_RUN)
        .fold(0, u64::saturating_add)
}

/// If policies fail in the middle of a run, the error is that of the first case and policy.
pub fn simulate(scenario: &Scenario, pace: Pace, progress: &Progress) -> Simulated<Results> {
    let experiment = Experiment {
        scenario,
        pace,
        stop: &progress.stop,
        has_heavy_case: scenario.cases.iter().any(is_heavy),
    };
    let cases = experiment.for_each(&scenario.cases, |_, case| {
        experiment.simulate_case(case, progress)
    })?;
    let mut reports = Vec::new();
    for statement in 0..scenario.cases[0].reports.len() {
        reports.push(experiment.report_results(statement, &cases)?);
    }
    Ok(Results::new(scenario.title.clone(), cases, reports))
}

/// Whether each policy of the case takes so much memory that it must be played alone.
fn is_heavy(case: &Case) -> bool {
    let checkpoints = case.checkpoints.as_ref().map_or(0, Checkpoints::count);
    // A plot of one run records a curve too, even if no mean does.
    let points = checkpoints * case.recorded_metrics().len().max(1);
    points > MANY_POINTS || case.runs > MANY_RUNS
}

struct Experiment<'a> {
    scenario: &'a Scenario,
    pace: Pace,
    stop: &'a StopSignal,
    has_heavy_case: bool,
}

impl Experiment<'_> {
    /// Applies `work` to each item and its position, on all the cores if memory allows. The error
    /// is that of the first item to have one, whichever thread finishes first.
    fn for_each<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(usize, &T) -> Simulated<R> + Sync,
    ) -> Simulated<Vec<R>> {
        let work = |(position, item)| {
            self.stop.obey();
            work(position, item)
        };
        if self.has_heavy_case {
            return items.iter().enumerate().map(work).collect();
        }
        let outcomes: Vec<Simulated<R>> = items.par_iter().enumerate().map(work).collect();
        outcomes.into_iter().collect()
    }

    fn simulate_case(&self, case: &Case, progress: &Progress) -> Simulated<CaseResults> {
        let simulator = CaseSimulator::new(self.scenario, case, self.pace, self.stop);
        let curves = case.recorded_metrics();
        let leaders = Mutex::new(Leaders::new(case.runs));
        let enter = |position, mut results: PolicyResults, regrets| {
            // A summed metric is recorded even if only its last value is wanted.
            results
                .curves
                .retain(|(metric, _)| case.shows_mean_curve(*metric));
            let mut leaders = leaders.lock().expect("entering a policy never panics");
            leaders.enter(position, &results, regrets);
            results
        };
        let mut solved = CaseResults::solved(&self.scenario.swept, case);
        let mut policies = Vec::new();
        if let Some(draws) = &case.draws {
            let take =
                |position, results, regrets| policies.push(enter(position, results, regrets));
            let pooled = simulator.measure_drawn(&*draws.drawer, &curves, progress, take)?;
            solved.pool(case, pooled);
        } else {
            policies = self.for_each(&case.policies, |position, policy| {
                let (results, regrets) = simulator.measure(policy, &curves, progress)?;
                Ok(enter(position, results, regrets))
            })?;
        }
        let leaders = leaders
            .into_inner()
            .expect("entering a policy never panics");
        Ok(solved.with_policies(policies, leaders.contest()))
    }

    /// Gathers what one `report` statement needs. It asks for the same kind of report in every
    /// case, but a sweep may change the policy or the run that it follows.
    fn report_results(&self, statement: usize, cases: &[CaseResults]) -> Simulated<ReportResults> {
        Ok(match self.scenario.cases[0].reports[statement] {
            Report::Solution => ReportResults::Solution,
            Report::Comparison(ref metrics) => ReportResults::Comparison(metrics.clone()),
            Report::EachRun(ref metrics) => ReportResults::EachRun {
                metrics: metrics.clone(),
                drawn: self.for_each(&self.scenario.cases, |_, case| {
                    DrawnValues::of(case, self.stop)
                })?,
                file: self.scenario.file_of_report(statement),
            },
            Report::Budgets => {
                let instances = self.scenario.cases.iter().map(|case| &*case.instance);
                ReportResults::Budgets(instances.map(Budgets::of).collect())
            }
            Report::Table(metric) => ReportResults::Table(metric),
            Report::Allocation => ReportResults::Allocation,
            Report::Blocks => ReportResults::Blocks,
            Report::Growth(metric) => ReportResults::Growth {
                metric,
                curves: mean_curves(cases, metric),
            },
            Report::Trace { .. } => ReportResults::Traces(self.traces(statement, cases)?),
            Report::Curve(plot, ref axes) => ReportResults::CurvePlot {
                metric: plot.metric,
                run: plot.run,
                axes: axes.clone(),
                curves: match plot.run {
                    None => mean_curves(cases, plot.metric),
                    Some(_) => self.single_run_curves(statement, cases)?,
                },
            },
            Report::Against {
                subject,
                sweep,
                ref axes,
            } => ReportResults::SweepPlot {
                subject,
                sweep,
                axes: axes.clone(),
            },
            Report::Frontier(ref axes) => ReportResults::FrontierPlot(axes.clone()),
        })
    }

    fn traces(&self, statement: usize, cases: &[CaseResults]) -> Simulated<Vec<TracedRun>> {
        self.for_each(&self.scenario.cases, |position, case| {
            let Report::Trace {
                policy,
                periods,
                run,
            } = case.reports[statement]
            else {
                unreachable!("a statement asks for the same kind of report in every case");
            };
            let simulator = CaseSimulator::new(self.scenario, case, self.pace, self.stop);
            let run = cases[position].policies[policy].chosen_run(run);
            let set_up = simulator.set_up(run)?;
            let (rows, ending) = simulator.trace(policy, run, &set_up, periods)?;
            let prices = &set_up.instance.prices;
            let own_case = case.draws.is_some().then(|| {
                let of_run = case.with_instance(Arc::clone(&set_up.instance));
                Box::new(CaseResults::solved(&self.scenario.swept, &of_run))
            });
            Ok(TracedRun {
                case: position,
                own_case,
                policy,
                run,
                rows,
                ending,
                unit: prices.unit().clone(),
                income: prices.income().into(),
                opening: prices.opening(),
            })
        })
    }

    fn single_run_curves(
        &self,
        statement: usize,
        cases: &[CaseResults],
    ) -> Simulated<Vec<PolicyCurve>> {
        let curves_by_case = self.for_each(&self.scenario.cases, |case_position, case| {
            let Report::Curve(
                CurvePlot {
                    metric,
                    run: Some(choice),
                },
                _,
            ) = case.reports[statement]
            else {
                unreachable!("a statement asks for the same kind of report in every case");
            };
            let simulator = CaseSimulator::new(self.scenario, case, self.pace, self.stop);
            self.for_each(&cases[case_position].policies, |position, measured| {
                let run = measured.chosen_run(choice);
                Ok(PolicyCurve {
                    case: case_position,
                    policy: position,
                    run: Some(run),
                    curve: simulator.replay(position, run, metric)?,
                })
            })
        })?;
        Ok(curves_by_case.into_iter().flatten().collect())
    }
}

fn mean_curves(cases: &[CaseResults], metric: Metric) -> Vec<PolicyCurve> {
    let mut curves = Vec::new();
    for (case_position, case) in cases.iter().enumerate() {
        for (position, policy) in case.policies.iter().enumerate() {
            let curve = policy.curve(metric).expect("reported curves are recorded");
            curves.push(PolicyCurve {
                case: case_position,
                policy: position,
                run: None,
                curve: curve.clone(),
            });
        }
    }
    curves
}
