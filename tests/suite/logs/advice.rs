//! What is said of a log that is of another shape than its scenario thinks, or has odd values.

use super::shapes::routed_log;
use super::*;

const USUAL: &str = r#"name = "model", reward = "score""#;

/// The arguments must be offered, and must then read the log without a word.
#[track_caller]
fn assert_offers(log: &str, written: &str, offered: &str) {
    assert_only(
        diagnostics(log, written),
        &format!("write `arms from \"log\"({offered})`"),
    );
    assert_eq!(diagnostics(log, offered), [""; 0]);
}

#[test]
fn an_error_writes_the_line_for_a_wide_log() {
    assert_offers("left,right\n1,0\n0,0", USUAL, r#"reward = "{arm}""#);
    assert_offers(
        "Ad 1,Ad 2,Ad 3\n1,0,0\n0,0,1\n0,0,0",
        USUAL,
        r#"reward = "{arm}""#,
    );
    let answers = "prompt,gpt-4,gpt-3,gpt-4_response\nWhy?,True,False,So.\nHow?,True,True,Thus.";
    assert_offers(answers, USUAL, r#"reward = "{arm}""#);
    let scores = "id,score_a,score_b,usd_a,usd_b\n1,0.5,1,2,3\n2,0,1,2,3";
    assert_offers(
        scores,
        USUAL,
        r#"cost = "usd_{arm}", reward = "score_{arm}""#,
    );
    let beside = "a,b,a|total_cost,b|total_cost\n0.5,1,2,3\n0,1,2,3";
    assert_offers(
        beside,
        USUAL,
        r#"cost = "{arm}|total_cost", reward = "{arm}""#,
    );
    let line = r#"{"best_arm": "x-1.5", "best_reward": 1, "worst_reward": 0, "arms": {
        "x-1.5": {"reward": 1, "cost": 2}, "y": {"reward": 0, "cost": 1}, "z": {"reward": 0, "cost": 1}}}"#;
    let nested = (line.replace('\n', "") + "\n").repeat(2);
    assert_offers(
        &nested,
        USUAL,
        r#"cost = "arms.{arm}.cost", reward = "arms.{arm}.reward""#,
    );
}

#[test]
fn an_error_writes_the_line_for_a_long_log() {
    let long = "model,usd,bleu_score,rouge_score\na,1,0,1\na,1,1,1";
    let offered = r#"name = "model", cost = "usd", reward = "bleu_score""#;
    assert_offers(long, r#"reward = "bleu_score""#, offered);
    assert_offers(long, r#"reward = "Ad {arm}""#, offered);
    let totals = "Campaign,Impressions,Clicks,Spend\na,100,5,2.5\nb,200,4,3";
    let offered = r#"name = "Campaign", cost = total("Spend"), reward = total("Clicks"), trials = "Impressions""#;
    assert_offers(totals, USUAL, offered);
    let delays = "server,latency_ms\na,100\na,\na,120";
    assert_offers(
        delays,
        USUAL,
        r#"name = "server", reward = -"latency_ms", blank = skip"#,
    );
}

#[test]
fn the_end_of_a_path_is_completed() {
    let log = "{\"model\": \"a\", \"result\": {\"score\": 1}}\n".repeat(2);
    for written in [
        USUAL,
        r#"name = "model", reward = "score", blank = skip"#,
        r#"name = "model", reward = "result""#,
    ] {
        assert_only(
            diagnostics(&log, written),
            r#"did you mean "result.score"?"#,
        );
    }
}

#[test]
fn totals_and_propensities_do_not_go_unnoticed() {
    let rates = "model,tries,score\nsmall,200,0.50\nlarge,200,0.90";
    assert_offers(rates, USUAL, &format!(r#"{USUAL}, trials = "tries""#));
    assert_only(
        diagnostics("model,score\nsmall,0.5\nlarge,0.9", USUAL),
        "each arm has a single row",
    );
    assert_offers(
        &routed_log(),
        USUAL,
        &format!(r#"{USUAL}, propensity = "chance""#),
    );
    let single_pulls = "model,request,token_count,score\na,5,200,0.5\na,9,300,0.25";
    assert_eq!(diagnostics(single_pulls, USUAL), [""; 0]);
}

#[test]
fn an_outlier_is_named_by_its_file_and_row() {
    let rows = "a,1,0.25\na,2,0.75\nb,50,0.5\n".repeat(10);
    let found = |last_row: &str| {
        let first = format!("model,usd,score\n{rows}");
        let last = format!("model,usd,score\nb,50,0.5\n{last_row}");
        let folder = Folder::with(&[("1.csv", &first), ("2.csv", &last)]);
        let arms = format!("arms from \"*.csv\"({USUAL}, cost = \"usd\")");
        diagnostics_in(&folder, &format!("budget unlimited\n{arms}"))
    };
    assert_only(
        found("a,1,85"),
        r#"row 3 of "2.csv" has a reward of 85, while the others go no further than 0.75"#,
    );
    assert_only(
        found("a,1,-999"),
        "has a reward of -999, while the others go no further than 0.25",
    );
    assert_only(
        found("a,50,0.5"),
        r#"row 3 of "2.csv" has a bill of 50, while the other bills of "a""#,
    );
    assert_eq!(found("a,9,2"), [""; 0]);
    let rare_click = format!("model,score\n{}a,1", "a,0\n".repeat(500));
    assert_eq!(diagnostics(&rare_click, USUAL), [""; 0]);
}

#[test]
fn a_log_without_costs_is_shown_how_to_get_them() {
    let scenario = format!("budget 2\narms from \"log\"({USUAL})");
    let found = |log| diagnostics_in(&Folder::with(&[("log", log)]), &scenario);
    assert_only(
        found("model,score\ngpt-4,0\ngpt-4,1"),
        &format!("`arm \"gpt-4\" cost 1 from \"log\"({USUAL})`"),
    );
    assert_only(found("model,usd,score\na,1,0\na,1,1"), "`cost = \"usd\"`");
}

#[test]
fn a_column_that_is_unlike_the_other_arms_is_doubted() {
    let found = diagnostics("tokens,a,b\n412,1,0\n97,1,1", r#"reward = "{arm}""#);
    assert_only(found, r#"column "tokens" is taken for an arm"#);
}

#[test]
fn an_arm_that_takes_the_rows_of_others_is_doubted() {
    let folder = Folder::with(&[("log", "model,score\nsmall,0\nlarge,1")]);
    let found = |name| {
        let arm = format!("arm {name} from \"log\"(reward = \"score\")");
        diagnostics_in(&folder, &format!("budget unlimited\n{arm}"))
    };
    assert_only(
        found("small"),
        &format!("write `arm small from \"log\"({USUAL})`"),
    );
    assert_eq!(found("both"), [""; 0]);
}

#[test]
fn a_total_cost_is_not_taken_for_that_of_one_pull_in_silence() {
    let log = "model,requests,accuracy,total_cost\na,1000,0.5,2\nb,100,0.9,3\n";
    let right =
        r#"name = "model", cost = total("total_cost"), reward = "accuracy", trials = "requests""#;
    let bare = r#"name = "model", cost = "total_cost", reward = "accuracy""#;
    assert_only(diagnostics(log, bare), right);
    let with_trials = format!("{bare}, trials = \"requests\"");
    assert_only(diagnostics(log, &with_trials), right);
    assert!(diagnostics(log, right).is_empty());
}
