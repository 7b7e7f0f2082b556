//! A live policy learns as the simulated one does, though it starts afresh every few hundred tickets.

use std::ops::ControlFlow;

use banditsim::{Bandit, BanditError, Scenario};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Stream;

use super::traffic::{
    BILLED_ARMS, FIXED_ARMS, MEANS, OTHER_POLICIES, every_policy, in_memory, scenario,
};
use crate::support::Folder;

/// Pays each ticket at once, and grades it with this chance. Gives the pulls of each arm.
fn play(bandit: &Bandit, arms: &str, periods: u64, chance_graded: f64, seed: u64) -> [f64; 3] {
    let stream = &mut Stream::seed_from_u64(seed);
    let mut pulls = [0.0; 3];
    for _ in 0..periods {
        let ticket = bandit.issue().unwrap();
        let Some(arm) = ticket.arm else { continue };
        let mut bill = [2.0, 6.0, 20.0][arm];
        if arms == BILLED_ARMS && arm != 1 {
            bill *= stream.random::<f64>();
        }
        let reward = f64::from(stream.random_bool(MEANS[arm]));
        let reward = stream.random_bool(chance_graded).then_some(reward);
        bandit.record(ticket.id, bill, reward).unwrap();
        pulls[arm] += 1.0;
    }
    pulls
}

fn expected_reward(pulls: [f64; 3]) -> f64 {
    pulls.iter().zip(MEANS).map(|(n, mean)| n * mean).sum()
}

fn mean_and_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    (mean, (squares / (count - 1.0) / count).sqrt())
}

fn assert_has_simulated_regret(budget: f64, arms: &str, policy: &str) {
    const PERIODS: u64 = 3_000;
    let text = format!("budget {budget}\n{arms}policy {policy}\nhorizon {PERIODS}\nruns 300\n");
    let results = scenario(&text).run().unwrap();
    let case = &results.cases[0];
    let simulated = case.policies[0].regret;
    let mean_bills = if arms == BILLED_ARMS {
        [1.0, 6.0, 10.0]
    } else {
        [2.0, 6.0, 20.0]
    };
    let mut regrets = Vec::new();
    for seed in 0..60 {
        let bandit = in_memory(&format!("{text}seed {seed}"));
        let pulls = play(&bandit, arms, PERIODS, 1.0, seed);
        let due: f64 = pulls.iter().zip(mean_bills).map(|(n, bill)| n * bill).sum();
        let luck_of_bills = case.price * (bandit.status().unwrap().spent - due);
        regrets.push(PERIODS as f64 * case.optimum - expected_reward(pulls) - luck_of_bills);
    }
    let (live, error) = mean_and_error(&regrets);
    let error = libm::hypot(error, simulated.se.unwrap());
    assert!(
        (live - simulated.mean).abs() <= 4.0 * error,
        "{text}live {live}, simulated {}, standard error {error}",
        simulated.mean
    );
}

#[test]
fn fed_one_at_a_time_a_live_bandit_has_the_simulated_regret() {
    for policy in every_policy() {
        // At this budget an LP block takes 400 periods, so fresh starts fall within blocks.
        assert_has_simulated_regret(4.99, FIXED_ARMS, policy);
    }
    for policy in OTHER_POLICIES {
        assert_has_simulated_regret(4.0, BILLED_ARMS, policy);
    }
}

#[test]
fn a_schedule_and_a_chance_of_exploring_outlast_fresh_starts() {
    let pulls_of_worse = |policy: &str| {
        let arms = "arm worse cost 1 reward constant(0)\narm better cost 1 reward constant(1)";
        let mut bandit = in_memory(&format!("budget unlimited\n{arms}\npolicy {policy}"));
        for _ in 0..20_000 {
            let arm = bandit.choose().unwrap();
            bandit.report(arm, arm as f64).unwrap();
        }
        bandit.pulls()[0]
    };
    // Blocks 1, 4, 9 and so on to 140² sample.
    assert_eq!(pulls_of_worse("sbp(b = 2)"), 140);
    assert!((70..130).contains(&pulls_of_worse("epsilon_greedy(0.01)")));
}

#[test]
fn a_formula_keeps_the_values_of_its_variables() {
    let choices = |policy: &str| {
        let bandit = in_memory(&format!("budget 5\n{FIXED_ARMS}{policy}"));
        play(&bandit, FIXED_ARMS, 2_000, 1.0, 1)
    };
    assert_eq!(
        choices("let c = 1/3\nlet d = -2\npolicy index(mean - d / pulls^c / c)"),
        choices("policy index(mean + 2 / pulls^(1/3) / (1/3))")
    );
}

