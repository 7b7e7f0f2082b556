//! From text to a syntax tree, and back to text in the canonical layout.
//!
//! [`parse`] cuts a file into statements and reads each alone, so that a broken statement gives
//! one error and leaves the others readable. What names mean is left to `interpret`.

mod build;
mod clause;
mod file;
mod fixes;
mod format;
mod grammar;
mod keyword;
mod limits;
mod mistake;
mod prescan;
mod read;
mod recovery;
mod spacing;
#[cfg(test)]
mod tests;
mod tree;
mod words;

#[cfg(feature = "cli")]
pub use clause::Clause;
pub use file::parse;
pub use format::format;
pub use keyword::Keyword;
pub use limits::*;
pub use read::parse_expression;
pub use spacing::one_line;
pub use tree::*;
pub use words::{is_word_character, leading_word, name_text, string_length};
