//! Which arm `thrifty` saves on, and whether an untried arm is worth its trial at all.
//!
//! The cheapest arm saves fastest, but may be far worse than one that saves a little more slowly.

use super::late::SPREAD_BEFORE_ANY_REWARD;
use super::outlook::Outlook;
use super::scores::Scores;
use crate::model::lp::LpOptimum;
use crate::model::{ArmId, ArmRange, Basis, Stream, Units, units_as_float};
use crate::policy::View;
use crate::policy::pacing::seems_to_save;
use crate::policy::parts::pick_uniformly;

/// The LP's own saver is questioned only if some arm saves at least this many times as slowly.
const MUCH_SLOWER: f64 = 4.0;

/// A trial may cost this many times the spread of the means, for each pull within the arm's reach.
const TRIAL_ALLOWANCE: f64 = 5.0;

/// It may always cost that spread in this share of the periods left. A very dear arm may pay in
/// proportion to its price, so passing it over can lose far more than trying it.
const SHARE_FOR_TRIAL: f64 = 1.0 / 16.0;

/// Until the money is gone, a trial may cost this share of what the money left would earn on an
/// ordinary bill and the highest score.
const SHARE_OF_ORDINARY_EARNINGS: f64 = 0.5;

/// Amounts that differ by more than this share of their size do not differ by rounding alone.
const MARGIN: f64 = 1e-9;

/// The arms that can pay for a pull of one arm before the horizon, going by their scored bills.
#[derive(Clone, Copy)]
struct TimelySavers {
    dear: ArmId,
    /// The money that must still be saved before the dear arm is safe.
    shortfall: f64,
    periods: f64,
}

impl TimelySavers {
    #[inline]
    fn of(view: &View, dear: ArmId) -> Self {
        let needed = -Units::from(view.problem.prices.surplus(dear));
        Self {
            dear,
            shortfall: units_as_float((needed - view.balance).max(0)),
            periods: (view.periods_left() - 1) as f64,
        }
    }

    #[inline]
    fn contains(self, view: &View, scores: &Scores, arm: ArmId) -> bool {
        let surplus = scores.surplus(view, arm);
        surplus > 0.0
            && self.periods * surplus >= self.shortfall
            && arm != self.dear
            && scores.of_arms[arm].is_finite()
    }

    /// The arms among which they lie.
    #[inline]
    fn candidates(self, view: &View) -> ArmRange {
        let prices = &view.problem.prices;
        if !view.problem.is_steady() {
            return prices.arms();
        }
        let is_fast_enough = |arm| self.periods * prices.surplus(arm) as f64 >= self.shortfall;
        prices.savers().leading(is_fast_enough)
    }

    /// Whether one of them has at most this surplus.
    #[inline]
    fn have_one_as_slow_as(self, view: &View, scores: &Scores, surplus: f64) -> bool {
        let is_as_slow = |arm| scores.surplus(view, arm) <= surplus;
        let mut candidates = self.candidates(view);
        // Fixed costs are in order, so the last is the slowest.
        if view.problem.is_steady() {
            return candidates.next_back().is_some_and(is_as_slow);
        }
        candidates.any(|arm| is_as_slow(arm) && self.contains(view, scores, arm))
    }

    /// The allowed one that loses least for each unit that it saves, where a period is worth
    /// `value`.
    fn least_loss(
        self,
        view: &View,
        scores: &Scores,
        value: f64,
        is_allowed: impl Fn(ArmId) -> bool,
        stream: &mut Stream,
    ) -> Option<ArmId> {
        let may_save = |arm| self.contains(view, scores, arm) && is_allowed(arm);
        least_loss_among(self.candidates(view), view, scores, value, may_save, stream)
    }

    /// The same for fixed costs, where one of them is on the optimum's line. Only those near that
    /// line can then lose as little.
    fn least_loss_near_line(
        self,
        view: &View,
        scores: &Scores,
        optimum: &LpOptimum,
        stream: &mut Stream,
    ) -> Option<ArmId> {
        let LpOptimum { value, price, .. } = *optimum;
        let largest_rise = price * scores.surplus(view, ArmId::CHEAPEST);
        let level = value - MARGIN * (value.abs() + largest_rise);
        let mut near = Vec::new();
        let lp = &view.problem.lp;
        lp.list_reaching(
            &scores.of_arms,
            self.candidates(view),
            level,
            price,
            &mut near,
        );

        // Thousands of arms may have given only the top of their range, and lose nothing.
        if near.iter().all(|&arm| scores.of_arms[arm] == value) {
            return pick_uniformly(near.iter().copied(), stream);
        }
        least_loss_among(near.into_iter(), view, scores, value, |_| true, stream)
    }
}

/// Draws one of the arms that may save, and that lose least for each unit that they save.
#[inline]
fn least_loss_among(
    arms: impl Iterator<Item = ArmId>,
    view: &View,
    scores: &Scores,
    value: f64,
    may_save: impl Fn(ArmId) -> bool,
    stream: &mut Stream,
) -> Option<ArmId> {
    let mut least = f64::INFINITY;
    let mut best_savers = Vec::new();
    for arm in arms {
        let loss_per_period = value - scores.of_arms[arm];
        let surplus = scores.surplus(view, arm);
        // Most savers are far worse than the best so far, which shows without a division.
        let is_far_worse = loss_per_period > least * surplus + MARGIN * loss_per_period.abs();
        if is_far_worse || !may_save(arm) {
            continue;
        }
        let loss = loss_per_period / surplus;
        if loss < least {
            least = loss;
            best_savers.clear();
        }
        if loss == least {
            best_savers.push(arm);
        }
    }
    pick_uniformly(best_savers.iter().copied(), stream)
}

