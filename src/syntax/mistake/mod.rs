//! Names the cause of a statement that the grammar refuses, from what people really type.
//!
//! A new statement or clause needs nothing here: `unexpected` words an error from the grammar
//! alone. To give a common mistake a better message, add a row to a table in `clauses`, `money` or
//! `punctuation`. Only a mistake whose message or span must be worked out needs a function, and a
//! line in [`DETECTORS`].

mod characters;
mod clauses;
mod commas;
mod comparisons;
mod digits;
mod failure;
mod first_word;
mod lines;
mod money;
mod names;
mod numbers;
mod punctuation;
mod signs;
mod table;
mod unclosed;
mod unexpected;
mod wording;

pub use characters::is_invisible;
pub use commas::{check_call_commas, check_comma_before_number, check_list_commas};
pub use failure::ParseFailure;
pub use first_word::{is_assignment, misspelt_keyword, omitted_keyword};
pub use lines::{LONGEST_FIXED, split_statement};

use crate::diagnostic::Diagnostic;
use table::Detector::{self, Function, Marks, Words};

/// Every way to explain a failure, in the order in which they are tried. The first that applies
/// gives the error, so the surest causes come first. The rows of a table are tried in order too.
const DETECTORS: &[Detector] = &[
    // A character or a comment from elsewhere is wrong wherever it stands.
    Function(characters::invisible_character),
    Function(characters::superscript),
    Function(characters::root_sign),
    Function(characters::lookalike),
    Function(characters::foreign_comment),
    Function(characters::foreign_quotes),
    // After one of these, the rest of the line cannot be taken at face value.
    Function(first_word::unknown_statement),
    Function(unclosed::string),
    Function(lines::stray_line_break),
    // Before the cost, a cap would pass for a part of the arm's name.
    Words(money::CAPS),
    // Names come before numbers and marks, as `gpt-4.5` and `2nd` hold both.
    Function(names::unquoted_text),
    Function(names::quoted_policy),
    Function(names::arm_name),
    Function(names::variable_name),
    Function(names::policy_name),
    // Numbers come before marks, as `10,000` and `5%` hold one.
    Function(numbers::currency),
    Function(numbers::three_dots),
    Function(numbers::percentage),
    Function(numbers::comma),
    Function(numbers::grouped_thousands),
    Function(numbers::stray_point),
    Function(numbers::letters_after_digits),
    // A sign with another spelling here comes before a mark that does not belong at all.
    Function(signs::foreign_operator),
    Function(signs::foreign_comparison),
    Function(signs::foreign_binding),
    Function(signs::colon_range),
    Words(comparisons::IN_FORMULA),
    Function(punctuation::braces),
    Marks(punctuation::SEMICOLONS),
    Marks(punctuation::COMMAS),
    Marks(punctuation::OTHER_MARKS),
    // A bracket that is left open makes whatever follows look wrong.
    Function(unclosed::bracket),
    // What remains are guesses, from those about one statement to the most general.
    Words(clauses::IN_RANGE),
    Words(money::IN_BUDGET),
    Function(unexpected::misspelt_clause),
    Words(money::IN_FEEDBACK),
    Words(clauses::IN_LOG),
    Words(clauses::IN_ARM),
    Words(clauses::IN_CONDITION),
    Words(clauses::IN_TEXT),
    Function(unexpected::bare_arguments),
    Words(clauses::LEFT_OUT),
    Words(clauses::LEFT_OVER),
];

/// The error for `failure`. Its fix, if it has one, is a guess that has not been tried yet.
pub fn explain(failure: &ParseFailure) -> Diagnostic {
    DETECTORS
        .iter()
        .find_map(|detector| detector.explain(failure))
        .unwrap_or_else(|| unexpected::from_grammar(failure))
}
