//! Judges the names in a log: whether two are alike, and whether one labels a row of totals.

use unicode_normalization::UnicodeNormalization;

use super::row::is_invisible;

/// What spreadsheets call a total, in several languages.
const TOTALS: [&str; 12] = [
    "total",
    "totals",
    "subtotal",
    "totale",
    "totaal",
    "gesamt",
    "gesamtergebnis",
    "summe",
    "итого",
    "合计",
    "合計",
    "总计",
];
/// These words are less often labels, so they count only when they are the whole name.
const SUMMARIES: [&str; 8] = [
    "all", "average", "avg", "count", "mean", "median", "overall", "sum",
];

/// Removes from `name` what a reader overlooks: letter case, spacing, a final point, and how its
/// letters are encoded.
pub fn folded(name: &str) -> String {
    let visible: String = name.nfkc().filter(|&c| !is_invisible(c)).collect();
    let lower_case = visible.trim_end_matches('.').to_lowercase();
    let words: Vec<&str> = lower_case.split_whitespace().collect();
    words.join(" ")
}

/// Removes what copying can leave on a name: half a pair of quotes, and a terminal's colour codes.
fn without_debris(name: &str) -> String {
    let mut pieces = name.split("\u{1b}[");
    let mut clean = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        // A colour code goes on with numbers and semicolons, and ends in `m`.
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        clean.push_str(after_numbers.strip_prefix('m').unwrap_or(piece));
    }
    clean.trim_matches('"').into()
}

/// Whether `text` has the traces of bytes that were not text, or were in another encoding.
pub fn is_garbled(text: &str) -> bool {
    text.contains(['\0', char::REPLACEMENT_CHARACTER])
}

/// Whether `cell` could label a total, as "Total:", "Grand total", "basic Total" and "Average" do.
pub fn may_label_total(cell: &[u8]) -> bool {
    let label = folded(&String::from_utf8_lossy(cell));
    let words: Vec<&str> = label
        .split(' ')
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()))
        .collect();
    match words[..] {
        [only] => TOTALS.contains(&only) || SUMMARIES.contains(&only),
        [first, .., last] => TOTALS.contains(&first) || TOTALS.contains(&last),
        [] => false,
    }
}

/// Whether `name` is one word, and that is a word for a total or an average.
pub fn is_word_for_total(name: &str) -> bool {
    !name.contains(' ') && may_label_total(name.as_bytes())
}

/// What two spellings of one arm's name have in common.
pub fn name_key(name: &str) -> String {
    folded(&without_debris(name))
}

/// Whether `name` is nothing but a word for a total, and so labels one however many rows have it.
pub fn surely_labels_total(name: &str) -> bool {
    TOTALS.contains(&folded(name).trim_end_matches(':'))
}
