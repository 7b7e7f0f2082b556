//! The optimum on average over the runs, where each run draws an instance of its own.

use super::tally::add_by_arm;
use crate::model::{Instance, Regime, to_float};

#[derive(Clone, Debug, Default)]
pub struct PooledSolution {
    runs: u64,
    /// The mean of z*.
    pub optimum: f64,
    /// The mean of λ.
    pub price: f64,
    /// The mean rate, or 0 if the budget has none.
    pub rate: f64,
    /// The mean of what the optimum earns until the money is gone, or 0 if runs have a horizon.
    pub total_reward: f64,
    /// The sum of each arm's x*, as declared. It ends with `idle` if that has joined any run.
    total_shares: Vec<f64>,
    pub has_negative_mean: bool,
    /// Whether several bases are optimal in any run.
    pub has_ties: bool,
}

impl PooledSolution {
    pub(super) fn of(instance: &Instance) -> Self {
        let prices = &instance.prices;
        let solution = instance.solution();
        let optimum = to_float(&solution.optimum);
        let mut shares = vec![0.0; prices.arms().len()];
        for arm in solution.basis().arms() {
            shares[prices.declared_id(arm).0] = to_float(&solution.share(arm));
        }
        Self {
            runs: 1,
            optimum,
            price: to_float(&solution.price),
            rate: prices.budget().rate().as_ref().map_or(0.0, to_float),
            total_reward: match prices.regime() {
                Regime::UntilGone => optimum * to_float(prices.budget().opening()),
                Regime::Steady | Regime::Paced => 0.0,
            },
            total_shares: shares,
            has_negative_mean: solution.has_negative_mean(),
            has_ties: solution.bases.count() > 1,
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.runs += other.runs;
        let weight = other.runs as f64 / self.runs.max(1) as f64;
        // In this form, a value that is the same in every run stays exactly what it is.
        let move_towards = |mean: &mut f64, other: f64| *mean += weight * (other - *mean);
        move_towards(&mut self.optimum, other.optimum);
        move_towards(&mut self.price, other.price);
        move_towards(&mut self.rate, other.rate);
        move_towards(&mut self.total_reward, other.total_reward);
        add_by_arm(&mut self.total_shares, &other.total_shares, 1.0);
        self.has_negative_mean |= other.has_negative_mean;
        self.has_ties |= other.has_ties;
    }

    /// The mean of each arm's x*, as declared, and then that of `idle` if it has joined any run.
    pub fn shares(&self) -> impl ExactSizeIterator<Item = f64> {
        let runs = self.runs as f64;
        self.total_shares.iter().map(move |total| total / runs)
    }
}
