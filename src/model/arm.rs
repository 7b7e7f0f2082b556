//! What an arm really costs and pays.

use std::sync::Arc;

use super::Cost;
use super::distribution::{Distribution, Normal};

/// The truth about one arm. What a policy may know of its cost is kept in `Prices`.
#[derive(Clone, Debug)]
pub struct Arm {
    pub name: String,
    pub cost: Cost,
    pub reward: Arc<dyn Distribution>,
}

impl Arm {
    pub const IDLE_NAME: &str = "idle";

    /// The arm that stands for doing nothing in a period.
    pub(super) fn idle() -> Self {
        Self {
            name: Self::IDLE_NAME.into(),
            cost: Cost::FREE,
            reward: Arc::new(Normal::constant(0.into())),
        }
    }
}
