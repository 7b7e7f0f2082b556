//! An event that has the same small chance at every decision. Drawing the wait until it happens
//! is quicker than drawing at each decision whether it does.

use crate::model::Stream;
use crate::model::sampling::standard_exponential;

#[derive(Clone, Copy)]
pub struct RareEvent {
    /// The wait is geometric, which is an exponential of this scale rounded down.
    scale: f64,
}

impl RareEvent {
    pub fn with_chance(chance: f64) -> Self {
        Self {
            scale: 1.0 / libm::log1p(-chance).abs(),
        }
    }

    /// Draws how many decisions pass before the one at which the event happens.
    #[inline]
    pub fn wait(self, stream: &mut Stream) -> u64 {
        (self.scale * standard_exponential(stream)) as i64 as u64
    }

    /// Draws the number of the first decision, from `now` on, at which the event happens.
    #[inline]
    pub fn next_from(self, now: u64, stream: &mut Stream) -> u64 {
        now.saturating_add(self.wait(stream))
    }
}
