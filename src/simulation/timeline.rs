//! The *stops*, at which a run is measured. No leap crosses one.
//!
//! They are the user's checkpoints together with a default grid. The grid is always there, so that
//! a sum over the periods means the same whichever checkpoints are chosen.
//!
//! A stop's *position* counts periods. Until the money is gone, runs differ in length, so there it
//! counts the money spent, in *ticks*. Where each run draws its own total, a tick is a share of it.

use std::collections::BTreeSet;

use crate::model::{ArmId, Fraction, Instance, Prices, to_float, units_as_float};

/// The default grid has this many equal steps, and these tenths of each power of ten.
const LINEAR_STEPS: u64 = 25;
const TENTHS_OF_POWERS: [u64; 6] = [10, 15, 20, 30, 50, 70];

/// A tick is the power of ten that gives a total this many digits.
const DIGITS_OF_TOTAL: isize = 12;

/// A drawn total has this many ticks, and its grid starts at a thousandth of them.
const TICKS_IN_DRAWN_TOTAL: u64 = 1_000_000_000;

#[derive(Debug)]
pub struct Timeline {
    /// They rise. The last is the end of the run.
    stops: Vec<Stop>,
    tick: Option<Fraction>,
    /// Whether the tick is a share of each run's total, and no amount.
    counts_shares: bool,
    usual_periods: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Stop {
    pub position: u64,
    /// Curves have a point here.
    is_checkpoint: bool,
    is_on_grid: bool,
}

impl Timeline {
    /// Without checkpoints, curves use the default grid. Checkpoints past the horizon are dropped.
    pub fn new(horizon: u64, checkpoints: Option<&[u64]>) -> Self {
        Self {
            stops: stops(1, horizon, checkpoints),
            tick: None,
            counts_shares: false,
            usual_periods: horizon,
        }
    }

    /// For an instance whose total is spent until it is gone. The checkpoints are amounts spent.
    pub fn until_gone(instance: &Instance, checkpoints: Option<&[Fraction]>) -> Self {
        let prices = &instance.prices;
        let total = prices.budget().opening();
        let digits = libm::log10(to_float(total)).floor() as isize + 1;
        let tick = Fraction::from(10).pow(digits - DIGITS_OF_TOTAL);
        // A grid below the lowest cap would be passed within the first few pulls.
        let grid = [prices.cap(ArmId::CHEAPEST), total];
        Self::in_ticks(instance, tick, grid, checkpoints)
    }

    /// The same where each run has a total of its own. The checkpoints are shares of that total,
    /// and `instance` is that of any run.
    pub fn in_shares(instance: &Instance, checkpoints: Option<&[Fraction]>) -> Self {
        let tick = Fraction::ONE / Fraction::from(TICKS_IN_DRAWN_TOTAL);
        let first = Fraction::ONE / Fraction::from(1_000);
        Self {
            counts_shares: true,
            ..Self::in_ticks(instance, tick, [&first, &Fraction::ONE], checkpoints)
        }
    }

    fn in_ticks(
        instance: &Instance,
        tick: Fraction,
        [first, end]: [&Fraction; 2],
        checkpoints: Option<&[Fraction]>,
    ) -> Self {
        let in_ticks =
            |amount: &Fraction| u64::try_from((amount / &tick).ceil()).unwrap_or(u64::MAX);
        let checkpoints: Option<Vec<u64>> =
            checkpoints.map(|amounts| amounts.iter().map(in_ticks).collect());
        let solution = instance.solution();
        let total = instance.prices.budget().opening();
        let periods = total / &solution.mean_bills[solution.basis().cheap()];
        Self {
            stops: stops(in_ticks(first), in_ticks(end), checkpoints.as_deref()),
            usual_periods: (to_float(&periods) as u64).max(1),
            tick: Some(tick),
            counts_shares: false,
        }
    }

    /// The position of the last stop.
    pub fn end(&self) -> u64 {
        self.stops[self.stops.len() - 1].position
    }

    /// The money, or the share of a drawn total, that one step of position stands for. There is none
    /// if positions are periods.
    pub fn tick(&self) -> Option<&Fraction> {
        self.tick.as_ref()
    }

    /// The same in the units of one run's prices.
    pub(super) fn tick_in_units(&self, prices: &Prices) -> Option<f64> {
        let tick = self.tick.as_ref()?;
        Some(if self.counts_shares {
            to_float(tick) * units_as_float(prices.opening())
        } else {
            to_float(&(tick / prices.unit()))
        })
    }

