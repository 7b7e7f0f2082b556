//! Times small trials of each policy beside the real simulation, to forecast how long that takes.

use std::sync::Arc;
use std::time::Instant;

use super::forecast::{Forecast, Workload, time_of_one_run};
use crate::experiment::{Pace, simulate};
use crate::interpret::{Case, DeclaredPolicy, Scenario};
use crate::model::{Budget, Fraction, Instance};
use crate::simulation::Progress;

/// A sweep with more cases than this is cut into groups, and one case stands for each group.
const MOST_TIMED_CASES: usize = 8;
/// The longest trials of all the policies should add up to about this many seconds.
const TIME_FOR_LONGEST_TRIALS: f64 = 0.06;
/// A trial is repeated and its best time kept, since the real work may interrupt it.
const REPEATS: usize = 3;
/// A trial of this many seconds is not repeated, since the command cannot end in the middle of one.
const TOO_LONG_TO_REPEAT: f64 = 0.2;

/// Forecasts the time of `scenario`. It gives up if a policy fails, or once `is_finished` says that
/// the real work has ended.
pub fn forecast(
    scenario: &Scenario,
    pace: Pace,
    is_finished: impl Fn() -> bool,
) -> Option<Forecast> {
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .ok()?;
    let groups = scenario
        .cases
        .chunks(scenario.cases.len().div_ceil(MOST_TIMED_CASES));
    let timed_policies = groups.len() * scenario.cases[0].policies.len();
    let long_enough = (TIME_FOR_LONGEST_TRIALS / timed_policies as f64).clamp(0.001, 0.01);

    let mut forecast = Forecast::default();
    for group in groups {
        let case = group.iter().max_by_key(|case| periods(case))?;
        let group_periods: u128 = group.iter().map(periods).sum();
        let full = Workload {
            horizon: usual_periods(case),
            runs: case.runs,
        };
        let equivalent_runs = group_periods as f64 / full.horizon as f64;
        for policy in &case.policies {
            let seconds = time_of_one_run(full, long_enough, |workload| {
                if is_finished() {
                    return None;
                }
                let trial = trial_scenario(case, policy, workload)?;
                one_thread.install(|| best_time(&trial, pace))
            })?;
            forecast.add_runs(equivalent_runs, seconds);
        }
    }
    Some(forecast)
}

/// The periods that each policy of `case` plays, over all its runs.
fn periods(case: &Case) -> u128 {
    u128::from(usual_periods(case)) * u128::from(case.runs)
}

fn usual_periods(case: &Case) -> u64 {
    case.horizon
        .unwrap_or_else(|| case.timeline(None).usual_periods())
}

/// The instance with as much of its opening money as `periods` are due, so that a trial is a run in
/// small. It keeps enough to pull every arm.
fn trial_instance(case: &Case, periods: u64) -> Option<Arc<Instance>> {
    let instance = &case.instance;
    let prices = &instance.prices;
    let whole = prices.budget().opening();
    if whole.is_zero() {
        return Some(Arc::clone(instance));
    }
    let due = whole * Fraction::from(periods) / Fraction::from(usual_periods(case));
    let highest_cap = prices.cap(prices.arms().next_back()?);
    let opening = (due / highest_cap).ceil() * highest_cap;
    let budget = match case.horizon {
        Some(_) => Budget::Paced {
            income: prices.budget().income().clone(),
            opening,
            horizon: periods,
        },
        None => Budget::UntilGone { total: opening },
    };
    let declared = prices
        .as_declared()
        .iter()
        .filter(|&&arm| prices.idle() != Some(arm));
    let arms = declared.map(|&arm| instance.arms[arm].clone()).collect();
    Instance::new(&budget, arms, instance.feedback)
        .ok()
        .map(Arc::new)
}

fn trial_scenario(case: &Case, policy: &DeclaredPolicy, workload: Workload) -> Option<Scenario> {
    let case = Case {
        policies: vec![policy.clone()],
        horizon: case.horizon.map(|_| workload.horizon),
        runs: workload.runs,
        ..case.with_instance(trial_instance(case, workload.horizon)?)
    };
    Some(Scenario {
        title: None,
        swept: Vec::new(),
        cases: vec![case],
        outputs: Vec::new(),
    })
}

fn best_time(trial: &Scenario, pace: Pace) -> Option<f64> {
    let mut best = f64::INFINITY;
    for _ in 0..REPEATS {
        let start = Instant::now();
        simulate(trial, pace, &Progress::default()).ok()?;
        best = best.min(start.elapsed().as_secs_f64());
        if best > TOO_LONG_TO_REPEAT {
            break;
        }
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interpret::{NoLogs, Overrides, analyse};

    fn budget_of_trial(budget: &str, periods: u64) -> Budget {
        let text = format!("budget {budget}\narm a cost uniform(0, 4) reward constant(1)");
        let analysis = analyse(&text, &Overrides::default(), &mut NoLogs);
        let instance = trial_instance(&analysis.scenario.unwrap().cases[0], periods);
        instance.unwrap().prices.budget().clone()
    }

    #[test]
    fn a_trial_has_its_share_of_the_money_and_can_pull_every_arm() {
        let paced = budget_of_trial("1 opening 3e9\nhorizon 1e9", 100);
        assert_eq!(paced.rate(), Some(4.into()));
        for (periods, total) in [(100, 200), (1, 4)] {
            let total = total.into();
            let until_gone = budget_of_trial("1e9 in total", periods);
            assert_eq!(until_gone, Budget::UntilGone { total });
        }
    }
}
