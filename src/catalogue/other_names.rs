//! The names that users bring from other tools and from papers, and what to write here instead.

use crate::diagnostic::nearest;

/// Each of our built-ins and parameters that has other names, with the [`essential_letters`] of
/// those names. Where two entries fit, the first counts.
const SYNONYMS: &[(&str, &[&str])] = &[
    ("normal", &["gaussian", "gauss", "n"]),
    ("constant", &["fixed", "deterministic"]),
    ("discrete", &["categorical", "choice"]),
    ("thompson", &["ts", "thompsonsampling"]),
    ("epsilon_greedy", &["egreedy", "epsgreedy", "εgreedy"]),
    ("ucb1", &["ucbi", "ucbl"]),
    ("min", &["minimum"]),
    ("if", &["ifelse", "where", "iif"]),
    ("kl", &["klbern", "kldiv"]),
    ("max", &["maximum"]),
    ("ceil", &["ceiling"]),
    ("abs", &["absolute"]),
    ("rate", &["λ", "lambda"]),
    ("sd", &["σ", "sigma", "std", "stddev", "stdev", "scale"]),
    ("mean", &["μ", "mu", "loc", "λ", "lambda", "scale"]),
    ("n", &["trials", "size"]),
    ("p", &["prob", "probability"]),
    ("a", &["alpha"]),
    ("low", &["min"]),
    ("high", &["max"]),
    ("scale", &["xscale"]),
    ("x_label", &["xlab", "xtitle"]),
    ("y_label", &["ylab", "ytitle"]),
];

/// Names that mean nothing here, each with the help that it gets.
type Advice = &'static [(&'static [&'static str], &'static str)];

const OTHER_VARIABLES: Advice = &[
    (&["true", "false"], "there are only numbers: write 1 or 0"),
    (
        &["inf", "infinity", "infinite", "none", "unlimited"],
        "numbers are finite: give a large one, or for no budget write `budget unlimited`",
    ),
    (
        &["pi", "π"],
        "write `3.141592653589793`, or give that a name with `let`",
    ),
    (&["e"], "write `exp(1)` for e, and `exp(x)` for its powers"),
    (
        &["random", "auto", "default"],
        "give a number here, or leave this out to have the default",
    ),
];

const OTHER_FUNCTIONS: Advice = &[
    (
        &["log", "log2", "log10"],
        "the natural logarithm is `ln`; for base 10, write `ln(x) / ln(10)`",
    ),
    (
        &["range", "seq", "arange", "linspace"],
        "write a range as `1..10` or `0.5..2 step 0.25`, with both ends included",
    ),
    (&["pow", "power", "exp2", "cbrt"], "write a power as `x^y`"),
    (
        &["sin", "cos", "tan"],
        "there is no trigonometry: write the value as a number",
    ),
    (
        &["rand", "random", "runif", "rnorm", "sample"],
        "write `draw(uniform(0, 1))` for a number that is drawn afresh for each run",
    ),
    (&["c", "list", "array"], "write a list as `[1, 2, 3]`"),
];

/// What to offer in place of a name that is not known.
pub struct Suggestion {
    pub help: String,
    pub replacement: Option<String>,
}

/// Offers the one of the `known` names that `name` is another name for, or a misspelling of.
pub fn suggest_built_in(name: &str, known: &[&str]) -> Option<Suggestion> {
    let letters = essential_letters(name);
    let synonym = SYNONYMS
        .iter()
        .find(|(ours, theirs)| known.contains(ours) && theirs.contains(&letters.as_str()));
    if let Some(&(ours, _)) = synonym {
        return Some(Suggestion {
            help: format!("here it is called `{ours}`"),
            replacement: Some(ours.into()),
        });
    }
    let near = nearest(name, known.iter().copied())?;
    if is_a_relative(&letters, &essential_letters(near)) {
        return None;
    }
    Some(Suggestion {
        help: format!("did you mean `{near}`?"),
        replacement: Some(near.into()),
    })
}

/// A name in lower case and without what joins its words, so that `UCB-V` and `ucb_v` are alike.
pub fn essential_letters(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

/// Whether `name` more likely means something related to `near` than `near` itself.
fn is_a_relative(name: &str, near: &str) -> bool {
    // A slip of the fingers adds one letter at most. More make a name such as `beta_binomial`.
    let is_longer = name.chars().count() > near.len() + 1;
    // There are dozens of kinds of UCB, and many differ from another by a single letter.
    let is_other_ucb = name.contains("ucb")
        && (name.len() > near.len() || name.chars().any(|c| !near.contains(c)));
    is_longer || is_other_ucb
}

pub fn advice_on_variable(name: &str) -> Option<&'static str> {
    advice_on(name, OTHER_VARIABLES)
}

pub fn advice_on_function(name: &str) -> Option<&'static str> {
    advice_on(name, OTHER_FUNCTIONS)
}

fn advice_on(name: &str, table: Advice) -> Option<&'static str> {
    table
        .iter()
        .find(|(names, _)| names.iter().any(|other| other.eq_ignore_ascii_case(name)))
        .map(|&(_, advice)| advice)
}
