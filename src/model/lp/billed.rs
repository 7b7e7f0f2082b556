//! The LP where the bills are estimates too, or the rate is not the income.
//!
//! [`Lp`] wants the savers first and the dear arms last, but an estimate of a bill can cross the
//! rate at any time. So the arms are regrouped whenever one does, and handed to it in that order.
//!
//! Until the money is gone, the best arm has the highest ratio of score to bill. That is the LP of
//! those ratios with no budget at all.

use super::kernels::larger;
use super::{Lp, LpOptimum, StableRegion};
use crate::model::{
    ArmId, ArmRange, Bases, Basis, Interval, PerArm, Prices, Regime, Side, to_float,
};

/// An arm whose bill may be nothing has this ratio, which ties with its like and stays finite.
const LARGEST_RATIO: f64 = 1e290;

#[derive(Debug)]
pub struct BilledLp {
    /// Each arm's bill, as the share of its cap that it falls short by. A fixed cost has 0, and a
    /// rebate above 1 counts as 1. The caller sets them before it solves.
    pub rebates: PerArm<f64>,
    /// C in units, which a caller may change. There is none until the money is gone.
    pub rate: Option<f64>,
    /// The caps in units.
    caps: PerArm<f64>,
    /// The LP of the last solve, and its scores. Both go by place, and not by arm.
    grouped: Lp,
    grouped_scores: PerArm<f64>,
    grouped_counts: PerArm<f64>,
    arm_at: PerArm<ArmId>,
    place_of: PerArm<ArmId>,
}

impl BilledLp {
    pub fn new(prices: &Prices) -> Self {
        let caps: PerArm<f64> = prices
            .arms()
            .map(|arm| prices.cap_in_units(arm) as f64)
            .collect();
        let rate = prices.budget().rate().unwrap_or_default() / prices.unit();
        let mut grouped = Lp::new(prices);
        grouped.surpluses.values_mut().fill(0.0);
        Self {
            rebates: caps.map(|_| 0.0),
            rate: (prices.regime() != Regime::UntilGone).then(|| to_float(&rate)),
            grouped,
            grouped_scores: caps.map(|_| 0.0),
            grouped_counts: caps.map(|_| 0.0),
            arm_at: prices.arms().collect(),
            place_of: prices.arms().collect(),
            caps,
        }
    }

    /// The bill in units that the arm's rebate stands for.
    #[inline(always)]
    pub fn bill(&self, arm: ArmId) -> f64 {
        bill(self.caps[arm], self.rebates[arm])
    }

    /// Solves the LP of `arms`, which must start with the cheapest. None of their scores may be NaN
    /// or +∞. A higher score or a higher rebate never makes an arm less wanted, so upper bounds may
    /// stand in for either.
    #[inline(never)]
    pub fn solve(&mut self, scores: &PerArm<f64>, arms: ArmRange, guess: Basis) -> LpOptimum {
        let Some(rate) = self.rate else {
            self.take_ratios(scores, arms);
            return self.grouped.solve(&self.grouped_scores, guess);
        };
        if self.grouped.dear.ranks().end != arms.len() || !self.fill_places(scores, rate) {
            self.regroup(arms.clone(), rate);
            self.fill_places(scores, rate);
        }
        let mut guess = guess.renumbered(|arm| {
            self.place_of[if arms.contains(arm) {
                arm
            } else {
                ArmId::CHEAPEST
            }]
        });
        if let Basis::Pair { cheap, dear } = guess
            && !(self.grouped.savers.contains(cheap) && self.grouped.dear.contains(dear))
        {
            guess = Basis::Single(cheap);
        }
        let mut optimum = self.grouped.solve(&self.grouped_scores, guess);
        optimum.basis = optimum.basis.renumbered(|place| self.arm_at[place]);
        optimum
    }

    /// Fills `ties` with every basis that ties with `optimum`, which the last solve gave.
    pub fn ties(&self, optimum: &LpOptimum, ties: &mut Bases) {
        let mut by_place = *optimum;
        by_place.basis = optimum.basis.renumbered(|arm| self.place_of[arm]);
        self.grouped.ties(&self.grouped_scores, &by_place, ties);
        ties.renumber(|place| self.arm_at[place]);
    }

    /// If `basis` is the only optimum, this gives about how far the scores of its cheap and its
    /// dear arm may move, and the price. `counts` are their numbers of rewards.
    pub fn room(
        &mut self,
        scores: &PerArm<f64>,
        arms: ArmRange,
        basis: Basis,
        counts: [f64; 2],
    ) -> Option<([f64; 2], f64)> {
        let mut optimum = self.solve(scores, arms.clone(), basis);
        if optimum.basis != basis {
            return None;
        }
        for (arm, count) in basis.arms().zip(counts) {
            self.grouped_counts[self.place_of[arm]] = count;
        }
        // The places past those of this solve may hold the scores of an earlier one.
        self.grouped_scores.values_mut()[arms.len()..].fill(f64::NEG_INFINITY);
        optimum.basis = basis.renumbered(|arm| self.place_of[arm]);
        let region = StableRegion::around(
            &self.grouped,
            &self.grouped_scores,
            &optimum,
            &self.grouped_counts,
        );
        let mut radii = region.radii();
        if self.rate.is_none() {
            radii = radii.map(|of_ratio| of_ratio * self.bill(basis.cheap()));
        }
        (radii[0] > 0.0).then_some((radii, self.price(&optimum)))
    }

