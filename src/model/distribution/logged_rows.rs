//! The rows that a log has for one arm, from which a pull draws one at random.

use std::sync::{Arc, Mutex, OnceLock};

use rand::RngExt;
use rand_distr::weighted::WeightedAliasIndex;

use super::discrete::DRAWS_PER_VALUE;
use super::{Odds, counts};
use crate::model::{Interval, Stream};

/// The rows are sorted, from the lowest reward, so their order in the log changes no result.
#[derive(Debug)]
pub struct LoggedRows {
    rewards: Vec<f64>,
    bills: Option<Vec<f64>>,
    weights: Option<Vec<f64>>,
    total_weight: f64,
    /// It draws a row by its weight. Solving needs none, so it is made at the first draw.
    picker: OnceLock<WeightedAliasIndex<f64>>,
}

impl LoggedRows {
    /// Takes at least one reward. Any bills and weights are as many, and are not negative.
    pub fn new(
        mut rewards: Vec<f64>,
        mut bills: Option<Vec<f64>>,
        mut weights: Option<Vec<f64>>,
    ) -> Self {
        match (&mut bills, &mut weights) {
            (None, None) => rewards = sorted(rewards),
            (Some(other), None) | (None, Some(other)) => sort_together([&mut rewards, other]),
            (Some(bills), Some(weights)) => sort_together([&mut rewards, bills, weights]),
        }
        let total_weight = match &weights {
            Some(weights) => weights.iter().sum(),
            None => rewards.len() as f64,
        };
        Self {
            rewards,
            bills,
            weights,
            total_weight,
            picker: OnceLock::new(),
        }
    }

    pub fn rewards(&self) -> &[f64] {
        &self.rewards
    }

    /// There are none unless they vary.
    pub fn bills(&self) -> Option<&[f64]> {
        self.bills.as_deref()
    }

    /// One over the row's propensity, or 1 if the log has none.
    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    pub fn total_weight(&self) -> f64 {
        self.total_weight
    }

    /// Each row's reward with its weight.
    pub fn weighted_rewards(&self) -> impl DoubleEndedIterator<Item = (f64, f64)> + Clone {
        let rewards = self.rewards.iter().enumerate();
        rewards.map(|(row, &reward)| (reward, self.weight(row)))
    }

    /// The weighted mean of `values`, of which there is one for each row.
    pub fn mean_of(&self, values: impl Iterator<Item = f64>) -> f64 {
        let weighted = values
            .enumerate()
            .map(|(row, value)| value * self.weight(row));
        weighted.sum::<f64>() / self.total_weight
    }

    #[inline]
    pub fn draw_row(&self, stream: &mut Stream) -> usize {
        let Some(weights) = &self.weights else {
            return stream.random_range(0..self.rewards.len());
        };
        let new_picker = || WeightedAliasIndex::new(weights.clone()).expect("weights are positive");
        stream.sample(self.picker.get_or_init(new_picker))
    }
}

/// Whole numbers are quicker to compare than floats. They take the place of the floats meanwhile.
fn sorted(values: Vec<f64>) -> Vec<f64> {
    let mut numbers: Vec<u64> = values.into_iter().map(in_order).collect();
    numbers.sort_unstable();
    numbers.into_iter().map(from_order).collect()
}

/// Sorts rows that are kept as columns, by the first column and then by the others.
fn sort_together<const N: usize>(mut columns: [&mut Vec<f64>; N]) {
    let row_at = |row: usize| columns.each_ref().map(|column| in_order(column[row]));
    let mut rows: Vec<[u64; N]> = (0..columns[0].len()).map(row_at).collect();
    // One comparison of a wide number is quicker than two, whose first the processor cannot predict.
    rows.sort_unstable_by_key(|row| {
        (
            u128::from(row[0]) << 64 | u128::from(row[1]),
            row.get(2).copied(),
        )
    });
    for (position, column) in columns.iter_mut().enumerate() {
        for (value, row) in column.iter_mut().zip(&rows) {
            *value = from_order(row[position]);
        }
    }
}

const SIGN: u64 = 1 << 63;

/// Turns a float into a whole number that sorts as the float does.
fn in_order(value: f64) -> u64 {
    let bits = value.to_bits();
    if bits & SIGN == 0 { bits | SIGN } else { !bits }
}

fn from_order(number: u64) -> f64 {
    let bits = if number & SIGN == 0 {
        !number
    } else {
        number & !SIGN
    };
    f64::from_bits(bits)
}

