//! `check` and `explain`: one error for each mistake, in its place.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::{Folder, THESIS, banditsim, diagnostics, finish, piped, repository};

fn explain(arguments: &[&str]) -> String {
    finish(
        banditsim(repository(), &[&["explain"], arguments].concat()),
        b"",
    )
    .success()
}

/// The path and the text of each scenario in tests/mistakes.
pub fn mistakes() -> Vec<(PathBuf, String)> {
    let mut mistakes = Vec::new();
    for entry in fs::read_dir(repository().join("tests/mistakes")).unwrap() {
        let path = entry.unwrap().path();
        if path
            .extension()
            .is_some_and(|extension| extension == "bandit")
        {
            // One of the mistakes is a file that is not UTF-8.
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            mistakes.push((path, text));
        }
    }
    mistakes
}

/// The codes of rendered diagnostics, each of which has a line to itself.
pub fn codes_in(rendered: &str) -> Vec<&str> {
    rendered
        .lines()
        .filter(|line| line.contains("::") && !line.contains(' '))
        .collect()
}

/// The same without `log::too_short`, which any log that fits in an example is likely to get. It
/// stays if the example is `about` that code.
pub fn codes_of_example<'a>(rendered: &'a str, about: &str) -> Vec<&'a str> {
    let mut codes = codes_in(rendered);
    codes.retain(|&code| code != "log::too_short" || about.contains(code));
    codes
}

/// The line, the column and the code of each diagnostic, as in "6:20 report::bad_path".
pub fn places(scenario: &str) -> Vec<String> {
    let place = |found: &Value| {
        format!(
            "{}:{} {}",
            found["line"],
            found["column"],
            found["code"].as_str().unwrap()
        )
    };
    diagnostics(scenario).iter().map(place).collect()
}

#[test]
fn every_code_has_a_mistake() {
    let texts: String = mistakes().into_iter().map(|(_, text)| text).collect();
    for code in explain(&[]).lines() {
        assert!(
            texts.contains(&format!("expect error {code}\n")),
            "tests/mistakes has no case of {code}"
        );
    }
}

#[test]
fn each_mistake_gives_one_diagnostic() {
    for (path, text) in mistakes() {
        let golden = fs::read_to_string(path.with_extension("golden")).unwrap();
        assert_eq!(codes_of_example(&golden, &text).len(), 1, "{golden}");
    }
}

#[test]
fn the_examples_of_each_code_are_wrong_and_right() {
    let page = fs::read_to_string(repository().join("docs/errors.md")).unwrap();
    let sections: Vec<(&str, &str)> = page
        .split("\n## ")
        .skip(1)
        .map(|section| section.split_once('\n').unwrap())
        .collect();
    assert_eq!(
        sections.iter().map(|section| section.0).collect::<Vec<_>>(),
        explain(&[]).lines().collect::<Vec<_>>()
    );
    for (code, section) in sections {
        let fenced = |language: &str| -> Vec<&str> {
            section
                .split("```")
                .filter_map(|part| part.strip_prefix(language)?.strip_prefix('\n'))
                .collect()
        };
        let [wrong, right] = fenced("bandit")[..] else {
            panic!("{code} needs two examples")
        };
        let folder = Folder::with(&[
            ("wrong.bandit", wrong),
            ("right.bandit", right),
            ("calls.csv", &fenced("csv").concat()),
        ]);
        let outcome_of = |file| {
            let outcome = folder.run(&["run", file, "--runs", "2"]);
            let codes = codes_of_example(&outcome.stderr, code);
            (outcome.status, codes.join(" "))
        };
        assert_eq!(outcome_of("wrong.bandit").1, code);
        assert_eq!(outcome_of("right.bandit"), (0, String::new()), "{code}");
    }
}

#[test]
fn explain_prints_plain_text_and_guesses_at_a_code() {
    let text = explain(&["syntax::number"]);
    assert!(
        text.contains("\n    horizon 10,000\n") && !text.contains("```"),
        "{text}"
    );
    assert_eq!(explain(&["NUMBER"]), text);
    let refusal = finish(banditsim(repository(), &["explain", "syntax::numbr"]), b"").failure(2);
    assert!(refusal.contains("did you mean `syntax::number`?"));
}

#[test]
fn independent_errors_come_in_source_order_with_none_that_follow_from_them() {
    let scenario = "expect share(broken) > half
let half = 0,5
budget = 5
arm broken cost 1 reward bernoulli(half
arm both cost -1 reward poison(2)
arm fine cost 9 reward bernoulli(half)
policy sbp(b = 1)
report trace(sbp)
report plot(regert) to \"a.pdf\"
";
    let expected = [
        "2:12 syntax::number",
        "3:8 syntax::punctuation",
        "4:35 syntax::unclosed",
        "5:15 value::out_of_range",
        "5:25 name::unknown",
        "7:16 value::out_of_range",
        "9:13 name::unknown",
        "9:24 report::bad_path",
    ];
    assert_eq!(places(scenario), expected);
}

#[test]
fn an_error_names_just_the_values_that_it_depends_on() {
    let scenario = "budget unlimited\nsweep n in 1..3\nruns 2.5\narm a reward bernoulli(i * n / 4) for i in 1..2
arm b reward normal(i * n, sd = -1) for i in 1..2
arm c reward normal(n, sd = -i) for i in 1..2
horizon 10^(10 + n)";
    let found = diagnostics(scenario);
    let messages: Vec<&str> = found
        .iter()
        .map(|found| found["message"].as_str().unwrap())
        .collect();
    let expected = [
        "`runs` must be a whole number of at least 1, but it is 2.5",
        "`p` must be from 0 to 1, but it is 1.5 (when i = 2, n = 3)",
        "`sd` must be 0 or more, but it is -1",
        "`sd` must be 0 or more, but it is -1 (when i = 1)",
        "`horizon` is above the limit of 1,000,000,000,000 (when n = 3)",
    ];
    assert_eq!(messages, expected);
}

#[test]
fn a_swept_budget_must_bind_in_some_case() {
    let swept = |values: &str| {
        places(&THESIS.replace("budget 5", &format!("budget b\nsweep b in {values}")))
    };
    assert!(swept("[5, 12]").is_empty());
    assert_eq!(swept("[10, 12]"), ["1:8 instance::budget_never_binds"]);
}

#[test]
fn columns_count_characters_however_long_the_line() {
    assert_eq!(
        places(&format!("{THESIS}title \"{}\";", "é".repeat(3_000))),
        ["6:3009 syntax::punctuation"]
    );
}

#[test]
fn a_warning_fails_only_when_denied() {
    let scenario = format!("{THESIS}let spare = 1");
    let outcome = piped(&["check"], &scenario);
    assert!(
        outcome.status == 0
            && outcome
                .stderr
                .ends_with("checked 1 file: 0 errors, 1 warning\n"),
        "{outcome:?}"
    );
    piped(&["check", "--deny-warnings"], &scenario).failure(1);
}

#[test]
fn check_passes_a_declared_error_and_leaves_a_late_one_open() {
    assert!(places(&format!("{THESIS}runs 0\nexpect error value::out_of_range")).is_empty());
    assert!(places(&format!("{THESIS}expect error expect::failed")).is_empty());
    assert_eq!(
        places(&format!("{THESIS}expect error name::cycle")),
        ["6:14 expect::unmet"]
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let shown = piped(
        &["check"],
        format!("{THESIS}expect share(\"\u{1b}[2J\") > 0"),
    )
    .failure(1);
    assert!(shown.contains("name::unknown") && !shown.contains('\u{1b}'));
}
