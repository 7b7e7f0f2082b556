//! Keeps the logs of earlier checks, so that an editor reads each again only when it has changed.

use std::sync::Arc;

use foldhash::HashMap;

use super::log_paths::LogFile;
use crate::interpret::LoadedLog;
use crate::log::{self, LogError, Request};

/// An editor may ask for another log or column at each keystroke, so the cache needs a bound.
const MOST_CACHED: usize = 64;

/// A log's path as the scenario spells it, and what is asked of it.
pub type LogKey = (String, Request);

/// What came of reading a log.
pub struct LogReading {
    pub outcome: Result<Arc<LoadedLog>, LogError>,
    /// The files as they were when they were read.
    pub files: Vec<LogFile>,
    /// How many rows the arms count for.
    pub rows: u64,
    /// How many rows there was room for.
    pub room: u64,
}

#[derive(Default)]
pub struct LogCache {
    readings: HashMap<LogKey, LogReading>,
    /// How many rows all of them count for.
    rows: u64,
}

impl LogCache {
    /// Keeps all that the latest check used. The older ones go once there are many.
    pub fn keep(&mut self, latest: impl IntoIterator<Item = (LogKey, LogReading)>) {
        if self.readings.len() >= MOST_CACHED {
            self.readings.clear();
        }
        self.readings.extend(latest);
        self.rows = self.readings.values().map(|reading| reading.rows).sum();
    }

    /// Takes out a reading, if reading these `files` with this much `room` would give the same.
    pub fn take(&mut self, key: &LogKey, files: &[LogFile], room: u64) -> Option<LogReading> {
        let reading = self.readings.remove(key)?;
        self.rows -= reading.rows;
        let lacked_room = reading.outcome.as_ref().err() == Some(&log::too_many_rows());
        let room_suits = if lacked_room {
            room <= reading.room
        } else {
            reading.rows <= room
        };
        (room_suits && reading.files == files).then_some(reading)
    }

    /// Gives up its memory, if it holds more rows than this.
    pub fn forget_if_above(&mut self, rows: u64) {
        if self.rows > rows {
            *self = Self::default();
        }
    }
}
