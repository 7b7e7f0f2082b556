//! Reads a log into arms, in one pass that keeps only what a simulated pull draws.
//!
//! However the log was saved, the arms are the same. Whatever could be read in two ways is refused.
//!
//! `text` unpacks a file and names its format. `row_reader` or `json_lines` then gives one `Row` at
//! a time to a `FileReader`, which finds the row's pulls whatever the log's shape, and adds them to
//! the `ArmPool` that all the log's files share.
//!
//! Apart from that, a `Survey` describes a file's first rows, and `shape` guesses from it which
//! column is which. That is how an error can write the line that would have read the file.

mod advice;
mod arm;
mod arm_pool;
mod columns;
mod cost;
mod doubts;
mod error;
mod evidence;
mod exact_sum;
mod file_reader;
mod format;
mod header;
mod heading_words;
mod headings;
mod json_cells;
mod json_lines;
mod layout;
mod names;
mod number;
mod number_column;
mod outlier;
mod partial_arm;
mod pull;
mod read;
mod records;
mod row;
mod row_limit;
mod row_reader;
mod shape;
mod spellings;
mod splitter;
mod survey;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod wide_shape;

pub use arm::CostSpread;
pub use columns::{Column, Columns, Reading, Request, Selection, as_string};
pub use error::{LogArgument, LogError, quoted_path};
pub use evidence::{Evidence, simulated_arm, summarise};
pub use read::{Log, LogReader};
pub use records::{RecordRow, Records, read_records};
pub use row_limit::{MAX_ROWS, counted_rows, too_many_rows};
pub use shape::Guess;
pub use survey::{ColumnKind, ColumnSample, Survey};
pub use template::is_template;
pub use text::{MAX_BYTES, too_large};
