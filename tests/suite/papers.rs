//! The scenarios that repeat papers. Their own `expect`s and golden files hold them at a small size.

use std::fs;

use crate::support::{repository, results};

fn read(path: &str) -> String {
    fs::read_to_string(repository().join(path)).unwrap()
}

fn heyden(family: &str) -> String {
    read(&format!("scenarios/papers/heyden-{family}.bandit"))
}

fn policy_lines(text: &str) -> Vec<&str> {
    let lines = text.lines();
    lines.filter(|line| line.starts_with("policy ")).collect()
}

#[test]
fn the_three_files_of_the_study_play_the_same_published_recipes() {
    let bernoulli = heyden("bernoulli");
    let policies = policy_lines(&bernoulli);
    assert_eq!(policies.len(), 10);
    assert_eq!(policies, policy_lines(&heyden("beta")));
    assert_eq!(policies, policy_lines(&heyden("five-valued")));

    let recipes = read("docs/recipes.md").replace("least_cost", "min(mean_costs)");
    let russo = read("scenarios/papers/russo-van-roy.bandit");
    for line in policies.into_iter().chain(policy_lines(&russo)) {
        if line.contains("argmax") || line.contains("index") {
            assert!(recipes.contains(line), "{line}");
        }
    }
}

/// A separate, plain simulation gave a median of 356, to about 15%.
#[test]
fn omega_ucb_has_its_known_regret_on_ten_five_valued_arms_at_full_length() {
    let study = heyden("five-valued");
    let (set_up, _) = study.split_once("policy ").unwrap();
    let json = results(
        &format!("{set_up}policy omega_ucb(rho = 1 / 4)"),
        &["--set", "k=10", "--set", "length=150_000", "--runs", "50"],
    );
    let median = &json["cases"][0]["policies"][0]["regret"]["median"];
    assert!(
        (270.0..460.0).contains(&median.as_f64().unwrap()),
        "{median}"
    );
}