/// What one logged pull cost and paid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BilledRow {
    pub bill: f64,
    pub reward: f64,
}

/// The rows of an arm whose bills vary. A pull draws one row, so its bill and its reward go
/// together as they did in the log.
#[derive(Debug)]
pub struct BilledRows {
    rows: Arc<LoggedRows>,
    range_of_bills: Interval,
    /// The latest cap with its mean bill. Every case of a sweep is likely to ask for the same.
    latest_mean: Mutex<Option<(f64, f64)>>,
}

impl BilledRows {
    /// Gives `None` if the rows have no bills.
    pub fn of(rows: &Arc<LoggedRows>) -> Option<Self> {
        let bills = rows.bills()?.iter().map(|&bill| Interval::point(bill));
        Some(Self {
            rows: Arc::clone(rows),
            range_of_bills: bills.reduce(Interval::hull)?,
            latest_mean: Mutex::default(),
        })
    }

    #[cfg(test)]
    pub fn new(rows: Vec<BilledRow>) -> Self {
        let (rewards, bills) = rows.into_iter().map(|row| (row.reward, row.bill)).unzip();
        Self::of(&Arc::new(LoggedRows::new(rewards, Some(bills), None))).expect("there is a row")
    }

    pub fn rows(&self) -> &LoggedRows {
        &self.rows
    }

    pub fn bills(&self) -> &[f64] {
        self.rows.bills().unwrap_or_default()
    }

    pub fn range_of_bills(&self) -> Interval {
        self.range_of_bills
    }

    pub fn mean_bill_up_to(&self, cap: f64) -> f64 {
        let mut latest = self.latest_mean.lock().expect("nothing here panics");
        if let Some((latest_cap, mean)) = *latest
            && latest_cap == cap
        {
            return mean;
        }
        let mean = self
            .rows
            .mean_of(self.bills().iter().map(|bill| bill.min(cap)));
        *latest = Some((cap, mean));
        mean
    }

    #[inline]
    pub fn draw(&self, stream: &mut Stream) -> BilledRow {
        self.row(self.rows.draw_row(stream))
    }

    #[inline(always)]
    fn row(&self, row: usize) -> BilledRow {
        BilledRow {
            bill: self.bills()[row],
            reward: self.rows.rewards[row],
        }
    }

    /// Draws `pulls` rows, and tells `visit` how often each came.
    pub fn count_rows(
        &self,
        pulls: u64,
        stream: &mut Stream,
        mut visit: impl FnMut(BilledRow, u64),
    ) {
        let last_row = self.bills().len() - 1;
        let mut pulls_left = pulls;
        let mut weight_left = self.rows.total_weight;
        for row in 0..last_row {
            let weight = self.rows.weight(row);
            let odds = Odds::of_success(weight / weight_left.max(weight));
            let count = counts::binomial(pulls_left as f64, odds, stream) as u64;
            visit(self.row(row), count);
            pulls_left -= count;
            weight_left -= weight;
        }
        visit(self.row(last_row), pulls_left);
    }

    /// From so many pulls, [`Self::count_rows`] is quicker than single draws.
    pub fn fewest_pulls_to_count(&self) -> u64 {
        DRAWS_PER_VALUE * self.bills().len() as u64
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_row_is_drawn_whole_and_by_its_weight() {
        let rewards = vec![1.0, -2.0, 0.0];
        let bills = vec![10.0, 20.0, 30.0];
        let weights = vec![1.0, 2.0, 7.0];
        let rows = Arc::new(LoggedRows::new(rewards, Some(bills), Some(weights)));
        assert_eq!(rows.rewards(), [-2.0, 0.0, 1.0]);
        let billed = BilledRows::of(&rows).unwrap();
        assert_eq!(billed.mean_bill_up_to(30.0), 26.0);
        assert_eq!(billed.mean_bill_up_to(20.0), 19.0);

        let mut stream = Stream::seed_from_u64(1);
        let drawn: Vec<BilledRow> = (0..10_000).map(|_| billed.draw(&mut stream)).collect();
        for (reward, bill, expected) in
            [(1.0, 10.0, 1_000), (-2.0, 20.0, 2_000), (0.0, 30.0, 7_000)]
        {
            let count = drawn
                .iter()
                .filter(|&&row| row == BilledRow { bill, reward })
                .count();
            assert!(count.abs_diff(expected) < 150, "{count} of {reward}");
        }
    }
}
