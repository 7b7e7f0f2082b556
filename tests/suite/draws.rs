//! Random instances: what each run draws, and what the pooled results say.

use serde_json::Value;

use crate::support::{diagnostics, piped, results};

const THREE_ARMS: &str = "budget unlimited
    let p = draw(uniform(0, 1), 3)
    arm a reward bernoulli(p[i]) for i in 1..3
    horizon 50\n";

fn rows(json: &Value, report: usize) -> &[Value] {
    json["reports"][report]["rows"].as_array().unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn column(rows: &[Value], key: &str) -> Vec<f64> {
    rows.iter().map(|row| number(&row[key])).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn text(scenario: &str) -> String {
    piped(&["run"], scenario).success()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-9, "{found}, {expected}");
}

#[test]
fn every_policy_meets_the_same_instances_on_any_threads() {
    let scenario =
        format!("{THREE_ARMS}runs 300\npolicy ucb1\npolicy thompson\nreport each_run(regret)");
    let json = results(&scenario, &["--threads", "3"]);
    assert_eq!(json, results(&scenario, &["--threads", "1"]));
    let (first, second) = rows(&json, 0).split_at(300);
    assert_eq!(column(first, "p[2]"), column(second, "p[2]"));

    let best = |row: &Value| {
        (1..=3)
            .map(|i| number(&row[format!("p[{i}]")]))
            .fold(0.0, f64::max)
    };
    let case = &json["cases"][0];
    let optimum = number(&case["mean_solution"]["optimum"]);
    assert_close(optimum, mean(first.iter().map(best)));
    assert!((optimum - 0.75).abs() < 0.04, "{optimum}");
    assert_eq!(case["solution"]["run"], 1);
    assert_eq!(number(&case["solution"]["optimum"]), best(&first[0]));
    assert!(case["policies"][0]["regret"]["stuck_runs"].is_null());

    let solved = piped(&["solve", "--format", "json"], &scenario).success();
    let solved: Value = serde_json::from_str(&solved).unwrap();
    assert_eq!(solved["cases"][0]["mean_solution"], case["mean_solution"]);
}

#[test]
fn a_run_is_that_of_the_fixed_scenario_with_its_values() {
    let scenario = "let p = draw(uniform(0, 1), 3)
        let c = draw(uniform(0.1, 1), 3)
        let bonus = draw(uniform(0.5, 2))
        budget 1.2 * min(mean_costs)
        arm a cost c[i] reward bernoulli(p[i]) for i in 1..3
        policy ucb1(c = bonus)
        horizon 300
        runs 5
        report each_run(regret, balance)
        report trace(ucb1, run = 4, periods = 300)
        report plot(regret, run = 4)";
    let drawn = results(scenario, &[]);
    assert_eq!(drawn["cases"][0]["policies"][0]["name"], "ucb1(c = bonus)");
    let run = &rows(&drawn, 0)[3];
    let list = |name: &str| {
        let items = (1..=3).map(|i| run[format!("{name}[{i}]")].to_string());
        format!("{name}=[{}]", items.collect::<Vec<_>>().join(","))
    };
    let bonus = format!("bonus={}", run["bonus"]);
    let fixed = results(
        scenario,
        &["--set", &list("p"), "--set", &list("c"), "--set", &bonus],
    );
    assert!(fixed["cases"][0]["mean_solution"].is_null());
    assert_eq!(rows(&fixed, 0)[3]["regret"], run["regret"]);
    assert_eq!(rows(&fixed, 0)[3]["balance"], run["balance"]);
    assert_eq!(rows(&fixed, 1), rows(&drawn, 1));
    assert_eq!(
        rows(&drawn, 2).last().unwrap()["regret"]["mean"],
        run["regret"]
    );
}

#[test]
fn a_drawn_value_does_not_change_with_other_statements() {
    let own = "arm own reward normal(draw(normal(0, sd = 1)), sd = 1)\n";
    let rest = "runs 5\npolicy ucb1\nreport each_run(regret)";
    let plain = results(&format!("{THREE_ARMS}{own}{rest}"), &[]);
    let other = "let q = draw(uniform(0, 1))\narm first reward bernoulli(q * draw(beta(1, 1)))\n";
    let crowded = results(&format!("{other}{own}{THREE_ARMS}{rest}"), &[]);
    for key in ["p[1]", "p[3]", "own.reward.draw"] {
        assert_eq!(column(rows(&plain, 0), key), column(rows(&crowded, 0), key));
    }
    assert_ne!(
        column(rows(&crowded, 0), "q"),
        column(rows(&crowded, 0), "p[1]")
    );
    let reseeded = results(&format!("{THREE_ARMS}{own}{rest}"), &["--seed", "2"]);
    assert_ne!(
        column(rows(&plain, 0), "p[1]"),
        column(rows(&reseeded, 0), "p[1]")
    );
}

#[test]
fn each_arm_of_a_family_draws_its_own_weights() {
    let json = results(
        "budget unlimited
         sweep k in [1, 2]
         arm a reward discrete([0, 1, 4], weights = draw(uniform(0, 1), 3)) for i in 1..k
         policy greedy
         horizon 5
         runs 1
         report each_run(regret)",
        &[],
    );
    let [one_arm, two_arms] = rows(&json, 0) else {
        panic!("each case has one run");
    };
    let weights = |arm| [1, 2, 3].map(|i| number(&two_arms[format!("a[{arm}].reward.draw[{i}]")]));
    assert_ne!(weights(1), weights(2));
    let [low, middle, high] = weights(2);
    let second_arm = &json["cases"][1]["solution"]["arms"][1];
    assert_close(
        number(&second_arm["mean"]),
        (middle + 4.0 * high) / (low + middle + high),
    );
    assert_eq!(
        one_arm["a[1].reward.draw[1]"],
        two_arms["a[1].reward.draw[1]"]
    );
    assert!(one_arm["a[2].reward.draw[1]"].is_null());
}

#[test]
fn pulls_and_shares_follow_the_arms_whatever_their_order_of_cost() {
    // `good` is always the best arm and always affordable, and the cheapest in half of the runs.
    text(
        "budget 1
         arm poor cost draw(uniform(0, 1)) reward constant(0)
         arm good cost draw(uniform(0, 1)) reward constant(1)
         policy oracle
         horizon 100
         runs 40
         expect pulls(oracle, good) == 100
         expect share(good) == 1
         expect optimum == 1",
    );
}

#[test]
fn idle_may_join_only_some_runs() {
    let scenario = "budget 1
        arm a cost bernoulli(0.4) cap draw(discrete([1, 2], weights = [9, 1])) reward constant(1)
        policy oracle
        horizon 100
        runs 100
        report each_run(idle)
        report allocation
        expect pulls(oracle, idle) ~= 100 * idle(oracle) within 1e-9
        expect pulls(oracle, idle) > 0";
    let json = results(scenario, &[]);
    let case = &json["cases"][0];
    assert_eq!(case["solution"]["arms"].as_array().unwrap().len(), 1);
    let idle = column(rows(&json, 0), "idle");
    assert_eq!(idle[0], 0.0);
    assert_eq!(rows(&json, 1)[1]["arm"], "idle");
    assert_close(number(&rows(&json, 1)[1]["share"]), mean(idle.into_iter()));
}

#[test]
fn curves_go_by_the_share_of_a_drawn_total() {
    let scenario = "let total = 4 * ceil(draw(uniform(10, 500)))
        budget total in total
        arm a cost 1 reward constant(2)
        policy oracle
        runs 30
        checkpoints [0.25, 1]
        report each_run(periods)
        report growth(periods)";
    let json = results(scenario, &[]);
    let totals = column(rows(&json, 0), "total");
    assert_eq!(totals, column(rows(&json, 0), "periods"));
    let total = mean(totals.into_iter());
    assert_eq!(column(rows(&json, 1), "share_spent"), [0.25, 1.0]);
    assert_close(number(&rows(&json, 1)[0]["periods"]["mean"]), total / 4.0);
    assert_close(number(&rows(&json, 1)[1]["periods"]["mean"]), total);
    let in_money = diagnostics(scenario.replace("[0.25, 1]", "[10]"));
    assert_eq!(in_money[0]["code"], "value::out_of_range");
}

#[test]
fn nothing_that_holds_for_one_run_is_shown_as_if_it_held_for_all() {
    let scenario = format!("{THREE_ARMS}runs 100\npolicy ucb1\n");
    let case = &results(&scenario, &[])["cases"][0];
    let optimum = number(&case["mean_solution"]["optimum"]);
    let loss = 100.0 * number(&case["policies"][0]["regret"]["mean"]) / (50.0 * optimum);
    assert!(text(&scenario).contains(&format!("gives up {loss:.0}%")));

    let shown = |report: &str| text(&format!("{scenario}report {report}"));
    assert!(!shown("plot(regret)").contains("asymptote"));
    assert!(shown("plot(average_reward)").contains(&format!("mean z* = {optimum:.4}")));
    assert!(!shown("plot(average_reward, run = 2)").contains("z*"));
    assert!(shown("solution").contains("Solution (run 1)"));
    assert!(shown("plot(frontier)").contains("(run 1)"));
    let bound = piped(&["run"], format!("{scenario}expect lower_bound > 0"));
    assert!(bound.failure(1).contains("has no value"));

    let may_be_negative = "budget unlimited\npolicy ucb1\nhorizon 20\nruns 100
        arm a reward constant(draw(discrete([-1, 1], weights = [1, 20])))
        arm b reward constant(2)";
    assert!(!text(may_be_negative).contains("gives up"));
}

#[test]
fn a_rare_invalid_draw_names_its_first_run_on_any_threads() {
    let scenario = "budget unlimited
        let p = draw(discrete([0.5, 1.5], weights = [2_000, 1]))
        arm a reward bernoulli(p)
        policy greedy
        horizon 2
        runs 20_000";
    assert!(diagnostics(scenario).is_empty());
    let error = piped(&["run", "--threads", "1"], scenario).failure(1);
    assert!(error.contains("which drew p = 1.5"), "{error}");
    assert_eq!(
        error,
        piped(&["run", "--threads", "3"], scenario).failure(1)
    );
    assert_eq!(error, piped(&["solve"], scenario).failure(1));

    let (_, after) = error.split_once("in run ").unwrap();
    let (run, _) = after.split_once(", which").unwrap();
    let earlier_runs = run.replace(',', "").parse::<u64>().unwrap() - 1;
    piped(&["run", "--runs", &earlier_runs.to_string()], scenario).success();
}

#[test]
fn only_money_and_arguments_may_be_drawn() {
    let start = "budget unlimited\nlet n = ceil(draw(uniform(1, 5)))\narm a reward constant(n)\n";
    for statement in [
        "horizon n",
        "runs n",
        "seed n",
        "seed draw(poisson(3))",
        "feedback after n",
        "checkpoints [n]",
        "sweep x in [n]\narm b reward constant(x)",
        "arm b reward constant(1) for i in 1..n",
        "arm b reward constant(1) for i in draw(poisson(3), 2)",
        "policy ucb1(c = x) for x in [n]",
        "let q = draw(uniform(0, 1), n)",
        "policy ucb1\nreport trace(ucb1, run = n)",
        "expect optimum == n",
        "let q = if(n < 3, 0, draw(uniform(0, 1)))",
    ] {
        let found = diagnostics(format!("{start}{statement}"));
        assert_eq!(found.len(), 1, "{statement}: {found:?}");
        assert_eq!(found[0]["code"], "value::drawn", "{statement}");
    }
}

#[test]
fn a_sweep_may_choose_whether_to_draw() {
    let json = results(
        "sweep random in [0, 1]
         budget if(random == 1, ceil(draw(uniform(10, 20))), 8) in total
         arm a cost 1 reward constant(1)
         policy oracle
         runs 3
         checkpoints [0.5]
         report each_run(periods)
         report growth(periods)",
        &[],
    );
    assert!(rows(&json, 0)[0]["budget.draw"].is_null());
    assert!(number(&rows(&json, 0)[3]["budget.draw"]) >= 10.0);
    assert_eq!(number(&rows(&json, 1)[0]["periods"]["mean"]), 4.0);
}

#[test]
fn a_budget_may_be_slack_only_where_money_is_drawn() {
    let scenario = |budget: &str| {
        format!("budget {budget}\narm a cost 1 reward bernoulli(draw(uniform(0, 1)))")
    };
    assert!(diagnostics(scenario("draw(uniform(2, 3))")).is_empty());
    assert_eq!(
        diagnostics(scenario("2"))[0]["code"],
        "instance::budget_never_binds"
    );
}

#[test]
fn the_library_gives_the_means_over_the_instances() {
    let scenario = format!("{THREE_ARMS}runs 400\npolicy ucb1");
    let results = banditsim::Scenario::parse(&scenario)
        .unwrap()
        .run()
        .unwrap();
    let case = &results.cases[0];
    assert!((case.optimum - 0.75).abs() < 0.04);
    assert_eq!(case.lower_bound, None);
    assert_eq!(case.shares.len(), case.policies[0].pulls.len());
    assert!(
        case.shares
            .iter()
            .all(|(_, share)| (share - 1.0 / 3.0).abs() < 0.1)
    );
}
