//! The lines of docs/recipes.md, which a unit test holds to the catalogue, play as published.

use serde_json::Value;

use crate::support::{diagnostics, results};

const FIVE_ARMS: &str = "budget 1_000 in total
let rewards = [0.3, 0.5, 0.9, 0.2, 0.6]
let bills = [0.2, 0.4, 0.8, 0.5, 0.9]
arm a cost bernoulli(bills[i]) reward bernoulli(rewards[i]) for i in 1..5
";

/// Synthetic arms with no spread, on which a rule's pulls depend on nothing but its formula. Their
/// ratios are close, so that every part of a bonus matters.
const REWARDS: [f64; 4] = [0.29, 0.59, 0.9, 0.72];
const COSTS: [f64; 4] = [0.2, 0.4, 0.6, 0.5];
const LEAST_COST: f64 = 0.2;

/// The title and the call of each recipe.
fn recipes() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../docs/recipes.md").lines();
    lines.filter_map(|line| line.strip_prefix("policy \"")?.split_once("\" = "))
}

fn call_of(title: &str) -> &'static str {
    recipes().find(|(other, _)| *other == title).unwrap().1
}

fn play(title: &str, instance: &str, runs: u32) -> Value {
    let call = call_of(title);
    let scenario = format!("{instance}let least_cost = {LEAST_COST}\npolicy {call}\nruns {runs}");
    results(&scenario, &[])["cases"][0]["policies"][0].clone()
}

fn constant_arms() -> String {
    format!(
        "budget 1_000 in total\nlet r = {REWARDS:?}\nlet c = {COSTS:?}
arm a cost c[i] reward constant(r[i]) for i in 1..4\n"
    )
}

#[track_caller]
fn assert_pulls_on_constant_arms(title: &str, expected: [f64; 4]) {
    let policy = play(title, &constant_arms(), 3);
    for (arm, expected) in (1..).zip(expected) {
        let found = policy["pulls"][format!("a[{arm}]")].as_f64().unwrap();
        // The last few pulls differ, since we stop short of the total.
        assert!((found - expected).abs() <= 3.0, "{title}: {policy}");
    }
}

#[track_caller]
fn assert_regret(title: &str, policy: &Value, expected: f64, expected_error: f64) {
    let found = policy["regret"]["mean"].as_f64().unwrap();
    let error = policy["regret"]["se"].as_f64().unwrap();
    let tolerance =
        4.0 * (error * error + expected_error * expected_error).sqrt() + 0.01 * expected;
    assert!(
        (found - expected).abs() <= tolerance,
        "{title} has {found} ± {error}, not {expected} ± {expected_error}"
    );
}

/// The figures come from running the classes of heymarco/OmegaUCB, at commit cfb22de.
#[test]
fn the_recipes_for_bills_agree_with_the_code_of_heyden_et_al() {
    for (title, regret, error, pulls) in [
        ("UCB-SC+", 87.1, 2.3, [1179, 666, 503, 392]),
        ("Budget-UCB", 240.6, 1.4, [1566, 722, 296, 441]),
        ("m-UCB", 189.0, 12.0, [888, 507, 941, 111]),
        ("i-UCB", 226.4, 10.3, [101, 251, 1402, 77]),
        ("c-UCB", 192.0, 10.9, [663, 419, 1099, 81]),
    ] {
        assert_regret(title, &play(title, FIVE_ARMS, 300), regret, error);
        assert_pulls_on_constant_arms(title, pulls.map(f64::from));
    }
}

/// What the loops below know when they score an arm.
#[derive(Clone, Copy)]
struct Seen {
    pulls: f64,
    mean: f64,
    best_mean: f64,
    t: f64,
}

fn first_highest(scores: [f64; 4]) -> usize {
    (0..4)
        .rev()
        .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
        .unwrap()
}

fn pulls_by_rule(score: impl Fn(f64, f64, f64, f64) -> f64) -> [f64; 4] {
    let mut pulls = [1.0; 4];
    let mut spent: f64 = COSTS.iter().sum();
    while spent < 1_000.0 {
        let t = pulls.iter().sum();
        let scores = [0, 1, 2, 3].map(|arm| score(REWARDS[arm], COSTS[arm], pulls[arm], t));
        let arm = first_highest(scores);
        pulls[arm] += 1.0;
        spent += COSTS[arm];
    }
    pulls
}

#[test]
fn the_other_recipes_for_a_total_agree_with_a_plain_loop() {
    let kube = pulls_by_rule(|reward, cost, n, t| reward / cost + (2.0 * t.ln() / n).sqrt() / cost);
    assert_pulls_on_constant_arms("fractional KUBE", kube);
    let bv1 = pulls_by_rule(|reward, cost, n, t| {
        let e = (t.ln() / n).sqrt();
        if e >= LEAST_COST {
            return f64::INFINITY;
        }
        reward / cost + (1.0 + 1.0 / LEAST_COST) * e / (LEAST_COST - e)
    });
    assert_pulls_on_constant_arms("UCB-BV1", bv1);
}

