//! Policies from papers that are not built in, because one line writes them. A test holds
//! docs/recipes.md to this table.

pub struct Recipe {
    /// The names that it goes by. The first is the usual one.
    pub titles: &'static [&'static str],
    pub call: &'static str,
    /// What it is meant for, in words that follow "for".
    pub scope: &'static str,
}

impl Recipe {
    /// The name that some recipes leave to the user to declare.
    pub const LEAST_COST: &str = "least_cost";
}

const REWARDS: &str = "rewards from 0 to 1";
const REWARDS_AND_BILLS: &str = "a total budget, with rewards and bills from 0 to 1";

pub const RECIPES: &[Recipe] = &[
    Recipe {
        titles: &["MOSS"],
        call: "index(mean + sqrt(max(0, ln(horizon / (arms * pulls))) / pulls))",
        scope: REWARDS,
    },
    Recipe {
        titles: &["UCB-V"],
        call: "index(mean + sqrt(2 * variance * ln(t) / pulls) + 3 * ln(t) / pulls)",
        scope: REWARDS,
    },
    Recipe {
        titles: &["UCB-Tuned", "UCB1-Tuned"],
        call: "index(mean + sqrt(ln(t) / pulls * min(1 / 4, variance + sqrt(2 * ln(t) / pulls))))",
        scope: REWARDS,
    },
    Recipe {
        titles: &["IMED"],
        call: "argmax(-pulls * kl(mean, best_mean) - ln(pulls))",
        scope: "rewards from 0 to 1 and no budget",
    },
    Recipe {
        titles: &[
            "decaying ε",
            "decaying ε-greedy",
            "decreasing ε",
            "ε-decay",
            "ε-decaying",
            "ε-decreasing",
            "εn-greedy",
            "εt-greedy",
        ],
        call: "epsilon_greedy(min(1, 10 * arms / (t + 1)), untried = 0)",
        scope: REWARDS,
    },
    Recipe {
        titles: &["fractional KUBE", "f-KUBE", "frac-KUBE"],
        call: "argmax((mean + sqrt(2 * ln(t) / pulls)) / cost)",
        scope: "a total budget, with fixed costs and rewards from 0 to 1",
    },
    Recipe {
        titles: &["UCB-BV1"],
        call: "argmax(if(cost > 0, mean / cost + (1 + 1 / least_cost) / max(0, least_cost / sqrt(ln(t) / pulls) - 1), infinity))",
        scope: REWARDS_AND_BILLS,
    },
    Recipe {
        titles: &["Budget-UCB"],
        call: "argmax(if(cost > 0, (mean + sqrt(2 * ln(t) / pulls) * (1 + min(mean + sqrt(2 * ln(t) / pulls), 1) / max(cost - sqrt(2 * ln(t) / pulls), least_cost))) / cost, infinity))",
        scope: REWARDS_AND_BILLS,
    },
    Recipe {
        titles: &["m-UCB"],
        call: "argmax(if(cost > sqrt(ln(t) / pulls) / 16, min(mean + sqrt(ln(t) / pulls) / 16, 1) / (cost - sqrt(ln(t) / pulls) / 16), infinity))",
        scope: REWARDS_AND_BILLS,
    },
    Recipe {
        titles: &["i-UCB"],
        call: "argmax(if(cost > 0, mean / cost + sqrt(ln(t) / pulls) / 4, infinity))",
        scope: REWARDS_AND_BILLS,
    },
    Recipe {
        titles: &["c-UCB"],
        call: "argmax(if(cost > 0, (mean + sqrt(ln(t) / pulls) / 8) / cost, infinity))",
        scope: REWARDS_AND_BILLS,
    },
    Recipe {
        titles: &["UCB-SC+"],
        call: "argmax(if(2 * pulls * cost^2 > ln(t / pulls), (2 * pulls * mean * cost + sqrt(ln(t / pulls) * (2 * pulls * mean^2 + (2 * pulls * cost^2 - ln(t / pulls))))) / (2 * pulls * cost^2 - ln(t / pulls)), infinity))",
        scope: REWARDS_AND_BILLS,
    },
];

#[cfg(test)]
mod tests {
    use super::*;

    /// The suite runs the lines of the page, so this ties its tests to the table too.
    #[test]
    fn the_page_has_every_recipe() {
        let page = include_str!("../../docs/recipes.md");
        for recipe in RECIPES {
            let line = format!("policy \"{}\" = {}", recipe.titles[0], recipe.call);
            let is_there = page.lines().any(|other| other == line);
            assert!(is_there, "docs/recipes.md lacks the line\n{line}");
        }
    }
}
