//! Draws the true bills of one arm in one run.

use super::arm_truth::Drift;
use super::reward_source::RewardSource;
use crate::model::{ArmId, BillSource, Bills, Stream, units_rounded_up};
use crate::policy::Problem;

#[derive(Clone)]
pub struct Biller<'a> {
    truth: &'a Bills,
    source: &'a BillSource,
    stream: Stream,
    cap: f64,
    cap_in_units: i64,
    units_per_money: f64,
    mean_rebate: f64,
}

impl<'a> Biller<'a> {
    pub fn new(bills: &'a Bills, problem: &Problem, arm: ArmId, stream: Stream) -> Self {
        let cap = problem.caps[arm];
        let cap_in_units = problem.prices.cap_in_units(arm);
        Self {
            truth: bills,
            source: &bills.source,
            stream,
            cap,
            cap_in_units,
            units_per_money: cap_in_units as f64 / cap,
            mean_rebate: 1.0 - bills.mean.to_f64() / cap,
        }
    }

    /// From now on the bills and the rewards come from this source, or else from the true one.
    pub fn switch_to(&mut self, unlucky: Option<&'a BillSource>) {
        self.source = unlucky.unwrap_or(&self.truth.source);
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

    /// From so many pulls [`Self::count`] is quicker than single draws, if it ever is. A side run's
    /// bad luck has no bound on its drift, and so is always drawn singly.
    #[inline]
    pub fn fewest_pulls_to_count(&self) -> Option<u64> {
        match self.source {
            _ if !std::ptr::eq(self.source, &self.truth.source) => None,
            BillSource::Drawn(bills) => bills.fewest_pulls_to_count(),
            BillSource::Logged(rows) => Some(rows.fewest_pulls_to_count()),
        }
    }

    #[inline]
    pub fn drift(&self) -> Drift {
        Drift::of_rebates(self.mean_rebate)
    }

    /// Draws the bills of many pulls, and tells `visit` how often each came. A log's bill comes
    /// with its reward.
    pub fn count(&mut self, pulls: u64, mut visit: impl FnMut(i64, Option<f64>, u64)) {
        let mut stream = self.stream.clone();
        match self.source {
            BillSource::Drawn(bills) => {
                bills.count_values(pulls, &mut stream, &mut |bill, count| {
                    visit(self.in_units(bill), None, count);
                })
            }
            BillSource::Logged(rows) => rows.count_rows(pulls, &mut stream, |row, count| {
                visit(self.in_units(row.bill), Some(row.reward), count);
            }),
        }
        self.stream = stream;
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
