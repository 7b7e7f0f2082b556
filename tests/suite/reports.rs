//! Reports, their formats, and the files that they may and may not write.

use crate::support::{Folder, THESIS, piped, results};

const LOG: &str = "model,usd,score\nsmall,1,0.5\nsmall,2,0.25\nlarge,8,1\nlarge,9,0.75\n";
const FROM_LOG: &str =
    "budget 4\narms from \"log.csv\"(name = \"model\", cost = mean(\"usd\"), reward = \"score\")\n";

const EVERY_REPORT: [&str; 11] = [
    "solution",
    "comparison",
    "comparison(balance, lowest_balance, summed_average_regret)",
    "allocation",
    "blocks",
    "growth(found_optimum)",
    "trace(sbp, periods = 9)",
    "plot(regret, scale = log)",
    "plot(average_cost, run = worst)",
    "plot(frontier, scale = log)",
    "plot(priced_regret, against = b)",
];

fn study(sweep: &str, saved: impl Fn(usize) -> String) -> String {
    let reports = EVERY_REPORT
        .iter()
        .enumerate()
        .map(|(place, report)| format!("report {report}{}\n", saved(place)));
    let arms = THESIS.replace("budget 5", "budget b");
    format!(
        "sweep b in {sweep}\n{arms}policy sbp\npolicy spp\nhorizon 300\nruns 8\n{}",
        reports.collect::<String>()
    )
}

#[test]
fn every_report_prints_in_every_format() {
    for sweep in ["[5]", "[4, 5, 12]"] {
        let printed = |format| {
            piped(
                &["run", "--format", format],
                study(sweep, |_| String::new()),
            )
            .success()
        };
        let text = printed("text");
        assert!(
            text.lines().all(|line| line.chars().count() <= 100),
            "{text}"
        );
        assert_eq!(printed("html").matches("<svg").count(), 4);
        assert_eq!(
            printed("markdown")
                .lines()
                .filter(|line| line.starts_with('#'))
                .count(),
            EVERY_REPORT.len()
        );
        assert!(printed("latex").matches("\\toprule").count() >= EVERY_REPORT.len());
        let csv = printed("csv");
        let mut table = csv::Reader::from_reader(csv.as_bytes());
        assert_eq!(
            table.headers().unwrap().iter().take(2).collect::<Vec<_>>(),
            ["report", "b"]
        );
        assert!(table.records().all(|row| row.is_ok()) && !csv.contains("NaN"));
    }
}

#[test]
fn a_saved_report_takes_its_format_from_its_extension() {
    let names = [
        "a.csv",
        "b.json",
        "c.md",
        "d.tex",
        "e.txt",
        "f.html",
        "deep/g.csv",
        "h.svg",
        "i.csv",
        "j.SVG",
        "k.json",
    ];
    let folder = Folder::with(&[(
        "s.bandit",
        &study("[5]", |place| format!(" to \"{}\"", names[place])),
    )]);
    folder.run(&["run", "s.bandit"]).success();
    let marks = [
        "b,arm,cost",
        "\"rows\"",
        "| ",
        "\\midrule",
        "───",
        "<!DOCTYPE html>",
        "b,period,arm,reason,reward,cost,balance",
        "<svg",
        "b,policy,run,period",
        "<svg",
        "\"rows\"",
    ];
    for (name, mark) in names.iter().zip(marks) {
        assert!(
            folder.read(&format!("s.out/{name}")).contains(mark),
            "{name}"
        );
    }
}

#[test]
fn an_overspender_is_marked_and_never_wins() {
    let text = format!(
        "{THESIS}policy spp\npolicy sbp\nruns 100\nreport comparison(regret)\nreport plot(regret)"
    );
    let printed = piped(&["run"], &text).success();
    let case = &results(&text, &[])["cases"][0];
    assert!(
        case["policies"][0]["regret"]["mean"].as_f64()
            < case["policies"][1]["regret"]["mean"].as_f64()
    );
    assert_eq!(case["best"]["name"], "sbp");
    for words in [
        "spp !",
        "priced regret",
        "Best within the budget: sbp",
        "spp (overspends)",
    ] {
        assert!(printed.contains(words), "{words} is not in {printed}");
    }
}

#[test]
fn the_worst_run_that_is_drawn_is_the_worst_run_that_was_counted() {
    let json = results(
        &format!("{THESIS}policy thompson\nhorizon 900\nruns 19\nreport plot(regret, run = worst)"),
        &[],
    );
    let last = json["reports"][0]["rows"]
        .as_array()
        .unwrap()
        .last()
        .unwrap();
    // Of 19 runs, the 95th percentile is the worst.
    assert_eq!(
        last["regret"]["mean"],
        json["cases"][0]["policies"][0]["regret"]["p95"]
    );
}

