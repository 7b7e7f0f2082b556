//! Finds the files of a log, whose path may be a pattern, and remembers which they were.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::paths::with_slashes;
use crate::diagnostic::Code;
use crate::log::{self, LogError, quoted_path};
use crate::text::counted;

const WILDCARDS: [char; 3] = ['*', '?', '['];
/// A pattern is refused once it has been tried on so many files and folders.
const MAX_SEARCHED_ENTRIES: usize = 100_000;

/// A pattern matches as in a shell, and alike on every system. It leaves out hidden files, among
/// which are the lock files of spreadsheets.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// One file of a log, with what shows that it has changed without reading it.
#[derive(PartialEq)]
pub struct LogFile {
    /// Its path from the scenario's folder, as messages show it.
    pub name: String,
    /// Its path with the links resolved.
    pub path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
}

/// The files that a scenario's logs were read from, which nothing may overwrite.
#[derive(Clone, Default)]
pub struct LogPaths {
    files: BTreeSet<PathBuf>,
    /// Each pattern, with the folder that it starts from.
    patterns: BTreeSet<(PathBuf, Pattern)>,
}

impl LogPaths {
    /// Whether the file at this path, whose links are resolved, is one of the logs.
    #[cfg(feature = "cli")]
    pub fn contains(&self, path: &Path) -> bool {
        self.files.contains(path)
    }

    /// Whether a file at this path, whose links are resolved, would be pooled into one of the logs.
    #[cfg(feature = "cli")]
    pub fn would_pool(&self, path: &Path) -> bool {
        self.patterns.iter().any(|(start, pattern)| {
            let rest = path.strip_prefix(start);
            rest.is_ok_and(|rest| pattern.matches_with(&with_slashes(rest), MATCHING))
        })
    }

    /// The files that `path` stands for, in order of name. There is at least one.
    pub(super) fn find(&mut self, folder: &Path, path: &str) -> Result<Vec<LogFile>, LogError> {
        let path = path.replace('\\', "/");
        // A file's own name may have a wildcard in it, as `export [1].csv` does.
        let names = match path.find(WILDCARDS) {
            Some(wildcard) if !folder.join(&path).exists() => {
                self.matches(folder, &path, wildcard)?
            }
            _ => vec![path],
        };
        let is_pooled = names.len() > 1;
        let mut files = Vec::new();
        let mut paths = BTreeSet::new();
        for name in names {
            let file = LogFile::new(folder, &name);
            let file = file.map_err(|error| {
                if is_pooled {
                    error.in_file(&name)
                } else {
                    error
                }
            })?;
            // A link such as `latest.csv` must not make its rows count twice.
            if paths.insert(file.path.clone()) {
                files.push(file);
            }
        }
        self.files.extend(paths);
        Ok(files)
    }

    /// The names of the files that match `path`, whose first wildcard is at this position.
    fn matches(
        &mut self,
        folder: &Path,
        path: &str,
        wildcard: usize,
    ) -> Result<Vec<String>, LogError> {
        let (start, rest) = path.split_at(path[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
        let pattern = Pattern::new(rest).map_err(|error| bad_pattern(error.msg))?;
        let start_folder = fs::canonicalize(folder.join(start).join("."))?;
        let depth = if rest.contains("**") {
            usize::MAX
        } else {
            rest.split('/').count()
        };

        let mut names = Vec::new();
        let entries = WalkDir::new(&start_folder)
            .follow_links(true)
            .max_depth(depth);
        for (searched, entry) in entries.into_iter().enumerate() {
            if searched > MAX_SEARCHED_ENTRIES {
                return Err(too_many_entries());
            }
            let found = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) if error.loop_ancestor().is_some() => continue,
                // A link that leads nowhere is a fault only if it matches.
                Err(error)
                    if error
                        .io_error()
                        .is_some_and(|error| error.kind() == ErrorKind::NotFound) =>
                {
                    error.path().unwrap_or(&start_folder).into()
                }
                Err(error) => return Err(io::Error::from(error).into()),
            };
            let relative = with_slashes(found.strip_prefix(&start_folder).unwrap_or(&found));
            if pattern.matches_with(&relative, MATCHING) {
                names.push(format!("{start}{relative}"));
            }
        }
        names.sort_unstable();
        self.patterns.insert((start_folder, pattern));
        check_matches(&names)?;
        Ok(names)
    }
}

impl LogFile {
    fn new(folder: &Path, name: &str) -> Result<Self, LogError> {
        let path = folder.join(name);
        let metadata = fs::metadata(&path)?;
        check_before_opening(&metadata)?;
        Ok(Self {
            name: name.into(),
            path: fs::canonicalize(path)?,
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }
}

/// Refuses a file that is too large, and a pipe or a device, which could keep us waiting for ever.
fn check_before_opening(metadata: &Metadata) -> Result<(), LogError> {
    if !metadata.is_file() {
        return Err(LogError::new(
            Code::UnreadableLog,
            "the log is not a file",
            "give the path of a file, or pool those of a folder with a pattern such as \"logs/*.csv\"",
        ));
    }
    if metadata.len() > log::MAX_BYTES {
        return Err(log::too_large(log::MAX_BYTES));
    }
    Ok(())
}

/// Refuses sorted `names` if there are none, or if a file stands beside its own compressed copy.
fn check_matches(names: &[String]) -> Result<(), LogError> {
    if names.is_empty() {
        let help =
            "check the pattern, which is relative to the scenario's folder and minds letter case";
        return Err(LogError::new(
            Code::UnreadableLog,
            "no file matches the pattern",
            help,
        ));
    }
    for name in names {
        let packed = format!("{name}.gz");
        if names.binary_search(&packed).is_ok() {
            let message = format!(
                "the pattern matches both {} and {}, whose rows would count twice",
                quoted_path(name),
                quoted_path(&packed)
            );
            let help = "delete one of the two, or narrow the pattern";
            return Err(LogError::new(Code::UnreadableLog, message, help));
        }
    }
    Ok(())
}

fn bad_pattern(fault: &str) -> LogError {
    LogError::new(
        Code::UnreadableLog,
        format!("there is no such file, and the path is no pattern: {fault}"),
        "in a pattern, `*` is any part of a name, `?` or `[0-9]` one character, and `**/` any folders",
    )
}

fn too_many_entries() -> LogError {
    let limit = counted(MAX_SEARCHED_ENTRIES as u64, "file");
    let message = format!("the pattern searches more than the limit of {limit}");
    LogError::new(
        Code::Limit,
        message,
        "start it from the folder that has the logs",
    )
}
