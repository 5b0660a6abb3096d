//! A job's definition, as the API and job files spell it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use super::alarm::Alarm;
pub use super::check::{clean_pool_name, limits};
use super::env::{self, Env};
use super::for_each::ForEach;
use super::placeholders;
use crate::base::time::{HOUR, SECOND};
use crate::base::version::Version;
use crate::base::words::word_enum;
use crate::base::{GroupId, Invalid, JobId, Millis, is_default, or_default};
use crate::calendars::calendar::{CalendarUse, Calendars};
use crate::executors::routing::Routing;
use crate::schedules::agenda::{Agenda, Timing};
use crate::schedules::schedule::{Schedule, Timetable};
use crate::texts;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct JobSpec {
    pub group: String,
    pub name: String,
    #[serde(default, deserialize_with = "or_default")]
    pub description: String,
    #[serde(default, deserialize_with = "or_default")]
    pub owner: String,
    #[serde(default, deserialize_with = "or_default")]
    pub tags: Vec<String>,
    #[serde(default = "enabled_by_default")]
    pub enabled: bool,
    /// A copy that nobody has enabled yet, and that nothing starts. Only a new job can be one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub draft: bool,
    /// `None` for a job that only a person or a parent starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// In RFC 3339 once it is clean, as is `ends_at`. Both are part of the schedule's time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub starts_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends_at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread_seconds: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub calendar: Option<CalendarUse>,
    pub task: Task,
    #[serde(default, deserialize_with = "or_default")]
    pub params: String,
    #[serde(default, deserialize_with = "env::read")]
    #[serde(skip_serializing_if = "Env::is_empty")]
    #[schema(value_type = std::collections::BTreeMap<String, String>)]
    pub env: Env,
    #[serde(default, deserialize_with = "or_default")]
    pub routing: Routing,
    /// Only in a job file: the name or `group/name` that it had, so that it keeps its id and history.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// The labels that its executor must have.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub requires: Vec<String>,
    /// An attempt takes a slot in each while it is under way.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub pools: Vec<String>,
    /// Among the runs that wait for a pool, a higher one goes first.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "is_default")]
    pub priority: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_each: Option<ForEach>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_for: Option<WaitFor>,
    #[serde(default, deserialize_with = "or_default")]
    pub blocking: Blocking,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_concurrent: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    pub misfire: Misfire,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<u32>,
    #[serde(default, deserialize_with = "or_default")]
    pub retry: Retry,
    /// As `group/name`.
    #[serde(default, deserialize_with = "or_default")]
    pub children: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<After>,
    #[serde(default, deserialize_with = "or_default")]
    pub alarm: Alarm,
    #[serde(default, deserialize_with = "or_default")]
    pub copy_logs: CopyLogs,
}

fn enabled_by_default() -> bool {
    true
}

impl JobSpec {
    /// Whether they are the same, paused or not.
    pub fn runs_like(&self, other: &Self) -> bool {
        *self == Self { enabled: self.enabled, draft: self.draft, ..other.clone() }
    }

    /// A manual job with every default.
    pub fn new(group: impl Into<String>, name: impl Into<String>, task: Task) -> Self {
        Self {
            group: group.into(),
            name: name.into(),
            description: String::new(),
            owner: String::new(),
            tags: Vec::new(),
            enabled: enabled_by_default(),
            draft: false,
            schedule: None,
            starts_at: None,
            ends_at: None,
            spread_seconds: None,
            calendar: None,
            task,
            params: String::new(),
            env: Env::new(),
            routing: Routing::default(),
            renamed_from: None,
            requires: Vec::new(),
            pools: Vec::new(),
            priority: 0,
            for_each: None,
            wait_for: None,
            blocking: Blocking::default(),
            max_concurrent: None,
            misfire: Misfire::default(),
            timeout_seconds: None,
            retry: Retry::default(),
            children: Vec::new(),
            after: None,
            alarm: Alarm::default(),
            copy_logs: CopyLogs::default(),
        }
    }

    /// `group/name`.
    pub fn path(&self) -> String {
        format!("{}/{}", self.group, self.name)
    }

    /// Whether they have the same own times, up to where either ends.
    pub fn is_scheduled_like(&self, other: &Self) -> bool {
        (&self.schedule, &self.starts_at) == (&other.schedule, &other.starts_at)
    }

    /// Those that its params and variables ask for, as they are spelt there.
    pub fn secret_names(&self) -> impl Iterator<Item = &str> {
        self.env.values().chain([&self.params]).flat_map(|text| placeholders::secret_names(text))
    }

    /// Its params choose the program that gets secrets in its variables.
    pub fn gives_command_secrets(&self) -> bool {
        self.task.is_command()
            && self.env.values().any(|value| placeholders::secret_names(value).next().is_some())
    }

    pub fn reads_event(&self) -> bool {
        self.env.values().chain([&self.params]).any(|text| placeholders::read_event(text))
    }

