//! Logs of every shape, read through the command. All of them are synthetic.

mod advice;
mod files;
mod shapes;

use serde_json::Value;

use crate::support::Folder;

/// The first case of a scenario that must run, beside these files.
#[track_caller]
fn case_in(folder: &Folder, scenario: &str) -> Value {
    folder.write("it.bandit", scenario);
    let json = folder
        .run(&["run", "it.bandit", "--format", "json"])
        .success();
    serde_json::from_str::<Value>(&json).unwrap()["cases"][0].take()
}

#[track_caller]
fn solution(files: &[(&str, &str)], scenario: &str) -> Value {
    case_in(&Folder::with(files), scenario)["solution"].take()
}

/// The solution for `log`, read with these arguments and no budget.
#[track_caller]
fn unlimited(log: &str, arguments: &str) -> Value {
    let scenario = format!("budget unlimited\narms from \"log\"({arguments})");
    solution(&[("log", log)], &scenario)
}

/// Each arm's name with one of its numbers, to nine digits, as in "a 0.5, b 1".
#[track_caller]
fn each_arm(solution: &Value, key: &str) -> String {
    let mut arms = Vec::new();
    for arm in solution["arms"].as_array().unwrap() {
        let number = (arm[key].as_f64().unwrap() * 1e9).round() / 1e9;
        arms.push(format!("{} {number}", arm["name"].as_str().unwrap()));
    }
    arms.join(", ")
}

/// Each diagnostic as "code: message; help". Doubts about a log's length are left out, since
/// every log here is short.
fn diagnostics_in(folder: &Folder, scenario: &str) -> Vec<String> {
    folder.write("it.bandit", scenario);
    let json = folder
        .run(&["check", "it.bandit", "--format", "json"])
        .stdout;
    let report: Value = serde_json::from_str(&json).unwrap();
    let mut lines = Vec::new();
    for found in report["diagnostics"].as_array().unwrap() {
        let [code, message, help] =
            ["code", "message", "help"].map(|key| found[key].as_str().unwrap());
        if code != "log::too_short" {
            lines.push(format!("{code}: {message}; {help}"));
        }
    }
    lines
}

fn diagnostics(log: &str, arguments: &str) -> Vec<String> {
    let scenario = format!("budget unlimited\narms from \"log\"({arguments})");
    diagnostics_in(&Folder::with(&[("log", log)]), &scenario)
}

#[track_caller]
fn assert_only(diagnostics: Vec<String>, words: &str) {
    let is_right = diagnostics.len() == 1 && diagnostics[0].contains(words);
    assert!(is_right, "expected {words}\nin {diagnostics:#?}");
}
