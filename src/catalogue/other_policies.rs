//! Well-known algorithms that are not built in.
//!
//! Several are spelt almost like one that is, and a user who asks for `ucb_v` must not be sent to
//! `ucb1`.

use super::other_names::{Suggestion, essential_letters, suggest_built_in};
use super::policies::POLICIES;
use super::recipes::{RECIPES, Recipe};
use crate::diagnostic::choices;

const WITHOUT_RECIPE: &[&str] = &[
    "Bayes-UCB",
    "Boltzmann",
    "BTS",
    "D-UCB",
    "DMED",
    "epsilon-first",
    "ETC",
    "EXP3",
    "Gittins",
    "KUBE",
    "LinUCB",
    "softmax",
    "SW-UCB",
    "UCB-BV2",
    "UCB-E",
    "UCB-SC",
    "UCB1-Normal",
    "UCB2",
];

/// What to offer for `name`, which is not the name of a built-in policy.
pub fn suggest_policy(name: &str) -> Option<Suggestion> {
    let known: Vec<&str> = POLICIES.iter().map(|entry| entry.about.name).collect();
    not_built_in(name).or_else(|| suggest_built_in(name, &known))
}

/// What to say if `name` is that of a well-known algorithm that is not built in.
pub fn not_built_in(name: &str) -> Option<Suggestion> {
    let letters = letters_of_title(name);
    let is_meant = |title: &&&str| letters_of_title(title) == letters;
    for recipe in RECIPES {
        if recipe.titles.iter().any(|title| is_meant(&title)) {
            return Some(offer(recipe));
        }
    }
    let title = WITHOUT_RECIPE.iter().find(is_meant)?;
    let others = POLICIES.iter().map(|entry| entry.about.name);
    Some(Suggestion {
        help: format!("{title} is not built in; choose from {}", choices(others)),
        replacement: None,
    })
}

/// What is left of a title however it is spelt, so that `UCB-SC+` and `ucb_sc_plus` are alike.
fn letters_of_title(title: &str) -> String {
    essential_letters(title)
        .replace(['ε', 'ϵ'], "eps")
        .replace("epsilon", "eps")
        .replace('+', "plus")
}

fn offer(recipe: &Recipe) -> Suggestion {
    let Recipe {
        titles,
        call,
        scope,
    } = recipe;
    let title = titles[0];
    let mut help = format!("{title} is not built in; for {scope}, write `{call}`");
    let bound = Recipe::LEAST_COST;
    if call.contains(bound) {
        help += &format!(", and `let {bound} = …` with a lower bound on the mean bills");
    }
    Suggestion {
        help,
        replacement: Some(call.to_string()),
    }
}
