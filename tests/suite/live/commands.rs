//! `banditsim live`.

use serde_json::Value;

use super::traffic::BILLED_ARMS;
use crate::support::{Folder, Outcome, banditsim, finish};

const ONE_ARM: &str =
    "budget 10 in total\narm only cost uniform(0, 2) reward uniform(0, 1)\npolicy thrifty";

/// A folder with `store.db`, which has issued three tickets.
fn started(text: &str) -> Folder {
    let folder = Folder::with(&[("it.bandit", text)]);
    live(&folder, "start", &["it.bandit"]).success();
    live(&folder, "issue", &["--count", "3"]).success();
    folder
}

fn live(folder: &Folder, command: &str, more: &[&str]) -> Outcome {
    folder.run(&[&["live", command, "store.db"], more].concat())
}

fn record(folder: &Folder, rows: impl AsRef<[u8]>) -> Outcome {
    let command = banditsim(&folder.path(""), &["live", "record", "store.db"]);
    finish(command, rows.as_ref())
}

fn status(folder: &Folder) -> Value {
    serde_json::from_str(&live(folder, "status", &["--format", "json"]).success()).unwrap()
}

/// The rows of the whole log, without their times.
fn logged(folder: &Folder) -> Vec<String> {
    let log = live(folder, "log", &["--all"]).success();
    let without_time = |line: &str| line.rsplit_once(',').unwrap().0.into();
    log.lines().skip(1).map(without_time).collect()
}

#[test]
fn records_are_read_as_people_save_them() {
    let utf_16 = "\u{feff}id\tbill\treward\n1\t0.5\t1\n2\t\t0\n3\t1.25\t\n".encode_utf16();
    let utf_16: Vec<u8> = utf_16.flat_map(u16::to_le_bytes).collect();
    let files: [&[u8]; 7] = [
        b"id,bill,reward\n1,0.5,1\n2,,0\n3,1.25,",
        b"\xef\xbb\xbfReward , \"ID\",Bill\r\nTRUE,1,.5\r\n\r\nfalse,2,NA\r\n,3,1.25\r\n",
        b"Graded\nid;note;BILL;reward\n3;\"a;\nb\";1,25;\n2;;;0\n1;;0,5;1\n",
        b",id,reward,bill\n0,1.0,,0.5\n1,1.0,1.0,\n2,2.0,0.0,\n3,3.0,,1.25\n",
        &utf_16,
        br#"{"id": 1, "arm": "only", "bill": 0.5, "reward": true}
            {"reward": 0, "id": 2, "bill": null, "usage": {"id": 9, "tokens": [1, 2]}}
            {"id": "3", "bill": "1.25"}"#,
        b"\xef\xbb\xbf{\"ID\":1,\"Bill\":5e-1,\"REWARD\":1}\r\n\r\n{\"id\":2,\"reward\":false}\n\
          {\"Id\":3,\"bill\":1.25}\n",
    ];
    for file in files {
        let folder = started(ONE_ARM);
        let outcome = record(&folder, file);
        let shown = String::from_utf8_lossy(file);
        assert_eq!((outcome.status, &*outcome.stderr), (0, ""), "{shown}");
        let expected = ["1,only,0.5,1", "2,only,,0", "3,only,1.25,"];
        assert_eq!(logged(&folder), expected, "{shown}");
    }
}

