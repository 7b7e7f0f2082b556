//! `thrifty`'s upper bounds on an arm's mean reward and mean rebate, and the levels that they have.

use libm::log1p;

use super::outlook::Outlook;
use crate::model::{ArmId, Family, Regime};
use crate::policy::View;
use crate::policy::parts::{KlScore, Score};

/// An arm's reach is divided into this many shares for each arm, and one share is at stake.
const SHARES_PER_ARM: f64 = 3.0;

/// A part of a level never falls more than this far short of the whole. Where only one of an arm's
/// bounds matters, the part alone would leave too many long runs stuck on a wrong arm.
const LARGEST_SHORTFALL: f64 = 4.0;

/// At this level, a bound lies about 0.7 standard errors above the mean.
const MODEST_LEVEL: f64 = 0.25;

/// An arm whose bills vary is raised by two bounds at once, so each gets only a part of a level.
struct Parts {
    reward: f64,
    bill: f64,
}

impl Parts {
    /// In a ratio the two count alike. But under a rate, money may be worth little, and then the
    /// bound on the reward stands almost alone.
    #[inline(always)]
    fn of(view: &View) -> Self {
        match view.problem.regime {
            Regime::UntilGone => Self {
                reward: 1.0 / 3.0,
                bill: 1.0 / 3.0,
            },
            Regime::Steady | Regime::Paced => Self {
                reward: 1.0 / 2.0,
                bill: 1.0 / 4.0,
            },
        }
    }
}

/// The rewards of one arm that a bound counts on.
#[derive(Clone, Copy)]
pub struct Rewards {
    arm: ArmId,
    /// It includes the rewards that are expected to come, as if they were like those seen.
    pub count: f64,
}

impl Rewards {
    /// `share_answered` is the share of all pulls whose rewards have come.
    #[inline]
    pub fn of(view: &View, arm: ArmId, share_answered: f64) -> Self {
        let count = view.history.rewards.seen[arm] + share_answered * awaited_rewards(view, arm);
        Self { arm, count }
    }

    /// The level at which the arm's bound is its score.
    #[inline(always)]
    pub fn level(self, view: &View, outlook: Outlook) -> f64 {
        let level = level(view, outlook, self.arm, self.count, Parts::of(view).reward);
        // A sample variance is often far too small, so an unknown one gets twice the level.
        if view.problem.families[self.arm].has_unknown_variance() {
            return 2.0 * level;
        }
        level
    }

    /// A higher bound than the score, for a second look at a dear arm while money lies unspent.
    pub fn generous(self, view: &View) -> f64 {
        let others = (view.problem.prices.real_arms().len() - 1).max(1) as f64;
        let periods = view.history.periods + view.periods_left();
        let pulls_at_stake = periods as f64 / (others * others);
        self.upper_bound(view, log1p(pulls_at_stake / self.count))
    }

    /// A bound that is only a little above the mean.
    pub fn modest(self, view: &View) -> f64 {
        self.upper_bound(view, MODEST_LEVEL)
    }

    #[inline]
    pub fn upper_bound(self, view: &View, level: f64) -> f64 {
        let Self { arm, count } = self;
        let mean = view.history.rewards.means[arm];
        match view.problem.families[arm] {
            Family::Bounded { high, .. } => {
                let variance = view.history.rewards.variances[arm];
                let bound_below = |top| {
                    if count == 0.0 {
                        return top;
                    }
                    bound_below_top(top, mean, variance, level / count)
                };
                // Both bounds hold. The second spares each arm the many pulls that would show that
                // it has no outlier, where an outlier could hardly change its mean.
                let bound = bound_below(high);
                match view.problem.outliers {
                    Some(outliers) => bound.min(bound_below(outliers.usual_top) + outliers.lift),
                    None => bound,
                }
            }
            family if count == 0.0 => family.support().high,
            _ => KlScore.score(view.rewards(), arm, mean, count, level),
        }
    }
}

/// The arm's pulls whose rewards have not come.
#[inline]
pub fn awaited_rewards(view: &View, arm: ArmId) -> f64 {
    (view.history.pulls[arm] - view.history.rewards.seen[arm]).max(0.0)
}

/// The upper bound on the mean rebate of an arm whose bills vary, and so the lower bound on its
/// mean bill. Before any bill it is 0, so that the arm counts at its cap.
pub fn rebate_score(view: &View, outlook: Outlook, arm: ArmId) -> f64 {
    let rebates = &view.history.rebates;
    let count = rebates.seen[arm];
    if count == 0.0 {
        return 0.0;
    }
    let mean = rebates.means[arm];
    let variance = rebates.variances[arm];
    // The bound has room to spare, except where each bill is either nothing or the whole cap. Only
    // such bills have the largest variance that their mean allows.
    let is_all_or_nothing = variance >= (1.0 - 1e-9) * mean * (1.0 - mean);
    let part = if is_all_or_nothing {
        2.0 * Parts::of(view).bill
    } else {
        Parts::of(view).bill
    };
    let level = level(view, outlook, arm, count, part);
    bound_below_top(1.0, mean, variance, level / count)
}

/// The level of a bound that rests on `count` values. `part` applies only if the bills vary.
#[inline(always)]
fn level(view: &View, outlook: Outlook, arm: ArmId, count: f64, part: f64) -> f64 {
    let prices = &view.problem.prices;
    let shares = SHARES_PER_ARM * prices.real_arms().len() as f64;
    let bill = view.mean_bill_in_units(arm);
    let pulls_at_stake = outlook.reach(view, bill) / shares * outlook.weight_of_stake(view, bill);
    if !prices.is_billed(arm) {
        return log1p(pulls_at_stake / count);
    }
    let whole = log1p(SHARES_PER_ARM * pulls_at_stake / count);
    (part * whole).max(whole - LARGEST_SHORTFALL)
}

/// The KL bound for values that are either at the top or one step below it, with the step and its
/// chance chosen to give this mean and this variance.
///
/// The bottom of the range plays no part. So one very low reward of some other arm does no harm,
/// and neither does a cap far above the bills.
fn bound_below_top(top: f64, mean: f64, variance: f64, allowance: f64) -> f64 {
    let distance = top - mean;
    if distance <= 0.0 {
        return mean;
    }
    let step = distance + variance / distance;
    let chance_of_top = Family::BERNOULLI.upper_bound(1.0 - distance / step, allowance);
    top - step * (1.0 - chance_of_top)
}
