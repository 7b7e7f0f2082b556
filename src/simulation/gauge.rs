//! Reads the metrics off a run, by comparing its history and its ledger with the true solution.

use super::Metric;
use super::ledger::Ledger;
use crate::model::{ArmId, Bases, Basis, Instance, PerArm, Solution, Units, to_float};
use crate::policy::View;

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
    pub fn read(&self, metric: Metric, view: View, ledger: &Ledger) -> Option<f64> {
        let View {
            problem, history, ..
        } = view;
        let periods = history.periods as f64;
        let value = match metric {
            Metric::Regret | Metric::SummedAverageRegret => self.regret(view, ledger.balance()),
            Metric::PricedRegret => self.regret(view, ledger.balance().max(0)),
            Metric::AverageReward => history.sums.values().iter().sum::<f64>() / periods,
            Metric::AverageCost => {
                let cost = sum_over_pulls(view, &problem.costs) / periods;
                // Rounding must never show a budget as broken when it was kept.
                if ledger.balance() >= 0 {
                    cost.min(problem.budget)
                } else {
                    cost
                }
            }
            Metric::Balance => problem.money(ledger.balance()),
            Metric::Overspent => f64::from(ledger.lowest_balance() < 0),
            Metric::LowestBalance => problem.money(ledger.lowest_balance()),
            Metric::FoundOptimum => self.found_optimum(view)?,
            Metric::OptimalPulls => self.optimal_pulls(view)?,
        };
        Some(value)
    }

    /// Regret is the loss on wrong arms plus the worth of unspent money. Its definition, as the
    /// difference of two large totals, would lose its digits on long runs.
    fn regret(&self, view: View, balance: Units) -> f64 {
        sum_over_pulls(view, &self.reduced_costs) + self.price_of_unit * balance as f64
    }

    /// The share of the pulls that went to arms of any optimal basis, once there has been a pull.
    fn optimal_pulls(&self, view: View) -> Option<f64> {
        let pulls = &view.history.pulls;
        let optimal_arms = self.solution.bases.arms_in_use();
        let optimal: f64 = optimal_arms.iter().map(|&arm| pulls[arm]).sum();
        let all: f64 = pulls.values().iter().sum();
        (all > 0.0).then(|| optimal / all)
    }

    /// Of the bases that are optimal for the sample means, the share that is truly optimal. It has
    /// no value while an arm that has not been seen could still be in the optimum.
    fn found_optimum(&self, view: View) -> Option<f64> {
        let lp = &view.problem.lp;
        let means = view
            .problem
            .arms()
            .map(|arm| mean_at_best(view, arm))
            .collect::<Option<_>>()?;
        let optimum = lp.solve(&means, self.solution.basis());
        let mut found = Bases::default();
        lp.ties(&means, &optimum, &mut found);
        if found
            .arms()
            .iter()
            .any(|&arm| view.history.seen[arm] == 0.0)
        {
            return None;
        }
        Some(found.count_shared_with(&self.solution.bases) as f64 / found.count() as f64)
    }
}

/// The arm's sample mean. An arm that has not been seen gets the top of its range, if it has one.
fn mean_at_best(view: View, arm: ArmId) -> Option<f64> {
    let prices = &view.problem.prices;
    let can_never_be_afforded = prices.savers().is_empty() && prices.dear().contains(arm);
    if can_never_be_afforded {
        return Some(f64::NEG_INFINITY);
    }
    if view.history.seen[arm] > 0.0 {
        return Some(view.history.means[arm]);
    }
    let top = view.problem.families[arm].support().high;
    top.is_finite().then_some(top)
}

/// The sum of each arm's value times its pulls.
fn sum_over_pulls(view: View, values: &PerArm<f64>) -> f64 {
    let pairs = values.values().iter().zip(view.history.pulls.values());
    pairs.map(|(value, pulls)| value * pulls).sum()
}
