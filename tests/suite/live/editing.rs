//! A store that is started again from an edited scenario.

use banditsim::{ArmStatus, Bandit, BanditError, Status};

use super::traffic::{BILLED_ARMS, Traffic, in_memory, scenario, timeless_status};
use crate::support::Folder;

const SMALL: &str = "arm small cost 1 reward bernoulli(0.5)\n";
const LARGE: &str = "arm large cost uniform(0, 4) reward bernoulli(0.5)\n";

fn start(folder: &Folder, text: &str) -> Bandit {
    Bandit::start(folder.path("store.db"), &scenario(text)).unwrap()
}

fn arm<'a>(status: &'a Status, name: &str) -> &'a ArmStatus {
    status.arms.iter().find(|arm| arm.name == name).unwrap()
}

/// Issues tickets and closes them with a bill of 1, until one is for `name`. That stays open.
fn open_ticket_for(bandit: &Bandit, name: &str) -> u64 {
    for _ in 0..100 {
        let ticket = bandit.issue().unwrap();
        if &*ticket.name == name {
            return ticket.id;
        }
        bandit.record(ticket.id, 1.0, 0.0).unwrap();
    }
    panic!("arm {name} is never pulled");
}

#[test]
fn the_same_scenario_again_changes_nothing() {
    let folder = Folder::with(&[]);
    let text = format!("budget 5 opening 100\n{BILLED_ARMS}policy thompson\n");
    let alone = in_memory(&text);
    let [mut in_memory, mut in_store] = [(); 2].map(|()| Traffic::new(1, BILLED_ARMS));
    for runs in 1..8 {
        // A true mean and the runs are for the simulator alone.
        let edited = format!("{text}runs {runs}").replace("0.9", &format!("0.9{runs}"));
        let bandit = start(&folder, &edited);
        for _ in 0..200 {
            in_memory.call(&alone);
            in_store.call(&bandit);
        }
        assert_eq!(in_store.issued, in_memory.issued);
        assert_eq!(timeless_status(&bandit), timeless_status(&alone));
    }
}

#[test]
fn an_arm_keeps_its_tickets_and_observations_while_it_is_removed() {
    let folder = Folder::with(&[]);
    let worker = start(&folder, &format!("budget 3\n{SMALL}{LARGE}policy thrifty"));
    let first = open_ticket_for(&worker, "large");
    worker.record(first, 2.0, 1.0).unwrap();
    let late = open_ticket_for(&worker, "large");
    let before = worker.status().unwrap();

    let new = "arm new cost 3.5 reward bernoulli(0.5)\n";
    start(&folder, &format!("budget 3\n{new}{SMALL}policy thrifty"));
    // A handle that was open all along takes up the edit.
    let status = worker.status().unwrap();
    let names: Vec<&str> = status.arms.iter().map(|arm| arm.name.as_str()).collect();
    assert_eq!(names, ["new", "small", "large"]);
    assert_eq!(arm(&status, "large").cap, None);
    assert_eq!((status.balance, status.held), (before.balance, 4.0));
    assert_eq!(arm(&status, "small"), arm(&before, "small"));
    worker.record(late, 3.0, 0.0).unwrap();
    let tickets = worker.issue_many(50).unwrap();
    assert!(tickets.iter().all(|ticket| &*ticket.name != "large"));
    assert!(tickets.iter().any(|ticket| ticket.arm == Some(0)));

    start(&folder, &format!("budget 3\n{LARGE}{SMALL}policy thrifty"));
    let status = worker.status().unwrap();
    let large = &status.arms[0];
    assert_eq!((large.cap, large.pulls, large.spent), (Some(4.0), 2, 5.0));
    assert_eq!((large.mean_reward, large.mean_bill), (Some(0.5), Some(2.5)));
}

