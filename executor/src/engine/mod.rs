//! Takes triggers, runs them, and ends each accepted one with exactly one result.
//!
//! Every change to the queues is made together with its journal record, under both
//! locks, so the two never disagree. The queues are always locked first.

mod admit;
mod attempt;
mod lifecycle;
mod queues;
mod run;
mod storage;

use std::sync::Arc;
use std::time::Duration;

use belfry_common::native::{AttemptKey, Ending, Kill, Outcome, Phase, Status};
use belfry_common::wire::MAX_MESSAGE_CHARS;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{mpsc, watch};
use tracing::Level;

pub use self::attempt::{Attempt, Stop};

use self::queues::Queues;
pub use self::storage::Storage;
use crate::bridge::{self, Bridge};
use crate::clock;
use crate::handler::Handlers;
use crate::journal::{Answer, Closed, Entries, Recall, Record, Stage, Ticket};
use crate::listener::Listeners;
use crate::logs::{AttemptLog, Query};
use crate::metrics::{Load, Metrics};
use crate::script::Launcher;

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub running: usize,
    pub queued_per_job: usize,
    pub stop_grace: Duration,
}

/// A result on its way to an admin.
pub struct Finished {
    pub key: AttemptKey,
    pub ending: Ending,
    pub message: Arc<str>,
    pub ticket: Ticket,
    log: Arc<AttemptLog>,
}

/// Why a bridge takes no work just now.
pub type Absence = Option<Arc<str>>;

pub struct Engine {
    pub storage: Storage,
    pub handlers: Handlers,
    bridge: Option<Arc<Bridge>>,
    pub absence: watch::Sender<Absence>,
    launcher: Launcher,
    listeners: Listeners,
    metrics: Metrics,
    limits: Limits,
    queues: Mutex<Queues>,
    /// Bounded by the number of open attempts, which admission limits.
    results: mpsc::UnboundedSender<Finished>,
}

/// The engine with both of its locks held.
struct Locked<'a> {
    engine: &'a Arc<Engine>,
    queues: MutexGuard<'a, Queues>,
    journal: Entries<'a>,
}

impl Engine {
    pub fn new(
        storage: Storage,
        launcher: Launcher,
        handlers: Handlers,
        bridge: Option<Arc<Bridge>>,
        listeners: Listeners,
        limits: Limits,
    ) -> (Arc<Self>, mpsc::UnboundedReceiver<Finished>) {
        let (results, receiver) = mpsc::unbounded_channel();
        let (queues, metrics) = Default::default();
        let absence = watch::Sender::new(bridge.as_ref().map(|_| bridge::NOT_REGISTERED.into()));
        (
            Arc::new(Self {
                storage,
                handlers,
                bridge,
                absence,
                launcher,
                listeners,
                metrics,
                limits,
                queues,
                results,
            }),
            receiver,
        )
    }

    pub fn is_draining(&self) -> bool {
        self.queues.lock().draining
    }

    /// Why it takes no work, if that is so.
    pub fn why_unready(&self) -> Option<Arc<str>> {
        self.is_draining().then(|| "it is shutting down".into()).or(self.absence.borrow().clone())
    }

    pub fn metrics(self: &Arc<Self>) -> String {
        let locked = self.lock();
        let open = locked.journal.ledger().open();
        let unreported = open.values().filter(|stage| matches!(stage, Stage::Ended(..))).count();
        let running = locked.queues.running().len();
        let queued = (open.len() - unreported).saturating_sub(running);
        drop(locked);
        self.metrics.render(Load { running, queued, unreported })
    }

    pub fn is_busy(&self, job_id: i32) -> bool {
        self.queues.lock().is_busy(job_id)
    }

    pub fn running(&self) -> Vec<Arc<Attempt>> {
        self.queues.lock().running().values().cloned().collect()
    }

    /// Whether a matching attempt has yet to get its result acknowledged.
    pub fn is_open(&self, query: Query) -> bool {
        let journal = self.storage.journal.lock();
        let open = journal.ledger().open();
        match query {
            Query { log_id, log_date_time: Some(log_date_time), job_id: Some(job_id) } => {
                open.contains_key(&AttemptKey { job_id, log_id, log_date_time })
            }
            _ => open.keys().any(|&key| query.matches(key)),
        }
    }

    pub fn statuses(self: &Arc<Self>, keys: &[AttemptKey]) -> Vec<Status> {
        let locked = self.lock();
        keys.iter().map(|&key| locked.status(key)).collect()
    }

    /// Stops one attempt. Once this returns, it will not start if it has not yet.
    pub async fn kill(self: &Arc<Self>, kill: Kill) -> Result<(), Closed> {
        let reason = match kill.reason.trim() {
            "" => "killed on request",
            reason => clip(reason),
        };
        let ticket = self.lock().kill(kill.key, reason.into());
        self.storage.journal.durable(ticket).await
    }

    /// Stops the job's running attempt and empties its queue.
    pub async fn kill_job(self: &Arc<Self>, job_id: i32) -> Result<(), Closed> {
        let ticket = self.lock().kill_job(job_id, "the job was killed on request".into());
        self.storage.journal.durable(ticket).await
    }

