//! Says why a log is refused, or what is doubtful in one that is read.

use std::io;

use crate::diagnostic::Code;
use crate::text::{printable, shortened};

pub const SAVE_AS_UTF8: &str = "save the log as UTF-8 (\"CSV UTF-8\" in a spreadsheet)";
pub const CLOSE_THE_QUOTE: &str =
    "close the quote; inside a quoted cell, write a quote twice (\"\")";

/// A message shows at most this many characters of a cell.
const LONGEST_SHOWN_CELL: usize = 48;

/// An error, or a warning if its code is that of one.
#[derive(Clone, Debug, PartialEq)]
pub struct LogError {
    pub code: Code,
    /// The argument of `arms from` to underline. Without one, the path is underlined.
    pub argument: Option<LogArgument>,
    pub message: String,
    pub help: String,
    /// The arguments that would read the log, as a scenario spells them. The help then leads up to
    /// the statement that has them.
    pub better_arguments: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogArgument {
    Name,
    Cost,
    Reward,
    Trials,
    Propensity,
}

impl LogArgument {
    pub const ALL: [Self; 5] = [
        Self::Name,
        Self::Cost,
        Self::Reward,
        Self::Trials,
        Self::Propensity,
    ];

    /// Its name in a scenario.
    pub fn name(self) -> &'static str {
        match self {
            Self::Name => "name",
            Self::Cost => "cost",
            Self::Reward => "reward",
            Self::Trials => "trials",
            Self::Propensity => "propensity",
        }
    }
}

impl LogError {
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            code,
            argument: None,
            message: message.into(),
            help: help.into(),
            better_arguments: None,
        }
    }

    pub(super) fn about(self, argument: LogArgument) -> Self {
        Self {
            argument: Some(argument),
            ..self
        }
    }

    /// Replaces the help with `lead_in` and a statement that has these `arguments`.
    pub(super) fn suggesting(self, lead_in: impl Into<String>, arguments: impl ToString) -> Self {
        Self {
            help: lead_in.into(),
            better_arguments: Some(arguments.to_string().into()),
            ..self
        }
    }

    /// Says which of a log's several files the error is in.
    pub fn in_file(self, file: &str) -> Self {
        Self {
            message: format!("in {}, {}", quoted_path(file), self.message),
            ..self
        }
    }
}

impl From<io::Error> for LogError {
    fn from(error: io::Error) -> Self {
        let help = match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput => {
                "the file is damaged or cut short: copy or compress it again"
            }
            _ => "check the path, which is relative to the scenario's folder",
        };
        let message = format!("the log cannot be read: {error}");
        Self::new(Code::UnreadableLog, message, help)
    }
}

/// Writes a cell as a message shows it: short, printable and in quotes.
pub fn quoted(cell: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(cell.as_ref());
    let short = shortened(&text, LONGEST_SHOWN_CELL);
    format!("\"{}\"", printable(&short))
}

/// Like [`quoted`], but whole, since files often differ only at the end of their paths.
pub fn quoted_path(path: &str) -> String {
    format!("\"{}\"", printable(path))
}
