//! Every help line leads somewhere: what it offers is not refused in turn.

use std::fs;

use serde_json::Value;

use crate::checking::{codes_of_example, mistakes, places};
use crate::support::{Folder, THESIS, diagnostics, piped};

/// The byte offset of a line and a column, which are both counted from 1.
fn offset(text: &str, line: &Value, column: &Value) -> usize {
    let lines_before = line.as_u64().unwrap() as usize - 1;
    let characters_before = column.as_u64().unwrap() as usize - 1;
    let line_start: usize = text
        .split_inclusive('\n')
        .take(lines_before)
        .map(str::len)
        .sum();
    let before = text[line_start..].chars().take(characters_before);
    line_start + before.map(char::len_utf8).sum::<usize>()
}

fn with_fix(text: &str, fix: &Value) -> String {
    let start = offset(text, &fix["line"], &fix["column"]);
    let end = offset(text, &fix["end_line"], &fix["end_column"]);
    [&text[..start], fix["text"].as_str().unwrap(), &text[end..]].concat()
}

#[test]
fn each_fix_mends_its_mistake() {
    let folder = Folder::with(&[
        ("calls.csv", include_str!("../mistakes/calls.csv")),
        ("totals.csv", include_str!("../mistakes/totals.csv")),
        ("wide.csv", include_str!("../mistakes/wide.csv")),
    ]);
    let mut fixes = 0;
    for (path, text) in mistakes() {
        let (text, _) = text.rsplit_once("expect error").unwrap();
        folder.write("it.bandit", text);
        let checked = folder.run(&["check", "--format", "json", "it.bandit"]);
        let report: Value = serde_json::from_str(&checked.stdout).unwrap();
        let fix = &report["diagnostics"][0]["fix"];
        if fix.is_null() {
            continue;
        }
        folder.write("it.bandit", with_fix(text, fix));
        let outcome = folder.run(&["run", "it.bandit", "--runs", "2"]);
        let left = codes_of_example(&outcome.stderr, text);
        assert_eq!((outcome.status, left), (0, vec![]), "{}", path.display());
        fixes += 1;
    }
    assert!(fixes >= 60, "only {fixes} mistakes have a fix");
}

/// The one diagnostic of `scenario`.
#[track_caller]
fn only_diagnostic(scenario: &str) -> Value {
    let mut found = diagnostics(scenario);
    assert_eq!(found.len(), 1, "{scenario}\n{found:#?}");
    found.remove(0)
}

#[track_caller]
fn help_for(scenario: &str) -> String {
    only_diagnostic(scenario)["help"].as_str().unwrap().into()
}

/// What the fix makes of a line that is added to the thesis's instance. The result must be sound.
#[track_caller]
fn fixed(lines: &str) -> String {
    let scenario = format!("{THESIS}{lines}");
    let found = only_diagnostic(&scenario);
    assert!(!found["fix"].is_null(), "{found}");
    let mended = with_fix(&scenario, &found["fix"]);
    assert!(places(&mended).is_empty(), "{mended}");
    mended[THESIS.len()..].into()
}

#[test]
fn a_fix_also_mends_what_it_would_be_refused_for() {
    for (wrong, right) in [
        ("report plot(frontier) to regret.png", "\"regret.svg\""),
        (
            "report plot(frontier) to 'a/regret.pdf'",
            "\"a/regret.svg\"",
        ),
        ("report solution to “table.svg”", "\"table.csv\""),
        ("report solution to \"table.xlsx", "\"table.csv\""),
        ("report solution to nul.png", "\"_nul.csv\""),
        ("report solution to table.htm", "\"table.html\""),
        ("policy \"thomson\"", "policy thompson"),
        (
            "arm b cost=1, reward=bernouli(0.5)",
            "cost 1 reward bernoulli(0.5)",
        ),
    ] {
        let mended = fixed(wrong);
        assert!(mended.ends_with(right), "{mended}");
    }
}

#[test]
fn a_help_line_tells_of_the_mistake_that_its_fix_leaves() {
    for (line, next_step) in [
        (
            "report solution to ../a.csv",
            "choose the folder with `--out`",
        ),
        ("policy \"ucb_v\"", "is not built in"),
        (
            "report solution to \"x./a.md\"\nreport solution to \"x/a.md\"",
            "a file of its own",
        ),
        ("horizon 10,5", "use a whole number"),
        ("arm b cost 1 reward bernoulli(150%)", "a share of 1"),
        ("arm b cost 1 reward gaussian(0, 1)", "write `sd = 1`"),
    ] {
        let help = help_for(&format!("{THESIS}{line}"));
        assert!(help.contains(next_step), "{help}");
    }
}

#[test]
fn an_algorithm_that_is_not_built_in_is_not_corrected_to_another() {
    for name in [
        "ucb2",
        "ucb_e",
        "ucb3",
        "ducb",
        "kl_ucb_plus",
        "thompson_gauss",
        "exp3",
        "kl-ucb+",
        "UCB-E",
        "epsilon-first",
    ] {
        let found = only_diagnostic(&format!("{THESIS}policy {name}"));
        assert!(found["fix"].is_null(), "{found}");
        assert!(
            !found["help"].as_str().unwrap().contains("did you mean"),
            "{found}"
        );
    }
    let named = only_diagnostic(&format!("{THESIS}policy ucb1\nexpect regret(ucb_v) > 0"));
    assert!(named["fix"].is_null(), "{named}");
    for (misspelt, meant) in [("ucb", "ucb1"), ("ubc1", "ucb1"), ("klucb", "kl_ucb")] {
        assert_eq!(
            fixed(&format!("policy {misspelt}")),
            format!("policy {meant}")
        );
    }
}

