//! Completion.

use serde_json::json;

use super::client::{DECLARATIONS, Editor, range};

#[test]
fn completion_offers_just_what_fits() {
    let mut editor = Editor::showing("");
    for (typed, offered) in [
        ("# pol|", ""),
        ("title \"a \\\" b|\"", ""),
        ("horizon 10|", ""),
        ("horizon 10 |", ""),
        ("arm |", ""),
        ("arm cost |", "cost reward from"),
        ("arm x cost p |", "cap reward from"),
        ("arm x cost uniform(0, 2) cap 1 |", "reward from"),
        ("budget 5 |", "opening in total"),
        ("budget 5 in |", "total"),
        ("budget 5 in total |", ""),
        ("budget 5 opening 2 |", ""),
        ("budget unlimited |", ""),
        ("feedback |", "after every"),
        ("feedback after 5 |", "every"),
        ("feedback every 5 |", ""),
        ("arm x cost 1 reward constant(1) |", "for"),
        ("arm x cost 1 reward constant(1) for |", ""),
        ("arm x cost 1 reward constant(1) for k |", "in"),
        ("arm x cost 1 reward normal(0, |)", "sd variance"),
        ("arm x cost 1 reward normal(0, sd = 1, |)", ""),
        (
            "arm x cost 1 reward normal(max(1, 2), # (\n\n  |",
            "sd variance",
        ),
        ("arms |", "from"),
        (
            "arms from \"a(,#.csv\"(name = \"n\", |",
            "cost reward cap trials propensity blank",
        ),
        ("arms from \"a.csv\"(cost = |", "mean total"),
        ("arm a cost 1 from \"a.csv\"(blank = |", "skip"),
        ("sweep v |", "in"),
        ("sweep v in 1..5 |", "step"),
        ("policy greedy |", "for"),
        ("report solution |", "to"),
        (
            "report plot(regret, |",
            "against run scale y_scale x_label y_label",
        ),
        ("report plot(regret, against = |", "b"),
        ("report plot(regret, scale = l|)", "linear log"),
        ("REPORT Plot(regret, run = |", "median worst"),
        ("report trace(policy = |", "sbp(b = 2) sbp(b = 4) basic"),
        (
            "expect pulls(sbp(b = 2), arm = |",
            "basic \"gpt-4o\" ad[1] ad[2]",
        ),
        ("expect share(\"gp|\") > 0", "basic \"gpt-4o\" ad[1] ad[2]"),
        ("expect optimum ~= 3 |", "within"),
        ("expect optimum == 3 |", ""),
    ] {
        assert_eq!(
            editor
                .completions(&[DECLARATIONS, typed].concat())
                .join(" "),
            offered,
            "{typed}"
        );
    }
}

#[test]
fn completion_draws_on_the_catalogue_and_the_names_in_force() {
    let mut editor = Editor::showing("");
    for (typed, wanted, unwanted) in [
        ("|", "policy checkpoints", "sqrt"),
        ("pol|", "policy", "p"),
        ("policy sbp(\nrep|", "report", "greedy"),
        ("budget |", "unlimited p b sqrt", "basic"),
        ("let q = 2 * |", "p round", "unlimited"),
        ("arm x cost |", "p lognormal", "i"),
        ("arm x cost 2 * |", "p", "lognormal"),
        ("feedback after |", "p", "every"),
        ("arm x cost 1 reward ber|", "bernoulli normal", "sqrt"),
        (
            "arm x cost 1 reward bernoulli(|) for k in 1..3",
            "k p",
            "mean",
        ),
        ("policy |", "sbp thompson", "bernoulli"),
        ("polcy mine = |", "sbp", "p"),
        ("policy sbp(|", "b schedule", "m"),
        ("policy sbp(schedule = 2 ^ |", "m p", "mean"),
        ("policy index(mean + sqrt(|", "pulls t ln", "m"),
        ("report |", "solution plot", "regret"),
        ("report plot(|", "regret frontier", "p"),
        ("report comparison(regret, |", "overspent", "metric"),
        ("expect |", "error optimum regret p", "within"),
        ("expect optimum > |", "price", "error"),
        ("expect error |", "instance::no_savings", "optimum"),
    ] {
        let offered = editor.completions(&[DECLARATIONS, typed].concat());
        let has = |label: &str| offered.iter().any(|own| own == label);
        assert!(
            wanted.split(' ').all(has) && !has(unwanted),
            "{typed}: {offered:?}"
        );
    }
}

#[test]
fn a_completion_replaces_the_whole_of_what_is_begun() {
    let mut editor = Editor::showing("");
    for (typed, label, replaced, text) in [
        (
            "expect error name::un|",
            "name::unknown",
            range(9, 13, 21),
            "name::unknown",
        ),
        (
            "expect share(\"gp|\")",
            "\"gpt-4o\"",
            range(9, 13, 17),
            "\"gpt-4o\"",
        ),
        (
            "expect share(\"gp|) > 0",
            "\"gpt-4o\"",
            range(9, 13, 16),
            "\"gpt-4o\"",
        ),
        (
            "policy spp(sch|",
            "schedule",
            range(9, 11, 14),
            "schedule = ",
        ),
    ] {
        let items = editor.ask_at_mark("completion", &[DECLARATIONS, typed].concat());
        let item = items
            .as_array()
            .unwrap()
            .iter()
            .find(|item| item["label"] == label)
            .expect(typed);
        assert_eq!(
            item["textEdit"],
            json!({ "range": replaced, "newText": text }),
            "{typed}"
        );
    }
}

#[test]
fn documentation_is_in_markdown_only_for_an_editor_that_prefers_it() {
    let summary = "The money that each period brings, the money `in total`, or `unlimited`.";
    for (kinds, documentation) in [
        (
            json!(["markdown", "plaintext"]),
            json!({ "kind": "markdown", "value": summary }),
        ),
        (json!(["plaintext", "markdown"]), json!(summary)),
        (json!(null), json!(summary)),
    ] {
        let completion = json!({ "completionItem": { "documentationFormat": kinds } });
        let mut editor =
            Editor::with_capabilities(json!({ "textDocument": { "completion": completion } }));
        editor.open("");
        let items = editor.ask_at_mark("completion", "bud|");
        let mut items = items.as_array().unwrap().iter();
        let budget = items.find(|item| item["label"] == "budget").unwrap();
        assert_eq!(budget["documentation"], documentation, "{kinds}");
    }
}
