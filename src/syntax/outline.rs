//! A flat look at a statement's brackets and size, before the parser recurses into it.

use super::{MAX_DEPTH, MAX_LIST_ITEMS, Parsed};
use crate::diagnostic::{Diagnostic, Span};
use crate::text::grouped;

/// Commas, operators and brackets in one statement. The parser needs memory for each.
const MAX_MARKS: usize = 2 * MAX_LIST_ITEMS + MAX_DEPTH;

/// Places in the whole text.
#[derive(Default)]
pub struct Outline {
    /// The innermost bracket that is never closed, or is closed by one of another shape.
    pub unclosed_bracket: Option<usize>,
    pub unclosed_string: Option<Span>,
    /// A line break outside all brackets.
    pub stray_line_break: Option<usize>,
}

pub fn scan(text: &str, span: Span) -> Parsed<Outline> {
    let (bytes, mut at) = (&text.as_bytes()[..span.end], span.start);
    let (mut outline, mut open) = (Outline::default(), Vec::new());
    let (mut commas, mut marks) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let (start, here) = (at, Span::new(at, at + 1));
        at += 1;
        match byte {
            b'#' => at += bytes[at..].iter().take_while(|byte| !b"\r\n".contains(byte)).count(),
            b'"' => loop {
                match bytes[at..] {
                    [b'\\', b'"' | b'\\', ..] => at += 2,
                    [b'"', ..] => break at += 1,
                    [] | [b'\r' | b'\n', ..] => {
                        break outline.unclosed_string =
                            outline.unclosed_string.or(Some(Span::new(start, at)));
                    }
                    _ => at += 1,
                }
            },
            b'(' | b'[' if open.len() == MAX_DEPTH => return Err(too_deep(here).into()),
            b'(' | b'[' => open.push(start),
            b')' | b']' => {
                let mismatched = open.pop().filter(|&opener| (bytes[opener] == b'(') != (byte == b')'));
                outline.unclosed_bracket = outline.unclosed_bracket.or(mismatched);
            }
            b'\r' | b'\n' if open.is_empty() => {
                outline.stray_line_break = outline.stray_line_break.or(Some(start))
            }
            b',' => commas += 1,
            _ => {}
        }
        marks += usize::from(b",+-*/^()[]".contains(&byte));
        if commas > MAX_LIST_ITEMS || marks > MAX_MARKS {
            let message =
                format!("this statement has more than the limit of {} items", grouped(MAX_LIST_ITEMS as u64));
            return Err(Diagnostic::limit(here, message, "use a shorter list").into());
        }
    }
    outline.unclosed_bracket = outline.unclosed_bracket.or(open.pop());
    Ok(outline)
}

pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this expression is deeper than the limit of {MAX_DEPTH} brackets and operators");
    Diagnostic::limit(span, message, "name its parts with `let`")
}
