//! `thrifty`'s upper bounds on each arm's mean. A score is kept until its arm is observed again, or
//! a quarter of the periods left have gone.

use libm::log1p;

use crate::model::lp::LpOptimum;
use crate::model::{ArmId, ArmSet, Basis, Family, PerArm, Units};
use crate::policy::parts::{KlScore, Score};
use crate::policy::{Problem, View};

/// An arm's reach is divided into this many shares for each arm, and one share is at stake.
const SHARES_PER_ARM: f64 = 3.0;

/// A saver is slow if the cheapest arm saves more than this many times as fast.
const SLOW: f64 = 12.0;

/// At this level, a bound lies about 0.7 standard errors above the mean.
const MODEST_LEVEL: f64 = 0.25;

pub struct Scores {
    /// What the LP is solved on. It has −∞ for an arm that is untried or out of reach.
    pub of_arms: PerArm<f64>,
    /// An arm is *untried* while it has too few rewards, and no top to its range, to give any upper
    /// bound at all.
    is_untried: PerArm<bool>,
    untried_arms: usize,
    /// These two are worked out when they are first wanted.
    generous: PerArm<Option<f64>>,
    modest: PerArm<Option<f64>>,
    outdated: ArmSet,
    /// With this many periods left, every score is renewed.
    renew_all_at: u64,
    /// The last answer of [`Self::optimum_with`], which is the best guess at the next.
    guess: Basis,
}

impl Scores {
    pub fn new(problem: &Problem) -> Self {
        Self {
            of_arms: problem.per_arm(0.0),
            is_untried: problem.per_arm(false),
            untried_arms: 0,
            generous: problem.per_arm(None),
            modest: problem.per_arm(None),
            outdated: ArmSet::new(problem.arms().len()),
            renew_all_at: u64::MAX,
            guess: Basis::CHEAPEST,
        }
    }

    #[inline(always)]
    pub fn observed(&mut self, arm: ArmId) {
        self.outdated.insert(arm);
    }

    /// Brings the scores up to date, as each batch needs.
    pub fn renew(&mut self, view: &View) {
        for position in 0..self.outdated.members().len() {
            let arm = self.outdated.members()[position];
            self.set(arm, score(view, arm));
            self.generous[arm] = None;
            self.modest[arm] = None;
        }
        self.outdated.clear();
        if view.periods_left() <= self.renew_all_at {
            self.renew_all_at = view.periods_left() * 3 / 4;
            for arm in view.problem.arms() {
                self.set(arm, score(view, arm));
            }
        }
        for arm in view.problem.arms().rev() {
            if extra_cost(view, arm) <= spare_money(view) {
                break;
            }
            self.set(arm, f64::NEG_INFINITY);
        }
    }

    #[inline]
    fn set(&mut self, arm: ArmId, score: f64) {
        let is_untried = score == f64::INFINITY;
        self.untried_arms += usize::from(is_untried);
        self.untried_arms -= usize::from(self.is_untried[arm]);
        self.is_untried[arm] = is_untried;
        self.of_arms[arm] = if is_untried { f64::NEG_INFINITY } else { score };
    }

    /// The untried arms, cheapest first.
    pub fn untried(&self) -> impl Iterator<Item = ArmId> + Clone {
        let untried = self.is_untried.arms().filter(|&arm| self.is_untried[arm]);
        untried.take(self.untried_arms)
    }

    /// The LP's optimum if one arm had another score.
    pub fn optimum_with(&mut self, view: &View, arm: ArmId, score: f64) -> LpOptimum {
        let own_score = std::mem::replace(&mut self.of_arms[arm], score);
        let optimum = view.problem.lp.solve(&self.of_arms, self.guess);
        self.of_arms[arm] = own_score;
        self.guess = optimum.basis;
        optimum
    }

