//! Stands in for a service whose bills and rewards come in any order, or never.

use banditsim::{Bandit, BanditError, Scenario, Status, Ticket};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Stream;

use crate::support::assert_has_every_policy;

pub const FIXED_ARMS: &str = "arm small cost 2 reward bernoulli(0.3)
arm medium cost 6 reward bernoulli(0.6)
arm large cost 20 reward bernoulli(0.9)
";
pub const BILLED_ARMS: &str = "arm small cost uniform(0, 2) reward bernoulli(0.3)
arm medium cost 6 reward bernoulli(0.6)
arm large cost uniform(0, 20) reward bernoulli(0.9)
";
const CAPS: [f64; 3] = [2.0, 6.0, 20.0];
pub const MEANS: [f64; 3] = [0.3, 0.6, 0.9];

/// These need fixed costs and no opening money.
pub const BLOCK_POLICIES: [&str; 3] = ["greedy", "sbp", "block_ucb"];
pub const OTHER_POLICIES: [&str; 9] = [
    "thrifty",
    "thompson",
    "kl_ucb",
    "ucb1",
    "omega_ucb",
    "epsilon_greedy",
    "epsilon_greedy(min(1, 30 / (t + 1)), untried = 0)",
    "index(mean + sqrt(max(0, ln(t / pulls)) / pulls))",
    "argmax(draw(beta(1 + total, 1 + pulls - total)))",
];

pub fn every_policy() -> impl Iterator<Item = &'static str> {
    OTHER_POLICIES.into_iter().chain(BLOCK_POLICIES)
}

#[test]
fn these_tests_have_every_policy_that_may_go_live() {
    let all = every_policy().chain(["oracle", "spp"]);
    let calls: Vec<String> = all.map(String::from).collect();
    assert_has_every_policy(&calls, "`OTHER_POLICIES` in tests/suite/live/traffic.rs");
}

#[track_caller]
pub fn scenario(text: &str) -> Scenario {
    Scenario::parse(text).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn in_memory(text: &str) -> Bandit {
    Bandit::load(&scenario(text)).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

/// The status without the one part that depends on the clock.
#[track_caller]
pub fn timeless_status(bandit: &Bandit) -> Status {
    let mut status = bandit.status().unwrap();
    assert_eq!(status.oldest_open_seconds.is_some(), status.open > 0);
    status.oldest_open_seconds = None;
    status
}

/// Makes random calls on a bandit with the arms above, and keeps its own account of the money.
/// Every bill is a whole number of eighths, so the account is exact.
pub struct Traffic {
    stream: Stream,
    has_billed_arms: bool,
    pub chance_over_cap: f64,
    /// The pulls of which something is still to be said.
    pending: Vec<Pending>,
    pub issued: Vec<Ticket>,
    pub spent: f64,
    pub held: f64,
    pub open: u64,
    pub over_cap: u64,
}

struct Pending {
    id: u64,
    arm: usize,
    is_paid: bool,
    has_reward: bool,
}

impl Traffic {
    pub fn new(seed: u64, arms: &str) -> Self {
        Self {
            stream: Stream::seed_from_u64(seed),
            has_billed_arms: arms == BILLED_ARMS,
            chance_over_cap: 0.0,
            pending: Vec::new(),
            issued: Vec::new(),
            spent: 0.0,
            held: 0.0,
            open: 0,
            over_cap: 0,
        }
    }

    /// Makes one call. Some dozens of tickets are pending at most times.
    pub fn call(&mut self, bandit: &Bandit) {
        if self.stream.random_range(0..80) >= self.pending.len() {
            return self.issue(bandit);
        }
        let position = self.stream.random_range(0..self.pending.len());
        let mut pull = self.pending.swap_remove(position);
        match self.stream.random_range(0..10) {
            0 if !pull.is_paid && !pull.has_reward => {
                bandit.cancel(pull.id).unwrap();
                self.held -= CAPS[pull.arm];
                self.open -= 1;
                return;
            }
            // Its reward never comes.
            1 if pull.is_paid => return,
            ..4 => self.record(bandit, &mut pull, true, false),
            4..7 => self.record(bandit, &mut pull, false, true),
            _ => self.record(bandit, &mut pull, true, true),
        }
        if pull.is_paid && pull.has_reward {
            self.open -= 1;
        } else {
            self.pending.push(pull);
        }
    }

    fn issue(&mut self, bandit: &Bandit) {
        let ticket = match bandit.issue() {
            Err(BanditError::Finished) => return,
            ticket => ticket.unwrap(),
        };
        assert_eq!(ticket.id, self.issued.len() as u64 + 1);
        if let Some(arm) = ticket.arm {
            self.held += CAPS[arm];
            self.open += 1;
            self.pending.push(Pending {
                id: ticket.id,
                arm,
                is_paid: false,
                has_reward: false,
            });
        }
        self.issued.push(ticket);
    }

    fn record(&mut self, bandit: &Bandit, pull: &mut Pending, with_bill: bool, with_reward: bool) {
        let cap = CAPS[pull.arm];
        let is_fixed = !self.has_billed_arms || pull.arm == 1;
        let bill = (with_bill && !pull.is_paid).then(|| self.draw_bill(cap, is_fixed));
        let reward = (with_reward && !pull.has_reward)
            .then(|| f64::from(self.stream.random_bool(MEANS[pull.arm])));
        let receipt = bandit.record(pull.id, bill, reward).unwrap();
        if bill.is_some_and(|bill| bill > cap) {
            assert!(receipt.over_cap);
            self.over_cap += 1;
        }
        pull.has_reward |= with_reward;
        if !pull.is_paid && (with_bill || is_fixed) {
            pull.is_paid = true;
            self.held -= cap;
            self.spent += bill.unwrap_or(cap);
        }
    }

    fn draw_bill(&mut self, cap: f64, is_fixed: bool) -> f64 {
        if self.stream.random_bool(self.chance_over_cap) {
            return cap + 30.0;
        }
        if is_fixed {
            return cap;
        }
        cap * f64::from(self.stream.random_range(0..=8)) / 8.0
    }
}
