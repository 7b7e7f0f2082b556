//! The pulls of one run.

use super::case::CaseResults;
use crate::model::{Basis, Fraction, Number, Prices, Units};
use crate::policy::Reason;
use crate::simulation::{TraceRow, TracedArm};

/// The first periods of one run of one policy.
#[derive(Clone, Debug)]
pub struct TracedRun {
    /// The position of its case in the results.
    pub case: usize,
    /// That case as it was drawn for this run, where instances are drawn.
    pub own_case: Option<Box<CaseResults>>,
    /// The position of its policy in that case.
    pub policy: usize,
    /// Counted from 1.
    pub run: u64,
    pub rows: Vec<TraceRow>,
    pub ending: TraceEnding,
    /// The money that one unit of a row's balance stands for.
    pub unit: Fraction,
    /// What each period brings, in units.
    pub income: Units,
    /// The balance before the first row, in units.
    pub opening: Units,
}

/// How the last row stands to the last period that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceEnding {
    Whole,
    /// The run leapt past that period. The row is cut there, and its rewards are not numbers.
    Cut,
    /// The run leapt past it with random draws, whose order is not known. The row is left whole.
    Overrun,
}

impl TracedRun {
    /// The case whose arms the run met.
    pub fn case_among<'a>(&'a self, cases: &'a [CaseResults]) -> &'a CaseResults {
        self.own_case.as_deref().unwrap_or(&cases[self.case])
    }

    /// The money that is left after a row's last period.
    pub fn balance(&self, row: &TraceRow) -> Number {
        Number::Exact(Fraction::from(row.balance) * &self.unit)
    }

    /// What the pulls of the row at this position really cost. The ledger is exact, so that is the
    /// money which came in and is no longer there.
    pub fn bill(&self, position: usize) -> Number {
        let row = &self.rows[position];
        let previous = self.rows[..position].last();
        let before = previous.map_or(self.opening, |previous| previous.balance);
        let periods = Units::from(row.last_period + 1 - row.first_period());
        let bill = before + self.income * periods - row.balance;
        Number::Exact(Fraction::from(bill) * &self.unit)
    }
}

/// Makes the rows end at `last_period`, if the order of the last row's pulls is known.
pub(super) fn cut(rows: &mut [TraceRow], last_period: u64, prices: &Prices) -> TraceEnding {
    let Some(row) = rows.last_mut().filter(|row| row.last_period > last_period) else {
        return TraceEnding::Whole;
    };
    let Some(kept_pulls) = first_pulls(row, last_period + 1 - row.first_period(), prices) else {
        return TraceEnding::Overrun;
    };
    for (part, kept) in row.parts.iter_mut().zip(kept_pulls) {
        row.balance -= surplus(part, prices) * Units::from(part.pulls - kept);
        part.pulls = kept;
        part.reward = f64::NAN;
    }
    row.last_period = last_period;
    TraceEnding::Cut
}

/// The pulls of the row's cheap and dear arm in its first `periods`, if that can be told.
fn first_pulls(row: &TraceRow, periods: u64, prices: &Prices) -> Option<[u64; 2]> {
    let [cheap, dear] = &row.parts;
    let dear_pulls = match row.reason {
        _ if dear.pulls == 0 => 0,
        _ if cheap.pulls == 0 => periods,
        Reason::LpBlock => {
            let basis = Basis::Pair {
                cheap: prices.arm_id(cheap.arm)?,
                dear: prices.arm_id(dear.arm)?,
            };
            let [cheap_in_block, dear_in_block] = prices.lp_block(basis);
            let length = cheap_in_block + dear_in_block;
            periods / length * dear_in_block + (periods % length).saturating_sub(cheap_in_block)
        }
        // Both pull the dear arm whenever the balance allows.
        Reason::Spend | Reason::Save => {
            let change = |part: &TracedArm| surplus(part, prices) * Units::from(part.pulls);
            let at_start = row.balance - change(cheap) - change(dear);
            let cheap_arm = prices.arm_id(cheap.arm)?;
            let dear_arm = prices.arm_id(dear.arm)?;
            prices.dear_pulls_within(cheap_arm, dear_arm, at_start, periods)
        }
        _ => return None,
    };
    Some([periods - dear_pulls, dear_pulls])
}

/// What one pull of the part's arm adds to the balance.
fn surplus(part: &TracedArm, prices: &Prices) -> Units {
    let arm = prices.arm_id(part.arm).expect("a traced arm is in play");
    prices.surplus(arm).into()
}

/// Joins the stretches that differ only in that the run stopped between them to be measured.
/// `stops` are those periods, from the first.
pub(super) fn join_stretches(rows: &mut Vec<TraceRow>, stops: &[u64]) {
    let arms = |row: &TraceRow| row.parts.map(|part| part.arm);
    // A row that was cut stays apart, so that the others keep their rewards.
    let is_whole_stretch =
        |row: &TraceRow| row.first_period() < row.last_period && !row.parts[0].reward.is_nan();
    rows.dedup_by(|next, row| {
        let goes_on = next.reason == row.reason
            && arms(next) == arms(row)
            && is_whole_stretch(row)
            && is_whole_stretch(next)
            && stops.binary_search(&row.last_period).is_ok();
        if goes_on {
            row.last_period = next.last_period;
            row.balance = next.balance;
            for (part, more) in row.parts.iter_mut().zip(next.parts) {
                part.pulls += more.pulls;
                part.reward += more.reward;
            }
        }
        goes_on
    });
}
