//! Understands the ways in which a cell may spell a number.
//!
//! A *plain* number is spelt as a program would spell it: in ASCII, with a decimal point, and with
//! nothing between its thousands.

use crate::model::Fraction;

/// The most characters in a number. With [`MAX_EXPONENT`], it keeps exact values small.
pub const MAX_LENGTH: usize = 400;
/// With a larger exponent than this, a number of that length is 0 or infinite as a float.
const MAX_EXPONENT: u32 = 800;

/// The characters beyond ASCII that a number may hold, each with the one that it stands for.
const TYPESET_CHARACTERS: [(&str, u8); 5] = [
    ("\u{2212}", b'-'), // minus sign
    ("\u{a0}", b' '),   // no-break space
    ("\u{202f}", b' '), // narrow no-break space
    ("\u{2009}", b' '), // thin space
    ("\u{2019}", b' '), // apostrophe, which groups thousands in Switzerland
];

/// How programs, databases and spreadsheets in several languages write true and false.
const TRUTH_WORDS: [(&str, &str); 7] = [
    ("true", "false"),
    ("yes", "no"),
    ("t", "f"),
    ("y", "n"),
    ("wahr", "falsch"),
    ("vrai", "faux"),
    ("verdadero", "falso"),
];

/// What they write in place of a value that is missing.
const BLANK_MARKERS: [&str; 8] = ["na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    #[inline(always)]
    pub fn from_byte(byte: u8) -> Option<Self> {
        match byte {
            b'.' => Some(Self::Point),
            b',' => Some(Self::Comma),
            _ => None,
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }
}

/// Reads a few digits with at most one point among them, and says whether it had the point.
///
/// Most cells of a log are such, and a parser of all floats takes twice as long over them. The
/// digits and the power of ten are both exact, so their quotient is the nearest float.
#[inline(always)]
pub fn short_decimal(cell: &[u8]) -> Option<(f64, bool)> {
    const POWERS_OF_TEN: [f64; 10] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    if cell.len() > POWERS_OF_TEN.len() || !cell.last()?.is_ascii_digit() {
        return None;
    }
    let mut digits = 0;
    let mut decimals = 0;
    for (position, &byte) in cell.iter().enumerate() {
        if byte.is_ascii_digit() {
            digits = 10 * digits + i64::from(byte - b'0');
        } else if byte == b'.' && decimals == 0 {
            decimals = cell.len() - 1 - position;
        } else {
            return None;
        }
    }
    Some((digits as f64 / POWERS_OF_TEN[decimals], decimals > 0))
}

/// Writes `cell` into `plain` as a plain number, and returns the decimal mark that it implies.
///
/// A lone point or comma is taken for a decimal mark. If `cell` is not a number, neither is
/// `plain`.
pub fn make_plain(cell: &[u8], plain: &mut Vec<u8>) -> Option<DecimalMark> {
    plain.clear();
    let mut last_mark = None;
    let mut is_grouped = false;
    let mut rest = cell;
    while let Some((byte, after)) = next_as_ascii(rest) {
        if let Some(mark) = DecimalMark::from_byte(byte) {
            is_grouped |= last_mark.is_some();
            last_mark = Some(mark);
            plain.push(b'.');
        } else if byte == b' ' || byte == b'\'' {
            is_grouped = true;
            plain.push(b' ');
        } else {
            plain.push(byte);
        }
        rest = after;
    }
    if is_grouped {
        remove_grouping(cell, plain)
    } else {
        last_mark
    }
}

/// Takes the next byte off `text`, or the ASCII that its next character stands for.
#[inline(always)]
fn next_as_ascii(text: &[u8]) -> Option<(u8, &[u8])> {
    let (&byte, after_byte) = text.split_first()?;
    if !byte.is_ascii() {
        for (typeset, ascii) in TYPESET_CHARACTERS {
            if let Some(after_character) = text.strip_prefix(typeset.as_bytes()) {
                return Some((ascii, after_character));
            }
        }
    }
    Some((byte, after_byte))
}

/// Takes the thousands separators out of `plain`, if they stand where they should, and returns the
/// decimal mark that `cell` implies. By now the commas in `plain` have become points.
fn remove_grouping(cell: &[u8], plain: &mut Vec<u8>) -> Option<DecimalMark> {
    let marks = cell.iter().filter_map(|&byte| DecimalMark::from_byte(byte));
    let last_mark = marks.clone().next_back();
    let like_the_last = marks
        .clone()
        .filter(|&mark| Some(mark) == last_mark)
        .count();
    // The last mark starts a fraction if it is the only one of its kind.
    let has_fraction = like_the_last == 1;
    let marks_agree = has_fraction || like_the_last == marks.count();

    let end_of_whole = match plain.iter().rposition(|&byte| byte == b'.') {
        Some(position) if has_fraction => position,
        _ => plain.len(),
    };
    let mut groups = without_sign(&plain[..end_of_whole]).split(is_group_separator);
    let groups_are_right = groups.next().is_some_and(is_first_group) && groups.all(is_later_group);
    if groups_are_right && marks_agree {
        let mut position = 0;
        plain.retain(|byte| {
            position += 1;
            position > end_of_whole || !is_group_separator(byte)
        });
    }

    if has_fraction {
        last_mark
    } else {
        // Commas that only group imply a decimal point, and the other way round.
        last_mark.map(DecimalMark::other)
    }
}

fn is_group_separator(byte: &u8) -> bool {
    matches!(byte, b'.' | b' ')
}

fn is_first_group(digits: &[u8]) -> bool {
    (1..=3).contains(&digits.len()) && digits[0] != b'0' && digits.iter().all(u8::is_ascii_digit)
}

fn is_later_group(digits: &[u8]) -> bool {
    digits.len() == 3 && digits.iter().all(u8::is_ascii_digit)
}

/// Whether a plain number is like `1.234`, whose mark may as well have separated thousands.
pub fn is_ambiguous(plain: &[u8]) -> bool {
    match without_sign(plain).split_last_chunk::<4>() {
        Some((whole, [b'.', fraction @ ..])) => is_first_group(whole) && is_later_group(fraction),
        _ => false,
    }
}

fn without_sign(plain: &[u8]) -> &[u8] {
    match plain {
        [b'-' | b'+', rest @ ..] => rest,
        _ => plain,
    }
}

/// The value of such a number if its mark did separate thousands.
pub fn as_thousands(value: f64) -> f64 {
    (value * 1000.0).round()
}

/// The number that a cell spells, if a lone point or comma is its decimal mark.
#[derive(Clone, Copy, Debug)]
pub struct LikelyNumber {
    pub value: f64,
    pub mark: Option<DecimalMark>,
    /// Whether that mark may as well separate thousands.
    pub is_ambiguous: bool,
}

impl LikelyNumber {
    pub fn of(cell: &[u8]) -> Option<Self> {
        let mut plain = Vec::new();
        let mark = make_plain(cell, &mut plain);
        Some(Self {
            value: fast_float2::parse(&plain).ok()?,
            mark,
            is_ambiguous: is_ambiguous(&plain),
        })
    }

    pub fn without_mark(value: f64) -> Self {
        Self {
            value,
            mark: None,
            is_ambiguous: false,
        }
    }
}

pub fn is_number(cell: &[u8]) -> bool {
    LikelyNumber::of(cell).is_some()
}

/// 1 for a word such as `TRUE` or `yes`, and 0 for its opposite.
pub fn truth_value(cell: &[u8]) -> Option<f64> {
    for (word_for_true, word_for_false) in TRUTH_WORDS {
        if cell.eq_ignore_ascii_case(word_for_true.as_bytes()) {
            return Some(1.0);
        }
        if cell.eq_ignore_ascii_case(word_for_false.as_bytes()) {
            return Some(0.0);
        }
    }
    None
}

/// Whether a cell is empty, or says that its value is missing.
#[inline]
pub fn is_blank(cell: &[u8]) -> bool {
    let is_marker = |marker: &&str| cell.eq_ignore_ascii_case(marker.as_bytes());
    match cell.first() {
        None => true,
        Some(first) => !first.is_ascii_digit() && BLANK_MARKERS.iter().any(is_marker),
    }
}

/// Whether a cell could stand in a column of rewards.
pub fn is_value(cell: &[u8]) -> bool {
    is_blank(cell) || is_number(cell) || truth_value(cell).is_some()
}

/// Whether a plain number is exactly 0, and not merely too small for a float.
pub fn is_true_zero(plain: &[u8]) -> bool {
    match digits_before_exponent(plain) {
        Some(digits) => !digits.iter().any(|digit| matches!(digit, b'1'..=b'9')),
        None => false,
    }
}

/// Cuts the exponent off a plain number. Returns `None` if that exponent is beyond the limit.
fn digits_before_exponent(plain: &[u8]) -> Option<&[u8]> {
    let Some(position) = plain.iter().position(|byte| b"eE".contains(byte)) else {
        return Some(plain);
    };
    let exponent_text = str::from_utf8(&plain[position + 1..]).ok()?;
    let exponent: i32 = exponent_text.parse().ok()?;
    (exponent.unsigned_abs() <= MAX_EXPONENT).then_some(&plain[..position])
}

/// Reads a plain number without rounding.
pub fn exact(plain: &[u8]) -> Option<Fraction> {
    // A huge exponent would take all the memory, so it is refused first.
    digits_before_exponent(plain)?;
    Fraction::from_str_decimal(str::from_utf8(plain).ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::*;

    #[test]
    fn local_spellings_become_plain() {
        for (cell, expected, mark) in [
            ("12", "12", None),
            ("\u{2212}0,5", "-0.5", Some(Comma)),
            ("1,5E-3", "1.5E-3", Some(Comma)),
            ("-1,234.5", "-1234.5", Some(Point)),
            ("1.234,5", "1234.5", Some(Comma)),
            ("1,234,567", "1234567", Some(Point)),
            ("1.234.567", "1234567", Some(Comma)),
            ("1\u{202f}234,5", "1234.5", Some(Comma)),
            ("1'234", "1234", None),
        ] {
            let mut plain = Vec::new();
            assert_eq!(make_plain(cell.as_bytes(), &mut plain), mark, "{cell}");
            assert_eq!(plain, expected.as_bytes(), "{cell}");
        }
    }

    #[test]
    fn a_short_decimal_is_the_float_that_any_parser_gives() {
        for number in (0..1_000_000_000).step_by(999_983) {
            for point in 0..9 {
                let mut cell = format!("{number:09}");
                cell.insert(point, '.');
                assert_eq!(
                    short_decimal(cell.as_bytes()),
                    Some((cell.parse().unwrap(), true))
                );
            }
        }
        assert_eq!(short_decimal(b"9999999999"), Some((9_999_999_999.0, false)));
        for cell in [
            "",
            ".",
            "1.",
            "1..2",
            "1.2.3",
            "-1",
            "1e3",
            "1,5",
            "0.123456789",
        ] {
            assert_eq!(short_decimal(cell.as_bytes()), None, "{cell}");
        }
    }

    #[test]
    fn misplaced_separators_make_no_number() {
        for cell in [
            "1,2,3",
            "1.2.2024",
            "1 2",
            "0,123.4",
            "1234,567.8",
            "1.234,567,890",
            "1,,234",
            ".,",
            "- 1",
            "'",
        ] {
            assert!(!is_number(cell.as_bytes()), "{cell}");
        }
    }

    #[test]
    fn exact_values_are_not_rounded() {
        for (plain, expected) in [
            ("0.1", "1/10"),
            ("3.", "3"),
            ("+.5", "1/2"),
            ("2.5E-3", "1/400"),
            ("1e+2", "100"),
        ] {
            assert_eq!(exact(plain.as_bytes()).unwrap().to_string(), expected);
        }
        assert_eq!(exact(b"1e999999999"), None);
    }
}