#[test]
fn the_score_offered_for_another_algorithm_runs_and_learns() {
    for name in [
        "ucb_v",
        "UCBV",
        "UCB-V",
        "UCB1-Tuned",
        "ucb1_tuned",
        "ucb_tuned",
        "moss",
    ] {
        let scenario = format!(
            "budget unlimited\narm a reward bernoulli(0.2)\narm b reward bernoulli(0.8)
policy {name}\nhorizon 2_000\nruns 5\nexpect pulls(index, a) < 200"
        );
        let found = only_diagnostic(&scenario);
        assert!(found["help"].as_str().unwrap().contains("is not built in"));
        piped(&["run"], with_fix(&scenario, &found["fix"])).success();
    }
}

#[test]
fn a_name_is_not_corrected_to_one_that_means_something_else() {
    assert_eq!(
        fixed("arm b cost 1 reward exponential(lambda = 2)"),
        "arm b cost 1 reward exponential(rate = 2)"
    );
    for line in [
        "arm b cost 1 reward beta_binomial(1, 2)",
        "arm b cost 1 reward uniform_int(1, 6)",
        "seed sin(1)",
        "seed √4",
        "seed expm1(0)",
        "let x1 = x2 + 1",
    ] {
        let found = only_diagnostic(&format!("{THESIS}{line}"));
        assert!(found["fix"].is_null(), "{found}");
    }
}

#[test]
fn the_code_in_a_help_line_can_be_copied() {
    // Each scenario has `HERE` where the wrong text stands, and where the help's first code goes.
    for (lines, wrong) in [
        (
            "arm \"gpt-4o\" cost 1 reward constant(0)\nexpect share(HERE) == 0",
            "gpt_4o",
        ),
        ("policy \"my own\" = greedy\nreport trace(HERE)", "other"),
        ("policy ucb1(c = 1)\nreport trace(HERE)", "ucb"),
        ("arm b cost 1 reward HERE", "poisson(1e13)"),
        ("arm b cost 1 reward HERE", "poisson(1e30)"),
        ("arm b cost 1 reward HERE", "1..6"),
        ("arm b cost 1 reward constant(HERE)", "π"),
    ] {
        let scenario = format!("{THESIS}{lines}");
        let help = help_for(&scenario.replace("HERE", wrong));
        let offered = help.split('`').nth(1).unwrap();
        assert!(
            places(&scenario.replace("HERE", offered)).is_empty(),
            "{help}"
        );
    }
}

#[test]
fn a_small_inexact_cost_is_not_rounded_to_nothing() {
    assert_eq!(
        fixed("arm b cost sqrt(2) / 1e8 reward constant(1)"),
        "arm b cost round(sqrt(2) / 1e8, 13) reward constant(1)"
    );
}

#[test]
fn arms_of_one_cost_are_not_told_to_move_the_budget() {
    for budget in [1, 9] {
        let help = help_for(&format!("budget {budget}\narm a cost 5 reward constant(1)"));
        assert!(help.starts_with("every arm costs 5: add one"), "{help}");
    }
}

#[test]
fn a_path_that_windows_forbids_is_refused_everywhere() {
    for path in [
        "nul.csv",
        "a/Con.x.txt",
        "AUX/a.csv",
        "a?*<b>|.csv",
        "x./a.csv",
        "x /a.csv",
        "12:30.csv",
    ] {
        let line = format!("report solution to \"{path}\"");
        assert_eq!(
            places(&format!("{THESIS}{line}")),
            ["6:20 report::bad_path"]
        );
        assert_ne!(fixed(&line), line);
    }
    for (one, other) in [
        ("a.csv", "A.CSV"),
        ("ΟΣ/a.csv", "οσ/a.csv"),
        ("a.md", "A.md/b.md"),
    ] {
        let scenario =
            format!("{THESIS}report solution to \"{one}\"\nreport solution to \"{other}\"");
        assert_eq!(places(&scenario), ["7:20 report::bad_path"]);
    }
}

#[test]
fn new_refuses_a_name_that_windows_forbids_and_offers_another() {
    let folder = Folder::with(&[]);
    for name in ["nul", "COM1.bandit", "aux.v2", "what?"] {
        let refusal = folder.run(&["new", name]).failure(1);
        assert!(refusal.contains("Windows"), "{refusal}");
        let offered = refusal.split_whitespace().last().unwrap();
        folder.run(&["new", offered]).success();
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 4);
}

#[test]
fn a_plot_against_a_setting_is_told_to_sweep_that_setting() {
    for setting in ["horizon", "runs", "seed"] {
        let help = help_for(&format!(
            "{THESIS}policy greedy\nreport plot(regret, against = {setting})"
        ));
        let code: Vec<&str> = help.split('`').skip(1).step_by(2).collect();
        assert_eq!(code[2], format!("{setting} x"));
        let mended = format!(
            "policy greedy\n{}\n{}\nreport plot(regret, {})",
            code[1], code[2], code[3]
        );
        assert!(diagnostics(format!("{THESIS}{mended}")).is_empty());
    }
}
