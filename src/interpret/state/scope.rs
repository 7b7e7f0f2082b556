//! The variables in force, with their values in the current case.

use std::sync::Arc;

use foldhash::HashMap;

use super::diagnostics::{Checked, Reported};
use super::value::{Evaluated, Value, Varies};
use crate::catalogue::MEAN_COSTS;
use crate::diagnostic::Span;
use crate::model::Number;

#[derive(Default)]
pub struct Scope<'a> {
    bindings: HashMap<&'a str, Binding>,
    /// The names of `bindings` as declared, so that suggestions come in a fixed order.
    declared: Vec<&'a str>,
    /// The names that `sweep` declares, in order.
    pub swept: Vec<&'a str>,
    pub loop_variable: Option<LoopVariable<'a>>,
    /// There are none until the arms of the case have been checked.
    pub mean_costs: Option<MeanCosts>,
}

/// The value of the built-in name `mean_costs`.
pub struct MeanCosts {
    pub list: Checked<Evaluated<Arc<[Number]>>>,
    pub is_used: bool,
}

/// A name that `let` or `sweep` declares.
#[derive(Clone)]
pub struct Binding {
    /// A name whose definition has an error has no value, and its uses stay silent.
    pub value: Checked<Value>,
    pub varies: Varies,
    /// Where the name is declared.
    pub span: Span,
    statement: Span,
    pub is_used: bool,
}

/// The variable of a `for`, in one turn of the loop.
pub struct LoopVariable<'a> {
    pub name: &'a str,
    pub value: Evaluated<Number>,
}

impl<'a> Scope<'a> {
    /// Makes a name known. It has no value until one is assigned.
    pub fn declare(&mut self, name: &'a str, span: Span, statement: Span) {
        let binding = Binding {
            value: Err(Reported),
            varies: Varies::NEVER,
            span,
            statement,
            is_used: false,
        };
        self.adopt(name, binding);
    }

    /// Every name with its binding, as declared.
    pub fn bindings(&self) -> impl Iterator<Item = (&'a str, &Binding)> {
        let declared = self.declared.iter();
        declared.map(|&name| (name, &self.bindings[name]))
    }

    /// Takes over a name from another scope.
    pub fn adopt(&mut self, name: &'a str, binding: Binding) {
        self.bindings.insert(name, binding);
        self.declared.push(name);
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.get(name)
    }

    /// The binding of a name that is known to be declared.
    pub fn binding_mut(&mut self, name: &str) -> &mut Binding {
        self.bindings.get_mut(name).expect("the name is declared")
    }

    /// The value of a variable, which then counts as used, or `None` if there is no such variable.
    pub fn read(&mut self, name: &str) -> Option<Checked<Evaluated<Value>>> {
        if let Some(variable) = &self.loop_variable
            && variable.name == name
        {
            return Some(Ok(variable.value.clone().map(Value::Number)));
        }
        let Some(binding) = self.bindings.get_mut(name) else {
            return self.read_mean_costs(name);
        };
        binding.is_used = true;
        let value = binding.value.clone();
        Some(value.map(|value| Evaluated::new(value, binding.varies)))
    }

    fn read_mean_costs(&mut self, name: &str) -> Option<Checked<Evaluated<Value>>> {
        if !name.eq_ignore_ascii_case(MEAN_COSTS.name) {
            return None;
        }
        let costs = self.mean_costs.as_mut()?;
        costs.is_used = true;
        Some(costs.list.clone().map(|list| list.map(Value::List)))
    }

    /// Every name that an expression at `span` could use. A definition cannot use its own name.
    pub fn names_usable_at(&self, span: Span) -> impl Iterator<Item = &'a str> + Clone {
        let loop_name = self.loop_variable.iter().map(|variable| variable.name);
        let declared = self.declared.iter().copied().filter(move |name| {
            let statement = self.bindings[name].statement;
            !statement.range().contains(&span.start)
        });
        loop_name.chain(declared)
    }

    /// The names that nothing has read, with the places of their declarations.
    pub fn unused(&self) -> Vec<(&'a str, Span)> {
        let mut unused = Vec::new();
        for &name in &self.declared {
            let binding = &self.bindings[name];
            if !binding.is_used {
                unused.push((name, binding.span));
            }
        }
        unused
    }

    /// The swept names, with their values in the current case.
    pub fn case_values(&self) -> impl Iterator<Item = (&'a str, &Number)> {
        self.swept
            .iter()
            .filter_map(|&name| match &self.bindings[name].value {
                Ok(Value::Number(number)) => Some((name, number)),
                _ => None,
            })
    }

    /// The names and values that something which varies in this way depends on.
    pub fn values_behind(&self, varies: Varies) -> Vec<(&'a str, &Number)> {
        let mut values = Vec::new();
        if varies.with_loop
            && let Some(variable) = &self.loop_variable
        {
            values.push((variable.name, &variable.value.value));
        }
        if varies.with_case {
            values.extend(self.case_values());
        }
        values
    }
}
