//! What the checker and the reports make of bills, opening money, totals and late rewards.

use serde_json::{Value, json};

use crate::checking::places;
use crate::support::{Folder, THESIS, diagnostics, piped, results};

/// Every cap is above the income, so `idle` joins.
const BILLED: &str = "budget 4
arm small cost uniform(1, 5) reward bernoulli(0.5)
arm large cost discrete([2, 20], [0.5, 0.5]) cap 12 reward bernoulli(0.9)
";

const TOTAL: &str = "budget 100 in total
arm a cost bernoulli(0.25) reward bernoulli(0.5)
arm b cost 2 reward bernoulli(0.9)
";

fn column(rows: &Value, key: &str) -> Vec<Value> {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[key].clone()).collect()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_solution_has_caps_and_the_means_of_the_cut_bills() {
    let solution = &results(BILLED, &[])["cases"][0]["solution"];
    let arms = &solution["arms"];
    assert_eq!(column(arms, "name"), ["small", "large", "idle"]);
    assert_eq!(column(arms, "cap"), [5, 12, 0]);
    assert_eq!(column(arms, "cost"), [3, 7, 0]);
    assert_eq!(column(arms, "share"), [json!(0.75), json!(0.25), json!(0)]);
    assert!((number(&solution["optimum"]) - 0.6).abs() < 1e-12);
    assert!(arms[0]["lp_block"].is_null());
}

#[test]
fn each_kind_of_budget_has_its_income_its_opening_and_its_rate() {
    let none = Value::Null;
    for (budget, options, expected) in [
        ("5", &[][..], json!([5, 0, 5, 10_000, none])),
        (
            "5 opening 100",
            &["--horizon", "50"],
            json!([5, 100, 7, 50, none]),
        ),
        (
            "600 in total\nhorizon 100",
            &[],
            json!([0, 600, 6, 100, none]),
        ),
        (
            "600 in total",
            &["--horizon", "150"],
            json!([0, 600, 4, 150, none]),
        ),
        ("600 in total", &[], json!([0, 600, none, none, 375])),
        ("unlimited", &[], json!([none, none, none, 10_000, none])),
    ] {
        let scenario = THESIS.replace("budget 5", &format!("budget {budget}"));
        let case = &results(&scenario, options)["cases"][0];
        let solution = &case["solution"];
        let found = json!([
            solution["budget"],
            solution["opening"],
            solution["rate"],
            case["horizon"],
            solution["total_reward"]
        ]);
        assert_eq!(found, expected, "{budget}");
    }
}

#[test]
fn the_opening_that_the_solution_offers_avoids_idle_periods() {
    let played = format!("{BILLED}policy oracle\nhorizon 2_000\nruns 20\n");
    let case = &results(&played, &[])["cases"][0];
    assert!(number(&case["policies"][0]["idle"]) > 0.0);
    assert!(
        piped(&["run"], &played)
            .success()
            .contains("idle  overspent")
    );

    let opening = number(&case["solution"]["opening_to_avoid_idling"]).ceil();
    let funded = played.replace("budget 4", &format!("budget 4 opening {opening}"));
    assert_eq!(
        results(&funded, &[])["cases"][0]["policies"][0]["idle"],
        0.0
    );
    let text = piped(&["run"], &funded).success();
    assert!(
        !text.contains("idle  overspent") && !text.contains("would avoid"),
        "{text}"
    );
}

#[test]
fn idle_can_be_named_whether_or_not_it_joins() {
    let scenario = BILLED.replace("budget 4", "sweep b in [4, 6]\nbudget b")
        + "policy ucb1
horizon 100
runs 3
let idle = 0
let periods = 100
expect share(idle) == idle
expect pulls(ucb1, idle) ~= idle(ucb1) * periods within 1e-9
expect periods(ucb1) == periods";
    let cases = &results(&scenario, &[])["cases"];
    assert!(number(&cases[0]["policies"][0]["pulls"]["idle"]) >= 1.0);
    assert!(cases[1]["policies"][0]["pulls"]["idle"].is_null());
}

