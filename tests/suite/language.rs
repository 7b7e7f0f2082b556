//! What statements and expressions mean.

use serde_json::{Value, json};

use crate::support::{Folder, THESIS, diagnostics, piped, results};

const ONE_ARM: &str = "budget unlimited\narm a reward constant(1)\nhorizon 20\nruns 2\n";

fn with_conditions(scenario: &str, conditions: &[&str]) -> String {
    let mut text = scenario.to_string();
    for condition in conditions {
        text += &format!("\nexpect {condition}");
    }
    text
}

#[track_caller]
fn assert_hold(scenario: &str, conditions: &[&str]) {
    piped(&["run"], with_conditions(scenario, conditions)).success();
}

/// The value at `pointer` in each item of `list`.
fn each(list: &Value, pointer: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap().clone())
        .collect()
}

fn numbers(list: &Value, pointer: &str) -> Vec<f64> {
    each(list, pointer)
        .as_array()
        .unwrap()
        .iter()
        .map(|number| number.as_f64().unwrap())
        .collect()
}

#[test]
fn operators_bind_as_in_mathematics() {
    let conditions = [
        "2 + 3 * 4 == 14",
        "(2 + 3) * 4 == 20",
        "10 - 4 - 3 == 3",
        "24 / 4 / 3 == 2",
        "-2^2 == -4",
        "(-2)^2 == 4",
        "2^3^2 == 512",
        "2^-1 * 6 == 3",
        "3 - -2 == 5",
        "-[1, 3][2]^2 == -9",
        "(1 + 1..2 * 3)[5] == 6",
    ];
    assert_hold(ONE_ARM, &conditions);
}

#[test]
fn arithmetic_is_exact() {
    assert_hold(
        ONE_ARM,
        &[
            "0.1 + 0.2 == 0.3",
            "1/3 * 3 == 1",
            "1e30 + 1 > 1e30",
            "2.9e-5 * 1_000_000 == 29",
            ".5 == 1/2",
            "8^(2/3) == 4",
        ],
    );
}

#[test]
fn functions_have_their_usual_values() {
    let conditions = [
        "sqrt(2.25) == 1.5",
        "ln(10) ~= 2.302585 within 1e-6",
        "exp(1) ~= 2.718282 within 1e-6",
        "abs(-3) == 3",
        "floor(-1.5) == -2",
        "ceil(-1.5) == -1",
        "round(-2.5) == -3",
        "round(sqrt(2), digits = 3) == 1.414",
        "round(1_250, -2) == 1_300",
        "min(4, [7, 2], 3) == 2",
        "MAX(1..5) == 5",
    ];
    assert_hold(ONE_ARM, &conditions);
}

#[test]
fn ranges_include_both_ends() {
    for (range, expected) in [
        ("1..3", &[1.0, 2.0, 3.0][..]),
        ("2..2", &[2.0]),
        ("0.1..0.3 step 0.1", &[0.1, 0.2, 0.3]),
        ("1..6 step 2", &[1.0, 3.0, 5.0]),
        ("3..1 step -1", &[3.0, 2.0, 1.0]),
    ] {
        let cases = &results(&format!("{ONE_ARM}sweep x in {range}"), &[])["cases"];
        assert_eq!(numbers(cases, "/parameters/x"), expected);
    }
}

#[test]
fn each_comparison_holds_just_where_it_should() {
    for (sign, holds) in [
        ("<", [true, false, false]),
        ("<=", [true, true, false]),
        ("==", [false, true, false]),
        ("!=", [true, false, true]),
        (">=", [false, true, true]),
        (">", [false, false, true]),
    ] {
        let passes =
            |left| piped(&["run"], format!("{ONE_ARM}expect {left} {sign} optimum")).status == 0;
        assert_eq!([0, 1, 2].map(passes), holds, "{sign}");
    }
    assert_hold(ONE_ARM, &["optimum ~= 1.1 within 0.1"]);
    let failure = piped(
        &["run"],
        format!("{ONE_ARM}expect optimum ~= 1.11 within 0.1"),
    )
    .failure(1);
    assert!(failure.contains("they differ by 0.11"));
}

