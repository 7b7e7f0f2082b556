//! How sure a log is of its optimum.

use serde_json::Value;

use crate::checking::codes_in;
use crate::support::Folder;

const SHORT: &str = "arms from \"log.csv\"(name = \"model\", cost = \"usd\", reward = \"score\")
budget 2
";

/// A log with these rows, each so many times.
fn log(header: &str, rows: &[(&str, usize)]) -> String {
    let rows = rows
        .iter()
        .map(|(row, times)| format!("{row}\n").repeat(*times));
    format!("{header}\n{}", rows.collect::<String>())
}

/// An arm that won both its pulls, beside one that won 90 of 100.
fn short_log() -> String {
    let rows = [
        ("lucky,1,1", 2),
        ("steady,1,1", 90),
        ("steady,1,0", 10),
        ("dear,5,0", 1),
        ("dear,5,1", 1),
    ];
    log("model,usd,score", &rows)
}

fn folder(scenario: &str, log: &str) -> Folder {
    Folder::with(&[("s.bandit", scenario), ("log.csv", log)])
}

fn solution(scenario: &str, log: &str) -> Value {
    let printed = folder(scenario, log).run(&["solve", "s.bandit", "--format", "json"]);
    let json: Value = serde_json::from_str(&printed.success()).unwrap();
    json["cases"][0]["solution"].clone()
}

#[track_caller]
fn assert_near(value: &Value, wanted: f64, tolerance: f64) {
    let value = value.as_f64().unwrap();
    assert!((value - wanted).abs() <= tolerance, "{value} for {wanted}");
}

/// The text on one line, however it was wrapped.
fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn two_lucky_rows_do_not_beat_a_hundred() {
    let solution = solution(SHORT, &short_log());
    let [lucky, steady] = [0, 1].map(|arm| &solution["arms"][arm]);
    // Beta(3, 1) passes x with chance 1 − x³, whose mean over Beta(91, 11) is this.
    let chance = 1.0 - (91.0 * 92.0 * 93.0) / (102.0 * 103.0 * 104.0);
    assert_near(&lucky["chance_optimal"], chance, 0.01);
    assert_near(&steady["chance_optimal"], 1.0 - chance, 0.01);
    assert_eq!((&lucky["rows"], &steady["rows"]), (&2.into(), &100.into()));
    assert_near(&lucky["mean_low"], 0.292, 0.005);
    assert_near(&lucky["mean_high"], 1.0, 0.0);
    assert_near(&lucky["mean_se"], 0.194, 0.001);
    assert_near(&steady["mean_se"], 0.03, 0.001);
    assert_near(&solution["expected_loss"], 0.16, 0.005);
    assert_eq!(solution["too_short"], true);
}

#[test]
fn a_short_log_is_a_warning_of_the_check_and_the_library() {
    let folder = folder(SHORT, &short_log());
    let checked = folder.run(&["check", "s.bandit"]);
    assert_eq!(
        (checked.status, codes_in(&checked.stderr)),
        (0, vec!["log::too_short"])
    );
    assert!(checked.stderr.contains("lucky has 2 rows"));
    folder
        .run(&["check", "s.bandit", "--deny-warnings"])
        .failure(1);

    let scenario = banditsim::Scenario::load(folder.path("s.bandit")).unwrap();
    let case = &scenario.run().unwrap().cases[0];
    assert!(case.is_log_too_short && case.expected_loss > Some(0.1));
    assert_eq!(case.arms[0].rows, Some(2));
}

#[test]
fn no_report_looks_sure_beside_a_short_log() {
    for report in [
        "solution",
        "comparison",
        "allocation",
        "budgets",
        "plot(regret)",
    ] {
        let scenario = format!("{SHORT}policy thrifty\nruns 2\nhorizon 50\nreport {report}\n");
        let folder = folder(&scenario, &short_log());
        for format in ["text", "markdown", "latex", "html", "json"] {
            let printed = folder
                .run(&["run", "s.bandit", "--format", format])
                .success();
            let says_so = unwrapped(&printed).contains("cannot tell lucky from steady (29");
            assert!(says_so, "{report} as {format}:\n{printed}");
        }
    }
}

#[test]
fn a_close_call_that_costs_little_is_no_warning() {
    let rows = [
        ("flash,1", 9_001),
        ("flash,0", 999),
        ("mistral,1", 9_000),
        ("mistral,0", 1_000),
    ];
    let scenario = "arms from \"log.csv\"(name = \"m\", reward = \"r\")\nbudget unlimited\n";
    let outcome = folder(scenario, &log("m,r", &rows)).run(&["solve", "s.bandit"]);
    assert_eq!(outcome.stderr, "");
    let sentence = "This log cannot tell flash from mistral (51% against 49%), but acting on it is \
                    expected to lose only 0.18% of z*.";
    assert!(unwrapped(&outcome.stdout).contains(sentence), "{outcome:?}");
}

