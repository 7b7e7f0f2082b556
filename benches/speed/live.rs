//! The calls of a live bandit, in memory and in a store.

use std::time::Instant;

use banditsim::{Bandit, Record, Scenario};

use crate::bench::Bench;

/// Ten arms for a live bandit, whose `cost` is written in terms of i.
fn live_scenario(cost: &str, policy: &str) -> Scenario {
    let arms = format!("arm a cost {cost} reward bernoulli(0.5) for i in 1..10");
    Scenario::parse(&format!("budget 4.5\n{arms}\npolicy {policy}")).expect("it is sound")
}

/// A bill of up to the arm's cap, and a reward that is more often 1 for a dearer arm.
fn outcome(id: u64, arm: Option<usize>) -> Record {
    let cap = arm.map_or(0.0, |arm| arm as f64 + 1.0);
    let draw = |factor: u64| (id.wrapping_mul(factor) >> 40) as f64 / f64::from(1 << 24);
    Record {
        id,
        bill: Some(cap * (0.5 + 0.5 * draw(0x9e37_79b9_7f4a_7c15))),
        reward: Some(f64::from(draw(0xc2b2_ae3d_27d4_eb4f) < (cap / 12.0).sqrt())),
    }
}

/// The time to issue a ticket and to record it.
fn microseconds_a_ticket(bandit: &Bandit, tickets: u32, with_bills: bool) -> f64 {
    let start = Instant::now();
    for _ in 0..tickets {
        let ticket = bandit.issue().expect("the bandit works");
        let Record { id, bill, reward } = outcome(ticket.id, ticket.arm);
        let receipt = bandit.record(id, bill.filter(|_| with_bills), reward);
        receipt.expect("the bandit works");
    }
    1e6 * start.elapsed().as_secs_f64() / f64::from(tickets)
}

impl Bench<'_> {
    /// A store that has issued and recorded so many thousands of tickets, and has one more open.
    fn used_store(&self, name: &str, policy: &str, thousands: u32) -> Bandit {
        let scenario = live_scenario("uniform(0, i)", policy);
        let bandit = Bandit::start(self.folder.join(name), &scenario).expect("the store starts");
        for _ in 0..10 * thousands {
            let tickets = bandit.issue_many(100).expect("the store works");
            let outcomes = tickets.iter().map(|one| outcome(one.id, one.arm));
            let receipts = bandit.record_all(&outcomes.collect::<Vec<_>>());
            receipts.expect("the store works");
        }
        bandit.issue().expect("the store works");
        bandit
    }

    pub fn live_calls(&self) {
        let columns = [
            "fixed costs",
            "bills",
            "bills, after 10^6",
            "store, after 10^3",
            "store, after 10^6",
        ];
        let rows = ["thrifty", "epsilon_greedy", "ucb1", "kl_ucb", "thompson"];
        self.table("µs a live ticket, 10 arms", &columns, &rows, |policy| {
            let load = |cost| Bandit::load(&live_scenario(cost, policy)).expect("it starts");
            let billed = load("uniform(0, i)");
            let mut cells = vec![
                microseconds_a_ticket(&load("i"), 100_000, false),
                microseconds_a_ticket(&billed, 100_000, true),
            ];
            microseconds_a_ticket(&billed, 900_000, true);
            cells.push(microseconds_a_ticket(&billed, 100_000, true));
            for thousands in [1, 1_000] {
                let stored = self.used_store(&format!("{policy}{thousands}.db"), policy, thousands);
                cells.push(microseconds_a_ticket(&stored, 20_000, true));
            }
            cells
        });
    }

    pub fn live_commands(&self) {
        let columns = ["after 10^3", "after 10^6"];
        let rows = ["issue", "status", "log"];
        self.table("ms a live command", &columns, &rows, |command| {
            let time = |thousands| {
                let store = format!("{thousands}.db");
                if !self.folder.join(&store).exists() {
                    self.used_store(&store, "thrifty", thousands);
                }
                let times = [(); 5].map(|()| self.seconds(&["live", command, &store]));
                1e3 * times.into_iter().fold(f64::INFINITY, f64::min)
            };
            vec![time(1), time(1_000)]
        });
    }
}
