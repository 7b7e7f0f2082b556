//! Loads the logs of a check from disk, and holds them together to the limit on rows.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::log_cache::{LogCache, LogKey, LogReading};
use super::log_paths::{LogFile, LogPaths};
use crate::interpret::{LoadedLog, Logs};
use crate::log::{self, Log, LogError, LogReader, Request, Survey};

pub struct FileLogs {
    /// The scenario's folder, which the paths of logs are relative to.
    folder: PathBuf,
    /// The bytes that stand in for some of those paths.
    in_memory: BTreeMap<String, Arc<Vec<u8>>>,
    /// The logs of the present check. All its cases get the same, even if a file changes meanwhile.
    in_use: HashMap<LogKey, LogReading>,
    /// The limit on the rows of all the logs that one check loads, and what is left of it.
    max_rows: u64,
    room: u64,
    cache: LogCache,
    pub paths_read: LogPaths,
}

impl FileLogs {
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            in_memory: BTreeMap::new(),
            in_use: HashMap::default(),
            max_rows: log::MAX_ROWS,
            room: log::MAX_ROWS,
            cache: LogCache::default(),
            paths_read: LogPaths::default(),
        }
    }

    pub fn with_files_in_memory(self, in_memory: BTreeMap<String, Arc<Vec<u8>>>) -> Self {
        Self { in_memory, ..self }
    }

    /// The path of a file in memory that the present check has not asked for.
    pub fn unread_file_in_memory(&self) -> Option<&String> {
        let is_read = |path: &String| self.in_use.keys().any(|(read, _)| read == path);
        self.in_memory.keys().find(|path| !is_read(path))
    }

    fn cached_or_read(&mut self, key: &LogKey) -> Result<LogReading, LogError> {
        let (path, request) = key;
        let in_memory = self.in_memory.get(path);
        let files = match in_memory {
            Some(_) => Vec::new(),
            None => self.paths_read.find(&self.folder, path)?,
        };
        let room = self.room;
        if let Some(reading) = self.cache.take(key, &files, room) {
            return Ok(reading);
        }
        self.cache.forget_if_above(self.max_rows / 4);

        let log = match in_memory {
            Some(bytes) => read_bytes(path, bytes, request, room),
            None => read_files(&files, request, room),
        };
        let mut rows = 0;
        let outcome = log.and_then(|log| {
            let counted_rows = log.arms.iter().map(log::counted_rows).sum();
            if counted_rows > room {
                return Err(log::too_many_rows());
            }
            rows = counted_rows;
            Ok(Arc::new(LoadedLog::new(log)))
        });
        Ok(LogReading {
            outcome,
            files,
            rows,
            room,
        })
    }
}

impl Logs for FileLogs {
    fn begin_check(&mut self) {
        self.cache.keep(self.in_use.drain());
        self.room = self.max_rows;
        self.paths_read = LogPaths::default();
    }

    fn load(&mut self, path: &str, request: Request) -> Result<Arc<LoadedLog>, LogError> {
        let key = (path.to_string(), request);
        if let Some(reading) = self.in_use.get(&key) {
            return reading.outcome.clone();
        }
        let reading = self.cached_or_read(&key)?;
        self.room -= reading.rows;
        let outcome = reading.outcome.clone();
        self.in_use.insert(key, reading);
        outcome
    }
}

fn read_bytes(name: &str, mut bytes: &[u8], request: &Request, room: u64) -> Result<Log, LogError> {
    let mut reader = LogReader::new(request, room);
    reader.read_file(name, &mut bytes)?;
    reader.finish()
}

fn read_files(files: &[LogFile], request: &Request, room: u64) -> Result<Log, LogError> {
    let mut reader = LogReader::new(request, room);
    for file in files {
        let opened = File::open(&file.path).map_err(LogError::from);
        match opened.and_then(|mut bytes| reader.read_file(&file.name, &mut bytes)) {
            Ok(()) => {}
            // The limit on rows is not the fault of the file that happens to pass it.
            Err(error) if files.len() == 1 || error == log::too_many_rows() => return Err(error),
            Err(error) => return Err(error.in_file(&file.name)),
        }
    }
    reader.finish()
}

/// Surveys the log at `path`, or the first of its files if the path is a pattern.
pub fn survey_log(folder: &Path, path: &str) -> Result<Survey, LogError> {
    let files = LogPaths::default().find(folder, path)?;
    Survey::of_file(&files[0].name, &mut File::open(&files[0].path)?)
}

#[cfg(feature = "cli")]
#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::log::{Column, Columns, Selection};

    fn request() -> Request {
        Request {
            columns: Columns {
                name: Some("m".into()),
                ..Columns::of_reward(Column::bare("r"))
            },
            selection: Selection::All,
        }
    }

    fn write_log(folder: &Path, name: &str, rows: usize) {
        fs::write(folder.join(name), format!("m,r\n{}", "x,1\n".repeat(rows))).unwrap();
    }

    #[test]
    fn the_logs_of_one_check_share_the_limit_on_rows() {
        let folder = tempfile::tempdir().unwrap();
        for (name, rows) in [("a", 60), ("b", 41), ("c", 40), ("long", 101)] {
            write_log(folder.path(), name, rows);
        }
        let mut logs = FileLogs {
            max_rows: 100,
            ..FileLogs::in_folder(folder.path())
        };
        let mut refused_in_check = |names: &[&'static str]| {
            logs.begin_check();
            let mut refused = names.to_vec();
            refused.retain(|name| logs.load(name, request()).err() == Some(log::too_many_rows()));
            refused
        };
        assert_eq!(
            refused_in_check(&["long", "a", "a", "b", "c"]),
            ["long", "b"]
        );
        assert_eq!(refused_in_check(&["b", "a"]), ["a"]);
        assert_eq!(refused_in_check(&["a", "c", "b"]), ["b"]);
        assert_eq!(refused_in_check(&["[ab]", "[ac]"]), ["[ab]"]);
    }

    #[test]
    fn a_pooled_log_is_read_again_only_when_its_files_change() {
        let folder = tempfile::tempdir().unwrap();
        let mut logs = FileLogs::in_folder(folder.path());
        let mut check = || {
            logs.begin_check();
            logs.load("*.csv", request()).unwrap()
        };
        let rows = |log: &LoadedLog| log.arms[0].evidence.as_ref().unwrap().counts.pulls;
        write_log(folder.path(), "1.csv", 1);
        let first = check();
        write_log(folder.path(), "notes.txt", 1);
        assert!(Arc::ptr_eq(&first, &check()));
        write_log(folder.path(), "2.csv", 2);
        assert_eq!(rows(&check()), 3);
        write_log(folder.path(), "2.csv", 4);
        assert_eq!(rows(&check()), 5);
        fs::remove_file(folder.path().join("1.csv")).unwrap();
        assert_eq!(rows(&check()), 4);
    }
}
