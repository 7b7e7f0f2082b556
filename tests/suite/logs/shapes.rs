//! Each shape of log gives the right arms, alone and together with the others.

use super::*;

const PRICED: &str = r#"name = "model", cost = "usd", reward = "score""#;

#[test]
fn quotes_are_read_strictly_but_may_be_padded() {
    let arguments = r#"name = "m", cost = "c", reward = "r""#;
    let after_quote = "m,c,r\na,1,\"0.5\"1\nb,3,\"9\"9";
    assert_only(
        diagnostics(after_quote, arguments),
        r#"row 2 has ""0.5"1" in column "r""#,
    );
    let padded = unlimited("m,c,r\na, 1, \"1,5\"\nb, 3, \"2,5\"", arguments);
    assert_eq!(each_arm(&padded, "mean"), "a 1.5, b 2.5");
    let padded_name = "m, c, r\n \"a \"\"x\"\"\", 1, 5\n\"a \"\"x\"\"\", 1, 5\nb, 3, 7";
    assert_eq!(
        each_arm(&unlimited(padded_name, arguments), "mean"),
        "a \"x\" 5, b 7"
    );
}

#[test]
fn costs_with_many_digits_are_read() {
    let log = "model,usd,score\nsmall,0.0014382222222222223,0.2\nlarge,0.8288888888888889,0.8";
    let scenario = format!("budget 0.02\narms from \"log\"({PRICED})");
    let optimum = solution(&[("log", log)], &scenario)["optimum"]
        .as_f64()
        .unwrap();
    assert!((optimum - 0.21346).abs() < 5e-6, "{optimum}");
}

#[test]
fn json_lines_give_the_arms_of_the_same_rows_in_csv() {
    let lines = "{\"model\":\"small\",\"usd\":1,\"score\":0}\n{\"model\":\"large\",\"usd\":3,\"score\":1}\n";
    let solve = |name: &str, log: &str| {
        solution(
            &[(name, log)],
            &format!("budget 2\narms from \"{name}\"({PRICED})"),
        )
    };
    let clean = solve("log.csv", "model,usd,score\nsmall,1,0\nlarge,3,1");
    assert_eq!(clean["optimum"], 0.5);
    for log in [
        lines.into(),
        format!("\u{feff}{}", lines.replace('\n', "\r\n\r\n")),
        lines.replace(":1}", ": true }").replace(":0}", ":\"0\"}"),
        lines
            .replace("small", r"sm\u0061ll")
            .replace(":3", ":30e-1"),
        lines.replace(
            '}',
            r#","other":{"score":[NaN,-Infinity],"text":"\"NaN\n"}}"#,
        ),
    ] {
        assert_eq!(solve("log.jsonl", &log), clean, "{log}");
        assert_eq!(solve("log.json", &log), clean, "{log}");
    }
}