    /// Sends the true result of an attempt that was reported as interrupted.
    pub async fn correct(
        self: &Arc<Self>,
        key: AttemptKey,
        outcome: Outcome,
        started_at: i64,
        message: &str,
    ) -> Result<(), Closed> {
        // It must follow that report.
        lifecycle::wait_until(|| self.lock().queues.in_slot(key).is_none()).await;
        let ending = Ending {
            outcome,
            started_at: Some(started_at),
            finished_at: clock::now().max(started_at),
        };
        let log = self.storage.logs.resume(key);
        note_ending(&log, &ending, clip(message));
        let ticket = {
            let mut locked = self.lock();
            locked.end(key, log, ending, clip(message).into());
            locked.journal.latest()
        };
        self.storage.journal.durable(ticket).await
    }

    pub fn acknowledge(&self, results: &[Finished]) {
        for result in results {
            result.log.note(Level::INFO, "the admin has the result");
        }
        let mut journal = self.storage.journal.lock();
        for result in results {
            journal.append(Record::Acknowledged(result.key));
        }
    }

    fn lock(self: &Arc<Self>) -> Locked<'_> {
        Locked { engine: self, queues: self.queues.lock(), journal: self.storage.journal.lock() }
    }
}

impl Locked<'_> {
    fn status(&self, key: AttemptKey) -> Status {
        if let Some(attempt) = self.queues.in_slot(key) {
            return attempt.status();
        }
        let ledger = self.journal.ledger();
        let (phase, started_at) = match ledger.open().get(&key) {
            Some(Stage::Queued) => (Phase::Queued, None),
            Some(Stage::Started(at)) => (Phase::Running, Some(*at)),
            Some(Stage::Ended(ending, _)) => (Phase::Finished, ending.started_at),
            None if ledger.recall(key) == Recall::Answered(Answer::Accepted) => {
                (Phase::Acknowledged, None)
            }
            None => (Phase::Unknown, None),
        };
        Status { key, phase, started_at, progress: None }
    }

    fn kill(&mut self, key: AttemptKey, reason: Arc<str>) -> Ticket {
        if let Some(attempt) = self.queues.in_slot(key) {
            attempt.stop(Stop { outcome: crate::Outcome::Killed, reason });
        } else if let Some(attempt) = self.queues.remove_waiting(key) {
            self.end_unstarted(key, &attempt.log, Outcome::Killed, reason);
        } else {
            let recall = self.journal.ledger().recall(key);
            // A refused trigger gets a result too, as the admin may have missed the refusal.
            if recall != Recall::Answered(Answer::Accepted)
                && !self.journal.ledger().open().contains_key(&key)
            {
                if recall == Recall::New {
                    self.journal.append(Record::Queued(key));
                }
                let log = self.engine.storage.logs.resume(key);
                self.end_unstarted(key, &log, Outcome::Killed, reason);
            }
        }
        self.journal.latest()
    }

    fn kill_job(&mut self, job_id: i32, reason: Arc<str>) -> Ticket {
        for attempt in self.queues.clear_job(job_id) {
            self.end_unstarted(attempt.key, &attempt.log, Outcome::Killed, reason.clone());
        }
        for attempt in self.queues.running_of(job_id) {
            attempt.stop(Stop { outcome: crate::Outcome::Killed, reason: reason.clone() });
        }
        self.journal.latest()
    }

    /// Records the start of an attempt that has got a slot. It runs once that is durable.
    fn start(&mut self, attempt: Arc<Attempt>) {
        let started_at = attempt.live.lock().started_at.unwrap_or_else(clock::now);
        let ticket = self.journal.append(Record::Started(attempt.key, started_at));
        tokio::spawn(run::run(self.engine.clone(), attempt, ticket));
    }

    fn end_unstarted(
        &mut self,
        key: AttemptKey,
        log: &Arc<AttemptLog>,
        outcome: Outcome,
        message: Arc<str>,
    ) {
        let ending = Ending { outcome, started_at: None, finished_at: clock::now() };
        note_ending(log, &ending, &message);
        self.end(key, log.clone(), ending, message);
    }

    fn end(&mut self, key: AttemptKey, log: Arc<AttemptLog>, ending: Ending, message: Arc<str>) {
        let ticket = self.journal.append(Record::Ended(key, ending, message.clone()));
        let _shut_down = self.engine.results.send(Finished { key, ending, message, ticket, log });
    }
}

fn describe_outcome(outcome: Outcome) -> (Level, &'static str) {
    match outcome {
        Outcome::Succeeded => (Level::INFO, "succeeded"),
        Outcome::Failed => (Level::ERROR, "failed"),
        Outcome::TimedOut => (Level::ERROR, "timed out"),
        Outcome::Killed => (Level::WARN, "killed"),
        Outcome::Interrupted => (Level::ERROR, "interrupted"),
        Outcome::Returned => (Level::WARN, "handed back"),
    }
}

/// Writes the result into the attempt's log.
fn note_ending(log: &Arc<AttemptLog>, ending: &Ending, message: &str) {
    let (level, verb) = describe_outcome(ending.outcome);
    let colon = if message.is_empty() { "" } else { ": " };
    let text = match ending.started_at {
        Some(started_at) => {
            let millis = (ending.finished_at - started_at).max(0);
            format!("{verb} after {}.{:03} s{colon}{message}", millis / 1000, millis % 1000)
        }
        None if ending.outcome == Outcome::Interrupted => format!("{verb}{colon}{message}"),
        None => format!("{verb} before it started{colon}{message}"),
    };
    log.note(level, &text);
}

/// As much of a message as an admin keeps.
fn clip(message: &str) -> &str {
    message.char_indices().nth(MAX_MESSAGE_CHARS).map_or(message, |(end, _)| &message[..end])
}
