//! The `fmt` command: its layout, and how it treats files.

use crate::support::{Folder, piped};

const UNTIDY: &str = "

#  heading   \t
TITLE   \"Keep  #this\"
Budget\t5   # coins


ARM a COST 1/2 REWARD Bernoulli( .5 )# cheap
  arm \"名 前\" cost 10 reward normal(- 1,sd=2 ^ 2)  for i IN 1 .. 2 step 1 # dear
let T=[1, # one
# between

2,3
]
Policy  SBP(b=T [2]+1)
expect optimum~=-1 Within 1e3";

const TIDY: &str = "#  heading
title \"Keep  #this\"
budget 5  # coins

arm a       cost 1 / 2 reward bernoulli(.5)                              # cheap
arm \"名 前\" cost 10    reward normal(-1, sd = 2^2) for i in 1..2 step 1  # dear
let T = [1,  # one
    # between
    2, 3
]
policy sbp(b = T[2] + 1)
expect optimum ~= -1 within 1e3
";

fn formatted(text: impl AsRef<[u8]>) -> String {
    piped(&["fmt"], text).success()
}

#[test]
fn a_cap_is_aligned_with_its_cost() {
    let untidy = "BUDGET 5 IN  Total
Feedback AFTER 1+1 Every(2)
arm a cost Uniform(0,2)CAP 1 reward constant(1)
arm bb cost 1 reward constant(1)";
    let tidy = "budget 5 in total
feedback after 1 + 1 every (2)
arm a  cost uniform(0, 2) cap 1 reward constant(1)
arm bb cost 1                   reward constant(1)
";
    assert_eq!(formatted(untidy), tidy);
}

#[test]
fn the_layout_is_canonical_and_stays() {
    assert_eq!(formatted(UNTIDY), TIDY);
    assert_eq!(formatted(TIDY), TIDY);
    assert_eq!(
        formatted(format!("\u{feff}{}", UNTIDY.replace('\n', "\r\n"))),
        TIDY
    );
}

#[test]
fn the_results_do_not_change() {
    let swept = "sweep x in 2..3
policy SPP( b=x # why
)
report plot(regret, against = x)
horizon 50
runs 2
";
    let untidy = format!("{swept}{UNTIDY}");
    assert_eq!(
        piped(&["run"], &untidy).success(),
        piped(&["run"], formatted(&untidy)).success()
    );
}

#[test]
fn only_neighbouring_arms_are_aligned() {
    let text = "arm a reward x\narm bb cost 1 reward y\n\narm cccc cost 100 reward z\n";
    assert_eq!(
        formatted(text),
        text.replace("a reward", "a         reward")
    );
}

#[test]
fn tokens_that_would_fuse_stay_apart() {
    assert_eq!(
        formatted("let x = 0 .. .5 step .25"),
        "let x = 0.. .5 step .25\n"
    );
}

#[test]
fn files_are_rewritten_but_one_with_a_syntax_error_is_left_alone() {
    let broken = "budget  =  5\n";
    let folder = Folder::with(&[("a.bandit", broken), ("b.bandit", UNTIDY)]);
    assert!(
        folder
            .run(&["fmt", "."])
            .failure(1)
            .contains("syntax::punctuation")
    );
    assert_eq!(
        [folder.read("a.bandit"), folder.read("b.bandit")],
        [broken, TIDY]
    );
}

#[test]
fn check_shows_the_changes_and_makes_none() {
    let folder = Folder::with(&[("a.bandit", "budget  5\n"), ("b.bandit", TIDY)]);
    let outcome = folder.run(&["fmt", "--check", "a.bandit"]);
    assert!(
        outcome.status == 1 && outcome.stdout.contains("-budget  5\n+budget 5\n"),
        "{outcome:?}"
    );
    assert_eq!(folder.read("a.bandit"), "budget  5\n");
    assert_eq!(folder.run(&["fmt", "--check", "b.bandit"]).success(), "");
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_permissions() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real.bandit", UNTIDY)]);
    fs::set_permissions(folder.path("real.bandit"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.bandit", folder.path("link.bandit")).unwrap();
    folder.run(&["fmt", "link.bandit"]).success();
    assert!(folder.path("link.bandit").is_symlink());
    assert_eq!(folder.read("real.bandit"), TIDY);
    assert_eq!(
        fs::metadata(folder.path("real.bandit"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o640
    );
}

#[test]
fn an_arm_from_a_log_is_aligned_with_its_neighbours() {
    let text =
        "arm a cost 10 FROM \"a.csv\" ( reward=- total(\"r\"),trials=\"n\" )\narm bb reward x\n";
    let expected = "arm a  cost 10 from \"a.csv\"(reward = -total(\"r\"), trials = \"n\")\narm bb         reward x\n";
    assert_eq!(piped(&["fmt"], text).success(), expected);
}
