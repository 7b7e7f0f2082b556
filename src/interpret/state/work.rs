//! The limit on how much work a scenario may expand to, so that a check always ends soon.

use crate::diagnostic::{Diagnostic, Span};
use crate::text::grouped;

/// Work is counted in steps, each of which takes about as long as one addition.
pub struct WorkLimit {
    max_steps: usize,
    steps_done: usize,
}

impl WorkLimit {
    pub const FULL: Self = Self::new(8_000_000);

    /// The limit for trying a fix, which the user should not have to wait for.
    pub const TRIAL: Self = Self::new(50_000);

    const fn new(max_steps: usize) -> Self {
        Self {
            max_steps,
            steps_done: 0,
        }
    }

    pub fn steps_done(&self) -> usize {
        self.steps_done
    }

    pub fn max_steps(&self) -> usize {
        self.max_steps
    }

    pub fn has_room_for(&self, steps: usize) -> bool {
        self.steps_done.saturating_add(steps) <= self.max_steps
    }

    pub fn add(&mut self, steps: usize) {
        self.steps_done += steps;
    }

    /// The error for the part of the scenario that would pass the limit.
    #[cold]
    pub fn exceeded(&self, span: Span) -> Diagnostic {
        let message = format!(
            "the scenario expands to more than the limit of {} steps",
            grouped(self.max_steps as u64)
        );
        let help =
            "use fewer cases, arms, policies or list items: each case checks every statement again";
        Diagnostic::limit(span, message, help)
    }
}
