//! What the names and functions of formulas mean, and the policies that take formulas.

use serde_json::Value;

use crate::support::{THESIS, diagnostics, piped, results};

const TWO_ARMS: &str = "budget unlimited\narm low reward constant(1)\narm high reward constant(3)\nhorizon 100\nruns 20\n";

const FIVE_BILLED_ARMS: &str = "let rewards = [0.3, 0.5, 0.9, 0.2, 0.6]
let bills = [0.2, 0.4, 0.8, 0.5, 0.9]
arm a cost bernoulli(bills[i]) reward bernoulli(rewards[i]) for i in 1..5
";

fn policies(scenario: &str, options: &[&str]) -> Vec<Value> {
    let results = results(scenario, options);
    results["cases"][0]["policies"].as_array().unwrap().clone()
}

#[track_caller]
fn assert_holds(scenario: &str) {
    piped(&["run"], scenario).success();
}

#[track_caller]
fn assert_same_regret(one: &Value, other: &Value) {
    let figure = |policy: &Value, key| policy["regret"][key].as_f64().unwrap();
    let error = figure(one, "se").hypot(figure(other, "se"));
    let gap = figure(one, "mean") - figure(other, "mean");
    assert!(gap.abs() <= 4.0 * error + 1e-9, "{one}\n{other}");
}

#[test]
fn each_name_has_its_meaning_in_every_regime() {
    // A claim that fails takes the root of -1, which ends the run with an error.
    let claims = [
        "abs(total - mean * pulls) < 1e-9",
        "best_mean >= mean",
        "spent >= cost * pulls - 1e-9",
        "abs(cost_variance - if(cap == 2, cost * (2 - cost), 0)) < 1e-9",
        "cost <= cap",
        "arms == 2",
        "infinity > 1e300",
        "abs(kl(0, mean / 2) + ln(1 - mean / 2)) < 1e-9",
    ];
    let arms = "arm billed cost discrete([0, 2], [0.5, 0.5]) reward bernoulli(0.4)
arm fixed cost 0.5 reward uniform(0, 1)\nruns 5\n";
    for setting in [
        "budget 0.7\nhorizon 200",
        "budget 0.7\nhorizon 200\nfeedback after 5 every 7",
        "budget 150 in total\nhorizon 200",
        "budget 100 in total",
    ] {
        let mut scenario = format!("{arms}{setting}\n");
        for claim in claims {
            scenario += &format!("policy argmax(if({claim}, -pulls, sqrt(-pulls)))\n");
            scenario += &format!("policy index(if({claim}, 1 / pulls, sqrt(-pulls)))\n");
        }
        for policy in policies(&scenario, &[]) {
            assert_eq!(policy["overspent"], 0.0, "{setting}: {policy}");
        }
    }
}

#[test]
fn spent_and_best_mean_steer_the_pulls() {
    assert_holds(
        "budget 3\narm small cost 1 reward constant(1)\narm large cost 4 reward constant(3)
policy even = argmax(-spent)\npolicy behind = argmax(best_mean - mean)\nhorizon 100\nruns 5
expect pulls(even, large) == 20\nexpect pulls(behind, large) == 1",
    );
}

#[test]
fn argmax_takes_the_best_safe_arm_and_never_saves() {
    assert_holds(
        "budget 2\narm poor cost 1 reward constant(0)\narm fair cost 2 reward constant(1)
arm rich cost 9 reward constant(9)\npolicy argmax(mean)\nhorizon 100\nruns 5
expect pulls(argmax, fair) == 99",
    );
    assert_holds(
        "budget 1\narm only cost uniform(0, 1) cap 4 reward constant(1)\npolicy argmax(-infinity)
horizon 100\nruns 2\nexpect pulls(argmax, idle) == 3",
    );
    assert_holds(
        "budget 10 in total\narm small cost 1 reward constant(1)\narm large cost 4 reward constant(9)
policy argmax(mean / cost)\nruns 5\nexpect pulls(argmax, large) == 2\nexpect pulls(argmax, small) == 2",
    );
}

#[test]
fn untried_is_the_score_until_a_reward_is_seen() {
    for policy in ["argmax(mean", "epsilon_greedy(0"] {
        let pulls_of_low = |untried: &str, more: &str| {
            let scenario = format!("{TWO_ARMS}{more}policy {policy}, untried = {untried})");
            let found = &policies(&scenario, &["--runs", "400"])[0];
            found["pulls"]["low"].as_f64().unwrap()
        };
        assert_eq!(pulls_of_low("infinity", ""), 1.0);
        assert!((pulls_of_low("2", "") - 0.5).abs() < 0.1);
        assert!((pulls_of_low("-infinity", "") - 50.0).abs() < 10.0);
        // Both arms are untried for the first 20 periods.
        assert!((pulls_of_low("5", "feedback every 20\n") - 10.0).abs() < 0.5);
    }
}

#[test]
fn with_no_opening_round_nothing_need_be_saved() {
    assert_holds(
        "budget 1\narm small cost 1 reward constant(1)\narm large cost 2 reward constant(3)
policy p = epsilon_greedy(0.5, untried = infinity)\nhorizon 100\nruns 5\nexpect pulls(p, small) == 100",
    );
}

#[test]
fn a_formula_for_epsilon_is_the_chance_of_each_decision() {
    // Half of the explorations pull `low`, and there are 50 × 0.8 of them.
    assert_holds(&format!(
        "{TWO_ARMS}policy p = epsilon_greedy(if(t >= 50, 0.8, 0))
expect pulls(p, low) ~= 21 within 3"
    ));
}

