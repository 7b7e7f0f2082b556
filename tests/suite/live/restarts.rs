//! A store gives the choices of one bandit in memory, however often it is opened.

use std::fs;

use banditsim::Bandit;

use super::traffic::{
    BILLED_ARMS, FIXED_ARMS, OTHER_POLICIES, Traffic, every_policy, in_memory, scenario,
    timeless_status,
};
use crate::support::{Folder, repository};

/// Makes the same calls on a bandit in memory and on the handles of a store, which take turns.
/// Before each call for which `is_restart` holds, the handle whose turn it is is opened anew.
fn assert_same_choices(text: &str, arms: &str, calls: usize, is_restart: impl Fn(usize) -> bool) {
    let folder = Folder::with(&[]);
    let store = folder.path("store.db");
    let alone = in_memory(text);
    let scenario = scenario(text);
    let mut handles = [(); 3].map(|()| Bandit::start(&store, &scenario).unwrap());
    let [mut in_memory, mut in_store] = [(); 2].map(|()| Traffic::new(1, arms));
    in_memory.chance_over_cap = 0.002;
    in_store.chance_over_cap = 0.002;
    for call in 0..calls {
        // The last handle sleeps through whole fresh starts of the policy.
        let turn = if call % 2_300 == 0 { 2 } else { call / 3 % 2 };
        if is_restart(call) {
            handles[turn] = Bandit::open(&store).unwrap();
        }
        in_memory.call(&alone);
        in_store.call(&handles[turn]);
        assert_eq!(in_store.issued.last(), in_memory.issued.last(), "{text}");
    }
    for handle in &handles {
        assert_eq!(timeless_status(handle), timeless_status(&alone), "{text}");
    }
}

#[test]
fn a_restart_before_every_call_changes_no_choice() {
    let text = format!("budget 5 opening 50\nhorizon 100\n{BILLED_ARMS}policy thompson");
    assert_same_choices(&text, BILLED_ARMS, 1_500, |_| true);
}

#[test]
fn handles_that_take_turns_choose_as_one_under_every_policy() {
    let is_restart = |call| call % 331 == 0;
    for policy in every_policy() {
        let text = format!("budget 4.99\n{FIXED_ARMS}policy {policy}");
        assert_same_choices(&text, FIXED_ARMS, 2_500, is_restart);
    }
    for policy in OTHER_POLICIES {
        let text = format!("budget 1.5\n{BILLED_ARMS}policy {policy}");
        assert_same_choices(&text, BILLED_ARMS, 2_500, is_restart);
    }
}

/// The file is never written again: later releases must open it as it is.
#[test]
fn a_store_of_format_1_opens_with_its_open_tickets() {
    let folder = Folder::with(&[]);
    let store = folder.path("store.db");
    fs::copy(repository().join("tests/stores/format-1.db"), &store).unwrap();
    let bandit = Bandit::open(&store).unwrap();
    let expected = include_str!("../../stores/format-1.json");
    assert_eq!(
        serde_json::to_value(timeless_status(&bandit)).unwrap(),
        serde_json::from_str::<serde_json::Value>(expected).unwrap()
    );

    // The first ticket holds the cap of an arm that has since been repriced.
    let before = bandit.status().unwrap();
    bandit.record(1, 0.5, 1.0).unwrap();
    let after = bandit.status().unwrap();
    assert_eq!(after.held, before.held - 2.0);
    assert_eq!(after.spent, before.spent + 0.5);
    assert_eq!(after.open, before.open - 1);
    assert_eq!(bandit.issue_many(2_000).unwrap()[0].id, before.periods + 1);
}