#[test]
fn a_trace_has_each_bill_and_they_add_up_to_the_balance() {
    let scenario = BILLED.replace("budget 4", "budget 4 opening 3")
        + "policy thompson\nhorizon 200\nruns 1\nreport trace(thompson, periods = 200)";
    let json = results(&scenario, &[]);
    let mut balance = 3.0;
    let mut bills_of_large = Vec::new();
    for row in json["reports"][0]["rows"].as_array().unwrap() {
        let bill = number(&row["cost"]);
        match row["arm"].as_str().unwrap() {
            "small" => assert!((1.0..=5.0).contains(&bill), "{row}"),
            "large" => bills_of_large.push(bill),
            _ => assert_eq!(bill, 0.0),
        }
        balance += 4.0 * number(&row["pulls"]) - bill;
        assert!((balance - number(&row["balance"])).abs() < 1e-9, "{row}");
    }
    bills_of_large.sort_by(f64::total_cmp);
    bills_of_large.dedup();
    assert_eq!(bills_of_large, [2.0, 12.0]);
    let measured = number(&json["cases"][0]["policies"][0]["balance"]["mean"]);
    assert!((balance - measured).abs() < 1e-9);
}

#[test]
fn a_trace_says_when_each_reward_is_known() {
    let scenario = format!(
        "{THESIS}feedback after 2 every 3\npolicy ucb1\nhorizon 8\nruns 1\nreport trace(ucb1)"
    );
    let rows = &results(&scenario, &["--stepwise"])["reports"][0]["rows"];
    let known = json!([3, 6, 6, 6, null, null, null, null]);
    assert_eq!(json!(column(rows, "known")), known);
}

#[test]
fn until_the_money_is_gone_reports_go_by_the_money() {
    let scenario = format!(
        "{TOTAL}policy kl_ucb\nruns 10\ncheckpoints [2.5, 50, 100]
report growth(balance)\nreport allocation"
    );
    let reports = &results(&scenario, &[])["reports"];
    let growth = reports[0]["rows"].as_array().unwrap();
    assert_eq!(column(&reports[0]["rows"], "spent"), [2.5, 50.0, 100.0]);
    for row in growth {
        // A run is measured at the first pull that takes it to the checkpoint or past it.
        let past_checkpoint = 100.0 - number(&row["balance"]["mean"]) - number(&row["spent"]);
        assert!((0.0..2.0).contains(&past_checkpoint), "{row}");
    }
    let shares: f64 = column(&reports[1]["rows"], "share")
        .iter()
        .map(number)
        .sum();
    assert!((shares - 1.0).abs() < 1e-12);
}

#[test]
fn every_report_of_every_kind_of_instance_is_written_in_every_format() {
    let reports = "policy thompson\nruns 3\nreport solution\nreport comparison\nreport allocation
report trace(thompson)\nreport growth(idle)\nreport plot(regret, scale = log)
report plot(average_reward)\nreport plot(average_cost, run = worst)\nreport plot(frontier)
report plot(frontier, scale = log)\nreport each_run(periods)";
    let paced = format!("{TOTAL}horizon 200\n");
    let late = format!("{BILLED}horizon 200\nfeedback after 5 every 7\n");
    for instance in [TOTAL, &paced, &late] {
        for format in ["text", "csv", "markdown", "latex", "html", "json"] {
            let text =
                piped(&["run", "--format", format], format!("{instance}{reports}")).success();
            assert!(
                text.contains("cap") && !text.contains("NaN"),
                "{format}: {text}"
            );
        }
    }
}

