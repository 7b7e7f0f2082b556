//! The two ways to number the arms, and the collections that go with them.
//!
//! Users count arms as they declared them. The engine counts them from the cheapest, so that the
//! arms below, at and above the budget form three ranges. Each numbering has its own type, and
//! only `Prices` converts between the two.

use std::ops::{Index, IndexMut, Range};

use rand::RngExt;

use super::Stream;

/// An arm's number in cost order: by rising cap, and among equal caps as declared.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub struct ArmId(usize);

impl ArmId {
    pub const CHEAPEST: Self = Self(0);

    #[inline(always)]
    pub fn at_rank(rank: usize) -> Self {
        Self(rank)
    }

    /// How many arms come before this one in cost order.
    #[inline(always)]
    pub fn rank(self) -> usize {
        self.0
    }
}

/// An arm's number in the order of declaration, from 0. It is the number that users see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DeclaredId(pub usize);

/// Arms that are neighbours in cost order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArmRange(Range<usize>);

impl ArmRange {
    #[inline(always)]
    pub(super) fn of_ranks(ranks: Range<usize>) -> Self {
        Self(ranks)
    }

    #[inline(always)]
    pub fn ranks(&self) -> Range<usize> {
        self.0.clone()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn contains(&self, arm: ArmId) -> bool {
        self.0.contains(&arm.0)
    }

    /// The arms that are in both ranges.
    #[inline]
    pub fn shared_with(self, other: Self) -> Self {
        Self(self.0.start.max(other.0.start)..self.0.end.min(other.0.end))
    }

    /// The first arms, up to the one for which `holds` stops being true. It must then stay false.
    #[inline]
    pub fn leading(self, holds: impl Fn(ArmId) -> bool) -> Self {
        let mut unknown = self.0.clone();
        if unknown.is_empty() || holds(ArmId(unknown.end - 1)) {
            return self;
        }
        while !unknown.is_empty() {
            let middle = unknown.start.midpoint(unknown.end);
            if holds(ArmId(middle)) {
                unknown.start = middle + 1;
            } else {
                unknown.end = middle;
            }
        }
        Self(self.0.start..unknown.start)
    }

    /// Draws one of the arms uniformly. There must be one.
    #[inline]
    pub fn pick(self, stream: &mut Stream) -> ArmId {
        ArmId(stream.random_range(self.0))
    }
}

impl Iterator for ArmRange {
    type Item = ArmId;

    #[inline(always)]
    fn next(&mut self) -> Option<ArmId> {
        self.0.next().map(ArmId)
    }

    #[inline(always)]
    fn nth(&mut self, n: usize) -> Option<ArmId> {
        self.0.nth(n).map(ArmId)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for ArmRange {
    #[inline(always)]
    fn next_back(&mut self) -> Option<ArmId> {
        self.0.next_back().map(ArmId)
    }
}

impl ExactSizeIterator for ArmRange {}

/// One value for each arm, in cost order. Only an [`ArmId`] can index it.
#[derive(Clone, Debug, PartialEq)]
pub struct PerArm<T>(Vec<T>);

impl<T> PerArm<T> {
    pub fn filled(value: T, arms: usize) -> Self
    where
        T: Clone,
    {
        Self(vec![value; arms])
    }

    #[inline(always)]
    pub fn arms(&self) -> ArmRange {
        ArmRange(0..self.0.len())
    }

    /// Each arm with its value.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (ArmId, &T)> + Clone {
        let numbered = self.0.iter().enumerate();
        numbered.map(|(rank, value)| (ArmId(rank), value))
    }

    #[inline(always)]
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ArmId, &mut T)> {
        let numbered = self.0.iter_mut().enumerate();
        numbered.map(|(rank, value)| (ArmId(rank), value))
    }

    #[inline(always)]
    pub fn values(&self) -> &[T] {
        &self.0
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.0
    }

    pub fn map<'a, U>(&'a self, convert: impl FnMut(&'a T) -> U) -> PerArm<U> {
        self.0.iter().map(convert).collect()
    }

    /// Overwrites the values with those of `other`, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self)
    where
        T: Copy,
    {
        self.0.copy_from_slice(&other.0);
    }
}

impl<T> FromIterator<T> for PerArm<T> {
    /// The values must come in cost order.
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<T> Index<ArmId> for PerArm<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, arm: ArmId) -> &T {
        &self.0[arm.0]
    }
}

impl<T> IndexMut<ArmId> for PerArm<T> {
    #[inline(always)]
    fn index_mut(&mut self, arm: ArmId) -> &mut T {
        &mut self.0[arm.0]
    }
}

/// A set of arms that remembers the order in which they joined it. Its operations take time in
/// proportion to its members, however many arms there are.
#[derive(Clone, Debug)]
pub struct ArmSet {
    members: Vec<ArmId>,
    is_member: PerArm<bool>,
}

impl ArmSet {
    /// An empty set, for an instance with this many arms.
    pub fn new(arms: usize) -> Self {
        Self {
            members: Vec::new(),
            is_member: PerArm::filled(false, arms),
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, arm: ArmId) {
        if !self.is_member[arm] {
            self.is_member[arm] = true;
            self.members.push(arm);
        }
    }

    #[inline(always)]
    pub fn members(&self) -> &[ArmId] {
        &self.members
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Visits the members in order, and keeps those for which `keep` is true.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(ArmId) -> bool) {
        let mut kept = 0;
        for position in 0..self.members.len() {
            let arm = self.members[position];
            if keep(arm) {
                self.members[kept] = arm;
                kept += 1;
            } else {
                self.is_member[arm] = false;
            }
        }
        self.members.truncate(kept);
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.retain(|_| false);
    }
}