#[test]
fn a_bad_row_is_named_and_no_row_is_taken() {
    let folder = started(ONE_ARM);
    let csv = |row: &str| format!("id,bill,reward\n1,0.5,1\n\n{row}\n");
    let json = |line: &str| format!("{{\"id\": 1, \"bill\": 0.5}}\n{line}\n");
    for (rows, cause) in [
        (csv("9,1,1"), "row 4: there is no ticket 9"),
        (csv("2,-1,1"), "row 4: -1 is not a possible bill"),
        (
            csv("2,1,7"),
            "row 4: 7 is not a possible reward of arm only",
        ),
        (
            csv("1,0.6,"),
            "row 4: the bill of ticket 1 was recorded as 0.5",
        ),
        (csv("2,1,nan"), "row 4 has \"nan\" in column \"reward\""),
        (csv("2,$1,1"), "row 4 has \"$1\" in column \"bill\""),
        (csv("2,true,1"), "row 4 has \"true\" in column \"bill\""),
        (csv("2.5,1,1"), "row 4 has \"2.5\" in column \"id\""),
        (csv(",1,1"), "row 4 has no \"id\""),
        (csv("2,0,5,1"), "row 4 has 4 cells"),
        (csv("2,\"1,1"), "row 4 opens a quote"),
        (json(r#"{"id": 2, "bill": NaN}"#), "line 2 has \"NaN\""),
        (json(r#"{"id": 2, "bill": 1, "Bill": 2}"#), "same heading"),
        (json(r#"{"id": 2, "bi"#), "line 2 ends in the middle"),
        (json(r#"{"ticket": 2}"#), "line 2 has no \"id\""),
        ("1,0.5,1\n".into(), "CSV needs a header"),
        (
            "id,score\n1,1\n".into(),
            "no row has a \"bill\" or a \"reward\"",
        ),
    ] {
        let error = record(&folder, &rows).failure(1);
        assert!(
            error.starts_with("error: nothing was recorded: "),
            "{error}"
        );
        assert!(error.contains(cause), "{rows}{error}");
    }
    record(&folder, "").success();
    assert_eq!(logged(&folder), ["1,only,,", "2,only,,", "3,only,,"]);
}

#[test]
fn a_bill_above_its_cap_and_a_column_that_is_not_read_are_flagged() {
    let folder = started(ONE_ARM);
    folder.write("bills.csv", "id,bill\n1,2\n2,11\n");
    let outcome = live(&folder, "record", &["bills.csv"]);
    assert_eq!(outcome.status, 0);
    assert_eq!(
        outcome.stderr,
        "warning: row 3: the bill of ticket 2 is 11, which is above its cap; it is booked in full\n"
    );
    assert_eq!(
        record(&folder, "id,cost,reward\n3,1,1\n").stderr,
        "warning: no row has a \"bill\", and nothing is read from \"cost\"\n"
    );
    let text = live(&folder, "status", &[]).success();
    for fact in ["Spent: 13. Balance: -3. Held: 2.", "the debt of 5 is gone"] {
        assert!(text.contains(fact), "{text}");
    }
    assert_eq!(status(&folder)["over_cap"], 1);
}

#[test]
fn tickets_are_cancelled_all_or_none() {
    let folder = started(ONE_ARM);
    let error = live(&folder, "cancel", &["1", "4"]).failure(1);
    assert_eq!(error, "error: there is no ticket 4\n");
    assert_eq!(status(&folder)["held"], 6.0);
    live(&folder, "cancel", &["1", "3", "1"]).success();
    assert_eq!(status(&folder)["held"], 2.0);
    assert_eq!(logged(&folder), ["2,only,,"]);
}

#[test]
fn the_log_is_read_by_arms_from_and_by_record() {
    let arms = BILLED_ARMS.replace("medium", "\"mid, size\"");
    let folder = started(&format!("budget 8\n{arms}policy thompson"));
    let mut rows = String::from("id,bill,reward\n");
    for line in live(&folder, "issue", &["--count", "600"])
        .success()
        .lines()
    {
        let id = serde_json::from_str::<Value>(line).unwrap()["id"].as_u64();
        let id = id.unwrap();
        rows += &format!("{id},1.{:03},{}\n", id % 7, id % 3 / 2);
    }
    record(&folder, rows).success();
    let log = live(&folder, "log", &[]);
    assert!(log.stderr.starts_with("left out 3 pulls"), "{}", log.stderr);
    assert_eq!(record(&folder, &log.stdout).stderr, "");

    folder.write("calls.csv", log.stdout);
    let again = "budget unlimited\narms from \"calls.csv\"(name = \"arm\", cost = \"bill\", reward = \"reward\")";
    folder.write("again.bandit", again);
    let solved = folder.run(&["solve", "again.bandit", "--format", "json"]);
    assert!(!solved.stderr.contains("warning::"), "{}", solved.stderr);
    let solved: Value = serde_json::from_str(&solved.success()).unwrap();
    let solved = solved["cases"][0]["solution"]["arms"].as_array().unwrap();
    for arm in status(&folder)["arms"].as_array().unwrap() {
        let read = solved.iter().find(|read| read["name"] == arm["name"]);
        assert_eq!(read.unwrap()["rows"], arm["rewards"]);
        let gap = read.unwrap()["mean"].as_f64().unwrap() - arm["mean_reward"].as_f64().unwrap();
        assert!(gap.abs() < 1e-12);
    }
}

#[test]
fn a_name_stays_text() {
    let folder = started(&ONE_ARM.replace("only", "\"=A1+1, 'é'\""));
    let ticket = live(&folder, "issue", &[]).success();
    assert_eq!(ticket, "{\"id\": 4, \"arm\": \"=A1+1, 'é'\"}\n");
    assert_eq!(logged(&folder)[0], "1,\"'=A1+1, 'é'\",,");
}

#[test]
fn a_total_that_runs_out_gives_the_tickets_that_it_can() {
    let folder = started(&format!("{ONE_ARM}\nhorizon 5"));
    let outcome = live(&folder, "issue", &["--count", "9"]);
    assert!(outcome.stderr.contains("issued only 2 of 9 tickets"));
    assert_eq!(outcome.success().lines().count(), 2);
    assert!(live(&folder, "issue", &[]).failure(1).contains("horizon"));
}

#[test]
fn a_scenario_that_cannot_go_live_says_why_and_leaves_no_store() {
    let swept = ONE_ARM.replace("budget 10", "sweep usd in [2, 3]\nbudget usd");
    let folder = Folder::with(&[]);
    for (text, cause) in [
        (ONE_ARM.replace("thrifty", "thrfty"), "it.bandit:3:8"),
        (ONE_ARM.replace("policy thrifty", ""), "plays one policy"),
        (format!("{ONE_ARM}\npolicy ucb1"), "plays one policy"),
        (ONE_ARM.replace("thrifty", "oracle"), "needs the true means"),
        (swept.clone(), "--set"),
        (
            swept.replace("sweep usd in [2, 3]", "let usd = draw(uniform(20, 30))"),
            "plays one instance",
        ),
    ] {
        folder.write("it.bandit", text);
        let error = live(&folder, "start", &["it.bandit"]).failure(1);
        assert!(error.contains(cause), "{error}");
        assert!(!folder.path("store.db").exists());
    }
    folder.write("it.bandit", swept);
    live(&folder, "start", &["it.bandit", "--set", "eur=3"]).failure(2);
    live(&folder, "start", &["it.bandit", "--set", "usd=3"]).success();
    live(&folder, "issue", &[]).success();
    assert_eq!(status(&folder)["balance"], 3.0);
}