#[test]
fn users_text_stays_text() {
    let text = "title \"<script>\u{1b}[2J\"\nbudget 2\narm \"=1+1\" cost 1 reward constant(1)\narm \"a|b 50% & $_\" cost 3 reward constant(2)\n";
    let text = format!(
        "{text}policy \"<b>\u{9b}\" = greedy\nreport solution\nreport plot(frontier)\nreport comparison\nruns 1"
    );
    for (format, banned) in [
        ("text", "\u{1b}"),
        ("json", "\u{9b}"),
        ("html", "<script>"),
        ("csv", ",=1+1"),
        ("markdown", "| a|b"),
        ("latex", "50% "),
    ] {
        let printed = piped(&["run", "--format", format], &text).success();
        assert!(
            printed.contains("1+1") || printed.contains("1\\+1"),
            "{printed}"
        );
        assert!(
            !printed.contains(banned) && !printed.contains(['\u{1b}', '\u{9b}']),
            "{printed}"
        );
    }
}

#[test]
fn a_report_cannot_replace_what_the_scenario_reads() {
    let folder = Folder::with(&[
        (
            "s.bandit",
            &format!("{FROM_LOG}report solution to \"log.csv\""),
        ),
        ("log.csv", LOG),
    ]);
    assert!(
        folder
            .run(&["run", "s.bandit", "--out", "."])
            .failure(1)
            .contains("a file that the scenario reads")
    );
    assert_eq!(folder.read("log.csv"), LOG);
}

