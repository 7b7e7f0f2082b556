//! `thompson` opens with one pull of each arm. After that it draws each arm's mean reward and mean
//! bill from their posteriors, and saves for the basis that the LP gives on those draws.
//!
//! Most of those draws cannot change the decision, and are never made. `outsiders` leaves out the
//! draws of arms far below the optimum, and `favourites` those of the arms in it. The decisions
//! have exactly the distribution that they have when played stepwise, with every draw made.
//!
//! `state` makes the decisions from its `beliefs` about rewards and rebates. `line` guesses where
//! the optimum will lie, `thresholds` how far each outsider is from that, and `alarms` keeps when
//! each may get there. `race` spares the LP until the money is gone.

mod alarms;
mod beliefs;
mod favourites;
mod line;
mod outsiders;
mod race;
mod state;
mod thresholds;

pub use state::Thompson;
