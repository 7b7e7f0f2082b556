//! Loads logs from disk, and reads each again only when it has changed.

use std::fs::{self, File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::diagnostic::Code;
use crate::interpret::{Logs, PricedArm};
use crate::log::{self, Columns, LogError, LoggedArm};
use crate::model::distribution::from_log;
use crate::model::{Arm, Cost};

/// An editor may ask for another log or column at each keystroke, so the cache needs a bound.
const MOST_CACHED: usize = 64;

type ArmsOrError = Result<Arc<[PricedArm]>, LogError>;

pub struct FileLogs {
    /// The scenario's folder, which the paths of logs are relative to.
    folder: PathBuf,
    /// The oldest entry comes first.
    cache: Vec<CachedLog>,
    /// The limit on the rows of all the logs that one check loads.
    max_rows: u64,
    rows_in_use: u64,
    /// Every file that has been read, with its links resolved.
    pub paths_read: Vec<PathBuf>,
}

struct CachedLog {
    path: PathBuf,
    columns: Columns,
    version: FileVersion,
    arms: ArmsOrError,
    /// How many rows the arms count for.
    rows: u64,
    /// How many rows there was room for when it was read.
    room: u64,
    /// Whether the present check has loaded it.
    is_in_use: bool,
}

impl CachedLog {
    /// Whether it was refused for a lack of room, and there is more room now.
    fn may_fit_now(&self, room: u64) -> bool {
        room > self.room && self.arms.as_ref().err() == Some(&log::too_many_rows())
    }
}

/// What shows that a file has changed, without reading it.
#[derive(PartialEq)]
struct FileVersion {
    length: u64,
    modified: Option<SystemTime>,
}

impl FileLogs {
    pub fn in_folder(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            cache: Vec::new(),
            max_rows: log::MAX_ROWS,
            rows_in_use: 0,
            paths_read: Vec::new(),
        }
    }

    /// Makes room for a new log, if those of earlier checks take much memory.
    fn forget_large_unused_logs(&mut self) {
        let unused = self.cache.iter().filter(|cached| !cached.is_in_use);
        if unused.map(|cached| cached.rows).sum::<u64>() > self.max_rows / 4 {
            self.cache.retain(|cached| cached.is_in_use);
        }
    }
}

impl Logs for FileLogs {
    fn begin_check(&mut self) {
        self.rows_in_use = 0;
        for cached in &mut self.cache {
            cached.is_in_use = false;
        }
    }

    fn load(&mut self, path: &str, columns: &Columns) -> ArmsOrError {
        let path = self.folder.join(path.replace('\\', "/"));
        let metadata = fs::metadata(&path)?;
        let version = FileVersion {
            length: metadata.len(),
            modified: metadata.modified().ok(),
        };
        self.cache
            .retain(|cached| cached.path != path || cached.version == version);
        let room = self.max_rows - self.rows_in_use;
        self.cache
            .retain(|cached| cached.path != path || !cached.may_fit_now(room));
        for cached in &mut self.cache {
            if cached.path != path || cached.columns != *columns {
                continue;
            }
            if !cached.is_in_use {
                if cached.rows > room {
                    return Err(log::too_many_rows());
                }
                cached.is_in_use = true;
                self.rows_in_use += cached.rows;
            }
            return cached.arms.clone();
        }

        check_before_opening(&metadata)?;
        self.forget_large_unused_logs();
        let (arms, rows) = match read_arms(File::open(&path)?, columns, room) {
            Ok((arms, rows)) => (Ok(arms), rows),
            Err(error) => (Err(error), 0),
        };
        self.rows_in_use += rows;
        let resolved = fs::canonicalize(&path)?;
        if !self.paths_read.contains(&resolved) {
            self.paths_read.push(resolved);
        }
        if self.cache.len() == MOST_CACHED {
            self.cache.remove(0);
        }
        self.cache.push(CachedLog {
            path,
            columns: columns.clone(),
            version,
            arms: arms.clone(),
            rows,
            room,
            is_in_use: true,
        });
        arms
    }
}

/// Refuses a file that is too large, and a pipe or a device, which could keep us waiting for ever.
fn check_before_opening(metadata: &Metadata) -> Result<(), LogError> {
    if !metadata.is_file() {
        return Err(LogError::new(
            Code::UnreadableLog,
            "the log is not a file",
            "give the path of a CSV file",
        ));
    }
    if metadata.len() > log::MAX_BYTES {
        return Err(log::too_large(log::MAX_BYTES));
    }
    Ok(())
}

/// Also gives the number of rows that the arms count for, which is at most `room`.
fn read_arms(
    file: File,
    columns: &Columns,
    room: u64,
) -> Result<(Arc<[PricedArm]>, u64), LogError> {
    let arms = log::read(file, columns, room)?;
    let rows = arms.iter().map(|arm| log::counted_rows(&arm.rewards)).sum();
    if rows > room {
        return Err(log::too_many_rows());
    }
    Ok((arms.into_iter().map(priced_arm).collect(), rows))
}

fn priced_arm(logged: LoggedArm) -> PricedArm {
    PricedArm {
        arm: Arm {
            name: logged.name,
            cost: logged.cost.map_or(Cost::FREE, Cost::Fixed),
            reward: from_log(logged.rewards),
        },
        cost_spread: logged.cost_spread,
    }
}

#[cfg(feature = "cli")]
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_logs_of_one_check_share_the_limit_on_rows() {
        let folder = tempfile::tempdir().unwrap();
        for (name, rows) in [("a", 60), ("b", 41), ("c", 40), ("long", 101)] {
            fs::write(
                folder.path().join(name),
                format!("m,r\n{}", "x,1\n".repeat(rows)),
            )
            .unwrap();
        }
        let columns = Columns {
            name: "m".into(),
            cost: None,
            reward: "r".into(),
        };
        let mut logs = FileLogs {
            max_rows: 100,
            ..FileLogs::in_folder(folder.path())
        };
        let mut refused_in_check = |names: &[&'static str]| {
            logs.begin_check();
            let mut refused = names.to_vec();
            refused.retain(|name| logs.load(name, &columns).err() == Some(log::too_many_rows()));
            refused
        };
        assert_eq!(
            refused_in_check(&["long", "a", "a", "b", "c"]),
            ["long", "b"]
        );
        assert_eq!(refused_in_check(&["b", "a"]), ["a"]);
        assert_eq!(refused_in_check(&["a", "c", "b"]), ["b"]);
    }
}
