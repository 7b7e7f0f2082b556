//! Logs that are compressed, pooled, or in a format that is not read.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;

const DAY_1: &str = "model,usd,score\nsmall,1,0\nlarge,3,1\n";
const DAY_2: &str = "model,usd,score\nsmall,1,1\nlarge,3,1\n";

fn scenario(path: &str) -> String {
    format!(
        "budget 2\narms from \"{path}\"(name = \"model\", cost = \"usd\", reward = \"score\")\n"
    )
}

fn packed(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_pattern_pools_files_of_any_format_and_order_of_columns() {
    let folder = Folder::with(&[
        ("day-1.csv", DAY_1),
        ("day-2.csv", DAY_2),
        ("logs/1.csv", "score;model;usd\n0;small;1,0\n"),
        (
            "logs/2.jsonl",
            r#"{"model": "small", "usd": 1, "score": 1}"#,
        ),
        ("logs/3.csv", "model,usd,score\n"),
        ("logs/4.csv", ""),
        ("logs/.~lock.1.csv#", "not a log"),
        ("export [1].csv", &format!("{DAY_1}small,1,1")),
    ]);
    folder.write("logs/deep/5.csv.gz", packed("model,usd,score\nlarge,3,1"));
    for path in [
        "day-*.csv",
        "day-[12].csv",
        "logs/../day-?.csv",
        "logs/**/*",
        "export [1].csv",
    ] {
        let found = &case_in(&folder, &scenario(path))["solution"];
        assert_eq!(each_arm(found, "mean"), "small 0.5, large 1", "{path}");
        assert_eq!(found["optimum"], 0.75, "{path}");
    }
}

#[test]
fn an_error_names_the_pooled_file_that_has_it() {
    let folder = Folder::with(&[
        ("a/1.csv", DAY_1),
        ("a/2.csv", "model,usd,score\nsmall,1,x"),
    ]);
    let found = |path| diagnostics_in(&folder, &scenario(path));
    assert_only(found("a/*.csv"), r#"in "a/2.csv", row 2 has "x""#);
    folder.write("a/2.csv", "model,usd,score\nSmall,1,1");
    assert_only(
        found("a/*.csv"),
        r#"differs from "small" in row 2 of "a/1.csv""#,
    );
    assert_only(found("a/*.tsv"), "no file matches the pattern");
    assert_only(found("a/[.csv"), "the path is no pattern");
    folder.write("a/1.csv.gz", packed(DAY_1));
    assert_only(found("a/1*"), "whose rows would count twice");
}

#[test]
fn two_files_with_the_same_arms_are_offered_a_pattern() {
    let folder = Folder::with(&[
        ("1.csv", &format!("{DAY_1}small,1,1")),
        ("2.csv", &format!("{DAY_2}small,1,1")),
    ]);
    let both = scenario("1.csv") + &scenario("2.csv").replace("budget 2", "");
    assert_only(diagnostics_in(&folder, &both), "pool them with a pattern");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_pooled_file_adds_no_rows() {
    let folder = Folder::with(&[("1.csv", DAY_1), ("2.csv", DAY_2)]);
    std::os::unix::fs::symlink("2.csv", folder.path("latest.csv")).unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path("broken")).unwrap();
    assert_eq!(
        case_in(&folder, &scenario("*.csv"))["solution"]["optimum"],
        0.75
    );
}

#[test]
fn a_report_neither_replaces_nor_joins_the_pooled_files() {
    let folder = Folder::with(&[("day-1.csv", DAY_1), ("day-2.csv", DAY_2)]);
    let save_to = |name: &str| {
        folder.write(
            "it.bandit",
            scenario("day-*.csv") + &format!("report solution to \"{name}\""),
        );
        folder.run(&["run", "it.bandit", "--out", "."])
    };
    assert!(
        save_to("day-2.csv")
            .stderr
            .contains("is a file that the scenario reads")
    );
    assert_eq!(folder.read("day-2.csv"), DAY_2);
    assert!(save_to("day-3.csv").stderr.contains("matches the pattern"));
    assert!(!folder.path("day-3.csv").exists());
    save_to("solution.csv").success();
}

#[test]
fn a_compressed_log_is_read_whole_or_not_at_all() {
    let folder = Folder::with(&[]);
    let appended = [packed(DAY_1), packed("small,1,1\n")].concat();
    folder.write("log.csv.gz", &appended);
    assert_eq!(
        case_in(&folder, &scenario("log.csv.gz"))["solution"]["optimum"],
        0.75
    );
    folder.write("log.csv.gz", &appended[..appended.len() - 9]);
    assert_only(
        diagnostics_in(&folder, &scenario("log.csv.gz")),
        "damaged or cut short",
    );
}

#[test]
fn another_format_is_refused_by_its_name() {
    let formats: [(&str, &[u8], &str); 8] = [
        ("log.xlsx", b"PK\x03\x04\x14\0", "a workbook"),
        ("log.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "a workbook"),
        ("log.csv.zip", b"PK\x03\x04\x14\0", "a zip archive"),
        ("log.csv", b"PAR1\x15\x04", "a Parquet file"),
        ("log.yml", b"- model: a\n  score: 1", "YAML"),
        ("log.jsonl", b"[\n  {\"model\": \"a\"}\n]", "a JSON array"),
        ("log.json", b"{\n  \"results\": []\n}", "a JSON document"),
        (
            "log.json.gz",
            &packed("[{\"model\": \"a\"}]"),
            "a JSON array",
        ),
    ];
    let folder = Folder::with(&[]);
    for (name, bytes, format) in formats {
        folder.write(name, bytes);
        assert_only(
            diagnostics_in(&folder, &scenario(name)),
            &format!("the log is {format}"),
        );
    }
}

#[test]
fn a_bad_line_of_json_is_named() {
    for (line, words) in [
        (
            r#"{"m": "a", "r": 0."#,
            "line 3 ends in the middle of its object",
        ),
        (r#"{'m': 'a'}"#, "line 3 is not JSON: key must be a string"),
        (
            r#"{"m": "a", "r": 1},"#,
            "line 3 is not JSON: trailing characters",
        ),
        ("Done.", "line 3 is not a JSON object"),
        (
            r#"{"m": "a", "r": [1]}"#,
            r#"line 3 has "[1]" in column "r""#,
        ),
        (r#"{"r": 1}"#, r#"line 3 has no value at "m""#),
    ] {
        let log = format!("{{\"m\": \"a\", \"r\": 1}}\n\n{line}");
        assert_only(diagnostics(&log, r#"name = "m", reward = "r""#), words);
    }
}