    /// Whether `basis` is the only optimum wherever its arms' scores and rebates lie within these
    /// ranges, so long as no other arm's are above their entries.
    ///
    /// At any bill, the line through a pair is lowest with each of its arms either at its worst or
    /// at its best. A lone arm only gains from being better.
    pub fn spans(
        &mut self,
        scores: &mut PerArm<f64>,
        arms: ArmRange,
        basis: Basis,
        rewards: [Interval; 2],
        rebates: [Interval; 2],
    ) -> bool {
        use Side::{Above, Below};
        let corners = [
            [Below, Below],
            [Above, Below],
            [Below, Above],
            [Above, Above],
        ];
        let count = if basis.is_pair() { corners.len() } else { 1 };
        corners[..count].iter().all(|sides| {
            for (position, arm) in basis.arms().enumerate() {
                scores[arm] = rewards[position].end(sides[position]);
                self.rebates[arm] = rebates[position].end(sides[position]);
                if !scores[arm].is_finite() {
                    return false;
                }
            }
            let optimum = self.solve(scores, arms.clone(), basis);
            optimum.is_unique && optimum.basis == basis
        })
    }

    /// The reward that one more unit buys at the optimum.
    pub fn price(&self, optimum: &LpOptimum) -> f64 {
        match self.rate {
            Some(_) => optimum.price,
            None => optimum.value,
        }
    }

    /// By how much this score of `arm` would fall short of entering the optimum.
    pub fn reduced_cost(&self, optimum: &LpOptimum, arm: ArmId, score: f64) -> f64 {
        match self.rate {
            Some(rate) => optimum.value - (score + optimum.price * (rate - self.bill(arm))),
            None => optimum.value * self.bill(arm) - score,
        }
    }

    #[inline]
    fn take_ratios(&mut self, scores: &PerArm<f64>, arms: ArmRange) {
        let count = arms.len();
        let ratios = &mut self.grouped_scores.values_mut()[..count];
        let bills = self.caps.values().iter().zip(self.rebates.values());
        for ((ratio, &score), (&cap, &rebate)) in ratios.iter_mut().zip(scores.values()).zip(bills)
        {
            // A lower bill would make a loss look worse, so a loss is set against the cap.
            let quotient = score / if score > 0.0 { bill(cap, rebate) } else { cap };
            *ratio = if quotient < LARGEST_RATIO {
                quotient
            } else {
                LARGEST_RATIO
            };
        }
        self.set_groups(0, count, count);
    }

    /// Gives each place its arm's score and surplus, and says whether every arm is still in the
    /// right group.
    #[inline(always)]
    fn fill_places(&mut self, scores: &PerArm<f64>, rate: f64) -> bool {
        let mut are_in_place = true;
        let mut largest_surplus = 0.0;
        for place in ArmRange::of_ranks(0..self.grouped.dear.ranks().end) {
            let arm = self.arm_at[place];
            let surplus = rate - self.bill(arm);
            are_in_place &= (surplus > 0.0) == self.grouped.savers.contains(place);
            are_in_place &= (surplus < 0.0) == self.grouped.dear.contains(place);
            self.grouped.surpluses[place] = surplus;
            self.grouped_scores[place] = scores[arm];
            largest_surplus = larger(surplus.abs(), largest_surplus);
        }
        self.grouped.largest_surplus = largest_surplus;
        are_in_place
    }

    /// Within each group the arms stay in cost order.
    #[inline(never)]
    fn regroup(&mut self, arms: ArmRange, rate: f64) {
        let mut savers = 0;
        let mut cheap = 0;
        for arm in arms.clone() {
            savers += usize::from(self.bill(arm) < rate);
            cheap += usize::from(self.bill(arm) <= rate);
        }
        let mut next_places = [0, savers, cheap];
        for arm in arms.clone() {
            let surplus = rate - self.bill(arm);
            let group = usize::from(surplus <= 0.0) + usize::from(surplus < 0.0);
            let place = ArmId::at_rank(next_places[group]);
            next_places[group] += 1;
            self.arm_at[place] = arm;
            self.place_of[arm] = place;
        }
        self.set_groups(savers, cheap, arms.len());
    }

    #[inline(always)]
    fn set_groups(&mut self, savers: usize, cheap: usize, all: usize) {
        self.grouped.savers = ArmRange::of_ranks(0..savers);
        self.grouped.at_budget = ArmRange::of_ranks(savers..cheap);
        self.grouped.dear = ArmRange::of_ranks(cheap..all);
    }
}

#[inline(always)]
fn bill(cap: f64, rebate: f64) -> f64 {
    if rebate < 1.0 {
        cap - cap * rebate
    } else {
        0.0
    }
}
