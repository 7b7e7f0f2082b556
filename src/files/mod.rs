//! All reading and writing of files. `clippy.toml` keeps the other modules from doing any.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

#[cfg(feature = "cli")]
mod companions;
mod log_cache;
mod log_paths;
mod logs;
#[cfg(feature = "cli")]
mod outputs;
mod paths;
mod read;
#[cfg(feature = "cli")]
mod search;
#[cfg(feature = "cli")]
mod write;

#[cfg(feature = "cli")]
pub use companions::golden_file;
pub use log_paths::LogPaths;
pub use logs::FileLogs;
#[cfg(feature = "cli")]
pub use logs::survey_log;
#[cfg(feature = "cli")]
pub use outputs::{OutputFolder, portable_folder};
#[cfg(feature = "cli")]
pub use paths::path_from;
pub use paths::{EXTENSION, folder_of, is_file, is_folder, is_stdin};
pub use read::{open_input, read_golden, read_scenario};
#[cfg(feature = "cli")]
pub use search::scenarios_in;
#[cfg(feature = "cli")]
pub use write::{create, replace};