#[test]
fn conditions_see_the_solution() {
    let conditions = [
        "optimum == 3",
        "price == 1/2",
        "share(a3) == 1/4",
        "sampling_block(a1) == 4",
        "lower_bound ~= 4.6294 within 1e-4",
    ];
    assert_hold(THESIS, &conditions);
}

#[test]
fn a_policy_goes_by_its_name_its_call_or_its_kind() {
    let scenario = format!(
        "{ONE_ARM}policy \"my own\" = ucb1\npolicy sbp\npolicy w = spp(b = x) for x in [1.5, 2]"
    );
    let conditions = [
        "regret(\"my own\") == 0",
        "pulls(UCB1, a) == 20",
        "average_reward(sbp(b = 3)) == 1",
        "regret(w[3/2]) == 0",
    ];
    assert_hold(&scenario, &conditions);
}

#[test]
fn a_failed_condition_names_its_first_case_and_counts_the_rest() {
    let failure = piped(
        &["run"],
        format!("{ONE_ARM}sweep x in 1..4\nexpect optimum == x"),
    )
    .failure(1);
    assert!(
        failure.contains("does not hold (when x = 2), nor in 2 later cases"),
        "{failure}"
    );
}

#[test]
fn a_condition_on_a_missing_value_fails() {
    assert!(
        piped(&["run"], format!("{ONE_ARM}expect 1 / (optimum - 1) != 0"))
            .failure(1)
            .contains("has no value")
    );
}

#[test]
fn each_distribution_has_its_mean_with_arguments_in_any_order() {
    for (distribution, mean) in [
        ("bernoulli(p = 0.3)", "0.3"),
        ("binomial(p = 0.3, 5)", "1.5"),
        ("normal(sd = 2, mean = -7)", "-7"),
        ("Normal(7, variance = 2)", "7"),
        ("poisson(4)", "4"),
        ("exponential(mean = 4)", "4"),
        ("exponential(rate = 4)", "0.25"),
        ("uniform(high = 3, low = 1)", "2"),
        ("beta(1, 3)", "0.25"),
        ("lognormal(sigma = 2, mu = 1)", "exp(3)"),
        ("discrete([0, 6], [2/3, 1/3])", "2"),
    ] {
        assert_hold(
            &format!("budget unlimited\narm a reward {distribution}"),
            &[&format!("optimum ~= {mean} within 1e-9")],
        );
    }
}

#[test]
fn families_are_named_by_their_values() {
    let scenario = format!(
        "{ONE_ARM}arm b reward constant(2 * v) for v in [1.5, 2]
policy sbp(b = x) for x in [1.2, 2]
policy shy = ucb1(c = x) for x in [1/3]
policy GREEDY"
    );
    let case = &results(&scenario, &[])["cases"][0];
    assert_eq!(
        each(&case["solution"]["arms"], "/name"),
        json!(["a", "b[1.5]", "b[2]"])
    );
    assert_eq!(numbers(&case["solution"]["arms"], "/mean"), [1.0, 3.0, 4.0]);
    assert_eq!(
        each(&case["policies"], "/name"),
        json!(["sbp(b=1.2)", "sbp(b=2)", "shy[1/3]", "greedy"])
    );
}

const SWEPT: &str = "arm a reward constant(sum)
let sum = tens + y
let tens = 10 * x
sweep x in 1..2
sweep y in [3, 4]
budget unlimited
";

#[test]
fn sweeps_multiply_and_variables_follow_them_in_any_order() {
    assert_eq!(
        numbers(&results(SWEPT, &[])["cases"], "/solution/optimum"),
        [13.0, 14.0, 23.0, 24.0]
    );
}

#[test]
fn set_replaces_a_let_or_a_sweep() {
    let optima = |options: &[&str]| numbers(&results(SWEPT, options)["cases"], "/solution/optimum");
    assert_eq!(optima(&["--set", "x=2^3"]), [83.0, 84.0]);
    assert_eq!(
        optima(&["--set", "x=1", "--set", "y=5..7"]),
        [15.0, 16.0, 17.0]
    );
    assert_eq!(optima(&["--set", "tens=100"]), [103.0, 104.0, 103.0, 104.0]);
    assert!(
        piped(&["run", "--set", "z=1"], SWEPT)
            .failure(2)
            .contains("none is named `z`")
    );
}

