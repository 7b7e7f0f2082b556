//! The reports that go into a paper: each run's values, tables of policies against cases, and plots.

use serde_json::Value;

use crate::support::{Folder, THESIS, piped, results};

fn rows(json: &Value, report: usize) -> &[Value] {
    json["reports"][report]["rows"].as_array().unwrap()
}

#[test]
fn the_exported_runs_are_those_of_the_means_and_of_the_plots() {
    let metrics = ["regret", "balance", "summed_average_regret"];
    let scenario = format!(
        "{THESIS}sweep n in [200, 300]\nhorizon n\nruns 40\npolicy ucb1\npolicy thompson\n\
         report each_run({})\nreport plot(regret, run = 7)",
        metrics.join(", ")
    );
    let json = results(&scenario, &[]);
    assert_eq!(json, results(&scenario, &["--threads", "1"]));
    assert_eq!(rows(&json, 0).len(), 2 * 2 * 40);
    for (position, runs) in rows(&json, 0).chunks(40).enumerate() {
        let policy = &json["cases"][position / 2]["policies"][position % 2];
        assert_eq!(runs[39]["policy"], policy["name"]);
        assert_eq!(runs[39]["run"], 40);
        if !policy["regret"]["stuck_runs"].is_null() {
            continue;
        }
        for metric in metrics {
            let sum: f64 = runs.iter().map(|run| run[metric].as_f64().unwrap()).sum();
            let mean = policy[metric]["mean"].as_f64().unwrap();
            assert!((sum / 40.0 - mean).abs() < 1e-9, "{metric}");
        }
    }
    let end_of_last_curve = rows(&json, 1).last().unwrap();
    let seventh_run = &rows(&json, 0)[3 * 40 + 6];
    assert_eq!(seventh_run["regret"], end_of_last_curve["regret"]["mean"]);
}

#[test]
fn saved_runs_are_cut_short_only_on_a_page_for_people() {
    let scenario =
        format!("{THESIS}policy ucb1\nhorizon 50\nruns 30\nreport each_run(regret) to \"runs.md\"");
    let folder = Folder::with(&[("s.bandit", &scenario)]);
    let text = folder.run(&["run", "s.bandit"]).success();
    assert!(text.contains("The first 10 of the 30 rows for runs.md."));
    assert_eq!(text.matches("\nucb1 ").count(), 10);
    assert_eq!(folder.read("s.out/runs.md").matches("| ucb1 ").count(), 30);
    let csv = folder.run(&["run", "s.bandit", "--format", "csv"]);
    assert_eq!(csv.success().lines().count(), 31);
}

#[test]
fn the_limit_on_memory_counts_the_exported_runs() {
    let study = format!("{THESIS}policy ucb1(c = i) for i in 1..7\nruns 1e7\n");
    piped(&["check"], format!("{study}report each_run(regret)")).success();
    let two_metrics = format!("{study}report each_run(regret, balance)");
    let error = piped(&["check"], two_metrics).failure(1);
    assert!(error.contains("export fewer metrics"), "{error}");
}

#[test]
fn optimal_pulls_are_those_of_the_arms_of_any_optimum() {
    let priced = |budget, arms: &[(u32, u32)]| {
        let mut text = format!("budget {budget}\n");
        for (position, (cost, mean)) in arms.iter().enumerate() {
            text += &format!("arm a{position} cost {cost} reward normal({mean}, sd = 1)\n");
        }
        text
    };
    for (instance, optimal_arms) in [
        (THESIS.to_string(), vec!["a2", "a3"]),
        // All three lie on one line.
        (priced(2, &[(1, 1), (3, 3), (4, 4)]), vec!["a0", "a1", "a2"]),
        // The cheapest lies on the line too, but no dear arm could spend what it saves.
        (priced(2, &[(1, 1), (2, 2), (4, 0)]), vec!["a1"]),
    ] {
        let scenario = format!("{instance}policy ucb1\nhorizon 100\nruns 5");
        let policy = &results(&scenario, &[])["cases"][0]["policies"][0];
        let pulls = |arm: &&str| policy["pulls"][arm].as_f64().unwrap();
        let expected = optimal_arms.iter().map(pulls).sum::<f64>() / 100.0;
        let share = policy["optimal_pulls"].as_f64().unwrap();
        assert!((share - expected).abs() < 1e-12, "{scenario}");
    }
}

/// Three sizes of one bandit, with a policy that overspends and one that does not learn.
const STUDY: &str = "sweep k in [3, 5, 8]
budget 2
arm a cost i reward bernoulli(sqrt(i / (k + 1))) for i in 1..k
policy oracle
policy spp
policy \"50% & wary\" = ucb1(c = 40)
policy thompson
horizon 400
runs 30
";

/// Runs `scenario`, and gives the folder that it has saved its reports in.
fn saved(scenario: &str) -> Folder {
    let folder = Folder::with(&[("s.bandit", scenario)]);
    folder.run(&["run", "s.bandit", "--out", "."]).success();
    folder
}