#[test]
fn a_formula_that_names_the_horizon_goes_on_learning_past_it() {
    let moss = "index(mean + sqrt(max(0, ln(horizon / (arms * pulls))) / pulls))";
    let bandit = in_memory(&format!(
        "budget unlimited\n{FIXED_ARMS}policy {moss}\nhorizon 100"
    ));
    assert!(play(&bandit, FIXED_ARMS, 5_000, 1.0, 1)[2] > 4_700.0);
}

#[test]
fn rewards_that_never_come_stall_no_policy() {
    const PERIODS: u64 = 20_000;
    let mut cases: Vec<_> = every_policy().map(|policy| (FIXED_ARMS, policy)).collect();
    cases.extend(OTHER_POLICIES.map(|policy| (BILLED_ARMS, policy)));
    for (arms, policy) in cases {
        let text = format!("budget 5\n{arms}policy {policy}\nhorizon {PERIODS}\nruns 1\n");
        let optimum = scenario(&text).run().unwrap().cases[0].optimum;
        // The median passes over the runs in which a greedy policy is stuck in any case.
        let median_loss = |periods: u64, chance_graded| {
            let mut losses = [1, 2, 3, 4, 5, 6, 7].map(|seed| {
                let bandit = in_memory(&format!("{text}seed {seed}"));
                let pulls = play(&bandit, arms, periods, chance_graded, seed);
                1.0 - expected_reward(pulls) / periods as f64 / optimum
            });
            losses.sort_by(f64::total_cmp);
            losses[3]
        };
        // With one pull in ten graded, it should learn as in a run that is a tenth as long.
        let loss = median_loss(PERIODS, 0.1);
        let due = median_loss(PERIODS / 10, 1.0);
        assert!(loss < 1.5 * due + 0.02, "{text}loses {loss}, not {due}");
    }
}

fn from_log(rows: &str, policy: &str) -> Bandit {
    let text = format!(
        "budget 9000 in total\narms from \"log.csv\"(name = \"arm\", cost = \"bill\", reward = \"score\")\n\
         policy {policy}"
    );
    let log = format!("arm,bill,score\n{rows}");
    let folder = Folder::with(&[("log.csv", &log), ("it.bandit", &text)]);
    Bandit::load(&Scenario::load(folder.path("it.bandit")).unwrap()).unwrap()
}

#[test]
fn a_log_spares_the_policy_its_exploring() {
    let rows = "poor,3,0.1\npoor,4,0.3\ngood,3,0.7\ngood,4,0.9\n".repeat(100);
    for policy in ["thrifty", "thompson", "kl_ucb"] {
        let bandit = from_log(&rows, policy);
        let status = bandit.status().unwrap();
        assert_eq!((status.periods, status.spent), (0, 0.0));
        let good = status.arms.iter().find(|arm| arm.name == "good").unwrap();
        assert_eq!((good.logged_rows, good.pulls), (200, 0));
        assert_eq!((good.cap, good.mean_bill), (Some(4.0), Some(3.5)));
        assert!((good.mean_reward.unwrap() - 0.8).abs() < 1e-12);

        for ticket in bandit.issue_many(100).unwrap() {
            assert_eq!(&*ticket.name, "good", "{policy}");
        }
        let mut first_id = None;
        let logged = bandit.log(|pull| {
            first_id = Some(pull.id);
            ControlFlow::Break(())
        });
        assert_eq!((logged, first_id), (Ok(()), Some(1)));
    }
}

#[test]
fn rewards_outside_the_range_of_a_log_are_learnt_from() {
    let logs = [
        "a,1,0.5\na,1,0.5\nb,1,0.5\nb,1,0.5\n",
        "a,1,1\na,1,0\nb,1,0.4\nb,1,0.6\n",
        "a,1,0.1\na,1,0.2\nb,1,0.1\nb,1,0.2\n",
    ];
    for rows in logs {
        for policy in ["thrifty", "thompson", "kl_ucb", "omega_ucb"] {
            let bandit = from_log(rows, policy);
            let stream = &mut Stream::seed_from_u64(1);
            for _ in 0..2_000 {
                let ticket = bandit.issue().unwrap();
                let mean = if &*ticket.name == "a" { 2.0 } else { -2.0 };
                let reward = mean + stream.random_range(-3.0..3.0);
                bandit.record(ticket.id, None, reward).unwrap();
            }
            assert!(bandit.pulls()[0] > 1_800, "{rows}{policy} {bandit:?}");
        }
    }
    let true_or_false = from_log("a,1,1\na,1,0\nb,1,0\nb,1,1\n", "thrifty");
    let refusal = true_or_false.record(true_or_false.issue().unwrap().id, None, 5.0);
    assert!(matches!(refusal, Err(BanditError::Reward { .. })));
}
