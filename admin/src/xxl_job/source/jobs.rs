//! A row of `xxl_job_info` as a job.

use anyhow::{Context, Result};

use super::tables::Row;
use super::{Options, cron, one_line};
use crate::base::input::{self, quote};
use crate::base::{Invalid, JobId};
use crate::executors::routing::Routing;
use crate::jobs::job::{Blocking, JobSpec, Misfire, Task, distinct_name, limits};
use crate::schedules::schedule::Schedule;
use crate::xxl_job::import::model::{SourceJob, Started, Version};
use crate::xxl_job::spelling::{self, Spelled};

pub const COLUMNS: &str = "id job_group job_desc|name add_time update_time author alarm_email \
    schedule_type? schedule_conf|job_cron misfire_strategy? executor_route_strategy \
    executor_handler executor_param executor_block_strategy executor_timeout \
    executor_fail_retry_count glue_type glue_source glue_updatetime child_jobid trigger_status \
    trigger_next_time";
pub const VERSION_COLUMNS: &str = "id job_id glue_type glue_source glue_remark add_time";

/// Stands in for a task that cannot be held. No executor has it, so a run says what is wrong.
const NO_TASK: &str = "(not imported)";

/// `None` unless it is a script that can be held.
pub fn version(row: &Row) -> Option<Version> {
    let source = input::block("", row.text("glue_source"), limits::SOURCE_BYTES).ok()?;
    let task = spelling::task(row.text("glue_type"), "", &source).ok()?;
    (matches!(task, Task::Script { .. }) && !input::trim(&source).is_empty()).then(|| Version {
        id: row.int("id"),
        task,
        remark: one_line(row.text("glue_remark"), limits::REMARK_CHARS),
        saved_at: row.time("add_time"),
    })
}

pub fn job(row: &Row, app: &str, versions: Vec<Version>, options: &Options) -> Result<SourceJob> {
    let id = row.int("id");
    let name =
        match one_line(row.text("job_desc"), limits::NAME_CHARS - distinct_name("", id).len()) {
            name if name.is_empty() => distinct_name("job", id),
            name => name,
        };
    let plain = JobSpec::new(app, name, Task::Handler { name: NO_TASK.into() });
    let spec = JobSpec {
        enabled: false,
        owner: one_line(row.text("author"), limits::NAME_CHARS),
        ..plain
    };
    let mut draft = Draft { spec, notes: Vec::new(), doubts: Vec::new(), options };
    draft.take_policies(row);
    draft.take_task(row);
    draft.take_schedule(row);
    let child_ids = draft.children(row);
    let Draft { spec, notes, doubts, .. } = draft;
    let next_due_at = Some(row.int("trigger_next_time")).filter(|&at| at > 0);
    Ok(SourceJob {
        id,
        group_id: row.int("job_group"),
        spec: spec
            .cleaned(&options.cron_zone)
            .with_context(|| format!("cannot import job {id}"))?,
        child_ids,
        created_at: row.time("add_time"),
        updated_at: row.time("update_time"),
        task_changed_at: row.time("glue_updatetime"),
        versions,
        their_id: row.int("id"),
        last_fired_at: None,
        started: (row.int("trigger_status") == 1)
            .then_some(Started { seen_at: options.now, next_due_at }),
        notes,
        doubts,
    })
}

struct Draft<'a> {
    spec: JobSpec,
    notes: Vec<String>,
    doubts: Vec<String>,
    options: &'a Options,
}

impl Draft<'_> {
    /// Makes the change only if the job is valid with it.
    fn attempt(
        &mut self,
        change: impl FnOnce(&mut JobSpec) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let mut changed = self.spec.clone();
        change(&mut changed)?;
        self.spec = changed.cleaned(&self.options.cron_zone)?;
        Ok(())
    }

    fn word<T: Spelled>(&mut self, row: &Row, column: &str, otherwise: T) -> T {
        let read = match input::trim(row.text(column)) {
            "" => Ok(otherwise),
            text => T::read(column, text),
        };
        read.unwrap_or_else(|invalid| {
            self.notes.push(format!("{invalid}; it has {} here", otherwise.word()));
            otherwise
        })
    }

    fn number(&mut self, row: &Row, column: &str, most: u32) -> u32 {
        let number = row.int(column).max(0);
        u32::try_from(number).ok().filter(|&number| number <= most).unwrap_or_else(|| {
            self.notes.push(format!("{column} is {number}; it has the most here, {most}"));
            most
        })
    }

    fn take_policies(&mut self, row: &Row) {
        self.spec.routing = self.word(row, "executor_route_strategy", Routing::First);
        self.spec.blocking = self.word(row, "executor_block_strategy", Blocking::Serial);
        self.spec.misfire = self.word(row, "misfire_strategy", Misfire::Skip);
        self.spec.timeout_seconds = Some(self.number(row, "executor_timeout", limits::SECONDS));
        self.spec.retry =
            spelling::retry(self.number(row, "executor_fail_retry_count", limits::RETRIES));
        for address in spelling::items(row.text("alarm_email")) {
            let added = self.attempt(|spec| {
                spec.alarm.emails.push(address.to_owned());
                Ok(())
            });
            self.notes.extend(added.err().map(|invalid| format!("{invalid}; it is left out")));
        }
    }

    fn take_task(&mut self, row: &Row) {
        let taken = self.attempt(|spec| {
            spec.params = row.text("executor_param").to_owned();
            spec.task = spelling::task(
                row.text("glue_type"),
                row.text("executor_handler"),
                row.text("glue_source"),
            )?;
            Ok(())
        });
        self.doubts.extend(
            taken.err().map(|invalid| format!("its task and params are not imported: {invalid}")),
        );
    }

    fn take_schedule(&mut self, row: &Row) {
        // Up to 2.2 there are only cron schedules.
        let kind =
            Some(row.text("schedule_type")).filter(|kind| !kind.is_empty()).unwrap_or("CRON");
        let conf = row.text("schedule_conf");
        let taken = self.attempt(|spec| {
            spec.schedule = spelling::schedule(kind, conf, "")?;
            Ok(())
        });
        match (taken, &self.spec.schedule) {
            (Err(Invalid { cause, .. }), _) => {
                self.spec.description = format!(
                    "Its schedule in XXL-JOB: {}",
                    one_line(&format!("{kind} {conf}"), 1_000)
                );
                self.doubts.push(format!(
                    "its schedule {} is not imported: {}",
                    quote(conf),
                    cause.english()
                ));
            }
            (Ok(()), Some(Schedule::Cron { expression, .. })) => {
                let difference = cron::difference(expression);
                self.doubts.extend(difference.map(|how| format!("{}: {how}", quote(expression))));
            }
            (Ok(()), _) => {}
        }
    }

    fn children(&mut self, row: &Row) -> Vec<JobId> {
        let mut ids = Vec::new();
        for item in spelling::items(row.text("child_jobid")) {
            match item.parse() {
                Ok(id) if ids.contains(&id) => {}
                Ok(id) if ids.len() < limits::CHILDREN => ids.push(id),
                _ => self.notes.push(format!("its child {} is left out", quote(item))),
            }
        }
        ids
    }
}
