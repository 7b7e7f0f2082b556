//! The ways in which a command can fail, and the exit status of each.

use crate::live::BanditError;

pub enum CommandError {
    /// The reasons have been printed already, as diagnostics or as failed tests.
    Reported,
    /// Something went wrong outside any scenario's text, such as a missing file.
    Failed(String),
    /// The command line asks for something impossible.
    Usage(String),
}

pub type CommandResult<T = ()> = Result<T, CommandError>;

impl CommandError {
    /// The sentence that is still to be printed, if there is one.
    pub fn message(&self) -> Option<&str> {
        match self {
            Self::Reported => None,
            Self::Failed(message) | Self::Usage(message) => Some(message),
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Reported | Self::Failed(_) => 1,
            Self::Usage(_) => 2,
        }
    }
}

impl From<BanditError> for CommandError {
    fn from(error: BanditError) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Ends a command that has printed its own reasons for any failure.
pub fn succeed_if(passed: bool) -> CommandResult {
    if passed {
        Ok(())
    } else {
        Err(CommandError::Reported)
    }
}
