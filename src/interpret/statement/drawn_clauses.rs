//! The clauses of arms and policies that depend on a draw, which are kept to be checked again.

use crate::diagnostic::Span;
use crate::interpret::state::{Checked, Checker, Evaluated, LoopVariable};
use crate::model::Number;

#[derive(Clone)]
pub struct DrawnClauses<Clause>(Vec<DrawnClause<Clause>>);

#[derive(Clone)]
struct DrawnClause<Clause> {
    clause: Clause,
    span: Span,
    loop_name: Option<String>,
    /// The position of each arm or policy that has the clause, and its turn of the `for`.
    members: Vec<(usize, Option<Evaluated<Number>>)>,
}

impl<Clause> Default for DrawnClauses<Clause> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Clause: Clone> DrawnClauses<Clause> {
    /// Keeps the clause at `span`, which has just been checked, if it depends on a draw. It belongs
    /// to the arm or the policy at `position`.
    pub fn keep_if_drawn(
        &mut self,
        checker: &Checker,
        clause: &Clause,
        span: Span,
        position: usize,
    ) {
        if !checker.draws.has_varied {
            return;
        }
        let variable = checker.scope.loop_variable.as_ref();
        let member = (position, variable.map(|variable| variable.value.clone()));
        match self.0.last_mut() {
            Some(last) if last.span == span => last.members.push(member),
            _ => self.0.push(DrawnClause {
                clause: clause.clone(),
                span,
                loop_name: variable.map(|variable| variable.name.into()),
                members: vec![member],
            }),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Calls `check` with each clause and position, with the variable of its `for` in scope.
    pub fn check_again<'a>(
        &'a self,
        checker: &mut Checker<'a>,
        mut check: impl FnMut(&mut Checker<'a>, &Clause, usize) -> Checked<()>,
    ) -> Checked<()> {
        for drawn in &self.0 {
            for (position, turn) in &drawn.members {
                let variable = drawn.loop_name.as_deref().zip(turn.clone());
                checker.scope.loop_variable =
                    variable.map(|(name, value)| LoopVariable { name, value });
                let outcome = check(checker, &drawn.clause, *position);
                checker.scope.loop_variable = None;
                outcome?;
            }
        }
        Ok(())
    }
}
