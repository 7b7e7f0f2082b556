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