#[test]
fn options_beat_settings_which_beat_defaults() {
    let settings = |scenario: &str, options: &[&str]| {
        let case = &results(scenario, options)["cases"][0];
        ["horizon", "runs", "seed"].map(|key| case[key].as_u64().unwrap())
    };
    assert_eq!(settings(THESIS, &[]), [10_000, 1_000, 1]);
    let scenario = format!("{THESIS}horizon 1e3\nruns 2 * 3\nseed 0");
    assert_eq!(settings(&scenario, &[]), [1_000, 6, 0]);
    assert_eq!(
        settings(
            &scenario,
            &["--horizon", "50", "--runs", "4", "--seed", "9"]
        ),
        [50, 4, 9]
    );
}

#[test]
fn no_word_is_reserved() {
    let scenario =
        "let cost = 1\nlet reward = 4\nlet for = [9]\nlet unlimited = 2\nlet error = 1\nbudget unlimited + 1
arm cost cost cost reward constant(cost)
arm arm cost in reward constant(reward) for in in for";
    assert_hold(
        scenario,
        &["share(cost) == 3/4", "error == 1", "share(arm[9]) == 1/4"],
    );
}

#[test]
fn names_may_be_in_any_script_and_only_their_case_tells_them_apart() {
    let scenario = "budget unlimited\nlet T = 1\nlet t = 2\nlet λ = 3
arm 広告 reward constant(T)\narm हिन्दी reward constant(t)
arm cafe\u{301} reward constant(λ)
arm \"a \\\"b\\\"\" reward constant(0)";
    let results = results(&format!("{scenario}\nexpect share(caf\u{e9}) == 1"), &[]);
    let arms = &results["cases"][0]["solution"]["arms"];
    assert_eq!(
        each(arms, "/name"),
        json!(["広告", "हिन्दी", "caf\u{e9}", "a \"b\""])
    );
    assert_eq!(numbers(arms, "/mean"), [1.0, 2.0, 3.0, 0.0]);
}

#[test]
fn the_path_of_a_log_is_opened_as_written_but_its_headings_match_however_they_are_typed() {
    for cafe in ["cafe\u{301}", "caf\u{e9}"] {
        let file = format!("{cafe}.csv");
        let log = format!("arm,{cafe}\na,1\n");
        let scenario = format!(
            "budget unlimited\narms from \"{file}\"(name = \"arm\", reward = \"{cafe}\")
expect optimum == 1"
        );
        let folder = Folder::with(&[(&file, &log), ("it.bandit", &scenario)]);
        folder.run(&["fmt", "it.bandit"]).success();
        folder.run(&["run", "it.bandit"]).success();
    }
}

#[test]
fn however_the_file_is_saved_the_results_are_the_same() {
    let clean = format!("title \"é\"\n{THESIS}policy sbp(\nb = 2 # why\n)\nhorizon 200\nruns 2\n");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let mut capitals = clean.clone();
    for word in "title budget arm cost reward binomial policy sbp horizon".split(' ') {
        capitals = capitals.replace(word, &word.to_uppercase());
    }
    let expected = piped(&["run"], &clean).success();
    for saved in [
        windows
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        clean.replace('\n', "\r").into(),
        clean.replace(' ', "\t").replace('\n', " \n\t").into(),
        clean.trim_end().into(),
        capitals.into(),
    ] {
        assert_eq!(
            piped(&["run"], &saved).success(),
            expected,
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[test]
fn checkpoints_give_way_only_to_a_horizon_from_the_command_line() {
    let scenario = format!("{ONE_ARM}policy greedy\nreport growth(regret)\ncheckpoints [5, 30]");
    assert_eq!(
        diagnostics(&scenario)[0]["message"],
        "checkpoint 30 is past the horizon of 20"
    );
    piped(&["run", "--horizon", "10"], &scenario).success();
}

#[test]
fn the_words_of_budgets_and_feedback_are_free_as_names() {
    let scenario = "let opening = 2
let total = 1
let cap = 3
let after = 1
let every = 1
let feedback = 2
let list = [
feedback - after, (1..
feedback step every)[1]]
budget opening * total
arm idle cost list[2] reward constant(1)
arm cap cost cap reward constant(2)
policy feedback = greedy
runs 1
expect share(idle) == share(cap)
expect pulls(feedback, idle) == 5_000";
    piped(&["run"], scenario).success();
}
