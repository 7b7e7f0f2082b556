//! The stable codes. Their explanations are the sections of docs/errors.md.

const EXPLANATIONS: &str = include_str!("../../docs/errors.md");

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    UnknownStatement = "syntax::unknown_statement",
    Unexpected = "syntax::unexpected",
    Unclosed = "syntax::unclosed",
    Punctuation = "syntax::punctuation",
    Character = "syntax::character",
    NumberSpelling = "syntax::number",
    NameSpelling = "syntax::name",
    CommentSpelling = "syntax::comment",
    Encoding = "syntax::encoding",
    MissingStatement = "statement::missing",
    RepeatedStatement = "statement::repeated",
    UnknownName = "name::unknown",
    AmbiguousName = "name::ambiguous",
    Cycle = "name::cycle",
    UnknownArgument = "argument::unknown",
    MissingArgument = "argument::missing",
    ExtraArgument = "argument::extra",
    UnnamedArgument = "argument::unnamed",
    WrongKind = "value::wrong_kind",
    OutOfRange = "value::out_of_range",
    Undefined = "value::undefined",
    Inexact = "value::inexact",
    Drawn = "value::drawn",
    MissingCap = "cost::no_cap",
    NegativeCost = "cost::negative",
    CapOnFixedCost = "cost::needless_cap",
    BudgetNeverBinds = "instance::budget_never_binds",
    NothingAffordable = "instance::nothing_affordable",
    NoSavings = "instance::no_savings",
    IdlingWins = "instance::idling_wins",
    Endless = "instance::endless",
    UnreadableLog = "log::unreadable",
    MissingColumn = "log::missing_column",
    BadCell = "log::bad_cell",
    TooShort = "log::too_short",
    UnsuitedPolicy = "policy::unsuited",
    BadSchedule = "policy::bad_schedule",
    BadScore = "policy::bad_score",
    BadPath = "report::bad_path",
    NothingToShow = "report::nothing_to_show",
    ExpectFailed = "expect::failed",
    ExpectUnmet = "expect::unmet",
    Limit = "limit::exceeded",
    Unused = "warning::unused",
    DividesByCost = "warning::divides_by_cost",
    LongBlock = "warning::long_block",
    NeverSafe = "warning::never_safe",
    SamePolicy = "warning::same_policy",
    LogShape = "warning::log_shape",
    Outlier = "warning::outlier",
    FreeArm = "warning::free_arm",
}

impl Code {
    /// The code with this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|code| code.name().eq_ignore_ascii_case(name))
    }

    /// The codes whose part after the `::` is `name`.
    pub fn ending_in(name: &str) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |code| {
            let (_, ending) = code.name().split_once("::").expect("a code has two parts");
            ending.eq_ignore_ascii_case(name)
        })
    }

    pub fn names() -> impl Iterator<Item = &'static str> + Clone {
        Self::ALL.iter().map(|code| code.name())
    }

    pub fn is_warning(self) -> bool {
        self.name().starts_with("warning::") || self == Self::TooShort
    }

    /// Whether a simulation can raise it after a clean check.
    pub fn may_come_late(self) -> bool {
        matches!(
            self,
            Self::BadSchedule | Self::BadScore | Self::ExpectFailed
        )
    }

    /// The reason for the error, with a wrong and a right example, in Markdown.
    pub fn explanation(self) -> &'static str {
        for section in EXPLANATIONS.split("\n## ") {
            if let Some((heading, body)) = section.split_once('\n')
                && heading.trim_end() == self.name()
            {
                return body.trim();
            }
        }
        unreachable!("a test makes sure that every code has a section")
    }

    /// The explanation as plain text, with its examples indented in place of fenced.
    #[cfg(feature = "cli")]
    pub fn plain_explanation(self) -> String {
        let mut text = String::new();
        let mut in_example = false;
        for line in self.explanation().lines() {
            if line.starts_with("```") {
                in_example = !in_example;
                continue;
            }
            if in_example && !line.is_empty() {
                text.push_str("    ");
            }
            text.push_str(line);
            text.push('\n');
        }
        text
    }
}