#[test]
fn a_heading_of_json_lines_is_a_path() {
    let log = r#"{"call": {"model": "a"}, "judges": [{"score": 9}, {"score": 0.25}]}
                 {"judges": [{}, {"score": 0.75}], "call.model": "a"}"#;
    let found = unlimited(log, r#"name = "call.model", reward = "judges.1.score""#);
    assert_eq!(each_arm(&found, "mean"), "a 0.5");
}

#[test]
fn a_wide_log_has_an_arm_for_each_matching_column() {
    let plain = "left,right\n1,0\n0,0\n1,1\n1,0";
    for log in [
        plain,
        "Results,\n\nleft,right\n1,0\n0,0\n1,1\n1,0",
        "left;right\r\n1,0;0,0\r\n0,0;0,0\r\n1,0;1,0\r\n1,0;0,0",
        ",left,right\n0,1,0\n1,0,0\n2,1,1\n3,1,0",
        "user_id\tprompt\tleft\tright\n7\ta, b, c, d, e\tyes\tno\n3\tf\tno\tno\n9\tg\tyes\tyes\n1\th\tyes\tno",
    ] {
        let found = unlimited(log, r#"reward = "{arm}""#);
        assert_eq!(each_arm(&found, "mean"), "left 0.75, right 0.25", "{log}");
    }
    let ads = unlimited(
        "Title\nAd 1,AD 2,other\n1,0,5\n1,1,5",
        r#"reward = "Ad {arm}""#,
    );
    assert_eq!(each_arm(&ads, "mean"), "1 1, 2 0.5");
    let matrix = unlimited(",0,1\n0,0.5,1\n1,0.5,0.5", r#"reward = "{arm}""#);
    assert_eq!(each_arm(&matrix, "mean"), "0 0.5, 1 0.75");
}

#[test]
fn a_wide_log_may_have_costs() {
    let csv = "a,a|cost,b-3.1,b-3.1|cost\n1,2,0.5,4\n0,2,0.5,6";
    let json = r#"{"arms": {"a": {"cost": 2, "reward": 1}, "b-3.1": {"reward": 0.5, "cost": 4}}}
                  {"arms": {"b-3.1": {"reward": 0.5, "cost": 6}, "a": {"cost": 2, "reward": 0}}}"#;
    for found in [
        unlimited(csv, r#"reward = "{arm}", cost = "{arm}|cost""#),
        unlimited(
            json,
            r#"reward = "arms.{arm}.reward", cost = "arms.{arm}.cost""#,
        ),
    ] {
        assert_eq!(each_arm(&found, "mean"), "a 0.5, b-3.1 0.5");
        assert_eq!(each_arm(&found, "cost"), "a 2, b-3.1 5");
    }
}

#[test]
fn a_total_in_a_wide_log_is_neither_a_pull_nor_an_arm() {
    let arguments = r#"reward = "{arm}""#;
    let row = "day,a,b\nMon,1,0\nTue,1,1\nTotal,2,1";
    assert_only(diagnostics(row, arguments), r#"row 4 is labelled "Total""#);
    let column = "a,b,Average\n1,0,0.5\n1,1,1";
    assert_only(
        diagnostics(column, arguments),
        r#"column "Average" looks like a total"#,
    );
    assert_only(
        diagnostics("1,0\n0,0\n1,1", arguments),
        "the log has no header",
    );
}

#[test]
fn an_arm_takes_its_rows_or_its_columns_or_a_whole_file() {
    let files = [
        ("long", "model,score\nsmall,0\nbroken,?\nsmall,1\nlarge,1"),
        ("wide", "broken,Small,large\n?,0,1\n,1,1"),
        ("small", "score\n0\n1"),
        ("large", "{\"score\": 1}"),
    ];
    let long = r#""long"(name = "model", reward = "score")"#;
    let wide = r#""wide"(reward = "{arm}")"#;
    let own = [
        r#""small"(reward = "score")"#,
        r#""large"(reward = "score")"#,
    ];
    for [small, large] in [[long; 2], [wide; 2], own, [wide, long]] {
        let scenario =
            format!("budget 2\narm small cost 1 from {small}\narm large cost 3 from {large}");
        let found = solution(&files, &scenario);
        assert_eq!(each_arm(&found, "mean"), "small 0.5, large 1");
        assert_eq!(found["optimum"], 0.75);
    }
}

#[test]
fn rows_of_totals_are_pooled() {
    let log = "channel,impressions,clicks,ctr,spend,cpi
        north,10,5,0.5,1,0.1
        north,9990,95,0.0095095095095095,1998,0.2
        north,0,0,#DIV/0!,0,
        south,5000,150,0.03,50,0.01
        south,5000,150,0.03,50,0.01";
    for arguments in [
        r#"reward = total("clicks"), cost = total("spend")"#,
        r#"reward = "ctr", cost = "cpi""#,
    ] {
        let found = unlimited(
            log,
            &format!(r#"name = "channel", trials = "impressions", {arguments}"#),
        );
        assert_eq!(each_arm(&found, "mean"), "north 0.01, south 0.03");
        assert_eq!(each_arm(&found, "cost"), "north 0.1999, south 0.01");
    }
    let misses = unlimited(
        log,
        r#"name = "channel", trials = "impressions", reward = -total("clicks")"#,
    );
    assert_eq!(each_arm(&misses, "mean"), "north -0.01, south -0.03");
    let swapped = r#"name = "channel", trials = "clicks", reward = total("impressions")"#;
    assert_only(diagnostics(log, swapped), "a trial succeeds at most once");
}

#[test]
fn a_rate_with_its_trials_is_a_bernoulli_arm() {
    let log = "model,tries,usd,score\nsmall,200,1,0.50\nmid,200,1,0.52\nlarge,200,5,0.90";
    let folder = Folder::with(&[("log", log)]);
    let regret = |arms: &str| {
        let case = case_in(
            &folder,
            &format!("budget 2\n{arms}\npolicy thrifty\nruns 100"),
        );
        case["policies"][0]["regret"]["mean"].as_f64().unwrap()
    };
    let logged = regret(&format!("arms from \"log\"({PRICED}, trials = \"tries\")"));
    let declared = regret(
        "arm small cost 1 reward bernoulli(0.5)
         arm mid cost 1 reward bernoulli(0.52)
         arm large cost 5 reward bernoulli(0.9)",
    );
    assert!((logged - declared).abs() < 1e-6, "{logged} and {declared}");
    assert!((20.0..45.0).contains(&logged), "{logged}");
}

/// The router sends nine in ten easy requests to `small`, and nine in ten hard ones to `large`.
pub fn routed_log() -> String {
    let mut log = String::from("model,chance,usd,score\n");
    for (row, count) in [
        ("small,0.9,1,1\n", 72),
        ("small,0.9,1,0\n", 18),
        ("small,0.1,3,1\n", 2),
        ("small,0.1,3,0\n", 8),
        ("large,0.1,10,1\n", 9),
        ("large,0.1,10,0\n", 1),
        ("large,0.9,20,1\n", 45),
        ("large,0.9,20,0\n", 45),
    ] {
        log += &row.repeat(count);
    }
    log
}

#[test]
fn propensities_undo_a_routers_bias_in_rewards_and_bills() {
    for cost in [r#""usd""#, r#"mean("usd")"#] {
        let arguments =
            format!(r#"name = "model", cost = {cost}, reward = "score", propensity = "chance""#);
        let found = unlimited(&routed_log(), &arguments);
        assert_eq!(each_arm(&found, "mean"), "small 0.5, large 0.7");
        assert_eq!(each_arm(&found, "cost"), "small 2, large 15");
    }
    let totals = "m,p,n,wins\nsmall,0.9,90,72\nsmall,0.1,10,2";
    let found = unlimited(
        totals,
        r#"name = "m", reward = total("wins"), trials = "n", propensity = "p""#,
    );
    assert_eq!(each_arm(&found, "mean"), "small 0.5");
    let each_arms_own = "m,p_a,p_b,r\na,0.75,0.25,1\na,0.25,0.75,0\nb,0.5,0.5,1";
    let found = unlimited(
        each_arms_own,
        r#"name = "m", reward = "r", propensity = "p_{arm}""#,
    );
    assert_eq!(each_arm(&found, "mean"), "a 0.25, b 1");
    for chance in ["0", "90", "-0.5"] {
        let log = format!("m,p,r\na,{chance},1");
        let found = diagnostics(&log, r#"name = "m", reward = "r", propensity = "p""#);
        assert_only(found, "which is not a chance");
    }
}

#[test]
fn weighted_rows_are_drawn_by_their_weights() {
    // With so many different rewards the arm keeps its rows, and not a table of them.
    let mut log = String::from("m,p,r\n");
    for row in 0..5_000 {
        let tiny = f64::from(row) * 1e-9;
        log += &format!("a,0.9,{}\na,0.1,{tiny}\n", 1.0 - tiny);
    }
    let scenario = r#"budget unlimited
        arms from "log"(name = "m", reward = "r", propensity = "p")
        policy index(mean)
        horizon 2_000
        runs 5
        report comparison(average_reward)"#;
    let case = case_in(&Folder::with(&[("log", &log)]), scenario);
    assert_eq!(each_arm(&case["solution"], "mean"), "a 0.100002");
    let drawn = case["policies"][0]["average_reward"]["mean"]
        .as_f64()
        .unwrap();
    assert!((drawn - 0.1).abs() < 0.012, "{drawn}");
}

#[test]
fn true_and_false_are_bernoulli_rewards() {
    let log = "variant,kept\nold,TRUE\nold,FALSE\nnew,True\nnew,yes\nworst,No\nworst,false";
    let found = unlimited(log, r#"name = "variant", reward = "kept""#);
    assert_eq!(each_arm(&found, "mean"), "old 0.5, new 1, worst 0");
    // Only a known family has a lower bound.
    assert!(found["lower_bound"].is_number(), "{found}");
}

#[test]
fn a_minus_makes_lower_better() {
    let log = "model,usd,ms\nfast,1,100\nslow,1,900\ndear,3,500";
    let scenario =
        "budget 2\narms from \"log\"(name = \"model\", cost = \"usd\", reward = -\"ms\")";
    let found = solution(&[("log", log)], scenario);
    assert_eq!(each_arm(&found, "share"), "fast 1, slow 0, dear 0");
    assert_eq!(found["optimum"], -100.0);
}

#[test]
fn ungraded_rows_are_refused_or_else_skipped_and_counted() {
    for blank in ["", "NA", "NaN", "null"] {
        let log = format!(
            "model,usd,score\nsmall,1,0\nsmall,1,{blank}\nsmall,1,1\nlarge,3,{blank}\nlarge,3,1"
        );
        assert_only(diagnostics(&log, PRICED), "add `blank = skip`");
        let scenario = format!("budget 2\narms from \"log\"({PRICED}, blank = skip)");
        let folder = Folder::with(&[("log", &log)]);
        let found = &case_in(&folder, &scenario)["solution"];
        assert_eq!(found["optimum"], 0.75);
        assert_eq!(each_arm(found, "skipped_rows"), "small 1, large 1");
        assert!(
            folder
                .run(&["solve", "it.bandit"])
                .success()
                .contains("skipped rows")
        );
    }
    let skipping = format!("{PRICED}, blank = skip");
    assert_only(
        diagnostics("model,usd,score\na,1,error", &skipping),
        "which is not a number",
    );
    let never_graded = "model,usd,score\na,1,1\nb,1,";
    assert_only(
        diagnostics(never_graded, &skipping),
        r#"every row of "b" has a blank cell"#,
    );
}

#[test]
fn an_arm_that_a_line_of_json_lacks_is_blank_there() {
    let log = "{\"s\": {\"a\": 1}}\n{\"s\": {\"a\": null}}\n{\"s\": {\"a\": 0, \"b\": 1}}";
    let found = unlimited(log, r#"reward = "s.{arm}", blank = skip"#);
    assert_eq!(each_arm(&found, "mean"), "a 0.5, b 1");
    assert_eq!(each_arm(&found, "skipped_rows"), "a 1, b 2");
    let found = diagnostics(&log.replace("null", "1"), r#"reward = "s.{arm}""#);
    assert_only(found, r#"line 1 has no value at "s.b""#);
}

#[test]
fn a_cap_cuts_the_bills() {
    let log = "model,usd,score\nsmall,0,0\nsmall,2,1\nlarge,0,1\nlarge,6,1\nflat,5,1\nflat,5,0";
    assert_eq!(
        each_arm(&unlimited(log, PRICED), "cost"),
        "small 1, large 3, flat 5"
    );
    let capped = unlimited(log, &format!("{PRICED}, cap = 4"));
    assert_eq!(each_arm(&capped, "cost"), "small 1, large 2, flat 4");
}

#[test]
fn at_the_logged_bills_no_run_is_ever_in_debt() {
    let log = "model,usd,score\nsmall,0,0\nsmall,2,1\nsmall,0,0\nsmall,2,1\nlarge,0,1\nlarge,6,1";
    let scenario = format!(
        "budget 1.5\narms from \"log\"({PRICED})\npolicy thrifty\npolicy thompson\nhorizon 500\nruns 20"
    );
    let case = case_in(&Folder::with(&[("log", log)]), &scenario);
    assert_eq!(
        each_arm(&case["solution"], "cap"),
        "small 2, large 6, idle 0"
    );
    for policy in case["policies"].as_array().unwrap() {
        assert_eq!(policy["overspent"], 0.0);
    }
}

#[test]
fn a_rows_bill_and_reward_are_drawn_together() {
    let log = "model,usd,score\na,1,1\na,2,2\na,7,7";
    let scenario = format!(
        "budget 6\narms from \"log\"({PRICED})\npolicy ucb1\nhorizon 30\nruns 1
         report comparison(average_reward, average_cost)"
    );
    let policy = &case_in(&Folder::with(&[("log", log)]), &scenario)["policies"][0];
    let [reward, cost] =
        ["average_reward", "average_cost"].map(|key| policy[key]["mean"].as_f64().unwrap());
    assert!(
        reward > 1.0 && (reward - cost).abs() < 1e-6,
        "{reward} and {cost}"
    );
}

#[test]
fn counts_may_group_their_thousands() {
    let arguments = r#"name = "ad", reward = total("clicks"), trials = "shown""#;
    for log in [
        "ad,shown,clicks\na,\"12,000\",\"1,500\"\na,\"1,988,000\",500",
        "ad;shown;clicks\na;12.000;1.500\na;1.988.000;500",
        "ad;shown;clicks\na;999.000;1.500\na;2.000;500\na;999.000;0",
        "ad,shown,clicks\na,1000.000,1.000\na,1000.000,1.000",
    ] {
        assert_eq!(
            each_arm(&unlimited(log, arguments), "mean"),
            "a 0.001",
            "{log}"
        );
    }
    let unclear = "ad;shown;clicks\na;1000.000;1.000\na;1000.000;1.000";
    assert_only(
        diagnostics(unclear, arguments),
        "may mark either decimals or thousands",
    );
}

#[test]
fn an_arm_of_zeros_and_ones_shares_the_range_of_the_other_scores() {
    let log = "model,score\na,0\na,1\nb,0.5\nb,0.75\n";
    let folder = Folder::with(&[("log", log)]);
    let regret_of = |arms: &str| {
        let scenario = format!("budget unlimited\n{arms}\npolicy kl_ucb\nhorizon 300\nruns 10");
        case_in(&folder, &scenario)["policies"][0]["regret"]["mean"].take()
    };
    let declared = regret_of(
        "arm a cost 0 reward discrete([0, 1], [0.5, 0.5])
         arm b cost 0 reward discrete([0.5, 0.75], [0.5, 0.5])",
    );
    let from = r#"from "log"(name = "model", reward = "score")"#;
    assert_eq!(regret_of(&format!("arms {from}")), declared);
    assert_eq!(regret_of(&format!("arm a {from}\narm b {from}")), declared);
}
