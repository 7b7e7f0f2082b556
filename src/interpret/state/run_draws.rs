//! The run whose instance is being checked, and what has been drawn for it so far.

use std::sync::Arc;

use foldhash::HashMap;

use super::value::{Evaluated, Value};
use crate::diagnostic::Span;
use crate::model::Number;
use crate::model::distribution::Distribution;
use crate::text::{grouped, shortened};

/// A message shows no more drawn numbers than this.
const MOST_SHOWN: usize = 10;

#[derive(Default)]
pub struct RunDraws {
    pub seed: u64,
    /// It is counted from 0.
    pub run: u64,
    /// Whether the part of the scenario that is being checked may differ from run to run.
    pub may_vary: bool,
    /// Whether that part has used anything drawn.
    pub has_varied: bool,
    /// Whether any part has. That is the same in every case.
    pub is_anything_drawn: bool,
    /// What the part that is being checked has drawn itself.
    pub own_numbers: Vec<Number>,
    /// What the parts before it have drawn.
    pub notes: Vec<DrawnValue>,
    /// Notes take time, so a simulation does without them until it needs a message.
    pub takes_no_notes: bool,
    /// The distributions of `draw` that are the same throughout the case, by where they are written.
    pub steady_sources: HashMap<Span, Evaluated<Arc<dyn Distribution>>>,
}

/// What one part of a scenario has drawn, under the name that messages and columns give it.
#[derive(Clone, Debug)]
pub struct DrawnValue {
    pub name: String,
    pub value: Value,
}

impl DrawnValue {
    /// A name for each of its numbers, such as `p[3]`.
    pub fn names_of_numbers(&self) -> Vec<String> {
        match &self.value {
            Value::Number(_) => vec![self.name.clone()],
            Value::List(list) => (1..=list.len())
                .map(|position| format!("{}[{position}]", self.name))
                .collect(),
        }
    }
}

impl RunDraws {
    pub fn begin(&mut self, seed: u64, run: u64) {
        self.seed = seed;
        self.run = run;
        self.notes.clear();
    }

    /// The ending of a message about something drawn, as in ", in run 4, which drew p = 1.2". There
    /// is none if nothing has been drawn.
    pub fn ending(&self) -> Option<String> {
        let values = if !self.own_numbers.is_empty() {
            first_numbers(&self.own_numbers)
        } else if !self.notes.is_empty() {
            self.first_notes()
        } else {
            return None;
        };
        let run = grouped(self.run + 1);
        Some(format!(", in run {run}, which drew {values}"))
    }

    fn first_notes(&self) -> String {
        const MOST_NAMES: usize = 4;
        let mut shown = Vec::new();
        for note in self.notes.iter().take(MOST_NAMES) {
            let name = shortened(&note.name, 40);
            shown.push(match &note.value {
                Value::Number(number) => format!("{name} = {number}"),
                Value::List(list) => format!("{name} = [{}]", first_numbers(list)),
            });
        }
        if self.notes.len() > MOST_NAMES {
            shown.push("…".into());
        }
        shown.join(", ")
    }
}

fn first_numbers(numbers: &[Number]) -> String {
    let mut shown: Vec<String> = numbers
        .iter()
        .take(MOST_SHOWN)
        .map(Number::to_string)
        .collect();
    if numbers.len() > MOST_SHOWN {
        shown.push("…".into());
    }
    shown.join(", ")
}
