//! Answers questions about a path.

use std::path::Path;

/// The extension of a scenario's file.
pub const EXTENSION: &str = "bandit";

/// Whether `path` is the `-` that stands for standard input.
pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Whether `path` ends in `.bandit`, in any letter case.
pub fn has_scenario_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case(EXTENSION)
}

/// The folder that holds `path`. For a bare name it is the current folder.
pub fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// A path from the current folder, as a scenario in `folder` must write it.
#[cfg(feature = "cli")]
pub fn path_from(folder: &Path, path: &str) -> std::io::Result<String> {
    if Path::new(path).is_absolute() {
        return Ok(path.into());
    }
    let whole = Path::new(".").canonicalize()?.join(path);
    let relative = pathdiff::diff_paths(&whole, folder.canonicalize()?).unwrap_or(whole);
    Ok(with_slashes(&relative))
}

/// The path as every system reads it in a scenario.
pub(super) fn with_slashes(path: &Path) -> String {
    path.to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/")
}
