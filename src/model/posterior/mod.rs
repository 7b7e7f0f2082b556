//! Beliefs about an arm's mean, for Thompson sampling, and ways to draw from their tails alone.

mod belief;
mod tail;
#[cfg(test)]
mod tests;

pub use belief::Posterior;
pub use tail::TailEnvelope;