/// The arm to save on for the dear arm of the LP's pair.
///
/// That arm's optimistic score is a reason to pull it, but no reason to save for it at a loss. So
/// the savers are compared as if it scored a little below its mean.
pub fn saver_for_pair(
    view: &View,
    scores: &mut Scores,
    cheap: ArmId,
    dear: ArmId,
    stream: &mut Stream,
) -> ArmId {
    let savers = TimelySavers::of(view, dear);
    let much_slower = scores.surplus(view, cheap) / MUCH_SLOWER;
    if !savers.have_one_as_slow_as(view, scores, much_slower) || !scores.has_own_bound(view, dear) {
        return cheap;
    }
    let optimum = scores.cautious_optimum(view, dear);

    // No arm lies above the LP's line, so a saver on that line loses least. That spares a search.
    let is_on_the_line = savers.contains(view, scores, optimum.basis.cheap());
    if is_on_the_line && optimum.is_unique {
        return optimum.basis.cheap();
    }
    let saver = if is_on_the_line && view.problem.is_steady() {
        savers.least_loss_near_line(view, scores, &optimum, stream)
    } else {
        savers.least_loss(view, scores, optimum.value, |_| true, stream)
    };
    saver.unwrap_or(cheap)
}

/// The basis itself, unless its cheap arm saves only at its scored bill. That arm must be pulled
/// before anything is spent on another, or it would never be known to save. So it becomes the dear
/// arm of a pair, whose saver may in turn be such an arm, but with a lower cap.
#[inline]
pub fn with_true_saver(
    view: &View,
    scores: &mut Scores,
    mut basis: Basis,
    stream: &mut Stream,
) -> Basis {
    let prices = &view.problem.prices;
    loop {
        let dear = basis.cheap();
        if !prices.is_billed(dear) || prices.surplus(dear) >= 0 || seems_to_save(dear, view) {
            return basis;
        }
        let value = scores.cautious_optimum(view, dear).value;
        let is_allowed =
            |arm| seems_to_save(arm, view) || prices.surplus(arm) > prices.surplus(dear);
        let savers = TimelySavers::of(view, dear);
        let Some(cheap) = savers.least_loss(view, scores, value, is_allowed, stream) else {
            return Basis::Single(dear);
        };
        basis = Basis::Pair { cheap, dear };
    }
}

/// The arm to save on for a trial of an untried arm that is not safe, unless the trial costs more
/// than can be hoped from it.
pub fn saver_for_trial(
    view: &View,
    scores: &mut Scores,
    untried: ArmId,
    stream: &mut Stream,
) -> Option<ArmId> {
    let value = scores.value(view);
    let spread = spread_of_means(view, scores);
    let periods_left = view.periods_left() as f64;
    let reach = Outlook::of(view).reach(view, view.mean_bill_in_units(untried));
    let hoped_gain = spread * reach;
    // Each period of waiting also gives up its share of that gain.
    let hoped_value = value + hoped_gain / periods_left;
    let savers = TimelySavers::of(view, untried);
    let saver = savers.least_loss(view, scores, hoped_value, |_| true, stream)?;

    let wait = savers.shortfall / scores.surplus(view, saver);
    let loss = wait * (value - scores.of_arms[saver]);
    let allowance = (TRIAL_ALLOWANCE * hoped_gain).max(SHARE_FOR_TRIAL * periods_left * spread);
    (loss <= allowance).then_some(saver)
}

/// From the lowest mean to the highest modest bound, among the arms that have been seen. It is the
/// only hint at how much better an untried arm may be.
fn spread_of_means(view: &View, scores: &mut Scores) -> f64 {
    if scores.has_no_reward_yet() {
        return SPREAD_BEFORE_ANY_REWARD;
    }
    let mut lowest = f64::INFINITY;
    let mut highest = f64::NEG_INFINITY;
    for arm in view.problem.arms() {
        if scores.has_own_bound(view, arm) {
            lowest = lowest.min(view.history.rewards.means[arm]);
            highest = highest.max(scores.modest(view, arm));
        }
    }
    (highest - lowest).max(0.0)
}

/// Until the money is gone, whether to risk an unknown bill, which is taken to be the average of
/// the arms tried. Once an arm has been found that earns vastly more for its money than the others
/// do, that bill would cost more than another such arm is likely to gain.
pub fn is_worth_an_unknown_bill(view: &View, scores: &mut Scores) -> bool {
    let mut arms_tried = 0.0;
    let mut sum_of_bills = 0.0;
    let mut highest_score = 0.0f64;
    for arm in view.usable_arms() {
        if scores.has_own_bound(view, arm) {
            arms_tried += 1.0;
            sum_of_bills += view.mean_bill_in_units(arm);
            highest_score = highest_score.max(scores.of_arms[arm]);
        }
    }
    if highest_score == 0.0 || sum_of_bills == 0.0 {
        return true;
    }
    let ordinary_bill = sum_of_bills / arms_tried;
    let ordinary_earnings = highest_score * units_as_float(view.balance) / ordinary_bill;
    scores.value(view) * ordinary_bill <= SHARE_OF_ORDINARY_EARNINGS * ordinary_earnings
}
