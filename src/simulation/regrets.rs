//! Each run's regret at the horizon, for the things that a mean does not tell.

use super::Estimate;
use super::estimate::{Moments, Weight};

#[derive(Clone, Copy, Debug, Default)]
pub struct WeightedRegret {
    pub regret: f64,
    pub weight: f64,
}

/// The plain runs stand first, and then the side runs. Both are in order, which pairs them across
/// policies.
pub struct Regrets {
    runs: Vec<WeightedRegret>,
    plain_runs: usize,
}

impl Regrets {
    pub(super) fn new(plain_runs: u64, side_runs: u64) -> Self {
        Self {
            runs: vec![WeightedRegret::default(); (plain_runs + side_runs) as usize],
            plain_runs: plain_runs as usize,
        }
    }

    /// For a job that has no side runs.
    pub(super) fn of_plain_runs(regrets: impl Iterator<Item = f64>) -> Self {
        let unweighted = |regret| WeightedRegret {
            regret,
            weight: 1.0,
        };
        let runs: Vec<WeightedRegret> = regrets.map(unweighted).collect();
        Self {
            plain_runs: runs.len(),
            runs,
        }
    }

    pub(super) fn plain_and_side_mut(&mut self) -> (&mut [WeightedRegret], &mut [WeightedRegret]) {
        self.runs.split_at_mut(self.plain_runs)
    }

    /// Leaves the plain runs, each with the weight 1.
    pub(super) fn forget_side_runs(&mut self) {
        self.runs.truncate(self.plain_runs);
        for run in &mut self.runs {
            run.weight = 1.0;
        }
    }

    pub(super) fn all(&self) -> &[WeightedRegret] {
        &self.runs
    }

    pub(super) fn plain(&self) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.runs[..self.plain_runs].iter().map(|run| run.regret)
    }

    /// The plain runs' regret at a percentile, by nearest rank, and the first run that has it.
    pub fn percentile(&self, percent: usize) -> (f64, u64) {
        let regret = self.at_rank((self.plain_runs * percent).div_ceil(100).max(1));
        let run = self.plain().position(|other| other == regret).unwrap_or(0);
        (regret, run as u64)
    }

    /// The plain runs' regret of this rank, from 1 for the lowest. It bisects on the value,
    /// because a sorted copy would take more memory.
    pub(super) fn at_rank(&self, rank: usize) -> f64 {
        let mut low = self.plain().fold(f64::INFINITY, f64::min);
        let mut high = self.plain().fold(f64::NEG_INFINITY, f64::max);
        while low < high {
            let middle = low.midpoint(high).min(high.next_down());
            let mut count_up_to = 0;
            let mut next_below = low;
            let mut next_above = high;
            for regret in self.plain() {
                // These are selections and not branches, which the processor could not predict.
                let is_below = regret <= middle;
                count_up_to += usize::from(is_below);
                next_below = if is_below && regret > next_below {
                    regret
                } else {
                    next_below
                };
                next_above = if !is_below && regret < next_above {
                    regret
                } else {
                    next_above
                };
            }
            if count_up_to >= rank {
                high = next_below;
            } else {
                low = next_above;
            }
        }
        // Adding zero turns −0 into 0.
        low + 0.0
    }

    /// By how much the mean of this regret exceeds `other`'s. The runs are compared in pairs, so
    /// the luck that the two policies share cancels out of the standard error.
    pub fn paired_excess_over(&self, other: &Self) -> Option<Estimate> {
        let mine = Influences::of(self);
        let theirs = Influences::of(other);
        let pairs = self.runs.len().max(other.runs.len());
        let excess = mine.mean - theirs.mean;
        let mut differences = Moments::default();
        for run in 0..pairs {
            let influence = mine.of_run(run) - theirs.of_run(run);
            differences.add(Some(excess + pairs as f64 * influence), Weight::PLAIN);
        }
        differences.mean()
    }
}

/// How much each run moves a weighted mean.
struct Influences<'a> {
    runs: &'a [WeightedRegret],
    total_weight: f64,
    mean: f64,
}

impl<'a> Influences<'a> {
    fn of(regrets: &'a Regrets) -> Self {
        let runs = regrets.all();
        let total_weight: f64 = runs.iter().map(|run| run.weight).sum();
        let sum: f64 = runs.iter().map(|run| run.weight * run.regret).sum();
        Self {
            runs,
            total_weight,
            mean: sum / total_weight,
        }
    }

    fn of_run(&self, run: usize) -> f64 {
        match self.runs.get(run) {
            Some(run) => run.weight * (run.regret - self.mean) / self.total_weight,
            None => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::Stream;

    fn plain(regrets: &[f64]) -> Regrets {
        Regrets::of_plain_runs(regrets.iter().copied())
    }

    #[test]
    fn percentiles_are_those_of_the_sorted_runs() {
        let mut stream = Stream::seed_from_u64(1);
        for runs in 1..120 {
            let coarse_regret = |_| f64::from(stream.random_range(-20..20)) / 3.0;
            let regrets: Vec<f64> = (0..runs).map(coarse_regret).collect();
            let mut sorted = regrets.clone();
            sorted.sort_by(f64::total_cmp);
            for percent in [50, 95, 100] {
                let rank = (runs as f64 * percent as f64 / 100.0).ceil() as usize;
                let (regret, run) = plain(&regrets).percentile(percent);
                assert_eq!(regret, sorted[rank - 1]);
                assert_eq!(regrets[run as usize], regret);
            }
        }
    }

    #[test]
    fn the_paired_excess_is_the_mean_of_the_differences() {
        let excess = plain(&[11.0, 52.0, 96.0])
            .paired_excess_over(&plain(&[10.0, 50.0, 90.0]))
            .unwrap();
        // The differences 1, 2 and 6 have the mean 3 and the variance 7.
        assert!((excess.mean - 3.0).abs() < 1e-12);
        assert!((excess.se.unwrap() - (7.0f64 / 3.0).sqrt()).abs() < 1e-12);
    }

    #[test]
    fn a_few_stuck_runs_make_an_interval_shaky() {
        let is_shaky = |stuck: usize| {
            let regret = |run| {
                if run < stuck {
                    5_000.0
                } else {
                    (run % 7) as f64
                }
            };
            let regrets: Vec<f64> = (0..1_000).map(regret).collect();
            let excess = plain(&regrets).paired_excess_over(&plain(&[0.0; 1_000]));
            excess.unwrap().shaky
        };
        assert_eq!([0, 3, 200].map(is_shaky), [false, true, false]);
    }
}
