//! The status and the log of a live bandit.

use std::io::{self, Write};
use std::time::UNIX_EPOCH;

use super::figure::{Cell, Document, Figure, Table};
use super::render::{self, CsvRows, Format};
use super::table::{column, words};
use crate::live::{ArmStatus, Pull, Status};
use crate::text::{counted, grouped, significant};

pub fn write_status(out: &mut dyn Write, name: &str, status: &Status) -> io::Result<()> {
    let has_logged_rows = status.arms.iter().any(|arm| arm.logged_rows > 0);
    let mut keys = vec!["arm", "cap", "pulls", "rewards"];
    keys.extend(has_logged_rows.then_some("logged_rows"));
    keys.extend(["mean_reward", "mean_bill", "spent"]);
    let arms = status.arms.iter();
    let rows: Vec<_> = arms.map(|arm| arm_row(arm, has_logged_rows)).collect();
    let table = Table {
        columns: keys.into_iter().map(column).collect(),
        rows: rows.into(),
    };
    let mut figure = Figure::new("status", name, table);
    figure.facts = facts(status);
    let document = Document {
        title: None,
        source: "",
        figures: vec![figure].into(),
    };
    render::write_document(out, &document, Format::Text)
}

fn arm_row(arm: &ArmStatus, has_logged_rows: bool) -> Vec<Cell> {
    let number = |value: Option<f64>| value.map_or(Cell::Missing, Cell::Number);
    let name = match arm.cap {
        Some(_) => arm.name.clone(),
        None => format!("{} (removed)", arm.name),
    };
    let mut cells = vec![
        Cell::Text(name),
        number(arm.cap),
        Cell::Count(arm.pulls),
        Cell::Count(arm.rewards),
    ];
    cells.extend(has_logged_rows.then_some(Cell::Count(arm.logged_rows)));
    cells.extend([arm.mean_reward, arm.mean_bill, Some(arm.spent)].map(number));
    cells
}

fn facts(status: &Status) -> Vec<String> {
    let money = |amount| significant(amount, 9);
    let tickets = counted(status.periods, "ticket");
    let mut tickets = format!("{} has issued {tickets}", status.policy);
    if status.idle > 0 {
        tickets += &format!(", {} of them idle", grouped(status.idle));
    }
    let mut facts = vec![tickets + "."];

    let spent = money(status.spent);
    facts.push(match status.balance {
        None => format!("Spent: {spent}. The budget is unlimited."),
        Some(balance) => format!(
            "Spent: {spent}. Balance: {}. Held: {}.",
            money(balance),
            money(status.held)
        ),
    });
    facts.push(match status.oldest_open_seconds {
        None => "Open tickets: none.".into(),
        Some(seconds) => format!(
            "Open tickets: {}. The oldest is {} old.",
            grouped(status.open),
            age(seconds)
        ),
    });
    if status.over_cap > 0 {
        facts.push(format!(
            "Bills above their cap: {}.",
            grouped(status.over_cap)
        ));
    }
    if let Some(balance) = status.balance.filter(|&balance| balance < status.held) {
        facts.push(format!(
            "Until the debt of {} is gone, only what the income covers is pulled.",
            money(status.held - balance)
        ));
    }
    facts
}

/// The age in the largest unit of which it has at least two.
fn age(seconds: f64) -> String {
    let seconds = seconds as u64;
    for (unit, length) in [("day", 86_400), ("hour", 3_600), ("minute", 60)] {
        if seconds >= 2 * length {
            return counted(seconds / length, unit);
        }
    }
    counted(seconds, "second")
}

/// Writes pulls as the rows of a CSV log.
pub struct PullWriter<'a>(CsvRows<'a>);

impl<'a> PullWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> io::Result<Self> {
        let mut rows = CsvRows::new(out);
        rows.write(&["id", "arm", "bill", "reward", "issued_at"].map(words))?;
        Ok(Self(rows))
    }

    pub fn write(&mut self, pull: &Pull) -> io::Result<()> {
        let issued_at = pull.issued.duration_since(UNIX_EPOCH).unwrap_or_default();
        self.0.write(&[
            Cell::Count(pull.id),
            words(&pull.name),
            pull.bill.map_or(Cell::Missing, Cell::Number),
            pull.reward.map_or(Cell::Missing, Cell::Number),
            Cell::Number(issued_at.as_millis() as f64 / 1e3),
        ])
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}
