//! A mean over runs with its standard error, and the running totals that give one.

/// With fewer runs than this there are too few side runs to rule out stuck ones, so no interval is
/// trusted and no lead is clear.
pub const FEWEST_TRUSTED_RUNS: u64 = 100;

/// An interval is shaky if fewer runs than this, in effect, make up its width.
pub const FEW_RUNS: usize = 20;

/// A mean over runs.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error. One run has none.
    pub se: Option<f64>,
    /// Whether the interval rests on so few runs that it may be too narrow.
    pub shaky: bool,
}

impl Estimate {
    /// A 95% interval reaches this many standard errors to either side of the mean.
    pub(crate) const INTERVAL: f64 = 1.96;

    /// Half the width of the 95% interval.
    pub fn margin(&self) -> Option<f64> {
        self.se.map(|se| Self::INTERVAL * se)
    }
}

/// How much a run counts for.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub value: f64,
    pub is_of_plain_run: bool,
}

impl Weight {
    pub const PLAIN: Self = Self {
        value: 1.0,
        is_of_plain_run: true,
    };
}

/// Running totals of one value over weighted runs. Two of them can be merged.
///
/// A run's *influence* on the mean is its weight times its distance from that mean. The squares
/// of the influences give the standard error, and their fourth powers show whether a few runs
/// dominate it. The mean is not known until the end, so distances are taken from the first value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    runs: u32,
    /// The runs that are no side runs.
    plain_runs: u32,
    /// A run in which the value does not exist counts as 0, unless there are no others.
    has_value: bool,
    total_weight: f64,
    weighted_sum: f64,
    /// The least value, or 0 if none was negative.
    lowest: f64,
    origin: f64,
    /// Entry k is the sum of weight² · distance^k.
    squares: [f64; 3],
    /// Entry k is the sum of weight⁴ · distance^k.
    fourth_powers: [f64; 5],
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: Option<f64>, weight: Weight) {
        self.has_value |= value.is_some();
        let value = value.unwrap_or(0.0);
        if self.runs == 0 {
            self.origin = value;
        }
        self.runs += 1;
        self.plain_runs += u32::from(weight.is_of_plain_run);
        let weight = weight.value;
        self.total_weight += weight;
        self.weighted_sum += weight * value;
        self.lowest = self.lowest.min(value);
        let square = weight * weight;
        add_powers(&mut self.squares, square, value - self.origin);
        add_powers(
            &mut self.fourth_powers,
            square * square,
            value - self.origin,
        );
    }

    pub fn merge(&mut self, other: &Self) {
        if other.runs == 0 {
            return;
        }
        if self.runs == 0 {
            self.origin = other.origin;
        }
        self.runs += other.runs;
        self.plain_runs += other.plain_runs;
        self.has_value |= other.has_value;
        self.total_weight += other.total_weight;
        self.weighted_sum += other.weighted_sum;
        self.lowest = self.lowest.min(other.lowest);
        let shift = other.origin - self.origin;
        add_each(&mut self.squares, shifted(other.squares, shift));
        add_each(&mut self.fourth_powers, shifted(other.fourth_powers, shift));
    }

    pub fn total_weight(&self) -> f64 {
        self.total_weight
    }

    pub fn has_enough_runs(&self) -> bool {
        u64::from(self.plain_runs) >= FEWEST_TRUSTED_RUNS
    }

    pub fn mean(&self) -> Option<Estimate> {
        if !self.has_value {
            return None;
        }
        // Adding zero turns −0 into 0, which would otherwise be printed with its sign.
        let mean = self.weighted_sum / self.total_weight + 0.0;
        if self.runs == 1 {
            return Some(Estimate {
                mean,
                se: None,
                shaky: false,
            });
        }
        let runs = f64::from(self.runs);
        let [.., squares] = shifted(self.squares, self.origin - mean);
        let [.., fourth_powers] = shifted(self.fourth_powers, self.origin - mean);
        let se = (squares.max(0.0) * runs / (runs - 1.0)).sqrt() / self.total_weight;
        // When all the values are equal, what is left is only the rounding of their sum.
        if se <= 1e-14 * mean.abs() {
            return Some(Estimate {
                mean,
                se: Some(0.0),
                shaky: false,
            });
        }

        // If the values are normal, a third of the runs contribute.
        let contributing_runs = squares * squares / fourth_powers;
        let is_weighted = self.plain_runs < self.runs;
        let allowance = if is_weighted {
            allowance_for_skew(contributing_runs)
        } else {
            0.0
        };
        Some(Estimate {
            mean,
            se: Some(se * (1.0 + allowance)),
            shaky: !(self.has_enough_runs() && contributing_runs >= FEW_RUNS as f64),
        })
    }

    pub fn lowest(&self) -> Estimate {
        Estimate {
            mean: self.lowest,
            se: None,
            shaky: false,
        }
    }
}

/// The share by which the standard error of a weighted mean is raised.
///
/// When such a mean rests on a few runs it is most often too low, and its error is too. That goes
/// most of all for one that only just escapes being shaky, so at that point the share is a half.
fn allowance_for_skew(contributing_runs: f64) -> f64 {
    12.0 / (contributing_runs.max(1.0) + 4.0)
}

/// Adds `factor`·`distance`^k to entry k.
#[inline(always)]
fn add_powers<const N: usize>(sums: &mut [f64; N], factor: f64, distance: f64) {
    let mut term = factor;
    for sum in sums {
        *sum += term;
        term *= distance;
    }
}

fn add_each<const N: usize>(sums: &mut [f64; N], others: [f64; N]) {
    for (sum, other) in sums.iter_mut().zip(others) {
        *sum += other;
    }
}

/// The same sums of powers, with `shift` added to every distance. Each pass adds one row of
/// Pascal's triangle to the binomial expansion.
fn shifted<const N: usize>(mut sums: [f64; N], shift: f64) -> [f64; N] {
    for pass in 1..N {
        for power in (pass..N).rev() {
            sums[power] += shift * sums[power - 1];
        }
    }
    sums
}
