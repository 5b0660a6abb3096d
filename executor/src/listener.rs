use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use belfry_common::native;

use crate::Context;

/// Hears of every attempt, for metrics or auditing. Its methods must not block,
/// and a panic in one changes nothing about the attempt.
#[expect(unused_variables, reason = "the names are documentation")]
pub trait Listener: Send + Sync + 'static {
    /// A handler or script is about to start.
    fn before(&self, context: &Context) {}

    /// It has stopped. Called once for each [`before`](Self::before).
    fn after(&self, context: &Context, report: &Report) {}

    /// A trigger was refused.
    fn refused(&self, refusal: &Refusal) {}
}

/// How an attempt that started has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The handler returned `Ok`, or the script exited with 0.
    Succeeded,
    /// The handler returned an error or panicked, or the script exited otherwise.
    Failed,
    /// It outlasted the job's timeout.
    TimedOut,
    /// It was stopped on request, or covered by a later run.
    Killed,
    /// It outlasted the executor's shutdown.
    Interrupted,
}

impl From<Outcome> for native::Outcome {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Succeeded => Self::Succeeded,
            Outcome::Failed => Self::Failed,
            Outcome::TimedOut => Self::TimedOut,
            Outcome::Killed => Self::Killed,
            // The executor stopped it itself, so the admin need not call it lost.
            Outcome::Interrupted => Self::Failed,
        }
    }
}

/// The result of an attempt.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// How it ended.
    pub outcome: Outcome,
    /// What the admin is told.
    pub message: String,
    /// How long it ran.
    pub duration: Duration,
}

/// A trigger that will not run here.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Refusal {
    /// The job's id.
    pub job_id: i64,
    /// The attempt's id, which XXL-JOB calls `logId`.
    pub attempt_id: i64,
    /// The name of the handler that was asked for; empty for a script.
    pub handler: String,
    /// Why it was refused.
    pub kind: RefusalKind,
    /// What the admin is told.
    pub reason: String,
}

/// Why a trigger was refused. After the last four, the admin may send it to another executor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalKind {
    /// The job is busy, and discards later runs.
    Discarded,
    /// No handler has that name.
    UnknownHandler,
    /// It is a script, and scripts are not [allowed](crate::Builder::allow_scripts).
    ScriptsOff,
    /// It is a script in a language that this executor cannot run.
    UnsupportedLanguage,
    /// The executor is shutting down.
    ShuttingDown,
    /// The job's queue or the whole executor is at its limit.
    Full,
    /// The journal cannot be written, as on a full disk.
    Storage,
    /// The [bridged](crate::Builder::bridge) application is not running, or is being drained.
    ApplicationAway,
}

#[derive(Default)]
pub struct Listeners(pub Vec<Box<dyn Listener>>);

impl Listeners {
    pub fn tell(&self, news: impl Fn(&dyn Listener)) {
        for listener in &self.0 {
            let _panic_was_printed = catch_unwind(AssertUnwindSafe(|| news(&**listener)));
        }
    }
}
