//! Turns a job as it was typed into its clean form, or says what is wrong with it.

use std::collections::HashSet;

use jiff::tz::TimeZone;

use super::for_each::ForEach;
use super::job::{After, JobSpec, Task, WaitFor};
use super::{env, placeholders};
use crate::base::input::{self, name_key, quote};
use crate::base::moment::Edge;
use crate::base::{Invalid, JobId};
use crate::calendars::calendar::{CalendarUse, DaysOff};
use crate::executors::routing::Routing;
use crate::schedules::schedule::{Schedule, Timetable, clean_time, cleaned_time};
use crate::texts;

pub mod limits {
    /// Holds the longest of XXL-JOB's, with an id that makes it distinct.
    pub const NAME_CHARS: usize = 300;
    pub const HANDLER_CHARS: usize = 255;
    pub const DESCRIPTION_BYTES: usize = 8 << 10;
    pub const PARAMS_BYTES: usize = 64 << 10;
    pub const SOURCE_BYTES: usize = 512 << 10;
    pub const REMARK_CHARS: usize = 200;
    pub const TAGS: usize = 50;
    pub const TAG_CHARS: usize = 64;
    /// And as many parents.
    pub const CHILDREN: usize = 500;
    /// A job and all that can follow from it.
    pub const FLOW_JOBS: usize = 1_000;
    pub const AWAITED: usize = 50;
    pub const POOLS: usize = 8;
    pub const POOL_NAME_CHARS: usize = 64;
    pub const PRIORITY: i32 = 1_000_000;
    pub const SPREAD_SECONDS: u32 = 86_400;
    pub const EMAILS: usize = 50;
    pub const RETRIES: u32 = 100;
    pub const CONCURRENT_RUNS: u32 = 10_000;
    /// For every period, delay and timeout: 366 days.
    pub const SECONDS: u32 = 366 * 86_400;
}

impl JobSpec {
    /// Checks all that needs no database. A cron schedule without a zone gets `default_zone`.
    pub fn cleaned(self, default_zone: &TimeZone) -> Result<Self, Invalid> {
        if self.renamed_from.is_some() {
            return Err(Invalid::new("renamed_from", texts::only_in_job_files()));
        }
        let group = input::required_line("group", &self.group, limits::NAME_CHARS)?;
        let schedule = self.schedule.map(|schedule| schedule.cleaned(default_zone)).transpose()?;
        let timetable = schedule.as_ref().map(Schedule::timetable).transpose()?;
        let zone = timetable.as_ref().and_then(Timetable::zone).unwrap_or(default_zone);
        let time = |field, text: &Option<String>, edge| {
            let text = text.as_deref().filter(|text| !input::trim(text).is_empty());
            text.map(|text| clean_time(field, text, zone, edge)).transpose()
        };
        let relatives = |field, paths: &[String]| {
            input::list(field, paths, limits::CHILDREN, |path| {
                let path = input::line(field, path, 2 * limits::NAME_CHARS)?;
                // So is a job called that the reader may not see.
                let is_id = path.strip_prefix('#').is_some_and(|id| id.parse::<JobId>().is_ok());
                Ok(if path.contains('/') || is_id { path } else { format!("{group}/{path}") })
            })
        };
        let after = self.after.map(|after| {
            relatives("after.parents", &after.parents).map(|parents| After { parents, ..after })
        });
        if self.wait_for.as_ref().map_or(0, |wait_for| wait_for.jobs.len()) > limits::AWAITED {
            return Err(Invalid::new("wait_for.jobs", texts::too_many_entries(limits::AWAITED)));
        }
        let wait_for = self.wait_for.map(|wait_for| {
            relatives("wait_for.jobs", &wait_for.jobs).map(|jobs| WaitFor { jobs, ..wait_for })
        });
        let mut pools = input::list("pools", &self.pools, limits::POOLS, |name| {
            clean_pool_name("pools", name)
        })?;
        let mut seen = HashSet::new();
        pools.retain(|name| seen.insert(name_key(name)));
        let calendar = self.calendar.map(|used| {
            let name = input::required_line("calendar.name", &used.name, limits::NAME_CHARS);
            name.map(|name| CalendarUse { name, ..used })
        });
        let cleaned = Self {
            name: input::required_line("name", &self.name, limits::NAME_CHARS)?,
            description: input::block(
                "description",
                input::trim(&self.description),
                limits::DESCRIPTION_BYTES,
            )?,
            owner: input::line("owner", &self.owner, limits::NAME_CHARS)?,
            tags: input::list("tags", &self.tags, limits::TAGS, |tag| {
                input::line("tags", tag, limits::TAG_CHARS)
            })?,
            schedule,
            starts_at: time("starts_at", &self.starts_at, Edge::Start)?,
            ends_at: time("ends_at", &self.ends_at, Edge::End)?,
            spread_seconds: self.spread_seconds.filter(|&seconds| seconds > 0),
            calendar: calendar.transpose()?,
            task: clean_task(&self.task)?,
            params: input::block("params", &self.params, limits::PARAMS_BYTES)?,
            env: env::cleaned(&self.env)?,
            // XXL-JOB's users write 0 for "no timeout".
            timeout_seconds: self.timeout_seconds.filter(|&seconds| seconds > 0),
            children: relatives("children", &self.children)?,
            after: after.transpose()?.filter(|after| !after.parents.is_empty()),
            requires: crate::executors::labels::cleaned("requires", &self.requires)?,
            pools,
            for_each: self.for_each.map(ForEach::cleaned).transpose()?,
            wait_for: wait_for.transpose()?.filter(|wait_for| !wait_for.jobs.is_empty()),
            alarm: self.alarm.cleaned()?,
            group,
            ..self
        };
        cleaned.check_numbers()?;
        cleaned.check_timing()?;
        cleaned.check_items()?;
        placeholders::check(&cleaned.params, &cleaned.task)
            .map_err(|cause| Invalid::new("params", cause))?;
        let needs_zone = |text: &String| {
            cleaned.schedule.is_some() && zone.is_unknown() && placeholders::format_a_time(text)
        };
        for (field, is_refused) in
            [("params", needs_zone(&cleaned.params)), ("env", cleaned.env.values().any(needs_zone))]
        {
            if is_refused {
                return Err(Invalid::new(field, texts::placeholder_needs_zone()));
            }
        }
        Ok(cleaned)
    }

