//! Reads scenarios and golden files as text, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::paths::is_stdin;
use crate::syntax::MAX_BYTES;

/// Reads a scenario's text, or just enough of it for the parser to refuse it as too large.
pub fn read_scenario(path: &Path) -> io::Result<String> {
    // A file of nothing but Windows line ends shrinks to half, and must still pass the limit then.
    let most_bytes = 2 * MAX_BYTES as u64 + 2;
    read_text(open_input(path)?, most_bytes)
}

/// Opens a file, or standard input for `-`.
pub fn open_input(path: &Path) -> io::Result<Box<dyn Read>> {
    if is_stdin(path) {
        Ok(Box::new(io::stdin()))
    } else {
        Ok(Box::new(File::open(path)?))
    }
}

pub fn read_golden(path: &Path) -> io::Result<String> {
    read_text(File::open(path)?, u64::MAX)
}

/// Decodes `bytes` and makes its line ends plain. Bytes that are not text become U+FFFD, which the
/// parser then points at.
fn read_text(bytes: impl Read, most_bytes: u64) -> io::Result<String> {
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    let mut decoded = Vec::new();
    decoder.take(most_bytes).read_to_end(&mut decoded)?;
    Ok(String::from_utf8_lossy(&decoded).replace("\r\n", "\n"))
}
