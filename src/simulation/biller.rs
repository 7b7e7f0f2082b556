//! Draws the true bills of one arm in one run.

use super::reward_source::RewardSource;
use crate::model::ArmId;
use crate::model::{BillSource, Bills, Stream, units_rounded_up};
use crate::policy::Problem;

pub struct Biller<'a> {
    true_source: &'a BillSource,
    source: &'a BillSource,
    stream: Stream,
    cap: f64,
    cap_in_units: i64,
    units_per_money: f64,
}

impl<'a> Biller<'a> {
    pub fn new(bills: &'a Bills, problem: &Problem, arm: ArmId, stream: Stream) -> Self {
        let cap = problem.caps[arm];
        let cap_in_units = problem.prices.cap_in_units(arm);
        Self {
            true_source: &bills.source,
            source: &bills.source,
            stream,
            cap,
            cap_in_units,
            units_per_money: cap_in_units as f64 / cap,
        }
    }

    /// From now on the bills and the rewards come from this source, or else from the true one.
    pub fn switch_to(&mut self, unlucky: Option<&'a BillSource>) {
        self.source = unlucky.unwrap_or(self.true_source);
    }

    /// One pull's bill in units, and its reward.
    #[inline(always)]
    pub fn draw(&mut self, rewards: &mut RewardSource) -> (i64, f64) {
        let (bill, reward) = match self.source {
            BillSource::Drawn(bills) => (bills.draw(&mut self.stream), rewards.draw_one()),
            BillSource::Logged(rows) => {
                let row = rows.draw(&mut self.stream);
                (row.bill, row.reward)
            }
        };
        (self.in_units(bill), reward)
    }

    /// Cuts the bill at the cap, and rounds it up to the unit.
    #[inline(always)]
    fn in_units(&self, bill: f64) -> i64 {
        if bill >= self.cap {
            return self.cap_in_units;
        }
        let units = units_rounded_up(bill, self.units_per_money);
        (units as i64).min(self.cap_in_units)
    }
}
