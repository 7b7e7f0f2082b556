//! `report budgets`, and what the frontier and the footnotes say.

use serde_json::Value;

use crate::support::{Folder, THESIS, diagnostics, piped, results};

/// The budget and z* of each row of `report budgets` that is this kind of point.
fn points(scenario: &str, kind: &str) -> Vec<(f64, f64)> {
    let json = results(&format!("{scenario}report budgets\n"), &[]);
    let rows = json["reports"][0]["rows"].as_array().unwrap();
    let number = |value: &Value| (value.as_f64().unwrap() * 1e9).round() / 1e9;
    rows.iter()
        .filter(|row| row["point"].as_str().unwrap().starts_with(kind))
        .map(|row| (number(&row["budget"]), number(&row["optimum"])))
        .collect()
}

#[test]
fn budgets_lists_the_bends_and_the_least_budgets() {
    assert_eq!(points(THESIS, "bend"), [(3.0, 1.5), (4.0, 2.5), (8.0, 4.5)]);
    let least = [(7.1, 4.05), (7.55, 4.275), (7.91, 4.455), (7.991, 4.4955)];
    assert_eq!(points(THESIS, "least"), least);

    let unlimited = THESIS.replace("budget 5", "budget unlimited");
    assert_eq!(points(&unlimited, "least"), least);
    let swept = THESIS.replace("budget 5", "sweep b in [4, 5, 6]\nbudget b");
    assert_eq!(points(&swept, "least"), least);
}

#[test]
fn a_target_that_the_cheapest_arm_reaches_needs_only_its_cost() {
    let scenario = "budget 2
arm a cost 1 reward constant(0.96)
arm b cost 5 reward constant(1)
";
    let least = [(1.0, 0.96), (1.0, 0.96), (4.0, 0.99), (4.9, 0.999)];
    assert_eq!(points(scenario, "least"), least);
}

#[test]
fn negative_rewards_are_measured_from_the_lowest_budget() {
    let scenario = "budget 2
arm slow cost 1 reward constant(-900)
arm fast cost 3 reward constant(-100)
";
    assert_eq!(points(scenario, "least")[0], (2.8, -180.0));
}

#[test]
fn a_budget_that_people_copy_is_enough() {
    let scenario = "budget 2
arm a cost 1 reward constant(0.25)
arm b cost 2.5 reward constant(1.15)
report budgets
";
    // The exact budget is 2.308333…
    let text = piped(&["run"], scenario).success();
    assert!(text.contains("2.30834"), "{text}");
}

#[test]
fn budgets_needs_costs() {
    let found = diagnostics("budget unlimited\narm a reward constant(1)\nreport budgets\n");
    assert_eq!(found[0]["code"], "report::nothing_to_show");
}

#[test]
fn the_text_frontier_names_the_optimal_arms_in_a_crowd() {
    let scenario = "budget 20.5
arm crowd cost i / 10 reward constant(sqrt(i) - 0.3) for i in 1..400
arm cheap cost 20 reward constant(sqrt(200))
arm dear cost 21 reward constant(sqrt(210))
report plot(frontier)
";
    let text = piped(&["run"], scenario).success();
    assert!(text.contains("optimal: cheap and dear"), "{text}");
}

#[test]
fn the_footnote_on_costs_stands_once_and_names_only_arms_that_vary() {
    let scenario = "arms from \"log.csv\"(name = \"m\", cost = mean(\"c\"), reward = \"r\")
budget 3
policy thrifty
runs 2
horizon 50
report solution
report comparison to \"saved.txt\"
";
    let log = "m,c,r\nflat,1,0\nflat,1,1\nwavy,4,1\nwavy,6,1\n";
    let folder = Folder::with(&[("s.bandit", scenario), ("log.csv", log)]);
    let text = folder.run(&["run", "s.bandit"]).success();
    assert_eq!(text.matches("from 4 to 6").count(), 1, "{text}");
    assert!(!text.contains("from 1 to 1"), "{text}");
    assert!(folder.read("s.out/saved.txt").contains("from 4 to 6"));
}

#[test]
fn budgets_prints_in_every_format() {
    for format in ["text", "csv", "markdown", "latex", "html"] {
        let scenario = format!("{THESIS}report budgets\n");
        let printed = piped(&["run", "--format", format], scenario).success();
        assert!(printed.contains("least for 99.9"), "{printed}");
    }
}

#[test]
fn a_total_buys_idle_periods_on_the_way_to_its_best_arm() {
    let scenario = "budget 200 in total
horizon 100
arm poor cost 1 reward constant(0.1)
arm good cost 4 reward constant(0.8)
";
    assert_eq!(points(scenario, "bend"), [(100.0, 0.2), (400.0, 0.8)]);
    assert_eq!(points(scenario, "least")[0], (360.0, 0.72));

    let until_gone = scenario.replace("horizon 100", "report budgets");
    assert_eq!(
        diagnostics(until_gone)[0]["code"],
        "report::nothing_to_show"
    );
}

#[test]
fn each_listed_budget_gives_the_listed_optimum() {
    // `idle` is worth having here, but is an arm only while the income is below the cap of 2.
    let arms = "horizon 100
arm poor cost uniform(0, 2) reward constant(0.1)
arm good cost uniform(0, 8) reward constant(0.8)
arm best cost uniform(0, 20) reward constant(0.9)
";
    for opening in ["", " opening 50"] {
        let listed = points(&format!("budget 3{opening}\n{arms}"), "");
        assert_eq!(listed.len(), 8, "{listed:?}");
        for (budget, optimum) in listed {
            let json = results(&format!("budget {budget}{opening}\n{arms}"), &[]);
            let solved = json["cases"][0]["solution"]["optimum"].as_f64().unwrap();
            assert!((solved - optimum).abs() < 1e-8, "{budget}: {solved}");
        }
    }
}

#[test]
fn a_sweep_in_which_idle_comes_and_goes_has_one_frontier() {
    let scenario = "sweep b in [1.5, 3]
budget b
arm poor cost uniform(0, 2) reward constant(0.1)
arm good cost uniform(0, 8) reward constant(0.8)
report plot(frontier)
";
    let text = piped(&["run"], scenario).success();
    assert_eq!(text.matches("mean reward").count(), 1, "{text}");
    assert!(text.contains("where periods can be idle"), "{text}");
}