    /// A higher bound than the score, for a second look at a dear arm while money lies unspent.
    pub fn generous(&mut self, view: &View, arm: ArmId) -> f64 {
        *self.generous[arm].get_or_insert_with(|| {
            let others = (view.problem.arms().len() - 1) as f64;
            let pulls_at_stake = view.problem.most_periods() as f64 / (others * others);
            upper_bound(view, arm, level(view, arm, pulls_at_stake))
        })
    }

    /// A bound that is only a little above the mean.
    pub fn modest(&mut self, view: &View, arm: ArmId) -> f64 {
        *self.modest[arm].get_or_insert_with(|| upper_bound(view, arm, MODEST_LEVEL))
    }
}

/// The most pulls that the arm can still get.
pub fn reach(view: &View, arm: ArmId) -> f64 {
    let periods = view.periods_left() as f64;
    if view.problem.prices.surplus(arm) >= 0 {
        return periods;
    }
    periods.min(spare_money(view) as f64 / extra_cost(view, arm) as f64)
}

/// What a pull of `arm` costs beyond one of the cheapest arm.
fn extra_cost(view: &View, arm: ArmId) -> Units {
    let prices = &view.problem.prices;
    Units::from(prices.surplus(ArmId::CHEAPEST)) - Units::from(prices.surplus(arm))
}

/// The money that would be left at the horizon if only the cheapest arm were pulled.
fn spare_money(view: &View) -> Units {
    let saved_in_a_period = view.problem.prices.surplus(ArmId::CHEAPEST);
    view.balance + Units::from(view.periods_left()) * Units::from(saved_in_a_period)
}

fn score(view: &View, arm: ArmId) -> f64 {
    let Problem {
        prices, families, ..
    } = view.problem;
    let shares = SHARES_PER_ARM * prices.arms().len() as f64;
    let mut pulls_at_stake = reach(view, arm) / shares;
    if prices.surplus(arm) > 0 {
        // A slow saver that is wrongly given up is replaced by a very different mix, at great loss.
        let slowness = prices.surplus(ArmId::CHEAPEST) as f64 / prices.surplus(arm) as f64;
        pulls_at_stake *= (slowness / SLOW).max(1.0);
    }
    // A sample variance is often far too small, so an unknown one gets twice the level.
    let weight = if families[arm].has_unknown_variance() {
        2.0
    } else {
        1.0
    };
    upper_bound(view, arm, weight * level(view, arm, pulls_at_stake))
}

fn level(view: &View, arm: ArmId, pulls_at_stake: f64) -> f64 {
    log1p(pulls_at_stake / view.history.rewards.seen[arm])
}

fn upper_bound(view: &View, arm: ArmId, level: f64) -> f64 {
    let View {
        problem, history, ..
    } = view;
    let count = history.rewards.seen[arm];
    let mean = history.rewards.means[arm];
    match problem.families[arm] {
        Family::Bounded { high, .. } => {
            let bound_below = |top| {
                if count == 0.0 {
                    return top;
                }
                bound_below_top(top, mean, history.rewards.variances[arm], level / count)
            };
            // Both bounds hold. The second spares each arm the many pulls that would show that it
            // has no outlier, where an outlier could hardly change its mean.
            let bound = bound_below(high);
            match problem.outliers {
                Some(outliers) => bound.min(bound_below(outliers.usual_top) + outliers.lift),
                None => bound,
            }
        }
        family if count == 0.0 => family.support().high,
        _ => KlScore.score(view.rewards(), arm, mean, count, level),
    }
}

/// The KL bound for rewards that are either at the top or one step below it, with the step and its
/// chance chosen to give this mean and this variance.
///
/// The bottom of the range plays no part, so one very low reward of some other arm does no harm.
fn bound_below_top(top: f64, mean: f64, variance: f64, allowance: f64) -> f64 {
    let distance = top - mean;
    if distance <= 0.0 {
        return mean;
    }
    let step = distance + variance / distance;
    let chance_of_top = Family::BERNOULLI.upper_bound(1.0 - distance / step, allowance);
    top - step * (1.0 - chance_of_top)
}
