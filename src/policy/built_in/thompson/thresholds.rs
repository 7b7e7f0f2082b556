//! Chooses the thresholds of the arms outside the optimum.
//!
//! A low threshold is often passed by the arm's draws, and a high one often lies above the line.
//! Both cost time, so a threshold stands where the two are about equally rare.

use super::beliefs::Beliefs;
use super::line::{Crowd, Line, Wobble, draw_all};
use crate::model::lp::{BilledLp, LpOptimum};
use crate::model::{ArmId, Basis, PerArm, Stream};
use crate::policy::View;

/// From this many decisions a run is *late*. The favourites' draws then hardly move the line, so
/// an outsider's threshold may stand just below it.
pub const MANY_DECISIONS: u64 = 10_000;

/// The least and the most of the way from an arm's centre up to the line that its threshold stands.
const LOWEST_SHARE: f64 = 0.3;
const HIGHEST_SHARE: f64 = 0.97;

/// In a crowd, no threshold need be more standard deviations away than this.
const FAR_ENOUGH: f64 = 4.0;

/// An arm whose thresholds are nearer than this many standard deviations is a contender.
const NEAREST: f64 = 0.8;

/// Thresholds are looked for up to this many standard deviations further, by so many halvings.
const SEARCHED: f64 = 6.4;
const HALVINGS: u32 = 6;

/// Where the arms' draws lie. An arm that scores +∞ has its sample mean.
pub fn centres(beliefs: &Beliefs, means: &PerArm<f64>) -> PerArm<f64> {
    let centre = |arm| {
        let (centre, _) = beliefs.posteriors[arm].centre_and_spread();
        if centre.is_finite() {
            centre
        } else {
            means[arm]
        }
    };
    means.arms().map(centre).collect()
}

/// For each standard deviation that an arm's draws may rise, the line may fall by this many.
///
/// Favourites need more room than contenders do, and most as a pair. But their fences pay only
/// once the outsiders seldom have alarms, which takes longer the more of them there are.
fn caution(view: &View, basis: Basis, now: u64) -> f64 {
    let arms = view.problem.arms().len() as f64;
    let most = match (view.problem.is_steady(), basis.is_pair()) {
        (true, true) => 3.5,
        (true, false) => 2.5,
        (false, _) => 1.5,
    };
    (1.2 + now as f64 / (25.0 * arms * arms)).min(most)
}

/// The thresholds of the steady regime, in which only rewards are drawn.
pub struct RewardThresholds {
    line: Line,
    wobble: Wobble,
    caution: f64,
    crowd: Option<Crowd>,
    is_late: bool,
}

impl RewardThresholds {
    /// `optimum` is that of the centres.
    pub fn new(
        view: &View,
        rewards: &Beliefs,
        optimum: &LpOptimum,
        now: u64,
        stream: &mut Stream,
    ) -> Self {
        let anchor = |arm| (fixed_excess(view, arm), spread(rewards, arm));
        let trial = || {
            let draws = draw_all(&rewards.posteriors, stream);
            let optimum = view.problem.lp.solve(&draws, optimum.basis);
            (optimum.value, Line::of(&optimum))
        };
        Self {
            line: Line::of(optimum),
            wobble: Wobble::of(optimum.basis, anchor),
            crowd: Crowd::is_likely(view, &rewards.posteriors).then(|| Crowd::of(trial)),
            caution: caution(view, optimum.basis, now),
            is_late: now >= MANY_DECISIONS,
        }
    }

    pub fn of(&self, view: &View, rewards: &Beliefs, arm: ArmId, centre: f64) -> f64 {
        let excess = fixed_excess(view, arm);
        let posterior = &rewards.posteriors[arm];
        if let Some(crowd) = &self.crowd {
            // The lower a threshold is, the less often the LP wants it.
            return crowd
                .floor(excess)
                .min(posterior.rough_quantile(FAR_ENOUGH));
        }
        let gap = (self.line.height(excess) - centre).max(0.0);
        // Take a Bernoulli arm whose line is at 1.2. It is never pulled again, so its draws stay
        // as wide as they are, and would pass a threshold of 0.9 at a steady rate for ever. They
        // never pass one at the top of their range.
        let top = posterior.top();
        if self.is_late && top < centre + gap && posterior.reaches_top(view.problem.most_periods())
        {
            return top;
        }
        let (_, spread) = posterior.centre_and_spread();
        let share = spread / (spread + self.caution * self.wobble.at(excess));
        // The share is NaN if neither moves.
        let share = if share > LOWEST_SHARE {
            share.min(HIGHEST_SHARE)
        } else {
            LOWEST_SHARE
        };
        top.min(centre + share * gap)
    }
}

