//! How the commands treat their arguments, the terminal and the files that they write.

use std::fs;

use crate::support::{Folder, THESIS, banditsim, finish, piped, repository};

#[test]
fn new_writes_a_scenario_that_runs_and_never_overwrites() {
    let folder = Folder::with(&[("mine.bandit", "mine")]);
    folder.run(&["new", "demo"]).success();
    assert!(
        folder
            .run(&["run", "demo.bandit", "--runs", "5"])
            .success()
            .contains("thrifty")
    );
    assert!(
        folder
            .run(&["new", "mine"])
            .failure(1)
            .contains("exists already")
    );
    assert_eq!(folder.read("mine.bandit"), "mine");
}

#[test]
fn a_missing_file_is_named() {
    let folder = Folder::with(&[("demo.bandit", THESIS)]);
    assert_eq!(
        folder.run(&["run", "demo"]).failure(1),
        "error: there is no file demo; did you mean demo.bandit?\n"
    );
    assert!(
        folder
            .run(&["solve", "."])
            .failure(1)
            .contains("is a folder")
    );
}

#[test]
fn wrong_usage_has_its_own_status() {
    for options in [
        ["--runs", "0"],
        ["--horizon", "1e13"],
        ["--threads", "many"],
        ["--set", "nothing=1"],
        ["--format", "pdf"],
    ] {
        assert!(
            piped(&[&["run"], &options[..]].concat(), THESIS)
                .failure(2)
                .contains(options[0])
        );
    }
}

#[test]
fn a_closed_pipe_is_no_fault() {
    let folder = Folder::with(&[(
        "s.bandit",
        &format!("{THESIS}policy sbp\nruns 1\nreport trace(sbp, periods = 5000)"),
    )]);
    let mut child = banditsim(&folder.path(""), &["run", "s.bandit"])
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let has_colour = |variables: &[(&str, &str)]| {
        let mut command = banditsim(repository(), &["check", "-"]);
        command
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied());
        finish(command, b"budgt 5").failure(1).contains('\u{1b}')
    };
    assert!(!has_colour(&[]) && has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn every_command_s_help_has_an_example() {
    let folder = Folder::with(&[]);
    for command in [
        "run",
        "solve",
        "check",
        "test",
        "fmt",
        "explain",
        "new",
        "lsp",
        "completions",
    ] {
        assert!(
            folder
                .run(&[command, "--help"])
                .success()
                .contains("\nExample"),
            "{command}"
        );
    }
    assert!(
        folder
            .run(&["completions", "bash"])
            .success()
            .contains("--stepwise")
    );
}

/// A scenario that `fmt` would change, and that saves a report.
const UNTIDY: &str = "budget   unlimited\narm a reward constant(1)\nreport solution to \"x.csv\"\n";

/// Each command that replaces a file, with that file.
const WRITERS: [(&[&str], &str); 3] = [
    (&["fmt", "s.bandit"], "s.bandit"),
    (&["test", "--bless", "s.bandit"], "s.golden"),
    (&["run", "s.bandit"], "s.out/x.csv"),
];

#[test]
fn a_read_only_file_is_not_replaced() {
    for (command, name) in WRITERS {
        let folder = Folder::with(&[("s.bandit", UNTIDY), (name, UNTIDY)]);
        let mut permissions = fs::metadata(folder.path(name)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(folder.path(name), permissions).unwrap();

        let outcome = folder.run(command);
        assert_eq!(outcome.status, 1);
        assert!((outcome.stdout + &outcome.stderr).contains("it is read-only"));
        assert_eq!(folder.read(name), UNTIDY);
    }
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    for (command, name) in WRITERS {
        let folder = Folder::with(&[("s.bandit", UNTIDY), (name, UNTIDY)]);
        let link = folder.path(name);
        let target = link.with_file_name("target");
        fs::rename(&link, &target).unwrap();
        symlink("target", &link).unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o660)).unwrap();

        folder.run(command).success();
        assert!(link.is_symlink(), "{name}");
        assert_ne!(fs::read_to_string(&target).unwrap(), UNTIDY);
        let mode = fs::metadata(&target).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o660, "{name}");
    }
}

#[test]
fn a_new_file_has_the_permissions_of_any_other() {
    let folder = Folder::with(&[("s.bandit", UNTIDY)]);
    folder.run(&["new", "demo"]).success();
    folder.run(&["test", "--bless", "s.bandit"]).success();
    folder.run(&["run", "s.bandit"]).success();
    let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    for name in ["demo.bandit", "s.golden", "s.out/x.csv"] {
        assert_eq!(permissions(name), permissions("s.bandit"), "{name}");
    }
}

#[test]
fn only_a_bandit_file_has_an_output_folder_of_its_own() {
    let folder = Folder::with(&[("exp.v1", UNTIDY)]);
    assert!(folder.run(&["run", "exp.v1"]).failure(1).contains("--out"));
    assert!(!folder.path("exp.out").exists());
    folder.run(&["run", "exp.v1", "--out", "v1"]).success();
    assert!(folder.path("v1/x.csv").exists());
}

#[test]
fn several_scenarios_are_all_checked_and_then_all_run() {
    let scenario = |condition: &str| {
        format!(
            "let x = 1\nbudget unlimited\narm a reward constant(x)\n\
             report solution to \"z.csv\"\nexpect {condition}\n"
        )
    };
    let folder = Folder::with(&[
        ("fails.bandit", &scenario("optimum == 1")),
        ("holds.bandit", &scenario("optimum == 7")),
        ("wrong.bandit", &scenario("optimum ==")),
    ]);
    folder
        .run(&["run", "holds.bandit", "wrong.bandit"])
        .failure(1);
    assert!(!folder.path("holds.out/z.csv").exists());

    let both = folder.run(&["run", "fails.bandit", "holds.bandit", "--set", "x=7"]);
    assert_eq!(both.status, 1);
    assert!(both.stderr.contains("[fails.bandit:") && !both.stderr.contains("[holds.bandit:"));
    assert!(both.stdout.contains("\n==> holds.bandit <==\n"));
    assert_eq!(
        folder.read("fails.out/z.csv"),
        folder.read("holds.out/z.csv")
    );

    folder
        .run(&["run", "fails.bandit", "holds.bandit", "--out", "shared"])
        .failure(2);
}
