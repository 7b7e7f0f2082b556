//! Reads the metrics off a run, by comparing its history and its ledger with the true solution.

use super::Metric;
use super::ledger::Ledger;
use crate::model::lp::BilledLp;
use crate::model::{
    ArmId, Bases, Basis, Instance, PerArm, Regime, Solution, Units, to_float, units_as_float,
};
use crate::policy::{Samples, View};

/// All that can be measured of a run at one moment.
#[derive(Clone, Copy)]
pub struct Snapshot<'a> {
    pub view: View<'a>,
    pub ledger: &'a Ledger,
    /// Every reward that has been drawn, of which the policy may not have seen the last.
    pub drawn: &'a Samples,
}

pub struct Gauge<'a> {
    solution: &'a Solution,
    reduced_costs: PerArm<f64>,
    /// λ, as the reward that one unit of money buys.
    price_of_unit: f64,
}

impl<'a> Gauge<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        let solution = instance.solution();
        Self {
            solution,
            reduced_costs: solution.reduced_costs.map(to_float),
            price_of_unit: to_float(&(&solution.price * instance.prices.unit())),
        }
    }

    #[inline]
    pub fn is_optimal(&self, basis: Basis) -> bool {
        self.solution.bases.contains(basis)
    }

    /// The metric's value now, if it has one. For a summed metric this is the quantity whose
    /// averages are to be summed.
    pub fn read(&self, metric: Metric, snapshot: Snapshot) -> Option<f64> {
        let Snapshot {
            view,
            ledger,
            drawn,
        } = snapshot;
        let View {
            problem, history, ..
        } = view;
        let periods = history.periods as f64;
        let value = match metric {
            // A sum over the periods means nothing where the stops count money.
            Metric::SummedAverageRegret if problem.regime == Regime::UntilGone => return None,
            Metric::Regret | Metric::SummedAverageRegret => self.regret(view, ledger.balance()),
            Metric::PricedRegret => self.regret(view, ledger.balance().max(0)),
            Metric::AverageReward => drawn.sums.values().iter().sum::<f64>() / periods,
            Metric::AverageCost => average_cost(view, ledger),
            Metric::Balance => problem.money(ledger.balance()),
            Metric::Overspent => f64::from(ledger.lowest_balance() < 0),
            Metric::LowestBalance => problem.money(ledger.lowest_balance()),
            Metric::FoundOptimum => self.found_optimum(view)?,
            Metric::Idle => problem
                .prices
                .idle()
                .map_or(0.0, |idle| history.pulls[idle] / periods),
            Metric::Periods => periods,
            Metric::OptimalPulls => self.optimal_pulls(view)?,
        };
        Some(value)
    }

    /// Regret is the loss on wrong arms plus the worth of unspent money. Its definition, as the
    /// difference of two large totals, would lose its digits on long runs.
    fn regret(&self, view: View, balance: Units) -> f64 {
        sum_over_pulls(view, &self.reduced_costs) + self.price_of_unit * unspent(view, balance)
    }

    /// The share of the pulls that went to arms of any optimal basis, once there has been a pull.
    /// An idle period is no pull.
    fn optimal_pulls(&self, view: View) -> Option<f64> {
        let idle = view.problem.prices.idle();
        let pulls_of = |arm: ArmId| {
            if Some(arm) == idle {
                0.0
            } else {
                view.history.pulls[arm]
            }
        };
        let optimal_arms = self.solution.bases.arms_in_use();
        let optimal: f64 = optimal_arms.iter().copied().map(pulls_of).sum();
        let all: f64 = view.problem.arms().map(pulls_of).sum();
        (all > 0.0).then(|| optimal / all)
    }

    /// Of the bases that are optimal for the sample means, the share that is truly optimal. It has
    /// no value while an arm that has not been seen could still be in the optimum.
    fn found_optimum(&self, view: View) -> Option<f64> {
        let means = view
            .problem
            .arms()
            .map(|arm| mean_at_best(view, arm))
            .collect::<Option<_>>()?;
        let found = optimal_bases(view, &means, self.solution.basis());
        if found
            .arms()
            .iter()
            .any(|&arm| view.history.rewards.seen[arm] == 0.0)
        {
            return None;
        }
        Some(found.count_shared_with(&self.solution.bases) as f64 / found.count() as f64)
    }
}

/// The money in units that is lying idle, or if negative has been spent ahead of its time.
fn unspent(view: View, balance: Units) -> f64 {
    let problem = view.problem;
    let balance = units_as_float(balance);
    match problem.regime {
        Regime::Steady => balance,
        Regime::Paced => {
            let share_to_come = view.periods_left() as f64 / problem.most_periods() as f64;
            balance - share_to_come * units_as_float(problem.prices.opening())
        }
        // What is left of a total is lost only once the run has ended.
        Regime::UntilGone if view.affords(ArmId::CHEAPEST) => 0.0,
        Regime::UntilGone => balance,
    }
}

fn average_cost(view: View, ledger: &Ledger) -> f64 {
    let problem = view.problem;
    let periods = view.history.periods;
    let spent = if problem.is_steady() {
        sum_over_pulls(view, &problem.caps)
    } else {
        let income = Units::from(problem.prices.income()) * Units::from(periods);
        problem.money(problem.prices.opening() + income - ledger.balance())
    };
    let cost = spent / periods as f64;
    // Rounding must never show a budget as broken when it was kept.
    if unspent(view, ledger.balance()) >= 0.0 {
        cost.min(problem.budget)
    } else {
        cost
    }
}

/// The bases that are optimal for these means and the mean bills so far.
fn optimal_bases(view: View, means: &PerArm<f64>, guess: Basis) -> Bases {
    let problem = view.problem;
    let mut bases = Bases::default();
    if problem.is_steady() {
        let optimum = problem.lp.solve(means, guess);
        problem.lp.ties(means, &optimum, &mut bases);
        return bases;
    }
    let rebates = &view.history.rebates;
    let mut lp = BilledLp::new(&problem.prices);
    for (arm, rebate) in lp.rebates.iter_mut() {
        // An arm that has had no bill may be free.
        let is_unseen = rebates.seen[arm] == 0.0;
        *rebate = if is_unseen { 1.0 } else { rebates.means[arm] };
    }
    let optimum = lp.solve(means, problem.arms(), guess);
    lp.ties(&optimum, &mut bases);
    bases
}

/// The arm's sample mean. An arm that has not been seen gets the top of its range, if it has one.
fn mean_at_best(view: View, arm: ArmId) -> Option<f64> {
    let prices = &view.problem.prices;
    let can_never_be_afforded =
        view.problem.is_steady() && prices.savers().is_empty() && prices.dear().contains(arm);
    if can_never_be_afforded {
        return Some(f64::NEG_INFINITY);
    }
    if view.history.rewards.seen[arm] > 0.0 {
        return Some(view.history.rewards.means[arm]);
    }
    let top = view.problem.families[arm].support().high;
    top.is_finite().then_some(top)
}

/// The sum of each arm's value times its pulls.
fn sum_over_pulls(view: View, values: &PerArm<f64>) -> f64 {
    let pairs = values.values().iter().zip(view.history.pulls.values());
    pairs.map(|(value, pulls)| value * pulls).sum()
}
