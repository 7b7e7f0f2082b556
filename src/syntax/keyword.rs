//! The words that start a statement, each with an example and a summary.

use super::words::leading_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    Title,
    Budget,
    Feedback,
    Arm,
    Arms,
    Policy,
    Horizon,
    Runs,
    Seed,
    Checkpoints,
    Let,
    Sweep,
    Report,
    Expect,
}

impl Keyword {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        [
            Self::Title,
            Self::Budget,
            Self::Feedback,
            Self::Arm,
            Self::Arms,
            Self::Policy,
            Self::Horizon,
            Self::Runs,
            Self::Seed,
            Self::Checkpoints,
            Self::Let,
            Self::Sweep,
            Self::Report,
            Self::Expect,
        ]
        .into_iter()
    }

    /// Keywords match in any letter case.
    pub fn named(word: &str) -> Option<Self> {
        Self::all().find(|keyword| keyword.word().eq_ignore_ascii_case(word))
    }

    /// The keyword that `statement` starts with.
    pub fn starting(statement: &str) -> Option<Self> {
        Self::named(leading_word(statement))
    }

    pub fn word(self) -> &'static str {
        leading_word(self.example())
    }

    /// A whole statement that starts with this keyword.
    pub fn example(self) -> &'static str {
        match self {
            Self::Title => r#"title "Four treatments""#,
            Self::Budget => "budget 5",
            Self::Feedback => "feedback after 50 every 200",
            Self::Arm => "arm basic cost 3 reward bernoulli(0.4)",
            Self::Arms => {
                r#"arms from "log.csv"(name = "model", cost = "price", reward = "score")"#
            }
            Self::Policy => "policy sbp(b = 3)",
            Self::Horizon => "horizon 10_000",
            Self::Runs => "runs 1_000",
            Self::Seed => "seed 1",
            Self::Checkpoints => "checkpoints [100, 1_000, 10_000]",
            Self::Let => "let p = 0.3",
            Self::Sweep => "sweep p in [0.1, 0.2]",
            Self::Report => r#"report plot(regret) to "regret.svg""#,
            Self::Expect => "expect optimum ~= 3 within 0.01",
        }
    }

    /// What the statement means, in a sentence.
    pub fn about(self) -> &'static str {
        match self {
            Self::Title => "Heads the output.",
            Self::Budget => {
                "The money that each period brings, the money `in total`, or `unlimited`."
            }
            Self::Feedback => "Makes rewards known late, or in batches. Bills are known at once.",
            Self::Arm => "An option with a random reward, and a cost that is fixed or drawn.",
            Self::Arms => "One arm for each name in a log of CSV or JSON Lines.",
            Self::Policy => "A rule to simulate.",
            Self::Horizon => "The periods in a run.",
            Self::Runs => "How often each policy is simulated.",
            Self::Seed => "Fixes every random draw.",
            Self::Checkpoints => "The periods at which curves are recorded.",
            Self::Let => "Names a number or a list.",
            Self::Sweep => "Makes one case for each value.",
            Self::Report => "A table or a plot to show, and perhaps to save.",
            Self::Expect => "A condition that must hold in every case.",
        }
    }
}