/// The thresholds outside the steady regime, in which an arm has one for its reward and one for its
/// rebate. Its draws must pass one of them for it to reach the line.
pub struct BilledThresholds {
    pub basis: Basis,
    /// There is none until the money is gone.
    rate: Option<f64>,
    line: Line,
    wobble: Wobble,
    caution: f64,
    crowd: Option<Crowd>,
}

impl BilledThresholds {
    pub fn new(
        view: &View,
        [rewards, rebates]: [&Beliefs; 2],
        lp: &mut BilledLp,
        now: u64,
        stream: &mut Stream,
    ) -> Self {
        let trial = || {
            let draws = draw_all(&rewards.posteriors, stream);
            lp.rebates = draw_all(&rebates.posteriors, stream);
            let optimum = lp.solve(&draws, view.usable_arms(), Basis::CHEAPEST);
            (optimum.value, Line::of_billed(lp, &optimum))
        };
        let crowd = Crowd::is_likely(view, &rewards.posteriors).then(|| Crowd::of(trial));

        lp.rebates = centres(rebates, &view.history.rebates.means);
        let centres = centres(rewards, &view.history.rewards.means);
        let optimum = lp.solve(&centres, view.usable_arms(), Basis::CHEAPEST);
        let line = Line::of_billed(lp, &optimum);
        let anchor = |arm| {
            let spread_of_bill = cap(view, arm) * spread(rebates, arm);
            let spread = spread(rewards, arm) + line.price.abs() * spread_of_bill;
            (lp.bill(arm) - lp.rate.unwrap_or(0.0), spread)
        };
        let wobble = match lp.rate {
            Some(_) => Wobble::of(optimum.basis, anchor),
            None => Wobble::through_origin(anchor(optimum.basis.cheap())),
        };
        Self {
            basis: optimum.basis,
            rate: lp.rate,
            line,
            wobble,
            caution: caution(view, optimum.basis, now),
            crowd,
        }
    }

    /// The thresholds of the arm's reward and of its rebate, unless it is too near the line.
    pub fn of(&self, view: &View, beliefs: [&Beliefs; 2], arm: ArmId) -> Option<[f64; 2]> {
        let corner = |z| beliefs.map(|beliefs| beliefs.posteriors[arm].rough_quantile(z));
        let is_low_enough = |z| {
            let [reward, rebate] = corner(z);
            let excess = cap(view, arm) * (1.0 - rebate) - self.rate.unwrap_or(0.0);
            match &self.crowd {
                Some(crowd) => reward < crowd.floor(excess),
                None => reward < self.fallen_line(excess, self.caution * z),
            }
        };
        let mut z = NEAREST;
        if self.basis.contains(arm) || !is_low_enough(z) {
            return None;
        }
        let mut step = SEARCHED;
        for _ in 0..HALVINGS {
            step *= 0.5;
            if is_low_enough(z + step) {
                z += step;
            }
        }
        Some(corner(z))
    }

    /// The line's height when it has fallen by `z` standard deviations.
    fn fallen_line(&self, excess: f64, z: f64) -> f64 {
        let height = self.line.height(excess);
        let fall = z * self.wobble.at(excess);
        // A ratio falls mostly because its bill rises, and that never takes it to 0.
        if self.rate.is_none() && height > 0.0 {
            return height / (1.0 + fall / height);
        }
        height - fall
    }
}

fn spread(beliefs: &Beliefs, arm: ArmId) -> f64 {
    beliefs.posteriors[arm].centre_and_spread().1
}

fn fixed_excess(view: &View, arm: ArmId) -> f64 {
    -(view.problem.prices.surplus(arm) as f64)
}

fn cap(view: &View, arm: ArmId) -> f64 {
    view.problem.prices.cap_in_units(arm) as f64
}
