//! `banditsim new --from`.

use crate::support::Folder;

/// Writes a scenario for the log, which must be well laid out and must run. Returns its text.
#[track_caller]
fn scenario_for(file: &str, log: &str) -> String {
    let folder = Folder::with(&[(file, log)]);
    folder.run(&["new", "it", "--from", file]).success();
    folder.run(&["fmt", "--check", "it.bandit"]).success();
    folder
        .run(&["run", "it.bandit", "--runs", "2", "--horizon", "200"])
        .success();
    folder.read("it.bandit")
}

#[track_caller]
fn assert_is_read_with(log: &str, line: &str) {
    let scenario = scenario_for("log.txt", log);
    assert!(scenario.contains(line), "expected {line}\nin {scenario}");
}

#[test]
fn each_shape_gets_the_line_that_reads_it() {
    let logs = [
        (
            "id,model,usd,score\n1,a,1,0.2\n2,b,3,0.9\n3,a,2,0.4\n",
            r#"(name = "model", cost = "usd", reward = "score")"#,
        ),
        (
            "{\"arms\":{\"a\":{\"reward\":0,\"cost\":1},\"b\":{\"reward\":1,\"cost\":4}}}\n",
            r#"(cost = "arms.{arm}.cost", reward = "arms.{arm}.reward")"#,
        ),
        (
            "Ad 1,Ad 2,Ad 3\n1,0,0\n0,0,1\n0,1,1\n",
            "3 arms: Ad 1, Ad 2 and Ad 3",
        ),
        (
            "prompt,left,right\nhow,True,False\nwhy,True,True\n",
            r#"(reward = "{arm}")"#,
        ),
        (
            "campaign;impressions;clicks;spend\nnorth;1000;30;12,5\nsouth;900;40;30,5\n",
            r#"cost = total("spend"), reward = total("clicks"), trials = "impressions")"#,
        ),
        (
            "item_id,click,propensity\n7,0,0.9\n7,1,0.9\n8,1,0.1\n",
            r#"(name = "item_id", reward = "click", propensity = "propensity")"#,
        ),
        (
            "model,usd,latency\nslow,1,900\nslow,5,700\nfast,9,100\nfast,7,120\n",
            r#"reward = -"latency")"#,
        ),
        ("model,score\na,1\na,\nb,0\n", "blank = skip)"),
        (
            "score\n0.5\n0.25\n",
            r#"arm log from "log.txt"(reward = "score")"#,
        ),
        (
            "score,cost\n0.5,0.3\n0.25,0.4\n",
            r#"arm log from "log.txt"(cost = "cost", reward = "score")"#,
        ),
        (
            "clicks,impressions\n30,1000\n4,20\n",
            r#"arm log from "log.txt"(reward = total("clicks"), trials = "impressions")"#,
        ),
    ];
    for (log, line) in logs {
        assert_is_read_with(log, line);
    }
}

