//! The state of one check, which every checking function takes as its first argument.

use super::diagnostics::{Checked, Diagnostics, Reported};
use super::run_draws::RunDraws;
use super::scope::Scope;
use super::value::{Evaluated, Value, Varies};
use super::work::WorkLimit;
use crate::diagnostic::{Diagnostic, Span};
use crate::interpret::case_label::when;
use crate::model::Stream;
use crate::syntax::Callee;

pub struct Checker<'a> {
    pub text: &'a str,
    pub scope: Scope<'a>,
    pub draws: RunDraws,
    /// There is one while a part of the scenario that may call `draw` is being checked.
    pub drawing: Option<Drawing>,
    diagnostics: Diagnostics,
    work: WorkLimit,
}

pub struct Drawing {
    pub stream: Stream,
    /// Works out a call of `draw`. That takes a distribution, of which expressions know nothing.
    pub evaluate: fn(&mut Checker, Callee) -> Checked<Evaluated<Value>>,
}

impl<'a> Checker<'a> {
    pub fn new(text: &'a str, syntax_errors: Vec<Diagnostic>, work: WorkLimit) -> Self {
        Self {
            text,
            scope: Scope::default(),
            draws: RunDraws::default(),
            drawing: None,
            diagnostics: Diagnostics::new(syntax_errors),
            work,
        }
    }

    /// Runs `check` on a text that is not part of a scenario, and gives its first error.
    pub fn check_alone<T>(
        text: &'a str,
        check: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Result<T, Box<Diagnostic>> {
        let mut checker = Self::new(text, Vec::new(), WorkLimit::FULL);
        check(&mut checker).map_err(|Reported| Box::new(checker.into_diagnostics().remove(0)))
    }

    /// The text at `span`, exactly as the user wrote it.
    pub fn spelling(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// Reports a mistake that is the same in every case.
    pub fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        self.report_varying(diagnostic, Varies::NEVER)
    }

    /// Reports a mistake in a value. The message ends with the values that brought it out.
    pub fn report_varying(&mut self, diagnostic: Diagnostic, varies: Varies) -> Reported {
        self.diagnostics.add(diagnostic, || {
            let Some(run) = self.draws.ending().filter(|_| varies.with_run) else {
                return when(self.scope.values_behind(varies));
            };
            // A run is known only together with its case.
            when(self.scope.values_behind(varies | Varies::WITH_CASE)) + &run
        });
        Reported
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.has_errors()
    }

    /// Whether checking another case could still tell the user anything.
    pub fn is_worth_continuing(&self) -> bool {
        !self.diagnostics.is_closed() && !self.diagnostics.keep_repeating()
    }

    pub fn steps_done(&self) -> usize {
        self.work.steps_done()
    }

    pub fn max_steps(&self) -> usize {
        self.work.max_steps()
    }

    /// Turns to another run's instance, which has the whole limit on work to itself.
    pub fn begin_run(&mut self, seed: u64, run: u64) {
        self.work = WorkLimit::FULL;
        self.draws.begin(seed, run);
    }

    /// Counts work against the limit. Past any limit this fails, which ends the check.
    #[inline]
    pub fn spend(&mut self, steps: usize, span: Span) -> Checked<()> {
        self.require_room(steps, span)?;
        self.work.add(steps);
        Ok(())
    }

    /// Fails now if so much more work would pass the limit, without counting it yet.
    #[inline]
    pub fn require_room(&mut self, steps: usize, span: Span) -> Checked<()> {
        if self.diagnostics.is_closed() {
            return Err(Reported);
        }
        if !self.work.has_room_for(steps) {
            self.report(self.work.exceeded(span));
            self.diagnostics.close();
            return Err(Reported);
        }
        Ok(())
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics.in_source_order()
    }
}