    pub fn takes_items_from_parent(&self) -> bool {
        self.for_each.as_ref().is_some_and(|for_each| for_each.from.is_some())
    }

    /// How many of its runs may be under way. An executor cannot apply `blocking` to items, nor to
    /// runs that wait for a pool, so there the admin lets one run through at a time.
    pub fn run_limit(&self) -> Option<u32> {
        let waits_unseen = !self.pools.is_empty() && self.blocking != Blocking::Serial;
        self.max_concurrent.or((self.for_each.is_some() || waits_unseen).then_some(1))
    }

    /// Those in `wait_for`, as `group/name`.
    pub fn awaited(&self) -> &[String] {
        self.wait_for.as_ref().map_or(&[], |wait_for| &wait_for.jobs)
    }

    /// The jobs that it follows in a flow, as `group/name`.
    pub fn parents(&self) -> &[String] {
        self.after.as_ref().map_or(&[], |after| &after.parents)
    }
}

/// Each run waits until these jobs have succeeded for their latest due times up to its own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with jobs")]
pub struct WaitFor {
    pub jobs: Vec<String>,
    /// Then the run fails. Without it, an hour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout_seconds: Option<u32>,
}

impl WaitFor {
    pub fn timeout(&self) -> Millis {
        self.timeout_seconds.map_or(HOUR, |seconds| Millis::from(seconds) * SECOND)
    }
}

/// A join: the job starts once in a flow, when its parents there have all ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, expecting = "an object with parents")]
pub struct After {
    pub parents: Vec<String>,
    #[serde(default)]
    pub when: When,
}

word_enum!(
    /// How a job's parents must have ended.
    #[derive(Default)]
    When {
        #[default]
        AllSucceeded = "all_succeeded",
        AnyFailed = "any_failed",
        AllEnded = "all_ended",
    }
);

/// The name of a job whose own is taken in its group, where the source allows duplicates.
pub fn distinct_name(name: &str, id: JobId) -> String {
    format!("{name} #{id}")
}

/// Undoes [`distinct_name`].
pub fn given_name(name: &str, id: JobId) -> &str {
    name.strip_suffix(&distinct_name("", id)).unwrap_or(name)
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case", try_from = "TaskFields")]
pub enum Task {
    Handler { name: String },
    Script { language: Language, source: String },
}

impl Task {
    /// The handler that splits its params into a program and its arguments.
    pub fn is_command(&self) -> bool {
        matches!(self, Self::Handler { name } if name == "command")
    }

    pub fn starts_processes(&self) -> bool {
        self.is_command() || matches!(self, Self::Script { .. })
    }

    /// The handler's name, or the script's language.
    pub fn handler(&self) -> &str {
        match self {
            Self::Handler { name } => name,
            Self::Script { language, .. } => language.as_str(),
        }
    }
}

word_enum!(
    /// What a list of jobs can be narrowed to.
    #[schema(as = JobState)]
    Standing {
        Enabled = "enabled",
        Paused = "paused",
        /// Its latest outcome is a failure, whether or not it is paused.
        Failing = "failing",
    }
);

word_enum!(TaskKind {
    Handler = "handler",
    Script = "script",
});

/// Read flat, because serde cannot say which field of a tagged enum is wrong.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with a type")]
struct TaskFields {
    #[serde(rename = "type")]
    kind: TaskKind,
    name: Option<String>,
    language: Option<Language>,
    source: Option<String>,
}

impl TryFrom<TaskFields> for Task {
    type Error = &'static str;

    fn try_from(fields: TaskFields) -> Result<Self, Self::Error> {
        match (fields.kind, fields.name, fields.language, fields.source) {
            (TaskKind::Handler, name, None, None) => {
                Ok(Self::Handler { name: name.unwrap_or_default() })
            }
            (TaskKind::Script, None, Some(language), source) => {
                Ok(Self::Script { language, source: source.unwrap_or_default() })
            }
            (TaskKind::Handler, ..) => Err("a handler has a name, and no language or source"),
            (TaskKind::Script, ..) => Err("a script has a language and a source, and no name"),
        }
    }
}

word_enum!(Language {
    Shell = "shell",
    Python = "python",
    Python2 = "python2",
    Node = "node",
    Php = "php",
    Powershell = "powershell",
    Groovy = "groovy",
});

word_enum!(
    /// What happens to a run that finds its job busy.
    #[derive(Default)]
    Blocking {
        #[default]
        Serial = "serial",
        DiscardLater = "discard_later",
        CoverEarly = "cover_early",
    }
);

word_enum!(
    /// What happens to due times that passed while no admin could fire them.
    #[derive(Default)]
    Misfire {
        Skip = "skip",
        #[default]
        FireOnce = "fire_once",
        FireAll = "fire_all",
    }
);

word_enum!(
    /// Which logs the admin copies into its database.
    #[derive(Default)]
    CopyLogs {
        /// Those of failed attempts, and all those of a run that fails.
        #[default]
        Failed = "failed",
        All = "all",
        None = "none",
    }
);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default, expecting = "an object with a count")]
pub struct Retry {
    pub count: u32,
    pub delay_seconds: u32,
    /// Without it, ten minutes or `delay_seconds`, whichever is longer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_delay_seconds: Option<u32>,
}

