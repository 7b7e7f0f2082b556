//! Where a scenario came from, which its diagnostics and its saved reports must know.

use std::io;
use std::path::{Path, PathBuf};

use super::changes::Changes;
use crate::diagnostic::Source;
use crate::files::{self, FileLogs, LogPaths};
use crate::interpret::{Analysis, analyse};

#[derive(Clone)]
pub struct Origin {
    pub source: Source,
    /// A scenario that was given as text has none.
    pub file: Option<PathBuf>,
    pub changes: Changes,
    /// The logs that its check read from disk.
    pub logs_read: LogPaths,
}

impl Origin {
    pub fn of_text(text: &str) -> Self {
        Self::new(Source::new("scenario", text), None)
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let source = Source::new(path.display().to_string(), files::read_scenario(path)?);
        // The current folder may be another by the time that a report is saved.
        Ok(Self::new(source, Some(std::path::absolute(path)?)))
    }

    fn new(source: Source, file: Option<PathBuf>) -> Self {
        Self {
            source,
            file,
            changes: Changes::default(),
            logs_read: LogPaths::default(),
        }
    }

    /// Finds logs beside the file, or else in the current folder.
    pub fn logs(&self) -> FileLogs {
        FileLogs::in_folder(
            self.file
                .as_deref()
                .map_or(Path::new("."), files::folder_of),
        )
    }

    pub fn analyse(&mut self, logs: &mut FileLogs) -> Analysis {
        let analysis = analyse(&self.source.text, &self.changes.overrides(), logs);
        self.logs_read = logs.paths_read.clone();
        analysis
    }
}
