//! The mathematics of an instance. It knows nothing of text or of policies.

mod arm;
mod basis;
mod budget;
mod cost;
pub mod distribution;
mod family;
mod feedback;
mod idling;
mod instance;
mod interval;
mod kl_bound;
mod limits;
mod log_of;
mod lower_bound;
pub mod lp;
mod number;
mod numbering;
mod posterior;
mod prices;
pub mod sampling;
mod short_fraction;
mod solution;
mod stream;
mod sub_gamma;
mod summary;
mod unit;

pub use arm::Arm;
pub use basis::{Bases, Basis};
pub use budget::Budget;
pub use cost::{BillFault, BillSource, Bills, Cost};
pub use family::Family;
pub use feedback::Feedback;
pub use idling::opening_to_avoid_idling;
pub use instance::{Instance, InstanceFault, Outliers};
pub use interval::{Interval, Side};
pub use limits::{MAX_ARMS, MAX_HORIZON, MAX_SIZE};
pub use log_of::{log_of, log_of_likely_count};
pub use lower_bound::NoBound;
pub use number::{Fraction, Number, NumberFault, printed_decimal, rounded_up, with_six_digits};
pub use numbering::{ArmId, ArmRange, ArmSet, DeclaredId, PerArm};
pub use posterior::{Posterior, TailEnvelope};
pub use prices::{Price, PriceFault, Prices, Regime};
pub use short_fraction::to_float;
pub use solution::Solution;
pub use stream::Stream;
pub use sub_gamma::SubGamma;
pub use summary::Summary;
pub use unit::{Precision, Units, units_as_float, units_rounded_up};

#[cfg(test)]
pub mod samples;
#[cfg(test)]
mod tests;
