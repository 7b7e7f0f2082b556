//! The `for` with which one statement declares many arms or policies.

use super::draws::with_drawn_names;
use super::repeated::repeated;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::interpret::expression::{calls_draw, evaluate_list};
use crate::interpret::state::{Checked, Checker, Evaluated, LoopVariable, Varies};
use crate::syntax::ForClause;
use crate::text::grouped;

/// The work of keeping one arm or policy in one case, besides that of copying its name.
const STEPS_PER_DECLARATION: usize = 10;
const NAME_BYTES_PER_STEP: usize = 16;

/// How many arms or policies a case has so far, and how many it may have.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub used: usize,
    pub limit: usize,
    /// What is counted, in the plural.
    pub noun: &'static str,
}

impl Capacity {
    /// Refuses `count` more, which are declared at `span`, if they would pass the limit.
    pub fn require_room(self, checker: &mut Checker, count: usize, span: Span) -> Checked<()> {
        if self.used + count <= self.limit {
            return Ok(());
        }
        let noun = self.noun;
        let limit = grouped(self.limit as u64);
        let message = format!("there are more than the limit of {limit} {noun}");
        let help = format!("declare fewer {noun}");
        Err(checker.report(Diagnostic::limit(span, message, help)))
    }
}

/// One turn of a `for`. A statement without a `for` has a single turn.
pub struct LoopTurn {
    /// What the turn adds to a name, such as `[3]`. Without a `for` it is empty.
    pub suffix: String,
    /// What the list of the `for` varies with.
    pub varies: Varies,
}

/// Calls `declare` for each turn, with the loop's variable in scope. It stops at the first error,
/// since the other turns would mostly repeat it. `span` is where the statement names what it
/// declares.
pub fn for_each_turn<'a>(
    checker: &mut Checker<'a>,
    for_clause: Option<&'a ForClause>,
    capacity: Capacity,
    span: Span,
    mut declare: impl FnMut(&mut Checker<'a>, LoopTurn) -> Checked<()>,
) -> Checked<()> {
    let Some(ForClause { variable, values }) = for_clause else {
        capacity.require_room(checker, 1, span)?;
        let only_turn = LoopTurn {
            suffix: String::new(),
            varies: Varies::NEVER,
        };
        return declare(checker, only_turn);
    };
    if calls_draw(values) {
        return Err(checker.report(drawn_turns(values.span)));
    }
    // A drawn name is let through at first, so that it gets the error with the way out.
    let list = with_drawn_names(checker, |checker| evaluate_list(checker, values))?;
    if list.varies.with_run {
        return Err(checker.report(drawn_turns(values.span)));
    }
    capacity.require_room(checker, list.value.len(), values.span)?;
    if let Some(binding) = checker.scope.binding(&variable.text)
        && binding.value.is_ok()
    {
        let what = format!("`{}`", variable.text);
        let help = "give the `for` a name of its own";
        return Err(checker.report(repeated(&what, variable.span, binding.span, help)));
    }

    for value in list.value.iter() {
        checker.scope.loop_variable = Some(LoopVariable {
            name: &variable.text,
            value: Evaluated::new(value.clone(), Varies::WITH_LOOP | list.varies),
        });
        let turn = LoopTurn {
            suffix: format!("[{value}]"),
            varies: list.varies,
        };
        let outcome = declare(checker, turn);
        checker.scope.loop_variable = None;
        outcome?;
    }
    Ok(())
}

fn drawn_turns(span: Span) -> Diagnostic {
    let message = "every run must have the same arms and policies, so a `for` cannot go over draws";
    let help = "go over fixed positions, as in `for i in 1..10`, and write `LIST[i]` or `draw(…)` where a drawn number belongs";
    Diagnostic::new(Code::Drawn, span, message, help).labelled("differs by run")
}

/// Counts the work of keeping one arm or policy with this name.
pub fn spend_on_declaration(checker: &mut Checker, name: &str, span: Span) -> Checked<()> {
    checker.spend(
        STEPS_PER_DECLARATION + name.len() / NAME_BYTES_PER_STEP,
        span,
    )
}
