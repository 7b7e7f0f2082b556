//! Turns what a log says of an arm into the arm that is simulated, and the evidence for it.

use std::sync::Arc;

use super::arm::{CostSpread, LoggedArm, LoggedCost, LoggedRewards, RowCounts};
use crate::confidence::{Row, RowSummary};
use crate::model::distribution::{
    BilledRows, Binomial, Discrete, Distribution, LoggedRows, bounded_from_rows, from_rows,
};
use crate::model::{Arm, Cost, Number};

/// What an arm from a log rests on.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub counts: RowCounts,
    pub summary: RowSummary,
    /// The rows, if they have bills that vary.
    billed_rows: Option<Arc<LoggedRows>>,
    highest_bill: f64,
}

impl Evidence {
    /// The rows, if `cap` cuts some of their bills, so that `summary` does not describe them.
    pub fn rows_cut_by(&self, cap: f64) -> Option<&Arc<LoggedRows>> {
        let rows = self.billed_rows.as_ref();
        rows.filter(|_| cap < self.highest_bill)
    }
}

/// Sums up the rows, with any bill above `cap` cut to it.
pub fn summarise(rows: &LoggedRows, cap: f64) -> RowSummary {
    let bills = rows.bills();
    let numbered = rows.rewards().iter().enumerate();
    RowSummary::of_rows(numbered.map(|(row, &reward)| Row {
        reward,
        bill: bills.map_or(0.0, |bills| bills[row].min(cap)),
        weight: rows.weight(row),
    }))
}

/// Also gives how much the logged costs vary, if the arm's cost is their mean.
///
/// If the log has grades, an arm whose own rows are all 0 or 1 has them by chance. It is then not
/// Bernoulli, and shares the others' range.
pub fn simulated_arm(
    logged: LoggedArm,
    log_has_grades: bool,
) -> (Arm, Evidence, Option<CostSpread>) {
    let mut cost = Cost::FREE;
    let mut cost_spread = None;
    let mut bills = None;
    match logged.cost {
        None => {}
        Some(LoggedCost::Fixed(amount)) => cost = Cost::Fixed(amount),
        Some(LoggedCost::Mean(amount, spread)) => {
            cost = Cost::Fixed(amount);
            cost_spread = Some(spread);
        }
        Some(LoggedCost::Bills(logged_bills)) => bills = Some(logged_bills),
    }

    let counts = logged.counts;
    let mut billed_rows = None;
    let mut highest_bill = 0.0;
    let (reward, mut summary) = match logged.rewards {
        LoggedRewards::Rate { rate, is_negated } => {
            let prize = if is_negated { -1.0 } else { 1.0 };
            let summary = RowSummary::of_trials(counts.pulls, counts.effective_pulls, rate, prize);
            (at_rate(rate, is_negated), summary)
        }
        LoggedRewards::Rows { rewards, weights } => {
            let rows = Arc::new(LoggedRows::new(rewards, bills, weights));
            if let Some(billed) = BilledRows::of(&rows) {
                highest_bill = billed.range_of_bills().high;
                billed_rows = Some(Arc::clone(&rows));
                cost = Cost::logged(Arc::new(billed), None);
            }
            let reward = if log_has_grades {
                bounded_from_rows(&rows)
            } else {
                from_rows(&rows)
            };
            (reward, summarise(&rows, highest_bill))
        }
    };
    if let Some(spread) = cost_spread {
        summary = summary.with_bills(cost.mean().to_f64(), spread.sd);
    }
    let evidence = Evidence {
        counts,
        summary,
        billed_rows,
        highest_bill,
    };
    let name = logged.name;
    (Arm { name, cost, reward }, evidence, cost_spread)
}

fn at_rate(rate: f64, is_negated: bool) -> Arc<dyn Distribution> {
    if is_negated {
        let chances = vec![(-1.0, rate), (0.0, 1.0 - rate)];
        return Arc::new(Discrete::new(chances, Number::Rounded(0.0 - rate)));
    }
    Arc::new(Binomial::new(1, &Number::Rounded(rate)))
}
