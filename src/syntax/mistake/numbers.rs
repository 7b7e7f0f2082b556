//! Numbers as they are written elsewhere: in papers, in spreadsheets and in other countries.

use super::commas::comma_in_number;
use super::digits::{groups_thousands, leading_number, trailing_number};
use super::failure::{ParseFailure, VALUE};
use super::wording::{LONGEST_QUOTED_WORD, error_here, misspelling};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::Number;
use crate::syntax::grammar::Rule;
use crate::syntax::words::{leading_word, starts_with_digit};
use crate::text::shortened;

const CURRENCY_SIGNS: [char; 6] = ['$', '€', '£', '¥', '₹', '¢'];

/// Such as `$5` or `5 €`.
pub fn currency(failure: &ParseFailure) -> Option<Diagnostic> {
    const MESSAGE: &str = "an amount is a plain number, with no currency sign";
    let after_sign = failure.rest.strip_prefix(CURRENCY_SIGNS)?;
    let sign_length = failure.rest.len() - after_sign.len();
    let amount = leading_number(after_sign, '_');
    if !amount.is_empty() {
        let span = failure.span_ahead(sign_length + amount.len());
        return Some(misspelt_number(span, MESSAGE, amount));
    }
    let amount = number_before(failure)?;
    let span = failure.span_around(amount.len() + failure.gap, sign_length);
    Some(misspelt_number(span, MESSAGE, amount))
}

/// Such as `1...5` or `[1, 2, ..., 5]`.
pub fn three_dots(failure: &ParseFailure) -> Option<Diagnostic> {
    if !failure.rest.starts_with("...") {
        return None;
    }
    let span = failure.span_ahead(3);
    if failure.before.trim_end().ends_with(',') {
        let help = "write a range with no brackets, such as `1..5` or `2..10 step 2`";
        return Some(bad_number(span, "a list cannot leave items out", help));
    }
    Some(misspelt_number(span, "a range has two dots", ".."))
}

/// Such as `30%`, but not the remainder `30 % 7`.
pub fn percentage(failure: &ParseFailure) -> Option<Diagnostic> {
    if failure.found != "%" || starts_with_digit(failure.after_found()) {
        return None;
    }
    let digits = number_before(failure)?;
    let percent = Number::from_decimal(digits).ok()?;
    let share = percent.over(&100.into()).ok()?;
    let span = failure.span_around(digits.len() + failure.gap, 1);
    let message = "a percentage is written as a share of 1";
    Some(misspelt_number(span, message, &share.to_string()))
}

/// Such as `10,000` or `0,5`, but not the list `1,2,3`.
pub fn comma(failure: &ParseFailure) -> Option<Diagnostic> {
    let after_comma = failure.rest.strip_prefix(',')?;
    if failure.gap > 0 || !starts_with_digit(after_comma) {
        return None;
    }
    let span = number_across(failure, ',')?;
    let number = &failure.text[span.range()];
    let is_list = number.matches(',').count() > 1 && !groups_thousands(number, ',');
    if is_list {
        return None;
    }
    Some(comma_in_number(span, number))
}

/// Such as `10'000`, `10 000` or `1.000.000`.
pub fn grouped_thousands(failure: &ParseFailure) -> Option<Diagnostic> {
    let (separator, name) = match (failure.first_character()?, failure.gap) {
        (apostrophe @ ('\'' | '’'), 0) => (apostrophe, "an apostrophe"),
        ('.', 0) if !leading_number(failure.rest, '_').is_empty() => ('.', "a point"),
        // Between brackets, a space more probably stands where a comma was left out.
        ('0'..='9', 1) if !failure.expects(Rule::comma) => (' ', "a space"),
        _ => return None,
    };
    let span = number_across(failure, separator)?;
    let number = &failure.text[span.range()];
    if !groups_thousands(number, separator) {
        return None;
    }
    let message = format!("{name} cannot group thousands");
    Some(misspelt_number(
        span,
        &message,
        &number.replace(separator, "_"),
    ))
}

/// Such as `5.` or `2.5.1`.
pub fn stray_point(failure: &ParseFailure) -> Option<Diagnostic> {
    if !failure.rest.starts_with('.') || failure.gap > 0 {
        return None;
    }
    if leading_number(failure.rest, '_').is_empty() {
        let digits = number_before(failure)?;
        let span = failure.span_around(digits.len(), 1);
        return Some(misspelt_number(
            span,
            "a number cannot end with a point",
            digits,
        ));
    }
    let span = number_across(failure, '_')?;
    let help = "keep one point, as in `2.5`";
    Some(bad_number(span, "this number has a point too many", help))
}

/// Such as `10k`, `2x` or `3reward`.
pub fn letters_after_digits(failure: &ParseFailure) -> Option<Diagnostic> {
    let digits = leading_number(failure.rest, '_');
    if !failure.expects_any(VALUE) || !starts_with_digit(digits.trim_start_matches('.')) {
        return None;
    }
    let letters = leading_word(&failure.rest[digits.len()..]);
    let length = digits.len() + letters.len();
    let span = failure.span_ahead(length);
    let quoted_letters = shortened(letters, LONGEST_QUOTED_WORD);
    let message = format!("the number runs into `{quoted_letters}`");
    let is_call = failure.rest[length..].starts_with('(');
    let fixed = match letters.to_lowercase().as_str() {
        "" | "_" => {
            let help = "put `_` only between two digits, as in `10_000`";
            return Some(bad_number(span, "this number is misspelt", help));
        }
        "e" => {
            let help = "write the power of ten after the `e`, as in `1e6`";
            return Some(bad_number(span, "the exponent has no digits", help));
        }
        "k" => format!("{digits}e3"),
        // A small `m` could be a variable, or mean a thousandth.
        "m" if letters == "M" => format!("{digits}e6"),
        "reward" | "for" | "step" | "within" | "opening" | "cap" | "every" => {
            format!("{digits} {letters}")
        }
        _ if is_call => format!("{digits} * {letters}"),
        _ => {
            let number = shortened(digits, LONGEST_QUOTED_WORD);
            let help =
                format!("write `{number} * {quoted_letters}` to multiply, or just `{number}`");
            return Some(bad_number(span, &message, &help));
        }
    };
    Some(misspelt_number(span, &message, &fixed))
}

/// The number that is the last token before the point of failure.
fn number_before<'a>(failure: &ParseFailure<'a>) -> Option<&'a str> {
    match trailing_number(failure.before.trim_end()) {
        "" => None,
        number => Some(number),
    }
}

/// The number that starts before the point of failure, and goes on past each `separator`.
fn number_across(failure: &ParseFailure, separator: char) -> Option<Span> {
    let back = number_before(failure)?.len() + failure.gap;
    let ahead = leading_number(failure.rest, separator).len();
    Some(failure.span_around(back, ahead))
}

fn misspelt_number(span: Span, message: &str, right: &str) -> Diagnostic {
    misspelling(Code::NumberSpelling, span, message, right)
}

fn bad_number(span: Span, message: &str, help: &str) -> Diagnostic {
    error_here(Code::NumberSpelling, span, message, help)
}