#[test]
fn the_same_pulls_are_as_sure_in_any_shape() {
    let chances = |arguments: &str, log: &str| {
        let scenario =
            format!("arms from \"log.csv\"(name = \"m\", {arguments})\nbudget unlimited\n");
        let solution = solution(&scenario, log);
        let mut arms = solution["arms"].as_array().unwrap().clone();
        arms.sort_by_key(|arm| arm["name"].to_string());
        let fields = |arm: &Value| (arm["rows"].clone(), arm["chance_optimal"].clone());
        arms.iter().map(fields).collect::<Vec<_>>()
    };
    let rows = [
        ("a,1,0.5", 4),
        ("a,0,0.5", 6),
        ("b,1,0.5", 5),
        ("b,0,0.5", 15),
    ];
    let pulls = log("m,r,p", &rows);
    let plain = chances("reward = \"r\"", &pulls);
    assert_eq!(plain, chances("reward = \"r\", propensity = \"p\"", &pulls));
    assert_eq!(
        plain,
        chances("reward = \"r\"", &pulls.replace(",1,", ",70,"))
    );
    let totals = "m,n,wins\nb,20,5\na,3,1\na,7,3\n";
    assert_eq!(
        plain,
        chances("reward = total(\"wins\"), trials = \"n\"", totals)
    );
    let losses = "m,n,losses\na,10,6\nb,20,15\n";
    assert_eq!(
        plain,
        chances("reward = -total(\"losses\"), trials = \"n\"", losses)
    );
}

#[test]
fn a_few_heavy_rows_count_for_little() {
    let rows = [
        ("1,0.99", 500),
        ("0,0.99", 500),
        ("1,0.001", 1),
        ("0,0.001", 1),
    ];
    let scenario = "arm a from \"log.csv\"(reward = \"r\", propensity = \"p\")
arm known reward bernoulli(0.4)
budget unlimited
";
    let solution = solution(scenario, &log("r,p", &rows));
    let [logged, known] = [0, 1].map(|arm| &solution["arms"][arm]);
    assert_eq!(
        (&logged["rows"], &known["rows"]),
        (&1_002.into(), &Value::Null)
    );
    assert_near(&logged["mean_se"], 0.18, 0.01);
    assert_near(&known["chance_optimal"], 0.3, 0.02);
}

/// Both arms always win, so only the bills can tell them apart.
const BILLS: [(&str, usize); 4] = [
    ("wild,1,1", 199),
    ("wild,150,1", 1),
    ("tame,1.9,1", 100),
    ("tame,2.1,1", 100),
];

#[test]
fn a_mean_bill_is_uncertain_too_unless_a_cap_cuts_it() {
    let chance_of_wild = |cost: &str| {
        let scenario = format!(
            "arms from \"log.csv\"(name = \"m\", cost = {cost}, reward = \"r\")\nbudget 1_000 in total\n"
        );
        solution(&scenario, &log("m,c,r", &BILLS))["arms"][0]["chance_optimal"].clone()
    };
    assert_near(&chance_of_wild("\"c\""), 0.62, 0.03);
    assert_near(&chance_of_wild("mean(\"c\")"), 0.62, 0.03);
    assert_near(&chance_of_wild("\"c\", cap = 3"), 1.0, 0.0);
}

#[test]
fn a_budget_beside_a_mean_bill_is_a_doubt_about_that_bill() {
    let rows = [
        ("small,1,0.2", 500),
        ("middle,1,0.8", 250),
        ("middle,5,0.8", 250),
        ("large,20,0.9", 500),
    ];
    for budget in ["budget 2.99", "budget 3.01"] {
        let solution = solution(
            &SHORT.replace("budget 2", budget),
            &log("model,usd,score", &rows),
        );
        let sentence = solution["how_sure"].as_str().unwrap();
        assert!(
            sentence.contains("the mean bill of middle is within"),
            "{sentence}"
        );
    }
}

#[test]
fn every_kind_of_budget_is_judged() {
    for budget in [
        "unlimited",
        "2 opening 50",
        "20_000 in total\nhorizon 10_000",
        "500 in total",
    ] {
        let solution = solution(
            &SHORT.replace("budget 2", &format!("budget {budget}")),
            &short_log(),
        );
        assert_near(&solution["arms"][0]["chance_optimal"], 0.28, 0.02);
        assert_near(&solution["expected_loss"], 0.16, 0.01);
    }
}

#[test]
fn declared_arms_that_tie_raise_no_doubt() {
    let scenario = "arm poor from \"log.csv\"(reward = \"r\")
arm twin reward bernoulli(0.9) for i in 1..3
budget unlimited
";
    let solution = solution(scenario, &log("r", &[("0", 200)]));
    assert_eq!(solution["expected_loss"], 0.0);
    assert!(
        solution["how_sure"]
            .as_str()
            .unwrap()
            .contains("long enough")
    );
}

#[test]
fn a_sweep_has_one_warning_and_the_threads_change_nothing() {
    let scenario = SHORT.replace("budget 2", "sweep b in 2..4 step 0.1\nbudget b");
    let folder = folder(&scenario, &short_log());
    let outcome = folder.run(&["run", "s.bandit", "--threads", "1"]);
    assert_eq!(codes_in(&outcome.stderr), ["log::too_short"]);
    assert_eq!(outcome.stdout.matches("cannot tell").count(), 1);
    assert_eq!(outcome, folder.run(&["run", "s.bandit", "--threads", "3"]));
}

#[test]
fn a_few_tied_rows_do_not_show_that_there_is_no_noise() {
    let chance_of_best = |rows: usize| {
        let tied = [("a,1,0.9", rows), ("b,1,0.5", rows), ("c,5,0.4", rows)];
        let solution = solution(SHORT, &log("model,usd,score", &tied));
        solution["arms"][0]["chance_optimal"].as_f64().unwrap()
    };
    assert!(chance_of_best(2) < 0.95, "{}", chance_of_best(2));
    assert!(chance_of_best(10) > 0.99);
}