    fn check_timing(&self) -> Result<(), Invalid> {
        let moves = self.calendar.as_ref().is_some_and(|used| used.days_off != DaysOff::Skip);
        match &self.schedule {
            None | Some(Schedule::Cron { .. }) => {}
            Some(_) if moves => {
                return Err(Invalid::new("calendar.days_off", texts::only_cron_moves()));
            }
            Some(Schedule::FixedDelay { .. }) if self.spread_seconds.is_some() => {
                return Err(Invalid::new("spread_seconds", texts::delay_cannot_spread()));
            }
            Some(_) => {}
        }
        if let (Some(start), Some(end)) = (&self.starts_at, &self.ends_at)
            && cleaned_time("ends_at", end)? < cleaned_time("starts_at", start)?
        {
            return Err(Invalid::new("ends_at", texts::ends_before_start()));
        }
        Ok(())
    }

    fn check_items(&self) -> Result<(), Invalid> {
        let Some(for_each) = &self.for_each else {
            let readers = [
                ("params", placeholders::read_item(&self.params)),
                ("env", self.env.values().any(|value| placeholders::read_item(value))),
            ];
            let reader = readers.into_iter().find(|reader| reader.1);
            return reader
                .map_or(Ok(()), |(field, _)| Err(Invalid::new(field, texts::item_without_list())));
        };
        if matches!(self.routing, Routing::Broadcast | Routing::Busyover) {
            return Err(Invalid::new("routing", texts::items_and_routing(self.routing.as_str())));
        } else if for_each.from.is_some() && self.schedule.is_some() {
            return Err(Invalid::new("for_each.from", texts::items_need_no_schedule()));
        }
        Ok(())
    }

    fn check_numbers(&self) -> Result<(), Invalid> {
        if !(-limits::PRIORITY..=limits::PRIORITY).contains(&self.priority) {
            return Err(Invalid::new(
                "priority",
                texts::out_of_range(-limits::PRIORITY, limits::PRIORITY),
            ));
        }
        let (retry, wait) =
            (self.retry, self.wait_for.as_ref().and_then(|wait_for| wait_for.timeout_seconds));
        for (field, value, range) in [
            ("max_concurrent", self.max_concurrent, 1..=limits::CONCURRENT_RUNS),
            ("timeout_seconds", self.timeout_seconds, 0..=limits::SECONDS),
            ("spread_seconds", self.spread_seconds, 0..=limits::SPREAD_SECONDS),
            ("wait_for.timeout_seconds", wait, 1..=limits::SECONDS),
            ("retry.count", Some(retry.count), 0..=limits::RETRIES),
            ("retry.delay_seconds", Some(retry.delay_seconds), 0..=limits::SECONDS),
            (
                "retry.max_delay_seconds",
                retry.max_delay_seconds,
                retry.delay_seconds..=limits::SECONDS,
            ),
        ] {
            value.map_or(Ok(()), |value| input::within(field, value, range))?;
        }
        Ok(())
    }
}

/// It is a path segment, and is listed between commas.
pub fn clean_pool_name(field: &str, typed: &str) -> Result<String, Invalid> {
    let name = input::required_line(field, typed, limits::POOL_NAME_CHARS)?;
    if name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
    {
        return Ok(name);
    }
    Err(Invalid::new(field, texts::bad_pool_name(quote(&name))))
}