#[test]
fn a_table_marks_the_best_policy_that_learns_and_kept_the_budget() {
    for (metric, sign) in [("regret", 1.0), ("average_reward", -1.0)] {
        let json = results(&format!("{STUDY}report table({metric})"), &[]);
        for case in rows(&json, 0).chunks(4) {
            let loss = |row: usize| sign * case[row][metric]["mean"].as_f64().unwrap();
            let best = if loss(2) < loss(3) { 2 } else { 3 };
            for (position, row) in case.iter().enumerate() {
                assert_eq!(row["best"] == "yes", position == best, "{case:?}");
            }
        }
    }
    let scenario = format!("{STUDY}report table(regret)\nreport table(balance)");
    for (format, mark) in [
        ("text", " *"),
        ("markdown", "** "),
        ("html", "<strong>"),
        ("latex", r"\textbf"),
    ] {
        let page = piped(&["run", "--format", format], &scenario).success();
        assert_eq!(page.matches(mark).count(), 3, "{page}");
    }
}

#[test]
fn in_latex_a_table_is_only_a_tabular_with_doubt_as_a_footnote() {
    let table = saved(&format!("{STUDY}report table(regret) to \"t.tex\"")).read("t.tex");
    assert!(table.starts_with(r"\begin{tabular}{@{}lrrr@{}}"), "{table}");
    assert!(table.ends_with("\\end{tabular}\n"));
    assert!(table.contains(r"policy & k = 3 & k = 5 & k = 8 \\"));
    assert!(table.contains("\n50\\% \\& wary & "));
    assert!(table.contains(r"\footnotesize $^\dagger$ rests on a few runs"));
    assert!(!table.contains(r"\sim"));
}

#[test]
fn a_table_of_many_cases_runs_down_the_page_and_has_a_gap_for_a_missing_policy() {
    let scenario = format!(
        "{THESIS}sweep n in 1..13\npolicy p = ucb1(c = i) for i in 1..min(n, 2)\n\
         horizon 20\nruns 1\nreport table(regret)"
    );
    let text = piped(&["run"], scenario).success();
    let lines: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!(lines[3], ["n", "p[1]", "p[2]"]);
    assert_eq!(lines[5][2..], ["*", "–"]);
    assert_eq!(lines[17][0], "13");
}

#[test]
fn a_sweep_has_a_panel_for_each_case_and_one_legend() {
    let plot = "report plot(regret, y_scale = log, x_label = \"t <in $>\", y_label = \"loss\")";
    let folder = saved(&format!(
        "{STUDY}{plot} to \"p.svg\"\n{plot} to \"p.tikz\"\n{plot} to \"p.txt\""
    ));
    for (file, x_label) in [
        ("p.svg", "t &lt;in $&gt;"),
        ("p.tikz", r"t $<$in \$$>$"),
        ("p.txt", "t <in $>"),
    ] {
        let plot = folder.read(file);
        for once in ["k = 3", "k = 5", "k = 8", "thompson"] {
            assert_eq!(plot.matches(once).count(), 1, "{once} in {plot}");
        }
        assert!(plot.contains(x_label) && plot.contains("loss"), "{plot}");
        assert!(plot.contains("Not drawn: "), "{plot}");
    }
    assert_eq!(folder.read("p.tikz").matches("ymode=log").count(), 3);
}

#[test]
fn a_policy_looks_the_same_where_another_is_missing() {
    let folder = saved(&format!(
        "{THESIS}sweep n in [2, 1]\npolicy p = ucb1(c = i) for i in 1..n\npolicy greedy\n\
         horizon 50\nruns 2\nreport plot(regret) to \"a.tikz\"\n\
         report plot(balance, against = n) to \"b.tikz\""
    ));
    for file in ["a.tikz", "b.tikz"] {
        let source = folder.read(file);
        assert!(source.contains(r"\addlegendimage{curve3}\addlegendentry{greedy}"));
    }
    let source = folder.read("a.tikz");
    let (_, second_panel) = source.split_once("title={n = 1}").unwrap();
    assert!(second_panel.contains("[curve3,") && !second_panel.contains("[curve2,"));
}

#[test]
fn a_sweep_says_once_who_won_where() {
    // A greater `c` explores more, which on this instance only loses.
    let scenario = "sweep s in [1, 2, 3, 4]
let cs = [0.5, 50, 50, 5]
budget unlimited
arm a reward constant(i) for i in 1..2
policy swept = ucb1(c = cs[s])
policy fixed = ucb1(c = 5)
horizon 500
runs 100
report comparison";
    let text = piped(&["run"], scenario).success();
    assert_eq!(text.matches("Best").count(), 1, "{text}");
    for sentence in [
        "Best: swept with s = 1 and 4; fixed with s = 2 and 3.",
        "The runs of fixed and swept all tie with s = 4. Each other lead is clear.",
        "The best gives up from ",
    ] {
        assert!(text.contains(sentence), "{text}");
    }
}

#[test]
fn cases_that_share_no_policy_get_a_list_in_place_of_a_grid() {
    let scenario = format!(
        "{THESIS}sweep n in 1..40\npolicy p = ucb1(c = i) for i in [n]\nhorizon 9\nruns 1\n\
         report table(regret)"
    );
    let text = piped(&["run"], scenario).success();
    assert_eq!(text.matches(" p[").count(), 40);
    assert!(text.contains(" best ") && !text.contains('–'), "{text}");
}

#[test]
fn an_idle_period_is_no_pull() {
    // Both arms are in the optimum, and a dear bill leaves too little for the next pull.
    let scenario = "budget 0.1
arm a cost bernoulli(0.05) reward constant(1)
arm b cost bernoulli(0.9) reward constant(9)
policy ucb1
horizon 200
runs 3";
    let policy = &results(scenario, &[])["cases"][0]["policies"][0];
    assert!(policy["idle"].as_f64().unwrap() > 0.0);
    assert_eq!(policy["optimal_pulls"], 1.0);
}
