//! The money of many open tickets, in memory.

use std::ops::ControlFlow;
use std::thread;

use banditsim::{Bandit, BanditError, Family, Record};

use super::traffic::{
    BILLED_ARMS, BLOCK_POLICIES, FIXED_ARMS, OTHER_POLICIES, Traffic, in_memory, timeless_status,
};

/// Each budget with its income and its opening. Under the third, no arm is always safe.
const BUDGETS: [(&str, f64, f64); 6] = [
    ("budget 5", 5.0, 0.0),
    ("budget 5 opening 300\nhorizon 700", 5.0, 300.0),
    ("budget 1.5", 1.5, 0.0),
    ("budget 6000 in total\nhorizon 1200", 0.0, 6_000.0),
    ("budget 6000 in total", 0.0, 6_000.0),
    ("budget unlimited", 0.0, 0.0),
];

/// Calls `test` with each sound scenario's text, its arms, its income and its opening.
fn for_each_scenario(mut test: impl FnMut(&str, &str, f64, f64)) {
    for (budget, income, opening) in BUDGETS {
        for arms in [FIXED_ARMS, BILLED_ARMS] {
            let mut policies = OTHER_POLICIES.to_vec();
            if arms == FIXED_ARMS && budget == "budget 1.5" {
                continue;
            }
            if arms == FIXED_ARMS && opening == 0.0 {
                policies.extend(BLOCK_POLICIES);
            }
            for policy in policies {
                let text = format!("{budget}\n{arms}policy {policy}");
                test(&text, arms, income, opening);
            }
        }
    }
}

#[test]
fn the_balance_less_the_holds_is_never_negative() {
    let mut seed = 0;
    for_each_scenario(|text, arms, income, opening| {
        seed += 1;
        let bandit = in_memory(text);
        let mut traffic = Traffic::new(seed, arms);
        let is_limited = income + opening > 0.0;
        for call in 0..4_000 {
            traffic.call(&bandit);
            let balance = opening + income * traffic.issued.len() as f64 - traffic.spent;
            assert!(!is_limited || balance >= traffic.held, "{text}");
            if call % 500 == 499 {
                let status = timeless_status(&bandit);
                assert_eq!(status.balance, is_limited.then_some(balance), "{text}");
                assert_eq!(status.held, if is_limited { traffic.held } else { 0.0 });
                assert_eq!((status.spent, status.open), (traffic.spent, traffic.open));
            }
        }
        assert!(traffic.spent > 1_000.0, "{text}\nspent {}", traffic.spent);
    });
}

#[test]
fn a_debt_comes_only_of_a_bill_above_its_cap_and_no_ticket_adds_to_it() {
    let mut seed = 0;
    let mut tickets_in_debt = 0;
    for_each_scenario(|text, arms, income, opening| {
        seed += 1;
        let bandit = in_memory(text);
        let mut traffic = Traffic::new(seed, arms);
        traffic.chance_over_cap = 0.02;
        let mut last_spendable = opening;
        for _ in 0..3_000 {
            let over_cap = traffic.over_cap;
            let issued = traffic.issued.len();
            traffic.call(&bandit);
            let periods = traffic.issued.len();
            let spendable = opening + income * periods as f64 - traffic.spent - traffic.held;
            if income + opening > 0.0 && traffic.over_cap == over_cap {
                assert!(spendable >= last_spendable.min(0.0), "{text}");
                tickets_in_debt += usize::from(last_spendable < 0.0 && periods > issued);
            }
            last_spendable = spendable;
        }
        let status = bandit.status().unwrap();
        assert_eq!(status.over_cap, traffic.over_cap, "{text}");
        assert_eq!(status.spent, traffic.spent, "{text}");
    });
    assert!(tickets_in_debt > 1_000, "{tickets_in_debt}");
}

/// The arms of the next tickets, each of which is paid at its cost and rewarded at once.
fn next_arms(bandit: &Bandit, count: usize) -> Vec<Option<usize>> {
    let mut arms = Vec::new();
    for _ in 0..count {
        let ticket = bandit.issue().unwrap();
        let reward = f64::from(ticket.arm == Some(1));
        bandit.record(ticket.id, None, reward).unwrap();
        arms.push(ticket.arm);
    }
    arms
}

fn two_arms(budget: f64, costs: [f64; 2]) -> Bandit {
    let builder = Bandit::builder(None).budget(budget);
    let builder = builder.arm(costs[0], Family::BERNOULLI);
    let builder = builder.arm(costs[1], Family::BERNOULLI);
    builder.start("thrifty").unwrap()
}

#[test]
fn a_debt_is_repaid_on_the_cheapest_arm_and_then_the_policy_goes_on() {
    let bandit = two_arms(2.0, [1.0, 3.0]);
    let first = bandit.issue().unwrap();
    assert!(bandit.record(first.id, 52.0, 0.0).unwrap().over_cap);
    assert_eq!(bandit.balance(), -50.0);
    assert_eq!(next_arms(&bandit, 50), [Some(0); 50]);
    assert_eq!(bandit.balance(), 0.0);
    assert!(next_arms(&bandit, 5).contains(&Some(1)));
}

#[test]
fn a_debt_that_no_arm_could_repay_is_repaid_by_idling() {
    let bandit = two_arms(2.0, [2.0, 2.0]);
    let first = bandit.issue().unwrap();
    bandit.record(first.id, 8.0, 0.0).unwrap();
    assert_eq!(next_arms(&bandit, 3), [None; 3]);
    assert_eq!(bandit.balance(), 0.0);
    assert!(!next_arms(&bandit, 20).contains(&None));
}