    /// The horizon, or else about how many periods the optimum takes to spend the total.
    pub fn usual_periods(&self) -> u64 {
        self.usual_periods
    }

    pub(super) fn stops(&self) -> &[Stop] {
        &self.stops
    }

    pub(super) fn has_on_grid(&self, position: u64) -> bool {
        let found = self
            .stops
            .binary_search_by_key(&position, |stop| stop.position);
        found.is_ok_and(|index| self.stops[index].is_on_grid)
    }

    /// The positions at which curves have a point.
    pub fn checkpoints(&self) -> impl Iterator<Item = u64> {
        self.stops
            .iter()
            .filter(|stop| stop.is_checkpoint)
            .map(|stop| stop.position)
    }

    /// Takes a reading for each stop, and keeps those of the checkpoints.
    pub(super) fn keep_checkpoints<T>(&self, readings: &mut Vec<T>) {
        let mut stops = self.stops.iter();
        readings.retain(|_| stops.next().is_some_and(|stop| stop.is_checkpoint));
    }

    /// Replaces the reading f(n) at each stop by the sum of f(m)/m over the periods m up to n.
    /// Between two points of the grid, f is taken to be a straight line.
    pub(super) fn sum_averages(&self, readings: &mut [Option<f64>]) {
        // These describe the last point of the grid, which at first is period 0.
        let mut first_stop_after = 0;
        let mut start = 0;
        let mut value_at_start = 0.0;
        let mut sum_at_start = 0.0;
        for (index, end) in self.stops.iter().enumerate() {
            if !end.is_on_grid {
                continue;
            }
            let value_at_end = readings[index].unwrap_or(0.0);
            let slope = (value_at_end - value_at_start) / (end.position - start) as f64;
            let intercept = value_at_start - slope * start as f64;
            let sum_up_to = |period| {
                let reciprocals = harmonic(period) - harmonic(start);
                sum_at_start + intercept * reciprocals + slope * (period - start) as f64
            };
            let covered = first_stop_after..index + 1;
            for (reading, stop) in readings[covered.clone()]
                .iter_mut()
                .zip(&self.stops[covered])
            {
                *reading = Some(sum_up_to(stop.position));
            }
            sum_at_start = sum_up_to(end.position);
            first_stop_after = index + 1;
            start = end.position;
            value_at_start = value_at_end;
        }
    }
}

/// The grid from `first` to `end`, and the checkpoints up to `end`.
fn stops(first: u64, end: u64, checkpoints: Option<&[u64]>) -> Vec<Stop> {
    let mut grid: BTreeSet<u64> = (1..=LINEAR_STEPS)
        .map(|step| end * step / LINEAR_STEPS)
        .collect();
    for power in 0..=end.ilog10() {
        grid.extend(TENTHS_OF_POWERS.map(|tenths| tenths * 10u64.pow(power) / 10));
    }
    grid.retain(|position| (first..=end).contains(position));
    let is_in_run = |position: &u64| (1..=end).contains(position);
    let chosen = match checkpoints {
        Some(positions) => positions.iter().copied().filter(is_in_run).collect(),
        None => grid.clone(),
    };
    let stop = |&position| Stop {
        position,
        is_checkpoint: chosen.contains(&position),
        is_on_grid: grid.contains(&position),
    };
    grid.union(&chosen).map(stop).collect()
}

/// 1 + 1/2 + … + 1/n.
fn harmonic(n: u64) -> f64 {
    const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;
    if n < 40 {
        return (1..=n).map(|m| 1.0 / m as f64).sum();
    }
    let n = n as f64;
    let square = n * n;
    libm::log(n) + EULER_GAMMA + 0.5 / n - (1.0 - 0.1 / square) / (12.0 * square)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summed_averages_are_the_plain_sums() {
        let timeline = Timeline::new(1_000, Some(&[7, 333, 1_000]));
        // It bends only at 100, which is on the grid.
        let regret = |m: u64| {
            if m <= 100 {
                2.0 * m as f64
            } else {
                150.0 + 0.5 * m as f64
            }
        };
        let stops = timeline.stops();
        let mut readings: Vec<_> = stops
            .iter()
            .map(|stop| Some(regret(stop.position)))
            .collect();
        timeline.sum_averages(&mut readings);
        for (stop, reading) in stops.iter().zip(readings) {
            let plain: f64 = (1..=stop.position).map(|m| regret(m) / m as f64).sum();
            assert!(
                (reading.unwrap() - plain).abs() < 1e-8,
                "at {}",
                stop.position
            );
        }
    }
}
