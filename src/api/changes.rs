//! What a caller changes in a scenario, as the command's `--set` and `--runs` do.

use crate::experiment::Pace;
use crate::interpret::{Analysis, Overrides, Value, constant};
use crate::syntax::{Keyword, name_text};
use crate::text::{listed, printable};

#[derive(Clone, Default)]
pub struct Changes {
    pub set: Vec<Assignment>,
    pub horizon: Option<u64>,
    pub runs: Option<u64>,
    pub seed: Option<u64>,
    pub stepwise: bool,
}

/// A new value for a name that `let` or `sweep` declares.
#[derive(Clone)]
pub struct Assignment {
    name: String,
    value: Value,
    /// `NAME=EXPR`, as it was typed.
    text: String,
}

impl Assignment {
    pub fn new(name: &str, expression: &str) -> Result<Self, String> {
        Ok(Self {
            name: name_text(name.trim()),
            value: evaluate(expression)?,
            text: format!("{name}={expression}"),
        })
    }
}

/// The value of an expression that stands alone, or a sentence that says what is wrong with it.
pub fn evaluate(expression: &str) -> Result<Value, String> {
    constant(expression).map_err(|mistake| {
        let complaint = format!("{}: {}", mistake.message, mistake.help);
        printable(&complaint).into()
    })
}

impl Changes {
    pub fn of_assignments(assignments: &[Assignment]) -> Self {
        Self {
            set: assignments.to_vec(),
            ..Self::default()
        }
    }

    pub fn overrides(&self) -> Overrides {
        let variable = |one: &Assignment| (one.name.clone(), one.value.clone());
        Overrides {
            variables: self.set.iter().map(variable).collect(),
            horizon: self.horizon,
            runs: self.runs,
            seed: self.seed,
        }
    }

    pub fn pace(&self) -> Pace {
        if self.stepwise {
            Pace::Stepwise
        } else {
            Pace::Leaping
        }
    }

    /// Refuses to set a name that the scenario does not declare, since it would change nothing.
    /// `option` is what the caller's user knows the assignments as.
    pub fn check_names_are_declared(
        &self,
        analysis: &Analysis,
        option: &str,
    ) -> Result<(), String> {
        let declared = declared_variables(analysis);
        for Assignment { name, .. } in &self.set {
            if declared.contains(&name.as_str()) {
                continue;
            }
            let known = if declared.is_empty() {
                "none".into()
            } else {
                listed(declared.iter().map(|name| format!("`{name}`")), "and")
            };
            return Err(format!(
                "{option} changes a `let` or a `sweep`, and none is named `{name}`; \
                 the scenario has {known}"
            ));
        }
        Ok(())
    }

    /// Puts a comment with the command's options above a scenario's text, so that a reader can
    /// repeat the run.
    pub fn noted_above(&self, text: &str) -> String {
        let options = self.as_options();
        if options.is_empty() {
            return text.into();
        }
        format!("# Run with {}\n{text}", options.join(" "))
    }

    fn as_options(&self) -> Vec<String> {
        let mut options = Vec::new();
        for assignment in &self.set {
            options.push(format!("--set '{}'", printable(&assignment.text)));
        }
        for (name, value) in [
            ("horizon", self.horizon),
            ("runs", self.runs),
            ("seed", self.seed),
        ] {
            if let Some(value) = value {
                options.push(format!("--{name} {value}"));
            }
        }
        if self.stepwise {
            options.push("--stepwise".into());
        }
        options
    }
}

fn declared_variables(analysis: &Analysis) -> Vec<&str> {
    let mut names = Vec::new();
    for statement in &analysis.statements {
        if let Some(Keyword::Let | Keyword::Sweep) = statement.kind.keyword()
            && let Some(name) = statement.kind.name()
        {
            names.push(name.text.as_str());
        }
    }
    names
}
