//! `thompson` opens with one pull of each arm. After that it draws each arm's mean reward and mean
//! bill from their posteriors, and saves for the basis that the LP gives on those draws.
//!
//! In the steady regime most of those draws cannot change the decision, and are never made. `outsiders` leaves out the
//! draws of arms far below the optimum, and `favourites` those of the arms in it. The decisions
//! have exactly the distribution that they have when played stepwise, with every draw made.

mod favourites;
mod outsiders;
mod state;

pub use state::Thompson;
