//! The ways to spend the budget that the LP chooses among, and sets of them that tie.

use std::cmp::Ordering;
use std::ops::Range;

use rand::RngExt;

use super::{ArmId, ArmRange, Interval, PerArm, Stream};

/// One cheap arm, or an arm that saves paired with a dear one. Some basis is always optimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Single(ArmId),
    Pair { cheap: ArmId, dear: ArmId },
}

impl Basis {
    /// The cheapest arm alone, which every instance can afford.
    pub const CHEAPEST: Self = Self::Single(ArmId::CHEAPEST);

    /// The same basis, with other numbers for its arms.
    #[inline]
    pub(super) fn renumbered(self, new_id: impl Fn(ArmId) -> ArmId) -> Self {
        match self {
            Self::Single(arm) => Self::Single(new_id(arm)),
            Self::Pair { cheap, dear } => Self::Pair {
                cheap: new_id(cheap),
                dear: new_id(dear),
            },
        }
    }

    #[inline]
    pub fn cheap(self) -> ArmId {
        match self {
            Self::Single(cheap) | Self::Pair { cheap, .. } => cheap,
        }
    }

    #[inline]
    pub fn dear(self) -> Option<ArmId> {
        match self {
            Self::Single(_) => None,
            Self::Pair { dear, .. } => Some(dear),
        }
    }

    /// The dear arm, or else the only one.
    #[inline]
    pub fn dearest(self) -> ArmId {
        self.dear().unwrap_or(self.cheap())
    }

    #[inline]
    pub fn is_pair(self) -> bool {
        matches!(self, Self::Pair { .. })
    }

    /// The cheap arm, and then the dear one if there is one.
    #[inline]
    pub fn arms(self) -> impl Iterator<Item = ArmId> {
        std::iter::once(self.cheap()).chain(self.dear())
    }

    /// Visits [`Self::arms`] in fewer instructions than the iterator takes, for the inner loops.
    #[inline(always)]
    pub fn for_each_arm(self, mut visit: impl FnMut(ArmId)) {
        let mut next = Some(self.cheap());
        while let Some(arm) = next {
            visit(arm);
            next = self.dear().filter(|&dear| dear != arm);
        }
    }

    #[inline]
    pub fn contains(self, arm: ArmId) -> bool {
        self.cheap() == arm || self.dear() == Some(arm)
    }

    /// A range for the cheap arm's value and one for the dear arm's. A lone arm only gains from a
    /// higher value, so its range has no top.
    #[inline(always)]
    pub fn ranges_around(self, centres: [f64; 2], radii: [f64; 2]) -> [Interval; 2] {
        match self {
            Self::Single(_) => [Interval::above(centres[0] - radii[0]); 2],
            Self::Pair { .. } => [
                Interval::around(centres[0], radii[0]),
                Interval::around(centres[1], radii[1]),
            ],
        }
    }

    /// Whether the cheap arm's value lies strictly within the first range, and the dear arm's
    /// within the second.
    #[inline(always)]
    pub fn lies_within(self, values: &PerArm<f64>, ranges: [Interval; 2]) -> bool {
        let [cheap_range, dear_range] = ranges;
        cheap_range.surrounds(values[self.cheap()])
            && self
                .dear()
                .is_none_or(|dear| dear_range.surrounds(values[dear]))
    }
}

/// Every basis that can be made of the arms on the optimum's line. With k arms there may be k²/4
/// pairs, so they are numbered and never listed.
#[derive(Clone, Debug, Default)]
pub struct Bases {
    /// The arms on the line. Each of the three groups is in cost order.
    arms: Vec<ArmId>,
    /// The positions in `arms` of those that cost exactly the budget. The savers stand before
    /// them, and the dear arms after.
    at_budget: Range<usize>,
    /// On a flat line more money buys nothing, so a saver is optimal alone.
    is_flat: bool,
}

impl Bases {
    /// Takes the arms on the line in cost order, and how each one's surplus compares with zero.
    pub fn of(
        on_the_line: impl Iterator<Item = ArmId>,
        is_flat: bool,
        sign_of_surplus: impl Fn(ArmId) -> Ordering,
    ) -> Self {
        let mut arms: Vec<ArmId> = on_the_line.collect();
        arms.sort_by_key(|&arm| sign_of_surplus(arm).reverse());
        let savers = arms.partition_point(|&arm| sign_of_surplus(arm).is_gt());
        let cheap = arms.partition_point(|&arm| sign_of_surplus(arm).is_ge());
        Self {
            arms,
            at_budget: savers..cheap,
            is_flat,
        }
    }

