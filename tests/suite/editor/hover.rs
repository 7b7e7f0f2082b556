//! Hover.

use serde_json::{Value, json};

use super::client::{DECLARATIONS, Editor, assert_says};
use crate::support::THESIS;

#[test]
fn hover_gives_signatures_and_declarations() {
    let mut editor = Editor::showing("");
    for (typed, said) in [
        ("arm x cost 1 reward Bino|mial(", "binomial(n, p)"),
        (
            "arm x cost 1 reward normal(0, s|d = 1)",
            "normal(mean, sd = … | variance = …)",
        ),
        ("qwerty |poisson", "poisson(mean)"),
        ("policy |spp", "spp(b = 2"),
        ("policy index(|pulls)", "How many rewards"),
        ("expect |pulls(basic, basic) > 0", "pulls(policy, arm)"),
        ("expect regret(|basic) > 0", "policy basic = greedy"),
        ("budget 5 open|ing 3", "money at the start"),
        ("budget 5 in to|tal", "until it is gone"),
        ("feedback |after 3", "stays unknown"),
        ("feedback after 3 |every 5", "in batches"),
        ("feedback every |p", "let p = 0.3"),
        ("arm x cost uni|form(0, 2)", "uniform(low, high)"),
        ("arm x cost uniform(0, 2) |cap 1", "The most that a bill"),
        ("seed |p", "let p = 0.3"),
        ("|horizon", "horizon 10_000"),
        ("expect share(|ad[1]) > 0", "ad[2]: mean 0.2, δ = 1"),
        ("expect share(|basic) > 0", "first case"),
    ] {
        assert_says(&editor.hover(&[DECLARATIONS, typed].concat()), said);
    }
}

#[test]
fn hover_gives_the_solution() {
    let mut editor = Editor::showing("");
    for marked in ["arm a|3", "a|rm a3"] {
        let hover = editor.hover(&THESIS.replace("arm a3", marked));
        assert_eq!(hover.matches("mean").count(), 1);
        assert_says(&hover, "a3: mean 4.5, δ = -3, share of the optimum 0.25");
    }
    let billed = "budget 10 in total\narm a cost uniform(0, 4) reward constant(1)";
    assert_says(
        &editor.hover(&billed.replace("arm", "a|rm")),
        "mean bill 2, cap 4",
    );
    assert_says(&editor.hover(&format!("|{billed}")), "buys a reward of 5");
    let hover = editor.hover(&format!("|{THESIS}"));
    assert_says(&hover, "z* = 3 ");
    assert_says(&hover, "4 × a1");
    assert_says(
        &editor.hover("budget unlimited\narm |a reward constant(2)"),
        "a: mean 2, share of the optimum 1",
    );
    assert_says(
        &editor.hover("budget unlimited\narm |a reward constant(i) for i in 1..20"),
        "and 8 more",
    );
}

#[test]
fn hover_says_what_errors_leave_standing() {
    let mut editor = Editor::showing("");
    let on_arm = THESIS.replace("arm a3", "arm |a3");
    for fault in [
        "arm a5 cost 2 rew",
        "arm a5 cost 2 reward bernoulli(",
        "arm a5 cost 2 reward bernoulli(7)",
        "arm a1 cost 2 reward constant(9)",
        "let c = 1 / 0\narm a5 cost c reward constant(9)",
        "arms from \"absent.csv\"(name = \"a\", cost = \"b\", reward = \"c\")",
    ] {
        let hover = editor.hover(&[&on_arm, fault].concat());
        assert_says(&hover, "a3: mean 4.5, δ = -3, share of the optimum 0.25");
        assert_says(&hover, "left out");
        assert_says(&editor.hover(&["|", THESIS, fault].concat()), "z* = 3 ");
    }
    for budget in ["", "budget", "budget 1", "budget x"] {
        assert_says(
            &editor.hover(&on_arm.replace("budget 5", budget)),
            "a3: mean 4.5\n",
        );
    }
    assert!(
        !editor
            .hover(&[&on_arm, "policy sbp("].concat())
            .contains("left out")
    );
}

fn editor_that_shows(kinds: &Value) -> Editor {
    let hover = json!({ "contentFormat": kinds });
    let mut editor = Editor::with_capabilities(json!({ "textDocument": { "hover": hover } }));
    editor.open("");
    editor
}

#[test]
fn hover_is_in_the_markup_that_the_editor_prefers() {
    let summary = "1 with chance p, else 0.";
    let plain = json!({ "kind": "plaintext", "value": format!("bernoulli(p)\n\n{summary}") });
    let markdown = json!({
        "kind": "markdown",
        "value": format!("```text\nbernoulli(p)\n```\n\n{summary}"),
    });
    for (kinds, contents) in [
        (json!(["markdown", "plaintext"]), &markdown),
        (json!(["asciidoc", "markdown"]), &markdown),
        (json!(["plaintext", "markdown"]), &plain),
        (json!(["plaintext"]), &plain),
        (json!([]), &plain),
        (json!(null), &plain),
    ] {
        let hover = editor_that_shows(&kinds).ask_at_mark("hover", "arm a reward |bernoulli(1)");
        assert_eq!(hover["contents"], *contents, "{kinds}");
    }
}

#[test]
fn plain_text_has_no_fences_or_escapes() {
    let mut editor = editor_that_shows(&json!(["plaintext"]));
    assert_says(&editor.hover("expect |optimum > 0"), "z*");
    let explanation = editor.hover("expect error |syntax::number");
    assert_says(&explanation, "Wrong:\n\n    ");
    assert!(!explanation.contains("```"), "{explanation}");
}

#[test]
fn markdown_shows_stars_and_backticks_as_they_are() {
    let mut editor = editor_that_shows(&json!(["markdown"]));
    assert_says(&editor.hover("expect |optimum > 0"), r"z\*");
    assert_says(
        &editor.hover("budget unlimited\narm |\"```\" reward constant(2)"),
        "````text\n```: mean 2, share of the optimum 1\n````",
    );
}
