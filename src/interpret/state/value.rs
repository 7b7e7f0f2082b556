//! Values, and what they vary with.

use std::ops::{BitOr, BitOrAssign};
use std::sync::Arc;

use crate::model::Number;

/// What a variable holds.
#[derive(Clone, Debug)]
pub enum Value {
    Number(Number),
    /// A list is never empty.
    List(Arc<[Number]>),
}

impl Value {
    pub fn numbers(&self) -> &[Number] {
        match self {
            Self::Number(only) => std::slice::from_ref(only),
            Self::List(list) => list,
        }
    }
}

/// What a value depends on. An error in the value names the case, the turn of the `for` or the
/// run that brought it out, but only if the value depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Varies {
    /// It depends on a swept name.
    pub with_case: bool,
    /// It depends on the variable of the `for` in force.
    pub with_loop: bool,
    /// It depends on a `draw`.
    pub with_run: bool,
}

impl Varies {
    pub const NEVER: Self = Self {
        with_case: false,
        with_loop: false,
        with_run: false,
    };
    pub const WITH_CASE: Self = Self {
        with_case: true,
        ..Self::NEVER
    };
    pub const WITH_RUN: Self = Self {
        with_run: true,
        ..Self::NEVER
    };
    /// A whole instance may vary with both the case and the run.
    pub const WITH_INSTANCE: Self = Self {
        with_run: true,
        ..Self::WITH_CASE
    };
    pub const WITH_LOOP: Self = Self {
        with_loop: true,
        ..Self::NEVER
    };
}

/// A result varies with all that its operands vary with.
impl BitOr for Varies {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            with_case: self.with_case || other.with_case,
            with_loop: self.with_loop || other.with_loop,
            with_run: self.with_run || other.with_run,
        }
    }
}

impl BitOrAssign for Varies {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The result of an expression, with what it depends on.
#[derive(Clone, Copy)]
pub struct Evaluated<T> {
    pub value: T,
    pub varies: Varies,
}

impl<T> Evaluated<T> {
    pub fn new(value: T, varies: Varies) -> Self {
        Self { value, varies }
    }

    pub fn constant(value: T) -> Self {
        Self::new(value, Varies::NEVER)
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Evaluated<U> {
        Evaluated::new(convert(self.value), self.varies)
    }

    /// Turns several results into one, which varies with all that any of them does.
    pub fn join(items: Vec<Self>) -> Evaluated<Vec<T>> {
        let mut joined = Evaluated::constant(Vec::with_capacity(items.len()));
        for item in items {
            joined.varies |= item.varies;
            joined.value.push(item.value);
        }
        joined
    }
}
