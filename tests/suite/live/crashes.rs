//! Eight processes share one store, and are killed at random moments.
//!
//! `BANDITSIM_TICKETS=100000 cargo test killed -- --nocapture` runs it at full length.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::ops::ControlFlow;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, thread};

use banditsim::Bandit;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Stream;

use super::traffic::{BILLED_ARMS, scenario};
use crate::support::Folder;

/// A worker is this test's own executable, with the store's path in this variable.
const STORE: &str = "BANDITSIM_WORKER_STORE";
const TEST: &str = "live::crashes::no_call_is_lost_when_workers_are_killed";

fn tickets() -> u64 {
    env::var("BANDITSIM_TICKETS").map_or(4_000, |count| count.parse().unwrap())
}

fn bill_of(id: u64, name: &str) -> f64 {
    match name {
        "small" => (id % 9) as f64 / 4.0,
        "medium" => 6.0,
        _ => (id % 21) as f64,
    }
}

fn reward_of(id: u64, name: &str) -> f64 {
    f64::from(id % 10 < if name == "small" { 3 } else { 8 })
}

/// Prints a line after each call that has returned.
fn work(store: &str) {
    let text = format!("budget 5\n{BILLED_ARMS}policy thompson");
    let bandit = Bandit::start(store, &scenario(&text)).unwrap();
    loop {
        let ticket = bandit.issue().unwrap();
        let id = ticket.id;
        let name = &*ticket.name;
        println!("\nissued {id} {name}");
        let status = bandit.status().unwrap();
        assert!(status.balance.unwrap() >= status.held);
        let receipt = bandit.record(id, bill_of(id, name), reward_of(id, name));
        receipt.unwrap();
        println!("recorded {id}");
        if id >= tickets() {
            return;
        }
    }
}

/// Starts one worker after another, until one finishes. Gives their lines, and how many were killed.
fn keep_a_worker_going(store: &Path, seed: u64) -> (Vec<String>, u64) {
    let stream = &mut Stream::seed_from_u64(seed);
    let mut lines = Vec::new();
    let mut kills = 0;
    loop {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args([TEST, "--exact", "--nocapture"]);
        command.env(STORE, store).stdout(Stdio::piped());
        let mut worker = command.spawn().unwrap();
        let output = BufReader::new(worker.stdout.take().unwrap());
        let last_line = stream.random_range(0..400);
        let mut was_killed = false;
        for (number, line) in output.lines().enumerate() {
            lines.push(line.unwrap());
            // The worker has gone on meanwhile, and may be anywhere in a call.
            if number == last_line {
                worker.kill().unwrap();
                was_killed = true;
            }
        }
        let ending = worker.wait().unwrap();
        if ending.success() {
            return (lines, kills);
        }
        assert!(was_killed && ending.code() != Some(101), "a worker failed");
        kills += 1;
    }
}

#[test]
fn no_call_is_lost_when_workers_are_killed() {
    if let Ok(store) = env::var(STORE) {
        return work(&store);
    }
    let folder = Folder::with(&[]);
    let store = &folder.path("store.db");
    let mut issued = BTreeMap::new();
    let mut recorded = BTreeSet::new();
    let mut all_kills = 0;
    thread::scope(|scope| {
        let start = |seed| scope.spawn(move || keep_a_worker_going(store, seed));
        for keeper in [1, 2, 3, 4, 5, 6, 7, 8].map(start) {
            let (lines, kills) = keeper.join().unwrap();
            all_kills += kills;
            for line in lines {
                let is_new = match line.split(' ').collect::<Vec<_>>()[..] {
                    ["issued", id, name] => issued.insert(id.to_owned(), name.to_owned()).is_none(),
                    ["recorded", id] => recorded.insert(id.to_owned()),
                    _ => true,
                };
                assert!(is_new, "{line} twice");
            }
        }
    });

    let bandit = Bandit::open(store).unwrap();
    let mut pulls = Vec::new();
    let logged = bandit.log(|pull| {
        pulls.push(pull);
        ControlFlow::Continue(())
    });
    logged.unwrap();
    let status = bandit.status().unwrap();
    assert_eq!(pulls.len() as u64, status.periods);
    assert!(status.periods >= tickets() && all_kills >= 8);
    let pull = |id: &String| &pulls[id.parse::<usize>().unwrap() - 1];
    for (id, name) in &issued {
        assert_eq!(&*pull(id).name, name);
    }
    for pull in recorded.iter().map(pull) {
        assert_eq!(pull.bill, Some(bill_of(pull.id, &pull.name)));
        assert_eq!(pull.reward, Some(reward_of(pull.id, &pull.name)));
    }

    let mut held = 0.0;
    for arm in &status.arms {
        let own = || pulls.iter().filter(|pull| *pull.name == arm.name);
        assert_eq!(own().count() as u64, arm.pulls);
        assert_eq!(own().filter_map(|pull| pull.bill).sum::<f64>(), arm.spent);
        let rewards: f64 = own().filter_map(|pull| pull.reward).sum();
        assert_eq!(arm.mean_reward, Some(rewards / arm.rewards as f64));
        held += own().filter(|pull| pull.bill.is_none()).count() as f64 * arm.cap.unwrap();
    }
    let spent: f64 = pulls.iter().filter_map(|pull| pull.bill).sum();
    assert_eq!((status.spent, status.held), (spent, held));
    assert_eq!(status.balance, Some(5.0 * status.periods as f64 - spent));
    println!(
        "{} tickets, {all_kills} workers killed, {} tickets left open",
        status.periods, status.open
    );
}
