//! Jobs, schedules, routing and the life of a run. Pure: no I/O, and time is an argument.

pub mod access;
pub mod agenda;
pub mod alarm;
pub mod answer;
pub mod attempt;
pub mod audit;
pub mod backfill;
pub mod calendar;
pub mod channel;
pub mod clearing;
pub mod cron;
pub mod crontab;
pub mod document;
pub mod due_time;
pub mod excerpt;
pub mod failure;
pub mod flow;
pub mod forecast;
pub mod forgotten;
pub mod graph;
pub mod group;
pub mod import;
pub mod incident;
pub mod input;
pub mod job;
mod job_check;
pub mod misfire;
pub mod moment;
pub mod outbox;
pub mod placeholders;
pub mod routing;
pub mod run;
pub mod run_query;
pub mod schedule;
pub mod streak;
pub mod time;
pub mod totals;
pub mod track_record;
pub mod version;
pub mod window;
mod words;
pub mod zones;

pub use input::Invalid;
pub use time::Millis;

pub type UserId = i64;
pub type GroupId = i64;
/// Fits in 32 bits, which is all that stock executors read.
pub type JobId = i64;
pub type RunId = i64;
pub type IncidentId = i64;
pub type ChannelId = i64;
pub type BackfillId = i64;
/// Drawn from the same counter as run ids. A run's first attempt shares the run's id.
pub type AttemptId = i64;

/// For serde: keeps a field at its default out of the stored form.
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// For serde: a field that was left blank in a file has its default.
fn or_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de> + Default,
{
    serde::Deserialize::deserialize(deserializer).map(Option::unwrap_or_default)
}
