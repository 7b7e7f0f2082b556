//! Draws the true bills of one arm in one run.

use super::reward_source::RewardSource;
use crate::model::ArmId;
use crate::model::distribution::{BilledRows, Distribution, Histogram};
use crate::model::{BillSource, Bills, Stream};
use crate::policy::Problem;

/// A decimal such as 0.3 may lie just above its whole number of units once it is a float. Shaving
/// this share off keeps it from being rounded up to the next.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

pub struct Biller<'a> {
    source: &'a BillSource,
    true_rewards: &'a dyn Distribution,
    /// That of the true rewards, once a side run has needed it.
    histogram: Option<Histogram>,
    stream: Stream,
    cap: f64,
    cap_in_units: i64,
    units_per_money: f64,
}

impl<'a> Biller<'a> {
    pub fn new(
        bills: &'a Bills,
        true_rewards: &'a dyn Distribution,
        problem: &Problem,
        arm: ArmId,
        stream: Stream,
    ) -> Self {
        let cap = problem.caps[arm];
        let cap_in_units = problem.prices.cap_in_units(arm);
        Self {
            source: &bills.source,
            true_rewards,
            histogram: None,
            stream,
            cap,
            cap_in_units,
            units_per_money: cap_in_units as f64 / cap * (1.0 - ROUNDING),
        }
    }

    /// One pull's bill in units, and its reward.
    #[inline(always)]
    pub fn draw(&mut self, rewards: &mut RewardSource) -> (i64, f64) {
        let (bill, reward) = match self.source {
            BillSource::Drawn(bills) => (bills.draw(&mut self.stream), rewards.draw_one()),
            BillSource::Logged(rows) if rewards.is_unlucky() => {
                let reward = rewards.draw_one();
                (self.draw_bill_of(reward, rows), reward)
            }
            BillSource::Logged(rows) => {
                let row = rows.draw(&mut self.stream);
                (row.bill, row.reward)
            }
        };
        (self.in_units(bill), reward)
    }

    /// The bill of one of the rows that a tilted reward stands for. A side run's weight undoes the
    /// tilt of the rewards alone, so each must keep the bills that it has in the log.
    #[inline(never)]
    fn draw_bill_of(&mut self, reward: f64, rows: &BilledRows) -> f64 {
        let histogram = self
            .histogram
            .get_or_insert_with(|| histogram_of_log(self.true_rewards));
        rows.bill_at(histogram.draw_quantile_of(reward, &mut self.stream))
    }

    /// Cuts the bill at the cap, and rounds it up to the unit.
    #[inline(always)]
    fn in_units(&self, bill: f64) -> i64 {
        let rounded_up = (bill.min(self.cap) * self.units_per_money) as i64 + i64::from(bill > 0.0);
        if bill < self.cap {
            rounded_up.min(self.cap_in_units)
        } else {
            self.cap_in_units
        }
    }
}

/// Only a log whose rewards are all 0 or 1 has no histogram of its own.
fn histogram_of_log(rewards: &dyn Distribution) -> Histogram {
    rewards.histogram().unwrap_or_else(|| {
        let chance = rewards.mean().to_f64();
        Histogram::new([(0.0, 1.0 - chance), (1.0, chance)].into_iter())
    })
}
