//! Turns what a log says of an arm into the arm that is simulated, and the evidence for it.

use std::sync::Arc;

use super::arm::{CostSpread, LoggedArm, LoggedCost, LoggedRewards, RowCounts};
use crate::model::distribution::{
    BilledRows, Binomial, Discrete, Distribution, LoggedRows, from_rows,
};
use crate::model::{Arm, Cost, Number};

/// What an arm from a log rests on.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub counts: RowCounts,
    /// There are none if the log has rows of totals. Its pulls then succeed or fail.
    #[allow(dead_code)]
    pub rows: Option<Arc<LoggedRows>>,
}

/// Also gives how much the logged costs vary, if the arm's cost is their mean.
pub fn simulated_arm(logged: LoggedArm) -> (Arm, Evidence, Option<CostSpread>) {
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

    let mut evidence = Evidence {
        counts: logged.counts,
        rows: None,
    };
    let reward = match logged.rewards {
        LoggedRewards::Rate { rate, is_negated } => at_rate(rate, is_negated),
        LoggedRewards::Rows { rewards, weights } => {
            let rows = Arc::new(LoggedRows::new(rewards, bills, weights));
            if let Some(billed) = BilledRows::of(&rows) {
                cost = Cost::logged(Arc::new(billed), None);
            }
            from_rows(evidence.rows.insert(rows))
        }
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
