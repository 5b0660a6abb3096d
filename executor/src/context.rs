use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use belfry_common::native::Progress;
use belfry_common::native::{ITEM_VARIABLE, SKIP_PREFIX};
use serde::de::DeserializeOwned;
use tracing::Level;

use crate::engine::Attempt;
use crate::{HandlerError, clock};

const MAX_NOTE_BYTES: usize = 500;

/// An attempt's share of a broadcast. Any other attempt is shard 0 of 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shard {
    /// From 0.
    pub index: u32,
    /// How many shards the run has.
    pub total: u32,
}

/// The attempt that a handler is running. Cheap to clone, and usable from any task or thread.
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Attempt>);

impl Context {
    /// The job's id.
    pub fn job_id(&self) -> i64 {
        self.0.key.job_id.into()
    }

    /// The run's id, which its retries and shards share: the key to give to side effects.
    /// An XXL-JOB admin sends none, and then this is the attempt's id.
    pub fn run_id(&self) -> i64 {
        self.0.run.run_id
    }

    /// The attempt's id, which XXL-JOB calls `logId`.
    pub fn attempt_id(&self) -> i64 {
        self.0.key.log_id
    }

    /// 1 for the first try, 2 for the first retry. Always 1 with an XXL-JOB admin.
    pub fn attempt(&self) -> u32 {
        self.0.run.attempt
    }

    /// When the run was due, however late it started. With an XXL-JOB admin, when it was sent.
    pub fn due_at(&self) -> SystemTime {
        let millis = clock::timestamp(self.0.run.due_at).as_millisecond();
        SystemTime::UNIX_EPOCH + Duration::from_millis(millis.unsigned_abs())
    }

    /// This attempt's share of a broadcast.
    pub fn shard(&self) -> Shard {
        self.0.shard
    }

    /// The item that this attempt is to work on, if its job has `for_each`.
    pub fn item(&self) -> Option<&str> {
        self.env(ITEM_VARIABLE)
    }

    /// The name of the handler; empty for a script.
    pub fn handler(&self) -> &str {
        &self.0.handler
    }

    /// The run's parameters, with their placeholders filled in.
    pub fn params(&self) -> &str {
        &self.0.params
    }

    /// A variable of the job's `env`, such as a password. The process's own environment is shared by
    /// all attempts, so it does not have them.
    pub fn env(&self, name: &str) -> Option<&str> {
        self.0.env.get(name).map(String::as_str)
    }

    /// Parses the parameters as JSON, taking blank ones as `{}`. The error names the field.
    pub fn json_params<T: DeserializeOwned>(&self) -> Result<T, HandlerError> {
        let json = match self.trimmed_params() {
            "" => "{}",
            json => json,
        };
        let value: serde_json::Value = serde_json::from_str(json)
            .map_err(|error| format!("the params are not JSON: {error}"))?;
        serde_path_to_error::deserialize(value)
            .map_err(|error| format!("the params are wrong: {error}").into())
    }

    /// Adds text to the attempt's log, at level INFO.
    pub fn log(&self, text: impl fmt::Display) {
        self.0.log.write(Level::INFO, self.handler(), &text.to_string());
    }

    /// Shows in the console how far the work has come. Cheap enough for every item of a loop.
    /// The note may be empty, and is cut at 500 bytes.
    pub fn progress(&self, done: u64, total: u64, note: impl Into<String>) {
        let mut note = self.0.log.masked(&note.into()).into_owned();
        note.truncate(note.floor_char_boundary(MAX_NOTE_BYTES));
        self.0.live.lock().progress = Some(Progress { done, total, note });
    }

    /// Sets the message of the result, should the handler succeed.
    pub fn set_message(&self, message: impl Into<String>) {
        self.0.live.lock().message = message.into();
    }

    /// Says that there was nothing to do. If the handler then succeeds, the run ends `skipped` with
    /// this reason, starts no child and raises no alarm.
    pub fn skip(&self, reason: impl fmt::Display) {
        self.set_message(format!("{SKIP_PREFIX} {reason}"));
    }

    /// Whether the attempt was killed, covered, timed out, or outlasted a shutdown.
    ///
    /// An async handler that has called this or [`cancelled`](Self::cancelled) gets the
    /// [stop grace](crate::Builder::stop_grace) to return. Any other is dropped at once.
    pub fn is_cancelled(&self) -> bool {
        self.0.watched.store(true, Ordering::Relaxed);
        self.0.cancel.is_cancelled()
    }

    /// Resolves once [`is_cancelled`](Self::is_cancelled) holds.
    pub fn cancelled(&self) -> impl Future<Output = ()> + Send + '_ {
        self.0.watched.store(true, Ordering::Relaxed);
        self.0.cancel.cancelled()
    }

    pub(crate) fn trimmed_params(&self) -> &str {
        self.params().trim_start_matches('\u{feff}').trim()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Context")
            .field("job_id", &self.job_id())
            .field("attempt_id", &self.attempt_id())
            .finish_non_exhaustive()
    }
}
