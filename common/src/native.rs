//! Belfry's additions to XXL-JOB's protocol. They travel on routes of their
//! own, or under a `belfry` key that stock peers ignore.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::wire::Trigger;

pub const PROTOCOL_VERSION: u32 = 1;
/// The most triggers, attempts or results in one request.
pub const MAX_BATCH: usize = 1_000;

pub mod route {
    /// On the executor: an empty body, answered with an [`Announcement`](super::Announcement).
    pub const INFO: &str = "/belfry/info";
    /// On the executor: a [`TriggerBatch`](super::TriggerBatch), answered with one
    /// [`Verdict`](super::Verdict) per trigger, in order.
    pub const RUN: &str = "/belfry/run";
    /// On the executor: a list of [`AttemptKey`](super::AttemptKey), answered with one
    /// [`Status`](super::Status) each, in order.
    pub const STATUS: &str = "/belfry/status";
    /// On the executor: a [`Kill`](super::Kill).
    pub const KILL: &str = "/belfry/kill";
    /// On the admin: a list of [`Status`](super::Status) of running attempts. Best effort.
    pub const PROGRESS: &str = "/api/belfry/progress";
}

/// What a native executor says of itself when it registers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Announcement {
    pub protocol: u32,
    pub version: String,
    /// New at every start.
    pub incarnation: String,
    /// Lasts as long as the journal does, and with it the memory of triggers.
    pub journal: String,
    #[serde(default)]
    pub handlers: Vec<String>,
    #[serde(default)]
    pub scripts: bool,
    /// It takes a trigger's [`Environment`].
    #[serde(default)]
    pub env: bool,
    /// It sends its logs when an admin asks for them, and can search them.
    #[serde(default)]
    pub logs: bool,
    /// It passes what it cannot run itself to an application on an XXL-JOB library.
    #[serde(default)]
    pub bridge: bool,
    /// Such as `gpu` or `host=web-1`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<String>,
}

/// What an admin answers to a native executor's registration.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Welcome {
    /// It takes the ends of running attempts' logs.
    pub log_tails: bool,
    /// It takes all logs.
    pub log_store: bool,
    /// For the executor's own log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// The variable that holds an attempt's item. Such an attempt runs beside its job's others.
pub const ITEM_VARIABLE: &str = "BELFRY_ITEM";
/// A success whose message begins with this had nothing to do. The rest says why.
pub const SKIP_PREFIX: &str = "belfry-skip:";

/// A job's variables, and the secrets among them and in its params. None of it may be stored.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Environment {
    pub variables: BTreeMap<String, String>,
    /// To be masked in the attempt's log, result and progress.
    pub secrets: Vec<String>,
}

impl Environment {
    pub fn bytes(&self) -> usize {
        self.variables.iter().flat_map(<[_; 2]>::from).chain(&self.secrets).map(String::len).sum()
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.variables.keys()).finish()
    }
}

/// What a trigger tells a native executor beyond XXL-JOB's fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunContext {
    pub run_id: i64,
    pub due_at: i64,
    /// 1 for the first try.
    pub attempt: u32,
    /// Its message is the list of another job's items, so a program's result lines all count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lists_items: bool,
}

/// What an executor knows an attempt by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AttemptKey {
    pub job_id: i32,
    pub log_id: i64,
    pub log_date_time: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TriggerBatch {
    /// The journal that the admin expects; any other answers [`Verdict::OtherJournal`].
    pub journal: String,
    pub triggers: Vec<Trigger>,
}

/// An executor's answer to one trigger.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Verdict {
    /// It is in the journal, now or from earlier, and a result follows or was sent.
    Accepted,
    /// The job is busy and its block strategy is to discard. A repeat gets the same answer.
    Discarded { message: String },
    /// It cannot run here, such as for an unknown handler.
    Rejected { message: String },
    /// Not now (draining, or full); another executor may take it.
    Unavailable { message: String },
    /// Nothing was done, because this executor cannot know whether it is a repeat.
    OtherJournal,
}

/// Stops one attempt. An unknown one is journalled as killed, so that a
/// delayed trigger never starts. In each case a result follows or was sent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kill {
    #[serde(flatten)]
    pub key: AttemptKey,
    /// For the attempt's log.
    pub reason: String,
    /// The journal that was given the attempt. An executor with another one refuses the kill, as
    /// it cannot know what became of the attempt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub journal: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    #[serde(flatten)]
    pub key: AttemptKey,
    pub phase: Phase,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Queued,
    Running,
    /// Its result is on the way.
    Finished,
    /// An admin has said that it stored the result.
    Acknowledged,
    Unknown,
}

/// How far a handler says it has come.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
}

/// What a native executor adds to a page of a log.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LogExtent {
    /// How many lines the whole log has so far.
    pub lines: i64,
    /// Retention has removed lines of this page, and the page says so in their place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_gaps: bool,
}

/// What a native result adds. Its date key repeats the trigger's `logDateTime`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    pub outcome: Outcome,
    /// Absent if the handler never started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<i64>,
    pub finished_at: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Succeeded,
    Failed,
    TimedOut,
    /// Stopped on request, or covered by a later run.
    Killed,
    /// It had started, and what became of it is not known, as after a crash.
    Interrupted,
    /// It never started and never will here, so it may go to another executor.
    Returned,
}