#[test]
fn the_headings_tell_a_total_cost_from_that_of_one_pull() {
    for (headings, cost) in [
        ("requests,total_cost", r#"total("total_cost")"#),
        ("requests,spend", r#"total("spend")"#),
        ("requests,totalPrice", r#"total("totalPrice")"#),
        ("impressions,cost", r#"total("cost")"#),
        ("impressions,experiment_cost", r#"total("experiment_cost")"#),
        ("impressions,price", r#""price""#),
        ("requests,avg_total_cost", r#""avg_total_cost""#),
        ("requests,spend_per_request", r#""spend_per_request""#),
        ("requests,cost", r#""cost""#),
    ] {
        let log = format!("model,accuracy,{headings}\na,0.5,1000,2\nb,0.9,100,3\n");
        assert_is_read_with(
            &log,
            &format!("cost = {cost}, reward = \"accuracy\", trials"),
        );
    }
}

#[test]
fn a_cost_that_could_be_either_is_a_doubt() {
    let has_doubt = |cost: &str| {
        let log = format!("model,accuracy,requests,{cost}\na,0.5,1000,2\nb,0.9,100,3\n");
        scenario_for("log.csv", &log).contains(&format!("write total(\"{cost}\")"))
    };
    assert!(has_doubt("usd"));
    assert!(!has_doubt("price") && !has_doubt("spend"));
}

#[test]
fn counts_may_group_their_thousands() {
    for log in [
        "ad,impressions,clicks\na,\"10,000\",350\nb,\"12,000\",90\n",
        "ad,impressions,clicks\na,\"1,212,500\",\"1,350\"\nb,\"12,345\",90\n",
        "ad;impressions;clicks\na;10.000;1.350\nb;12.500;90\n",
    ] {
        assert_is_read_with(log, r#"reward = total("clicks"), trials = "impressions")"#);
    }
    for log in [
        "ad,impressions,score\na,10000,1.350\nb,12000,2.125\n",
        "ad;impressions;score\na;10000;1,350\nb;12000;2,5\n",
    ] {
        assert_is_read_with(log, r#"reward = "score")"#);
    }
}

#[test]
fn counts_that_could_be_read_in_two_ways_are_not_dropped() {
    let log = "ad,impressions,ctr\na,12.500,0.03\nb,10.250,0.04\n";
    let folder = Folder::with(&[("log.csv", log)]);
    let message = folder.run(&["new", "it", "--from", "log.csv"]).failure(1);
    assert!(message.contains("12.500"), "{message}");
}

#[test]
fn less_of_a_bad_outcome_is_better() {
    for (heading, sign) in [
        ("churned", "-"),
        ("hallucinated", "-"),
        ("refunded", "-"),
        ("churn_rate", "-"),
        ("toxicity_score", "-"),
        ("not_churned", ""),
        ("error_free_rate", ""),
        ("success_after_error", ""),
    ] {
        let log = format!("variant,{heading}\na,0\na,1\nb,0\nb,0\n");
        assert_is_read_with(&log, &format!("reward = {sign}\"{heading}\""));
    }
    let wide = "prompt,a_churned,b_churned\nhow,0,1\nwhy,1,1\n";
    assert_is_read_with(wide, r#"(reward = -"{arm}")"#);
    let priced = "a_error_rate,b_error_rate,a_cost,b_cost\n0.5,0.1,1,3\n0.4,0.2,1,3\n";
    assert_is_read_with(
        priced,
        r#"(cost = "{arm}_cost", reward = -"{arm}_error_rate")"#,
    );
}

#[test]
fn the_budgets_follow_the_frontier() {
    let sweep_for = |rows: &str| {
        let scenario = scenario_for("log.csv", &format!("model,usd,score\n{rows}"));
        let sweep = scenario.lines().find(|line| line.starts_with("sweep"));
        sweep.map(|line| line.replace("sweep money in ", ""))
    };
    let bent = sweep_for("a,1,0.2\nb,3,0.7\nc,7,0.9\npoor,20,0.1\n");
    assert_eq!(bent.unwrap(), "[2, 3, 5, 7]");
    let close = sweep_for("a,1.0001,0\nb,1.0005,1\n");
    assert_eq!(close.unwrap(), "[1.0002, 1.0003, 1.0004, 1.0005]");
    let cheapest_is_best = sweep_for("a,0,1\nb,4,0\n");
    assert_eq!(cheapest_is_best.unwrap(), "[1, 2, 3, 4]");
    assert_eq!(sweep_for("a,2,0\nb,2,1\n"), None);
}

#[test]
fn a_blank_past_the_first_rows_is_skipped_too() {
    let log = format!("model,score\n{}b,\n", "a,1\nb,0\n".repeat(3_000));
    assert!(scenario_for("log.csv", &log).contains("blank = skip"));
}

#[test]
fn a_doubt_lists_the_candidates() {
    let log = "version,retention_1,retention_7,notes\nold,True,False,x\nnew,True,True,y\nold,False,False,z\n";
    let folder = Folder::with(&[("log.csv", log)]);
    let outcome = folder.run(&["new", "it", "--from", "log.csv"]);
    let candidates = r#"`reward` could be "retention_1" or "retention_7""#;
    assert!(outcome.stderr.contains(candidates), "{outcome:?}");
    assert!(folder.read("it.bandit").contains(candidates));
}

#[test]
fn the_path_leads_from_the_scenario_to_the_log() {
    let log = "model,score\na,1\nb,0\n";
    let folder = Folder::with(&[("data/1.csv", log), ("data/2.csv", log), ("work/keep", "")]);
    for (name, given, written) in [
        ("work/a", "data/1.csv", "../data/1.csv"),
        ("data/b", "./data/1.csv", "1.csv"),
        ("c", "data/*.csv", "data/*.csv"),
    ] {
        folder.run(&["new", name, "--from", given]).success();
        let scenario = folder.read(&format!("{name}.bandit"));
        assert!(
            scenario.contains(&format!("from \"{written}\"")),
            "{scenario}"
        );
    }
}

#[test]
fn names_and_headings_stay_text() {
    let log = "\"model\nbudget 1\",\"the \"\"score\"\"\"\n\"a\nseed 2\",1\nb\\,0\n";
    let scenario = scenario_for("log.csv", log);
    assert!(!scenario.contains("\nseed") && !scenario.contains("\nbudget 1"));
}

#[test]
fn a_log_that_cannot_be_read_writes_nothing() {
    for (log, cause) in [
        (
            "question,answer\nwhy,because\n",
            r#""question" (text) and "answer" (text)"#,
        ),
        ("model,usd,score\na,1,1\nb,-3,0\nb,2,x\n", "row 4"),
        ("", "no rows"),
    ] {
        let folder = Folder::with(&[("log.csv", log)]);
        let message = folder.run(&["new", "it", "--from", "log.csv"]).failure(1);
        assert!(message.contains(cause), "{message}");
        assert!(!folder.path("it.bandit").exists());
    }
}

#[test]
fn prices_with_a_currency_sign_are_not_passed_over_in_silence() {
    let scenario = scenario_for("log.csv", "model,price,score\na,$1,0\nb,$3,1\n");
    assert!(
        scenario.contains(r#""price" has cells such as "$1""#),
        "{scenario}"
    );
}