fn clean_task(task: &Task) -> Result<Task, Invalid> {
    match task {
        Task::Handler { name } => Ok(Task::Handler {
            name: input::required_line("task.name", name, limits::HANDLER_CHARS)?,
        }),
        Task::Script { source, .. } if input::trim(source).is_empty() => {
            Err(Invalid::new("task.source", texts::required()))
        }
        Task::Script { language, source } => Ok(Task::Script {
            language: *language,
            source: input::block("task.source", source, limits::SOURCE_BYTES)?,
        }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn cleaned(changes: Value) -> Result<JobSpec, Invalid> {
        let mut job = json!({"group": "g", "name": "n", "task": {"type": "handler", "name": "h"}});
        job.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        serde_json::from_value::<JobSpec>(job).unwrap().cleaned(&TimeZone::UTC)
    }

    #[test]
    fn text_as_people_save_it_equals_clean_text() {
        let typed = cleaned(json!({
            "name": "\u{feff} 每日对账\u{3000}\r\n", "routing": " LRU", "tags": ["a ", "", "a"],
            "task": {"type": "Script", "language": "SHELL", "source": "\u{feff}echo 1\r\necho 2\r\n"},
            "schedule": {"type": "CRON", "expression": " 0  0 2 * * ?\r\n", "zone": "asia/shanghai "},
            "alarm": {"emails": ["On Call <oncall@example.com>"]},
            "children": [" next "], "timeout_seconds": 0,
        }));
        let clean = cleaned(json!({
            "name": "每日对账", "routing": "lru", "tags": ["a"],
            "task": {"type": "script", "language": "shell", "source": "echo 1\necho 2\n"},
            "schedule": {"type": "cron", "expression": "0 0 2 * * ?", "zone": "Asia/Shanghai"},
            "children": ["g/next"], "alarm": {"emails": ["oncall@example.com"]},
        }));
        assert_eq!(typed.unwrap(), clean.unwrap());
    }

    #[test]
    fn a_refusal_names_the_field_and_the_cause() {
        let cron = |expression, zone| json!({"schedule": {"type": "cron", "expression": expression, "zone": zone}});
        for (changes, field, cause) in [
            (json!({"name": " "}), "name", "required"),
            (json!({"name": "a\nb"}), "name", "one line"),
            (json!({"task": {"type": "handler"}}), "task.name", "required"),
            (json!({"params": "a\0"}), "params", "NUL"),
            (json!({"params": "a".repeat(65_537)}), "params", "64 KiB"),
            (cron("0 0 25 * * ?", "UTC"), "schedule.expression", "hour"),
            (cron("0 2 * * * /bin/backup", "UTC"), "schedule.expression", "five time fields"),
            (cron("0 0 2 * * ?", "Mars/Base"), "schedule.zone", "Mars/Base"),
            (json!({"schedule": {"type": "fixed_rate"}}), "schedule.seconds", "from 1"),
            (json!({"schedule": {"type": "once", "at": "soon"}}), "schedule.at", "not a time"),
            (json!({"starts_at": "2027-02-02", "ends_at": "2027-02-01"}), "ends_at", "before"),
            (json!({"spread_seconds": 86_401}), "spread_seconds", "to 86400"),
            (
                json!({"schedule": {"type": "fixed_delay", "seconds": 5}, "spread_seconds": 5}),
                "spread_seconds",
                "fixed delay",
            ),
            (
                json!({"schedule": {"type": "fixed_rate", "seconds": 5}, "calendar": {"name": "c", "days_off": "next"}}),
                "calendar.days_off",
                "only a cron",
            ),
            (json!({"params": "${belfry.due}"}), "params", "due_at"),
            (json!({"max_concurrent": 0}), "max_concurrent", "from 1"),
            (json!({"retry": {"count": 101}}), "retry.count", "to 100"),
            (json!({"retry": {"max_delay_seconds": 5}}), "retry.max_delay_seconds", "from 10"),
            (json!({"alarm": {"after_failures": 0}}), "alarm.after_failures", "from 1"),
            (json!({"alarm": {"remind_seconds": 5}}), "alarm.remind_seconds", "from 60"),
            (json!({"alarm": {"deadline_seconds": 0}}), "alarm.deadline_seconds", "from 1"),
            (json!({"alarm": {"emails": ["nobody"]}}), "alarm.emails", "not a mail address"),
            (json!({"alarm": {"emails": ["a@b.c\nBcc: d@e.f"]}}), "alarm.emails", "one line"),
        ] {
            let error = cleaned(changes).unwrap_err();
            assert!(error.field == field && error.cause.english().contains(cause), "{error}");
        }
    }
}