const CHANCES: [f64; 4] = [0.3, 0.5, 0.9, 0.8];
const HORIZON: f64 = 500.0;
const RUNS: u32 = 600;

/// The mean regret of a rule on Bernoulli arms, and its standard error. The rule explores with the
/// chance that it gives for the number of the round.
fn regret_by_rule(
    untried: f64,
    chance_of_exploring: impl Fn(f64) -> f64,
    score: impl Fn(Seen) -> f64,
) -> (f64, f64) {
    use rand::{RngExt, SeedableRng};
    let random = &mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut sum = 0.0;
    let mut squares = 0.0;
    for _ in 0..RUNS {
        let mut pulls = [0.0; 4];
        let mut wins = [0.0; 4];
        let mut regret = 0.0;
        for t in (0..HORIZON as u32).map(f64::from) {
            let means = [0, 1, 2, 3].map(|arm| wins[arm] / f64::max(pulls[arm], 1.0));
            let scores = [0, 1, 2, 3].map(|arm| {
                let seen = Seen {
                    pulls: pulls[arm],
                    mean: means[arm],
                    best_mean: means[first_highest(means)],
                    t,
                };
                if seen.pulls == 0.0 {
                    untried
                } else {
                    score(seen)
                }
            });
            let explores = random.random_bool(chance_of_exploring(t + 1.0));
            let best = scores[first_highest(scores)];
            let choices: Vec<usize> = (0..4).filter(|&a| explores || scores[a] == best).collect();
            let arm = choices[random.random_range(0..choices.len())];
            pulls[arm] += 1.0;
            wins[arm] += f64::from(random.random_bool(CHANCES[arm]));
            regret += 0.9 - CHANCES[arm];
        }
        sum += regret;
        squares += regret * regret;
    }
    let runs = f64::from(RUNS);
    let mean = sum / runs;
    (mean, ((squares / runs - mean * mean) / runs).sqrt())
}

#[test]
fn the_recipes_with_no_budget_agree_with_a_plain_loop() {
    let by_score = |score: fn(Seen) -> f64| regret_by_rule(f64::INFINITY, |_| 0.0, score);
    let moss = by_score(|s| s.mean + ((HORIZON / 4.0 / s.pulls).max(1.0).ln() / s.pulls).sqrt());
    let ucb_v = by_score(|s| {
        let share = s.t.ln() / s.pulls;
        s.mean + (2.0 * s.mean * (1.0 - s.mean) * share).sqrt() + 3.0 * share
    });
    let tuned = by_score(|s| {
        let share = s.t.ln() / s.pulls;
        let variance_bound = s.mean * (1.0 - s.mean) + (2.0 * share).sqrt();
        s.mean + (share * variance_bound.min(0.25)).sqrt()
    });
    let imed = by_score(|s| {
        let part = |p: f64, q: f64| if p == 0.0 { 0.0 } else { p * (p / q).ln() };
        let divergence = part(s.mean, s.best_mean) + part(1.0 - s.mean, 1.0 - s.best_mean);
        -(s.pulls * divergence + s.pulls.ln())
    });
    let decaying = regret_by_rule(0.0, |round| (40.0 / round).min(1.0), |s| s.mean);

    let arms = format!(
        "budget unlimited\narm a reward bernoulli(p) for p in {CHANCES:?}\nhorizon {HORIZON}\n"
    );
    for (title, (regret, error)) in [
        ("MOSS", moss),
        ("UCB-V", ucb_v),
        ("UCB-Tuned", tuned),
        ("IMED", imed),
        ("decaying ε", decaying),
    ] {
        assert_regret(title, &play(title, &arms, RUNS), regret, error);
    }
}

#[test]
fn a_recipe_is_offered_for_its_name_however_that_is_spelt() {
    let mut spellings: Vec<(String, &str)> = Vec::new();
    for (title, _) in recipes() {
        let word = title.to_lowercase().replace('+', "_plus");
        spellings.push((title.into(), title));
        spellings.push((word.replace(['-', ' '], "_"), title));
        spellings.push((word.replace(['-', ' ', '_'], "").to_uppercase(), title));
    }
    assert_eq!(spellings.len(), 3 * 12);
    for other in ["epsilon_decreasing", "decaying_epsilon", "eps-decay"] {
        spellings.push((other.into(), "decaying ε"));
    }
    for (spelling, title) in spellings {
        let found = diagnostics(format!("{FIVE_ARMS}policy {spelling}"));
        let [only] = &found[..] else {
            panic!("{spelling} gives {found:?}");
        };
        assert_eq!(only["fix"]["text"], call_of(title), "{spelling}: {only}");
    }
}
