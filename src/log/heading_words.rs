//! What the words of a heading suggest that its column holds.
//!
//! In each list, an earlier word is a stronger hint than a later one.

const NAMES: &[&str] = &[
    "arm",
    "model",
    "variant",
    "treatment",
    "action",
    "campaign",
    "channel",
    "creative",
    "item",
    "ad",
    "version",
    "option",
    "provider",
    "engine",
    "group",
    "method",
    "name",
];
const COSTS: &[&str] = &[
    "cost", "usd", "price", "spend", "spent", "bill", "dollar", "eur", "gbp", "fee", "charge",
];
const REWARDS: &[&str] = &[
    "reward",
    "score",
    "correct",
    "success",
    "successes",
    "converted",
    "conversion",
    "click",
    "clicked",
    "accuracy",
    "acc",
    "quality",
    "rating",
    "grade",
    "passed",
    "resolved",
    "win",
    "won",
    "retention",
    "kept",
    "revenue",
    "outcome",
    "ctr",
    "rate",
    "result",
];
/// These are rewards too, if nothing better is logged.
const PENALTIES: &[&str] = &[
    "loss",
    "error",
    "failure",
    "failed",
    "churn",
    "churned",
    "hallucination",
    "hallucinated",
    "refund",
    "refunded",
    "cancellation",
    "cancelled",
    "canceled",
    "unsubscribe",
    "unsubscribed",
    "bounce",
    "bounced",
    "abandoned",
    "complaint",
    "escalated",
    "refusal",
    "refused",
    "rejected",
    "crash",
    "crashed",
    "timeout",
    "incorrect",
    "wrong",
    "toxic",
    "toxicity",
    "latency",
    "ms",
    "second",
    "duration",
    "delay",
];
/// These words for a reward do not say that more is better, as "churn rate" shows.
const MEASURES: &[&str] = &["score", "outcome", "rate", "result"];
/// These turn a penalty into its opposite, as in "error free".
const NEGATIONS: &[&str] = &["no", "not", "non", "without", "free"];
const TRIALS: &[&str] = &[
    "trial",
    "impression",
    "impr",
    "tries",
    "attempt",
    "pull",
    "visitor",
    "view",
    "visit",
    "session",
    "sent",
    "request",
    "sample",
    "user",
    "count",
    "n",
];
/// These may stand beside a word for trials without changing what is counted.
const COUNTING_WORDS: &[&str] = &["total", "num", "number", "of", "n", "count", "unique"];
/// Trials of these kinds come from reports on campaigns, which sum their costs.
const AUDIENCES: &[&str] = &[
    "impression",
    "impr",
    "visitor",
    "view",
    "visit",
    "session",
    "sent",
];
/// Beside a word for a cost, these say that it is that of one pull.
const AVERAGES: &[&str] = &["per", "avg", "average", "mean", "median", "unit", "each"];
/// These say that it is that of many.
const SUMS: &[&str] = &["total", "sum", "spend", "spent"];
const PROPENSITIES: &[&str] = &["propensity", "pscore", "chance", "probability", "prob"];
/// These are a whole heading. Any heading that ends in `id` is one of an identifier too.
const IDENTIFIERS: &[&str] = &[
    "index",
    "idx",
    "row",
    "no",
    "t",
    "step",
    "round",
    "period",
    "trial",
    "request",
    "user",
    "userid",
    "seed",
    "time",
    "timestamp",
    "date",
    "day",
    "week",
    "month",
    "year",
];

/// What a column may be to a scenario.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Name,
    Cost,
    Reward,
    Penalty,
    Trials,
    Propensity,
}

/// How well a heading fits a role. The lowest fits best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    /// The position in its list of the heading's most telling word.
    word: usize,
    /// How many other words the heading has, so that "cost" comes before "input cost".
    other_words: usize,
}

pub fn fit(heading: &str, role: Role) -> Option<Fit> {
    let hints = match role {
        Role::Name => NAMES,
        Role::Cost => COSTS,
        Role::Reward => REWARDS,
        Role::Penalty => PENALTIES,
        Role::Trials => TRIALS,
        Role::Propensity => PROPENSITIES,
    };
    let last_key = heading
        .rsplit('.')
        .find(|key| !key.is_empty())
        .unwrap_or_default();
    // What is counted must be the trials themselves, which in "token count" it is not.
    let mut words = words(if role == Role::Trials {
        last_key
    } else {
        heading
    });
    if role == Role::Trials {
        let is_known = |word: &String| is_in(TRIALS, word) || is_in(COUNTING_WORDS, word);
        if !words.iter().all(is_known) {
            return None;
        }
    }
    if role == Role::Penalty && has_any(&words, NEGATIONS) {
        return None;
    }
    if role == Role::Reward && fit(heading, Role::Penalty).is_some() {
        words.retain(|word| !is_in(MEASURES, word));
    }
    let word = hints
        .iter()
        .position(|hint| words.iter().any(|word| is_form_of(hint, word)))?;
    words.retain(|word| word != "total");
    Some(Fit {
        word,
        other_words: words.len().saturating_sub(1),
    })
}

/// Whether the heading is that of something of which less is better.
pub fn names_penalty(heading: &str) -> bool {
    fit(heading, Role::Penalty).is_some() && fit(heading, Role::Reward).is_none()
}

/// Whether a cost is the sum over its row's trials, if the headings of the two tell.
pub fn names_total_cost(cost: &str, trials: &str) -> Option<bool> {
    let cost = words(cost);
    if has_any(&cost, AVERAGES) {
        Some(false)
    } else if has_any(&cost, SUMS) {
        Some(true)
    } else if has_any(&cost, &["price"]) {
        Some(false)
    } else {
        has_any(&words(trials), AUDIENCES).then_some(true)
    }
}

/// Whether the heading is that of an id, a counter of rows or a time.
pub fn names_identifier(heading: &str) -> bool {
    match &words(heading)[..] {
        // pandas leaves its index without a heading, but numbers the columns of a bare matrix.
        [] => !heading.contains(|c: char| c.is_alphanumeric()),
        [.., last] if last == "id" => true,
        [only] if only == "unnamed" => true,
        [only] => IDENTIFIERS.contains(&only.as_str()) && only.len() == heading.len(),
        _ => false,
    }
}

fn has_any(words: &[String], list: &[&str]) -> bool {
    words.iter().any(|word| is_in(list, word))
}

fn is_in(list: &[&str], word: &str) -> bool {
    list.iter().any(|known| is_form_of(known, word))
}

fn is_form_of(known: &str, word: &str) -> bool {
    word == known || word.strip_suffix('s') == Some(known)
}

/// The words of a heading in lower case. A capital after a small letter starts a new one.
fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small_letter = false;
    for character in heading.chars() {
        if follows_small_letter && character.is_uppercase() {
            spaced.push(' ');
        }
        follows_small_letter = character.is_lowercase();
        spaced.push(if character.is_alphabetic() {
            character
        } else {
            ' '
        });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}
