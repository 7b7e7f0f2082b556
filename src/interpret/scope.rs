//! The state of one check: the names in force, the diagnostics so far, and the work still allowed.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::policies::Declared;
use super::scenario::when;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::Number;
use crate::syntax::{MAX_DIAGNOSTICS, too_many_errors};
use crate::text::grouped;

/// What a file may expand to in all, in steps of about the time of one addition.
const MAX_WORK: usize = 8_000_000;

/// Proof that a diagnostic has been recorded, here or for something that this depends on.
#[derive(Clone, Copy, Debug)]
pub struct Reported;

pub type Checked<T> = Result<T, Reported>;

#[derive(Clone, Debug)]
pub enum Value {
    Number(Number),
    /// Never empty.
    List(Arc<[Number]>),
}

pub struct Binding {
    pub value: Checked<Value>,
    pub span: Span,
    /// Its value depends on the case.
    pub varies: bool,
    pub is_used: bool,
}

/// The names of one kind in the current case.
pub struct Roll<T> {
    pub members: T,
    /// If a statement failed, a name that is not found may be one of its own.
    pub is_complete: bool,
}

pub struct Scope<'a> {
    pub text: &'a str,
    pub bindings: HashMap<&'a str, Binding>,
    /// The names of `bindings` as declared, for suggestions in a fixed order.
    pub variable_names: Vec<&'a str>,
    pub swept: Vec<&'a str>,
    /// The variable of the `for` in force, and whether it has been read.
    pub member: Option<(&'a str, Number, bool)>,
    /// Whether something that depends on the case has been read since this was cleared.
    pub read_varying: bool,
    pub arms: Roll<Vec<String>>,
    pub policies: Roll<Vec<Declared>>,
    diagnostics: Vec<Diagnostic>,
    seen: HashSet<(Code, Span)>,
    work: usize,
}

impl<'a> Scope<'a> {
    pub fn new(text: &'a str, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            text,
            bindings: HashMap::default(),
            variable_names: Vec::new(),
            swept: Vec::new(),
            member: None,
            read_varying: false,
            arms: Roll { members: Vec::new(), is_complete: true },
            policies: Roll { members: Vec::new(), is_complete: true },
            diagnostics,
            seen: HashSet::default(),
            work: 0,
        }
    }

    /// Records each mistake once, however many cases have it, with the values that brought it out.
    pub fn report(&mut self, mut diagnostic: Diagnostic) -> Reported {
        if self.is_exhausted() || !self.seen.insert((diagnostic.code, diagnostic.span)) {
            return Reported;
        }
        let mut values = if self.read_varying { self.case_values() } else { Vec::new() };
        values.extend(self.member.iter().filter(|member| member.2).map(|(name, value, _)| (*name, value)));
        if diagnostic.code.depends_on_values() {
            diagnostic.message += &when(values);
        }
        let span = diagnostic.span;
        self.diagnostics.push(diagnostic);
        if self.diagnostics.len() == MAX_DIAGNOSTICS {
            self.diagnostics.push(too_many_errors(span));
        }
        Reported
    }

    pub fn fail<T>(&mut self, diagnostic: Diagnostic) -> Checked<T> {
        Err(self.report(diagnostic))
    }

    pub fn case_values(&self) -> Vec<(&'a str, &Number)> {
        let value_of = |&name: &&'a str| match self.bindings.get(name)?.value.as_ref() {
            Ok(Value::Number(number)) => Some((name, number)),
            _ => None,
        };
        self.swept.iter().filter_map(value_of).collect()
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Past a limit, nothing more is checked.
    pub fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK || self.diagnostics.len() > MAX_DIAGNOSTICS
    }

    pub fn work(&self) -> usize {
        self.work
    }

    pub fn spend(&mut self, work: usize, span: Span) -> Checked<()> {
        self.foresee(work, span)?;
        self.work += work;
        Ok(())
    }

    /// Refuses at once what would pass the limit later.
    #[inline]
    pub fn foresee(&mut self, work: usize, span: Span) -> Checked<()> {
        if self.work.saturating_add(work) <= MAX_WORK && !self.is_exhausted() {
            return Ok(());
        }
        let message =
            format!("the scenario expands to more than the limit of {} steps", grouped(MAX_WORK as u64));
        let help = "use fewer cases, arms, policies or list items: each case checks every statement again";
        self.report(Diagnostic::limit(span, message, help));
        self.work = MAX_WORK + 1;
        Err(Reported)
    }

    pub fn spelling(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        self.diagnostics
    }
}

/// Like collecting into a `Result`, but every item is checked even after one has failed.
pub fn every<T>(items: impl IntoIterator<Item = Checked<T>>) -> Checked<Vec<T>> {
    let mut failure = None;
    let passed: Vec<T> =
        items.into_iter().filter_map(|item| item.map_err(|reported| failure = Some(reported)).ok()).collect();
    failure.map_or(Ok(passed), Err)
}

pub fn repeated(what: &str, again: Span, first: Span, help: &str) -> Diagnostic {
    Diagnostic::new(Code::RepeatedStatement, again, format!("{what} is given twice"), help)
        .labelled("again here")
        .also(first, "first here")
}
