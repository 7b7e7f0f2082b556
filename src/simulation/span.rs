//! Draws the bills and the rewards of a span of pulls, without the agent.
//!
//! Arrays of two hold the value for the cheap arm of the basis, and then that for the dear arm.

use super::biller::Biller;
use super::reward_source::RewardSource;
use super::stop::StopSignal;
use crate::model::{ArmId, Interval, Summary, Units};
use crate::policy::{PacedBatch, Samples, View};

/// What one arm's pulls in a span came to.
#[derive(Clone, Copy, Default)]
pub struct Takings {
    pub rewards: Summary,
    pub bills: Units,
    /// The sum of the rebates' squared deviations.
    pub spread_of_rebates: f64,
}

/// One arm in a span: where its bills and rewards come from, and their sums so far.
pub struct SpanArm<'a> {
    pub source: RewardSource<'a>,
    /// An arm with a fixed cost has none.
    pub biller: Option<Biller<'a>>,
    cap: i64,
    rebate_per_unit: f64,
    pulls: u64,
    bills: Units,
    rewards: Sums,
    rebates: Sums,
}

/// Sums of the rewards or of the rebates, which also tell whether their mean has left a fence.
#[derive(Clone, Copy)]
struct Sums {
    sum: f64,
    /// Squares are taken about the earlier mean, lest a large mean drown the spread.
    centre: f64,
    squares: f64,
    earlier_count: f64,
    edges: Interval,
}

impl Sums {
    /// An arm that has no samples, or whose value is known, is not watched.
    #[inline(always)]
    fn new(samples: &Samples, arm: ArmId, edges: Interval) -> Self {
        let count = samples.seen.values().get(arm.rank());
        let (centre, earlier_count, edges) = match count {
            Some(&count) if count.is_finite() => (samples.means[arm], count, edges),
            _ => (0.0, 0.0, Interval::EVERYTHING),
        };
        Self {
            sum: 0.0,
            centre,
            squares: 0.0,
            earlier_count,
            edges,
        }
    }

    #[inline(always)]
    fn add(&mut self, value: f64, count: f64) {
        let distance = value - self.centre;
        self.sum += count * value;
        self.squares += count * distance * distance;
    }

    /// The sum of all values, with the earlier ones.
    #[inline(always)]
    fn total(&self) -> f64 {
        self.centre * self.earlier_count + self.sum
    }

    /// Whether the mean of all values, of which `pulls` are in the span, is within the edges.
    #[inline(always)]
    fn is_within_edges(&self, pulls: f64) -> bool {
        let sum = self.total();
        let count = self.earlier_count + pulls;
        self.edges.low * count < sum && sum < self.edges.high * count
    }

    #[inline(always)]
    fn summary(&self, pulls: u64) -> Summary {
        let count = pulls as i64 as f64;
        let distances = self.sum - count * self.centre;
        Summary {
            count: pulls,
            sum: self.sum,
            squared_deviations: (self.squares - distances * distances / count).max(0.0),
        }
    }
}

impl<'a> SpanArm<'a> {
    /// `edges` are those of the mean reward and of the mean rebate.
    #[inline(always)]
    pub fn new(
        view: &View,
        arm: ArmId,
        source: RewardSource<'a>,
        biller: Option<Biller<'a>>,
        edges: [Interval; 2],
    ) -> Self {
        let cap = view.problem.prices.cap_in_units(arm);
        Self {
            source,
            biller,
            cap,
            rebate_per_unit: 1.0 / cap.max(1) as f64,
            pulls: 0,
            bills: 0,
            rewards: Sums::new(&view.history.rewards, arm, edges[0]),
            rebates: Sums::new(&view.history.rebates, arm, edges[1]),
        }
    }

    #[inline(always)]
    fn add_bills(&mut self, bill: i64, count: u64) {
        self.bills += Units::from(bill) * Units::from(count);
        let rebate = (self.cap - bill) as f64 * self.rebate_per_unit;
        self.rebates.add(rebate, count as i64 as f64);
    }

    /// Plays one period on this balance, and gives its reward.
    #[inline(always)]
    fn pull_on(&mut self, balance: &mut Units, income: i64) -> f64 {
        let (bill, reward) = match &mut self.biller {
            Some(biller) => biller.draw(&mut self.source),
            None => (self.cap, self.source.draw_one()),
        };
        self.pulls += 1;
        self.add_bills(bill, 1);
        self.rewards.add(reward, 1.0);
        *balance += Units::from(income - bill);
        reward
    }

    #[inline(always)]
    fn may_go_on(&self, most_pulls: u64) -> bool {
        let pulls = self.pulls as i64 as f64;
        self.pulls < most_pulls
            && self.rewards.is_within_edges(pulls)
            && self.rebates.is_within_edges(pulls)
    }

    /// The mean of all the arm's bills in units. Before any it is the cap.
    #[inline(always)]
    fn mean_bill(&self) -> f64 {
        let count = self.rebates.earlier_count + self.pulls as i64 as f64;
        self.cap as f64 * (1.0 - self.rebates.total() / count.max(1.0))
    }

    #[inline(always)]
    pub fn takings(&self) -> Takings {
        Takings {
            rewards: self.rewards.summary(self.pulls),
            bills: self.bills,
            spread_of_rebates: self.rebates.summary(self.pulls).squared_deviations,
        }
    }

    /// Makes all of the span's pulls at once, and draws only how often each bill comes.
    #[inline]
    pub fn leap(&mut self, pulls: u64, stop: &StopSignal) -> Takings {
        self.pulls = pulls;
        let mut has_rewards = false;
        if let Some(mut biller) = self.biller.take() {
            biller.count(pulls, |bill, reward, count| {
                self.add_bills(bill, count);
                if let Some(reward) = reward {
                    self.rewards.add(reward, count as f64);
                    has_rewards = true;
                }
            });
            self.biller = Some(biller);
        } else {
            self.add_bills(self.cap, pulls);
        }
        let mut takings = self.takings();
        if !has_rewards {
            takings.rewards = self.source.draw_many_until(pulls, stop);
        }
        takings
    }
}

/// Where a walk must end: after so many periods, or once the balance has fallen this low.
#[derive(Clone, Copy)]
pub struct WalkEnd {
    pub periods: u64,
    pub balance: Units,
}

/// Plays the batch period by period, for as long as its arms are safe and within their edges.
/// `note` is told of each pull whether it was of the dear arm, and its reward.
#[inline(always)]
pub fn walk(
    view: &View,
    batch: &mut PacedBatch,
    [cheap, dear]: &mut [SpanArm; 2],
    end: WalkEnd,
    mut note: impl FnMut(bool, f64),
) {
    let income = view.problem.prices.income();
    let periods_left = view.periods_left();
    let mut balance = view.balance;
    for period in 0..end.periods {
        // With no horizon the periods left are a guess, which no reserve depends on.
        let periods_left = periods_left.saturating_sub(period).max(1);
        // Each arm has its own copy of the steps, which keeps its sums in the registers.
        let goes_on = if batch.is_dear_due(balance, periods_left, || dear.mean_bill()) {
            let reward = dear.pull_on(&mut balance, income);
            note(true, reward);
            dear.may_go_on(batch.pulls_left[1])
        } else if batch.is_cheap_safe(balance) {
            let reward = cheap.pull_on(&mut balance, income);
            note(false, reward);
            cheap.may_go_on(batch.pulls_left[0])
        } else {
            false
        };
        if !goes_on || balance <= end.balance {
            break;
        }
    }
    batch.pulls_left[0] -= cheap.pulls;
    batch.pulls_left[1] -= dear.pulls;
}
