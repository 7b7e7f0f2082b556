//! Keeps an *alarm* for each arm, which is the number of a later decision, and finds those that
//! are due without a pass over the arms.
//!
//! It works like a diary that is open at one page. Only the alarms on that page are marked, and
//! it takes a pass over the arms to turn to the next.

use crate::model::{ArmId, PerArm};

pub const NEVER: u64 = u64::MAX;

/// The decisions on a page, and the arms in a word of marks.
const BITS: usize = u64::BITS as usize;

pub struct Alarms {
    due: PerArm<u64>,
    /// The first decision of the page.
    start: u64,
    /// Each decision of the page has a row of words, with a bit for each arm.
    marks: Vec<u64>,
    words_in_row: usize,
    /// It has a bit for each row that may have a mark.
    marked_rows: u64,
    /// No alarm beyond the page is earlier than this.
    first_beyond: u64,
}

impl Alarms {
    pub fn new(arms: usize) -> Self {
        let words_in_row = arms.div_ceil(BITS);
        Self {
            due: PerArm::filled(NEVER, arms),
            start: 0,
            marks: vec![0; BITS * words_in_row],
            words_in_row,
            marked_rows: 0,
            first_beyond: NEVER,
        }
    }

    /// No alarm is earlier than this.
    #[inline(always)]
    pub fn next(&self) -> u64 {
        if self.marked_rows == 0 {
            return self.first_beyond;
        }
        self.start + u64::from(self.marked_rows.trailing_zeros())
    }

    /// Replaces the arm's alarm.
    #[inline(always)]
    pub fn set(&mut self, arm: ArmId, due: u64) {
        if let Some(row) = self.row_of(self.due[arm]) {
            self.marks[row * self.words_in_row + arm.rank() / BITS] &= !bit(arm.rank());
        }
        self.due[arm] = due;
        self.mark(arm);
    }

    /// Calls `answer` for each arm whose alarm is `now`, in cost order, and that gives the arm's
    /// next alarm. No alarm may be earlier than `now`.
    #[inline(always)]
    pub fn ring(&mut self, now: u64, mut answer: impl FnMut(ArmId) -> u64) {
        let row = self.row_of(now).unwrap_or_else(|| self.turn_to(now));
        self.marked_rows &= !bit(row);
        for word in 0..self.words_in_row {
            let mut marks = std::mem::take(&mut self.marks[row * self.words_in_row + word]);
            while marks != 0 {
                let arm = ArmId::at_rank(BITS * word + marks.trailing_zeros() as usize);
                self.due[arm] = answer(arm);
                self.mark(arm);
                // This clears the lowest bit that is set.
                marks &= marks - 1;
            }
        }
    }

    #[inline(always)]
    fn row_of(&self, decision: u64) -> Option<usize> {
        let row = decision - self.start;
        (row < BITS as u64).then_some(row as usize)
    }

    #[inline(always)]
    fn mark(&mut self, arm: ArmId) {
        let due = self.due[arm];
        let Some(row) = self.row_of(due) else {
            self.first_beyond = self.first_beyond.min(due);
            return;
        };
        self.marks[row * self.words_in_row + arm.rank() / BITS] |= bit(arm.rank());
        self.marked_rows |= bit(row);
    }

    /// Starts a page at this decision, and gives its row. The old page has no marks left.
    #[inline(never)]
    fn turn_to(&mut self, now: u64) -> usize {
        self.start = now;
        self.marked_rows = 0;
        self.first_beyond = NEVER;
        for arm in self.due.arms() {
            self.mark(arm);
        }
        0
    }
}

#[inline(always)]
fn bit(position: usize) -> u64 {
    1 << (position % BITS)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::Stream;

    #[test]
    fn each_alarm_rings_when_it_is_due_and_only_then() {
        let stream = &mut Stream::seed_from_u64(1);
        for (arms, longest_wait) in [(3, 5), (3, 500), (150, 100), (150, 20_000)] {
            let mut alarms = Alarms::new(arms);
            let mut due = PerArm::filled(NEVER, arms);
            for now in 1..20_000 {
                if stream.random_bool(0.05) {
                    let arm = due.arms().pick(stream);
                    due[arm] = now + stream.random_range(0..longest_wait);
                    alarms.set(arm, due[arm]);
                }
                let expected: Vec<ArmId> = due.arms().filter(|&arm| due[arm] == now).collect();
                let mut rung = Vec::new();
                assert!(alarms.next() >= now);
                if alarms.next() == now {
                    alarms.ring(now, |arm| {
                        rung.push(arm);
                        due[arm] = now + 1 + stream.random_range(0..longest_wait);
                        due[arm]
                    });
                }
                assert_eq!(rung, expected);
            }
        }
    }
}