#[test]
fn bills_add_up_as_decimals() {
    let bandit = two_arms(0.3, [0.3, 0.3]);
    for bill in [0.1, 0.2, 0.1 * 3.0] {
        let receipt = bandit.record(bandit.issue().unwrap().id, bill, 1.0);
        assert!(!receipt.unwrap().over_cap);
    }
    assert_eq!(bandit.status().unwrap().spent, 0.6);
    bandit
        .record(bandit.issue().unwrap().id, 1_234.5, 1.0)
        .unwrap();
    assert_eq!(bandit.status().unwrap().spent, 1_235.1);
}

#[test]
fn a_fixed_cost_that_a_reward_paid_gives_way_to_the_real_bill() {
    let bandit = two_arms(2.0, [1.0, 3.0]);
    let id = bandit.issue().unwrap().id;
    bandit.record(id, None, 1.0).unwrap();
    assert_eq!(bandit.status().unwrap().spent, 1.0);
    bandit.record(id, 0.25, None).unwrap();
    let status = bandit.status().unwrap();
    assert_eq!((status.balance, status.held), (Some(1.75), 0.0));
    assert_eq!(status.arms[0].mean_bill, Some(0.25));
}

#[test]
fn a_total_waits_for_its_holds_and_then_finishes() {
    let builder = Bandit::builder(None).opening(10.0);
    let bandit = builder.billed_arm(4.0, Family::BERNOULLI);
    let bandit = bandit.start("thrifty").unwrap();
    let arms: Vec<_> = bandit
        .issue_many(3)
        .unwrap()
        .iter()
        .map(|one| one.arm)
        .collect();
    assert_eq!(arms, [Some(0), Some(0), None]);
    bandit.record(1, 1.0, None).unwrap();
    assert_eq!(bandit.issue().unwrap().arm, Some(0));
    for id in [2, 4] {
        bandit.record(id, 4.0, None).unwrap();
    }
    assert_eq!(bandit.issue(), Err(BanditError::Finished));
}

#[test]
fn a_wrong_call_names_its_cause_and_changes_nothing() {
    let text = format!("budget 5\n{BILLED_ARMS}policy thompson");
    let [pestered, calm] = [(); 2].map(|()| in_memory(&text));
    for bandit in [&pestered, &calm] {
        bandit.issue_many(3).unwrap();
        bandit.record(1, 1.0, 1.0).unwrap();
        bandit.cancel(2).unwrap();
    }
    let refusal =
        |id, bill: Option<f64>, reward: Option<f64>| pestered.record(id, bill, reward).unwrap_err();
    for id in [0, 4, u64::MAX] {
        assert_eq!(refusal(id, None, Some(1.0)), BanditError::UnknownTicket(id));
        assert_eq!(pestered.cancel(id), Err(BanditError::UnknownTicket(id)));
    }
    for bad in [f64::NAN, -1.0, -1e-300, f64::INFINITY, 1e300] {
        let of_bill = refusal(3, Some(bad), Some(1.0));
        assert!(matches!(of_bill, BanditError::Bill(_)), "{of_bill}");
        let of_reward = refusal(3, Some(1.0), Some(bad));
        assert!(matches!(of_reward, BanditError::Reward { .. }));
    }
    assert_eq!(
        refusal(1, Some(1.0), Some(0.0)).to_string(),
        "the reward of ticket 1 was recorded as 1, so it cannot now be 0"
    );
    assert_eq!(refusal(2, Some(1.0), None), BanditError::NotPulled(2));
    assert_eq!(pestered.cancel(1), Err(BanditError::AlreadyPulled(1)));
    let bill = |bill| Record {
        id: 3,
        bill: Some(bill),
        reward: None,
    };
    let error = pestered.record_all(&[bill(1.0), bill(1.0), bill(2.0)]);
    assert!(matches!(
        error,
        Err(BanditError::InRecord { position: 2, .. })
    ));

    // The same call again is no error.
    pestered.record(1, 1.0, 1.0).unwrap();
    pestered.cancel(2).unwrap();
    assert_eq!(timeless_status(&pestered), timeless_status(&calm));
    assert_eq!(pestered.issue_many(2_000), calm.issue_many(2_000));
}

#[test]
fn threads_share_one_bandit() {
    fn is_send_and_sync(_: &(impl Send + Sync)) {}
    let bandit = two_arms(2.0, [1.0, 3.0]);
    is_send_and_sync(&bandit);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| next_arms(&bandit, 1_000));
        }
    });
    let status = bandit.status().unwrap();
    assert_eq!((status.periods, status.open), (4_000, 0));
    assert!((7_900.0..=8_000.0).contains(&status.spent));
}

#[test]
fn memory_forgets_old_tickets_but_no_open_one() {
    let bandit = two_arms(2.0, [1.0, 3.0]);
    bandit.issue().unwrap();
    next_arms(&bandit, (1 << 20) + 10);
    assert_eq!(bandit.cancel(2), Err(BanditError::ForgottenTicket(2)));
    assert_eq!(timeless_status(&bandit).open, 1);
    let mut ids = Vec::new();
    let logged = bandit.log(|pull| {
        ids.push(pull.id);
        ControlFlow::Continue(())
    });
    logged.unwrap();
    assert_eq!(ids[..2], [1, 12]);
    bandit.record(1, None, 1.0).unwrap();
    assert_eq!(timeless_status(&bandit).open, 0);
}
