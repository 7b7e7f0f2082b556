//! Turns a file's bytes into text, unpacking and decoding them within the limit on size.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::error::LogError;
use super::format::Format;
use super::row::MAX_ROW_BYTES;
use crate::diagnostic::Code;
use crate::text::counted;

pub const MAX_BYTES: u64 = 2 << 30;

/// The header is looked for in so many bytes, and a survey takes its sample from them.
const OPENING_BYTES: u64 = 1 << 20;
const BUFFER_BYTES: usize = 64 << 10;
const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

/// The start of a file's text, up to the end of a line.
pub struct Opening {
    pub format: Format,
    pub text: Vec<u8>,
    /// Whether the file has nothing more.
    pub is_whole: bool,
}

/// Calls `read` with the opening of a file, and with a reader of its whole text.
pub fn with_text<T>(
    file: &str,
    bytes: &mut dyn Read,
    max_bytes: u64,
    read: impl FnOnce(&Opening, &mut dyn BufRead) -> Result<T, LogError>,
) -> Result<T, LogError> {
    let mut bytes = BufReader::new(bytes);
    let is_packed = bytes.fill_buf()?.starts_with(&GZIP_SIGNATURE);
    let unpacked: Box<dyn Read + '_> = if is_packed {
        Box::new(MultiGzDecoder::new(bytes))
    } else {
        Box::new(bytes)
    };
    let mut limited = unpacked.take(max_bytes + 1);
    let outcome = decode_and_read(file, &mut limited, read);
    // This comes before any other error, which may be about the row that the limit cut in two.
    if limited.limit() == 0 {
        let mut error = too_large(max_bytes);
        if is_packed {
            error.message += " once it is unpacked";
        }
        return Err(error);
    }
    outcome
}

fn decode_and_read<T>(
    file: &str,
    bytes: &mut dyn Read,
    read: impl FnOnce(&Opening, &mut dyn BufRead) -> Result<T, LogError>,
) -> Result<T, LogError> {
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    let mut rest = BufReader::with_capacity(BUFFER_BYTES, decoder);
    let mut text = Vec::new();
    rest.by_ref().take(OPENING_BYTES).read_to_end(&mut text)?;
    let mut rest_of_line = rest.by_ref().take(MAX_ROW_BYTES as u64);
    rest_of_line.read_until(b'\n', &mut text)?;
    let opening = Opening {
        format: Format::of(file, &text)?,
        is_whole: rest.fill_buf()?.is_empty(),
        text,
    };
    read(&opening, &mut opening.text.as_slice().chain(rest))
}

pub fn too_large(max_bytes: u64) -> LogError {
    let limit = counted(max_bytes, "byte");
    LogError::new(
        Code::Limit,
        format!("the log is larger than the limit of {limit}"),
        "keep only the columns in use, or fewer rows",
    )
}