#[test]
fn an_open_ticket_keeps_the_price_at_which_it_was_issued() {
    let folder = Folder::with(&[]);
    let bandit = start(&folder, &format!("budget 3\n{SMALL}{LARGE}policy thrifty"));
    let small = open_ticket_for(&bandit, "small");
    let large = open_ticket_for(&bandit, "large");
    let before = bandit.status().unwrap();

    let repriced = "arm small cost 1/700 reward bernoulli(0.5)
        arm large cost uniform(0, 0.03) reward bernoulli(0.5)";
    start(
        &folder,
        &format!("budget 0.01\n{repriced}\npolicy thompson"),
    );
    let status = bandit.status().unwrap();
    assert_eq!(status.policy, "thompson");
    assert_eq!((status.balance, status.held), (before.balance, 5.0));
    bandit.record(small, None, 1.0).unwrap();
    assert!(!bandit.record(large, 3.5, 1.0).unwrap().over_cap);
    let status = bandit.status().unwrap();
    assert_eq!((status.spent, status.held), (before.spent + 4.5, 0.0));

    let balance = status.balance.unwrap();
    bandit.issue_many(100).unwrap();
    assert_eq!(bandit.status().unwrap().balance, Some(balance + 1.0));
}

#[test]
fn a_new_total_adds_or_takes_the_difference_but_nothing_spent_or_held() {
    let folder = Folder::with(&[]);
    let with_budget = |budget| start(&folder, &format!("budget {budget}\n{SMALL}policy thrifty"));
    let bandit = with_budget("10 in total");
    bandit.issue_many(10).unwrap();
    for id in 1..=7 {
        bandit.record(id, None, 1.0).unwrap();
    }
    for (budget, balance) in [
        ("25 in total", Some(18.0)),
        ("5 in total", Some(3.0)),
        ("12 in total", Some(5.0)),
        ("unlimited", None),
        ("12 in total", Some(5.0)),
    ] {
        let status = with_budget(budget).status().unwrap();
        assert_eq!((status.balance, status.spent), (balance, 7.0), "{budget}");
        assert_eq!(status.held, if balance.is_some() { 3.0 } else { 0.0 });
    }
}

#[test]
fn an_opening_that_was_cut_is_not_taken_from_later_income() {
    let folder = Folder::with(&[]);
    let text =
        |opening, policy| format!("budget 2 opening {opening}\n{SMALL}{LARGE}policy {policy}");
    let bandit = start(&folder, &text(100, "thrifty"));
    bandit
        .record(bandit.issue().unwrap().id, 90.0, 1.0)
        .unwrap();
    start(&folder, &text(10, "thrifty")).issue_many(20).unwrap();
    assert_eq!(bandit.status().unwrap().balance, Some(40.0));
    assert_eq!(start(&folder, &text(10, "ucb1")).balance(), 40.0);
}

#[test]
fn rewards_of_an_earlier_family_upset_no_policy() {
    for policy in ["thrifty", "thompson", "kl_ucb", "omega_ucb"] {
        let folder = Folder::with(&[]);
        let arms = |reward| format!("budget unlimited\n{SMALL}arm other cost 1 reward {reward}\n");
        let bandit = start(&folder, &(arms("normal(0, sd = 1)") + "policy thrifty"));
        let id = open_ticket_for(&bandit, "other");
        bandit.record(id, None, -7.0).unwrap();
        start(&folder, &(arms("bernoulli(0.5)") + "policy " + policy));
        for _ in 0..300 {
            let ticket = bandit.issue().unwrap();
            bandit.record(ticket.id, None, 1.0).unwrap();
        }
        assert!(bandit.pulls()[0] > 200, "{policy} {bandit:?}");
    }
}

#[test]
fn an_edit_that_is_refused_leaves_the_store_as_it_was() {
    let folder = Folder::with(&[]);
    let bandit = start(&folder, &format!("budget 3\n{SMALL}{LARGE}policy thrifty"));
    bandit.issue_many(10).unwrap();
    let before = timeless_status(&bandit);
    let edited = scenario(&format!("budget 2\n{SMALL}{LARGE}policy oracle"));
    let refusal = Bandit::start(folder.path("store.db"), &edited);
    assert!(matches!(refusal, Err(BanditError::Policy(_))));
    assert_eq!(timeless_status(&bandit), before);
}
