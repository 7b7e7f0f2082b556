//! Tells a log's format from its name and first bytes, and refuses the formats that are not read.

use super::error::LogError;
use crate::diagnostic::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    JsonLines,
}

/// A format that people keep results in, but that is not read.
struct Foreign {
    /// What completes "the log is …".
    name: &'static str,
    way_out: &'static str,
}

const UNPACK: &str = "unpack it; a log may be compressed only with gzip, one file at a time";

const WORKBOOK: Foreign = Foreign {
    name: "a workbook",
    way_out: "save the sheet as \"CSV UTF-8\"",
};
const ZIP: Foreign = Foreign {
    name: "a zip archive or a workbook",
    way_out: "unpack it, or save the sheet as \"CSV UTF-8\"",
};
const TAR: Foreign = Foreign {
    name: "a tar archive",
    way_out: "unpack it, and pool its files with a pattern such as \"logs/*.csv\"",
};
const YAML: Foreign = Foreign {
    name: "YAML",
    way_out: "write it as JSON Lines, as `yq -o=json -I=0 '.[]' log.yaml > log.jsonl` does",
};
const JSON_ARRAY: Foreign = Foreign {
    name: "a JSON array",
    way_out: "write it as JSON Lines, as `jq -c '.[]' log.json > log.jsonl` does",
};
const JSON_DOCUMENT: Foreign = Foreign {
    name: "a JSON document",
    way_out: "write it as JSON Lines, with each row on a line of its own, as \
              `jq -c '.results[]' log.json > log.jsonl` does for the list under \"results\"",
};

/// The formats that are known by their first bytes.
const SIGNATURES: [(&[u8], Foreign); 8] = [
    (b"\xd0\xcf\x11\xe0", WORKBOOK),
    (
        b"PAR1\x15",
        Foreign {
            name: "a Parquet file",
            way_out: "save it as CSV, as pandas does with `read_parquet(…).to_csv(…)`",
        },
    ),
    (
        b"ARROW1\0",
        Foreign {
            name: "an Arrow or Feather file",
            way_out: "save it as CSV, as pandas does with `read_feather(…).to_csv(…)`",
        },
    ),
    (
        b"SQLite format 3\0",
        Foreign {
            name: "an SQLite database",
            way_out: "export the table, as `sqlite3 -csv -header log.db 'select * from …'` does",
        },
    ),
    (
        b"\x80\x05\x95",
        Foreign {
            name: "a Python pickle",
            way_out: "save it as CSV, as pandas does with `read_pickle(…).to_csv(…)`",
        },
    ),
    (
        b"\x28\xb5\x2f\xfd",
        Foreign {
            name: "compressed with Zstandard",
            way_out: UNPACK,
        },
    ),
    (
        b"\xfd7zXZ\0",
        Foreign {
            name: "compressed with xz",
            way_out: UNPACK,
        },
    ),
    (
        b"BZh91AY&SY",
        Foreign {
            name: "compressed with bzip2",
            way_out: UNPACK,
        },
    ),
];

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const TAR_SIGNATURE: &[u8] = b"ustar";
const TAR_SIGNATURE_POSITION: usize = 257;

impl Format {
    /// The format of the file with this name, whose unpacked text starts with `opening`.
    pub(super) fn of(file: &str, opening: &[u8]) -> Result<Self, LogError> {
        let extension = extension(file);
        let text = opening.trim_ascii();
        let foreign = foreign_bytes(&extension, opening).or_else(|| foreign_text(&extension, text));
        if let Some(Foreign { name, way_out }) = foreign {
            let message = format!("the log is {name}, and only CSV and JSON Lines are read");
            return Err(LogError::new(Code::UnreadableLog, message, *way_out));
        }
        if matches!(extension.as_str(), "jsonl" | "ndjson") || starts_object(text) {
            Ok(Self::JsonLines)
        } else {
            Ok(Self::Csv)
        }
    }
}

/// The extension in lower case, once any `.gz` is taken off.
fn extension(file: &str) -> String {
    let file = file.to_ascii_lowercase();
    let unpacked = file.strip_suffix(".gz").unwrap_or(&file);
    let (_, extension) = unpacked.rsplit_once('.').unwrap_or_default();
    extension.into()
}

fn foreign_bytes(extension: &str, opening: &[u8]) -> Option<&'static Foreign> {
    if opening.starts_with(ZIP_SIGNATURE) {
        let is_workbook = matches!(extension, "xlsx" | "xlsm" | "xlsb" | "ods" | "numbers");
        return Some(if is_workbook { &WORKBOOK } else { &ZIP });
    }
    let tar_field = opening.get(TAR_SIGNATURE_POSITION..).unwrap_or_default();
    if tar_field.starts_with(TAR_SIGNATURE) && opening.contains(&0) {
        return Some(&TAR);
    }
    let mut signatures = SIGNATURES.iter();
    let (_, foreign) = signatures.find(|(signature, _)| opening.starts_with(signature))?;
    Some(foreign)
}

fn foreign_text(extension: &str, text: &[u8]) -> Option<&'static Foreign> {
    let starts_like_yaml = text.starts_with(b"---") || text.starts_with(b"- ");
    let may_have_title = matches!(extension, "csv" | "tsv" | "txt");
    if matches!(extension, "yaml" | "yml") || (starts_like_yaml && !may_have_title) {
        return Some(&YAML);
    }
    if let Some(items) = text.strip_prefix(b"[")
        && (starts_object(items.trim_ascii_start()) || extension == "json")
    {
        return Some(&JSON_ARRAY);
    }
    let mut lines = text.split(|&byte| byte == b'\n');
    let spans_lines = lines.next()?.trim_ascii() == b"{";
    let is_alone = extension == "json" && starts_object(text) && lines.next().is_none();
    (spans_lines || is_alone).then_some(&JSON_DOCUMENT)
}

/// A single quote counts too, so that a Python dictionary is refused as bad JSON and not as bad CSV.
fn starts_object(text: &[u8]) -> bool {
    let Some(inside) = text.strip_prefix(b"{") else {
        return false;
    };
    matches!(inside.trim_ascii_start().first(), Some(b'"' | b'\''))
}