#[cfg(unix)]
#[test]
fn a_report_cannot_leave_its_folder_through_a_link() {
    for (link, target) in [
        ("s.out", "elsewhere"),
        ("s.out/sub", "elsewhere"),
        ("s.out/sub/x.csv", "elsewhere/x.csv"),
    ] {
        let folder = Folder::with(&[
            (
                "s.bandit",
                &format!("{THESIS}report solution to \"sub/x.csv\""),
            ),
            ("elsewhere/x.csv", "mine"),
        ]);
        std::fs::create_dir_all(folder.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(folder.path(target), folder.path(link)).unwrap();
        assert!(
            folder
                .run(&["run", "s.bandit"])
                .failure(1)
                .contains("is a link")
        );
        assert_eq!(folder.read("elsewhere/x.csv"), "mine");
        assert!(!folder.path("elsewhere/sub").exists());
    }
}

#[test]
fn output_paths_are_tried_before_the_simulation() {
    // The formula would fail in its first period.
    let scenario = format!("{THESIS}policy index(sqrt(-t))\nreport comparison to \"x.csv\"");
    let error = Folder::with(&[("s.bandit", &scenario), ("s.out", "a file")])
        .run(&["run", "s.bandit"])
        .failure(1);
    assert!(
        error.contains("report::bad_path") && !error.contains("bad_score"),
        "{error}"
    );
}

#[test]
fn a_log_gives_arms_at_mean_costs_and_says_so() {
    let saved_by_a_spreadsheet = "\u{feff}Usage export;;\r\n;;\r\n Model ;USD;Score\r\nsmall;1;0,5\r\nsmall;2;0,25\r\n\"large\";8;1\r\nlarge;9;0,75\r\n";
    let [clean, messy] = [LOG, saved_by_a_spreadsheet].map(|log| {
        Folder::with(&[("in/s.bandit", FROM_LOG), ("in/log.csv", log)])
            .run(&["solve", "in/s.bandit"])
            .success()
    });
    assert_eq!(clean, messy);
    // Means of 0.375 and 0.875 at costs of 1.5 and 8.5 give 31/56.
    assert!(
        clean.contains("z* = 0.553571") && clean.contains("not bill by bill"),
        "{clean}"
    );
}

#[test]
fn a_few_runs_name_no_clear_winner() {
    let best = |runs| {
        results(
            &format!("{THESIS}policy thrifty\npolicy sbp(b = 1.2)\nruns {runs}"),
            &[],
        )["cases"][0]["best"]
            .clone()
    };
    assert_eq!(
        (&best(99)["clear"], &best(100)["clear"]),
        (&false.into(), &true.into())
    );
}

#[test]
fn an_asymptote_far_above_the_curves_is_not_drawn() {
    let plot = |p| {
        piped(
            &["run"],
            format!(
                "budget unlimited\narm a reward bernoulli(p) for p in [0.5, {p}]\npolicy ucb1\nhorizon 500\nruns 20\nreport plot(regret)"
            ),
        )
    };
    assert_eq!(
        [0.501, 0.9].map(|p| plot(p).success().contains("asymptote")),
        [false, true]
    );
}

/// Ten runs are too few to trust any interval.
fn doubted(reports: &str) -> String {
    format!("{THESIS}policy sbp\npolicy thompson\nhorizon 300\nruns 10\n{reports}")
}

#[test]
fn doubt_reaches_every_table_in_every_format() {
    for report in ["comparison", "growth(regret)", "blocks"] {
        let scenario = doubted(&format!("report {report}"));
        let printed = |format| piped(&["run", "--format", format], &scenario).success();
        for format in ["text", "markdown", "html"] {
            let page = printed(format);
            assert!(page.contains(" ~ ") && !page.contains("± gives"), "{page}");
            assert!(
                page.contains("~ gives a 95% interval that rests on a few runs"),
                "{page}"
            );
        }

        let latex = printed("latex");
        assert!(
            latex.matches(r"\dagger").count() > 2 && !latex.contains(r"\sim"),
            "{latex}"
        );
        assert!(
            latex.contains(r"\noindent $^\dagger$ rests on a few runs"),
            "{latex}"
        );

        let csv = printed("csv");
        let mut table = csv::Reader::from_reader(csv.as_bytes());
        let header = table.headers().unwrap().clone();
        let row = table.records().last().unwrap().unwrap();
        for (column, name) in header.iter().enumerate() {
            if let Some(stem) = name.strip_suffix("_se") {
                assert_eq!(header[column + 1], format!("{stem}_shaky"));
                // Runs that all agree leave nothing to doubt.
                assert_eq!(&row[column + 1] == "yes", &row[column] != "0", "{csv}");
            }
        }
        assert!(csv.contains("_shaky,"), "{csv}");

        let json = printed("json");
        assert_eq!(
            json.matches("\"se\":").count(),
            json.matches("\"shaky\":").count()
        );
    }
}

#[test]
fn a_curve_ends_in_the_very_estimate_of_the_comparison() {
    let scenario = doubted("report growth(regret)");
    for (runs, is_shaky) in [("10", true), ("400", false)] {
        let json = results(&scenario, &["--runs", runs]);
        let at_horizon = &json["cases"][0]["policies"][0]["regret"];
        let rows = json["reports"][0]["rows"].as_array().unwrap();
        let last = rows.iter().rfind(|row| row["policy"] == "sbp").unwrap();
        assert_eq!(at_horizon["shaky"], is_shaky);
        for key in ["mean", "se", "shaky"] {
            assert_eq!(last["regret"][key], at_horizon[key]);
        }
    }
}

#[test]
fn a_doubted_mean_is_marked_where_its_interval_is_not_shown() {
    let text = piped(&["run"], doubted("report comparison")).success();
    let row = text.lines().find(|line| line.starts_with("sbp")).unwrap();
    assert!(row.contains(" ~2."), "{row}");
    assert!(
        text.contains("gives up ~") && text.contains("~ before a number"),
        "{text}"
    );
}

#[test]
fn shares_pulls_and_percentiles_carry_their_doubt() {
    for (report, key) in [
        ("comparison", "found_optimum"),
        ("comparison", "regret_p95"),
        ("growth(found_optimum)", "found_optimum"),
        ("blocks", "optimal_block_share"),
        ("allocation", "share"),
        ("allocation", "pulls"),
    ] {
        let scenario = format!(
            "{THESIS}policy greedy\nhorizon 200\ncheckpoints [200]\nreport {report} to \"r.json\""
        );
        let folder = Folder::with(&[("s.bandit", &scenario)]);
        for (runs, is_shaky) in [("30", true), ("2000", false)] {
            let printed = |format| {
                folder
                    .run(&["run", "s.bandit", "--runs", runs, "--format", format])
                    .success()
            };
            let text = printed("text");
            let has_marked_share = text
                .split_whitespace()
                .any(|word| word.starts_with('~') && word.ends_with('%'));
            assert_eq!(has_marked_share, is_shaky, "{text}");
            assert_eq!(text.contains("~ before a number"), is_shaky, "{text}");
            assert!(printed("csv").contains(&format!("{key},{key}_shaky")));
            let json: serde_json::Value =
                serde_json::from_str(&folder.read("s.out/r.json")).unwrap();
            let row = &json["rows"][0];
            assert!(row[key].is_number(), "{row}");
            assert_eq!(row[format!("{key}_shaky")], is_shaky, "{row}");
        }
    }
}

#[test]
fn a_failed_expectation_tells_of_doubt() {
    for side in ["regret(sbp)", "1 + pulls(sbp, a2)"] {
        for (runs, is_shaky) in [("10", true), ("400", false)] {
            let scenario = doubted(&format!("expect {side} < 0"));
            let error = piped(&["run", "--runs", runs], scenario).failure(1);
            assert_eq!(
                error.contains("which rests on a few runs"),
                is_shaky,
                "{error}"
            );
        }
    }
}

#[test]
fn an_average_reward_that_misses_a_rare_prize_is_doubted() {
    let scenario = |reward| {
        format!(
            "budget unlimited\narm a reward {reward}\npolicy oracle\nhorizon 100\nruns 200\nreport comparison\nreport growth(average_reward)"
        )
    };
    for (reward, mean, is_shaky) in [
        ("discrete([1, 1e9], [1 - 1e-8, 1e-8])", 11.0, true),
        (
            "discrete([0, 2, -1e9], [0.5, 0.5 - 1e-8, 1e-8])",
            -9.0,
            true,
        ),
        ("normal(1, sd = 1)", 1.0, false),
        ("constant(0.1)", 0.1, false),
    ] {
        let json = results(&scenario(reward), &[]);
        let at_horizon = &json["cases"][0]["policies"][0]["average_reward"];
        let on_curve = &json["reports"][0]["rows"][20]["average_reward"];
        for average in [at_horizon, on_curve] {
            assert_eq!(average["shaky"], is_shaky, "{reward}");
            let gap = (average["mean"].as_f64().unwrap() - mean).abs();
            assert!(
                gap <= 3.0 * average["se"].as_f64().unwrap() + 1e-12,
                "{reward}"
            );
        }
        let text = piped(&["run"], scenario(reward)).success();
        assert_eq!(text.contains("~ before a number"), is_shaky, "{text}");
    }
}

#[test]
fn a_doubted_line_looks_different_and_says_so() {
    let folder = Folder::with(&[("s.bandit", &doubted("report plot(regret) to \"p.svg\""))]);
    let text = folder.run(&["run", "s.bandit"]).success();
    assert!(
        text.contains("*~*~") && text.contains("~ marks where a line"),
        "{text}"
    );
    let svg = folder.read("s.out/p.svg");
    assert!(
        svg.contains("A hollow mark") && svg.contains("fill=\"#ffffff\""),
        "{svg}"
    );

    // A single run has no interval to doubt.
    let text = folder.run(&["run", "s.bandit", "--runs", "1"]).success();
    assert!(
        !text.contains('~') && !folder.read("s.out/p.svg").contains("hollow"),
        "{text}"
    );
}

#[test]
fn a_curve_of_a_policy_that_knows_the_horizon_says_so() {
    for (policy, knows) in [
        ("thrifty", true),
        ("index(mean + sqrt(ln(horizon) / pulls))", true),
        ("index(mean + sqrt(ln(t) / pulls))", false),
        ("kl_ucb", false),
    ] {
        let reports = "report growth(regret) to \"g.json\"\nreport plot(regret) to \"p.svg\"";
        let scenario = format!("{THESIS}policy p = {policy}\nhorizon 200\nruns 2\n{reports}");
        let folder = Folder::with(&[("s.bandit", &scenario)]);
        let text = folder.run(&["run", "s.bandit"]).success();
        let note = "p knows the horizon";
        assert_eq!(
            text.matches(note).count(),
            if knows { 2 } else { 0 },
            "{policy}"
        );
        assert_eq!(folder.read("s.out/p.svg").contains(note), knows);
        assert_eq!(
            folder.read("s.out/g.json").contains("\"for_horizon\": 200"),
            knows
        );
    }
}

#[test]
fn a_saved_report_carries_the_title_only_as_a_web_page() {
    let reports = "report solution to \"a.html\"\nreport solution to \"a.tex\"";
    let folder = Folder::with(&[("s.bandit", &format!("title \"Trial\"\n{THESIS}{reports}"))]);
    folder.run(&["run", "s.bandit"]).success();
    assert!(folder.read("s.out/a.html").contains("<h1>Trial</h1>"));
    assert!(!folder.read("s.out/a.tex").contains("Trial"));
}

/// Each row repeats the long name, so a table that was held in memory would pass the cap.
#[cfg(target_os = "linux")]
#[test]
fn long_tables_are_written_without_being_held() {
    let name = "x".repeat(4_000);
    let reports: String = ["csv", "json", "md", "html"]
        .map(|extension| format!("report growth(regret) to \"g.{extension}\"\n"))
        .concat();
    let scenario = format!(
        "{THESIS}policy {name} = greedy\nhorizon 9_000\ncheckpoints 1..9_000\nruns 1\n{reports}"
    );
    let folder = Folder::with(&[("s.bandit", &scenario)]);
    let mut capped = std::process::Command::new("sh");
    capped.current_dir(folder.path("")).args([
        "-c",
        "ulimit -d 32768 && exec \"$0\" run s.bandit --threads 1 --format json > /dev/null",
        env!("CARGO_BIN_EXE_banditsim"),
    ]);
    let output = capped.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(folder.read("s.out/g.csv").lines().count(), 9_001);
}

#[test]
fn results_too_large_for_memory_are_refused_by_the_check() {
    let long_curves =
        "policy sbp\npolicy spp\nhorizon 1e6\ncheckpoints 1..1e6\nreport growth(regret)\n";
    piped(&["check"], format!("{THESIS}{long_curves}")).success();
    let three_curves =
        long_curves.replace("policy spp\n", "") + "report plot(balance)\nreport plot(average_cost)";
    let many_pulls = "arm b cost 6 reward constant(1) for i in 1..90_000\npolicy ucb1(c = i) for i in 1..1_000\nsweep s in 1..2\nseed s";
    for (lines, help) in [
        (three_curves, "fewer checkpoints"),
        (many_pulls.into(), "fewer cases"),
    ] {
        let error = piped(&["check"], format!("{THESIS}{lines}")).failure(1);
        assert!(
            error.contains("limit::exceeded")
                && error.contains("GiB of memory")
                && error.contains(help),
            "{error}"
        );
    }
}

/// With constant rewards, a run that leaps makes the same pulls as one that does not.
#[test]
fn a_trace_ends_at_the_period_asked_for() {
    let arms = "budget 5\narm a cost 3 reward constant(1)\narm b cost 8 reward constant(3)\n";
    for policy in ["oracle", "greedy", "sbp", "kl_ucb", "thrifty"] {
        for periods in [41, 1_234, 1_238] {
            let scenario =
                format!("{arms}policy {policy}\nruns 1\nreport trace({policy}, {periods})");
            let ending = |options: &[&str]| {
                let json = results(&scenario, options);
                let rows = json["reports"][0]["rows"].as_array().unwrap();
                let pulls: u64 = rows.iter().map(|row| row["pulls"].as_u64().unwrap()).sum();
                let last = rows.last().unwrap();
                assert_eq!((pulls, &last["last_period"]), (periods, &periods.into()));
                last["balance"].clone()
            };
            assert_eq!(ending(&[]), ending(&["--stepwise"]), "{scenario}");
        }
    }
}

#[test]
fn a_trace_is_split_only_at_checkpoints_that_were_asked_for() {
    let trace = |lines| {
        piped(
            &["run"],
            format!("{THESIS}policy oracle\nruns 1\nreport trace(oracle, 1_234)\n{lines}"),
        )
        .success()
    };
    let text = trace("");
    assert!(
        text.contains(" 4 to 1,200 ")
            && text.contains("1,201 to 1,234")
            && text.contains("The last row is the start"),
        "{text}"
    );
    assert!(trace("checkpoints [100]").contains("101 to 1,200"));
}

#[test]
fn a_trace_follows_the_worst_run_as_a_plot_does() {
    let reports = "report plot(regret, run = worst)\nreport trace(greedy, run = worst)";
    let json = results(&format!("{THESIS}policy greedy\nruns 30\n{reports}"), &[]);
    let run = &json["reports"][0]["rows"][0]["run"];
    assert_eq!(
        json["reports"][1]["facts"][0],
        format!("Run {run} of greedy.")
    );
}

#[test]
fn a_read_only_report_is_told_of_its_permissions() {
    let scenario = format!("{THESIS}report solution to \"x.csv\"");
    let folder = Folder::with(&[("s.bandit", &scenario), ("s.out/x.csv", "mine")]);
    let path = folder.path("s.out/x.csv");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    let error = folder.run(&["run", "s.bandit"]).failure(1);
    assert!(error.contains("change the permissions"), "{error}");
}

#[test]
fn an_output_folder_that_windows_forbids_is_refused() {
    let folder = Folder::with(&[("s.bandit", &format!("{THESIS}report solution to \"x.csv\""))]);
    for out in ["nul", "nul/deep", "new/a?/"] {
        let error = folder.run(&["run", "s.bandit", "--out", out]).failure(2);
        assert!(error.contains("Windows"), "{error}");
    }
    folder
        .run(&["run", "s.bandit", "--out", "./new/../null"])
        .success();
}
