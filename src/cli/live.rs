//! The `live` commands, which put a scenario's policy to work through a store.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::Path;

use super::arguments::{LiveCommand, TextOrJson};
use super::error::{CommandError, CommandResult};
use super::load::load;
use super::terminal::{print_status, print_warning, print_with};
use crate::api::{Assignment, Changes};
use crate::files;
use crate::live::{BanditError, Receipt, Record, Service, Ticket, launch};
use crate::log::{LogError, RecordRow, Records, read_records};
use crate::report::render::write_json;
use crate::report::{PullWriter, write_status};
use crate::text::{counted, grouped};

/// So many bills above their caps are named one by one, and the rest are counted.
const MOST_NAMED_BILLS: usize = 10;

pub fn live(command: &LiveCommand) -> CommandResult {
    match command {
        LiveCommand::Start {
            store,
            scenario,
            set,
        } => start(store, scenario, set),
        LiveCommand::Issue { store, count } => issue(store, *count as usize),
        LiveCommand::Record { store, file } => record(store, file),
        LiveCommand::Cancel { store, ids } => Ok(Service::open(store)?.cancel(ids)?),
        LiveCommand::Status { store, format } => status(store, *format),
        LiveCommand::Log { store, all } => log(store, *all),
    }
}

fn start(store: &Path, scenario: &Path, assignments: &[Assignment]) -> CommandResult {
    let (scenario, _) = load(scenario, &Changes::of_assignments(assignments))?;
    let service = Service::start(store, &launch(&scenario)?)?;
    let setup = service.desk().setup();
    print_status(&format!(
        "{} plays {} on {}, and has issued {}",
        store.display(),
        setup.policy,
        counted(setup.arms.len() as u64, "arm"),
        counted(service.desk().book().periods, "ticket"),
    ));
    Ok(())
}

fn issue(store: &Path, count: usize) -> CommandResult {
    let mut service = Service::open(store)?;
    let (tickets, stopped_by) = service.issue_many(count)?;
    print_with(|out| tickets.iter().try_for_each(|one| write_ticket(out, one)))?;
    if let Some(cause) = stopped_by {
        let issued = grouped(tickets.len() as u64);
        let wanted = counted(count as u64, "ticket");
        print_warning(&format!("issued only {issued} of {wanted}: {cause}"));
    }
    Ok(())
}

fn write_ticket(out: &mut dyn Write, ticket: &Ticket) -> io::Result<()> {
    let name = serde_json::Value::from(&*ticket.name);
    writeln!(out, r#"{{"id": {}, "arm": {name}}}"#, ticket.id)
}

fn record(store: &Path, file: &Path) -> CommandResult {
    let mut service = Service::open(store)?;
    let Records { rows, warning } = read_rows(file)?;
    let as_record = |row: &RecordRow| Record {
        id: row.id,
        bill: row.bill,
        reward: row.reward,
    };
    let records: Vec<Record> = rows.iter().map(as_record).collect();
    let receipts = service.record_all(&records).map_err(|error| match error {
        BanditError::InRecord { position, cause } => {
            refused(&format!("{}: {cause}", rows[position].number))
        }
        other => other.into(),
    })?;
    if let Some(warning) = warning {
        print_warning(&warning);
    }
    flag_bills_above_caps(&rows, &receipts);
    Ok(())
}

fn read_rows(file: &Path) -> CommandResult<Records> {
    let mut input = files::open_input(file).map_err(|error| {
        CommandError::Failed(format!("cannot read {}: {error}", file.display()))
    })?;
    read_records(&mut input)
        .map_err(|LogError { message, help, .. }| refused(&format!("{message}; {help}")))
}

fn refused(reason: &str) -> CommandError {
    CommandError::Failed(format!("nothing was recorded: {reason}"))
}

fn flag_bills_above_caps(rows: &[RecordRow], receipts: &[Receipt]) {
    let mut count = 0;
    for (row, receipt) in rows.iter().zip(receipts) {
        let Some(bill) = row.bill.filter(|_| receipt.over_cap) else {
            continue;
        };
        count += 1;
        if count <= MOST_NAMED_BILLS {
            print_warning(&format!(
                "{}: the bill of ticket {} is {bill}, which is above its cap; it is booked in full",
                row.number, row.id
            ));
        }
    }
    if count > MOST_NAMED_BILLS {
        let bills = counted(count as u64, "bill");
        print_warning(&format!("in all, {bills} were above their caps"));
    }
}

fn status(store: &Path, format: TextOrJson) -> CommandResult {
    let status = Service::open(store)?.status()?;
    print_with(|out| match format {
        TextOrJson::Text => write_status(out, &store.display().to_string(), &status),
        TextOrJson::Json => write_json(out, &status),
    })
}

fn log(store: &Path, with_open_pulls: bool) -> CommandResult {
    let mut service = Service::open(store)?;
    let mut left_out: u64 = 0;
    let mut read = Ok(());
    print_with(|out| {
        let mut writer = PullWriter::new(out)?;
        let mut written = Ok(());
        read = service.log(&mut |pull| {
            if with_open_pulls || (pull.bill.is_some() && pull.reward.is_some()) {
                written = writer.write(&pull);
            } else {
                left_out += 1;
            }
            match written {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        written?;
        writer.finish()
    })?;
    read?;
    if left_out > 0 {
        let pulls = counted(left_out, "pull");
        print_status(&format!(
            "left out {pulls} whose bill or reward is still to come; --all has every pull"
        ));
    }
    Ok(())
}
