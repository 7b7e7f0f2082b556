//! An argument that names a column of a log, such as `"score"` or `-total("errors")`.

use crate::diagnostic::{Code, Diagnostic};
use crate::formula::Operation;
use crate::interpret::state::{Checked, Checker};
use crate::log::{Column, Reading};
use crate::syntax::{Expression, ExpressionKind};
use crate::text::listed;

/// The heading may stand inside one of the `functions`.
pub fn check_column(
    checker: &mut Checker,
    expression: &Expression,
    functions: &[&str],
    may_be_negated: bool,
) -> Checked<Column> {
    if let Some(column) = column(expression, functions)
        && (may_be_negated || !column.is_negated)
    {
        return Ok(column);
    }
    let heading = if may_be_negated {
        "\"score\""
    } else {
        "\"price\""
    };
    let mut forms = vec![format!("`{heading}`")];
    forms.extend(functions.iter().map(|name| format!("`{name}({heading})`")));
    if may_be_negated {
        forms.push("`-\"ms\"`".into());
    }
    let message = "this does not name a column of the log";
    let mut help = format!("write a heading in quotes, such as {}", listed(forms, "or"));
    if functions.contains(&"mean") && matches!(expression.kind, ExpressionKind::Number(_)) {
        help += "; a price of your own stands before `from`, as in `arm NAME cost 3 from`";
    }
    let error = Diagnostic::new(Code::WrongKind, expression.span, message, help);
    Err(checker.report(error.labelled("not a heading")))
}

fn column(expression: &Expression, functions: &[&str]) -> Option<Column> {
    match &expression.kind {
        ExpressionKind::Name(heading) => Some(Column::bare(heading)),
        ExpressionKind::Apply(Operation::Negate, operands) => {
            let mut column = column(&operands[0], functions)?;
            column.is_negated = !column.is_negated;
            Some(column)
        }
        ExpressionKind::Call(call) => {
            let function = call.name.text.to_ascii_lowercase();
            let [only] = &call.arguments[..] else {
                return None;
            };
            if !functions.contains(&function.as_str()) {
                return None;
            }
            let mut column = column(&only.value, &[])?;
            column.reading = if function == "mean" {
                Reading::Mean
            } else {
                Reading::Total
            };
            Some(column)
        }
        _ => None,
    }
}
