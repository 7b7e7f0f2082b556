//! The words that begin a clause of one kind of statement, each with an example and a summary.

use super::keyword::Keyword;

pub struct Clause {
    pub word: &'static str,
    /// The kind of statement that it belongs to.
    pub statement: Keyword,
    /// A whole statement that has this clause.
    pub example: &'static str,
    /// What the clause means, in a sentence.
    pub about: &'static str,
}

const CLAUSES: &[Clause] = &[
    Clause {
        word: "opening",
        statement: Keyword::Budget,
        example: "budget 5 opening 100",
        about: "The money at the start, besides what each period brings.",
    },
    Clause {
        word: "total",
        statement: Keyword::Budget,
        example: "budget 500 in total",
        about: "All the money is there at the start. It is spread over the `horizon`, and with none a run lasts until it is gone.",
    },
    Clause {
        word: "after",
        statement: Keyword::Feedback,
        example: "feedback after 50",
        about: "A reward stays unknown for this many periods.",
    },
    Clause {
        word: "every",
        statement: Keyword::Feedback,
        example: "feedback every 200",
        about: "Rewards become known in batches, this many periods apart.",
    },
    Clause {
        word: "cost",
        statement: Keyword::Arm,
        example: "arm basic cost 3 reward bernoulli(0.4)",
        about: "What a pull costs: an amount, or a distribution from which its bill is drawn.",
    },
    Clause {
        word: "cap",
        statement: Keyword::Arm,
        example: "arm basic cost exponential(mean = 3) cap 20 reward bernoulli(0.4)",
        about: "The most that a bill can be. A larger one is cut to this, and an arm is pulled only when the money covers it.",
    },
    Clause {
        word: "reward",
        statement: Keyword::Arm,
        example: "arm basic cost 3 reward bernoulli(0.4)",
        about: "The distribution from which a pull's reward is drawn.",
    },
    Clause {
        word: "from",
        statement: Keyword::Arm,
        example: r#"arm small cost 1 from "log.csv"(name = "model", reward = "score")"#,
        about: "Takes the arm from a log: the rows of its name, its columns with `{arm}`, or else the whole file.",
    },
];

impl Clause {
    /// Like keywords, these words match in any letter case.
    pub fn named(word: &str) -> Option<&'static Self> {
        let mut clauses = CLAUSES.iter();
        clauses.find(|clause| clause.word.eq_ignore_ascii_case(word))
    }

    /// What a message calls the statement that the clause belongs to.
    pub fn owner(&self) -> &'static str {
        match self.statement {
            Keyword::Arm => "an arm",
            Keyword::Budget => "the budget",
            _ => "the feedback",
        }
    }
}