#[test]
fn each_draw_is_new_for_each_arm_and_use() {
    assert_holds(&format!(
        "{TWO_ARMS}policy p = argmax(mean / 100 + draw(uniform(0, 9)) - draw(uniform(0, 9)))
policy q = argmax(draw(discrete([0, 5], [0.5, 0.5])) + mean)
expect pulls(p, low) ~= 50 within 5\nexpect pulls(q, low) ~= 25.5 within 5"
    ));
}

/// The value is that of the class in heymarco/OmegaUCB, which is 106.7 ± 4.3.
#[test]
fn draws_write_budgeted_thompson_sampling() {
    assert_holds(&format!(
        "{FIVE_BILLED_ARMS}budget 1_000 in total\nruns 200
policy p = argmax(draw(beta(1 + total, 1 + pulls - total)) / draw(beta(1 + spent, 1 + pulls - spent)))
expect regret(p) ~= 106.7 within 25"
    ));
}

#[test]
fn a_level_that_comes_to_ln_t_plays_as_the_default_does() {
    let mixed =
        "budget 2\narm a cost 1 reward exponential(mean = 1)\narm b cost 3 reward poisson(2)
arm c cost 2 reward lognormal(mu = 0, sigma = 1)\narm d cost 4 reward normal(3, sd = 1)\n";
    let billed = format!("{FIVE_BILLED_ARMS}budget 0.5\nfeedback after 9\n");
    for instance in [THESIS, mixed, &billed] {
        let scenario = format!(
            "{instance}policy kl_ucb\npolicy kl_ucb(level = ln(t) + 0)\nhorizon 300\nruns 100"
        );
        let found = policies(&scenario, &[]);
        assert_same_regret(&found[0], &found[1]);
    }
}

#[test]
fn ceilings_change_no_pull_at_a_level_that_falls_and_rises() {
    let level = "if(t > 2 * floor(t / 2), 9, 0.02) * ln(horizon / (10 * pulls))";
    for instance in [THESIS.into(), format!("{FIVE_BILLED_ARMS}budget 0.5\n")] {
        // Normal rewards are drawn alike at both paces, and never tie.
        let instance = instance.replace("binomial(5, ", "normal(sd = 1, mean = ");
        let scenario = format!("{instance}policy kl_ucb(level = {level})\nhorizon 300\nruns 100");
        let quick = policies(&scenario, &[]);
        assert_same_regret(&quick[0], &policies(&scenario, &["--stepwise"])[0]);
    }
}

#[test]
fn a_users_name_keeps_its_meaning_wherever_it_had_one() {
    let names = "let total = -1\nlet cap = 1\nlet if = 1\nlet draw = 1\nlet kl = 1\nlet t = 0\n";
    assert_holds(&format!(
        "{TWO_ARMS}{names}policy p = index(mean * total * cap * if * draw * kl)
policy q = epsilon_greedy(t)\nexpect pulls(p, high) == 1\nexpect pulls(q, low) == 1"
    ));
    let found = diagnostics(format!("{TWO_ARMS}let total = 5\npolicy argmax(total)"));
    assert_eq!(found[0]["code"], "name::ambiguous");
}

#[test]
fn only_the_branch_that_is_taken_needs_a_value() {
    let scenario = format!(
        "{TWO_ARMS}sweep x in [0, 2]\nlet y = 7\npolicy ucb1(c = if(x == 0, y, 1 / x))
expect if(optimum > 0, 1, 1 / (optimum - 3)) == 1\nexpect kl(0.5, 0.25) ~= ln(4 / 3) / 2 within 1e-12"
    );
    assert_eq!(diagnostics(&scenario), Vec::<Value>::new());
    assert_holds(&scenario);
}

#[test]
fn a_bad_value_in_a_run_names_its_cause() {
    for (call, cause) in [
        ("argmax(variance / variance)", "it divides 0 by 0"),
        ("argmax(min(1, sqrt(-mean)))", "square root of -"),
        ("argmax(if(ln(-mean) > 0, 1, 2))", "logarithm of -"),
        ("argmax(kl(mean + 1, 0.5))", "both must be from 0 to 1"),
        (
            "argmax(draw(bernoulli(2 * mean)))",
            "`p` must be from 0 to 1",
        ),
        ("argmax(1, untried = 0 * infinity)", "the `untried` score"),
        ("index(ln(variance))", "is −∞"),
        ("kl_ucb(level = infinity - 1 / variance)", "the level of"),
        ("epsilon_greedy(t)", "from 0 to 1, but it is 2"),
        ("epsilon_greedy(sqrt(-t))", "square root of -2"),
    ] {
        let message = piped(&["run"], format!("{TWO_ARMS}policy {call}")).failure(1);
        let words: Vec<&str> = message
            .split_whitespace()
            .filter(|word| *word != "│")
            .collect();
        assert!(words.join(" ").contains(cause), "{message}");
    }
}

#[test]
fn a_label_shows_the_formula_and_can_name_the_policy() {
    let call = "argmax(if(t <= 2, draw(normal(mean, sd=1 / pulls)), -mean), untried=0)";
    let scenario = format!("{TWO_ARMS}policy {call}\nexpect regret({call}) >= 0");
    assert_eq!(policies(&scenario, &[])[0]["name"], call);
    let formatted = piped(&["fmt"], "policy argmax(IF (t<2,1,mean))\n").success();
    assert_eq!(formatted, "policy argmax(if(t < 2, 1, mean))\n");
}