impl Default for Retry {
    fn default() -> Self {
        Self { count: 0, delay_seconds: 10, max_delay_seconds: None }
    }
}

impl Retry {
    const DEFAULT_MAX_DELAY_SECONDS: u32 = 600;

    /// The wait after failure number `failures`. It doubles each time, plus up to a
    /// tenth chosen by `seed`, so that jobs which failed together do not return together.
    pub fn delay(&self, failures: u32, seed: i64) -> Millis {
        let default_cap = Self::DEFAULT_MAX_DELAY_SECONDS.max(self.delay_seconds);
        let cap = Millis::from(self.max_delay_seconds.unwrap_or(default_cap)) * SECOND;
        let doubling = 1 << failures.saturating_sub(1).min(20);
        let delay = (Millis::from(self.delay_seconds) * SECOND).saturating_mul(doubling).min(cap);
        let jitter = seed.wrapping_mul(2_654_435_761).rem_euclid(delay / 10 + 1);
        (delay + jitter).min(cap)
    }
}

/// One revision of a job. It never changes, so it can be cached.
#[derive(Debug, Clone)]
pub struct Job {
    pub id: JobId,
    pub revision: i64,
    pub group_id: GroupId,
    pub spec: JobSpec,
    /// What `spec.children` named when this revision was saved.
    pub child_ids: Vec<JobId>,
    /// The same for the parents of `spec.after`.
    pub parent_ids: Vec<JobId>,
    /// And for `spec.wait_for`.
    pub awaited_ids: Vec<JobId>,
    /// Stock executors restart a job's worker when this changes.
    pub task_changed_at: Millis,
    pub author: String,
    pub saved_at: Millis,
    /// An error only if this host lacks the zone that the job was saved with, or if the job
    /// [cannot be read](Self::fault).
    pub timetable: Option<Result<Timetable, Invalid>>,
}

impl Job {
    /// Why its stored definition cannot be read. `spec` is then a stand-in that must not be run.
    pub fn fault(&self) -> Option<&Invalid> {
        self.timetable.as_ref()?.as_ref().err().filter(|_| self.spec.schedule.is_none())
    }

    /// For whoever is about to start it by hand.
    pub fn require_turned_on(&self) -> Result<(), Invalid> {
        let cause = texts::job_is_draft();
        if self.spec.draft { Err(Invalid::new("draft", cause)) } else { Ok(()) }
    }

    /// The zone of its cron schedule.
    pub fn zone(&self) -> Option<&jiff::tz::TimeZone> {
        self.timetable.as_ref()?.as_ref().ok()?.zone()
    }

    /// `None` if it has no schedule.
    pub fn try_agenda<'a>(
        &'a self,
        calendars: &'a Calendars,
    ) -> Option<Result<Agenda<'a>, Invalid>> {
        let timetable = self.timetable.as_ref()?.as_ref().map_err(Invalid::clone);
        Some(timetable.and_then(|timetable| Agenda::new(timetable, &self.spec, calendars)))
    }

    pub fn agenda<'a>(&'a self, calendars: &'a Calendars) -> Option<Agenda<'a>> {
        self.try_agenda(calendars)?.ok()
    }

    /// The first due time of a job that is saved or resumed at `now`.
    pub fn first_due_after(&self, now: Millis, calendars: &Calendars) -> Option<Timing> {
        let agenda = self.agenda(calendars).filter(|_| self.spec.enabled)?;
        agenda.first_after(now).map(|time| agenda.timing(time))
    }

    pub fn has_fixed_delay(&self) -> bool {
        matches!(self.timetable, Some(Ok(Timetable::Delay(_))))
    }
}

impl Version for Job {
    fn version(&self) -> String {
        self.revision.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_retry_delay_doubles_with_jitter_up_to_its_cap() {
        let retry = Retry { count: 100, delay_seconds: 10, max_delay_seconds: Some(60) };
        for seed in 0..200 {
            assert!((10_000..=11_000).contains(&retry.delay(1, seed)));
            assert!((40_000..=44_000).contains(&retry.delay(3, seed)));
            assert_eq!(retry.delay(100, seed), 60_000);
        }
        assert_ne!(retry.delay(1, 1), retry.delay(1, 2));
    }

    #[test]
    fn a_long_first_delay_raises_the_default_cap() {
        let retry = Retry { count: 1, delay_seconds: 3_600, max_delay_seconds: None };
        assert_eq!(retry.delay(1, 5), 3_600_000);
    }
}
