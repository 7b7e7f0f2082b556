//! `arms from` and `arm … from`, which take their arms from logs.

use std::sync::Arc;

use foldhash::HashMap;

use super::arm_list::{CheckedArm, CheckedArms};
use super::cost::check_cost;
use super::log_call::LogCall;
use super::loops::spend_on_declaration;
use super::money::missing_cost;
use crate::diagnostic::{Code, Diagnostic, Span, spelt};
use crate::interpret::inputs::{LoadedLog, Logs, PricedArm};
use crate::interpret::state::{Checked, Checker, Reported};
use crate::log::{Columns, LogArgument, Request, Selection};
use crate::model::{BillSource, Cost, Fraction};
use crate::syntax::{ArmReward, ArmStatement, LogClause, Name, Statement, StatementKind};
use crate::text::listed;

/// The logs that the statements of one case name.
pub struct CaseLogs<'a, 'l> {
    logs: &'l mut dyn Logs,
    /// The arguments of each `arm … from` that has good ones, by the place of its path.
    calls: HashMap<Span, LogCall<'a>>,
    /// Statements that take single arms from the same columns of a file share one reading of it.
    shared: HashMap<(&'a str, Columns), SharedLog>,
    /// The arms whose logged cost is 0, with the place of their `cost` argument.
    free_arms: Vec<(String, Span)>,
}

enum SharedLog {
    /// These arms will be asked for.
    Unread(Vec<String>),
    /// The log, with the position of each arm that it has.
    Read(Arc<LoadedLog>, HashMap<String, usize>),
    Failed,
}

impl<'a, 'l> CaseLogs<'a, 'l> {
    pub fn new(
        checker: &mut Checker,
        statements: &[&'a Statement],
        logs: &'l mut dyn Logs,
    ) -> Self {
        let mut calls = HashMap::default();
        let mut names: HashMap<(&str, Columns), Vec<String>> = HashMap::default();
        for statement in statements {
            if let StatementKind::Arm(arm) = &statement.kind
                && let ArmReward::Logged(clause) = &arm.reward
                && let Ok(call) = LogCall::check(checker, clause, statement.span)
            {
                let key = (clause.path.text.as_str(), call.columns.clone());
                names.entry(key).or_default().push(arm.name.text.clone());
                calls.insert(clause.path.span, call);
            }
        }
        let unread = |(key, names)| (key, SharedLog::Unread(names));
        Self {
            logs,
            calls,
            shared: names.into_iter().map(unread).collect(),
            free_arms: Vec::new(),
        }
    }

    /// Adds the arms of the `arms from` statement at `span`.
    pub fn add_all_arms(
        &mut self,
        checker: &mut Checker,
        clause: &LogClause,
        span: Span,
        needs_costs: bool,
        arms: &mut CheckedArms,
    ) -> Checked<()> {
        let call = LogCall::check(checker, clause, span)?;
        let log = load(checker, self.logs, &call, Selection::All)?;
        let path = clause.path.span;
        if needs_costs && call.columns.cost.is_none() {
            return Err(checker.report(no_costs(checker, &call, &log)));
        }
        arms.capacity()
            .require_room(checker, log.arms.len(), path)?;
        for priced in &log.arms {
            spend_on_declaration(checker, &priced.arm.name, path)?;
            arms.list
                .push(at_logged_cost(priced, &call, path, &mut self.free_arms));
        }
        Ok(())
    }

    /// The arm of an `arm … from` statement.
    pub fn one_arm(
        &mut self,
        checker: &mut Checker,
        statement: &ArmStatement,
        clause: &'a LogClause,
        needs_cost: bool,
    ) -> Checked<CheckedArm> {
        let name = &statement.name;
        let own_cost = statement.cost.as_ref().map(|own| check_cost(checker, own));
        let call = self.calls.get(&clause.path.span).ok_or(Reported)?;
        match (&statement.cost, &call.columns.cost) {
            (Some(own), Some(_)) => return Err(checker.report(two_costs(own.value.span, call))),
            (None, None) if needs_cost => {
                let how_to_add = "add `cost` and an amount after the name, \
                                  or name the log's column with `cost = \"…\"`";
                return Err(checker.report(missing_cost(name.span, how_to_add)));
            }
            _ => {}
        }
        let key = (clause.path.text.as_str(), call.columns.clone());
        let shared = self.shared.get_mut(&key).expect("every call has a log");
        let priced = shared.arm_named(checker, self.logs, call, name)?;
        let mut arm = at_logged_cost(priced, call, name.span, &mut self.free_arms);
        if let Some(cost) = own_cost.transpose()?
            && let Some(cost_clause) = &statement.cost
        {
            arm.priced.arm.cost = cost;
            arm.cost_span = cost_clause.value.span;
        }
        Ok(arm)
    }

    /// A cost of 0 in a log is more often a price that nobody filled in than a gift.
    pub fn warn_of_free_arms(&self, checker: &mut Checker, arms: &[CheckedArm]) {
        if self.free_arms.is_empty() || arms.iter().all(|arm| is_free(&arm.priced.arm.cost)) {
            return;
        }
        for together in self.free_arms.chunk_by(|(_, one), (_, next)| one == next) {
            let names = listed(together.iter().map(|(name, _)| format!("`{name}`")), "and");
            let message = format!("the log gives {names} no cost, though other arms have one");
            let help = "a price that is missing makes an arm look like a bargain: \
                        give the true one, even if it is 0, with `arm NAME cost … from`";
            let warning = Diagnostic::new(Code::FreeArm, together[0].1, message, help);
            checker.report(warning.labelled("0 in every row"));
        }
    }
}

impl SharedLog {
    /// A fault in the log is reported only for the first statement that asks.
    fn arm_named(
        &mut self,
        checker: &mut Checker,
        logs: &mut dyn Logs,
        call: &LogCall,
        name: &Name,
    ) -> Checked<&PricedArm> {
        if let Self::Unread(names) = self {
            let selection = Selection::Named(std::mem::take(names));
            *self = Self::Failed;
            let log = load(checker, logs, call, selection)?;
            let names = log.arms.iter().map(|priced| priced.arm.name.clone());
            let positions = names.zip(0..).collect();
            *self = Self::Read(log, positions);
        }
        let Self::Read(log, positions) = self else {
            return Err(Reported);
        };
        if let Some(&position) = positions.get(&name.text) {
            return Ok(&log.arms[position]);
        }
        let taken = log.arms.iter().map(|priced| priced.arm.name.as_str());
        let known = log.other_names.iter().map(String::as_str).chain(taken);
        let mut error = Diagnostic::unknown(Code::UnknownName, name.span, "arm", &name.text, known);
        error.message += " in the log";
        Err(checker.report(error))
    }
}

fn load(
    checker: &mut Checker,
    logs: &mut dyn Logs,
    call: &LogCall,
    selection: Selection,
) -> Checked<Arc<LoadedLog>> {
    let request = Request {
        columns: call.columns.clone(),
        selection,
    };
    let loaded = logs.load(&call.clause.path.text, request);
    let log = loaded.map_err(|error| call.report(checker, &error))?;
    for warning in &log.warnings {
        // With a cap, the scenario has said what becomes of a huge bill.
        let is_of_bill =
            warning.code == Code::Outlier && warning.argument == Some(LogArgument::Cost);
        if !is_of_bill || call.cap.is_none() {
            call.report(checker, warning);
        }
    }
    Ok(log)
}

/// The arm with its logged cost cut at any cap. If that cost is 0, it joins the `free_arms`.
fn at_logged_cost(
    priced: &PricedArm,
    call: &LogCall,
    name_span: Span,
    free_arms: &mut Vec<(String, Span)>,
) -> CheckedArm {
    let mut priced = priced.clone();
    let cost_span = call.span_of(LogArgument::Cost);
    if let Some(cap) = &call.cap {
        priced.arm.cost = capped(&priced.arm.cost, cap);
    }
    if call.columns.cost.is_some() && is_free(&priced.arm.cost) {
        free_arms.push((priced.arm.name.clone(), cost_span));
    }
    CheckedArm {
        priced,
        name_span,
        cost_span,
    }
}

fn capped(cost: &Cost, cap: &Fraction) -> Cost {
    match cost {
        Cost::Fixed(amount) => Cost::Fixed(amount.min(cap).clone()),
        Cost::Billed(bills) => match &bills.source {
            BillSource::Logged(rows) => Cost::logged(Arc::clone(rows), Some(cap.clone())),
            BillSource::Drawn(_) => unreachable!("a log's bills come from its rows"),
        },
    }
}

fn is_free(cost: &Cost) -> bool {
    matches!(cost, Cost::Fixed(amount) if amount.is_zero())
}

fn no_costs(checker: &Checker, call: &LogCall, log: &LoadedLog) -> Diagnostic {
    let path = call.clause.path.span;
    let how_to_add = match &log.likely_cost {
        Some(column) => format!("name the column of costs, as in `cost = {column}`"),
        None => format!(
            "name a column of costs with `cost = \"…\"`, or give each arm a line with its price, \
             as in `arm {} cost 1 from {}({})`",
            spelt(&log.arms[0].arm.name),
            checker.spelling(path),
            call.columns
        ),
    };
    missing_cost(path, &how_to_add)
}

fn two_costs(own: Span, call: &LogCall) -> Diagnostic {
    let message = "the arm's cost is given twice";
    Diagnostic::new(
        Code::ExtraArgument,
        call.span_of(LogArgument::Cost),
        message,
        "keep one",
    )
    .labelled("and from the log here")
    .also(own, "once here")
}