    /// Gives each arm another number. That must keep the order within each group.
    pub(super) fn renumber(&mut self, new_id: impl Fn(ArmId) -> ArmId) {
        for arm in &mut self.arms {
            *arm = new_id(*arm);
        }
    }

    /// Replaces the set. `fill` must push the arms on the line in cost order.
    #[inline(always)]
    pub fn refill(
        &mut self,
        at_budget: ArmRange,
        is_flat: bool,
        fill: impl FnOnce(&mut Vec<ArmId>),
    ) {
        self.arms.clear();
        fill(&mut self.arms);
        // Where the arms that tie are all of one group, as with no budget, no search is needed.
        let count_before = |rank| match self.arms[..] {
            [first, ..] if rank <= first.rank() => 0,
            [.., last] if last.rank() < rank => self.arms.len(),
            _ => self.arms.partition_point(|arm| arm.rank() < rank),
        };
        let ranks = at_budget.ranks();
        self.at_budget = count_before(ranks.start)..count_before(ranks.end);
        self.is_flat = is_flat;
    }

    /// The arms on the line.
    pub fn arms(&self) -> &[ArmId] {
        &self.arms
    }

    /// The arms that belong to some basis. A saver or a dear arm on the line may lack a partner.
    pub fn arms_in_use(&self) -> &[ArmId] {
        if self.savers().is_empty() || self.dear().is_empty() {
            self.singles()
        } else {
            &self.arms
        }
    }

    /// The arms that are optimal alone.
    fn singles(&self) -> &[ArmId] {
        if self.is_flat {
            &self.arms[..self.at_budget.end]
        } else {
            self.at_budget()
        }
    }

    fn at_budget(&self) -> &[ArmId] {
        &self.arms[self.at_budget.clone()]
    }

    fn savers(&self) -> &[ArmId] {
        &self.arms[..self.at_budget.start]
    }

    fn dear(&self) -> &[ArmId] {
        &self.arms[self.at_budget.end..]
    }

    #[inline]
    pub fn count(&self) -> u64 {
        let pairs = self.savers().len() as u64 * self.dear().len() as u64;
        self.singles().len() as u64 + pairs
    }

    /// The single arms are numbered first, and then the pairs.
    #[inline(always)]
    pub fn get(&self, number: u64) -> Basis {
        let Some(pair) = number.checked_sub(self.singles().len() as u64) else {
            return Basis::Single(self.singles()[number as usize]);
        };
        let dear_arms = self.dear().len() as u64;
        Basis::Pair {
            cheap: self.savers()[(pair / dear_arms) as usize],
            dear: self.dear()[(pair % dear_arms) as usize],
        }
    }

    /// Draws one of the bases uniformly.
    #[inline(always)]
    pub fn pick(&self, stream: &mut Stream) -> Basis {
        self.get(stream.random_range(0..self.count()))
    }

    /// The basis that lies this far through the numbering, from 0 up to 1.
    pub fn at(&self, position: f64) -> Basis {
        self.get((position * self.count() as f64) as u64)
    }

    pub fn contains(&self, basis: Basis) -> bool {
        match basis {
            Basis::Single(arm) => {
                has(self.at_budget(), arm) || (self.is_flat && has(self.savers(), arm))
            }
            Basis::Pair { cheap, dear } => has(self.savers(), cheap) && has(self.dear(), dear),
        }
    }

    /// How many bases belong to both sets.
    pub fn count_shared_with(&self, other: &Self) -> u64 {
        let is_shared = |&&arm: &&ArmId| other.contains(Basis::Single(arm));
        let singles = self.singles().iter().filter(is_shared).count() as u64;
        let savers = count_shared(self.savers(), other.savers());
        let dear = count_shared(self.dear(), other.dear());
        singles + savers * dear
    }
}

fn has(sorted: &[ArmId], arm: ArmId) -> bool {
    sorted.binary_search(&arm).is_ok()
}

fn count_shared(first: &[ArmId], second: &[ArmId]) -> u64 {
    first.iter().filter(|&&arm| has(second, arm)).count() as u64
}