#[test]
fn mean_costs_do_not_claim_that_bills_kept_the_budget() {
    let scenario = "budget 2
arms from \"log.csv\"(name = \"arm\", cost = mean(\"usd\"), reward = \"score\")
policy ucb1
horizon 50
runs 2
report comparison
report growth(lowest_balance)
report each_run(overspent)
";
    let varying = "arm,usd,score\na,0,0\na,2,1\nb,3,1\nb,3,1\n";
    let expecting = format!("{scenario}expect overspent(ucb1) == 0");
    let folder = Folder::with(&[
        ("log.csv", varying),
        ("a.bandit", scenario),
        ("b.bandit", &expecting),
    ]);

    let json = folder
        .run(&["run", "a.bandit", "--format", "json"])
        .success();
    let json: Value = serde_json::from_str(&json).unwrap();
    let policy = &json["cases"][0]["policies"][0];
    assert!(policy["overspent"].is_null() && policy["lowest_balance"].is_null());
    assert!(json["reports"][0]["rows"][0]["lowest_balance"].is_null());
    assert!(json["reports"][0]["rows"][0]["kept_budget"].is_null());
    assert!(json["reports"][1]["rows"][0]["overspent"].is_null());
    assert!(
        folder
            .run(&["run", "a.bandit"])
            .success()
            .contains("`cost = \"usd\"`")
    );
    assert!(
        folder
            .run(&["run", "b.bandit"])
            .failure(1)
            .contains("write `cost = \"usd\"`")
    );

    folder.write(
        "log.csv",
        varying.replace("a,0,0", "a,2,0").replace("a,2", "a,1"),
    );
    folder.run(&["run", "b.bandit"]).success();
}

#[test]
fn every_policy_that_needs_fixed_costs_is_refused_and_what_the_help_offers_runs() {
    let refused = format!("{BILLED}policy greedy\npolicy sbp\npolicy spp\npolicy block_ucb\n");
    let lines = [4, 5, 6, 7].map(|line| format!("{line}:8 policy::unsuited"));
    assert_eq!(places(&refused), lines);

    let help = diagnostics(&refused)[0]["help"]
        .as_str()
        .unwrap()
        .to_string();
    let offered = help
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|&name| name != "index");
    let policies: String = offered.map(|name| format!("policy {name}\n")).collect();
    assert!(policies.contains("thrifty"));
    for instance in [BILLED, TOTAL] {
        piped(&["run", "--runs", "2"], format!("{instance}{policies}")).success();
    }
}

#[test]
fn a_shorter_run_from_the_command_line_may_end_before_its_feedback() {
    let scenario = format!("{THESIS}feedback every 500\npolicy thompson\nruns 2");
    let case = &results(&scenario, &["--horizon", "100"])["cases"][0];
    assert_eq!(case["feedback"], json!({"after": 0, "every": 500}));
    assert_eq!(
        places(&format!("{scenario}\nhorizon 500")),
        ["6:1 value::out_of_range"]
    );
    assert!(places(&format!("{scenario}\nhorizon 501")).is_empty());
}

#[test]
fn the_usual_slips_in_budgets_caps_and_feedback_have_a_fix() {
    let arm = "arm x cost uniform(0, 9)";
    for (wrong, fix) in [
        ("budget 500 in", " total"),
        ("budget 500 in totl", "total"),
        ("budget 5 initial 100", "opening"),
        ("budget 5, opening 100", " "),
        ("budget 500 usd in total", " "),
        ("budget 5\nbatch 100", "feedback every"),
        ("budget 5\nfeedback = 50", "feedback after 50"),
        ("budget 5\nfeedback after 50 periods", ""),
        ("budget 5\nfeedback after 50 and every 200", " "),
        (&format!("budget 5\n{arm} max 7 reward constant(1)"), "cap"),
        (
            &format!("budget 5\n{arm}\n  cap 7\n  reward constant(1)"),
            &format!("{arm} cap 7 reward constant(1)"),
        ),
    ] {
        let found = diagnostics(THESIS.replace("budget 5", wrong));
        assert_eq!(found.len(), 1, "{wrong}");
        assert_eq!(found[0]["fix"]["text"], fix, "{wrong}");
        assert!(
            !found[0]["help"]
                .as_str()
                .unwrap()
                .contains("second mistake")
        );
    }
}
