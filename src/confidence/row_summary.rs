//! What an arm's rows say of its true means, in a few numbers.

use crate::model::{Interval, Summary};

/// One logged pull.
#[derive(Clone, Copy)]
pub struct Row {
    pub reward: f64,
    /// Where the cost is fixed, it may be given as 0.
    pub bill: f64,
    /// Only its ratio to the other rows' weights matters, and none may be above 10^100.
    pub weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowSummary {
    /// The rows that were read, or their trials if they are totals.
    pub(super) rows: u64,
    /// How many single pulls of equal weight would say as much. It is at least 1.
    pub(super) pulls: f64,
    /// The standard deviation of the rewards, dividing by the pulls.
    pub(super) sd: f64,
    pub(super) skewness: f64,
    pub(super) range: Interval,
    /// Whether every reward is at one end of the range.
    pub(super) is_two_valued: bool,
    /// The standard deviation of the bills, as a share of their mean.
    pub(super) bill_variation: f64,
    /// The correlation of a row's bill with its reward.
    pub(super) correlation: f64,
}

impl RowSummary {
    /// Takes at least one row, and passes over them twice.
    pub fn of_rows(rows: impl Iterator<Item = Row> + Clone) -> Self {
        let Outline {
            range,
            mean,
            mean_bill,
        } = Outline::of(rows.clone());
        // In units of the range, a cube can neither overflow nor vanish.
        let width = range.width().max(f64::MIN_POSITIVE);
        let per_width = 1.0 / width;
        let per_mean_bill = ratio(1.0, mean_bill);
        let mut sums = Sums::default();
        let mut is_two_valued = true;
        for row in rows {
            is_two_valued &= (row.reward == range.low) | (row.reward == range.high);
            let reward = (row.reward - mean) * per_width;
            let bill = (row.bill - mean_bill) * per_mean_bill;
            sums.add(reward, bill, row.weight);
        }

        let sd = (sums.squares / sums.weights).sqrt();
        let bill_variation = (sums.bill_squares / sums.weights).sqrt();
        let skewness = ratio(sums.cubes / sums.weights, sd * sd * sd);
        let correlation = ratio(sums.products / sums.weights, sd * bill_variation);
        Self {
            rows: sums.rows,
            pulls: sums.pulls(),
            sd: sd * width,
            skewness,
            range,
            is_two_valued,
            bill_variation,
            correlation,
        }
    }

    /// The rewards and the bills, which have these means, as a policy would have seen them. Rows
    /// with weights count for as many as they are worth.
    pub fn observations(&self, mean: f64, mean_bill: f64) -> [Summary; 2] {
        let count = self.pulls.round();
        let summary = |mean: f64, sd: f64| Summary {
            count: count as u64,
            sum: count * mean,
            squared_deviations: count * sd * sd,
        };
        [
            summary(mean, self.sd),
            summary(mean_bill, self.bill_variation * mean_bill),
        ]
    }

    /// For rows of totals. They stand for `trials` pulls, which say as much as `pulls` of equal
    /// weight would. Each gave 0 or `prize`, which is 1 or −1, and `rate` is the share of prizes.
    pub fn of_trials(trials: u64, pulls: f64, rate: f64, prize: f64) -> Self {
        let sd = (rate * (1.0 - rate)).sqrt();
        Self {
            rows: trials,
            pulls: pulls.max(1.0),
            sd,
            skewness: prize * ratio(1.0 - 2.0 * rate, sd),
            range: Interval::point(0.0).hull(Interval::point(prize)),
            is_two_valued: true,
            bill_variation: 0.0,
            correlation: 0.0,
        }
    }

    /// For an arm that is charged the mean of bills which were not kept. That mean is uncertain too.
    pub fn with_bills(self, mean: f64, sd: f64) -> Self {
        Self {
            bill_variation: ratio(sd, mean),
            ..self
        }
    }
}

/// What must be known of the rows before their deviations can be summed.
struct Outline {
    range: Interval,
    mean: f64,
    mean_bill: f64,
}

impl Outline {
    fn of(rows: impl Iterator<Item = Row> + Clone) -> Self {
        let first = rows.clone().next().expect("an arm has a row");
        let mut range = Interval::point(first.reward);
        let mut weights = 0.0;
        // These are sums of differences from the first row, so rows that all agree leave them at 0.
        let mut rewards = 0.0;
        let mut bills = 0.0;
        for row in rows {
            range = range.hull(Interval::point(row.reward));
            weights += row.weight;
            rewards += row.weight * (row.reward - first.reward);
            bills += row.weight * (row.bill - first.bill);
        }
        Self {
            range,
            mean: first.reward + rewards / weights,
            mean_bill: first.bill + bills / weights,
        }
    }
}

/// Weighted sums over the rows, of the deviations from the means.
#[derive(Default)]
struct Sums {
    rows: u64,
    weights: f64,
    squared_weights: f64,
    squares: f64,
    /// The squares again, with each weight squared too.
    twice_weighted_squares: f64,
    cubes: f64,
    bill_squares: f64,
    products: f64,
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, reward: f64, bill: f64, weight: f64) {
        let square = weight * reward * reward;
        self.rows += 1;
        self.weights += weight;
        self.squared_weights += weight * weight;
        self.squares += square;
        self.twice_weighted_squares += weight * square;
        self.cubes += square * reward;
        self.bill_squares += weight * bill * bill;
        self.products += weight * bill * reward;
    }

    /// Kish's effective size, corrected for whether the heavy rows are also the unusual ones.
    fn pulls(&self) -> f64 {
        let kish = self.weights * self.weights / self.squared_weights;
        if self.squares == 0.0 {
            return kish;
        }
        let variance = self.squares / self.weights;
        let variance_of_heavy_rows = self.twice_weighted_squares / self.squared_weights;
        // A few heavy rows may agree by luck, so they earn only so much credit.
        let credit = (variance / variance_of_heavy_rows).min(2.0);
        (kish * credit).max(1.0)
    }
}

/// The quotient, or 0 where there is nothing to divide by.
pub(super) fn ratio(numerator: f64, denominator: f64) -> f64 {
    if denominator > 0.0 {
        numerator / denominator
    } else {
        0.0
    }
}
