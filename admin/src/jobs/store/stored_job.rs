//! A job's definition as the database holds it. The API's [`JobSpec`] can change without this.
//!
//! A change to this form, other than a new field with a default, needs a new [`VERSION`], and a
//! way to read the older ones. That includes the types that it shares with the API, which the test
//! below pins.

use serde::{Deserialize, Serialize};

use crate::base::is_default;
use crate::calendars::calendar::CalendarUse;
use crate::db::{Result, StoreError};
use crate::executors::routing::Routing;
use crate::jobs::env::Env;
use crate::jobs::for_each::ForEach;
use crate::jobs::job::{After, Alarm, Blocking, CopyLogs, JobSpec, Misfire, Retry, Task, WaitFor};
use crate::schedules::schedule::Schedule;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredJob {
    /// Format 1 wrote version 1 without saying so.
    #[serde(default = "first_version")]
    version: u32,
    group: String,
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    owner: String,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default = "enabled")]
    enabled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    draft: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    schedule: Option<Schedule>,
    #[serde(default, skip_serializing_if = "is_default")]
    starts_at: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    ends_at: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    spread_seconds: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    calendar: Option<CalendarUse>,
    task: Task,
    #[serde(default)]
    params: String,
    #[serde(default, skip_serializing_if = "is_default")]
    env: Env,
    #[serde(default)]
    routing: Routing,
    #[serde(default, skip_serializing_if = "is_default")]
    requires: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pools: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    priority: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    for_each: Option<ForEach>,
    #[serde(default, skip_serializing_if = "is_default")]
    wait_for: Option<WaitFor>,

    #[serde(default)]
    blocking: Blocking,
    #[serde(default, skip_serializing_if = "is_default")]
    max_concurrent: Option<u32>,
    #[serde(default)]
    misfire: Misfire,
    #[serde(default, skip_serializing_if = "is_default")]
    timeout_seconds: Option<u32>,
    #[serde(default)]
    retry: Retry,
    #[serde(default)]
    children: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    after: Option<After>,
    #[serde(default)]
    alarm: Alarm,
    #[serde(default)]
    copy_logs: CopyLogs,
}

fn enabled() -> bool {
    true
}

fn first_version() -> u32 {
    1
}

impl From<JobSpec> for StoredJob {
    fn from(spec: JobSpec) -> Self {
        let JobSpec {
            group,
            name,
            description,
            owner,
            tags,
            enabled,
            draft,
            schedule,
            starts_at,
            ends_at,
            spread_seconds,
            calendar,
            task,
            params,
            env,
            routing,
            renamed_from: _,
            requires,
            pools,
            priority,
            for_each,
            wait_for,
            blocking,
            max_concurrent,
            misfire,
            timeout_seconds,
            retry,
            children,
            after,
            alarm,
            copy_logs,
        } = spec;
        Self {
            version: VERSION,
            group,
            name,
            description,
            owner,
            tags,
            enabled,
            draft,
            schedule,
            starts_at,
            ends_at,
            spread_seconds,
            calendar,
            task,
            params,
            env,
            routing,
            requires,
            pools,
            priority,
            for_each,
            wait_for,
            blocking,
            max_concurrent,
            misfire,
            timeout_seconds,
            retry,
            children,
            after,
            alarm,
            copy_logs,
        }
    }
}

impl StoredJob {
    pub fn into_spec(self) -> Result<JobSpec> {
        let Self {
            version,
            group,
            name,
            description,
            owner,
            tags,
            enabled,
            draft,
            schedule,
            starts_at,
            ends_at,
            spread_seconds,
            calendar,
            task,
            params,
            env,
            routing,
            requires,
            pools,
            priority,
            for_each,
            wait_for,
            blocking,
            max_concurrent,
            misfire,
            timeout_seconds,
            retry,
            children,
            after,
            alarm,
            copy_logs,
        } = self;
        if version != VERSION {
            return Err(StoreError::Corrupt(format!("a job's definition of version {version}")));
        }
        Ok(JobSpec {
            group,
            name,
            description,
            owner,
            tags,
            enabled,
            draft,
            schedule,
            starts_at,
            ends_at,
            spread_seconds,
            calendar,
            task,
            params,
            env,
            routing,
            renamed_from: None,
            requires,
            pools,
            priority,
            for_each,
            wait_for,
            blocking,
            max_concurrent,
            misfire,
            timeout_seconds,
            retry,
            children,
            after,
            alarm,
            copy_logs,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn version_1_keeps_its_form() {
        let mut stored = json!({
            "version": 1, "group": "billing", "name": "invoice", "description": "d", "owner": "o",
            "tags": ["t"], "enabled": false, "draft": true,
            "schedule": {"type": "cron", "expression": "0 2 * * *", "zone": "UTC"},
            "starts_at": "2027-01-01T00:00:00+00:00", "ends_at": "2028-01-01T00:00:00+00:00",
            "spread_seconds": 60, "calendar": {"name": "office", "days_off": "next"},
            "task": {"type": "script", "language": "shell", "source": "true"}, "params": "p",
            "routing": "lfu", "blocking": "cover_early", "max_concurrent": 2, "misfire": "fire_all",
            "timeout_seconds": 9, "retry": {"count": 1, "delay_seconds": 2, "max_delay_seconds": 3},
            "children": ["billing/send"], "after": {"parents": ["billing/load"], "when": "all_ended"},
            "alarm": {"emails": ["a@example.com"], "after_failures": 2, "every_failure": true,
                "remind_seconds": 60, "deadline_seconds": 5, "expected_seconds": 6,
                "ignore_missed": true, "log_lines": 7},
            "copy_logs": "all", "env": {"A": "b"},
        });
        let read = |stored| from_value::<StoredJob>(stored).unwrap().into_spec();
        assert_eq!(json!(StoredJob::from(read(stored.clone()).unwrap())), stored);
        stored["version"] = json!(2);
        assert!(read(stored).is_err());
    }

    /// The benchmarks write their jobs so.
    #[test]
    fn a_field_that_is_left_out_has_its_default() {
        let task = json!({"type": "handler", "name": "work"});
        let short = json!({"group": "billing", "name": "invoice", "task": task});
        let read = from_value::<StoredJob>(short.clone()).unwrap().into_spec().unwrap();
        assert_eq!(read, from_value(short).unwrap());
    }
}
