//! The bad luck of an arm whose bills vary.
//!
//! High bills make a policy give such an arm up just as low rewards do. So what is tilted is a
//! pull's *worth*, its reward less the reward that its bill could buy elsewhere. That is done on a
//! list of outcomes, which keeps each bill with its reward.

use std::sync::Arc;

use libm::{exp, log};
use rand::SeedableRng;

use crate::model::distribution::{BilledRows, Distribution, LoggedRows, from_rows};
use crate::model::{Arm, BillSource, Bills, Stream, to_float};

/// A log with no more rows than this is its own list. Any other arm gets this many draws.
const OUTCOMES: usize = 8_192;

pub struct Worths {
    /// The reward that one of the user's money buys.
    price: f64,
    cap: f64,
    mean: f64,
    outcomes: Vec<Outcome>,
}

#[derive(Clone, Copy)]
struct Outcome {
    reward: f64,
    bill: f64,
    weight: f64,
}

pub struct TiltedWorths {
    /// The unlucky bills and rewards.
    pub source: BillSource,
    price: f64,
    cap: f64,
    true_mean: f64,
    theta: f64,
    /// The logarithm of the total that the tilted chances are divided by.
    log_total: f64,
}

impl Worths {
    pub fn new(arm: &Arm, bills: &Bills, price: f64) -> Self {
        let cap = to_float(&bills.cap);
        let mut outcomes = outcomes(arm, &bills.source);
        for outcome in &mut outcomes {
            outcome.bill = outcome.bill.min(cap);
        }
        let mut worths = Self {
            price,
            cap,
            mean: arm.reward.mean().to_f64() - price * bills.mean.to_f64(),
            outcomes,
        };
        worths.centre();
        worths
    }

    fn of(&self, outcome: &Outcome) -> f64 {
        outcome.reward - self.price * outcome.bill
    }

    fn mean_of(&self, value: impl Fn(&Outcome) -> f64) -> f64 {
        let outcomes = self.outcomes.iter();
        let total: f64 = outcomes.clone().map(|outcome| outcome.weight).sum();
        outcomes
            .map(|outcome| outcome.weight * value(outcome))
            .sum::<f64>()
            / total
    }

    /// Draws miss the true mean by a little, which would add up over a long run. Their weights are
    /// leant to one side to put that right.
    fn centre(&mut self) {
        let own_mean = self.mean_of(|outcome| self.of(outcome));
        let distance = |outcome: &Outcome| self.of(outcome) - own_mean;
        let variance = self.mean_of(|outcome| distance(outcome) * distance(outcome));
        if variance == 0.0 {
            return;
        }
        let lean = (self.mean - own_mean) / variance;
        let leant = |outcome: &Outcome| Outcome {
            weight: outcome.weight * (1.0 + lean * distance(outcome)).max(0.0),
            ..*outcome
        };
        self.outcomes = self.outcomes.iter().map(leant).collect();
        self.outcomes.retain(|outcome| outcome.weight > 0.0);
        self.mean = self.mean_of(|outcome| self.of(outcome));
    }

    fn column(&self, value: impl Fn(&Outcome) -> f64) -> Vec<f64> {
        self.outcomes.iter().map(value).collect()
    }

    pub fn distribution(&self) -> Arc<dyn Distribution> {
        let worths = self.column(|outcome| self.of(outcome));
        let weights = self.column(|outcome| outcome.weight);
        from_rows(&Arc::new(LoggedRows::new(worths, None, Some(weights))))
    }

    /// Multiplies each outcome's chance by exp(θ·worth), for a θ below 0.
    pub fn tilted(&self, theta: f64) -> TiltedWorths {
        // Measured from the lowest worth, no exponent is positive, so none overflows.
        let worths = self.outcomes.iter().map(|outcome| self.of(outcome));
        let lowest = worths.fold(f64::INFINITY, f64::min);
        let factor = |outcome: &Outcome| exp(theta * (self.of(outcome) - lowest));
        let rows = LoggedRows::new(
            self.column(|outcome| outcome.reward),
            Some(self.column(|outcome| outcome.bill)),
            Some(self.column(|outcome| outcome.weight * factor(outcome))),
        );
        let rows = BilledRows::of(&Arc::new(rows)).expect("the rows have bills");
        TiltedWorths {
            source: BillSource::Logged(Arc::new(rows)),
            price: self.price,
            cap: self.cap,
            true_mean: self.mean,
            theta,
            log_total: log(self.mean_of(factor)) + theta * (lowest - self.mean),
        }
    }
}

impl TiltedWorths {
    /// The logarithm of how many times likelier `count` pulls with these sums are under the tilt
    /// than in truth.
    #[inline]
    pub fn log_likelihood_ratio(&self, count: f64, rewards: f64, rebates: f64) -> f64 {
        let worth = rewards - self.price * self.cap * (count - rebates);
        self.theta * (worth - count * self.true_mean) - count * self.log_total
    }
}

fn outcomes(arm: &Arm, source: &BillSource) -> Vec<Outcome> {
    if let BillSource::Logged(billed) = source
        && billed.rows().rewards().len() <= OUTCOMES
    {
        let pairs = billed.rows().weighted_rewards().zip(billed.bills());
        let outcome = |((reward, weight), &bill)| Outcome {
            reward,
            bill,
            weight,
        };
        return pairs.map(outcome).collect();
    }
    let stream = &mut Stream::seed_from_u64(0);
    let draw = |_| {
        let (bill, reward) = match source {
            BillSource::Drawn(bills) => (bills.draw(stream), arm.reward.draw(stream)),
            BillSource::Logged(rows) => {
                let row = rows.draw(stream);
                (row.bill, row.reward)
            }
        };
        Outcome {
            reward,
            bill,
            weight: 1.0,
        }
    };
    (0..OUTCOMES).map(draw).collect()
}
