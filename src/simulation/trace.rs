//! Writes down what a run does, for `report trace`.
//!
//! The run is played exactly as it is for the tables. A pull whose reward was drawn on its own
//! gets a row. Where the run leapt, or drew a sum, one row covers the whole span of periods.

use super::reward_source::RewardSource;
use crate::model::{ArmId, Basis, DeclaredId, Summary, Units};
use crate::policy::{Reason, View};

#[derive(Clone, Copy, Debug)]
pub struct TraceRow {
    /// Periods are counted from 1.
    pub last_period: u64,
    pub reason: Reason,
    /// The balance after the last period.
    pub balance: Units,
    /// A leap on a pair has two arms, which take turns within the span. In any other row, the
    /// second part has no pulls.
    pub parts: [TracedArm; 2],
}

/// What one arm did in a row's periods.
#[derive(Clone, Copy, Debug)]
pub struct TracedArm {
    pub arm: DeclaredId,
    pub pulls: u64,
    /// The sum of their rewards.
    pub reward: f64,
}

impl TraceRow {
    /// A row that ends in the present period.
    fn new(view: View, reason: Reason, basis: Basis, rewards: [Summary; 2]) -> Self {
        let part = |arm, rewards: Summary| TracedArm {
            arm: view.problem.prices.declared_id(arm),
            pulls: rewards.count,
            reward: rewards.sum,
        };
        Self {
            last_period: view.history.periods,
            reason,
            balance: view.balance,
            parts: [
                part(basis.cheap(), rewards[0]),
                part(basis.dearest(), rewards[1]),
            ],
        }
    }

    /// The arms that were pulled, the cheaper first.
    pub fn parts(&self) -> impl Iterator<Item = &TracedArm> {
        self.parts.iter().filter(|part| part.pulls > 0)
    }

    pub fn first_period(&self) -> u64 {
        let periods: u64 = self.parts().map(|part| part.pulls).sum();
        self.last_period + 1 - periods
    }
}

pub struct Trace {
    rows: Vec<TraceRow>,
    /// Rows that begin after this period are dropped.
    last_period: u64,
}

impl Trace {
    pub fn new(last_period: u64) -> Self {
        Self {
            rows: Vec::new(),
            last_period,
        }
    }

    pub fn into_rows(self) -> Vec<TraceRow> {
        self.rows
    }

    /// Adds one row for a span that has just ended, with the rewards of the cheap and of the
    /// dear arm of `basis`.
    #[cold]
    pub fn add_span(&mut self, view: View, reason: Reason, basis: Basis, rewards: [Summary; 2]) {
        let row = TraceRow::new(view, reason, basis, rewards);
        if row.first_period() <= self.last_period {
            self.rows.push(row);
        }
    }

    /// Adds the rows of a ticket that has just been answered. `source` is a copy of the arm's
    /// source from before that, so it draws the same rewards again.
    pub fn add_ticket(
        &mut self,
        view: View,
        reason: Reason,
        arm: ArmId,
        rewards: Summary,
        mut source: RewardSource,
    ) {
        let basis = Basis::Single(arm);
        let none = Summary::default();
        if rewards.count == 1 || source.drawn_singly(rewards.count) < rewards.count {
            return self.add_span(view, reason, basis, [rewards, none]);
        }
        let end = view.history.periods;
        let surplus = Units::from(view.problem.prices.surplus(arm));
        for period in end + 1 - rewards.count..=end.min(self.last_period) {
            let reward = Summary::of_one(source.draw_one());
            self.rows.push(TraceRow {
                last_period: period,
                balance: view.balance - surplus * Units::from(end - period),
                ..TraceRow::new(view, reason, basis, [reward, none])
            });
        }
    }
}
